"""The genes that can be compared across releases."""

import json

import duckdb
import pytest
import toy

from genekb import api

G = [f"ENSG{number:011}" for number in range(12)]


def test_each_gene_left_out_has_a_reason(genekb, moved):
    rows = genekb("comparable", "v32", "v30", "v31", "--db", moved).rows
    assert {row["symbol"]: (row["is_comparable"], row["reason"]) for row in rows} == {
        "STEADY1": ("true", ""),
        "NEW1": ("true", ""),
        "WHOLE1": ("false", "merged"),
        "GONE1": ("false", "not in v32, v31"),
        "BORN1": ("false", "not in v30, v31"),
        "GROWN1": ("false", "length changed"),
        "CROWDED1": ("false", "overlap changed"),
        "MOVED1": ("", "overlap not assessed"),
    }
    ids = {row["symbol"]: (row["id_v30"], row["id_v32"], row["is_one_to_one"]) for row in rows}
    assert ids["MOVED1"] == (G[4], G[9], "true")
    assert ids["WHOLE1"] == (f"{G[1]}+{G[2]}", G[2], "false")
    view = dict(toy.query(moved, "select symbol, coalesce(reason, '') from comparable_gene"))
    assert view == {row["symbol"]: row["reason"] for row in rows} | {"GONE1": "not in v31, v32"}


def test_only_the_chosen_releases_count(moved):
    found = api.comparable("v31", "v32", db=moved).set_index("symbol").is_comparable
    assert set(found[found].index) == {"STEADY1", "NEW1", "WHOLE1", "MOVED1"}
    for tolerance, expected in [(0.04, False), (0.06, True)]:
        near = api.comparable("v30", "v31", tolerance=tolerance, genes=["GROWN1"], db=moved)
        assert list(near.is_comparable) == [expected]


def test_a_row_for_each_name_asked(moved):
    found = api.comparable("v30", "v31", genes=["PART1", "NOSUCH", "BORN1", "OLD1"], db=moved)
    assert list(found.reason.fillna("")) == ["merged", "unknown", "in none of these releases", ""]
    assert [len(source["sha256"]) for source in found.attrs["sources"]] == [64, 64]


@pytest.mark.parametrize("counting", ["stranded", "unstranded"])
def test_real_genes_agree_with_their_lengths_and_overlaps(chr22, counting):
    chosen = ("v26", "v33", "v34")
    forms = toy.query(
        chr22,
        f"""
        select gene_id, exonic_length, list(partner_id order by partner_id)
            filter (same_strand or ('{counting}' = 'unstranded' and partner_id is not null))
        from gene_release left join gene_overlap using (gene_id, release)
        where release in {chosen} group by gene_id, release, exonic_length
        """,
    )
    forms = [(gene, length, tuple(partners or ())) for gene, length, partners in forms]
    same = {form[0] for form in forms if forms.count(form) == 3}
    found = api.comparable(*chosen, counting=counting, db=chr22)
    comparable = set(found.gene_id[found.is_comparable.fillna(False)])
    assert len(comparable) > 300
    others = found.reason.isin(["merged", "split", "count changed"])
    assert comparable == same - set(found.gene_id[others])


def test_the_starter_calls_nothing_comparable_without_exons():
    found = api.comparable("v38", "v41", "v44", genes=["TP53", "SOD2", "MALAT1", "MIR21", "CD8B"])
    assert not found.is_comparable.any()
    assert (found.reason[0], found.reason[3]) == ("length changed", "not assessed in v41")
    assert (found.id_v38[1], found.id_v44[1]) == ("ENSG00000112096", "ENSG00000291237")


def test_bad_requests(genekb, moved):
    assert genekb("comparable", "v30", "30", "--db", moved).refused("two or more")
    assert genekb("comparable", "v30", "v44", "--db", moved).refused("v44 is not loaded")
    with pytest.raises(duckdb.Error, match="v44 is not loaded"):
        toy.query(moved, "from comparable_genes(['v30', 'v44'])")


def test_a_partner_that_takes_more_of_a_gene_rules_it_out(db):
    for release, start in [("v30", 991), ("v31", 901), ("v32", 901)]:
        toy.load(db, release, "G1 chr1 + 1-1000", f"G2 chr1 + {start}-2000", "G3 chr2 + 1-500")
    for chosen in [("v30", "v32"), ("v30", "v31", "v32")]:
        found = api.comparable(*chosen, db=db)
        assert list(found.reason.fillna("")) == ["count changed", "length changed", ""]
        assert list(found.is_comparable) == [False, False, True]
    assert api.comparable("v30", "v32", tolerance=0.2, db=db).is_comparable.all()
    view = "select reason from comparable_gene where gene_id = 'G1'"
    assert toy.query(db, view) == [("count changed",)]


def test_two_releases_agree_with_their_diff(chr22):
    changes = api.sql("from annotation_diff('v24', 'v34')", db=chr22).set_index("gene_id")
    found = api.comparable("v24", "v34", db=chr22).set_index("gene_id")
    kept = changes.loc[found.index[found.is_one_to_one.fillna(False)]].query("presence == 'kept'")
    moved = kept.length_changed | kept.overlap_changed | kept.count_changed
    assert list(found.is_comparable[kept.index]) == list(~moved)
    assert "count changed" in set(found.reason)


def test_parquet_carries_the_checksums(genekb, tmp_path):
    genekb("comparable", 24, 44, "--genes", "TP53", "-o", file := tmp_path / "it's.parquet")
    [(text,)] = duckdb.execute(
        "select decode(value) from parquet_kv_metadata(?)", [str(file)]
    ).fetchall()
    stored = api.sql("select sha256 from source where source in ('v24', 'v44') order by source")
    assert [one["sha256"] for one in json.loads(text)["sources"]] == stored.sha256.tolist()


def test_releases_may_be_a_list_or_numpy_numbers():
    numbers = api.sql("select number from release where number in (24, 44)").number.to_numpy()
    listed = api.comparable(["v24", "v44"], genes="TP53")
    assert api.comparable(*numbers, genes="TP53").equals(listed)
    assert listed.longest.tolist() == [6836]
