"""Whether a small panel can stand in for the transcriptome."""

from collections.abc import Iterable
from typing import Unpack

from genekb import tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin
from genekb.expression import Reading, read_expression
from genekb.folders import FilePath
from genekb.methods.directed_sets import Direction
from genekb.methods.scale import Scale
from genekb.methods.stingscore import STABLE_GENES
from genekb.scoring import rank_based
from genekb.scoring.groups import read_groups
from genekb.scoring.panel import compare
from genekb.scoring.sets import Sets, read_sets


@Twin
def stability_panel(
    matrix: tables.Source,
    signatures: Sets,
    *,
    down: "tables.Source | Iterable[str] | None" = None,
    direction: Direction = "up",
    pair: bool = False,
    stable_genes: "tables.Source | Iterable[str] | None" = None,
    scale: Scale | None = None,
    groups: "tables.Source | None" = None,
    group_column: str | None = None,
    case: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Answer:
    """For each signature, how its stingscore agrees with its singscore in a transcriptome.

    With `groups`, also how well each of the two scores separates them.
    """
    con = warehouse.read(db)
    sets = read_sets(con, signatures, down=down, direction=direction, pair=pair)
    stable = STABLE_GENES if stable_genes is None else tables.read_typed_genes(stable_genes)
    scorer = rank_based.prepare(con, read_expression(con, matrix, **reading), sets, stable, scale)
    labels = None if groups is None else read_groups(groups, scorer.values.columns, group_column)
    found = compare(scorer, labels, case)
    if html:
        from genekb.site.score_reports import write_panel_report

        write_panel_report(html, found)
    return found
