"""The annotation-change report as one HTML file."""

from collections.abc import Iterator, Mapping, Sequence

from genekb.files.folders import FilePath
from genekb.releases import yields
from genekb.releases.description import Release
from genekb.releases.diff import KINDS, Diff
from genekb.site import exon_changes
from genekb.site.charts import Axis, Chart, Rule, bars, histogram
from genekb.site.report import Block, Count, Section, Table, write_report
from genekb.site.table import other_names
from genekb.site.words import FPKM_FACTOR, at_least, without_folders
from genekb.sql import THRESHOLDS

_WORST = 12
_MAJOR = f"over {THRESHOLDS.major_change:.0%}"

# The figures of a tally that open a list of genes, with the names of those lists.
_TALLIED = {
    "Changes that matter:": {
        "major": "major",
        "count_major": f"count {_MAJOR}",
        "length_major": f"length {_MAJOR}",
        "retired": "retired",
        "retyped": "retyped",
    },
    "Changes of any size:": {
        "count_moved": "changed count",
        "length": "changed length",
        "overlap": "changed neighbours",
        "added": "added",
        "renamed": "renamed",
    },
}
_RELABELLED = {
    "placeholder_names": "placeholder name",
    "biotype_names": "biotype name",
    "chry_copies": "chrY copy id",
}

# A cell is empty, rather than "not assessed", where the question does not arise.
_ROWS = """
select
    coalesce(symbol, {unresolved}) as symbol,
    coalesce(gene_id, '') as gene_id,
    concat_ws(', ', case when is_major then 'major' end, change) as change,
    {observed}
    count_factor,
    fpkm_factor,
    case
        when count_changed
            then store.cause_of(cause, neighbour_kind, coalesce(neighbour_symbol, neighbour_id))
        else ''
    end as because_of,
    read_yield,
    old_length,
    new_length,
    case when overlap_changed is not null or presence != 'kept' then '' end as neighbours,
    concat_ws(
        '; ',
        case when renamed or contains(relabelled, 'placeholder') then case
            when new_symbol is null then 'now unnamed'
            else 'was ' || coalesce(old_symbol, 'unnamed')
        end end,
        case when old_biotype != new_biotype then 'was ' || old_biotype end,
        case when contains(relabelled, 'chrY') then 'chrY copy has a new id' end,
        'now ' || array_to_string(successor, ' and ')
    ) as detail,
    biotype,
    concat_ws(', ', {lists}) as listed_under,
    presence != 'kept' as is_one_sided,
    case when overlap_changed then [gained_partners, lost_partners] end as gained_and_lost
from diff
left join (select gene_id, read_yield from every_yield join store.gene using (gene_key))
    using (gene_id)
where {wanted}
order by priority
"""
_OBSERVED = """
observed_factor,
case
    when observed_cause in ('own exons', 'length')
        then concat_ws(' at ', observed_cause, observed_exons[1])
    when observed_cause in ('neighbour', 'pipeline')
        then concat_ws(': ', observed_cause, coalesce(neighbour_symbol, neighbour_id))
    when observed_moves is not null then coalesce(observed_cause, '')
end as observed_cause,
"""
_RELABELLED_ROWS = """
select
    gene_id,
    concat_ws(', ', {lists}) as relabelling,
    concat_ws(', ', nullif(old_symbol, new_symbol), nullif(old_biotype, new_biotype)) as was,
    concat_ws(', ', nullif(new_symbol, old_symbol), nullif(new_biotype, old_biotype)) as now
from diff
where relabelled is not null
order by gene_id
"""


def write_diff_report(
    path: FilePath, diff: Diff, summary: Sequence[str], notes: Sequence[str], everything: bool
) -> None:
    genes = gene_table(diff, everything).with_other_names(other_names(diff.con))
    write_report(
        path,
        title=f"What changes from {diff.old.release} to {diff.new.release}",
        lead=summary,
        notes=notes,
        sections=sections(diff, genes, list(exon_changes.figures(diff))),
        footer=[_source(side) for side in (diff.old, diff.new)],
    )


def sections(diff: Diff, genes: Table, exons: Sequence[Chart] = ()) -> list[Section]:
    drawn = (
        "The worst genes, from 5′ to 3′, with introns not to scale. Unshared bases are exonic "
        "bases that no other gene claims, under each way of counting."
    )
    parts = [
        Section("", list(_counts(diff))),
        Section("Size of the changes", list(_charts(diff))),
        Section("The exons behind them", [drawn, *exons] if exons else []),
        Section("Genes, the worst first", [genes]),
        Section("Only relabelled, which is no change", list(_relabelled(diff))),
        Section("How to read this", _guide(diff)),
    ]
    return [section for section in parts if section.blocks]


def assessed_counts(diff: Diff) -> dict[str, int | str | None]:
    """The figures of a tally by name. One that the loaded data may understate is a bound."""
    tally = diff.tally
    has_all_kinds = diff.scope == "all"
    is_whole = {
        "added": has_all_kinds,
        "retired": has_all_kinds,
        "major": has_all_kinds and tally.count_assessed,
        "overlap": has_all_kinds and tally.overlap_assessed,
        "count": has_all_kinds and tally.count_assessed,
    }
    counts = tally._asdict()

    def shown(kind: str, genes: int) -> int | str | None:
        family = kind.partition("_")[0]
        if is_whole.get(family, counts.get(f"{family}_assessed", True)):
            return genes
        return at_least(genes)

    return {kind: shown(kind, genes) for kind, genes in counts.items()}


def _counts(diff: Diff) -> Iterator[Block]:
    counts = assessed_counts(diff)
    for heading, lists in _TALLIED.items():
        yield heading
        for kind, name in lists.items():
            genes = counts[kind]
            yield Count(name, genes, name, tone="alert" if kind == "major" and genes else None)


def _relabelled(diff: Diff) -> Iterator[Block]:
    """These genes are apart from the others, which are the rows of `genekb diff`."""
    if not diff.tally.relabelled:
        return
    for kind, name in _RELABELLED.items():
        if genes := getattr(diff.tally, kind):
            yield Count(name, genes, name, "relabelled")
    listed = diff.con.sql(_RELABELLED_ROWS.format(lists=_lists(_RELABELLED)))
    yield Table(listed.columns, listed.fetchall(), "relabelled", category="relabelling")


def _lists(named: Mapping[str, str]) -> str:
    return ", ".join(f"case when {KINDS[kind]} then '{name}' end" for kind, name in named.items())


def _charts(diff: Diff) -> Iterator[Chart]:
    # A log axis has no place for a gene that loses every read, or had none: the table lists those.
    by_count = diff.unit == "counts" and diff.tally.count_assessed
    factor = "count_factor" if by_count else "fpkm_factor"
    moved = diff.con.sql(f"""
        select coalesce(symbol, gene_id), {factor} from diff
        where {factor} not in (0, 1) and isfinite({factor}) and (length_changed or count_changed)
        order by priority
    """).fetchall()
    if not moved:
        return
    axis = Axis("Count factor" if by_count else _fpkm_heading(diff), log=True)
    names, factors = zip(*sorted(moved[:_WORST], key=lambda gene: gene[1]), strict=True)
    title = "The worst genes" + " that have reads in both" * bool(diff.tally.count_assessed)
    yield bars(names, factors, title=title, x=axis)
    if len(moved) > _WORST:
        yield histogram(
            [factor for _, factor in moved],
            title="All genes that move",
            x=axis,
            y=Axis("Genes", log=len(moved) > 100),
            rules=[Rule(x=1)],
        )


def _fpkm_heading(diff: Diff) -> str:
    return "FPKM factor" if diff.tally.count_assessed else "FPKM factor at equal counts"


def _yield_heading(diff: Diff) -> str:
    return f"Reads counted in {diff.new.release}" + ", at most" * (diff.new.scope == "coding")


def gene_table(diff: Diff, everything: bool) -> Table:
    wanted = "true" if everything or diff.is_panel else "is_changed"
    lists = ", ".join(map(_lists, _TALLIED.values()))
    unresolved = "input" if diff.is_panel else "''"
    wanted += " or observed_moves" * diff.is_observed
    observed = _OBSERVED * diff.is_observed
    how = diff.pipelines
    yields.load_yields(diff.con, how.new, "diff", how.isoforms, diff.new.release)
    query = _ROWS.format(unresolved=unresolved, lists=lists, wanted=wanted, observed=observed)
    listed = diff.con.sql(query)
    # A column of nothing but "not assessed" says no more than the opening sentences.
    if not diff.tally.count_assessed:
        listed = listed.select("* exclude (count_factor, because_of, read_yield)")
    if not diff.tally.overlap_assessed:
        listed = listed.select("* exclude (neighbours)")
    columns = listed.columns[:-2]
    rows = []
    for *cells, is_one_sided, gained_and_lost in listed.fetchall():
        if gained_and_lost:
            cells[columns.index("neighbours")] = _neighbours(diff, cells[0], *gained_and_lost)
        rows.append(["" if cell is None else cell for cell in cells] if is_one_sided else cells)
    return Table(
        columns,
        rows,
        name="genes",
        category="listed_under",
        styles={
            "observed_factor": "factor",
            "count_factor": "factor",
            "fpkm_factor": "factor",
            "read_yield": "percent",
        },
        saved_only=["listed_under"],
        headings={"fpkm_factor": _fpkm_heading(diff), "read_yield": _yield_heading(diff)},
    )


def _neighbours(diff: Diff, symbol: str, gained: list[str], lost: list[str]) -> str:
    moves = {"gained": diff.called(gained, symbol), "lost": diff.called(lost, symbol)}
    return "; ".join(f"{move} {', '.join(names)}" for move, names in moves.items() if names)


def _guide(diff: Diff) -> list[Block]:
    shared = {
        "stranded": "exonic bases with it on the same strand",
        "unstranded": "exonic bases with it on either strand",
        "gene-body": "any of its span, introns included, on either strand",
    }[diff.counting]
    return [
        "A gene's length is the number of distinct bases in all its exons. The count factor is "
        "what the same reads would count after the move, over what they counted before. "
        f"{FPKM_FACTOR}",
        f"With {diff.counting} counting, a gene's neighbour shares {shared}. Most pipelines "
        "discard reads there, so a new neighbour lowers the count. “Reads counted” is the share of "
        "a gene's own reads that the new pipeline counts for it.",
        f"A change is major if the count or FPKM moved by {_MAJOR}, or the gene was "
        "retired or retyped; with no forecast, also if a neighbour that came or went shares "
        f"{_MAJOR} of it. Relabelling, such as one placeholder name giving way to another, is not "
        "change. “Not assessed” means that the loaded data cannot tell, never that the gene is "
        "fine.",
    ]


def _source(release: Release) -> str:
    facts = [release.assembly, release.flavour, release.sha256 and f"SHA-256 {release.sha256[:12]}"]
    return (
        f"{release.release}: {without_folders(release.origin)} ({', '.join(filter(None, facts))})."
    )
