"""The warehouse as a whole: what it holds, users' own queries, and its export."""

from pathlib import Path
from typing import NamedTuple

import duckdb

from genekb import output, prose
from genekb.answer import Answer
from genekb.errors import GenekbError
from genekb.warehouse import Connection, DamagedError, file_of, is_damage, load_columns, quoted

# The exons are all in `transcript`; one row for each would be a hundred million rows.
_NOT_EXPORTED = {"exon"}


class Described(NamedTuple):
    """A view, or a macro with its parameters. Each column is a name, a type and a comment."""

    name: str
    comment: str
    columns: list[list[str]]


def status(con: Connection) -> Answer:
    table = con.sql("""
        select
            source.source, kind, provider, assembly, flavour, scope, gene_count, has_exons,
            has_lengths, origin, licence, limits, sha256, loaded_at
        from source
        left join release on release.release = source.source
        order by kind, number, source.source
    """)
    kinds = con.sql("select kind, count(*) from source group by kind order by kind").fetchall()
    held = prose.series([f"{kind} ({number})" for kind, number in kinds], most=20) or "nothing"
    return Answer(table, summary=[f"The warehouse holds {held}."])


def schema(con: Connection) -> list[Described]:
    """The public views and macros, as their comments in the warehouse describe them."""
    public = "database_name = 'warehouse' and schema_name = 'main' and not internal"
    views = f"""
        select view_name, views.comment, list(
            [column_name, lower(data_type), columns.comment] order by column_index
        )
        from (from duckdb_views() where {public}) as views
        join duckdb_columns() as columns on table_oid = view_oid
        group by all order by view_name
    """
    macros = f"""
        select function_name || '(' || array_to_string(parameters, ', ') || ')', comment, []
        from duckdb_functions() where {public} order by function_name
    """
    return [Described(*row) for listed in (views, macros) for row in con.sql(listed).fetchall()]


def query(con: Connection, text: str) -> Answer:
    """Run users' SQL to its end, so that an error in any row is reported as theirs."""
    try:
        result = con.sql(text)
        if result is None:
            raise GenekbError("The query gives no table. End it with a select.")
        result.query("result", "create temp table query_result as from result")
        return Answer(con.table("query_result"))
    except (duckdb.PermissionException, duckdb.InvalidInputException) as error:
        if "read-only" in str(error) or isinstance(error, duckdb.PermissionException):
            raise GenekbError(
                f"`sql` only reads the warehouse, and reaches no other file ({error}). Save a "
                "result with -o, or open the warehouse in a DuckDB client."
            ) from error
        raise GenekbError(str(error)) from error
    except duckdb.Error as error:
        if is_damage(error):
            raise DamagedError(file_of(con)) from error
        raise GenekbError(f"{error}\n`genekb sql 'show tables'` lists the views.") from error


def export(con: Connection, folder: Path) -> Answer:
    """Write each public view as a Parquet file."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GenekbError(
            f"Cannot make {folder}: {error.strerror}. Name another folder."
        ) from error
    views = [described.name for described in schema(con) if described.columns]
    files = {view: folder / f"{view}.parquet" for view in views if view not in _NOT_EXPORTED}
    for view, file in files.items():
        output.save(con.sql(f"from {quoted(view)}"), file)
    load_columns(con, "exported", {"view": list(files), "file": list(map(str, files.values()))})
    return Answer(con.table("exported"), summary=[f"Wrote {prose.count(len(files), 'file')}."])
