create or replace view de_hit as
with predecessor as (
    select current_id as gene_id, list_sort(list(gene_id)) as retired_ids
    from store.identity
    where current_id != gene_id
    group by current_id
)

select
    prior_name, study, gene_id, symbol, name as source_id, coalesce(retired_ids, []) as retired_ids
from store.prior_hit
join store.prior_match using (prior_name, name)
left join predecessor using (gene_id);

comment on view de_hit is 'A gene in a study''s hit list. Each hit has one row, so rows can be counted.';
comment on column de_hit.prior_name is 'The prior that the study went into.';
comment on column de_hit.study is 'The study, as in de_study.';
comment on column de_hit.gene_id is 'The gene, by its current id; null where no loaded release holds it.';
comment on column de_hit.symbol is 'As in gene_de_prior.';
comment on column de_hit.source_id is 'As in gene_de_prior.';
comment on column de_hit.retired_ids is 'The retired ids that lead to the gene. Look an old id up here.';
