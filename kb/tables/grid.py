"""Rows of cells: what every kind of source looks like before it is understood."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from genekb.errors import GenekbError
from genekb.tables.cells import MISSING, UNDETERMINED, Choice, cell_text

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    Values = NDArray[np.floating[Any]]

_ONE_COLUMN = "\x1f"  # the separator of text that has none
_BATCH_ROWS = 8000
_BATCH_CELLS = 8_000_000  # pandas needs some 20 bytes for each while it parses
# Quoted text, DepMap's "TP53 (7157)", SEPT2 as "02. Sep", and a decimal comma between spaces.
_WITHIN_CELL = re.compile(
    r'"[^"]*"| \(\w+\)$|^\d\d\. [A-Z][a-z]{2}$|(?<=[^,;] )-?\d+,\d+([eE][-+]?\d+)?(?= |$)'
)


class Assay(NamedTuple):
    """Values that lie apart from their genes' names. `load` gives a layer, as genes × samples."""

    samples: list[str]
    load: Callable[[Choice], Any]


class TextGrid:
    """Delimited text. Its rows are numbered from 0, and blank ones are among them."""

    names_columns = False
    assay: Assay | None = None

    def __init__(self, lines: list[str], name: str, separator: str = "", unit: str = "line"):
        self.name, self.lines, self._unit = name, lines, unit
        written = [line for line in lines if line[:1] not in "#!^*[<`" and line.strip(" \t,;")]
        written = [line[:9999] for line in written[:: 1 + len(written) // 60]]
        self.separator = mark = separator or _separator(written)
        if mark == " ":
            self.lines = [x.strip() if '"' in x else " ".join(x.split()) for x in lines]
        # Empty columns at the left. A title may stand in them.
        rows = [x for x in written if mark in x.strip(mark)] + written[len(written) // 2 :]
        if margin := min((len(x) - len(x.lstrip(mark)) for x in rows), default=0):
            self.lines = [line.removeprefix(mark * margin) for line in self.lines]
        self._join_quoted_lines()

    def __len__(self) -> int:
        return len(self.lines)

    @classmethod
    def of_cells(cls, rows: Sequence[Sequence[Any]], name: str) -> TextGrid:
        return cls([line_of(list(map(cell_text, row))) for row in rows], name, "\t", "row")

    def place(self, row: int) -> str:
        return f"{self.name}, {self._unit} {row + 1}"

    def rows(self, rows: Sequence[int], width: int | None = None) -> Iterator[list[str]]:
        """Cells past `width` are not needed, and may be left out."""
        lines = (self._cut(self.lines[row], width) if width else self.lines[row] for row in rows)
        try:
            yield from self._reader(lines)
        except csv.Error as error:
            raise GenekbError(f"{self.name} is not a table: {error}. Check the path.") from None

    def numbers(
        self, rows: Sequence[int], columns: Sequence[int], width: int, mark: str, out: Values
    ) -> list[int]:
        """Fill `out` with the plain numbers. Returns its rows that need reading cell by cell."""
        import numpy as np

        size = max(min(_BATCH_ROWS, _BATCH_CELLS // width, len(rows) // 2), 1)
        missing = {"na_values": list(MISSING - UNDETERMINED), "keep_default_na": False}
        options: Any = {"sep": self.separator, "decimal": mark, "low_memory": False, **missing}
        options["na_filter"] = False  # saves a fifth of the time, until a value is missing

        def parse(start: int) -> Sequence[int]:
            batch = range(start, min(start + size, len(rows)))
            text = io.BytesIO("\n".join([self.lines[rows[at]] for at in batch]).encode())
            tried = dict(options)
            try:
                frame = read_csv_exactly(text, header=None, **tried)
                out[start : batch.stop] = _numeric(frame.iloc[:, list(columns)])
            except (ValueError, IndexError):
                options["na_filter"] = True
                return batch if tried["na_filter"] else parse(start)
            # pandas fills up a short row, so one that ends in a gap may have been cut.
            last = frame.iloc[:, -1]
            gaps = start + np.flatnonzero(last.isna() | (last == "") | (frame.shape[1] != width))
            return [at for at in gaps.tolist() if self._width(self.lines[rows[at]]) != width]

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            return [at for odd in pool.map(parse, range(0, len(rows), size)) for at in odd]

    def _reader(self, lines: Iterator[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _cut(self, line: str, width: int) -> str:
        quoted, quote, plain = line.rpartition('"')
        return quoted + quote + self.separator.join(plain.split(self.separator, width)[:width])

    def _width(self, line: str) -> int:
        return 1 + sum(plain.count(self.separator) for plain in line.split('"')[::2])

    def _join_quoted_lines(self) -> None:
        """A quoted cell may go on below. The lines that it takes are left blank."""
        lines = self.lines
        for at in [at for at, line in enumerate(lines) if '"' in line and line.count('"') % 2]:
            if lines[at].startswith(("#", "!")):
                lines[at] = lines[at].replace('"', "'")
                continue
            reader = self._reader(map(lines.__getitem__, range(at, len(lines))), strict=True)
            try:
                next(reader)
            except csv.Error:
                raise GenekbError(f'{self.place(at)}: a quote (") never closes.') from None
            taken = slice(at, at + reader.line_num)
            lines[taken] = ["\n".join(lines[taken]), *[""] * (reader.line_num - 1)]


class FrameGrid:
    """A frame, with its index as its first columns. Row 0 is the header, or else blank."""

    separator = "\t"

    def __init__(self, frame: pd.DataFrame, name: str, assay: Assay | None = None) -> None:
        import pandas as pd

        self.name, self.assay = name, assay
        self.names_columns = not isinstance(frame.columns, pd.RangeIndex) or not frame.shape[1]
        if index := index_names(frame):
            labels = frame.index.to_frame(index=False).set_axis(list(map(cell_text, index)), axis=1)
            frame = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
        self.frame = frame
        self.lines = ["".join(row) for row in self.rows(range(len(self)), 1)]  # how each begins

    def __len__(self) -> int:
        return len(self.frame) + 1

    def place(self, row: int) -> str:
        return f"{self.name}, row {row}"

    def rows(self, rows: Sequence[int], width: int | None = None) -> Iterator[list[str]]:
        frame = self.frame.iloc[:, :width]
        header = list(map(cell_text, frame.columns)) * self.names_columns
        size = 1 + 100_000 // (frame.shape[1] + 1)
        for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
            taken = frame.iloc[[row - 1 for row in batch if row]]
            cells = iter(taken.astype(object).where(taken.notna(), None).to_numpy().tolist())
            yield from (list(map(cell_text, next(cells))) if row else header for row in batch)

    def numbers(
        self, rows: Sequence[int], columns: Sequence[int], width: int, mark: str, out: Values
    ) -> list[int]:
        taken = slice(None) if len(rows) == len(self.frame) else [row - 1 for row in rows]
        try:
            out[:] = _numeric(self.frame.iloc[taken, list(columns)]).astype(float)
        except ValueError:
            return list(range(len(rows)))
        return []


Grid = TextGrid | FrameGrid


def _numeric(frame: pd.DataFrame) -> pd.DataFrame:
    if any(kind.kind not in "iuf" for kind in frame.dtypes):
        raise ValueError("text among the numbers")
    return frame


def index_names(frame: Any) -> list[Any] | None:
    """The names of a frame's index, unless that only counts the rows."""
    import pandas as pd

    is_count = isinstance(frame.index, pd.RangeIndex) and not frame.index.name
    return None if is_count else list(frame.index.names)


def read_csv_exactly(source: Path | IO[bytes], **options: Any) -> pd.DataFrame:
    """Before pandas 3.1, only its slower parser gives each double exactly."""
    import pandas as pd

    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"
    frame: pd.DataFrame = pd.read_csv(source, **options)
    return frame


def line_of(cells: Sequence[str], separator: str = "\t") -> str:
    line = separator.join(cells)
    if not re.search('["\n\r]', line) and line.count(separator) == len(cells) - 1:
        return line
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerow(cells)
    return text.getvalue().removesuffix("\r\n")


def _separator(lines: list[str]) -> str:
    """The tab, else the commoner of semicolon and comma, else the space, if most lines have it.

    Later lines weigh more, since titles come first.
    """
    rows = [_WITHIN_CELL.sub("x", line.strip(" ")) for line in lines]

    def weight(mark: str) -> int:
        return sum(place for place, row in enumerate(rows, 1) if mark in row)

    marks = "\t", max(";,", key=weight), " "
    return next((mark for mark in marks if 2 * weight(mark) >= weight("")), _ONE_COLUMN)
