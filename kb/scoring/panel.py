"""stingscore, as a panel would give it, beside singscore on the whole transcriptome."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import pandas as pd

from genekb import prose
from genekb.answers.answer import Answer
from genekb.methods.choices import Direction
from genekb.methods.scoring import reference_choice
from genekb.methods.scoring.panel_evaluation import group_separation, panel_range, score_agreement
from genekb.scoring.rank_based import Scorer

MOST_TARGETS = 800  # what one NanoString panel holds
FEWEST_SAMPLES = 20
_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class PanelComparison(Answer):
    """How well a panel does, and what is on it.

    Attributes:
        scores: Signatures × samples, by singscore and by stingscore with the panel's references.
            Samples that helped to choose the references are left out.
        members: By label, each gene's `name`, `role`, `signatures`, `direction` and `level`, and
            whether stingscore ranks against it (`is_reference`).
    """

    table: pd.DataFrame
    scores: dict[str, pd.DataFrame]
    members: pd.DataFrame
    groups: pd.Series | None


@dataclass(frozen=True)
class Choice:
    """A scorer with the chosen references, and the samples that had no part in choosing them."""

    scorer: Scorer
    held_out: pd.Index


class NoChoiceError(Exception):
    """Why no references can be chosen. The usual ones are then tested alone."""


def choose(scorer: Scorer, candidates: dict[str, str], count: int) -> Choice:
    """`candidates` are the labels of stable genes, the most stable first, with their symbols."""
    targets = {gene for one in scorer.sets.values() for gene in one.genes}
    if len(targets) > MOST_TARGETS:
        raise NoChoiceError(f"{len(targets):,} targets are more than a panel's {MOST_TARGETS}")
    if scorer.scale == "log-ratio":
        raise NoChoiceError("ratios do not say which gene is the more expressed")
    if scorer.values.shape[1] < FEWEST_SAMPLES:
        raise NoChoiceError(f"choosing and testing them takes {FEWEST_SAMPLES} samples")
    choosing, held_out = reference_choice.split_samples(scorer.values.columns)
    values = scorer.values[choosing]
    singscores = replace(scorer, values=values).singscore().wide()
    if not singscores.std(axis=1).gt(0).any():
        raise NoChoiceError("there is no singscore to follow")
    usable = reference_choice.usable(values, [g for g in candidates if g not in targets])
    if len(usable) < count:
        raise NoChoiceError(
            f"the samples express {prose.count(len(usable), 'stable gene')}, and {count} are needed"
        )
    chosen = reference_choice.choose_references(values, scorer.sets, singscores, usable, count)
    names = {**scorer.names, **{gene: candidates[gene] for gene in chosen}}
    return Choice(replace(scorer, stable_genes=chosen, names=names), held_out)


def compare(
    scorer: Scorer, choice: Choice | None, groups: pd.Series | None, case: str | None
) -> PanelComparison:
    """The panel takes the chosen references if they do better than `scorer`'s own."""
    panel, whole = scorer.stingscore(), scorer.singscore()
    scores = {"stingscore": panel.wide(), "singscore": whole.wide()}
    table = score_agreement(*scores.values())
    table.insert(0, "genes_used", whole.coverage["measured"])
    notes = [*scorer.notes, *panel.notes, *whole.notes, *scorer.coverage_notes(whole)]
    if groups is not None:
        for method, wide in scores.items():
            tests = group_separation(wide, groups, case)
            table = table.join(tests[["auroc", "t", "p"]].add_prefix(f"{method}_"))
        notes.append(
            f"AUROC and t are for {tests['case'].iloc[0]} over {tests['control'].iloc[0]}."
        )
    table["reason"] = table.pop("reason")
    summary = [_agreement(table["pearson"].dropna(), _references(scorer))]
    if choice:
        tested = {method: wide[choice.held_out] for method, wide in scores.items()}
        chosen = tested | {"stingscore": choice.scorer.stingscore().wide()[choice.held_out]}
        table = table.join(_trial(choice, tested, chosen))
        is_better = not table["usual_pearson"].mean() >= table["chosen_pearson"].mean()
        summary = _outcome(table, scorer, choice, is_better)
        if is_better:
            scorer, scores = choice.scorer, chosen
    members = _members(scorer)
    return PanelComparison(
        table=table.reset_index(),
        summary=[*summary, *_beyond_the_references(members)],
        notes=notes,
        scores=scores,
        members=members,
        groups=None if groups is None else groups[scores["singscore"].columns],
    )


def _trial(
    choice: Choice, usual: dict[str, pd.DataFrame], chosen: dict[str, pd.DataFrame]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "held_out_samples": len(choice.held_out),
            "usual_pearson": score_agreement(*usual.values())["pearson"],
            "chosen_pearson": score_agreement(*chosen.values())["pearson"],
            "chosen_genes": ",".join(_references(choice.scorer)),
        }
    )


def _references(scorer: Scorer) -> list[str]:
    return [scorer.names[gene] for gene in scorer.stable_genes if gene in scorer.values.index]


def _members(scorer: Scorer) -> pd.DataFrame:
    """Each gene once: the targets, the signatures' own references, and then stingscore's."""
    sets = scorer.sets.items()
    rows: list[tuple[object, str, str | None, str | None]] = [
        (gene, "target", name, way)
        for name, one in sets
        for way in get_args(Direction)
        for gene in getattr(one, way)
    ]
    rows += [(g, "signature reference", name, None) for name, one in sets for g in one.references]
    rows += [(gene, "reference", None, None) for gene in scorer.stable_genes]
    rows_of = defaultdict(list)
    for gene, *words in rows:
        rows_of[gene].append(words)
    members = pd.DataFrame(
        [list(map(_distinct, zip(*own, strict=True))) for own in rows_of.values()],
        index=pd.Index(rows_of, name="gene"),
        columns=["role", "signatures", "direction"],
    )
    members["name"] = members.index.map(scorer.names)
    members["level"] = panel_range(scorer.values, members.index)
    members["is_reference"] = members.index.isin(scorer.stable_genes)
    return members


def _distinct(words: Sequence[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, words)))


def _agreement(pearson: pd.Series, references: Sequence[str]) -> str:
    if pearson.empty:
        return "The two scores could not be compared; see `reason`."
    against = f"Against {prose.series(references)}, stingscore follows singscore with"
    worst = prose.series([f"{name} ({r:.2f})" for name, r in pearson.nsmallest(_NAMED).items()])
    if len(pearson) == 1:
        return f"{against} r = {pearson.iloc[0]:.2f}."
    return (
        f"{against} a median r of {pearson.median():.2f} over {len(pearson):,} signatures, and "
        f"least well for {worst}."
    )


def _outcome(table: pd.DataFrame, usual: Scorer, choice: Choice, is_better: bool) -> list[str]:
    chosen, kept = _references(choice.scorer), _references(usual)
    used, other = ("chosen", "usual") if is_better else ("usual", "chosen")
    rivals = f"the usual {len(kept)}" if is_better else f"{len(chosen)} chosen for these targets"
    mean = "a mean " * (len(table) > 1)
    references = chosen if is_better else kept
    return [
        f"Use {'these' if is_better else 'the usual'} references: "
        f"{prose.series(references, len(references))}.",
        f"With them, stingscore follows singscore at {mean}r = "
        f"{table[f'{used}_pearson'].mean():.2f}, against {table[f'{other}_pearson'].mean():.2f} "
        f"with {rivals}, in {len(choice.held_out):,} samples that had no part in the choice.",
    ]


def _beyond_the_references(members: pd.DataFrame) -> list[str]:
    span = members["level"][members["is_reference"]].dropna()
    targets = members[members["role"].str.startswith("target")].dropna(subset="level")
    ends = {"below": targets["level"] < span.min(), "above": targets["level"] > span.max()}
    beyond = [
        f"{is_beyond.sum():,} {side} them ({prose.series(targets['name'][is_beyond], 5)})"
        for side, is_beyond in ends.items()
        if is_beyond.any()
    ]
    said = f"The references lie from percentile {100 * span.min():.0f} to {100 * span.max():.0f}."
    if beyond:
        said += (
            f" Of {prose.count(len(targets), 'target')}, the typical sample has "
            f"{prose.series(beyond)}, where stingscore sees no change."
        )
    return [said]
