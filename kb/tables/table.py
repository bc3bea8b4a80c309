"""Which cells of a table name its genes.

There is one rule: the genes are the column, or the header, whose values resolve best against the
warehouse's names. Where two are close, a heading such as `gene` decides, or else the user must.
"""

import re
from collections.abc import Callable, Collection
from functools import cache, cached_property
from itertools import chain, compress
from typing import Unpack

from genekb.errors import GenekbError
from genekb.tables.cells import NO_NAME, Choice, listing, pick_position, refuse_unused, share
from genekb.tables.columns import Choices, Columns
from genekb.tables.context import KINDS, gene_share, kind_of, look_up, resolved_share
from genekb.tables.grid import Grid
from genekb.tables.numbers import is_number
from genekb.tables.source import Source, open_grids

# Shares of resolved names: that of chance, that of a list of genes, and a gap too small to call.
_CHANCE, _MOSTLY, _CLOSE = 0.25, 0.5, 0.2
Test = Callable[[Grid], object]


class Table(Columns):
    """A user's table."""

    def genes(self, choice: Choice = None) -> list[str | None]:
        """Each row's gene. Where the gene column has a gap, the next most exact one fills it."""
        first, *others = columns = tuple(self.gene_columns(choice))
        if columns not in self._names:
            names = list(map(_name, self.text(first)))
            for cells in (self.text(column) for column in others if not all(names)):
                names = [name or _name(cell) for name, cell in zip(names, cells, strict=True)]
            self._names[columns] = names
        return self._names[columns]

    def gene_column(self, choice: Choice = None) -> str:
        """The column that names the genes most exactly, unless the user chose one."""
        return self.gene_columns(choice)[0]

    def gene_columns(self, choice: Choice = None) -> list[str]:
        if (choice := choice or self.choices.get("column")) is not None:
            return [self.pick(choice)]
        if len(self.gene_lists) == 1:
            return self.gene_lists[0]
        rivals = listing([columns[0] for columns in self.gene_lists] or self.columns)
        problem = "several columns of genes:" if self.gene_lists else "no column of genes among"
        option = "choose it with --column" if "column" in self.choices else "delete the others"
        raise GenekbError(
            f"{self.name} has {problem} {rivals}. Head only the right one `gene`, or {option}."
        )

    @cached_property
    def gene_lists(self) -> list[list[str]]:
        """For each different list of genes, the columns that name them, the most exact first."""
        headed = [column for column in self._candidates if column in self.headed("gene")]
        if len(self.columns) == 1 or self._candidates == headed[:1] != []:
            return [headed or self.columns]
        score = {column: resolved_share(self.glimpse(column)) for column in self._meanings}
        usable = [column for column in score if column in headed or score[column] >= _CHANCE]
        usable = [c for c in usable if kind_of(self.glimpse(c)) != "transcript ids"] or usable
        least = min(max(score.values(), default=0) - _CLOSE, _MOSTLY) if not headed else _MOSTLY
        best = [column for column in usable if score[column] >= least] or headed or usable
        fullest = max((len(self.glimpse(column)) for column in best), default=0)

        def rank(column: str) -> tuple[bool, bool, int, bool]:
            cells = self.glimpse(column)
            has_gaps, kind = len(cells) < 0.8 * fullest, KINDS.index(kind_of(cells))
            return column not in best, has_gaps, kind, column in self.headed("symbol")

        # A probe without a gene keeps its row, under its own id.
        probes = [c for c in self._candidates[:1] if c in self.labels and c not in usable]
        leaders = [c for c in best if c in headed] or [c for c in best if c in self.labels] or best
        lists: list[list[str]] = []
        for leader in leaders:
            if not any(leader in columns for columns in lists):
                alike = [column for column in usable if self._agree(leader, column)]
                lists.append(sorted(alike or [leader], key=rank) + probes)
        return lists or [[column] for column in self._row_names()[:1]]

    @cached_property
    def _candidates(self) -> list[str]:
        """Counts would pass for Entrez ids, so numbers need a heading of genes."""
        headed = self.headed("gene")
        barred = self.headed("annotation", "coordinate", "other_names", *["sample"] * bool(headed))
        columns = headed if self.format.declares("gene") else self.columns
        entrez = [c for c in headed if "hgnc" not in c.lower() and self._is_whole(c)]
        named = (column for column in columns if column in entrez or not self.is_numeric(column))
        return [column for column in named if column not in barred and self.glimpse(column)]

    @cached_property
    def labels(self) -> list[str]:
        """The columns whose headings, or lack of one, say that they name the rows."""
        return [*self.headed("row_name", "probe"), *self.matching("") * self.has_header]

    def _is_whole(self, column: str) -> bool:
        return kind_of(self.glimpse(column)) == "Entrez ids"

    def _row_names(self) -> list[str]:
        """For when nothing resolves: probes, another species, or Entrez ids with no heading."""
        first = self.columns[0]
        is_label = first in self.labels or not self.has_header
        if is_label and self._is_whole(first) and not self.counts_rows(first):
            return [first]
        names = [c for c in self._candidates if c in self.labels] or self._candidates[:1]
        is_prose = any(share(lambda cell: " " in cell, self.glimpse(c)) >= 0.5 for c in names[:1])
        return [] if is_prose or first in self.headed("sample") else names

    def _agree(self, leader: str, column: str) -> bool:
        """Whether two columns name the same genes, as far as can be told."""
        ours, theirs = self._meanings[leader], self._meanings[column]
        same = [a == b for a, b in zip(ours, theirs, strict=True) if a and b]
        return 2 * sum(same) >= len(same)

    @cached_property
    def _meanings(self) -> dict[str, list[str | None]]:
        """Each glimpsed cell's gene. An id that the warehouse lacks cannot be compared."""
        cells = {column: self.glimpse(column, with_gaps=True) for column in self._candidates}
        found = look_up(chain(*cells.values()))
        return {column: [found[cell].gene_id for cell in held] for column, held in cells.items()}

    def counts_rows(self, column: str) -> bool:
        cells = self.take(range(min(20, len(self)))).text(column)
        runs = ([str(start + step) for step in range(len(cells))] for start in (0, 1))
        return len(cells) > 3 and cells in runs

    @cached_property
    def numeric_columns(self) -> list[str]:
        """Those with a number, or with a name and no values, that do not label the rows."""
        first, remarks = self.columns[0], self.headed("remark", "other_names") + self.matching("")
        is_label = first in self.labels or (self.is_numeric(first) and self.counts_rows(first))
        barred = {*self.headed("gene", "ignored"), *[first] * is_label}
        held = ((c, self.glimpse(c)) for c in self.columns if c not in barred)
        return [c for c, cells in held if any(map(is_number, cells)) or not (cells or c in remarks)]

    def sample_columns(self) -> list[str]:
        """With genes in rows: the columns of measurements."""
        has_locus = bool(self.matching("chr|chrom.*|seqnames?|strand"))  # else `start` is a time
        barred = {*self.headed("annotation", *["coordinate"] * has_locus), *self.gene_columns()}
        barred.update(*self.gene_lists)
        return self.headed("samples") or [c for c in self.numeric_columns if c not in barred]

    def genes_across(self) -> dict[str, str]:
        """With samples in rows: each gene's column and name. GC is a gene, and age is none."""
        described = self.headed("sample", "group", "covariate", "annotation")
        barred = {c for c in described if not c.isupper() or look_up([c])[c].weight < 1}
        return {c: self.header[self.position(c)] for c in self.numeric_columns if c not in barred}

    def has_genes_across(self) -> bool:
        """Whether samples are in rows, with a gene at the top of each column of numbers."""
        is_headed = self.headed("gene") or self.matching("probe.*|idref")
        is_told = self.format.declares("gene") or self.grid.assay or self.choices.get("column")
        if is_headed or is_told or not self.has_header:
            return False
        names = list(filter(None, self.genes_across().values()))
        names = names[:: 1 + len(names) // 200]
        down = max((resolved_share(self.glimpse(c)) for c in self._candidates), default=0)
        across = resolved_share(names)
        if kind_of(names) == "Entrez ids":  # or numbered samples
            across = across / 2 if self._candidates and "1" not in names[:2] else 0
        if self.headed("sample") and down < _MOSTLY:  # but Xena heads its genes `sample`
            return across >= _CHANCE or gene_share(names) > 0.5
        if min(down, across) >= _MOSTLY and abs(across - down) < _CLOSE:
            raise GenekbError(
                f"{self.name} has genes both down its rows and in its header ({listing(names, 3)})"
                ". If the rows are the genes, head them `gene`; else give --samples-in-rows."
            )
        return across >= max(down + _CLOSE, _CHANCE)

    def stacking_columns(self, skipped: Collection[str] = ()) -> list[str]:
        """The columns that tell a repeated gene's rows apart, as where tables were stacked."""
        probes = [self.text(c) for c in self.headed("probe") if not self.is_numeric(c)]
        genes = self.genes()

        @cache
        def repeats(*columns: str) -> int:
            rows = zip(genes, *probes, *map(self.text, columns), strict=True)
            return len(genes) - genes.count(None) - len(set(compress(rows, genes)))

        if repeats() < min(3, len(self) / 5):
            return []
        barred, groups = {*skipped, *self.gene_columns()}, self.headed("group", "contrast")
        texts = [c for c in self.columns if c in groups or not self.is_numeric(c)]
        few = [c for c in texts if c not in barred and 2 * len(set(self.text(c))) <= len(self)]
        chosen: list[str] = []
        for column in sorted(few, key=repeats):
            chosen += [column] * (repeats(*chosen, column) < repeats(*chosen))
        return sorted(chosen, key=self.position) if repeats(*chosen) <= repeats() / 10 else []

    def where_genes(self) -> str:
        column = self.gene_column()
        return f"in column {column if column.isdecimal() else repr(column)}"


def _name(cell: str) -> str | None:
    """pandas writes Entrez ids as 7157.0, and cBioPortal a missing one as 0."""
    name = cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell
    return None if name in NO_NAME or name == "0" else name


def _has_genes(grid: Grid) -> bool:
    """Whether a sheet plainly holds genes: one to a cell, unlike the results of enrichment."""
    table = Table(grid)
    firsts = [columns[0] for columns in table.gene_lists]
    plain = [c for c in firsts if share(re.compile("[;,/]").search, table.glimpse(c)) < 0.5]
    named = (c in table.headed("gene") or gene_share(table.glimpse(c)) > 0.5 for c in plain)
    return table.has_genes_across() or any(named)


def open_grid(source: Source, choices: Choices, suits: Test = _has_genes) -> Grid:
    """Open a source. Of several sheets, take a machine's results, else the one that suits."""

    def passes(test: Test, title: str) -> object:
        try:
            return test(grids[title])
        except GenekbError:
            return False

    grids, choice = open_grids(source), choices.get("sheet")
    if (titles := list(grids)) == [""]:
        refuse_unused(f"{grids[''].name} is no workbook", sheet=choice)
    elif choice is not None:
        titles = [titles[pick_position(titles, choice, str(source), "sheet")]]
    elif titles[1:]:
        results = [t for t in titles if passes(lambda grid: Table(grid).format.sheet, t) == t]
        titles = results or [title for title in titles if passes(suits, title)] or titles
    if titles[1:]:
        advice = "Choose one with --sheet" if "sheet" in choices else "Save the right one by itself"
        raise GenekbError(f"{source} has several sheets: {listing(titles)}. {advice}.")
    return grids[titles[0]]


def read_table(source: Source, **choices: Unpack[Choices]) -> Table:
    """Read any table. Of a workbook's sheets, the only one with genes needs no `sheet`."""
    return Table(open_grid(source, choices), **choices)
