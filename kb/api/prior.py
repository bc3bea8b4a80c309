"""The DE prior. Each twin imports its own analysis, so that `prior_check` stays quick."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from genekb import prose, tables, warehouse
from genekb.answer import Answer
from genekb.api.repeated import for_each, several
from genekb.api.twin import Twin, choice
from genekb.errors import GenekbError
from genekb.folders import FilePath
from genekb.prior import (
    MAX_FDR,
    MIN_LOG2FC,
    PUBLISHED,
    FoldScale,
    Shown,
    check,
    check_words,
    loaded,
)
from genekb.prior.contrasts import Contrast, Reading, listed, read_contrasts
from genekb.prior.rows import relation
from genekb.prior.universe import Universe, resolve
from genekb.signatures.finding import defined_signatures
from genekb.sources import Provenance
from genekb.tables.source import stem
from genekb.warehouse import Connection

if TYPE_CHECKING:
    from genekb.methods.scale import Scale

Genes: TypeAlias = "tables.Source | Iterable[str]"
Files: TypeAlias = "tables.Source | Sequence[tables.Source] | None"


@Twin
def prior_check(
    file: Genes,
    *,
    lfc: float = MIN_LOG2FC,
    fdr: float = MAX_FDR,
    prior: str = PUBLISHED,
    background: "Genes | None" = None,
    contrast: str | None = None,
    show: str = "hits",
    column: str | None = None,
    sheet: str | None = None,
    lfc_column: str | None = None,
    fdr_column: str | None = None,
    contrast_column: str | None = None,
    fold_scale: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """The hits of a DE table or list, the most surprising first; `attrs["auroc"]` scores them all.

    `file` may also name a signature or a loaded set.
    `show` chooses another table: `contrasts`, enriched `sets` or similar `studies`.
    """
    shown = choice(Shown, show)
    scale = choice(FoldScale, fold_scale) if fold_scale else None
    reading = Reading(lfc, fdr, column, sheet, lfc_column, fdr_column, contrast_column, scale)
    con = warehouse.read(db)
    used = loaded.load(con, prior)
    defined = [listed(one.name, list(one.genes)) for one in defined_signatures(con, file)]
    contrasts = _named(defined or read_contrasts(file, reading), contrast)
    tested = None if background is None else tables.read_genes(background)
    checked = check.check(used, contrasts, tested)
    notes = check_words.notes(used, checked)
    if html:
        from genekb.site.prior_reports import write_check_report

        write_check_report(html, used, checked, notes)
    listings: dict[Shown, tuple[Any, Sequence[Any]]] = {
        Shown.HITS: (check.Hit, [row for one in checked for row in one.hits]),
        Shown.CONTRASTS: (check.Score, [one.score for one in checked]),
        Shown.SETS: (check.EnrichedSet, [row for one in checked for row in one.sets]),
        Shown.STUDIES: (check.SimilarStudy, [row for one in checked for row in one.studies]),
    }
    summary, facts = check_words.summary(used, checked), check_words.facts(used, checked)
    return Answer(relation(con, *listings[shown]), summary, notes, facts)


def _named(contrasts: list[Contrast], name: str | None) -> list[Contrast]:
    """`3` is enough for `cluster 3`."""
    if name is None:
        return contrasts
    chosen = [one for one in contrasts if f" {one.name}".casefold().endswith(f" {name}".casefold())]
    if not chosen:
        held = prose.series([one.name for one in contrasts], 20)
        raise GenekbError(f"The file has no contrast {name}. It has {held}.")
    fewest = min(one.name.count(" ") for one in chosen)  # T cell is not CD4 T cell
    return [one for one in chosen if one.name.count(" ") == fewest]


@Twin
def prior_build(
    files: Files = None,
    *,
    name: str,
    universe: "Genes | None" = None,
    matrix: Files = None,
    groups: Files = None,
    group_column: str | Sequence[str] | None = None,
    scale: "Scale | Sequence[Scale] | None" = None,
    single_cell: bool = False,
    lfc: float = MIN_LOG2FC,
    fdr: float = MAX_FDR,
    each_contrast: bool = False,
    column: str | None = None,
    replace: bool = False,
    db: FilePath | None = None,
) -> Answer:
    """Save a prior from hit lists, DE tables and matrices. One row tells of each study in it.

    `groups`, `group_column` and `scale` are each one for all the matrices, or one for each.
    """
    from genekb.prior import build

    tabled, matrices = several(files), several(matrix)
    if not name.strip() or name.startswith(PUBLISHED):
        raise GenekbError(f"Give the prior a name of its own: {PUBLISHED} is the published one.")
    if not (tabled or matrices):
        raise GenekbError("Give hit lists or DE tables, or matrices with --matrix and --groups.")
    if bool(matrices) != bool(several(groups)):
        raise GenekbError("--matrix and --groups go together: a matrix, and its sample sheet.")
    reading = Reading(lfc, fdr, column)
    contrasts = _read_all(tabled, reading)
    own = for_each(len(matrices), groups=groups, group_column=group_column, scale=scale)
    with warehouse.write(db, from_starter=True) as con:
        for values, options in zip(matrices, own, strict=True):
            from genekb.prior.matrices import largest_contrast

            contrasts.append([largest_contrast(con, values, single_cell, reading, **options)])
        studies = build.gather(con, contrasts, each_contrast)
        genes = build.shared_universe(studies) if universe is None else _universe(con, universe)
        origin = Provenance(prose.series([stem(file) for file in (*tabled, *matrices)]))
        summary, notes = build.build(con, name, studies, genes, origin, replace)
    query = "select study, sample_count, hit_count, auroc from de_study where prior_name = ?"
    return Answer(warehouse.read(db).sql(query, params=[name]), [summary], notes)


def _read_all(files: Sequence[tables.Source], reading: Reading) -> list[list[Contrast]]:
    return [read_contrasts(file, reading) for file in files]


def _universe(con: Connection, given: Genes) -> Universe:
    if isinstance(given, str) and given in loaded.prior_names(con):
        return loaded.load(con, given).universe
    return Universe.of(resolve(con, tables.read_genes(given)).values())


@Twin
def prior_evaluate(
    *,
    prior: str = PUBLISHED,
    property: Files = None,
    set: str | Sequence[str] | None = None,
    groups: "tables.Source | None" = None,
    group_column: str | None = None,
    clusters: int | None = None,
    min_studies: int = 2,
    per_study: bool = False,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """How well a prior and its rivals predict its studies: a row for each predictor.

    `property` is a table of genes and numbers, `set` a loaded set's name, and `groups` a table of
    studies and their groups. With `per_study` there is a row for each predictor and study.
    """
    from genekb.prior import evaluate

    con = warehouse.read(db)
    used = loaded.load(con, prior)
    predictors, notes = list(evaluate.own_predictors(used)), list(evaluate.NOTES)
    groupings = evaluate.groupings(used, groups, group_column)
    if clusters is not None:
        groupings["cluster"], note = evaluate.clusters(used, clusters)
        notes.append(note)
    for grouping, labels in groupings.items():
        predictors += evaluate.subgroup_predictors(used, grouping, labels, min_studies)
    predictors += evaluate.loaded_properties(used)
    for file in several(property):
        predictors += evaluate.file_properties(used, file)
    predictors += evaluate.set_predictors(used, several(set))
    results = list(map(evaluate.result, predictors))
    summary = evaluate.summary(used, results)
    if html:
        from genekb.site.prior_reports import write_evaluation_report

        write_evaluation_report(html, used, results, summary, notes)
    if per_study:
        table = relation(con, evaluate.StudyResult, evaluate.study_results(used, predictors))
    else:
        table = relation(con, evaluate.Result, results)
    return Answer(table, summary, notes, {"auroc": results[0].mean_auroc})


@Twin
def prior_modules(
    matrices: Files,
    *,
    prior: str = PUBLISHED,
    top: float = 0.01,
    neighbours: int = 10,
    seed: int = 0,
    per_gene: bool = False,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Co-expression modules of the `top` share of a prior's genes: a row for each, or each gene."""
    from genekb.prior import modules

    con = warehouse.read(db)
    found = modules.find_modules(loaded.load(con, prior), several(matrices), top, neighbours, seed)
    if html:
        from genekb.site.prior_reports import write_modules_report

        write_modules_report(html, found)
    if per_gene:
        return Answer(relation(con, modules.Member, found.members), found.summary, found.notes)
    return Answer(relation(con, modules.Module, found.modules), found.summary, found.notes)


@Twin
def prior_recurrence(
    files: Files = None,
    *,
    study: str | Sequence[str] | None = None,
    matching: str | None = None,
    prior: str = PUBLISHED,
    lfc: float = MIN_LOG2FC,
    fdr: float = MAX_FDR,
    each_contrast: bool = False,
    column: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """In how many of a condition's studies each gene is a hit, beside its prior.

    The studies are your `files`, and those of the prior that `study` names or `matching` describes.
    """
    from genekb.prior import build, recurrence

    con = warehouse.read(db)
    used = loaded.load(con, prior)
    named = [name.strip() for names in several(study) for name in names.split(",")]
    own = build.gather(con, _read_all(several(files), Reading(lfc, fdr, column)), each_contrast)
    chosen = recurrence.chosen_studies(used, named, matching)
    found = recurrence.recurrence(used, chosen, own)
    notes = [*own.notes, *recurrence.described(used, chosen if matching else []), used.limits]
    if html:
        from genekb.site.prior_reports import write_recurrence_report

        write_recurrence_report(html, found, notes)
    table = relation(con, recurrence.Recurrent, found.genes)
    return Answer(table, found.summary(), notes, {"studies": found.study_names})
