"""From a document to the structs of the latest format, field by field."""

from collections.abc import Callable

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.model import models
from slopewise.document.model.column import Column, Digits, Supplied
from slopewise.document.model.document import Conventions, Document, ReportSpec, Table
from slopewise.document.model.graph import Graph, Lettering
from slopewise.document.model.look import Look
from slopewise.document.model.series import Series, XRange
from slopewise.files.project import version1
from slopewise.files.project import version2 as stored


def stored_project(document: Document, cells: Callable[[Cells], list[str]]) -> stored.Project:
    """`cells` gives what is to stand for a column's cells."""
    return stored.Project(
        slopewise=2,
        tables=tuple(_table(table, cells) for table in document.tables),
        graphs=tuple(map(_graph, document.graphs)),
        series=tuple(map(_series, document.series)),
        constants=tuple(stored.Constant(c.name, c.text, c.picked) for c in document.constants),
        conventions=_conventions(document.conventions),
        note=document.note,
        instructions=document.instructions,
        report=_report(document.report),
        retired=(document.retired.id, document.retired.series, document.retired.reading),
    )


def _table(table: Table, cells: Callable[[Cells], list[str]]) -> stored.Table:
    source = table.derivation
    derivation = (
        stored.Derivation(source.series, source.repeats_by, source.keys) if source else None
    )
    columns = tuple(_column(column, cells) for column in table.columns)
    return stored.Table(table.id, table.name, columns, table.split_by, derivation)


def _column(column: Column, cells: Callable[[Cells], list[str]]) -> stored.Column:
    if isinstance(content := column.content, Supplied):
        return stored.Column(
            id=column.id,
            name=column.name,
            uncertainty=column.uncertainty,
            celsius=column.celsius,
            digits=_digits(column.digits),
            supplied=stored.Supplied(content.kind, content.column, content.name),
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


def _scale(measured: Measured) -> stored.Numbers | stored.Times:
    scale, hours = measured.scale, measured.cells.added_hours
    if isinstance(scale, InUnit):
        return stored.Numbers(
            scale.unit, scale.takes_bare_numbers, scale.k_is_thousand, scale.own_units
        )
    changes = np.flatnonzero(np.diff(hours, prepend=0))
    return stored.Times(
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
        results=tuple(
            version1.Result(r.name, r.formula, r.unit, r.accepted) for r in series.results
        ),
        readings=tuple(
            stored.ReadOff(r.number, r.given, r.text, r.name, r.averaged) for r in series.readings
        ),
        compare=series.compare,
        split=series.split,
        runs=tuple(stored.Run(r.label, r.table, r.columns, r.excluded.ranges) for r in series.runs),
        own_ranges=tuple((key, _range(x_range)) for key, x_range in series.own_ranges),
        look=_look(series.look),
    )


def _range(x_range: XRange) -> stored.XRange:
    return stored.XRange(x_range.column, x_range.low, x_range.high)


def _model(model: models.Model) -> stored.Model:
    if isinstance(model, models.Mean):
        return stored.Model(model.text, unasked=model.unasked)
    if isinstance(model, models.Histogram):
        return stored.Model(model.text, bin_width=model.width, bin_edge=model.edge)
    if not isinstance(model, models.Nonlinear):
        return stored.Model(model.text)
    starts = tuple(version1.Start(start.name, start.value, start.fixed) for start in model.starts)
    fitted_names = model.fitted_names if isinstance(model, models.Custom) else frozenset()
    return stored.Model(model.text, starts, model.origin, fitted_names)


def _graph(graph: Graph) -> stored.Graph:
    figure = graph.figure
    return stored.Graph(
        id=graph.id,
        name=graph.name,
        x=stored.Axis(graph.x.limits, graph.x.log),
        y=stored.Axis(graph.y.limits, graph.y.log),
        hidden=graph.hidden,
        origin=graph.origin,
        band=graph.band,
        compares_all=graph.compares_all,
        figure=stored.Figure(figure.width, figure.height, figure.dpi),
        grid=graph.grid,
        lettering=_lettering(graph.lettering),
    )


def _lettering(lettering: Lettering) -> stored.Lettering:
    return stored.Lettering(
        title=lettering.title,
        labels=lettering.labels,
        words=lettering.words,
        notes=tuple(stored.Note(note.text, note.x, note.y) for note in lettering.notes),
        legend=lettering.legend,
        stated=lettering.stated,
    )


def _look(look: Look) -> stored.Look:
    return stored.Look(look.marker, look.colour, look.line, look.size, look.on_the_right)


def _digits(digits: Digits | None) -> stored.Digits | None:
    return stored.Digits(digits.count, digits.kind) if digits else None


def _report(report: ReportSpec) -> stored.Report:
    return stored.Report(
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
    )
