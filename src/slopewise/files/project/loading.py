"""From the structs of the latest format to a document, field by field."""

from dataclasses import replace

import numpy as np

from slopewise.document import models
from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.column import Column, Formula
from slopewise.document.document import Constant, Conventions, Document, Issued, Table
from slopewise.document.graph import AxisSpec, FigureSpec, Graph
from slopewise.document.rows import Rows
from slopewise.document.series import ReadOff, Result, Series, XRange
from slopewise.errors import Problem
from slopewise.files.project import version1
from slopewise.files.project import version2 as stored
from slopewise.files.reading.grid import CHUNK


def loaded(project: stored.Project) -> Document:
    return Document(
        tables=tuple(
            Table(table.id, table.name, tuple(map(_column, table.columns)))
            for table in project.tables
        ),
        series=tuple(map(_series, project.series)),
        graphs=tuple(map(_graph, project.graphs)),
        constants=tuple(Constant(c.name, c.text, c.picked) for c in project.constants),
        conventions=_conventions(project.conventions),
        note=project.note,
        retired=Issued(*project.retired),
    )


def _column(column: stored.Column) -> Column:
    return Column(
        id=column.id,
        name=column.name,
        unit=column.unit,
        content=Formula(column.formula) if column.formula else _measured(column),
        uncertainty=column.uncertainty,
        celsius=column.celsius,
    )


def _measured(column: stored.Column) -> Measured:
    cells, scale = _cells(column), column.scale
    if isinstance(scale, stored.Unsettled):
        return Measured.of(cells, column.unit, scale.date_order)
    if isinstance(scale, stored.Numbers):
        in_unit = InUnit(scale.unit, scale.takes_bare_numbers, scale.k_is_thousand, scale.own_units)
        return Measured(cells, in_unit)
    start = times.parse_time(scale.start)
    if scale.start and (not start or start[1].startswith(times.DATE) != scale.dated):
        raise Problem(f"The times in {column.name} cannot count from {scale.start}.")
    elapsed = Elapsed(
        scale.start, scale.dated, scale.date_order, scale.two_fields, scale.within_a_day
    )
    if not scale.hours_on:
        return Measured(cells, elapsed)
    rows, hours = zip((0, 0), *scale.hours_on, strict=True)
    if list(rows) != sorted(rows) or rows[-1] > len(cells) or max(map(abs, hours)) > 2**30:
        raise Problem(f"The hours to add to {column.name} do not suit its rows.")
    hours_on = np.repeat(np.array(hours, np.int32), np.diff([*rows, len(cells)]))
    return Measured(replace(cells, hours_on=hours_on), elapsed)


def _cells(column: stored.Column) -> Cells:
    texts = column.cells
    parts = [Cells.read(texts[start : start + CHUNK]) for start in range(0, len(texts) or 1, CHUNK)]
    cells = Cells.join(parts)
    for row in column.thousands:
        marks = numbers.two_way_marks(texts[row]) if 0 <= row < len(texts) else set()
        if not marks:
            raise Problem(f"Row {row + 1} has no thousands separator.")
        cell = Cells.read([texts[row]], "," if "," in marks else ".")
        cells.numbers[row] = cell.numbers[0]
        if not cell.is_plain:
            cells.spreads[row] = cell.spreads[0]
    return cells


def _series(series: stored.Series) -> Series:
    x_range = series.x_range
    return Series(
        id=series.id,
        number=series.number,
        table=series.table,
        graph=series.graph,
        x=series.x,
        y=series.y,
        name=series.name,
        model=_model(series.model),
        weighting=series.weighting,
        excluded=Rows(series.excluded),
        x_range=XRange(x_range.column, x_range.low, x_range.high) if x_range else None,
        results=tuple(Result(r.name, r.formula, r.unit, r.accepted) for r in series.results),
        readings=tuple(
            ReadOff(r.given, r.text, r.averaged, r.number, r.name) for r in series.readings
        ),
        compare=series.compare,
    )


def _model(model: stored.Model) -> models.Model:
    kind = models.from_text(model.text)
    starts = tuple(models.Start(start.name, start.value, start.fixed) for start in model.starts)
    if isinstance(kind, models.Named):
        return models.Named(model.text, starts, model.origin)
    if isinstance(kind, models.Custom):
        return models.Custom(model.text, starts, model.origin, model.fitted_names)
    if isinstance(kind, models.Histogram):
        return models.Histogram(kind.text, model.bin_width, model.bin_edge)
    return models.Mean(model.unasked) if isinstance(kind, models.Mean) else kind


def _graph(graph: stored.Graph) -> Graph:
    figure = graph.figure
    return Graph(
        id=graph.id,
        name=graph.name,
        x=AxisSpec(graph.x.limits, graph.x.log),
        y=AxisSpec(graph.y.limits, graph.y.log),
        hidden=graph.hidden,
        origin=graph.origin,
        band=graph.band,
        figure=FigureSpec(figure.width, figure.height, figure.dpi, figure.title, figure.omitted),
    )


def _conventions(conventions: version1.Conventions) -> Conventions:
    return Conventions(
        rounding=conventions.rounding,
        propagation=conventions.propagation,
        repeats=conventions.repeats,
        labels=conventions.labels,
        extremes_through=conventions.extremes_through,
        extremes_spread=conventions.extremes_spread,
    )
