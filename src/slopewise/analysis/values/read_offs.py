"""Reading off: y at a given x, and x at a given y."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.positions import value_on
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.quantities.inverse_prediction import (
    TYPED_READING,
    MeasuredSample,
    predictions,
    sample_of,
)
from slopewise.analysis.quantities.named_number import Expression, NamedNumber
from slopewise.analysis.quantities.quantity import Quantity, expression_quantity
from slopewise.document.cells import numbers
from slopewise.document.model.document import Conventions
from slopewise.document.model.values import ReadOff
from slopewise.errors import Problem
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain

X_INTERCEPT = "0"
"""A y written just so is no measurement. It is exact, and is of whatever is plotted."""
_MOST_CROSSINGS = 4


class ReadValue(Struct, frozen=True, eq=False):
    """One point on a fit that has been read off."""

    given: Literal["x", "y"]
    x: tuple[float, ...]
    y: float
    found: Quantity
    """The value that was read off: whichever of x and y was not given."""
    number: NamedNumber
    """The value that was read off, in the form that formulas use."""
    extrapolated: bool
    sample: MeasuredSample | None = None
    """The given readings of y, if there were any."""
    given_as: str = ""
    """The name of the column that the value was given in, if that is not the one plotted."""


def read_off(
    fitted: Fitted, asked: ReadOff, columns: Sequence[Variable], conventions: Conventions
) -> list[ReadValue] | Problem:
    """Return the points that a read-off finds on a fit, or the Problem that prevents it.

    A curve may reach one y several times.

    `columns` are those that its value is given in. If something else is plotted now, the value
    goes through the formula of that.
    """
    if not isinstance(fitted, Solved):
        return Problem("There is no fit.")
    if fitted.is_level:
        return Problem("A mean is the same at every x.")
    reader = _Reader(fitted, asked, columns, conventions.propagation == "linear")
    given = asked.given
    if asked.columns in (fitted.series.x, (fitted.series.y,)):
        given = "x" if asked.columns == fitted.series.x else "y"
    try:
        return [reader.y_at()] if given == "x" else reader.x_at()
    except Problem as problem:
        return problem.to_keep()


class _Reader(Struct, frozen=True):
    fitted: Solved
    asked: ReadOff
    columns: Sequence[Variable]
    linear: bool

    @property
    def _texts(self) -> list[str]:
        return [text.strip() for text in self.asked.text.split(";") if text.strip()]

    @property
    def _is_exact(self) -> bool:
        """Whether it is one value with ± 0, which is a level and no measurement."""
        return len(self._texts) == 1 and value_on(self.columns[0], self._texts[0])[1] == 0

    def y_at(self) -> ReadValue:
        fitted, name, curve = self.fitted, self.asked.names[-1], self.fitted.fit.curve
        if not len(self._texts) == len(self.columns) == len(fitted.xs):
            raise Problem(f"Give one value for {'; '.join(x.name for x in fitted.xs)}.")
        typed = {c.column.id: (c, text) for c, text in zip(self.columns, self._texts, strict=True)}
        given = []
        for x, in_its_place in zip(fitted.xs, typed.values(), strict=True):
            column, text = typed.get(x.column.id, in_its_place)
            source = Source(f"{column.name} of {name}", SourceKind.READING, of_fit=fitted.key)
            given.append(_as_plotted(x, column, [text], source))
        at = floats([one.value for one in given])
        number = fitted.curve_at(at)
        if not abs(number.value) <= numbers.LARGEST:
            raise Problem("The model is undefined there.")
        for j, one in enumerate(given):
            for source, part in one.parts.items():
                step = np.eye(len(given))[:, [j]] * np.ravel(part)[0] * 1e-3
                effect = (curve(at + step) - curve(at - step))[0] / 2e-3
                number = number + Uncertain(0.0, {source: effect})
        return self._value("x", at[:, 0], float(number.value), Expression.linear(name, number))

    def x_at(self) -> list[ReadValue]:
        fitted, name = self.fitted, self.asked.names[-1]
        if fitted.against_fitted:
            raise Problem("With several x, many points give the same y. Read off y instead.")
        if not self._texts:
            raise Problem(f"Give a value of {self.columns[0].name}.")
        curve, sample, y = fitted.reader, None, Uncertain(np.float64(0))
        if self._texts != [X_INTERCEPT]:
            source = Source(TYPED_READING, SourceKind.READING)
            readings = _as_plotted(fitted.y_variable, self.columns[0], self._texts, source)
            sample = sample_of(curve, name, readings, curve.repeats if self.asked.averaged else 1)
            y = sample.y
            if self._is_exact:
                y = Uncertain(y.value, {s: p for s, p in y.parts.items() if s in readings.parts})
                sample = MeasuredSample(y)
        found = predictions(curve, y, name)
        if len(found) > _MOST_CROSSINGS:
            raise Problem(f"The curve reaches that value {len(found)} times.")
        if not found and fitted.is_straight:
            raise Problem("The line is level, so it gives no x for a y.")
        if not found:
            raise Problem(
                "The curve does not reach that value on the branch that holds the data, "
                "or is level there."
            )
        return [
            self._value("y", floats([x.number.value]), float(y.value), x, sample) for x in found
        ]

    def _value(
        self,
        given: Literal["x", "y"],
        x: Floats,
        y: float,
        expression: Expression,
        sample: MeasuredSample | None = None,
    ) -> ReadValue:
        fitted = self.fitted
        found = fitted.y_variable if given == "x" else fitted.xs[0]
        known = fitted.xs[0] if given == "x" else fitted.y_variable
        scatters = {fitted.key: fitted.scatter, **known.scatters}
        name, unit = self.asked.name or found.name, found.unit_info.label
        low, high = fitted.predictors.min(axis=1), fitted.predictors.max(axis=1)
        slack = 1e-9 * (high - low)
        is_plotted = self.columns[0].column.id in fitted.series.x or self.columns[0] is known
        return ReadValue(
            given=given,
            x=tuple(x.tolist()),
            y=y,
            found=expression_quantity(name, expression, unit, scatters, linear=self.linear),
            number=NamedNumber(expression, found.unit_info, scatters, fitted.key),
            extrapolated=bool(((x < low - slack) | (x > high + slack)).any()),
            sample=sample,
            given_as="" if is_plotted or (given == "y" and not sample) else self.columns[0].name,
        )


def _as_plotted(
    axis: Variable, column: Variable, texts: Sequence[str], source: Source
) -> Uncertain:
    """Typed values of a column, as an array of values of the one on an axis."""
    values, spreads = zip(*(value_on(column, text) for text in texts), strict=True)
    parts = {source: floats([spread or 0 for spread in spreads])} if any(spreads) else {}
    try:
        found = axis.at(column.column.id, Uncertain(floats(values), parts))
    except Problem:
        found = None
    if found is None or np.shape(found.value) != (len(texts),):
        raise Problem(
            f"It is a value of {column.name}, and {axis.name} does not follow from that alone. "
            f"Plot {column.name} again, or read off a value of {axis.name}."
        )
    if not np.isfinite(found.value).all():
        raise Problem(f"{axis.name} is undefined there.")
    return found
