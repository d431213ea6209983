"""From the structs of the latest format to a document, field by field."""

from typing import assert_never

import numpy as np

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.model import models
from slopewise.document.model.column import (
    Carried,
    Column,
    Digits,
    FitValue,
    Formula,
    Gathered,
    RunLabel,
    Statistic,
    Supplied,
)
from slopewise.document.model.document import Conventions, Document, Issued, ReportSpec
from slopewise.document.model.graph import AxisSpec, FigureSpec, Graph, Lettering, Note
from slopewise.document.model.look import Look
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import ColumnSet, Group, Grouping
from slopewise.document.model.series import RunSettings, Series, XRange
from slopewise.document.model.table import Entered, FitsOf, MeansOf, RunsOf, Table, TableOrigin
from slopewise.document.model.values import Constant, ReadOff, Result, Value
from slopewise.errors import Problem
from slopewise.files.project import version2
from slopewise.files.project import version3 as stored
from slopewise.structs import replace

_CHUNK = 4000
"""The number of cells that are parsed at a time."""


def loaded(project: stored.Project) -> Document:
    return Document(
        tables=tuple(map(_table, project.tables)),
        series=tuple(map(_series, project.series)),
        graphs=tuple(map(_graph, project.graphs)),
        values=tuple(map(_value, project.values)),
        conventions=_conventions(project.conventions),
        note=project.note,
        instructions=project.instructions,
        report=_report(project.report),
        retired=Issued(*project.retired),
    )


def _table(table: stored.Table) -> Table:
    return Table(
        id=table.id,
        name=table.name,
        columns=tuple(map(_column, table.columns)),
        origin=_origin(table.origin),
        split=_grouping(table.split) if table.split else None,
        own_constants=table.own_constants,
    )


def _origin(origin: stored.RunsOf | stored.FitsOf | stored.MeansOf | None) -> TableOrigin:
    match origin:
        case None:
            return Entered()
        case stored.RunsOf():
            return RunsOf(tuple(ColumnSet(r.id, r.label, r.table, r.columns) for r in origin.runs))
        case stored.FitsOf():
            rows = tuple(run_id for run_id, _ in origin.rows)
            return FitsOf(origin.series, rows, tuple(sorted(origin.rows)))
        case stored.MeansOf():
            return MeansOf(origin.series, _grouping(origin.sets), origin.rows)
        case _:
            assert_never(origin)


def _grouping(grouping: stored.Grouping) -> Grouping:
    groups = (Group(group.id, group.key, group.label) for group in grouping.groups)
    return Grouping(grouping.columns, tuple(groups))


def _value(value: stored.Value) -> Value:
    match value:
        case stored.Constant():
            return Constant(value.name, value.text, value.picked, value.id)
        case stored.Result():
            return Result(
                value.name, value.formula, value.unit, value.accepted, value.series, value.id
            )
        case stored.ReadOff():
            return ReadOff(
                given=value.given,
                text=value.text,
                averaged=value.averaged,
                number=value.number,
                name=value.name,
                columns=value.columns,
                series=value.series,
                id=value.id,
            )
        case _:
            assert_never(value)


def _column(column: stored.Column) -> Column:
    return Column(
        id=column.id,
        name=column.name,
        unit=column.unit,
        content=_content(column),
        uncertainty=column.uncertainty,
        celsius=column.celsius,
        digits=_digits(column.digits),
    )


def _content(column: stored.Column) -> Measured | Formula | Supplied:
    if column.supplied:
        return _supplied(column.supplied)
    return Formula(column.formula, column.fit_used) if column.formula else _measured(column)


def _supplied(supplied: stored.Supplied) -> Supplied:
    if supplied.kind == "label":
        return RunLabel()
    if supplied.kind == "gathered":
        return Gathered()
    if supplied.kind == "fit":
        return FitValue(supplied.name)
    if supplied.column is None:
        raise Problem("A column comes from nowhere.")
    if supplied.kind == "carried":
        return Carried(supplied.column)
    return Statistic(supplied.kind, supplied.column)


def _measured(column: stored.Column) -> Measured:
    cells, scale = _cells(column), column.scale
    if isinstance(scale, version2.Unsettled):
        return Measured.of(cells, column.unit, scale.date_order)
    if isinstance(scale, version2.Numbers):
        in_unit = InUnit(scale.unit, scale.takes_bare_numbers, scale.k_is_thousand, scale.own_units)
        return Measured(cells, in_unit)
    start = times.parse_time(scale.start)
    if scale.start and (not start or start[1].startswith(times.DATE) != scale.dated):
        raise Problem(f"The times in {column.name} cannot count from {scale.start}.")
    elapsed = Elapsed(
        start=scale.start,
        dated=scale.dated,
        date_order=scale.date_order,
        two_fields=scale.two_fields,
        within_a_day=scale.within_a_day,
        takes_bare_numbers=scale.takes_bare_numbers,
    ).counting_in(scale.unit)
    if not scale.hours_on:
        return Measured(cells, elapsed)
    rows, hours = zip((0, 0), *scale.hours_on, strict=True)
    if list(rows) != sorted(rows) or rows[-1] > len(cells) or max(map(abs, hours)) > 2**30:
        raise Problem(f"The hours to add to {column.name} do not suit its rows.")
    hours_on = np.repeat(np.array(hours, np.int32), np.diff([*rows, len(cells)]))
    return Measured(replace(cells, hours_on=hours_on), elapsed)


def _cells(column: stored.Column) -> Cells:
    texts = column.cells
    starts = range(0, len(texts) or 1, _CHUNK)
    parts = [Cells.read(texts[start : start + _CHUNK]) for start in starts]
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
        x_range=_range(series.x_range) if series.x_range else None,
        compare=series.compare,
        by_run=series.by_run,
        run_settings=tuple(
            RunSettings(one.run, _range(one.x_range) if one.x_range else None, Rows(one.excluded))
            for one in series.run_settings
        ),
        look=_look(series.look),
    )


def _range(x_range: version2.XRange) -> XRange:
    return XRange(x_range.column, x_range.low, x_range.high)


def _model(model: version2.Model) -> models.Model:
    kind = models.from_text(model.text)
    starts = tuple(models.Start(start.name, start.value, start.fixed) for start in model.starts)
    match kind:
        case models.Polynomial() | models.Plane() | models.NoModel():
            return kind
        case models.Mean():
            return models.Mean(model.unasked)
        case models.Histogram():
            return models.Histogram(kind.text, model.bin_width, model.bin_edge)
        case models.Named():
            return models.Named(model.text, starts, model.origin)
        case models.Custom():
            return models.Custom(model.text, starts, model.origin, model.fitted_names)
        case _:
            assert_never(kind)


def _graph(graph: version2.Graph) -> Graph:
    figure = graph.figure
    return Graph(
        id=graph.id,
        name=graph.name,
        x=AxisSpec(graph.x.limits, graph.x.log),
        y=AxisSpec(graph.y.limits, graph.y.log),
        hidden=graph.hidden,
        origin=graph.origin,
        band=graph.band,
        compares_all=graph.compares_all,
        figure=FigureSpec(figure.width, figure.height, figure.dpi),
        grid=graph.grid,
        lettering=_lettering(graph.lettering),
    )


def _lettering(lettering: version2.Lettering) -> Lettering:
    return Lettering(
        title=lettering.title,
        labels=lettering.labels,
        words=lettering.words,
        notes=tuple(Note(note.text, note.x, note.y) for note in lettering.notes),
        legend=lettering.legend,
        stated=lettering.stated,
    )


def _look(look: version2.Look) -> Look:
    return Look(look.marker, look.colour, look.line, look.size, look.on_the_right)


def _digits(digits: version2.Digits | None) -> Digits | None:
    return Digits(digits.count, digits.kind) if digits else None


def _report(report: version2.Report) -> ReportSpec:
    return ReportSpec(
        title=report.title,
        names=report.names,
        date=report.date,
        introduction=report.introduction,
        conclusion=report.conclusion,
        omitted=report.omitted,
        route=report.route,
    )


def _conventions(conventions: stored.Conventions) -> Conventions:
    return Conventions(
        rounding=conventions.rounding,
        propagation=conventions.propagation,
        repeats=conventions.repeats,
        labels=conventions.labels,
        extremes_through=conventions.extremes_through,
        extremes_spread=conventions.extremes_spread,
        decimal=conventions.decimal,
        instrument=conventions.instrument,
    )
