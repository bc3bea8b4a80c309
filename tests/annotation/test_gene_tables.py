"""Per-gene tables: what they hold is loaded, and the rest is not assessed."""

import pytest
import toy

from genekb import api
from genekb.ingest.annotation import Columns

# Release, whether its lengths are recognised, and TSPAN6's symbol, biotype, version and start.
TABLES = {
    "ensembl.84.exon_length.tsv.gz": ("v24", None, "TSPAN6", "protein_coding", None, 100627109),
    "ensembl.90.genes.tsv.gz": ("v27", None, "TSPAN6", "protein_coding", None, 100627109),
    "gencode.v19.genes.tsv.gz": ("v19", None, "TSPAN6", None, None, 99883667),
    "gencode.v22.gdc_exon_length.tsv.gz": ("v22", 4535, None, None, 13, None),
    "gencode.v22.genes.tsv.gz": ("v22", None, "TSPAN6", "protein_coding", None, 100627109),
    "gencode.v25.featurecounts_length.tsv.gz": (
        "v25",
        4535,
        "TSPAN6",
        "protein_coding",
        14,
        100627109,
    ),
    "gencode.v26.exon_length.tsv.gz": ("v26", None, "TSPAN6", "protein_coding", 14, None),
    "gencode.v47.gene_lines.gtf.gz": ("v47", None, "TSPAN6", "protein_coding", 16, 100627108),
    "gencode.v48.coordinates.csv.gz": ("v48", None, "TSPAN6", None, 16, 100627108),
    "gencode.v48.genes.csv.gz": ("v48", None, "TSPAN6", "protein_coding", 16, None),
}
FEATURECOUNTS = (
    '# Program:featureCounts v2.0.3; Command:"featureCounts" {}"-a" "a.gtf"\n'
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n"
    "ENSG00000000001.1\tchr1;chr1\t100;300\t199;349\t+;+\t150\t7\n"
)


@pytest.mark.parametrize("name", TABLES)
def test_real_tables(data, db, name):
    api.ingest_annotation(data / "annotation/genes" / name, db=db)
    columns = "release, exonic_length, symbol, biotype, version, gene_start"
    found = toy.query(db, f"select {columns} from gene_release where gene_id = 'ENSG00000000003'")
    assert found == [TABLES[name]]


def test_median_lengths_fake_no_change(data, db, genekb):
    genes = data / "annotation/genes"
    declared = Columns(exon_union="4")
    api.ingest_annotation(genes / "gencode.v44.exon_length.csv.gz", columns=declared, db=db)
    run = genekb("ingest", "annotation", genes / "gencode.v48.genes.csv.gz", "--db", db)
    assert "--exon-union-column" in run.err
    changes = api.diff("v44", "v48", all=True, db=db)
    assert changes.length_changed.isna().all()
    assert "unchanged" not in set(changes.change)
    assert genekb("lengths", "v48", "--db", db).refused("without lengths")
    assert toy.query(db, "select count(*) from par_copy where release = 'v44'") == [(47,)]


@pytest.mark.parametrize(
    ("option", "length"), [("", 150), ('"-t" "exon" ', 150), ('"-t" "gene" ', None)]
)
def test_featurecounts_lengths_count_only_over_exons(db, tmp_path, option, length):
    (tmp_path / "counts.txt").write_text(FEATURECOUNTS.format(option))
    api.ingest_annotation(tmp_path / "counts.txt", release="mine", db=db)
    found = toy.query(db, "select chrom, gene_start, gene_end, exonic_length from gene_release")
    assert found == [("chr1", 100, 349, length)]


def test_columns_can_be_named(db, tmp_path, genekb):
    (tmp_path / "t.csv").write_text("a,b,c\nAAA,G1,50\nBBB,G2,70\n")
    named = ["--id-column", "b", "--symbol-column", "1", "--exon-union-column", "c"]
    genekb("ingest", "annotation", tmp_path / "t.csv", "--release", "t", *named, "--db", db)
    found = toy.query(db, "select gene_id, symbol, exonic_length from gene_release order by 1")
    assert found == [("G1", "AAA", 50), ("G2", "BBB", 70)]


def test_a_table_of_exons_gives_whole_genome_overlaps(data, db, genekb):
    genes = data / "annotation/genes"
    command = ["ingest", "annotation", genes / "gencode.v25.merged_exons.tsv.gz", "--db", db]
    assert genekb(*command).refused("--exon-rows")
    assert genekb(*command, "--exon-rows").code == 0
    api.ingest_annotation(
        genes / "gencode.v25.featurecounts_length.tsv.gz", release="counted", db=db
    )
    changes = api.diff("v25", "counted", all=True, db=db)
    assert (len(changes), set(changes.change)) == (57_992, {"same length"})


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ENSG00000000001,chr1,1,9,4.5", "whole, positive"),
        ("ENSG00000000001,chr1,1,9,many", "many"),
        ("ENSG00000000001,chr1,9,1,4", "starts after it ends"),
        ("ENSG00000000001,chr1,1,9,4\nENSG00000000001,chr1,1,9,5", "disagree"),
    ],
)
def test_bad_tables_are_refused(db, tmp_path, genekb, rows, cause):
    (tmp_path / "t.csv").write_text(f"gene_id,chrom,start,end,exon_length\n{rows}\n")
    run = genekb("ingest", "annotation", tmp_path / "t.csv", "--release", "t", "--db", db)
    assert run.refused("t.csv", cause)


def test_a_diff_that_measured_nothing_does_not_say_unchanged(db, tmp_path, genekb):
    (tmp_path / "t.csv").write_text("gene_id,symbol\nENSG00000000001,AAA\n")
    for release in ("v26", "v27"):
        api.ingest_annotation(tmp_path / "t.csv", release=release, db=db)
    assert "cannot tell whether 1 gene changed" in genekb("diff", "v26", "v27", "--db", db).err


def test_lengths_for_gtex_say_that_its_own_are_shorter(genekb):
    assert genekb("lengths", "gtex-v7").refused("genekb build", "--definition union")
    assert "collapsed model" in genekb("lengths", "gtex-v7", "--definition", "union").err


def test_a_panel_follows_todays_symbol_back_to_a_replaced_id(genekb):
    today, then = (
        genekb("diff", "v24", "v44", "--genes", name, "--fail-on", "major")
        for name in ("H2AC19", "HIST2H2AA4")
    )
    assert (today.code, then.code) == (1, 1)
    assert today.out.replace("H2AC19", "HIST2H2AA4") == then.out.replace("\tformer", "\tsymbol")
    [row] = api.diff(24, 44, genes="H2AC19").itertuples()
    assert (row.gene_id, row.old_length, row.successor_length) == ("ENSG00000272196", 564, 534)
    assert api.diff(24, 44, genes=list(row.successor), fail_on="major").attrs["failure"]
    assert api.lengths(24, genes="H2AC19").exonic_length.tolist() == [564]


def test_lengths_notice_ids_of_another_release(data):
    matrix = data / "expression/tcga/luad_fpkm_gencode22.tsv.gz"
    assert "may be the wrong lengths" in api.lengths(44, genes=matrix).attrs["summary"][-1]
    assert len(api.lengths(44, genes=["ENSG00000141510.18"]).attrs["summary"]) == 1


def test_lengths_of_a_file(tmp_path):
    gtf = toy.gtf(tmp_path / "own.gtf", "G1 chr1 + 1-100,201-300", "G1 chr1 + 51-150")
    assert api.lengths(gtf).exonic_length.tolist() == [250]


def test_a_borrowed_scaffold_does_not_mix_flavours(db, tmp_path):
    (table := tmp_path / "t.csv").write_text("gene_id,length\nG1,100\nG2,100\n")
    toy.load(db, "v30", "G1 chr1 + 1-100", "G2 KI270728.1 + 1-100")
    api.ingest_annotation(table, release="v31", db=db)
    toy.load(db, "v40", "G1 chr1 + 1-100")
    assert "Mixed" not in " ".join(api.diff(31, 40, db=db).attrs["summary"])
    assert "Mixed" in " ".join(api.diff(30, 40, db=db).attrs["summary"])


def test_a_gene_that_a_partial_release_lacks_keeps_its_id():
    assert api.resolve("SMIM27", release="v19").gene_id.tolist() == ["ENSG00000235453"]
