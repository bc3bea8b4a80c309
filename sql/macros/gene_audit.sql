create or replace macro gene_audit(
    names, old_name := null::varchar, new_name := null::varchar, counting := null::varchar,
    pipeline := null::varchar, old_pipeline := null::varchar, new_pipeline := null::varchar,
    unit := 'counts', prior := null::varchar, reference_names := []::varchar[]
) as table
with named as materialized (
    from resolve_names(names, in_release := old_name)
),

changed as (
    from annotation_diff(
        old_name, new_name, counting := counting, unit := unit,
        pipeline := pipeline, old_pipeline := old_pipeline, new_pipeline := new_pipeline,
        gene_ids := (select coalesce(list(gene_id), []) from named where old_name is not null)
    )
),

keyed as materialized (
    select gene_key from store.gene semi join named using (gene_id)
),

wanted as materialized (
    select
        coalesce(list(gene_key), []) as keys,
        store.pipeline_model(coalesce(old_pipeline, pipeline), counting) as model
    from keyed
),

stored as materialized (
    from store.stored_gene_yield((select model from wanted), 'keyed')
),

lost as materialized (
    from stored
    union all
    from store.computed_yield(
        (select model from wanted where not exists (from stored)),
        (select keys from wanted),
        'store.isoform_mix'
    )
),

filled as (
    from store.every_yield('lost', (select keys from wanted))
),

in_use as (
    from store.yield_in_use(
        'filled', store.release_in_use(old_name, coalesce(old_pipeline, pipeline))
    )
),

found as (
    from store.annotation_finding('in_use', unit, by_length := (select store.by_length([model]) from wanted))
)

from store.audited_name(
    'named', 'changed', 'found', old_name, new_name, unit, prior, reference_names
);

comment on macro table gene_audit is 'The rows of `genekb audit` for a list of names; order by `position`. `identity_issue`, `annotation_issue`, `stability_issue` and `prior_issue` each say what was found in that respect, or are null; `annotation_note` has what does not matter for the `unit`. With `old_name` and `new_name`, that move is judged too. The pipelines and `unit` are as in annotation_diff. `prior` names a DE prior other than the default. Those of the names that are also in `reference_names` are judged as reference genes.';
