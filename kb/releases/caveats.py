"""What a reader must know of any comparison of two releases."""

import re
from collections.abc import Iterator

from genekb.releases.description import Release
from genekb.releases.diff import Diff

_MAIN_CHROMOSOME = re.compile(r"chr(\d+|[XYM])")
MODEL_LIMITS = "Library size and reads that also map to a paralogue are outside the forecast."
KINDS_COMPARED = {"no-pseudogenes": "without pseudogenes", "coding": "among coding genes only"}


def forecast_notes(diff: Diff) -> list[str]:
    """What the factors assume."""
    tally = diff.tally
    has_rules = diff.pipelines.old.rule and diff.pipelines.new.rule
    found = list(diff.pipelines.notes()) if tally.count_assessed or not has_rules else []
    if tally.count_assessed:
        found.append(MODEL_LIMITS)
        if diff.scope in KINDS_COMPARED:
            found.append(
                f"Neighbours are compared {KINDS_COMPARED[diff.scope]}, the kinds of gene that "
                "both releases hold. Other kinds may take more reads."
            )
    elif tally.length_assessed and diff.pipelines.by_length:
        needs = ": a count forecast needs both releases on one assembly, with exons" * bool(
            has_rules
        )
        found.append(f"The FPKM factor assumes equal counts{needs}.")
    return found


def mismatches(old: Release, new: Release) -> Iterator[str]:
    if old.assembly and new.assembly and old.assembly != new.assembly:
        yield (
            f"Mixed assemblies: {old.release} is on {old.assembly} and {new.release} on "
            f"{new.assembly}. Lengths and neighbours are compared, never coordinates."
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


def _has_scaffolds(release: Release) -> bool:
    return not all(map(_MAIN_CHROMOSOME.fullmatch, release.chromosomes or []))
