"""`slopewise table` and `slopewise fit`."""

import argparse
import errno
import io
import os
import sys
from pathlib import Path

from slopewise.analysis.analysis import Analysis, GraphAnalysis, analyse
from slopewise.analysis.fitted import Unsolved
from slopewise.analysis.questions import OpenQuestion, open_questions
from slopewise.analysis.tables import table_variables
from slopewise.cli.edits import apply_options, chosen_graph, chosen_table
from slopewise.cli.options import parse_arguments
from slopewise.cli.output import fit_json, plain_table
from slopewise.document.cells.entry import require_date_order
from slopewise.document.column import Supplied
from slopewise.document.document import Document, ReportSpec
from slopewise.document.edits.deriving import add_table_of_fits
from slopewise.errors import Problem, Question
from slopewise.files import disk
from slopewise.files.reading.area import Box
from slopewise.files.reading.opened import Opened, ReadOptions
from slopewise.files.reading.reader import open_file, open_source
from slopewise.files.saving import is_project, save_project
from slopewise.maths.fits.curve_model import never
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.wording.notes import why_no_fit
from slopewise.presentation.wording.questions import advice, question_text
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.row_notes import row_notes
from slopewise.presentation.wording.text_line import as_text
from slopewise.presentation.working.page import page_text
from slopewise.presentation.working.pages import all_pages
from slopewise.structs import replace


def run(arguments: list[str]) -> int:
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # no console
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = parse_arguments(arguments)
        reading = _read_options(options)
        if options.command == "table" and options.list:
            for number, table in enumerate(
                open_source(options.file, reading).tables(options.sheet), 1
            ):
                print(number, table.description())
            sys.stdout.flush()
            return 0
        _check_outputs(options)
        opened = open_file(options.file, reading)
        said = _table(opened, options) if options.command == "table" else _fit(opened, options)
        sys.stdout.flush()
    except Problem as problem:
        message = str(problem)
        if isinstance(problem, Question):
            message += f" Add {' or '.join(f'--{problem.option} {c}' for c in problem.choices)}."
        print("slopewise:", *message.split(), file=sys.stderr)
        return 1
    except OSError as error:  # of standard output, where Python would try again on the way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # as after `| head`; Windows gives EINVAL
            return 0
        print(f"slopewise: The output was not written: {disk.cause_of(error)}.", file=sys.stderr)
        return 1
    if opened.has_others and not (reading.tables or reading.cells):
        said.append("slopewise table FILE --list shows the others.")
    for note in dict.fromkeys([*opened.notes, *said]):
        print(note, file=sys.stderr)
    return 0


def _read_options(options: argparse.Namespace) -> ReadOptions:
    named = [*options.x, *options.y, options.histogram, options.by]
    return ReadOptions(
        sheet=options.sheet,
        encoding=options.encoding,
        decimal=options.decimal,
        dates=options.dates,
        tables=() if options.table is None else (options.table,),
        cells=Box.parse(options.cells) if options.cells else None,
        columns=tuple(filter(None, named)),
    )


def _check_outputs(options: argparse.Namespace) -> None:
    if options.save and not is_project(options.save):
        raise Problem(f"A project's name must end in .slopewise, unlike {options.save.name}.")
    taken = {"which is being read": options.file}
    for name in ("save", "fits", "plot", "report"):
        if path := getattr(options, name, None):
            for use in (use for use, other in taken.items() if disk.is_same(path, other)):
                raise Problem(f"--{name} would replace {path.name}, {use}.")
            taken[f"which --{name} writes"] = path


def _table(opened: Opened, options: argparse.Namespace) -> list[str]:
    document = apply_options(opened.document, options)
    table = chosen_table(document, options)
    require_date_order(table.columns)
    needs_fits = table.derivation or any(column.fit_used is not None for column in table.columns)
    variables = (analyse(document).tables if needs_fits else table_variables(document))[table.id]
    if any(variable.problem for variable in variables):
        questions = open_questions(analyse(document), never, as_formulas=True)
        _refuse_questions([one for one in questions if one.is_about_a_column_of(table.id)])
    for variable in variables:
        if variable.is_broken:
            raise Problem(f"{variable.name} cannot be calculated. {variable.problem}")
    if options.save:
        save_project(options.save, document)
    sys.stdout.writelines(plain_table(list(variables)))
    return _other_graphs(document, options)


def _other_graphs(document: Document, options: argparse.Namespace) -> list[str]:
    if options.graph or len(document.graphs) < 2:
        return []
    first, *others = (graph.name for graph in document.graphs)
    return [f"This is for {first}. --graph chooses another: {', '.join(others)}."]


def _refuse_questions(questions: list[OpenQuestion]) -> None:
    for question in questions:
        raise Problem(f"{question_text(question.doubt, question.name)} {advice(question)}")


def _write_fits(path: Path, analysis: Analysis, series_id: int) -> None:
    document = add_table_of_fits(analysis.document, series_id)
    variables = list(analysis.tables_for(document)[document.tables[-1].id])
    fitted = [
        v for v in variables if isinstance(v.column.content, Supplied) and v.column.content.name
    ]
    disk.write(path, (text.encode() for text in plain_table([variables[0], *fitted])))


def _report_spec(
    document: Document, graph: GraphAnalysis, options: argparse.Namespace
) -> ReportSpec:
    """The project's own. With --graph, it has only that graph and its tables."""
    spec = document.report
    if options.graph:
        spec = replace(spec, omitted=frozenset(document.ids) - {graph.graph.id, *graph.tables})
    route = spec.route or "" if options.working else spec.route
    return replace(spec, title=spec.title or disk.shown(options.file.stem), route=route)


def _fit(opened: Opened, options: argparse.Namespace) -> list[str]:
    """Print the result, and return the notes that belong beside it."""
    document = apply_options(opened.document, options)
    whole = analyse(document)
    analysis = whole.graphs[chosen_graph(document, options).id]
    series = [outcome.fitted for outcome in analysis.series]
    require_date_order(c for one in series for v in (*one.xs, one.y_variable) for c in v.inputs)
    questions = open_questions(whole, never, as_formulas=True)
    _refuse_questions([question for question in questions if question.concerns(analysis)])
    for problem in analysis.problems():
        raise problem
    for runs in analysis.by_series.values():
        if all(one.why_unsolved for one in runs) and isinstance(fitted := runs[0].fitted, Unsolved):
            raise Problem(" ".join([why_no_fit(fitted), as_text(row_notes(fitted))]))
    working = all_pages(analysis) if options.working else []
    if options.save:
        save_project(options.save, document)
    if options.fits:
        _write_fits(options.fits, whole, series[0].id)
    if options.plot:
        from slopewise.files.export.figure import save_figure

        graph = analysis.graph
        save_figure(options.plot, build_scene(analysis, graph), graph.figure)
    if options.report:
        from slopewise.files.export.report import save_report

        save_report(
            options.report, whole, whole.graphs.values(), _report_spec(document, analysis, options)
        )
    if options.json:
        for outcome in analysis.series:
            if outcome.fitted.series.model.text != "curve":
                print(fit_json(analysis, outcome, opened.notes))
    else:
        print(as_text(result_lines(analysis)))
    for page in working:
        print(f"\n{page_text(page)}", file=sys.stderr if options.json else sys.stdout)
    listed = analysis.unknowns
    notes = (line for one in series for line in row_notes(one, unknowns_listed=one.id in listed))
    hidden = [line.text for line in notes] if options.json else []
    return hidden + _other_graphs(document, options)
