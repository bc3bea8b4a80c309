"""Sources whose cells have types: workbooks, pandas frames and Parquet."""

from __future__ import annotations

import zipfile
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genekb.errors import GenekbError
from genekb.tables import limits
from genekb.tables.grid import (
    HEAD_CELLS,
    HEAD_ROWS,
    UNIT_SEPARATOR,
    Block,
    Grid,
    Row,
    blocks_of,
    cell_text,
)

if TYPE_CHECKING:
    import pandas as pd


class CellGrid(Grid):
    """Cells that are already in memory, such as a worksheet's."""

    def __init__(self, cells: Sequence[Sequence[Any]], name: str) -> None:
        self.name, self._cells = name, cells

    def blocks(self, width: int | None = None) -> Iterator[Block]:
        return _as_text((cells[:width] for cells in self._cells), 1)


def _as_text(rows: Iterable[Iterable[Any]], first_line: int) -> Iterator[Block]:
    texts = (UNIT_SEPARATOR.join(map(cell_text, cells)) for cells in rows)
    return blocks_of(enumerate(texts, first_line), HEAD_ROWS)


def worksheets(path: Path, name: str) -> dict[str, Grid]:
    """The sheets of a workbook that hold anything, by name."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                size = sum(part.file_size for part in archive.infolist())
            limits.WORKBOOK_BYTES.check(size, name)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = {
                title: workbook.get_sheet_by_name(title, load_merged_cells=False)
                for title in workbook.sheet_names
            }
            return {
                title: CellGrid(sheet.to_python(skip_empty_area=False), f"{name} (sheet {title})")
                for title, sheet in sheets.items()
                if sheet.height
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise GenekbError(
            f"{name} is not a readable workbook ({error}). Unpack it if it is an archive, "
            "or save it again as xlsx or CSV."
        ) from None


def index_names(frame: Any) -> list[Hashable] | None:
    """The names of a frame's index, unless that only counts the rows."""
    import pandas as pd

    is_count = isinstance(frame.index, pd.RangeIndex) and not frame.index.name
    return None if is_count else list(frame.index.names)


class ColumnGrid(Grid):
    """A source stored by column. Its header is row 0, so that its data rows count from 1."""

    names_columns = True

    def __init__(self, frame: pd.DataFrame | pd.Series, name: str) -> None:
        import pandas as pd

        self.name = name
        if isinstance(frame, pd.Series):  # one sample
            frame = frame.to_frame("input" if frame.name is None else frame.name)
        if isinstance(frame.columns, pd.RangeIndex):
            self.names_columns = False
        if index := index_names(frame):
            labels = frame.index.to_frame(index=False).set_axis(list(map(cell_text, index)), axis=1)
            frame = pd.concat([labels, frame.reset_index(drop=True)], axis=1)
        self._frame = frame

    def frame(self, positions: Sequence[int]) -> pd.DataFrame | None:
        return self._frame.iloc[:, list(positions)] if self.names_columns else None

    def head(self) -> Iterator[Row]:
        affordable = HEAD_CELLS // max(self._frame.shape[1], 1)
        top = self._frame.head(min(HEAD_ROWS, max(affordable, 10)))
        return chain.from_iterable(map(Block.rows, self._blocks_of(top)))

    def blocks(self, width: int | None = None) -> Iterator[Block]:
        return self._blocks_of(self._frame.iloc[:, :width])

    def _blocks_of(self, frame: pd.DataFrame) -> Iterator[Block]:
        if self.names_columns:
            yield from _as_text([frame.columns], 0)
        yield from _as_text(frame.to_numpy(object, na_value="").tolist(), 1)


def parquet(path: Path, name: str) -> Grid:
    import duckdb

    try:
        with duckdb.connect() as connection:
            # DuckDB reads a path as a pattern; brackets make its wildcards literal.
            pattern = "".join(f"[{c}]" if c in "*?[" else c for c in str(path.resolve()))
            table = connection.read_parquet(pattern, hive_partitioning=False)
            [(count_rows,)] = table.count("*").fetchall()
            limits.ROWS.check(count_rows, name)
            limits.CELLS.check(count_rows * len(table.columns), name)
            frame = table.df()
    except duckdb.Error as error:
        raise GenekbError(
            f"{name} is a cut or damaged Parquet file ({error}). Copy or download it again."
        ) from None
    if "__index_level_0__" in frame:
        frame = frame.set_index("__index_level_0__").rename_axis(None)
    return ColumnGrid(frame, name)
