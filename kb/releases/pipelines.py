"""The pipelines that a user names, with the options that adjust them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from genekb import prose
from genekb.errors import GenekbError
from genekb.releases.names import Counting, resource
from genekb.warehouse import Connection, literal, records, scalar

if TYPE_CHECKING:
    from genekb.releases.isoforms import Files

DEFAULT_ISOFORMS = "store.isoform_mix"
_READ_LENGTHS = range(20, 100_001)
_RULES = {
    "union": "discards a fragment that touches two genes",
    "mate-votes": "gives a fragment to the gene that more of its two reads touch",
    "intersection-nonempty": "keeps a fragment that touches any base of one gene alone",
    "intersection-strict": "takes each mate by itself, if it lies wholly in one gene alone",
    "shared": "shares out ambiguous fragments among transcripts",
    "cellranger": "counts introns too, and discards a read that fits two genes' exons",
    "gene-body": "counts introns too, and discards a fragment that touches two genes' spans",
}
_SELDOM = "Its counts seldom move, and the forecast finds under half of those that do."
_LIMITS = {
    "shared": f" {_SELDOM} It overstates gains through new exons.",
    "cellranger": f" {_SELDOM}",
}
MIXED_LENGTHS = (
    "FPKM and TPM are not forecast, since the two pipelines divide by different lengths."
)
_GENES = {"10x": "; without readthroughs or small RNAs", "collapsed": "; on a collapsed gene model"}


class Pipeline(NamedTuple):
    """A row of the view `pipeline`, as adjusted. The fields from `genes` on are its model.

    `by_length` tells whether its FPKM and TPM divide by exonic length.
    """

    pipeline: str
    counter: str
    by_length: bool
    genes: str
    rule: str | None
    is_stranded: bool
    read_length: int
    fragment_length: int
    is_three_prime: bool

    @property
    def model(self) -> str:
        """As SQL, like a value of store.pipeline_model."""
        return (
            f"{{genes: {literal(self.genes)}, "
            f"rule: {literal(self.rule) if self.rule else 'null::varchar'}, "
            f"is_stranded: {self.is_stranded}, read_length: {self.read_length:d}, "
            f"fragment_length: {self.fragment_length:d}, is_three_prime: {self.is_three_prime}}}"
        )

    @property
    def counting(self) -> Counting:
        if self.rule == "gene-body":
            return Counting.GENE_BODY
        return Counting.STRANDED if self.is_stranded else Counting.UNSTRANDED

    @property
    def divisor(self) -> str:
        """The length by which its FPKM and TPM divide."""
        return "exonic" if self.by_length else "none" if self.is_three_prime else "effective"

    @property
    def title(self) -> str:
        return f"{self.counter} ({self.counting})"

    def note(self) -> str:
        """What is assumed of it."""
        if self.rule is None:
            return (
                f"{self.counter} has no count forecast, since its way of counting has not been "
                "checked against the real tool."
            )
        reads = f"paired reads of {self.read_length} bases on fragments of {self.fragment_length}"
        if self.read_length == self.fragment_length:
            reads = f"single reads of {self.read_length} bases"
        reads += " at the 3′ end" * self.is_three_prime + _GENES.get(self.genes, "")
        limit = _LIMITS.get(self.rule, "")
        if self.divisor == "effective":
            limit += " TPM is taken to hold wherever the count does."
        return f"{self.counter} {_RULES[self.rule]} ({self.counting}, {reads}).{limit}"


@dataclass(frozen=True)
class Pipelines:
    """How each side of a comparison is counted. `isoforms` names a table like store.isoform_mix."""

    old: Pipeline
    new: Pipeline
    isoforms: str = DEFAULT_ISOFORMS
    isoform_note: str | None = None

    @property
    def title(self) -> str:
        return " and then ".join(dict.fromkeys([self.old.title, self.new.title]))

    @property
    def by_length(self) -> bool | None:
        """As store.by_length."""
        return self.old.by_length if self.old.divisor == self.new.divisor else None

    def move(self, old_release: str, new_release: str) -> str:
        """As SQL: a value of store.move."""
        releases = f"{literal(old_release)}, {literal(new_release)}"
        return f"store.move({releases}, {self.old.model}, {self.new.model})"

    def notes(self) -> Iterator[str]:
        yield " ".join(dict.fromkeys([self.old.note(), self.new.note()]))
        yield from filter(None, [MIXED_LENGTHS * (self.by_length is None), self.isoform_note])


def named(
    con: Connection,
    pipeline: str | None = None,
    counting: str | None = None,
    read_length: int | None = None,
    fragment_length: int | None = None,
) -> Pipeline:
    """A pipeline by name, or the default, as the other options adjust it."""
    query = """
        select pipeline, counter, store.by_length([model]) as by_length, unnest(model)
        from (select *, store.model_of(known, ?::varchar) as model from store.pipeline as known)
        where lower(pipeline) = lower(coalesce(?::varchar, store.default_pipeline()))
    """
    if not (found := records(Pipeline, con.sql(query, params=[counting, pipeline]))):
        known = scalar(con, "select list(pipeline) from store.pipeline")
        raise GenekbError(
            f"There is no pipeline {pipeline}. Choose from {prose.series(known, len(known))}."
        )
    [usual] = found
    reads = usual.read_length if read_length is None else int(read_length)
    is_single = usual.read_length == usual.fragment_length
    fragments = reads if is_single else max(reads, usual.fragment_length)
    fragments = fragments if fragment_length is None else int(fragment_length)
    if not (reads in _READ_LENGTHS and fragments in _READ_LENGTHS and reads <= fragments):
        raise GenekbError(
            f"Reads of {reads} bases cannot come from fragments of {fragments}. Give lengths from "
            f"{_READ_LENGTHS[0]} to {_READ_LENGTHS[-1]:,}, and for single reads the same for both."
        )
    return usual._replace(read_length=reads, fragment_length=fragments)


def for_move(
    con: Connection,
    old: object = None,
    new: object = None,
    counting: str | None = None,
    **options: Any,
) -> Pipelines:
    """As `for_moves`, for one move."""
    return for_moves(con, [old, new], counting, **options)[0]


def for_moves(
    con: Connection,
    typed: Sequence[object],
    counting: str | None = None,
    *,
    pipeline: str | None = None,
    old_pipeline: str | None = None,
    new_pipeline: str | None = None,
    read_length: int | None = None,
    fragment_length: int | None = None,
    isoforms: "Files | None" = None,
) -> list[Pipelines]:
    """The pipelines of each move from one release to the next. `typed` has the releases as typed.

    A release's pipeline is as named, else its resource's, else that of the first resource.
    `pipeline` is one name for all, or one for each with commas between.
    """
    asked: list[str | None] = [name.strip() for name in pipeline.split(",")] if pipeline else [None]
    if len(asked) not in (1, len(typed)):
        raise GenekbError(
            f"--pipeline has {len(asked)} names for {prose.count(len(typed), 'release')}. Give one "
            "for all, or one for each in turn."
        )
    asked = asked if asked[1:] else asked * len(typed)
    asked[0], asked[-1] = old_pipeline or asked[0], new_pipeline or asked[-1]
    resources = list(map(resource, typed))
    first = next(filter(None, resources), None)
    names = [name or own or first for name, own in zip(asked, resources, strict=True)]
    found = {
        name: named(con, name, counting, read_length, fragment_length)
        for name in dict.fromkeys(names)
    }
    mix, note = DEFAULT_ISOFORMS, None
    if isoforms is not None:
        from genekb.releases import isoforms as measured

        mix, note = measured.MIX, measured.load(con, isoforms)
    return [Pipelines(found[old], found[new], mix, note) for old, new in pairwise(names)]
