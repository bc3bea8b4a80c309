"""The `genekb` program: finds the command, and turns errors into messages and exit statuses."""

import atexit
import gc
import logging
import re
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from genekb import commands
from genekb.cli.signals import ending_on_signals

GROUPS = {
    "stability": "Rank genes by stability, and check references on your own data.",
    "prior": "Tell specific hits from generic ones.",
    "signature": "Compare, discover and validate signatures, and forecast their calls.",
    "ingest": "Load one source, or a file of your own.",
}


def _as_typed(function: str) -> str:
    """`ingest_gene_sets` is typed as `ingest gene-sets`."""
    typed = function.replace("_", "-")
    return typed.replace("-", " ", 1) if typed.split("-")[0] in GROUPS else typed


FUNCTION_OF = {_as_typed(function): function for function in commands.SUBJECT_OF}
_HEADINGS = {
    path.split()[0]: commands.SUBJECTS[commands.SUBJECT_OF[function]]
    for path, function in FUNCTION_OF.items()
}


class LazyGroup(TyperGroup):
    """The program, or one of its groups of commands."""

    def list_commands(self, ctx: Any) -> list[str]:
        if self.name in GROUPS:
            return [path.split()[1] for path in FUNCTION_OF if path.startswith(f"{self.name} ")]
        return list(_HEADINGS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        path = self._path(cmd_name)
        single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        if path in GROUPS:
            single = typer.Typer(add_completion=False, cls=LazyGroup, no_args_is_help=True)
            single.callback(help=GROUPS[path])(lambda: None)
        elif path in FUNCTION_OF:
            from genekb.cli.translation import for_typer

            single.command(cmd_name)(for_typer(commands.load(FUNCTION_OF[path])))
        else:
            return None
        command: Any = typer.main.get_command(single)
        command.name, command.rich_help_panel = cmd_name, _HEADINGS.get(path)
        return command

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        typed = self._path(args[0])
        is_known = typed in FUNCTION_OF or typed in GROUPS
        if not is_known and (meant := _similar_commands(typed)):
            ctx.fail(f"No such command {typed!r}. Did you mean {' or '.join(map(repr, meant))}?")
        return super().resolve_command(ctx, args)

    def _path(self, word: str) -> str:
        return f"{self.name} {word}" if self.name in GROUPS else word


def _similar_commands(typed: str) -> list[str]:
    """Those of that name in another group, else the closest spelling."""
    from difflib import get_close_matches

    elsewhere = [path for path in FUNCTION_OF if path.split()[-1] == typed.split()[-1]]
    return elsewhere or get_close_matches(typed, [*FUNCTION_OF, *GROUPS], n=1, cutoff=0.7)


app = typer.Typer(
    cls=LazyGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"genekb {version('genekb')}")
        raise typer.Exit


@app.callback()
def program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """How far a gene or signature can be trusted. Try: genekb gene TP53"""


def main() -> None:
    # A command is short and makes few cycles. Looking for them, above all at exit, took a tenth of
    # a look-up's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    with ending_on_signals():
        run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    # Every command has --db, and users write it before the command as readily as after.
    if arguments and arguments[0].split("=")[0] == "--db":
        taken = 1 if "=" in arguments[0] else 2
        arguments = arguments[taken:] + arguments[:taken]
    if arguments[:1] == ["sql"]:  # a query that opens with a comment is no option
        arguments = [re.sub(r"^(?=--(\s|[^=]*\n))", " ", argument) for argument in arguments]
    logging.getLogger("genekb").setLevel(logging.INFO)
    logging.lastResort.setLevel(logging.INFO)  # type: ignore[union-attr]
    try:
        app(arguments, prog_name="genekb")
    except Exception as error:
        from genekb.cli.failures import explanation

        if (message := explanation(error)) is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(2)
