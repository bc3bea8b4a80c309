"""GTF and GFF3 files: inflated and condensed block by block, and parsed as the blocks arrive."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple, NoReturn

from genekb.errors import GenekbError
from genekb.files.folders import scratch_folder
from genekb.files.inflating import inflated
from genekb.ingest.annotation import staging
from genekb.ingest.annotation.limits import MAX_INFLATED_BYTES, MAX_LINE_BYTES, LongLineError
from genekb.warehouse import Connection, scalar

if TYPE_CHECKING:
    from genekb.ingest.annotation.condensing import Block

Dialect = Literal["gtf", "gff3"]
Condense = Callable[["Block"], bytes]

_BLOCK_BYTES = 4 << 20  # stays in the processor's cache while it is condensed
_BATCH_BYTES = 16 << 20  # of condensed lines, which DuckDB reads from a scratch file
_READ_BYTES = 256 << 10
_MAX_WORKERS = 4
_COMMENT = ("#", '"#')  # a spreadsheet quotes one that holds a comma


class Head(NamedTuple):
    dialect: Dialect | None  # None for anything else, which may be a table
    comments: str


def read_head(path: Path) -> Head:
    """Tell the format from the first lines, and keep the comments that may name the release."""
    if re.search(r"(?i)\.(gtf|gff3?)\.(zip|bz2|xz|zst)$", path.name):
        raise GenekbError(f"{path} is packed with another tool than gzip. Unpack it first.")
    with inflated(path) as file:
        lines = file.read(_READ_BYTES).decode("utf-8-sig", errors="replace").splitlines()
    comments = "\n".join(line for line in lines if line.startswith(_COMMENT))
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith(_COMMENT)]
    if not rows and len("".join(lines)) < _READ_BYTES // 2:
        raise GenekbError(f"{path} is empty{' but for comments' if comments else ''}.")
    if rows and rows[0][0].startswith(">"):
        raise GenekbError(f"{path} is a FASTA file of sequences. Give the release's GTF or GFF3.")
    for row in rows[:100]:
        if len(row) >= 9 and row[3].isdigit() and row[4].isdigit() and row[6] in tuple("+-.?"):
            if re.match(r'\s*[^\s="]+=', row[8]):
                return Head("gff3", comments)
            if re.match(r"\s*\S+ +\S", row[8]):
                return Head("gtf", comments)
    if "##gff-version 3" in comments or re.search(r"(?i)\.gff3?(\.gz)?$", path.name):
        return Head("gff3", comments)
    return Head("gtf" if re.search(r"(?i)\.gtf(\.gz)?$", path.name) else None, comments)


def parse(con: Connection, path: Path, dialect: Dialect, *, by_gene: bool = False) -> None:
    """Fill the parsed tables from a GTF or GFF3, whatever the order of its lines.

    `by_gene` is quicker, and may give all of a gene's exons to one of its transcripts.
    """
    from genekb.ingest.annotation.condensing import condensed  # imports numpy

    staging.run(con, f"{dialect}_rules")
    staging.run(con, "lines")
    try:
        _scan(con, path, partial(condensed, dialect=dialect, by_gene=by_gene))
    except (LongLineError, UnicodeError):
        cause = f"is not UTF-8 text of under {MAX_LINE_BYTES:,} bytes. Save the file as UTF-8"
        _refuse_line(path, _is_unreadable, cause)
    staging.run(con, dialect)
    if attributes := scalar(con, "from orphan limit 1"):
        cause = "has no gene_id" if dialect == "gtf" else "has no gene_id, and no gene as Parent"
        _refuse_line(path, lambda line: attributes.encode() in line, cause)
    con.execute("drop table feature")


def _scan(con: Connection, path: Path, condense: Condense) -> None:
    workers = min(os.cpu_count() or 1, _MAX_WORKERS)
    with inflated(path) as file, ThreadPoolExecutor(workers) as pool:
        blocks = _Blocks(path, file)
        try:
            for done in [
                pool.submit(_work, con.cursor(), blocks, condense) for _ in range(workers)
            ]:
                done.result()
        finally:
            blocks.stop()
    malformed = con.sql("from malformed").fetchall()
    if malformed:
        _refuse_malformed(path, {text.strip() for (text,) in malformed})


class _Blocks:
    """Hands out the whole lines of a file, a block at a time, to any thread."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file = path, file
        self._lock = threading.Lock()
        self._is_open = True

    def stop(self) -> None:
        self._is_open = False

    def fill(self, room: memoryview) -> int:
        """Put the next lines in `room`, and give their size: 0 when there are no more."""
        with self._lock:
            if not (self._is_open and (size := self._file.readinto(room[:_BLOCK_BYTES]))):  # type: ignore[attr-defined]
                return 0
            rest = self._file.readline(MAX_LINE_BYTES)
            if not rest.endswith(b"\n"):
                self._check_unended(bytes(room[:size]) + rest)
                rest += b"\n"
            self._check_size()
        room[size : size + len(rest)] = rest
        return int(size) + len(rest)

    def _check_unended(self, tail: bytes) -> None:
        unended = tail[tail.rfind(b"\n") + 1 :]
        if len(unended) >= MAX_LINE_BYTES:
            raise LongLineError
        if unended.count(b'"') % 2:
            raise GenekbError(f"{self._path} ends in mid-line. Download or copy it again.")

    def _check_size(self) -> None:
        if self._file.tell() > MAX_INFLATED_BYTES:
            raise GenekbError(
                f"{self._path} holds over {MAX_INFLATED_BYTES // 10**9} GB of text, far more than "
                "any annotation. Keep only its gene, transcript and exon lines."
            )


def _work(con: Connection, blocks: _Blocks, condense: Condense) -> None:
    from genekb.ingest.annotation.condensing import Block

    path = scratch_folder() / f"block-{threading.get_ident()}"
    block = Block(_BLOCK_BYTES + MAX_LINE_BYTES + 1)
    staging.enter(con)
    try:
        with con, path.open("wb") as batch:
            while not scalar(con, "from malformed limit 1"):
                # Overwriting one file reuses its pages, at a quarter of the cost of a new one.
                batch.seek(0)
                while batch.tell() < _BATCH_BYTES and (size := blocks.fill(block.room)):
                    block.size = size
                    batch.write(condense(block))
                if not batch.truncate():
                    break
                batch.flush()
                con.execute(staging.script("block"), {"block": str(path)})
    finally:
        blocks.stop()
        path.unlink(missing_ok=True)


def _is_unreadable(line: bytes) -> bool:
    return len(line) >= MAX_LINE_BYTES or line.decode(errors="ignore").encode() != line


def _fields(line: bytes) -> list[str]:
    return line.decode("utf-8-sig", errors="replace").rstrip("\r\n").split("\t")[:9]


def _refuse_malformed(path: Path, texts: set[str]) -> NoReturn:
    def is_listed(line: bytes) -> bool:
        fields = _fields(line.partition(b"\r")[0]) + [""] * 9  # DuckDB ends a line there
        return "\t".join(filter(None, (fields[n] for n in (0, 2, 3, 4, 6, 8)))).strip() in texts

    _refuse_line(
        path,
        is_listed,
        "is malformed. A line has nine fields separated by tabs, with 1 <= start <= end in the "
        "fourth and fifth and a strand in the seventh",
    )


def _refuse_line(path: Path, is_faulty: Callable[[bytes], bool], cause: str) -> NoReturn:
    """Blocks are parsed out of order and unnumbered, so a fault is found again from the top."""
    with inflated(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
            if is_faulty(line):
                shown = " ".join(_fields(line))[:100]
                raise GenekbError(
                    f"{path}, line {number} {cause}. Mend or remove it: {shown!r}"
                ) from None
    raise GenekbError(f"{path} has a line that {cause}.") from None
