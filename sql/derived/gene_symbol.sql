-- Each symbol that a loaded release gave a gene; null for the releases that gave it none.
create or replace table store.gene_symbol as
with given as (
    select symbol, gene_key, max(recency) as last_recency
    from store.release_gene
    join store.ordered_release using (release)
    group by symbol, gene_key
)

from given join store.gene using (gene_key)
order by gene_key;
