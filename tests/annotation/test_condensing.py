"""Folding exons into one line never changes what a file says, whatever its lines look like."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genekb import warehouse
from genekb.errors import GenekbError
from genekb.ingest import annotation
from genekb.ingest.annotation import staging
from genekb.ingest.annotation.lines import parse

ATTRIBUTES = [
    'gene_id "{gene}"; transcript_id "{transcript}"; exon_number {n};',
    'gene_id "{gene}"; gene_name "a long name before the next id"; transcript_id "{transcript}";',
    'transcript_id "{transcript}"; note "é"; gene_id "{gene}";',
    'gene_id "{gene}";',
]
EXONS = st.lists(
    st.tuples(
        st.sampled_from(["G1", "G11", "G1111111"]),
        st.sampled_from(["T1", "T12"]),
        st.sampled_from(["exon", "exon", "exon", "Exon", "CDS", "transcript"]),
        st.sampled_from([1, 95, 999_999_950, 1_000_000_000]),
        st.integers(0, 100),
        st.sampled_from(ATTRIBUTES[:1] * 4 + ATTRIBUTES),
    ),
    max_size=30,
)


def measured(path):
    table = annotation.measure(warehouse.empty(), path)
    return dict(table.filter("exonic_length > 0").select("gene_id, exonic_length").fetchall())


def exons_by_transcript(path):
    con = warehouse.empty()
    with staging.staging_area(con):
        parse(con, path, "gtf")
        query = """
            select gene_id, transcript_id, store.start_of(exon), store.end_of(exon)
            from parsed_transcript, unnest(exons) as each(exon)
        """
        return set(con.sql(query).fetchall())


@given(lines=EXONS, ending=st.sampled_from(["\n", "\r\n"]), is_sorted=st.booleans())
def test_lengths_are_those_of_the_exon_lines(tmp_path_factory, lines, ending, is_sorted):
    lines = [("G1", "T1", "exon", 5, 10, ATTRIBUTES[0]), *(sorted(lines) if is_sorted else lines)]
    written, bases, exons = [], {}, set()
    for n, (gene, transcript, kind, start, size, attributes) in enumerate(lines):
        named = attributes.format(gene=gene, transcript=gene + transcript, n=n)
        written.append(f"chr1\tx\t{kind}\t{start}\t{start + size}\t.\t+\t.\t{named}")
        if kind.lower() == "exon":
            bases.setdefault(gene, set()).update(range(start, start + size + 1))
            exons.add(
                (gene, gene + transcript if "transcript_id" in named else None, start, start + size)
            )
    path = tmp_path_factory.mktemp("gtf") / "a.gtf"
    path.write_bytes(ending.join(written).encode())
    assert measured(path) == {gene: len(held) for gene, held in bases.items()}
    assert exons_by_transcript(path) == exons


@pytest.mark.parametrize("kind", ["exon", "CDS"])
@pytest.mark.parametrize(
    "place", ["9\t8\t.\t+", "0\t8\t.\t+", "1x\t88\t.\t+", "\t8\t.\t+", "1\t8\t.\t*"]
)
def test_a_fault_is_found_in_a_line_that_would_be_folded_or_dropped(tmp_path, kind, place):
    ids = 'gene_id "G"; transcript_id "T"; gene_name "A";'
    lines = [f"chr1\tx\texon\t1\t5\t.\t+\t.\t{ids}\n"] * 2 + [
        f"chr1\tx\t{kind}\t{place}\t.\t{ids}\n"
    ]
    (path := tmp_path / "a.gtf").write_text("".join(lines))
    with pytest.raises(GenekbError, match="line 3 is malformed"):
        measured(path)


def test_a_transcript_whose_exons_fill_several_blocks_is_read_whole(tmp_path):
    starts = range(1, 3_000_000, 10)
    lines = (
        f'1\t.\texon\t{n}\t{n + 1}\t.\t+\t.\tgene_id "G"; transcript_id "T"; note 1;\n'
        for n in starts
    )
    (path := tmp_path / "a.gtf").write_text("".join(lines))
    assert measured(path) == {"G": 2 * len(starts)}
