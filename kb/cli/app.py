"""The `genekb` program: finds the command, and turns errors into messages and exit statuses."""

import atexit
import gc
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from genekb.cli.commands import COMMANDS, GROUPS

_TARGETS = {path: target for listed in COMMANDS.values() for path, target in listed.items()}
_HEADINGS = {path.split()[0]: heading for heading, listed in COMMANDS.items() for path in listed}


class CarefulCommand(TyperCommand):
    def invoke(self, ctx: Any) -> Any:
        from genekb.api.overwriting import check_outputs

        check_outputs(ctx.params)
        return super().invoke(ctx)


class LazyGroup(TyperGroup):
    """The program, or one of its groups of commands."""

    def list_commands(self, ctx: Any) -> list[str]:
        if self.name in GROUPS:
            return [path.split()[1] for path in _TARGETS if path.startswith(f"{self.name} ")]
        return list(_HEADINGS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        path = self._path(cmd_name)
        single = typer.Typer(add_completion=False, rich_markup_mode="markdown")
        if path in GROUPS:
            single = typer.Typer(add_completion=False, cls=LazyGroup, no_args_is_help=True)
            single.callback(help=GROUPS[path])(lambda: None)
        elif path in _TARGETS:
            module, function = _TARGETS[path].split(":")
            declared = getattr(import_module(f"genekb.cli.{module}"), function)
            single.command(cmd_name, cls=CarefulCommand)(declared)
        else:
            return None
        command: Any = typer.main.get_command(single)
        command.name, command.rich_help_panel = cmd_name, _HEADINGS.get(path)
        return command

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        typed = self._path(args[0])
        is_known = typed in _TARGETS or typed in GROUPS
        if not is_known and (meant := _similar_commands(typed)):
            ctx.fail(f"No such command {typed!r}. Did you mean {' or '.join(map(repr, meant))}?")
        return super().resolve_command(ctx, args)

    def _path(self, word: str) -> str:
        return f"{self.name} {word}" if self.name in GROUPS else word


def _similar_commands(typed: str) -> list[str]:
    """Those of that name in another group, else the closest spelling."""
    from difflib import get_close_matches

    elsewhere = [path for path in _TARGETS if path.split()[-1] == typed.split()[-1]]
    return elsewhere or get_close_matches(typed, [*_TARGETS, *GROUPS], n=1, cutoff=0.7)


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
    # A scheduler ends a job with SIGTERM. Unwinding removes its drafts and scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    # Every command has --db, and users write it before the command as readily as after.
    if arguments and arguments[0].split("=")[0] == "--db":
        taken = 1 if "=" in arguments[0] else 2
        arguments = arguments[taken:] + arguments[:taken]
    try:
        app(arguments, prog_name="genekb")
    except Exception as error:
        from genekb.cli.failures import explanation

        if (message := explanation(error)) is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(2)
