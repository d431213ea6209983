"""The steps of an analysis, each after all that it needs, and the formulas that link them."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from typing import Literal, NamedTuple, assert_never

from msgspec import Struct

from slopewise.analysis.steps import StepCache
from slopewise.document.model.column import Carried, FitValue, Gathered, Statistic
from slopewise.document.model.document import Document
from slopewise.document.model.values import Constant, ReadOff, Value
from slopewise.document.names.formulas import FormulaPlace, formulas_in, namespace_at
from slopewise.document.names.namespace import ProjectNames
from slopewise.document.names.targets import (
    ColumnTarget,
    CrossingTarget,
    NumberTarget,
    ParameterTarget,
    PredictorTarget,
    ValueTarget,
)
from slopewise.errors import Problem
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.formula import Mistake, UnknownName, spell
from slopewise.maths.formulas.functions import FROM_A_FIT, ROW
from slopewise.maths.formulas.tree import Tree, calls, names_in

ColumnKind = Literal["column", "bare column"]


class AnalysisStep(NamedTuple):
    """One thing to work out, for its whole table and for each of that table's runs."""

    kind: Literal["column", "bare column", "fit", "value"]
    """A bare column has its values but not its rule of uncertainty, which may name any column."""
    id: int
    """The id of the column, the series or the value."""


class BoundFormula(Struct, frozen=True):
    """A parsed formula, and what each of its names stands for."""

    place: FormulaPlace
    tree: Tree | Problem
    columns: Mapping[str, int] = {}
    numbers: Mapping[str, NumberTarget] = {}
    reads_off: int | None = None
    """The series whose fit x_at and y_at use, if the formula has either."""

    def needs(self, columns_as: ColumnKind) -> list[AnalysisStep]:
        """Return the steps that must be done before this formula can be evaluated."""
        steps = [AnalysisStep(columns_as, column_id) for column_id in self.columns.values()]
        steps += [step for target in self.numbers.values() for step in _steps_for(target)]
        return steps if self.reads_off is None else [*steps, AnalysisStep("fit", self.reads_off)]


class Plan(Struct, frozen=True):
    """The steps that work out one document, in order, with its parsed formulas."""

    order: Sequence[AnalysisStep]
    formulas: Mapping[FormulaPlace, BoundFormula]
    """The formula at each place. One in a circle has a Problem for its tree, and needs nothing."""
    names: ProjectNames


def plan(document: Document, cache: StepCache) -> Plan:
    """Parse every formula of a document, and sort its steps."""
    names, formulas = ProjectNames(document), {}
    for place, text in formulas_in(document).items():
        if place.kind in ("column", "uncertainty", "result"):
            formulas[place] = _bound(document, names, place, text, cache)
    while True:
        try:
            order = TopologicalSorter(_Needs(document, names, formulas).graph()).static_order()
            return Plan(list(order), formulas, names)
        except CycleError as error:
            formulas |= _without_circle(document, error.args[1][::-1], formulas, cache)


def _bound(
    document: Document, names: ProjectNames, place: FormulaPlace, text: str, cache: StepCache
) -> BoundFormula:
    namespace = namespace_at(document, names, place)
    if place.kind == "uncertainty":
        text = text.strip().lstrip("±")
    tree = cache.run(("parse", place), _parsed, text, (*namespace.names, ROW))
    if isinstance(tree, UnknownName):
        listed = ", ".join(map(spell, namespace.offered[:12]))
        advice = (
            names.advice_on(tree.name) or f"Nothing is called {tree.name}. You can use: {listed}."
        )
        tree = cache.run(("advice", place), _reworded, tree, advice)
    if isinstance(tree, Problem):
        return BoundFormula(place, tree)
    columns, numbers = {}, {}
    for name, target in namespace.uses(text):
        if name not in names_in(tree):  # it is text that a cell is compared with
            continue
        if isinstance(target, ColumnTarget):
            columns[name] = target.id
        elif not isinstance(target, PredictorTarget):
            numbers[name] = target
    if place.kind == "uncertainty":  # the column itself is handed to its rule
        columns = {name: own for name, own in columns.items() if own != place.owner}
    reads_off = _series_of(document, place) if calls(tree, *FROM_A_FIT) else None
    return BoundFormula(place, tree, columns, numbers, reads_off)


def _parsed(text: str, names: tuple[str, ...]) -> Tree | Problem:
    try:
        return formula.parse(text, names)
    except Problem as problem:
        return problem.to_keep()


def _reworded(mistake: Mistake, message: str) -> Problem:
    return Mistake(message, mistake.formula, mistake.start, mistake.stop)


def _series_of(document: Document, place: FormulaPlace) -> int | None:
    if place.kind != "result":
        return document.column(place.owner).fit_used
    return next(result.series for result in document.results if result.id == place.owner)


def _steps_for(target: NumberTarget) -> list[AnalysisStep]:
    match target:
        case ValueTarget():
            return [AnalysisStep("value", target.id)]
        case ParameterTarget():
            return [AnalysisStep("fit", target.series)]
        case CrossingTarget():
            return [
                AnalysisStep("fit", target.first.series),
                AnalysisStep("fit", target.second.series),
            ]
        case _:
            assert_never(target)


def _without_circle(
    document: Document,
    circle: Sequence[AnalysisStep],
    formulas: Mapping[FormulaPlace, BoundFormula],
    cache: StepCache,
) -> dict[FormulaPlace, BoundFormula]:
    """A Problem for each formula by which a step of the circle needs the next."""
    words = [_name_of(document, step) for step in circle]
    message = f"This goes in a circle: {' needs '.join(name for name, _ in groupby(words))}."
    if len(circle) == 2:
        message = f"This goes in a circle: {words[0]} cannot use itself."
    found = {}
    for step, needed in pairwise(circle):
        for place, bound in formulas.items():
            needs = [*bound.needs("column"), *bound.needs("bare column")]
            if place.owner == step.id and needed in needs:
                found[place] = BoundFormula(place, cache.run(("circle", place), Problem, message))
    return found


def _name_of(document: Document, step: AnalysisStep) -> str:
    if step.kind == "fit":
        return f"the fit of {document.column(document.find_series(step.id).y).name}"
    if step.kind == "value":
        return document.value(step.id).name or "a read-off"
    return document.column(step.id).name


class _Needs:
    """Finds the steps that each step needs."""

    def __init__(
        self, document: Document, names: ProjectNames, formulas: Mapping[FormulaPlace, BoundFormula]
    ) -> None:
        self._document, self._names, self._formulas = document, names, formulas
        self._columns = {c.id: (c, table) for table in document.tables for c in table.columns}
        self._constants = [AnalysisStep("value", constant.id) for constant in document.constants]

    def graph(self) -> dict[AnalysisStep, list[AnalysisStep]]:
        """Bare columns are worked out only if something needs them."""
        waiting = [AnalysisStep("value", value.id) for value in self._document.values]
        waiting += [AnalysisStep("column", column_id) for column_id in self._columns]
        waiting += [AnalysisStep("fit", series.id) for series in self._document.series]
        found: dict[AnalysisStep, list[AnalysisStep]] = {}
        for step in waiting:
            if step not in found:
                found[step] = self._of(step)
                waiting += (need for need in found[step] if need.kind == "bare column")
        return found

    def _of(self, step: AnalysisStep) -> list[AnalysisStep]:
        match step.kind:
            case "column" | "bare column":
                return self._of_column(step.id, step.kind)
            case "fit":
                series = self._document.find_series(step.id)
                return [*(AnalysisStep("column", i) for i in series.columns), *self._constants]
            case "value":
                return self._of_value(self._document.value(step.id))
            case _:
                assert_never(step.kind)

    def _of_value(self, value: Value) -> list[AnalysisStep]:
        if isinstance(value, Constant):
            return []
        if isinstance(value, ReadOff):
            return [
                AnalysisStep("fit", value.series),
                *(AnalysisStep("column", i) for i in value.columns),
            ]
        bound = self._formulas[FormulaPlace("result", value.id)]
        return [AnalysisStep("fit", value.series), *bound.needs("column")]

    def _of_column(self, column_id: int, kind: ColumnKind) -> list[AnalysisStep]:
        column, table = self._columns[column_id]
        steps = self._of_rule(column_id) if kind == "column" else []
        if bound := self._formulas.get(FormulaPlace("column", column_id)):
            steps += [*bound.needs(kind), *self._constants]
        match column.content:
            case Gathered():
                sources = (run.sources.get(column_id) for run in table.column_sets)
                steps += [AnalysisStep(kind, source) for source in sources if source is not None]
            case Carried() | Statistic():
                steps.append(AnalysisStep(kind, column.content.column))
            case FitValue():
                assert table.source_series is not None
                series = self._document.find_series(table.source_series)
                target = self._names.own_numbers(series).get(column.content.name)
                steps += [AnalysisStep("fit", series.id), *(_steps_for(target) if target else ())]
        return steps

    def _of_rule(self, column_id: int) -> list[AnalysisStep]:
        bound = self._formulas.get(FormulaPlace("uncertainty", column_id))
        return [*bound.needs("bare column"), *self._constants] if bound else []
