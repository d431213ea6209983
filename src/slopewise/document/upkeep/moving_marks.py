"""The marks on rows that are left out, as cells are cleared, copied and pasted.

A mark belongs to the reading of y in its row. It goes where that reading is pasted, and is gone
when the reading is.
"""

from collections.abc import Mapping

import numpy as np

from slopewise.document.cells.cells import Cells
from slopewise.document.model.column import Column
from slopewise.document.model.document import Document
from slopewise.document.model.left_out import LeftOut, left_out_in, with_left_out
from slopewise.document.model.rows import Rows
from slopewise.document.names.needs import readings_of_y
from slopewise.maths.arrays import Indexes, Mask
from slopewise.structs import replace

CopiedMarks = Mapping[int, Rows]
"""For each series that reads a copied column, by its id, which of the copied rows it left out."""


def marks_to_copy(document: Document, column_id: int, rows: Indexes) -> CopiedMarks:
    """Return which of these copied `rows` each series that reads the column has left out."""
    table, found = document.table_of(column_id), {}
    for left_out in left_out_in(document, table.id):
        if any(column.id == column_id for column in _readings(document, left_out)):
            found[left_out.series] = Rows.where(left_out.rows.mask(table.row_count)[rows])
    return found


def with_marks_pasted(
    before: Document,
    after: Document,
    table_id: int,
    rows: slice,
    marks: Mapping[int, CopiedMarks | None],
) -> Document:
    """Return `after`, with the right rows left out among the `rows` that were pasted into.

    `marks` has those that came with each pasted column, by its id. With None, its cells came from
    another program, and a row stays left out only if its reading is the same as before. If y comes
    from several columns, as A - B does, pasting over only some of them puts no row back.
    """
    count = after.table(table_id).row_count
    for left_out in left_out_in(after, table_id):
        readings = _readings(after, left_out)
        pasted = [column for column in readings if column.id in marks]
        mask = left_out.rows.mask(count)
        brought = [own for column in pasted if (own := marks[column.id])]
        if not brought and (pasted or not any(one.cells.filled[rows].any() for one in readings)):
            # The readings of y have moved to another column, which may be plotted next.
            brought = [own for own in marks.values() if own and left_out.series in own]
        if len(pasted) < len(readings) and not any(any(own.values()) for own in brought):
            continue  # the reading that was wrong may be one of those that stay
        if brought:
            each = [_marks_for(left_out.series, own, len(mask[rows])) for own in brought]
            mask[rows] = np.any(each, axis=0)
        else:
            for row in np.flatnonzero(mask[rows]) + rows.start:
                mask[row] = all(_is_unchanged(before, column, row) for column in pasted)
        after = with_left_out(after, replace(left_out, rows=Rows.where(mask)))
    return after


def without_marks_on_gaps(document: Document, table_id: int) -> Document:
    """Return the document with the left-out mark removed from each row that has no y reading."""
    count = document.table(table_id).row_count
    for left_out in left_out_in(document, table_id):
        if left_out.rows and (columns := _readings(document, left_out)):
            filled = np.any([column.cells.filled for column in columns], axis=0)
            kept = Rows.where(left_out.rows.mask(count) & filled)
            if kept != left_out.rows:
                document = with_left_out(document, replace(left_out, rows=kept))
    return document


def _is_unchanged(before: Document, column: Column, row: int) -> bool:
    old = before.column(column.id).cells if column.id in before.ids else Cells.blank(0)
    return row < len(old) and old.text_at(row) == column.cells.text_at(row)


def _readings(document: Document, left_out: LeftOut) -> list[Column]:
    return readings_of_y(document, document.find_series(left_out.series), left_out.run)


def _marks_for(series_id: int, copied: CopiedMarks, count: int) -> Mask:
    """A series that did not read the copied column leaves out what all that did left out."""
    each = [copied[series_id]] if series_id in copied else list(copied.values())
    return np.asarray(np.all([rows.mask(count) for rows in each], axis=0))
