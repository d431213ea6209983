"""What each name means in each formula. Every use of a name in the project is decided here.

A name that is unique in the project works everywhere. Where several things have a name, the
nearest is meant, and a suffix reaches the others: slope_2, g_cold, or slope_control for a run.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import pairwise, takewhile

from msgspec import Struct

from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.model.values import Constant, Result
from slopewise.document.names.targets import (
    CROSSING_NAMES,
    SCATTER,
    ColumnTarget,
    CrossingTarget,
    FitId,
    NumberTarget,
    ParameterTarget,
    PredictorTarget,
    Target,
    ValueTarget,
)
from slopewise.maths.formulas.formula import name_uses, spell
from slopewise.structs import replace

NumberNames = dict[str, NumberTarget]


class Namespace(Struct, frozen=True, dict=True):
    """The names that one formula can use."""

    columns: Mapping[str, ColumnTarget | PredictorTarget]
    numbers: Mapping[str, NumberTarget]
    prefers_numbers: bool = False
    """True in a result, where a column hides a number of its name only inside a summary."""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.columns, *self.numbers]))

    @property
    def offered(self) -> list[str]:
        """The names to suggest to the student: the plainest one for each thing in reach."""
        found: dict[Target, str] = {}
        numbers, columns = self.numbers.items(), self.columns.items()
        for name, target in (*numbers, *columns) if self.prefers_numbers else (*columns, *numbers):
            found.setdefault(target, name)
        return list(dict.fromkeys(found.values()))

    def target(self, name: str, summed_up: bool = False) -> Target | None:
        """Return what `name` stands for, or None. `summed_up` means inside a summary like max."""
        if self.prefers_numbers and not summed_up:
            return self.numbers.get(name) or self.columns.get(name)
        return self.columns.get(name) or self.numbers.get(name)

    def spelling(self, target: Target, summed_up: bool = False) -> str | None:
        """Return the plainest name that stands for `target` here, or None if no name does."""
        return next((name for name in self.names if self.target(name, summed_up) == target), None)

    def uses(self, text: str) -> list[tuple[str, Target]]:
        """Return each known name in the formula `text`, paired with what it stands for."""
        found = []
        for name, summed_up in sorted(name_uses(text, self.names)):
            if target := self.target(name, summed_up):
                found.append((name, target))
        return found


def parameters_of(document: Document, series: Series) -> dict[str, ParameterTarget]:
    """Return the parameters that a series fits or holds fixed, by name, in its fit's order."""
    x_names = [document.column(column_id).name for column_id in series.x]
    names = models.parameter_names(series.model, x_names)
    if isinstance(series.model, models.Custom):
        constants = {constant.name for constant in document.constants} - series.model.fitted_names
        names = [name for name in names if name not in constants]
    keys: Sequence[str | int] = [names[0], *series.x] if series.model == models.PLANE else names
    return {name: ParameterTarget(series.id, key) for name, key in zip(names, keys, strict=True)}


def fitted_names(document: Document, series: Series) -> list[str]:
    """Return the names of a series' parameters, in the order shown, and then of its results."""
    names = list(parameters_of(document, series))
    if series.model in models.STRAIGHT:
        names.reverse()  # so that the slope comes first
    return list(dict.fromkeys([*names, *(r.name for r in document.results_of(series.id))]))


def long_name(constant: Constant) -> str:
    """Return the name that reaches a constant where a parameter hides its own: `constant k`."""
    return f"constant {constant.name}"


class ProjectNames:
    """Gives the namespace of any formula in one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._constants: NumberNames = {c.name: ValueTarget(c.id) for c in document.constants}
        self._long_names: NumberNames = {
            long_name(c): ValueTarget(c.id) for c in document.constants
        }
        self._parameters = {one.id: parameters_of(document, one) for one in document.series}
        self._shared = cache(self._find_shared)  # many formulas ask for the same

    def for_column(self, column: Column, table: Table) -> Namespace:
        """Return the names that a column's formula can use.

        A name such as T² is not in reach of its own column, so that column may have the formula T²,
        for T squared.
        """
        namespace = self.for_table(table, column.fit_used)
        if column.name.isidentifier():
            return namespace
        others = {name: one for name, one in namespace.columns.items() if name != column.name}
        return replace(namespace, columns=others)

    def for_table(self, table: Table, series_id: int | None = None) -> Namespace:
        """Return the names for a formula in `table`, where `slope` is that of `series_id`."""
        series = None if series_id is None else self._document.find_series(series_id)
        runs_table = table.id if table.label_column else None
        own: NumberNames = {}
        if series and (not series.by_run or series.table == runs_table):
            own = self.own_numbers(series)
        numbers = _first_wins(self._constants, own, self._shared(series_id, runs_table))
        return Namespace(_columns(table), numbers)

    def for_result(self, result: Result) -> Namespace:
        """Return the names that a result's formula can use.

        A result that is not in the document yet counts as coming after the others.
        """
        series = self._document.find_series(result.series)
        results = self._document.results_of(series.id)
        earlier = takewhile(lambda other: other.id != result.id, results)
        layers: list[Mapping[str, NumberTarget]] = [
            _named(earlier),
            self._parameters[series.id],
            self._constants,
            _named(results),
            self._shared(series.id, series.table if series.by_run else None),
        ]
        numbers = _first_wins(*(_without_value(layer, result.id) for layer in layers))
        return Namespace(_columns(self._document.table(series.table)), numbers, True)

    def for_model(self, series: Series) -> Namespace:
        """Return the x names and constants of a typed model. Any other name is a parameter."""
        fitted = series.model.fitted_names if isinstance(series.model, models.Custom) else ()
        predictors = {"x": PredictorTarget(0)} if len(series.x) == 1 else {}
        for position, column in enumerate(map(self._document.column, series.x)):
            if column.name not in fitted:
                predictors[column.name] = PredictorTarget(position)
        constants = {name: one for name, one in self._constants.items() if name not in fitted}
        return Namespace(predictors, constants)

    def for_accepted_value(self) -> Namespace:
        return Namespace({}, self._constants)

    def own_numbers(self, series: Series) -> NumberNames:
        """Return a series' results and parameters by plain name. A result hides a parameter."""
        return _first_wins(
            _named(self._document.results_of(series.id)), self._parameters[series.id]
        )

    def is_taken(self, name: str) -> bool:
        """Whether a constant, a parameter, a result or a read-off can be reached by this name."""
        names = {SCATTER, *self._constants}
        for series in self._document.series:
            names.update(self.own_numbers(series), self._suffixed(series), self._by_label(series))
        return name in names

    def advice_on(self, name: str) -> str:
        """Return a message on why a series' `name` cannot be used as it stands, or else ""."""
        owners = [one for one in self._document.series if name in self.own_numbers(one)]
        if not owners:
            return ""
        if len(owners) == 1 and owners[0].by_run:
            example = "".join(f"_{run.label}" for run in self._document.runs_of(owners[0])[:1])
            return f"Each run has its own {name}. Name one, as in {spell(name + example)}."
        names = [spell(name + one.suffixes[-1]) for one in owners if not one.by_run]
        return f"Several series have a {name}. Write {' or '.join(names[:4])}." if names else ""

    def _find_shared(self, own_id: int | None, runs_table: int | None) -> NumberNames:
        """What a formula can take from any series.

        One with a fit for each run is in reach only of a formula that is worked out for each of
        the same runs, which are those of `runs_table`.
        """
        every = self._document.series
        own = None if own_id is None else self._document.find_series(own_id)
        others = [series for series in every if series is not own]
        in_reach = {one.id for one in every if not one.by_run or one.table == runs_table}
        layers = [self._by_label(own)] if own else []
        layers += [self._suffixed(series) for series in every if series.id in in_reach]
        if own and own.id in in_reach:
            layers.append({SCATTER: ParameterTarget(own.id, SCATTER)})
        crossings = {graph: self._crossings(graph) for graph in {one.graph for one in every}}
        if own:
            layers.append(crossings[own.graph])
        unique = _unique([self.own_numbers(series) for series in others])
        for series in others:
            if series.id in in_reach:
                layers.append({n: t for n, t in self.own_numbers(series).items() if n in unique})
        layers.append(_unique([self._by_label(series) for series in others]))
        return _first_wins(*layers, _unique(list(crossings.values())), self._long_names)

    def _suffixed(self, series: Series) -> NumberNames:
        """The names that say which series they mean: those of its read-offs, and slope_2."""
        found: NumberNames = {}
        for read_off in self._document.read_offs_of(series.id):
            found |= dict.fromkeys(reversed(read_off.names), ValueTarget(read_off.id))
        for suffix in reversed(series.suffixes):
            found |= {name + suffix: one for name, one in self._suffixable(series).items()}
        return found

    def _by_label(self, series: Series) -> NumberNames:
        """The names that say which run they mean, such as slope_control."""
        numbers = self._suffixable(series).items()
        runs, split = self._document.runs_of(series), self._document.table(series.table).split
        if split and series.by_run:  # a run whose labels are being retyped keeps its names
            runs = (*(group for group in split.groups if not group.is_present), *runs)
        return {f"{n}_{run.label}": replace(t, run=run.id) for run in runs for n, t in numbers}

    def _suffixable(self, series: Series) -> dict[str, ValueTarget | ParameterTarget]:
        return {**_named(self._document.results_of(series.id)), **self._parameters[series.id]}

    def _crossings(self, graph_id: int) -> NumberNames:
        """crossing_x is for a graph's first two lines, and crossing_x_2_3 for any neighbours."""
        lines = []
        for series in self._document.series_on(graph_id):
            if series.model in models.STRAIGHT:
                labels = self._document.run_labels(series) or {NO_RUN: str(series.number)}
                lines += [(FitId(series.id, run), label) for run, label in labels.items()]
        pairs = list(pairwise(lines))
        if not self._document.graph(graph_id).compares_all:
            pairs = [pair for at, pair in enumerate(pairs) if not at or not pair[1][0].run]
        found: NumberNames = {}
        for (first, one), (second, other) in pairs:
            for name in CROSSING_NAMES:
                found.setdefault(name, CrossingTarget(first, second, name))
                found[f"{name}_{one}_{other}"] = CrossingTarget(first, second, name)
        return found


def _columns(table: Table) -> dict[str, ColumnTarget]:
    return {column.name: ColumnTarget(column.id) for column in table.columns}


def _named(results: Iterable[Result]) -> dict[str, ValueTarget]:
    return {result.name: ValueTarget(result.id) for result in results}


def _without_value(names: Mapping[str, NumberTarget], value_id: int) -> dict[str, NumberTarget]:
    return {
        name: target
        for name, target in names.items()
        if not (isinstance(target, ValueTarget) and target.id == value_id)
    }


def _first_wins(*layers: Mapping[str, NumberTarget]) -> NumberNames:
    found: NumberNames = {}
    for layer in layers:
        for name, target in layer.items():
            found.setdefault(name, target)
    return found


def _unique(layers: Sequence[NumberNames]) -> NumberNames:
    """The names that are in just one of these."""
    counts = Counter(name for layer in layers for name in layer)
    return {name: one for layer in layers for name, one in layer.items() if counts[name] == 1}
