create or replace view gene_release as
select
    gene_id,
    release,
    named.symbol,
    biotype,
    exonic_length,
    version,
    hgnc_id,
    chrom,
    strand,
    gene_start,
    gene_end,
    transcript_count,
    stranded_shared_bases,
    unstranded_shared_bases,
    body_shared_bases,
    is_biotype_borrowed,
    is_chrom_borrowed
from store.held_gene as held
-- A filter on the id or on the symbol finds the key here, in a fraction of the rows.
join store.gene_symbol as named
    on named.gene_key = held.gene_key and named.symbol is not distinct from held.symbol;

comment on view gene_release is 'A gene in a release. The chrY copy of a pseudoautosomal gene is not a second gene.';
comment on column gene_release.gene_id is 'Ensembl id without its version; in other annotations, the file''s own id.';
comment on column gene_release.release is 'The release.';
comment on column gene_release.symbol is 'Its name in this release; null if it has none but its id.';
comment on column gene_release.biotype is 'Its biotype, as the release spells it.';
comment on column gene_release.exonic_length is 'Distinct bases in the exons of all its transcripts: featureCounts'' Length. Null: not assessed.';
comment on column gene_release.version is 'The version of its id, which does not track its length.';
comment on column gene_release.hgnc_id is 'Its HGNC id, where the file gives one.';
comment on column gene_release.chrom is 'Chromosome, as GENCODE spells it.';
comment on column gene_release.strand is '+, - or a dot.';
comment on column gene_release.gene_start is 'Its lowest base, counted from 1.';
comment on column gene_release.gene_end is 'Its highest base.';
comment on column gene_release.transcript_count is 'Transcripts with exons. Null: no exons loaded.';
comment on column gene_release.stranded_shared_bases is 'Exonic bases that are also exonic in another gene on its strand. Null: not assessed.';
comment on column gene_release.unstranded_shared_bases is 'Exonic bases that are also exonic in another gene on either strand.';
comment on column gene_release.body_shared_bases is 'Bases of its span that lie in another gene''s span, on either strand.';
comment on column gene_release.is_biotype_borrowed is 'Whether the biotype is the nearest release''s, as this file has none: fit to filter by, not evidence.';
comment on column gene_release.is_chrom_borrowed is 'The same for the chromosome.';
