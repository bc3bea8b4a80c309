-- Most genes pass from one release to the next as they are, so what was derived for them is copied.
-- `due` names a relation with one release. These are its genes whose transcripts, symbol, biotype and
-- place are as in `copied_from`, the nearest release that has rows in the table `done`.
create or replace macro store.unchanged_gene(due, done) as table
with pair as materialized (
    select new.release, old.release as copied_from
    from store.release as new, store.release as old
    where new.release in (from query_table(due)) and old.release != new.release
        and old.release in (select release from query_table(done))
    order by abs(old.number - new.number), old.release
    limit 1
),

compared as (
    select unnest([release, copied_from]) as release from pair
),

outline as (
    select gene_key, hash(symbol, biotype, chrom, strand, readthrough.gene_key is null, transcripts) as digest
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

select gene_key, (select copied_from from pair) as copied_from
from outline
group by gene_key, digest
having count(*) = 2;
