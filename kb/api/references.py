"""What the loaded rankings say: reference genes, and the stability of gene sets."""

from collections.abc import Iterable, Sequence

from genekb import tables, warehouse
from genekb.answer import Answer
from genekb.api.repeated import several
from genekb.api.twin import Twin, choice
from genekb.folders import FilePath
from genekb.signatures.finding import Named, find_signatures
from genekb.stability import rankings
from genekb.stability.refgenes import Level, reference_genes


@Twin
def refgenes(
    *,
    ranking: str | None = None,
    dataset: str | Sequence[str] | None = None,
    level: str = "any",
    count: int = 10,
    strict: bool = False,
    genes: "tables.Source | Iterable[str] | None" = None,
    db: FilePath | None = None,
) -> Answer:
    """Candidates for reference genes, the most stable first, and then your present `genes`.

    `level` is low, medium or high, a third of the ranked genes each; or spread, for the most stable
    gene from each of `count` bands of expression. `dataset` ranks anew on some of the datasets that
    came with the ranking. `strict` asks for a low DE prior and a steady annotation too.
    """
    present = [] if genes is None else tables.read_typed_genes(genes)
    con = warehouse.read(db)
    used, wanted = rankings.chosen(con, ranking), choice(Level, level)
    return reference_genes(con, used, several(dataset), wanted, count, strict, present)


@Twin
def stability_sets(
    sets: "Named | None" = None,
    *,
    ranking: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Sets by the stability of their genes: a file's, a collection's, or all that are loaded."""
    con = warehouse.read(db)
    listed = None if sets is None else {one.name: one.genes for one in find_signatures(con, sets)}
    answer = rankings.set_stability(con, rankings.chosen(con, ranking), listed)
    if html:
        from genekb.site.stability_reports import write_sets_report

        write_sets_report(html, answer)
    return answer
