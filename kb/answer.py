"""What every command computes, before the command line prints it or Python gets it as a frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from genekb.warehouse import Relation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Answer:
    """A table, and what a reader should know about it.

    Attributes:
        summary: The findings, in plain sentences.
        notes: Caveats: what was not assessed, dropped or assumed.
        facts: Headline figures by name. JSON and Parquet output hold these too.
        failure: Why a check that the user asked for failed; the exit status is then 1.
    """

    table: "Relation | pd.DataFrame"
    summary: Sequence[str] = ()
    notes: Sequence[str] = ()
    facts: Mapping[str, object] = field(default_factory=dict)
    failure: str | None = None
