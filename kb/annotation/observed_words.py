"""What a user's own matrices show of a move, in plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from genekb import prose
from genekb.releases.diff import Diff
from genekb.sql import THRESHOLDS
from genekb.warehouse import records, scalar

_MAJOR = f"by over {THRESHOLDS.major_change:.0%}"
_BECAUSE = {
    "pipeline": "the change of pipeline",
    "neighbour": "a neighbour",
    "own exons": "the gene's own exons",
    "length": "its length",
}


class _Moves(NamedTuple):
    genes: int
    moved: int
    halved: int


def summary(diff: Diff) -> Iterator[str]:
    if diff.measured is None:
        return
    samples = prose.count(diff.measured.samples, "sample")
    if diff.measured.is_recounted:
        found = _moves(diff, "observed_factor", "true")
        yield (
            f"In your {samples}, {found.moved:,} of {prose.count(found.genes, 'measured gene')} "
            f"moved {_MAJOR}, and {found.halved:,} fell by over half."
        )
        yield from _causes(diff)
        return
    found = _moves(diff, f"{'fpkm' if diff.unit == 'fpkm' else 'count'}_factor", "is_expressed")
    if found.genes:
        yield (
            f"Of {prose.count(found.genes, 'gene')} expressed in your {samples} and assessed, "
            f"{found.moved:,} are forecast to move {_MAJOR}, and {found.halved:,} to fall by over "
            "half."
        )


def notes(diff: Diff) -> Iterator[str]:
    if diff.measured is None:
        return
    yield from diff.measured.notes
    if not diff.measured.is_recounted:
        return
    least = f"{THRESHOLDS.measurable_reads:,.0f} reads in all"
    if diff.unit == "fpkm":
        least = f"a mean of {THRESHOLDS.expressed_tpm:g}"
    median = scalar(diff.con, "select median_ratio from observed limit 1")
    yield (
        f"A gene is measured if it has {least} in either matrix. Its observed factor is divided "
        f"by the median gene's, which is {median:.3g}."
    )
    if scalar(diff.con, "select avg(store.is_major(observed_factor)::int) > 0.5 from observed"):
        yield "Most genes moved. Check that both matrices are of the same reads, in one unit."


def _moves(diff: Diff, factor: str, wanted: str) -> _Moves:
    query = f"""
        select
            count(factor) as genes,
            count(*) filter (store.is_major(factor)) as moved,
            count(*) filter (factor < 0.5) as halved
        from (select distinct gene_id, {factor} as factor from diff where {wanted})
    """
    return records(_Moves, diff.con.sql(query))[0]


def _causes(diff: Diff) -> Iterator[str]:
    query = "select observed_cause, count(*) from observed_change where observed_moves group by all"
    genes = dict(diff.con.sql(query).fetchall())
    if known := [
        f"{why} for {genes[cause]:,}" for cause, why in _BECAUSE.items() if cause in genes
    ]:
        yield f"Of the genes that moved, the cause is {prose.series(known)}."
    if unexplained := genes.get("unexplained"):
        yield (
            f"Nothing in the two annotations or counters explains {unexplained:,}: the aligner, "
            "paralogues or unannotated transcripts may."
        )
    if unassessed := genes.get("not assessed"):
        yield f"The cause is not assessed for {unassessed:,}, which have no forecast."
