"""Adding parts that come from another document, or are copies, so that they keep their meaning."""

from collections.abc import Sequence
from itertools import count

from slopewise.document.model.checks import check_counts
from slopewise.document.model.document import Document
from slopewise.document.model.series import Series
from slopewise.document.model.table import FitsOf, Table
from slopewise.document.model.values import ReadOff
from slopewise.document.names.naming import free_name
from slopewise.document.names.respelling import with_meanings_kept
from slopewise.document.upkeep.renumbering import renumbered
from slopewise.structs import replace


def with_copies(
    document: Document, series: Sequence[Series], table: Table | None = None
) -> Document:
    """Return the document with copies added of `series`, their graphs and values, and `table`.

    The copies stand last, and their formulas use the other copies in place of the originals.
    """
    originals = replace(
        document,
        tables=(table,) if table else (),
        series=tuple(series),
        graphs=tuple(map(document.graph, dict.fromkeys(one.graph for one in series))),
        values=tuple(value for one in series for value in document.values_of(one.id)),
    )
    copied = originals.ids
    if table and isinstance(table.origin, FitsOf):  # whose rows stay those of the same runs
        copied = [one for one in copied if one not in table.origin.rows]
    ids = dict(zip(copied, count(document.next_id), strict=False))
    return with_added_parts(document, renumbered(originals, ids), renumbered(document, ids))


def with_added_parts(document: Document, parts: Document, meant: Document) -> Document:
    """Add the tables, graphs, series and values of `parts`, whose ids are new, to `document`.

    Series and read-offs get new numbers, and other names where theirs are taken. Their formulas
    go on meaning what they do in `meant`, which holds those parts under the same ids.
    """
    issued, taken = document.issued, {one.name for one in document.series} - {""}
    series = [
        replace(one, number=number, name=free_name(one.name, taken, "_"))
        for number, one in enumerate(parts.series, issued.series + 1)
    ]
    taken = {value.name for value in document.values} - {""}
    numbers, values = count(issued.reading + 1), []
    for value in parts.values:
        if isinstance(value, ReadOff):
            value = replace(value, number=next(numbers), name=free_name(value.name, taken, "_"))
        values.append(value)
    merged = replace(
        document,
        tables=(*document.tables, *parts.tables),
        graphs=(*document.graphs, *parts.graphs),
        series=(*document.series, *series),
        values=(*document.values, *values),
    )
    return with_meanings_kept(meant, check_counts(merged), set(parts.ids))
