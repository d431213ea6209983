"""The command line's options."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from slopewise.document.model import models
from slopewise.errors import Problem

_REPEATABLE = {
    "--x": ("COL", "a column's name, its position as #2, or a formula; repeat for a plane"),
    "--y": ("COL", "likewise; repeat for several series"),
    "--x-range": ("A:B", "fit only this range of x; repeat for a line over each"),
    "--start": ("NAME=VALUE", "a starting value for a curve's parameter"),
    "--fix": ("NAME=VALUE", "hold a curve's parameter at this value"),
    "--result": ("TEXT", '"g = 4*pi^2/slope", or with a unit, "E [kJ/mol] = -slope*R"'),
    "--accepted": ("NAME=VALUE", "compare a result with an accepted value"),
}
_CONSTANT = '"d = 0.32 ± 0.01 mm", or one of g, c, e, h, k, R, N_A'
_VALUED = {*_REPEATABLE, "--column", "--ux", "--uy", "--model", "--at-x", "--at-y"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message}.")


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    command, *rest = arguments
    parser = _Parser(prog=f"slopewise {command}", allow_abbrev=False)
    parser.set_defaults(command=command)
    add = parser.add_argument
    many = "+" if command == "fit" else 1
    add("files", nargs=many, metavar="FILE", help="a text file, a workbook or a .slopewise project")
    add("--like", type=Path, metavar="STARTER", help="put the readings into this project")
    match = "with --like: the file's column that stands for one of the starter's"
    add("--match", action="append", default=[], metavar="NAME=OTHER", help=match)
    add("--sheet", default="", metavar="NAME", help="the sheet of a workbook")
    add("--table", type=int, metavar="N", help="the table with this number in table --list")
    add("--cells", metavar="B3:D20", help="this range of the sheet")
    add("--graph", default="", metavar="NAME", help="the graph of a project, if not its first")
    add("--decimal", default="", choices=["point", "comma"], help="the decimal mark")
    add("--dates", default="", choices=["dmy", "mdy"], help="day or month first")
    add("--encoding", default="", metavar="NAME", help="a text encoding, such as cp1251")
    column = 'add a calculated column: "T [s] = t/10", where the unit is optional'
    add("--column", action="append", default=[], metavar="TEXT", help=column)
    add("--constant", action="append", default=[], metavar="TEXT", help=_CONSTANT)
    add("--save", type=Path, metavar="OUT.slopewise", help="write all this as a project")
    _add_what_is_fitted(add)
    if command == "fit":
        _add_outputs(add)
    else:
        add("--list", action="store_true", help="list the tables in the file")
    # argparse would take a value such as -1e-3 or -ln(T) for another option.
    joined: list[str] = []
    for argument in rest:
        if joined and joined[-1] in _VALUED and not argument.startswith("--"):
            argument = f"{joined.pop()}={argument}"
        joined.append(argument)
    return parser.parse_intermixed_args(joined)


def _add_what_is_fitted(add: Callable[..., object]) -> None:
    for flag, (metavar, words) in _REPEATABLE.items():
        add(flag, action="append", default=[], metavar=metavar, help=words)
    add("--ux", metavar="U", help="the uncertainty of x: a column, an amount, 3%%, or sqrt(N)")
    add("--uy", metavar="U", help="the uncertainty of y")
    add("--unweighted", action="store_true", help="draw the error bars but fit without them")
    add("--exclude", metavar="ROWS", help="data rows to leave out, such as 7,9-12")
    add("--model", metavar="M", help=f"{models.NAMES}, or a formula in x")
    add("--histogram", metavar="COL", help="its histogram; add --model normal or poisson")
    add("--bin-width", metavar="W", help="the width of the histogram's bins")
    for axis, words in (("x", "read off y"), ("y", "read off x; 10.5±0.5, or repeats 1.2;1.3")):
        pair = lambda text, axis=axis: (axis, text)  # noqa: E731
        add(
            f"--at-{axis}",
            dest="at",
            action="append",
            default=[],
            type=pair,
            metavar=axis.upper(),
            help=words,
        )
    lines = ["pairwise", "absolute", "extremes", "slopes"]
    add(
        "--compare",
        action="append",
        default=[],
        choices=lines,
        help="add other lines, or compare each fit with the next",
    )
    add("--log", choices=["x", "y", "xy"], default="", help="logarithmic axes in the figure")
    add("--band", action="store_true", help="draw the 95%% confidence band")
    add("--by", metavar="COL", help="one fit for each value of this column")
    add("--runs", action="store_true", help="fit all the runs that stand side by side")
    add("--curve", action="append", default=[], metavar="COL", help="draw a calculated column")


def _add_outputs(add: Callable[..., object]) -> None:
    add("--working", action="store_true", help="print the working, and put it in the report")
    add("--plot", type=Path, metavar="OUT", help="write the figure as .png, .svg or .pdf")
    add("--report", type=Path, metavar="OUT", help="write the report as .pdf or .docx")
    add("--json", action="store_true", help="print unrounded JSON, one line for each fit")
    add("--fits", type=Path, metavar="OUT.csv", help="write a row for each run, or each file")
