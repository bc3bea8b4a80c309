"""`genekb site`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from genekb import api
from genekb.cli import options
from genekb.cli.present import show
from genekb.cli.progress import progress_bar
from genekb.errors import GenekbError


def site(
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A new folder, or an earlier site's.")
    ] = None,
    serve: Annotated[
        bool,
        Option("--serve", help="Preview everything, withheld or not, on this computer only."),
    ] = False,
    port: Annotated[int, Option(help="The port for --serve; 0 takes any free one.")] = 8000,
    genes: Annotated[
        str | None, Option(metavar="GENES", help="Give pages to these only: A,B,C or a file.")
    ] = None,
    biotype: Annotated[
        list[str] | None,
        Option(help="Give pages to this biotype only, and to any --genes. Repeat for more."),
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(metavar="SOURCE", help="Also publish this source of your own. Repeat for more."),
    ] = None,
    accept_terms: Annotated[
        list[str] | None,
        Option(
            metavar="TERMS",
            help="Also publish what is under these terms: no-licence (the DE prior), gpl-3 "
            "(singscore's ranks) or kegg-biocarta. Repeat for more.",
        ),
    ] = None,
    db: options.Db = None,
    format: options.Format = None,
    output: options.Output = None,
) -> None:
    """Write a static site, with a page for every gene, that is safe to publish.

    Example: `genekb site public`
    """
    if folder is None and not serve:
        raise GenekbError("Name a folder for the site, or give --serve to preview it.")
    if folder is not None:
        with progress_bar("Writing the site") as advance:
            answer = api.site.answer(
                folder,
                genes=genes,
                biotypes=biotype or (),
                include=include or (),
                accept_terms=accept_terms or (),
                db=db,
                on_progress=advance,
            )
        show(answer, format, output, lambda screen: screen.say(*answer.summary))
    if serve:
        with progress_bar("Writing the site") as advance:
            api.serve_site(
                port=port,
                genes=genes,
                biotypes=biotype or (),
                db=db,
                on_progress=advance,
                on_ready=_announce,
            )


def _announce(address: str) -> None:
    print(f"Showing everything at {address} to this computer only. Ctrl+C stops.", file=sys.stderr)
