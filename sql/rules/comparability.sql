-- The rows of comparable_gene for the releases in the list `chosen`. The other arguments name
-- relations: `lineages` is like store.lineage for the newest release, and `steps` and `recounts` are
-- like store.step and store.step_count for each move from one release to the next.
create or replace macro store.comparability(chosen, tolerance, lineages, steps, recounts) as table
with cohort as materialized (
    select unnest(releases) as release, generate_subscripts(releases, 1) as place
    from (select chosen as releases)
),

-- Stacked rather than joined, so that a look-up of one gene reaches all three scans.
seen as (
    select gene_key, place, exonic_length from store.release_gene join cohort using (release)
    union all by name
    select gene_key, overlap_changed from query_table(steps)
    union all by name
    select gene_key, count_factor from query_table(recounts)
),

member as (
    select
        lineage.*,
        list(place) filter (place is not null) as places,
        min(exonic_length) as shortest,
        max(exonic_length) as longest,
        count(exonic_length) as count_lengths,
        bool_or(overlap_changed) as has_changed,
        count(overlap_changed) as count_assessed,
        -- Moves up and down add up, so this bounds the ratio of its counts in any two releases.
        product(greatest(count_factor, 1 / count_factor)) as count_fold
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
        min(count_assessed) as count_assessed,
        max(count_fold) as count_fold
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

judged as (
    select
        *,
        case when list_unique(held_in) < len(releases)
            then list_filter(releases, lambda release, place: not list_contains(held_in, place))
        end as gaps,
        nullif(list_filter(gaps, lambda release: list_contains(covering, release)), []) as lacking,
        case
            when reshaping is not null or lacking is not null then false
            when gaps is null then true
        end as is_one_to_one,
        case
            when store.length_moved(shortest, longest, tolerance) then true
            when count_lengths = len(releases) then false
        end as length_changed,
        case when has_changed then true when count_assessed = len(releases) - 1 then false end
            as overlap_changed,
        (not length_changed and not overlap_changed and store.factor_moved(count_fold, tolerance))
            is true as count_changed
    from family
    cross join (select list(release order by place) as releases from cohort)
    left join cover using (last_release, chrom)
)

select
    gene_id,
    symbol,
    is_one_to_one and not (length_changed or overlap_changed or count_changed) as is_comparable,
    case
        when reshaping is not null then reshaping
        when lacking is not null then 'not in ' || array_to_string(lacking, ', ')
        when length_changed and overlap_changed then 'length changed, overlap changed'
        when length_changed then 'length changed'
        when overlap_changed then 'overlap changed'
        when count_changed then 'count changed'
        when gaps is not null then 'not assessed in ' || array_to_string(gaps, ', ')
        when length_changed is null then 'length not assessed'
        when overlap_changed is null then 'overlap not assessed'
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
    end) as ids
from judged;
