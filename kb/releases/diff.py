"""The comparison of two releases, gene by gene."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from genekb.errors import GenekbError
from genekb.releases import observed, successors
from genekb.releases.description import Release, described
from genekb.releases.names import Counting
from genekb.releases.pipelines import DEFAULT_ISOFORMS, Pipelines
from genekb.warehouse import Connection, Relation, names, records, scalar

# The genes that a tally counts under each name, as a condition on a row of the diff.
KINDS = {
    "genes": "true",
    "kept": "presence = 'kept'",
    "added": "presence = 'added'",
    "retired": "presence = 'retired'",
    "outside_both": "presence is null and gene_id is not null",
    "changed": "is_changed",
    "major": "is_major",
    "length_assessed": "length_changed is not null",
    "length": "length_changed",
    "length_major": ("length_changed and store.is_major(new_length / old_length)"),
    "overlap_assessed": "overlap_changed is not null",
    "overlap": "overlap_changed",
    "count_assessed": "count_changed is not null",
    "count_moved": "count_changed",
    "count_major": "count_moves",
    "count_by_neighbour": "count_moves and cause = 'neighbour'",
    "count_by_pipeline": "count_moves and cause = 'pipeline'",
    "count_halved": "count_factor < 0.5",
    "fpkm_major": "fpkm_moves",
    "renamed_assessed": "renamed is not null",
    "renamed": "renamed",
    "retyped_assessed": "retyped is not null",
    "retyped": "retyped",
    "relabelled": "relabelled is not null",
    "placeholder_names": "contains(relabelled, 'placeholder')",
    "biotype_names": "contains(relabelled, 'biotype')",
    "chry_copies": "contains(relabelled, 'chrY')",
}
_TALLY = ", ".join(f"count(*) filter ({rule}) as {kind}" for kind, rule in KINDS.items())

_PANEL_KEYS = (
    "(select coalesce(list(gene_key), []) from store.gene semi join resolved using (gene_id))"
)
_PANEL_ROWS = """
select
    resolved.gene_id,
    coalesce(changes.symbol, resolved.symbol) as symbol,
    changes.* exclude (gene_id, symbol) replace (
        coalesce(change, 'not assessed') as change,
        row_number() over (order by priority, position) as priority
    ),
    resolved.input,
    resolved.status
from resolved left join ({changes}) as changes using (gene_id)
"""
# A panel may give one gene under several names.
_PANEL_GENES = "(select distinct on (coalesce(gene_id, input)) * from diff)"


class Tally(NamedTuple):
    """How many genes meet each condition of `KINDS`.

    Only a release with every kind of gene can tell that it lacks one, as the last two fields say.
    """

    genes: int
    kept: int
    added: int
    retired: int
    outside_both: int
    changed: int
    major: int
    length_assessed: int
    length: int
    length_major: int
    overlap_assessed: int
    overlap: int
    count_assessed: int
    count_moved: int
    count_major: int
    count_by_neighbour: int
    count_by_pipeline: int
    count_halved: int
    fpkm_major: int
    renamed_assessed: int
    renamed: int
    retyped_assessed: int
    retyped: int
    relabelled: int
    placeholder_names: int
    biotype_names: int
    chry_copies: int
    added_assessed: bool
    retired_assessed: bool


class GeneChange(NamedTuple):
    """A row of a diff. Only a panel's rows have the name that was asked for, as `input`."""

    gene_id: str | None
    symbol: str | None
    biotype: str | None
    change: str
    old_length: int | None
    new_length: int | None
    gained_partners: list[str] | None
    lost_partners: list[str] | None
    count_factor: float | None
    fpkm_factor: float | None
    neighbour_id: str | None
    neighbour_symbol: str | None
    neighbour_kind: str | None
    cause: str | None
    is_major: bool | None
    presence: str | None
    overlap_changed: bool | None
    count_changed: bool | None
    old_symbol: str | None
    new_symbol: str | None
    successor: list[str] | None
    successor_length: int | None
    input: str | None = None


class ObservedChange(NamedTuple):
    """The columns that two matrices of the same samples add to a row."""

    observed_factor: float | None
    observed_cause: str | None
    observed_exons: list[str] | None


@dataclass(frozen=True)
class Diff:
    """A comparison whose rows lie in the temporary table `diff`.

    `counting` says which genes are neighbours, and `scope` which kinds of gene both releases hold.
    """

    con: Connection
    old: Release
    new: Release
    pipelines: Pipelines
    counting: Counting
    scope: str
    unit: str
    tolerance: float
    is_panel: bool
    name_problems: Sequence[str]
    tally: Tally
    coding_tally: Tally
    measured: observed.Measured | None = None

    @property
    def is_observed(self) -> bool:
        """Whether the rows have `observed_factor` and its cause."""
        return self.measured is not None and self.measured.is_recounted

    def rows(self, everything: bool = False) -> Relation:
        """Worst first. A panel keeps a row for each of its names, changed or not."""
        wanted = "true" if everything or self.is_panel else "is_changed"
        wanted += " or observed_factor is not null" * self.is_observed
        return self.con.sql(
            f"select * exclude (priority) from diff where {wanted} order by priority"
        )

    def called(self, gene_ids: Sequence[str] | None, symbol: str | None) -> list[str]:
        """The names of a gene's neighbours or successors. One with its own symbol goes by id."""
        name_of = self.neighbour_names
        return [gene if name_of[gene] == symbol else name_of[gene] for gene in gene_ids or ()]

    @cached_property
    def neighbour_names(self) -> dict[str, str]:
        """What to call each gained or lost neighbour, and each successor, for a reader."""
        query = """
            select gene_id, coalesce(new.symbol, latest.symbol, gene_id)
            from store.latest_gene as latest
            left join (from store.release_gene where release = ?) as new using (gene_key)
            where gene_id in (
                select unnest(list_concat(gained_partners, lost_partners, successor)) from diff
            )
        """
        return dict(self.con.execute(query, [self.new.release]).fetchall())


def compare(
    con: Connection,
    old_release: str,
    new_release: str,
    pipelines: Pipelines,
    tolerance: float = 0,
    panel: Sequence[str] | None = None,
    unit: str = "counts",
    measured: observed.Measured | None = None,
) -> Diff:
    """Fill the temporary table `diff`, for every gene or for the names of a panel."""
    check_tolerance(tolerance)
    old, new = itemgetter(old_release, new_release)(described(con))
    _check_species(old, new)
    # A symbol means the gene that bore it in the release that the user is leaving.
    problems = [] if panel is None else names.problems(names.resolve(con, panel, old_release))
    keys = "null::integer[]" if panel is None else _PANEL_KEYS
    move = pipelines.move(old_release, new_release)
    _forecast(con, move, keys, pipelines.isoforms, old.has_exons and new.has_exons)
    levels = "store.typical_reads"
    if measured:
        observed.amend_forecast(con, measured, old_release, move, pipelines.isoforms)
        levels = observed.LEVELS
    [(counting, scope)] = con.execute(
        f"select ({move}).counting, store.narrower_scope(?, ?)", [old.scope, new.scope]
    ).fetchall()
    changes = f"from store.gene_diff(?, ?, ?, ?, ?, ?, {keys}, 'diff_forecast', '{levels}')"
    query = changes if panel is None else _PANEL_ROWS.format(changes=changes)
    parameters = [old_release, new_release, counting, pipelines.by_length, float(tolerance), unit]
    con.execute(f"create or replace temp table diff as {query}", parameters)
    successors.add_columns(con, old_release, new_release)
    if measured:
        observed.add_columns(con, measured, move)
    genes = "diff" if panel is None else _PANEL_GENES
    whole = f"{old.scope == 'all'} as added_assessed, {new.scope == 'all'} as retired_assessed"
    tally, coding = (
        records(Tally, con.sql(f"select {_TALLY}, {whole} from {genes} where {wanted}"))[0]
        for wanted in ("true", "biotype = 'protein_coding'")
    )
    if old.has_ensembl_ids != new.has_ensembl_ids and not tally.kept and panel is None:
        raise GenekbError(
            f"{old.release} and {new.release} share no gene id: only one has Ensembl's. Genes are "
            "matched by id, so compare two annotations of one provider."
        )
    how = pipelines, Counting(counting), scope, unit, tolerance
    return Diff(con, old, new, *how, panel is not None, problems, tally, coding, measured)


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance < 1:
        raise GenekbError(
            f"The tolerance is a share of the length: 0.1 for 10%, not {tolerance:g}."
        )


def _check_species(old: Release, new: Release) -> None:
    if old.species and new.species and old.species != new.species:
        raise GenekbError(
            f"{old.release} is {old.species} and {new.release} is {new.species}. "
            "Compare two annotations of one species."
        )


def _forecast(con: Connection, move: str, keys: str, isoforms: str, has_exons: bool) -> None:
    """As store.count_change, but a forecast is planned, which is slow, only if none is stored."""
    stored = f"from store.stored_count({move}) where {isoforms == DEFAULT_ISOFORMS}"
    if not scalar(con, f"create or replace temp table diff_forecast as {stored}") and has_exons:
        con.execute(f"""
            insert into diff_forecast
            select gene_key, count_factor, neighbour_key, neighbour_kind, cause
            from store.count_forecast([{move}], {keys}, '{isoforms}')
        """)
