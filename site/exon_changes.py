"""The exons of a diff's worst genes under both releases, to show why their figures move."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from genekb.releases.diff import Diff
from genekb.releases.names import Counting
from genekb.site.charts import Chart
from genekb.site.charts.exons import ExonAxis, Run, bases, common, union, without
from genekb.site.environment import environment
from genekb.warehouse import records

_WORST, _WORST_OF_PANEL = 6, 24

# A panel's gene may have lost its reads to a neighbour before the old release, so it is drawn too.
_DRAWN = """
create or replace temp table drawn as
select
    gene_key, symbol, gene_id, count_factor, fpkm_factor, isinf(count_factor) as had_no_count,
    store.cause_of(cause, neighbour_kind, coalesce(neighbour_symbol, neighbour_id)) as cause,
    min(priority) as priority
from diff join store.gene using (gene_id)
where count_factor is not null and (
    count_changed or length_changed or gene_key in (
        select gene_key from store.overlap
        where $is_panel and release = $new and store.shared_bases(overlap, $counting) > 0
    )
)
group by all
order by priority
limit $most
"""

# Each drawn gene, and each gene whose span meets it, in both releases.
_OUTLINES = """
with link as materialized (
    select release, gene_key, neighbour_key, same_strand, exon_bases, span_bases
    from store.overlap semi join drawn using (gene_key)
),

arrival as (
    select gene_key, neighbour_key, arg_min(release, recency) as since
    from link join store.ordered_release using (release)
    where in_history and store.shared_bases(link, $counting) > 0
    group by all
    having min(recency) > (
        select min(recency) from store.ordered_release join store.release_with_exons using (release)
        where in_history and scope != 'coding'
    )
),

outlined as (
    select release, gene_key, neighbour_key, same_strand from link where release in ($old, $new)
    union all
    select unnest([$old, $new]), gene_key, gene_key, true from drawn
)

select
    outlined.*,
    outlined.gene_key = neighbour_key as is_own,
    neighbour.gene_id,
    coalesce(neighbour.symbol, listed.symbol) as symbol,
    store.neighbour_kind(readthrough.gene_key is not null, same_strand, listed.biotype) as kind,
    since,
    count(distinct (footprint.chrom, footprint.strand)) as places,
    min(footprint.strand) as strand,
    list((first_base, last_base) order by first_base) as exons
from outlined
left join arrival using (gene_key, neighbour_key)
join store.footprint on footprint.release = outlined.release and footprint.gene_key = neighbour_key
join store.latest_gene as neighbour on neighbour.gene_key = neighbour_key
join store.placed_gene as listed
    on listed.release = outlined.release and listed.gene_key = neighbour_key
left join store.readthrough
    on readthrough.release = outlined.release and readthrough.gene_key = neighbour_key
where footprint.release in ($old, $new) and in_all
group by all
order by neighbour.gene_id
"""


class _DrawnGene(NamedTuple):
    gene_key: int
    gene_id: str
    symbol: str | None
    count_factor: float
    fpkm_factor: float | None
    had_no_count: bool
    cause: str | None


class _Outline(NamedTuple):
    """The exons in one release of the drawn gene `gene_key` itself, or of a neighbour of it.

    `since` is the release in which that neighbour arrived. `places` counts chromosomes and strands.
    """

    gene_key: int
    release: str
    is_own: bool
    gene_id: str
    symbol: str | None
    kind: str
    same_strand: bool
    since: str | None
    places: int
    strand: str
    exons: list[Run]


class _Drawing(NamedTuple):
    """A gene in one release. `unshared` is the exonic bases left to it by each way of counting."""

    release: str
    picture: Markup
    length: int
    neighbours: list[_Outline]
    unshared: dict[Counting, int]


def figures(diff: Diff) -> Iterator[Chart]:
    """None without a count forecast, which shows that the two releases' coordinates compare."""
    if not diff.tally.count_assessed:
        return
    move = {"new": diff.new.release, "counting": diff.counting.value}
    most = _WORST_OF_PANEL if diff.is_panel else _WORST
    diff.con.execute(_DRAWN, move | {"is_panel": diff.is_panel, "most": most})
    outlines = defaultdict(list)
    found = diff.con.sql(_OUTLINES, params=move | {"old": diff.old.release})
    for outline in records(_Outline, found):
        outlines[outline.gene_key, outline.release].append(outline)
    template = environment().get_template("_exon_change.html")
    partial = [side.release for side in (diff.old, diff.new) if side.scope != "all"]
    for gene in records(_DrawnGene, diff.con.sql("from drawn order by priority")):
        sides = [outlines[gene.gene_key, side.release] for side in (diff.old, diff.new)]
        if drawings := list(_drawings(sides, diff.counting)):
            yield Chart(template.render(gene=gene, drawings=drawings, partial=partial))


def _drawings(sides: list[list[_Outline]], counting: Counting) -> Iterator[_Drawing]:
    own_outlines = [gene for side in sides for gene in side if gene.is_own]
    if [own.places for own in own_outlines] != [1, 1]:
        return  # It lies on two chromosomes or strands, or the warehouse lacks its exons.
    old, new = own_outlines
    axis = ExonAxis([*old.exons, *new.exons], new.strand)
    changes = [(without(old.exons, new.exons), ()), ((), without(new.exons, old.exons))]
    for own, side, (lost, gained) in zip(own_outlines, sides, changes, strict=True):
        others = [gene for gene in side if gene is not own]
        others.sort(key=lambda gene: -bases(_shared(own, [gene], counting)))
        shared = {way: _shared(own, others, way) for way in Counting}
        yield _Drawing(
            own.release,
            axis.draw(own.exons, gained, lost, shared[counting]),
            bases(own.exons),
            [gene for gene in others if _shared(own, [gene], counting)],
            {way: bases(own.exons) - bases(runs) for way, runs in shared.items()},
        )


def _shared(own: _Outline, others: list[_Outline], counting: Counting) -> list[Run]:
    """The gene's exonic bases that a counter also gives to these others."""
    if counting == Counting.GENE_BODY:
        claims = [(gene.exons[0][0], gene.exons[-1][1]) for gene in others]
    else:
        seen = (gene for gene in others if gene.same_strand or counting != Counting.STRANDED)
        claims = [run for gene in seen for run in gene.exons]
    return common(own.exons, union(claims))
