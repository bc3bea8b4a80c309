"""What a move multiplies each gene by: as measured on recounted samples, or else as forecast."""

from collections.abc import Sequence

from genekb import prose, tables
from genekb.errors import GenekbError
from genekb.releases.diff import Diff, compare
from genekb.releases.pipelines import MIXED_LENGTHS, Pipelines
from genekb.warehouse import Connection, load_columns, names, scalar

_MEASURE = "`genekb diff OLD NEW --matrix OLD.tsv --new-matrix NEW.tsv -o FILE` writes one"

_LOAD = """
create or replace temp table measured_factor as
with given as (
    select gene_id, any_value(factor::double) as factor, any_value(unit) as unit
    from factor_file
    join resolved on position = factor_file.rowid + 1
    group by gene_id
    having count(distinct factor) = 1
)

from store.measured_factor('given', ?, ?, ?)
"""
_NONE = """
create or replace temp table measured_factor (
    gene_id varchar, count_factor double, fpkm_factor double
)
"""

_CHOOSE = """
create or replace temp table gene_factor as
select
    * exclude (chosen),
    unnest(chosen),
    case when coalesce(chosen.count_factor, chosen.fpkm_factor) is not null
        then coalesce(store.is_rescalable(chosen.count_factor), true) end as is_rescalable
from (
    select distinct on (input)
        input,
        gene_id,
        coalesce(symbol, input) as symbol,
        change,
        if(store.is_fpkm($unit), seen.fpkm_factor, seen.count_factor) is not null as is_measured,
        case when not is_measured or store.explains(diff.count_factor, seen.count_factor)
            then coalesce(neighbour_symbol, neighbour_id) end as neighbour,
        if(
            is_measured,
            {count_factor: seen.count_factor, fpkm_factor: seen.fpkm_factor},
            {count_factor: diff.count_factor, fpkm_factor: diff.fpkm_factor}
        ) as chosen
    from diff left join measured_factor as seen using (gene_id)
)
"""


def for_genes(
    con: Connection,
    genes: Sequence[str],
    move: tuple[str, str],
    pipelines: Pipelines,
    unit: str,
    file: "tables.Source | None",
) -> tuple[Diff, list[str]]:
    """Fill `gene_factor`, with a row for each name: as measured in `file`, or else as forecast.

    Gives the diff behind the forecast, and notes.
    """
    con.execute(_NONE)
    name = None if file is None else load_measured(con, file, move, pipelines)
    diff = compare(con, *move, pipelines, panel=genes, unit=unit)
    con.execute(_CHOOSE, {"unit": unit})
    measured = scalar(con, "select count(*) from gene_factor where is_measured")
    if unit == "counts" and not (measured or diff.tally.count_assessed):
        raise GenekbError(
            f"Counts cannot be forecast from {move[0]} to {move[1]}: that needs both on one "
            "assembly, with exons. `genekb build` loads them, and --factors takes measured ones."
        )
    if unit == "fpkm" and pipelines.by_length is None and not measured:
        raise GenekbError(f"{MIXED_LENGTHS} Give counts, or measured factors with --factors.")
    notes = []
    if name:
        notes.append(
            f"The factors of {measured:,} of {prose.count(len(genes), 'gene')} are as measured in "
            f"{name}" + ("." if measured == len(genes) else "; the others have only the forecast.")
        )
    return diff, notes


def load_measured(
    con: Connection, file: "tables.Source", move: tuple[str, str], pipelines: Pipelines
) -> str:
    """Fill the temporary table `measured_factor`, and give the file's name.

    Factors are those of counts where the file has no column `observed_unit`.
    """
    table = tables.read_table(file)
    if (column := table.find("observed_factor")) is None:
        raise GenekbError(f"{table.name} has no column observed_factor. {_MEASURE}.")
    genes, factors = table.genes(table.find("gene_id")), table.numbers(column)
    stated = table.find("observed_unit")
    cells = table[stated] if stated else [None] * len(table)
    units = [(cell or "counts").lower() for cell in cells]
    rows = [row for row, factor in enumerate(factors) if factor is not None and genes[row]]
    if not rows:
        raise GenekbError(f"{table.name} has no gene with an observed_factor. {_MEASURE}.")
    for row in rows:
        if units[row] not in ("counts", "fpkm"):
            raise GenekbError(f"{table.place(row)}: the unit is counts or fpkm, not {units[row]}.")
        if not (factors[row] or 0) >= 0:
            raise GenekbError(
                f"{table.place(row)}: {factors[row]:g} is no factor. Give the new value over the "
                "old, not its logarithm."
            )
    names.resolve(con, [str(genes[row]) for row in rows], move[0])
    kept = {"factor": [str(factors[row]) for row in rows], "unit": [units[row] for row in rows]}
    load_columns(con, "factor_file", kept)
    if not scalar(con, _LOAD, *move, pipelines.by_length):
        raise GenekbError(f"No row of {table.name} is a known gene. {_MEASURE}.")
    return table.name
