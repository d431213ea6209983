"""Edits to what is fitted: columns, models, points left out, and further series."""

from typing import Literal

from slopewise.document.edits.amounts import range_in
from slopewise.document.model import models
from slopewise.document.model.checks import check_counts
from slopewise.document.model.column import Formula
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS
from slopewise.document.model.models import Custom, Model, Named, Nonlinear, Origin
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Comparison, Series, XRange
from slopewise.document.names import references
from slopewise.document.names.naming import checked_name
from slopewise.document.suggest.defaults import first_axes, with_lone_column
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, renamed_within
from slopewise.structs import replace


def choose_columns(document: Document, series_id: int, x: tuple[int, ...], y: int) -> Document:
    """Plot other columns of its table. Axis limits that were set for the old ones go."""
    series = document.find_series(series_id)
    graph = document.graph(series.graph)
    if len(x) > 1 and not models.takes_several_x(series.model):
        raise Problem(f"The model {series.model.text} takes one x.")
    if x != series.x:
        graph = replace(graph, x=replace(graph.x, limits=NO_LIMITS))
    if y != series.y:
        graph = replace(graph, y=replace(graph.y, limits=NO_LIMITS))
    document = _with_read_offs_following(document, series, x, y)
    return document.with_graph(graph).with_series(
        replace(document.find_series(series_id), x=x, y=y)
    )


def _with_read_offs_following(
    document: Document, series: Series, x: tuple[int, ...], y: int
) -> Document:
    """x_at(A) must become x_at(net A) when that is plotted, or the unknowns would all be wrong."""
    changes = {"x_at": (series.y, y), "y_at": (series.x[0], x[0])}
    table, results = document.table_of(series.y), list(series.results)
    behind = references.columns_needed(document.table_of(y), [*x, y])
    for function, (old, new) in changes.items():
        names = table.names, function, document.column(old).name, document.column(new).name
        for column in (
            c for c in document.columns if c.fit_used == series.id and c.id not in behind
        ):
            if function not in functions_in(column.formula):
                continue
            text = renamed_within(column.formula, *names)
            if (function == "x_at" and x != series.x) or (new != old and text == column.formula):
                raise Problem(f"{column.name} is read off this fit. Plot that on a new graph.")
            if text != column.formula:
                document = document.with_column(replace(column, content=Formula(text, series.id)))
        results = [replace(r, formula=renamed_within(r.formula, *names)) for r in results]
    return document.with_series(replace(series, results=tuple(results)))


def swap_axes(document: Document, series_id: int) -> Document:
    """A read-off stays at the same value of the same column."""
    series = document.find_series(series_id)
    if len(series.x) == 1:
        turned = (replace(r, given="y" if r.given == "x" else "x") for r in series.readings)
        document = document.with_series(replace(series, readings=tuple(turned)))
    return choose_columns(document, series_id, (series.y, *series.x[1:]), series.x[0])


def choose_table(document: Document, series_id: int, table_id: int) -> Document:
    """Plot another table: its columns of the same names, or else its likeliest x and y."""
    series, table = document.find_series(series_id), document.table(table_id)
    if table_id == series.table:
        return document
    ids = {column.name: column.id for column in table.columns}
    twins = {i: ids[name] for i in series.columns if (name := document.column(i).name) in ids}
    if twins.keys() >= {*series.x, series.y}:
        x, y = tuple(twins[i] for i in series.x), twins[series.y]
    else:
        across, up = first_axes(table.columns)
        x, y = (across.id,), up.id
    x_range = None
    if series.x_range and series.x_range.column in twins:
        old = document.column(series.x_range.column)
        new = document.column(twins[series.x_range.column])
        x_range = replace(series.x_range, column=new.id)
        if new.unit not in ("", old.unit):
            x_range = range_in(x_range, old.unit)
    _check_no_table_follows(document, series)
    moved = replace(series, table=table_id, excluded=Rows(), x_range=x_range)
    moved = replace(moved, split=False, runs=(), own_ranges=())
    return choose_columns(document.with_series(moved), series_id, x, y)


def _check_no_table_follows(document: Document, series: Series) -> None:
    for table in document.tables:
        if table.derivation and table.derivation.series == series.id:
            raise Problem(f"The table {table.name} comes from this series. Add another series.")


def choose_model(
    document: Document, series_id: int, model: Model, x: tuple[int, ...] = ()
) -> Document:
    """Against `x`, or else as many of the present x as the model takes."""
    series = document.find_series(series_id)
    x = x or (series.x if models.takes_several_x(model) else series.x[:1])
    document = document.with_series(replace(series, model=model))
    return choose_columns(document, series_id, x, series.y)


def show_lone_column(document: Document, series_id: int) -> Document:
    return with_lone_column(document, document.find_series(series_id).table)


def set_bins(
    document: Document, series_id: int, width: float | None, edge: float | None
) -> Document:
    """A mean becomes a histogram."""
    if width is not None and not width > 0:
        raise Problem("A bin's width must be more than 0.")
    old = document.find_series(series_id).model
    text = old.text if isinstance(old, models.Histogram) else "normal"
    return choose_model(document, series_id, models.Histogram(text, width, edge))


def choose_distribution(document: Document, series_id: int, model: models.Histogram) -> Document:
    """With the bins that it has."""
    old = document.find_series(series_id).model
    kept = replace(old, text=model.text) if isinstance(old, models.Histogram) else model
    return choose_model(document, series_id, kept)


def set_origin(document: Document, series_id: int, origin: Origin) -> Document:
    series = document.find_series(series_id)
    assert isinstance(series.model, Nonlinear)
    return choose_model(document, series_id, replace(series.model, origin=origin))


def set_weighting(
    document: Document, series_id: int, weighting: Literal["auto", "on", "off"]
) -> Document:
    return document.with_series(replace(document.find_series(series_id), weighting=weighting))


def toggle_line(document: Document, series_id: int, line: Comparison) -> Document:
    series = document.find_series(series_id)
    return document.with_series(replace(series, compare=series.compare ^ {line}))


def toggle_rows(document: Document, series_id: int, rows: Rows, key: str = "") -> Document:
    """Leave these rows out, or put them back if they all are out. `key` is that of their run."""
    series = document.find_series(series_id)
    run = series.run(key)
    count = document.table((run or series).table).row_count
    excluded, chosen = (run or series).excluded.mask(count), rows.mask(count)
    excluded[chosen] = not excluded[chosen].all()
    if not run:
        return document.with_series(replace(series, excluded=Rows.where(excluded)))
    runs = (
        replace(one, excluded=Rows.where(excluded)) if one is run else one for one in series.runs
    )
    return document.with_series(replace(series, runs=tuple(runs)))


def put_rows_back(document: Document, series_id: int, key: str = "") -> Document:
    """In the run with this key, or else in all."""
    series = document.find_series(series_id)
    if series.split and key and (split_by := document.table(series.table).split_by) is not None:
        groups = document.column(split_by).measured.groups
        excluded = series.excluded.mask(len(groups.codes))
        excluded[groups.rows[key]] = False
        return document.with_series(replace(series, excluded=Rows.where(excluded)))
    runs = (replace(r, excluded=Rows()) if key in ("", r.label) else r for r in series.runs)
    return document.with_series(replace(series, excluded=Rows(), runs=tuple(runs)))


def fit_range(document: Document, series_id: int, x_range: XRange, key: str = "") -> Document:
    """For the run with this key, or else for all. With both ends empty, there is no limit."""
    series = document.find_series(series_id)
    if key:
        own = dict(series.own_ranges) | {key: x_range}
        return document.with_series(replace(series, own_ranges=tuple(own.items())))
    limited = x_range if x_range.low or x_range.high else None
    return document.with_series(replace(series, x_range=limited, own_ranges=()))


def fit_second_range(document: Document, series_id: int, x_range: XRange) -> Document:
    like = document.find_series(series_id)
    if not like.x_range:
        raise Problem("First give this series a range of its own, then add the second.")
    added = add_series(document, replace(bare_copy(like), excluded=like.excluded, runs=like.runs))
    return fit_range(added, document.next_id, x_range)


def bare_copy(like: Series) -> Series:
    """The same columns, model and range, with nothing left out or asked."""
    model = like.model
    if isinstance(model, Named | Custom):
        model = replace(model, starts=tuple(start for start in model.starts if start.fixed))
    bare = Series(like.id, like.number, like.table, like.graph, like.x, like.y, model)
    return with_runs_of(replace(bare, x_range=like.x_range, own_ranges=like.own_ranges), like)


def with_runs_of(series: Series, like: Series) -> Series:
    runs = (replace(run, excluded=Rows()) for run in like.runs)
    return replace(series, split=like.split, runs=tuple(runs))


def add_series(document: Document, series: Series) -> Document:
    """It takes the document's `next_id`, and the next number."""
    added = replace(series, id=document.next_id, number=document.issued.series + 1)
    return check_counts(replace(document, series=(*document.series, added)))


def rename_series(document: Document, series_id: int, name: str) -> Document:
    """With no name, results go back to using its number."""
    series = document.find_series(series_id)
    name = checked_name(name, {other.name for other in document.series if other is not series})
    if name.isdigit():
        raise Problem("A series has a number already. Give it a name with a letter in it.")
    renamed = replace(series, name=name)
    old, new = references.suffixes(series)[-1], references.suffixes(renamed)[-1]
    parameters = references.parameters(document, series)
    if new != old and name:
        for parameter in parameters:
            checked_name(parameter + new, references.every_result_name(document))
    if series.name:
        document = references.in_results(document, {p + old: p + new for p in parameters})
    return document.with_series(replace(document.find_series(series_id), name=name))


def remove_series(document: Document, series_id: int) -> Document:
    if len(document.series_on(document.find_series(series_id).graph)) < 2:
        raise Problem("A graph needs one series.")
    others = tuple(series for series in document.series if series.id != series_id)
    return references.after_removal(document, replace(document, series=others))
