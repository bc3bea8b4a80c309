"""What a move between two releases is forecast to do to a cohort's scores and classes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genekb import prose, tables
from genekb.errors import GenekbError
from genekb.inputs.expression import Expression
from genekb.inputs.factors import for_genes
from genekb.inputs.signature import Model, Signature
from genekb.inputs.versions import Version
from genekb.methods.choices import Scale
from genekb.methods.matrices.scale import SCALE_NAMES, settle_scale
from genekb.methods.signatures.cutoff import Cutoff
from genekb.methods.signatures.discordance import flipped_pairs, flips_by_sample
from genekb.releases import caveats
from genekb.releases.diff import Diff
from genekb.releases.pipelines import Pipelines
from genekb.scoring.cutoffs import choose_cutoff
from genekb.scoring.models import score, uses_every_gene
from genekb.scoring.scored import Scored, score_expression
from genekb.scoring.sets import Chosen
from genekb.signatures.cohort_scores import how_listed
from genekb.warehouse import Connection


@dataclass(frozen=True)
class Impact:
    """`genes` has the measured genes of the signature, and the `factor` applied to each.

    `cutoff` was set on the old scores. `about` says how, and what was scored.
    """

    signature: Signature
    diff: Diff
    samples: pd.DataFrame
    genes: pd.DataFrame
    cutoff: Cutoff | None
    about: list[str]
    notes: list[str]

    def figures(self) -> dict[str, Any]:
        scores, classes = (self.samples[f"{what}_changed"].dropna() for what in ("score", "class"))
        old, new = (self.samples[f"{side}_score"] for side in ("old", "new"))
        varies = min(old[new.notna()].nunique(), new[old.notna()].nunique()) > 1
        return {
            "samples": len(self.samples),
            "changed_scores": int(scores.sum()) if len(scores) else None,
            "changed_classes": int(classes.sum()) if len(classes) else None,
            "shift_in_sd": float((new - old).mean() / old.std()) if varies else None,
            "rank_correlation": float(old.rank().corr(new.rank())) if varies else None,
            "cutoff": self.cutoff and str(self.cutoff),
        }

    def summary(self) -> Iterator[str]:
        diff, found = self.diff, self.figures()
        yield from caveats.mismatches(diff.old, diff.new)
        outcomes = [self._outcome("score"), *[self._outcome("class")] * bool(self.cutoff)]
        yield (
            f"From {diff.old.release} to {diff.new.release}, counted by {diff.pipelines.title}, "
            "of "
            f"{prose.count(len(self.samples), 'sample')} scored by {self.signature.name}: "
            f"{'; '.join(outcomes)}."
        )
        if found["changed_scores"] and found["shift_in_sd"] is not None:
            yield (
                f"Scores shift by {found['shift_in_sd']:+.2f} standard deviations on average. The "
                f"samples' old and new order correlate at {found['rank_correlation']:.3f}."
            )
        yield from self._moved_genes()
        yield from self._genes_without_forecast()
        yield from self.about

    def _moved_genes(self) -> Iterator[str]:
        factors = self.genes["factor"].dropna()
        factors = factors[(factors - 1).abs() > 0.01]
        worst = self.genes.loc[factors.where(factors < 1, 1 / factors).sort_values().index]
        moves = [
            f"{symbol} ×{factor:.3g}" + ("" if pd.isna(neighbour) else f" (because of {neighbour})")
            for symbol, factor, neighbour in worst[["symbol", "factor", "neighbour"]].to_numpy()
        ]
        if moves:
            yield f"Values move by over 1% for {prose.series(moves)}."
        fallen = self.genes["factor"].notna() & ~self.genes["is_rescalable"].astype("boolean")
        if lost := self.genes["symbol"][fallen].tolist():
            yield (
                f"Almost no reads are left for {prose.series(lost)}, which no rescaling can mend: "
                "replace such a gene (`genekb audit --matrix`), or keep to the old pipeline."
            )

    def _genes_without_forecast(self) -> Iterator[str]:
        unknown = self.genes[self.genes["factor"].isna()]
        has_moved = unknown["is_rescalable"].fillna(False).astype(bool)
        has_moved &= not self.diff.pipelines.by_length
        held = " The old values stand in, so the scores may move further."
        held *= self.signature.is_additive
        if moved := unknown["symbol"][has_moved].tolist():
            yield (
                f"No new value can be forecast for {prose.series(moved)}: the count moves, and "
                f"this pipeline's TPM need not follow it.{held}"
            )
        if others := unknown["symbol"][~has_moved].tolist():
            yield (
                f"No new value can be forecast for {prose.series(others)}: retired, not measured "
                f"in both releases, or with almost no reads in one.{held}"
            )

    def _outcome(self, what: str) -> str:
        changed = self.samples[f"{what}_changed"]
        if changed.isna().all():
            return f"no {what} can be forecast"
        unknown = f" ({changed.isna().sum():,} not assessed)" if changed.hasnans else ""
        return f"{changed.sum():,} would change {what}{unknown}"


class Forecast(NamedTuple):
    """A move, how its reads are counted, and a file of `measured` factors, if there is one.

    `unit` can say that a matrix's values, like CPM, do not depend on length.
    """

    move: tuple[str, str]
    pipelines: Pipelines
    unit: str | None
    measured: "tables.Source | None"


def impact(
    con: Connection,
    chosen: Chosen,
    version: Version,
    forecast: Forecast,
    cutoff: str | None,
    min_coverage: float,
) -> Impact:
    """Multiply each gene by its factor and score again. The matrix is of the old release."""
    [signature], notes = chosen.for_matrix(con, version.expression)
    notes = [*notes, *version.expression.notes]
    if signature.unit == "fpkm" and version.is_counts:
        version, forecast = _as_abundance(con, version, forecast)
    expression, least = version.expression, min_coverage if signature.is_additive else None
    scale = version.stated
    if signature.is_additive:  # a factor needs more of the scale than a score does
        scale, why_scale = settle_scale(expression.values, scale)
    scored = score_expression(con, signature, expression, scale, least)
    if scored.scale not in ("counts", "linear", "log"):
        raise GenekbError(
            f"The forecast is for RNA-seq, and the matrix holds {SCALE_NAMES[scored.scale]}. "
            "Give FPKM, TPM or counts."
        )
    is_whole = not (signature.is_additive and scored.coverage.missing)
    divide, rule = choose_cutoff(cutoff, signature, is_whole, scored.table["score"])
    is_counts = scored.scale == "counts" or forecast.unit == "counts"
    diff, genes, said = _factors(con, scored, expression, forecast, is_counts)
    own = genes.loc[genes.index.intersection(pd.Index(scored.signature.members))]
    if own["factor"].isna().all():
        raise GenekbError(
            f"No gene of {signature.name} has a forecast from {' to '.join(forecast.move)}. Check "
            "that both releases cover its genes, with lengths or exons (`genekb status`)."
        )
    samples = _rescored(replace(scored.signature, cutoff=divide), expression, scored.scale, genes)
    about = [*[rule] * bool(divide), *how_listed(signature), *scored.coverage.sentences()]
    notes += [
        version.converted or (why_scale if signature.is_additive else scored.why_scale),
        *(note for note in (*scored.gaps, *scored.cautions) if note not in about),
        *said,
        *_assumptions(signature, scored.scale),
        *caveats.forecast_notes(diff),
    ]
    return Impact(signature, diff, samples, own, divide, about, notes)


def _as_abundance(
    con: Connection, version: Version, forecast: Forecast
) -> tuple[Version, Forecast]:
    """Counts in a form that compares genes within a sample, and the forecast for that form."""
    how = forecast.pipelines
    if how.old.is_three_prime:
        note = "Counts of 3′ ends do not depend on length, and were compared as they are."
        return replace(version, stated="linear", converted=note), forecast._replace(unit="counts")
    old, new = (side._replace(by_length=True) for side in (how.old, how.new))
    by_length = replace(how, old=old, new=new)
    return version.as_abundance(con), forecast._replace(pipelines=by_length, unit="fpkm")


def _factors(
    con: Connection, scored: Scored, expression: Expression, forecast: Forecast, is_counts: bool
) -> tuple[Diff, pd.DataFrame, list[str]]:
    """The diff, a row with a `factor` for each gene that the score depends on, and notes."""
    rows = expression.values.index
    if not uses_every_gene(scored.signature, scored.scale):
        rows = rows.intersection(pd.Index(scored.signature.members))
    inputs, unit = expression.genes["input"][rows], "counts" if is_counts else "fpkm"
    diff, notes = for_genes(
        con, inputs.tolist(), forecast.move, forecast.pipelines, unit, forecast.measured
    )
    genes = con.table("gene_factor").df().set_index("input").loc[inputs].set_axis(rows)
    symbols = expression.genes["symbol"][rows].fillna(genes["symbol"])  # today's, as in an audit
    factors = _applied(genes, scored.signature.model, unit)
    return diff, genes.assign(symbol=symbols, factor=factors), notes


def _rescored(
    signature: Signature, expression: Expression, scale: Scale, genes: pd.DataFrame
) -> pd.DataFrame:
    """Each sample's old and new score and class, those that change first."""
    is_needed = genes.index.isin(signature.members) & (not signature.is_additive)
    factors = genes["factor"].where(is_needed, genes["factor"].fillna(1))
    before = expression.values.loc[genes.index]
    after = _multiplied(before, factors, scale, expression.values)
    old, new = (score(signature, values, scale) for values in (before, after[factors.notna()]))
    samples = _side_by_side(old, new)
    if signature.pairs:
        flips = flipped_pairs({"old": before, "new": after}, signature.pairs)
        symbols = genes["symbol"].to_dict()
        written = [" > ".join(map(symbols.get, pair, pair)) for pair in signature.pairs]
        samples["flipped_pairs"] = flips_by_sample(flips, written)
    samples = samples.sort_values(["class_changed", "score_changed"], ascending=False)
    return samples.reset_index(names="sample")


def _applied(genes: pd.DataFrame, model: Model, unit: str) -> pd.Series:
    """Missing where the new value cannot be forecast from the old one."""
    factors = genes["count_factor" if unit == "counts" else "fpkm_factor"].astype(float)
    # A gene that loses nearly all its reads does come near zero, but its z-score is then noise.
    has_fallen = (genes["count_factor"] < 1) & (model is not Model.Z_SCORE_PCA)
    return factors.where(genes["is_rescalable"].fillna(False).astype(bool) | has_fallen)


def _multiplied(
    values: pd.DataFrame, factors: pd.Series, scale: Scale, whole: pd.DataFrame
) -> pd.DataFrame:
    if scale != "log":
        product = values.mul(factors, axis=0)
        return product.round().mask(factors == 1, values, axis=0) if scale == "counts" else product
    # The least value stands for no reads: 0 in log2(x + 1), and otherwise the log of the offset.
    offset = 2 ** float(np.nanmin(whole.to_numpy()))
    logged = ((2**values - offset).mul(factors, axis=0) + offset).apply(np.log2)
    return logged.mask(factors == 1, values, axis=0)


def _side_by_side(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    moved = pd.Series(~np.isclose(old["score"], new["score"], rtol=1e-9), old.index, "boolean")
    return pd.DataFrame(
        {
            "old_score": old["score"],
            "new_score": new["score"],
            "old_high_risk": old["high_risk"],
            "new_high_risk": new["high_risk"],
            "score_changed": moved.mask(old["score"].isna() | new["score"].isna()),
            "class_changed": old["high_risk"] != new["high_risk"],
        }
    )


def _assumptions(signature: Signature, scale: Scale) -> Iterator[str]:
    if scale == "log":
        yield "Logs are taken to be base 2, with the matrix's least value standing for no reads."
    if signature.model is Model.Z_SCORE_PCA:
        yield (
            "A z-score undoes any factor that is the same in all samples, so the forecast finds "
            "little for this model. Real scores can still move, where isoform use varies."
        )
