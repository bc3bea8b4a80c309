"""The warehouse as a browser gets it: every view and macro, but no exons."""

from collections.abc import Collection
from pathlib import Path

from genekb import sql, warehouse
from genekb.site.web import addresses
from genekb.warehouse import Connection, literal
from genekb.warehouse.connection import STORAGE_VERSION

_EMPTIED = ("store.transcript", "store.release_transcript", "store.footprint")
# The public views and macros that therefore answer less here, and what they give.
WITHOUT_EXONS = dict.fromkeys(
    ["exon", "transcript", "common_exons", "gene_lengths", "collapsed_lengths"], "no rows"
)
WITHOUT_EXONS |= dict.fromkeys(
    ["annotation_diff", "gene_audit", "comparable_genes"],
    "a count forecast only between adjacent releases",
)

# A gene seldom changes, so with its releases side by side most columns are long runs of one value.
_ORDER = {
    "store.release_gene": "gene_key, release",
    "store.overlap": "gene_key, partner_key, release",
    "store.step": "gene_key, old_release",
}


def write_database(path: Path, source: Connection, paged: Collection[str]) -> None:
    """Derived tables are copied, not remade, so successors and forecasts outlive their exons."""
    with warehouse.session() as con:
        con.execute(f"""
            attach {literal(warehouse.file_of(source))} as original (read_only);
            attach {literal(path)} as browser (
                storage_version '{STORAGE_VERSION}', block_size 65536, recovery_mode 'no_wal_writes'
            );
            use browser;
            create schema store
        """)
        for definition in sql.definitions():
            is_table = definition.folder in ("tables", "derived")
            con.execute(_copy(definition.name) if is_table else definition.statements)
        genes = sorted(paged)
        pages = {"gene_id": genes, "address": [addresses.gene(gene) for gene in genes]}
        warehouse.load_columns(con, "paged", pages)
        con.execute("create table store.gene_page as from paged; checkpoint browser")


def _copy(table: str) -> str:
    rows = f"from original.{table}"
    if table in _EMPTIED:
        rows += " limit 0"
    elif table in _ORDER:
        rows += f" order by {_ORDER[table]}"
    return f"create table {table} as {rows}"
