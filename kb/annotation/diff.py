"""The comparison of two releases, gene by gene."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace

from genekb import names
from genekb.annotation import successors
from genekb.errors import GenekbError
from genekb.releases import Counting
from genekb.warehouse import Connection, Relation, records, scalar

_TALLY = """
select
    count(*) as genes,
    count(*) filter (presence = 'kept') as kept,
    count(*) filter (presence = 'added') as added,
    count(*) filter (presence = 'retired') as retired,
    count(*) filter (presence is null) as uncovered,
    count(*) filter (is_changed) as changed,
    count(*) filter (is_major) as major,
    count(length_changed) as length_assessed,
    count(*) filter (length_changed) as length,
    count(*) filter (length_changed and is_far) as length_major,
    count(overlap_changed) as overlap_assessed,
    count(*) filter (overlap_changed) as overlap,
    count(count_changed) as count_assessed,
    count(*) filter (count_changed) as count,
    count(*) filter (count_changed and is_recounted) as count_major,
    count(neighbour_id) filter (count_changed and is_recounted) as count_by_neighbour,
    count(renamed) as renamed_assessed,
    count(*) filter (renamed) as renamed,
    count(retyped) as retyped_assessed,
    count(*) filter (retyped) as retyped,
    count(relabelled) as relabelled,
    count(*) filter (contains(relabelled, 'placeholder')) as placeholder_names,
    count(*) filter (contains(relabelled, 'biotype')) as biotype_names,
    count(*) filter (contains(relabelled, 'chrY')) as chry_copies
from (
    select
        *,
        store.length_moved(old_length, new_length, store.major_share()) as is_far,
        store.factor_moved(count_factor, store.major_share()) as is_recounted
    from rows
)
"""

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


@dataclass(frozen=True)
class Diff:
    """`old` and `new` are rows of the `release` view, with their source's `provider`."""

    con: Connection
    old: SimpleNamespace
    new: SimpleNamespace
    counting: Counting
    tolerance: float
    is_panel: bool
    name_problems: Sequence[str]
    tally: SimpleNamespace
    coding_tally: SimpleNamespace

    def rows(self, everything: bool = False) -> Relation:
        """Worst first. A panel keeps a row for each of its names, changed or not."""
        wanted = "true" if everything or self.is_panel else "is_changed"
        return self.con.sql(
            f"select * exclude (priority) from diff where {wanted} order by priority"
        )

    @cached_property
    def partner_names(self) -> dict[str, str]:
        """What to call each gained or lost partner, and each successor, for a reader."""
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
    counting: Counting,
    tolerance: float = 0,
    panel: Sequence[str] | None = None,
) -> Diff:
    """Fill the temporary table `diff`, for every gene or for the names of a panel."""
    check_tolerance(tolerance)
    old, new = _describe(con, old_release, new_release)
    _check_species(old, new)
    # A symbol means the gene that bore it in the release that the user is leaving.
    problems = [] if panel is None else names.problems(names.resolve(con, panel, old_release))
    keys = "null::integer[]" if panel is None else _PANEL_KEYS
    _forecast(con, old, new, counting, keys)
    changes = f"from store.gene_diff(?, ?, ?, ?, {keys}, 'diff_forecast')"
    query = changes if panel is None else _PANEL_ROWS.format(changes=changes)
    parameters = [old_release, new_release, counting.value, float(tolerance)]
    con.execute(f"create or replace temp table diff as {query}", parameters)
    successors.add_column(con, old_release, new_release)
    tally, coding = (
        records(con.sql(f"with rows as (from diff where {wanted}) {_TALLY}"))[0]
        for wanted in ("true", "biotype = 'protein_coding'")
    )
    if old.has_ensembl_ids != new.has_ensembl_ids and not tally.kept and panel is None:
        raise GenekbError(
            f"{old.release} and {new.release} share no gene id: only one has Ensembl's. Genes are "
            "matched by id, so compare two annotations of one provider."
        )
    return Diff(con, old, new, counting, tolerance, panel is not None, problems, tally, coding)


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance < 1:
        raise GenekbError(
            f"The tolerance is a share of the length: 0.1 for 10%, not {tolerance:g}."
        )


def _describe(con: Connection, *releases: str) -> list[SimpleNamespace]:
    query = """
        select release.*, provider, origin, sha256, stored.has_ensembl_ids
        from release
        join store.release as stored using (release)
        join source on source.source = release.release
    """
    loaded = {row.release: row for row in records(con.sql(query))}
    return [loaded[release] for release in releases]


def _forecast(
    con: Connection, old: SimpleNamespace, new: SimpleNamespace, counting: Counting, keys: str
) -> None:
    """As store.count_change, but a forecast is planned, which is slow, only if none is stored."""
    move = [old.release, new.release, counting.value]
    stored = "create or replace temp table diff_forecast as from store.stored_count(?, ?, ?)"
    if not scalar(con, stored, *move) and old.has_exons and new.has_exons:
        query = f"""
            insert into diff_forecast
            select gene_key, count_factor, neighbour_key
            from store.count_forecast([{{old_release: ?, new_release: ?, counting: ?}}], {keys})
        """
        con.execute(query, move)


def _check_species(old: SimpleNamespace, new: SimpleNamespace) -> None:
    if old.species and new.species and old.species != new.species:
        raise GenekbError(
            f"{old.release} is {old.species} and {new.release} is {new.species}. "
            "Compare two annotations of one species."
        )
