from typing import Annotated, Unpack

from genekb import releases, warehouse
from genekb.answers.answer import Answer
from genekb.commands import matrix_options, options, pipeline_options
from genekb.commands.command import command
from genekb.commands.signatures import _options as signature_options
from genekb.errors import GenekbError
from genekb.inputs.option import Option
from genekb.releases import pipelines


class _Options(
    matrix_options.Reading, pipeline_options.TwoPipelines, signature_options.Scoring, total=False
):
    pass


@command
def signature_impact(
    signature: signature_options.Signature,
    matrix: matrix_options.Matrix,
    *,
    old: Annotated[
        options.Release,
        Option("The release that made the matrix.", "RELEASE", ("--from",), needs="exons"),
    ],
    new: options.MoveTo = None,
    cutoff: signature_options.Cutoff = None,
    min_coverage: signature_options.MinCoverage = 0.5,
    counting: options.Counting = None,
    scale: matrix_options.Scale = None,
    repeats: matrix_options.Repeats = "apart",
    unit: pipeline_options.Unit = None,
    factors: pipeline_options.Factors = None,
    human_namesakes: options.HumanNamesakes = False,
    fetch: options.Fetch = False,
    nearest: options.Nearest = False,
    db: options.Db = None,
    **given: Unpack[_Options],
) -> Answer:
    """Forecast which samples a new release moves to another score or class.

    Example: `genekb signature impact my-pairs.toml fpkm.tsv --from gdc-v22 --to gdc`

    `attrs["genes"]` has the factor applied to each gene.
    """
    from genekb.inputs.expression import read_expression
    from genekb.inputs.versions import Version
    from genekb.scoring.sets import read_signature
    from genekb.signatures.impact import Forecast, impact

    con = warehouse.read(db)
    scoring, others = signature_options.apart(given)
    chosen, move = read_signature(con, signature, **scoring), releases.move(con, old, new)
    if move[0] == move[1] and new is None:
        raise GenekbError(
            f"{move[0]} is the latest loaded release, so there is no move to forecast. "
            "Name another with --to; `genekb build` loads newer ones."
        )
    counted, reading = pipeline_options.apart(others)
    how = pipelines.for_move(con, old, new, counting, **counted)
    expression = read_expression(
        con, matrix, release=move[0], repeats=repeats, scale=scale, **reading
    )
    version = Version("the matrix", expression, move[0], scale or expression.scale)
    forecast = impact(
        con, chosen, version, Forecast(move, how, unit, factors), cutoff, min_coverage
    )
    genes = forecast.genes.astype(object).where(forecast.genes.notna(), None).to_dict("records")
    facts = {**forecast.figures(), "genes": genes}
    return Answer(forecast.samples, list(forecast.summary()), forecast.notes, facts)
