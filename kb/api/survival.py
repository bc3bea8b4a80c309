"""Discovering signatures, and validating them against survival."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from genekb import prose, releases, tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin, choice
from genekb.errors import GenekbError
from genekb.expression import Reading, read_expression
from genekb.folders import FilePath
from genekb.methods.pair_cross_validation import cross_validate
from genekb.methods.pair_discovery import Recipe, discover
from genekb.methods.risk_sets import EventTies
from genekb.methods.scale import Scale
from genekb.signatures import discovery, validation
from genekb.signatures.candidates import Steadiness, steady_genes
from genekb.signatures.file import write_signature
from genekb.signatures.finding import Named, find_signature
from genekb.signatures.patients import Outcome, read_patients
from genekb.signatures.scoring import require_model, score_expression
from genekb.signatures.versions import Scales, as_list


@Twin
def signature_validate(
    signature: Named,
    matrix: "tables.Source",
    samples: "tables.Source",
    *,
    time: str | None = None,
    event: str | None = None,
    where: str | Sequence[str] | None = None,
    horizon: float | None = None,
    adjust: str | Sequence[str] | None = None,
    ties: EventTies = "efron",
    scale: Scale | None = None,
    table: str = "summary",
    html: FilePath | None = None,
    db: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Answer:
    """Kaplan-Meier curves, log-rank, C-index, time-dependent ROC and Cox for a frozen signature.

    `adjust` defaults to age, sex and stage, and `horizon` to five years. `table` is summary,
    groups, cox, curves, roc or patients.
    """
    part, con = choice(validation.Part, table), warehouse.read(db)
    named = find_signature(con, signature)
    require_model(named)
    expression = read_expression(con, matrix, **reading)
    patients = read_patients(samples, expression.values.columns, Outcome(time, event, where))
    cohort = replace(expression, values=expression.values[patients.selected])
    scored = score_expression(con, named, cohort, scale)
    calls = validation.scored_patients(patients, scored)
    adjusted = None if adjust is None else as_list(adjust)
    covariates, read_as = validation.read_covariates(patients, adjusted)
    found = validation.Validation(
        calls,
        covariates.loc[calls.index],
        patients.five_years() if horizon is None else horizon,
        patients.unit,
        rising=not (named.cutoff and named.cutoff.operator.startswith("<")),
        ties=ties,
    )
    summary, rows = list(found.summary(named.name)), found.table(part)
    notes = [*expression.notes, *scored.notes, *patients.notes, *read_as, *found.notes()]
    if unscored := len(patients.follow_up) - len(calls):
        notes.append(f"Dropped {prose.count(unscored, 'patient')} with no score.")
    if html:
        from genekb.site.survival_report import write_validation_report

        write_validation_report(html, named, found, summary, notes)
    return Answer(rows, summary, notes, found.figures)


@Twin
def signature_discover(
    cohorts: "Sequence[tables.Source]",
    *,
    save: FilePath | None = None,
    time: str | None = None,
    event: str | None = None,
    where: str | Sequence[str] | None = None,
    cohort_column: str | None = None,
    horizon: float | None = None,
    candidates: "tables.Source | Iterable[str] | None" = None,
    first: str | None = None,
    last: str | None = None,
    counting: str | None = None,
    length_tolerance: float | None = None,
    any_gene: bool = False,
    seed_p: float = 0.05,
    pair_fdr: float = 0.05,
    max_seeds: int = 100,
    folds: int = 5,
    seed: int = 0,
    release: str | None = None,
    scale: Scales = None,
    repeats: str = "apart",
    table: str = "pairs",
    html: FilePath | None = None,
    db: FilePath | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Answer:
    """Find a signature of gene pairs. `cohorts` lists each matrix, then its sample sheet.

    `save` writes the signature file. `attrs["found"]` says whether there is a signature. `table`
    is pairs, genes, steps, folds or patients. `on_progress` is told the searches done, and all.
    """
    part, con = choice(discovery.Part, table), warehouse.read(db)
    if save:
        _check_target(Path(save))
    outcome = Outcome(time, event, where)
    read, notes = discovery.read_cohorts(con, cohorts, outcome, scale, repeats, release)
    measured = discovery.measured_genes(read)
    if candidates is not None:
        allowed = read[0].expression.labels(con, tables.read_genes(candidates))
        measured = measured.intersection(pd.Index(list(allowed.values())))
    mode = releases.counting_for(counting, release)
    rule = Steadiness(first, last, mode, length_tolerance, any_gene)
    genes, filtered = steady_genes(con, measured, rule)
    training = discovery.pooled(read, genes, cohort_column)
    if horizon is None and (horizon := read[0].patients.five_years()) is None:
        raise GenekbError(
            "The cut-off is chosen at five years, but the time column's name tells no unit. "
            "Give that time with --horizon, such as 60 for months or 1826 for days."
        )
    recipe = Recipe(horizon, seed_p, pair_fdr, max_seeds)
    searches = folds + 1
    on_progress(0, searches)
    found, checked = discover(training, recipe), None
    if folds and found.cutoff:
        checked = cross_validate(training, recipe, folds, seed, lambda n: on_progress(n, searches))
    on_progress(searches, searches)
    symbols, unit = read[0].expression.genes["symbol"], read[0].patients.unit
    search = discovery.Search(training, recipe, found, checked, symbols, unit)
    summary, notes = list(search.summary()), [filtered, *search.notes(), *notes]
    trained_on = release and releases.canonical(release)
    signature = search.signature(Path(save or "pairs").stem, trained_on, filtered)
    if signature and save:
        write_signature(save, signature, read[0].expression.names)
        summary.append(f"Wrote {save}.")
    elif signature or save:
        notes.append(f"{save} was not written." if save else "--save FILE writes the signature.")
    if html:
        from genekb.site.survival_report import write_discovery_report

        write_discovery_report(html, search, summary, notes)
    return Answer(search.table(part), summary, notes, search.figures())


def _check_target(save: Path) -> None:
    """Fail before the search, rather than after it."""
    if not save.parent.is_dir() or save.is_dir():
        raise GenekbError(f"Cannot write {save}. Name a file in a folder that exists.")
