-- As store.step, for the genes that a leap can forecast. Without these rows, a release that has no
-- exons would hide what happened to a count on either side of it.
create or replace table store.leap_step as
from store.step_outcome(
    (select list({old_release: old_release, new_release: new_release}) from store.leap),
    'stranded',
    false
)
where presence = 'kept' and status_changed is not null
order by old_release, gene_key;
