"""`slopewise table` and `slopewise fit`."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from slopewise.cli.class_table import ClassTable
from slopewise.cli.fit_command import fit, write_files
from slopewise.cli.options import parse_arguments
from slopewise.cli.paths import check_outputs, files_named, is_for_a_class
from slopewise.cli.reading import Reader
from slopewise.cli.table_command import list_tables, table
from slopewise.errors import Problem, Question, unexpected
from slopewise.files import disk


def run(arguments: list[str]) -> int:
    """Run `slopewise table` or `slopewise fit`, and return the exit status: 0, or 1 on failure."""
    sys.stdout = sys.stdout or io.StringIO()  # a program with no console has neither
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = parse_arguments(arguments)
        files = files_named(options.files)
        check_outputs(options, files)
        return _table(files[0], options) if options.command == "table" else _fit(files, options)
    except Problem as problem:
        print("slopewise:", _message(problem), file=sys.stderr)
        return 1


def _table(file: str, options: argparse.Namespace) -> int:
    if options.list:
        _print(list_tables(Path(file), options))
    else:
        document, notes = Reader(options).read(Path(file))
        printed, said = table(document, file, options)
        _print(printed)
        _say([*notes, *said])
    return 0


def _fit(files: list[str], options: argparse.Namespace) -> int:
    """One that fails stops no other."""
    reader, class_table, status = Reader(options), ClassTable(options), 0
    for_a_class = is_for_a_class(options, files)
    for file in files:
        name = f"{disk.shown(file)}: " if len(files) > 1 else ""
        document = analysis = None
        notes: list[str] = []
        problems: list[str] = []
        try:
            document, notes = reader.read(Path(file))
            analysis, printed, said = fit(document, file, notes, options, files)
            write_files(analysis, file, options, files)
            _print(f"{text}\n" for text in printed)
            _say([name + note for note in (*notes, *said)])
        except Problem as problem:
            problems.append(_message(problem))
        except Exception as error:
            problems.append(str(unexpected(error)))
            analysis = None
        if for_a_class:
            problems = problems or class_table.lacking(analysis)
            if problems:
                problems = class_table.not_filled(document) or problems
            if options.fits:
                class_table.add(file, analysis, notes, problems)
            gc.collect(0)  # which is otherwise off
        if problems:
            _say([f"slopewise: {name}{' '.join(problems)}"])
            status = 1
    if for_a_class and options.fits:
        disk.write(options.fits, [class_table.text().encode("utf-8-sig")])
    return status


def _print(texts: Iterable[str]) -> None:
    """If nothing reads them, as after `| head`, the files that were asked for are still written."""
    try:
        sys.stdout.writelines(texts)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # which is how Windows says it
            raise Problem(f"The output was not written: {disk.cause_of(error)}.") from None


def _say(notes: list[str]) -> None:
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)


def _message(problem: Problem) -> str:
    message = str(problem)
    if isinstance(problem, Question):
        message += f" Add {' or '.join(f'--{problem.option} {c}' for c in problem.choices)}."
    return " ".join(message.split())
