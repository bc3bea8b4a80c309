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

create or replace temp table due_release as from store.next_release('store.footprint');

create or replace temp table unchanged as from store.unchanged_gene('due_release', 'store.footprint');

insert into store.footprint by name
with wanted as materialized (
    select transcript_key from store.release_transcript where release = (from due_release)
),

gene as materialized (
    select gene_key, chrom, strand, gene_start, biotype, readthrough.gene_key is not null as is_readthrough
    from store.placed_gene
    left join store.readthrough using (release, gene_key)
    where release = (from due_release)
),

form as not materialized (
    select
        hash(gene_key, form.chrom, form.strand) >> 1 << 1 as key,
        gene_key, form.chrom, form.strand, exon_starts, exon_ends,
        not is_readthrough and store.is_in_collapsed_model(form.biotype, tags) as is_collapsed
    from store.transcript as form
    semi join wanted using (transcript_key)
    anti join unchanged using (gene_key)
    join gene using (gene_key)
),

locus as materialized (
    select
        key, gene_key, chrom, strand,
        bool_and(is_collapsed) as is_whole,
        bool_or(is_collapsed) and not is_whole as is_trimmed
    from form
    group by all
),

exon as materialized (
    select key, first_base, last_base, bool_or(is_collapsed) as is_collapsed
    from (select key, is_collapsed, unnest(exon_starts) as first_base, unnest(exon_ends) as last_base from form)
    group by all
),

-- The lowest bit of the key marks the collapsed form, of the genes that have one of their own.
exon_of_form as (
    select key, first_base, last_base from exon
    union all
    select key + 1, first_base, last_base
    from exon semi join (from locus where is_trimmed) using (key)
    where is_collapsed
),

run as (
    select
        key >> 1 << 1 as locus_key,
        key & 1 = 1 as is_collapsed,
        first_base,
        last_base,
        coalesce(lead(first_base) over along - last_base - 1, 0) as intron_bases,
        row_number() over along = 1 as is_first
    from store.merged('exon_of_form')
    window along as (partition by key order by first_base)
),

computed as (
    select
        gene_key,
        locus.chrom,
        locus.strand,
        first_base,
        last_base,
        intron_bases,
        is_first,
        locus.chrom = gene.chrom and locus.strand = gene.strand as is_main_locus,
        bool_or(not is_collapsed) as in_all,
        bool_or(not is_collapsed and not is_readthrough and store.is_10x_biotype(biotype)) as in_10x,
        bool_or(is_collapsed or is_whole) as in_collapsed
    from run
    join locus on locus.key = locus_key
    join gene using (gene_key)
    group by all
),

copied as (
    select * exclude (release)
    from store.footprint
    semi join unchanged using (gene_key)
    where release = (select any_value(copied_from) from unchanged)
)

select (from due_release) as release, found.*
from (from computed union all from copied) as found
join gene using (gene_key)
-- Gene by gene along each chromosome, which compresses best.
order by found.chrom, gene_start, gene_key, first_base;

select exists (from store.next_release('store.footprint')) as is_unfinished;
