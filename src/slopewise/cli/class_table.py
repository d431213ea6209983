"""One CSV row for each student's file, with each result and whether it agrees."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from slopewise.analysis.analysis import Analysis, GraphAnalysis
from slopewise.analysis.fits.points import Unsolved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.agreement import Agreement
from slopewise.analysis.values.results import Answer
from slopewise.cli.edits import chosen_graph
from slopewise.document.cells.headings import join_heading
from slopewise.document.model import models
from slopewise.document.model.document import Document
from slopewise.document.names.namespace import fitted_names
from slopewise.document.suggest.starters import waiting_tables
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.csv_writer import as_text, lines
from slopewise.presentation.wording.notes import why_no_fit
from slopewise.presentation.wording.result import fit_lines
from slopewise.presentation.wording.row_notes import row_notes

Row = dict[str, str]
Fits = list[tuple[GraphAnalysis, Outcome]]


class ClassTable:
    """Collects the results of many students' files, and gives them as one CSV table."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._rows: list[Row] = []

    def not_filled(self, document: Document | None) -> list[str]:
        if not document or not self._options.like or self._options.graph:
            return []
        return [f"It has no readings for {table.name}." for table in waiting_tables(document)]

    def lacking(self, analysis: Analysis | None) -> list[str]:
        """Return the reasons why any result is missing, on whichever graph."""
        found: list[str] = []
        for graph in self._graphs(analysis):
            found += map(str, graph.problems())
            for fitted in (one.fitted for one in graph.series if not one.fitted.run.id):
                if isinstance(fitted, Unsolved):
                    found.append(f"{graph.graph.name}: {why_no_fit(fitted)}")
        return list(dict.fromkeys(found))

    def add(
        self, file: str, analysis: Analysis | None, notes: Sequence[str], problems: Sequence[str]
    ) -> None:
        """Add a file's row. Runs get a row each, unless the project draws conclusions from them."""
        graphs = self._graphs(analysis)
        every = [(graph, outcome) for graph in graphs for outcome in graph.series]
        alone = [(g, one) for g, one in every if not one.fitted.run.id and _has_figures(one)]
        by_run: dict[str, Fits] = {} if every else {"": []}
        for graph, outcome in alone or every:
            by_run.setdefault(outcome.fitted.run.label, []).append((graph, outcome))
        for run, fits in by_run.items():
            row = {"file": disk.shown(file)} | ({"run": run} if run else {}) | _figures(fits)
            remarks = dict.fromkeys([*notes, *_remarks(fits)])
            self._rows.append(row | {"problem": " ".join(problems), "notes": " ".join(remarks)})

    def _graphs(self, analysis: Analysis | None) -> list[GraphAnalysis]:
        if not analysis:
            return []
        if self._options.graph:
            return [analysis.graphs[chosen_graph(analysis.document, self._options).id]]
        return list(analysis.graphs.values())

    def text(self) -> str:
        last = ["problem", "notes"]
        names = [*dict.fromkeys(n for row in self._rows for n in row if n not in last), *last]
        rows = [names, *([row.get(name, "") for name in names] for row in self._rows)]
        return lines([list(map(as_text, row)) for row in rows], ",")


def _has_figures(outcome: Outcome) -> bool:
    series = outcome.fitted.series
    return bool(outcome.results) or not isinstance(series.model, models.NoModel)


def _remarks(fits: Fits) -> Iterator[str]:
    for graph, outcome in fits:
        lines = () if outcome.why_unsolved else fit_lines(graph, outcome, details=False)
        yield from (line.text for line in lines if line.kind == "look" or line.advice)
        rows = row_notes(outcome, unknowns_listed=outcome.fitted.id in graph.unknowns)
        yield from (line.text for line in rows)


def _figures(fits: Fits) -> Row:
    """A name that several series have takes the number of each, as slope_2 does in a formula."""
    names = Counter(name for graph, one in fits for name in _names(graph.document, one))
    row = {}
    for graph, outcome in fits:
        suffix = outcome.fitted.series.suffixes[-1]
        row["points" + suffix if len(fits) > 1 else "points"] = str(len(outcome.fitted.rows))
        for name, quantity, agreement in _quantities(graph, outcome):
            name += suffix if names[name] > 1 else ""
            spread = quantity.quoted_uncertainty
            row[join_heading(name, quantity.unit)] = repr(quantity.value)
            row[join_heading(f"u({name})", quantity.unit)] = "" if spread is None else repr(spread)
            if agreement:
                row[f"{name} agrees"] = _verdict(agreement)
    return row


def _names(document: Document, outcome: Outcome) -> list[str]:
    return fitted_names(document, document.find_series(outcome.fitted.id))


def _quantities(
    graph: GraphAnalysis, outcome: Outcome
) -> Iterator[tuple[str, Quantity, Agreement | None]]:
    answers = [answer for answer in outcome.answers if isinstance(answer, Answer)]
    yield from ((answer.quantity.name, answer.quantity, answer.agreement) for answer in answers)
    hidden = {answer.quantity.name for answer in answers}
    yield from ((one.name, one, None) for one in outcome.parameters if one.name not in hidden)
    for asked, found in zip(outcome.read_offs, outcome.read_values, strict=False):
        if not isinstance(found, Problem) and len(found) == 1:
            yield asked.names[-1], found[0].found, None
    unknowns = None if outcome.fitted.run.id else graph.unknowns.get(outcome.fitted.id)
    samples = unknowns.samples if unknowns else []
    for sample in samples:
        where = sample.name.lower()  # so that River and river share a column
        if sum(other.name.lower() == where for other in samples) > 1:
            where += f", row {sample.rows[0] + 1}"
        yield from ((f"{one.name} of {where}", one, None) for one in sample.values if one)


def _verdict(agreement: Agreement) -> str:
    if agreement.distance is None:
        return "no uncertainty"
    if agreement.is_vague:
        return "too uncertain"
    return "yes" if agreement.agrees else "no"
