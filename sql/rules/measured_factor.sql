-- A measured factor in both units, as far as lengths tell. `measured` names a relation
-- (gene_id, factor, unit).
create or replace macro store.measured_factor(measured, old_name, new_name, by_length) as table
select
    gene_key,
    gene_id,
    case
        when store.is_fpkm(unit)
            then factor / store.fpkm_factor(1, old.exonic_length, new.exonic_length, by_length := by_length)
        else factor
    end as count_factor,
    case
        when store.is_fpkm(unit) then factor
        else store.fpkm_factor(factor, old.exonic_length, new.exonic_length, by_length := by_length)
    end as fpkm_factor
from query_table(measured)
join store.gene using (gene_id)
left join (from store.release_gene where release = old_name) as old using (gene_key)
left join (from store.release_gene where release = new_name) as new using (gene_key);
