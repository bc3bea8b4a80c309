create or replace macro annotation_diff(
    old_name, new_name, counting := null::varchar, tolerance := 0, gene_ids := null::varchar[],
    pipeline := null::varchar, old_pipeline := null::varchar, new_pipeline := null::varchar,
    unit := 'counts'
) as table
with wanted as materialized (
    select case when gene_ids is not null then coalesce(list(gene_key), []) end
    from store.gene
    where gene_id in (select unnest(gene_ids))
),

asked as materialized (
    select store.move(old_name, new_name, old_model, new_model) as move
    from (
        select
            store.pipeline_model(coalesce(old_pipeline, pipeline), counting) as old_model,
            store.pipeline_model(coalesce(new_pipeline, pipeline), counting) as new_model
    )
    where case when unit in ('counts', 'fpkm') then true else error('unit must be counts or fpkm') end
),

forecast as materialized (
    from store.count_change('asked', (from wanted))
)

from store.gene_diff(
    store.loaded_release(old_name), store.loaded_release(new_name),
    (select move.counting from asked), (select store.by_length([move.old_model, move.new_model]) from asked),
    tolerance, unit, (from wanted), 'forecast', 'store.typical_reads'
);

comment on macro table annotation_diff is 'Every gene of any two loaded releases, or those in the list `gene_ids`, with the columns of `genekb diff --all` but for `successor` (see gene_successor). `pipeline` names the pipeline of both sides, and `old_pipeline` and `new_pipeline` one each; `unit` is counts or fpkm. Order by `priority` for the worst first.';
