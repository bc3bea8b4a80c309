-- The lines of a GTF or GFF3, with each transcript's exons folded into its first.
create table feature (
    kind varchar,  -- gene, part (a transcript's own line, its exons, or both) or odd
    chrom varchar,
    strand varchar,
    feature_start integer,
    feature_end integer,
    attributes varchar,  -- of an odd line, its text
    exons bigint[],
    -- From `fields_of`, while the blocks are read side by side. A GTF has the first four.
    gene_id varchar,
    transcript_id varchar,
    biotype varchar,
    tags varchar,
    id varchar,
    parent varchar
);

-- Blank lines, UCSC's track lines and the sequences that may end a GFF3 are odd but harmless.
create view malformed as
select attributes
from feature
where kind = 'odd'
    and not regexp_full_match(attributes, '\s*|(track|browser) .*|>.*|(?i)[ACGTUNRYKMSWBDHV]+');
