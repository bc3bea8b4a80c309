-- A gene that stays coding in this many steps of a window belongs to its universe.
create or replace macro store.count_steps(first_release, last_release) as
(select count(*) from store.window_step(first_release, last_release));
