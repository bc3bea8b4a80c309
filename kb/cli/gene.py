"""`genekb gene`."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genekb import api
from genekb.cli.options import Db, Format, Output
from genekb.cli.present import show

if TYPE_CHECKING:
    from genekb.card import Cards
    from genekb.cli.screen import Screen


def gene(
    names: Annotated[list[str], Argument(metavar="NAME...", help="Symbols, old or new, or ids.")],
    release: Annotated[
        str | None, Option(help="The release that the symbols come from, where they are old.")
    ] = None,
    db: Db = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show a gene's card: how far it can be trusted, and its history.

    Example: `genekb gene TP53 PRC1`
    """
    answer = api.gene.answer(*names, release=release, db=db)
    show(answer, format, output, lambda screen: _draw(screen, answer))


def _draw(screen: "Screen", answer: "Cards") -> None:
    for card in answer.cards:
        screen.heading(card.title())
        for kind, sentences in card.evidence().items():
            screen.say(f"{kind}: {' '.join(sentences)}")
        forecast = ["count ×", "FPKM ×"] * any(row.count_factor is not None for row in card.history)
        columns = ["release", "symbol", "biotype", "length", "shared", "with", *forecast]
        screen.table(columns, (era[: len(columns)] for era in _eras(card.history)))


def _eras(history: list[SimpleNamespace]) -> Iterator[list[object]]:
    """One row for each run of releases that left the gene as it was, with the step into it."""
    runs: list[list[SimpleNamespace]] = []
    for row in history:
        is_still = row.in_history and row.count_factor in (1, None)
        if runs and is_still and runs[-1][0].in_history and _form(row) == _form(runs[-1][0]):
            runs[-1].append(row)
        else:
            runs.append([row])
    for first, *rest in runs:
        factors = [first.count_factor, first.fpkm_factor] if first.previous_release else ["", ""]
        yield [first.release + (f"–{rest[-1].release}" if rest else ""), *_form(first), *factors]


def _form(row: SimpleNamespace) -> list[object]:
    biotype = None if row.is_biotype_borrowed else row.biotype
    partners = row.partner_names or ""
    return [row.symbol or "", biotype, row.exonic_length, row.stranded_shared_bases, partners]
