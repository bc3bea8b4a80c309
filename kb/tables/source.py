"""From what the user named to a grid: by content, never by file extension."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeGuard

from genekb.errors import GenekbError
from genekb.tables import limits, typed
from genekb.tables.grid import Grid
from genekb.tables.text import TextGrid
from genekb.tables.words import listing, pick_position

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
Choice: TypeAlias = str | int | None


_EXTENSIONS = re.compile(
    r"(\.(gz|txt|[tc]sv|tab|out|gmt|grp|rnk|xlsx?|parquet|h5ad|genes|results|htseq|counts))+$",
    re.IGNORECASE,
)


def is_source(source: object) -> TypeGuard[Source]:
    """Whether this is a path or a frame, as opposed to a collection of names."""
    return isinstance(source, str | os.PathLike) or hasattr(source, "columns")


def stem(source: Source) -> str:
    """A file's name without folders and extensions, to name its only sample or set."""
    if not isinstance(source, str | os.PathLike) or os.fspath(source) == "-":
        return "input"
    return (
        _EXTENSIONS.sub("", Path(source).name).removesuffix("ReadsPerGene").rstrip("._") or "input"
    )


@contextmanager
def open_grid(source: Source, sheet: Choice, suits: Callable[[Grid], object]) -> Iterator[Grid]:
    """Open a source. Of several sheets, take the one that `suits` accepts without raising."""
    if not isinstance(source, str | os.PathLike):
        yield typed.ColumnGrid(source, "the data frame")
        return
    if not os.fspath(source):
        raise GenekbError("A file's name is empty. Check the variable that should hold it.")
    name = "standard input" if os.fspath(source) == "-" else os.fspath(source)
    with ExitStack() as stack:
        try:
            grid = _grid_of(_rereadable(Path(source), name, stack), name, sheet, suits)
        except OSError as error:
            raise GenekbError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
        yield grid


def _rereadable(path: Path, name: str, stack: ExitStack) -> Path:
    """The file itself, or a temporary copy of a pipe."""
    if str(path) != "-" and path.is_file():
        return path
    pipe = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="genekb-"))) / "input"
    with copy.open("wb") as stream:
        while stream.write(pipe.read(1 << 20)):
            limits.BYTES.check(stream.tell(), name)
    return copy


def _grid_of(path: Path, name: str, sheet: Choice, suits: Callable[[Grid], object]) -> Grid:
    limits.BYTES.check(path.stat().st_size, name)
    with path.open("rb") as stream:
        magic = stream.read(6)
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _choose_sheet(typed.worksheets(path, name), name, sheet, suits)
    if magic.startswith(b"PAR1\x15"):
        return typed.parquet(path, name)
    if magic.startswith(b"\x89HDF"):
        from genekb.tables.h5ad import open_h5ad

        return open_h5ad(path, name)
    return TextGrid(path, name)


def _choose_sheet(
    sheets: dict[str, Grid], name: str, choice: Choice, suits: Callable[[Grid], object]
) -> Grid:
    titles = list(sheets)
    if not titles:
        raise GenekbError(f"{name} is empty. Check that it was saved in full.")
    if choice is not None:
        return sheets[titles[pick_position(titles, choice, name, "sheet")]]
    if len(titles) > 1:
        titles = [title for title in titles if _accepts(suits, sheets[title])] or titles
    if len(titles) > 1:
        raise GenekbError(f"{name} has several sheets: {listing(titles)}. Choose one with --sheet.")
    return sheets[titles[0]]


def _accepts(suits: Callable[[Grid], object], grid: Grid) -> bool:
    try:
        suits(grid)
    except GenekbError:
        return False
    return True
