"""The numbers of a matrix, parsed in blocks on several cores."""

import csv
import io
import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby, islice, starmap
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from genekb.tables.genes import gene_names
from genekb.tables.grid import UNIT_SEPARATOR, Block
from genekb.tables.layout import Layout
from genekb.tables.numbers import decimal_mark
from genekb.tables.words import MISSING, SUMMARY_ROWS, UNDETERMINED

_BLOCK_CELLS = 250_000
_WORKERS = min(os.cpu_count() or 1, 4)
# Follows each row's numbers. If each comes back in its place, no row was short or long.
_END_OF_ROW = "-7e307"

Values = NDArray[np.floating[Any]]


def read_values(
    layout: Layout, labels: Sequence[int], positions: Sequence[int], dtype: DTypeLike
) -> tuple[list[str], Values]:
    """Each row's name, from the `labels` columns, and its numbers at `positions`."""
    frame = layout.grid.frame(positions)
    if frame is not None and all(kind.kind in "iuf" for kind in frame.dtypes):
        blocks = islice(layout.grid.blocks(max(labels) + 1), 1, None)  # after the header
        names = [name for block in blocks for name in gene_names(map(block.column, labels))]
        is_data = [name.lower() not in SUMMARY_ROWS for name in names]
        values = (frame if all(is_data) else frame[is_data]).to_numpy(dtype, na_value=np.nan)
        return [name for name, keep in zip(names, is_data, strict=True) if keep], values
    parser = _Parser(layout, positions, dtype)
    names = []
    buffer = bytearray()  # grows in place, where joining the blocks would double the memory
    pending: deque[Future[Values]] = deque()
    # Once it has freed this much, glibc keeps the parser's buffers from block to block: a tenth
    # of the time would go on mapping them afresh.
    np.empty(30 << 20, np.uint8)
    with ThreadPoolExecutor(_WORKERS) as pool:
        for block in _gathered(layout):
            names += gene_names(map(block.column, labels))
            pending.append(pool.submit(parser.parse, block))
            if len(pending) > _WORKERS:
                buffer += pending.popleft().result().data
        for future in pending:
            buffer += future.result().data
    return names, np.frombuffer(buffer, dtype).reshape(len(names), len(positions))


def _gathered(layout: Layout) -> Iterator[Block]:
    """Blocks large enough to repay a call of pandas."""
    for separator, blocks in groupby(layout.blocks(), lambda block: block.separator):
        lines: list[int] = []
        texts: list[str] = []
        for block in blocks:
            lines += block.lines
            texts += block.texts
            if len(texts) * len(layout.header) >= _BLOCK_CELLS:
                yield Block(lines, texts, separator)
                lines, texts = [], []
        if texts:
            yield Block(lines, texts, separator)


@dataclass(frozen=True)
class _Parser:
    layout: Layout
    positions: Sequence[int]
    dtype: DTypeLike

    def parse(self, block: Block) -> Values:
        """The quickest way that works: rows as they stand, cut into cells, or cell by cell."""
        layout, first, last = self.layout, self.positions[0], self.positions[-1]
        is_one_run = len(self.positions) == last - first + 1
        # With one sample, a row that lacks it would pass for one whose cell is empty.
        if is_one_run and (first < last or block.has_width(len(layout.header))):
            numbers = block.tail(first).without_last(len(layout.header) - last - 1)
            values = self._at_once(numbers.texts, block.separator)
            if values is not None:
                return values
        whole = starmap(layout.fit_matrix, block.rows())
        rows = [[cells[position] for position in self.positions] for cells in whole]
        values = self._at_once(list(map(UNIT_SEPARATOR.join, rows)), UNIT_SEPARATOR)
        return self._one_by_one(block.lines, rows) if values is None else values

    def _at_once(self, rows: list[str], separator: str) -> Values | None:
        # As one long column, pandas pays no cost for each sample, and frees the GIL as it parses.
        text = f"{separator}{_END_OF_ROW}{separator}".join([*rows, ""])
        try:
            column = pd.read_csv(
                io.BytesIO(text.encode()),
                sep="\0",
                lineterminator=separator,
                names=["value"],
                dtype=np.float64,
                decimal=self.layout.decimal_mark or ".",
                quoting=csv.QUOTE_NONE,
                na_values=list(MISSING - UNDETERMINED),
                keep_default_na=False,
                skip_blank_lines=False,
                low_memory=False,
            )["value"]
            values = column.to_numpy().reshape(len(rows), len(self.positions) + 1)
        except ValueError:
            return None
        is_in_step = (values[:, -1] == float(_END_OF_ROW)).all()
        return np.ascontiguousarray(values[:, :-1], self.dtype) if is_in_step else None

    def _one_by_one(self, lines: Sequence[int], rows: list[list[str]]) -> Values:
        """For unusual spellings. This also finds the cell that is at fault."""
        layout = self.layout
        rows = [list(map(str.strip, cells)) for cells in rows]
        mark = layout.decimal_mark or decimal_mark((cell for row in rows for cell in row), "")
        values = [
            np.inf if cell in UNDETERMINED else layout.number(cell, mark, line, position)
            for line, cells in zip(lines, rows, strict=True)
            for position, cell in zip(self.positions, cells, strict=True)
        ]
        return np.array(values, self.dtype)
