"""A private temporary folder for a site's large files, which even a killed run does not leak."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

import filelock

_PREFIX = "genekb-site-"


@contextmanager
def workspace() -> Iterator[Path]:
    """Its lock is held while it is in use, so one whose lock is free was left by a killed run."""
    for lock in Path(gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError), filelock.FileLock(lock, blocking=False):
            shutil.rmtree(lock.parent)
    with (
        TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        filelock.FileLock(Path(name, "lock")),
    ):
        yield Path(name)
