"""The unknowns beside a calibration, as its columns give them."""

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import Variables
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import rows_left_out
from slopewise.document.model.series import Series
from slopewise.document.suggest.unknowns import DILUTION, found_columns, name_column
from slopewise.maths.arrays import Indexes
from slopewise.maths.statistics.means import Repeats, mean_of
from slopewise.maths.statistics.summaries import mean_of_repeats
from slopewise.maths.uncertainty.mean import MeanRule
from slopewise.maths.uncertainty.uncertain import Uncertain, combine

MOST_LISTED = 400


class Unknown(Struct, frozen=True, eq=False):
    """One sample. Rows with the same name and dilution are its repeats."""

    name: str
    rows: Indexes
    y: float
    values: list[Quantity | None]
    """For each of the columns."""
    extrapolated: bool


class Unknowns(Struct, frozen=True, eq=False):
    columns: list[Variable]
    samples: list[Unknown]
    count: int
    """Of rows. Only the first few hundred are listed."""


def unknowns_of(document: Document, series: Series, variables: Variables) -> Unknowns | None:
    """None if no column reads x off this series."""
    columns = [variables[column.id] for column in found_columns(document, series)]
    if not columns:
        return None
    x, y = variables[series.x[0]], variables[series.y]
    kept = ~rows_left_out(document, series).mask(len(y.numbers))
    rows = np.flatnonzero(kept & np.isnan(x.numbers) & ~x.undefined & ~np.isnan(y.numbers))
    named = name_column(variables.table, [v.column for v in variables], series) or next(
        iter(x.inputs), None
    )
    readings = {column.id for column in y.inputs}
    settings = [c for v in columns for c in v.inputs if c.id not in readings]
    if labels := variables.table.label_column:
        settings.append(variables[labels.id].column)
    samples: dict[tuple[str, object], list[int]] = {}
    for row in rows[:MOST_LISTED].tolist():
        name = named.cells.text_at(row).strip("?-") if named else ""
        others = tuple(column.cells.text_at(row) for column in settings)
        samples.setdefault((name or f"row {row + 1}", others), []).append(row)
    found = []
    for (name, _), own in samples.items():
        repeats = np.array(own)
        beyond = any(v.extrapolated is not None and v.extrapolated[repeats].any() for v in columns)
        values = [_mean(variable, repeats) for variable in columns]
        found.append(Unknown(name, repeats, float(y.numbers[repeats].mean()), values, beyond))
    return Unknowns(columns, found, len(rows))


def _mean(variable: Variable, rows: Indexes) -> Quantity | None:
    """What the rows share does not average down. Repeats that disagree give their own scatter."""
    if np.isnan(values := variable.numbers[rows]).any():
        return None
    if any(DILUTION.search(column.name) and column.measured.clock for column in variable.inputs):
        return None  # 1:10, which has been read as a time
    shared = [p[rows] for s, p in variable.parts.items() if s.is_common or s.kind == "shared"]
    own = {s: p[rows] for s, p in variable.parts.items() if not s.is_common and s.kind != "shared"}
    with np.errstate(all="ignore"):
        repeats = Repeats(values, np.broadcast_to(combine(own.values()), len(values)))
        mean = mean_of_repeats(Uncertain(values, own), mean_of(repeats, MeanRule()))
    parts = [*map(np.mean, shared), *map(np.hypot.reduce, mean.effects.parts.values()), mean.spread]
    spread = float(combine(parts, linear=variable.linear))
    known = None if np.isnan(spread) else spread
    dof = min([mean.dof, *(scatter.dof for scatter in variable.scatters.values())])
    return Quantity(variable.name, float(mean.value), known, variable.unit, known, dof)
