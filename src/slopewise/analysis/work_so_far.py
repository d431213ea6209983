"""What the steps of one analysis have found so far, for the later ones to use."""

from typing import assert_never

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.comparison import compare_two
from slopewise.analysis.fits.points import Fitted, Solved, reader_of
from slopewise.analysis.plan import AnalysisStep, BoundFormula, ColumnKind, Plan
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.analysis.steps import StepCache
from slopewise.analysis.tables.runs import rows_of_runs
from slopewise.document.model.constants import own_constant
from slopewise.document.model.document import Document
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.table import Table
from slopewise.document.names.formulas import FormulaPlace
from slopewise.document.names.targets import (
    CrossingTarget,
    FitId,
    NumberTarget,
    ParameterTarget,
    ValueTarget,
)
from slopewise.structs import replace


class WorkSoFar:
    """The columns, fits and values that the steps of an analysis have found so far.

    Each result is filed under its id and that of its run, or `NO_RUN` for a whole table.
    """

    def __init__(self, document: Document, plan: Plan, cache: StepCache) -> None:
        self.document, self.plan, self.cache = document, plan, cache
        self.variables: dict[tuple[AnalysisStep, int], Variable] = {}
        self.fits: dict[FitId, Fitted] = {}
        self.numbers: dict[tuple[int, int], NamedNumber] = {}
        """The values that could be worked out."""
        self.scopes: dict[FormulaPlace, dict[int, Scope]] = {}
        """The scope in which each formula was worked out, by the id of the run."""
        self.tables = {column.id: table for table in document.tables for column in table.columns}
        """The table that holds each column, by the column's id."""
        self.runs = {table.id: rows_of_runs(document, table) for table in document.tables}
        self._by_run = {series.id for series in document.series if series.by_run}

    def whole(self, table: Table) -> RunRows:
        """Return the RunRows that stands for all the rows of a table."""
        return RunRows(table.id, table.row_count, column_sets=table.column_sets)

    def variable(self, column_id: int, run_id: int = NO_RUN) -> Variable:
        return self.variables[AnalysisStep("column", column_id), run_id]

    def scope(
        self,
        bound: BoundFormula,
        table: Table,
        run: RunRows,
        columns_as: ColumnKind = "column",
    ) -> Scope:
        """Return what a formula's names stand for, in one run of a table or in all of it."""
        steps = {
            name: AnalysisStep(columns_as, column_id) for name, column_id in bound.columns.items()
        }
        fitted = None if bound.reads_off is None else self.fit(FitId(bound.reads_off), run)
        scope = Scope(
            run,
            self.document.conventions,
            {name: self.variables[step, run.id] for name, step in steps.items()},
            {name: self.number(target, run) for name, target in bound.numbers.items()},
            reader_of(fitted),
        )
        self.scopes.setdefault(bound.place, {}).setdefault(run.id, scope)
        labels = table.label_column if run.id else None
        if not labels or labels.id not in bound.columns.values():
            return scope
        columns = {name: self.variables[step, NO_RUN] for name, step in steps.items()}
        all_runs = replace(scope, run=self.whole(table), columns=columns)
        return replace(scope, all_runs=all_runs, label_name=labels.name)

    def fit(self, fit_id: FitId, run: RunRows) -> Fitted | None:
        """Return the fit that a formula in `run` means by `fit_id`, or None if there is none."""
        if not fit_id.run and fit_id.series in self._by_run:
            fit_id = FitId(fit_id.series, run.id)
        return self.fits.get(fit_id)

    def number(self, target: NumberTarget, run: RunRows) -> NamedNumber | None:
        """Return the number that `target` stands for in `run`, or None if it has no value."""
        match target:
            case ValueTarget():
                value_id = (
                    own_constant(self.document, target.id, run.table) if run.columns else target.id
                )
                own = self.numbers.get((value_id, target.run or run.id))
                return own or self.numbers.get((value_id, target.run))
            case ParameterTarget():
                fitted = self.fit(FitId(target.series, target.run), run)
                return _parameter(fitted, target.key) if isinstance(fitted, Solved) else None
            case CrossingTarget():
                first, second = self.fits.get(target.first), self.fits.get(target.second)
                if not (isinstance(first, Solved) and isinstance(second, Solved)):
                    return None
                key = "crossing", target.first, target.second
                return self.cache.run(key, compare_two, first, second).named_numbers.get(
                    target.name
                )
            case _:
                assert_never(target)


def _parameter(fitted: Solved, key: str | int) -> NamedNumber | None:
    if isinstance(key, int):  # the slope of a plane along this column
        key = "".join(f"slope_{x.name}" for x in fitted.xs if x.column.id == key)
    return fitted.named_numbers.get(key)
