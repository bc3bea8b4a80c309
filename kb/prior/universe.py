"""The genes that a prior ranks, and where users' names fall among them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genekb import prose
from genekb.errors import GenekbError
from genekb.warehouse import Connection, names

ABSENT = -1


class Gene(NamedTuple):
    """A name as written, with the current id and symbol of its gene if it has one."""

    input: str
    gene_id: str | None
    symbol: str | None

    @property
    def key(self) -> str:
        """What tells genes apart. Two Entrez ids stay two genes even where Ensembl has one."""
        return self.input if self.input.isdecimal() else self.gene_id or self.input.upper()


def resolve(con: Connection, typed: Iterable[str]) -> dict[str, Gene]:
    resolved = names.resolve(con, list(dict.fromkeys(typed)))
    return {row[0]: Gene(*row) for row in resolved.select("input, current_id, symbol").fetchall()}


@dataclass(frozen=True)
class Universe:
    """Genes in a fixed order, each under its `Gene.key`."""

    keys: Sequence[str]
    gene_ids: Sequence[str | None]
    symbols: Sequence[str | None]

    @classmethod
    def of(cls, genes: Iterable[Gene]) -> Self:
        distinct = {gene.key: gene for gene in genes if gene.input}
        gene_ids = [gene.gene_id for gene in distinct.values()]
        symbols = [gene.symbol or gene.input for gene in distinct.values()]
        return cls(list(distinct), gene_ids, symbols)

    def __len__(self) -> int:
        return len(self.keys)

    def locate(self, genes: Iterable[Gene]) -> NDArray[np.intp]:
        """Each gene's position, or ABSENT."""
        at = self._positions
        found = (at.get(gene.key, at.get(gene.gene_id or "", ABSENT)) for gene in genes)
        return np.fromiter(found, np.intp)

    def require_most(self, genes: Iterable[Gene], owner: str) -> None:
        """A figure from the few names that match would pass for one of them all."""
        named = [gene for gene in dict.fromkeys(genes) if gene.input]
        placed = zip(named, self.locate(named), strict=True)
        lost = [gene.input for gene, at in placed if at == ABSENT and not gene.gene_id]
        if 2 * len(lost) > len(named):
            raise GenekbError(
                f"{len(lost):,} of the {len(named):,} names of {owner} match no human gene: "
                f"{prose.series(lost, 3)}. Map probe ids to genes first, or choose a column of "
                "symbols, Ensembl or Entrez ids with --column."
            )

    def select(self, is_kept: NDArray[np.bool_]) -> Self:
        kept = is_kept.tolist()
        return type(self)(
            list(compress(self.keys, kept)),
            list(compress(self.gene_ids, kept)),
            list(compress(self.symbols, kept)),
        )

    def mask(self, positions: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which genes are among these positions."""
        return np.bincount(positions[positions != ABSENT], minlength=len(self)) > 0

    @cached_property
    def _positions(self) -> dict[str, int]:
        """A gene that no release holds can still be found by its symbol."""
        spellings = zip(self.gene_ids, self.symbols, strict=True)
        at = {gene_id or (symbol or "").upper(): i for i, (gene_id, symbol) in enumerate(spellings)}
        at.pop("", None)
        return at | {key: position for position, key in enumerate(self.keys)}
