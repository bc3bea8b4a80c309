import numpy as np
import pandas as pd
import pytest
from expected_tables import expected, frame, real_table
from numpy.testing import assert_allclose
from scipy import stats

from genekb import api

R_COLUMNS = {
    "TotalScore": "score",
    "TotalDispersion": "dispersion",
    "UpScore": "up_score",
    "UpDispersion": "up_dispersion",
    "DownScore": "down_score",
    "DownDispersion": "down_dispersion",
}


def assert_equals_r(scores, wanted):
    found = scores.set_index("sample").loc[wanted["sample"]]
    for theirs, ours in R_COLUMNS.items():
        # R blanks a whole row where we keep the part that could be scored.
        rows = wanted[theirs].notna().to_numpy() | (ours == "score")
        assert_allclose(found[ours][rows], wanted[theirs][rows], 1e-9, 1e-12, err_msg=ours)
    assert (found.score.isna() == found.reason.notna()).all()


@pytest.mark.parametrize("name", ["tgfb", "ties", "na", "ct"])
def test_every_score_equals_r(genekb, data, write, name):
    sets = expected(data, "sing_sets").loc["tgfb" if name == "tgfb" else "small"]
    genes = sets.groupby("role").gene.agg(list)
    parts = [("up", "up", "up"), ("updown", "up", "up"), ("updown", "down", "down")]
    parts += [("unknown", "up", "unknown")]
    rows = [f"{kind},{gene},{way}\n" for kind, role, way in parts for gene in genes[role]]
    signatures = write("sets.csv", "signature,gene,direction\n" + "".join(rows))
    matrix = data / f"expected/sing_{name}_expr.tsv"
    if name == "ct":
        wells = (data / "expected/sing_ct_input.tsv").read_text()
        matrix = write("ct.tsv", wells.replace("NA", "Undetermined"))
    answers = expected(data, "sing_scores").loc[name]
    for (ranks, centred), wanted in answers.groupby(["ranks", "centred"]):
        how = ["--stable-genes", ",".join(genes.stable)] if ranks == "stable" else ["--ties", ranks]
        how += ["--dispersion", "--centred" if centred else "--uncentred"]
        scores = frame(genekb("score", matrix, signatures, *how))
        for kind, rows in wanted.groupby("kind"):
            assert_equals_r(scores[scores.signature == kind], rows)


@pytest.mark.parametrize("method", ["singscore", "stingscore"])
def test_the_packages_own_example(genekb, data, method):
    folder = data / "expression/singscore"
    files = folder / "tgfb_expr_10.tsv.gz", folder / "gene_sets.tsv.gz"
    run = genekb("score", *files, "--pair", "--dispersion", "--method", method)
    wanted = real_table(data, "singscore/expected_scores_tgfb.tsv").loc[method]
    assert_equals_r(frame(run).query("signature == 'tgfb_gs'"), wanted)
    assert ("4 of 5 stable genes; not in the matrix: RBM45" in run.err) == (method == "stingscore")


def test_stable_ranks_in_both_forms(data):
    wanted = expected(data, "sing_ties_stable_ranks")
    stable = expected(data, "sing_sets").loc["small"].query("role == 'stable'").gene
    for form, shift in {"package": 0, "paper": 1 / 6}.items():
        scores = api.score(
            data / "expected/sing_ties_expr.tsv",
            {gene: [gene] for gene in wanted.index},
            stable_genes=stable,
            form=form,
            centred=False,
        )
        assert_allclose(scores.score, wanted.to_numpy().ravel() - shift, atol=1e-15)


def test_wide_and_long_ct_tables_agree_and_low_ct_scores_high(genekb, data, write):
    panel = write("il6.txt", "IL6\n")
    runs = [
        genekb("score", data / f"expression/panels/taqman_aaa_Ct_{shape}.txt", panel)
        for shape in ("wide", "long")
    ]
    assert "Replicate wells were averaged" in runs[1].err
    ct = real_table(data, "panels/taqman_aaa_Ct_wide.txt").replace("Undetermined", "inf")
    ranks = (-ct.astype(float)).rank(method="min")
    wanted = (ranks.loc["IL6"] - 1) / (ranks.count() - 1) - 0.5
    wide, long = (frame(run).set_index("sample").score[wanted.index] for run in runs)
    assert_allclose(wide, wanted)
    assert wide.corr(long) > 0.9


def test_nanostring_controls_are_left_out_and_old_symbols_found(genekb, data, write):
    counts = data / "expression/panels/nanostring_GSE74821_pam50_counts.tsv"
    signature = write("three.txt", "NUF2\nNDC80\nORC6\nNOSUCH\n")
    run = genekb("score", counts, signature, "--uncentred")
    genes = real_table(data, "panels/nanostring_GSE74821_pam50_counts.tsv", 1)
    ranks = (
        genes[genes.CodeClass.isin(["Endogenous", "Housekeeping"])].iloc[:, 2:].rank(method="min")
    )
    assert_allclose(frame(run).score, (ranks.loc[["CDCA1", "KNTC2", "ORC6L"]].mean() - 2) / 55)
    assert "3 of 4 genes used; not measured: NOSUCH" in run.err
    assert genekb("score", counts, signature, "--method", "stingscore").refused("--stable-genes")


def test_groups_are_compared_as_scipy_does(genekb, data, tmp_path):
    folder = data / "expression/singscore"
    found = genekb(
        *("score", folder / "tgfb_expr_10.tsv.gz", "hallmark", "--format", "json"),
        *("--groups", folder / "tgfb_samples.tsv.gz", "--html", tmp_path / "scores.html"),
    ).json
    name = "HALLMARK_EPITHELIAL_MESENCHYMAL_TRANSITION"
    scores = pd.DataFrame(found["rows"]).query("signature == @name").groupby("group").score
    treated, control = scores.get_group("TGFb"), scores.get_group("Ctrl")
    [emt] = [row for row in found["separation"] if row["signature"] == name]
    assert emt["p"] == pytest.approx(stats.ttest_ind(treated, control, equal_var=False).pvalue)
    assert emt["auroc"] == pytest.approx(stats.mannwhitneyu(treated, control).statistic / 24)
    assert name in (tmp_path / "scores.html").read_text()


def test_groups_ignore_letter_case_and_must_cover_the_samples(genekb, write):
    matrix = write("m.csv", "gene,a,b,c\nTP53,1.5,9,8\nMYC,7,2,3\n")
    asked = "score", matrix, write("set.txt", "TP53\n"), "--groups"
    rows = genekb(
        *asked,
        write("s.csv", "sample,arm\na,Sham\nb,Drüg\nc,DRU\u0308G\n"),
        "--group-column",
        "arm",
    ).rows
    assert [row["group"] for row in rows] == ["Sham", "Drüg", "Drüg"]
    assert genekb(*asked, write("s.csv", "sample,group\na,x\nb,y\nc,\n")).refused("no group for c")
    assert genekb(*asked, write("s.csv", "sample\na\nb\nc\n")).refused("Add a column")


def test_a_panel_is_compared_with_the_transcriptome(genekb, data, tmp_path):
    folder = data / "expression/singscore"
    given = folder / "tgfb_expr_10.tsv.gz", folder / "gene_sets.tsv.gz", "--pair"
    extras = "--groups", folder / "tgfb_samples.tsv.gz", "--html", tmp_path / "panel.html"
    found = frame(genekb("stability", "panel", *given, *extras)).set_index("signature")
    wanted = real_table(data, "singscore/expected_scores_tgfb.tsv").TotalScore
    whole, panel = wanted["singscore"].to_numpy(), wanted["stingscore"].to_numpy()
    emt = found.loc["tgfb_gs"]
    assert emt.pearson == pytest.approx(np.corrcoef(whole, panel)[0, 1])
    assert emt.mean_absolute_error == pytest.approx(np.abs(whole - panel).mean())
    assert emt.singscore_auroc == 1
    assert "HNRNPK" in (tmp_path / "panel.html").read_text()


def test_a_missing_value_is_never_a_zero(genekb, write):
    matrix = write("one.tsv", "gene\tp1\nA\t1\nB\tNA\nC\t3\n")
    sets = write("sets.gmt", "some\t\tB\tC\nnone\t\tB\tZ\n")
    some, none = genekb("score", matrix, sets).rows
    assert (some["score"], some["genes_used"], some["genes"]) == ("0.5", "1", "2")
    assert (none["score"], none["reason"]) == ("", "no gene of the set was measured")


def test_down_genes_come_from_a_file_or_from_signs(genekb, write):
    matrix = write("m.tsv", "gene\tp1\nTP53\t1.5\nMYC\t7\nEGFR\t3\nKRAS\t2\n")
    files = write("up.txt", "MYC\n"), "--down", write("down.txt", "TP53\n")
    signs = write("signed.csv", "gene,weight\nMYC,0.3\nTP53,-1.2\n")
    assert genekb("score", matrix, *files).rows[0]["score"] == "1.0"
    assert genekb("score", matrix, signs, "--method", "singscore").rows[0]["score"] == "1.0"


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        ("22.1 30.5 3.9", [], ["unclear", "--scale", "'ct'"]),
        ("22.1 999 25", [], ["failed wells"]),
        ("-3 50 900", ["--scale", "counts"], ["negative"]),
        ("22 Undetermined 25", ["--scale", "log"], ["undetermined"]),
        ("1 2 3", ["--method", "stingscore"], ["None of the stable genes", "RBM45"]),
        ("1 2 3", ["--method", "singscore", "--stable-genes", "MYC"], ["stingscore"]),
        ("1 2 3", ["--pair"], ["X_UP"]),
    ],
)
def test_bad_input_is_refused_with_its_cause(genekb, write, values, options, words):
    rows = zip(["TP53", "MYC", "EGFR"], values.split(), strict=True)
    matrix = write("m.tsv", "gene\tp1\n" + "".join(f"{gene}\t{value}\n" for gene, value in rows))
    assert genekb("score", matrix, write("set.txt", "TP53\n"), *options).refused(*words)


@pytest.mark.parametrize("header", ["gene,change\n", "gene,Up/Down\n", ""])
def test_a_column_of_up_and_down_is_read_under_any_name(genekb, write, header):
    matrix = write("m.tsv", "gene\ts\nTP53\t1.5\nMYC\t2.5\nEGFR\t3.5\n")
    signature = write("s.csv", f"{header}EGFR,Up-regulated\nTP53,Down-regulated\n")
    [row] = genekb("score", matrix, signature).rows
    assert (float(row["score"]), row["genes_used"]) == (1, "2")
