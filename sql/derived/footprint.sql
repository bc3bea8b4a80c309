-- Each gene's exons as disjoint runs, in each release that has exons, with the gene models that keep
-- them. A run that GTEx's collapsed model changes has a row for each form.
create table if not exists store.footprint (
    release varchar not null,
    gene_key integer not null,
    chrom varchar not null,
    strand varchar not null,
    first_base integer not null,
    last_base integer not null,
    intron_bases integer not null,  -- up to the gene's next run; 0 after its last
    is_first boolean not null,
    is_main_locus boolean not null,  -- some files give one id to genes in several places
    in_all boolean not null,
    in_10x boolean not null,
    in_collapsed boolean not null
);

insert into store.footprint
with new_release as materialized (
    select release from store.release_with_exons except select release from store.footprint
),

done as (
    select distinct release from store.footprint
),

unchanged as materialized (
    from store.unchanged_gene('new_release', 'done')
),

form as materialized (
    select
        hash(release, gene_key, chrom, strand) >> 1 << 1 as key,
        release, gene_key, chrom, strand, exon_starts, exon_ends,
        readthrough.gene_key is not null as is_readthrough,
        not is_readthrough and store.is_in_collapsed_model(biotype, tags) as is_collapsed
    from store.release_transcript
    semi join new_release using (release)
    join store.transcript using (transcript_key)
    anti join unchanged using (release, gene_key)
    left join store.readthrough using (release, gene_key)
),

locus as materialized (
    select
        key, release, gene_key, chrom, strand, is_readthrough,
        bool_and(is_collapsed) as is_unchanged,
        bool_or(is_collapsed) and not is_unchanged as is_trimmed
    from form
    group by all
),

-- The lowest bit of the key marks the collapsed form, of the genes that have one of their own.
distinct_exon as (
    select distinct key, unnest(exon_starts) as first_base, unnest(exon_ends) as last_base
    from (
        select key, exon_starts, exon_ends from form
        union all
        select key + 1, exon_starts, exon_ends
        from form semi join (from locus where is_trimmed) using (key)
        where is_collapsed
    )
),

run as (
    select
        key >> 1 << 1 as locus_key,
        key & 1 = 1 as is_collapsed,
        first_base,
        last_base,
        coalesce(lead(first_base) over along - last_base - 1, 0) as intron_bases,
        row_number() over along = 1 as is_first
    from store.merged('distinct_exon')
    window along as (partition by key order by first_base)
),

computed as (
    select
        locus.release,
        locus.gene_key,
        locus.chrom,
        locus.strand,
        first_base,
        last_base,
        intron_bases,
        is_first,
        locus.chrom = gene.chrom and locus.strand = gene.strand as is_main_locus,
        bool_or(not is_collapsed) as in_all,
        bool_or(not is_collapsed and not is_readthrough and store.is_10x_biotype(biotype)) as in_10x,
        bool_or(is_collapsed or is_unchanged) as in_collapsed
    from run
    join locus on locus.key = locus_key
    join store.placed_gene as gene on gene.release = locus.release and gene.gene_key = locus.gene_key
    group by all
),

copied as (
    select old.* replace (unchanged.release as release)
    from store.footprint as old
    join unchanged on copied_from = old.release and unchanged.gene_key = old.gene_key
)

select found.*
from (from computed union all from copied) as found
join store.release_gene using (release, gene_key)
-- Gene by gene along each chromosome, which compresses best.
order by release, found.chrom, gene_start, gene_key, first_base;
