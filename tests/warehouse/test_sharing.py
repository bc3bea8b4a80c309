"""One warehouse for a core facility: other users, protected files, full disks, later versions."""

import csv
import errno
import gzip
import io
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import toy
from other_users import IS_ROOT, unprivileged

from genekb import api

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")

SOMEBODY, LAB = 61_001, 61_002
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can make another user's files")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "kb.duckdb"
    toy.load(path, "a", "G1 chr1 + 1-9")
    toy.load(path, "b", "G1 chr1 + 1-19")
    return path


@pytest.fixture
def shared(original, tmp_path):
    (tmp_path / "facility").mkdir()
    yield Path(shutil.copy(original, tmp_path / "facility"))
    (tmp_path / "facility").chmod(0o755)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_read_only_warehouse_is_read_and_never_written(shared, genekb):
    shared.chmod(0o444)
    before = shared.read_bytes()
    assert genekb("remove", "a", "--db", shared).refused("is read-only (-r--r--r--)")
    assert genekb("diff", "a", "b", "--db", shared).code == 0
    assert (shared.read_bytes(), mode(shared)) == (before, 0o444)


@pytest.mark.parametrize("option", ["-o", "--html"])
def test_a_read_only_output_is_left_alone(shared, genekb, tmp_path, option):
    (kept := tmp_path / "kept.txt").write_text("mine")
    kept.chmod(0o444)
    assert genekb("diff", "a", "b", "--db", shared, option, kept).refused("is read-only")
    assert kept.read_text() == "mine"


def test_an_output_that_is_refused_stops_the_write_before_it(shared, genekb, tmp_path):
    assert genekb("remove", "a", "--db", shared, "-o", tmp_path / "left.xls").refused(".xlsx")
    assert list(api.status(db=shared).source) == ["a", "b"]


@pytest.mark.parametrize("name", ["x.xls", "x.XLS.gz", "x.ods", "x.rds", "x.tsv.zip"])
def test_no_text_is_written_under_the_ending_of_another_format(shared, genekb, tmp_path, name):
    run = genekb("convert", "G1", "--to", "b", "--log", tmp_path / name, "--db", shared)
    assert run.refused("cannot write")


def test_a_write_keeps_the_mode(shared, genekb, tmp_path):
    (output := tmp_path / "left.tsv").touch(0o600)
    shared.chmod(0o660)
    assert genekb("remove", "a", "--db", shared, "-o", output).code == 0
    assert (mode(shared), mode(output)) == (0o660, 0o600)
    assert mode(Path(f"{shared}.lock")) == 0o666


@needs_root
def test_the_next_member_of_the_group_can_write_and_the_group_stays(shared):
    lock, output = Path(f"{shared}.lock"), shared.with_name("left.tsv")
    for path, bits in {shared: 0o664, output: 0o660, lock: 0o644, shared.parent: 0o775}.items():
        path.touch()
        path.chmod(bits)
        os.chown(path, SOMEBODY, LAB)
    assert "is read-only" in unprivileged("remove", "a", "--db", shared).stderr
    run = unprivileged("remove", "a", "--db", shared, "-o", output, groups=[LAB])
    assert run.returncode == 0, run.stderr
    kept = [(path.stat().st_gid, mode(path)) for path in (shared, output)]
    assert kept == [(LAB, 0o664), (LAB, 0o660)]


@needs_root
def test_another_users_lock_holds_while_they_write(shared):
    import fcntl

    with Path(f"{shared}.lock").open("w") as lock:
        os.chown(lock.name, SOMEBODY, LAB)
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another genekb command" in unprivileged("remove", "a", "--db", shared).stderr


@needs_root
def test_a_write_never_takes_the_file_from_its_group_or_its_owner(shared, genekb):
    shared.chmod(0o660)
    os.chown(shared, 0, LAB)
    assert "which you are not in" in unprivileged("remove", "a", "--db", shared).stderr
    os.chown(shared, SOMEBODY, LAB)
    assert genekb("remove", "a", "--db", shared).code == 0
    assert (shared.stat().st_uid, shared.stat().st_gid) == (SOMEBODY, LAB)


def test_each_failure_names_its_own_cause(shared, tmp_path):
    (secret := toy.gtf(tmp_path / "secret.gtf", "G1 chr1 + 1-9")).chmod(0)
    told = unprivileged("ingest", "annotation", secret, "--release", "c", "--db", shared).stderr
    assert told == f"Error: Cannot use {secret}: Permission denied.\n"
    shared.parent.chmod(0o555)
    told = unprivileged("remove", "a", "--db", shared).stderr
    assert ("Permission denied" in told, "space" in told) == (True, False)
    shared.chmod(0o200)
    assert "no permission to read" in unprivileged("status", "--db", shared).stderr
    shared.parent.chmod(0)
    assert "no permission to read" in unprivileged("status", "--db", shared).stderr


@pytest.mark.parametrize("bits", [0o555, 0])
def test_no_home_need_be_writable(shared, tmp_path, bits):
    (home := tmp_path / "home").mkdir(bits)
    env = dict.fromkeys(["GENEKB_CACHE", "GENEKB_DB", "XDG_CACHE_HOME", "XDG_DATA_HOME"], "")
    env |= {"HOME": str(home), "TMPDIR": str(tmp_path)}
    with duckdb.connect(shared) as con:  # so that reading needs a copy in the cache
        con.execute("update store.format set definitions = 'older'")
    (genes := tmp_path / "genes.txt").write_text("G1\n")
    runs = [
        unprivileged(*command, "--db", shared, env=env)
        for command in (["status"], ["status"], ["ingest", "signature", genes])
    ]
    home.chmod(0o755)
    assert [run.returncode for run in runs] == [0, 0, 0], runs
    assert ["Updating" in run.stderr for run in runs] == [True, False, True]


def test_a_question_mark_in_a_folders_name(tmp_path, genekb):
    (folder := tmp_path / "why? [1]").mkdir()
    for release in ("a", "b"):
        toy.load(folder / "kb.duckdb", release, "G1 chr1 + 1-9")
    run = genekb("status", "--db", folder / "kb.duckdb", "-o", folder / "held.parquet")
    assert (run.code, "annotation (2)" in run.err) == (0, True)
    assert list(folder.glob(".*")) == []


def test_a_question_mark_in_the_temporary_folders_name(tmp_path):
    (folder := tmp_path / "why?").mkdir()
    files = [toy.gtf(tmp_path / f"{end}.gtf", f"G1 chr1 + 1-{end}") for end in (9, 19)]
    command = [sys.executable, "-m", "genekb", "diff", *files]
    run = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"TMPDIR": str(folder)}
    )
    assert (run.returncode, "\t9\t19\t" in run.stdout) == (0, True), run.stderr


@pytest.mark.parametrize("kind", ["xlsx", "csv", "json", "parquet"])
def test_a_full_temporary_folder_is_named(shared, tmp_path, kind):
    import resource

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    query, output = "select md5(range::varchar) from range(5000)", tmp_path / f"x.{kind}"
    run = unprivileged("sql", query, "--db", shared, "-o", output, preexec_fn=fill)
    assert (run.returncode, output.exists()) == (2, False)
    assert "temporary folder" in run.stderr
    assert "Free some space" in run.stderr


def test_windows_says_that_a_reader_has_the_file_open(shared, genekb, tmp_path, monkeypatch):
    rename = Path.replace

    def refuse(draft, target):
        if target in (shared, tmp_path / "x.csv"):
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error
        return rename(draft, target)

    with duckdb.connect(shared) as con:  # leaves work that is only in the log
        con.execute("pragma disable_checkpoint_on_shutdown; create table mine as select 7")
    monkeypatch.setattr(Path, "replace", refuse)
    assert genekb("remove", "a", "--db", shared).refused("a reader has it open", "unchanged")
    assert genekb("status", "--db", shared, "-o", tmp_path / "x.csv").refused("has it open")
    assert toy.query(shared, "from mine") == [(7,)]


LATER = {
    "alter table store.release_gene add column score double": False,
    "alter table store.source drop column limits": False,
    "drop view gene_summary; create table gene_summary as select 1": False,
    "drop view store.scope; create table store.scope as select 1": False,
    "alter table store.format add column writer varchar": False,
    "create table store.novel as select 'a' as release": True,
    "create macro store.later(x) as x; create view novel as select store.later(1) as one": True,
    "drop table store.step; create table store.step as select 1 as other": True,
    "update store.source set provider = 'hub', kind = 'isoforms' where source = 'b'": True,
}


@pytest.mark.parametrize(("change", "is_answered"), LATER.items())
def test_a_later_genekbs_warehouse_answers_or_asks_for_an_upgrade(
    shared, genekb, tmp_path, change, is_answered
):
    with duckdb.connect(shared) as con:
        con.execute(f"{change}; update store.format set definitions = 'later'")
    before = shared.read_bytes()
    for command in (["gene", "G1"], ["export", tmp_path / "views"], ["remove", "a"]):
        run = genekb(*command, "--db", shared)
        assert run.code == 0 if is_answered else run.refused("later genekb", "Upgrade genekb")
    assert is_answered or shared.read_bytes() == before


FORMULAS = ["=3+3", "@SUM(A1)", "+Dox", "-2+3", '=HYPERLINK("a","b")', "=a\tb"]
HARMLESS = ["-3", "+", "-", "-1.5e-07", "+/-", "-inf", "HLA-A", "a,=b", "a\t=b", "a\n=b", 'a"=']


@pytest.mark.parametrize(
    ("options", "is_marked"),
    [
        (["-o", "x.csv"], True),
        (["-o", "x.tsv"], True),
        (["--format", "csv"], True),
        (["-o", "x.tsv.gz"], False),
        ([], False),
    ],
)
def test_text_stays_text_in_what_a_spreadsheet_opens(
    shared, genekb, tmp_path, monkeypatch, options, is_marked
):
    monkeypatch.chdir(tmp_path)
    cells = ", ".join(f"'{cell}'" for cell in FORMULAS + HARMLESS)
    query = f'select unnest([{cells}]) as "=name", -3 as n, "=name" as again'
    run = genekb("sql", query, "--db", shared, *options)
    text = run.out
    if "-o" in options:
        with (gzip.open if options[1].endswith(".gz") else open)(options[1], "rt") as file:
            text = file.read()
    rows = csv.reader(io.StringIO(text), delimiter="," if "csv" in "".join(options) else "\t")
    mark = "'" * is_marked
    expected = [*(mark + cell for cell in FORMULAS), *HARMLESS]
    assert list(rows) == [
        [f"{mark}=name", "n", "again"],
        *([cell, "-3", cell] for cell in expected),
    ]
    assert ("13 cells were written with a leading apostrophe" in run.err) == is_marked


def test_convert_keeps_a_samples_name_as_text(genekb, tmp_path):
    (matrix := tmp_path / "m.tsv").write_text("gene\t=3+3\tb\nTP53\t-3\t1.5\nEGFR\t2\t-0.5\n")
    convert = ["convert", matrix, "--to", "v44"]
    assert genekb(*convert).out == matrix.read_text()
    for name in ("x.csv", "x.xlsx"):
        assert genekb(*convert, "-o", tmp_path / name).code == 0
    assert (tmp_path / "x.csv").read_text() == "gene,'=3+3,b\nTP53,-3,1.5\nEGFR,2,-0.5\n"
    assert genekb("convert", tmp_path / "x.xlsx", "--to", "v44").out.startswith("gene\t=3+3\tb\n")
