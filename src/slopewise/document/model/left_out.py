"""The rows that a series leaves out. They are marked in the table that holds the readings."""

import numpy as np
from msgspec import Struct

from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Series
from slopewise.structs import replace


class LeftOut(Struct, frozen=True):
    """The rows of one table that a series leaves out, of one run if that has its own columns."""

    series: int
    run: int
    rows: Rows


def left_out_in(document: Document, table_id: int) -> list[LeftOut]:
    """Return what each series leaves out of this table, or of each of its runs in this table.

    There is an entry even where no row is left out.
    """
    found = []
    for series in document.series_reading(table_id):
        runs = document.table(series.table).column_sets
        if not runs:
            found.append(LeftOut(series.id, NO_RUN, series.excluded))
        for run in runs:
            if run.table == table_id:
                found.append(LeftOut(series.id, run.id, series.settings_of(run.id).excluded))
    return found


def with_left_out(document: Document, left_out: LeftOut) -> Document:
    """Return the document with `left_out` replacing the rows left out of that series and run."""
    series = document.find_series(left_out.series)
    runs = document.table(series.table).column_sets
    if not runs:
        return document.with_series(replace(series, excluded=left_out.rows))
    if left_out.run:
        settings = replace(series.settings_of(left_out.run), excluded=left_out.rows)
        return document.with_series(series.with_settings(settings))
    mask, start = left_out.rows.mask(sum(run.row_count for run in runs)), 0
    for run in runs:
        own = Rows.where(mask[start : start + run.row_count])
        series = series.with_settings(replace(series.settings_of(run.id), excluded=own))
        start += run.row_count
    return document.with_series(series)


def rows_left_out(document: Document, series: Series, run_id: int = NO_RUN) -> Rows:
    """Return the rows that a series leaves out, numbered as in the table of the series.

    For a run in columns of its own, they are numbered as in that run's table.
    """
    table = document.table(series.table)
    if not table.column_sets:
        return series.excluded
    if run_id:
        return series.settings_of(run_id).excluded
    masks = [series.settings_of(run.id).excluded.mask(run.row_count) for run in table.column_sets]
    return Rows.where(np.concatenate(masks))


def leaves_rows_out(series: Series) -> bool:
    """Return whether a series leaves out any row singly, in any run. Ranges do not count."""
    return bool(series.excluded) or any(settings.excluded for settings in series.run_settings)


def with_all_rows_fitted(document: Document, table_id: int) -> Document:
    """Return the document with no row of this table left out singly, by any series."""
    for left_out in left_out_in(document, table_id):
        document = with_left_out(document, replace(left_out, rows=Rows()))
    return document
