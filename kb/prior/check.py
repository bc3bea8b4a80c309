"""How much of a hit list could have been guessed without doing the experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genekb import prose
from genekb.errors import GenekbError
from genekb.methods.prior.roc_curve import RocCurve, roc_curve
from genekb.methods.sets.enrichment import SET_SIZES, enrich
from genekb.prior import MAX_FDR
from genekb.prior.contrasts import Contrast, Values
from genekb.prior.loaded import NOT_SEEN, Lists, Prior, Row, surprise_order
from genekb.prior.universe import ABSENT, Gene, resolve
from genekb.warehouse import names

# With fewer, the 95% range of a random list's AUROC is wider than 0.5 ± 0.18.
FEWEST_HITS = 10

Mask = NDArray[np.bool_]


class Hit(NamedTuple):
    contrast: str
    input: str
    gene_id: str | None
    symbol: str | None
    log2fc: float | None
    fdr: float | None
    prior: float | None
    hit_count: int | None
    verdict: str
    is_sex_linked: bool | None
    median_tpm: float | None


class Score(NamedTuple):
    """`percentile` is the percentage of the prior's studies that were less predictable."""

    contrast: str
    auroc: float | None
    percentile: float | None
    hits: int
    assessed_hits: int
    generic_hits: int
    surprising_hits: int
    sex_linked_hits: int
    background: str
    background_genes: int
    unseen_hits: int


class EnrichedSet(NamedTuple):
    contrast: str
    source: str
    set_name: str
    mean_prior: float
    shared: int
    expected: float
    size: int
    p: float
    fdr: float


class SimilarStudy(NamedTuple):
    contrast: str
    study: str
    title: str | None
    condition: str | None
    baseline: str | None
    shared: int
    expected: float
    size: int
    p: float
    fdr: float


@dataclass(frozen=True)
class Checked:
    """One contrast. `hits` run from the most surprising, and `row_priors` follow its rows."""

    contrast: Contrast
    score: Score
    hits: list[Hit]
    sets: list[EnrichedSet]
    studies: list[SimilarStudy]
    curve: RocCurve | None
    row_priors: Values
    notes: list[str]


def check(
    prior: Prior, contrasts: Sequence[Contrast], background: Sequence[str] | None = None
) -> list[Checked]:
    """Score each contrast against `background`, else its tested genes, else the prior's genes."""
    typed = [name for contrast in contrasts for name in contrast.genes]
    genes = resolve(prior.con, [*typed, *(background or ())])
    namesakes = names.namesakes_taken(prior.con.table("resolved"))
    positions = dict(zip(genes, prior.universe.locate(genes.values()).tolist(), strict=True))
    for listed in (typed, background):
        if listed is not None and all(positions[name] == ABSENT for name in listed):
            raise GenekbError(
                f"The prior {prior.name} holds none of these names: {prose.series(listed[:5])}. "
                "Give gene symbols, Ensembl or Entrez ids; --column chooses their column."
            )
    for contrast in contrasts:
        prior.universe.require_most((genes[n] for n in contrast.genes), contrast.name)
    prior.universe.require_most((genes[name] for name in background or ()), "the background")

    def located(names: Sequence[str]) -> NDArray[np.intp]:
        return np.array([positions[name] for name in names], dtype=np.intp)

    given = None if background is None else prior.universe.mask(located(background))
    contrasts = [replace(one, notes=(*one.notes, *namesakes)) for one in contrasts]
    return [_check(prior, one, genes, located(one.genes), given) for one in contrasts]


def _check(
    prior: Prior,
    contrast: Contrast,
    genes: dict[str, Gene],
    positions: NDArray[np.intp],
    given: Mask | None,
) -> Checked:
    is_hit = prior.universe.mask(positions[contrast.is_hit])
    kind, in_background = _background(prior, contrast, positions, given)
    in_background = in_background | is_hit
    n_hits, n_genes = int(is_hit.sum()), int(in_background.sum())
    if not (contrast.rule or contrast.is_complete) and 2 * n_hits > len(prior.universe):
        raise GenekbError(
            f"{contrast.name} names {n_hits:,} of the prior's {len(prior.universe):,} genes, with "
            "no fold changes or FDR to tell the hits. Give a DE table or a list of hits, or name "
            "the columns with --lfc-column and --fdr-column."
        )
    curve = None
    if min(n_hits, n_genes - n_hits) >= FEWEST_HITS:
        curve = roc_curve(prior.values[in_background], is_hit[in_background])
    hits = _hits(prior, contrast, genes, positions)
    verdicts = [hit.verdict for hit in hits]
    score = Score(
        contrast.name,
        curve.auroc if curve else None,
        _percentile(prior, curve.auroc) if curve else None,
        len(hits),
        n_hits,
        verdicts.count("generic"),
        verdicts.count("surprising"),
        sum(bool(hit.is_sex_linked) for hit in hits),
        kind,
        n_genes,
        verdicts.count(NOT_SEEN),
    )
    sets = [
        EnrichedSet(contrast.name, row.source, row.set_name, row.mean_prior, *test)
        for row, test in enriched(prior.sets, is_hit, in_background, SET_SIZES)
    ]
    studies = [
        SimilarStudy(contrast.name, row.study, row.title, row.condition, row.baseline, *test)
        for row, test in enriched(prior.studies, is_hit, in_background, None)
    ]
    row_priors = np.where(positions == ABSENT, np.nan, prior.values[positions])
    notes = [*contrast.notes, *_notes(contrast, score, hits)]
    return Checked(contrast, score, hits, sets, studies, curve, row_priors, notes)


def _background(
    prior: Prior, contrast: Contrast, positions: NDArray[np.intp], given: Mask | None
) -> tuple[str, Mask]:
    if given is not None:
        return "given", given
    if contrast.is_complete:
        return "tested", prior.universe.mask(positions[contrast.is_tested])
    return "prior", np.ones(len(prior.universe), dtype=np.bool_)


def study_aurocs(prior: Prior) -> Values:
    return np.array([row.auroc for row in prior.studies.rows], dtype=np.float64)


def _percentile(prior: Prior, auroc: float) -> float | None:
    others = study_aurocs(prior)
    return float(100 * (others < auroc).mean()) if others.size else None


def _hits(
    prior: Prior, contrast: Contrast, genes: dict[str, Gene], positions: NDArray[np.intp]
) -> list[Hit]:
    """One for each gene, from its most significant row. A row without a name is no gene."""
    rows = np.flatnonzero(contrast.is_hit)
    if contrast.fdr is not None:
        rows = rows[np.argsort(contrast.fdr[rows], kind="stable")]
    hits: dict[int | str, Hit] = {}
    for row, at in zip(rows.tolist(), positions[rows].tolist(), strict=True):
        gene = genes[contrast.genes[row]]
        log2fc, fdr = (None if v is None else v.item(row) for v in (contrast.log2fc, contrast.fdr))
        hit = Hit(
            contrast.name, gene.input, gene.gene_id, gene.symbol, log2fc, fdr, *prior.figures(at)
        )
        if gene.input:
            hits.setdefault(gene.key if at == ABSENT else at, hit)
    return sorted(hits.values(), key=lambda hit: surprise_order(hit.prior, hit.verdict))


def enriched(
    lists: Lists[Row], is_hit: Mask, in_background: Mask, sizes: tuple[int, int] | None
) -> Iterator[tuple[Row, tuple[int, float, int, float, float]]]:
    """The lists that share more hits than chance would give, the strongest first."""
    if not (lists.rows and is_hit.any()):
        return
    test = enrich(is_hit[in_background], lists.genes.restrict(in_background), sizes)
    fdr = test.fdr
    columns = (test.overlap, test.expected, test.size, test.p, fdr)
    figures = list(zip(*(column.tolist() for column in columns), strict=True))
    for at in np.argsort(test.log10_p, kind="stable")[: (fdr < MAX_FDR).sum()].tolist():
        yield lists.rows[at], figures[at]


def _notes(contrast: Contrast, score: Score, hits: list[Hit]) -> Iterator[str]:
    if score.background == "prior":
        yield (
            f"The file holds only {'selected genes' if contrast.rule else 'hits'}, so all the "
            "prior's genes are the background, which can flatter the AUROC. Give the whole table, "
            "or the tested genes with --background."
        )
    if len(contrast.hit_names()) > len(hits):
        yield (
            "A gene with several rows is one hit, shown by its most significant row. If the rows "
            "are different contrasts, give --contrast-column."
        )
