-- Two releases of the history that can be forecast, with only releases between them that cannot.
create or replace view store.leap as
select lag(release) over mapped as old_release, release as new_release
from store.ordered_release
semi join store.mapped_release using (release)
where in_history
window mapped as (partition by assembly order by recency)
qualify recency - lag(recency) over mapped > 1;
