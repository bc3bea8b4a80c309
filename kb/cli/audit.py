"""`genekb audit` and `genekb signature impact`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import matrix_options, options
from genekb.cli.present import run

if TYPE_CHECKING:
    from genekb.api.auditing import Audited
    from genekb.cli.screen import Screen

To = Annotated[
    str | None, Option("--to", metavar="RELEASE", help="The release to move to; else the latest.")
]


def audit(
    context: Context,
    signature: Annotated[
        str, Argument(help="A signature file, gene list or GMT, a loaded set, or a catalogue name.")
    ],
    old: Annotated[
        str | None,
        Option("--from", metavar="RELEASE", help="The release in use; else the signature's own."),
    ] = None,
    new: To = None,
    counting: options.Counting = None,
    set_name: options.SetName = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    seed: Annotated[int, Option(min=0, help="For the random genes.")] = 0,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Find a signature's weak genes, by annotation history, stability and DE prior.

    Example: `genekb audit PAM50 --from v38 --to v44 --html audit.html`
    """
    run(api.audit, context, _draw)


def _draw(screen: "Screen", answer: "Audited") -> None:
    from genekb.cli.screen import MOST_ROWS

    screen.say(*answer.summary)
    weak = [(gene.called, by, why) for gene, by, why in answer.audit.reasons()]
    screen.table(["gene", "weak by", "why"], weak[:MOST_ROWS])
    more = f"… and {len(weak) - MOST_ROWS:,} more. " if len(weak) > MOST_ROWS else ""
    screen.say(f"{more}--html FILE or -o FILE gives every gene, with its figures.", style="dim")


def signature_impact(
    context: Context,
    signature: Annotated[str, Argument(help="A signature file, or a loaded signature.")],
    matrix: matrix_options.Matrix,
    old: Annotated[
        str, Option("--from", metavar="RELEASE", help="The release that made the matrix.")
    ],
    new: To = None,
    counting: options.Counting = None,
    scale: matrix_options.Scale = None,
    repeats: matrix_options.Repeats = "apart",
    values: matrix_options.Values = None,
    samples_in_rows: matrix_options.SamplesInRows = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Forecast which samples a new release moves to another score or class.

    Example: `genekb signature impact my-pairs.toml fpkm.tsv --from gdc-v22 --to gdc`
    """
    run(api.signature_impact, context)
