"""The doubts in a document, each with its possible answers worked out as numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from slopewise.analysis.analysis import Analysis, analyse
from slopewise.analysis.quantities import Quantity
from slopewise.analysis.results import Answer
from slopewise.analysis.variables import Variables
from slopewise.document import edits
from slopewise.document.document import Column, Document
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, round_off
from slopewise.maths.formulas.doubt import Cause, Doubt, Option, Sense
from slopewise.maths.formulas.formula import written

_MOST_STEPS, _MOST_CHOICES = 8, 5
Worked = Problem | list[Quantity]


@dataclass(frozen=True)
class ColumnFormula:
    id: int

    def name(self, document: Document) -> str:
        return document.column(self.id).name

    def rewritten(self, document: Document, text: str) -> Document:
        return edits.change_column(document, self.id, formula=text)

    def work_out(self, document: Document, analysed: Callable[[Document], Analysis]) -> Worked:
        variable = Variables(document)[self.id]
        if variable.problem and not variable.calculation:
            return variable.problem
        return _first_row(variable.numbers, variable.meaning.label)


@dataclass(frozen=True)
class ColumnUncertainty:
    id: int

    def name(self, document: Document) -> str:
        return f"u({document.column(self.id).name})"

    def rewritten(self, document: Document, text: str) -> Document:
        return edits.change_column(document, self.id, uncertainty=text)

    def work_out(self, document: Document, analysed: Callable[[Document], Analysis]) -> Worked:
        variable = Variables(document)[self.id]
        if variable.problem or variable.bars is None:
            return variable.problem or []
        return _first_row(variable.bars, variable.meaning.label)


@dataclass(frozen=True)
class SeriesModel:
    index: int

    def name(self, document: Document) -> str:
        return "the model"

    def rewritten(self, document: Document, text: str) -> Document:
        return edits.change_series(document, self.index, model=text)

    def work_out(self, document: Document, analysed: Callable[[Document], Analysis]) -> Worked:
        outcome = analysed(document).series[self.index]
        fit = outcome.fitted.fit
        return fit if isinstance(fit, Problem) else list(outcome.parameters)


@dataclass(frozen=True)
class SeriesResult:
    index: int
    at: int

    def name(self, document: Document) -> str:
        return document.series[self.index].results[self.at].name

    def rewritten(self, document: Document, text: str) -> Document:
        results = list(document.series[self.index].results)
        results[self.at] = replace(results[self.at], formula=text)
        return edits.change_series(document, self.index, results=tuple(results))

    def work_out(self, document: Document, analysed: Callable[[Document], Analysis]) -> Worked:
        answers = analysed(document).series[self.index].answers
        if not answers:  # its fit was stopped
            return []
        found = answers[self.at]
        return [found.quantity] if isinstance(found, Answer) else found


Subject = ColumnFormula | ColumnUncertainty | SeriesModel | SeriesResult


@dataclass(frozen=True, eq=False)
class Choice:
    steps: tuple[tuple[Doubt, Option], ...]
    """The first answers the question, and any others the doubts that it uncovers."""
    document: Document
    """With the answer stored."""
    values: list[Quantity]
    """What the formula then gives: for a column, in its first row."""


@dataclass(frozen=True, eq=False)
class OpenQuestion:
    name: str
    """Of the column, result or model that awaits the answer."""
    doubt: Doubt
    choices: list[Choice]


def open_questions(
    analysis: Analysis, stopped: Callable[[], bool], *, as_formulas: bool = False
) -> list[OpenQuestion]:
    """An answer about a column stays with the column, unless it is wanted `as_formulas`."""
    questions = []
    for subject, doubt in _doubts(analysis):
        asker = _Asker(subject, lambda d: analyse(d, None, analysis, stopped), as_formulas)
        choices = [
            choice
            for option in doubt.options
            for choice in islice(
                asker.choices(analysis.document, ((doubt, option),)), _MOST_CHOICES
            )
        ]
        questions.append(OpenQuestion(subject.name(analysis.document), doubt, _distinct(choices)))
    return questions


def _distinct(choices: list[Choice]) -> list[Choice]:
    """The simplest first, and one for each outcome."""
    found: dict[object, Choice] = {}
    for choice in sorted(choices, key=lambda choice: len(choice.steps)):
        outcome = tuple((q.name, round_off(q.value), q.unit) for q in choice.values)
        found.setdefault(outcome or choice, choice)
    return list(found.values())[:_MOST_CHOICES]


def _doubts(analysis: Analysis) -> Iterator[tuple[Subject, Doubt]]:
    for variable in analysis.variables:
        if isinstance(variable.problem, Doubt):
            in_formula = variable.column.formula and not variable.calculation
            kind = ColumnFormula if in_formula else ColumnUncertainty
            yield kind(variable.column.id), variable.problem
    for index, outcome in enumerate(analysis.series):
        if isinstance(outcome.fitted.fit, Doubt):
            yield SeriesModel(index), outcome.fitted.fit
        for at, answer in enumerate(outcome.answers):
            if isinstance(answer, Doubt):
                yield SeriesResult(index, at), answer


@dataclass(frozen=True)
class _Asker:
    subject: Subject
    analysed: Callable[[Document], Analysis]
    as_formulas: bool

    def choices(
        self, document: Document, steps: tuple[tuple[Doubt, Option], ...]
    ) -> Iterator[Choice]:
        """Take the last step. One answer serves for every doubt of its kind in the formula."""
        document = self._answered(document, *steps[-1])
        found = self.subject.work_out(document, self.analysed)
        if not isinstance(found, Doubt) or len(steps) == _MOST_STEPS:
            yield Choice(steps, document, [] if isinstance(found, Problem) else found)
            return
        taken = {option.sense for doubt, option in steps if doubt.cause is found.cause}
        alike = [option for option in found.options if option.sense in taken]
        for option in alike if len(alike) == 1 else found.options:
            yield from self.choices(document, (*steps, (found, option)))

    def _answered(self, document: Document, doubt: Doubt, option: Option) -> Document:
        if doubt.cause is Cause.CONSTANT and isinstance(self.subject, SeriesModel):
            name, index = str(doubt.about), self.subject.index
            if option.sense is Sense.PARAMETER:
                names = document.series[index].fitted_names | {name}
                return edits.change_series(document, index, fitted_names=names)
            picked = (replace(c, picked=c.picked or c.name == name) for c in document.constants)
            return replace(document, constants=tuple(picked))
        if doubt.cause is Cause.ORIGIN and isinstance(self.subject, SeriesResult):
            origin = "start" if option.sense is Sense.AT_START else "zero"
            return edits.change_series(document, self.subject.index, origin=origin)
        column = None if self.as_formulas else self._column(document, doubt)
        if column and doubt.cause is Cause.KELVIN:
            scale = "kelvin" if option.sense is Sense.KELVIN else "typed"
            return edits.change_column(document, column.id, celsius=scale)
        if column and doubt.cause is Cause.ANGLE and not column.formula:
            return edits.change_column(document, column.id, unit=str(option.unit), heading=None)
        return self.subject.rewritten(document, written(option.formula))

    def _column(self, document: Document, doubt: Doubt) -> Column | None:
        """The one that the doubt is about."""
        if isinstance(self.subject, SeriesModel) and doubt.cause is Cause.KELVIN:
            x = document.series[self.subject.index].x
            if doubt.about == "x" and len(x) == 1:
                return document.column(x[0])
        if isinstance(self.subject, SeriesResult):  # its names are the fit's, not the table's
            return None
        return next((column for column in document.columns if column.name == doubt.about), None)


def _first_row(values: Floats, unit: str) -> list[Quantity]:
    """The first that tells the answers apart, which 0 seldom does."""
    sizes = np.abs(values[:1000])
    rows = [*np.flatnonzero(sizes > 0)[:1], *np.flatnonzero(sizes == 0)[:1]]
    return [Quantity(f"row {row + 1}", float(values[row]), None, unit) for row in rows[:1]]
