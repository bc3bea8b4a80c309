"""Replacing a warehouse file whole, so that a failed or killed write changes nothing."""

import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from genekb.errors import GenekbError
from genekb.files import permissions
from genekb.files.folders import cache_folder, scratch_folder
from genekb.warehouse import schema
from genekb.warehouse.connection import (
    Connection,
    DamagedError,
    TooNewError,
    attach_for_reading,
    attach_for_writing,
    is_damage,
)

_DISK_ERRORS = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


class UnwritableError(GenekbError):
    """The fault lies with the warehouse's file or disk, so no other write would go better."""

    def __init__(self, path: Path, error: Exception) -> None:
        room = " A write needs room for a second copy beside it, and in the temporary folder."
        super().__init__(
            f"Could not write {path}: {permissions.why_unwritable(error)}"
            f"{room * permissions.is_full(error)} It is unchanged."
        )


@contextmanager
def locked(path: Path, wait: bool = False) -> Iterator[None]:
    """Be the only writer of a file. The system frees the lock if the process dies."""
    import filelock  # imports asyncio, which a look-up cannot afford

    lock_file = Path(f"{path}.lock")
    try:
        permissions.check_writable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_foreign(lock_file)
        # The lock file stays, and the next writer may be another user.
        lock = filelock.FileLock(lock_file, mode=0o666).acquire(blocking=wait)
    except (filelock.Timeout, BlockingIOError):
        raise GenekbError(
            f"Another genekb command is writing to {path}. Try again when it has finished."
        ) from None
    except OSError as error:
        raise UnwritableError(path, error) from error
    with lock:
        yield


def _clear_foreign(lock_file: Path) -> None:
    """Delete a lock file that only another user can open for writing, unless it is in use."""
    if sys.platform == "win32" or not lock_file.exists() or os.access(lock_file, os.W_OK):
        return
    import fcntl

    with lock_file.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.fstat(held.fileno()).st_nlink:  # or another writer has just replaced it
            lock_file.unlink()


@contextmanager
def draft(path: Path, base: Path | None, skipped: Collection[str] = ()) -> Iterator[Connection]:
    """Work on a copy of `base`, or on an empty warehouse, that becomes `path` if all goes well."""
    part = path.with_name(f".{path.name}.part")
    work = _workplace(part)
    is_working = False
    try:
        _discard(part)
        with _copied(base, work, path), attach_for_writing(work) as con:
            schema.prepare(con)
            with schema.refreshing(con, skipped):
                is_working = True
                yield con
                is_working = False
            con.execute("checkpoint warehouse")
        if work != part:
            _copy(work, part, path)
        _swap(part, path)
    except schema.IncompatibleError as error:
        raise TooNewError(base, str(error)) from error
    except _DISK_ERRORS as error:
        if is_damage(error):
            raise DamagedError(base) from error
        if is_working and isinstance(error, OSError) and not permissions.is_full(error):
            raise  # about a file that the job reads
        raise UnwritableError(path, error) from error
    finally:
        _discard(part)
        _discard(work)


def _workplace(part: Path) -> Path:
    """DuckDB takes a ? in a folder's name for the query of a URL, and cannot write there."""
    if "?" not in str(part.parent):
        return part
    for folder in (scratch_folder, cache_folder):
        if "?" not in str(folder()):
            return folder() / f"{os.urandom(4).hex()}.part"
    raise GenekbError(
        f"DuckDB cannot write in a folder with a ? in its name, as {scratch_folder().parent} has. "
        "Set TMPDIR to another folder."
    )


@contextmanager
def _copied(base: Path | None, work: Path, path: Path) -> Iterator[None]:
    if base is None:
        yield
        return
    attach_for_reading(base).close()
    _copy(base, work, path)
    if _log(base).exists():
        shutil.copyfile(_log(base), _log(work))
    # Held open, so that no other client can make changes that the copy would lack.
    with attach_for_reading(base):
        yield


def _copy(source: Path, copy: Path, path: Path) -> None:
    """From its first byte on, the copy is open to the same people as `path`."""
    copy.touch()
    permissions.inherit(path, copy)
    shutil.copyfile(source, copy)


def _swap(part: Path, path: Path) -> None:
    """DuckDB would replay the old file's log into the new one, which has already taken it in."""
    with ExitStack() as undo:
        if _log(path).exists():
            undo.callback(_log(path).replace(_log(part)).replace, _log(path))
        part.replace(path)
        undo.pop_all()


def _log(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _discard(part: Path) -> None:
    for file in (part, _log(part)):
        if file.exists():  # on a read-only disk, even unlinking nothing is an error
            file.unlink()
