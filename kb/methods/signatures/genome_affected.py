"""Genes whose counts depend on the genome they were made on (doi:10.1093/bib/bbaa081)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from genekb import prose
from genekb.errors import GenekbError
from genekb.methods.matrices.expression_frame import expression_matrix
from genekb.methods.signatures.discordance import shared_samples

_FDR = 0.05
_FOLDS = (1, 2, 5)


@dataclass(frozen=True)
class GenomeEffect:
    """Two sets of counts compared, on the genes and samples that they share.

    `genes`, indexed by gene: log2_ratio (new over old), likelihood_ratio, p, fdr and affected.
    `samples`, indexed by sample: Pearson's r on log2(count + 1), and over_1, over_2 and over_5,
    the numbers of genes that differ by more than that on the same scale.
    """

    genes: pd.DataFrame
    samples: pd.DataFrame


def genome_effect(old: pd.DataFrame, new: pd.DataFrame) -> GenomeEffect:
    """Test two quantifications of the same samples as two unpaired groups of raw counts."""
    # Imported here, since it is slow to load scipy and only counts need it.
    from genekb.methods.differential.negative_binomial import negative_binomial_test

    samples = shared_samples({"old": old.columns, "new": new.columns})
    genes = old.index.intersection(new.index)
    if genes.empty:
        raise GenekbError(
            f"The matrices share no gene: one has {prose.series(old.index, 3)}, the other "
            f"{prose.series(new.index, 3)}. Give both the same kind of gene id."
        )
    before, after = (expression_matrix(counts.loc[genes, samples]) for counts in (old, new))
    test = negative_binomial_test(np.hstack([before, after]), np.repeat([0, 1], len(samples)))
    table = pd.DataFrame(test._asdict(), index=genes)
    first, second = (pd.DataFrame(np.log2(y + 1.0), columns=samples) for y in (before, after))
    moved = {f"over_{fold}": ((second - first).abs() > fold).sum() for fold in _FOLDS}
    by_sample = pd.DataFrame({"r": first.corrwith(second), **moved})
    return GenomeEffect(table.assign(affected=test.fdr < _FDR), by_sample)


def affected_genes(effects: Iterable[GenomeEffect]) -> pd.Index:
    """The genes affected in any dataset."""
    genes: list[str] = sorted({gene for effect in effects for gene in _directions(effect).index})
    return pd.Index(genes)


def direction_agreement(effects: Mapping[str, GenomeEffect]) -> pd.DataFrame:
    """For each two datasets: the genes affected in both, and the share that move the same way."""
    rows = []
    for first, second in combinations(effects, 2):
        one, two = _directions(effects[first]).align(_directions(effects[second]), join="inner")
        rows.append((first, second, len(one), (one == two).mean()))
    return pd.DataFrame(rows, columns=["first", "second", "shared_genes", "agreement"])


def _directions(effect: GenomeEffect) -> pd.Series:
    return effect.genes["log2_ratio"][effect.genes["affected"]] > 0
