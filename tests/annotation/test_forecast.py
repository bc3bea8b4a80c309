"""The count forecast of a move, and how it is stored."""

import shutil
from math import inf

import duckdb
import every_fragment
import pandas as pd
import pytest
import toy
from every_fragment import Model, lines

from genekb import api


def factors(db, *releases, **options):
    changes = api.diff(*releases, all=True, db=db, **options)
    return dict(changes[changes.presence == "kept"].set_index("gene_id").count_factor)


@pytest.mark.parametrize("counting", ["stranded", "unstranded", "gene-body"])
def test_the_forecast_is_the_new_yield_over_the_old(crowded, counting):
    db, old, new = crowded
    rule = "gene-body" if counting == "gene-body" else "union"
    model = Model("all", rule, counting == "stranded", 100, 250, False)
    before, after = (every_fragment.yields(release, new, model) for release in (old, new))
    found = factors(db, "v32", "v34", counting=counting)
    assert found.keys() == before.keys()
    assert 15 < sum(factor != 1 for factor in found.values()) < len(found)
    for gene, factor in found.items():
        # The lower yield is predicted from the higher, which is measured more surely.
        low, high = (before, after) if factor > 1 else (after, before)
        assert low[gene] == pytest.approx(high[gene] * min(factor, 1 / (factor or 1)), abs=0.03)
    stored = f"""
        select gene_id, count_factor from gene_forecast
        where new_release = 'v33' and counting = '{counting}'
    """
    assert factors(db, "v32", "v33", counting=counting) == pytest.approx(found)
    assert dict(toy.query(db, stored)) == pytest.approx(found)


def test_a_panel_and_the_way_back_agree_with_the_whole(crowded):
    db = crowded[0]
    whole = factors(db, "v32", "v34")
    panel = sorted(whole)[::5]
    assert factors(db, "v32", "v34", genes=panel) == pytest.approx({g: whole[g] for g in panel})
    back = {gene: 1 / factor if factor else inf for gene, factor in whole.items()}
    assert factors(db, "v33", "v32") == pytest.approx(back)
    assert factors(db, "v34", "v32") == pytest.approx(back)


def test_a_3_prime_library_gains_a_tenth_of_what_a_new_end_would_give(db):
    coding = "gene_type=protein_coding"
    for name, last in (("v32", 1999), ("v33", 5999)):
        toy.load(db, name, f"G1 chr1 + 1000-{last} {coding}", assembly="GRCh38")
    old, new = (
        {"G1": every_fragment.Gene("+", [every_fragment.Transcript([(1000, last)])])}
        for last in (1999, 5999)
    )
    model = Model("10x", "cellranger", True, 91, 91, True)
    lost = 1 - every_fragment.yields(old, new, model)["G1"]
    assert lost > 0.8
    [factor] = factors(db, "v32", "v33", pipeline="cellranger").values()
    assert factor == pytest.approx(1 / (1 - lost / 10), abs=0.005)
    assert factors(db, "v33", "v32", pipeline="cellranger") == pytest.approx({"G1": 1 / factor})


def age(db, *statements):
    """Make the warehouse one that an earlier model filled, with every moved count halved."""
    with duckdb.connect(db) as con:
        con.execute("""
            update store.step_count set count_factor = 0.5 where gene_key is not null;
            comment on table store.step_count is 'earlier';
            update store.format set definitions = 'earlier'
        """)
        for statement in statements:
            con.execute(statement)


def test_the_stored_steps_of_an_earlier_model_are_remade(crowded, db):
    shutil.copy(crowded[0], db)
    age(db)
    assert factors(db, "v32", "v33") == factors(crowded[0], "v32", "v33")


def test_stored_steps_outlive_their_transcripts_and_an_upgrade(crowded, db):
    shutil.copy(crowded[0], db)
    emptied = ("transcript", "release_transcript", "footprint", "isoform_mix")
    age(db, *(f"delete from store.{table}" for table in emptied))
    kept = factors(db, "v32", "v33")
    assert set(kept.values()) == {0.5, 1}
    yields = "from gene_yield order by all"
    assert toy.query(db, yields) == toy.query(crowded[0], yields) != []
    toy.load(db, "v35", *lines(crowded[1]), assembly="GRCh38")
    assert factors(db, "v32", "v33") == kept
    for releases in (("v32", "v34"), ("v34", "v35")):
        assert api.diff(*releases, db=db).count_factor.isna().all()


def test_the_macro_gives_the_commands_factors(crowded):
    db = crowded[0]
    for new in ("v33", "v34"):
        query = f"select gene_id, count_factor from annotation_diff('v32', '{new}')"
        assert dict(toy.query(db, f"{query} where presence = 'kept'")) == factors(db, "v32", new)


def test_a_count_that_rises_from_zero_leaves_the_summary_finite(db):
    toy.load(db, "v32", "G1 chr1 + 1001-2000", "G2 chr1 + 1001-2000", "G3 chr1 + 5001-6000")
    toy.load(db, "v33", "G1 chr1 + 1001-2000", "G3 chr1 + 5001-6000")
    assert factors(db, "v32", "v33") == {"G1": inf, "G3": 1}
    query = "select max from (summarize gene_summary) where column_name = 'largest_count_move'"
    assert toy.query(db, query) == [("99.0",)]


@pytest.fixture(scope="module")
def encroached(tmp_path_factory):
    """G2 grows into G1, which keeps its length and its partners."""
    db = tmp_path_factory.mktemp("encroached") / "kb.duckdb"
    same = ["G1 chr1 + 1001-2099", "G3 chr1 + 9001-9500"]
    toy.load(db, "v32", *same, "G2 chr1 + 2099-3000 gene_name=CREEPER")
    toy.load(db, "v33", *same, "G2 chr1 + 1600-3000 gene_name=CREEPER")
    return db


def test_a_count_that_moves_by_itself_is_a_major_change(encroached, genekb, tmp_path):
    row = api.diff("v32", "v33", db=encroached).set_index("gene_id").loc["G1"]
    assert (row.change, row.is_major, row.neighbour_symbol) == ("count", True, "CREEPER")
    assert row.count_factor == row.fpkm_factor == pytest.approx(350 / 849, abs=0.03)
    page = tmp_path / "report.html"
    run = genekb("diff", 32, 33, "--db", encroached, "--format", "table", "--html", page)
    assert "is forecast to move by over 10%" in run.out
    assert f"×{row.count_factor:.3f}" in page.read_text()
    for guarded in ("count", "major", "any"):
        assert api.diff(32, 33, genes=["G1"], fail_on=guarded, db=encroached).attrs["failure"]
        assert not api.diff(32, 33, genes=["G3"], fail_on=guarded, db=encroached).attrs["failure"]


def test_it_has_changed_and_its_card_names_the_neighbour(encroached, genekb):
    steady = dict(toy.query(encroached, "select gene_id, is_steady from gene_summary"))
    assert (steady["G1"], steady["G3"]) == (False, True)
    card = genekb("gene", "G1", "--db", encroached, "--format", "table").out
    assert "forecast to change ×0.42 from v32 to v33, because of CREEPER." in " ".join(card.split())


def test_a_replaced_release_is_forecast_anew(encroached, db):
    shutil.copy(encroached, db)
    toy.load(db, "v33", "G1 chr1 + 1001-2099", "G2 chr1 + 2099-3000", replace=True)
    assert factors(db, "v32", "v33") == {"G1": 1, "G2": 1}


@pytest.mark.parametrize(
    ("gene", "options"),
    [
        ("G1 chr1 + 1-400", {"assembly": "GRCh37"}),
        ("G1 chr1 + 1-400", {"scope": "some"}),
        ("G1 chr1 + 5001-5400", {}),  # unlabelled, and plainly another assembly
    ],
)
def test_unlike_releases_get_the_factor_at_equal_counts(db, gene, options):
    toy.load(db, "a", gene, **options)
    toy.load(db, "b", "G1 chr1 + 1-800", assembly="GRCh38")
    changes = api.diff("a", "b", fail_on="count", db=db)
    assert changes.count_factor.isna().all()
    assert list(changes.fpkm_factor) == [0.5]
    assert "assumes equal counts" in " ".join(changes.attrs["notes"])
    assert "count not assessed" in changes.attrs["failure"]


def test_a_card_leaves_out_a_slight_move(db, genekb):
    toy.load(db, "v32", "G1 chr1 + 1001-9000", "G2 chr1 + 9000-9500")
    toy.load(db, "v33", "G1 chr1 + 1001-9000", "G2 chr1 + 8998-9500")
    card = " ".join(genekb("gene", "G1", "--db", db, "--format", "table").out.split())
    assert "forecast" not in card


def test_a_release_without_exons_does_not_hide_a_collapse(encroached, db, tmp_path, genekb):
    same = ["G1 chr1 + 1001-2099", "G3 chr1 + 9001-9500"]
    (table := tmp_path / "v31.csv").write_text("gene_id,length\nG1,1099\nG2,902\nG3,500\n")
    toy.load(db, "v32", *same, "G2 chr1 + 2099-3000")
    toy.load(db, "v34", *same, "G2 chr1 + 1600-3000")
    api.ingest_annotation(table, release="v33", db=db)
    steady = "select gene_id, is_steady, steady_since from gene_summary where gene_id != 'G2'"
    assert sorted(toy.query(db, steady)) == [("G1", False, "v32"), ("G3", True, "v32")]
    assert "×0.42 from v32 to v34" in genekb("gene", "G1", "--db", db).err
    assert factors(db, "v32", "v34") == factors(encroached, "v32", "v33")
    assert api.comparable([32, 34], tolerance=2, genes="G1", db=db).is_comparable.all()

    toy.load(db, "v33", *same, "G2 chr1 + 2099-3000", replace=True)
    moved = "select distinct old_release, new_release from gene_forecast where count_factor < 0.6"
    assert toy.query(db, moved) == [("v33", "v34")]


def test_a_gene_that_was_always_overlapped_is_undercounted_though_unchanged(db, genekb):
    for release in ("v32", "v33"):
        toy.load(db, release, "G1 chr1 + 1001-2000", "G2 chr1 + 1201-2000,3001-9000")
    audited = api.audit(["G1", "G2"], db=db).set_index("gene_id")
    assert audited.is_steady.all()
    assert audited.annotation_issue.dropna().to_dict() == {
        "G1": "undercounted: 0% of its reads are counted in v33, because of the gene G2"
    }
    assert "Undercounted: STAR counts none of its reads" in genekb("gene", "G1", "--db", db).err


def test_a_release_of_another_chromosome_is_bridged_too(db):
    toy.load(db, "v32", "G1 chr1 + 1001-2099", "G2 chr1 + 2099-3000")
    toy.load(db, "v33", "G9 chr2 + 1001-2000")
    toy.load(db, "v34", "G1 chr1 + 1001-2099", "G2 chr1 + 1600-3000")
    assert toy.query(db, "select is_steady from gene_summary where gene_id = 'G1'") == [(False,)]
    assert (
        toy.query(db, "from gene_forecast where old_release = 'v32' and new_release = 'v34'") == []
    )


@pytest.fixture
def lengthened(db):
    """A gene gains a rare long isoform, which doubles its exonic length and adds few reads."""
    main = f"G1 chr1 + {','.join(f'{n}001-{n}200' for n in range(1, 11))} tag=MANE_Select"
    toy.load(db, "v32", main, assembly="GRCh38")
    toy.load(db, "v33", main, "G1 chr1 + 20001-22000", assembly="GRCh38")
    return db


@pytest.mark.parametrize(
    ("pipelines", "factor", "is_comparable"),
    [
        (("star", "star"), 0.5, False),
        (("salmon", "salmon"), 1, True),
        (("cellranger", "cellranger"), 1, True),
        (("salmon", "star"), None, None),
        (("cellranger", "salmon"), None, None),
    ],
)
def test_length_moves_only_values_that_are_divided_by_it(
    lengthened, pipelines, factor, is_comparable
):
    old, new = pipelines
    asked = {"old_pipeline": old, "new_pipeline": new, "unit": "fpkm", "db": lengthened}
    in_sql = f"old_pipeline := '{old}', new_pipeline := '{new}', unit := 'fpkm'"
    [gene] = api.diff("v32", "v33", **asked).itertuples()
    [row] = toy.query(
        lengthened, f"select fpkm_factor, is_flagged from annotation_diff('v32', 'v33', {in_sql})"
    )
    assert row == (factor and pytest.approx(factor, abs=0.02), factor == 0.5)
    assert (None if pd.isna(gene.fpkm_factor) else gene.fpkm_factor, gene.is_flagged) == row
    [judged] = api.comparable("v32", "v33", **asked).is_comparable
    assert (None if pd.isna(judged) else judged) == is_comparable
    [audited] = api.audit(["G1"], pipeline=old, unit="fpkm", db=lengthened).itertuples()
    is_flagged = "length unsettled" in str(audited.annotation_issue)
    assert is_flagged == audited.is_length_unsettled == (old == "star")


def test_a_card_and_a_guard_say_what_length_does_under_their_pipeline(lengthened, genekb):
    for pipeline, moves in {"star": True, "salmon": False}.items():
        card = genekb("gene", "G1", "--pipeline", pipeline, "--format", "table", "--db", lengthened)
        assert ("moves FPKM" in " ".join(card.out.split())) == moves
    guard = ["diff", "v32", "v33", "--fail-on", "major", "--db", lengthened, "--unit", "fpkm"]
    assert genekb(*guard, "--pipeline", "salmon").code == 0
    assert "major not assessed" in genekb(*guard, "--pipeline", "star,salmon").err


def test_a_tpm_whose_count_moves_is_not_passed_off_as_rescaled(genekb, tmp_path):
    """From v25 to v31, PAGR1 gains exons, and its count is forecast to more than double."""
    (file := tmp_path / "tpm.tsv").write_text("gene\ta\tb\nPAGR1\t110.5\t20.5\nTP53\t9.5\t300.5\n")
    move = ["--from", "v25", "--to", "v31", "--pipeline", "salmon"]
    run = genekb("convert", file, *move, "--rescale", "fpkm", "--log", tmp_path / "log.tsv")
    log = pd.read_table(tmp_path / "log.tsv", index_col="input")
    assert log.rescaled_by.to_dict() == {"PAGR1": "not assessed"}
    assert "for want of a factor: 1 name" in run.err


def test_tpm_is_rescaled_by_length_only_under_a_pipeline_that_divides_by_it(lengthened, genekb):
    (file := lengthened.with_name("fpkm.tsv")).write_text("gene\ta\tb\nG1\t10.5\t20.5\n")
    move = ["convert", file, "--from", "v32", "--to", "v33", "--names", "ids", "--rescale", "fpkm"]
    move += ["--db", lengthened]
    for pipeline, value in {"star": 5.25, "salmon": 10.5}.items():
        [row] = genekb(*move, "--pipeline", pipeline).rows
        assert float(row["a"]) == pytest.approx(value, rel=0.02)
    assert genekb(*move, "--old-pipeline", "salmon").refused("divide by different lengths")
