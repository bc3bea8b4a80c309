-- The stretches of each gene's exons that are not simply its own, for each row of `sides`: those in a
-- neighbour, and those outside the gene as the side's release has it, which have no `neighbour_key`.
-- `last_base` takes in the next intron where the stretch reaches it, so that stretches join up.
-- The arguments are those of store.read_yield.
create or replace macro store.contested_piece(sides, genes, ignored) as table
with source_run as materialized (
    select
        side, sides.release, gene_key, chrom, strand, first_base, last_base, intron_bases,
        model.genes as gene_model, model.is_stranded, model.rule = 'gene-body' as counts_introns
    from store.footprint
    join query_table(sides) as sides on sides.reads_release = footprint.release
    semi join query_table(genes) using (side, gene_key)
    where in_all and is_main_locus
),

kept_run as not materialized (
    select side, model, reads_release, footprint.*
    from store.footprint
    join query_table(sides) as sides using (release)
    semi join query_table(genes) using (side, gene_key)
    where store.is_in_model(model.genes, in_all, in_10x, in_collapsed)
        and (release != reads_release or model.genes != 'all')
),

-- The bases that neighbours claim, once for all the sides of a release. Joining on bins keeps this
-- linear, and a pair counts in the bin where its shared part begins.
claim as (
    select *, unnest(range(first_base >> 12, (reach >> 12) + 1)) as bin
    from (
        select *, last_base + intron_bases * counts_introns::integer as reach
        from store.footprint
        join (select distinct release, model.rule = 'gene-body' as counts_introns from query_table(sides))
            using (release)
    )
),

in_neighbour as (
    select
        own.*, claim.gene_key as neighbour_key, claim.first_base as low, reach as high,
        own.strand = claim.strand or '.' in (own.strand, claim.strand) as same_strand
    from (
        select *, unnest(range(first_base >> 12, (last_base >> 12) + 1)) as bin from source_run
    ) as own
    join claim using (release, counts_introns, chrom, bin)
    where own.gene_key != claim.gene_key
        and own.first_base <= reach and claim.first_base <= own.last_base
        and greatest(own.first_base, claim.first_base) >> 12 = bin
        and (same_strand or not is_stranded)
        and store.is_in_model(gene_model, in_all, in_10x, in_collapsed)
),

-- What lies before, between and after a gene's own runs. Some rules count introns.
gap as (
    select side, gene_key, unnest(gaps, recursive := true)
    from (
        select side, gene_key, [
            case when is_first then {low: 0, high: first_base - 1} end,
            case
                when intron_bases = 0 then {low: last_base + 1, high: 2147483647}
                when model.rule not in ('gene-body', 'cellranger')
                    then {low: last_base + 1, high: last_base + intron_bases}
            end
        ] as gaps
        from kept_run
        where is_main_locus and (release != reads_release or model.genes = 'collapsed')
    )
    union all
    select side, gene_key, 0, 2147483647
    from query_table(genes)
    join query_table(sides) using (side)
    anti join kept_run using (side, gene_key)
    where release != reads_release or model.genes != 'all'
),

piece as (
    from in_neighbour as met
    anti join query_table(ignored) as ignored
        on ignored.side = met.side and ignored.gene_key = met.neighbour_key
    union all by name
    from source_run join gap using (side, gene_key) where first_base <= high and low <= last_base
)

select
    side,
    gene_key,
    neighbour_key,
    same_strand,
    greatest(first_base, low) as first_base,
    case when high < last_base then high else last_base + intron_bases end as last_base,
    least(piece.last_base, high) - greatest(piece.first_base, low) + 1 as bases
from piece;
