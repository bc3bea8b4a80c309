create or replace macro comparable_genes(
    chosen, tolerance := null::double, counting := null::varchar, pipeline := null::varchar,
    unit := 'counts'
) as table
with named as materialized (
    select
        place,
        release,
        coalesce(recency, error('Release ' || release || ' is not loaded')) as recency,
        store.pipeline_model(trim(pipelines[least(place, len(pipelines))]), counting) as model
    from (select unnest(chosen) as release, generate_subscripts(chosen, 1) as place)
    cross join (select string_split(pipeline, ',') as pipelines)
    left join store.ordered_release using (release)
    where case
        when len(pipelines) not in (1, len(chosen)) then error('Name one pipeline, or one for each release')
        when unit not in ('counts', 'fpkm') then error('unit must be counts or fpkm')
        else true
    end
),

own_lineage as (
    from store.lineage((select arg_max(release, recency) from named))
),

own_step as (
    from store.cohort_step('named', 'store.isoform_mix')
)

from store.comparability(
    chosen, coalesce(tolerance, store.threshold('major_change')), unit, 'own_lineage', 'own_step',
    by_length := (select store.by_length(list(model)) from named)
);

comment on macro table comparable_genes is 'The columns of comparable_gene for any list of releases; `ids` follows the order of the list. `tolerance` is the share by which a count, FPKM or length may move, by default 0.1. `pipeline` is one name, or one for each release with commas between; `unit` is counts or fpkm.';
