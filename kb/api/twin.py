"""One function serves both front doors: the command line takes its answer, Python a frame."""

from collections.abc import Callable
from enum import StrEnum
from functools import update_wrapper
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar

from genekb.answer import Answer
from genekb.api.overwriting import check_outputs
from genekb.errors import GenekbError
from genekb.warehouse import Relation

if TYPE_CHECKING:
    import pandas as pd

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", bound=Answer)
Choice = TypeVar("Choice", bound=StrEnum)


class Twin(Generic[Arguments, Result]):
    """Calling it gives a frame; `.answer(...)` gives the same without importing pandas."""

    def __init__(self, answer: Callable[Arguments, Result]) -> None:
        update_wrapper(self, answer)
        self.answer = answer

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> "pd.DataFrame":
        check_outputs({**kwargs, **{str(place): given for place, given in enumerate(args)}})
        answer = self.answer(*args, **kwargs)
        frame = answer.table.df() if isinstance(answer.table, Relation) else answer.table
        frame.attrs.update(summary=list(answer.summary), notes=list(answer.notes))
        frame.attrs.update(answer.facts.items(), failure=answer.failure)
        return frame


def choice(options: type[Choice], typed: str) -> Choice:
    """Python callers pass plain strings where the command line offers a list."""
    if typed not in set(options):
        raise GenekbError(f"Choose one of {', '.join(options)}, not {typed}.")
    return options(typed)
