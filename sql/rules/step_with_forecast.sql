-- The `steps` of store.comparability, from a relation like store.step and one like store.step_count
-- that has one forecast for each pair of releases.
create or replace macro store.step_with_forecast(steps, forecasts, by_length := true) as table
select
    gene_key,
    overlap_changed,
    -- status_changed is known exactly where all of a gene's neighbours are.
    case when status_changed is not null and is_done then coalesce(moved_by, 1) end as count_factor,
    case when count_factor is not null
        then store.fpkm_factor(count_factor, old_length, new_length, by_length := by_length) end as fpkm_factor,
    neighbour_key,
    false as is_measured
from query_table(steps)
left join (select old_release, new_release, true as is_done from query_table(forecasts) where gene_key is null)
    using (old_release, new_release)
left join (select * rename (count_factor as moved_by) from query_table(forecasts))
    using (old_release, new_release, gene_key);
