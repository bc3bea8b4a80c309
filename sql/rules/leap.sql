-- Two releases of the history that can be forecast on a chromosome, with only releases between them
-- that cannot.
create or replace view store.leap as
select lag(release) over mapped as old_release, release as new_release, chrom
from store.ordered_release
semi join store.mapped_release using (release)
join store.coverage using (release)
where in_history and not store.is_off_main(chrom)
window mapped as (partition by assembly, chrom order by recency)
qualify recency - lag(recency) over mapped > 1;
