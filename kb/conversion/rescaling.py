"""A matrix's values as another release, and another pipeline, would give them."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from genekb import prose
from genekb.conversion.documents import Document, GeneSets, GenesInColumns
from genekb.conversion.plan import Plan
from genekb.errors import GenekbError
from genekb.releases import caveats
from genekb.releases.pipelines import Pipelines
from genekb.sql import THRESHOLDS
from genekb.tables import Source, matrix
from genekb.warehouse import Connection, scalar

# Genes that become one row share their reads out anew, so their own count factors do not hold.
_FACTORS = """
create or replace temp table rescaled as
with counted as (
    select * from gene_factor
    where input not in (select unnest(inputs::json::varchar[]) from collision)
)

select
    input,
    case when $is_fpkm then coalesce(fpkm_factor, if($by_length, length_factor, null))
        else count_factor end as factor,
    case
        when factor is null then 'not assessed'
        when not is_rescalable then 'too few reads'
        when is_measured then 'measured'
        when count_factor is not null then 'forecast'
        else 'length'
    end as rescaled_by
from name_change left join counted using (input)
"""
_NO_COUNT_FACTORS = """
create or replace temp table gene_factor (
    input varchar, count_factor double, fpkm_factor double,
    is_measured boolean, is_rescalable boolean
)
"""


class Unit(StrEnum):
    FPKM = "fpkm"
    TPM = "tpm"
    COUNTS = "counts"


@dataclass(frozen=True)
class Rescaling:
    """Without `pipelines`, counts are taken not to move. `measured` is a file of factors."""

    unit: Unit
    pipelines: Pipelines | None
    measured: "Source | None"

    @property
    def by_length(self) -> bool:
        """Whether the values were divided by exonic lengths."""
        return self.unit != Unit.COUNTS and (not self.pipelines or bool(self.pipelines.by_length))


def with_factors(
    con: Connection, plan: Plan, move: tuple[str, str], asked: Rescaling
) -> tuple[Plan, list[str]]:
    """The plan with each name's factor, and notes. The temporary table `rescaled` has them too."""
    is_fpkm = asked.unit != Unit.COUNTS
    notes: list[str] = []
    for release in move if asked.by_length else ():
        if not scalar(con, "select has_lengths from store.release where release = ?", release):
            raise GenekbError(f"{release} was loaded without lengths. `genekb build` loads them.")
    if asked.pipelines is None:
        con.execute(_NO_COUNT_FACTORS)
    else:
        from genekb.inputs.factors import for_genes

        unit = "fpkm" if is_fpkm else "counts"
        diff, notes = for_genes(con, list(plan.output), move, asked.pipelines, unit, asked.measured)
        notes += caveats.forecast_notes(diff)
    con.execute(_FACTORS, {"is_fpkm": is_fpkm, "by_length": asked.by_length})
    rows = con.sql("select input, factor, rescaled_by from rescaled where factor is not null")
    factors = {
        name: math.nan if by == "too few reads" else factor for name, factor, by in rows.fetchall()
    }
    return replace(plan, factor=factors), [*_notes(con, move, asked), *notes]


def _notes(con: Connection, move: tuple[str, str], asked: Rescaling) -> list[str]:
    query = """
        select rescaled_by, list(coalesce(symbol, input) order by position)
        from rescaled join name_change using (input) group by all
    """
    genes: dict[str, list[str]] = dict(con.sql(query).fetchall())
    total = ", and each sample scaled back to its total" * (asked.unit == Unit.TPM)
    lengths = f"its gene's length in {move[0]} over that in {move[1]}"
    unions = "the values rest on exon-union lengths, as those of Salmon, kallisto and RSEM do not"
    if asked.unit == Unit.COUNTS:
        notes = ["Each count was multiplied by its gene's factor. Whole counts stay whole."]
    elif not asked.by_length:
        notes = [
            f"Each value was multiplied by its gene's factor, where there is one{total}. None is "
            "forecast for a gene whose count moves."
        ]
    elif asked.pipelines:
        notes = [
            f"Each value was multiplied by its count's factor, where there is one, and by {lengths}"
            f"{total}. This assumes that {unions}."
        ]
    else:
        notes = [
            f"Each value was multiplied by {lengths}{total}. This assumes that the counts would "
            f"not change, and that {unions}. --pipeline or --factors allows for counts that do."
        ]
    if lost := genes.get("too few reads"):
        notes.append(
            f"Written as NA, since one release counts under {THRESHOLDS.fewest_reads_left:.0%} of "
            f"the reads that the other does: {prose.series(lost, 5)}."
        )
    if left := genes.get("not assessed"):
        lacking = "both lengths" if asked.by_length else "a factor"
        notes.append(f"Not rescaled, for want of {lacking}: {prose.count(len(left), 'name')}.")
    return notes


def sample_factors(document: Document, plan: Plan, unit: Unit) -> tuple[list[float], bool]:
    """What multiplies each sample after each gene's own factor, and whether all values are whole.

    For TPM, the factor keeps the sample's total.
    """
    import numpy as np

    from genekb.methods.matrices import scale

    if isinstance(document, GeneSets) or not document.values:
        raise GenekbError("--rescale needs a matrix, and this file has no column of numbers.")
    table = document.table
    columns = [table.columns[position] for position in document.values]
    advice = f"--rescale needs a matrix of {unit if unit == Unit.COUNTS else unit.upper()} alone."
    matrix.refuse_de_table(table, columns, advice)
    if table.format.declares("value") and columns[1:]:
        raise GenekbError(f"{table.name} holds several measures of one sample. {advice}")
    values = table.values(columns, "float64")
    if isinstance(document, GenesInColumns):
        names, values = document.names, values.T
    else:
        names = [name or "" for name in table.genes()]
    values = np.nan_to_num(values)
    if values.min() < 0 or scale.detect_scale(values).scale == "log":
        raise GenekbError(f"{table.name} holds logarithms. Undo them before rescaling.")
    is_whole = not (values % 1).any()
    if is_whole and unit != Unit.COUNTS:
        raise GenekbError(
            f"{table.name} holds counts, which do not depend on length. Use --rescale counts."
        )
    if unit == Unit.COUNTS and not (is_whole or "counts" in scale.detect_scale(values).candidates):
        raise GenekbError(f"{table.name} holds no counts. Use --rescale fpkm or tpm.")
    if unit != Unit.TPM:
        return [1.0] * values.shape[1], is_whole
    factors = np.nan_to_num([plan.factor.get(name, 1) for name in names])
    before, after = values.sum(axis=0), factors @ values
    return list(
        map(float, np.divide(before, after, out=np.ones_like(before), where=after > 0))
    ), False
