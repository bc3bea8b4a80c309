-- store.own_yield for each release with exons and each of store.stored_model. As in store.step, only
-- new releases are computed, and the rows outlive the transcripts that they were computed from.
create table if not exists store.release_yield (
    release varchar not null,
    stored_as varchar not null,
    gene_key integer,  -- null in one row of each release and pipeline, which records that it is done
    read_yield decimal(5, 4),  -- takes under half the room of a float
    neighbour_key integer,
    neighbour_symbol varchar,  -- in that release
    neighbour_kind varchar
);

create or replace temp view done_release as select release from store.release_yield where gene_key is null;

-- One release at a time, so that each can be copied from the one before.
create or replace temp table due_release as
select release
from store.release_with_exons
semi join store.footprint using (release)
anti join done_release using (release)
order by number, release
limit 1;

create or replace temp table yield_side as
select row_number() over ()::integer as side, release, stored_as, model, release as reads_release
from due_release, (select distinct stored_as, model from store.stored_model);

-- A yield stays as it was while the gene does, and so do its neighbours in both releases.
create or replace temp table kept_yield as
with unchanged as materialized (
    from store.unchanged_gene('due_release', 'done_release')
),

disturbed as (
    select side, gene_key
    from store.overlap
    semi join (select unnest([release, copied_from]) as release from (from unchanged limit 1)) using (release)
    anti join unchanged on unchanged.gene_key = neighbour_key
    join yield_side on store.shared_bases(overlap, store.counting_of(model)) > 0
)

select side, stored_as, copied_from, gene_key
from unchanged cross join yield_side
anti join disturbed using (side, gene_key);

create or replace temp table due_gene as
select side, gene_key
from yield_side
join store.release_gene using (release)
anti join kept_yield using (side, gene_key);

insert into store.release_yield by name
select release, stored_as, gene_key, read_yield, neighbour_key, neighbour_symbol, neighbour_kind
from (
    from store.own_yield('yield_side', 'due_gene', 'store.isoform_mix')
    union all by name
    select side, old.* exclude (release, stored_as)
    from store.release_yield as old
    join kept_yield as kept
        on copied_from = old.release and kept.stored_as = old.stored_as and kept.gene_key = old.gene_key
    union all by name
    select side from yield_side
)
join yield_side using (side)
order by gene_key, stored_as;

select exists (
    from store.release_with_exons
    semi join store.footprint using (release)
    anti join done_release using (release)
) as is_unfinished;
