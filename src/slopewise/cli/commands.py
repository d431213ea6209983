"""`slopewise table` and `slopewise fit`."""

import argparse
import io
import os
import sys

from slopewise.analysis.analysis import analyse
from slopewise.cli.options import apply_options, parse_arguments
from slopewise.cli.output import fit_json, plain_table
from slopewise.document.entry import require_date_order
from slopewise.errors import Problem, Question
from slopewise.files.page import Page
from slopewise.files.reader import Opened, ReadOptions, open_file
from slopewise.maths.fit import Fit, NoFit
from slopewise.presentation.plot import build_scene
from slopewise.presentation.result import as_text, notes, result_lines, why_no_fit


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = parse_arguments(arguments)
        reading = ReadOptions(options.sheet, options.encoding, "", options.decimal, options.dates)
        opened = open_file(options.file, reading)
        said = _table(opened) if options.command == "table" else _fit(opened, options)
        sys.stdout.flush()
    except Problem as problem:
        advice = ""
        if isinstance(problem, Question):
            advice = " Add " + " or ".join(f"--{problem.option} {c}" for c in problem.choices) + "."
        print("slopewise:", *f"{problem}{advice}".split(), file=sys.stderr)
        return 1
    except BrokenPipeError:  # as after `| head`; Python would complain again on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    for note in dict.fromkeys([*opened.notes, *said]):
        print(note, file=sys.stderr)
    return 0


def _table(opened: Opened) -> list[str]:
    require_date_order(opened.document.columns)
    sys.stdout.writelines(plain_table(opened.document.columns))
    return []


def _fit(opened: Opened, options: argparse.Namespace) -> list[str]:
    """Print the result, and return the notes that it did not include."""
    analysis = analyse(apply_options(opened.document, options))
    for fitted in analysis.series:
        require_date_order([fitted.x_column, fitted.y_column])
        if isinstance(fitted.fit, NoFit):
            raise Problem(why_no_fit(fitted, fitted.fit))
    if options.plot:
        from slopewise.files.figure import save_figure

        save_figure(options.plot, build_scene(analysis, analysis.document.display), Page())
    if not options.json:
        print(as_text(result_lines(analysis)))
        return []
    for fitted in analysis.series:
        assert isinstance(fitted.fit, Fit)
        print(fit_json(fitted, fitted.fit, opened.notes))
    return [note for fitted in analysis.series for note in notes(fitted)[1:]]
