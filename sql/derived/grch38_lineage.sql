create or replace table store.grch38_lineage as
from store.lineage((select last_release from store.grch38_window))
order by gene_id;
