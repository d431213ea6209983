"""All the columns of one table, as the student sees them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.scope import Scope
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.quantities.named_number import NamedNumber
from slopewise.document.model.document import Conventions
from slopewise.document.model.table import Table


class TableVariables(Struct, frozen=True, eq=False, dict=True):
    """A table's columns as numbers. Index it by a column's id, or go through it in order."""

    table: Table
    conventions: Conventions
    by_id: Mapping[int, Variable]
    constants: Mapping[str, NamedNumber]
    """The project's constants, by name."""

    def __getitem__(self, column_id: int) -> Variable:
        return self.by_id[column_id]

    def __iter__(self) -> Iterator[Variable]:
        return (self[column.id] for column in self.table.columns)

    @property
    def names(self) -> list[str]:
        """The names of the table's columns, followed by those of the project's constants."""
        return [*self.table.names, *self.constants]

    @cached_property
    def scope(self) -> Scope:
        """The Scope for a formula that may use this table's columns and the constants."""
        rows = RunRows(self.table.id, self.table.row_count)
        return Scope(rows, self.conventions, {one.name: one for one in self}, self.constants)
