"""Auditing a signature, and forecasting what a new release does to its calls."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from genekb import releases, tables, warehouse
from genekb.answer import Answer
from genekb.api.twin import Twin
from genekb.audit import findings
from genekb.errors import GenekbError
from genekb.folders import FilePath
from genekb.signatures.finding import Named, find_signature
from genekb.warehouse import Connection, scalar

if TYPE_CHECKING:
    from genekb.expression import Reading
    from genekb.methods.scale import Scale

Release = str | int | None


@dataclass(frozen=True, kw_only=True)
class Audited(Answer):
    audit: findings.Audit


@Twin
def audit(
    signature: Named,
    *,
    old: Release = None,
    new: Release = None,
    counting: str | None = None,
    set_name: str | None = None,
    column: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
    html: FilePath | None = None,
    db: FilePath | None = None,
) -> Audited:
    """A row for each gene of a signature, with its identity and three kinds of evidence.

    `old` and `new` are `--from` and `--to`: by default the release that the signature was trained
    on, and the latest. `attrs["evidence"]` compares the whole with random genes, and
    `attrs["terms"]` has what the move does to each pair or weighted gene of a model.
    """
    con = warehouse.read(db)
    found = find_signature(con, signature, set_name=set_name, column=column, sheet=sheet)
    notes = []
    if old is None and found.release:
        try:
            releases.loaded(con, found.release)
            old = found.release
        except GenekbError as error:
            notes.append(f"{found.name} was trained on {found.release}. {error}")
    if old is None and new is not None:
        raise GenekbError(" ".join([*notes, "Name the release to move from, with --from."]))
    move = None if old is None else _move(con, old, new)
    if move and move[0] == move[1] and new is None:
        notes.append(f"{move[0]} is the latest loaded release, so its recent history is judged.")
        move = None
    audited = findings.audit(con, found, move, releases.counting_for(counting, old, new), seed)
    notes += audited.notes() + releases.resource_notes(old, new)
    if html:
        from genekb.site.audit_report import write_audit_report

        write_audit_report(html, con, audited, notes)
    summary = [*audited.summary(), *audited.weak_genes()]
    facts = {"evidence": audited.figures(), "terms": [term._asdict() for term in audited.terms]}
    return Audited(audited.table, summary, notes, facts, audit=audited)


@Twin
def signature_impact(
    signature: Named,
    matrix: "tables.Source",
    *,
    old: str | int,
    new: Release = None,
    counting: str | None = None,
    scale: "Scale | None" = None,
    db: FilePath | None = None,
    **reading: "Unpack[Reading]",
) -> Answer:
    """Each sample's score and class as they are, and as forecast under another release.

    `old` (`--from`) is the release that made the matrix, and `new` (`--to`) is by default the
    latest. `attrs["genes"]` has the factor applied to each gene.
    """
    from genekb.expression import read_expression  # an audit needs no pandas
    from genekb.signatures.impact import impact
    from genekb.signatures.scoring import require_model

    con = warehouse.read(db)
    found, move = find_signature(con, signature), _move(con, old, new)
    require_model(found)
    if move[0] == move[1] and new is None:
        raise GenekbError(
            f"{move[0]} is the latest loaded release, so there is no move to forecast. "
            "Name another with --to; `genekb build` loads newer ones."
        )
    mode = releases.counting_for(counting, old, new)
    reading["release"] = move[0]
    expression = read_expression(con, matrix, **reading)
    forecast = impact(con, found, expression, move, mode, scale or expression.scale)
    genes = forecast.genes.astype(object).where(forecast.genes.notna(), None).to_dict("records")
    notes = forecast.notes + releases.resource_notes(old, new)
    facts = {**forecast.figures(), "genes": genes}
    return Answer(forecast.samples, list(forecast.summary()), notes, facts)


def _move(con: Connection, old: str | int, new: Release) -> tuple[str, str]:
    latest = "select arg_max(release, recency) from store.ordered_release"
    return releases.loaded(con, old), releases.loaded(con, new) if new else scalar(con, latest)
