"""Edits to a table's columns."""

from collections.abc import Collection, Mapping, Sequence

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import without_hours
from slopewise.document.cells.headings import split_heading
from slopewise.document.cells.measured import Measured
from slopewise.document.cells.times import DateOrder, two_fields_in
from slopewise.document.edits.rows import remove_rows
from slopewise.document.edits.series import choose_columns
from slopewise.document.model.amounts import spelled_with
from slopewise.document.model.checks import check_room
from slopewise.document.model.column import Column, Digits, Formula, Heading
from slopewise.document.model.document import Document
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import ColumnSet
from slopewise.document.model.series import Series
from slopewise.document.model.table import RunsOf, Table
from slopewise.document.model.uncertainty_rules import uncertainty_formula
from slopewise.document.names.namespace import ProjectNames
from slopewise.document.names.naming import checked_name, free_name
from slopewise.document.names.needs import columns_behind
from slopewise.document.names.targets import SCATTER
from slopewise.document.suggest.runs import run_labels_from
from slopewise.document.upkeep.after_edit import document_edit
from slopewise.document.upkeep.gathering import with_shared_column
from slopewise.document.upkeep.moving_rows import trimmed
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, mentions, renamed
from slopewise.maths.formulas.functions import FROM_A_FIT
from slopewise.structs import replace


@document_edit
def insert_column(
    document: Document, table_id: int, position: int | None = None, name: str = ""
) -> Document:
    """Add an empty column, by default at the end. Its id is the document's `next_id`."""
    table = document.table(table_id)
    if table.column_sets:
        raise Problem(f"{table.name} follows from the readings. Add the column beside those.")
    columns = list(table.columns)
    check_room(document, table_id, table.row_count, len(columns) + 1)
    name = free_name(name or f"Column {len(columns) + 1}", document.names(table_id))
    column = Column(document.next_id, name, "", Measured.of(Cells.blank(table.row_count)))
    columns.insert(len(columns) if position is None else position, column)
    return document.with_table(replace(table, columns=tuple(columns)))


@document_edit
def add_calculated(
    document: Document,
    table_id: int,
    name: str,
    formula: str,
    unit: str = "",
    series_id: int | None = None,
) -> Document:
    """Add a calculated column at the end of a table. Its id is the document's `next_id`."""
    table = document.table(table_id)
    check_room(document, table_id, table.row_count, len(table.columns) + 1)
    name = checked_name(name, document.names(table_id))
    name = free_name(name or f"Column {len(table.columns) + 1}", document.names(table_id))
    column = Column(document.next_id, name, _tidied(unit), Formula(formula))
    document = document.with_table(replace(table, columns=(*table.columns, column)))
    return set_formula(document, column.id, formula, series_id)


@document_edit
def set_formula(
    document: Document, column_id: int, formula: str, series_id: int | None = None
) -> Document:
    """Give a column a formula, in which `slope` and `x_at` are those of the series with this id.

    With no series, they are those of the one that the column used before.
    """
    document = _with_columns_shared(document, document.table_of(column_id), formula)
    column, table = document.column(column_id), document.table_of(column_id)
    series_id = column.fit_used if series_id is None else series_id
    if series_id is not None and not functions_in(formula) & FROM_A_FIT.keys():
        names = ProjectNames(document)
        used = names.for_table(table, series_id).uses(formula)
        own = {SCATTER, *names.own_numbers(document.find_series(series_id))}
        needs_it = used != names.for_table(table).uses(formula)
        if not needs_it and not own.difference(document.names(table.id)) & dict(used).keys():
            series_id = None
    return document.with_column(replace(column, content=Formula(formula, series_id)))


def _with_columns_shared(document: Document, table: Table, formula: str) -> Document:
    """A formula for runs can name any column that the table of each run has."""
    for run in table.column_sets[:1]:
        own = document.table(run.table).names
        for name in sorted(mentions(formula, [*table.names, *own]).intersection(own)):
            document = with_shared_column(document, table.id, name)
    return document


@document_edit
def set_uncertainty(document: Document, column_id: int, rule: str) -> Document:
    """Give a column an amount, a percentage, √N or a formula as its uncertainty.

    In a table of runs it replaces each run's own. Under one run's column, it also serves the
    other runs for as long as none of them has its own.
    """
    column, table = document.column(column_id), document.table_of(column_id)
    for run in table.column_sets:
        if column_id in run.sources:
            own = document.column(run.sources[column_id])
            if own.uncertainty:
                is_formula = uncertainty_formula(replace(column, uncertainty=rule))
                document = document.with_column(
                    replace(own, uncertainty="" if is_formula else rule)
                )
    for runs in document.tables_of_runs_in(table.id):
        document = _with_rule_shared(document, runs, column, rule)
    document = _with_columns_shared(document, table, rule)
    return document.with_column(replace(column, uncertainty=rule))


def _with_rule_shared(document: Document, runs: Table, column: Column, rule: str) -> Document:
    for shared in runs.columns:
        sources = {run.sources.get(shared.id) for run in runs.column_sets}
        others = (document.column(own) for own in sources if own is not None and own != column.id)
        if column.id not in sources or any(other.uncertainty for other in others):
            continue
        own_run = next(run for run in runs.column_sets if run.sources.get(shared.id) == column.id)
        names = {document.column(b).name: document.column(a).name for a, b in own_run.columns}
        table = document.table(own_run.table)
        formula = uncertainty_formula(replace(column, uncertainty=rule))
        if mentions(formula, table.names) <= names.keys():
            text = renamed(rule, table.names, names) if formula else rule
            units = {document.column(own).values.unit for own in sources if own is not None}
            text = spelled_with(text, column.counted_in) if len(units) > 1 else text
            document = document.with_column(replace(shared, uncertainty=text))
    return document


@document_edit
def set_digits(document: Document, column_id: int, digits: Digits | None) -> Document:
    return document.with_column(replace(document.column(column_id), digits=digits))


@document_edit
def set_unit(document: Document, column_id: int, unit: str) -> Document:
    column, unit = document.column(column_id), _tidied(unit)
    if unit == column.unit:
        return document
    if column.supplied:
        raise Problem(
            f"{column.name} has the unit of its source. To convert it, calculate a column."
        )
    content = column.content if column.formula else column.measured.in_unit(unit)
    relabelled = replace(column, unit=unit, content=content, heading=Heading.NOT_FROM_A_FILE)
    return document.with_column(relabelled)


@document_edit
def type_unit(document: Document, column_id: int, unit: str) -> Document:
    """Set a column's unit to one that the student has typed, rather than one from a file.

    A typed min:s also says that a cell such as 1:30:40 has no hours.
    """
    document = set_unit(document, column_id, unit)
    column = document.column(column_id)
    if two_fields_in(column.unit) != "min:s" or not (cells := without_hours(column.cells)):
        return document
    content = Measured.of(cells, column.unit).counting_in(column.counted_in)
    return document.with_column(replace(column, content=content))


@document_edit
def set_date_order(document: Document, column_id: int, order: DateOrder) -> Document:
    column = document.column(column_id)
    content = Measured.of(column.cells, column.unit, order).counting_in(column.values.unit)
    return document.with_column(replace(column, content=content))


@document_edit
def rename_column(document: Document, column_id: int, name: str, unit: str) -> Document:
    own, table = document.column(column_id).name, document.table_of(column_id)
    name = checked_name(name, set(document.names(table.id)) - {own})
    if not name:
        raise Problem("A column needs a name.")
    if name == own:
        return set_unit(document, column_id, unit)
    return name_columns(document, table.id, {column_id: (name, unit)})


@document_edit
def name_columns(
    document: Document, table_id: int, names: Mapping[int, tuple[str, str]]
) -> Document:
    """Give these columns, by id, a name and a unit each. Any names that repeat are numbered."""
    named = {column_id: new for column_id, new in names.items() if new[0]}
    for column_id, (_, unit) in named.items():
        document = set_unit(document, column_id, unit)
    before, renames = document, {}
    taken = set(document.names(table_id)) - {document.column(i).name for i in named}
    for column_id, (name, _) in named.items():
        column, name = document.column(column_id), free_name(name, taken)
        renames[column.name] = name
        taken.add(name)
        document = document.with_column(replace(column, name=name, heading=Heading.NOT_FROM_A_FILE))
    for graph in map(document.graph, {series.graph for series in document.series_from(table_id)}):
        labels = tuple((renames.get(name, name), own) for name, own in graph.lettering.labels)
        document = document.with_graph(graph.lettered(replace(graph.lettering, labels=labels)))
    return _with_runs_relabelled(before, document, table_id)


def _with_runs_relabelled(before: Document, after: Document, table_id: int) -> Document:
    """Give each run that stands beside others the label that its renamed column calls for."""
    for table in after.tables_of_runs_in(table_id):
        runs = table.column_sets
        for column in table.columns:
            ids = [run.sources[column.id] for run in runs if column.id in run.sources]
            if len(set(ids)) < len(runs) or any(run.table != table_id for run in runs):
                continue
            old, new = ([one.column(i).name for i in ids] for one in (before, after))
            labels = [run.label for run in runs]
            for i, label in enumerate(run_labels_from(new)):
                # A label such as 0.5 mM was taken from the name v 0.5 mM.
                if old[i] != new[i] and labels[i] in old[i]:
                    labels[i] = free_name(label, labels[:i] + labels[i + 1 :])
            runs = tuple(replace(run, label=one) for run, one in zip(runs, labels, strict=True))
        after = after.with_table(replace(table, origin=RunsOf(runs)))
    return after


@document_edit
def promote_first_row(document: Document, table_id: int) -> Document:
    """Take the headings from what was typed into row 1, as one would in a spreadsheet."""
    table = document.table(table_id)
    texts = {column.id: "".join(column.cells.texts(0, 1)) for column in table.measured}
    if not any(texts.values()):
        raise Problem("Row 1 is empty.")
    typed = {column_id: split_heading(text) for column_id, text in texts.items()}
    names = {i: (name, unit or document.column(i).unit) for i, (name, unit) in typed.items()}
    return remove_rows(name_columns(document, table_id, names), table_id, Rows(((0, 1),)))


@document_edit
def move_column(document: Document, column_id: int, position: int) -> Document:
    table = document.table_of(column_id)
    columns = [column for column in table.columns if column.id != column_id]
    columns.insert(position, document.column(column_id))
    return document.with_table(replace(table, columns=tuple(columns)))


@document_edit
def remove_columns(document: Document, column_ids: Collection[int]) -> Document:
    """Remove columns of one table. A run or a series goes with its x or y.

    The very last series instead takes a column that is left.
    """
    table = document.table_of(next(iter(column_ids)))
    columns = tuple(column for column in table.columns if column.id not in column_ids)
    if len(columns) < 2:
        raise Problem("A table needs two columns. To empty one, select it and press Delete.")
    if (labels := table.label_column) and labels.id in column_ids:
        raise Problem(f"{labels.name} cannot be removed, because the table is split by it.")
    for runs in document.tables_of_runs_in(table.id):
        document = document.with_table(_without_runs_in(document, runs, column_ids))
    for series in document.series_from(table.id):
        _check_range_stays(document, series, column_ids)
        unplottable = series.y in column_ids or set(series.x) <= set(column_ids)
        if unplottable and len(document.series) > 1:
            document = replace(
                document, series=tuple(s for s in document.series if s is not series)
            )
        elif unplottable and document.values_of(series.id):
            raise Problem(
                "That column is plotted, and results come from its fit. Plot another first."
            )
        else:
            document = _without_columns(document, series, [column.id for column in columns])
    table = replace(document.table(table.id), columns=columns)
    if table.column_sets:
        table = replace(table, origin=RunsOf(_without_pairs(table.column_sets, column_ids)))
    return trimmed(document.with_table(table), table.id)


def _without_runs_in(document: Document, runs: Table, going: Collection[int]) -> Table:
    """The table of runs, less those that cannot be fitted without the columns that are going."""
    needed = set().union(*(columns_behind(document, one) for one in document.series_from(runs.id)))
    kept = [
        run
        for run in runs.column_sets
        if not any(own in going and shared in needed for shared, own in run.columns)
    ]
    if not kept:
        raise Problem(f"That would leave no runs. Remove the table {runs.name} first.")
    return replace(runs, origin=RunsOf(_without_pairs(kept, going)))


def _without_pairs(runs: Sequence[ColumnSet], going: Collection[int]) -> tuple[ColumnSet, ...]:
    return tuple(
        replace(run, columns=tuple(pair for pair in run.columns if set(pair).isdisjoint(going)))
        for run in runs
    )


def _without_columns(document: Document, series: Series, left: list[int]) -> Document:
    spare = (column_id for column_id in left if column_id not in (*series.x, series.y))
    x = tuple(column_id for column_id in series.x if column_id in left) or (next(spare),)
    y = series.y if series.y in left else next(spare, x[-1])
    series = series.with_ranges(lambda x_range: x_range if x_range.column in left else None)
    return choose_columns(document.with_series(series), series.id, tuple(i for i in x if i != y), y)


def _check_range_stays(document: Document, series: Series, going: Collection[int]) -> None:
    for ranged in set(series.columns).intersection(going) - {*series.x, series.y}:
        name = document.column(ranged).name
        raise Problem(f"{name} cannot be removed, because a fit uses only a range of it.")


def _tidied(text: str) -> str:
    return " ".join(text.split())
