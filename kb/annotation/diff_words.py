"""A diff in plain sentences: its findings, and what it could not see."""

import re
from collections.abc import Iterator
from types import SimpleNamespace

from genekb import prose
from genekb.annotation import successors
from genekb.annotation.diff import Diff

_MAIN_CHROMOSOME = re.compile(r"chr(\d+|[XYM])")
_MODEL_LIMITS = (
    "The forecast is for counters that discard ambiguous reads (featureCounts, HTSeq, STAR), with "
    "65% of a gene's reads on its main transcript. Library size, multi-mapping and quantifiers "
    "such as Salmon and RSEM are outside it."
)

_SCOPES = {"coding": "only protein-coding genes", "some": "only some kinds of gene"}


def summary(diff: Diff) -> list[str]:
    tally = diff.tally
    findings = [
        _counts(diff),
        _lengths(diff),
        _overlaps(diff),
        _identities(tally),
        *successors.sentences(diff.con, diff.is_panel, diff.partner_names),
        _relabelling(tally),
    ]
    return [*mismatches(diff.old, diff.new), _opening(diff), *filter(None, findings)]


def _opening(diff: Diff) -> str:
    tally = diff.tally
    move = f"From {diff.old.release} to {diff.new.release}, with {diff.counting} counting"
    if diff.is_panel:
        genes = f"your {prose.count(tally.genes, 'gene')}"
    else:
        genes = prose.count(tally.genes - tally.uncovered, "gene")
    if not (tally.changed or tally.length_assessed):
        return f"{move}, the loaded data cannot tell whether {genes} changed."
    return (
        f"{move}, {tally.changed:,} of {genes} changed; {tally.major:,} enough to matter "
        "(by over 10%, or retired or retyped)."
    )


def notes(diff: Diff) -> list[str]:
    found = [*diff.name_problems, *_gaps(diff.old), *_gaps(diff.new)]
    if diff.tally.uncovered:
        found.append(
            f"Not assessed: {prose.count(diff.tally.uncovered, 'gene')} outside what both cover "
            "(by chromosome or kind of gene), and so neither added nor retired."
        )
    if starters := [side.release for side in (diff.old, diff.new) if side.provider == "starter"]:
        numbers = ",".join(release.lstrip("v") for release in dict.fromkeys(starters))
        found.append(
            "The starter gives no classes G1–G4 and no count forecast. "
            f"`genekb build --releases {numbers}` loads the full annotation."
        )
    if (diff.old.number or 0) > (diff.new.number or float("inf")):
        found.append("The newer release comes first, so genes added since read as retired.")
    return list(dict.fromkeys([*found, *forecast_notes(diff)]))


def forecast_notes(diff: Diff) -> list[str]:
    """What the factors assume."""
    tally = diff.tally
    found = [_MODEL_LIMITS] if tally.count_assessed else []
    if tally.count_assessed and tally.count_assessed < tally.length_assessed:
        found.append("Where a gene has no count factor, its FPKM factor assumes equal counts.")
    elif tally.length_assessed and not tally.count_assessed:
        found.append(
            "The FPKM factor assumes equal counts: a count forecast needs both releases on one "
            "assembly, with exons for every kind of gene."
        )
    return found


def cause(gene: SimpleNamespace) -> str:
    """What moves the count of a row of the diff."""
    if not gene.count_changed:
        return ""
    name = gene.neighbour_symbol if gene.neighbour_symbol != gene.symbol else None
    return str(name or gene.neighbour_id or "own exons")


def mismatches(old: SimpleNamespace, new: SimpleNamespace) -> Iterator[str]:
    if old.assembly and new.assembly and old.assembly != new.assembly:
        yield (
            f"Mixed assemblies: {old.release} is on {old.assembly} and {new.release} on "
            f"{new.assembly}. Lengths and partners are compared, never coordinates."
        )
    if old.flavour != new.flavour and "basic" in (old.flavour, new.flavour):
        yield (
            f"Mixed flavours: {old.release} is {old.flavour} and {new.release} is {new.flavour}. "
            "A basic set has fewer transcripts, which by itself shortens genes."
        )
    if _has_scaffolds(old) != _has_scaffolds(new):
        wider = old if _has_scaffolds(old) else new
        yield (
            f"Mixed flavours: only {wider.release} has scaffolds or patches. Their genes are "
            "outside the other flavour, and not assessed."
        )


def _has_scaffolds(release: SimpleNamespace) -> bool:
    return not all(map(_MAIN_CHROMOSOME.fullmatch, release.chromosomes or []))


def _counts(diff: Diff) -> str:
    tally, coding = diff.tally, diff.coding_tally
    if not tally.count_assessed:
        return "Counts are not forecast."
    if not tally.count_major:
        return "No count is forecast to move by over 10%."
    return (
        f"The count of {prose.count(tally.count_major, 'gene')} is forecast to move by over 10% "
        f"({coding.count_major:,} coding), {tally.count_by_neighbour:,} because of a neighbour."
    )


def _lengths(diff: Diff) -> str:
    tally, coding = diff.tally, diff.coding_tally
    if not tally.length_assessed:
        return "Lengths are not assessed."
    beyond = f" by over {diff.tolerance:.0%}" if diff.tolerance else ""
    sentence = (
        f"{tally.length:,} of the {tally.length_assessed:,} measured in both changed exonic "
        f"length{beyond}, {tally.length_major:,} by over 10%"
    )
    if 0 < coding.length_assessed < tally.length_assessed:
        sentence += (
            f"; among {prose.count(coding.length_assessed, 'coding gene')}, {coding.length:,} "
            f"and {coding.length_major:,}"
        )
    return sentence + "."


def _overlaps(diff: Diff) -> str:
    tally = diff.tally
    if not tally.overlap_assessed:
        return "Overlaps with neighbours are not assessed."
    bound = "At least " if tally.overlap_assessed < tally.kept else ""
    return (
        f"{bound}{prose.count(tally.overlap, 'gene')} gained or lost a neighbour that makes reads "
        f"ambiguous ({diff.coding_tally.overlap:,} coding)."
    )


def _identities(tally: SimpleNamespace) -> str:
    events = [f"{prose.count(tally.added, 'id')} added", f"{tally.retired:,} retired"]
    unassessed = []
    for event, what in (("renamed", "Symbols"), ("retyped", "Biotypes")):
        if getattr(tally, f"{event}_assessed"):
            events.append(f"{getattr(tally, event):,} {event}")
        else:
            unassessed.append(f" {what} are not assessed.")
    return f"{prose.series(events)}.{''.join(unassessed)}"


def _relabelling(tally: SimpleNamespace) -> str | None:
    kinds = {
        "placeholder name": tally.placeholder_names,
        "biotype name": tally.biotype_names,
        "chrY PAR copy id": tally.chry_copies,
    }
    found = [prose.count(number, kind) for kind, number in kinds.items() if number]
    return f"Only relabelled, and not counted as change: {prose.series(found)}." if found else None


def _gaps(release: SimpleNamespace) -> Iterator[str]:
    if not release.has_exons:
        lacking = "exons" if release.has_lengths else "exons or exon-union lengths"
        yield f"{release.release} has no {lacking} loaded."
    if release.scope != "all":
        yield (
            f"{release.release} holds {_SCOPES[release.scope]}: a gene that it lacks is not "
            "assessed, and its neighbours are a lower bound."
        )
