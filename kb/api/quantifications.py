"""Comparing quantifications of the same samples."""

from collections.abc import Iterable, Sequence
from functools import reduce

import pandas as pd

from genekb import releases as release_names
from genekb import tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin, choice
from genekb.errors import GenekbError
from genekb.folders import FilePath
from genekb.methods.stable_pairs import pair_concordance
from genekb.signatures import comparison, orderings
from genekb.signatures.finding import Named, find_signature
from genekb.signatures.scoring import comparable, pair_scale
from genekb.signatures.versions import Matrices, Scales, as_list, blaming, read_versions


@Twin
def signature_discordance(
    signature: Named,
    matrices: Matrices,
    *,
    set_name: str | None = None,
    releases: str | Sequence[str] | None = None,
    counting: str | None = None,
    scale: Scales = None,
    id_length: int | None = None,
    repeats: str = "apart",
    datasets: "tables.Source | None" = None,
    table: str | None = None,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """Which scores, classes and pairs differ between matrices of the same samples, and why.

    `releases` names the release behind each matrix. `datasets` is a sample sheet with a column
    `dataset`. `table` is samples, pairs, genes, affected, agreement or correlations.
    """
    part = None if table is None else choice(comparison.Part, table)
    con = warehouse.read(db)
    named = find_signature(con, signature, set_name=set_name)
    made_by = as_list(releases)
    mode = release_names.counting_for(counting, *made_by)
    versions, notes = read_versions(con, matrices, made_by, scale, id_length, repeats)
    groups = (
        None if datasets is None else _datasets(datasets, versions[0].expression.values.columns)
    )
    found = comparison.compare(con, named, versions, mode, groups)
    summary = list(found.summary())
    notes += found.notes + release_names.resource_notes(*made_by)
    rows = found.table(part)
    if html:
        from genekb.site.discordance_report import write_discordance_report

        write_discordance_report(html, found, summary, notes)
    return Answer(rows, summary, notes, found.figures())


@Twin
def signature_pairs(
    matrices: Matrices,
    *,
    genes: "tables.Source | Iterable[str] | None" = None,
    share: float = 0.9,
    releases: str | Sequence[str] | None = None,
    scale: Scales = None,
    id_length: int | None = None,
    repeats: str = "apart",
    table: str = "quartiles",
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Answer:
    """The first matrix's highly stable pairs, and how many stay so in the others.

    `table` is quartiles (of rank difference), or pairs to list them.
    """
    part, con = choice(orderings.Part, table), warehouse.read(db)
    made_by = as_list(releases)
    wanted = None if genes is None else tables.read_typed_genes(genes)
    versions, notes = read_versions(con, matrices, made_by, scale, id_length, repeats)
    values = {}
    for version in versions:
        with blaming(version.name):
            abundance = version.as_abundance(con)
            found_scale, why = pair_scale(abundance.expression.values, abundance.stated)
        notes.append(f"{version.name}: {abundance.converted or why}")
        values[version.name] = comparable(abundance.expression.values, found_scale).dropna()
    first = versions[0]
    asked = first.expression.values.index
    if wanted is not None:
        asked = pd.Index(list(first.expression.labels(con, wanted).values())).unique()
    shared = reduce(pd.Index.intersection, (matrix.index for matrix in values.values()), asked)
    if lacking := len(asked) - len(shared):
        notes.append(f"Left out {lacking:,} of {len(asked):,} genes that lack a value somewhere.")
    values = {name: matrix.loc[shared] for name, matrix in values.items()}
    orderings.check_size(values, part)
    baseline = values.pop(first.name)
    found = pair_concordance(baseline, values, share)
    summary = list(orderings.summary(found, first.name, baseline.shape[1], share))
    rows = orderings.quartile_table(found, first.name)
    if html:
        from genekb.site.discordance_report import write_pairs_report

        write_pairs_report(html, rows, summary, notes)
    if part is orderings.Part.PAIRS:
        rows = orderings.pair_table(baseline, first.expression.genes["symbol"], share)
    return Answer(rows, summary, notes, {"genes": found.genes, "stable_pairs": found.stable_pairs})


def _datasets(source: "tables.Source", samples: pd.Index) -> pd.Series:
    sheet = tables.read_samples(source, samples)
    column = sheet.find("dataset") or (sheet.columns[1] if len(sheet.columns) == 2 else None)
    if column is None or None in sheet[column]:
        raise GenekbError(f"Give every sample of {sheet.name} a value in a column named dataset.")
    return pd.Series(sheet[column], samples)
