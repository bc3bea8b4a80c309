"""Scoring samples, and judging a panel's scores."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, Unpack

import pandas as pd

from genekb import prose, tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin, choice
from genekb.errors import GenekbError
from genekb.expression import Reading, read_expression
from genekb.folders import FilePath
from genekb.methods.directed_sets import Direction
from genekb.methods.panel_evaluation import group_separation
from genekb.methods.ranks import Ties
from genekb.methods.scale import Scale
from genekb.methods.stingscore import STABLE_GENES, Form
from genekb.scoring import rank_based
from genekb.scoring.groups import read_groups, separation_sentences
from genekb.scoring.sets import Sets, read_sets
from genekb.signatures.finding import defined_signatures
from genekb.signatures.scoring import score_table
from genekb.signatures.signature import Model


class Method(StrEnum):
    SINGSCORE = "singscore"
    STINGSCORE = "stingscore"


@Twin
def score(
    matrix: tables.Source,
    signatures: Sets,
    *,
    method: str | None = None,
    down: "tables.Source | Iterable[str] | None" = None,
    direction: Direction = "up",
    pair: bool = False,
    stable_genes: "tables.Source | Iterable[str] | None" = None,
    scale: Scale | None = None,
    ties: Ties = "min",
    form: Form = "package",
    centred: bool = True,
    dispersion: bool = False,
    permutations: int = 0,
    seed: int = 0,
    groups: "tables.Source | None" = None,
    group_column: str | None = None,
    case: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Answer:
    """A row for each signature in each sample. A score that cannot be had has a `reason`.

    `signatures` is a file, lists by name, or the name of a loaded collection or set. The method is
    singscore, or stingscore if `stable_genes` are given. With `groups`, `attrs["separation"]` holds
    each signature's t-test and AUROC. A signature with a model is scored by that, with `high_risk`.
    """
    chosen = choice(Method, method or ("singscore" if stable_genes is None else "stingscore"))
    if stable_genes is not None and chosen != Method.STINGSCORE:
        raise GenekbError(f"{chosen} uses no stable genes. Give --method stingscore.")
    con = warehouse.read(db)
    defined = defined_signatures(con, signatures)
    if defined and (model := defined[0].model) is not Model.GENE_LIST:
        if method or down is not None or stable_genes is not None or permutations or dispersion:
            raise GenekbError(
                f"{defined[0].name} is scored by its own model, {model}. Leave out --method and "
                "the other options of singscore and stingscore."
            )
        table, notes = score_table(con, defined[0], read_expression(con, matrix, **reading), scale)
        return _scored(table, model, notes, groups, group_column, case, html)
    sets = read_sets(con, signatures, down=down, direction=direction, pair=pair)
    usual = STABLE_GENES if chosen == Method.STINGSCORE else ()
    stable = usual if stable_genes is None else tables.read_typed_genes(stable_genes)
    scorer = rank_based.prepare(con, read_expression(con, matrix, **reading), sets, stable, scale)
    options: dict[str, Any] = {
        "centred": centred,
        "dispersion": dispersion,
        "permutations": permutations,
        "seed": seed,
    }
    if chosen == Method.STINGSCORE:
        scores = scorer.stingscore(form, **options)
    else:
        scores = scorer.singscore(ties, **options)
    notes = [*scorer.notes, *scores.notes, *scorer.coverage_notes(scores)]
    notes += [note for signature in defined for note in signature.notes()]
    return _scored(scores.long(), chosen, notes, groups, group_column, case, html)


def _scored(
    table: pd.DataFrame,
    method: str,
    notes: list[str],
    groups: "tables.Source | None",
    group_column: str | None,
    case: str | None,
    html: FilePath | None,
) -> Answer:
    """What follows any method, from its table of `sample`, `signature` and `score`."""
    samples, signatures = (pd.Index(table[name].unique().tolist()) for name in table.columns[:2])
    scored = f"{prose.count(len(samples), 'sample')} against "
    summary = [f"Scored {scored}{prose.count(len(signatures), 'signature')} by {method}."]
    if unscored := int(table["score"].isna().sum()):
        summary.append(f"{unscored:,} of {len(table):,} scores are missing; see `reason`.")
    facts, separation = {}, None
    if groups is not None:
        labels = read_groups(groups, samples, group_column)
        table.insert(3, "group", labels.loc[table["sample"]].to_numpy())
        wide = table.pivot(index="signature", columns="sample", values="score")
        separation = group_separation(wide, labels, case)
        summary += separation_sentences(separation)
        plain = separation.reset_index().astype(object)
        facts["separation"] = plain.where(plain.notna(), None).to_dict("records")
    if html:
        from genekb.site.score_reports import write_score_report

        write_score_report(html, table, separation, summary, notes)
    return Answer(table, summary, notes, facts)
