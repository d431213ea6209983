"""Edits to what is fitted: columns, models, points left out, and further series."""

from typing import Literal

from slopewise.document.model import models
from slopewise.document.model.amounts import range_in
from slopewise.document.model.checks import check_counts
from slopewise.document.model.column import Formula
from slopewise.document.model.derived import sets_of_groups, with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS
from slopewise.document.model.left_out import LeftOut, rows_left_out, with_left_out
from slopewise.document.model.models import Custom, Model, Named, Nonlinear, Origin
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Comparison, RunSettings, Series, XRange
from slopewise.document.names.namespace import ProjectNames, parameters_of
from slopewise.document.names.naming import checked_name
from slopewise.document.names.needs import columns_needed
from slopewise.document.suggest.defaults import likeliest_axes, with_lone_column
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, renamed_within
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.structs import replace


@document_edit
def choose_columns(document: Document, series_id: int, x: tuple[int, ...], y: int) -> Document:
    """Give a series other columns of its table as x and y. Limits set for the old ones go."""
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
    table = document.table_of(series.y)
    behind = columns_needed(document.table_of(y), [*x, y])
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
        for result in document.results_of(series.id):
            text = renamed_within(result.formula, *names)
            if new != old and text == result.formula and function in functions_in(text):
                raise Problem(f"{result.name} is read off this fit. Plot that on a new graph.")
            document = document.with_value(replace(result, formula=text))
    return document


@document_edit
def swap_axes(document: Document, series_id: int) -> Document:
    """Swap a series' x and y. A read-off stays at the same value of the same column."""
    series = document.find_series(series_id)
    if len(series.x) == 1:
        for read_off in document.read_offs_of(series_id):
            given: Literal["x", "y"] = "y" if read_off.given == "x" else "x"
            document = document.with_value(replace(read_off, given=given))
    return choose_columns(document, series_id, (series.y, *series.x[1:]), series.x[0])


@document_edit
def choose_table(document: Document, series_id: int, table_id: int) -> Document:
    """Move a series to another table: to columns of the same names, or the likeliest x and y."""
    series, table = document.find_series(series_id), document.table(table_id)
    if table_id == series.table:
        return document
    ids = {column.name: column.id for column in table.columns}
    twins = {i: ids[name] for i in series.columns if (name := document.column(i).name) in ids}
    if twins.keys() >= {*series.x, series.y}:
        x, y = tuple(twins[i] for i in series.x), twins[series.y]
    else:
        across, y = likeliest_axes(document, table_id)
        x = (across,)
    x_range = None
    if series.x_range and series.x_range.column in twins:
        old = document.column(series.x_range.column)
        new = document.column(twins[series.x_range.column])
        x_range = replace(series.x_range, column=new.id)
        if new.unit not in ("", old.unit):
            x_range = range_in(x_range, old.unit)
    _check_no_table_follows(document, series)
    moved = replace(series, table=table_id, excluded=Rows(), x_range=x_range)
    moved = replace(moved, by_run=bool(table.column_sets), run_settings=(), x=x, y=y)
    for read_off in document.read_offs_of(series_id):
        own = [ids.get(document.column(column_id).name) for column_id in read_off.columns]
        columns = tuple(column_id for column_id in own if column_id is not None)
        if None in own:
            columns = x if read_off.given == "x" else (y,)
        document = document.with_value(replace(read_off, columns=columns))
    for column in (column for column in document.columns if column.fit_used == series_id):
        if functions_in(column.formula) & FROM_A_FIT.keys():
            raise Problem(f"{column.name} is read off this fit. Plot that on a new graph.")
    graph = document.graph(series.graph).with_limits(NO_LIMITS, NO_LIMITS)
    return document.with_series(moved).with_graph(graph)


def _check_no_table_follows(document: Document, series: Series) -> None:
    for table in document.tables:
        if table.source_series == series.id:
            raise Problem(f"The table {table.name} comes from this series. Add another series.")


@document_edit
def choose_model(
    document: Document, series_id: int, model: Model, x: tuple[int, ...] = ()
) -> Document:
    """Give a series a model, against `x` or else as many of its present x as the model takes."""
    series = document.find_series(series_id)
    x = x or (series.x if models.takes_several_x(model) else series.x[:1])
    document = document.with_series(replace(series, model=model))
    return choose_columns(document, series_id, x, series.y)


@document_edit
def show_lone_column(document: Document, series_id: int) -> Document:
    return with_lone_column(document, document.find_series(series_id).table)


@document_edit
def set_bins(
    document: Document, series_id: int, width: float | None, edge: float | None
) -> Document:
    """Set the width of a histogram's bins and where one begins. A mean becomes a histogram."""
    if width is not None and not width > 0:
        raise Problem("A bin's width must be more than 0.")
    old = document.find_series(series_id).model
    text = old.text if isinstance(old, models.Histogram) else "normal"
    return choose_model(document, series_id, models.Histogram(text, width, edge))


@document_edit
def choose_distribution(document: Document, series_id: int, model: models.Histogram) -> Document:
    """Draw another curve on a histogram, or none. Its bins stay as they are."""
    old = document.find_series(series_id).model
    kept = replace(old, text=model.text) if isinstance(old, models.Histogram) else model
    return choose_model(document, series_id, kept)


@document_edit
def set_origin(document: Document, series_id: int, origin: Origin) -> Document:
    series = document.find_series(series_id)
    assert isinstance(series.model, Nonlinear)
    return choose_model(document, series_id, replace(series.model, origin=origin))


@document_edit
def set_weighting(
    document: Document, series_id: int, weighting: Literal["auto", "on", "off"]
) -> Document:
    return document.with_series(replace(document.find_series(series_id), weighting=weighting))


@document_edit
def toggle_line(document: Document, series_id: int, line: Comparison) -> Document:
    series = document.find_series(series_id)
    return document.with_series(replace(series, compare=series.compare ^ {line}))


@document_edit
def toggle_rows(document: Document, series_id: int, rows: Rows, run_id: int = NO_RUN) -> Document:
    """Leave these rows out, or put them back if they all are out.

    They are rows of the series' table or, with a run in columns of its own, of that run's.
    """
    series = document.find_series(series_id)
    table = document.table(series.table)
    count = (table.column_set(run_id) or table).row_count
    excluded, chosen = rows_left_out(document, series, run_id).mask(count), rows.mask(count)
    excluded[chosen] = not excluded[chosen].all()
    return with_left_out(document, LeftOut(series_id, run_id, Rows.where(excluded)))


@document_edit
def put_rows_back(document: Document, series_id: int, run_id: int = NO_RUN) -> Document:
    """Fit again the rows that were left out of one run, or else all of them."""
    series = document.find_series(series_id)
    table, still_out = document.table(series.table), Rows()
    if table.split and run_id:
        labels = [with_cells(document, column_id) for column_id in table.split.columns]
        in_run = sets_of_groups([run_id], table.split, labels).codes == 0
        still_out = Rows.where(series.excluded.mask(table.row_count) & ~in_run)
    return with_left_out(document, LeftOut(series_id, run_id, still_out))


@document_edit
def fit_range(
    document: Document, series_id: int, x_range: XRange, run_id: int = NO_RUN
) -> Document:
    """Fit only this range, of one run or else of all. With both ends empty there is no limit."""
    series = document.find_series(series_id)
    if run_id:
        settings = replace(series.settings_of(run_id), x_range=x_range)
        return document.with_series(series.with_settings(settings))
    limited = x_range if x_range.low or x_range.high else None
    return document.with_series(replace(series.with_ranges(lambda _: None), x_range=limited))


@document_edit
def fit_second_range(document: Document, series_id: int, x_range: XRange) -> Document:
    """Add a copy of a series that fits `x_range`. The first must have a range of its own."""
    like = document.find_series(series_id)
    if not like.x_range:
        raise Problem("First give this series a range of its own, then add the second.")
    copy = replace(bare_copy(like), excluded=like.excluded, run_settings=like.run_settings)
    added = add_series(document, copy)
    return fit_range(added, document.next_id, x_range)


def bare_copy(like: Series) -> Series:
    """Return a series with the same columns, model, runs and ranges, but no rows left out."""
    model = like.model
    if isinstance(model, Named | Custom):
        model = replace(model, starts=tuple(start for start in model.starts if start.fixed))
    bare = Series(like.id, like.number, like.table, like.graph, like.x, like.y, model)
    settings = tuple(RunSettings(run, x_range) for run, x_range in like.own_ranges.items())
    return replace(bare, x_range=like.x_range, by_run=like.by_run, run_settings=settings)


@document_edit
def add_series(document: Document, series: Series) -> Document:
    """Add a series. It takes the document's `next_id`, and the next number."""
    added = replace(series, id=document.next_id, number=document.issued.series + 1)
    return check_counts(replace(document, series=(*document.series, added)))


@document_edit
def rename_series(document: Document, series_id: int, name: str) -> Document:
    """Name a series. With no name, formulas go back to using its number."""
    series = document.find_series(series_id)
    name = checked_name(name, {other.name for other in document.series if other is not series})
    if name.isdigit():
        raise Problem("A series has a number already. Give it a name with a letter in it.")
    if name and name != series.name:
        names = ProjectNames(document)
        for taken in filter(
            names.is_taken, (f"{p}_{name}" for p in parameters_of(document, series))
        ):
            raise Problem(f"The name {taken} is already taken.")
    return document.with_series(replace(series, name=name))


@document_edit
def remove_series(document: Document, series_id: int) -> Document:
    if len(document.series_on(document.find_series(series_id).graph)) < 2:
        raise Problem("A graph needs one series.")
    others = tuple(series for series in document.series if series.id != series_id)
    return replace(document, series=others)
