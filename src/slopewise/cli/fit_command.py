"""`slopewise fit`, for one file."""

import argparse
from pathlib import Path

from slopewise.analysis.analysis import Analysis, GraphAnalysis, analyse
from slopewise.analysis.fits.points import Unsolved
from slopewise.analysis.questions import OpenQuestion, open_questions
from slopewise.cli.edits import apply_options, chosen_graph
from slopewise.cli.output import fit_json, plain_table
from slopewise.cli.paths import is_for_a_class, output_for
from slopewise.cli.reading import OTHER_TABLES
from slopewise.document.edits.deriving import add_table_of_fits
from slopewise.document.model.column import FitValue
from slopewise.document.model.document import Document
from slopewise.document.suggest.entry import require_date_order
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.saving import save_project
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


def fit(
    document: Document,
    file: str,
    read_notes: list[str],
    options: argparse.Namespace,
    files: list[str],
) -> tuple[Analysis, list[str], list[str]]:
    """Fit the document of `file`, one of `files`, as the options ask.

    Return its analysis, the texts to print, and the notes that belong beside them.
    """
    whole = analyse(apply_options(document, options))
    analysis = whole.graphs[chosen_graph(whole.document, options).id]
    _check(whole, analysis)
    working = all_pages(analysis) if options.working else []
    pages = [f"\n{page_text(page)}" for page in working]
    said = other_graphs(whole.document, options) if file == files[-1] else []
    if not options.json:
        result = [as_text(result_lines(analysis)), *pages]
        return whole, [f"== {disk.shown(file)}", *result, ""] if files[1:] else result, said
    notes = [note for note in read_notes if note != OTHER_TABLES]
    fits = [one for one in analysis.series if one.fitted.series.model.text != "curve"]
    hidden = [
        line.text
        for one in analysis.series
        for line in row_notes(one, unknowns_listed=one.fitted.id in analysis.unknowns)
    ]
    return whole, [fit_json(analysis, one, notes, file) for one in fits], pages + hidden + said


def other_graphs(document: Document, options: argparse.Namespace) -> list[str]:
    """Return a note that names a project's other graphs, unless --graph has chosen one."""
    if options.graph or len(document.graphs) < 2:
        return []
    first, *others = (graph.name for graph in document.graphs)
    return [f"This is for {first}. --graph chooses another: {', '.join(others)}."]


def refuse(questions: list[OpenQuestion]) -> None:
    """Raise a Problem that says how to answer the first of these questions, if there are any."""
    for question in questions:
        raise Problem(f"{question_text(question.doubt, question.name)} {advice(question)}")


def _check(whole: Analysis, analysis: GraphAnalysis) -> None:
    series = [outcome.fitted for outcome in analysis.series]
    require_date_order(c for one in series for v in (*one.xs, one.y_variable) for c in v.inputs)
    questions = open_questions(whole, never, as_formulas=True)
    refuse([question for question in questions if question.concerns(analysis)])
    for problem in analysis.problems():
        raise problem
    for runs in analysis.by_series.values():
        if all(one.why_unsolved for one in runs) and isinstance(fitted := runs[0].fitted, Unsolved):
            raise Problem(" ".join([why_no_fit(fitted), as_text(row_notes(runs[0]))]))


def write_files(whole: Analysis, file: str, options: argparse.Namespace, files: list[str]) -> None:
    """Write the table of fits, project, figure and report that the options ask for `file`."""
    analysis = whole.graphs[chosen_graph(whole.document, options).id]
    document, graph = whole.document, analysis.graph
    if options.fits and not is_for_a_class(options, files):
        _write_fits(options.fits, whole, analysis.series[0].fitted.id)
    if options.save:
        save_project(output_for(options.save, file, files), document)
    if options.plot:
        from slopewise.files.export.figure import save_figure

        path = output_for(options.plot, file, files)
        save_figure(path, build_scene(analysis, graph), graph.figure)
    if options.report:
        from slopewise.files.export.report import save_report

        spec = document.report
        if options.graph:
            spec = replace(spec, omitted=frozenset(document.ids) - {graph.id, *analysis.tables})
        route = spec.route or "" if options.working else spec.route
        spec = replace(spec, title=spec.title or disk.shown(Path(file).stem), route=route)
        save_report(output_for(options.report, file, files), whole, whole.graphs.values(), spec)


def _write_fits(path: Path, analysis: Analysis, series_id: int) -> None:
    document = add_table_of_fits(analysis.document, series_id)
    variables = list(analyse(document, analysis).tables[document.tables[-1].id])
    fitted = [v for v in variables if isinstance(v.column.content, FitValue)]
    disk.write(path, (text.encode() for text in plain_table([variables[0], *fitted])))
