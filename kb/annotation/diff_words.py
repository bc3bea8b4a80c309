"""A diff in plain sentences: its findings, and what it could not see."""

from collections.abc import Iterator

from genekb import prose
from genekb.annotation import observed_words
from genekb.releases import Release, successors
from genekb.releases.caveats import KINDS_COMPARED, forecast_notes, mismatches
from genekb.releases.diff import Diff, GeneChange, ObservedChange, Tally
from genekb.sql import THRESHOLDS

_MAJOR = f"by over {THRESHOLDS.major_change:.0%}"
_SCOPES = {
    "no-pseudogenes": "no pseudogenes",
    "coding": "only protein-coding genes",
    "some": "only some kinds of gene",
}


def summary(diff: Diff) -> list[str]:
    tally = diff.tally
    findings = [
        _counts(diff),
        _lengths(diff),
        _overlaps(diff),
        _identities(diff),
        *successors.sentences(diff.con, diff.is_panel, diff.neighbour_names),
        _relabelling(tally),
    ]
    if diff.old.release == diff.new.release:  # only the pipeline can differ
        del findings[1:]
    return [
        *mismatches(diff.old, diff.new),
        *observed_words.summary(diff),
        _opening(diff),
        *filter(None, findings),
    ]


def _opening(diff: Diff) -> str:
    tally = diff.tally
    move = f"From {diff.old.release} to {diff.new.release}"
    move += f", counted by {diff.pipelines.title}" if tally.count_assessed else ""
    if diff.is_panel:
        genes = f"your {prose.count(tally.genes, 'gene')}"
    else:
        genes = prose.count(tally.genes - tally.outside_both, "gene")
    if not (tally.changed or tally.length_assessed):
        return f"{move}, the loaded data cannot tell whether {genes} changed."
    bound = _at_least(diff).lower() if tally.changed < tally.genes else ""
    values = "count" if diff.pipelines.by_length is None else "count or FPKM"
    return (
        f"{move}, {bound}{tally.changed:,} of {genes} changed. For "
        f"{tally.major:,} the change is major: the {values} moves {_MAJOR}, or the gene is "
        "retired or retyped."
    )


def notes(diff: Diff) -> list[str]:
    found = [*diff.name_problems, *observed_words.notes(diff), *_gaps(diff.old), *_gaps(diff.new)]
    if diff.tally.outside_both:
        found.append(
            f"Not assessed: {prose.count(diff.tally.outside_both, 'gene')} outside what both cover "
            "(by chromosome or kind of gene), and so neither added nor retired."
        )
    without = [side.release for side in (diff.old, diff.new) if not side.has_exons]
    if "starter" in (diff.old.provider, diff.new.provider) and without:
        numbers = ",".join(release.lstrip("v") for release in dict.fromkeys(without))
        found.append(f"`genekb build --releases {numbers}` loads the exons, for a count forecast.")
    if (diff.old.number or 0) > (diff.new.number or float("inf")):
        found.append("The newer release comes first, so genes added since read as retired.")
    return list(dict.fromkeys([*found, *forecast_notes(diff)]))


def cause(gene: GeneChange) -> str:
    """What moves the count of a row of the diff."""
    if not gene.count_changed:
        return ""
    name = gene.neighbour_symbol or gene.neighbour_id
    neighbour = name and f"{gene.neighbour_kind} {name}"
    if gene.cause == "pipeline":
        return f"new pipeline, at {neighbour}" if neighbour else "new pipeline"
    return neighbour or "own exons"


def observed_cause(gene: GeneChange, seen: ObservedChange) -> str:
    """What moved a gene in the user's own samples."""
    if seen.observed_cause in ("neighbour", "pipeline"):
        return cause(gene)
    where = f" at {prose.series(seen.observed_exons, 1)}" if seen.observed_exons else ""
    return (seen.observed_cause or "") + where


def _counts(diff: Diff) -> str:
    tally, coding = diff.tally, diff.coding_tally
    if not tally.count_assessed:
        return "Counts are not forecast."
    if not tally.count_major:
        kinds = f", {KINDS_COMPARED[diff.scope]}" if diff.scope in KINDS_COMPARED else ""
        return f"No count is forecast to move {_MAJOR}{kinds}."
    causes = {
        "the change of pipeline": tally.count_by_pipeline,
        "a neighbour": tally.count_by_neighbour,
        "their own exons": tally.count_major - tally.count_by_pipeline - tally.count_by_neighbour,
    }
    found = [f"{genes:,} through {why}" for why, genes in causes.items() if genes]
    halved = prose.count(coding.count_halved, "coding gene loses", "coding genes lose")
    return (
        f"{_at_least(diff)}{prose.count(tally.count_major, 'count is', 'counts are')} forecast to "
        f"move {_MAJOR}{_of_coding(diff, coding.count_major)}: {prose.series(found)}."
        + f" {_at_least(diff)}{halved} over half."
        * bool(coding.count_halved)
    )


def _at_least(diff: Diff) -> str:
    return "At least " if diff.scope != "all" and diff.tally.changed else ""


def _of_coding(diff: Diff, genes: int) -> str:
    are_all_coding = diff.scope == "coding" or diff.coding_tally.kept == diff.tally.kept
    return "" if are_all_coding else f" ({genes:,} coding)"


def _lengths(diff: Diff) -> str:
    tally, coding = diff.tally, diff.coding_tally
    if not tally.length_assessed:
        return "Lengths are not assessed."
    beyond = f" by over {diff.tolerance:.0%}" if diff.tolerance else ""
    sentence = (
        f"{tally.length:,} of the {tally.length_assessed:,} measured in both changed exonic "
        f"length{beyond}, {tally.length_major:,} {_MAJOR}"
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
    bound = "At least " if tally.overlap_assessed < tally.kept else _at_least(diff)
    kinds = f", {KINDS_COMPARED[diff.scope]}" if diff.scope in KINDS_COMPARED else ""
    return (
        f"{bound * bool(tally.overlap)}{prose.count(tally.overlap, 'gene')} gained or lost a "
        f"neighbour that makes reads ambiguous{_of_coding(diff, diff.coding_tally.overlap)}{kinds}."
    )


def _identities(diff: Diff) -> str:
    tally = diff.tally
    events, unassessed = [], []
    # Where both releases hold every gene of a panel, none can have been added or retired.
    is_whole_panel = diff.is_panel and tally.kept == tally.genes
    for event in () if is_whole_panel else ("added", "retired"):
        if getattr(tally, f"{event}_assessed"):
            events.append(f"{prose.count(getattr(tally, event), 'id')} {event}")
        else:
            unassessed.append(f"Which ids were {event} is not assessed.")
    for event, what in (("renamed", "Symbols"), ("retyped", "Biotypes")):
        if getattr(tally, f"{event}_assessed"):
            events.append(f"{getattr(tally, event):,} {event}")
        else:
            unassessed.append(f"{what} are not assessed.")
    return " ".join([f"{prose.series(events)}."] * bool(events) + unassessed)


def _relabelling(tally: Tally) -> str | None:
    kinds = {
        "placeholder name": tally.placeholder_names,
        "biotype name": tally.biotype_names,
        "chrY PAR copy id": tally.chry_copies,
    }
    found = [prose.count(number, kind) for kind, number in kinds.items() if number]
    return f"Only relabelled, and not counted as change: {prose.series(found)}." if found else None


def _gaps(release: Release) -> Iterator[str]:
    if not release.has_exons:
        lacking = "exons" if release.has_lengths else "exons or exon-union lengths"
        yield f"{release.release} has no {lacking} loaded."
    if release.scope != "all":
        yield f"{release.release} holds {_SCOPES[release.scope]}."
