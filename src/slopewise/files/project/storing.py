"""From a document to the structs of the latest format, field by field."""

from collections.abc import Callable
from typing import assert_never

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.model import models
from slopewise.document.model.column import (
    Carried,
    Column,
    Digits,
    FitValue,
    Gathered,
    RunLabel,
    Statistic,
    Supplied,
)
from slopewise.document.model.document import Conventions, Document, ReportSpec
from slopewise.document.model.graph import Graph, Lettering
from slopewise.document.model.look import Look
from slopewise.document.model.runs import Grouping
from slopewise.document.model.series import Series, XRange
from slopewise.document.model.table import Entered, FitsOf, MeansOf, RunsOf, Table, TableOrigin
from slopewise.document.model.values import Constant, ReadOff, Result, Value
from slopewise.files.project import version1, version2
from slopewise.files.project import version3 as stored


def stored_project(document: Document, cells: Callable[[Cells], list[str]]) -> stored.Project:
    """Return a document as it is stored. `cells` gives what is to stand for a column's cells."""
    return stored.Project(
        slopewise=3,
        tables=tuple(_table(table, cells) for table in document.tables),
        graphs=tuple(map(_graph, document.graphs)),
        series=tuple(map(_series, document.series)),
        values=tuple(map(_value, document.values)),
        conventions=_conventions(document.conventions),
        note=document.note,
        instructions=document.instructions,
        report=_report(document.report),
        retired=(document.retired.id, document.retired.series, document.retired.reading),
    )


def _table(table: Table, cells: Callable[[Cells], list[str]]) -> stored.Table:
    return stored.Table(
        id=table.id,
        name=table.name,
        columns=tuple(_column(column, cells) for column in table.columns),
        origin=_origin(table.origin),
        split=_grouping(table.split) if table.split else None,
        own_constants=table.own_constants,
    )


def _origin(origin: TableOrigin) -> stored.RunsOf | stored.FitsOf | stored.MeansOf | None:
    match origin:
        case Entered():
            return None
        case RunsOf():
            runs = (stored.ColumnSet(r.id, r.label, r.table, r.columns) for r in origin.runs)
            return stored.RunsOf(tuple(runs))
        case FitsOf():
            labels = dict(origin.labels)
            return stored.FitsOf(origin.series, tuple((i, labels.get(i, "")) for i in origin.rows))
        case MeansOf():
            return stored.MeansOf(origin.series, _grouping(origin.sets), origin.rows)
        case _:
            assert_never(origin)


def _grouping(grouping: Grouping) -> stored.Grouping:
    groups = (stored.Group(group.id, group.key, group.label) for group in grouping.groups)
    return stored.Grouping(grouping.columns, tuple(groups))


def _supplied(supplied: Supplied) -> stored.Supplied:
    match supplied:
        case RunLabel():
            return stored.Supplied("label")
        case Gathered():
            return stored.Supplied("gathered")
        case Carried():
            return stored.Supplied("carried", supplied.column)
        case FitValue():
            return stored.Supplied("fit", name=supplied.name)
        case Statistic():
            return stored.Supplied(supplied.kind, supplied.column)
        case _:
            assert_never(supplied)


def _value(value: Value) -> stored.Value:
    match value:
        case Constant():
            return stored.Constant(value.id, value.name, value.text, value.picked)
        case Result():
            return stored.Result(
                value.id, value.series, value.name, value.formula, value.unit, value.accepted
            )
        case ReadOff():
            return stored.ReadOff(
                id=value.id,
                series=value.series,
                number=value.number,
                given=value.given,
                columns=value.columns,
                text=value.text,
                name=value.name,
                averaged=value.averaged,
            )
        case _:
            assert_never(value)


def _column(column: Column, cells: Callable[[Cells], list[str]]) -> stored.Column:
    if column.supplied:
        return stored.Column(
            id=column.id,
            name=column.name,
            uncertainty=column.uncertainty,
            celsius=column.celsius,
            digits=_digits(column.digits),
            supplied=_supplied(column.supplied),
        )
    return stored.Column(
        id=column.id,
        name=column.name,
        unit=column.unit,
        formula=column.formula,
        uncertainty=column.uncertainty,
        celsius=column.celsius,
        digits=_digits(column.digits),
        scale=_scale(column.measured),
        thousands=tuple(column.cells.grouped_rows()),
        cells=cells(column.cells),
        fit_used=column.fit_used,
    )


def _scale(measured: Measured) -> version2.Numbers | version2.Times:
    scale, hours = measured.scale, measured.cells.added_hours
    if isinstance(scale, InUnit):
        return version2.Numbers(
            scale.unit, scale.takes_bare_numbers, scale.k_is_thousand, scale.own_units
        )
    changes = np.flatnonzero(np.diff(hours, prepend=0))
    return version2.Times(
        start=scale.start,
        dated=scale.dated,
        date_order=scale.date_order,
        two_fields=scale.two_fields,
        unit=scale.unit,
        within_a_day=scale.within_a_day,
        takes_bare_numbers=scale.takes_bare_numbers,
        hours_on=tuple(zip(changes.tolist(), hours[changes].tolist(), strict=True)),
    )


def _series(series: Series) -> stored.Series:
    return stored.Series(
        id=series.id,
        number=series.number,
        table=series.table,
        graph=series.graph,
        x=series.x,
        y=series.y,
        name=series.name,
        model=_model(series.model),
        weighting=series.weighting,
        excluded=series.excluded.ranges,
        x_range=_range(series.x_range) if series.x_range else None,
        compare=series.compare,
        by_run=series.by_run,
        run_settings=tuple(
            stored.RunSettings(
                one.run, _range(one.x_range) if one.x_range else None, one.excluded.ranges
            )
            for one in series.run_settings
        ),
        look=_look(series.look),
    )


def _range(x_range: XRange) -> version2.XRange:
    return version2.XRange(x_range.column, x_range.low, x_range.high)


def _model(model: models.Model) -> version2.Model:
    match model:
        case models.Polynomial() | models.Plane() | models.NoModel():
            return version2.Model(model.text)
        case models.Mean():
            return version2.Model(model.text, unasked=model.unasked)
        case models.Histogram():
            return version2.Model(model.text, bin_width=model.width, bin_edge=model.edge)
        case models.Named():
            return version2.Model(model.text, _starts(model), model.origin)
        case models.Custom():
            return version2.Model(model.text, _starts(model), model.origin, model.fitted_names)
        case _:
            assert_never(model)


def _starts(model: models.Nonlinear) -> tuple[version1.Start, ...]:
    return tuple(version1.Start(start.name, start.value, start.fixed) for start in model.starts)


def _graph(graph: Graph) -> version2.Graph:
    figure = graph.figure
    return version2.Graph(
        id=graph.id,
        name=graph.name,
        x=version2.Axis(graph.x.limits, graph.x.log),
        y=version2.Axis(graph.y.limits, graph.y.log),
        hidden=graph.hidden,
        origin=graph.origin,
        band=graph.band,
        compares_all=graph.compares_all,
        figure=version2.Figure(figure.width, figure.height, figure.dpi),
        grid=graph.grid,
        lettering=_lettering(graph.lettering),
    )


def _lettering(lettering: Lettering) -> version2.Lettering:
    return version2.Lettering(
        title=lettering.title,
        labels=lettering.labels,
        words=lettering.words,
        notes=tuple(version2.Note(note.text, note.x, note.y) for note in lettering.notes),
        legend=lettering.legend,
        stated=lettering.stated,
    )


def _look(look: Look) -> version2.Look:
    return version2.Look(look.marker, look.colour, look.line, look.size, look.on_the_right)


def _digits(digits: Digits | None) -> version2.Digits | None:
    return version2.Digits(digits.count, digits.kind) if digits else None


def _report(report: ReportSpec) -> version2.Report:
    return version2.Report(
        title=report.title,
        names=report.names,
        date=report.date,
        introduction=report.introduction,
        conclusion=report.conclusion,
        omitted=report.omitted,
        route=report.route,
    )


def _conventions(conventions: Conventions) -> stored.Conventions:
    return stored.Conventions(
        rounding=conventions.rounding,
        propagation=conventions.propagation,
        repeats=conventions.repeats,
        labels=conventions.labels,
        extremes_through=conventions.extremes_through,
        extremes_spread=conventions.extremes_spread,
        decimal=conventions.decimal,
        instrument=conventions.instrument,
    )
