-- A hundredfold rise. It stands for any greater one too, as a rise from zero would ruin every mean.
create or replace macro store.utmost_move() as 99::double;
