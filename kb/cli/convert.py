"""`genekb convert` and `genekb comparable`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from typer import Argument, Option

from genekb import api
from genekb import output as outputs
from genekb.answer import Answer
from genekb.cli import options
from genekb.cli.present import piping, show
from genekb.conversion.collisions import Rule
from genekb.conversion.convert import Converted
from genekb.conversion.plan import Spelling
from genekb.conversion.rescaling import Unit
from genekb.errors import GenekbError
from genekb.folders import scratch_folder
from genekb.output import Format
from genekb.warehouse import Relation

if TYPE_CHECKING:
    from genekb.cli.screen import Screen


def convert(
    file: Annotated[str, Argument(help="A list, GMT, table or matrix; - reads a pipe.")],
    to: Annotated[str, Option(metavar="RELEASE", help="The release whose names to write.")],
    from_: Annotated[
        str | None,
        Option("--from", metavar="RELEASE", help="The file's release: it settles old symbols."),
    ] = None,
    names: Annotated[
        Spelling | None, Option(help="The names to write; else the kind that the file has.")
    ] = None,
    collisions: Annotated[
        Rule, Option(help="What to do where different names become one.")
    ] = Rule.STOP,
    rescale: Annotated[
        Unit | None,
        Option(case_sensitive=False, help="Rescale values by the change in length. Needs --from."),
    ] = None,
    log: Annotated[Path | None, Option(help="Write the list of changes to this file.")] = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Move a list, GMT or matrix to another release's ids or symbols, losing no row.

    Example: `genekb convert counts.tsv --to v44 -o counts.v44.tsv --log changes.tsv`
    """
    _check_writable(output)
    converted = api.convert.answer(
        file,
        to,
        from_=from_,
        names=names,
        collisions=collisions,
        rescale=rescale,
        log=log,
        column=column,
        sheet=sheet,
        db=db,
    )
    kind = outputs.kind_of(output, format) if output else format or Format.TSV
    if not output and (format == Format.TABLE or (not format and sys.stdout.isatty())):
        _preview(converted)
    elif converted.text.can_be(kind):
        _write(converted, kind, output)
    else:
        show(converted, format, output)


def _check_writable(output: Path | None) -> None:
    if output and output.suffix.lower() in (".h5ad", ".xls"):
        raise GenekbError(f"genekb cannot write {output.suffix}. Write .tsv, .parquet or .xlsx.")


def _preview(converted: Converted) -> None:
    """On a screen the changes say more than the numbers would."""
    changes = converted.log.select("input, output, outcome")
    notes = [*converted.notes, "These are the changes. -o FILE writes the converted file."]
    show(Answer(changes, converted.summary, notes), Format.TABLE, None)


def _write(converted: Converted, kind: str, output: Path | None) -> None:
    if output:
        with (rendered := scratch_folder() / "output").open("wb") as stream:
            converted.text.write(stream, kind)
        outputs.put(rendered, output)
    print(*converted.summary, *converted.notes, sep="\n", file=sys.stderr)
    if not output:
        with piping() as pipe:
            converted.text.write(pipe, kind)


def comparable(
    releases: Annotated[list[str], Argument(help="Two or more releases.")],
    tolerance: options.Tolerance = 0,
    counting: options.Counting = None,
    genes: options.Genes = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """List the genes that can be compared across releases, and why the others cannot.

    Example: `genekb comparable gdc gtex-v8 10x-2024-A --counting unstranded -o genes.tsv`
    """
    answer = api.comparable.answer(
        *releases,
        tolerance=tolerance,
        counting=counting,
        genes=genes,
        column=column,
        sheet=sheet,
        db=db,
    )
    show(answer, format, output, lambda screen: _draw_comparable(screen, answer))


def _draw_comparable(screen: "Screen", answer: Answer) -> None:
    """A column of ids for each release would not fit."""
    table = cast(Relation, answer.table)
    name = "coalesce(symbol, input)" if "input" in table.columns else "symbol"
    screen.say(*answer.summary)
    screen.relation(
        table.select(f"gene_id, {name} as symbol, is_comparable, reason, shortest, longest")
    )
    screen.say("-o FILE also gives each gene's id in each release.", style="dim")
