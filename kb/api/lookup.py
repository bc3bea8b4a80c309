"""Looking genes up."""

from genekb import card, releases, warehouse
from genekb.api.twin import Twin
from genekb.folders import FilePath


@Twin
def gene(*names: str, release: str | None = None, db: FilePath | None = None) -> card.Cards:
    """Each named gene in each release. `release` settles what an old symbol meant."""
    con = warehouse.read(db)
    return card.cards(con, names, None if release is None else releases.loaded(con, release))
