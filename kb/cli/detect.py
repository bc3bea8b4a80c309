"""`genekb detect`."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Context

from genekb import api
from genekb.answer import Answer
from genekb.cli import options, present
from genekb.warehouse import Relation

if TYPE_CHECKING:
    from genekb.cli.screen import Screen


def detect(
    context: Context,
    genes: Annotated[
        str, Argument(metavar="FILE", help="A matrix, table or list of genes; - reads a pipe.")
    ],
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Tell which release made a file, from its gene ids or symbols.

    Example: `genekb detect counts.tsv`
    """
    present.run(api.detect, context, _draw)


def _draw(screen: "Screen", answer: Answer) -> None:
    screen.say(*answer.summary)
    screen.relation(
        cast(Relation, answer.table).select(
            'release, fit, matched, mismatched, telling_genes[:2] as "such as"'
        )
    )
