"""Cumulative conflicts, the classes G1–G4 and their later fate, over a window of releases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from enum import StrEnum

from genekb import prose
from genekb.annotation.diff import check_tolerance
from genekb.answer import Answer
from genekb.errors import GenekbError
from genekb.warehouse import Connection, Relation, scalar

CLASSES = {"G1": "length and overlap", "G2": "overlap only", "G3": "length only", "G4": "neither"}


class Per(StrEnum):
    """What one row of the answer is."""

    GENE = "gene"
    STEP = "step"
    CLASS = "class"


@dataclass(frozen=True)
class Rules:
    """What counts as a conflict; the options of the `gene_class_between` macro."""

    counting: str = "stranded"
    tolerance: float = 0
    coding_partners: bool = False
    status_only: bool = False


@dataclass(frozen=True)
class Window:
    con: Connection
    releases: list[str]
    until: str
    rules: Rules

    def table(self, per: Per) -> Relation:
        first, last = self.releases[0], self.releases[-1]
        macro, bounds, order = {
            Per.GENE: ("gene_class_between", [first, last], "order by class, gene_id"),
            Per.STEP: ("cumulative_conflict_between", [first, last], ""),
            Per.CLASS: ("class_fate", [first, last, self.until], ""),
        }[per]
        options = asdict(self.rules)
        arguments = ", ".join(["?"] * len(bounds) + [f"{name} := ?" for name in options])
        self.con.execute(
            f"create temp table if not exists per_{per} as from {macro}({arguments}) {order}",
            [*bounds, *options.values()],
        )
        return self.con.table(f"per_{per}")

    def answer(self, per: Per) -> "Conflicts":
        return Conflicts(self.table(per), list(self._summary()), list(self._notes()), window=self)

    def _summary(self) -> Iterator[str]:
        genes = self.table(Per.GENE)
        sizes = Counter(dict(genes.aggregate("class, count(*)").fetchall()))
        first, last = self.releases[0], self.releases[-1]
        yield (
            f"{prose.count(sizes.total(), 'gene is', 'genes are')} protein-coding throughout the "
            f"{len(self.releases)} loaded releases from {first} to {last} "
            f"({self.rules.counting} counting)."
        )
        if sizes[None] < sizes.total():
            classes = [f"{name} ({kind}) {sizes[name]:,}" for name, kind in CLASSES.items()]
            bound = ", at least" * bool(sizes[None])
            yield f"Classes by kind of conflict{bound}: {', '.join(classes)}."
        if sizes[None]:
            yield f"The class of {prose.count(sizes[None], 'gene')} is not assessed."
        if sizes:
            length, overlap = (_share(genes, kind) for kind in ("length", "overlap"))
            yield f"Cumulative conflict by {last}: length {length}, overlap {overlap}."

    def _notes(self) -> Iterator[str]:
        query = """
            select list(release order by number) from release
            where release in ? and not (has_exons and scope = 'all')
        """
        if partial := scalar(self.con, query, self.releases):
            numbers = ",".join(release.lstrip("v") for release in partial)
            yield (
                f"Classes need the exons of every gene, which are not loaded for "
                f"{prose.series(partial)}. `genekb build --releases {numbers}` loads them."
            )


def _share(genes: Relation, kind: str) -> str:
    """Of the genes with a kind of conflict. One gene that is not assessed leaves it unknown."""
    changed = dict(genes.aggregate(f"{kind}_changed, count(*)").fetchall())
    share = changed.get(True, 0) / sum(changed.values())
    return "not assessed" if None in changed else f"{share:.1%}"


@dataclass(frozen=True, kw_only=True)
class Conflicts(Answer):
    window: Window


def window(con: Connection, first: str, last: str, until: str | None, rules: Rules) -> Window:
    """The history from `first` to `last`, followed up to `until` or to the newest release."""
    check_tolerance(rules.tolerance)
    assembly_of = dict(con.sql("select release, assembly from release where in_history").fetchall())
    history = list(assembly_of)
    for release in filter(None, (first, last, until)):
        if release not in history:
            raise GenekbError(
                f"{release} is not a numbered comprehensive release, so it has no place in the "
                "history. `genekb diff` compares it with any other."
            )
        if assembly_of[release] != assembly_of[first]:
            raise GenekbError(
                f"{first} is on {assembly_of[first]} and {release} on {assembly_of[release]}, but "
                "conflicts are counted on one assembly. `genekb diff` compares across two."
            )
    until = until or history[-1]
    if not history.index(first) < history.index(last) <= history.index(until):
        raise GenekbError(f"Give the releases from the earliest on. Loaded: {', '.join(history)}.")
    return Window(con, history[history.index(first) : history.index(last) + 1], until, rules)
