-- The transcripts that a gene's reads are taken to come from, where the user gives no mix: its six
-- weightiest. Long transcripts with many exons weigh more, and so do those that the file marks out.
create table if not exists store.isoform_mix (
    release varchar not null,
    gene_key integer not null,
    transcript_key integer not null,
    weight integer not null  -- DuckDB does not compress wider numbers in small blocks
);

create or replace temp table due_release as from store.next_release('store.isoform_mix');

insert into store.isoform_mix
with weighed as (
    select
        release,
        gene_key,
        transcript_key,
        transcript_id,
        len(exon_starts) * (list_sum(exon_ends) - list_sum(exon_starts) + len(exon_starts)) * case
            when regexp_matches(tags, '(^|,)(MANE_Select|Ensembl_canonical|appris_principal\w*)(,|$)')
                then 10
            when contains(tags, 'appris_alternative') then 5
            when regexp_matches(tags, '(^|,)basic(,|$)') then 3
            else 1
        end as weight
    from store.release_transcript
    join store.transcript using (transcript_key)
    semi join store.release_gene using (release, gene_key, chrom, strand)
    where release = (from due_release)
)

select release, gene_key, transcript_key, least(weight, 2147483647)
from weighed
qualify row_number() over (partition by gene_key order by weight desc, transcript_id) <= 6
order by transcript_key;

select exists (from store.next_release('store.isoform_mix')) as is_unfinished;
