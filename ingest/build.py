"""Loading everything in the catalogue, in writes that each land on their own."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from enum import StrEnum
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

from genekb import warehouse
from genekb.errors import GenekbError
from genekb.ingest import catalogue, folder, gencode, starter_gaps
from genekb.ingest.catalogue import File, Source
from genekb.ingest.download import Downloader, NotFoundError
from genekb.warehouse import extent, sources, starter
from genekb.warehouse.sources import Provenance

_AND = " and "  # between the origins of a source's files
# A write ends by remaking the tables that span all releases, which takes half as long as loading
# one. So releases that are at hand share a write.
_MOST_IN_A_WRITE = 8

_Arrival = list[Path] | Exception  # no files where nothing newer can be had


class Status(StrEnum):
    LOADED = "loaded"
    CURRENT = "up to date"
    KEPT = "kept"
    FAILED = "failed"
    IGNORED = "ignored"


class Outcome(NamedTuple):
    source: str
    status: Status
    detail: str


class _Load(NamedTuple):
    """A source whose files are at hand, and are not those that it was loaded from."""

    source: Source
    files: Sequence[Path]
    provenance: Provenance
    is_downloaded: bool


class Build:
    """One run against a warehouse. It yields what became of each source as soon as that is so."""

    def __init__(self, db: Path, write: warehouse.Write, wanted: Sequence[range] | None) -> None:
        self._db, self._write, self._wanted = db, write, wanted
        self._held: dict[str, Provenance] = {}
        if db.exists():
            with warehouse.attach_for_reading(db) as con:
                is_current = warehouse.is_current(con)
            if not is_current:
                with write():  # updates the views, even if no source is new
                    pass
            self._read_sources()

    def from_publishers(self, downloader: Downloader) -> Generator[Outcome, None, None]:
        known, possible = _releases(self._wanted or gencode.EVERY_RELEASE)
        yield from self._from_starter()
        yield from self.download(
            [*catalogue.other_sources().values(), *known], downloader, possible
        )

    def download(
        self, listed: Sequence[Source], downloader: Downloader, possible: Iterable[Source] = ()
    ) -> Generator[Outcome, None, None]:
        """Later files arrive while earlier ones load. The `possible` end with the first absent."""

        def fetch(source: Source) -> _Arrival:
            try:
                return list(map(downloader.fetch, source.files)) if self._is_due(source) else []
            except (GenekbError, OSError) as error:
                return error

        # Unlike an executor's, this pool's thread does not hold up an exit while a server stalls.
        with closing(downloader), ThreadPool(1) as pool:
            coming = [pool.apply_async(fetch, [source]) for source in listed]
            for group in _groups(listed, lambda place: coming[place].ready()):
                yield from self._carry_out(
                    [self._downloaded(listed[n], coming[n].get(), downloader) for n in group]
                )
            for source in possible:
                if isinstance(arrival := fetch(source), NotFoundError):
                    break
                yield from self._carry_out([self._downloaded(source, arrival, downloader)])
                if isinstance(arrival, Exception):  # a server that fails may do so for any number
                    break

    def from_folder(self, root: Path) -> Generator[Outcome, None, None]:
        contents = folder.search(root, self._wanted)
        if contents.found or self._db.exists():
            yield from self._from_starter()
        for group in _groups([source for source, _ in contents.found], lambda _: True):
            yield from self._carry_out([self._found(*contents.found[n]) for n in group])
        for path, cause in contents.unreadable.items():
            yield Outcome(str(path.relative_to(root)), Status.FAILED, cause)
        for span in self._wanted or ():
            if not any(gencode.includes([span], source.name) for source, _ in contents.found):
                others = " or of those asked for after it" if span[1:] else ""
                cause = f"{root} holds no GTF or GFF3 of it{others}."
                yield Outcome(f"v{span.start}", Status.FAILED, cause)
        for path, cause in contents.ignored.items():
            yield Outcome(str(path.relative_to(root)), Status.IGNORED, cause)

    def _from_starter(self) -> list[Outcome]:
        if not self._db.exists():
            with self._write():  # a new warehouse begins from the starter
                pass
        with warehouse.attach_for_reading(self._db) as con:
            gaps = starter_gaps.find(con)
        if due := [gap.source for gap in gaps if not gap.is_users_own]:
            with self._write() as con:
                starter.add(con, due)
        self._read_sources()
        return [
            Outcome(gap.source, Status.KEPT if gap.is_users_own else Status.LOADED, gap.detail)
            for gap in gaps
        ]

    def _read_sources(self) -> None:
        with warehouse.attach_for_reading(self._db) as con:
            rows = con.sql("select source, origin, provider, sha256 from store.source").fetchall()
        self._held = {name: Provenance(*described) for name, *described in rows}

    def _is_due(self, source: Source) -> bool:
        held = self._held.get(source.name)
        if held is None or held.provider == "starter":
            return True
        is_final = all(file.host_and_path in held.origin for file in source.files)
        return held.provider != "user" and (not is_final or any(f.changes for f in source.files))

    def _downloaded(
        self, source: Source, files: _Arrival, downloader: Downloader
    ) -> Outcome | _Load:
        if isinstance(files, Exception):
            return Outcome(source.name, Status.FAILED, str(files))
        if not files:
            return self._users_own(source) or self._current(source)
        origin = _AND.join(map(downloader.address, source.files))
        return self._if_new(source, files, origin, is_downloaded=True)

    def _found(self, source: Source, paths: Sequence[Path]) -> Outcome | _Load:
        origin = _AND.join(path.name for path in paths)
        if kept := self._users_own(source):
            return kept
        held = self._held.get(source.name)
        is_official = held and held.provider == "upstream" and _is_official(held.origin, source)
        if is_official and not _is_official(origin, source):
            cause = f"The official file is loaded, and {origin} does not replace it."
            return Outcome(source.name, Status.KEPT, cause)
        try:
            files = list(map(folder.as_published, paths, source.files))
        except (GenekbError, OSError) as error:
            return Outcome(source.name, Status.FAILED, str(error))
        return self._if_new(source, files, origin, is_downloaded=False)

    def _users_own(self, source: Source) -> Outcome | None:
        held = self._held.get(source.name)
        if held is None or held.provider != "user":
            return None
        cause = (
            f"You loaded it from {held.origin}. After `genekb remove {source.name}`, `build` "
            "loads the official one."
        )
        return Outcome(source.name, Status.KEPT, cause)

    def _current(self, source: Source) -> Outcome:
        return Outcome(source.name, Status.CURRENT, self._held[source.name].origin)

    def _if_new(
        self, source: Source, files: Sequence[Path], origin: str, *, is_downloaded: bool
    ) -> Outcome | _Load:
        try:
            sha256 = sources.files_sha256(files)
        except OSError as error:
            return Outcome(source.name, Status.FAILED, str(error))
        if source.name in self._held and self._held[source.name].sha256 == sha256:
            return self._current(source)
        provenance = Provenance(origin, "upstream", sha256, source.licence, source.limits)
        return _Load(source, files, provenance, is_downloaded)

    def _carry_out(self, steps: Sequence[Outcome | _Load]) -> Iterator[Outcome]:
        """All the loads go into one write. If that fails, each is tried in a write of its own."""
        loads = [step for step in steps if isinstance(step, _Load)]
        try:
            loaded = iter(self._write_all(loads) if loads else ())
        except warehouse.UnwritableError:
            raise
        except (GenekbError, OSError, sources.AlreadyLoadedError) as error:
            if not steps[1:]:
                yield _refused(loads[0], error)
                return
            for step in steps:
                yield from self._carry_out([step])
        else:
            yield from (next(loaded) if isinstance(step, _Load) else step for step in steps)

    def _write_all(self, loads: Sequence[_Load]) -> list[Outcome]:
        outcomes = []
        with self._write() as con, extent.never_narrower(con):
            for source, files, provenance, _ in loads:
                notes = source.load(con, files, provenance)
                detail = " ".join([provenance.origin + "." * bool(notes), *notes])
                outcomes.append(Outcome(source.name, Status.LOADED, detail))
        return outcomes


def _groups(listed: Sequence[Source], is_at_hand: Callable[[int], bool]) -> Iterator[range]:
    """The places of the sources that share each write.

    Other sources than releases may look names up, and so go alone. The first writes are small, so
    that the warehouse is soon of use.
    """
    first = releases_before = 0
    while first < len(listed):
        stop, limit = first + 1, first + min(releases_before, _MOST_IN_A_WRITE)
        if listed[first].is_release:
            while stop < min(limit, len(listed)) and listed[stop].is_release and is_at_hand(stop):
                stop += 1
            releases_before += stop - first
        yield range(first, stop)
        first = stop


def _refused(load: _Load, error: Exception) -> Outcome:
    name, origin = load.source.name, load.provenance.origin
    if isinstance(error, sources.AlreadyLoadedError):
        return Outcome(name, Status.CURRENT, origin)
    if isinstance(error, extent.NarrowerError):
        return Outcome(name, Status.KEPT, f"{origin}: {error}")
    if not load.is_downloaded:
        return Outcome(name, Status.FAILED, str(error))
    for path in load.files:  # or every later run would fail on the same copy
        path.unlink(missing_ok=True)
    return Outcome(name, Status.FAILED, f"{origin} is unusable. {error}")


def _releases(wanted: Sequence[range]) -> tuple[list[Source], Iterator[Source]]:
    """Those that must exist, and the later ones that may."""
    last_named = (span.start if span.stop == gencode.NO_END else span[-1] for span in wanted)
    newest = max(catalogue.newest_known_release(), *last_named)
    numbers = sorted({number for span in wanted for number in span})
    known = [catalogue.release(number) for number in numbers if number <= newest]
    return known, map(catalogue.release, numbers[len(known) :])


def _is_official(origin: str, source: Source) -> bool:
    names = [part.rpartition("/")[2] for part in origin.split(_AND)]
    return all(map(File.is_named, source.files, names))
