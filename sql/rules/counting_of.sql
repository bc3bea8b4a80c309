-- Which genes a value of store.pipeline_model can confuse: see store.shared_bases.
create or replace macro store.counting_of(model) as
case
    when model['rule'] = 'gene-body' then 'gene-body'
    when model['is_stranded'] then 'stranded'
    else 'unstranded'
end;
