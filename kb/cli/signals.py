"""Ending at once, and quietly, on Ctrl-C or a scheduler's SIGTERM."""

import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """The program unwinds, which removes its drafts and scratch files."""
    received: list[int] = []

    def end(number: int, _: object) -> None:
        received.append(number)
        sys.exit(128 + number)

    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # as in a job that runs in the background
            signal.signal(number, end)
    told, teller = socket.socketpair()
    teller.setblocking(False)
    signal.set_wakeup_fd(teller.detach())
    threading.Thread(target=_interrupt_queries, args=[told], daemon=True).start()
    try:
        yield
    finally:
        if received:  # DuckDB turns the exit into an error of its own
            sys.exit(128 + received[0])


def _interrupt_queries(told: socket.socket) -> None:
    """Python runs no handler while DuckDB works in the main thread, which can be for minutes."""
    told.recv(1)
    from genekb.warehouse.connection import interrupt_all

    interrupt_all()
