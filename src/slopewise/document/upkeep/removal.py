"""What goes with something that is removed, and what keeps it from being removed."""

from slopewise.document.model.column import FitValue
from slopewise.document.model.document import Document
from slopewise.document.model.table import MeansOf
from slopewise.document.model.values import Constant
from slopewise.document.names.needs import columns_in_use, columns_needed
from slopewise.errors import Problem
from slopewise.structs import replace


def without_orphans(document: Document) -> Document:
    """Return the document without the values of removed series, or graphs that have no series."""
    series_ids = {series.id for series in document.series}
    values = [v for v in document.values if isinstance(v, Constant) or v.series in series_ids]
    graphs = [graph for graph in document.graphs if document.series_on(graph.id)]
    if (len(values), len(graphs)) != (len(document.values), len(document.graphs)):
        document = replace(document, values=tuple(values), graphs=tuple(graphs))
    constant_ids = {constant.id for constant in document.constants}
    for table in document.tables:
        own = tuple(pair for pair in table.own_constants if pair[1] in constant_ids)
        if own != table.own_constants:
            document = document.with_table(replace(table, own_constants=own))
    return document


def check_nothing_needed_is_gone(before: Document, after: Document) -> None:
    """Raise a Problem if a table, a column or a read-off has lost what it comes from.

    What formulas name is checked when they are respelled.
    """
    gone = set(before.ids) - set(after.ids)
    if not gone:
        return
    for table in after.tables:
        sources = {table.source_series, *(column.source_column for column in table.columns)}
        if isinstance(table.origin, MeansOf):
            sources.update(table.origin.sets.columns)
        if sources & gone:
            raise Problem(f"The table {table.name} comes from that. Remove it first.")
        for column in table.columns:
            if column.fit_used in gone:
                raise Problem(f"The column {column.name} uses that fit. Remove it first.")
    for result in (result for result in before.results if result.id in gone):
        for table in (table for table in after.tables if table.source_series == result.series):
            others = [
                column.id for column in table.columns if column.content != FitValue(result.name)
            ]
            needed = columns_needed(table, {*others, *columns_in_use(after, table)}, with_bars=True)
            if len(needed) > len(others):
                raise Problem(
                    f"{result.name} cannot be removed, because {table.name} plots or uses it."
                )
    for read_off in after.read_offs:
        for column_id in gone.intersection(read_off.columns):
            name = before.column(column_id).name
            raise Problem(f"{name} cannot be removed, because a value of it is read off.")
