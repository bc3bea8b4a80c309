"""`genekb ingest signature` and `genekb signature list`."""

from typing import Annotated

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import options
from genekb.cli.present import run


def ingest_signature(
    context: Context,
    source: Annotated[
        str,
        Argument(
            metavar="FILE", help="A signature file, a gene list, a GMT file or a catalogue name."
        ),
    ],
    name: Annotated[str | None, Option(help="The name to load it under; else its own.")] = None,
    set_name: options.SetName = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Load a signature, to use it by name and in SQL.

    Example: `genekb ingest signature my-pairs.toml`
    """
    run(api.ingest_signature, context, lambda screen, answer: screen.say(*answer.summary))


def signature_list(
    context: Context,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """List the loaded signatures and the catalogue of published gene lists.

    Example: `genekb signature list`
    """
    run(api.signature_list, context)
