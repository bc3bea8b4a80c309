"""Loading and listing signatures."""

import dataclasses
import os
from contextlib import suppress

from genekb import names, prose, sources, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin
from genekb.folders import FilePath
from genekb.ingest import signatures
from genekb.signatures.finding import (
    Named,
    catalogue,
    find_signature,
    find_signatures,
    loaded_signatures,
)
from genekb.tables.source import stem


@Twin
def ingest_signature(
    source: Named,
    *,
    name: str | None = None,
    set_name: str | None = None,
    column: str | None = None,
    sheet: str | None = None,
    replace: bool = False,
    db: FilePath | None = None,
) -> Answer:
    """Load a signature file, a gene list, a GMT file or a catalogue entry. Gives its genes."""
    origin = str(source) if isinstance(source, str | os.PathLike) else "Python"
    if set_name is None:
        found = find_signatures(None, source, column=column, sheet=sheet)
    else:
        found = [find_signature(None, source, set_name=set_name, column=column, sheet=sheet)]
    name = name or (stem(origin) if found[1:] else found[0].name)
    held = prose.count(len(found), "gene list")
    if len(found) == 1:
        found = [dataclasses.replace(found[0], name=name)]
        held = f"a {found[0].model} signature of {prose.count(len(found[0].genes), 'gene')}"
    outcome = "Already loaded"
    with suppress(sources.AlreadyLoadedError), warehouse.write(db) as con:
        signatures.load(con, name, found, origin, replace=replace)
        outcome = "Loaded"
    con = warehouse.read(db)
    genes = list(dict.fromkeys(gene for signature in found for gene in signature.genes))
    notes = [*found[0].notes(), *names.problems(names.resolve(con, genes))]
    members = con.sql(
        """
        select set_name as signature, input, gene_id, symbol from gene_set_member
        where source = ? order by all
        """,
        params=[name],
    )
    return Answer(members, [f"{outcome}: {name}, {held}."], notes)


@Twin
def signature_list(*, db: FilePath | None = None) -> Answer:
    """The signatures that can be used by name: those loaded, then the catalogue's."""
    con = warehouse.read(db)
    loaded, shipped = loaded_signatures(con), catalogue()
    listed, places = loaded + shipped, ["loaded"] * len(loaded) + ["catalogue"] * len(shipped)
    fields = ("name", "model", "total_genes", "description", "citation", "doi")
    columns = {field: [getattr(one, field) for one in listed] for field in fields}
    genes = [len(one.genes) for one in listed]
    warehouse.load_columns(con, "listed", {**columns, "origin": places, "genes": genes})
    table = con.sql("""
        select
            name as signature, origin, model, genes::integer as gene_count,
            coalesce(total_genes, genes)::integer as total_genes, description, citation, doi
        from listed order by rowid
    """)
    return Answer(table, notes=["A gene list has no weights or pairs, so it gives no risk class."])
