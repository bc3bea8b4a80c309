"""`genekb refgenes` and `genekb stability`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import matrix_options, options
from genekb.cli.present import run
from genekb.stability.refgenes import Level

if TYPE_CHECKING:
    from genekb.answer import Answer
    from genekb.cli.screen import Screen

_EACH = "Once for all the matrices, or once for each in turn"

Ranking = Annotated[
    str | None, Option(help="A loaded ranking; else carcinoma, or without it the starter's.")
]
Lengths = Annotated[
    str | None,
    Option(metavar="FILE", help="For counts: genes and a column `length`; else a release's."),
]


def refgenes(
    context: Context,
    ranking: Ranking = None,
    dataset: Annotated[
        list[str] | None,
        Option(help="Rank on this dataset instead, such as GTEx or 'sorted blood'. Repeatable."),
    ] = None,
    level: Annotated[
        Level,
        Option(help="A third of the range of expression, or spread over it as stingscore needs."),
    ] = Level.ANY,
    count: Annotated[int, Option("--count", "-n", help="How many candidates.")] = 10,
    strict: Annotated[
        bool, Option("--strict", help="Only genes with a low DE prior and a steady annotation.")
    ] = False,
    genes: Annotated[
        str | None, Option(help="Also show where your present genes stand: A,B,C or a file.")
    ] = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Choose reference genes for qPCR or a panel.

    Example: `genekb refgenes --level high --genes GAPDH,ACTB`
    """
    run(api.refgenes, context, _draw_refgenes)


def _draw_refgenes(screen: "Screen", answer: "Answer") -> None:
    genes: Any = answer.table
    screen.say(*answer.summary)
    shown = """
        coalesce(symbol, gene_id) as symbol,
        stability_rank as rank,
        array_to_string(regexp_extract_all(dataset_ranks, '([0-9.]+)(;|$)', 1), ', ') as by_dataset,
        expression_level as level,
        de_prior,
        is_steady
    """
    screen.relation(genes.select(shown))
    screen.say("-o FILE adds the datasets' names, and exons for primers.", style="dim")


def rank(
    context: Context,
    matrices: Annotated[list[str], Argument(help="One matrix for each dataset.")],
    name: Annotated[str | None, Option(help="Save the ranking under this name.")] = None,
    replace: options.Replace = False,
    scale: Annotated[
        list[str] | None,
        Option(
            metavar="counts|linear|log|log-ratio",
            help="What the numbers are; TPM and FPKM are linear. Needed where they do not tell.",
            rich_help_panel=_EACH,
        ),
    ] = None,
    release: Annotated[
        list[str] | None,
        Option(help="The release that it was made with, for lengths.", rich_help_panel=_EACH),
    ] = None,
    groups: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A sheet of samples' tissues, for F.", rich_help_panel=_EACH),
    ] = None,
    group_column: Annotated[
        list[str] | None, Option(help="The sheet's column of tissues.", rich_help_panel=_EACH)
    ] = None,
    lengths: Lengths = None,
    threshold: Annotated[
        float, Option(help="Drop genes below this log2 abundance in over half of the samples.")
    ] = 1,
    max_missing: Annotated[
        float, Option(help="Drop genes missing in more than this share of the samples.")
    ] = 0,
    repeats: matrix_options.Repeats = "mean",
    samples_in_rows: matrix_options.SamplesInRows = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Rank genes by their stability in your own datasets.

    Example: `genekb stability rank tumours.tsv cell_lines.tsv --name lung`
    """
    run(api.stability_rank, context)


def genorm(
    context: Context,
    matrix: matrix_options.Matrix,
    genes: Annotated[
        str | None, Option(help="The candidates, as A,B,C or a file; else every gene.")
    ] = None,
    ranking: Annotated[
        list[str] | None, Option(help="Compare lists instead: this ranking's. May be repeated.")
    ] = None,
    lists: Annotated[
        str | None, Option(metavar="FILE", help="Compare lists instead: these, each best first.")
    ] = None,
    groups: matrix_options.Groups = None,
    group_column: matrix_options.GroupColumn = None,
    case: matrix_options.Case = None,
    scale: matrix_options.Scale = None,
    release: matrix_options.Release = None,
    repeats: matrix_options.Repeats = "mean",
    values: matrix_options.Values = None,
    samples_in_rows: matrix_options.SamplesInRows = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Check reference genes on your own samples: which are best, and how many you need.

    Example: `genekb stability genorm ct.xlsx --html genorm.html`
    """
    run(api.stability_genorm, context)


def consistency(
    context: Context,
    matrix: matrix_options.Matrix,
    ranking: Ranking = None,
    top: Annotated[int, Option(help="How many of its most stable genes.")] = 5,
    genes: Annotated[
        str | None, Option(help="Your own order instead, the lowest first: A,B,C or a file.")
    ] = None,
    by_size: Annotated[
        bool, Option("--by-size", help="Give the median and quartiles for the top 5 to 30.")
    ] = False,
    lengths: Lengths = None,
    scale: matrix_options.Scale = None,
    release: matrix_options.Release = None,
    repeats: matrix_options.Repeats = "apart",
    values: matrix_options.Values = None,
    samples_in_rows: matrix_options.SamplesInRows = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Check that stable genes keep their expected order of expression, as stingscore assumes.

    Example: `genekb stability consistency tpm.tsv --top 7`
    """
    run(api.stability_consistency, context)


def sets(
    context: Context,
    sets: Annotated[
        str | None,
        Argument(help="A file of sets or a loaded collection; else all that are loaded."),
    ] = None,
    ranking: Ranking = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Order gene sets by the stability of their genes.

    Example: `genekb stability sets hallmark`
    """
    run(api.stability_sets, context)
