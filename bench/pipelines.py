"""Each pipeline's rule against the real tool, on simulated reads: the table of docs/forecast.md.

`python bench/pipelines.py FOLDER [PIPELINE…]` takes about an hour of one core. The tools' files
stay in the folder, so a second run, after a change to the model, takes a minute.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import simulated_reads
from counters import LIBRARIES, TOOLS, Reference, salmon
from recounted import accuracy

from genekb import api, warehouse
from genekb.files.folders import scratch_folder
from genekb.releases import pipelines, yields
from genekb.releases.diff import compare
from genekb.warehouse import Connection

FEWEST_READS = 200


def simulate(folder: Path, real: dict[str, pd.DataFrame], depths: pd.DataFrame) -> list[Reference]:
    """Write the genome and the reads, and give both sides' references."""
    sides = simulated_reads.shrunk(real)
    both = pd.concat(
        exons.assign(transcript_id=exons.transcript_id + side) for side, exons in sides.items()
    )
    genome = simulated_reads.random_genome(both, np.random.default_rng(0))
    if not (folder / "genome.fa").exists():
        folder.mkdir(exist_ok=True)
        spliced = simulated_reads.transcripts(sides["new"], genome)
        for name, library in LIBRARIES.items():
            files = [folder / f"{name}.{mate}.fq" for mate in (1, 2)]
            simulated_reads.write_reads(spliced, depths.reads, library, files)
        simulated_reads.write_fasta(genome, folder / "genome.fa")
    # The starter's v25 has no such tags, so its references borrow those of the later side.
    later = real["new"]
    tagged = set(later.transcript_id[["readthrough_transcript" in tags for tags in later.tags]])
    for side in sides:
        (folder / side).mkdir(exist_ok=True)
    return [Reference(folder / side, exons, genome, tagged) for side, exons in sides.items()]


def loaded(real: dict[str, pd.DataFrame], depths: pd.DataFrame) -> Connection:
    """A warehouse of both sides, with the simulated isoform mix as the table `true_mix`."""
    db = scratch_folder() / "sides.duckdb"
    for side, exons in real.items():
        gtf = simulated_reads.write_gtf(exons, scratch_folder() / f"{side}.gtf")
        api.ingest_annotation(gtf, release=side, assembly="GRCh38", scope="all", db=db)
    con = warehouse.read(db)
    con.register("simulated", depths.reset_index())
    con.execute("""
        create temp table true_mix as
        select release, gene_key, transcript_key, reads as weight
        from store.release_transcript join store.transcript using (transcript_key)
        join simulated using (transcript_id)
        where release = 'new' and reads > 0
    """)
    return con


def predictions(con: Connection, name: str, isoforms: str) -> pd.DataFrame:
    pipeline, _, counting = name.partition(" ")
    how = pipelines.named(con, pipeline, counting or None)
    compare(con, "old", "new", pipelines.Pipelines(how, how, isoforms))
    yields.load_findings(con, how, "counts", in_use="new", isoforms=isoforms)
    query = """
        select gene_id, symbol, count_factor, read_yield from diff join finding using (gene_id)
        where biotype = 'protein_coding' and count_factor is not null
    """
    return con.sql(query).df().set_index("gene_id")


def scores(genes: pd.DataFrame, counts: list[pd.Series], reads: pd.Series) -> list[str]:
    """Of the factors and of the yields: the share of movers that is right, and false alarms."""
    genes = genes[reads.reindex(genes.index) >= FEWEST_READS]
    old, new = (side.reindex(genes.index).fillna(0) for side in counts)
    factors = accuracy(genes.assign(observed=(new / old).fillna(1)))
    counted = (new / reads).clip(upper=1)  # any more are other genes' reads, and no part of a yield
    shares = accuracy(genes.assign(count_factor=genes.read_yield, observed=counted))
    return [
        f"{found['movers right']:.0%} of {found['movers']} ({found['others flagged']:.1%})"
        for found in (shares, factors)
    ]


def tpm_by_length(con: Connection, references: list[Reference], reads: pd.Series) -> str:
    """How Salmon's own TPM would fare if it were forecast from exonic lengths, as FPKM is."""
    how = pipelines.named(con, "salmon")._replace(by_length=True)
    compare(con, "old", "new", pipelines.Pipelines(how, how))
    query = "select gene_id, fpkm_factor from diff where biotype = 'protein_coding' and fpkm_moves"
    forecast = con.sql(query).df().set_index("gene_id").fpkm_factor
    old, new = (salmon(reference, "TPM") for reference in references)
    real = (new / old).reindex(reads.index[reads >= FEWEST_READS])
    errors = (forecast / (real / real.median()) - 1).dropna().abs()
    return (
        f"Lengths would flag the TPM of {len(errors)} genes, and be right for {sum(errors < 0.1)}."
    )


def main(folder: str, *names: str) -> None:
    real = simulated_reads.annotations()
    depths = simulated_reads.depths(real["new"])
    references, con = simulate(Path(folder), real, depths), loaded(real, depths)
    reads = depths.groupby("gene_id").reads.sum()
    print("| Pipeline | Yields, mix known | Factors, mix known | Yields | Factors |")
    for name in names or TOOLS:
        counts = [TOOLS[name](reference) for reference in references]
        cells = [
            cell
            for isoforms in ("true_mix", pipelines.DEFAULT_ISOFORMS)
            for cell in scores(predictions(con, name, isoforms), counts, reads)
        ]
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
    if "salmon" in (names or TOOLS):
        print(tpm_by_length(con, references, reads))


if __name__ == "__main__":
    main(*sys.argv[1:])
