-- From a GTF's features to genes and transcripts.

-- A line typed by hand may have other quotes, and a spreadsheet wraps the field in its own.
create macro requoted(attributes) as
if(attributes[1] = '"', attributes[2:-2].replace('""', '"'), attributes)
    .regexp_replace('[“”]', '"', 'g').regexp_replace(' ''([^;"]*)''(;|$)', ' "\1"\2', 'g');

update feature
set identity = requoted(identity), attributes = requoted(attributes)
where kind != 'odd' and not starts_with(attributes, 'gene_id "');

create table identified as
with split as (
    select rowid as feature_row, *, string_split(identity, '"') as part
    from feature
    where kind != 'odd'
)

-- Splitting is much cheaper than searching, and the ids are nearly always where GENCODE's or
-- Ensembl's order puts them.
select
    feature_row,
    kind,
    chrom,
    if(part[1] = 'gene_id ', part[2].nullif(''), attribute(identity, 'gene_id')) as gene_id,
    case '; transcript_id '
        when part[3] then part[4].nullif('')
        when part[5] then part[6].nullif('')
        else attribute(identity, 'transcript_id')
    end as transcript_id
from split;

-- gffread names the gene only on the transcript's line.
update identified as exon
set gene_id = own_line.gene_id
from identified as own_line
where exon.gene_id is null and own_line.gene_id is not null
    and exon.transcript_id = own_line.transcript_id and exon.chrom = own_line.chrom;

create view orphan as
select attributes from feature where rowid in (select feature_row from identified where gene_id is null);

-- Each gene is described by its own line or, without one, by those of its transcripts.
insert into parsed_gene by name
with describing as (
    select feature_row, gene_id
    from identified
    where kind = 'gene' or gene_id not in (select gene_id from identified where kind = 'gene')
)

select
    gene_id,
    chrom,
    strand,
    feature_start as gene_start,
    feature_end as gene_end,
    try_cast(attribute(attributes, 'gene_version') as integer) as version,
    coalesce(attribute(attributes, 'gene_name'), attribute(attributes, 'gene')) as symbol,
    attribute(attributes, 'gene_(?:bio)?type') as biotype,
    regexp_extract(attributes, 'HGNC:\d+').nullif('') as hgnc_id
from feature
join describing on feature.rowid = feature_row;

insert into parsed_transcript by name
select
    gene_id,
    transcript_id,
    feature.chrom,
    feature.strand,
    regexp_extract(attributes, 'transcript_(?:bio)?type "?([^";]*)', 1).nullif('') as biotype,
    regexp_extract_all(substr(attributes, instr(attributes, 'tag ') - 1), '[; ]tag ([^;]*)', 1)
        .array_to_string(',') as tags,
    exons
from feature
join identified on feature.rowid = feature_row
where feature.kind = 'part';
