"""The step that works out one column, for each run of its table and for the whole of it."""

from collections.abc import Hashable
from functools import cached_property
from typing import assert_never

import numpy as np

from slopewise.analysis.columns.calculation import from_cells, from_formula, standing_for
from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.uncertainty import UncertaintyRule, with_rule
from slopewise.analysis.columns.variable import Variable, broken
from slopewise.analysis.plan import AnalysisStep, ColumnKind
from slopewise.analysis.tables.runs import in_run, stitched, supplied_in_run, with_readings_of
from slopewise.analysis.tables.table_of_fits import RunValue, carried, of_fits
from slopewise.analysis.tables.table_of_means import of_repeats
from slopewise.analysis.work_so_far import WorkSoFar
from slopewise.document.cells.measured import Measured
from slopewise.document.model.column import (
    Carried,
    Column,
    Copied,
    FitValue,
    Formula,
    Gathered,
    RunLabel,
    Statistic,
)
from slopewise.document.model.derived import label_pieces, row_sets, with_cells, with_labels
from slopewise.document.model.left_out import rows_left_out
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Series
from slopewise.document.model.table import FitsOf, MeansOf, Table
from slopewise.document.model.values import Constant
from slopewise.document.names.formulas import FormulaPlace
from slopewise.document.names.needs import columns_behind
from slopewise.document.names.targets import FitId, ValueTarget
from slopewise.errors import Problem
from slopewise.maths.formulas.functions import AVERAGES, ROW
from slopewise.maths.formulas.tree import Tree, calls, is_row_by_row, names_in
from slopewise.structs import replace


def work_out_column(so_far: WorkSoFar, step: AnalysisStep) -> None:
    """Work out the column of `step`, whole and for each run, and store it in `so_far`."""
    _ColumnStep(so_far, step).run()


def give_up_column(so_far: WorkSoFar, step: AnalysisStep, problem: Problem) -> None:
    """Store the column of `step` in `so_far` as broken by `problem`, whole and in every run."""
    table, column = so_far.tables[step.id], so_far.document.column(step.id)
    for run in (so_far.whole(table), *so_far.runs[table.id]):
        so_far.variables[step, run.id] = broken(column, run.count, problem)


def _averages_rows(tree: Tree) -> bool:
    return any(node.is_summary for node in calls(tree, *AVERAGES))


class _ColumnStep:
    def __init__(self, so_far: WorkSoFar, step: AnalysisStep) -> None:
        self._so_far, self._step, self._cache = so_far, step, so_far.cache
        self._document, self._conventions = so_far.document, so_far.document.conventions
        self._table = so_far.tables[step.id]
        self._column = next(column for column in self._table.columns if column.id == step.id)
        self._is_bare = step.kind == "bare column"
        self._formula = so_far.plan.formulas.get(FormulaPlace("column", step.id))
        self._runs = so_far.runs[self._table.id]

    def run(self) -> None:
        found, whole = self._so_far.variables, self._so_far.whole(self._table)
        is_stitched = bool(self._table.column_sets) or self._differs_by_run()
        if not is_stitched:
            found[self._step, NO_RUN] = self._finished(self._values(whole), whole)
        for run in self._runs:
            found[self._step, run.id] = self._in_run(run)
        if is_stitched:
            found[self._step, NO_RUN] = self._stitched()

    def _key(self, what: str, run_id: int = NO_RUN) -> Hashable:
        return what, self._step, run_id

    def _differs_by_run(self) -> bool:
        """Whether its formula gives something else within a run than in the whole table."""
        bound = self._formula
        if not self._table.split or not bound or isinstance(bound.tree, Problem):
            return False
        of_a_fit = any(
            not isinstance(t, ValueTarget) or self._is_of_a_fit(t) for t in bound.numbers.values()
        )
        is_numbered = ROW in names_in(bound.tree) and ROW not in bound.columns
        return of_a_fit or is_numbered or not is_row_by_row(bound.tree)

    def _is_of_a_fit(self, target: ValueTarget) -> bool:
        return not isinstance(self._document.value(target.id), Constant)

    def _in_run(self, run: RunRows) -> Variable:
        if isinstance(self._column.content, Gathered):
            return self._gathered(run)
        if self._column.supplied and not self._table.column_sets:
            whole = self._so_far.variables[self._step, NO_RUN]
            return self._cache.run(self._key("rows", run.id), supplied_in_run, whole, run)
        return self._finished(self._values(run), run)

    def _values(self, run: RunRows) -> Variable:
        """The column in these rows, before its rule of uncertainty."""
        column, key = self._column, self._key("values", run.id)
        match column.content:
            case Measured():
                if run.id:
                    column = self._cache.run(self._key("rows", run.id), in_run, column, run)
                return self._from_cells(column, run.id)
            case Formula():
                bound = self._so_far.plan.formulas[FormulaPlace("column", column.id)]
                kind: ColumnKind = "bare column" if self._is_bare else "column"
                scope = self._so_far.scope(bound, self._table, run, kind)
                if not isinstance(bound.tree, Problem) and _averages_rows(bound.tree):
                    scope = self._with_outliers(scope)
                return self._cache.run(key, from_formula, column, bound.tree, scope)
            case RunLabel():
                pieces = (
                    [(run.label, run.count)]
                    if run.id
                    else label_pieces(self._document, self._table)
                )
                labels = self._cache.run(self._key("labels", run.id), with_labels, column, pieces)
                return self._from_cells(labels, run.id)
            case Carried():
                source, sets = (
                    self._source(column.content.column),
                    row_sets(self._document, self._table),
                )
                return self._cache.run(key, carried, column, source, sets)
            case Statistic():
                source, sets = (
                    self._source(column.content.column),
                    row_sets(self._document, self._table),
                )
                left_out = rows_left_out(self._document, self._source_series)
                assert isinstance(self._table.origin, MeansOf)
                set_by = self._table.origin.sets.columns
                return self._cache.run(
                    key, of_repeats, column, source, sets, set_by, left_out, self._conventions
                )
            case FitValue():
                name, values = column.content.name, self._of_each_run(column.content.name)
                return self._cache.run(key, of_fits, column, name, values, self._conventions)
            case Gathered() | Copied():
                raise AssertionError("These are put together from the columns of runs.")
            case _:
                assert_never(column.content)

    def _with_outliers(self, scope: Scope) -> Scope:
        """Tell a scope which rows are left out by the series that use this column."""
        run, left_out = scope.run, np.zeros(scope.run.count, bool)
        for series in self._document.series_from(self._table.id):
            if self._column.id in columns_behind(self._document, series):
                rows = run.own_rows(rows_left_out(self._document, series, run.id))
                left_out |= rows.mask(run.count)
        all_runs = self._with_outliers(scope.all_runs) if scope.all_runs else None
        return replace(scope, outliers=Rows.where(left_out), all_runs=all_runs)

    def _from_cells(self, column: Column, run_id: int) -> Variable:
        # Columns that differ only in a file's spelling of their heading are equal.
        key = self._key("values", run_id), column.heading
        return self._cache.run(key, from_cells, column, self._conventions)

    def _source(self, column_id: int) -> Variable:
        return self._so_far.variables[AnalysisStep(self._step.kind, column_id), NO_RUN]

    @property
    def _source_series(self) -> Series:
        assert self._table.source_series is not None
        return self._document.find_series(self._table.source_series)

    def _of_each_run(self, name: str) -> list[RunValue | None]:
        assert isinstance(self._table.origin, FitsOf)
        series, found = self._source_series, []
        target = self._so_far.plan.names.own_numbers(series).get(name)
        for run_id in self._table.origin.rows:
            fitted = self._so_far.fits.get(FitId(series.id, run_id))
            number = self._so_far.number(target, fitted.run) if target and fitted else None
            found.append(RunValue(number, fitted) if number and fitted else None)
        return found

    def _finished(self, variable: Variable, run: RunRows) -> Variable:
        """The variable with the column's rule of uncertainty."""
        return self._with_rule_of(self._column, self._table, run, variable, run.id)

    def _with_rule_of(
        self, column: Column, table: Table, run: RunRows, variable: Variable, run_id: int
    ) -> Variable:
        if self._is_bare or not column.uncertainty:
            return variable
        rule = UncertaintyRule(column.uncertainty, Scope(run, self._conventions))
        if bound := self._so_far.plan.formulas.get(FormulaPlace("uncertainty", column.id)):
            scope = self._so_far.scope(bound, table, run, "bare column")
            rule = UncertaintyRule(column.uncertainty, scope, bound.tree, column.name)
        return self._cache.run(self._key("rule", run_id), with_rule, variable, rule)

    def _gathered(self, run: RunRows) -> Variable:
        """One run's piece, in the unit of the first that has one. Its own ± comes first."""
        source_id, like = run.columns.get(self._column.id), self._first_with_a_unit
        source = None if source_id is None else self._source(source_id)
        if source and source.column.is_calculated:
            variable = source
        else:
            unit = like.unit if like else ""
            own = source.column if source else None
            key = self._key("rows", run.id)
            column = self._cache.run(key, with_readings_of, self._column, own, run.count, unit)
            variable = self._from_cells(column, run.id)
            if own:
                table = self._so_far.tables[own.id]
                variable = self._with_rule_of(
                    own, table, self._so_far.whole(table), variable, run.id
                )
        unit_info = like.unit_info if like else variable.unit_info
        if variable is source or variable.unit_info.label != unit_info.label:
            key = self._key("unit", run.id)
            variable = self._cache.run(key, standing_for, self._column, variable, unit_info)
        return variable if source and source.column.uncertainty else self._finished(variable, run)

    @cached_property
    def _first_with_a_unit(self) -> Variable | None:
        sources = (run.columns.get(self._column.id) for run in self._runs)
        variables = (self._source(source) for source in sources if source is not None)
        return next((variable for variable in variables if variable.unit_info.label), None)

    def _stitched(self) -> Variable:
        found = self._so_far.variables
        pieces = [(run, found[self._step, run.id]) for run in self._runs]
        column = self._column
        if isinstance(column.content, RunLabel):
            labels = label_pieces(self._document, self._table)
            column = self._cache.run(self._key("labels"), with_labels, column, labels)
        elif isinstance(column.content, Gathered):
            column = with_cells(self._document, column.id)
        inputs = [] if column.is_calculated else [column]
        for used in self._formula.columns.values() if self._formula else ():
            by_row = {own.id for _, piece in pieces for own in piece.inputs}
            inputs += [
                one for one in self._source(used).inputs if one.id in by_row and one not in inputs
            ]
        return self._cache.run(
            self._key("whole"), stitched, column, pieces, inputs, self._table.row_count
        )
