"""A table that sorts, filters and pages in the browser.

The first page is plain HTML. All rows travel as JSON, a list a column, for static/table.js.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from markupsafe import Markup

from genekb.site.words import Style, heading

PAGE_ROWS = 25

_NON_FINITE = {"NaN": "null", "Infinity": "1e999"}
_STRING_OR_NON_FINITE = re.compile(r'"(?:[^"\\]|\\.)*"|NaN|Infinity')


class Column(NamedTuple):
    """What the template and the script need to know about a column."""

    name: str
    heading: str
    style: Style
    is_numeric: bool


@dataclass(frozen=True)
class Table:
    """Rows of plain values under their column names, shown in the order given.

    Attributes:
        name: Names the saved CSV file, and lets a `Count` choose among several tables.
        category: A column to filter by. A cell may hold several categories, as a list or as
            text such as "length, overlap".
        hides_last: Leaves the last column to the filters and the saved file.
        styles: How to write a column's numbers. Columns ending in `_id` are plain by default.
        headings: Headings for columns whose names do not read well in words.
        links: For some columns, the address that each row's cell leads to, or None.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    name: str = "table"
    category: str | None = None
    styles: Mapping[str, Style] = field(default_factory=dict)
    headings: Mapping[str, str] = field(default_factory=dict)
    links: Mapping[str, Sequence[str | None]] = field(default_factory=dict)
    hides_last: bool = False

    def __post_init__(self) -> None:
        if self.category is not None and self.category not in self.columns:
            raise ValueError(f"category {self.category!r} is not a column of {self.name!r}")
        if set(map(len, self.rows)) - {len(self.columns)}:
            raise ValueError(f"every row of {self.name!r} needs {len(self.columns)} values")

    def layout(self) -> list[Column]:
        """Each column's heading, number style and alignment."""
        return [
            Column(
                name,
                self.headings.get(name, heading(name)),
                self.styles.get(name, "plain" if name.endswith("_id") else "number"),
                self._is_numeric(index),
            )
            for index, name in enumerate(self.columns)
        ]

    def first_page(self) -> list[list[Any]]:
        """The first rows, exactly as the script will receive them."""
        rows: list[list[Any]] = json.loads(_to_json(list(self.rows[:PAGE_ROWS])))
        return rows

    def payload(self) -> Markup:
        """The whole table as JSON that is safe inside a script element."""
        settings = {
            "name": self.name,
            "category": self.category,
            "links": self.links,
            "pageRows": PAGE_ROWS,
            "columns": [column._asdict() for column in self.layout()],
        }
        values = ",".join(
            _to_json([row[index] for row in self.rows]) for index in range(len(self.columns))
        )
        return Markup(f"[{_to_json(settings)},[{values}]]".replace("<", r"\u003c"))

    def _is_numeric(self, index: int) -> bool:
        first = next((row[index] for row in self.rows if row[index] is not None), None)
        return type(json.loads(_to_json(first))) in (int, float) or isinstance(first, float)


def _plain(value: Any) -> Any:
    """JSON for what queries and arrays also return: decimals, NumPy values, dates."""
    if isinstance(value, Decimal):
        return float(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _to_json(values: object) -> str:
    """JSON has no NaN or infinity: the first is null, and 1e999 reads back as the second."""
    encoded = json.dumps(values, separators=(",", ":"), default=_plain)
    if "NaN" not in encoded and "Infinity" not in encoded:
        return encoded
    return _STRING_OR_NON_FINITE.sub(lambda found: _NON_FINITE.get(found[0], found[0]), encoded)
