"""Whatever befalls a writing process, nothing stored is lost and a rerun finishes the work."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import toy

from genekb import api
from genekb.ingest import download

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and setrlimit")

LENGTHS = "select release, exonic_length from gene_release order by 1"
MINE, V44, V45 = ("mine", 9), ("v44", 44), ("v45", 45)

# Runs the command line, which signals itself on coming to the nth call of one function.
DOOMED = """
import itertools, os, pkgutil, sys
from genekb.cli import main
from genekb.ingest import catalogue
from genekb.warehouse import starter

_, point, nth, signal, *sys.argv[1:] = sys.argv
owner, name = point.rsplit(".", 1)
owner, calls = pkgutil.resolve_name(owner), itertools.count(1)
function = getattr(owner, name)

def doomed(*given, **named):
    if next(calls) == int(nth):
        os.kill(os.getpid(), int(signal))
    return function(*given, **named)

setattr(owner, name, doomed)
catalogue._listed()["sources"] = {}
starter.FOLDER = starter.FOLDER / "none"
main()
"""


def doomed(point, nth, *arguments, by=signal.SIGKILL, **options):
    command = [sys.executable, "-c", DOOMED, point, nth, int(by), *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.fixture
def published(site, build, db, tmp_path, monkeypatch):
    monkeypatch.setenv("GENEKB_CACHE", str(tmp_path / "cache"))
    site.release(44)
    site.release(45)
    return ["build", "--releases", "44,45", "--db", db]


@pytest.mark.parametrize(
    ("point", "nth", "finished"),
    [
        ("genekb.ingest.download.Downloader._check", 1, []),
        ("genekb.warehouse.schema.prepare", 1, []),
        ("genekb.ingest.annotation.job._store", 2, [V44]),
        ("genekb.warehouse.schema._derive", 3, []),
        ("genekb.warehouse.draft._discard", 2, [V44]),  # just after the rename
    ],
)
def test_a_killed_build_keeps_what_it_finished(
    published, build, db, tmp_path, point, nth, finished
):
    assert doomed(point, nth, *published).returncode == -signal.SIGKILL
    assert toy.query(db, LENGTHS) == [MINE, *finished]
    assert build(*published[1:]).code == 0
    assert toy.query(db, LENGTHS) == [MINE, V44, V45]
    assert list(db.parent.glob(".*")) == list(tmp_path.rglob("*.part")) == []


@pytest.mark.parametrize("point", ["genekb.ingest.annotation.job._store", "pathlib.Path.replace"])
def test_an_ingest_killed_after_removing_what_it_replaces_loses_nothing(build, db, point):
    before = db.read_bytes()
    file = toy.gtf(db.with_name("new.gtf"), "G1 chr1 + 1-19")
    arguments = ["ingest", "annotation", file, "--release", "mine", "--replace", "--db", db]
    assert doomed(point, 1, *arguments).returncode == -signal.SIGKILL
    assert db.read_bytes() == before


@pytest.mark.parametrize("by", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_ends_quietly_though_a_server_stalls(published, site, db, by):
    site.faults["gencode.v45.annotation.gtf.gz"] = ["stall"]
    scratch = db.with_name("scratch")
    scratch.mkdir()
    options = {"env": os.environ | {"TMPDIR": str(scratch)}, "timeout": download.STALL_SECONDS - 1}
    run = doomed("genekb.ingest.annotation.job._store", 1, *published, by=by, **options)
    assert (run.returncode, "Traceback" in run.stderr) == (128 + by, False)
    assert toy.query(db, LENGTHS) == [MINE]
    assert list(db.parent.glob(".*")) == list(scratch.iterdir()) == []


def test_a_full_disk_ends_a_build_at_once(published, db):
    import resource

    before = db.read_bytes()

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before)))

    run = doomed("os.abort", 0, *published, preexec_fn=fill)
    assert (run.returncode, run.stderr.count("It is unchanged")) == (2, 1), run.stderr
    assert db.read_bytes() == before
    assert list(db.parent.glob(".*")) == []


def test_between_its_writes_a_build_admits_readers_and_no_writer(
    published, genekb, db, monkeypatch
):
    seen = []

    def intrude(*_):
        seen.append(toy.query(db, LENGTHS))
        assert genekb("remove", "mine", "--db", db).refused("Another genekb command")

    monkeypatch.setattr("genekb.commands.warehouse.build.log.log", intrude)  # told of each source
    api.build([44, 45], db=db)
    assert seen == [[MINE, V44], [MINE, V44, V45]]


def test_a_reader_sees_only_whole_writes(published, db):
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(doomed, "os.abort", 0, *published)
        while not building.done():
            seen.add(tuple(toy.query(db, LENGTHS)))
    assert building.result().returncode == 0
    assert {(MINE,)} <= seen <= {(MINE,), (MINE, V44), (MINE, V44, V45)}


def test_a_foreign_file_is_refused_before_any_download(published, site, genekb, db):
    shutil.copy(__file__, db)
    assert genekb(*published).refused("not a genekb warehouse")
    assert site.requests == []


def test_a_bad_release_costs_the_others_of_its_write_nothing(site, build, db):
    files = {number: site.release(number) for number in range(38, 46)}
    files[43].write_bytes(gzip.compress(gzip.decompress(files[43].read_bytes()) + b"chr1\tcut\n"))
    run = build("--from", site.root)
    expected = {f"v{number}": "failed" if number == 43 else "loaded" for number in files}
    assert {name: run.statuses[name] for name in expected} == expected
    assert toy.query(db, LENGTHS) == [MINE, *((f"v{n}", n) for n in files if n != 43)]
