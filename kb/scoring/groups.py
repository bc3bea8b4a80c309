"""Samples' groups from a sample sheet, and what to say of how scores separate two of them."""

import pandas as pd

from genekb import prose, tables
from genekb.errors import GenekbError

_USUAL_COLUMNS = ("group", "tissue", "condition", "treatment", "response", "class")
_NAMED = 5


def read_groups(
    sheet: tables.Source, samples: pd.Index, column: str | None, partial: bool = False
) -> pd.Series:
    """Each sample's group: from `column`, a column with a usual name, or the only other one."""
    table = tables.read_samples(sheet, samples, partial=partial)
    chosen = table.pick(column) if column else table.find(*_USUAL_COLUMNS)
    if chosen is None:
        if len(table.columns) == 1:
            raise GenekbError(f"{table.name} has only the samples. Add a column of their groups.")
        others = [name for name in table.columns if len(set(table[name])) < len(table)]
        if len(others) != 1:
            raise GenekbError(
                f"The groups in {table.name} could be any of "
                f"{prose.series(others or table.columns)}. Choose one with --group-column."
            )
        [chosen] = others
    groups = pd.Series(table[chosen], samples, dtype="str", name=chosen)
    alike = groups.str.normalize("NFKC").str.casefold()  # Control is control
    return groups.groupby(alike).transform("first")


def separation_sentences(separation: pd.DataFrame) -> list[str]:
    """The signatures that separate the groups best, from a table of `group_separation`."""
    sentences = []
    for name, row in separation.dropna(subset="auroc").sort_values("p")[:_NAMED].iterrows():
        test = f"Welch's t = {row['t']:.2f}, p = {row['p']:.2g}"
        test += f", FDR = {row['fdr']:.2g}" * (len(separation) > 1)
        sentences.append(
            f"{name}: AUROC {row['auroc']:.2f} for {row['case']} (n = {row['n_case']:,}) over "
            f"{row['control']} (n = {row['n_control']:,}); "
            f"{test if pd.isna(row['reason']) else 'no t-test, with ' + row['reason']}."
        )
    return sentences or ["The groups were not compared: one of them has no scores."]
