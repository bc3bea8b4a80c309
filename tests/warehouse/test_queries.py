"""The views in a plain client, `sql`, `export` and the output formats."""

import gzip
import json
import signal
import subprocess
import sys
import time
import zipfile

import duckdb
import pandas as pd
import pytest
import toy
from python_calamine import CalamineWorkbook

from genekb import api
from genekb.answers.screen import Screen

VIEWS = (
    "from duckdb_views() where database_name = 'other' and schema_name = 'main' and not internal"
)
AWKWARD = (
    "select '=1+1' as text, 1.5 as number, null as missing, ['a', 'b'] as list, 'x,\"y' as comma"
)


@pytest.fixture
def client(chr22):
    """DuckDB alone, with the file under another name, beside tables named like ours."""
    con = duckdb.connect()
    con.execute(
        "create schema store; create table store.gene (x int); create table release (x int)"
    )
    con.execute(f"attach '{chr22}' as other (read_only)")
    return con


def test_every_view_answers_when_attached_under_another_name(client, chr22):
    for (view,) in client.sql(f"select view_name {VIEWS}").fetchall():
        counted = f"select count(*) from {{}}{view}"
        assert client.sql(counted.format("other.")).fetchall() == toy.query(
            chr22, counted.format("")
        )


def test_every_view_column_and_macro_is_described(client):
    assert client.sql(f"select view_name {VIEWS} and comment is null").fetchall() == []
    for catalogue in ("duckdb_columns()", "duckdb_functions()"):
        public = "database_name = 'other' and schema_name = 'main' and not internal"
        assert client.sql(f"from {catalogue} where {public} and comment is null").fetchall() == []


def test_the_file_is_in_the_storage_format_of_duckdb_1_4(client):
    [(tags,)] = client.sql(
        "select tags from duckdb_databases() where database_name = 'other'"
    ).fetchall()
    assert tags["storage_version"].startswith("v1.4")


@pytest.mark.parametrize(
    "query",
    [
        "delete from store.gene",
        "drop view release",
        "copy (select 1) to '{out}'",
        "from read_text('{db}')",
        "attach '{out}' as more",
        "set enable_external_access = true",
        "selec 1",
        "select error('late') from gene_release",
        "",
    ],
)
def test_sql_only_reads(chr22, tmp_path, genekb, query):
    out = tmp_path / "out"
    assert genekb("sql", query.format(out=out, db=chr22), "--db", chr22).refused("Error")
    assert not out.exists()


def test_formats_keep_values_and_text(tmp_path, genekb):
    row = {"text": "=1+1", "number": "1.5", "missing": "", "list": "a,b", "comma": 'x,"y'}
    assert genekb("sql", AWKWARD).rows == [row]
    typed = row | {"number": 1.5, "missing": None, "list": ["a", "b"]}
    assert genekb("sql", AWKWARD, "--format", "json").json == [typed]
    for name in ("a.csv", "a.tsv.gz", "a.json", "a.parquet", "a.xlsx"):
        assert genekb("sql", AWKWARD, "-o", tmp_path / name).out == ""
    saved = pd.read_csv(tmp_path / "a.csv", dtype=str, na_filter=False)
    assert saved.to_dict("records") == [row | {"text": "'=1+1"}]
    assert (
        gzip.decompress((tmp_path / "a.tsv.gz").read_bytes()).decode() == genekb("sql", AWKWARD).out
    )
    assert json.loads((tmp_path / "a.json").read_text()) == [typed]
    assert duckdb.read_parquet(str(tmp_path / "a.parquet")).fetchall() == [tuple(typed.values())]
    book = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert cells[1] == ["=1+1", 1.5, "", "a,b", 'x,"y']
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")


def test_an_unwritable_output_is_named(tmp_path, genekb):
    assert genekb("status", "-o", tmp_path / "no/such.tsv").refused("Cannot write", "such.tsv")


def test_text_is_not_markup_on_the_screen(genekb):
    assert "[red]x" in genekb("sql", "select '[red]x' || chr(27) as a", "--format", "table").out


def test_export_writes_each_view(chr22, tmp_path):
    files = api.export(tmp_path / "out", db=chr22).set_index("view").file
    exported = duckdb.read_parquet(files["gene_release"]).order("all").fetchall()
    assert exported == toy.query(chr22, "from gene_release order by all")


def test_db_may_come_before_the_command(chr22, genekb):
    assert len(genekb("--db", chr22, "status").rows) == 7


def test_a_missing_list_of_names_is_blank_on_screen(capsys):
    Screen().relation(duckdb.sql("select null::varchar[] as successor, null::integer as length"))
    assert capsys.readouterr().out.count("not assessed") == 1


def test_a_number_that_rounds_to_a_thousand_is_written_out(capsys):
    Screen().table(["length"], [[999.7]])
    assert capsys.readouterr().out.split() == ["length", "1,000"]


@pytest.mark.parametrize("typed", ["lengths v44", "convert lengths.tsv --to v44"])
def test_a_pipe_that_closes_early_is_no_failure(genekb, tmp_path, typed):
    genekb("lengths", "v44", "-o", tmp_path / "lengths.tsv")
    command = [sys.executable, "-m", "genekb", *typed.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tmp_path) as process:
        assert process.stdout.readline().startswith(b"gene_id")
        process.stdout.close()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("gnee", "'gene'"), ("check", "'prior check'"), ("stability rnak", "'stability rank'")],
)
def test_a_mistyped_command_is_told_the_right_one(genekb, typed, meant):
    assert genekb(*typed.split()).refused(f"Did you mean {meant}?")


def test_two_outputs_share_a_device_but_no_file(genekb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    diff = ("diff", "v38", "v44", "--genes", "TP53", "--format", "tsv")
    assert genekb(*diff, "--html", tmp_path / "out", "-o", "out").refused("overwrite each other")
    assert not (tmp_path / "out").exists()
    assert genekb(*diff, "--html", "/dev/null", "-o", "/dev/null").code == 0


@pytest.mark.parametrize("option", ["-o", "--html"])
def test_no_output_overwrites_an_input(genekb, tmp_path, monkeypatch, option):
    monkeypatch.chdir(tmp_path)
    panel = tmp_path / "panel.txt"
    panel.write_text("TP53\n")
    assert genekb("diff", "v38", "v44", "--genes", panel, option, panel.name).refused("overwrite")
    assert panel.read_text() == "TP53\n"


@pytest.mark.parametrize(
    "call",
    [
        "annotation_diff('v99', 'v31')",
        "annotation_diff('v25', 'v99') where is_major",
        "class_fate('v25', 'v31', 'v99')",
        "collapsed_lengths('v99')",
        "comparable_genes(['v25', 'v99'])",
        "cumulative_conflict_between('v99', 'v31')",
        "gene_audit(['TP53'], 'v25', 'v99')",
        "gene_audit(['TP53'], 'v99', 'v31')",
        "gene_class_between('v25', 'v99')",
        "gene_lengths('v99') where gene_id = 'ENSG00000141510'",
        "genes_in_release('v99')",
        "resolve_names(['TP53'], 'v99')",
    ],
)
def test_an_unknown_release_in_a_macro_is_an_error(genekb, call):
    assert genekb("sql", f"from {call}").refused("v99 is not loaded")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_query_that_would_take_hours(genekb, blow):
    assert genekb("sql", "select 1").code == 0  # unpacks the starter
    query = (
        "select count(*) from gene_release as a, gene_release as b where a.symbol || b.symbol = 'x'"
    )
    command = [sys.executable, "-m", "genekb", "sql", query]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "the starter answers" in process.stderr.readline()
            time.sleep(1)
            process.send_signal(blow)
            assert (process.communicate(timeout=30)[1], process.returncode) == ("", 128 + blow)
        finally:
            process.kill()
