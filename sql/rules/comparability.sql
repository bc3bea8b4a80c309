-- The rows of comparable_gene for the releases in the list `chosen`. `lineages` names a relation like
-- store.lineage for the newest of them, and `steps` one like store.step_with_forecast.
create or replace macro store.comparability(chosen, tolerance, unit, lineages, steps, by_length := true) as table
with cohort as materialized (
    select unnest(releases) as release, generate_subscripts(releases, 1) as place
    from (select chosen as releases)
),

-- Stacked rather than joined, so that a look-up of one gene reaches both scans.
seen as (
    select gene_key, place, exonic_length from store.release_gene join cohort using (release)
    union all by name
    from query_table(steps)
),

member as (
    select
        lineage.*,
        list(place) filter (place is not null) as places,
        min(exonic_length) as shortest,
        max(exonic_length) as longest,
        count(exonic_length) as count_lengths,
        bool_or(overlap_changed) as has_changed,
        count(overlap_changed) as count_overlaps,
        count(count_factor) as count_forecasts,
        bool_or(is_measured) as is_measured,
        product(count_factor) as count_factor,
        product(fpkm_factor) as fpkm_factor,
        -- Rises add up and so do falls, which bounds the move between any two of the releases.
        store.factor_moved(product(greatest(count_factor, 1)), tolerance)
            or store.factor_moved(product(least(count_factor, 1)), tolerance) as count_moves,
        store.factor_moved(product(greatest(fpkm_factor, 1)), tolerance)
            or store.factor_moved(product(least(fpkm_factor, 1)), tolerance) as fpkm_moves,
        arg_max(neighbour_key, abs(store.moved_share(count_factor))) as neighbour_key
    from seen
    -- Joined before it is grouped, or the scans could begin before the gene's key is known.
    join query_table(lineages) as lineage using (gene_key)
    group by all
),

family as (
    select
        gene_id,
        symbol,
        last_release,
        chrom,
        list({id: own_id, places: places}) as members,
        flatten(list(places)) as held_in,
        case
            when bool_or(fate = 'split') then 'split'
            when bool_or(fate = 'merged') or list_unique(held_in) < len(held_in) then 'merged'
        end as reshaping,
        min(shortest) as shortest,
        max(longest) as longest,
        sum(count_lengths) as count_lengths,
        bool_or(has_changed) as has_changed,
        min(count_overlaps) as count_overlaps,
        min(count_forecasts) as count_forecasts,
        bool_or(is_measured) as is_measured,
        product(count_factor) as count_factor,
        product(fpkm_factor) as fpkm_factor,
        bool_or(count_moves) as has_count_moved,
        bool_or(fpkm_moves) as has_fpkm_moved,
        min(neighbour_key) as neighbour_key
    from member
    where places is not null
    group by gene_id, symbol, last_release, chrom
),

-- A release that does not cover a gene says nothing by lacking it.
cover as (
    select other_release as last_release, chrom, list(release) as covering
    from store.listing
    where first_base is null
    group by all
),

whole as (
    select
        list(release order by place) as releases,
        bool_or(scope = 'coding') as is_coding_only,
        by_length as is_by_length
    from cohort join store.scope using (release)
),

judged as (
    select
        *,
        case when list_unique(held_in) < len(releases) then list_filter(releases, lambda release, place:
            not list_contains(held_in, place) and place = list_position(releases, release)
        ) end as gaps,
        nullif(list_filter(gaps, lambda release: list_contains(covering, release)), []) as lacking,
        case
            when reshaping is not null or lacking is not null then false
            when gaps is null then true
        end as is_one_to_one,
        case
            when store.length_moved(shortest, longest, tolerance) then true
            when count_lengths = len(releases) then false
        end as length_changed,
        case when has_changed then true when count_overlaps = len(releases) - 1 then false end
            as overlap_changed,
        is_measured or count_forecasts = len(releases) - 1 as has_factor,
        -- A forecast among coding genes alone misses too many neighbours to clear a gene.
        is_measured or has_factor and not is_coding_only as can_clear,
        case when has_count_moved then true when can_clear and count_factor is not null then false end
            as count_moves,
        -- Without a forecast, FPKM is judged at equal counts.
        case
            when has_fpkm_moved or has_factor is not true and length_changed and is_by_length then true
            when can_clear and fpkm_factor is not null then false
        end as fpkm_moves
    from family
    cross join whole
    left join cover using (last_release, chrom)
)

select
    gene_id,
    symbol,
    is_one_to_one and not (count_moves or store.is_fpkm(unit) and fpkm_moves) as is_comparable,
    case
        when is_comparable then null
        when reshaping is not null then reshaping
        when lacking is not null then 'not in ' || array_to_string(lacking, ', ')
        when count_moves then 'count changed'
        when store.is_fpkm(unit) and fpkm_moves
            then case when length_changed then 'length changed' else 'FPKM changed' end
        when gaps is not null then 'not assessed in ' || array_to_string(gaps, ', ')
        when not count_moves then 'FPKM not assessed'
        else 'count not assessed'
    end as reason,
    is_one_to_one,
    length_changed,
    overlap_changed,
    shortest,
    longest,
    list_transform(range(1, len(releases) + 1), lambda place: case
        when not list_contains(held_in, place) then null
        when len(members) = 1 then members[1].id
        else array_to_string(list_sort([m.id for m in members if list_contains(m.places, place)]), '+')
    end) as ids,
    count_moves,
    fpkm_moves,
    -- A count that falls to nothing and comes back has no factor.
    case when has_factor then nullif(count_factor, 'nan') end as count_factor,
    case when has_factor then nullif(fpkm_factor, 'nan') end as fpkm_factor,
    case when count_moves then neighbour_id end as neighbour_id
from judged
left join (select gene_key as neighbour_key, gene_id as neighbour_id from store.gene) using (neighbour_key);
