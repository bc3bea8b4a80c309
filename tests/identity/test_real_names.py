"""Real lists, on the starter alone and with HGNC."""

import csv
import datetime
import gzip
import json
import re

import pytest
import toy
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from genekb import api, warehouse


@pytest.fixture(scope="module")
def with_hgnc(data, tmp_path_factory):
    db = tmp_path_factory.mktemp("hgnc") / "kb.duckdb"
    with warehouse.write(db, from_starter=True):
        pass
    files = [data / f"upstream/{name}.txt.gz" for name in ("hgnc_complete_set", "withdrawn")]
    assert api.ingest_hgnc(*files, db=db).symbols[0] == 44_997
    return db


@pytest.fixture(params=["starter", "hgnc"])
def real(request):
    return request.getfixturevalue("with_hgnc") if request.param == "hgnc" else None


def test_pam50(data, real):
    found = api.resolve(data / "expression/signatures/pam50_centroids.tsv", column=1, db=real)
    assert found.gene_id.nunique() == 50
    symbols = found.set_index("input").symbol
    assert list(symbols[["CDCA1", "KNTC2", "ORC6L"]]) == ["NUF2", "NDC80", "ORC6"]


def test_coverage_is_stated(genekb, tmp_path):
    (tmp_path / "list.txt").write_text("CDCA1\nKNTC2\nORC6L\nNOSUCH\n")
    run = genekb("resolve", tmp_path / "list.txt")
    assert [row["symbol"] for row in run.rows] == ["NUF2", "NDC80", "ORC6", ""]
    assert "3 of 4 names resolved" in run.err


def test_no_date_gives_a_wrong_gene(data, real):
    with (data / "expression/mangled/hgnchelper_mog_map.csv").open() as file:
        pairs = list(csv.reader(file))[1:]
    truth = api.resolve([symbol for symbol, _ in pairs], db=real).gene_id
    found = api.resolve([date for _, date in pairs], db=real).assign(truth=truth)
    for date, rows in found.groupby("input"):
        [answer] = rows.head(1).itertuples()
        if answer.status == "repaired":
            assert answer.gene_id in set(rows.truth), date
        elif real:
            assert set(answer.candidates) & set(rows.truth), date


def test_dates_against_their_descriptions(data, real):
    found = api.resolve(data / "expression/mangled/date_gene_demo.csv", db=real)
    septins = [f"SEPTIN{number}" for number in range(1, 13)]
    assert list(found.symbol.fillna(found.status)) == [
        "DELEC1",
        *["ambiguous"] * 4,
        *(f"MARCHF{number}" for number in range(3, 12)),
        *septins,
        *["SEPTIN7P2", "SEPTIN14", "SELENOF"],
    ]


def test_published_serial_numbers_name_their_own_date(data, with_hgnc):
    text = gzip.decompress(
        (data / "expression/mangled/ziemann_pmc_human_mangled_values.txt.gz").read_bytes()
    )
    serials = sorted(set(re.findall(r"(?<= )[34]\d{4}\b", text.decode(errors="replace"))))
    found = api.resolve(serials, db=with_hgnc).query("status == 'repaired'")
    family = found.symbol.str.extract(r"(MARCHF|SEPTIN)(\d+)$").dropna()
    assert len(family) > 250
    for serial, (stem, number) in zip(found.input[family.index], family.to_numpy(), strict=True):
        date = datetime.date(1899, 12, 30) + datetime.timedelta(int(serial))
        assert date.month == {"MARCHF": 3, "SEPTIN": 9}[stem]
        assert int(number) == date.day or (date.day, date.year) == (1, 2000 + int(number))


def test_date_cells(tmp_path):
    dates = [datetime.date(2020, 9, 9), datetime.date(2020, 3, 1), datetime.date(2009, 9, 1)]
    with xlsxwriter.Workbook(tmp_path / "list.xlsx", {"default_date_format": "d-mmm"}) as book:
        book.add_worksheet().write_column(0, 0, ["gene", "TP53", "ACTB", *dates])
    found = api.resolve(tmp_path / "list.xlsx")
    assert list(found.symbol.fillna(found.status))[2:] == ["SEPTIN9", "ambiguous", "ambiguous"]


def test_famous_ids():
    names = [
        "ENSG00000141510.18",
        "7157",
        "ENSGR0000002586.5",
        "ENSG00000292348",
        "ENSG00000112096",
    ]
    found = api.resolve(names)
    assert list(found.symbol) == ["TP53", "TP53", "CD99", "CD99", "SOD2"]
    assert found.current_id[4] == "ENSG00000291237"


def test_a_typo_gets_near_spellings(genekb):
    assert genekb("gene", "TP35").refused("did you mean TP53")


@pytest.fixture
def known(data):
    """An independent map of retired ids to their successors in v48."""
    with gzip.open(data / "annotation/ids/retired_id_to_v48.json.gz") as file:
        return json.load(file)


def test_successors_by_real_exons_agree_with_an_independent_map(chr22, known):
    gone = "select gene_id from gene_release group by 1 having max(release) < 'v45'"
    mapped = {gene: known[gene] for (gene,) in toy.query(chr22, gone) if gene in known}
    ours = api.sql("from gene_successor", db=chr22)
    ours = ours[ours.gene_id.isin(mapped)]
    assert len(ours) == 13
    assert dict(zip(ours.gene_id, ours.successor_id, strict=True)) == mapped
    assert ours.evidence.str.contains("exonic bases").all()


def test_successors_agree_with_an_independent_map(known):
    ours = dict(
        toy.query(None, "select gene_id, list(successor_id) from gene_successor group by 1")
    )
    agree = [known[gene] in ours[gene] for gene in known.keys() & ours.keys()]
    assert (sum(agree), len(agree)) == (360, 371)  # docs/matching.md explains the others


@settings(max_examples=10)
@given(st.lists(st.sampled_from(["TP53", "1-Mar", "TBCE.1", "7157", "ACTB"]) | st.text("AT1.-|( ")))
def test_one_row_out_for_each_in(names):
    found = warehouse.read().sql("from resolve_names(?) order by position", params=[names])
    assert [row[1] for row in found.fetchall()] == names


@pytest.mark.parametrize(("name", "count"), [("mds.2k.rnk", 10), ("Ad5_seroneg_Mar-01.csv", 27)])
def test_dates_in_published_tables(data, real, name, count):
    found = api.resolve(data / "expression/mangled" / name, db=real)
    dates = found[found.input.str.fullmatch(r"\d+-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d+")]
    assert len(dates) == count
    for date in dates.itertuples():
        month, day = date.input.strip("0123456789-"), int(re.sub(r"\D", "", date.input))
        if month == "Mar" and day <= 2:
            assert (date.status, len(date.candidates)) == ("ambiguous", 2)
        else:
            family = {"Mar": "MARCHF", "Sep": "SEPTIN", "Dec": "DELEC"}[month]
            assert date.symbol == ("SELENOF" if day == 15 else f"{family}{day}")


def test_notes_neither_respell_clones_nor_repeat_a_name(genekb, tmp_path):
    (tmp_path / "list.txt").write_text("AC023491.1\nTP53\nTP53\n")
    run = genekb("resolve", tmp_path / "list.txt")
    assert "Not in any loaded release: AC023491.1." in run.err
    assert "more than once: TP53 (ENSG00000141510)" in run.err


def test_an_id_that_lived_beside_its_successor_was_merged():
    # Only v19 has the transcripts that tie the two ids of SCO2, and only v28 holds both.
    assert list(api.resolve(["ENSG00000130489"]).succession) == ["merged"]
