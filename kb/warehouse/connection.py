"""DuckDB sessions with a warehouse file attached, and rows out of them."""

import errno
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakSet

import duckdb

from genekb import sql
from genekb.errors import GenekbError
from genekb.files.folders import scratch_folder

Connection = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation

# The oldest DuckDB that must open our files: the browser's build is 1.4.
STORAGE_VERSION = "v1.4.0"
# An eighth of DuckDB's default: a look-up reads one block of each column for each release.
BLOCK_BYTES = 32768

_SESSIONS = WeakSet[Connection]()


class DamagedError(GenekbError):
    def __init__(self, file: object) -> None:
        super().__init__(
            f"{file} is cut or damaged. Restore a copy, or move it aside and `genekb build` anew."
        )


class TooNewError(GenekbError):
    def __init__(self, file: object, evidence: str) -> None:
        super().__init__(
            f"{file} was written by a later genekb: {evidence}. It is unchanged. Upgrade genekb to "
            "open it."
        )


def is_damage(error: Exception) -> bool:
    return "Corrupt database" in str(error) or "Could not read enough bytes" in str(error)


def literal(text: object) -> str:
    """Text as a SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def scalar(con: Connection, query: str, *parameters: object) -> Any:
    """The first value of a query, or None if it has no rows."""
    rows = con.execute(query, parameters).fetchall()  # DuckDB does nothing else until all are read
    return rows[0][0] if rows else None


def load_columns(con: Connection, name: str, columns: Mapping[str, Sequence[object]]) -> None:
    """Make a temporary table of text from equally long lists; its rowid is their order.

    One JSON value a column binds many times faster than a list, and needs no pandas.
    """
    selected = ", ".join(f"unnest(?::json::varchar[]) as {quoted(column)}" for column in columns)
    values = [json.dumps(list(cells)) for cells in columns.values()]
    con.execute(f"create or replace temp table {name} as select {selected}", values)


def file_of(con: Connection) -> Path:
    query = "select path from duckdb_databases() where database_name = 'warehouse'"
    return Path(scalar(con, query))


def session() -> Connection:
    """An in-memory database to attach files to.

    Connecting to a file itself would share one instance across the process, and go on showing the
    old contents after a write has replaced the file.
    """
    con = duckdb.connect(
        config={
            "temp_directory": str(scratch_folder() / f"spill-{os.urandom(4).hex()}"),
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    con.execute("set enable_progress_bar = false")
    _SESSIONS.add(con)
    return con


def interrupt_all() -> None:
    """Stop the running query of every session, from any thread."""
    for con in list(_SESSIONS):
        with suppress(duckdb.ConnectionException):  # it is closed
            con.interrupt()


def attach_for_reading(path: Path) -> Connection:
    """Open a warehouse, or say why this file cannot be used as one."""
    con = session()
    try:
        con.execute(f"attach {literal(path)} as warehouse (type duckdb, read_only); use warehouse")
        version = scalar(con, "select version from store.format")
    except duckdb.Error as error:
        con.close()
        if is_damage(error):
            raise DamagedError(path) from error
        if "newer version of DuckDB" in str(error):
            raise TooNewError(path, "this DuckDB is too old to read it") from error
        raise GenekbError(_why_unreadable(path, str(error))) from error
    if version > sql.FORMAT_VERSION:
        con.close()
        raise TooNewError(path, f"it has format {version}, after this one's {sql.FORMAT_VERSION}")
    return con


def _why_unreadable(path: Path, cause: str) -> str:
    if "Could not set lock" in cause or "already open" in cause:
        return (
            f"Another program has {path} open for writing. Close it there, or open it read-only "
            "(duckdb -readonly), and try again."
        )
    if os.strerror(errno.EACCES) in cause:
        return f"You have no permission to read {path}. Ask its owner, or name another with --db."
    detail = f" ({cause.splitlines()[0]})" if cause.startswith("IO Error") else ""
    return f"{path} is not a genekb warehouse{detail}. Name another file with --db."


def attach_for_writing(path: Path) -> Connection:
    """Open a file that nobody else can see yet, creating it if need be.

    A draft is never recovered, so it needs no log. Nor is it checkpointed unasked, which
    would renumber the rows by which `schema.refreshing` tells what has changed.
    """
    con = session()
    options = f"storage_version '{STORAGE_VERSION}', recovery_mode 'no_wal_writes'"
    if not path.exists():
        options += f", block_size {BLOCK_BYTES}"
    con.execute(f"""
        attach {literal(path)} as warehouse ({options});
        use warehouse;
        set checkpoint_threshold = '1TB'
    """)
    return con
