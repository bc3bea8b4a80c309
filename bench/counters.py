"""The real tools behind each pipeline, from Debian, on the reads of simulated_reads.py."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import simulated_reads
from simulated_reads import Library

LIBRARIES = {
    "modern": Library(100, 250),
    "tcga": Library(48, 200),
    "gtex": Library(76),
    "10x": Library(91, is_three_prime=True),
}
_10X_BIOTYPES = "protein_coding|lncRNA|lincRNA|antisense|sense_.*|processed_transcript|(IG|TR)_.*"


@dataclass
class Reference:
    """One side's annotation, and a folder for its files. The reads lie in the folder above."""

    folder: Path
    exons: pd.DataFrame
    genome: dict[str, str]
    readthroughs: set[str]  # transcripts

    def run(self, output: str, command: str) -> Path:
        """Unless it has been run to the end before."""
        if not (done := self.folder / f"{output.replace('/', '.')}.done").exists():
            subprocess.run(command.split(), cwd=self.folder, check=True, capture_output=True)
            done.touch()
        return self.folder / output

    def gtf(self, model: str = "all") -> str:
        if not (path := self.folder / f"{model}.gtf").exists():
            simulated_reads.write_gtf(GENE_MODELS[model](self), path)
        return path.name

    def fasta(self) -> str:
        spliced = simulated_reads.transcripts(self.exons, self.genome)
        return simulated_reads.write_fasta(spliced, self.folder / "transcripts.fa").name

    def by_gene(self, counts: pd.Series) -> pd.Series:
        return counts.groupby(self.exons.groupby("transcript_id").gene_id.first()).sum()


def _filtered_as_10x(reference: Reference) -> pd.DataFrame:
    exons = reference.exons
    kept = exons.gene_type.str.fullmatch(_10X_BIOTYPES) & ~exons.transcript_id.isin(
        reference.readthroughs
    )
    return exons[exons.gene_id.isin(exons.gene_id[kept])]


def _collapsed_as_gtex(reference: Reference) -> pd.DataFrame:
    exons = reference.exons
    exons = exons[~exons.transcript_id.isin(reference.readthroughs)]
    exons = exons[exons.transcript_type != "retained_intron"]
    runs = []
    for chrom, here in exons.groupby("chrom"):
        owner = np.full(len(reference.genome[chrom]), -1)  # -2 where there are several
        numbers, genes = pd.factorize(here.gene_id)
        for number, start, end in zip(numbers, here.start, here.end, strict=True):
            held = owner[start : end + 1]
            held[:] = np.where((held == -1) | (held == number), number, -2)
        edges = np.flatnonzero(np.diff(owner)) + 1
        found = pd.DataFrame({"start": edges[:-1], "end": edges[1:] - 1})[owner[edges[:-1]] >= 0]
        runs.append(found.assign(gene_id=genes[owner[found.start]]))
    return pd.concat(runs).merge(exons.drop(columns=["start", "end"]).drop_duplicates("gene_id"))


def _spans(reference: Reference) -> pd.DataFrame:
    genes = reference.exons.groupby("gene_id")
    return genes.first().assign(start=genes.start.min(), end=genes.end.max()).reset_index()


GENE_MODELS: dict[str, Callable[[Reference], pd.DataFrame]] = {
    "all": lambda reference: reference.exons,
    "10x": _filtered_as_10x,
    "collapsed": _collapsed_as_gtex,
    "spans": _spans,
}


def _mates(library: str) -> list[str]:
    return [f"../{library}.{mate}.fq" for mate in (1, 2)][: 1 + (library != "gtex")]


def _star(reference: Reference, library: str, options: str = "", model: str = "all") -> Path:
    index = (
        f"STAR --runMode genomeGenerate --genomeDir star-{model} --genomeFastaFiles ../genome.fa "
        f"--sjdbGTFfile {reference.gtf(model)} --genomeSAindexNbases 11"
    )
    reference.run(f"star-{model}", index)
    options = options or "--outSAMtype BAM Unsorted --quantMode GeneCounts"
    reads = f"--readFilesIn {' '.join(_mates(library))} --outFileNamePrefix {library}/"
    return reference.run(library, f"STAR --genomeDir star-{model} {reads} {options}")


def _tcga_alignments(reference: Reference) -> Path:
    options = "--outSAMtype BAM Unsorted --quantMode GeneCounts TranscriptomeSAM"
    return _star(reference, "tcga", options)


def _column(file: Path, column: int | str, **layout) -> pd.Series:
    return pd.read_table(file, index_col=0, **layout)[column]


def star(reference: Reference) -> pd.Series:
    return _column(_star(reference, "modern") / "ReadsPerGene.out.tab", 2, header=None)


def gdc(reference: Reference) -> pd.Series:
    return _column(_tcga_alignments(reference) / "ReadsPerGene.out.tab", 1, header=None)


def htseq(reference: Reference, library: str, mode: str, strand: str, model: str) -> pd.Series:
    aligned = _tcga_alignments(reference) if library == "tcga" else _star(reference, library)
    output = f"htseq.{mode}.{model}.tsv"
    files = f"-c {output} {aligned.name}/Aligned.out.bam {reference.gtf(model)}"
    return _column(
        reference.run(output, f"htseq-count -m {mode} -s {strand} {files}"), 1, header=None
    )


def featurecounts(reference: Reference) -> pd.Series:
    bam = f"{_star(reference, 'modern').name}/Aligned.out.bam"
    command = f"featureCounts -p --countReadPairs -s 1 -a {reference.gtf()} -o features.tsv {bam}"
    return _column(reference.run("features.tsv", command), bam, comment="#")


def salmon(reference: Reference, column: str = "NumReads") -> pd.Series:
    reference.run(
        "salmon-index", f"salmon index --keepDuplicates -t {reference.fasta()} -i salmon-index"
    )
    command = "salmon quant -p 2 -i salmon-index -l ISF -1 {} -2 {} -o salmon".format(
        *_mates("modern")
    )
    return reference.by_gene(_column(reference.run("salmon/quant.sf", command), column))


def kallisto(reference: Reference) -> pd.Series:
    reference.run("kallisto.idx", f"kallisto index -i kallisto.idx {reference.fasta()}")
    command = "kallisto quant --fr-stranded -i kallisto.idx -o kallisto {} {}".format(
        *_mates("modern")
    )
    return reference.by_gene(
        _column(reference.run("kallisto/abundance.tsv", command), "est_counts")
    )


def _rsem(reference: Reference, name: str, inputs: str) -> pd.Series:
    index = f"rsem-prepare-reference --bowtie2 --gtf {reference.gtf()} ../genome.fa rsem-index"
    reference.run("rsem-index", index)
    command = f"rsem-calculate-expression --no-bam-output --paired-end {inputs} rsem-index {name}"
    return _column(reference.run(f"{name}.genes.results", command), "expected_count")


def rsem(reference: Reference) -> pd.Series:
    return _rsem(
        reference, "rsem", f"--bowtie2 --strandedness forward {' '.join(_mates('modern'))}"
    )


def toil(reference: Reference) -> pd.Series:
    aligned = f"{_tcga_alignments(reference).name}/Aligned.toTranscriptome.out.bam"
    return _rsem(reference, "toil", f"--alignments {aligned}")


def starsolo(reference: Reference) -> pd.Series:
    options = (
        "--outSAMtype None --soloType CB_UMI_Simple --soloCBwhitelist None --soloUMIlen 12 "
        "--soloUMIdedup NoDedup --soloCellFilter None --soloFeatures GeneFull_Ex50pAS"
    )
    folder = _star(reference, "10x", options, "10x") / "Solo.out/GeneFull_Ex50pAS/raw"
    genes = pd.read_table(folder / "features.tsv", header=None)[0]
    counts = pd.read_table(folder / "matrix.mtx", sep=" ", comment="%", header=None)[1:]
    return pd.Series(counts[2].to_numpy(), genes[counts[0] - 1])


# By the value of --pipeline, and of --counting if there is one.
TOOLS: dict[str, Callable[[Reference], pd.Series]] = {
    "star": star,
    "featurecounts": featurecounts,
    "salmon": salmon,
    "kallisto": kallisto,
    "cellranger": starsolo,
    "gdc": gdc,
    "gdc-v22": lambda side: htseq(side, "tcga", "intersection-nonempty", "no", "all"),
    "gtex-v8": lambda side: htseq(side, "gtex", "intersection-strict", "no", "collapsed"),
    "htseq": lambda side: htseq(side, "modern", "union", "yes", "all"),
    "htseq gene-body": lambda side: htseq(side, "modern", "union", "no", "spans"),
    "xena-toil": toil,
    "rsem": rsem,
}
