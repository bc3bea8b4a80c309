-- Whether a pipeline's `genes` hold a row of store.footprint, whose three flags are given.
create or replace macro store.is_in_model(genes, in_all, in_10x, in_collapsed) as
case genes when 'all' then in_all when '10x' then in_10x else in_collapsed end;
