-- How many bases of a spliced transcript lie below a position, given how many exons start below it.
create or replace macro store.bases_below(base, begun, exon_starts, exon_lengths) as
case
    when begun = 0 then 0
    else list_sum(exon_lengths[:begun])::integer
        - greatest(exon_starts[begun] + exon_lengths[begun] - base, 0)
end;
