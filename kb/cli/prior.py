"""`genekb prior check`, `build`, `evaluate`, `modules` and `recurrence`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from genekb import api
from genekb.cli import options
from genekb.cli.present import run
from genekb.prior import MAX_FDR, MIN_LOG2FC, PUBLISHED, FoldScale, Shown

if TYPE_CHECKING:
    from genekb.answer import Answer
    from genekb.cli.screen import Screen

_SHOWN_ROWS = 20


def _reading(help: str, metavar: str | None = "COLUMN") -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="Reading the table")


def _matrices(help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel="Studies given as matrices")


Prior = Annotated[str, Option(metavar="NAME", help="The published prior, or one that you built.")]
Lfc = Annotated[float, Option(help="A hit has a |log2 fold change| above this.")]
Fdr = Annotated[float, Option(help="A hit has an FDR below this.")]
Studies = Annotated[
    list[str] | None,
    Argument(metavar="[FILE]...", help="DE tables, gene lists, GMT files or matrices of 0 and 1."),
]
EachContrast = Annotated[
    bool, Option("--each-contrast", help="Count every contrast of a table, not only its first.")
]


def check(
    context: Context,
    file: Annotated[
        str,
        Argument(help="A DESeq2, edgeR, limma, Seurat or GEO2R table, a list, or a set's name."),
    ],
    lfc: Lfc = MIN_LOG2FC,
    fdr: Fdr = MAX_FDR,
    prior: Prior = PUBLISHED,
    background: Annotated[
        str | None, Option(metavar="FILE", help="The tested genes, where FILE has only the hits.")
    ] = None,
    contrast: Annotated[str | None, Option(help="Only this contrast or cluster.")] = None,
    show: Annotated[
        Shown, Option(help="The table: hits, each contrast, enriched sets or similar studies.")
    ] = Shown.HITS,
    column: options.Column = None,
    sheet: options.Sheet = None,
    lfc_column: Annotated[str | None, _reading("The column of fold changes.")] = None,
    fdr_column: Annotated[str | None, _reading("The column of adjusted p-values.")] = None,
    contrast_column: Annotated[str | None, _reading("The column that names contrasts.")] = None,
    fold_scale: Annotated[
        FoldScale | None, _reading("How fold changes are written, if their name misleads.", None)
    ] = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Tell how much of a hit list could have been guessed, and which hits are a surprise.

    Example: `genekb prior check deseq2_results.csv --lfc 1 --html report.html`
    """
    run(api.prior_check, context, _draw_check if show == Shown.HITS else None)


def _draw_check(screen: "Screen", answer: "Answer") -> None:
    screen.say(*answer.summary)
    columns = "coalesce(symbol, input) as symbol, log2fc, fdr, prior, hit_count as studies, verdict"
    hits: Any = answer.table
    several = "contrast, " if "contrast" not in answer.facts else ""
    has_figures = hits.filter("coalesce(log2fc, fdr) is not null").limit(1).fetchall()
    shown = hits.select(several + columns)
    screen.relation(shown if has_figures else shown.select("* exclude (log2fc, fdr)"), _SHOWN_ROWS)


def build(
    context: Context,
    name: Annotated[str, Option(help="The name to save it under.")],
    files: Studies = None,
    universe: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="The genes to rank, or a prior's name; else those that all studies measured.",
        ),
    ] = None,
    lfc: Lfc = MIN_LOG2FC,
    fdr: Fdr = MAX_FDR,
    each_contrast: EachContrast = False,
    column: options.Column = None,
    matrix: Annotated[
        list[str] | None, _matrices("A study's expression matrix; repeat it.", metavar="FILE")
    ] = None,
    groups: Annotated[
        list[str] | None, _matrices("One sample sheet for all, or one for each.", metavar="FILE")
    ] = None,
    group_column: Annotated[
        list[str] | None, _matrices("The sheet's column of groups: one for all, or one for each.")
    ] = None,
    scale: Annotated[
        list[str] | None,
        _matrices(
            "What the numbers are: one for all, or one for each.", metavar="counts|linear|log"
        ),
    ] = None,
    single_cell: Annotated[
        bool, _matrices("The columns are counts of cells: use the Wilcoxon test.", "--single-cell")
    ] = False,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Build a prior from your own studies, and save it under a name.

    Example: `genekb prior build results/*.csv --name our-lab`
    """
    run(api.prior_build, context)


def evaluate(
    context: Context,
    prior: Prior = PUBLISHED,
    property: Annotated[
        list[str] | None, Option(metavar="FILE", help="A rival: a table of genes and numbers.")
    ] = None,
    set: Annotated[
        list[str] | None, Option(metavar="NAME", help="A rival: a loaded gene set.")
    ] = None,
    groups: Annotated[
        str | None, Option(metavar="FILE", help="A table of studies and their subgroups.")
    ] = None,
    group_column: Annotated[str | None, Option(help="That table's column of subgroups.")] = None,
    clusters: Annotated[
        int | None, Option(help="Also make this many subgroups, by clustering the hit lists.")
    ] = None,
    min_studies: Annotated[int, Option(min=2, help="The fewest studies in a subgroup.")] = 2,
    per_study: Annotated[
        bool, Option("--per-study", help="Give each predictor's AUROC in each study.")
    ] = False,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Measure how well a prior predicts its own studies, beside rival predictors.

    Example: `genekb prior evaluate --property gc_content.tsv`
    """
    run(api.prior_evaluate, context)


def modules(
    context: Context,
    matrices: Annotated[
        list[str], Argument(metavar="MATRIX...", help="Expression of all genes, one file a cohort.")
    ],
    prior: Prior = PUBLISHED,
    top: Annotated[float, Option(help="The share of the prior's genes to take.")] = 0.01,
    neighbours: Annotated[int, Option(help="How many nearest genes each is joined to.")] = 10,
    seed: Annotated[int, Option(min=0, help="For the folds of neighbour voting.")] = 0,
    per_gene: Annotated[bool, Option("--per-gene", help="Give a row for each gene.")] = False,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Find the co-expression modules of the most generic genes.

    Example: `genekb prior modules luad.tsv lusc.tsv --html modules.html`
    """
    run(api.prior_modules, context)


def recurrence(
    context: Context,
    files: Studies = None,
    study: Annotated[
        list[str] | None, Option(metavar="NAMES", help="Studies of the prior, as GSE1,GSE2.")
    ] = None,
    matching: Annotated[
        str | None, Option(metavar="WORDS", help="Those whose description has all these words.")
    ] = None,
    prior: Prior = PUBLISHED,
    lfc: Lfc = MIN_LOG2FC,
    fdr: Fdr = MAX_FDR,
    each_contrast: EachContrast = False,
    column: options.Column = None,
    html: options.Html = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Count each gene's hits in one condition's studies, beside its prior.

    Example: `genekb prior recurrence cohort1.csv cohort2.csv --study GSE18842,GSE19804`
    """
    run(api.prior_recurrence, context)
