"""The mean, the standard deviation and the number of each set of repeats."""

import numpy as np

from slopewise.analysis.columns.variable import Variable, broken, uncertainty_problem
from slopewise.document.model.column import Column, Statistic
from slopewise.document.model.derived import RowSets
from slopewise.document.model.document import Conventions
from slopewise.document.model.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import floats
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.maths.statistics.means import means_of, repeats_in_rows
from slopewise.maths.uncertainty.uncertain import SourceKind


def of_repeats(
    column: Column,
    variable: Variable,
    row_sets: RowSets,
    set_by: tuple[int, ...],
    left_out: Rows,
    conventions: Conventions,
) -> Variable:
    """Return the column of means, SDs or counts of `variable`, with one row for each set.

    `set_by` are the ids of the columns in which a set's rows are alike. The rows in `left_out` do
    not count.
    """
    assert isinstance(column.content, Statistic)
    kind, sets, size = column.content.kind, row_sets.codes, row_sets.count
    if variable.is_broken:
        return broken(column, size, Problem(f"{variable.name} cannot be calculated."))
    rows = np.flatnonzero((sets >= 0) & variable.known & ~left_out.mask(len(sets)))
    sets, rule = sets[rows], conventions.mean_rule
    # What follows from the setting alone, such as m*g, is equal in its repeats by no accident of
    # rounding, and so is not uncertain by a last decimal place.
    is_a_setting = all(one.id in set_by for one in variable.inputs)
    resolution = float if is_a_setting else variable.resolution
    means = means_of(repeats_in_rows(variable.number, rows, resolution), sets, size, rule)
    if kind == "count":
        return Variable(column, "", UnitInfo(column.name, column.name), floats(means.count), ())
    unit_info = variable.unit_info.named(column.name)
    if kind == "sd":
        unit_info = unit_info.with_parts({}).as_temperature(difference=True)
        return Variable(column, variable.unit, unit_info, means.sd, ())
    parts = {
        source: floats(np.bincount(sets, part[rows] * means.shares, size))
        for source, part in variable.parts.items()
        if source.is_common
    }
    own, spreads = means.source(column.name, (variable.name,)), means.uncertainty
    if kind == "mean and sd":
        own, spreads = (
            own._replace(kind=SourceKind.DEVIATION),
            np.where(means.sd == 0, spreads, means.sd),
        )
    problem = uncertainty_problem([variable])
    if (spreads > 0).any() and not problem:
        parts[own] = spreads
    return Variable(
        column,
        variable.unit,
        unit_info,
        means.value,
        (),
        variable.constants,
        parts,
        problem=problem,
        linear=variable.linear,
        repeats=variable.repeats * int(np.median(means.count)) if size else 1,
    )
