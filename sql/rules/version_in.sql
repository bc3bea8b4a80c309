-- The version of the Ensembl gene id in a name; null if it has none.
create or replace macro store.version_in(name) as
try_cast(regexp_extract(upper(name), 'G\d+\.(\d+)', 1) as integer);
