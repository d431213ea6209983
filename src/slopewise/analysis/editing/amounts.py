"""Rewriting the amounts that were typed for a quantity which an edit has converted.

An amount that the same edit has typed anew is already in the new unit, and stays as it is.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import assert_never

from slopewise.analysis.analysis import Analysis
from slopewise.analysis.editing.conversions import (
    Conversion,
    change_between,
    conversion,
    conversion_of,
    converted_columns,
)
from slopewise.analysis.fits.solvers import curve_solver
from slopewise.analysis.values.read_offs import X_INTERCEPT
from slopewise.analysis.values.results import Answer
from slopewise.document.model import models
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Limits
from slopewise.document.model.series import Series, XRange
from slopewise.document.model.uncertainty_rules import amounts_in, terms_of
from slopewise.document.model.values import ReadOff, Result
from slopewise.errors import Problem
from slopewise.maths.arrays import floats, round_off
from slopewise.maths.formulas.unit_info import UnitInfo
from slopewise.structs import replace


def with_amounts_converted(old: Analysis, new: Analysis) -> Document:
    """Return the document of `new`, with its typed amounts meaning what they did in `old`.

    If a column went from s to min, a range that ended at 180 now ends at 180 s.
    """
    before, document = old.document, new.document
    columns = converted_columns(old, new)
    for column_id, change in columns.items():
        column = document.column(column_id)
        if column.uncertainty == before.column(column_id).uncertainty:
            document = document.with_column(replace(column, uncertainty=_rule(column, change)))
    for asked in document.read_offs:
        if asked in before.values:
            document = document.with_value(_read_off(asked, columns))
    accepted = {result.id: result.accepted for result in before.results}
    for result in document.results:
        if accepted.get(result.id) == result.accepted and (
            of_result := _of_result(old, new, result)
        ):
            document = document.with_value(
                replace(result, accepted=of_result.restated(result.accepted))
            )
    known = {series.id: series for series in before.series}
    for series in (series for series in document.series if series.id in known):
        was = known[series.id]
        series = series.with_ranges(partial(_range, was, columns))
        if _has_same_amounts(was.model, series.model):
            series = replace(series, model=_model(old, new, was, series))
        document = document.with_series(series)
    for graph in (graph for graph in document.graphs if graph in before.graphs):
        first = document.series_on(graph.id)[0]
        x, y = (
            _limits(graph.x.limits, columns.get(first.x[0])),
            _limits(graph.y.limits, columns.get(first.y)),
        )
        if (x, y) != (graph.x.limits, graph.y.limits):
            document = document.with_graph(graph.with_limits(x, y))
    return document


def _has_same_amounts(old: models.Model, new: models.Model) -> bool:
    """A typed model keeps its starting values when it is respelled for another x."""
    if isinstance(old, models.Custom) and isinstance(new, models.Custom):
        return old.starts == new.starts
    return old == new


def _rule(column: Column, change: Conversion) -> str:
    """Each term of 2% + 0.01 that is a bare number is in the column's unit."""
    if change.change.offset and any(a.suffix == "%" for a in amounts_in(column.uncertainty)):
        raise Problem(
            f"The ± of {column.name} is a percentage, which would be another amount in "
            f"{change.new_unit}. First write it in degrees."
        )
    if all(amount.suffix for amount in amounts_in(column.uncertainty)):
        return column.uncertainty
    return " + ".join(
        change.restated(term, is_difference=True) for term in terms_of(column.uncertainty)
    )


def _read_off(asked: ReadOff, columns: Mapping[int, Conversion]) -> ReadOff:
    if columns.keys().isdisjoint(asked.columns) or (asked.given, asked.text) == ("y", X_INTERCEPT):
        return asked
    texts = []
    for at, text in enumerate(text.strip() for text in asked.text.split(";")):
        change = columns.get(asked.columns[min(at, len(asked.columns) - 1)])
        texts.append(change.restated(text) if change else text)
    return replace(asked, text="; ".join(texts))


def _range(was: Series, columns: Mapping[int, Conversion], x_range: XRange) -> XRange:
    change = columns.get(x_range.column)
    if not change or x_range not in (was.x_range, *was.own_ranges.values()):
        return x_range
    return XRange(x_range.column, change.restated(x_range.low), change.restated(x_range.high))


def _limits(limits: Limits, change: Conversion | None) -> Limits:
    low, high = (end if end is None or not change else change.change(end) for end in limits)
    return low, high


def _of_result(old: Analysis, new: Analysis, result: Result) -> Conversion | None:
    answers = []
    for analysis in (old, new):
        each = (zip(one.results, one.answers, strict=False) for one in analysis.runs[result.series])
        found = (answer for pairs in each for asked, answer in pairs if asked.id == result.id)
        answers.append(next((answer for answer in found if isinstance(answer, Answer)), None))
    before, after = answers
    if not (before and after and result.accepted):
        return None
    values = floats(before.quantity.value), floats(after.quantity.value)
    return conversion(before.unit_info, after.unit_info, *values)


def _model(old: Analysis, new: Analysis, was: Series, series: Series) -> models.Model:
    model, before, after = series.model, old.tables[was.table], new.tables[series.table]
    pairs = zip((was.y, *was.x), (series.y, *series.x), strict=False)
    up, *across = (conversion_of(before[one], after[other]) for one, other in pairs)
    match model:
        case models.Polynomial() | models.Plane() | models.Mean() | models.NoModel():
            return model
        case models.Histogram():
            if not up:
                return model
            width = None if model.width is None else round_off(model.width * up.change.factor)
            edge = None if model.edge is None else round_off(up.change(model.edge))
            return replace(model, width=width, edge=edge)
        case models.Named() | models.Custom():
            if not model.starts or not (up or any(across)):
                return model
            try:
                units = curve_solver(was, before).unit_infos, curve_solver(series, after).unit_infos
            except Problem:  # the model has no units until that is put right
                return model
            return replace(model, starts=tuple(_starts(model.starts, *units)))
        case _:
            assert_never(model)


def _starts(
    starts: Sequence[models.Start], old: Mapping[str, UnitInfo], new: Mapping[str, UnitInfo]
) -> Iterator[models.Start]:
    """A starting value that cannot be converted is dropped, since the fit can find its own."""
    for start in starts:
        if start.name not in old or start.name not in new:
            yield start
        elif change := change_between(old[start.name], new[start.name]):
            yield replace(start, value=round_off(change(start.value)))
        elif start.fixed:
            raise Problem(
                f"{start.name} is fixed at a value that cannot be converted to the new unit. "
                "Free it under Starting values first."
            )
