"""How large a GTF or GFF3 may be."""

MAX_LINE_BYTES = 1_000_000
MAX_INFLATED_BYTES = 20 * 10**9  # GENCODE v50 has under a quarter of this


class LongLineError(Exception):
    """A line has MAX_LINE_BYTES or more."""
