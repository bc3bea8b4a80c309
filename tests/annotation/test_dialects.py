"""Every dialect of GTF and GFF3 loads correctly, or is refused with its cause."""

import gzip
import re

import pytest
import toy

from genekb import api
from genekb.ingest.annotation import lines

# Release name, assembly, genes, transcripts, chrY copies.
DIALECTS = {
    "ensembl.99.chr22.gff3.gz": ("v33", "GRCh38", 1388, 4927, 0),
    "gencode.v19.idChange.gff3.gz": ("v19", "GRCh37", 5, 54, 0),
    "gencode.v19.par.gff3.gz": ("v19", "GRCh37", 4, 14, 4),
    "gencode.v25.PAR_Y.gff3.gz": ("v25", "GRCh38", 2, 12, 2),
    "gencode.v25.PAR_Y.gtf.gz": ("v25", "GRCh38", 2, 12, 2),
    "gencode.v25.idChange.gff3.gz": ("v25", "GRCh38", 6, 54, 0),
    "gencode.v33lift37.basic.chr22.gtf.gz": ("v33lift37-basic", "GRCh37", 1391, 2339, 0),
    "gencode.v43.par.gff3.gz": ("v43", "GRCh38", 4, 14, 3),
    "gencode.v43lift37.par.gff3.gz": ("v43lift37", "GRCh37", 4, 14, 4),
    "gencode.v44.par.gff3.gz": ("v44", "GRCh38", 4, 14, 3),
    "gencode.v49lift37.one_gene.gtf.gz": ("v49lift37", "GRCh37", 1, 57, 0),
    "gencode.v50.one_gene.gtf.gz": ("v50", "GRCh38", 1, 73, 0),
    "gencode.vM31.mouse.chr19_head.gtf.gz": ("vM31-basic", "GRCm39", 109, 204, 0),  # cut short
    "refseq.BRCA2.exon_only.gtf.gz": (None, "GRCh38", 1, 1, 0),
    "refseq.GRCh38.genes_head.gtf.gz": (None, "GRCh38", 300, 0, 0),
    "refseq.RS_2023_03.gff3.gz": (None, None, 2, 2, 0),
    "stringtie.guided.gtf.gz": (None, None, 1, 13, 0),
    "ucsc.knownGene.exon_only.gtf.gz": (None, None, 6, 6, 0),  # a seventh id has no exon
    "ucsc.refGene.hg19.chr21.gtf.gz": (None, "GRCh37", 384, 889, 0),
}
TWINS = [
    ("regions/chr22/ensembl.99.chr22.gtf.gz", "dialects/ensembl.99.chr22.gff3.gz"),
    (
        "regions/chr22_partial/gencode.v33.basic.chr22.gtf.gz",
        "regions/chr22_partial/gencode.v33.basic.chr22.gff3.gz",
    ),
    ("dialects/gencode.v22.panel.gtf.gz", "dialects/gencode.v22.panel.gff3.gz"),
    ("dialects/gencode.v25.PAR_Y.gtf.gz", "dialects/gencode.v25.PAR_Y.gff3.gz"),
]
LINE = 'chr1\ttoy\texon\t100\t199\t.\t+\t.\tgene_id "G1"; transcript_id "T1";'


def differences(db, view, columns):
    a, b = (f"select {columns} from {view} where release = '{side}'" for side in "ab")
    return toy.query(db, f"({a} except all {b}) union all ({b} except all {a})")


@pytest.mark.parametrize("name", DIALECTS)
def test_real_dialects(data, db, genekb, name):
    release, *expected = DIALECTS[name]
    command = ["ingest", "annotation", data / "annotation/dialects" / name, "--db", db]
    if release is None:
        assert genekb(*command).refused("--release")
        command += ["--release", "mine"]
    [row] = genekb(*command).rows
    assert row["release"] == (release or "mine")
    counts = [
        f"(select count(*) from {view})" for view in ("gene_release", "transcript", "par_copy")
    ]
    assert toy.query(db, f"select assembly, {', '.join(counts)} from release") == [tuple(expected)]


def test_refseq_genes_and_their_tags(data, db):
    api.ingest_annotation(
        data / "annotation/dialects/refseq.BRCA2.exon_only.gtf.gz", release="a", db=db
    )
    api.ingest_annotation(
        data / "annotation/dialects/refseq.RS_2023_03.gff3.gz", release="b", db=db
    )
    genes = toy.query(db, "select gene_id, symbol, chrom, exonic_length from gene_release")
    assert ("BRCA2", "BRCA2", "chr13", 11954) in genes  # the length of NM_000059.4
    assert ("ALMS1", "ALMS1", "chr2") in [gene[:3] for gene in genes]
    assert toy.query(db, "select tags from transcript where release = 'a'") == [(["MANE Select"],)]


def test_a_file_of_only_chry_copies_is_refused(data, db, genekb):
    file = data / "annotation/dialects/gencode.v28.chrY_PAR.gtf.gz"
    assert genekb("ingest", "annotation", file, "--db", db).refused("only the chrY copies")


@pytest.mark.parametrize(("gtf", "gff3"), TWINS)
def test_gtf_and_gff3_twins_agree(data, db, gtf, gff3):
    for release, file in {"a": gtf, "b": gff3}.items():
        api.ingest_annotation(data / "annotation" / file, release=release, db=db)
    assert differences(db, "gene_release", "* exclude (release, hgnc_id)") == []
    assert differences(db, "gene_overlap", "* exclude (release)") == []
    assert differences(db, "transcript", "* exclude (release, tags), 'basic' in tags") == []


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize("library", ["gtfparse", "pyranges"])
def test_frames_load_like_their_file(data, db, library):
    path = data / "annotation/regions/chr1_start/gencode.v29.chr1_0-1.5Mb.gtf.gz"
    api.ingest_annotation(path, release="a", db=db)
    api.ingest_annotation(pytest.importorskip(library).read_gtf(str(path)), release="b", db=db)
    assert differences(db, "gene_release", "* exclude (release)") == []
    assert differences(db, "exon", "* exclude (release)") == []


def test_small_blocks_give_the_same_release(data, db, monkeypatch):
    path = data / "annotation/regions/chr21/gencode.v38.chr21.gtf.gz"
    api.ingest_annotation(path, release="a", db=db)
    monkeypatch.setattr(lines, "_BLOCK_BYTES", 1 << 20)
    api.ingest_annotation(path, release="b", db=db)
    assert differences(db, "transcript", "* exclude (release)") == []
    assert toy.query(db, "select count(*) from store.transcript") == [(3039,)]  # stored once


def test_gene_and_transcript_lines_are_optional(data, db, tmp_path):
    path = data / "annotation/dialects/gencode.v22.panel.gtf.gz"
    exons = tmp_path / "exons.gtf"
    whole = gzip.decompress(path.read_bytes()).splitlines(keepends=True)
    exons.write_bytes(b"".join(line for line in whole if b"\texon\t" in line))
    api.ingest_annotation(path, release="a", db=db)
    api.ingest_annotation(exons, release="b", db=db)
    assert differences(db, "gene_release", "* exclude (release)") == []


@pytest.mark.parametrize(
    "tags", ['tag "basic"; tag "CCDS";', 'tag "CCDS" "basic";', 'tag "CCDS,basic"']
)
def test_no_tag_is_lost(db, tmp_path, tags):
    (tmp_path / "a.gtf").write_text(f'{LINE} locus_tag "x"; {tags}\n')
    api.ingest_annotation(tmp_path / "a.gtf", release="a", db=db)
    assert toy.query(db, "select tags from transcript") == [(["CCDS", "basic"],)]


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{LINE}\r\n",
        f"track name=mine\n\n# a\tcomment\n{LINE}\n\n",
        f'{LINE} note "clone #5; partial"; ref_gene_id "other";\t# remark',
        LINE.replace('"', "") + "\n",
        LINE.replace("100", "1e+02") + "\n",
        LINE.replace('"', "'") + "\n",
        re.sub('"(.*?)"', r"“\1”", LINE) + "\n",
        LINE.replace("exon", "Exon") + "\n",
        '"# saved by a spreadsheet, so quoted"\t\t\n'
        + LINE.replace('"', '""').replace("gene_id", '"gene_id')
        + '"\r\n',
        'chr1\tx\ttranscript\t100\t199\t.\t+\t.\ttranscript_id "T1"; gene_id "G1"\n'
        'chr1\tx\texon\t100\t199\t.\t+\t.\ttranscript_id "T1";\n',
        "##gff-version 3\nchr1\tx\tgene\t100\t199\t.\t+\t.\tID=G1\n"
        "chr1\tx\tmRNA\t100\t199\t.\t+\t.\tID=T1;Parent=G1\n"
        "chr1\tx\tmRNA\t100\t199\t.\t+\t.\tID=T2;Parent=G1\n"
        "chr1\tx\texon\t100\t199\t.\t+\t.\tParent=T1,T2\n##FASTA\n>chr1\nACGT\n",
    ],
)
def test_files_as_tools_and_people_write_them(db, tmp_path, text):
    (tmp_path / "a.gtf").write_bytes(text.encode())
    api.ingest_annotation(tmp_path / "a.gtf", release="a", db=db)
    assert toy.query(db, "select gene_id, exonic_length from gene_release") == [("G1", 100)]


def test_nameless_genes_have_no_symbol(db):
    toy.load(
        db, "a", "G1 chr1 + 1-9 gene_biotype=lncRNA", "G2 chr1 + 21-29 gene_type=protein_coding"
    )
    assert toy.query(db, "select gene_id, symbol, biotype from gene_release order by 1") == [
        ("G1", None, "lncRNA"),
        ("G2", None, "protein_coding"),
    ]


def test_a_dot_is_not_always_a_version(db):
    toy.load(db, "a", "MSTRG.1 chr1 + 1-9 transcript_id=T", "MSTRG.2 chr1 + 21-39 transcript_id=T")
    assert dict(toy.query(db, "select gene_id, exonic_length from gene_release")) == {
        "MSTRG.1": 9,
        "MSTRG.2": 19,
    }


@pytest.mark.parametrize(
    ("on_x", "on_y"),
    [
        ("G1.5", "G1.5_PAR_Y"),
        ("ENSG00000000001.5", "ENSGR0000000001.5"),
        ("G1", "G1"),
        ("G1", "G9"),
    ],
)
def test_a_chry_copy_is_no_second_gene(db, on_x, on_y):
    toy.load(db, "a", f"{on_x} chrX + 100-199 gene_name=A", f"{on_y} chrY + 100-199 gene_name=A")
    gene = on_x.split(".")[0]
    assert toy.query(db, "select gene_id, chrom, exonic_length from gene_release") == [
        (gene, "chrX", 100)
    ]
    assert toy.query(db, "select gene_id from par_copy") == [(gene,)]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (LINE.replace("\t", " "), "malformed"),
        (LINE.replace("199", "abc"), "malformed"),
        (LINE.replace("199", "99"), "malformed"),
        (LINE.replace("100", "0"), "malformed"),
        (LINE.replace("+", "x"), "malformed"),
        (LINE.replace("exon", "CDS").replace("100", ""), "malformed"),
        (LINE.rsplit("\t", 1)[0], "malformed"),
        (LINE.replace('gene_id "G1"; transcript_id "T1"', 'note "x"'), "no gene_id"),
        (LINE + ' note "caf\udce9";', "UTF-8"),
        (LINE + "x" * 3_000_000, "1,000,000 bytes"),
    ],
    ids=range(10),
)
def test_a_faulty_line_is_named(db, tmp_path, genekb, fault, cause):
    file = tmp_path / "bad.gtf"
    file.write_bytes(f"# header\n\n{LINE}\n{fault}\n{LINE}\n".encode(errors="surrogateescape"))
    run = genekb("ingest", "annotation", file, "--release", "a", "--db", db)
    assert run.refused("bad.gtf, line 4", cause)
    assert not db.exists()


def test_broken_files_leave_the_warehouse_as_it_was(data, db, tmp_path, genekb):
    toy.load(db, "a", "G1 chr1 + 1-9")
    before = db.read_bytes()
    whole = (data / "annotation/regions/chr22/gencode.v24.chr22.gtf.gz").read_bytes()
    broken = [
        (whole[:500_000], "cut or corrupt gzip"),
        (whole[:-4], "cut or corrupt gzip"),
        (whole[:400_000] + bytes(64) + whole[400_064:], "broken.gtf.gz"),
        (b"", "empty"),
        (gzip.compress(b"# only a header\n"), "empty"),
        (b">chr1\nACGT\n", "FASTA"),
        (f"{LINE}\n{LINE[:-3]}".encode(), "mid-line"),
        (LINE.replace("exon", "CDS").encode(), "no gene or exon lines"),
    ]
    file = tmp_path / "broken.gtf.gz"
    for content, cause in broken:
        file.write_bytes(content)
        assert genekb("ingest", "annotation", file, "--release", "b", "--db", db).refused(cause)
    assert genekb("ingest", "annotation", tmp_path / "no.gtf", "--db", db).refused("does not exist")
    assert db.read_bytes() == before
