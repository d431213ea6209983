"""The doubts in a document, each with its possible answers worked out as numbers."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from msgspec import Struct

from slopewise.analysis.analysis import Analysis, GraphAnalysis, analyse
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.results import Answer
from slopewise.document.edits.columns import set_formula, set_uncertainty, set_unit
from slopewise.document.edits.constants import pick_constant
from slopewise.document.edits.series import choose_model, set_origin
from slopewise.document.edits.values import put_result
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.models import Custom, Nonlinear
from slopewise.errors import Problem, unexpected
from slopewise.maths.arrays import Floats, round_off
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.formula import written
from slopewise.structs import replace

_MOST_STEPS, _MOST_CHOICES = 8, 5
Worked = Problem | list[Quantity]


class WhatIf(Struct, frozen=True):
    """Works out what the document would give if a question had a certain answer."""

    now: Analysis
    stopped: Callable[[], bool]

    def analysed(self, document: Document) -> Analysis:
        return analyse(document, self.now, self.stopped)


class ColumnFormula(Struct, frozen=True):
    """A column's formula, as the subject of a question."""

    table: int
    id: int

    def name(self, document: Document) -> str:
        return document.column(self.id).name

    def rewritten(self, document: Document, text: str) -> Document:
        return set_formula(document, self.id, text)

    def work_out(self, document: Document, what_if: WhatIf) -> Worked:
        variable = what_if.now.tables_for(document)[self.table][self.id]
        if variable.problem and variable.is_broken:
            return variable.problem
        return _first_row(variable.numbers, variable.unit_info.label)


class ColumnUncertainty(Struct, frozen=True):
    """A column's rule of uncertainty, as the subject of a question."""

    table: int
    id: int

    def name(self, document: Document) -> str:
        return f"u({document.column(self.id).name})"

    def rewritten(self, document: Document, text: str) -> Document:
        return set_uncertainty(document, self.id, text)

    def work_out(self, document: Document, what_if: WhatIf) -> Worked:
        variable = what_if.now.tables_for(document)[self.table][self.id]
        if variable.problem or variable.bars is None:
            return variable.problem or []
        return _first_row(variable.bars, variable.unit_info.label)


class SeriesModel(Struct, frozen=True):
    """A series' model, as the subject of a question."""

    table: int
    id: int

    def name(self, document: Document) -> str:
        return "the model"

    def rewritten(self, document: Document, text: str) -> Document:
        model = document.find_series(self.id).model
        assert isinstance(model, Nonlinear)
        own = model if isinstance(model, Custom) else Custom("", model.starts, model.origin)
        return choose_model(document, self.id, replace(own, text=text))

    def work_out(self, document: Document, what_if: WhatIf) -> Worked:
        outcome = what_if.analysed(document).outcome(self.id)
        reason = outcome.why_unsolved
        return reason if isinstance(reason, Problem) else list(outcome.parameters)


class SeriesResult(Struct, frozen=True):
    """The result at position `at` of the series `id`, as the subject of a question."""

    table: int
    id: int
    at: int

    def name(self, document: Document) -> str:
        return document.results_of(self.id)[self.at].name

    def rewritten(self, document: Document, text: str) -> Document:
        result = document.results_of(self.id)[self.at]
        return put_result(document, self.id, replace(result, formula=text), result.name)

    def work_out(self, document: Document, what_if: WhatIf) -> Worked:
        answers = next(
            (one.answers for one in what_if.analysed(document).runs[self.id] if one.answers), ()
        )
        if not answers:  # its fit was stopped
            return []
        found = answers[self.at]
        return [found.quantity] if isinstance(found, Answer) else found


Subject = ColumnFormula | ColumnUncertainty | SeriesModel | SeriesResult


class Choice(Struct, frozen=True, eq=False):
    """One possible answer to a question, with the document and the values that it leads to."""

    steps: tuple[tuple[Doubt, Option], ...]
    """The doubts with their answers: the question's own, then any that its answer uncovers."""
    document: Document
    """The document with the answer stored in it."""
    values: list[Quantity]
    """What the formula then gives: for a column, in its first row."""


class OpenQuestion(Struct, frozen=True, eq=False):
    """A doubt about a formula that the student has yet to settle, with its possible answers."""

    name: str
    """The name of the column, result or model that awaits the answer."""
    doubt: Doubt
    choices: list[Choice]
    subject: Subject

    def is_about_a_column_of(self, table_id: int) -> bool:
        return (
            isinstance(self.subject, ColumnFormula | ColumnUncertainty)
            and self.subject.table == table_id
        )

    def concerns(self, graph: GraphAnalysis) -> bool:
        if isinstance(self.subject, SeriesModel | SeriesResult):
            return any(outcome.fitted.id == self.subject.id for outcome in graph.series)
        return self.subject.table in graph.tables


def open_questions(
    analysis: Analysis, stopped: Callable[[], bool], *, as_formulas: bool = False
) -> list[OpenQuestion]:
    """Return a question for each doubt in the analysis, with its answers worked out.

    An answer about a column is stored with the column, unless it is wanted `as_formulas`.
    """
    questions = []
    for subject, doubt in _doubts(analysis):
        asker = _Asker(subject, WhatIf(analysis, stopped), as_formulas)
        choices: list[Choice] = []
        for option in doubt.options:
            try:
                choices += islice(
                    asker.choices(analysis.document, ((doubt, option),)), _MOST_CHOICES
                )
            except Problem:  # an answer that the document cannot take is not offered
                continue
            except Exception as error:
                unexpected(error)
        questions.append(
            OpenQuestion(subject.name(analysis.document), doubt, _distinct(choices), subject)
        )
    return questions


def _distinct(choices: list[Choice]) -> list[Choice]:
    """The simplest first, and one for each outcome."""
    found: dict[object, Choice] = {}
    for choice in sorted(choices, key=lambda choice: len(choice.steps)):
        outcome = tuple((q.name, round_off(q.value), q.unit) for q in choice.values)
        found.setdefault(outcome or choice, choice)
    return list(found.values())[:_MOST_CHOICES]


def _doubts(analysis: Analysis) -> Iterator[tuple[Subject, Doubt]]:
    for table_id, variables in analysis.tables.items():
        for variable in variables:
            if isinstance(variable.problem, Doubt) and _is_its_own(variable):
                in_formula = variable.is_broken
                kind = ColumnFormula if in_formula else ColumnUncertainty
                yield kind(table_id, variable.column.id), variable.problem
    for series_id in analysis.runs:
        outcome = next(
            (o for o in analysis.runs[series_id] if o.answers), analysis.outcome(series_id)
        )
        table_id = outcome.fitted.series.table
        if isinstance(doubt := outcome.why_unsolved, Doubt):
            yield SeriesModel(table_id, series_id), doubt
        for at, answer in enumerate(outcome.answers):
            if isinstance(answer, Doubt):
                yield SeriesResult(table_id, series_id, at), answer


class _Asker(Struct, frozen=True):
    subject: Subject
    what_if: WhatIf
    as_formulas: bool

    def choices(
        self, document: Document, steps: tuple[tuple[Doubt, Option], ...]
    ) -> Iterator[Choice]:
        """Take the last step. One answer serves for every doubt of its kind in the formula."""
        document = self._answered(document, *steps[-1])
        found = self.subject.work_out(document, self.what_if)
        if not isinstance(found, Doubt) or len(steps) == _MOST_STEPS:
            yield Choice(steps, document, [] if isinstance(found, Problem) else found)
            return
        taken = {option.sense for doubt, option in steps if doubt.cause is found.cause}
        alike = [option for option in found.options if option.sense in taken]
        for option in alike if len(alike) == 1 else found.options:
            yield from self.choices(document, (*steps, (found, option)))

    def _answered(self, document: Document, doubt: Doubt, option: Option) -> Document:
        if doubt.cause is Cause.CONSTANT and isinstance(self.subject, SeriesModel):
            name, model = str(doubt.about), document.find_series(self.subject.id).model
            if option.sense is Sense.PARAMETER and isinstance(model, Custom):
                fitted = replace(model, fitted_names=model.fitted_names | {name})
                return choose_model(document, self.subject.id, fitted)
            return pick_constant(document, name)
        if doubt.cause is Cause.ORIGIN:
            at_start = option.sense is Sense.AT_START
            return set_origin(document, self.subject.id, "start" if at_start else "zero")
        column = None if self.as_formulas else self._column(document, doubt)
        if column and doubt.cause is Cause.KELVIN:
            in_kelvin = option.sense is Sense.KELVIN
            return document.with_column(replace(column, celsius="kelvin" if in_kelvin else "typed"))
        if column and doubt.cause is Cause.ANGLE and column.is_entered:
            return set_unit(document, column.id, str(option.unit))
        return self.subject.rewritten(document, written(option.formula))

    def _column(self, document: Document, doubt: Doubt) -> Column | None:
        """The one that the doubt is about."""
        if isinstance(self.subject, SeriesModel) and doubt.cause is Cause.KELVIN:
            x = document.find_series(self.subject.id).x
            if doubt.about == "x" and len(x) == 1:
                return document.column(x[0])
        if isinstance(self.subject, SeriesResult):  # its names are the fit's, not the table's
            return None
        columns = document.table(self.subject.table).columns
        return next((column for column in columns if column.name == doubt.about), None)


def _first_row(values: Floats, unit: str) -> list[Quantity]:
    """The first that tells the answers apart, which 0 seldom does."""
    sizes = np.abs(values[:1000])
    rows = [*np.flatnonzero(sizes > 0)[:1], *np.flatnonzero(sizes == 0)[:1]]
    return [Quantity(f"row {row + 1}", float(values[row]), None, unit) for row in rows[:1]]


def _is_its_own(variable: Variable) -> bool:
    """Whether its problem is with its own formula or rule, and not with those of its source."""
    column = variable.column
    return not column.supplied or (bool(column.uncertainty) and not variable.is_broken)
