"""Putting the definitions of genekb.sql into a warehouse."""

import logging
import re
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import pairwise

import duckdb

from genekb import sql
from genekb.warehouse.connection import Connection, scalar, session

log = logging.getLogger("genekb")

# A derived table's comment is the lineage of the definitions that filled it.
_STAMPS = """
    select 'store.' || table_name, comment
    from duckdb_tables()
    where database_name = 'warehouse' and schema_name = 'store'
"""
_COLUMNS = """
    select table_name, string_agg(column_name || ' ' || data_type order by column_index)
    from duckdb_columns()
    where database_name = current_database() and schema_name = 'store'
    group by table_name
"""
_DROPPING_RULES = """
    select format('drop view store."{}"', view_name)
    from duckdb_views()
    where database_name = 'warehouse' and schema_name = 'store'
    union
    select format(
        'drop macro {} store."{}"', if(function_type = 'macro', '', 'table'), function_name
    )
    from duckdb_functions()
    where database_name = 'warehouse' and schema_name = 'store'
"""


def is_current(con: Connection) -> bool:
    """Whether the file's views and macros are those of this version of genekb."""
    return bool(scalar(con, "select definitions from store.format") == sql.fingerprint())


class IncompatibleError(Exception):
    """The file is in our format, and yet holds what our definitions cannot work with."""


def prepare(con: Connection) -> None:
    """Give a file, new or not, the tables, rules and views that a write relies on."""
    _create_tables(con)
    version = scalar(con, "select version from store.format")
    try:
        if version and is_current(con):
            return
        if version:
            log.warning("Updating the warehouse to this genekb. A full one takes minutes, once.")
            _migrate(con, version)
        _define(con)
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        if version != sql.FORMAT_VERSION:
            raise
        raise IncompatibleError(str(error).splitlines()[0]) from error


def _create_tables(con: Connection) -> None:
    con.execute("create schema if not exists store")
    for definition in sql.definitions():
        if definition.folder == "tables":
            con.execute(definition.statements)


def _migrate(con: Connection, version: int) -> None:
    for migration in sql.migrations(version):
        con.execute(migration)
    with session() as new:
        _create_tables(new)
        differing = set(new.sql(_COLUMNS).fetchall()) - set(con.sql(_COLUMNS).fetchall())
    if differing:
        raise IncompatibleError(f"its table store.{min(differing)[0]} has other columns")


def _define(con: Connection) -> None:
    definitions = sql.definitions()
    kept = _drop_outdated(con, definitions)
    con.execute("checkpoint warehouse")  # or the new tables could not take the old ones' room
    con.execute("begin")
    for definition in definitions:
        if definition.folder != "derived":
            con.execute(definition.statements)
        elif definition.name not in kept:
            _derive(con, definition)
    con.execute("delete from store.format")
    con.execute("insert into store.format values (?, ?)", [sql.FORMAT_VERSION, sql.fingerprint()])
    con.execute("commit")


def _drop_outdated(con: Connection, definitions: list[sql.Definition]) -> set[str]:
    """Drop the rules, and the derived tables whose SQL has changed or gone. Return the others."""
    for (dropping,) in con.sql(_DROPPING_RULES).fetchall():
        con.execute(dropping)
    lineages = {
        known.name: sql.lineage(known) for known in definitions if known.folder == "derived"
    }
    kept = set()
    for table, stamp in con.sql(_STAMPS).fetchall():
        if (stamp and stamp == lineages.get(table)) or _outlives_its_inputs(con, table):
            kept.add(table)
        elif table in lineages or re.fullmatch("[0-9a-f]{8}", stamp or ""):
            con.execute(f"drop table {table}")
    return kept


def _outlives_its_inputs(con: Connection, table: str) -> bool:
    """A site's database keeps its yields and forecasts without the transcripts to remake them."""
    is_kept = table in ("store.step_count", "store.release_yield", "store.readthrough")
    return is_kept and not scalar(con, "select count(*) from store.transcript")


@contextmanager
def refreshing(con: Connection, skipped: Collection[str] = ()) -> Iterator[None]:
    """After the block, remake the derived tables that its inserts and deletes bear on."""
    before = _extents(con)
    yield
    due = sql.derived_from({table for table, *_ in _extents(con) - before})
    _derive_together(con, [definition for definition in due if definition.name not in skipped])


def _derive_together(con: Connection, due: list[sql.Definition]) -> None:
    """Few of them can use a second core, so two that need nothing of each other go at once."""

    def derive(definition: sql.Definition) -> sql.Definition:
        with con.cursor() as own:
            own.execute("use warehouse")
            _derive(own, definition)
        return definition

    order = TopologicalSorter[sql.Definition](dict.fromkeys(due, ()))
    for definition in due:
        for later in set(sql.derived_from({definition.name})) & set(due) - {definition}:
            order.add(later, definition)
    # Those that grow with each release take most memory, so they go one at a time.
    for earlier, later in pairwise(definition for definition in due if definition.is_incremental):
        order.add(later, earlier)
    order.prepare()
    running: set[Future[sql.Definition]] = set()
    with ThreadPoolExecutor(2) as pool:
        while order.is_active():
            running |= {pool.submit(derive, definition) for definition in order.get_ready()}
            ended, running = wait(running, return_when=FIRST_COMPLETED)
            order.done(*(future.result() for future in ended))


def _derive(con: Connection, definition: sql.Definition) -> None:
    is_unfinished = scalar(con, definition.statements)
    while definition.works_in_parts and is_unfinished:
        is_unfinished = scalar(con, definition.statements)
    con.execute(f"comment on table {definition.name} is '{sql.lineage(definition)}'")


def _extents(con: Connection) -> set[tuple[str, int, int | None]]:
    """A row that takes the place of another has a later rowid. An `update` would go unseen."""
    counts = " union all ".join(
        f"select 'store.{table}', count(*), max(rowid) from store.{table}"
        for table in sql.stored_tables()
    )
    return set(con.sql(counts).fetchall())
