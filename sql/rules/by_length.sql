-- Whether FPKM and TPM divide by exonic length under a list of values of store.pipeline_model; null if
-- they divide by different things. Salmon's effective lengths hardly follow exonic ones, and a 3′
-- library is divided by none.
create or replace macro store.by_length(models) as
case list_distinct([
    case when model.is_three_prime then 'none' when model.rule = 'shared' then 'effective' else 'exonic' end
    for model in models
])
    when ['exonic'] then true
    when ['effective'] then false
    when ['none'] then false
end;
