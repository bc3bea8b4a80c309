"""Moving files between releases, and the genes that can be compared across them."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from genekb import releases, tables, warehouse
from genekb.answer import Answer
from genekb.api.repeated import several
from genekb.api.twin import Twin, choice
from genekb.conversion import comparable as comparing
from genekb.conversion import documents
from genekb.conversion.collisions import Rule
from genekb.conversion.convert import Converted, Request
from genekb.conversion.convert import convert as run
from genekb.conversion.plan import Spelling
from genekb.conversion.rescaling import Unit
from genekb.folders import FilePath
from genekb.tables.typed import index_names


@Twin
def convert(
    source: "tables.Source | Iterable[str]",
    to: str | int,
    *,
    from_: str | int | None = None,
    names: str | None = None,
    collisions: str = "stop",
    rescale: str | None = None,
    log: FilePath | None = None,
    column: str | None = None,
    sheet: str | None = None,
    db: FilePath | None = None,
) -> Converted:
    """A list, GMT, table or matrix under the ids or symbols of another release.

    `names` is "ids", "versioned-ids" or "symbols"; by default, what the source has. A GMT comes
    back as a row for each gene of each set. `log` is a file for the list of changes.
    """
    con = warehouse.read(db)
    request = Request(
        new=releases.loaded(con, to),
        old=None if from_ is None else releases.loaded(con, from_),
        spelling=choice(Spelling, names) if names else None,
        rule=choice(Rule, collisions),
        unit=choice(Unit, rescale.lower()) if rescale else None,
        log=Path(log) if log else None,
        index=index_names(source) if hasattr(source, "columns") else None,
    )
    with documents.opened(source, column, sheet) as document:
        return run(con, document, request)


@Twin
def comparable(
    *given: str | int | Iterable[str | int],
    tolerance: float = 0,
    counting: str | None = None,
    genes: "tables.Source | Iterable[str] | None" = None,
    column: str | None = None,
    sheet: str | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Each gene's id in each of several releases, and why it cannot be compared, if it cannot."""
    chosen = [
        name for one in given for name in (several(one) if isinstance(one, Iterable) else [one])
    ]
    con = warehouse.read(db)
    asked = None if genes is None else tables.read_typed_genes(genes, column=column, sheet=sheet)
    mode = releases.counting_for(counting, *chosen)
    loaded = [releases.loaded(con, name) for name in chosen]
    found = comparing.comparable(con, loaded, float(tolerance), mode, asked)
    return replace(found, notes=[*releases.resource_notes(*chosen), *found.notes])
