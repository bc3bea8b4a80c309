-- As store.stored_yield, for any model and isoforms, but computed now. A null `one_release` is all.
create or replace macro store.computed_yield(wanted, gene_keys, isoforms, one_release := null::varchar) as table
with asked as materialized (
    select row_number() over ()::integer as side, release, wanted as model, release as reads_release
    from store.release_with_exons
    where (wanted).rule is not null and release in (select release from store.release_transcript)
        and release = coalesce(one_release, release)
),

asked_gene as (
    select side, gene_key
    from asked join store.release_gene using (release)
    where gene_keys is null or gene_key in (select unnest(gene_keys))
)

select release, gene_key, read_yield, neighbour_key, neighbour_symbol, neighbour_kind
from (from store.own_yield('asked', 'asked_gene', isoforms) union all by name select side from asked)
join asked using (side);
