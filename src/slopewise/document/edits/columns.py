"""Edits to a table's columns."""

from collections.abc import Collection, Mapping

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import without_hours
from slopewise.document.cells.headings import split_heading
from slopewise.document.cells.measured import Measured
from slopewise.document.cells.times import DateOrder, two_fields_in
from slopewise.document.edits.rows import remove_rows, trimmed
from slopewise.document.edits.series import choose_columns
from slopewise.document.model.checks import check_room
from slopewise.document.model.column import Column, Digits, Formula, Heading, Supplied
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.document.names import references
from slopewise.document.names.naming import checked_name, free_name
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.structs import replace


def insert_column(
    document: Document, table_id: int, position: int | None = None, name: str = ""
) -> Document:
    """An empty one, by default at the end. Its id is the document's `next_id`."""
    table = document.table(table_id)
    columns = list(table.columns)
    check_room(document, table_id, table.row_count, len(columns) + 1)
    name = free_name(name or f"Column {len(columns) + 1}", document.names(table_id))
    column = Column(document.next_id, name, "", Measured.of(Cells.blank(table.row_count)))
    columns.insert(len(columns) if position is None else position, column)
    return document.with_table(replace(table, columns=tuple(columns)))


def add_calculated(
    document: Document,
    table_id: int,
    name: str,
    formula: str,
    unit: str = "",
    series_id: int | None = None,
) -> Document:
    """At the end. Its id is the document's `next_id`."""
    column_id, name = document.next_id, checked_name(name, document.names(table_id))
    document = insert_column(document, table_id, name=name)
    document = document.with_column(Column(column_id, name, _tidied(unit), Formula(formula)))
    return set_formula(document, column_id, formula, series_id)


def set_formula(
    document: Document, column_id: int, formula: str, series_id: int | None = None
) -> Document:
    """If it uses a fit, that is this series', or else the one that it used before."""
    column, table = document.column(column_id), document.table_of(column_id)
    series_id = column.fit_used if series_id is None else series_id
    if series_id is not None:
        used = references.fit_names_used(document, table.id, Formula(formula, series_id))
        series_id = series_id if used or functions_in(formula) & FROM_A_FIT.keys() else None
    return document.with_column(replace(column, content=Formula(formula, series_id)))


def set_uncertainty(document: Document, column_id: int, rule: str) -> Document:
    return document.with_column(replace(document.column(column_id), uncertainty=rule))


def set_digits(document: Document, column_id: int, digits: Digits | None) -> Document:
    return document.with_column(replace(document.column(column_id), digits=digits))


def set_unit(document: Document, column_id: int, unit: str) -> Document:
    column, unit = document.column(column_id), _tidied(unit)
    if unit == column.unit:
        return document
    if isinstance(column.content, Supplied):
        raise Problem(
            f"{column.name} has the unit of its source. To convert it, calculate a column."
        )
    content = column.content if column.formula else column.measured.in_unit(unit)
    relabelled = replace(column, unit=unit, content=content, heading=Heading.NOT_FROM_A_FILE)
    return document.with_column(relabelled)


def type_unit(document: Document, column_id: int, unit: str) -> Document:
    """Coming from the student, min:s also says that 1:30:40 has no hours."""
    document = set_unit(document, column_id, unit)
    column = document.column(column_id)
    if two_fields_in(column.unit) != "min:s" or not (cells := without_hours(column.cells)):
        return document
    content = Measured.of(cells, column.unit).counting_in(column.counted_in)
    return document.with_column(replace(column, content=content))


def set_date_order(document: Document, column_id: int, order: DateOrder) -> Document:
    column = document.column(column_id)
    content = Measured.of(column.cells, column.unit, order).counting_in(column.values.unit)
    return document.with_column(replace(column, content=content))


def rename_column(document: Document, column_id: int, name: str, unit: str) -> Document:
    own, table = document.column(column_id).name, document.table_of(column_id)
    name = checked_name(name, set(document.names(table.id)) - {own})
    if not name:
        raise Problem("A column needs a name.")
    if name == own:
        return set_unit(document, column_id, unit)
    return name_columns(document, table.id, {column_id: (name, unit)})


def name_columns(
    document: Document, table_id: int, names: Mapping[int, tuple[str, str]]
) -> Document:
    """Give these columns these names and units, numbering any that repeat."""
    named = {column_id: new for column_id, new in names.items() if new[0]}
    taken = set(document.names(table_id)) - {document.column(i).name for i in named}
    renames = {}
    for column_id, (name, unit) in named.items():
        document = set_unit(document, column_id, unit)
        column = document.column(column_id)
        renames[column.name] = free_name(name, taken)
        taken.add(renames[column.name])
        document = document.with_column(replace(column, heading=Heading.NOT_FROM_A_FILE))
    return references.rename_columns(document, table_id, renames)


def promote_first_row(document: Document, table_id: int) -> Document:
    """Take the headings from what was typed into row 1, as one would in a spreadsheet."""
    table = document.table(table_id)
    texts = {column.id: "".join(column.cells.texts(0, 1)) for column in table.measured}
    if not any(texts.values()):
        raise Problem("Row 1 is empty.")
    typed = {column_id: split_heading(text) for column_id, text in texts.items()}
    names = {i: (name, unit or document.column(i).unit) for i, (name, unit) in typed.items()}
    return remove_rows(name_columns(document, table_id, names), table_id, Rows(((0, 1),)))


def move_column(document: Document, column_id: int, position: int) -> Document:
    table = document.table_of(column_id)
    columns = [column for column in table.columns if column.id != column_id]
    columns.insert(position, document.column(column_id))
    return document.with_table(replace(table, columns=tuple(columns)))


def remove_columns(document: Document, column_ids: Collection[int]) -> Document:
    """A series goes with its x or y. The very last one instead takes a column that is left."""
    before, table = document, document.table_of(next(iter(column_ids)))
    columns = tuple(column for column in table.columns if column.id not in column_ids)
    if len(columns) < 2:
        raise Problem("A table needs two columns. To empty one, select it and press Delete.")
    if table.split_by is not None and table.split_by in column_ids:
        name = document.column(table.split_by).name
        raise Problem(f"{name} cannot be removed, because the table is split by it.")
    for series in document.series_reading(table.id):
        document = document.with_series(_without_runs_in(document, series, column_ids))
    for series in document.series_from(table.id):
        _check_range_stays(document, series, column_ids)
        unplottable = series.y in column_ids or set(series.x) <= set(column_ids)
        if unplottable and len(document.series) > 1:
            document = _without_series(document, series)
        else:
            if unplottable:
                _check_no_result_is_redirected(document, series)
            document = _without_columns(document, series, [column.id for column in columns])
    document = document.with_table(replace(table, columns=columns))
    return trimmed(references.after_removal(before, document), table.id)


def _without_runs_in(document: Document, series: Series, going: Collection[int]) -> Series:
    needed, runs = references.columns_behind(document, series), []
    for run in series.runs:
        if not any(own in going and column in needed for column, own in run.columns):
            pairs = (pair for pair in run.columns if not set(pair).intersection(going))
            runs.append(replace(run, columns=tuple(pairs)))
    return replace(series, runs=tuple(runs))


def _without_series(document: Document, series: Series) -> Document:
    others = tuple(other for other in document.series if other.id != series.id)
    graphs = tuple(g for g in document.graphs if any(other.graph == g.id for other in others))
    return replace(document, series=others, graphs=graphs)


def _check_no_result_is_redirected(document: Document, series: Series) -> None:
    if series.results or series.readings:
        raise Problem("That column is plotted, and results come from its fit. Plot another first.")


def _check_range_stays(document: Document, series: Series, going: Collection[int]) -> None:
    for ranged in set(series.columns).intersection(going) - {*series.x, series.y}:
        name = document.column(ranged).name
        raise Problem(f"{name} cannot be removed, because a fit uses only a range of it.")


def _without_columns(document: Document, series: Series, left: list[int]) -> Document:
    spare = (column_id for column_id in left if column_id not in (*series.x, series.y))
    x = tuple(column_id for column_id in series.x if column_id in left) or (next(spare),)
    y = series.y if series.y in left else next(spare, x[-1])
    if not set(series.columns[len(series.x) + 1 :]) <= set(left):
        document = document.with_series(replace(series, x_range=None, own_ranges=()))
    return choose_columns(document, series.id, tuple(i for i in x if i != y), y)


def _tidied(text: str) -> str:
    return " ".join(text.split())
