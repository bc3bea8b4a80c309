-- A line typed by hand may have other quotes, and a spreadsheet wraps the field in its own.
create macro requoted(attributes) as
case when starts_with(attributes, 'gene_id "') then attributes else
    if(attributes[1] = '"', attributes[2:-2].replace('""', '"'), attributes)
        .regexp_replace('[“”]', '"', 'g').regexp_replace(' ''([^;"]*)''(;|$)', ' "\1"\2', 'g')
end;

-- Nearly every attribute is written `; key "value"`, which is many times quicker to find than the
-- other forms. For those, what precedes the key is skipped quote by quote, since a value may hold
-- "; gene_id X". The result may be empty: `nullif` here would search twice.
create macro attribute(attributes, key) as
coalesce(
    regexp_extract(string_split('; ' || attributes, '; ' || key || ' "')[2], '^[^"]*'),
    case when contains(attributes, key || ' ') then regexp_extract(
        ';' || attributes, '^(?:[^"]|"[^"]*")*?; *' || key || ' +("[^"]*"|[^"; ]+)', 1
    ).trim('" ') end
);

create macro fields_of(attributes) as {
    gene_id: attribute(attributes, 'gene_id'),
    transcript_id: attribute(attributes, 'transcript_id'),
    biotype: coalesce(attribute(attributes, 'transcript_type'), attribute(attributes, 'transcript_biotype')),
    tags: [split_part(tag, ';', 1) for tag in string_split(attributes, ' tag ')[2:]].array_to_string(',')
};

create macro kind_of(type) as
case when type in ('exon', 'transcript') then 'part' when type = 'gene' then 'gene' end;
