"""A gene's card: a few sentences for each kind of evidence, over its history."""

from collections.abc import Sequence
from dataclasses import dataclass

from genekb.cards import annotation, stability
from genekb.cards import names as identity
from genekb.cards import prior as de_prior
from genekb.cards.evidence import Evidence
from genekb.errors import GenekbError
from genekb.releases import pipelines, yields
from genekb.releases.pipelines import Pipelines
from genekb.warehouse import Connection, Relation, literal, names, priors, records
from genekb.warehouse.views import GeneInRelease, GeneSummary, ResolvedName

# The history's forecasts hold only for the default pipeline and isoform mix.
_OTHER_PIPELINE = """
create or replace temp table card_history as
select card_history.* replace (
    null::varchar as previous_release,
    null::double as count_factor,
    null::double as fpkm_factor,
    null::varchar as neighbour,
    every_yield.read_yield as read_yield,
    coalesce(other.symbol, neighbour_symbol, other.gene_id) as yield_neighbour
)
from card_history
join store.gene using (gene_id)
left join every_yield using (gene_key, release)
left join store.identity as other on other.gene_key = neighbour_key
"""


@dataclass(frozen=True)
class Card:
    """`history` is in order of release, and `names` are sentences on the gene's names."""

    gene: GeneSummary
    history: list[GeneInRelease]
    prior: de_prior.InPrior
    names: Sequence[str] = ()
    counter: str = "STAR"
    by_length: bool = True

    def title(self) -> str:
        gene = self.gene
        kind = gene.biotype and gene.biotype.replace("_", " ")
        return " · ".join(filter(None, [gene.symbol, gene.gene_id, kind, gene.chrom]))

    def evidence(self) -> dict[str, Evidence]:
        return {
            "Annotation": annotation.evidence(
                self.gene, self.history, self.counter, self.by_length
            ),
            "Stability": stability.evidence(self.gene),
            "DE prior": de_prior.evidence(self.prior),
        }

    def sentences(self) -> dict[str, list[str]]:
        """All that the card says, by heading."""
        said = {kind: found.sentences() for kind, found in self.evidence().items()}
        said["DE prior"] += de_prior.study_sentences(self.prior.studies)
        return said | ({"Names": [" ".join(self.names)]} if self.names else {})


def cards(
    con: Connection,
    typed: Sequence[str],
    release: str | None = None,
    how: Pipelines | None = None,
    unit: str = "counts",
    prior: str | None = None,
) -> tuple[list[Card], list[str]]:
    """The card of each gene that is named, and notes. `release` is the one in use."""
    about = priors.chosen(con, prior)
    resolved = names.resolve(con, typed, release)
    problems = names.problems(resolved)
    matches = [row for row in records(ResolvedName, resolved) if row.gene_id]
    ids = list(dict.fromkeys(row.gene_id for row in matches if row.gene_id))
    if not ids:
        raise GenekbError(" ".join(problems) or "Name at least one gene.")
    # Written out, the ids let DuckDB skip nearly all of each table.
    listed = f"[{', '.join(map(literal, ids))}]"
    con.execute(f"create or replace temp table card_history as from gene_history({listed})")
    # DuckDB pushes a range, unlike a list, down into the tables that gene_summary joins.
    within = f"gene_id between {literal(min(ids))} and {literal(max(ids))}"
    genes = records(
        GeneSummary, con.sql(f"from gene_summary where {within} and gene_id in {listed}")
    )
    usual = pipelines.for_move(con)
    how = how or usual
    if (how, unit, release) != (usual, "counts", None):
        genes = _judged_anew(con, genes, how, unit, release)
    if (how.old.model, how.isoforms) != (usual.old.model, usual.isoforms):
        con.execute(_OTHER_PIPELINE)
    named = identity.sentences(con, matches)
    in_prior = de_prior.look_up(con, about, ids)
    counter, by_length = how.old.counter, how.old.by_length
    by_id = {
        gene.gene_id: Card(
            gene, [], in_prior[gene.gene_id], named[gene.gene_id], counter, by_length
        )
        for gene in genes
    }
    for row in records(GeneInRelease, con.sql("from card_history order by recency")):
        by_id[row.gene_id].history.append(row)
    found = [by_id[gene_id] for gene_id in ids]
    notes = [
        *problems,
        *how.notes(),
        *_partial_releases(found),
        annotation.MULTI_MAPPING,
        about.caveat() if about else priors.NONE_LOADED,
    ]
    return found, notes


def _judged_anew(
    con: Connection, genes: list[GeneSummary], how: Pipelines, unit: str, release: str | None
) -> list[GeneSummary]:
    """`gene_summary` judges counts from the default pipeline, in the latest release."""
    yields.load_findings(
        con, how.old, unit, genes="resolved", in_use=release, isoforms=how.isoforms
    )
    found = yields.findings(con)
    return [gene._replace(**found[gene.gene_id]._asdict()) for gene in genes]


def _partial_releases(found: Sequence[Card]) -> list[str]:
    lacking = {card.gene.shared_in: card.gene.yield_scope for card in found}
    kinds = annotation.LACKING
    return [
        f"{release} is loaded without {kinds[scope]}, which may take more reads. `genekb build` "
        "loads every release in full."
        for release, scope in lacking.items()
        if scope in kinds
    ]


def history_table(con: Connection) -> Relation:
    """After `cards`, a row for each name in each release that holds its gene."""
    return con.sql("""
        select input, status, gene_id, card_history.* exclude (gene_id, recency, partner_names)
        from resolved left join card_history using (gene_id)
        order by position, recency
    """)
