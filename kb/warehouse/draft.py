"""Replacing a warehouse file whole, so that a failed or killed write changes nothing."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from genekb.errors import GenekbError
from genekb.warehouse import schema
from genekb.warehouse.connection import (
    Connection,
    DamagedError,
    attach_for_reading,
    attach_for_writing,
    is_damage,
)


class UnwritableError(GenekbError):
    """The fault lies with the warehouse's disk, so no other write would go better."""

    def __init__(self, path: Path, error: Exception) -> None:
        super().__init__(
            f"Could not write {path}: {str(error).splitlines()[0]}. It is unchanged. A write needs "
            "room for a second copy beside it; free some space, or name another file with --db."
        )


@contextmanager
def locked(path: Path, wait: bool = False) -> Iterator[None]:
    """Be the only writer of a file. The system frees the lock if the process dies."""
    import filelock  # imports asyncio, which a look-up cannot afford

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(f"{path}.lock").acquire(blocking=wait)
    except filelock.Timeout:
        raise GenekbError(
            f"Another genekb command is writing to {path}. Try again when it has finished."
        ) from None
    except OSError as error:
        raise UnwritableError(path, error) from error
    with lock:
        yield


@contextmanager
def draft(path: Path, base: Path | None) -> Iterator[Connection]:
    """Work on a copy of `base`, or on an empty warehouse, that becomes `path` if all goes well."""
    part = path.with_name(f".{path.name}.part")
    try:
        _discard(part)
        with _copied(base, part), attach_for_writing(part) as con:
            schema.prepare(con)
            with schema.refreshing(con):
                yield con
            con.execute("checkpoint warehouse")
        # DuckDB would replay the old file's log into the new one. The copy has taken it in.
        _log(path).unlink(missing_ok=True)
        part.replace(path)
    except (
        OSError,
        duckdb.IOException,
        duckdb.TransactionException,
        duckdb.FatalException,
    ) as error:
        if is_damage(error):
            raise DamagedError(base) from error
        raise UnwritableError(path, error) from error
    finally:
        _discard(part)


@contextmanager
def _copied(base: Path | None, part: Path) -> Iterator[None]:
    if base is None:
        yield
        return
    attach_for_reading(base).close()
    shutil.copy(base, part)
    part.chmod(part.stat().st_mode | 0o200)
    if _log(base).exists():
        shutil.copyfile(_log(base), _log(part))
    # Held open, so that no other client can make changes that the copy would lack.
    with attach_for_reading(base):
        yield


def _log(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _discard(part: Path) -> None:
    part.unlink(missing_ok=True)
    _log(part).unlink(missing_ok=True)
