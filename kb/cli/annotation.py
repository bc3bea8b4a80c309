"""`genekb conflicts` and `genekb lengths`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from genekb import api
from genekb.annotation.conflicts import Conflicts, Per
from genekb.annotation.lengths import Definition
from genekb.cli import options
from genekb.cli.present import run

if TYPE_CHECKING:
    from genekb.cli.screen import Screen


def conflicts(
    context: Context,
    first: Annotated[str, Argument(help="The window's first release.")],
    last: Annotated[str, Argument(help="Its last release.")],
    per: Annotated[
        Per | None,
        Option(help="A row for each gene (its class), step (cumulative shares) or class (fate)."),
    ] = None,
    until: Annotated[
        str | None, Option(help="Follow the classes to this release; else to the newest.")
    ] = None,
    counting: options.Counting = None,
    tolerance: options.Tolerance = 0,
    coding_partners: Annotated[
        bool, Option("--coding-partners", help="Count only protein-coding neighbours.")
    ] = False,
    status_only: Annotated[
        bool, Option("--status-only", help="Count only moves between some neighbours and none.")
    ] = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Count cumulative conflicts, and class coding genes G1–G4, over a window of releases.

    Example: `genekb conflicts v20 v25 --until v30`
    """
    run(api.conflicts, context, None if per else _draw)


def _draw(screen: "Screen", answer: Conflicts) -> None:
    window = answer.window
    screen.say(*answer.summary)
    screen.relation(
        window.table(Per.STEP).select("""
            old_release || ' → ' || new_release as step,
            100 * length_share as "length %", 100 * length_cumulative as "so far",
            100 * overlap_share as "overlap %", 100 * overlap_cumulative as "so far "
        """)
    )
    if window.until != window.releases[-1]:
        screen.heading(f"Conflicts from {window.releases[-1]} to {window.until}, by class")
        screen.relation(window.table(Per.CLASS).filter("class is not null"))


def lengths(
    context: Context,
    release: Annotated[str, Argument(help="The release, or the GTF, that reads were counted on.")],
    definition: Annotated[
        Definition | None,
        Option(
            help="The union of all or of basic exons, one transcript's length, or GTEx's collapsed "
            "model. The union, unless the release is named after GTEx."
        ),
    ] = None,
    genes: options.Genes = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """List the gene lengths that match a release's counts.

    Example: `genekb lengths v44 --genes counts.tsv -o lengths.tsv`
    """
    run(api.lengths, context)
