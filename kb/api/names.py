"""Gene names: loading HGNC's, and resolving users'."""

from collections.abc import Iterable
from pathlib import Path

from genekb import prose, releases, sources, tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin
from genekb.errors import GenekbError
from genekb.folders import FilePath
from genekb.identity.report import report


@Twin
def resolve(
    genes: "tables.Source | Iterable[str]",
    *,
    release: str | int | None = None,
    to: str | int | None = None,
    column: str | int | None = None,
    sheet: str | int | None = None,
    db: FilePath | None = None,
) -> Answer:
    """One row for each name in a file or list: its gene, and how it matched.

    `release` settles what old symbols meant. With `to`, ids and symbols are that release's.
    """
    typed = tables.read_typed_genes(genes, column=column, sheet=sheet)
    con = warehouse.read(db)
    stated, target = (
        None if name is None else releases.loaded(con, name) for name in (release, to)
    )
    return report(con, typed, stated, target)


@Twin
def ingest_hgnc(*files: FilePath, replace: bool = False, db: FilePath | None = None) -> Answer:
    """Load HGNC's complete set and, if given, its withdrawn list."""
    from genekb.ingest import catalogue, hgnc

    paths = [Path(file) for file in files]
    if absent := [str(path) for path in paths if not path.is_file()]:
        raise GenekbError(f"There is no file {prose.series(absent)}.")
    provenance = sources.Provenance(
        "; ".join(path.name for path in paths),
        sha256=sources.files_sha256(paths),
        licence=catalogue.other_sources()[hgnc.NAME].licence,
    )
    try:
        with warehouse.write(db) as con:
            notes = hgnc.load(con, hgnc.NAME, paths, provenance, replace=replace)
        outcome = "Loaded"
    except sources.AlreadyLoadedError:
        notes, outcome = [], "Already loaded"
    con = warehouse.read(db)
    table = con.sql("""
        select source, count(*) as symbols, count(gene_key) as in_loaded_releases
        from store.named_gene
        where hgnc_id is not null
        group by source
    """)
    [(_, symbols, placed)] = table.fetchall()
    summary = (
        f"{outcome}: HGNC's {prose.count(symbols, 'approved symbol')}, of which the loaded "
        f"releases hold {placed:,}, in {warehouse.file_of(con)}."
    )
    return Answer(table, [summary], notes)
