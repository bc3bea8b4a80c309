-- The count forecast of each step or bridged pair of the history, in each way of counting. As in
-- store.step, only new ones are computed, and they outlive the transcripts that they came from.
create table if not exists store.step_count (
    old_release varchar not null,
    new_release varchar not null,
    counting varchar not null,
    gene_key integer,
    count_factor double,
    neighbour_key integer,
    neighbour_kind varchar,
    cause varchar
);

create or replace temp table stored_move as
select old_release, new_release from release_step
union
select old_release, new_release from store.bridged_pair;

delete from store.step_count
where (old_release, new_release) not in (select (old_release, new_release) from stored_move);

-- One move at a time, to spare memory. A move that cannot be forecast gets no rows.
create temp table if not exists tried_move as from stored_move limit 0;

create or replace temp table due_move as
from stored_move
anti join store.step_count using (old_release, new_release)
anti join tried_move using (old_release, new_release)
order by all;

insert into tried_move from due_move limit 1;

insert into store.step_count
select *
from store.count_forecast(
    (
        select list(store.move(old_release, new_release, model, model))
        from (from due_move limit 1)
        cross join (select unnest([
            store.pipeline_model(null, 'stranded'),
            store.pipeline_model(null, 'unstranded'),
            store.pipeline_model(null, 'gene-body')
        ]) as model)
    ),
    null::integer[],
    'store.isoform_mix'
)
order by counting, gene_key;

select count(*) > 1 as is_unfinished from due_move;
