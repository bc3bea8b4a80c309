"""Stability on users' own data: rankings, geNorm and consistency."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace as replaced
from typing import Unpack

import pandas as pd

from genekb import sources, tables, warehouse
from genekb.answer import Answer
from genekb.api.repeated import for_each, several
from genekb.api.twin import Twin
from genekb.errors import GenekbError
from genekb.expression import Reading, read_expression
from genekb.folders import FilePath
from genekb.ingest import stability as ingest
from genekb.methods.scale import Scale
from genekb.scoring.groups import read_groups
from genekb.scoring.sets import Sets
from genekb.stability import checks, pipeline, rankings
from genekb.tables.source import stem


@Twin
def stability_rank(
    matrices: "tables.Source | Sequence[tables.Source] | Mapping[str, tables.Source]",
    *,
    name: str | None = None,
    replace: bool = False,
    scale: Scale | Sequence[Scale] | None = None,
    release: str | Sequence[str] | None = None,
    groups: "tables.Source | Sequence[tables.Source] | None" = None,
    group_column: str | Sequence[str] | None = None,
    lengths: "tables.Source | None" = None,
    threshold: float = 1,
    max_missing: float = 0,
    repeats: str = "mean",
    column: str | None = None,
    sheet: str | None = None,
    samples_in_rows: bool | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Rank the genes that all the datasets express, the most stable first. `name` saves it.

    `scale`, `release`, `groups` and `group_column` are each one for all, or a list of one for each.
    """
    if not (named := _named(matrices)):
        raise GenekbError("A ranking needs at least one matrix.")
    if name is not None:
        ingest.check_name(name)
    shared = Reading(repeats=repeats, column=column, sheet=sheet, samples_in_rows=samples_in_rows)
    own = for_each(
        len(named), scale=scale, release=release, groups=groups, group_column=group_column
    )
    datasets = {
        label: pipeline.Dataset(
            matrix, {**shared, "release": options.pop("release")}, lengths=lengths, **options
        )
        for (label, matrix), options in zip(named.items(), own, strict=True)
    }
    ranking = pipeline.rank(warehouse.read(db), datasets, threshold, max_missing)
    table = _ranking_table(ranking)
    kept = _save(ranking, table, name, replace, db) if name else "--name saves this ranking."
    answer = Answer(table, [*ranking.summary, kept], ranking.notes)
    if html:
        from genekb.site.stability_reports import write_ranking_report

        write_ranking_report(html, answer, ranking.metrics)
    return answer


def _named(matrices: object) -> dict[str, tables.Source]:
    if isinstance(matrices, Mapping):
        return dict(matrices)
    listed = several(matrices)
    paths = [os.path.realpath(each) for each in listed if isinstance(each, str | os.PathLike)]
    if len(set(paths)) < len(paths):
        raise GenekbError("A matrix is named twice, and would count double. Name each once.")
    stems = list(map(stem, listed))
    return {
        name if stems.count(name) == 1 else f"{name}-{place}": matrix
        for place, (name, matrix) in enumerate(zip(stems, listed, strict=True), 1)
    }


def _ranking_table(ranking: pipeline.Ranking) -> pd.DataFrame:
    table = ranking.genes[["gene_id", "symbol", "stability_rank", "expression_rank", "log_product"]]
    for dataset, metrics in ranking.metrics.items():
        table = table.join(metrics.add_prefix(f"{dataset}_" if len(ranking.metrics) > 1 else ""))
    return table.reset_index(drop=True)


def _save(
    ranking: pipeline.Ranking, table: pd.DataFrame, name: str, replace: bool, db: FilePath | None
) -> str:
    sha256 = hashlib.sha256(pd.util.hash_pandas_object(table).to_numpy().tobytes()).hexdigest()
    provenance = sources.Provenance(
        f"stability rank of {', '.join(ranking.metrics)}", sha256=sha256
    )
    # A new warehouse begins from the starter, which is what resolved the genes.
    with suppress(sources.AlreadyLoadedError), warehouse.write(db, from_starter=True) as con:
        ingest.store(con, name, ranking, provenance, replace=replace)
    return f"Saved as {name}; `genekb refgenes --ranking {name}` uses it."


@Twin
def stability_genorm(
    matrix: tables.Source,
    *,
    genes: "tables.Source | Iterable[str] | None" = None,
    ranking: str | Sequence[str] | None = None,
    lists: "Sets | None" = None,
    scale: Scale | None = None,
    groups: "tables.Source | None" = None,
    group_column: str | None = None,
    case: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Answer:
    """geNorm on some or all genes, best first: `m`, `mean_m` at elimination, and `v`, V(n/n+1).

    With rankings or ordered `lists`, compares those instead: M among their first 5 to 150 genes.
    """
    con = warehouse.read(db)
    compared = {} if lists is None else tables.read_gene_sets(lists)
    for name in several(ranking):
        ranked = rankings.trusted(con, rankings.chosen(con, name))
        compared[name] = [gene for (gene,) in ranked.select("gene").fetchall()]
    if compared and (genes is not None or groups is not None):
        raise GenekbError("Give --genes and --groups, or else lists to compare, but not both.")
    reading.setdefault("repeats", "mean")
    expression = read_expression(con, matrix, **reading)
    if compared:
        answer = checks.genorm_lists(con, expression, scale, compared)
    else:
        wanted = None if genes is None else tables.read_typed_genes(genes)
        samples = expression.values.columns
        labels = None if groups is None else read_groups(groups, samples, group_column)
        answer = checks.genorm_genes(con, expression, scale, wanted, labels, case)
    if html:
        from genekb.site import stability_reports as reports

        (reports.write_lists_report if compared else reports.write_genorm_report)(html, answer)
    return answer


@Twin
def stability_consistency(
    matrix: tables.Source,
    *,
    ranking: str | None = None,
    top: int = 5,
    genes: "tables.Source | Iterable[str] | None" = None,
    by_size: bool = False,
    scale: Scale | None = None,
    lengths: "tables.Source | None" = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Answer:
    """How often a ranking's `top` genes, or `genes` given lowest first, keep their expected order.

    `by_size` gives the median and quartiles for the top 5 to 30 instead.
    """
    if genes is not None and (ranking or by_size):
        raise GenekbError("--genes gives the order itself. Leave out --ranking and --by-size.")
    con = warehouse.read(db)
    order = rankings.chosen(con, ranking) if genes is None else tables.read_typed_genes(genes)
    expression = read_expression(con, matrix, **reading)
    release = reading.get("release")
    found = checks.order_consistency(con, expression, scale, order, top, release, lengths)
    if html:
        from genekb.site.stability_reports import write_consistency_report

        write_consistency_report(html, found)
    return replaced(found, table=found.by_size) if by_size and found.by_size is not None else found
