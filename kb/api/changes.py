"""The annotation-change report."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from genekb import releases, warehouse
from genekb.annotation import diff_words, guard
from genekb.annotation.diff import Diff, compare
from genekb.answer import Answer
from genekb.api.twin import Twin
from genekb.errors import GenekbError
from genekb.folders import FilePath
from genekb.warehouse import Connection

if TYPE_CHECKING:
    from genekb import tables

Side = FilePath | int


@dataclass(frozen=True, kw_only=True)
class Changes(Answer):
    diff: Diff


@Twin
def diff(
    old: Side,
    new: Side,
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
    con, (old_release, new_release) = _with_both(old, new, db, needs_names=panel is not None)
    found = compare(con, old_release, new_release, mode, tolerance, panel)
    summary = diff_words.summary(found)
    notes = diff_words.notes(found) + releases.resource_notes(old, new)
    if html is not None:
        from genekb.site.diff_report import write_diff_report

        write_diff_report(html, found, summary, notes, everything=all)
    return Changes(
        found.rows(all), summary, notes, failure=guard.failure(found, guarded), diff=found
    )


def _with_both(
    old: Side, new: Side, db: FilePath | None, needs_names: bool
) -> tuple[Connection, list[str]]:
    """Files are loaded into a throwaway warehouse, under their own names."""
    files = {side: file for side in (old, new) if (file := _as_file(side))}
    has_twins = len({file.name for file in files.values()}) < len(files)
    name_of = {side: str(file) if has_twins else file.name for side, file in files.items()}
    held = None
    if needs_names or not {old, new} <= files.keys():
        held = warehouse.read(db)
        name_of |= {side: releases.loaded(held, str(side)) for side in {old, new} - files.keys()}
        if not files:
            return held, [name_of[old], name_of[new]]

    from genekb.ingest import annotation

    def load_files(con: Connection) -> None:
        for side, file in files.items():
            reading = annotation.Reading(name_of[side])
            name_of[side], _ = annotation.load(con, file, reading, replace_loaded=True)

    return warehouse.scratch_copy(load_files, held), [name_of[old], name_of[new]]


def _as_file(side: Side) -> Path | None:
    path = Path(str(side))
    if path.exists() and not path.is_dir():
        return path
    if len(path.parts) > 1 or path.suffix.lower() in (".gz", ".gtf", ".gff", ".gff3", ".tsv"):
        raise GenekbError(f"There is no file {path}. Give an annotation file or a release name.")
    return None
