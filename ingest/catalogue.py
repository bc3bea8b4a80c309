"""The sources that `build` loads, as catalogue.toml lists them."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from genekb.warehouse import Connection
from genekb.warehouse.sources import Provenance

# job(con, name, files, provenance) -> notes for the user. It runs inside a write, calls
# `sources.claim(con, name, kind, provenance)` and inserts its rows, or raises GenekbError. The
# files come in the catalogue's order.
Job = Callable[[Connection, str, Sequence[Path], Provenance], Sequence[str] | None]


@dataclass(frozen=True)
class File:
    """One file of a source.

    Attributes:
        sha256: The only content that is accepted.
        md5_list: The list of checksums that the publisher keeps beside it.
        changes: Whether the publisher overwrites it, so that each build asks for a newer one.
        other_names: A glob for the other versions that a folder may hold in its place.
    """

    url: str
    sha256: str | None = None
    md5_list: str | None = None
    changes: bool = False
    other_names: str | None = None

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]

    @property
    def host_and_path(self) -> str:
        return self.url.partition("://")[2]

    def is_named(self, name: str) -> bool:
        """Whether this is the publisher's name for it, gzipped or not."""
        return name.removesuffix(".gz") == self.name.removesuffix(".gz")


@dataclass(frozen=True)
class Source:
    """Files that are loaded together, by the `job` named as "module:function" in genekb.ingest.

    A site leaves out a source that has `terms`, until --accept-terms names them.
    """

    name: str
    job: str
    files: tuple[File, ...]
    licence: str
    limits: str | None = None
    terms: str | None = None

    @property
    def is_release(self) -> bool:
        return bool(self.job == _listed()["gencode"]["job"])

    def load(self, con: Connection, files: Sequence[Path], provenance: Provenance) -> list[str]:
        module, function = self.job.split(":")
        job: Job = getattr(import_module(f"genekb.ingest.{module}"), function)
        return list(job(con, self.name, files, provenance) or ())


def newest_known_release() -> int:
    return int(_listed()["gencode"]["newest_known"])


def release(number: int) -> Source:
    """A human GENCODE release, whether or not it has been published."""
    entry = _listed()["gencode"]
    files = [File(**file | {"url": file["url"].format(number=number)}) for file in entry["files"]]
    return Source(f"v{number}", entry["job"], tuple(files), entry["licence"])


def gtex_tissues() -> dict[str, Source]:
    """Each tissue's counts, by GTEx's name for it."""
    entry = _listed()["gtex"]
    files = {tissue: File(entry["url"].format(tissue=tissue)) for tissue in entry["tissues"]}
    return {
        tissue: Source(f"gtex-{tissue}", entry["job"], (file,), entry["licence"])
        for tissue, file in files.items()
    }


def other_sources() -> dict[str, Source]:
    """Everything but the releases and tissues, by name, in the order of loading."""
    return {
        name: Source(name, **entry | {"files": tuple(File(**file) for file in entry["files"])})
        for name, entry in _listed()["sources"].items()
    }


@cache
def _listed() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
