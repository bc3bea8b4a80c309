"""What a gene's card says of its annotation, from release to release."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from genekb import prose
from genekb.cards.evidence import Evidence
from genekb.releases.conflicts import CLASSES
from genekb.sql import THRESHOLDS
from genekb.warehouse.views import GeneInRelease, GeneSummary

MULTI_MAPPING = "Reads lost because they also map to a paralogue are not assessed."
LACKING = {"no-pseudogenes": "pseudogenes", "coding": "its non-coding genes"}
"""What a release of each partial scope is loaded without."""


def evidence(
    gene: GeneSummary, history: Sequence[GeneInRelease], counter: str, by_length: bool
) -> Evidence:
    """`counter` and `by_length` are those of the pipeline that the yields are of."""
    # Basic and custom sets are listed, but a step to one of them is not a step in time.
    steps = [row for row in history if row.in_history] or history
    counted = list(yield_sentences(gene, steps, counter))
    length = _length_verdict(gene) if by_length else []
    rest = [*_worst_step(steps), _length(steps, gene.steady_since), *_class(gene)]
    match gene.annotation_verdict:
        case "retired":
            gone = f"Retired: last seen in {gene.last_release}, and gone from {gene.retired_in}."
            return Evidence(True, gone, rest)
        case "length unsettled":
            return Evidence(True, length[0], [*counted, *rest])
        case None if gene.is_covered is False:
            return Evidence(False, "Too few recent releases give its length.", [*counted, *rest])
    return Evidence(gene.annotation_verdict is not None, counted[0], [*counted[1:], *length, *rest])


def yield_sentences(
    gene: GeneSummary, history: Sequence[GeneInRelease], counter: str
) -> Iterator[str]:
    if gene.read_yield is None:
        yield f"No loaded release tells how many of its reads {counter} counts."
        return
    if not (gene.read_yield or gene.yield_neighbour_id):
        yield f"Not counted: the reference of {counter} leaves it out in {gene.shared_in}."
        return
    bound = "at most" if gene.yield_scope == "coding" else "about"
    whole = {"0%": "none", "100%": "all"}
    share = whole.get(prose.share(gene.read_yield), prose.share(gene.read_yield, bound))
    counts = f"{counter} counts {share} of its reads"
    if gene.is_covered is None:
        yield f"{gene.shared_in} is loaded with coding genes only. Among those, {counts}."
    else:
        verdict = "Undercounted" if gene.is_covered else "Counted well"
        yield f"{verdict}: {counts} in {gene.shared_in}."
    if gene.yield_neighbour_id:
        yield _neighbour(gene, history)
    elif gene.is_covered:
        yield "Its reference leaves out some of the gene's exons."


def _neighbour(gene: GeneSummary, history: Sequence[GeneInRelease]) -> str:
    name = gene.yield_neighbour_symbol or gene.yield_neighbour_id
    return f"The {gene.yield_neighbour_kind} {name}{_arrival(gene, history)} shares its exons."


def _arrival(gene: GeneSummary, history: Sequence[GeneInRelease]) -> str:
    """Known only of neighbours on its strand, since the history lists no others."""
    listed = {row.release: row.partners for row in history if row.partners is not None}
    if gene.yield_neighbour_id not in listed.get(gene.shared_in or "", ()):
        return ""
    before = list(listed)[: list(listed).index(gene.shared_in or "")]
    whole = [row.release for row in history if row.release in before and row.scope == "all"]
    without = [release for release in whole if gene.yield_neighbour_id not in listed[release]]
    return f", new since {without[-1]}," if without else ""


def _length_verdict(gene: GeneSummary) -> list[str]:
    major = f"{THRESHOLDS.major_change:.0%}"
    if gene.is_length_unsettled:
        return [
            f"Its length changed in {gene.changed_in}, and differs by over {major} since "
            f"{gene.steady_since}, which moves FPKM and TPM."
        ]
    if gene.is_length_unsettled is None:
        return []
    return [f"Its length is unchanged since {gene.steady_since}, to within {major}."]


def _length(history: Sequence[GeneInRelease], judged_since: str | None) -> str:
    """The change that it cites lies in the window that the verdict is of."""
    measured = [(row.release, row.exonic_length) for row in history if row.exonic_length]
    if not measured:
        return "Its exonic length is not assessed."
    (first, _), (last, length) = measured[0], measured[-1]
    now = f"Its exonic length is {length:,} bases in {last}"
    if first == last:
        return f"{now}, the only loaded release that measures it."
    moves = [(*old, *new) for old, new in pairwise(measured) if old[1] != new[1]]
    if not moves:
        return f"{now}, as in every loaded release since {first}."
    now += f", after {prose.count(len(moves), 'change')} since {first}"
    releases = [release for release, _ in measured]
    window = releases[releases.index(judged_since) :] if judged_since in releases else releases
    if not (judged := [move for move in moves if move[0] in window]):
        return f"{now}, the last in {moves[-1][2]}."
    old, old_length, new, new_length = max(judged, key=lambda move: abs(move[3] / move[1] - 1))
    since = f" since {window[0]}" * (len(judged) < len(moves))
    which = f"the largest{since}" if moves[1:] else "it"
    return f"{now}; {which} was from {old_length:,} in {old} to {new_length:,} in {new}."


def _worst_step(history: Sequence[GeneInRelease]) -> Iterator[str]:
    """The step that moves the count most, unless even that is slight."""
    factor, row = max(
        ((row.count_factor, row) for row in history if row.count_factor is not None),
        key=lambda step: fold(step[0]),
        default=(1, None),
    )
    if row is None or abs(factor - 1) < THRESHOLDS.slight_change:
        return
    move = {0: "fall to zero", inf: "rise from zero"}.get(factor, f"change ×{factor:.2g}")
    cause = row.neighbour or "its own exons"
    if row.partners and row.yield_neighbour and cause == row.partners[0]:
        cause = row.yield_neighbour  # it has no symbol today, but had one then
    cause = f"another gene called {cause}" if cause == row.symbol else cause
    yield (
        f"Its count is forecast to {move} from {row.previous_release} to {row.release}, because "
        f"of {cause}."
    )


def fold(factor: float) -> float:
    """The size of a change, whether up or down: 2 for both ×2 and ×0.5."""
    return max(factor, 1 / factor) if factor else inf


def _class(gene: GeneSummary) -> Iterator[str]:
    if name := gene.class_:
        yield f"Its class over the loaded GRCh38 releases is {name} (conflicts: {CLASSES[name]})."
