"""The annotation-change report as one HTML file."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace

from genekb.annotation.diff import Diff
from genekb.folders import FilePath
from genekb.site.charts import Axis, Chart, Rule, bars, histogram
from genekb.site.report import Block, Count, Section, Table, write_report

_WORST = 12
_HEADINGS = {"gained": "Neighbours gained", "lost": "Neighbours lost"}

# A cell is empty, rather than "not assessed", where the question does not arise.
_ROWS = """
select
    coalesce(symbol, {unresolved}) as symbol,
    coalesce(gene_id, '') as gene_id,
    concat_ws(
        ', ',
        case when is_major then 'major' end,
        change,
        case when relabelled is not null then 'relabelled' end
    ) as change,
    count_factor,
    fpkm_factor,
    case when count_changed then coalesce(neighbour_symbol, neighbour_id, 'own exons') else '' end
        as because_of,
    old_length,
    new_length,
    gained_partners as gained,
    lost_partners as lost,
    concat_ws(
        '; ',
        case when renamed or contains(relabelled, 'placeholder')
            then 'was ' || coalesce(old_symbol, 'unnamed') end,
        case when old_biotype != new_biotype then 'was ' || old_biotype end,
        case when contains(relabelled, 'chrY') then 'chrY copy has a new id' end,
        'now ' || array_to_string(successor, ' and ')
    ) as detail,
    biotype,
    presence
from diff
where {wanted}
order by priority
"""


def write_diff_report(
    path: FilePath, diff: Diff, summary: Sequence[str], notes: Sequence[str], everything: bool
) -> None:
    write_report(
        path,
        title=f"What changes from {diff.old.release} to {diff.new.release}",
        lead=summary,
        notes=notes,
        sections=sections(diff, gene_table(diff, everything)),
        footer=[_source(side) for side in (diff.old, diff.new)],
    )


def sections(diff: Diff, genes: Table) -> list[Section]:
    return [
        Section("", list(_counts(diff.tally))),
        *([Section("Size of the changes", charts)] if (charts := list(_charts(diff))) else []),
        Section("Genes, the worst first", [genes]),
        Section("How to read this", _guide(diff)),
    ]


def _counts(tally: SimpleNamespace) -> Iterator[Count]:
    yield Count("major changes", tally.major, "major", tone="alert" if tally.major else None)
    labels = {
        "count": "changed count",
        "length": "changed length",
        "overlap": "changed neighbours",
        "retired": "retired",
        "added": "added",
        "renamed": "renamed",
        "retyped": "retyped",
        "relabelled": "relabelled",
    }
    for kind, label in labels.items():
        is_assessed = getattr(tally, f"{kind}_assessed", True)
        yield Count(label, getattr(tally, kind) if is_assessed else None, category=kind)


def _charts(diff: Diff) -> Iterator[Chart]:
    moved = diff.con.sql("""
        select coalesce(symbol, gene_id), fpkm_factor from diff
        where (length_changed or count_changed) and fpkm_factor > 0 and isfinite(fpkm_factor)
        order by priority
    """).fetchall()
    if not moved:
        return
    axis = Axis(_fpkm_heading(diff), log=True)
    names, factors = zip(*moved, strict=True)
    # A log axis has no place for a gene that loses every read, or had none: the table lists those.
    yield bars(names[:_WORST], factors[:_WORST], title="The largest finite changes", x=axis)
    if len(moved) > _WORST:
        yield histogram(
            factors,
            title="All genes that changed length or count",
            x=axis,
            y=Axis("Genes", log=len(moved) > 1000),
            rules=[Rule(x=1)],
        )


def _fpkm_heading(diff: Diff) -> str:
    return "FPKM factor" if diff.tally.count_assessed else "FPKM factor at equal counts"


def gene_table(diff: Diff, everything: bool) -> Table:
    wanted = "true" if everything or diff.is_panel else "is_changed or relabelled is not null"
    listed = diff.con.sql(
        _ROWS.format(unresolved="input" if diff.is_panel else "''", wanted=wanted)
    )
    name_of = diff.partner_names
    rows = []
    for (
        symbol,
        gene_id,
        change,
        *figures,
        gained,
        lost,
        detail,
        biotype,
        presence,
    ) in listed.fetchall():
        partners = [genes and [name_of[gene] for gene in genes] for genes in (gained, lost)]
        measures = [*figures, *partners]
        if presence in ("added", "retired"):
            measures = ["" if measure is None else measure for measure in measures]
        rows.append([symbol, gene_id, change, *measures, detail, biotype])
    return Table(
        listed.columns[:-1],
        rows,
        name=f"changes-{diff.old.release}-{diff.new.release}",
        category="change",
        styles={"count_factor": "factor", "fpkm_factor": "factor"},
        headings={**_HEADINGS, "fpkm_factor": _fpkm_heading(diff)},
    )


def _guide(diff: Diff) -> list[Block]:
    shared = {
        "stranded": "exonic bases with it on the same strand",
        "unstranded": "exonic bases with it on either strand",
        "gene-body": "any of its span, introns included, on either strand",
    }[diff.counting]
    return [
        "A gene's length is the number of distinct bases in all its exons. FPKM and TPM divide by "
        "it. The count factor is what the same reads would count under the new release, over the "
        "old; ∞ marks a gene that had no count. The FPKM factor is that, times the old length "
        "over the new. Where the count is not assessed, it assumes equal counts.",
        f"With {diff.counting} counting, a gene's neighbour shares {shared}. featureCounts, HTSeq "
        "and STAR discard reads there, so a new neighbour lowers the count.",
        "A change is major if the length, count or FPKM moved by over 10%, or the gene was retired "
        "or retyped; with no forecast, also if a neighbour that came or went covers over 10% of "
        "it. Relabelling, such as one "
        "placeholder name giving way to another, is not change. “Not assessed” means that the "
        "loaded data cannot tell, never that the gene is fine.",
    ]


def _source(release: SimpleNamespace) -> str:
    facts = [release.assembly, release.flavour, release.sha256 and f"SHA-256 {release.sha256[:12]}"]
    return f"{release.release}: {release.origin} ({', '.join(filter(None, facts))})."
