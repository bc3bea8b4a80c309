"""The annotation-change report."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from genekb import releases
from genekb.annotation import diff_words, guard
from genekb.annotation.diff import Diff, compare
from genekb.answer import Answer
from genekb.api.annotation_files import Annotation, opened
from genekb.api.twin import Twin
from genekb.errors import GenekbError
from genekb.folders import FilePath

if TYPE_CHECKING:
    from genekb import tables


@dataclass(frozen=True, kw_only=True)
class Changes(Answer):
    diff: Diff


@Twin
def diff(
    old: Annotation,
    new: Annotation,
    *,
    genes: "tables.Source | Iterable[str] | None" = None,
    column: str | None = None,
    sheet: str | None = None,
    all: bool = False,
    counting: str | None = None,
    tolerance: float = 0,
    html: FilePath | None = None,
    fail_on: str | Iterable[str] = (),
    db: FilePath | None = None,
) -> Changes:
    """What changes between two releases or annotation files, the worst genes first.

    With `genes` (a file or names) there is a row for each of them, and with `all` for every gene.
    A failed `fail_on` check is described in `attrs["failure"]`.
    """
    guarded = guard.conditions(fail_on)
    mode = releases.counting_for(counting, old, new)
    panel = None
    if genes is not None:
        from genekb.tables import read_typed_genes

        panel = read_typed_genes(genes, column=column, sheet=sheet)
    elif column or sheet:
        raise GenekbError("--column and --sheet choose within a list of genes. Give it by --genes.")
    con, (old_release, new_release) = opened([old, new], db, needs_names=panel is not None)
    found = compare(con, old_release, new_release, mode, tolerance, panel)
    summary = diff_words.summary(found)
    notes = diff_words.notes(found) + releases.resource_notes(old, new)
    if html is not None:
        from genekb.site.diff_report import write_diff_report

        write_diff_report(html, found, summary, notes, everything=all)
    return Changes(
        found.rows(all), summary, notes, failure=guard.failure(found, guarded), diff=found
    )
