"""The static site."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from genekb import prose, tables, warehouse
from genekb.answer import Answer
from genekb.api.repeated import several
from genekb.api.twin import Twin, choice
from genekb.folders import FilePath
from genekb.site.web import console, server
from genekb.site.web import folder as site_folder
from genekb.site.web.build import Progress, write_site
from genekb.site.web.publication import Publication, Terms, publishable
from genekb.site.web.selection import choose_genes
from genekb.site.web.site import Folder, Site
from genekb.site.web.workspace import workspace


@Twin
def site(
    folder: FilePath,
    *,
    genes: "tables.Source | Iterable[str] | None" = None,
    biotypes: Iterable[str] = (),
    include: Iterable[str] = (),
    accept_terms: Iterable[str] = (),
    db: FilePath | None = None,
    on_progress: Progress = lambda done, total: None,
) -> Answer:
    """Write a site that is safe to publish. The rows are what it leaves out, and why.

    With `genes` (a file or names) or `biotypes`, only the genes that either names get a page.
    """
    target = Path(folder).expanduser()
    accepted = [choice(Terms, terms) for terms in several(accept_terms)]
    site_folder.check(target)
    listed = None if genes is None else tables.read_typed_genes(genes)
    with workspace() as scratch, warehouse.read(db) as loaded:
        publication = publishable(loaded, scratch, several(include), accepted)
        with publication.con:
            paged, notes = choose_genes(publication.con, listed, several(biotypes))
            with site_folder.replacing_site(target) as draft:
                write_site(Site(Folder(draft, scratch), publication, paged), on_progress)
    left_out = publication.withheld
    columns = {
        "withheld": [item.name for item in left_out],
        "reason": [item.reason() for item in left_out],
        "published_by": [item.option() for item in left_out],
    }
    warehouse.load_columns(con := warehouse.session(), "left_out", columns)
    told = [
        f"Left out {item.name}: {item.reason()}. {item.option()} publishes it." for item in left_out
    ]
    summary = [
        *(told or ["Nothing that is loaded is left out."]),
        f"Wrote a site with {prose.count(len(paged), 'gene page')}. "
        f"Open {(target / 'index.html').resolve().as_uri()}",
    ]
    return Answer(con.table("left_out"), summary, notes + console.notes())


def serve_site(
    *,
    port: int = 8000,
    genes: "tables.Source | Iterable[str] | None" = None,
    biotypes: Iterable[str] = (),
    db: FilePath | None = None,
    on_progress: Progress = lambda done, total: None,
    on_ready: Callable[[str], None] = print,
) -> None:
    """Show everything that is loaded, to this computer only, until interrupted.

    The pages lie in a temporary folder, where they cannot be published by mistake.
    """
    with (
        suppress(KeyboardInterrupt),
        workspace() as scratch,
        server.listen(preview := scratch / "preview", port) as listener,
    ):
        listed = None if genes is None else tables.read_typed_genes(genes)
        with warehouse.read(db) as con:
            paged, _ = choose_genes(con, listed, several(biotypes))
            folder = Folder(preview, scratch, is_private=True)
            write_site(Site(folder, Publication(con), paged), on_progress)
        on_ready(server.address(listener))
        listener.serve_forever()
