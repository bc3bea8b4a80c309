"""GTEx's collapsed model, against the genes of a GTEx matrix and a count of single bases."""

import gzip
import re
from collections import Counter, defaultdict

import pandas as pd
import toy

from genekb import api


def base_by_base(path):
    bases = defaultdict(set)
    with gzip.open(path, "rt") as lines:
        for line in lines:
            fields = line.split("\t")
            is_dropped = '"retained_intron"' in line or '"readthrough_transcript"' in line
            if fields[2:3] == ["exon"] and not is_dropped:
                gene = re.search(r"ENSG\d+", line)[0]
                bases[gene].update(range(int(fields[3]), int(fields[4]) + 1))
    owners = Counter(base for held in bases.values() for base in held)
    own = {gene: {base for base in held if owners[base] == 1} for gene, held in bases.items()}
    return {gene: len(held) for gene, held in own.items() if any(b + 1 in held for b in held)}


def test_lengths_equal_a_count_of_single_bases(data, chr22):
    found = api.lengths("gtex-v8", db=chr22).set_index("gene_id").collapsed_length
    path = data / "annotation/regions/chr22/gencode.v26.chr22.gtf.gz"
    assert found.dropna().to_dict() == base_by_base(path)


def test_the_genes_that_remain_are_those_of_gtex(data, db):
    api.ingest_annotation(data / "annotation/regions/chr22/gencode.v19.chr22.gtf.gz", db=db)
    matrix = data / "annotation/matrices/v19.gtex_rnaseqc.gene_reads.gct.gz"
    published = pd.read_csv(matrix, sep="\t", skiprows=2).Name.str.split(".").str[0]
    found = api.lengths("gtex-v7", db=db)
    assert list(found.collapsed_length.notna()) == list(found.gene_id.isin(published))
    assert (len(found), found.collapsed_length.count()) == (1263, 1211)


def test_each_rule_of_the_model(db, genekb):
    toy.load(
        db,
        "v26",
        "G1 chr1 + 1-100",
        "G1 chr1 + 1-500 transcript_type=retained_intron",
        "G2 chr1 - 91-200",
        "G3 chr1 + 1-300 tag=readthrough_transcript",
        "G4 chr1 + 200-201",
        "G5 chr2 + 1-100",
    )
    run = genekb("lengths", "gtex-v8", "--db", db)
    assert [row["collapsed_length"] for row in run.rows] == ["90", "99", "", "", "100"]
    assert "Left out of the collapsed model in v26, so with no length: 2 genes" in run.err
    assert api.lengths("gtex-v8", definition="union", db=db).exonic_length[0] == 500
    assert api.lengths("v26", db=db).exonic_length[0] == 500


def test_a_file_without_readthrough_tags_gets_a_note(genekb, chr22):
    def notes(release):
        return genekb("lengths", release, "--definition", "collapsed", "--db", chr22).err

    assert "is tagged as a readthrough" in notes("v45")
    assert "is tagged as a readthrough" not in notes("v34")


def test_a_release_without_every_neighbour_is_refused(genekb):
    assert genekb("lengths", "v41", "--definition", "collapsed").refused("some kinds of gene")
    assert genekb("lengths", "v44", "--definition", "collapsed").refused("--definition union")
