"""The result in words: what the panel shows, the clipboard takes and the command line prints."""

import math
import re
from typing import Literal, NamedTuple

import numpy as np

from slopewise.analysis.analysis import Analysis, Fitted, Quantity
from slopewise.maths.fit import Fit, NoFit
from slopewise.maths.units import Unit
from slopewise.presentation.rounding import measured, number, resolved, rounded_to, with_unit


class Line(NamedTuple):
    kind: Literal["equation", "answer", "detail", "method", "note"]
    text: str
    label: str = ""


def result_lines(analysis: Analysis) -> list[Line]:
    return [line for fitted in analysis.series for line in _series_lines(fitted)]


def as_text(lines: list[Line]) -> str:
    return "\n".join(f"{line.label} = {line.text}" if line.label else line.text for line in lines)


def full_precision(analysis: Analysis) -> str:
    """Name, value, uncertainty and unit between tabs, for a spreadsheet."""
    return "\n".join(
        f"{q.name}\t{q.value!r}\t{'' if q.uncertainty is None else repr(q.uncertainty)}\t{q.unit}"
        for fitted in analysis.series
        for q in fitted.parameters
    )


def quantity_text(quantity: Quantity) -> str:
    """Value, uncertainty and unit. An uncertainty that is unknown or nil is left to the notes."""
    if quantity.uncertainty:
        return with_unit(measured(quantity.value, quantity.uncertainty), quantity.unit)
    return with_unit(_value_text(quantity, quantity.value), quantity.unit)


def equation(fitted: Fitted) -> str:
    slope, *intercept = fitted.parameters
    name = fitted.x_column.name
    factor = f"({name})" if re.search(r"[-+−/*]", name) else name
    times = " × " if len(name) > 2 or not name[0].isalpha() else " "
    text = f"{fitted.y_column.name} = {_value_text(slope, slope.value)}{times}{factor}"
    for term in intercept:
        if term.value or term.uncertainty:
            text += f" {'−' if term.value < 0 else '+'} {_value_text(term, abs(term.value))}"
    return text


def notes(fitted: Fitted) -> list[str]:
    """The sentences beneath the numbers."""
    fit = fitted.fit
    said = [_method(fit)] if isinstance(fit, Fit) else [why_no_fit(fitted, fit)]
    if isinstance(fit, Fit) and fitted.series.model == "proportional":
        on_line = math.isclose(fit.values[0] * fit.mean_point[0], fit.mean_point[1])
        misses = "" if on_line else ", so it misses the mean point"
        said.append(f"The line is forced through the origin{misses}.")
    if count := len(fitted.unreadable):
        said.append(
            f"{count:,} row{'s' * (count > 1)} left out, for want of a number in "
            f"{fitted.x_column.name} or {fitted.y_column.name}: {fitted.unreadable.in_words()}."
        )
    columns = fitted.x_column, fitted.y_column
    return said + [f"{c.name} {c.values.note}." for c in columns if c.values.note]


def why_no_fit(fitted: Fitted, fit: NoFit) -> str:
    x, y = fitted.x_column.name, fitted.y_column.name
    if fit.cause == "overflow":
        return "These numbers are too large or too small to fit. Give them in other units."
    if not len(fitted.rows):
        return f"A line needs at least two rows with numbers for {x} and {y}."
    if fit.cause == "few points":
        return f"One point is not enough for a line. Add a second, with a different {x}."
    if fitted.series.model == "proportional":
        return f"Every {x} is 0. A line through the origin needs a point with another {x}."
    return f"Every {x} is the same. A line needs at least two different values of {x}."


def mean_point_text(fitted: Fitted, fit: Fit) -> str:
    parts = zip(
        fit.mean_point, (fitted.x, fitted.y), (fitted.x_column, fitted.y_column), strict=True
    )
    texts = [with_unit(resolved(m, np.ptp(v)), c.values.unit) for m, v, c in parts]
    return f"({', '.join(texts)})"


def _series_lines(fitted: Fitted) -> list[Line]:
    fit = fitted.fit
    first, *rest = notes(fitted)
    said = [Line("note", note) for note in rest]
    if isinstance(fit, NoFit):
        return [Line("note", first), *said]
    answers = [Line("answer", quantity_text(p), p.name) for p in fitted.parameters]
    details = [Line("detail", text, label) for label, text in _details(fitted, fit)]
    return [Line("equation", equation(fitted)), *answers, Line("method", first), *said, *details]


def _details(fitted: Fitted, fit: Fit) -> list[tuple[str, str]]:
    unit = fitted.y_column.values.unit
    rows = [("mean point", mean_point_text(fitted, fit)), ("n", f"{fit.n:,}")]
    if fit.r_squared is not None and fitted.series.model == "line":
        r = math.copysign(math.sqrt(fit.r_squared), fit.values[-1])
        rows += [("r", _near_one(r)), ("R²", _near_one(fit.r_squared))]
    elif fit.r_squared is not None:
        rows.append(("R² (uncentred)", _near_one(fit.r_squared)))
    rows.append(("sum of squares", with_unit(number(fit.rss), str(Unit.parse(unit) ** 2))))
    if fit.residual_sd is not None:
        rows.append(("residual s.d.", with_unit(number(fit.residual_sd, 3), unit)))
    return rows


def _near_one(value: float) -> str:
    """With enough figures to show that 0.99998 is not 1."""
    gap = 1 - abs(value)
    return number(value, min(15, max(4, 2 - math.ceil(math.log10(gap)))) if gap else 4)


def _method(fit: Fit) -> str:
    if not fit.dof:
        points = "two points" if fit.n == 2 else "one point"
        return f"With only {points} the uncertainty is unknown. Add more to find it."
    if fit.exact:
        return "The points lie exactly on the line, so there is no scatter to give an uncertainty."
    return (
        "Ordinary least squares. The uncertainties are standard errors, "
        "from the scatter of the points about the line."
    )


def _value_text(quantity: Quantity, value: float) -> str:
    if quantity.uncertainty:
        return rounded_to(value, quantity.uncertainty)
    short = float(f"{value:.12g}") == float(f"{value:.15g}")
    return number(value, 12 if short else 6)
