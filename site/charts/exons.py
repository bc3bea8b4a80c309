"""A gene's exon structures on one axis, with the bases that each gained, lost or shares."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from genekb.site.charts.canvas import UNITS

Run = tuple[int, int]
"""The first and last base of a stretch of genome, inclusive."""

_WIDEST_INTRON = 14  # of UNITS
_INTRON_SHARE = 0.25  # at most, so that a gene of 300 exons is still mostly exons
_NARROWEST_MARK = 3  # one changed base must be visible


def union(runs: Iterable[Run]) -> list[Run]:
    """The same bases as ascending, disjoint runs."""
    merged: list[Run] = []
    for first, last in sorted(runs):
        if not merged or first > merged[-1][1] + 1:
            merged.append((first, last))
        elif last > merged[-1][1]:
            merged[-1] = (merged[-1][0], last)
    return merged


def without(runs: Sequence[Run], others: Sequence[Run]) -> list[Run]:
    """The bases of `runs` that are not in `others`. Both are ascending and disjoint."""
    left, place = [], 0
    for first, last in runs:
        while place < len(others) and others[place][0] <= last:
            start, end = others[place]
            if start > first:
                left.append((first, start - 1))
            first = max(first, end + 1)
            if end > last:
                break
            place += 1
        if first <= last:
            left.append((first, last))
    return left


def common(runs: Sequence[Run], others: Sequence[Run]) -> list[Run]:
    return without(runs, without(runs, others))


def bases(runs: Iterable[Run]) -> int:
    return sum(last - first + 1 for first, last in runs)


class ExonAxis:
    """Places every base that is exonic in any structure: exons to scale, introns all alike.

    The gene reads from left to right on either strand.
    """

    def __init__(self, runs: Iterable[Run], strand: str) -> None:
        blocks = union(runs)
        gaps = len(blocks) - 1
        intron = min(_WIDEST_INTRON, UNITS * _INTRON_SHARE / max(gaps, 1))
        self._per_base = (UNITS - intron * gaps) / bases(blocks)
        self._firsts = [first for first, _ in blocks]
        self._origins = []  # where base 0 would lie, if each block ran back that far
        reached = 0.0
        for first, last in blocks:
            self._origins.append(reached - first * self._per_base)
            reached += (last - first + 1) * self._per_base + intron
        self._placed: dict[Run, tuple[int, int]] = {}  # structures share most of their exons
        self._flip = ' class="minus"' if strand == "-" else ""

    def draw(
        self,
        exons: Sequence[Run],
        gained: Sequence[Run] = (),
        lost: Sequence[Run] = (),
        shared: Sequence[Run] = (),
    ) -> Markup:
        """One structure, for a page that also says in words what it shows."""
        start, end = self._place(exons[0])[0], self._place(exons[-1])[1]
        layers = f'<path class="intron" d="M{start} 8H{end}"/>' if len(exons) > 1 else ""
        layers += self._layer("exon", exons, 8, 1)
        for style, runs, y in (("gained", gained, 8), ("lost", lost, 8), ("shared", shared, 20)):
            if runs:
                layers += self._layer(style, runs, y, _NARROWEST_MARK)
        return Markup(
            f'<svg{self._flip} viewBox="0 0 {UNITS} 22" preserveAspectRatio="none" '
            f'aria-hidden="true">{layers}</svg>'
        )

    def _place(self, run: Run) -> tuple[int, int]:
        first, last = run
        origin = self._origins[bisect_right(self._firsts, first) - 1]
        place = round(origin + first * self._per_base), round(origin + (last + 1) * self._per_base)
        return self._placed.setdefault(run, place)

    def _layer(self, style: str, runs: Sequence[Run], y: int, narrowest: int) -> str:
        """Thick strokes with relative moves, which take a third of the bytes of boxes."""
        pen, strokes = 0, ""
        for run in runs:
            start, end = self._placed.get(run) or self._place(run)
            if end < start + narrowest:
                end = start + narrowest
            strokes += f"m{start - pen} 0h{end - start}"
            pen = end
        return f'<path class="{style}" d="M0 {y}{strokes}"/>'
