"""An axis with its limits, ticks and label decided."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from slopewise.document.document import Limits
from slopewise.maths.arrays import Floats
from slopewise.maths.units import superscript
from slopewise.presentation.rounding import number

_FINEST = 1e-14
"""The narrowest range, as a share of its distance from zero, that floats can still divide."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    """Each tick's place, from 0 to 1, and its text."""
    label: str

    def place(self, values: Floats) -> Floats:
        """0 at the low end and 1 at the high one. Renderers never see the data's own scale."""
        return (values - self.low) / (self.high - self.low)

    def at(self, places: Floats) -> Floats:
        return self.low + places * (self.high - self.low)


def make_axis(
    name: str, unit: str, extent: tuple[float, float], limits: Limits = (None, None), most: int = 8
) -> Axis:
    """An axis that holds `extent` with a margin, unless `limits` say otherwise.

    It has at most `most` steps. A large offset or a far-off power of ten moves into the label.
    """
    low, high = _limits(extent, limits, most)
    step = _step(high - low, most)
    first, last = math.ceil(_exact(low) / step), math.floor(_exact(high) / step)
    values = [step * k for k in range(first, last + 1)] or [_exact(low)]
    offset = Decimal(0)
    if abs(values[0]) > step * 10**5:
        coarse = Decimal(10) ** ((step * 10).adjusted() + 1)
        offset = values[0] // coarse * coarse
    top = max(step, *(abs(value - offset) for value in values)).adjusted()
    power = top if top >= 6 or top <= -4 else 0
    places = max(0, power - step.adjusted())
    span = _exact(high) - _exact(low)
    ticks = tuple(
        (
            float((value - _exact(low)) / span),
            f"{(value - offset).scaleb(-power):z.{places}f}".replace("-", "−"),
        )
        for value in values
    )
    return Axis(low, high, ticks, axis_label(name, unit, offset, power))


def axis_label(name: str, unit: str, offset: Decimal = Decimal(0), power: int = 0) -> str:
    scale = " ".join(filter(None, [f"10{superscript(power)}" if power else "", unit]))
    if offset:
        size = f"{abs(offset):f}" if 0 <= offset.adjusted() < 15 else number(abs(offset), 17)
        name = f"{name} {'−' if offset > 0 else '+'} {size}"
    if not scale:
        return name
    top = f"({name})" if offset or "/" in name else name
    return f"{top} / ({scale})" if "/" in scale or " " in scale else f"{top} / {scale}"


def extent_of(*arrays: Floats) -> tuple[float, float]:
    low = min((float(np.fmin.reduce(a, initial=np.inf)) for a in arrays), default=math.inf)
    high = max((float(np.fmax.reduce(a, initial=-np.inf)) for a in arrays), default=-math.inf)
    return (max(low, -1e300), min(high, 1e300)) if low <= high else (0.0, 1.0)


def _limits(extent: tuple[float, float], limits: Limits, most: int) -> tuple[float, float]:
    low, high = (
        auto if given is None else given for auto, given in zip(extent, limits, strict=True)
    )
    if high - low < 1e-300:
        # One value, or one limit set beyond all the data.
        anchor = high if limits[1] is not None else low
        width = abs(anchor) / 10 if abs(anchor) > 1e-290 else 1
        low, high = anchor - width * (limits[0] is None), anchor + width * (limits[1] is None)
    high = max(high, low + _FINEST * abs(low), low + 1e-300)
    margin = (high - low) * 0.04
    half = float(_step(high - low + 2 * margin, most)) / 2
    return (
        _snap(low - margin, half, -1) if limits[0] is None else low,
        _snap(high + margin, half, 1) if limits[1] is None else high,
    )


def _snap(value: float, step: float, outwards: int) -> float:
    return float(math.ceil(outwards * value / step) * outwards * _exact(step))


def _step(span: float, most: int) -> Decimal:
    least = _exact(span) / most
    steps = (Decimal(k).scaleb(least.adjusted()) for k in (1, 2, 5, 10))
    return next(step for step in steps if step >= least).normalize()


def _exact(value: float) -> Decimal:
    return Decimal(repr(float(value)))
