"""What a release is forecast to do to a cohort's calls."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from genekb import api
from genekb.errors import GenekbError

EXAMPLES = Path(__file__).parents[2] / "examples"
PAIRS = EXAMPLES / "demo-pairs.toml"
FPKM = pd.read_csv(EXAMPLES / "demo-fpkm.tsv", sep="\t", index_col=0)


@pytest.fixture
def move(trial_db):
    return {"old": "v90", "new": "v91", "db": trial_db}


def signature(folder, model):
    (folder / "model.toml").write_text(f'format = 1\nname = "invented"\n{model}')
    return folder / "model.toml"


@pytest.mark.parametrize(
    ("values", "scale"),
    [(FPKM, "linear"), (np.log2(FPKM.reindex([*FPKM.index, "FREED"]).fillna(0) + 1), "log")],
)
def test_calls_change_as_worked_out_by_hand(move, values, scale):
    # CROWDED keeps 151 of its 751 fragments, and TRIMMED goes from 1,500 bases to 1,000.
    found = (
        api.signature_impact(PAIRS, values, scale=scale, **move).set_index("sample").sort_index()
    )
    assert (list(found.old_score), list(found.new_score)) == ([2, 2, 1, 0], [1, 1, 2, 0])
    assert list(found.class_changed) == [True, True, True, False]
    assert list(found.flipped_pairs) == [*["CROWDED > STEADY1"] * 2, "TRIMMED > NUDGED", ""]
    factors = {gene["symbol"]: gene["factor"] for gene in found.attrs["genes"]}
    assert factors["CROWDED"] == pytest.approx(151 / 751, abs=0.02)


def test_the_counting_mode_matters(move, genekb):
    options = ["--from", "v90", "--to", "v91", "--db", move["db"], "--format", "json"]
    command = ["signature", "impact", PAIRS, EXAMPLES / "demo-fpkm.tsv", *options]
    assert genekb(*command).json["changed_scores"] == 3
    assert (
        "FACING ×0.258 (because of FACING-AS)" in genekb(*command, "--counting", "unstranded").err
    )


def test_a_retired_gene_leaves_only_the_classes_that_it_cannot_change(move, tmp_path):
    pairs = '["VANISHED > STEADY1", "FACING > OLDNAME"]'
    model = signature(tmp_path, f'model = "pair-votes"\npairs = {pairs}\nhigh_risk = ">= 1"')
    found = api.signature_impact(model, FPKM.rename({"CROWDED": "VANISHED"}), **move)
    found = found.set_index("sample").sort_index()
    assert found.new_score.isna().all()
    assert list(found.class_changed.isna()) == [False, True, False, True]
    assert "No new value can be forecast for VANISHED" in " ".join(found.attrs["summary"])


def test_a_z_score_undoes_the_factors_and_says_so(move, tmp_path):
    model = signature(
        tmp_path,
        'model = "z-score-pca"\ncomponent_weights = [1]\n'
        "[loadings]\nCROWDED = [0.6]\nTRIMMED = [0.8]",
    )
    found = api.signature_impact(model, FPKM, scale="linear", **move)
    assert not found.score_changed.any()
    assert "A z-score undoes" in " ".join(found.attrs["notes"])


def test_counts_move_by_the_count_factor_before_the_vst(chr22, data, tmp_path):
    counts = pd.read_csv(data / "expression/expression/airway_rawcounts.csv", index_col=0)
    counts = pd.concat([counts.head(1500), counts.loc[["ENSG00000184702"]]])  # SEPTIN5
    model = signature(tmp_path, 'model = "linear-vst"\n[weights]\nSEPTIN5 = 1')
    found = api.signature_impact(model, counts, old="v24", new="v34", db=chr22)
    assert (found.new_score < found.old_score).all()
    assert found.attrs["genes"][0]["factor"] == found.attrs["genes"][0]["count_factor"] < 0.05
    with pytest.raises(GenekbError, match="Counts cannot be forecast"):
        api.signature_impact(model, counts, old="v38", new="v44")


@pytest.mark.parametrize(
    ("pipeline", "factor"),
    [("star", 1.5), ("salmon", 1.5), ("star,salmon", 1.5), ("cellranger", 1)],
)
def test_counts_follow_the_length_by_which_they_were_divided(move, pipeline, factor):
    # TRIMMED goes from 1,500 bases to 1,000.
    counts = (100 * FPKM).round().astype(int)
    found = api.signature_impact(PAIRS, counts, scale="counts", pipeline=pipeline, **move)
    [gene] = [gene for gene in found.attrs["genes"] if gene["symbol"] == "TRIMMED"]
    assert gene["factor"] / gene["count_factor"] == pytest.approx(factor)


def test_a_moving_count_is_named_as_why_salmons_tpm_has_no_forecast():
    tpm = pd.DataFrame({"a": [110.5, 9.5], "b": [20.5, 300.5]}, ["PAGR1", "TP53"])
    asked = {"old": "v25", "new": "v31", "pipeline": "salmon", "scale": "linear"}
    found = api.signature_impact(weights(PAGR1=2, TP53=1), tpm, **asked)
    assert "for PAGR1: the count moves" in " ".join(found.attrs["summary"])


def test_ct_values_have_no_forecast(move):
    with pytest.raises(GenekbError, match="for RNA-seq"):
        api.signature_impact(PAIRS, FPKM.clip(12, 35), scale="ct", **move)


def weights(**by_gene):
    return pd.DataFrame({"gene": list(by_gene), "weight": list(by_gene.values())})


def test_a_linear_score_moves_by_its_weights_and_against_its_references(move):
    # TRIMMED goes from 1,500 bases to 1,000, and STEADY1 does not change.
    asked = {"scale": "linear", **move}
    found = api.signature_impact(weights(TRIMMED=2, STEADY1=1), FPKM, **asked).set_index("sample")
    shift = np.log2((1.5 * FPKM.loc["TRIMMED"] + 1) / (FPKM.loc["TRIMMED"] + 1))[found.index]
    assert_allclose(found.new_score - found.old_score, 2 * shift, rtol=1e-6)
    assert (found.new_high_risk == (found.new_score > found.old_score.median())).all()
    against = {"method": "linear", "stable_genes": ["TRIMMED"], **asked}
    found = api.signature_impact(weights(STEADY1=1), FPKM, **against).set_index("sample")
    assert_allclose(found.new_score - found.old_score, -shift[found.index], rtol=1e-6)


def test_a_list_is_ranked_again_among_all_the_moved_genes(move):
    fpkm = pd.read_table(EXAMPLES / "trial_old.tsv", comment="#", index_col=0)
    factors = api.diff("v90", "v91", all=True, db=move["db"]).set_index("symbol").fpkm_factor
    moved = fpkm.mul(factors[fpkm.index].astype(float), axis=0)
    found = api.signature_impact(["STEADY1"], fpkm, cutoff="none", **move).set_index("sample")
    assert_allclose(found.new_score[fpkm.columns], api.score(moved, ["STEADY1"]).score)
    assert found.score_changed.any()
    assert found.class_changed.isna().all()


def test_the_forecast_shift_is_near_that_of_gdcs_real_move(data):
    old, new = (data / f"recounted/luad.gdc_{release}.counts.tsv.gz" for release in ("v22", "v36"))
    asked = {"old": "gdc-v22", "new": "gdc", "nearest": True, "min_coverage": 0.3}
    found = api.signature_impact(EXAMPLES / "ccp.tsv", old, **asked).set_index("sample")
    real = api.score(new, EXAMPLES / "ccp.tsv", min_coverage=0.3).set_index("sample").score
    observed = (real - found.old_score).mean()
    assert observed < -0.1
    assert (found.new_score - found.old_score).mean() == pytest.approx(observed, rel=0.35)
