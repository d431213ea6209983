"""The table as it is shown, in a report, and its headings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.columns.whole_table import TableVariables
from slopewise.analysis.fits.points import Fitted
from slopewise.document.cells import numbers
from slopewise.document.model.document import Conventions, Document
from slopewise.document.model.table import Table
from slopewise.document.suggest.unknowns import found_columns
from slopewise.maths.formulas.functions import LOGARITHMS
from slopewise.maths.formulas.logarithms import unit_inside
from slopewise.maths.formulas.tree import Call
from slopewise.maths.units.spelling import with_raised_digits
from slopewise.presentation.wording.axis_label import axis_label
from slopewise.presentation.wording.cell_text import cell_text
from slopewise.presentation.wording.sentence import (
    Number,
    Sentence,
    Symbol,
    UnitText,
    definition,
    sentence,
    with_decimal_mark,
    with_numbers,
)

MOST_ROWS, _MOST_COLUMNS, _MOST_LISTED_WHOLE = 1000, 8, 40


class DataTable(NamedTuple):
    """A table as it is printed: its headings, the texts of its cells, and the notes beneath it."""

    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str]


def heading_text(variable: Variable, conventions: Conventions) -> str:
    """Return a column's name with its unit, as "t / s" or "t (s)" by the conventions."""
    brackets = conventions.labels == "brackets"
    return axis_label(shown_name(variable, brackets=brackets), variable.unit, brackets=brackets)


def shown_name(variable: Variable, *, brackets: bool) -> str:
    """Return a column's name as it is printed.

    That is ln(V / mV) for a column called ln(V), since its values depend on that unit.
    """
    named = re.fullmatch(r"(ln|lg|log10|log2|log)(?: ?\((.+)\)|[ _]?(\w+))", variable.name)
    tree = variable.calculation and variable.calculation.written
    if not named or not isinstance(tree, Call) or tree.function not in LOGARITHMS:
        return variable.name
    unit = unit_inside(variable.unit_info, tree.function)
    if not unit or str(unit) in variable.name.partition("/")[2]:
        return variable.name
    return f"{named[1]}({axis_label(named[2] or named[3], str(unit), brackets=brackets)})"


def data_table(document: Document, variables: TableVariables, fits: Sequence[Fitted]) -> DataTable:
    """Return a table as a report lists it.

    A long or wide one is cut down to the rows and columns that the `fits` use.
    """
    table, conventions = variables.table, document.conventions
    fits = [fitted for fitted in fits if table.id in (fitted.run.table, fitted.series.table)]
    shown = _columns_listed(list(variables), table, fits)
    notes: list[str] = []
    if len(shown) < len(table.columns):
        notes.append("Only the columns that are plotted, or calculated from, are listed.")
    used, excluded = np.zeros((2, table.row_count), bool)
    for fitted in fits:
        places = fitted.run.in_table(np.arange(fitted.run.count)) + table.first_row_of(
            fitted.run.id
        )
        used[places[fitted.rows]] = True
        excluded[places[fitted.series.excluded.mask(fitted.run.count)]] = True
        if found_columns(document, fitted.series):
            used[places[fitted.unknowns]] = True
    rows = np.arange(table.row_count)
    if table.row_count > _MOST_LISTED_WHOLE and used.any() and not (used | excluded).all():
        rows = np.flatnonzero(used | excluded)
        notes.append(
            sentence(
                "Of its {count} rows, those that were fitted are listed.",
                count=Number(f"{table.row_count:,}"),
            )
        )
    if len(rows) > MOST_ROWS:
        notes.append(
            sentence(
                "These are the first {count} of {total} rows.",
                count=Number(f"{MOST_ROWS:,}"),
                total=Number(f"{len(rows):,}"),
            )
        )
        rows = rows[:MOST_ROWS]
    notes += [note for variable in shown for note in _definitions(variable)]
    for constant in document.constants:
        value = with_numbers(with_raised_digits(re.sub("[+]/?-", "±", constant.text)))
        notes.append(sentence("{name} = {value}.", name=Symbol(constant.name), value=value))
    if conventions.propagation == "linear":
        notes.append("Uncertainties are combined as linear sums.")
    out = excluded | (~used if fits else False)
    if out[rows].any():
        notes.append("* Left out of a fit.")
    return DataTable(
        ["Row", *(heading_text(variable, conventions) for variable in shown)],
        [
            [
                f"* {row + 1}" if out[row] else str(row + 1),
                *(_cell(v, row, conventions) for v in shown),
            ]
            for row in rows.tolist()
        ],
        [with_decimal_mark(note, conventions) for note in notes],
    )


def _columns_listed(variables: list[Variable], table: Table, fits: list[Fitted]) -> list[Variable]:
    if len(variables) <= _MOST_COLUMNS or not fits:
        return variables
    plotted = [variable for fitted in fits for variable in (*fitted.xs, fitted.y_variable)]
    plotted += [variable for variable in variables if variable.scatters]
    used = {column.id for variable in plotted for column in (variable.column, *variable.inputs)}
    used |= {fitted.run.columns.get(column_id, column_id) for fitted in fits for column_id in used}
    labels = (v for v in variables if np.isnan(v.numbers[:MOST_ROWS]).all() and v.filled.any())
    used |= {variable.column.id for variable in labels}
    return [v for v in variables if v.column.id in used or v.column == table.label_column]


def _cell(variable: Variable, row: int, conventions: Conventions) -> str:
    """A reading takes the decimal mark of the report."""
    text = cell_text(variable, row, conventions)
    if variable.column.is_calculated or np.isnan(number := variable.column.cells.numbers[row]):
        return text
    mark, other = (",", ".") if conventions.decimal == "comma" else (".", ",")
    return numbers.respell(text, number, mark) if other in text else text


def _definitions(variable: Variable) -> Iterator[str]:
    column = variable.column
    if column.formula not in ("", column.name):
        yield Sentence(definition(column.name, column.formula), ".")
    if variable.lacks_its_uncertainty:
        yield sentence("The uncertainty of {name} could not be used.", name=Symbol(column.name))
    elif column.uncertainty:
        amount = numbers.parse(column.uncertainty)
        size = with_numbers(column.uncertainty.rstrip())
        if not amount:
            size = Symbol(size)
        elif variable.unit and not amount.suffix:
            size = Sentence(size, " ", UnitText(variable.unit))
        yield sentence("The uncertainty of {name} is {size}.", name=Symbol(column.name), size=size)
