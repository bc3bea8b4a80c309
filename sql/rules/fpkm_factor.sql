-- Without a count forecast, this is the factor at equal counts. `by_length` is as store.by_length. Where
-- it is false, a steady count means a steady TPM, but one that moves may take an effective length along.
create or replace macro store.fpkm_factor(count_factor, old_length, new_length, by_length := true) as
case
    when by_length then coalesce(count_factor, 1) * old_length / new_length
    when not by_length and not store.is_major(count_factor) then count_factor
end;
