"""The options that many commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from genekb import output, releases

_OUTPUT = "Warehouse and output"

Db = Annotated[
    Path | None,
    Option(
        "--db",
        help="The warehouse; else GENEKB_DB, else the one in your data folder.",
        rich_help_panel=_OUTPUT,
    ),
]
Format = Annotated[
    output.Format | None,
    Option("--format", help="A table in a terminal, and otherwise TSV.", rich_help_panel=_OUTPUT),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        help="Write the table to a .tsv, .csv, .json, .parquet or .xlsx file.",
        rich_help_panel=_OUTPUT,
    ),
]
Genes = Annotated[
    str | None,
    Option("--genes", metavar="GENES", help="Only these: A,B,C, a list or table, or - for a pipe."),
]
Column = Annotated[
    str | None, Option("--column", help="The column that names the genes, by name or position.")
]
Sheet = Annotated[str | None, Option("--sheet", help="The sheet of a spreadsheet.")]
SetName = Annotated[
    str | None, Option("--set", help="The set to take from a GMT file or a loaded collection.")
]
Html = Annotated[
    Path | None, Option("--html", help="Also write a report as one self-contained HTML file.")
]
Replace = Annotated[
    bool, Option("--replace", help="Replace what is already loaded under the same name.")
]
Counting = Annotated[
    releases.Counting | None,
    Option(
        "--counting",
        help="Which neighbours make reads ambiguous. Stranded, unless a resource's name tells.",
    ),
]
Tolerance = Annotated[
    float, Option("--tolerance", help="Ignore changes of length up to this share, such as 0.1.")
]
