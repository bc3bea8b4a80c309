-- Most genes pass from one release to the next as they are, so what was derived for them is copied.
-- For each release in the relation `due`, these are the genes whose transcripts, symbol, biotype and
-- place are as in `copied_from`, the nearest one in the relation `done`.
create or replace macro store.unchanged_gene(due, done) as table
with pair as materialized (
    select
        new.release,
        arg_min(old.release, (abs(old.number - new.number), old.release)) as copied_from
    from store.release as new, store.release as old
    where new.release in (select release from query_table(due))
        and old.release in (select release from query_table(done))
        and old.release != new.release
    group by new.release
),

compared as (
    select unnest([release, copied_from]) as release from pair
),

outline as materialized (
    select
        release,
        gene_key,
        hash(symbol, biotype, chrom, strand, readthrough.gene_key is null, transcripts) as digest
    from (
        select release, gene_key, bit_xor(hash(transcript_key)) as transcripts
        from store.release_transcript
        semi join compared using (release)
        join store.transcript using (transcript_key)
        group by all
    )
    join (from store.placed_gene semi join compared using (release)) using (release, gene_key)
    left join store.readthrough using (release, gene_key)
)

select pair.release, copied_from, new.gene_key
from pair
join outline as new using (release)
join outline as old
    on old.release = copied_from and old.gene_key = new.gene_key and old.digest = new.digest;
