"""Which columns of a table need which others."""

from graphlib import CycleError, TopologicalSorter

from slopewise.document.model.column import Column
from slopewise.document.model.document import Table
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions


class ColumnNeeds:
    def __init__(self, table: Table, names: list[str]) -> None:
        """`names` are those of the columns and of the constants."""
        self._names = names
        self._columns = {column.name: column for column in table.columns}
        self._for_value = {
            c.name: self._used(c.formula, self.names_for(c)) for c in table.columns if c.formula
        }
        self._for_uncertainty = {
            c.name: self._used(c.uncertainty, names) for c in table.columns if c.uncertainty
        }

    def names_for(self, column: Column) -> list[str]:
        """A column called T² may have the formula T², which then means T squared."""
        return [name for name in self._names if name != column.name or name.isidentifier()]

    def order(self) -> tuple[list[Column], Problem | None]:
        """Each column after those that its value needs. Any that go in a circle come last."""
        if not self._for_value:
            return list(self._columns.values()), None
        sorter = TopologicalSorter({name: self._for_value.get(name, ()) for name in self._columns})
        order: list[str] = []
        cycle = None
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = Problem(f"This goes in a circle: {' needs '.join(error.args[1][::-1])}.")
        while ready := sorter.get_ready():
            order += ready
            sorter.done(*ready)
        return [self._columns[name] for name in dict.fromkeys([*order, *self._columns])], cycle

    def same_inputs(self, column: Column, earlier: "ColumnNeeds", touched: set[str]) -> bool:
        """Whether it and all that it needs, however indirectly, are the same as in `earlier`."""
        waiting, seen = [column.name], {column.name}
        while waiting:
            name = waiting.pop()
            needs = self._needs(name)
            same_column = self._columns[name] is earlier._columns.get(name)
            if name in touched or not same_column or needs != earlier._needs(name):
                return False
            waiting += needs - seen
            seen |= needs
        return True

    def _needs(self, name: str) -> set[str]:
        return self._for_value.get(name, set()) | self._for_uncertainty.get(name, set())

    def _used(self, formula: str, names: list[str]) -> set[str]:
        return mentions(formula, names) & self._columns.keys()
