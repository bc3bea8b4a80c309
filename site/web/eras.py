"""A gene's history as its distinct eras: runs of releases in which something held still."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import isclose
from operator import attrgetter
from types import SimpleNamespace
from typing import NamedTuple

from markupsafe import Markup

from genekb.site.charts.exons import ExonAxis, Run, bases, common, union, without
from genekb.site.web.dossiers import Structure, Structures

History = Sequence[SimpleNamespace]
"""Rows of `gene_history`, in order."""

factors = attrgetter("fpkm_factor", "count_factor", "unstranded_count_factor", "body_count_factor")
_CAUSES = attrgetter("neighbour", "unstranded_neighbour", "body_neighbour")
_STILL = (1, 1, 1, 1)
_OWN = "its own exons"


class Drawing(NamedTuple):
    """A structure. `gained` and `lost` count bases against the one drawn above it."""

    releases: str
    picture: Markup
    length: int
    gained: int
    lost: int
    shared: int | None
    partners: list[tuple[str, str]]  # id and name


class Naming(NamedTuple):
    releases: str
    versions: str
    symbol: str | None
    biotype: str | None


class _Era(NamedTuple):
    rows: list[SimpleNamespace]
    structure: Structure
    shared: list[Run]


def _span(rows: History) -> str:
    first, last = rows[0].release, rows[-1].release
    return first if first == last else f"{first}–{last}"


def drawings(history: History, structures: Structures) -> list[tuple[str, list[Drawing]]]:
    """Each distinct structure, under a title for each set of coordinates that can be compared."""
    own = structures.get(history[0].gene_id, {})

    def frame(row: SimpleNamespace) -> tuple[object, ...]:
        # A basic or custom set is no step in time, so nothing is gained or lost on the way to it.
        chrom, strand, _ = own[row.release]
        return row.assembly, chrom, strand, row.in_history or row.release

    panels = []
    for _, rows in groupby([row for row in history if row.release in own], frame):
        eras = list(_eras(list(rows), own, structures))
        chrom, strand, _ = eras[0].structure
        axis = ExonAxis(set().union(*(era.structure.runs for era in eras)), strand)
        side = {"+": "forward strand", "-": "reverse strand"}.get(strand)
        title = ", ".join(filter(None, [eras[0].rows[0].assembly, chrom, side]))
        panels.append((title, [_draw(axis, *pair) for pair in pairwise(eras[:1] + eras)]))
    return panels


def _eras(rows: History, own: dict[str, Structure], structures: Structures) -> Iterator[_Era]:
    """Partners often change elsewhere than where they meet the gene, which starts no new era."""

    def inputs(row: SimpleNamespace) -> tuple[Structure, Sequence[Structure | None]]:
        release, partners = row.release, row.partners
        return own[release], [structures[one].get(release) for one in partners] if partners else ()

    pieces = []
    for (structure, partners), run in groupby(rows, inputs):
        theirs = [run for partner in partners if partner for run in partner.runs]
        pieces.append(_Era(list(run), structure, theirs and common(structure.runs, union(theirs))))
    for _, alike in groupby(pieces, lambda era: (*era[1:], era.rows[0].partners)):
        first, *rest = alike
        yield first._replace(rows=first.rows + [row for era in rest for row in era.rows])


def _draw(axis: ExonAxis, before: _Era, era: _Era) -> Drawing:
    old, new, last = before.structure.runs, era.structure.runs, era.rows[-1]
    gained, lost = ([], []) if old == new else (without(new, old), without(old, new))
    return Drawing(
        _span(era.rows),
        axis.draw(new, gained, lost, era.shared),
        last.exonic_length,
        bases(gained),
        bases(lost),
        last.stranded_shared_bases,
        list(zip(last.partners or (), last.partner_names or (), strict=True)),
    )


def namings(history: History) -> list[Naming]:
    """What the gene was called. A borrowed biotype is no evidence, and starts no new era."""
    found = []
    for (symbol, biotype, _), run in groupby(
        history, attrgetter("symbol", "biotype", "in_history")
    ):
        rows = list(run)
        known = [row for row in rows if row.version]
        versions = dict.fromkeys(
            f".{row.version} in {row.release}" for row in known[:1] + known[-1:]
        )
        found.append(
            Naming(
                _span(rows),
                ", ".join(versions),
                symbol,
                None if all(row.is_biotype_borrowed for row in rows) else biotype,
            )
        )
    return found


def moves(history: History) -> list[tuple[SimpleNamespace, str]]:
    """The steps that move a count or an FPKM by 1% or more in any counting mode, and why."""
    found = []
    for row in history:
        if (sizes := factors(row)) == _STILL:
            continue
        fpkm, *counts = [size is not None and not 0.99 < size < 1.01 for size in sizes]
        causes = [name or _OWN for name, moved in zip(_CAUSES(row), counts, strict=True) if moved]
        if fpkm and (row.count_factor is None or not isclose(row.fpkm_factor, row.count_factor)):
            causes.append(_OWN)  # its length moved
        if causes:
            found.append((row, ", ".join(dict.fromkeys(causes))))
    return found


def is_major(factor: float | None) -> bool:
    return factor is not None and round(abs(factor - 1), 9) > 0.1
