"""The mean, the standard deviation and the number of each set of repeats."""

import numpy as np

from slopewise.analysis.columns.variable import Variable, broken
from slopewise.document.model.column import Column, Statistic
from slopewise.document.model.derived import RowSets
from slopewise.document.model.document import Conventions
from slopewise.document.model.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.uncertainty.uncertain import ENOUGH_REPEATS, Source


def of_repeats(
    column: Column, variable: Variable, row_sets: RowSets, left_out: Rows, conventions: Conventions
) -> Variable:
    """The column that sums up `variable` for each set, less the rows that are left out."""
    assert isinstance(column.content, Statistic)
    kind, sets, size = column.content.kind, row_sets.codes, row_sets.count
    if variable.is_broken:
        return broken(column, size, Problem(f"{variable.name} cannot be calculated."))
    rows = np.flatnonzero((sets >= 0) & variable.known & ~left_out.mask(len(sets)))
    sets, values = sets[rows], variable.numbers[rows]
    counts = np.bincount(sets, minlength=size)
    if kind == "count":
        return Variable(column, "", Meaning(column.name, column.name), floats(counts), ())
    lowest, highest = np.full((2, size), np.nan)
    np.fmin.at(lowest, sets, values)
    np.fmax.at(highest, sets, values)

    def mean(of: Floats) -> Floats:
        return floats(np.bincount(sets, of, size) / counts)

    with np.errstate(all="ignore"):
        means = lowest + mean(values - lowest[sets])
        sd = np.sqrt(mean((values - means[sets]) ** 2) * counts / (counts - 1))
        parts = {s: mean(part[rows]) for s, part in variable.parts.items() if s.is_common}
        least = np.nan_to_num(mean(variable.bars[rows])) if variable.bars is not None else 0
        least = np.where(
            least > 0, least, 0 if variable.column.is_calculated else variable.column.resolution
        )
        if kind == "mean and sd":
            own, spreads = Source(column.name, "deviation"), sd
        elif conventions.repeats == "half range":
            own = Source(column.name, "bound")
            spreads = np.where(counts > 1, (highest - lowest) / 2, np.nan)
        else:
            few = ((counts > 0) & (counts < ENOUGH_REPEATS)).any()
            own = Source(column.name, "few repeats" if few else "reading")
            spreads = sd / np.sqrt(counts)
    meaning = variable.meaning.named(column.name)
    if kind == "sd":
        meaning = meaning.with_parts({}).as_temperature(difference=True)
        return Variable(column, variable.unit, meaning, sd, ())
    if (spreads > 0).any() or least.any():
        parts[own._replace(repeats=(variable.name,))] = np.where(spreads == 0, least, spreads)
    repeats = variable.repeats * int(np.median(counts)) if size else 1
    return Variable(
        column,
        variable.unit,
        meaning,
        means,
        (),
        variable.constants,
        parts,
        linear=variable.linear,
        repeats=repeats,
    )
