"""The genes whose values can be compared across releases and pipelines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from genekb import prose, tables
from genekb.answers.answer import Answer
from genekb.errors import GenekbError
from genekb.releases import Release, described, yields
from genekb.releases.caveats import MODEL_LIMITS
from genekb.releases.pipelines import Pipeline, Pipelines
from genekb.warehouse import Connection, literal, names, quoted, records

_MEASURED_STEPS = """
create or replace temp table cohort_step as
with measured as (
    select
        gene_key,
        columns('_factor') ** if($is_backward, -1, 1),
        true as is_measured
    from measured_factor
    where if(store.is_fpkm($unit), fpkm_factor, count_factor) is not null
)

select measured.*, overlap_changed, neighbour_key
from measured left join cohort_step using (gene_key)
union all by name
from cohort_step anti join measured using (gene_key)
"""


class Cohort(NamedTuple):
    """A loaded release, and how reads were counted on it."""

    release: str
    pipeline: Pipeline


@dataclass(frozen=True)
class Request:
    """`moves` has the pipelines of each release and the next. `factors` are of the first move."""

    releases: Sequence[str]
    moves: Sequence[Pipelines]
    unit: str
    tolerance: float
    genes: Sequence[str] | None
    factors: "tables.Source | None"

    @property
    def cohorts(self) -> list[Cohort]:
        """Those that differ in release or in way of counting."""
        pipelines = [self.moves[0].old, *(move.new for move in self.moves)]
        distinct: dict[tuple[str, str], Cohort] = {}
        for release, pipeline in zip(self.releases, pipelines, strict=True):
            distinct.setdefault((release, pipeline.model), Cohort(release, pipeline))
        return list(distinct.values())


class _Tally(NamedTuple):
    genes: int
    matched: int
    comparable: int
    count_moves: int
    fpkm_moves: int
    open: int
    undercounted: int


def comparable(con: Connection, request: Request) -> Answer:
    """Fill the temporary tables `comparable`, and `lineage`, which gives any gene's row in it."""
    cohorts = request.cohorts
    _check(request, cohorts)
    loaded = [one for name, one in described(con).items() if name in request.releases]
    notes = _judge(con, request, cohorts)
    notes += [] if request.genes is None else _keep(con, request.genes)
    notes += [*_assumptions(request, cohorts, loaded), *_checksums(loaded)]
    sources = [
        {"source": one.release, "origin": one.origin, "sha256": one.sha256} for one in loaded
    ]
    summary = _summary(con, request, cohorts)
    return Answer(con.table("comparable"), summary, notes, {"sources": sources})


def _check(request: Request, cohorts: Sequence[Cohort]) -> None:
    if len(cohorts) < 2:
        raise GenekbError(
            "Name two or more different releases, such as v28 v38 v44, or one release twice with "
            "--old-pipeline and --new-pipeline."
        )
    [(release, times)] = Counter(cohort.release for cohort in cohorts).most_common(1)
    if times > 2:
        raise GenekbError(f"{release} has {times} pipelines here. Compare two at a time.")
    if request.factors is not None and len(cohorts) > 2:
        raise GenekbError("--factors were measured between two releases. Name only those.")
    if not request.tolerance >= 0:  # no upper limit: 1 allows a value to double
        raise GenekbError(f"The tolerance is a share, such as 0.1, not {request.tolerance}.")


def _judge(con: Connection, request: Request, cohorts: Sequence[Cohort]) -> list[str]:
    recency = dict(con.sql("select release, recency from store.ordered_release").fetchall())
    newest = max(reversed(cohorts), key=lambda cohort: recency[cohort.release])
    isoforms, releases = request.moves[0].isoforms, [cohort.release for cohort in cohorts]
    rows = (f"({i}, {literal(one.release)}, {one.pipeline.model})" for i, one in enumerate(cohorts))
    con.execute(f"""
        create or replace temp table given_cohort as
        from (values {", ".join(rows)}) as cohorts (place, release, model);
        create or replace temp table cohort_step as
        from store.cohort_step('given_cohort', '{isoforms}');
        create or replace temp table lineage as from store.lineage({literal(newest.release)})
    """)
    notes = []
    if request.factors is not None:
        from genekb.inputs.factors import load_measured

        name = load_measured(con, request.factors, (releases[0], releases[1]), request.moves[0])
        con.execute(_MEASURED_STEPS, {"is_backward": newest == cohorts[0], "unit": request.unit})
        notes.append(f"Genes that {name} has a factor for are judged by it, not by the forecast.")
    yields.load_findings(
        con, newest.pipeline, "counts", in_use=newest.release, isoforms=isoforms, in_use_only=True
    )
    ids = (
        f"ids[{releases.index(one) + 1}] as {quoted(f'id_{one}')}"
        for one in dict.fromkeys(releases)
    )
    added = "count_moves, fpkm_moves, count_factor, fpkm_factor, neighbour_id"
    query = f"""
        select judged.* exclude (ids, {added}), {", ".join(ids)}, {added},
            neighbour.symbol as neighbour_symbol, is_undercounted
        from store.comparability(
            [{", ".join(map(literal, releases))}], $tolerance, $unit, 'lineage', 'cohort_step',
            by_length := (select store.by_length(list(model)) from given_cohort)
        ) as judged
        left join finding on finding.gene_id = judged.gene_id
        left join lineage as neighbour on neighbour.own_id = neighbour_id
        order by judged.gene_id
    """
    judged_by = {"tolerance": float(request.tolerance), "unit": request.unit}
    con.execute(f"create or replace temp table comparable as {query}", judged_by)
    return notes


def _keep(con: Connection, genes: Sequence[str]) -> list[str]:
    """Cut the table down to a row for each of some names."""
    notes = names.problems(names.resolve(con, genes))
    con.execute("""
        create or replace temp table comparable as
        select
            input,
            found.* replace (
                case
                    when found.gene_id is not null then reason
                    when resolved.gene_id is null then status
                    else 'in none of these releases'
                end as reason
            )
        from resolved
        left join lineage on own_id = resolved.gene_id
        left join comparable as found on found.gene_id = lineage.gene_id
        order by position
    """)
    return notes


def _summary(con: Connection, request: Request, cohorts: Sequence[Cohort]) -> list[str]:
    [found] = records(
        _Tally,
        con.sql("""
            select
                count(*) as genes,
                count(*) filter (is_one_to_one) as matched,
                count(*) filter (is_comparable) as comparable,
                count(*) filter (is_one_to_one and count_moves) as count_moves,
                count(*) filter (is_one_to_one and fpkm_moves and count_moves is not true)
                    as fpkm_moves,
                count(*) filter (is_comparable is null) as open,
                count(*) filter (is_comparable and is_undercounted) as undercounted
            from comparable
        """),
    )
    counters = prose.series(dict.fromkeys(cohort.pipeline.title for cohort in cohorts))
    across = prose.series(dict.fromkeys(cohort.release for cohort in cohorts))
    is_fpkm, beyond = request.unit == "fpkm", f"by over {100 * request.tolerance:g}%"
    verb = "is" if 1 in (found.comparable, found.genes) else "are"
    verdict = f"{found.comparable:,} of {prose.count(found.genes, 'gene')} {verb} comparable"
    if found.open and not found.comparable:
        verdict = f"None of {prose.count(found.genes, 'gene')} can be shown to be comparable"
    summary = [
        f"{verdict} across {across}, as {'FPKM or TPM' if is_fpkm else 'counts'} by {counters}.",
        f"{found.matched:,} match one to one."
        + f" The count moves {beyond} for {found.count_moves:,} of them." * bool(found.count_moves),
    ]
    if found.fpkm_moves:
        effect = "which rules them out" if is_fpkm else "which matters only with --unit fpkm"
        summary.append(f"For {found.fpkm_moves:,}, length moves the FPKM {beyond}, {effect}.")
    if found.open:
        summary.append(f"Not assessed, though nothing rules them out: {found.open:,}.")
    if found.undercounted:
        summary.append(f"Comparable, but undercounted alike in each: {found.undercounted:,}.")
    return summary


def _assumptions(
    request: Request, cohorts: Sequence[Cohort], loaded: Sequence[Release]
) -> list[str]:
    notes = [
        f"The releases differ in {field}: {prose.series(sorted(kinds))}."
        for field in ("assembly", "flavour")
        if len(kinds := {getattr(release, field) for release in loaded} - {None}) > 1
    ]
    if partial := [r.release for r in loaded if not r.has_exons or r.scope in ("coding", "some")]:
        notes.append(
            "A count forecast needs the exons of every gene, which are not loaded for "
            f"{prose.series(partial)}. `genekb build` loads them."
        )
    if partial := [r.release for r in loaded if r.scope == "no-pseudogenes"]:
        notes.append(f"Pseudogenes, which may take more reads, are not in {prose.series(partial)}.")
    if any(release.has_exons for release in loaded):
        notes.append(" ".join(dict.fromkeys(cohort.pipeline.note() for cohort in cohorts)))
        notes += filter(None, [request.moves[0].isoform_note, MODEL_LIMITS])
    return [*notes, "This holds for these releases only: any gene may change in a later one."]


def _checksums(sources: Sequence[Release]) -> list[str]:
    begun = [f"{source.sha256[:12]} ({source.release})" for source in sources if source.sha256]
    said = f"The sources' SHA-256 begin {prose.series(begun)}; JSON and Parquet have them whole."
    return [said] * bool(begun)
