"""Conflicts, lengths and exons of loaded releases."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from genekb import releases, tables, warehouse
from genekb.annotation import conflicts as windows
from genekb.annotation.lengths import Definition
from genekb.annotation.lengths import lengths as measure
from genekb.answer import Answer
from genekb.api.annotation_files import Annotation, opened
from genekb.api.twin import Twin, choice
from genekb.errors import GenekbError
from genekb.folders import FilePath


@Twin
def conflicts(
    first: str | int,
    last: str | int,
    *,
    per: str | None = None,
    until: str | int | None = None,
    counting: str | None = None,
    tolerance: float = 0,
    coding_partners: bool = False,
    status_only: bool = False,
    db: FilePath | None = None,
) -> windows.Conflicts:
    """Each gene's class G1–G4, or cumulative conflicts (`per="step"`) or later fate ("class")."""
    con = warehouse.read(db)
    mode = releases.counting_for(counting, first, last)
    window = windows.window(
        con,
        releases.loaded(con, first),
        releases.loaded(con, last),
        None if until is None else releases.loaded(con, until),
        windows.Rules(mode.value, float(tolerance), coding_partners, status_only),
    )
    return window.answer(choice(windows.Per, per or "gene"))


@Twin
def lengths(
    release: Annotation,
    *,
    definition: str | None = None,
    genes: "tables.Source | Iterable[str] | None" = None,
    column: str | None = None,
    sheet: str | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Gene lengths in a release or annotation file: of every gene, or of each of `genes`.

    `definition` is "union", "basic", "median", "longest" or "collapsed". By default it is the
    union, or for a release named after GTEx its collapsed model.
    """
    asked = None if genes is None else tables.read_typed_genes(genes, column=column, sheet=sheet)
    resource = str(release).lower()
    is_gtex = resource in releases.RESOURCES and resource.startswith("gtex")
    usual = Definition.COLLAPSED if is_gtex else Definition.UNION
    chosen = usual if definition is None else choice(Definition, definition)
    con, [name] = opened([release], db, needs_names=asked is not None)
    found = measure(con, name, chosen, asked)
    caveats = [] if chosen == Definition.COLLAPSED else releases.resource_notes(release)
    return replace(found, notes=[*caveats, *found.notes])


def exons(release: str | int, *, db: FilePath | None = None) -> Any:
    """Every exon of a release as a PyRanges, whose starts are 0-based. Needs genekb[ranges]."""
    try:
        import pyranges
    except ImportError as error:
        raise GenekbError("This needs pyranges: install genekb with its `ranges` extra.") from error
    con = warehouse.read(db)
    query = """
        select chrom as Chromosome, exon_start - 1 as Start, exon_end as "End", strand as Strand,
            gene_id, transcript_id
        from exon where release = ?
    """
    frame = con.execute(query, [releases.loaded(con, release)]).df()
    if frame.empty:
        raise GenekbError(f"{release} was loaded without exons. `genekb build` loads them.")
    return pyranges.PyRanges(frame)
