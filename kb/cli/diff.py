"""`genekb diff`."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from genekb import api
from genekb.annotation.diff_words import cause
from genekb.cli import options, present
from genekb.warehouse import records

if TYPE_CHECKING:
    from genekb.annotation.diff import Diff
    from genekb.api.changes import Changes
    from genekb.cli.screen import Screen

_WORST = 20


def diff(
    context: Context,
    old: Annotated[str, Argument(help="A release (v24, ensembl-110, gdc-v22) or a file.")],
    new: Annotated[str, Argument(help="The release or file to move to.")],
    genes: options.Genes = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    all: Annotated[bool, Option("--all", help="Also list the genes that did not change.")] = False,
    counting: options.Counting = None,
    tolerance: options.Tolerance = 0,
    html: options.Html = None,
    fail_on: Annotated[
        list[str] | None,
        Option(
            metavar="CHANGES",
            help="Exit 1 if a gene has one of these changes, or cannot be checked for it: any, "
            "major, length, overlap, count, added, retired, renamed, retyped. Separate them by "
            "commas.",
        ),
    ] = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Report what changes between two annotations, the worst genes first.

    Example: `genekb diff v24 v44 --genes panel.txt --html report.html`
    """
    present.run(api.diff, context, lambda screen, answer: _draw(screen, answer, all))


def _draw(screen: "Screen", answer: "Changes", everything: bool) -> None:
    from genekb.cli.screen import MOST_ROWS

    found = answer.diff
    rows = found.rows(everything)
    most = MOST_ROWS if found.is_panel or everything else _WORST
    columns = ["symbol", "gene_id", "change", "old length", "new length"]
    if found.tally.count_assessed:
        columns += ["count ×", "FPKM ×", "because of", "neighbours"]
    else:
        columns += ["FPKM × at equal counts", *["neighbours"] * bool(found.tally.overlap_assessed)]
    cells = (_cells(row, found) for row in records(rows.limit(most)))
    screen.say(*answer.summary)
    screen.table(columns, ([row.get(column, "") for column in columns] for row in cells))
    if (hidden := len(rows) - most) > 0:
        screen.say(f"… and {hidden:,} more. --html FILE or -o FILE gives them all.", style="dim")


def _cells(row: SimpleNamespace, found: "Diff") -> dict[str, object]:
    renamed = f"was {row.old_symbol or 'unnamed'}" if row.new_symbol else "now unnamed"
    cells = {
        "symbol": row.symbol or (row.gene_id is None and row.input) or "",
        "gene_id": row.gene_id or "",
        "change": row.change.replace("renamed", renamed),
    }
    if row.successor:
        cells["change"] += f", now {' and '.join(found.called(row.successor, row.symbol))}"
    if row.presence != "kept":
        new_length = row.new_length or row.successor_length
        return cells | {"old length": row.old_length or "", "new length": new_length or ""}
    neighbours = None
    if row.overlap_changed is not None:
        neighbours = [f"+{name}" for name in found.called(row.gained_partners, row.symbol)]
        neighbours += [f"−{name}" for name in found.called(row.lost_partners, row.symbol)]
    return cells | {
        "old length": row.old_length,
        "new length": row.new_length,
        "count ×": row.count_factor,
        "FPKM ×": row.fpkm_factor,
        "FPKM × at equal counts": row.fpkm_factor,
        "because of": cause(row),
        "neighbours": neighbours,
    }
