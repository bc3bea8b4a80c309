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

create or replace temp view finished as select release from store.release_yield where gene_key is null;

create or replace temp table due_release as from store.next_release('finished');

create or replace temp table yield_side as
select row_number() over ()::integer as side, release, stored_as, model, release as reads_release
from due_release, (select distinct stored_as, model from store.stored_model);

create temp table if not exists yield_part (release varchar, last_key integer);

-- A yield is copied if the gene is unchanged, and so are its neighbours in both releases.
create or replace temp table due_yield as
with unchanged as materialized (
    from store.unchanged_gene('due_release', 'finished')
),

disturbed as (
    select distinct side, gene_key, true as is_disturbed
    from store.overlap
    semi join (from due_release union select copied_from from unchanged) using (release)
    anti join unchanged on unchanged.gene_key = neighbour_key
    join yield_side on store.shared_bases(overlap, store.counting_of(model)) > 0
)

select side, gene_key, stored_as, case when is_disturbed is null then copied_from end as copied_from
from yield_side
join store.release_gene using (release)
left join unchanged using (gene_key)
left join disturbed using (side, gene_key)
where gene_key > (select coalesce(max(last_key), 0) from yield_part semi join due_release using (release));

-- Computing all of a new genome's at once would take 2 GB. A null `last_key` ends the release.
insert into yield_part
select release, (
    select gene_key from due_yield where copied_from is null order by gene_key limit 1 offset 350000
)
from due_release;

delete from due_yield where gene_key > (select last_key from yield_part order by rowid desc limit 1);

insert into store.release_yield by name
with computed as (
    select side, gene_key from due_yield where copied_from is null
)

select release, stored_as, gene_key, read_yield, neighbour_key, neighbour_symbol, neighbour_kind
from (
    from store.own_yield('yield_side', 'computed', 'store.isoform_mix')
    union all by name
    select side, old.* exclude (release, stored_as)
    from store.release_yield as old
    join due_yield using (stored_as, gene_key)
    where release = copied_from and release = (select any_value(copied_from) from due_yield)
    union all by name
    select side from yield_side join yield_part using (release) where last_key is null
)
join yield_side using (side)
order by gene_key, stored_as;

select exists (from store.next_release('finished')) as is_unfinished;
