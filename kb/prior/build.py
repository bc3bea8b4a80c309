"""A prior from a group's own studies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from genekb import prose, tables
from genekb.errors import GenekbError
from genekb.methods.prior.leave_one_out import leave_one_out
from genekb.methods.sets.gene_lists import GeneLists
from genekb.prior import loaded
from genekb.prior.contrasts import Contrast
from genekb.prior.store import Described, Study, store_prior, store_studies
from genekb.prior.universe import ABSENT, Gene, Universe, resolve
from genekb.warehouse import Connection, priors, sources

# A prior from fewer is mostly ties, and changes with every study added.
_FEW_STUDIES = 20


@dataclass(frozen=True)
class Studies:
    """One contrast for each study, and the genes that their names mean."""

    contrasts: list[Contrast]
    genes: dict[str, Gene]
    notes: list[str]

    def hit_lists(self, universe: Universe) -> GeneLists:
        at = dict(zip(self.genes, universe.locate(self.genes.values()).tolist(), strict=True))
        members = (
            [at[name] for name in contrast.hit_names() if at[name] != ABSENT]
            for contrast in self.contrasts
        )
        return GeneLists.from_members(members, len(universe))


def gather(con: Connection, files: Sequence[Sequence[Contrast]], each_contrast: bool) -> Studies:
    """Contrasts of one experiment share samples, so by default only the first counts."""
    chosen, passed_over = [], []
    for contrasts in files:
        first: dict[str, Contrast] = {}
        for contrast in contrasts:
            if first.setdefault(contrast.study, contrast) is contrast or each_contrast:
                chosen.append(contrast)
            else:
                passed_over.append(contrast.label)
    if repeated := [name for name, n in Counter(one.label for one in chosen).items() if n > 1]:
        raise GenekbError(
            f"More than one study is called {prose.series(repeated)}. Give each file once, and "
            "each file or list a name of its own."
        )
    notes = list(dict.fromkeys(note for contrast in chosen for note in contrast.notes))
    if passed_over:
        notes.append(
            f"Each study gives its first contrast only, which leaves out "
            f"{prose.series(passed_over, 4)}. --each-contrast counts them all."
        )
    return Studies(chosen, resolve(con, (name for one in chosen for name in one.genes)), notes)


def shared_universe(studies: Studies) -> Universe:
    """The genes that every study with a whole table measured."""
    whole = [[studies.genes[name] for name in c.genes] for c in studies.contrasts if c.is_complete]
    if not whole:
        raise GenekbError(
            "These files hold only hits, so they do not tell which genes could have been hits. "
            "Give --universe: a file of the genes that were measured, or a loaded prior's name."
        )
    first = Universe.of(whole[0])
    return first.select(np.all([first.mask(first.locate(genes)) for genes in whole], axis=0))


def given_universe(con: Connection, given: "tables.Source | Iterable[str]") -> Universe:
    """The genes of a loaded prior, or of a list."""
    if isinstance(given, str) and given in [one.prior_name for one in priors.loaded(con)]:
        return loaded.load(con, given).universe
    return Universe.of(resolve(con, tables.read_genes(given)).values())


def build(
    con: Connection,
    name: str,
    studies: Studies,
    universe: Universe,
    provenance: sources.Provenance,
    replace: bool,
) -> tuple[str, list[str]]:
    """Store the minimum-rank prior of the studies, and give a summary and notes."""
    for one in studies.contrasts:
        universe.require_most((studies.genes[gene] for gene in one.genes), one.label)
    lists = studies.hit_lists(universe)
    notes = [*studies.notes, *_losses(studies, universe, lists)]
    kept = [
        one for one, is_kept in zip(studies.contrasts, lists.is_informative, strict=True) if is_kept
    ]
    lists = lists.select(lists.is_informative)
    result = leave_one_out(lists)
    sources.claim(con, name, "DE prior", provenance, replace=replace)
    genes = {
        "name": universe.keys,
        "symbol": universe.symbols,
        "hit_count": lists.lists_per_gene().tolist(),
        "prior": result.prior.tolist(),
    }
    store_prior(con, name, _described(kept), genes)
    described = [Study(one.label, sample_count=one.sample_count) for one in kept]
    store_studies(con, name, name, described, lists, universe.keys, result.auroc)
    auroc = float(result.auroc.mean())
    summary = (
        f"Saved the prior {name}: {len(universe):,} genes, from {len(kept):,} studies. With each "
        f"study left out in turn, it predicts that study's hits with a mean AUROC of {auroc:.3f}."
    )
    if len(kept) < _FEW_STUDIES:
        notes.append(f"With only {len(kept)} studies, many genes tie and the ranks are rough.")
    return summary, notes


def _described(contrasts: Sequence[Contrast]) -> Described:
    rules = {one.rule or None for one in contrasts}
    shared_rule = rules.pop() if len(rules) == 1 else None
    return Described("the hit lists given to `genekb prior build`", len(contrasts), shared_rule)


def _losses(studies: Studies, universe: Universe, lists: GeneLists) -> list[str]:
    hits = {studies.genes[name] for one in studies.contrasts for name in one.hit_names()}
    outside = [g.input for g, at in zip(hits, universe.locate(hits), strict=True) if at == ABSENT]
    idle = [studies.contrasts[at].label for at in np.flatnonzero(~lists.is_informative)]
    found = {
        f"Hits outside the universe of {len(universe):,} genes are left out": sorted(outside),
        "Studies with no hits in it, or nothing else, are left out": idle,
    }
    return [f"{what}: {prose.series(names, 5)}." for what, names in found.items() if names]
