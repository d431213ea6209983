"""Document → Analysis."""

from dataclasses import dataclass

import numpy as np

from slopewise.document.document import Column, Document, Series
from slopewise.document.rows import Rows
from slopewise.maths.arrays import Floats, Indexes
from slopewise.maths.fit import Fit, NoFit
from slopewise.maths.linear import EXACT_ROWS, Terms, fit_linear
from slopewise.maths.units import Unit


@dataclass(frozen=True)
class Quantity:
    name: str
    value: float
    uncertainty: float | None
    unit: str


@dataclass(frozen=True, eq=False)
class Fitted:
    """One series: the rows that were used, and their fit."""

    series: Series
    x_column: Column
    y_column: Column
    rows: Indexes
    x: Floats
    y: Floats
    unreadable: Rows
    """Rows that hold something, but not a number for both x and y."""
    fit: Fit | NoFit
    parameters: tuple[Quantity, ...]


@dataclass(frozen=True, eq=False)
class Analysis:
    document: Document
    series: tuple[Fitted, ...]


def analyse(document: Document) -> Analysis:
    return Analysis(document, tuple(_fit(document, series) for series in document.series))


def _fit(document: Document, series: Series) -> Fitted:
    across, up = document.column(series.x[0]), document.column(series.y)
    usable = ~np.isnan(across.values.numbers + up.values.numbers)
    rows = np.flatnonzero(usable)
    x, y = across.values.numbers[usable], up.values.numbers[usable]
    terms = Terms(intercept=series.model == "line")
    if document.row_count <= EXACT_ROWS:
        fit = fit_linear(across.exact[None, rows], up.exact[rows], terms)
    else:
        fit = fit_linear(x[None], y, terms)
    parameters: tuple[Quantity, ...] = ()
    if isinstance(fit, Fit):
        unit = Unit.parse(up.values.unit) / Unit.parse(across.values.unit)
        named = [("slope", -1, str(unit)), ("intercept", 0, up.values.unit)][: len(fit.values)]
        spread = fit.uncertainties
        parameters = tuple(
            Quantity(name, float(fit.values[i]), None if spread is None else float(spread[i]), unit)
            for name, i, unit in named
        )
    unreadable = Rows.where(~usable & (across.cells.filled | up.cells.filled))
    return Fitted(series, across, up, rows, x, y, unreadable, fit, parameters)
