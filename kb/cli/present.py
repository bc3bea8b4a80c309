"""Sending an answer to a file, a pipe or the screen."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import duckdb
import typer

from genekb import output
from genekb.answer import Answer
from genekb.output import Format
from genekb.warehouse import Relation

if TYPE_CHECKING:
    from genekb.api.twin import Result, Twin
    from genekb.cli.screen import Screen


def show(
    answer: Answer,
    chosen: Format | None,
    file: Path | None,
    draw: Callable[["Screen"], None] | None = None,
) -> None:
    """Only results reach standard output. `draw` replaces the plain summary and table on screen."""
    table = answer.table if isinstance(answer.table, Relation) else duckdb.from_df(answer.table)
    chosen = chosen or (Format.TABLE if file is None and sys.stdout.isatty() else None)
    if file is None and chosen == Format.TABLE:
        from genekb.cli.screen import Screen

        screen = Screen()
        if draw:
            draw(screen)
        else:
            screen.say(*answer.summary)
            screen.relation(table)
        screen.note(*answer.notes)
    else:
        if file:
            output.save(table, file, chosen, answer.facts)
        for line in (*answer.summary, *answer.notes):
            print(line, file=sys.stderr)
        if not file:
            rendered = output.render(table, chosen or Format.TSV, answer.facts)
            with rendered.open("rb") as text, piping() as pipe:
                shutil.copyfileobj(text, pipe)
    if answer.failure:
        print(answer.failure, file=sys.stderr)
        raise typer.Exit(1)


@contextmanager
def piping() -> Iterator[BinaryIO]:
    """Standard output, whose reader may leave before the end."""
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # `| head` has had enough. That is no failed check, and Python must not flush again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(
    twin: "Twin[..., Result]",
    context: typer.Context,
    draw: Callable[["Screen", "Result"], None] | None = None,
) -> None:
    """Show the answer of a twin whose parameters are named as the command's are."""
    arguments = dict(context.params)
    chosen, file = arguments.pop("format"), arguments.pop("output")
    answer = twin.answer(**arguments)
    drawing = (lambda screen: draw(screen, answer)) if draw else None
    show(answer, chosen and Format(chosen), file and Path(file), drawing)
