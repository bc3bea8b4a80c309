"""`diff --fail-on`: the check by which a pipeline guards its genes."""

from collections.abc import Iterable

from genekb import prose
from genekb.errors import GenekbError
from genekb.releases.diff import Diff

# Each condition is null for a gene on which it could not be assessed.
_KEPT = "case when presence != 'kept' then false else {} end"
_UNMEASURED = _KEPT.format("if(length_changed is null or overlap_changed is null, null, false)")
_MAJOR = f"is_major or {_UNMEASURED}"
CONDITIONS = {
    "length": _KEPT.format("length_changed"),
    "overlap": _KEPT.format("overlap_changed"),
    "count": _KEPT.format("count_changed"),
    "added": "presence = 'added'",
    "retired": "presence = 'retired'",
    "renamed": _KEPT.format("renamed"),
    "retyped": _KEPT.format("retyped"),
    "major": _MAJOR,
    "any": f"is_changed or {_UNMEASURED}",
}
# Among coding genes alone, these can be found but never ruled out.
_NEED_NEIGHBOURS = ("overlap", "count", "major", "any")


def conditions(typed: str | Iterable[str] | None) -> list[str]:
    """Check the names before any work is done."""
    given = [typed] if isinstance(typed, str) else list(typed or ())
    named = [name for text in given for name in text.replace(",", " ").lower().split()]
    if given and not named:  # as from a pipeline's unset variable, which must not pass for a check
        raise GenekbError(f"--fail-on needs at least one of {', '.join(CONDITIONS)}.")
    if unknown := [name for name in named if name not in CONDITIONS]:
        raise GenekbError(f"--fail-on takes {', '.join(CONDITIONS)}, not {prose.series(unknown)}.")
    return named


def failure(diff: Diff, guarded: list[str]) -> str | None:
    """What breaks the guard. So does a gene that could not be checked: unknown is not fine."""
    label = "input" if diff.is_panel else "coalesce(symbol, gene_id)"
    # A whole-genome check concerns the genes that both releases cover, unless there are none.
    concerned = "true" if diff.is_panel or not diff.tally.kept else "presence is not null"
    # A watched gene that the old release lacks goes from no value to one.
    rules = CONDITIONS | ({"major": f"presence = 'added' or {_MAJOR}"} if diff.is_panel else {})
    if diff.unit == "fpkm":
        rules["major"] += f" or {_KEPT.format('if(fpkm_factor is null, null, false)')}"
    if diff.scope == "coding":
        rules |= {name: f"({rules[name]}) or {_KEPT.format('null')}" for name in _NEED_NEIGHBOURS}
    reasons = []
    for name in guarded:
        for verdict, outcome in (("true", name), ("null", f"{name} not assessed")):
            genes = diff.con.sql(f"""
                select {label} from diff
                where {concerned} and ({rules[name]}) is {verdict} order by priority
            """).fetchall()
            if genes:
                reasons.append(f"{outcome}: {prose.series([gene for (gene,) in genes])}")
    return f"Failed. {'; '.join(reasons)}." if reasons else None
