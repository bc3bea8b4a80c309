"""Auditing a signature, and saying what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from genekb import prose
from genekb.audit.chance import Chance, against_random, pool
from genekb.audit.genes import AuditedGene
from genekb.audit.terms import Term, moved_terms, terms_sentence
from genekb.inputs.signature import Signature
from genekb.releases import caveats, yields
from genekb.releases.diff import Diff, compare
from genekb.releases.pipelines import Pipelines
from genekb.sql import THRESHOLDS
from genekb.warehouse import Connection, Relation, names, priors, records

# Each column of issues, with its name as a heading and within a sentence.
ISSUES = {
    "identity_issue": ("Identity", "identity"),
    "annotation_issue": ("Annotation", "annotation"),
    "stability_issue": ("Stability", "stability"),
    "prior_issue": ("DE prior", "DE prior"),
}
OFTEN_A_HIT = "Often a hit in other studies, which is no flaw in a predictor"
_NO_MOVE = """
create or replace temp table diff as
with no_forecast as (from store.step_count limit 0)
from store.gene_diff(
    '', '', 'stranded', true, 0, 'counts', [], 'no_forecast', 'store.typical_reads'
)
limit 0
"""


@dataclass(frozen=True)
class Measure:
    """One kind of evidence: what is averaged over the genes, and what a high or low mean says."""

    title: str
    quantity: str
    is_share: bool
    if_higher: str
    if_lower: str
    chance: Chance | None = None

    def sentence(self) -> str:
        if (found := self.chance) is None:
            return f"{self.title}: not assessed."
        verdict = self.if_higher if found.observed > found.expected else self.if_lower
        verdict = f"these genes {verdict} than" if found.p < 0.05 else "these genes are like"
        style = ".0%" if self.is_share else ".2f"
        return (
            f"{self.title}: {verdict} random ones (p = {found.p:.2g}). {self.quantity} is "
            f"{found.observed:{style}} over {prose.count(found.assessed, 'assessed gene')}, "
            f"against {found.expected:{style}}."
        )


@dataclass(frozen=True)
class Audit:
    """`diff` and `terms` are of the move that was asked about, if any."""

    signature: Signature
    table: Relation
    genes: list[AuditedGene]
    terms: list[Term]
    measures: list[Measure]
    diff: Diff | None
    pipelines: Pipelines
    unit: str
    prior: priors.DePrior | None
    seed: int

    def flagged(self, issue: str) -> list[AuditedGene]:
        return [gene for gene in self.genes if gene.is_flagged(issue)]

    def generic(self) -> list[AuditedGene]:
        return [gene for gene in self.genes if gene.is_generic]

    def reasons(self) -> list[tuple[AuditedGene, str, str]]:
        """Each flagged gene, with the kind of evidence and what was found."""
        return [
            (gene, title, getattr(gene, issue))
            for issue, (title, _) in ISSUES.items()
            for gene in self.flagged(issue)
        ]

    def summary(self) -> list[str]:
        """The findings about the whole signature."""
        mixed = caveats.mismatches(self.diff.old, self.diff.new) if self.diff else ()
        first, *others = (measure.sentence() for measure in self.measures)
        terms = [terms_sentence(self.signature, self.terms)] if self.terms else []
        opening = [*mixed, self._identity(), self._yields()]
        return [*opening, first, *terms, *others, *self._references()]

    def flagged_genes(self) -> Iterator[str]:
        for issue, (_, words) in ISSUES.items():
            if named := [gene.called for gene in self.flagged(issue)]:
                yield f"Flagged for {words}: {prose.series(named)}."
        if named := [gene.called for gene in self.generic()]:
            yield f"{OFTEN_A_HIT}: {prose.series(named)}."

    def notes(self) -> list[str]:
        found = self.signature.notes()
        if self.diff:
            found += caveats.forecast_notes(self.diff)
            if self.signature.cutoff:
                found.append("`genekb signature impact` forecasts which samples change class.")
        else:
            found += self.pipelines.notes()
            found.append("--from and --to forecast what a move between two releases does.")
        unflagged = [gene for gene in self.genes if not gene.annotation_issue]
        if noted := [gene.called for gene in unflagged if gene.annotation_note]:
            found.append(
                f"Changes of length matter for FPKM and TPM, but not for counts: "
                f"{prose.series(noted)}. --unit fpkm flags them."
            )
        if any(measure.chance is None for measure in self.measures):
            found.append("Evidence that is not assessed may not be loaded: see `genekb build`.")
        if self.prior:
            found.append(self.prior.caveat())
        return found

    def figures(self) -> dict[str, dict[str, float | None]]:
        """A move that was asked about is listed even if no gene could be assessed for it."""
        fields = ("assessed", "observed", "expected", "low", "high", "p")
        unassessed = {"move": dict.fromkeys(fields) | {"assessed": 0}} if self.diff else {}
        return unassessed | {
            found.evidence: {field: getattr(found, field) for field in fields}
            for measure in self.measures
            if (found := measure.chance)
        }

    def _yields(self) -> str:
        judged = [gene for gene in self.genes if gene.is_undercounted is not None]
        if not judged:
            return "Whether its genes are undercounted is not assessed."
        worst = sorted((gene.read_yield, gene.called) for gene in judged if gene.is_undercounted)
        listed = prose.series(
            [f"{name} ({prose.share(share or 0)} counted)" for share, name in worst], 5
        )
        return (
            f"{self.pipelines.old.title} undercounts {len(worst) or 'none'} of "
            f"{prose.count(len(judged), 'assessed gene')}{': ' * bool(worst)}{listed}."
        )

    def _references(self) -> Iterator[str]:
        if references := [gene for gene in self.genes if gene.is_reference]:
            ranked = [gene for gene in references if gene.stability_rank]
            stable = [gene.called for gene in ranked if not gene.stability_issue]
            unranked = len(references) - len(ranked)
            yield (
                f"Of its {prose.count(len(references), 'reference gene')}, {len(stable) or 'none'} "
                f"{'are' if stable[1:] else 'is'} in the most stable {THRESHOLDS.stable_rank:.0%} "
                f"of genes{f' ({unranked:,} not assessed)' * bool(unranked)}"
                f"{': ' * bool(stable)}{prose.series(stable)}."
            )

    def _identity(self) -> str:
        known = [gene for gene in self.genes if gene.gene_id]
        dated = [
            f"{gene.input} is {gene.symbol or gene.gene_id}"
            for gene in known
            if not gene.is_named_by_id and gene.input.upper() != (gene.symbol or "").upper()
        ]
        return (
            f"{self.signature.name}: {len(known):,} of {prose.count(len(self.genes), 'name')} "
            f"match a gene{f'; {prose.series(dated, 5)}' if dated else ''}."
        )


def audit(
    con: Connection,
    signature: Signature,
    move: tuple[str, str] | None,
    pipelines: Pipelines,
    unit: str,
    seed: int,
    prior: str | None = None,
) -> Audit:
    """`move` is two loaded releases. Without it, annotation is judged by the recent history."""
    about = priors.chosen(con, prior)
    prior = about.prior_name if about else None
    diff = _fill_audited(con, signature, move, pipelines, unit, prior, seed)
    # The genes whose reads move, or are lost, come first; the rest keep the signature's order.
    table = con.sql("""
        select * exclude (position) from audited
        order by
            count_moves is true desc,
            case when count_moves then greatest(count_factor, 1 / count_factor) end desc,
            case when is_undercounted then read_yield end nulls last,
            is_major is true desc,
            case when is_major then greatest(fpkm_factor, 1 / fpkm_factor) end desc nulls first,
            position
    """)
    chances = {
        found.evidence: found for found in against_random(con, diff is not None, unit, prior, seed)
    }
    measures = [
        replace(one, chance=chances.get(kind)) for kind, one in _measures(diff, prior).items()
    ]
    genes = records(AuditedGene, table)
    terms = moved_terms(con, signature, genes, diff) if diff else []
    return Audit(signature, table, genes, terms, measures, diff, pipelines, unit, about, seed)


def sound_genes(con: Connection, like: Audit, gene_ids: Sequence[str]) -> set[str]:
    """Those of some genes whose annotation passes the same audit. Not assessed does not pass.

    This fills the tables behind `like.table`, so it needs a connection of its own.
    """
    move = (like.diff.old.release, like.diff.new.release) if like.diff else None
    others = Signature("others", tuple(gene_ids))
    _fill_audited(con, others, move, like.pipelines, like.unit, None, None)
    passing = con.execute("from store.sound_gene('audited', ?, ?)", [bool(move), like.unit])
    return {gene for (gene,) in passing.fetchall()}


def _fill_audited(
    con: Connection,
    signature: Signature,
    move: tuple[str, str] | None,
    pipelines: Pipelines,
    unit: str,
    prior: str | None,
    seed: int | None,
) -> Diff | None:
    """Make the table `audited`. One diff serves these genes and, with a `seed`, the random ones."""
    old, new = move or (None, None)
    names.resolve(con, signature.members, old)
    con.execute("create or replace temp table audited_name as from resolved")
    yields.load_findings(
        con, pipelines.old, unit, genes="audited_name", in_use=old, isoforms=pipelines.isoforms
    )
    diff = None
    if move:
        panel = signature.members if seed is None else pool(con, move, seed)
        diff = compare(con, *move, pipelines, panel=panel, unit=unit)
    else:
        con.execute(_NO_MOVE)
    rows = "store.audited_name('audited_name', 'diff', 'finding', ?::varchar, ?::varchar, ?, ?, ?)"
    asked = [old, new, unit, prior, list(signature.references)]
    con.execute(f"create or replace temp table audited as from {rows}", asked)
    return diff


def _measures(diff: Diff | None, prior: str | None) -> dict[str, Measure]:
    change = ("change more often", "change less often")
    recent = f"The share whose length or count moved since v{THRESHOLDS.first_recent_release:g}"
    vary = ("vary more", "are more stable")
    measures = {
        "history": Measure("Annotation history", recent, True, *change),
        "stability": Measure(
            "Expression stability", "Their mean rank, from 0 (most stable) to 1,", False, *vary
        ),
        "prior": Measure(
            f"DE prior ({prior})" if prior else "DE prior",
            "Their mean prior",
            False,
            "are hits more often",
            "are hits less often",
        ),
    }
    if diff is None:
        return measures
    title = f"From {diff.old.release} to {diff.new.release}, counted by {diff.pipelines.title}"
    share = "The share " + ("whose count" if diff.pipelines.by_length is None else "that")
    return {"move": Measure(title, f"{share} moves", True, *change)} | measures
