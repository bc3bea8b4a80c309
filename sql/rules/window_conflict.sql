-- Both kinds of conflict for each gene in each step of a window (Zhang et al. 2021,
-- doi:10.1093/bib/bbaa081).
create or replace macro store.window_conflict(
    first_release, last_release, counting, tolerance, coding_partners, status_only
) as table
with steps as (
    select * from store.window_step(first_release, last_release)
),

outcome as (
    select * from store.step where counting = 'stranded' and not coding_partners
    union all
    select *
    from store.step_outcome(
        (select list({old_release: old_release, new_release: new_release}) from steps),
        counting,
        coding_partners
    )
    where counting != 'stranded' or coding_partners
)

select
    gene_key,
    old_release,
    new_release,
    new_number,
    store.length_moved(old_length, new_length, tolerance) as length_changed,
    case when status_only then status_changed else overlap_changed end as overlap_changed,
    stays_coding
from outcome
join steps using (old_release, new_release)
where presence = 'kept';
