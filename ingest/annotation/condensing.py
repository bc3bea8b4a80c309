"""Shrinking a block of a GTF or GFF3 to the tenth that needs parsing, with numpy.

Every line's fields are checked here. Sound lines of features that genekb does not use are dropped,
and a transcript's exons are folded into its first line. Any other line is left as it is, for
sql/block.sql to read or refuse.
"""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from genekb.ingest.annotation.limits import MAX_LINE_BYTES, LongLineError

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = NDArray[np.uint8]  # the same number of bytes from each of many lines
Marks = list[tuple[bytes, bytes]]

EXONS_MARK = b"\t\x1f"  # opens a tenth field: each exon's start and end, of nine digits each
_DIGITS = 9
_ID_BYTES = 160  # how far into the attributes the ids are looked for
_CHROM_BYTES = 32
# What opens and closes each of the attributes that tell an exon's transcript.
_ID_MARKS = {
    "gtf": [(b'gene_id "', b'"'), (b'transcript_id "', b'"')],
    "gff3": [(b"Parent=", b";")],
}
_FOLDED_EXON = np.dtype([("start", f"S{_DIGITS}"), ("end", f"S{_DIGITS}"), ("comma", "S1")])
_IS_STRAND = np.isin(np.arange(256), list(b"+-.?"))


def _codes(words: Rows) -> NDArray[np.uint64]:
    """Each word of 16 bytes as one number, which compares much faster."""
    halves = words.view(np.uint64).ravel()
    return halves[::2] * np.uint64(0x9E3779B97F4A7C15) + halves[1::2]


def _codes_of(words: str) -> NDArray[np.uint64]:
    return _codes(np.array(words.split(), "S16").view(np.uint8))


_EXON, _TRANSCRIPT = _codes_of("exon transcript")
_UNUSED = _codes_of(
    "CDS UTR start_codon stop_codon five_prime_utr three_prime_utr five_prime_UTR three_prime_UTR"
)


class Block:
    """Whole lines, from which one field of many lines is gathered at once.

    Its memory is used again for each block, since new pages cost more than the scan itself.
    """

    def __init__(self, most_bytes: int) -> None:
        self._padded = bytearray(_DIGITS + most_bytes + _ID_BYTES)
        self._is_break = np.empty(most_bytes, np.bool_)
        self.room = memoryview(self._padded)[_DIGITS:-_ID_BYTES]
        self.size = 0

    @property
    def bytes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.room, np.uint8, self.size)

    def breaks(self) -> tuple[Places, NDArray[np.int8]]:
        """Where the tabs and newlines are, and which each is. Text that is not UTF-8 raises."""
        # As signed numbers, the bytes beyond ASCII are found by the same comparison.
        signed = self.bytes.view(np.int8)
        places = np.flatnonzero(np.less_equal(signed, ord("\n"), self._is_break[: self.size]))
        found = signed.take(places)
        if found.min() < ord("\t"):
            str(self.room[: self.size], "utf-8")
            places, found = places[found >= ord("\t")], found[found >= ord("\t")]
        return places, found

    def at(self, places: Places, width: int) -> Rows:
        """A row of `width` bytes from each place."""
        count = len(self._padded) - width + 1
        windows = np.ndarray(count, f"V{width}", self._padded, strides=(1,))
        return windows[places + _DIGITS].view(np.uint8).reshape(-1, width)

    def field(self, first: Places, stop: Places, width: int) -> Rows:
        """Each field, cut at `width` or filled up with zero bytes."""
        return self.at(first, width) & _masks(width, stop - first)

    def number(self, first: Places, stop: Places) -> tuple[Rows, Mask]:
        """Each field padded with zeros on the left, and whether it is a number that fits."""
        outside = _masks(_DIGITS, _DIGITS - (stop - first))
        digits = self.at(stop - _DIGITS, _DIGITS) & ~outside
        digits |= outside & ord("0")
        is_number = stop - first <= _DIGITS
        is_number[np.flatnonzero(digits - ord("0") > 9) // _DIGITS] = False
        return digits, is_number


def condensed(text: Block, dialect: str, by_gene: bool = False) -> bytes:
    """With `by_gene`, a gene's transcripts in a GTF are folded into one, without repeated exons."""
    starts, ends, regular, tabs = _lines(text)
    (low, is_low), (high, is_high) = (text.number(tabs[n] + 1, tabs[n + 1]) for n in (2, 3))
    strand = text.bytes.take(tabs[5] + 1)
    is_sound = is_low & is_high & (_strings(low) > b"0" * _DIGITS)
    is_sound &= (_strings(low) <= _strings(high)) & (tabs[6] == tabs[5] + 2)
    is_sound &= _IS_STRAND.take(strand) & (ends[regular] > tabs[7] + 2)
    kind = _codes(text.field(tabs[1] + 1, tabs[2], 16))

    is_kept = np.ones(len(starts), np.bool_)
    is_kept[regular[is_sound & (kind == _UNUSED[:, None]).any(axis=0)]] = False

    # In a GFF3, a transcript's own line has its gene as the parent.
    is_part = (kind == _EXON) | (kind == _TRANSCRIPT) & (dialect == "gtf")
    part = np.flatnonzero(is_sound & is_part & (tabs[0] - starts[regular] < _CHROM_BYTES))
    lines, is_exon = regular[part], kind[part] == _EXON
    place = text.field(starts[lines], tabs[0][part], _CHROM_BYTES)
    place[:, -1] = strand[part]
    marks = _ID_MARKS[dialect][: 1 if by_gene else None]
    head, has_ids = _heads(text, tabs[7][part] + 1, ends[lines], place, marks)
    # An exon without a gene id finds its gene by its transcript's line, which must then stay.
    follows = has_ids & (is_exon | (by_gene and has_ids.all()))
    head = np.where(follows, lines[head], lines)
    is_kept[lines[head != lines]] = False

    exons = np.empty(is_exon.sum(), _FOLDED_EXON)
    exons["start"], exons["end"] = (_strings(digits).take(part[is_exon]) for digits in (low, high))
    exons["comma"], head = b",", head[is_exon]
    order = _distinct(exons, head) if by_gene else np.argsort(head, kind="stable")
    return _joined(text, starts, ends, is_kept, exons.take(order), head[order])


def _lines(text: Block) -> tuple[Places, Places, Places, Places]:
    """Each line's start and end; which lines have nine fields; and a row for each of their tabs."""
    breaks, found = text.breaks()
    newlines = np.flatnonzero(found == ord("\n"))
    ends = breaks[newlines]
    if np.diff(ends, prepend=-1).max() >= MAX_LINE_BYTES:
        raise LongLineError
    regular = np.flatnonzero(np.diff(newlines, prepend=-1) == 9)
    tabs = breaks.take(newlines[regular] + np.arange(-8, 0)[:, None])
    return np.append(0, ends[:-1] + 1), ends, regular, tabs


def _heads(
    text: Block, first: Places, stop: Places, place: Rows, marks: Marks
) -> tuple[Places, Mask]:
    """For each line, the first whose place and attributes open alike, and whether that has the ids.

    The lines of a transcript lie apart in a file that is sorted by position.
    """
    sample = _id_ends(_strings(text.field(first[-20:], stop[-20:], _ID_BYTES)), marks)
    # Whole words of eight bytes, with room for ids whose versions are longer.
    width = min((int(sample.max(initial=0)) + 10) // 8 * 8, _ID_BYTES)
    ids = text.at(first, width)
    is_new = _differs(ids) | _differs(place)
    runs = np.flatnonzero(is_new)
    opening = np.hstack([ids[runs], place[runs]]).view(f"V{width + _CHROM_BYTES}").ravel()
    _, first_run, alike = np.unique(opening, return_index=True, return_inverse=True)
    run = np.cumsum(is_new) - 1
    id_ends = _id_ends(_strings(ids[runs]), marks)[run]
    return runs[first_run][alike][run], (id_ends > 0) & (id_ends < stop - first)


def _differs(rows: Rows) -> Mask:
    """Whether each row is unlike the one before, compared eight bytes at a time."""
    words = rows.view(np.uint64)
    differs: Mask = np.arange(len(rows)) == 0
    differs[np.flatnonzero(words[1:] != words[:-1]) // words.shape[1] + 1] = True
    return differs


def _id_ends(attributes: NDArray[np.bytes_], marks: Marks) -> Places:
    """Where the last of the ids is closed, or -1 if one is missing."""
    ends = []
    for opening, closing in marks:
        opened = np.strings.find(attributes, opening)
        closed = np.strings.find(attributes, closing, opened + len(opening))
        ends.append(np.where(opened < 0, -1, closed))
    return np.where(np.min(ends, axis=0) < 0, -1, np.max(ends, axis=0))


def _distinct(exons: NDArray[np.void], head: Places) -> Places:
    """The exons in the order of their heads, without most of those that a head has twice."""
    digits = exons.view(np.uint8).reshape(-1, exons.itemsize)[:, :-1] - ord("0")
    number = digits @ 10 ** np.arange(2 * _DIGITS)
    order = np.argsort(number)
    is_new = (np.diff(number[order], prepend=0) != 0) | (np.diff(head[order], prepend=0) != 0)
    kept: Places = order[is_new]
    return kept[np.argsort(head[kept], kind="stable")]


def _masks(width: int, lengths: Places) -> Rows:
    """A row for each length, in which that many first bytes have all their bits set."""
    return _mask_table(width).take(lengths, axis=0, mode="clip")


@cache
def _mask_table(width: int) -> Rows:
    return np.tri(width + 1, width, -1, np.uint8) * 255


def _strings(rows: Rows) -> NDArray[np.bytes_]:
    return rows.view(f"S{rows.shape[1]}").ravel()


def _joined(
    text: Block, starts: Places, ends: Places, is_kept: Mask, exons: NDArray[np.void], head: Places
) -> bytes:
    """The lines that are kept, each with the `exons` whose `head` it is."""
    kept = np.flatnonzero(is_kept)
    starts, ends = starts[kept], ends[kept]
    ends -= text.bytes[ends - 1] == ord("\r")
    bounds = np.append(np.searchsorted(head, kept), len(head)) * exons.itemsize
    folded, room = exons.tobytes(), text.room
    pieces: list[bytes | memoryview] = [b"", EXONS_MARK, b"", b"\n"] * len(kept)
    pieces[::4] = [
        room[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    pieces[2::4] = [folded[first:stop] for first, stop in pairwise(bounds.tolist())]
    for line in np.flatnonzero(bounds[1:] == bounds[:-1]).tolist():
        pieces[4 * line + 1] = b""
    return b"".join(pieces)
