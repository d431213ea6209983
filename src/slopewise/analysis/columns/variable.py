"""One column as numbers, with its unit and its uncertainties."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.units_of_names import measured_unit_info
from slopewise.analysis.quantities.quantity import Scatters
from slopewise.document.model.column import Column, FitValue
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, Indexes, Mask, Numbers, floats
from slopewise.maths.fits.linear import decimals
from slopewise.maths.formulas.tree import Tree, calls
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, combine


class Variable(Struct, frozen=True, eq=False, dict=True, weakref=True):
    """A column's numbers in the rows of one run, or of its whole table. A gap is NaN."""

    column: Column
    unit: str
    """The unit as the student wrote it, or else as the formula gives it."""
    unit_info: UnitInfo
    numbers: Floats
    inputs: tuple[Column, ...]
    """The measured columns that it comes from."""
    constants: frozenset[str] = frozenset()
    """The names of the constants that the column comes from."""
    parts: Mapping[Source, Floats] = {}
    calculation: UnitInfo | None = None
    """A calculated column's formula, if it can be worked out."""
    problem: Problem | None = None
    """Why its formula, or else its uncertainty, cannot be worked out."""
    is_broken: bool = False
    """Whether `problem` leaves the column with no values."""
    linear: bool = False
    repeats: int = 1
    """How many readings each of its values is the mean of."""
    exact_parts: Mapping[Source, Any] | None = None
    """The parts that other formulas use, where `parts` hide which rows' errors move together."""
    uses_neighbours: bool = False
    """Whether it is a derivative or the like, or comes from one."""
    scatters: Scatters = {}
    """The Scatter of each fit that the column comes from, however indirectly, by key."""
    extrapolated: Mask | None = None
    """The rows in which it reads off a fit beyond that fit's data."""
    uses: tuple["Variable", ...] = ()
    """The columns that it is worked out from directly."""
    formula_resolution: Callable[[], Floats] | None = None
    """Works out how far the last decimal place of its readings moves its formula."""
    remake: Callable[[str, Floats], "Variable"] | None = None
    """Works it out again, as if the column with this name held these readings."""
    evaluate: Callable[[Tree], Uncertain] | None = None
    """Works out any part of its formula."""
    formula_at: Callable[[int, Uncertain], Uncertain] | None = None
    """Works out its formula for other values of the column with this id."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def lacks_its_uncertainty(self) -> bool:
        """Whether it has values, but its ± or that of a column which it uses cannot be used."""
        return self.problem is not None and not self.is_broken

    def as_if(self, name: str, readings: Floats) -> "Variable":
        """Return this column as it would be if the column called `name` held `readings`."""
        return self.remake(name, readings) if self.remake else self

    def at(self, column_id: int, values: Uncertain) -> Uncertain:
        """Return what this column would hold if the column `column_id` held `values`.

        Raises a Problem if it needs anything else from a row.
        """
        if self.column.id == column_id:
            return values
        if not self.formula_at:
            raise Problem(f"{self.name} is known only in the table's rows.")
        return self.formula_at(column_id, values)

    def resolution(self) -> Floats | float:
        """Return the size of the readings' last decimal place, such as 0.01 for 2.35.

        For a calculated column, return how far that moves its formula.
        """
        return self.formula_resolution() if self.formula_resolution else self.column.resolution

    def origin_of(self, source: Source) -> "Variable | None":
        """Return the column whose ± is `source`, among this one and all that it uses, or None."""
        for used in self.uses:
            if found := used.origin_of(source):
                return found
        return self if self.name == source.name and source in self.parts else None

    @property
    def number(self) -> Uncertain:
        return Uncertain(self.numbers, self.parts if self.exact_parts is None else self.exact_parts)

    @property
    def exact(self) -> Numbers:
        """The values for exact arithmetic: as typed, or as decimals if they are calculated."""
        return decimals(self.numbers) if self.column.is_calculated else self.column.exact

    @cached_property
    def known(self) -> Mask:
        """A mask of the rows that have a number."""
        return ~np.isnan(self.numbers)

    @cached_property
    def filled(self) -> Mask:
        """A mask of the rows that have a number, or anything in a cell that they come from."""
        filled = self.known
        for column in self.inputs:
            filled = filled | column.cells.filled
        return filled

    @cached_property
    def undefined(self) -> Mask:
        """A mask of the rows that have every reading, but lie outside the formula's domain."""
        undefined = np.isnan(self.numbers) & (self.calculation is not None)
        if self.calculation and (self.uses_neighbours or calls(self.calculation.tree, "where")):
            undefined[:] = False  # its gaps are meant
        for column in self.inputs:
            undefined &= ~np.isnan(column.values.numbers)
        return undefined

    @property
    def own_parts(self) -> dict[Source, Floats]:
        """The parts of the uncertainty without the constants', which are common to all rows."""
        return {
            source: part
            for source, part in self.parts.items()
            if source.kind != SourceKind.CONSTANT
        }

    @property
    def counted(self) -> bool:
        """Whether some of its uncertainty is the √N of counts."""
        return any(source.kind == SourceKind.COUNTS for source in self.parts)

    @property
    def is_share(self) -> bool:
        """Whether some of its uncertainty grows with the reading, as 3% does."""
        return any(source.kind == SourceKind.SHARE for source in self.parts)

    @cached_property
    def shown_spreads(self) -> Floats | None:
        """The uncertainty to show in each cell, or None if the column has none.

        It is the error bar, except that constants count too in a column that comes from a fit,
        since that is a number to hand in.
        """
        if not (self.scatters or isinstance(self.column.content, FitValue)) or not self.parts:
            return self.bars
        return floats(combine(self.parts.values(), linear=self.linear))

    def take(self, rows: Indexes, column: Column) -> "Variable":
        """Return these `rows` as the `column` of another table. A row of −1 gives a gap."""

        def taken(values: Floats) -> Floats:
            return np.append(values, np.nan)[rows]

        return Variable(
            column=column,
            unit=self.unit,
            unit_info=self.unit_info.named(column.name),
            numbers=taken(self.numbers),
            inputs=() if column.is_calculated else (column,),
            constants=self.constants,
            parts={source: taken(part) for source, part in self.parts.items()},
            problem=self.problem,
            is_broken=self.is_broken,
            linear=self.linear,
            repeats=self.repeats,
        )

    @cached_property
    def bars(self) -> Floats | None:
        """Each row's error bar, NaN where it is missing, or None if the column has no bars."""
        return (
            floats(combine(self.own_parts.values(), linear=self.linear)) if self.own_parts else None
        )


def broken(column: Column, count: int, problem: Problem) -> Variable:
    """Return a Variable of `count` gaps, for a column that `problem` leaves with no values."""
    unit_info = measured_unit_info(column.name, column.unit, 1.0)
    numbers = np.full(count, np.nan)
    return Variable(column, column.unit, unit_info, numbers, (), problem=problem, is_broken=True)


def uncertainty_problem(used: Iterable[Variable]) -> Problem | None:
    """Return a Problem if the ± of any of these columns cannot be used, or else None.

    It says why what follows from them has no uncertainty.
    """
    for variable in used:
        if variable.lacks_its_uncertainty:
            return Problem(f"It uses {variable.name}, whose uncertainty has to be put right first.")
    return None
