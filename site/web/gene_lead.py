"""The top of a gene's page under each pipeline, as its template and static/gene.js need it."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup

from genekb.cards.card import Card
from genekb.releases.yields import Finding
from genekb.site.web import gene_yields
from genekb.site.web.gene_details import Structures
from genekb.site.web.site import Site, macros

_COUNTER = "\0"  # the script puts the chosen pipeline's name here
_NO_FORECAST = Finding()


class Leads:
    """For the genes of the table `batch`. `link` takes a gene's id and name."""

    def __init__(
        self, site: Site, structures: Structures, link: Callable[[str, str | None], Markup]
    ) -> None:
        self._structures, self._link = structures, link
        self._groups = gene_yields.choices(site.con)
        self._findings = gene_yields.findings(site, self._groups)
        self._drawn = lru_cache(256)(macros().drawn_overlap)
        self._cells = lru_cache(4096)(self._yield_cells)
        self.menu = {
            "groups": list(map(gene_yields.label, self._groups)),
            "pipelines": [
                {
                    "name": choice.pipeline.pipeline,
                    "label": choice.label,
                    "counter": choice.pipeline.counter,
                    "note": choice.pipeline.note(),
                    "options": choice.options(),
                    "group": place,
                }
                for place, group in enumerate(self._groups)
                for choice in group
            ],
        }

    def of_default(self, card: Card) -> dict[str, object]:
        found = self._found(card)
        losing = (group for group, one in zip(self._groups, found, strict=True) if one.is_covered)
        counters = (choice.pipeline.counter for group in losing for choice in group)
        return {
            "lead": gene_yields.verdict(card, found[0], self._groups[0][0].pipeline.counter),
            "overlap": self._overlap(card, found[0]),
            "undercounting": list(dict.fromkeys(counters)),
        }

    def of_all(self, card: Card) -> dict[str, object]:
        """For each group of pipelines: its verdict, its place in `overlaps` and its cells."""
        found, overlaps = self._found(card), dict[Markup, int]()
        rows = {
            finding: (
                gene_yields.verdict(card, finding, _COUNTER),
                overlaps.setdefault(self._overlap(card, finding), len(overlaps)),
                self._cells(finding),
            )
            for finding in dict.fromkeys(found)
        }
        return {"overlaps": list(overlaps), "by_pipeline": [rows[finding] for finding in found]}

    def _found(self, card: Card) -> list[Finding]:
        return [by_gene.get(card.gene.gene_id, _NO_FORECAST) for by_gene in self._findings]

    def _overlap(self, card: Card, finding: Finding) -> Markup:
        gene = card.gene
        if not (overlap := gene_yields.overlap(gene.gene_id, finding, self._structures)):
            return Markup()
        return Markup(self._drawn(overlap, gene.symbol or gene.gene_id, self._neighbour(finding)))

    def _neighbour(self, finding: Finding) -> str:
        gene_id = finding.yield_neighbour_id
        return self._link(gene_id, finding.yield_neighbour_symbol) if gene_id else ""

    def _yield_cells(self, finding: Finding) -> Markup:
        counted = gene_yields.counted(finding)
        return Markup(macros().yield_cells(finding, counted, self._neighbour(finding)))
