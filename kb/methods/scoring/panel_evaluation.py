"""How well a panel stands in for the transcriptome, and how well scores tell two groups apart.

The comparisons of Bhuva et al. 2020 (doi:10.1093/nar/gkaa802). Tables have signatures or genes in
rows and samples in columns, as `SetScores.wide` gives them.
"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from genekb import prose
from genekb.errors import GenekbError
from genekb.methods.differential.fdr import benjamini_hochberg
from genekb.methods.matrices.blocks import Floats
from genekb.methods.matrices.expression_frame import expression_matrix, sample_groups
from genekb.methods.matrices.ranks import auroc, rank_columns

_CONTROL = re.compile(
    r"(.*[\W_])?((si|sh|sg)?(control|ctrl|ctl|con|scrambled?|nt)|normal|healthy|benign|adjacent"
    r"|untreated|vehicle|placebo|sham|dmso|mock|wt|wild.?type|parental|baseline|before|false|no"
    r"|neg(ative)?)s?([\W_].*)?|(pre|non|un)([\W_].*|treat\w*|respon\w*|stim\w*|infected)?",
    re.IGNORECASE,
)
# Groups 1 and 2, day 7 and day 14, or A and B, are in an order of their own.
_NUMBERED = re.compile(r"(\D*)(\d+)\D*|()([A-Za-z])")


def score_agreement(panel: pd.DataFrame, transcriptome: pd.DataFrame) -> pd.DataFrame:
    """By signature: samples, pearson, spearman, mean_absolute_error, bias and reason.

    Uses the samples scored both ways. Bias is the mean of panel minus transcriptome.
    """
    errors = panel - transcriptome
    first, second = (table.where(errors.notna()).to_numpy().T for table in (panel, transcriptome))
    samples = errors.count(axis=1)
    table = pd.DataFrame(
        {
            "samples": samples,
            "pearson": column_correlations(first, second),
            "spearman": column_correlations(rank_columns(first), rank_columns(second)),
            "mean_absolute_error": errors.abs().mean(axis=1),
            "bias": errors.mean(axis=1),
        }
    )
    table.loc[samples < 3, ["pearson", "spearman"]] = np.nan
    reason = np.where(
        samples < 3, "fewer than three samples have both scores", "scores do not vary"
    )
    return table.assign(reason=pd.Series(reason, table.index).where(table["pearson"].isna()))


def group_separation(
    values: pd.DataFrame, groups: pd.Series, case: str | None = None, *, is_directed: bool = True
) -> pd.DataFrame:
    """By row: Welch's t-test and the AUROC of the group `case` against all other samples.

    Gives case, control, n_ and mean_ of each, t, df, p, auroc, fdr and reason. `groups` is indexed
    by sample. Of two, `case` defaults to the one that is not a control, else the later of two that
    are numbered. An AUROC below 0.5 is not flipped. Any other two are refused if the test
    `is_directed`, as a signature's is.
    """
    from scipy.special import stdtr

    labels = sample_groups(groups, values.columns)
    case, control = _two_groups(labels, case, is_directed)
    is_case = (labels == case).to_numpy()
    table = pd.DataFrame({"case": case, "control": control}, values.index)
    errors = []
    for name, members in (("case", is_case), ("control", ~is_case)):
        group = values.loc[:, members]
        table[f"n_{name}"], table[f"mean_{name}"] = group.count(axis=1), group.mean(axis=1)
        # Taken from the group's minimum, so that equal values have a variance of exactly 0.
        errors.append(group.sub(group.min(axis=1), axis=0).var(axis=1) / table[f"n_{name}"])
    variance = (errors[0] + errors[1]).where(lambda total: total > 0)
    table["t"] = (table["mean_case"] - table["mean_control"]) / variance**0.5
    table["df"] = variance**2 / (
        errors[0] ** 2 / (table["n_case"] - 1) + errors[1] ** 2 / (table["n_control"] - 1)
    )
    table["p"] = 2 * stdtr(table["df"].to_numpy(), -table["t"].abs().to_numpy())
    table["auroc"] = auroc(rank_columns(expression_matrix(values).T), is_case)
    table["fdr"] = benjamini_hochberg(table["p"])
    small = table[["n_case", "n_control"]].min(axis=1) < 2
    reason = np.where(small, "fewer than two values in a group", "no variation within the groups")
    return table.assign(reason=pd.Series(reason, table.index).where(table["t"].isna()))


def panel_range(expression: pd.DataFrame, genes: Iterable[str]) -> pd.Series:
    """For each measured gene of a panel, the share of the dataset's values below its median."""
    matrix = expression_matrix(expression)
    medians = expression[expression.index.isin(list(genes))].median(axis=1).dropna()
    order = medians.sort_values()
    below = sum(np.searchsorted(np.sort(column), order.to_numpy()) for column in matrix.T)
    return pd.Series(below / np.count_nonzero(~np.isnan(matrix)), order.index)[medians.index]


def _two_groups(labels: pd.Series, case: str | None, is_directed: bool) -> tuple[str, str]:
    names = sorted(labels.unique(), key=lambda name: (len(name), name))
    if len(names) < 2:
        raise GenekbError(f"This compares two groups, but every sample is in {names[0]}.")
    if case is None and len(names) > 2:
        raise GenekbError(
            f"This compares two groups, but the samples fall in {len(names)}: "
            f"{prose.series(names)}. --case compares one of them with the rest."
        )
    case = case or _case_of(names, is_directed)
    found = [name for name in names if name.casefold() == case.casefold()]
    if not found:
        raise GenekbError(f"There is no group {case!r}. There are {prose.series(names)}.")
    names.remove(found[0])
    return found[0], "the rest" if names[1:] else names[0]


def _case_of(names: list[str], is_directed: bool) -> str:
    """Of two groups, the shorter name first. Alphabetical order would put pre after post."""
    cases = [name for name in names if not _CONTROL.fullmatch(name)]
    stems = {found and (found[1] or "") for found in map(_NUMBERED.fullmatch, names)}
    if len(cases) == 1 or (len(stems) == 1 and None not in stems) or not is_directed:
        return cases[0] if len(cases) == 1 else names[1]
    raise GenekbError(
        f"Which of {prose.series(names)} is expected to score higher? Name it with --case."
    )


def column_correlations(first: Floats, second: Floats) -> Floats:
    """Pearson's r of matching columns that are missing in the same places."""
    count = np.maximum((~np.isnan(first)).sum(axis=0), 1)
    shifted = (np.nan_to_num(values - np.fmin.reduce(values)) for values in (first, second))
    a, b = ((values - values.sum(axis=0) / count) * ~np.isnan(first) for values in shifted)
    norm = np.sqrt((a * a).sum(axis=0) * (b * b).sum(axis=0))
    return np.asarray((a * b).sum(axis=0) / np.where(norm > 0, norm, np.nan))
