"""The largest inputs that are read. docs/input-files.md states them."""

from dataclasses import dataclass

from genekb.errors import GenekbError


@dataclass
class Limit:
    most: int
    unit: str

    def check(self, amount: int, place: str) -> None:
        if amount > self.most:
            raise GenekbError(
                f"{place}: more than {self.most:,} {self.unit}, the most that genekb reads. "
                "Check that this is the right file, or split it."
            )


LINE = Limit(32_000_000, "characters on a line")
ROWS = Limit(10_000_000, "rows")
BYTES = Limit(32_000_000_000, "bytes")
CELLS = Limit(8_000_000_000, "cells")
WORKBOOK_BYTES = Limit(2_000_000_000, "bytes when unpacked")
