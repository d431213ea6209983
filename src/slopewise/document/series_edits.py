"""Edits to what is fitted: models, points left out, and further series."""

from dataclasses import replace

from slopewise.document import edits, models
from slopewise.document.definitions import with_names
from slopewise.document.document import MOST_SERIES, WHOLE, Document, Series
from slopewise.document.rows import Rows
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions


def choose_model(document: Document, index: int, model: str) -> Document:
    series = document.series[index]
    x = series.x if models.takes_several_x(model) else series.x[:1]
    if model == series.model:
        return document
    return edits.change_series(document, index, model=model, x=x, starts=(), origin="auto")


def plot_column(document: Document, index: int, column_id: int, place: str) -> Document:
    """As "x", as "y", or with "auto" in place of the column that its formula uses."""
    series = document.series[index]
    if place == "auto":
        used = mentions(document.column(column_id).formula, document.names)
        axes = (("y", series.y), ("x", series.x[0]))
        place = next((axis for axis, i in axes if document.column(i).name in used), "")
    if place == "y" and column_id not in series.x:
        return edits.choose_columns(document, index, series.x, column_id)
    if place == "x" and column_id not in (*series.x, series.y):
        return edits.choose_columns(document, index, (column_id, *series.x[1:]), series.y)
    return document


def toggle_rows(document: Document, index: int, rows: Rows) -> Document:
    """Leave these rows out, or put them back if they all are out."""
    excluded, chosen = (r.mask(document.row_count) for r in (document.series[index].excluded, rows))
    excluded[chosen] = not excluded[chosen].all()
    return edits.change_series(document, index, excluded=Rows.where(excluded))


def add_series(document: Document, series: Series) -> Document:
    if len(document.series) >= MOST_SERIES:
        raise Problem(f"One plot holds up to {MOST_SERIES} series.")
    return replace(document, series=(*document.series, series))


def add_next_series(document: Document, index: int) -> Document:
    """Like the series at `index`, for the next column that is not plotted or an uncertainty."""
    like = document.series[index]
    used = {i for series in document.series for i in (*series.x, series.y)}
    bars = {column.uncertainty.strip('"') for column in document.columns}
    spare = [c.id for c in document.columns if c.id not in used and c.name not in bars]
    if not spare:
        document = edits.insert_column(document, len(document.columns))
        spare = [document.columns[-1].id]
    return add_series(document, Series(like.x, spare[0], like.model))


def fit_range(
    document: Document, index: int, x_range: tuple[str, str], *, second: bool
) -> Document:
    """Fit only this range or, as a `second` one, give it a line of its own."""
    like = document.series[index]
    if not second:
        return edits.change_series(document, index, x_range=x_range)
    if like.x_range == WHOLE:
        raise Problem("First give this series a range of its own, then add the second.")
    added = Series(like.x, like.y, like.model, excluded=like.excluded, x_range=x_range)
    return add_series(document, added)


def remove_series(document: Document, index: int) -> Document:
    if len(document.series) < 2:
        raise Problem("The plot needs one series.")
    return replace(document, series=document.series[:index] + document.series[index + 1 :])


def add_table(document: Document, other: Document) -> Document:
    """Put another file's columns beside these, and plot its series too."""
    rows = max(document.row_count, other.row_count)
    edits.check_size(rows, len(document.columns) + len(other.columns))
    taken, renames = set(document.names), {}
    for column in other.columns:
        renames[column.name] = edits.free_name(
            column.name, taken | set(other.names) - {column.name}
        )
        taken.add(renames[column.name])
    document, other = (
        edits.insert_rows(table, table.row_count, rows - table.row_count)
        for table in (document, with_names(other, renames))
    )
    shift = max(column.id for column in document.columns) + 1 - min(c.id for c in other.columns)
    added = tuple(replace(column, id=column.id + shift, heading=None) for column in other.columns)
    constants = (*document.constants, *(c for c in other.constants if c.name not in taken))
    like, series = document.series[0], other.series[0]
    # The same instrument writes the same columns, so prefer those that are plotted already.
    twins = {old: c.id for old, c in zip(renames, other.columns, strict=True)}
    wanted = [twins.get(document.column(i).name) for i in (*like.x, like.y)]
    ids = [i for i in wanted if i is not None] if None not in wanted else [*series.x[:1], series.y]
    model = like.model if len(ids) == len(wanted) else "line"
    document = replace(document, columns=document.columns + added, constants=constants)
    return add_series(document, Series(tuple(i + shift for i in ids[:-1]), ids[-1] + shift, model))
