-- From a GTF's features to genes and transcripts.

update feature set gene_id = null where gene_id = '';

-- gffread names the gene only on the transcript's line.
update feature as exon
set gene_id = own_line.gene_id
from feature as own_line
where exon.gene_id is null and own_line.gene_id is not null
    and exon.transcript_id = own_line.transcript_id and exon.chrom = own_line.chrom;

create view orphan as select attributes from feature where gene_id is null and kind != 'odd';

-- Each gene is described by its own line or, without one, by those of its transcripts.
insert into parsed_gene by name
with described as materialized (
    select
        * exclude (attributes, biotype),
        attribute(attributes, 'gene_version') as version,
        coalesce(attribute(attributes, 'gene_name'), attribute(attributes, 'gene')) as symbol,
        coalesce(attribute(attributes, 'gene_type'), attribute(attributes, 'gene_biotype')) as biotype,
        regexp_extract(attributes, 'HGNC:\d+') as hgnc_id
    from feature
    where kind = 'gene'
        or kind = 'part' and gene_id not in (select gene_id from feature where kind = 'gene')
)

select
    gene_id,
    chrom,
    strand,
    feature_start as gene_start,
    feature_end as gene_end,
    try_cast(version as integer) as version,
    nullif(trim(columns('^(symbol|biotype|hgnc_id)$')), '')
from described;

insert into parsed_transcript by name
select gene_id, chrom, strand, tags, exons, nullif(columns('^(transcript_id|biotype)$'), '')
from feature
where kind = 'part';
