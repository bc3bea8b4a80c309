-- Each known gene under the id that it has in one release, or its own if it has none there.
create or replace macro store.lineage(newest) as table
select
    head.gene_id,
    coalesce(target_symbol, head.symbol) as symbol,
    head.last_release,
    coalesce(head.chrom, '*') as chrom,
    own.gene_key,
    own.gene_id as own_id,
    fate
from genes_in_release(newest)
join store.gene as own using (gene_id)
join store.latest_gene as head on head.gene_id = coalesce(target_id, own.gene_id);
