"""The definitions of the warehouse, one relation a file, each named after its relation.

| Folder | Schema | Holds |
|---|---|---|
| tables/ | store | what ingest jobs load: the stored format |
| rules/ | store | macros and views that other SQL builds on |
| derived/ | store | answers kept as tables for speed, refreshed by each write that feeds them |
| views/, macros/ | main | the public interface |

migrations/N.sql brings the tables of format N − 1 to format N.
"""

import re
import zlib
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

# Raise it, with a migration, when a file in tables/ changes. A new table needs neither.
FORMAT_VERSION = 2

_PUBLIC = ("views", "macros")
_COMMENTARY = re.compile(r"--.*|comment on .*?';$", re.MULTILINE)
_REFERENCE = re.compile(r"store\.\w+|(?<=from )\w+\b(?!\.)|(?<=join )\w+\b(?!\.)|\w+(?=\()")


class Thresholds(NamedTuple):
    """The figures of rules/threshold.sql, for sentences to quote."""

    major_change: float
    slight_change: float
    largest_count_move: float
    lost_reads: float
    fewest_reads_left: float
    measurable_reads: float
    explained_share: float
    first_recent_release: float
    expressed_tpm: float
    reference_rank: float
    stable_rank: float
    varying_rank: float
    fewest_ranked_genes: float
    replacement_correlation: float
    generic_prior: float
    common_prior: float
    seen_tpm: float


def _stated(rule: str, pattern: str) -> dict[str, str]:
    """Pairs that a rule states, for code that needs them before any warehouse is open."""
    text = Path(__file__).with_name("rules").joinpath(rule).read_text(encoding="utf-8")
    return {name.lower(): value for name, value in re.findall(pattern, text)}


THRESHOLDS = Thresholds(
    **{
        name: float(value)
        for name, value in _stated("threshold.sql", r"when '(\w+)' then ([\d.]+)").items()
    }
)
RESOURCES = _stated("pipeline.sql", r"\('([\w-]+)', +'(v\d+)'")
"""The release of each resource, by its name in small letters."""


class Definition(NamedTuple):
    name: str
    folder: str
    statements: str

    @property
    def is_incremental(self) -> bool:
        """Whether a derived table keeps its rows from one write to the next."""
        return f"create table if not exists {self.name} " in self.statements

    @property
    def works_in_parts(self) -> bool:
        """Whether it ends by selecting `is_unfinished`, and must be run until that is false."""
        return " as is_unfinished" in self.statements


@cache
def _by_name() -> dict[str, Definition]:
    known = {}
    for path in sorted(Path(__file__).parent.glob("*/[a-z]*.sql")):
        name = ("" if path.parent.name in _PUBLIC else "store.") + path.stem
        known[name] = Definition(name, path.parent.name, path.read_text(encoding="utf-8"))
    return known


def definition(name: str) -> Definition:
    return _by_name()[name]


def definitions() -> list[Definition]:
    """Every definition, after those that it names."""
    known = _by_name()
    needs = {name: _named_by(definition) for name, definition in known.items()}
    return [known[name] for name in TopologicalSorter(needs).static_order()]


def derived_from(changed: set[str]) -> list[Definition]:
    """The derived tables that these tables feed, however indirectly, in the order to fill them."""
    reached = set(changed)
    ordered = definitions()
    for definition in ordered:
        if reached.intersection(_named_by(definition)):
            reached.add(definition.name)
    return [known for known in ordered if known.folder == "derived" and known.name in reached]


@cache
def lineage(definition: Definition) -> str:
    """Changes with a definition and with any that it builds on, but not with their comments."""
    inputs = [lineage(_by_name()[name]) for name in _named_by(definition)]
    return _checksum("".join([*_COMMENTARY.sub("", definition.statements).split(), *inputs]))


@cache
def _named_by(definition: Definition) -> list[str]:
    named = _REFERENCE.findall(_COMMENTARY.sub("", definition.statements))
    return [other for other in named if other in _by_name() and other != definition.name]


def migrations(version: int) -> list[str]:
    """The statements that bring the tables of a format to the present one, in order."""
    folder = Path(__file__).with_name("migrations")
    later = range(version + 1, FORMAT_VERSION + 1)
    return [(folder / f"{number}.sql").read_text(encoding="utf-8") for number in later]


def stored_tables() -> list[str]:
    """The tables that hold what was loaded; all else can be computed from them."""
    return [name.split(".")[1] for name, known in _by_name().items() if known.folder == "tables"]


def fingerprint() -> str:
    """Changes with any definition, so a warehouse can tell that its views are out of date."""
    return _checksum("".join(definition.statements for definition in _by_name().values()))


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
