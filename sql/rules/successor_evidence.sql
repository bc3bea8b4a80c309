-- What ties a departed gene to a later one; `strength` 1 is the strongest kind. `departures` names a
-- relation of (gene_key, old_release, new_release), each gene being in the old release alone.
create or replace macro store.successor_evidence(departures) as table
with departed as materialized (
    select
        departure.*,
        gene.* exclude (release, gene_key),
        earlier.assembly is not distinct from later.assembly as same_assembly
    from query_table(departures) as departure
    join store.release_gene as gene
        on gene.gene_key = departure.gene_key and gene.release = departure.old_release
    join store.release as earlier on earlier.release = departure.old_release
    join store.release as later on later.release = departure.new_release
),

by_transcript as (
    select own.gene_key, old_release, new_release, later.gene_key as successor_key,
        count(distinct later.transcript_id) as moved
    from store.release_transcript as had
    join store.transcript as own using (transcript_key)
    join departed on departed.gene_key = own.gene_key and old_release = had.release
    join store.transcript as later
        on later.transcript_id = own.transcript_id and later.gene_key != own.gene_key
    semi join store.release_transcript as held
        on held.transcript_key = later.transcript_key and held.release = new_release
    -- Assemblers number their transcripts afresh in each run.
    where starts_with(own.transcript_id, 'ENS')
    group by all
),

-- The later genes at its place. A pair counts in the bin where its shared part begins.
neighbour as materialized (
    select own.gene_key, old_release, new_release, own.exonic_length, later.gene_key as successor_key,
        -- Some tables count starts from 0 without saying so.
        abs(later.gene_start - own.gene_start) <= 1 and later.gene_end = own.gene_end as same_span
    from (
        select *, unnest(range(gene_start >> 20, (gene_end >> 20) + 1)) as bin
        from store.release_gene
        where release in (select new_release from departed)
    ) as later
    join (
        select *, unnest(range(gene_start >> 20, (gene_end >> 20) + 1)) as bin
        from departed
        where same_assembly
    ) as own on later.release = new_release and later.chrom = own.chrom and later.bin = own.bin
    where later.gene_start <= own.gene_end and later.gene_end >= own.gene_start
        and greatest(later.gene_start, own.gene_start) >> 20 = own.bin
        and (later.strand != own.strand) is not true
),

namesake as (
    select departed.gene_key, old_release, new_release, later.gene_key as successor_key,
        same_assembly and later.gene_start + departed.gene_start is not null as is_placed,
        later.gene_start <= departed.gene_end and later.gene_end >= departed.gene_start
        and later.gene_end - later.gene_start < 3 * (departed.gene_end - departed.gene_start + 1)
        and (later.strand != departed.strand) is not true as same_place,
        (later.chrom != departed.chrom) is not true as same_chrom,
        count(*) over (partition by old_release, new_release, later.symbol) as pairings
    from departed
    join store.release_gene as later
        on later.release = new_release and later.symbol = departed.symbol
    where not store.is_placeholder(departed.symbol)
)

select * exclude (moved), 1 as strength,
    moved || case when moved = 1 then ' transcript' else ' transcripts' end as evidence
from by_transcript
union all
select * exclude (share), 2, round(100 * share)::integer || '% of its exonic bases'
from store.inherited_exons('neighbour')
union all
select departed.gene_key, old_release, new_release, later.gene_key, 3, 'HGNC id'
from departed
join store.release_gene as later
    on later.release = new_release and later.hgnc_id = departed.hgnc_id
union all
select gene_key, old_release, new_release, successor_key, 4, 'coordinates'
from neighbour
where same_span
union all
-- A symbol can pass to another locus or from a microRNA to its host, and a family
-- of small RNAs can share one.
select gene_key, old_release, new_release, successor_key, 5, 'symbol'
from namesake
where same_chrom and case when is_placed then same_place else pairings = 1 end;
