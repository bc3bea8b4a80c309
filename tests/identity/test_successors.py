"""Where retired genes went, on invented genes."""

import pytest
import toy

from genekb import api

# Each gene of v20, and what v21 and v22 make of it.
V20 = [
    "SAME chr1 - 100-300 gene_name=SOD",
    "EATEN chr1 + 1100-1200",
    "EATER chr1 + 1150-1400",
    "WHOLE chr1 + 2100-2200 transcript_id=ENST1",
    "WHOLE chr1 + 2300-2400 transcript_id=ENST2",
    "FIRST chr1 + 3100-3200 transcript_id=ENST3",
    "MIR chr1 + 4100-4180 gene_name=MIR9",
    "HOST chr1 + 4000-5000 gene_name=MIR9",
    "SENSE chr1 + 6100-6200",
    "MOVED chr1 + 7100-7200 hgnc_id=HGNC:1",
    "PAUSED chr1 + 8100-8200 gene_name=BACK",
    "DONOR chr1 + 9100-9200",
    "DONOR chr1 + 9700-9800 transcript_id=ENST5",
]
LATER = [
    "TWIN chr1 - 100-300 gene_name=SOD",
    "EATER chr1 + 1100-1400",
    "LEFT chr1 + 2100-2200 transcript_id=ENST1",
    "RIGHT chr1 + 2300-2400 transcript_id=ENST2",
    "HOST chr1 + 4000-5000 gene_name=MIR9",
    "ANTI chr1 - 6100-6200",
    "THERE chr1 + 97100-97200 hgnc_id=HGNC:1",
    "OFFSHOOT chr1 + 9700-9800 transcript_id=ENST5",
]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    db = tmp_path_factory.mktemp("history") / "kb.duckdb"
    toy.load(db, "v19", "OLDBUILD chr1 - 100-300", "EATER chr1 + 1-50", assembly="GRCh37")
    toy.load(db, "v20", *V20)
    toy.load(
        db, "v21", *LATER, "SECOND chr1 + 3100-3250 transcript_id=ENST3", "DONOR chr1 + 9100-9200"
    )
    toy.load(
        db,
        "v22",
        *LATER,
        "THIRD chr1 + 3100-3260 transcript_id=ENST4",
        "RESUMED chr1 + 8100-8200 gene_name=BACK",
    )
    return db


def test_successors_and_their_evidence(history):
    found = toy.query(history, "select gene_id, successor_id, kind, evidence from gene_successor")
    exons = "100% of its exonic bases"
    assert set(found) == {
        ("SAME", "TWIN", "replaced", f"{exons}, coordinates, symbol"),
        ("EATEN", "EATER", "merged", exons),
        ("WHOLE", "LEFT", "split", "1 transcript, 50% of its exonic bases"),
        ("WHOLE", "RIGHT", "split", "1 transcript, 50% of its exonic bases"),
        ("FIRST", "THIRD", "replaced", f"1 transcript, {exons}; then {exons}"),
        ("SECOND", "THIRD", "replaced", exons),
        ("MOVED", "THERE", "replaced", "HGNC id"),
        ("PAUSED", "RESUMED", "replaced", f"{exons}, coordinates, symbol"),
    }


def test_the_current_id_is_the_one_successor(history):
    found = api.resolve(["SAME", "FIRST", "WHOLE", "MIR", "SOD"], db=history)
    assert list(found.gene_id) == ["SAME", "FIRST", "WHOLE", "MIR", "TWIN"]
    assert list(found.current_id) == ["TWIN", "THIRD", "WHOLE", "MIR", "TWIN"]
    assert "One gene today: SAME = SOD (TWIN)." in found.attrs["notes"]


def test_a_gene_is_not_succeeded_by_what_split_off_while_it_lived(history):
    [donor] = api.resolve(["DONOR"], db=history).itertuples()
    assert (donor.last_seen, donor.current_id, list(donor.successors)) == ("v21", "DONOR", [])


def test_a_list_of_old_ids_gets_each_one_s_fate(genekb, history, tmp_path):
    (tmp_path / "ids.txt").write_text("gene\nEATEN\nWHOLE\nMIR\nHOST\n")
    run = genekb("resolve", tmp_path / "ids.txt", "--db", history)
    half = "1 transcript, 50% of its exonic bases"
    assert [list(row.values())[-4:] for row in run.rows] == [
        ["v20", "EATER", "merged", "100% of its exonic bases"],
        ["v20", "LEFT,RIGHT", "split", f"{half} | {half}"],
        ["v20", "", "", ""],
        ["", "", "", ""],
    ]
    assert "choose among their successors: WHOLE." in run.err
    assert "Retired, with no known successor: MIR." in run.err


def test_an_old_id_opens_its_card(history):
    first, old_build, heir = api.gene("FIRST", "OLDBUILD", "EATER", db=history).attrs["summary"]
    assert "Replaced by THIRD (by way of SECOND; evidence: 1 transcript" in first
    assert "last seen in v19" in old_build
    assert "Replaced" not in old_build
    assert "succeeds the retired EATEN" in heir


def test_a_diff_names_the_successor_in_its_new_release(genekb, history):
    run = genekb("diff", "v20", "v21", "--db", history)
    successors = {row["gene_id"]: row["successor"] for row in run.rows if row["successor"]}
    assert successors == {
        "SAME": "TWIN",
        "EATEN": "EATER",
        "WHOLE": "LEFT,RIGHT",
        "FIRST": "SECOND",
        "MOVED": "THERE",
    }
    assert "A successor is known for 5 retired genes" in run.err


def test_members_that_merged_are_reported_between_any_two_files(tmp_path, history):
    old = toy.gtf(tmp_path / "old.gtf", "G1 chr1 + 100-200", "G2 chr1 + 150-400")
    new = toy.gtf(tmp_path / "new.gtf", "G2 chr1 + 100-400")
    changes = api.diff(old, new, genes=["G1", "G2"], db=history).set_index("gene_id")
    assert list(changes.successor["G1"]) == ["G2"]
    assert (changes.old_length["G2"], changes.new_length["G2"]) == (251, 301)
    assert any("became one gene, G2" in sentence for sentence in changes.attrs["summary"])


def test_a_successor_is_called_by_its_symbol(genekb, tmp_path):
    old = toy.gtf(tmp_path / "old.gtf", "G1 chr1 + 100-200 gene_name=AAA", "G2 chr1 + 150-400")
    new = toy.gtf(tmp_path / "new.gtf", "G2 chr1 + 100-400 gene_name=BBB")
    assert "AAA → BBB" in genekb("diff", old, new).err
