"""Refits every run with numpy, from nothing but what the student sees on the screen.

That is each table's cells, labels and units, the rows that are struck out, and the ranges as they
are written. It knows nothing of how runs are kept or how the analysis finds their rows.
"""

import re
from contextlib import suppress

import numpy as np
import pytest

from slopewise.document.model import models
from slopewise.gui.table.table_model import _left_out as struck_rows

SIZES = {"s": 1, "min": 60, "ms": 1e-3, "m": 1, "cm": 0.01, "mm": 1e-3, "g": 1, "kg": 1e3}


class Unreadable(Exception):
    """The oracle does not know this way of writing something."""


def shown(variable):
    """A typed number is read from its text. Anything else is taken as the table shows it."""
    column = variable.column
    if not column.is_entered or not column.cells.is_plain or column.measured.clock:
        return variable.numbers
    plain = (re.fullmatch(r"-?[\d.]+(e-?\d+)?", text) for text in column.cells.text.tolist())
    numbers = [float(found[0]) if found else np.nan for found in plain]
    return np.where(np.isnan(variable.numbers), np.nan, numbers)


def converted(values, unit, wanted):
    if unit == wanted or not unit or not wanted:
        return values
    if unit not in SIZES or wanted not in SIZES:
        raise Unreadable
    return values * SIZES[unit] / SIZES[wanted]


def end_of(text, unit, otherwise):
    if not text:
        return otherwise
    if not (found := re.fullmatch(r"(-?[\d.]+) ?(.*)", text)) or ":" in text:
        raise Unreadable
    return converted(float(found[1]), found[2], unit)


def label_of(text):
    try:
        return float(text)
    except ValueError:
        return text.casefold() if len(text) > 1 else text


def rows_of(doc, series, variables, run):
    """The rows of the series' table that carry a run's label."""
    if not run.id:
        return np.ones(variables.table.row_count, bool)
    column = variables[variables.table.label_column.id].column
    has_units = not column.cells.is_plain and not np.isnan(column.values.numbers).all()
    if has_units and variables.table.split:
        raise Unreadable
    wanted = label_of(doc.run_labels(series)[run.id])
    return np.array([label_of(text) == wanted for text in column.cells.text.tolist()], bool)


def check_table_of_runs(analysis, variables):
    """Each run's rows hold the readings of its own columns, and are struck out where those are."""
    doc, start = analysis.document, 0
    for run in variables.table.column_sets:
        source, rows = analysis.tables[run.table], slice(start, start + run.row_count)
        start += source.table.row_count
        for shared, own in run.columns:
            gathered, typed = variables[shared], source[own]
            with suppress(Unreadable):
                expected = converted(shown(typed), typed.unit, gathered.unit)
                if not np.isnan(gathered.numbers[rows]).all():
                    assert gathered.numbers[rows] == pytest.approx(expected, nan_ok=True)
        for series in doc.series_from(variables.table.id):
            struck = struck_rows(doc, variables.table, series)[0].mask(variables.table.row_count)
            there = struck_rows(doc, source.table, series)
            by_column = dict(zip((c.id for c in source.table.columns), there, strict=True))
            own = by_column.get(run.sources.get(series.y))
            assert not own or (own.mask(run.row_count) == struck[rows]).all()


def check_fit(doc, series, variables, outcome):
    fitted = outcome.fitted
    x, y = shown(variables[series.x[0]]), shown(variables[series.y])
    used = rows_of(doc, series, variables, fitted.run) & ~np.isnan(x + y)
    used &= ~struck_rows(doc, variables.table, series)[0].mask(len(x))
    if x_range := series.range_of(fitted.run.id):
        ranged = variables[x_range.column]
        low, high = (
            end_of(x_range.low, ranged.unit, -np.inf),
            end_of(x_range.high, ranged.unit, np.inf),
        )
        used &= (shown(ranged) >= low - 1e-9) & (shown(ranged) <= high + 1e-9)
    assert fitted.y == pytest.approx(y[used], rel=1e-9, abs=1e-12)
    assert fitted.x == pytest.approx(x[used], rel=1e-9, abs=1e-12)
    bars, method = fitted.y_variable, fitted.fit.method
    if series.model.intercept and (
        method == "ordinary" or (method == "weighted" and not bars.is_share)
    ):
        weights = None if method == "ordinary" else 1 / variables[series.y].bars[used]
        expected = np.polynomial.Polynomial.fit(x[used], y[used], series.model.degree, w=weights)
        size = 1e-7 * np.abs(y[used]).max()
        assert fitted.fit.curve(x[used][None]) == pytest.approx(expected(x[used]), abs=size)


def check(analysis):
    """Compare every fitted line and polynomial, and say how many there were."""
    doc, checked = analysis.document, 0
    for variables in analysis.tables.values():
        check_table_of_runs(analysis, variables)
    for series in doc.series:
        for outcome in analysis.runs[series.id]:
            if isinstance(series.model, models.Polynomial) and outcome.parameters:
                with suppress(Unreadable):
                    check_fit(doc, series, analysis.tables[series.table], outcome)
                    checked += 1
    return checked
