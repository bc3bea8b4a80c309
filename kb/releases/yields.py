"""Genes' yields under any pipeline, and what is found of them."""

from typing import NamedTuple

from genekb.releases.pipelines import DEFAULT_ISOFORMS, Pipeline
from genekb.warehouse import Connection, literal, scalar

# A file that is loaded for one command has no stored yields.
_IS_STORED = """
    select true from store.stored_model
    where model = {model} and not exists (
        from store.release_with_exons
        anti join (from store.release_yield where gene_key is null) using (release)
    )
"""


class Finding(NamedTuple):
    """The columns of `gene_summary` that depend on the pipeline."""

    shared_in: str | None = None
    is_covered: bool | None = None
    annotation_verdict: str | None = None
    read_yield: float | None = None
    yield_scope: str | None = None
    yield_neighbour_id: str | None = None
    yield_neighbour_symbol: str | None = None
    yield_neighbour_kind: str | None = None


def findings(con: Connection, table: str = "finding") -> dict[str, Finding]:
    """By gene id, after `load_findings`."""
    named = f"select *, yield_release as shared_in, is_undercounted as is_covered from {table}"
    rows = con.sql(f"select gene_id, {', '.join(Finding._fields)} from ({named})").fetchall()
    return {row[0]: Finding._make(row[1:]) for row in rows}


def load_findings(
    con: Connection,
    pipeline: Pipeline,
    unit: str,
    *,
    genes: str | None = None,
    in_use: str | None = None,
    isoforms: str = DEFAULT_ISOFORMS,
    in_use_only: bool = False,
) -> None:
    """As `load_yields`, and fill the temporary table `finding`, like store.annotation_finding.

    `in_use` is the release to judge in, if it can tell; with `in_use_only`, no other is consulted.
    """
    load_yields(con, pipeline, genes, isoforms, in_use if in_use_only else None)
    con.execute(
        f"""
        create or replace temp table finding as
        with in_use as (from store.yield_in_use('every_yield', store.release_in_use(?::varchar, ?)))
        from store.annotation_finding('in_use', ?, by_length := ?)
        {f"semi join {genes} using (gene_id)" if genes else ""}
        """,
        [in_use, pipeline.pipeline, unit, pipeline.by_length],
    )


def load_yields(
    con: Connection, pipeline: Pipeline, genes: str | None, isoforms: str, release: str | None
) -> None:
    """Fill the temporary table `every_yield`, like the macro of that name.

    `genes` names a table with a column `gene_id`. None is all genes, and all releases.
    """
    keys, stored = "null::integer[]", f"store.stored_yield({pipeline.model})"
    if genes:
        listed = f"store.gene semi join {genes} using (gene_id)"
        con.execute(f"create or replace temp table judged_gene as select gene_key from {listed}")
        keys = "(select coalesce(list(gene_key), []) from judged_gene)"
        stored = f"store.stored_gene_yield({pipeline.model}, 'judged_gene')"
    # Planning a computation takes longer than a look-up, so it is done only where it is needed.
    is_stored = scalar(con, _IS_STORED.format(model=pipeline.model))
    only = "null::varchar" if release is None else literal(release)
    lost = f"store.computed_yield({pipeline.model}, {keys}, '{isoforms}', one_release := {only})"
    if is_stored and isoforms == DEFAULT_ISOFORMS:
        lost = stored
    con.execute(f"""
        create or replace temp table every_yield as
        with lost as materialized (from {lost} where release = coalesce({only}, release))
        from store.every_yield('lost', {keys})
    """)
