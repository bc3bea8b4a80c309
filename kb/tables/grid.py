"""Rows of text cells: what every kind of source looks like before it is understood."""

from __future__ import annotations

import datetime
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice, repeat
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

HEAD_ROWS = 200
HEAD_CELLS = 100_000

UNIT_SEPARATOR = "\x1f"
"""Parts cells that may hold tabs and commas."""

Row = tuple[int, list[str]]
"""A line number and its cells."""


@dataclass(frozen=True)
class Block:
    """Some rows, each as one text with no quoting, so that only what is asked for is split."""

    lines: Sequence[int]
    texts: list[str]
    separator: str = UNIT_SEPARATOR

    def rows(self) -> Iterator[Row]:
        return zip(self.lines, map(str.split, self.texts, repeat(self.separator)), strict=True)

    def column(self, position: int) -> list[str]:
        """Stripped cells; "" where a row is too short."""
        return self._first_cells if position == 0 else self.tail(position)._first_cells

    @cached_property
    def _first_cells(self) -> list[str]:
        separator = self.separator
        return [text.partition(separator)[0].strip() for text in self.texts]

    def tail(self, position: int) -> Block:
        """The rows from a column on."""
        separator = self.separator
        pieces = map(str.split, self.texts, repeat(separator), repeat(position))
        texts = [row[position] if len(row) > position else "" for row in pieces]
        return Block(self.lines, texts, separator)

    def without_last(self, count: int) -> Block:
        if not count:
            return self
        texts = [text.rsplit(self.separator, count)[0] for text in self.texts]
        return Block(self.lines, texts, self.separator)

    def has_width(self, width: int) -> bool:
        return set(map(str.count, self.texts, repeat(self.separator))) <= {width - 1}

    def where(self, keep: Sequence[bool]) -> Block:
        lines, texts = compress(self.lines, keep), compress(self.texts, keep)
        return Block(list(lines), list(texts), self.separator)


class Grid(ABC):
    """A source that can be read row by row, more than once. Blank rows may be among them."""

    name: str
    separator = ""
    row_word = "row"
    names_columns = False
    """Whether the format itself says that the first row is a header."""

    @abstractmethod
    def blocks(self, width: int | None = None) -> Iterator[Block]:
        """Some rows at a time. Cells past `width` are not needed, and may be left out."""

    def rows(self) -> Iterator[Row]:
        return chain.from_iterable(map(Block.rows, self.blocks()))

    def head(self) -> Iterator[Row]:
        """Enough rows to judge the layout by."""
        return self.rows()

    def frame(self, positions: Sequence[int]) -> pd.DataFrame | None:
        """Whole columns without a detour through text, for sources whose columns have types."""
        return None

    def place(self, line: int) -> str:
        return f"{self.name}, {self.row_word} {line}"


def cell_text(value: Any) -> str:
    """A typed cell as its owner would write it: 7157, not 7157.0; 2020-09-09, with no time."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def blocks_of(rows: Iterable[tuple[int, str]], size: int) -> Iterator[Block]:
    """Blocks of numbered rows whose cells are joined by the unit separator."""
    remaining = iter(rows)
    while batch := list(islice(remaining, size)):
        yield Block([line for line, _ in batch], [text for _, text in batch])
