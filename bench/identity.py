"""Resolving names and looking genes up on the starter with HGNC loaded, as whole processes."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import GENEKB, IMPORT_DUCKDB, SHARED_DATA, Comparison, print_table, time_process

from genekb import api, warehouse

NAMES = 60_000


def mixed_names(db: Path) -> list[str]:
    """Every kind of name in the warehouse, with versions on the ids, and a twentieth unknown."""
    query = "select distinct name, kind from gene_name order by all"
    known = warehouse.read(db).sql(query).fetchall()
    chance = random.Random(0)
    return [
        f"{name}QZ" if chance.random() < 0.05 else f"{name}.7" if kind == "id" else name
        for name, kind in chance.sample(known, NAMES)
    ]


def run() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        db, file = Path(folder) / "kb.duckdb", Path(folder) / "names.txt"
        with warehouse.write(db, from_starter=True):
            pass
        hgnc = [
            SHARED_DATA / f"upstream/{name}.txt.gz" for name in ("hgnc_complete_set", "withdrawn")
        ]
        api.ingest_hgnc(*hgnc, db=db)
        names, tenfold = mixed_names(db), file.with_name("tenfold.txt")
        file.write_text("\n".join(["gene", *names]))
        tenfold.write_text("\n".join(["gene", *names * 10]))
        tasks = {
            f"Resolve {NAMES:,} mixed names": (["resolve", file], "at most 8×"),
            "Look up an old symbol": (["gene", "CDCA1"], "at most 3×"),
            "Look up a gene and a typo": (["gene", "TP53", "BRAC1"], ""),
        }
        for task, (words, target) in tasks.items():
            ours = time_process([*GENEKB, *words, "--db", db], repeats=5)
            yield Comparison(task, ours, "import duckdb", time_process(IMPORT_DUCKDB, 5), target)
        symbols = warehouse.read(db).table("gene_stability").filter("symbol is not null")
        genes = [name for (name,) in symbols.select("symbol").distinct().order("1").fetchall()]
        for command, unit, usual, large in (
            ("resolve", NAMES, [file], [tenfold]),
            ("lengths v44 --genes", NAMES, [file], [tenfold]),
            ("gene", 10, genes[:10], genes[:100]),
        ):
            ours, beside = (
                time_process([*GENEKB, *command.split(), *words, "--db", db], repeats=2)
                for words in (large, usual)
            )
            task = f"`{command}`, {10 * unit:,} names"
            yield Comparison(task, ours, f"{unit:,} names", beside, "at most 10×")


if __name__ == "__main__":
    print_table(run())
