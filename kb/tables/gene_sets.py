"""Named sets of genes."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from genekb.errors import GenekbError
from genekb.tables import words
from genekb.tables.genes import genes_of, has_genes, read_genes
from genekb.tables.grid import Grid
from genekb.tables.layout import Layout, find_layout
from genekb.tables.numbers import is_number
from genekb.tables.source import Choice, Source, is_source, open_grid, stem
from genekb.tables.table import Table
from genekb.tables.words import is_gene, share

_SET_COLUMNS = (
    *("gs_name", "set", "set_name", "gene_set", "signature", "signature_id", "signature_name"),
    *("pathway", "term", "list", "sets"),
)
_WEIGHT_COLUMNS = ("weight", "gene_weight", "coefficient", "coeff", "coef")
_SIGN_COLUMNS = (
    *("direction", "sign", "regulation", *_WEIGHT_COLUMNS, "logfc", "log2fc", "log2foldchange"),
)
_UP_OR_DOWN = re.compile(r"(up|down|dn)([ _-]?regulated)?", re.IGNORECASE)

Directions = dict[tuple[str, str], str | float]
"""By set and gene: a word such as up, or a weight."""


def read_gene_sets(
    source: "Source | Mapping[str, Iterable[str]] | Iterable[str]",
    *,
    column: Choice = None,
    set_column: Choice = None,
    sheet: Choice = None,
) -> dict[str, list[str]]:
    """Sets by name, each gene once in a set, in file order.

    The source is a GMT file, a table with a column of set names, or any gene list, which is one
    set named after its file.
    """
    return read_directed_sets(source, column=column, set_column=set_column, sheet=sheet)[0]


def read_directed_sets(
    source: "Source | Mapping[str, Iterable[str]] | Iterable[str]",
    *,
    column: Choice = None,
    set_column: Choice = None,
    sheet: Choice = None,
) -> tuple[dict[str, list[str]], Directions]:
    """As `read_gene_sets`, with what a column of directions says of each set's genes."""
    directions: Directions = {}
    if isinstance(source, Mapping):
        sets = {str(name): read_genes(list(genes)) for name, genes in source.items()}
    elif not is_source(source):
        sets = {"genes": read_genes(source)}
    else:
        with open_grid(source, sheet, has_genes) as grid:
            sets, directions = sets_of(grid, column, set_column, stem(source))
    return {name: list(dict.fromkeys(genes)) for name, genes in sets.items()}, directions


def sets_of(
    grid: Grid, column: Choice, set_column: Choice, name: str
) -> tuple[dict[str, list[str]], Directions]:
    """The sets of an open source, with any repeats. A plain list takes `name`."""
    if column is None and set_column is None and is_gmt(grid):
        return read_gmt(grid), {}
    return _read_listed(grid, column, set_column, name)


def gmt_rows(grid: Grid) -> Iterable[tuple[int, list[str]]]:
    for line, raw in grid.rows():
        cells = [cell.strip() for cell in raw]
        if any(cells) and not cells[0].startswith("#"):
            yield line, cells


def is_gmt(grid: Grid) -> bool:
    """Whether rows are a name, a description and genes, whatever the file is called."""
    if grid.names_columns:
        return False
    rows = [cells for _, cells in islice(gmt_rows(grid), 30) if any(cells[2:])]
    if not rows or words.GENE_HEADER.fullmatch(words.key(rows[0][0])):
        return False
    if ".gmt" in grid.name.rpartition("/")[2].lower():
        return True
    if any(map(words.is_header_word, rows[0][:3])) or share(is_number, [r[1] for r in rows]) > 0.5:
        return False
    members = [cell for row in rows for cell in row[2:50] if cell]
    is_unlike_genes = share(is_gene, [cell for row in rows for cell in row[:2]]) < 0.5
    is_ragged = len({sum(map(bool, row[2:])) for row in rows}) > 1
    has_links = any(row[1].lower().startswith("http") for row in rows)
    if share(str.isdecimal, members) > 0.9:
        return has_links or (is_ragged and is_unlike_genes)
    if has_links:
        return share(lambda cell: is_gene(cell) or words.is_symbol(cell), members) >= 0.8
    return share(is_gene, members) >= 0.8 and (is_unlike_genes or not rows[0][1])


def read_gmt(grid: Grid) -> dict[str, list[str]]:
    rows = list(gmt_rows(grid))
    while not any(rows[0][1][1:]):  # a title
        del rows[0]
    # Writers that leave out the description would otherwise cost each set its first gene.
    seconds = [cells[1] if len(cells) > 1 else "" for _, cells in rows]
    members = {cell for _, cells in rows for cell in cells[2:]} - {""}
    is_undescribed = all(
        (is_gene(second) or second.isdecimal()) and second not in words.MISSING and second != row[0]
        for second, (_, row) in zip(seconds, rows, strict=True)
    ) and any(second in members or words.LANDMARK.match(second) for second in seconds)
    sets: dict[str, list[str]] = {}
    for line, cells in rows:
        genes = [cell for cell in cells[1 if is_undescribed else 2 :] if cell]
        if not cells[0] or len(cells) == 1:
            raise GenekbError(
                f"{grid.place(line)} is not a gene set: a name, a description, then the genes, "
                "with the same separator as the other lines."
            )
        if sets.setdefault(cells[0], genes) != genes:
            raise GenekbError(f"{grid.place(line)} repeats the set name {cells[0]!r}. Rename one.")
    return sets


def _read_listed(
    grid: Grid, column: Choice, set_column: Choice, name: str
) -> tuple[dict[str, list[str]], Directions]:
    layout = find_layout(grid)
    signs = _sign_column(layout)
    has_others = signs or any(layout.find(other) is not None for other in _SET_COLUMNS)
    if len(layout.header) == 1 or (set_column is None and not has_others):
        return {name: genes_of(layout, column)}, {}
    table = Table(layout)
    named_by = table.find(*_SET_COLUMNS) if set_column is None else table.pick(set_column)
    set_names = words.spelled_alike(table[named_by]) if named_by else [name] * len(table)
    sets: dict[str, list[str]] = {}
    directions: Directions = {}
    rows = zip(set_names, table.genes(column), _directions(table, signs), strict=True)
    for row, (set_name, gene, direction) in enumerate(rows):
        if gene and set_name is None:
            raise GenekbError(f"{table.place(row)} has no set name for {gene}. Fill it in.")
        if gene and set_name and gene != "(Intercept)":  # as R lists a model's terms
            sets.setdefault(set_name, []).append(gene)
            if direction is not None:
                directions[set_name, gene] = direction
    return sets, directions


def _sign_column(layout: Layout) -> str | None:
    """The column that mostly says up or down, whatever its name; else one named for signs.

    Sets may be called up and down too, so a column named for signs is tried first.
    """
    named = [position for position in map(layout.find, _SIGN_COLUMNS) if position is not None]
    for position in (*named, *range(len(layout.columns))):
        if share(lambda cell: bool(_UP_OR_DOWN.fullmatch(cell)), layout.filled(position)) > 0.5:
            return layout.columns[position]
    return layout.columns[named[0]] if named else None


def _directions(table: Table, column: str | None) -> Sequence[str | float | None]:
    if column is None:
        return [None] * len(table)
    if _is_numeric(table, column):
        return table.numbers(column)
    weights = table.find(*_WEIGHT_COLUMNS)
    if weights is None or not _is_numeric(table, weights):
        return table[column]
    return [
        math.copysign(weight, 1 if word[0] in "uU" else -1)
        if weight and word and _UP_OR_DOWN.fullmatch(word)
        else word
        for word, weight in zip(table[column], table.numbers(weights), strict=True)
    ]


def _is_numeric(table: Table, column: str) -> bool:
    return all(map(is_number, filter(None, table[column])))
