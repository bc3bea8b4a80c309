"""How often each gene recurs in one condition's studies, beside its prior.

Recurrent genes with a low prior are the ones specific to the condition. There is no test
(Crow et al. 2019, doi:10.1073/pnas.1802973116).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genekb import prose
from genekb.errors import GenekbError
from genekb.prior.build import Studies
from genekb.prior.loaded import NOT_ASSESSED, NOT_SEEN, Prior, surprise_order
from genekb.prior.universe import ABSENT

_RECURRENT = {
    "surprising": " and specific",
    NOT_SEEN: ", and too weakly expressed in most tissues for the prior to judge",
    "generic": " and generic",
}


class Recurrent(NamedTuple):
    """`held_out_prior` is rebuilt without the condition's studies, and gives the verdict."""

    gene_id: str | None
    symbol: str | None
    recurrence: int
    prior: float | None
    held_out_prior: float | None
    verdict: str
    is_sex_linked: bool | None


@dataclass(frozen=True)
class Recurrence:
    """`genes` run from the most recurrent, and then from the most surprising."""

    genes: list[Recurrent]
    study_names: list[str]

    def summary(self) -> list[str]:
        total = len(self.study_names)
        half = max(2, -(-total // 2))
        often = [gene for gene in self.genes if gene.recurrence >= half]
        said = [
            f"Of {prose.count(len(self.genes), 'gene')} that are hits in these {total:,} studies "
            f"({prose.series(self.study_names, 13)}), {len(often):,} recur in {half} or more."
        ]
        for kind, word in _RECURRENT.items():
            if named := [f"{g.symbol} ({g.recurrence})" for g in often if g.verdict == kind]:
                said.append(f"Recurrent{word}: {prose.series(named)}.")
        return said


def chosen_studies(prior: Prior, named: Sequence[str], matching: str | None) -> list[int]:
    """The positions of the studies with these names, or described by all these words."""
    if not (named or matching):
        return []
    rows = prior.required_studies().rows
    at = {row.study.upper(): position for position, row in enumerate(rows)}
    if unknown := [name for name in named if name.upper() not in at]:
        raise GenekbError(
            f"{prior.name} has no study {prose.series(unknown)}. `genekb sql 'from de_study'` "
            "lists its studies."
        )
    chosen = {at[name.upper()] for name in named}
    if words := (matching or "").casefold().split():
        texts = (" ".join(filter(None, [r.study, r.title, r.condition, r.baseline])) for r in rows)
        found = {at for at, text in enumerate(texts) if all(w in text.casefold() for w in words)}
        if not found:
            raise GenekbError(f"No study of {prior.name} mentions {matching}. Try fewer words.")
        chosen |= found
    return sorted(chosen)


def described(prior: Prior, chosen: Sequence[int]) -> list[str]:
    """What these studies are of, since words can match a study of something else."""
    rows = [prior.studies.rows[at] for at in chosen]
    said = [row.label() for row in rows if row.condition]
    return [f"Counted: {prose.series(said, 13)}. --study picks among them."] if said else []


def recurrence(prior: Prior, chosen: Sequence[int], own: Studies) -> Recurrence:
    """Count hits in some of the prior's studies and in the user's own.

    The first are held out, or a well-studied condition would make its own genes look generic.
    """
    names = [prior.studies.rows[at].study for at in chosen] + [one.label for one in own.contrasts]
    if len(names) < 2:
        raise GenekbError(
            f"Recurrence needs 2 studies or more, and has {len(names)}. Give hit lists or DE "
            "tables, or choose among the prior's studies with --study or --matching."
        )
    for one in own.contrasts:
        prior.universe.require_most((own.genes[name] for name in one.genes), one.label)
    counts = own.hit_lists(prior.universe).lists_per_gene()
    held_out = prior.values
    if chosen:
        lists = prior.studies.genes
        if len(lists) - len(chosen) < 2:
            raise GenekbError(
                f"That takes {len(chosen):,} of the {len(lists):,} studies of {prior.name}, and "
                "leaves too few to tell what is generic. Choose fewer, or use another prior."
            )
        is_chosen = np.isin(np.arange(len(lists)), chosen)
        counts += lists.select(is_chosen).lists_per_gene()
        held_out = prior.without(is_chosen)
    verdicts = prior.verdicts_of(held_out)
    genes = [
        Recurrent(
            prior.universe.gene_ids[at],
            prior.universe.symbols[at],
            counts.item(at),
            prior.values.item(at),
            held_out.item(at),
            verdicts[at],
            prior.figures(at).is_sex_linked,
        )
        for at in np.flatnonzero(counts).tolist()
    ]
    genes += _without_prior(prior, own)
    genes.sort(
        key=lambda gene: (-gene.recurrence, surprise_order(gene.held_out_prior, gene.verdict))
    )
    return Recurrence(genes, names)


def _without_prior(prior: Prior, own: Studies) -> list[Recurrent]:
    counts: Counter[tuple[str | None, str]] = Counter()
    for contrast in own.contrasts:
        hits = [own.genes[name] for name in contrast.hit_names()]
        placed = zip(hits, prior.universe.locate(hits), strict=True)
        outside = [(gene.gene_id, gene.symbol or gene.key) for gene, at in placed if at == ABSENT]
        counts.update(dict.fromkeys(outside, 1))
    return [Recurrent(*gene, n, None, None, NOT_ASSESSED, None) for gene, n in counts.items()]
