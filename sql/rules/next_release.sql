-- The first release with exons that has no rows yet in the derived table `done`. Such tables are
-- filled a release at a time, to spare memory and so that each can be copied from the one before.
create or replace macro store.next_release(done) as table
select release
from store.release_with_exons
semi join store.release_transcript using (release)  -- which a site's database lacks
anti join query_table(done) using (release)
order by number, release
limit 1;
