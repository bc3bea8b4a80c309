-- Whether FPKM and TPM divide by exonic length under a list of values of store.pipeline_model; null if
-- only under some. Salmon's effective lengths hardly follow it, and a 3′ library is divided by none.
create or replace macro store.by_length(models) as
case list_distinct([model.rule is distinct from 'shared' and not model.is_three_prime for model in models])
    when [true] then true
    when [false] then false
end;
