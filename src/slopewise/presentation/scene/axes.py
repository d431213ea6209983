"""An axis with its limits, ticks and label decided."""

import math
from decimal import Decimal
from functools import lru_cache

import numpy as np
from msgspec import Struct

from slopewise.document.cells.headings import split_heading
from slopewise.document.model.document import Conventions
from slopewise.document.model.graph import Limits
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.units.spelling import superscript
from slopewise.maths.units.unit import Unit, is_surely_a_unit
from slopewise.presentation.wording.axis_label import axis_label
from slopewise.presentation.wording.rounding import as_decimal
from slopewise.presentation.wording.sentence import Number, with_decimal_mark
from slopewise.structs import replace

_FINEST = 1e-14
"""The narrowest range, as a share of its distance from zero, that floats can still divide."""


class Axis(Struct, frozen=True):
    """An axis from `low` to `high`, in the unit of the data.

    Its label is made from `name`, `unit`, `offset` and `power`. A tick's text shows
    (value − offset)/10^power.
    """

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    """Each tick's place, from 0 to 1, and its text."""
    label: str
    log: bool = False
    minor: tuple[float, ...] = ()
    """The places of the finer grid's lines, from 0 to 1."""
    name: str = ""
    unit: str = ""
    offset: Decimal = Decimal(0)
    power: int = 0

    def place(self, values: Floats, length: float = 1) -> Floats:
        """Convert values to places along the axis, from 0 at `low` to `length` at `high`."""
        if not self.log:
            return (values - self.low) / ((self.high - self.low) / length)
        # What is not positive lies far below the axis, so a bar that reaches it runs off the edge.
        logs = np.log(np.maximum(values, 1e-320)) - math.log(self.low)
        return np.asarray(length * logs / (math.log(self.high) - math.log(self.low)))

    def at(self, places: Floats) -> Floats:
        """Convert places along the axis, from 0 to 1, back to values."""
        if not self.log:
            return self.low + places * (self.high - self.low)
        logs = math.log(self.low) + places * (math.log(self.high) - math.log(self.low))
        return np.asarray(np.exp(np.clip(logs, -700, 700)))


@lru_cache(maxsize=16)  # most edits leave most axes as they were
def make_axis(
    name: str,
    unit: str,
    extent: tuple[float, float],
    limits: Limits = (None, None),
    *,
    most: int = 8,
    log: bool = False,
    brackets: bool = False,
) -> Axis:
    """Return an axis that holds `extent` with a margin, unless `limits` say otherwise.

    It has about `most` steps at the most. A large offset or a far-off power of ten moves into the
    label.
    """
    low, high = _log_limits(extent, limits) if log else _limits(extent, limits, most)
    bare = Axis(low, high, (), "", log)
    offset, power = Decimal(0), 0
    if log and high > 8 * low:
        values, texts = _decades(low, high, most)
        tens = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        fine = [k * 10.0**ten for ten in tens for k in range(1, 10 if len(tens) < 9 else 2)]
    else:
        step = _step(high - low, most)
        first = math.ceil(as_decimal(low) / step)
        last = math.floor(as_decimal(high) / step)
        values = [step * k for k in range(first, last + 1)] or [as_decimal(low)]
        parts = 4 if step.as_tuple().digits == (2,) else 5
        fine = [k * float(step) / parts for k in range(parts * (first - 1), parts * (last + 1))]
        if abs(values[0]) > step * 10**5:
            coarse = Decimal(10) ** ((step * 10).adjusted() + 1)
            offset = values[0] // coarse * coarse
        top = max(step, *(abs(value - offset) for value in values)).adjusted()
        power = top if top >= 6 or top <= -4 else 0
        places = max(0, power - step.adjusted())
        texts = [f"{(v - offset).scaleb(-power):z.{places}f}".replace("-", "−") for v in values]
    ticks = zip(np.clip(bare.place(floats(values)), 0, 1).tolist(), texts, strict=True)
    label = axis_label(name, unit, offset, power, brackets=brackets)
    minor = tuple(at for at in bare.place(floats(fine)).tolist() if 0 < at < 1)
    return Axis(low, high, tuple(ticks), label, log, minor, name, unit, offset, power)


def extent_of(*arrays: Floats, positive: bool = False) -> tuple[float, float]:
    """Return the lowest and highest value in the arrays, ignoring NaN, or a default if none.

    With `positive`, as for a logarithmic axis, only values above 0 count.
    """
    arrays = tuple(a[a > 0] if positive else a for a in arrays if a.size)
    low = min((float(np.fmin.reduce(a, initial=np.inf)) for a in arrays), default=math.inf)
    high = max((float(np.fmax.reduce(a, initial=-np.inf)) for a in arrays), default=-math.inf)
    if low > high:
        return (1.0, 10.0) if positive else (0.0, 1.0)
    return min(max(low, -1e200), 1e200), max(min(high, 1e200), -1e200)


def _log_limits(extent: tuple[float, float], limits: Limits) -> tuple[float, float]:
    given = [limit if limit and limit > 1e-300 else None for limit in limits]
    low, high = (math.log10(max(g or auto, 1e-300)) for g, auto in zip(given, extent, strict=True))
    margin = 0.05 * (high - low) if high - low > 1e-9 else 0.5
    low, high = (min(low, high), high) if given[1] else (low, max(low, high))
    start, end = given[0] or 10 ** max(low - margin, -305), given[1] or 10 ** (high + margin)
    return start, max(end, start * (1 + 1e-9))


def _decades(low: float, high: float, most: int) -> tuple[list[Decimal], list[str]]:
    span = math.log10(high) - math.log10(low)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    every = math.ceil(span / most)
    digits = (1, 2, 5) if span < 3 else (1,)
    values = [Decimal(k).scaleb(p) for p in powers if p % every == 0 for k in digits]
    values = [value for value in values if low <= value <= high]
    if all(-4 <= value.adjusted() <= 5 for value in values):
        return values, [f"{value:f}" for value in values]
    texts = (f"{v.as_tuple().digits[0]}×10{superscript(v.adjusted())}" for v in values)
    return values, [text.removeprefix("1×") for text in texts]


def _limits(extent: tuple[float, float], limits: Limits, most: int) -> tuple[float, float]:
    low, high = (
        auto if given is None else given for auto, given in zip(extent, limits, strict=True)
    )
    if high - low < 1e-300:
        # One value, or one limit set beyond all the data.
        anchor = high if limits[1] is not None else low
        width = abs(anchor) / 10 if abs(anchor) > 1e-290 else 1
        low = anchor - width if limits[0] is None else anchor
        high = anchor + width if limits[1] is None else anchor
    high = max(high, low + _FINEST * abs(low), low + 1e-300)
    margin = (high - low) * 0.04
    half = float(_step(high - low + 2 * margin, most)) / 2
    start, end = _snap(low - margin, half, -1), _snap(high + margin, half, 1)
    # Data that start at zero get no more of the other side than their margin.
    start = low - margin if start < 0 <= low else start
    end = high + margin if high <= 0 < end else end
    return start if limits[0] is None else low, end if limits[1] is None else high


def _snap(value: float, step: float, outwards: int) -> float:
    return float(math.ceil(outwards * value / step) * outwards * as_decimal(step))


def _step(span: float, most: int) -> Decimal:
    least = as_decimal(span) / most
    steps = (Decimal(k).scaleb(least.adjusted()) for k in (1, 2, 5, 10))
    return next(step for step in steps if step >= least).normalize()


@lru_cache(maxsize=16)
def relabelled(axis: Axis, own: str, conventions: Conventions) -> Axis:
    """Return the axis with the student's `own` label, if any, and their decimal mark.

    The label's unit and power of ten stay the true ones.
    """
    name, unit = split_heading(own)
    brackets = own.endswith((")", "]")) if unit else conventions.labels == "brackets"
    is_stale = is_surely_a_unit(unit) and Unit.parse(unit).factor_to(Unit.parse(axis.unit)) != 1
    label = own
    needs_true_unit = not unit or (axis.unit and is_stale)
    if needs_true_unit or axis.offset or axis.power:
        unit = axis.unit if needs_true_unit else unit
        label = axis_label(name, unit, axis.offset, axis.power, brackets=brackets)
    ticks = tuple((at, with_decimal_mark(Number(text), conventions)) for at, text in axis.ticks)
    return replace(
        axis, ticks=ticks, label=with_decimal_mark(label if own else axis.label, conventions)
    )
