-- What is found of each gene's annotation when no move is named. `yields` names a relation like
-- store.yield_in_use, and `unit` is counts or fpkm. Length is no finding unless `by_length`.
create or replace macro store.annotation_finding(yields, unit, by_length := true) as table
select
    gene.gene_key,
    gene.gene_id,
    yields.release as yield_release,
    yields.scope as yield_scope,
    yields.read_yield,
    neighbour.gene_id as yield_neighbour_id,
    -- A neighbour that bears the gene's own symbol goes by its id.
    nullif(coalesce(neighbour.symbol, yields.neighbour_symbol), gene.symbol) as yield_neighbour_symbol,
    yields.neighbour_kind as yield_neighbour_kind,
    yields.is_undercounted,
    by_length and recent.is_length_unsettled as is_length_unsettled,
    case
        when gene.retired_in is not null then 'retired'
        when is_undercounted then 'undercounted'
        when store.is_fpkm(unit) and by_length and recent.is_length_unsettled then 'length unsettled'
        when store.is_fpkm(unit) and by_length and recent.is_length_unsettled is null then null
        when not is_undercounted then 'counted'
    end as annotation_verdict,
    case
        when is_undercounted is not true then null
        when read_yield = 0 and neighbour_key is null
            then 'undercounted: the pipeline''s reference leaves it out in ' || yields.release
        else format(
            'undercounted: {} of its reads are counted in {}, because of the {}',
            case
                when read_yield = 0 then '0%'
                when read_yield <= 0.005 then 'under 1%'
                when yields.scope = 'coding' then format('at most {:.0f}%', 100 * read_yield)
                else format('{:.0f}%', 100 * read_yield)
            end,
            yields.release,
            coalesce(
                yields.neighbour_kind || ' ' || coalesce(yield_neighbour_symbol, neighbour.gene_id),
                'exons that the pipeline''s reference leaves out'
            )
        )
    end as yield_finding,
    case when by_length and recent.is_length_unsettled then format(
        'length unsettled: from {:,} to {:,} bases since {}', shortest, longest, judged_since
    ) end as length_finding
from store.latest_gene as gene
left join query_table(yields) as yields using (gene_key)
left join store.recent_change as recent on recent.gene_key = gene.gene_key
left join store.latest_gene as neighbour on neighbour.gene_key = yields.neighbour_key;
