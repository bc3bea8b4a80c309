-- store.step_with_forecast for some cohorts: those that have exons, from the oldest to the
-- newest. `cohorts` names a relation (place, release, model), with a value of store.pipeline_model,
-- and `isoforms` one like store.isoform_mix.
create or replace macro store.cohort_step(cohorts, isoforms) as table
with asked as materialized (
    select
        store.move(lag(release) over onward, release, lag(model) over onward, model) as move,
        unnest(move)
    from (from query_table(cohorts) join store.ordered_release using (release) where has_exons)
    window onward as (order by recency, place)
    qualify row_number() over onward > 1
),

-- The history holds its own steps, under stranded counting.
stored_pair as (
    select old_release, new_release
    from asked semi join release_step using (old_release, new_release)
    where counting = 'stranded'
),

step as (
    from store.step semi join stored_pair using (old_release, new_release)
    union all by name
    from store.step_outcome(
        (
            select list({old_release: old_release, new_release: new_release})
            from asked anti join stored_pair using (old_release, new_release)
        ),
        (select arg_max(counting, list_position(['stranded', 'unstranded', 'gene-body'], counting)) from asked),
        false
    )
),

stored as materialized (
    select step_count.*
    from store.step_count
    join asked using (old_release, new_release, counting)
    where isoforms = 'store.isoform_mix'
        and move = store.default_move(move.old_release, move.new_release, move.counting)
),

forecast as materialized (
    from stored
    union all by name
    from store.count_forecast(
        (select list(move) from asked anti join stored using (old_release, new_release)),
        null::integer[],
        isoforms
    )
)

from store.step_with_forecast(
    'step', 'forecast', by_length := (select store.by_length(list(model)) from query_table(cohorts))
);
