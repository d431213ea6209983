"""The command line's options, and the edits to the document that they stand for."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from slopewise.document import edits
from slopewise.document.checks import MODELS
from slopewise.document.document import Document
from slopewise.document.headings import join_heading
from slopewise.errors import Problem


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message}.")


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    command = arguments[0]
    parser = _Parser(prog=f"slopewise {command}", allow_abbrev=False)
    parser.set_defaults(command=command)
    add = parser.add_argument
    add("file", type=Path, help="a text file, a workbook or a .slopewise project")
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook")
    add("--decimal", default="", choices=["point", "comma"], help="the decimal mark")
    add("--dates", default="", choices=["dmy", "mdy"], help="day or month first")
    add("--encoding", default="", metavar="NAME", help="a text encoding, such as cp1251")
    if command == "fit":
        add("--x", metavar="COL", help="a column's name, or its position as #2")
        add("--y", metavar="COL", help="likewise")
        add("--model", choices=MODELS, help="line is the default")
        add("--plot", type=Path, metavar="OUT", help="write the figure as .png, .svg or .pdf")
        add("--json", action="store_true", help="print unrounded JSON, one line for each fit")
    return parser.parse_args(arguments[1:])


def apply_options(document: Document, options: argparse.Namespace) -> Document:
    series = document.series[0]
    x = _column(document, options.x) if options.x else series.x[0]
    y = _column(document, options.y) if options.y else series.y
    # Asking for the usual x as y, or the reverse, swaps the two.
    if x == y and not (options.x and options.y):
        x, y = (x, series.x[0]) if options.x else (series.y, y)
    document = edits.choose_columns(document, 0, (x,), y)
    return edits.change_series(document, 0, model=options.model or series.model)


def _column(document: Document, wanted: str) -> int:
    columns = document.columns
    for spell in (str.strip, lambda text: text.strip().casefold()):
        for column in columns:
            names = column.name, join_heading(column.name, column.unit), column.heading or ""
            if spell(wanted) in map(spell, names):
                return column.id
    if re.fullmatch(r"#\d{1,4}", wanted) and 1 <= int(wanted[1:]) <= len(columns):
        return columns[int(wanted[1:]) - 1].id
    listed = ", ".join(f"#{i} {column.name}" for i, column in enumerate(columns[:20], 1))
    raise Problem(f"There is no column {wanted}. The columns are: {listed}.")
