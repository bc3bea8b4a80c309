"""Values and column names as a reader sees them."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

NOT_ASSESSED = "not assessed"
FPKM_FACTOR = (
    "The FPKM factor is the count factor times the old length over the new, and assumes equal "
    "counts where the count is not assessed. Length is left out for pipelines such as Salmon, "
    "which do not divide by exonic length."
)

Style = Literal["number", "plain", "percent", "change", "factor"]
"""How a number is written: 12,345; 12345; 0.125 as 12.5%, as +12.5% or as ×0.125."""

_SPELLINGS = {
    word.lower(): word
    for word in (
        *("AUC", "AUROC", "CI", "CPM", "Ct", "DE", "Ensembl", "Entrez", "FDR", "FPKM", "GENCODE"),
        *("geNorm", "ID", "log2FC", "MAD", "PubMed", "ROC", "RPKM", "SD", "TMM", "TPM", "VST"),
    )
}
# Browsers round the shortest decimal form half up; so must a page that they will redraw.
_THREE_DIGITS = Context(prec=3, rounding=ROUND_HALF_UP)


def heading(column: str) -> str:
    """A column's name in words: `fpkm_factor` is "FPKM factor". Other names are left alone."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", column):
        return column
    first, *rest = column.split("_")
    words = [_SPELLINGS.get(word, word) for word in rest]
    return " ".join([_SPELLINGS.get(first, first.capitalize()), *words])


def without_folders(origin: str) -> str:
    """Where a source came from, without the folders, which may name other people's projects."""
    return re.sub(r"(?:^|(?<=[;,] ))[^;]*[/\\]", "", origin)


def at_least(count: int) -> str | None:
    """A count of what could be seen only in part. Having seen none tells nothing."""
    return f"≥ {count:,}" if count else None


def is_missing(value: object) -> bool:
    """Whether a value is None or NaN."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def number(value: float, style: Style = "number") -> str:
    """Whole numbers in full, others to three significant digits, with a real minus sign.

    static/table.js writes the later pages of a table by the same rule.
    """
    if style == "plain":
        return str(value).removesuffix(".0")
    if style == "factor" and value == math.inf:
        return "from zero"
    sign = "−" if value < 0 else "+" if value > 0 and style == "change" else ""
    if style in ("percent", "change"):
        return f"{sign}{_digits(abs(value) * 100)}%"
    return f"{'×' if style == 'factor' else ''}{sign}{_digits(abs(value))}"


def _digits(size: float) -> str:
    if math.isinf(size):
        return "∞"
    exact = Decimal(str(size))
    if size < 1e15 and (size >= 100 or size == int(size)):
        return f"{exact.to_integral_value(ROUND_HALF_UP):,.0f}"
    rounded = _THREE_DIGITS.plus(exact)
    if 0.001 <= size < 100:
        return f"{rounded:.{2 - rounded.adjusted()}f}"
    return f"{rounded:.2e}".replace("-", "−")


def text(value: object, style: Style = "number") -> str:
    """Any plain value in words. An empty list is "none", which differs from "not assessed"."""
    if type(value) is int and style == "number" and 0 <= value < 10**15:  # by far the commonest
        return f"{value:,}"
    if is_missing(value):
        return NOT_ASSESSED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return number(value, style)
    if isinstance(value, list | tuple):
        return ", ".join(text(item, style) for item in value) or "none"
    return str(value)
