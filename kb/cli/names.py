"""`genekb resolve` and `genekb ingest hgnc`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import options
from genekb.cli.present import run, show

if TYPE_CHECKING:
    from genekb.answer import Answer
    from genekb.cli.screen import Screen
    from genekb.warehouse import Relation


def resolve(
    context: Context,
    genes: Annotated[
        str, Argument(metavar="GENES", help="A,B,C, or a list, table or matrix; - reads a pipe.")
    ],
    release: Annotated[
        str | None,
        Option("--release", "--from", help="The release that the symbols come from, if known."),
    ] = None,
    to: Annotated[
        str | None, Option(metavar="RELEASE", help="Give this release's ids and symbols.")
    ] = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Find the gene of each name: ids, old symbols, aliases, or dates that once were symbols.

    Example: `genekb resolve signature.txt`
    """
    run(api.resolve, context, _draw)


def _draw(screen: "Screen", answer: "Answer") -> None:
    screen.say(*answer.summary)
    screen.relation(
        cast("Relation", answer.table).select("""
            input, gene_id, symbol, status,
            concat_ws(
                '; ',
                nullif(array_to_string(candidates[:4], ' or '), ''),
                nullif(array_to_string(near_spellings, ' or '), '') || '?',
                'now ' || nullif(array_to_string(successors, ' + '), ''),
                succession || ' after ' || last_seen || ', by ' || evidence,
                case when succession is null then 'retired after ' || last_seen end,
                'also names ' || nullif(array_to_string(others[:2], ', '), '')
            ) as detail
        """)
    )


def ingest_hgnc(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="hgnc_complete_set.txt and, if you like, withdrawn.txt."),
    ],
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Load HGNC's approved, previous and alias symbols.

    Example: `genekb ingest hgnc hgnc_complete_set.txt withdrawn.txt`
    """
    answer = api.ingest_hgnc.answer(*files, replace=replace, db=db)
    show(answer, format, output, lambda screen: screen.say(*answer.summary))
