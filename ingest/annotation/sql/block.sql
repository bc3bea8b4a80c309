-- The lines that condensing.py leaves, into `feature`.
insert into feature by name
with line as (
    select
        *,
        lower(type_text) as type,
        try_cast(start_text as integer) as first_base,
        try_cast(end_text as integer) as last_base,
        case
            when starts_with(folded, chr(31)) then [
                store.pack(exon // 1000000000, exon % 1000000000)
                for exon in string_split(folded[2:-2], ',')::bigint[]
            ]
            when type = 'exon' then [store.pack(first_base, last_base)]
        end as exons
    from read_csv(
        $block,
        -- No `comment` option: it would also cut a line at a # within its attributes.
        delim = '\t', quote = '', escape = '', header = false, auto_detect = false,
        null_padding = true, strict_mode = false, compression = 'none', hive_partitioning = false,
        max_line_size = 6000000, buffer_size = 32000000,  -- a whole block may fold into one line
        columns = {
            chrom: 'varchar', source: 'varchar', type_text: 'varchar', start_text: 'varchar',
            end_text: 'varchar', score: 'varchar', strand: 'varchar', frame: 'varchar',
            attributes: 'varchar', folded: 'varchar'
        }
    )
),

classed as (
    select
        * replace (requoted(attributes) as attributes),
        case
            when attributes is not null and is_feature(first_base, last_base, strand)
                then kind_of(type)
            else 'odd'
        end as kind,
        case when kind = 'odd'
            then concat_ws(chr(9), chrom, type_text, start_text, end_text, strand, attributes)
        end as odd_text
    from line
    where (starts_with(chrom, '#') or starts_with(chrom, '"#')) is not true
    offset 0  -- or each attribute's search would requote the line again
)

select
    kind,
    chrom,
    strand,
    first_base as feature_start,
    last_base as feature_end,
    coalesce(odd_text, attributes) as attributes,
    exons,
    unnest(fields_of(attributes))
from classed
where kind is not null;
