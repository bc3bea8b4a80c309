"""A whole conversion: the plan, its collisions, the log and the converted file."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from genekb import prose
from genekb.answers import output
from genekb.answers.answer import Answer
from genekb.conversion import collisions, rescaling
from genekb.conversion.collisions import Rule
from genekb.conversion.documents import Document, Edit, GeneSets
from genekb.conversion.plan import Plan, Spelling, plan_for, spelling_for
from genekb.conversion.rescaling import Rescaling
from genekb.conversion.text import Text
from genekb.errors import GenekbError
from genekb.files.folders import scratch_folder, writing_scratch
from genekb.warehouse import Connection, Relation, load_columns

if TYPE_CHECKING:
    import pandas as pd

    from genekb.answers.screen import Screen

Collisions = Mapping[str, Sequence[str]]

_SETTLED = {
    Rule.KEEP: "Each kept its place",
    Rule.FIRST: "The first of each was kept",
    Rule.SUM: "Values were added, which suits counts, FPKM and TPM but not logarithms",
    Rule.MEAN: "Values were averaged",
}


@dataclass(frozen=True)
class Request:
    new: str
    old: str | None
    spelling: Spelling | None
    rule: Rule
    rescaling: Rescaling | None
    log: Path | None
    index: Sequence[Hashable] | None
    """The names of the index of a frame that has one, which the result gets back."""


class Converted(Answer):
    """Its table is made only on demand: text goes to text without pandas."""

    text: Text
    index: Sequence[Hashable] | None

    def __init__(self, text: Text, about: Answer, index: Sequence[Hashable] | None) -> None:
        """`about` gives everything but the table."""
        vars(self).update(vars(about), text=text, index=index)
        del vars(self)["table"]

    def render(self, kind: str) -> Path:
        if not self.text.can_be(kind):
            return super().render(kind)
        with writing_scratch(), (rendered := scratch_folder() / "output").open("wb") as stream:
            self.text.write(stream, kind)
        return rendered

    @cached_property
    def table(self) -> pd.DataFrame:
        frame = self.text.frame()
        if self.index is None:
            return frame
        frame = frame.set_index(list(frame.columns[: len(self.index)]))
        frame.index.names = list(self.index)
        return frame


def convert(con: Connection, document: Document, request: Request) -> Converted:
    names = list(dict.fromkeys(chain.from_iterable(document.lists)))
    if request.rescaling and not request.old:
        raise GenekbError("--rescale needs the file's own release. Name it with --from.")
    spelling = spelling_for(con, names, request.new, request.spelling)
    plan = plan_for(con, names, request.new, request.old, spelling)
    if not plan.symbol:
        raise GenekbError(
            f"None of these names is a gene of {request.new}: {prose.series(names, most=3)}. "
            "Choose the gene column with --column; `genekb resolve` says what each name is."
        )
    collided = _collisions(document, plan)
    load_columns(con, "collision", {"output": list(collided), "inputs": list(collided.values())})
    edit = Edit(plan, request.rule)
    rescaled: list[str] = []
    if request.rescaling and request.old:
        plan, rescaled = rescaling.with_factors(
            con, plan, (request.old, request.new), request.rescaling
        )
        edit = Edit(
            plan, request.rule, *rescaling.sample_factors(document, plan, request.rescaling.unit)
        )
    log = _log(con, request.rescaling)
    if request.log:
        output.save(log, request.log)
    if collided and request.rule == Rule.STOP:
        raise GenekbError(_why_stopped(document, collided, request))
    text = Text(document.rewrite(edit))
    outcomes = con.execute(
        "select outcome, count(*) as n from name_change group by all order by n desc, min(position)"
    ).fetchall()
    facts = {"names": len(names), "converted": len(plan.symbol), "collisions": len(collided)}
    summary = [
        f"{len(plan.symbol):,} of {prose.count(len(names), 'name')} have a gene in {request.new}.",
        ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes) + ".",
        *_coverage_of_sets(document, plan),
    ]
    notes = _notes(document, plan, collided, request, rescaled)
    about = Answer(log, summary, notes, facts, draw=partial(_draw_changes, log))
    return Converted(text, about, request.index)


def _draw_changes(log: Relation, screen: Screen, answer: Answer) -> None:
    """On a screen the changes say more than the numbers would."""
    screen.say(*answer.summary)
    screen.relation(log.select("input, output, outcome"))
    screen.say("These are the changes. -o FILE writes the converted file.", style="dim")


def _collisions(document: Document, plan: Plan) -> Collisions:
    found: dict[str, dict[str, None]] = {}
    for names in document.lists:
        for name, positions in collisions.find(names, plan.output).items():
            found.setdefault(name, {}).update(dict.fromkeys(names[i] for i in positions))
    return {name: list(inputs) for name, inputs in found.items()}


def _log(con: Connection, rescaled: Rescaling | None) -> Relation:
    """A row for each name that changed, collided, was rescaled or could not be converted."""
    by_length = rescaled is not None and rescaled.by_length
    return con.sql(f"""
        select
            input, output, outcome, matched_by, gene_id, new_id, symbol, candidates,
            list_filter(coalesce(inputs::json::varchar[], []), lambda other: other != input)
                as collides_with
            {", length_factor" * by_length} {", factor, rescaled_by" * bool(rescaled)}
        from name_change left join collision using (output)
        {"join rescaled using (input)" * bool(rescaled)}
        where outcome != 'unchanged' or inputs is not null
            {"or factor is distinct from 1" * bool(rescaled)}
        order by position
    """)


def _described(collided: Collisions) -> str:
    return prose.series([f"{' + '.join(olds)} → {new}" for new, olds in collided.items()], most=3)


def _has_values(document: Document) -> bool:
    return not isinstance(document, GeneSets) and bool(document.values)


def _why_stopped(document: Document, collided: Collisions, request: Request) -> str:
    rules = "sum (for counts, FPKM or TPM), mean, " * _has_values(document) + "first or keep"
    listed = f"{request.log} lists them" if request.log else "--log FILE lists them"
    return (
        f"Different names become one in {request.new}, {prose.count(len(collided), 'time')}: "
        f"{_described(collided)}. Nothing was converted; {listed}. "
        f"Choose what to do with --collisions: {rules}."
    )


def _coverage_of_sets(document: Document, plan: Plan) -> list[str]:
    sets = document.sets if isinstance(document, GeneSets) else {}
    short = [
        (count / len(members), f"{name} ({count} of {len(members)})")
        for name, members in sets.items()
        if (count := sum(gene in plan.symbol for gene in members)) < len(members)
    ]
    worst = prose.series([text for _, text in sorted(short)], most=3)
    return [f"Sets that are not whole, worst first: {worst}."] if short else []


def _notes(
    document: Document, plan: Plan, collided: Collisions, request: Request, rescaled: list[str]
) -> list[str]:
    notes = []
    if left := [name for name in plan.output if name not in plan.symbol]:
        notes.append(f"Left as written: {prose.series(left, most=5)}.")
    if collided:
        is_moot = request.rule != Rule.KEEP and not _has_values(document)
        settled = _SETTLED[Rule.FIRST if is_moot else request.rule]
        notes.append(f"Became one: {_described(collided)}. {settled}.")
    notes += rescaled
    if _has_values(document) and not rescaled:
        notes.append(
            f"Only names were converted: the values are not those that {request.new} would give."
        )
    if not request.log:
        notes.append("--log FILE lists every change.")
    return notes
