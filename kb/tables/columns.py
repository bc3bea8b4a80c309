"""A table's columns: their headings, their roles and their cells."""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress, zip_longest
from pathlib import PurePath
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from genekb import prose
from genekb.errors import GenekbError
from genekb.tables.cells import MISSING, UNDETERMINED, Choice, pick_position, share
from genekb.tables.context import CURRENT
from genekb.tables.formats import ANY, Condition, key
from genekb.tables.grid import Grid
from genekb.tables.layout import Layout, data_rows, find_layout
from genekb.tables.numbers import decimal_mark, doubtful_point, is_number, parse_number

if TYPE_CHECKING:
    from genekb.tables.grid import Values

_GLIMPSE_CELLS = 100_000
_HELD_CELLS = 2_000_000  # of a larger table, only the columns that are asked for are parsed


class Choices(TypedDict, total=False):
    """What the user chose. A key that is there but None is an option that they could give."""

    column: Choice
    sheet: Choice


class Columns:
    """Cells are stripped text, and None where they are missing."""

    def __init__(self, grid: Grid, layout: Layout | None = None, **choices: Unpack[Choices]):
        self.grid, self.name, self.choices = grid, grid.name, choices
        self.layout = layout = layout or find_layout(grid)
        self.format, self.header, self.has_header = layout.format, layout.header, layout.has_header
        self.preamble = list(filter(None, grid.lines[: layout.body.start - layout.has_header]))
        self.keys = list(map(key, self.header))
        # A position stands in for no name, and follows one that is repeated.
        repeats = Counter(names := [name or str(i) for i, name in enumerate(self.header, 1)])
        self.columns = [f"{x} ({i})" if repeats[x] > 1 else x for i, x in enumerate(names, 1)]
        self._positions = {column: position for position, column in enumerate(self.columns)}
        self.rows, self.dropped = data_rows(grid, layout)
        self.dropped += {"title line": len(self.preamble) * (self.format is ANY)}
        self._cells: dict[int, list[str]] = {}
        self._names: dict[tuple[str, ...], list[str | None]] = {}  # for Table.genes
        self._headed: dict[str, list[str]] = {}
        self._said: list[str] = []
        for condition in self.format.drop:
            self.drop(self.meets(condition), condition["why"])
        if not self.rows:
            but = f", but for {self._dropped()}" * bool(self.dropped)
            raise GenekbError(f"{self.name} has no rows of data{but}. Check the file.")
        step = -(-len(self) // max(10, min(200, _GLIMPSE_CELLS // len(self.header))))
        some = zip_longest(self.columns, *grid.rows(self.rows[::step]), fillvalue="")
        self._glimpse = {column: list(map(str.strip, cells)) for column, *cells in some}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, column: str) -> list[str | None]:
        return [None if cell in MISSING else cell for cell in self.text(column)]

    def place(self, row: int) -> str:
        """The file and line of a row (counted from 0), for messages."""
        return self.grid.place(self.rows[row])

    def pick(self, choice: str | int) -> str:
        """The column that a user chose, by name in any letter case or by position from 1."""
        if choice in self._positions:
            return str(choice)
        names = [name or column for name, column in zip(self.header, self.columns, strict=True)]
        return self.columns[pick_position(names, choice, self.name, "column")]

    def position(self, column: str | int) -> int:
        return self._positions[self.pick(column)]

    def find(self, *spellings: str) -> str | None:
        """The column with the first of these names that occurs, ignoring case and punctuation."""
        return next((self.pick(name) for name in spellings if key(name) in self.keys), None)

    def headed(self, *roles: str) -> list[str]:
        """The columns whose headings have these roles in formats.toml, the likeliest first."""
        patterns = chain.from_iterable(map(self.format.patterns, roles))
        return list(dict.fromkeys(chain.from_iterable(map(self.matching, patterns))))

    def matching(self, pattern: str) -> list[str]:
        if pattern not in self._headed:
            fits = map(re.compile(pattern).fullmatch, self.keys)
            self._headed[pattern] = list(compress(self.columns, fits))
        return self._headed[pattern]

    def meets(self, condition: Condition) -> list[bool]:
        met = [True] * len(self)
        for heading in condition.keys() - {"why"}:
            fits = re.compile(condition[heading], re.IGNORECASE).fullmatch
            cells = zip(met, *map(self.text, self.matching(heading)), strict=True)
            met = [is_met and any(map(fits, row)) for is_met, *row in cells]
        return met

    def text(self, column: str) -> list[str]:
        """A column as written, with NA and empty cells left as they are."""
        position = self.position(column)
        if position not in self._cells:
            # Most columns of a narrow table are needed, and each alone would cost a pass.
            most = _HELD_CELLS * (5 if len(self.header) <= 20 else 1)
            is_small = len(self) * len(self.header) <= most
            rows = self.grid.rows(self.rows, None if is_small else position + 1)
            if is_small:
                cells = list(chain.from_iterable(map(self.fit, self.rows, rows)))
                width = len(self.header)
                self._cells = {i: list(map(str.strip, cells[i::width])) for i in range(width)}
            else:
                self._cells[position] = ["".join(row[position:][:1]).strip() for row in rows]
        return self._cells[position]

    def fit(self, row: int, cells: list[str], *, may_be_short: bool = True) -> list[str]:
        """A row as wide as the header. Editors drop empty cells at the end, or add them."""
        width = len(self.header)
        if len(cells) == width:
            return cells
        if "".join(cells[width:]).strip() or (len(cells) < width and not may_be_short):
            cause = "Look for a stray separator" if cells[width:] else "The file may be cut"
            place = self.grid.place(row)
            raise GenekbError(f"{place} has {len(cells)} cells for {width} columns. {cause}.")
        return (cells + [""] * width)[:width]

    def take(self, rows: Sequence[int | None]) -> Self:
        """A table of these rows (counted from 0); None gives a row of missing cells."""
        taken = copy.copy(self)
        held = self.columns if None in rows else [self.columns[i] for i in self._cells]
        taken._cells = {
            self.position(column): ["" if row is None else cells[row] for row in rows]
            for column, cells in zip(held, map(self.text, held), strict=True)
        }
        taken._names = {}
        taken.rows = [0 if row is None else self.rows[row] for row in rows]
        return taken

    def drop(self, is_dropped: Sequence[bool], why: str) -> None:
        """Leave rows out, and count them for `say`."""
        if any(is_dropped):
            self.dropped[why] += sum(map(bool, is_dropped))
            kept = self.take([row for row, is_out in enumerate(is_dropped) if not is_out])
            self.rows, self._cells, self._names = kept.rows, kept._cells, {}

    def glimpse(self, column: str, *, with_gaps: bool = False) -> list[str]:
        """Some of a column's values, evenly spread from top to bottom."""
        return [cell for cell in self._glimpse[column] if with_gaps or cell not in MISSING]

    def is_numeric(self, column: str) -> bool:
        return share(is_number, self.glimpse(column)[:20]) > 0.5

    @cached_property
    def decimal_mark(self) -> str | None:
        numeric = list(map(self.glimpse, filter(self.is_numeric, self.columns[:50])))
        mark = decimal_mark(chain.from_iterable(numeric), self.grid.separator)
        may_group = mark is None and self.grid.separator in ("\t", ";")
        if may_group and (cell := next(filter(None, map(doubtful_point, numeric)), None)):
            raise GenekbError(
                f"{self.name}: the point in {cell!r} could mark decimals or thousands. Save the "
                "file with no thousands separators, or with another number of decimals."
            )
        return mark

    def number(self, cell: str, row: int, column: str, mark: str | None) -> float | None:
        """The value of a cell in a row of the grid. Text raises, with its line and column."""
        try:
            return parse_number(cell, mark)
        except GenekbError as error:
            raise GenekbError(f"{self.grid.place(row)}, column {column!r}: {error}") from None

    def numbers(self, column: str) -> list[float | None]:
        cells, mark = self.text(column), self.decimal_mark
        if mark != "," and "," in "".join(cells):
            mark = decimal_mark(cells, self.grid.separator) or mark
        return [self.number(x, row, column, mark) for x, row in zip(cells, self.rows, strict=True)]

    def values(self, columns: Sequence[str], dtype: str) -> Values:
        """Rows × columns of numbers. An undetermined well is +∞, and a short row is refused."""
        import numpy as np

        positions, mark = list(map(self.position, columns)), self.decimal_mark
        values = np.empty((len(self), len(columns)), dtype, order="F")  # as pandas parses them
        odd = self.grid.numbers(self.rows, positions, len(self.header), mark or ".", values)
        rows = [self.rows[at] for at in odd]
        for at, row, cells in zip(odd, rows, self.grid.rows(rows), strict=True):
            cells = [cell.strip() for cell in self.fit(row, cells, may_be_short=False)]
            mark = mark or decimal_mark((cells[position] for position in positions), "")
            values[at] = [
                np.inf if cells[i] in UNDETERMINED else self.number(cells[i], row, column, mark)
                for i, column in zip(positions, columns, strict=True)
            ]
        return values

    def say(self, *roles: str | None) -> None:
        """Tell the user how the table was understood. Reports are passed on, so not where it is."""
        self._said = list(filter(None, roles))
        read = f"Read {PurePath(self.name).name} as {self.format.name}"
        dropped = f" Dropped {self._dropped()}." * bool(self.dropped)
        CURRENT.get().read.append(f"{read}: {'; '.join(self._said)}.{dropped}")

    def say_also(self, *roles: str) -> None:
        """Add to what was just said of this table, if anything was."""
        if self._said:
            CURRENT.get().read.pop()
            self.say(*self._said, *roles)

    def _dropped(self) -> str:
        return prose.series(prose.count(count, why) for why, count in self.dropped.items())
