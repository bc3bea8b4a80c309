-- The latest gene of each Ensembl transcript. Few ever move, so only those need their releases.
create or replace table store.transcript_gene as
with owned as materialized (
    select transcript_id, min(gene_key) as gene_key, min(gene_key) < max(gene_key) as has_moved
    from store.transcript
    where starts_with(transcript_id, 'ENS')
    group by transcript_id
)

select transcript_id, gene_key from owned where not has_moved
union all
select transcript_id, arg_max(gene_key, recency)
from store.release_transcript
join store.transcript using (transcript_key)
join store.ordered_release using (release)
where transcript_id in (select transcript_id from owned where has_moved)
group by transcript_id;
