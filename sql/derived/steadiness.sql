-- How far any one step among the last five releases of the history moved each gene's length, and
-- its count under stranded counting. A release that does not cover a gene is stepped over.
create or replace table store.steadiness as
with recent as (
    select release, number
    from store.ordered_release
    where in_history and has_lengths
    order by number desc
    limit 5
),

move as (
    select
        gene_key,
        exonic_length as new_length,
        lag(exonic_length) over onward as old_length,
        lag(number) over onward as old_number
    from store.release_gene
    join recent using (release)
    where exonic_length is not null
    window onward as (partition by gene_key order by number)
),

recent_step as (
    from store.forecast_step
    where new_release in (
        select release from store.release where number > (select min(number) from recent)
    )
),

recount as (
    select
        gene_key,
        least(max(abs(count_factor - 1)), store.utmost_move()) as largest_count_move,
        min(number) as counted_since
    from store.step_factor('recent_step')
    join store.release on release = old_release
    where counting = 'stranded' and count_factor is not null
    group by gene_key
)

select
    gene_key,
    max(abs(new_length - old_length) / old_length) as largest_move,
    largest_count_move,
    largest_move <= store.major_share()
    and store.factor_moved(1 + largest_count_move, store.major_share()) is not true as is_steady,
    'v' || least(min(old_number), counted_since) as steady_since
from move
left join recount using (gene_key)
where old_length is not null
group by gene_key, largest_count_move, counted_since
order by gene_key;
