"""From the structs of the latest format to a document, field by field."""

import numpy as np

from slopewise.document.cells import numbers, times
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import Elapsed
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.cells.measured import Measured
from slopewise.document.model import models
from slopewise.document.model.column import Column, Digits, Formula, Supplied
from slopewise.document.model.document import (
    Constant,
    Conventions,
    Derivation,
    Document,
    Issued,
    ReportSpec,
    Table,
)
from slopewise.document.model.graph import AxisSpec, FigureSpec, Graph, Lettering, Note
from slopewise.document.model.look import Look
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import ReadOff, Result, Run, Series, XRange
from slopewise.errors import Problem
from slopewise.files.project import version2 as stored
from slopewise.files.reading.grid import CHUNK
from slopewise.structs import replace


def loaded(project: stored.Project) -> Document:
    return Document(
        tables=tuple(map(_table, project.tables)),
        series=tuple(map(_series, project.series)),
        graphs=tuple(map(_graph, project.graphs)),
        constants=tuple(Constant(c.name, c.text, c.picked) for c in project.constants),
        conventions=_conventions(project.conventions),
        note=project.note,
        instructions=project.instructions,
        report=_report(project.report),
        retired=Issued(*project.retired),
    )


def _table(table: stored.Table) -> Table:
    source = table.derivation
    derivation = Derivation(source.series, source.repeats_by, source.keys) if source else None
    columns = tuple(map(_column, table.columns))
    return Table(table.id, table.name, columns, table.split_by, derivation)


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
    if supplied := column.supplied:
        copy = Measured.of(Cells.blank(0)) if supplied.kind in ("label", "carried") else None
        return Supplied(supplied.kind, supplied.column, supplied.name, copy)
    return Formula(column.formula, column.fit_used) if column.formula else _measured(column)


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
        results=tuple(Result(r.name, r.formula, r.unit, r.accepted) for r in series.results),
        readings=tuple(
            ReadOff(r.given, r.text, r.averaged, r.number, r.name) for r in series.readings
        ),
        compare=series.compare,
        split=series.split,
        runs=tuple(Run(r.label, r.table, r.columns, Rows(r.excluded)) for r in series.runs),
        own_ranges=tuple((key, _range(x_range)) for key, x_range in series.own_ranges),
        look=_look(series.look),
    )


def _range(x_range: stored.XRange) -> XRange:
    return XRange(x_range.column, x_range.low, x_range.high)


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
        compares_all=graph.compares_all,
        figure=FigureSpec(figure.width, figure.height, figure.dpi),
        grid=graph.grid,
        lettering=_lettering(graph.lettering),
    )


def _lettering(lettering: stored.Lettering) -> Lettering:
    return Lettering(
        title=lettering.title,
        labels=lettering.labels,
        words=lettering.words,
        notes=tuple(Note(note.text, note.x, note.y) for note in lettering.notes),
        legend=lettering.legend,
        stated=lettering.stated,
    )


def _look(look: stored.Look) -> Look:
    return Look(look.marker, look.colour, look.line, look.size, look.on_the_right)


def _digits(digits: stored.Digits | None) -> Digits | None:
    return Digits(digits.count, digits.kind) if digits else None


def _report(report: stored.Report) -> ReportSpec:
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
    )
