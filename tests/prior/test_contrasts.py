import pytest

from genekb.errors import GenekbError
from genekb.prior.contrasts import Reading, read_contrasts


@pytest.fixture
def hits(tmp_path):
    def read(text):
        (path := tmp_path / "study.csv").write_text(text)
        return {found.name: found.hit_names() for found in read_contrasts(path, Reading())}

    return read


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("1.0", "0.0"), ("-1", "0"), ("TRUE", "FALSE"), ("Yes", "no")]
)
def test_hits_as_r_pandas_and_people_flag_them(hits, yes, no):
    matrix = f"gene,a,b\nTP53,{yes},{no}\nMYC,{no},{yes}\nEGFR,{no},NA\n"
    as_list = {"study": ["TP53", "MYC", "EGFR"]}
    assert hits(matrix) == (as_list if yes.isalpha() else {"a": ["TP53"], "b": ["MYC"]})
    assert hits(matrix.replace("a,b", "a_DE,isHit")) == {"a_DE": ["TP53"], "isHit": ["MYC"]}
    assert hits("gene,strand,is_TF\nTP53,-1,1\nMYC,1,1\nEGFR,1,0\n") == as_list
    table = f"gene,score,significant\nTP53,2.5,{yes}\nMYC,0.1,{no}\n"
    assert hits(table) == {"significant": ["TP53"]}
    assert hits(table.replace("significant", "Significance")) == {"Significance": ["TP53"]}
    assert hits(table.replace("significant", "signal_peptide")) == {"study": ["TP53", "MYC"]}


def test_a_table_that_a_filter_left_empty(hits):
    with pytest.raises(GenekbError, match="no rows of data"):
        hits('"","baseMean","log2FoldChange","lfcSE","stat","pvalue","padj"\n')


def test_flags_that_are_all_hits_are_not_the_background(tmp_path):
    (path := tmp_path / "hits.csv").write_text("gene,significant\nTP53,TRUE\nMYC,TRUE\n")
    [found] = read_contrasts(path, Reading())
    assert (found.hit_names(), found.is_complete) == (["TP53", "MYC"], False)


def test_a_contrast_is_not_taken_for_a_direction(hits):
    table = "gene,group,logFC,FDR\nTP53,{},3,0.01\nMYC,{},-3,0.01\n"
    assert hits(table.format("Up", "Down")) == {"study": ["TP53", "MYC"]}
    assert len(hits(table.format("upper lobe", "Down syndrome"))) == 2
    assert hits("gene,hit\nTP53,1.0e+00\nMYC,0.0e+00\n") == {"hit": ["TP53"]}
