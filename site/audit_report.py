"""A signature's audit as one HTML file, with its methods and sources, fit for a supplement."""

import math
from collections.abc import Iterator, Sequence

from genekb.audit.chance import DRAWS, POOL_PER_GENE
from genekb.audit.findings import ISSUES, OFTEN_A_HIT, Audit, Measure
from genekb.audit.remedies import Mending
from genekb.files.folders import FilePath
from genekb.site.charts import Axis, Chart, Rule, bars, histogram
from genekb.site.remedies_section import remedy_sections
from genekb.site.report import Block, Count, Section, Table, write_report
from genekb.site.table import other_names
from genekb.site.words import FPKM_FACTOR, without_folders
from genekb.sql import THRESHOLDS
from genekb.warehouse import Connection, priors, scalar

_WORST = 12
# Only what the audit read: the warehouse may also hold other people's sources.
_SOURCES = """
select source, origin, left(sha256, 12)
from source
where kind = 'nomenclature' or list_contains(?::varchar[], source)
    or source in (select source from stability_ranking where is_default)
    or source in (
        select release from release
        where in_history and number >= store.threshold('first_recent_release')
    )
order by kind, source
"""


def write_audit_report(
    path: FilePath, con: Connection, audit: Audit, notes: Sequence[str], mending: Mending | None
) -> None:
    signature = audit.signature
    about = [signature.description, signature.citation, signature.doi and f"doi:{signature.doi}"]
    whole: list[Block] = [_comparison(audit), *filter(None, map(_among_random, audit.measures))]
    write_report(
        path,
        title=f"Audit of {signature.name}",
        lead=audit.summary(),
        notes=notes,
        sections=[
            Section("", [*filter(None, [" · ".join(filter(None, about))]), *_counts(audit)]),
            Section("Flagged genes, and why", [*_distortion(audit), _flagged(audit)]),
            *remedy_sections(mending),
            *_terms(audit),
            *_generic(audit),
            Section("The whole signature beside random genes", whole),
            Section("Every gene", [_genes(audit).with_other_names(other_names(con))]),
            Section("Methods", _methods(con, audit)),
        ],
        footer=[f"Sources, with the start of each SHA-256: {' '.join(_sources(con, audit))}"],
    )


def _sources(con: Connection, audit: Audit) -> Iterator[str]:
    used = [gene.yield_release for gene in audit.genes if gene.yield_release]
    used += [audit.diff.old.release, audit.diff.new.release] if audit.diff else []
    used += [audit.prior.prior_name] if audit.prior else []
    for source, origin, sha256 in con.execute(_SOURCES, [list(set(used))]).fetchall():
        yield f"{source}: {without_folders(origin)}{f' ({sha256})' if sha256 else ''}."


def _counts(audit: Audit) -> Iterator[Count]:
    figures = audit.figures()
    judged = [
        len(audit.genes),
        sum(bool(gene.annotation_issue) or gene.is_undercounted is False for gene in audit.genes),
        *(figures.get(kind, {}).get("assessed") for kind in ("stability", "prior")),
    ]
    for (issue, (title, words)), assessed in zip(ISSUES.items(), judged, strict=True):
        yield Count(
            f"flagged for {words}",
            len(audit.flagged(issue)) if assessed else None,
            category=title,
            detail=f"of {assessed:,} assessed" if assessed else "",
        )


def _flagged(audit: Audit) -> Table:
    rows = [[gene.called, gene.gene_id or "", by, why] for gene, by, why in audit.reasons()]
    return Table(["gene", "gene_id", "evidence", "why"], rows, "flagged-genes", category="evidence")


def _distortion(audit: Audit) -> Iterator[Chart]:
    """FPKM and counts have a chart each, since a longer gene can move one and not the other."""
    if not audit.diff:
        return
    move = f"from {audit.diff.old.release} to {audit.diff.new.release}"
    assumed = " at equal counts" * (not audit.diff.tally.count_assessed)
    for unit, what in {"count": "Count", "fpkm": f"FPKM{assumed}"}.items():
        moved = [
            _on_the_axis(gene.called, getattr(gene, f"{unit}_factor"))
            for gene in audit.genes
            if getattr(gene, f"{unit}_moves")
        ]
        moved.sort(key=lambda move: abs(math.log(move[1])), reverse=True)
        if moved:
            genes, values = zip(*moved[:_WORST], strict=True)
            axis = Axis("New over old", log=True)
            yield bars(genes, values, title=f"{what}: the most distorted {move}", x=axis)


def _on_the_axis(gene: str, factor: float) -> tuple[str, float]:
    """A log axis has no place for a count that falls to zero or rises from it."""
    if factor < 0.01:
        return f"{gene} (at most)", 0.01
    return (f"{gene} (at least)", 100) if factor > 100 else (gene, factor)


def _terms(audit: Audit) -> Iterator[Section]:
    if audit.terms:
        noun = "pair" if audit.signature.pairs else "gene"
        columns = [noun, "weight", "factor", "major_change"]
        table = Table(columns, audit.terms, "terms", styles={"factor": "factor"})
        guide = (
            "A pair's factor is that of its first gene's FPKM over that of its second's."
            if audit.signature.pairs
            else "A gene's factor is of its count or FPKM, over that of any reference genes."
        )
        yield Section("The model's terms", [guide, table])


def _generic(audit: Audit) -> Iterator[Section]:
    if rows := [[gene.called, gene.de_prior, gene.prior_issue] for gene in audit.generic()]:
        table = Table(["gene", "de_prior", "studies"], rows, "generic-genes")
        yield Section("Generic genes", [f"{OFTEN_A_HIT}.", table])


def _comparison(audit: Audit) -> Table:
    fields = ["assessed", "observed", "expected", "low", "high", "p"]
    rows = [
        [line.title, *(getattr(line.chance, field, None) for field in fields)]
        for line in audit.measures
    ]
    headings = {"assessed": "Genes", "expected": "Random", "low": "2.5%", "high": "97.5%", "p": "p"}
    return Table(["evidence", *fields], rows, "beside-random", headings=headings)


def _among_random(line: Measure) -> Chart | None:
    if line.chance is None:
        return None
    return histogram(
        line.chance.draws.tolist(),
        title=line.title,
        x=Axis(line.quantity.rstrip(","), percent=line.is_share),
        y="Random sets",
        bins=25,
        rules=[Rule("This signature", x=line.chance.observed, marked=True)],
    )


def _genes(audit: Audit) -> Table:
    move = ["change", "old_length", "new_length", "count_factor", "fpkm_factor"]
    columns = ["input", "symbol", "gene_id", "status", "read_yield", "yield_release"]
    columns += move if audit.diff else ["is_steady"]
    columns += ["stability_rank", "de_prior"]
    return Table(
        columns,
        [[getattr(gene, column) for column in columns] for gene in audit.genes],
        "genes",
        styles={"count_factor": "factor", "fpkm_factor": "factor", "read_yield": "percent"},
        headings={
            "status": "Matched as",
            "read_yield": "Reads counted",
            "yield_release": "In release",
            "is_steady": "Annotation unchanged",
        },
    )


def _methods(con: Connection, audit: Audit) -> list[Block]:
    ranking = scalar(
        con, "select 'the ' || ranking || ' ranking' from stability_ranking where is_default"
    )
    major = f"{THRESHOLDS.major_change:.0%}"
    move = (
        f"Between the two releases, a gene is flagged if its forecast count moves by over {major}, "
        "if it is retired or retyped, and for values in FPKM or TPM also if those move that far. "
        "The count factor is the share of its reads that is counted under the new release, over "
        f"that under the old. {FPKM_FACTOR}"
    )
    if audit.diff and audit.diff.is_panel:
        move += (
            f" Random sets for this move are drawn from a pool {POOL_PER_GENE} times the size of "
            "the signature: its own genes, and random ones of their biotypes."
        )
    return [
        "Annotation history follows Zhang et al. 2021 (doi:10.1093/bib/bbaa081). A gene is "
        f"undercounted if the pipeline loses {THRESHOLDS.lost_reads:.0%} of its reads or more. Its "
        f"length is unsettled if it differs by over {major} from "
        f"v{THRESHOLDS.first_recent_release:g} on, which matters only for FPKM and TPM that "
        "divide by it.",
        *[move] * bool(audit.diff),
        f"Expression stability is the rank in {ranking or 'a ranking'}, after Bhuva et al. 2020 "
        "(doi:10.1093/nar/gkaa802), divided by the number of genes ranked. The most stable "
        f"{THRESHOLDS.stable_rank:.0%} are flagged, since they vary little between samples. For a "
        "signature's own reference genes, that is a virtue.",
        f"{audit.prior.caveat_with_limits() if audit.prior else priors.NONE_LOADED} After Crow et "
        f"al. 2019 (doi:10.1073/pnas.1802973116), a gene from {THRESHOLDS.generic_prior} on is "
        "generic: it may predict well, and is also a hit in other studies. Only sex-linked genes "
        "are flagged.",
        f"Each mean is set against {DRAWS:,} random sets (seed {audit.seed}) that have as many "
        "assessed genes of each biotype, drawn without replacement. The two-sided p is twice the "
        "smaller tail, counting the signature itself, and is not adjusted. Genes without a kind "
        "of evidence are left out of it. The kinds are not independent, and are never combined.",
    ]
