-- From a GFF3's features to genes and transcripts, by way of each feature's Parent.
create table node as
select kind = 'gene' and parent is null as is_gene, * exclude (gene_id, transcript_id)
from feature
where exons is null and kind != 'odd';

-- Ensembl and RefSeq prefix an ID with its kind. A chrY copy is marked only in its ID.
create macro own_id(id, stated) as
case
    when regexp_matches(id, '_PAR_Y$|^ENS[GT]R') then id
    else coalesce(stated, regexp_replace(decoded(id), '^(gene|transcript|rna)[:-]', ''))
end;

create table linked as
with exon_group as (
    select chrom, strand, attributes, exons, unnest(string_split(coalesce(parent, ''), ',')) as parent
    from feature
    where exons is not null
)

select
    exon_group.chrom,
    exon_group.strand,
    exon_group.exons,
    coalesce(owner.attributes, exon_group.attributes) as attributes,
    -- The topmost ancestor is the gene. RefSeq's microRNAs have three levels, its pseudogenes one.
    coalesce(great.attributes, grand.attributes, owner.attributes, exon_group.attributes)
        as gene_attributes,
    own_id(
        coalesce(great.id, grand.parent, owner.parent, owner.id),
        coalesce(attribute(gene_attributes, 'gene_id'), attribute(gene_attributes, 'geneID'))
    ) as gene_id,
    case when owner.is_gene is not true then own_id(
        exon_group.parent.nullif(''),
        attribute(coalesce(owner.attributes, exon_group.attributes), 'transcript_id')
    ) end as transcript_id,
    coalesce(great.is_gene, grand.is_gene, owner.is_gene, false) as has_gene_line
from exon_group
left join node as owner on owner.id = exon_group.parent and owner.chrom = exon_group.chrom
left join node as grand on grand.id = owner.parent and grand.chrom = owner.chrom
left join node as great on great.id = grand.parent and great.chrom = grand.chrom;

create view orphan as
select attributes from linked where gene_id is null
union all
select attributes from node where is_gene and own_id(id, attribute(attributes, 'gene_id')) is null;

insert into parsed_gene by name
with described as (
    select
        own_id(id, attribute(attributes, 'gene_id')) as gene_id,
        chrom, strand, feature_start, feature_end, attributes, true as is_gene
    from node
    where is_gene
    union all
    select gene_id, chrom, strand, null, null, gene_attributes, false
    from linked
    where not has_gene_line
)

select
    gene_id,
    chrom,
    strand,
    feature_start as gene_start,
    feature_end as gene_end,
    case when is_gene then try_cast(attribute(attributes, 'version') as integer) end as version,
    coalesce(
        attribute(attributes, 'gene_name'),
        attribute(attributes, 'gene'),
        case when is_gene then attribute(attributes, 'Name') end
    ) as symbol,
    coalesce(
        attribute(attributes, 'gene_(?:bio)?type'),
        case when is_gene then attribute(attributes, 'biotype') end
    ) as biotype,
    regexp_extract(attributes, 'HGNC:\d+').nullif('') as hgnc_id
from described;

insert into parsed_transcript by name
select
    gene_id,
    transcript_id,
    chrom,
    strand,
    attribute(attributes, '(?:transcript_(?:bio)?type|biotype)') as biotype,
    case when transcript_id is not null then attribute(attributes, 'tag') end as tags,
    exons
from linked;
