"""Highly stable pairs in users' matrices."""

from collections.abc import Iterator, Mapping
from enum import StrEnum

import pandas as pd

from genekb import prose
from genekb.errors import GenekbError
from genekb.methods.stable_pairs import PairConcordance, stable_pairs

# Pairs × samples × matrices: some minutes of two cores.
MOST_COMPARISONS = 10**12
MOST_LISTED_GENES = 3000


class Part(StrEnum):
    """The tables of `signature pairs`."""

    QUARTILES = "quartiles"
    PAIRS = "pairs"


def check_size(matrices: Mapping[str, pd.DataFrame], part: Part) -> None:
    genes, samples = next(iter(matrices.values())).shape
    most = int((2 * MOST_COMPARISONS / samples / len(matrices)) ** 0.5)
    if part is Part.PAIRS:
        most = min(most, MOST_LISTED_GENES)
    if genes > most:
        raise GenekbError(
            f"{genes:,} genes make {genes * (genes - 1) // 2:,} pairs, too many for the table "
            f"{part}. Choose {most:,} genes or fewer with --genes."
        )


def quartile_table(found: PairConcordance, baseline: str) -> pd.DataFrame:
    """A row for each quartile in each matrix. The baseline agrees with itself."""
    own = found.quartiles.assign(release=baseline, concordant=found.quartiles["pairs"], share=1.0)
    own["share"] = own["share"].where(own["pairs"] > 0)
    others = [
        found.quartiles.merge(rows) for _, rows in found.concordance.groupby("release", sort=False)
    ]
    table = pd.concat([own, *others], ignore_index=True).rename(columns={"release": "version"})
    return table[["version", *found.quartiles.columns, "concordant", "share"]]


def pair_table(values: pd.DataFrame, symbols: pd.Series, share: float) -> pd.DataFrame:
    """Every stable pair, the furthest apart first."""
    pairs = pd.concat(stable_pairs(values, share), ignore_index=True)
    for place, side in enumerate(("high", "low"), 2):
        pairs.insert(place, f"{side}_symbol", pairs[side].map(symbols))
    return pairs.sort_values("rank_difference", ascending=False, kind="stable", ignore_index=True)


def summary(found: PairConcordance, baseline: str, samples: int, share: float) -> Iterator[str]:
    every = found.genes * (found.genes - 1) // 2
    yield (
        f"In {baseline}, {found.stable_pairs:,} of the {every:,} pairs of {found.genes:,} genes "
        f"keep one order in over {100 * share:g}% of {prose.count(samples, 'sample')}."
    )
    for name, rows in found.concordance.dropna().groupby("release", sort=False):
        shares = ", ".join(f"{row.quartile} {row.share:.1%}" for row in rows.itertuples())
        yield f"Still so in {name}, from the closest quarter to the furthest apart: {shares}."
