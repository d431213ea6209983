"""Quantities and series in words, rounded by the document's rule."""

import math
import re

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.points import Fitted
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.agreement import Agreement
from slopewise.document.cells import numbers
from slopewise.document.model import models
from slopewise.document.model.constants import PHYSICAL
from slopewise.document.model.document import Document, Rule
from slopewise.document.model.series import Series
from slopewise.document.model.values import Constant
from slopewise.maths.formulas.intervals import Interval
from slopewise.presentation.wording.rounding import measured, number, rounded_to, with_unit
from slopewise.presentation.wording.sentence import (
    BETWEEN_NUMBERS,
    Number,
    Remark,
    Sentence,
    Symbol,
    join,
    sentence,
    with_numbers,
)
from slopewise.presentation.wording.text_line import TextLine
from slopewise.presentation.wording.words import Words
from slopewise.structs import replace


def quantity_text(quantity: Quantity, rule: Rule) -> str:
    """Return a quantity's value, uncertainty and unit, rounded by the rule.

    An uncertainty that is unknown or nil is left to the notes.
    """
    spread, interval = quantity.quoted_uncertainty, quantity.real_interval
    if not spread:
        return with_unit(
            number(quantity.value, digits_without_spread(quantity.value)), quantity.unit
        )
    if interval and not interval.is_bounded:
        value = with_unit(number(quantity.value, 3), quantity.unit)
        return Sentence(value, _interval_remark(Words.UNBOUNDED, _ends(quantity, interval, rule)))
    value = with_unit(measured(quantity.value, spread, rule), quantity.unit)
    if interval and quantity.plus_minus_misleads:
        return Sentence(value, _interval_remark(Words.LOPSIDED, _ends(quantity, interval, rule)))
    return value


def _interval_remark(shape: Words, ends: str) -> Remark:
    at_95 = Sentence(Words.AT, " 95%", BETWEEN_NUMBERS)
    return Remark(" (", shape, ": ", at_95, ends, ")")


def bare_text(quantity: Quantity | None, rule: Rule) -> str:
    """Return a quantity without its unit, for a table's cell, or a dash if there is none."""
    return quantity_text(replace(quantity, unit=""), rule) if quantity else "–"


def interval_text(quantity: Quantity, rule: Rule) -> str:
    """Return a quantity's 95% interval, such as "1.2 to 1.5 m", or "" if it has none."""
    interval = quantity.interval
    if not quantity.half_width_95 or not interval:
        return ""
    unit = quantity.unit if interval.gap or math.isfinite(min(-interval.low, interval.high)) else ""
    return with_unit(_ends(quantity, interval, rule), unit)


def _ends(quantity: Quantity, interval: Interval, rule: Rule) -> Sentence:
    def end(value: float) -> Number:
        if quantity.real_interval is None:
            return Number(rounded_to(value, quantity.half_width_95 or 1, rule))
        nearness = min(abs(value - quantity.value), abs(value))
        return Number(rounded_to(value, nearness or 1, "two"))

    if interval.gap:
        return join(" ", [Words.BELOW, end(interval.gap[0]), Words.OR_ABOVE, end(interval.gap[1])])
    if interval.is_bounded:
        return join(" ", [end(interval.low), Words.TO, end(interval.high)])
    if math.isfinite(interval.low):
        return join(" ", [Words.ABOVE, end(interval.low)])
    if math.isfinite(interval.high):
        return join(" ", [Words.BELOW, end(interval.high)])
    return Sentence(Words.ANY_VALUE)


def digits_without_spread(value: float) -> int:
    """Return how many figures to print of a value with no ±: 12 if it ends by then, or else 6."""
    return 12 if float(f"{value:.12g}") == float(f"{value:.15g}") else 6


def fit_name(analysis: GraphAnalysis, fitted: Fitted) -> str:
    """Return a fit's name: that of its series, of its run, or both if it takes both to tell."""
    if fitted.run.id and len(analysis.by_series) == 1:
        return fitted.run.label
    name = series_name(analysis, fitted)
    return sentence("{name}, {run}", name=name, run=fitted.run.label) if fitted.run.id else name


def series_name(analysis: GraphAnalysis, fitted: Fitted) -> str:
    """Return the student's name for a series, or else its y and what tells it from the others."""
    series = fitted.series
    name: str = Symbol(fitted.y_variable.name)
    if series.name:
        return Symbol(series.name)
    firsts = (runs[0].fitted for runs in analysis.by_series.values())
    namesakes = [first.series for first in firsts if first.y_variable.name == name]
    twins = [other for other in namesakes if other.table == series.table]
    if len(twins) < len(namesakes):
        name = Sentence(name, ", ", analysis.document.table(series.table).name)
    if len(twins) > 1 and series.x_range:
        return sentence("{name}, {range}", name=name, range=range_text(fitted))
    if len({twin.x for twin in twins}) > 1:
        return sentence("{name} against {x}", name=name, x=Symbol(fitted.xs[0].name))
    return Sentence(name, f" ({series.number})") if len(twins) > 1 else name


def range_text(fitted: Fitted) -> str:
    """Return the range of a series that has one, such as "t from 2 to 5 s"."""
    x_range, x = fitted.series.x_range, fitted.ranged
    assert x_range is not None
    assert x is not None
    low, high = _range_end(x_range.low), _range_end(x_range.high)
    if low and high:
        words = sentence("{x} from {low} to {high}", x=Symbol(x.name), low=low, high=high)
    elif low:
        words = sentence("{x} from {low}", x=Symbol(x.name), low=low)
    else:
        words = sentence("{x} up to {high}", x=Symbol(x.name), high=high)
    end = numbers.parse(x_range.high or x_range.low)
    is_bare = end is not None and not end.suffix
    return with_unit(words, x.unit if is_bare else "")


def _range_end(typed: str) -> Sentence:
    """Return an end of a range as it was typed, but with true minus signs."""
    return with_numbers(re.sub("(?<![^ ])-", "−", typed))


def describe_physical(document: Document, before: Document) -> str:
    """Return a line for each constant that `document` has and `before` did not."""
    added = (constant for constant in document.constants if constant not in before.constants)
    return "".join(f"\n{describe_constant(constant)}" for constant in added)


def describe_constant(constant: Constant) -> str:
    """Return a sentence that says which physical constant a name stands for, and its value."""
    words = PHYSICAL.get(constant.name, ("constant",))[0]
    return sentence(
        "{name} is the {words}, {value}.",
        name=Symbol(constant.name),
        words=words,
        value=with_numbers(constant.text),
    )


def verdict(agreement: Agreement) -> str:
    """Return the words between a result's name and its accepted value, such as "agrees with"."""
    if agreement.distance is None:
        return "has no uncertainty by which to judge it against"
    if agreement.is_vague:
        return "is too uncertain to test against"
    return "agrees with" if agreement.agrees else "does not agree with"


def r_squared_name(series: Series) -> str:
    """Return the name of a series' R², which is uncentred for a line through the origin."""
    is_uncentred = series.model == models.PROPORTIONAL
    return Symbol(Words.R_SQUARED_UNCENTRED if is_uncentred else Words.R_SQUARED)


def why_no_uncertainty(found: Quantity) -> TextLine | None:
    """Return the remark on a result whose uncertainty cannot be found, or None if it needs none."""
    if found.overlapping:
        why = "it combines fits that share readings, and so are not independent"
    elif found.lacks_a_bar:
        why = "the ± of a reading that it uses is missing, or cannot be read"
    else:
        return None
    text = sentence("{name} is given no uncertainty: {why}.", name=Symbol(found.name), why=why)
    return TextLine("look", text)
