-- Which genes really moved, and why. `changes` names a relation like store.gene_diff, and `observed`
-- one like store.observed_factor.
create or replace macro store.observed_change(changes, observed, unit) as table
select distinct
    gene_id,
    observed_factor,
    store.is_major(observed_factor) as observed_moves,
    case
        when not observed_moves then null
        when not store.is_fpkm(unit) and store.explains(count_factor, observed_factor) then cause
        when store.is_fpkm(unit) and store.explains(fpkm_factor, observed_factor) then case
            when fpkm_factor is distinct from count_factor and abs(store.moved_share(old_length / new_length))
                > abs(store.moved_share(coalesce(count_factor, 1))) then 'length'
            else cause
        end
        when count_factor is null or store.is_fpkm(unit) and fpkm_factor is null then 'not assessed'
        else 'unexplained'
    end as observed_cause,
    -- As store.gene_diff weighs a forecast.
    case when observed_moves
        then ln(1 + total) * least(abs(log2(greatest(observed_factor, 1e-9))), 3) end as weight
from query_table(observed)
join query_table(changes) using (gene_id);
