-- The yields below 1 of each release's genes, for reads from its own transcripts. `sides`
-- and `genes` name relations as for store.read_yield.
create or replace macro store.own_yield(sides, genes, isoforms) as table
with followed as materialized (
    select side, gene_key
    from query_table(genes)
    join query_table(sides) using (side)
    join store.release_gene using (release, gene_key)
    where transcript_count > 0 and (
        model.genes != 'all' or model.rule != 'shared' and case store.counting_of(model)
            when 'gene-body' then body_shared_bases
            when 'stranded' then stranded_shared_bases
            else unstranded_shared_bases
        end > 0
    )
),

nobody as (
    select 0 as side, 0 as gene_key where false
)

select
    side,
    gene_key,
    read_yield,
    -- A neighbour is named where neighbours take more reads than the pipeline's gene model leaves out.
    case when yield_if_alone - read_yield > 1 - yield_if_alone then neighbours[1].key end
        as neighbour_key,
    case when neighbour_key is not null then neighbours[1].symbol end as neighbour_symbol,
    case when neighbour_key is not null then neighbours[1].kind end as neighbour_kind
from store.read_yield(sides, 'followed', 'nobody', isoforms)
where read_yield < 1;
