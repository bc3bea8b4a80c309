create or replace macro annotation_diff(
    old_name, new_name, counting := 'stranded', tolerance := 0, gene_ids := null::varchar[]
) as table
with wanted as materialized (
    select case when gene_ids is not null then coalesce(list(gene_key), []) end
    from store.gene
    where gene_id in (select unnest(gene_ids))
),

forecast as materialized (
    from store.count_change(old_name, new_name, counting, (from wanted))
)

from store.gene_diff(old_name, new_name, counting, tolerance, (from wanted), 'forecast');

comment on macro table annotation_diff is 'Every gene of any two loaded releases, or those in the list `gene_ids`, with the columns of `genekb diff --all` but for `successor` (see gene_successor). Order by `priority` for the worst first.';
