"""Options that may be given several times."""

from typing import Any

from genekb.errors import GenekbError
from genekb.tables.source import is_source


def several(given: Any) -> list[Any]:
    """None, one name, file or frame, or a collection of them, as a list."""
    return [] if given is None else [given] if is_source(given) else list(given)


def for_each(matrices: int, **options: Any) -> list[dict[str, Any]]:
    """Each matrix's options, from options given once for all of them or once for each."""
    columns = {}
    for option, given in options.items():
        values = several(given) or [None]
        if len(values) not in (1, matrices):
            raise GenekbError(
                f"Give --{option.replace('_', '-')} once, or once for each of the {matrices} "
                "matrices in turn."
            )
        columns[option] = values if values[1:] else values * matrices
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
