"""A site being written: what every part reads from, and writes through."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from genekb.site.environment import environment
from genekb.site.report import Section, Table, article
from genekb.site.web import addresses
from genekb.site.web.addresses import Link
from genekb.site.web.publication import Publication
from genekb.warehouse import Connection

NAVIGATION = {
    "Check my list": "check.html",
    "Releases": "releases.html",
    "Sets": "sets.html",
    "Stable genes": "stable.html",
    "Generic genes": "generic.html",
    "SQL": "console.html",
    "Data": "downloads.html",
    "Methods": "methods.html",
}


@dataclass(frozen=True)
class Folder:
    """Writes files under `root`. It holds no connection, so worker processes can have one."""

    root: Path
    scratch: Path  # for files that are not to be published
    is_private: bool = False

    def file(self, address: str) -> Path:
        """The place for a file, in a folder that exists."""
        path = self.root / address
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def page(self, address: str, template: str, title: str, **context: object) -> None:
        text = self.render(address, template, title, **context)
        self.file(address).write_bytes(text.encode(errors="replace"))

    def render(self, address: str, template: str, title: str, **context: object) -> str:
        """templates/web/`template`, which extends web/page.html.

        Links begin with `{{ root }}`, so the site works from a disk and under any path.
        """
        page = environment().get_template(f"web/{template}")
        return page.render(
            title=title,
            address=address,
            root="../" * address.count("/"),
            navigation=NAVIGATION,
            is_private=self.is_private,
            **context,
        )


@dataclass(frozen=True)
class Site:
    """`paged` holds the ids of the genes that get a page. Others are named without a link."""

    folder: Folder
    publication: Publication
    paged: Collection[str]

    @property
    def con(self) -> Connection:
        return self.publication.con

    def gene_link(self, gene_id: str, symbol: str | None) -> Link:
        return addresses.gene_link(gene_id, symbol, self.paged)

    def with_gene_links(self, table: Table, root: str = "") -> Table:
        """Each row's `symbol` leads to the page of its `gene_id`, which an unnamed gene shows."""
        symbol, gene_id = table.columns.index("symbol"), table.columns.index("gene_id")
        links = [self.gene_link(row[gene_id], row[symbol]) for row in table.rows]
        rows = [
            [*row[:symbol], link.text, *row[symbol + 1 :]]
            for row, link in zip(table.rows, links, strict=True)
        ]
        targets = [link.address and root + link.address for link in links]
        return replace(table, rows=rows, links={"symbol": targets})

    def article(
        self,
        address: str,
        title: str,
        lead: Sequence[str],
        sections: Sequence[Section] = (),
        *,
        notes: Sequence[str] = (),
        withheld: str | None = None,
    ) -> None:
        """A page made of the parts of a report. `withheld` says what it lacks, and why."""
        parts = article(lead, notes, sections)
        self.folder.page(address, "article.html", title, withheld=withheld, **parts)
