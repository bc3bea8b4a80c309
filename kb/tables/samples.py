"""Sample sheets, lined up with the samples of a matrix."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from genekb.errors import GenekbError
from genekb.tables.grid import Grid
from genekb.tables.layout import Layout, find_layout
from genekb.tables.source import Choice, Source, open_grid
from genekb.tables.table import Table
from genekb.tables.words import key, listing

_SAMPLE_COLUMN = re.compile("sample(id|name|no|number|barcode|accession)?s?")


def read_samples(
    source: Source,
    samples: Iterable[str],
    *,
    column: Choice = None,
    sheet: Choice = None,
    partial: bool = False,
) -> Table:
    """A sample sheet with one row for each of `samples`, in their order.

    The column of names is the one that matches most samples, unless `column` chooses it. Rows for
    other samples are left out. A sample with no row is an error, or, with `partial`, a row of
    missing cells.
    """
    names = [str(sample) for sample in samples]

    def read(grid: Grid) -> Table:
        table = Table(_with_known_names(find_layout(grid), names))
        return table.take(_match(table, names, column, partial))

    with open_grid(source, sheet, read) as grid:
        return read(grid)


def _with_known_names(layout: Layout, samples: list[str]) -> Layout:
    """The layout, with its first row judged by the one sure sign: whether it names a sample."""
    known = set(map(loosely, samples))
    first = layout.header if layout.has_header else layout.head[0]
    has_header = not any(loosely(cell) in known for cell in first if cell)
    if has_header == layout.has_header or layout.grid.names_columns:
        return layout
    if has_header and any(re.search(r"\d", cell) for cell in first[:1]):
        return layout  # a sample that the matrix lacks
    return find_layout(layout.grid, has_header=has_header)


def loosely(name: str) -> str:
    """A name without what tools do to it: X1.a for 1-a, 7 for 007, a path to a BAM file."""
    name = re.sub(r"^.*[/\\](?=.*\.[bs]am$)|\.[bs]am$", "", name.strip())
    name = unicodedata.normalize("NFC", name)  # macOS spells the accents of file names otherwise
    name = re.sub(r"^0*(\d+)(\.0)?$", r"\1", re.sub(r"^X(?=\d)", "", name))
    return re.sub(r"[\W_]", ".", name).casefold()


def _rows_by_sample(cells: Sequence[str], samples: list[str]) -> list[list[int]]:
    """The rows that name each sample: exactly, else loosely if that tells the samples apart."""

    def index(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, name in enumerate(names):
            rows[spell(name)].append(row)
        return rows

    exact, loose, alike = index(cells, str), index(cells, loosely), index(samples, loosely)
    return [
        exact[sample] or (loose[loosely(sample)] if len(alike[loosely(sample)]) == 1 else [])
        for sample in samples
    ]


def _names_column(table: Table, matches: dict[str, list[list[int]]], samples: list[str]) -> str:
    """The column that names most samples. Row numbers also match samples called 1, 2, 3."""
    matching = [column for column, rows in matches.items() if any(rows)]
    headed = [column for column in matching if _SAMPLE_COLUMN.fullmatch(key(column))]
    headed = headed or [column for column in matching if key(column) == "id"]
    are_numbered = all(loosely(sample).isdecimal() for sample in samples)
    fits = {
        column: (sum(map(bool, rows)), column in headed, -sum(map(len, rows)))
        for column, rows in matches.items()
        if column in headed or not (are_numbered and headed)
    }
    best, *tied = (column for column, fit in fits.items() if fit == max(fits.values()))
    if rivals := [column for column in tied if matches[column] != matches[best]]:
        raise GenekbError(
            f"{table.name} has the samples' names in several columns, in different rows: "
            f"{listing([best, *rivals])}. Head the right one `sample`, and rename the others."
        )
    return best


def _match(table: Table, samples: list[str], choice: Choice, partial: bool) -> list[int | None]:
    columns = table.columns if choice is None else [table.pick(choice)]
    matches = {column: _rows_by_sample(table.text(column), samples) for column in columns}
    column = _names_column(table, matches, samples)
    rows = matches[column]
    missing = [sample for sample, found in zip(samples, rows, strict=True) if not found]
    if missing and (not partial or len(missing) == len(samples)):
        raise GenekbError(
            f"{table.name} has no row for {len(missing)} of {len(samples)} samples: "
            f"{listing(missing, 5)}. Its column {column!r} holds {listing(table.text(column), 5)}. "
            "Make the names agree with the matrix."
        )
    for sample, found in zip(samples, rows, strict=True):
        if len(found) > 1:
            raise GenekbError(
                f"{table.place(found[1])} repeats the sample {sample!r}. Keep one row for each."
            )
    return [found[0] if found else None for found in rows]
