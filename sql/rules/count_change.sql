-- The rows of store.count_forecast for two releases: a stored step, or else computed now,
-- for `gene_keys` alone unless that is null.
create or replace macro store.count_change(old_name, new_name, mode, gene_keys) as table
with stored as materialized (
    from store.stored_count(old_name, new_name, mode)
)

from stored
union all
select gene_key, count_factor, neighbour_key
from store.count_forecast(
    (
        select [{old_release: old_name, new_release: new_name, counting: mode}]
        where not exists (from stored)
    ),
    gene_keys
);
