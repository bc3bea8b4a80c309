"""Any table, as columns of text."""

import copy
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, starmap
from typing import Self

from genekb.tables.genes import gene_columns, gene_names, has_genes
from genekb.tables.layout import Layout, find_layout
from genekb.tables.numbers import decimal_mark
from genekb.tables.source import Choice, Source, open_grid
from genekb.tables.words import MISSING


class Table:
    """A user's table. Cells are stripped text, and None where they are missing."""

    def __init__(self, layout: Layout) -> None:
        self.name = layout.grid.name
        self.columns = layout.columns
        self.has_header = layout.has_header
        self.preamble = layout.preamble
        self._layout = layout
        self._lines: list[int] = []
        # One flat list, row after row: a list a row would keep the garbage collector busy.
        self._cells: list[str] = []
        for block in layout.blocks():
            self._lines += block.lines
            if block.has_width(len(self.columns)):
                self._cells += block.separator.join(block.texts).split(block.separator)
            else:
                self._cells += chain.from_iterable(starmap(layout.fit, block.rows()))

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, column: str) -> list[str | None]:
        return [None if cell in MISSING else cell for cell in self.text(column)]

    def text(self, column: str) -> list[str]:
        """A column as written, with NA and empty cells left as they are."""
        return self._text(self._layout.pick(column))

    def numbers(self, column: str) -> list[float | None]:
        """A column's values. Text among them raises, with the line and the value."""
        layout, position = self._layout, self._layout.pick(column)
        cells = self._text(position)
        mark = layout.decimal_mark
        joined = "".join(cells)
        if mark != "," and "," in joined:
            mark = decimal_mark(cells, layout.grid.separator) or mark
        if mark != "," and "_" not in joined:
            with suppress(ValueError):
                return [None if cell in MISSING else float(cell) for cell in cells]
        numbered = zip(cells, self._lines, strict=True)
        return [layout.number(cell, mark, line, position) for cell, line in numbered]

    def pick(self, choice: str | int) -> str:
        """The column that a user chose, by name in any letter case or by position from 1."""
        return self.columns[self._layout.pick(choice)]

    def find(self, *spellings: str) -> str | None:
        """The column with the first of these names that occurs, ignoring case and punctuation."""
        found = (self._layout.find(spelling) for spelling in spellings)
        return next((self.columns[position] for position in found if position is not None), None)

    def gene_column(self, choice: Choice = None) -> str:
        """The column that names the genes most exactly, unless the user chose one."""
        return self.columns[gene_columns(self._layout, choice)[0]]

    def genes(self, choice: Choice = None) -> list[str | None]:
        """Each row's gene. Where the gene column has a gap, the next most exact one fills it."""
        columns = map(self._text, gene_columns(self._layout, choice))
        return [name or None for name in gene_names(columns)]

    def place(self, row: int) -> str:
        """The file and line of a row (counted from 0), for messages."""
        return self._layout.grid.place(self._lines[row])

    def take(self, rows: Sequence[int | None]) -> Self:
        """A table of these rows (counted from 0); None gives a row of missing cells."""
        width, taken = len(self.columns), copy.copy(self)
        taken._lines = [0 if row is None else self._lines[row] for row in rows]
        taken._cells = []
        for row in rows:
            taken._cells += (
                [""] * width if row is None else self._cells[row * width : (row + 1) * width]
            )
        return taken

    def _text(self, position: int) -> list[str]:
        return list(map(str.strip, self._cells[position :: len(self.columns)]))


def read_table(source: Source, *, sheet: Choice = None) -> Table:
    """Read any table. Of a workbook's sheets, the only one with genes needs no `sheet`."""
    with open_grid(source, sheet, has_genes) as grid:
        return Table(find_layout(grid))
