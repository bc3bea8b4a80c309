"""`genekb ingest gene-sets` and `genekb ingest flag`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import options
from genekb.cli.present import run


def ingest_gene_sets(
    context: Context,
    source: Annotated[
        Path,
        Argument(metavar="FILE", help="A GMT file, a table with a column of sets, or one list."),
    ],
    name: Annotated[str | None, Option(help="The collection's name; else the file's.")] = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Load a collection of gene sets.

    Example: `genekb ingest gene-sets c2.cp.reactome.symbols.gmt --name reactome`
    """
    run(api.ingest_gene_sets, context, lambda screen, answer: screen.say(*answer.summary))


def ingest_flag(
    context: Context,
    source: Annotated[
        Path, Argument(metavar="FILE", help="A list or table of the genes that carry the flag.")
    ],
    name: Annotated[str, Option(help="The flag. Set stability reports the one named `essential`.")],
    column: options.Column = None,
    sheet: options.Sheet = None,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Flag the genes of a list, such as DepMap's common essentials.

    Example: `genekb ingest flag CRISPRInferredCommonEssentials.csv --name essential`
    """
    run(api.ingest_flag, context, lambda screen, answer: screen.say(*answer.summary))
