-- How much of each gene is exonic in another on its strand, in the latest release that tells.
create or replace table store.sharing as
select
    gene_key,
    arg_max(release, recency) as shared_in,
    arg_max(stranded_shared_bases / exonic_length, recency) as shared_share,
    shared_share > 0.5 as is_covered
from store.held_gene
join store.ordered_release using (release)
where stranded_shared_bases is not null
group by gene_key
order by gene_key;
