"""Commands for the rows and columns of the table in view."""

from functools import partial

from slopewise.document.edits import columns, rows
from slopewise.document.model.column import Column
from slopewise.document.names.needs import in_row_order
from slopewise.gui.state.commands import Command, StandardKey
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.table.column_forms import ColumnForms
from slopewise.gui.table.table_view import TableView
from slopewise.gui.widgets.widgets import ask
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.sentence import listed


class TableCommands:
    def __init__(self, space: Workspace, view: TableView, forms: ColumnForms) -> None:
        self._view, self._forms = view, forms
        self._model, self._selection = space.model, space.selection

    def commands(self) -> list[Command]:
        calculated = "Calculate a column from others, with its uncertainty"
        return [
            Command(Id.SELECT_ALL, "Select &all", self._view.selectAll, (StandardKey.SelectAll,)),
            Command(Id.EDIT_COLUMN, "&Name, unit and uncertainty…", self.edit_column, ("Ctrl+L",)),
            Command(Id.PROMOTE_FIRST_ROW, "Use row 1 as &headings", self._promote_first_row),
            Command(
                Id.ADD_CALCULATED,
                "Add &calculated column…",
                self._add_calculated,
                ("Ctrl+M",),
                calculated,
            ),
            Command(
                Id.GIVEN_CURVE,
                "Draw a &given curve…",
                partial(self._forms.calculate, None, "curve"),
            ),
            Command(Id.FILL_DOWN, "&Fill empty cells from above", self._fill_down),
            Command(Id.CONSTANTS, "Cons&tants…", self._forms.constants),
            Command(Id.INSERT_ROWS, "&Insert rows", self._insert_rows, ("Ctrl+I",)),
            Command(Id.REMOVE_ROWS, "&Remove rows", self._remove_rows, ("Ctrl+Del",)),
            Command(
                Id.INSERT_COLUMN_BEFORE, "Insert column &before", partial(self._insert_column, 0)
            ),
            Command(
                Id.INSERT_COLUMN_AFTER,
                "Insert column &after",
                partial(self._insert_column, 1),
                ("Ctrl+Shift+I",),
            ),
            Command(Id.MOVE_COLUMN_LEFT, "Move column &left", partial(self._move_by, -1)),
            Command(Id.MOVE_COLUMN_RIGHT, "Move column ri&ght", partial(self._move_by, 1)),
            Command(Id.REMOVE_COLUMNS, "Re&move columns", self._remove_columns),
            Command(Id.SORT_ASCENDING, "&Sort ascending", partial(self._sort, descending=False)),
            Command(Id.SORT_DESCENDING, "Sort &descending", partial(self._sort, descending=True)),
        ]

    def edit_column(self) -> None:
        self._forms.edit(self._column)

    def move_column(self, position: int, to: int) -> None:
        column_id = self._selection.table.columns[position].id
        self._model.apply("Move column", lambda d: columns.move_column(d, column_id, to))
        self._view.go_to(self._view.currentIndex().row(), to)

    @property
    def _position(self) -> int:
        return max(0, self._view.currentIndex().column())

    @property
    def _column(self) -> Column:
        return self._selection.table.columns[self._position]

    def _move_by(self, step: int) -> None:
        self.move_column(self._position, max(0, self._position + step))

    def _add_calculated(self) -> None:
        if self._forms.calculate():
            self._view.show_last_column()

    def _promote_first_row(self) -> None:
        edit = partial(columns.promote_first_row, table_id=self._selection.table.id)
        self._model.apply("Use row 1 as headings", edit)

    def _fill_down(self, column_id: int | None = None) -> None:
        column_id = self._column.id if column_id is None else column_id
        self._model.apply("Fill down", partial(rows.fill_down, column_id=column_id))

    def _insert_rows(self) -> None:
        table, selected = self._selection.table, self._view.selected_rows()
        row = selected.ranges[0][0]
        if row < table.row_count:
            self._model.apply(
                "Insert rows", lambda d: rows.insert_rows(d, table.id, row, len(selected))
            )

    def _remove_rows(self) -> None:
        table, selected = self._selection.table, self._view.selected_rows()
        self._model.apply("Remove rows", lambda d: rows.remove_rows(d, table.id, selected))
        self._view.go_to(selected.ranges[0][0], self._position)

    def _insert_column(self, offset: int) -> None:
        table, position = self._selection.table, self._position + offset
        if self._model.apply(
            "Insert column", lambda d: columns.insert_column(d, table.id, position)
        ):
            self._view.go_to(0, position)

    def _remove_columns(self) -> None:
        ids = [self._selection.table.columns[i].id for i in self._view.selected_columns()]
        self._model.apply("Remove columns", partial(columns.remove_columns, column_ids=ids))

    def _sort(self, *, descending: bool) -> None:
        column = self._column
        keys = self._selection.variables[column.id].numbers
        edit = partial(rows.sort_rows, column_id=column.id, keys=keys, descending=descending)
        document = self._model.document
        table = self._selection.table
        # A table of runs cannot be sorted at all, which applying the edit will say.
        ordered = [] if table.column_sets else in_row_order(document, table.id)
        if ordered and edit(document) != document:
            text = f"Sorting would change {listed(ordered)}, which the order of the rows decides."
            if not ask(self._view, text, {"sort": "Sort anyway"}):
                return
        self._model.apply(f"Sort by {column.name}", edit)
