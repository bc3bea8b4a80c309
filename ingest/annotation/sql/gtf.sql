-- From a GTF's features to genes and transcripts.

-- gffread names the gene only on the transcript's line.
update feature as exon
set gene_id = own_line.gene_id
from feature as own_line
where exon.gene_id is null and own_line.gene_id is not null
    and exon.transcript_id = own_line.transcript_id and exon.chrom = own_line.chrom;

create view orphan as select attributes from feature where gene_id is null and kind != 'odd';

create macro stated(attributes, key) as attribute(attributes, key).trim().nullif('');

-- Each gene is described by its own line or, without one, by those of its transcripts.
insert into parsed_gene by name
select
    gene_id,
    chrom,
    strand,
    feature_start as gene_start,
    feature_end as gene_end,
    try_cast(attribute(attributes, 'gene_version') as integer) as version,
    coalesce(stated(attributes, 'gene_name'), stated(attributes, 'gene')) as symbol,
    coalesce(stated(attributes, 'gene_type'), stated(attributes, 'gene_biotype')) as biotype,
    regexp_extract(attributes, 'HGNC:\d+').nullif('') as hgnc_id
from feature
where kind = 'gene' or kind = 'part' and gene_id not in (select gene_id from feature where kind = 'gene');

insert into parsed_transcript by name
select gene_id, transcript_id, chrom, strand, biotype, tags, exons
from feature
where kind = 'part';
