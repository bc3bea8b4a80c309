"""The columns of a clinical sheet, as registries and clinicians spell them."""

import re
import unicodedata

from genekb import prose
from genekb.errors import GenekbError
from genekb.tables import Table
from genekb.tables.numbers import is_number
from genekb.tables.words import key

AGE_COLUMNS = (
    *("age", "age_at_diagnosis", "age_at_initial_pathologic_diagnosis", "age_at_index"),
    "diagnosis_age",
)
STAGE_COLUMNS = (
    *("stage", "tumor_stage", "tumour_stage", "pathologic_stage", "ajcc_pathologic_stage"),
    "ajcc_pathologic_tumor_stage",
)

_UNKNOWN = re.compile(r"\[.*\]|'?-+|\?|na|unknown|not (reported|available|applicable)", re.I)
_STAGE = re.compile(r"(?:[pc]? ?stage|st\.?|[pc])?[ _-]*(iv|i{1,3}|[0-4](?:\.0)?) ?([abc]\d?|s)?")
_UNSTAGED = re.compile(r"(stage)? ?x", re.I)
# Registries hide ages over 89, which could identify a patient.
_OLDEST = re.compile(r"> ?89|(>=|≥) ?90|90 ?(\+|(or|and) (older|over|above))", re.I)
_NUMERALS = {"1": "I", "2": "II", "3": "III", "4": "IV"}
_EVENTS = dict.fromkeys(("1", "true", "yes", "dead", "deceased", "died", "death", "event"), 1.0)
_EVENTS |= dict.fromkeys(("0", "false", "no", "alive", "living", "censored"), 0.0)
_SEXES = {"m": "male", "f": "female"}


def texts(sheet: Table, column: str) -> list[str | None]:
    """A column without placeholders such as [Not Available]."""
    return [None if not cell or _UNKNOWN.fullmatch(cell) else cell for cell in sheet[column]]


def numbers(sheet: Table, column: str) -> list[float | None]:
    known = [row if cell else None for row, cell in enumerate(texts(sheet, column))]
    return sheet.take(known).numbers(column)


def events(sheet: Table, column: str) -> list[float | None]:
    """1 or 0, from these numbers, from words such as Dead and Alive, or from `1:DECEASED`."""
    flags = []
    for row, cell in enumerate(texts(sheet, column)):
        spelled = re.sub(r":.*|[.,]0+$", "", cell or "").casefold()
        if cell and spelled not in _EVENTS:
            raise GenekbError(
                f"{sheet.place(row)}, column {column!r}: {cell!r} is neither an event nor a "
                "censoring. Write 1 (or dead) for an event, and 0 (or alive) otherwise."
            )
        flags.append(_EVENTS.get(spelled))
    return flags


def is_stage(column: str) -> bool:
    return key(column) in map(key, STAGE_COLUMNS)


def stage(written: str) -> tuple[str, str] | None:
    """The stage and its substage: I and B for `Stage IB`, `ib`, `1b` or `Ⅰb`."""
    found = _STAGE.fullmatch(unicodedata.normalize("NFKC", written).strip().casefold())
    if not found:
        return None
    numeral = found[1].removesuffix(".0")
    return _NUMERALS.get(numeral, numeral.upper()), (found[2] or "").upper()


def hidden_ages(sheet: Table, column: str) -> list[bool]:
    """The rows that give an age only as over 89."""
    return [bool(_OLDEST.fullmatch(cell)) for cell in sheet.text(column)]


def covariate(sheet: Table, column: str) -> list[float | None] | list[str | None]:
    """Numbers, or else categories in one spelling. Stages are categories, without substages.

    Among numbers, `>89` counts as 90.
    """
    cells = texts(sheet, column)
    filled = [cell for cell in cells if cell]
    if is_stage(column):
        stages = {cell: stage(cell) for cell in filled if not _UNSTAGED.fullmatch(cell)}
        if strange := [cell for cell, found in stages.items() if not found]:
            raise GenekbError(
                f"{sheet.name}, column {column!r}: {prose.series(strange, 4)} cannot be read as a "
                "stage. Write I to IV or 1 to 4, or leave the cell empty."
            )
        major = {cell: found[0] for cell, found in stages.items() if found}
        return [major.get(cell or "") for cell in cells]
    if 2 * sum(map(is_number, filled)) > len(filled):
        hidden = hidden_ages(sheet, column)
        exact = sheet.take([None if is_hidden else row for row, is_hidden in enumerate(hidden)])
        values = zip(numbers(exact, column), hidden, strict=True)
        return [90 if is_hidden else value for value, is_hidden in values]
    spellings = _SEXES if key(column) in ("sex", "gender") else {}
    return [cell and spellings.get(cell.casefold(), cell.casefold()) for cell in cells]


def matches(sheet: Table, condition: str) -> list[bool]:
    """The rows that meet `column=value,value`. Stage I takes in IA and IB, however spelled."""
    name, equals, listed = condition.partition("=")
    if not equals or not listed.strip():
        raise GenekbError(f"Write a condition as COLUMN=VALUE, such as stage=I, not {condition!r}.")
    column = sheet.pick(name.strip())

    def spelling(cell: str) -> tuple[str, str]:
        return (is_stage(column) and stage(cell)) or (cell.strip().casefold(), "")

    wanted = [spelling(value) for value in listed.split(",")]
    cells = sheet.text(column)
    met = [
        any(value == own and part.startswith(sub) for value, sub in wanted)
        for own, part in map(spelling, cells)
    ]
    if not any(met):
        held = prose.series(sorted(set(cells) - {""}))
        raise GenekbError(f"No sample has {condition}. The column {column!r} holds {held}.")
    return met
