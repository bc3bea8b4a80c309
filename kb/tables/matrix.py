"""Expression matrices, and the one-sample files of read counters."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING, Literal

from genekb.errors import GenekbError
from genekb.tables import limits, words
from genekb.tables.genes import (
    gene_columns,
    genes_in_header,
    has_genes,
    sample_labels,
    value_columns,
)
from genekb.tables.layout import Layout, find_layout
from genekb.tables.numbers import is_number
from genekb.tables.source import Choice, Source, open_grid, stem
from genekb.tables.table import Table
from genekb.tables.words import listing, spelled_alike

if TYPE_CHECKING:
    import pandas as pd

    from genekb.tables.values import Values

Precision = Literal["float32", "float64"]

# Tools that write several measures of one sample: the columns that give each away, counts first.
_ONE_SAMPLE_TOOLS = (
    ("unstranded", "strandedfirst", "strandedsecond"),  # GDC's STAR counts
    ("expectedcount", "tpm", "fpkm"),  # RSEM
    ("numreads", "tpm"),  # Salmon
    ("estcounts", "tpm"),  # kallisto
)
_STAR_COLUMNS = ["gene_id", "unstranded", "stranded_first", "stranded_second"]
# Roche writes Cp, and Applied Biosystems' software spells Ct with a Cyrillic letter.
_CT = re.compile(r"(mean|avg|average)?c(r?[t\u0442]|q|p)(value|mean)?")
_MEAN = re.compile("mean|avg|average")
_MEASURE = re.compile(rf"{_CT.pattern}|counts?|value|expression|expr|tpm|[fr]pkm|cpm")


def read_matrix(
    source: Source,
    *,
    column: Choice = None,
    sheet: Choice = None,
    values: Choice = None,
    samples_in_rows: bool | None = None,
    dtype: Precision = "float64",
) -> pd.DataFrame:
    """Genes × samples, with gene names as written, repeats included, and NaN where missing.

    `column` chooses the gene column (with samples in rows, the sample column). `values` chooses
    the one column to read: a strand mode of STAR, TPM of RSEM, the measure of a long table.
    `samples_in_rows` overrules what the names suggest. No wider copy than `dtype` is made.
    An undetermined well is +∞. In a long table of Ct, replicate wells are averaged, and `attrs`
    gives its `scale` and how many cells were `replicated`.
    """
    with open_grid(source, sheet, has_genes) as grid:
        layout = find_layout(grid)
        if layout.has_star_summary and not layout.has_header and len(layout.header) == 4:
            layout.header = _STAR_COLUMNS
        if samples_in_rows is None:
            samples_in_rows = column is None and genes_in_header(layout)
        if samples_in_rows:
            return _read_transposed(layout, column, dtype)
        return _read_upright(layout, column, values, stem(source), dtype)


def _read_upright(
    layout: Layout, column: Choice, values: Choice, file_stem: str, dtype: Precision
) -> pd.DataFrame:
    labels = gene_columns(layout, column)
    positions = [position for position in value_columns(layout) if position not in labels]
    sample_column = _sample_column(layout, labels)
    if sample_column is not None:
        return _pivot(layout, column, sample_column, _measure(layout, positions, values), dtype)
    counts = counts_of_one_sample(layout)
    if values is not None:
        positions = [layout.pick(values)]
    elif counts is not None:
        positions = [counts]
    else:
        refuse_de_table(
            layout, positions, "Give the expression matrix, or choose one column with --values."
        )
    samples = [layout.header[position] or layout.columns[position] for position in positions]
    if counts is not None or (len(positions) == 1 and not layout.has_header):
        samples = [file_stem]
    check_samples(layout, samples)
    from genekb.tables.values import read_values

    genes, numbers = read_values(layout, labels, positions, dtype)
    return _frame(numbers, genes, samples)


def _read_transposed(layout: Layout, column: Choice, dtype: Precision) -> pd.DataFrame:
    label = sample_labels(layout) if column is None else layout.pick(column)
    positions = [i for i in value_columns(layout, of_genes=True) if i != label]
    check_samples(layout, [layout.columns[position] for position in positions])
    from genekb.tables.values import read_values

    samples, numbers = read_values(layout, [label], positions, dtype)
    check_samples(layout, samples)
    return _frame(numbers.T, [layout.header[position] for position in positions], samples)


def _frame(numbers: Values, genes: list[str], samples: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(
        numbers, pd.Index(genes, name="gene"), pd.Index(samples, name="sample"), copy=False
    )


def check_samples(layout: Layout, samples: list[str]) -> None:
    if not samples:
        raise GenekbError(
            f"{layout.grid.name} has no column of numbers among {listing(layout.columns)}. "
            "A matrix has a row for each gene and a column for each sample."
        )
    if repeated := [name for name, count in Counter(samples).items() if count > 1]:
        raise GenekbError(
            f"{layout.grid.name} repeats sample names: {listing(repeated)}. "
            "Give each sample a name of its own."
        )


def counts_of_one_sample(layout: Layout) -> int | None:
    names = layout.keys
    tools = (tool for tool in _ONE_SAMPLE_TOOLS if set(tool) <= set(names))
    return next((names.index(tool[0]) for tool in tools), None)


def refuse_de_table(layout: Layout, positions: list[int], advice: str) -> None:
    found = [layout.header[i] for i in positions if words.DE_STATISTIC.fullmatch(layout.keys[i])]
    if found and len(positions) > 1:
        raise GenekbError(
            f"{layout.grid.name} holds test results ({listing(found)}), not samples. {advice}"
        )


def _sample_column(layout: Layout, labels: list[int]) -> int | None:
    """The column of a long table that says which sample each row measures."""
    for position, name in enumerate(layout.keys):
        if position not in labels and words.SAMPLE_HEADER.fullmatch(name):
            is_text = not any(map(is_number, layout.filled(position)))
            genes = layout.filled(labels[0])
            has_repeats = name.startswith("sample") and 2 * len(set(genes)) <= len(genes)
            if is_text or has_repeats or any(map(_MEASURE.fullmatch, layout.keys)):
                return position
    return None


def _measure(layout: Layout, positions: list[int], choice: Choice) -> int:
    if choice is not None:
        return layout.pick(choice)
    named = [i for i in positions if _MEASURE.fullmatch(layout.keys[i])]
    measures = [i for i in named if not _MEAN.search(layout.keys[i])] or named or positions
    if len(measures) != 1:
        raise GenekbError(
            f"{layout.grid.name} has a row for each gene and sample, and its measure could be any "
            f"of {listing([layout.columns[i] for i in measures] or layout.columns)}. "
            "Choose one with --values."
        )
    return measures[0]


def _pivot(
    layout: Layout, column: Choice, sample_column: int, measure: int, dtype: Precision
) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    table = Table(layout)
    name, is_ct = table.columns[measure], bool(_CT.fullmatch(layout.keys[measure]))
    wells = np.array(table.numbers(name), float)
    written = table.text(name)
    if not words.UNDETERMINED.isdisjoint(written):
        wells[[cell in words.UNDETERMINED for cell in written]] = np.inf
    if is_ct:  # a plate's export also lists its unused wells and blanks, and ends with its settings
        named = zip(table.genes(column), table[table.columns[sample_column]], strict=True)
        used = np.flatnonzero(np.isfinite(wells) | list(map(all, named)))
        table, wells = table.take(used.tolist()), wells[used]
    rows, genes = pd.factorize(np.array(spelled_alike(table.genes(column)), object))
    columns, samples = pd.factorize(np.array(table[table.columns[sample_column]], object))
    if (is_unnamed := (rows < 0) | (columns < 0)).any():
        place = table.place(int(is_unnamed.argmax()))
        raise GenekbError(f"{place} lacks its gene or its sample. Fill it in, or delete the row.")
    limits.CELLS.check(len(genes) * len(samples), table.name)
    for sample, first in zip(samples, spelled_alike(list(samples)), strict=True):
        if sample != first:  # two samples may differ in case alone, but then both have each gene
            ours, theirs = (set(rows[(samples == name)[columns]]) for name in (sample, first))
            if ours != theirs:
                raise GenekbError(
                    f"{table.name} has the samples {first!r} and {sample!r}, with different "
                    "genes. If they are one sample, spell them alike."
                )
    cells = pd.Series(wells, rows * len(samples) + columns)
    is_repeat = cells.index.duplicated()
    replicated = cells.index[is_repeat].nunique()
    if replicated and not is_ct:
        row = is_repeat.argmax()
        raise GenekbError(
            f"{table.place(int(row))} measures {genes[rows[row]]} in {samples[columns[row]]} a "
            "second time. Average replicates, or give each a sample name of its own."
        )
    if replicated:  # the mean of the wells that have a Ct; undetermined only if none has
        means = cells.where(np.isfinite).groupby(level=0).mean()
        cells = means.fillna(cells.groupby(level=0).max())
    numbers = np.full((len(genes), len(samples)), np.nan, dtype)
    numbers.put(cells.index, cells)
    frame = _frame(numbers, list(genes), list(samples))
    if is_ct:
        frame.attrs.update(scale="ct", replicated=replicated)
    return frame
