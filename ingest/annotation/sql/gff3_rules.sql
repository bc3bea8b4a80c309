create macro raw_attribute(attributes, key) as
regexp_extract(';' || attributes, '; *' || key || '=([^;]*)', 1).trim().nullif('');

create macro decoded(text) as coalesce(try(url_decode(text)), text);

create macro attribute(attributes, key) as decoded(raw_attribute(attributes, key));

create macro requoted(attributes) as attributes;

create macro fields_of(attributes) as
{id: raw_attribute(attributes, 'ID'), parent: raw_attribute(attributes, 'Parent')};

-- Transcripts go by dozens of names (mRNA, lnc_RNA, V_gene_segment), so what is left out is listed.
create macro kind_of(type) as
case
    when type = 'exon' then 'part'
    when type in ('gene', 'pseudogene') or ends_with(type, '_gene') then 'gene'
    when type not in (
        'cds', 'five_prime_utr', 'three_prime_utr', 'utr', 'start_codon', 'stop_codon',
        'biological_region', 'match', 'cdna_match'
    ) then 'part'
end;
