"""Which rows are not in a fit, and why."""

from collections.abc import Iterator

import numpy as np

from slopewise.analysis.columns.run_rows import RunRows
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Plotted, Solved
from slopewise.analysis.outcome import Outcome
from slopewise.document.cells.numbers import is_missing
from slopewise.document.model.rows import Rows
from slopewise.maths.arrays import Mask
from slopewise.maths.formulas.formula import functions_in
from slopewise.maths.formulas.functions import SUMMARIES
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.notes import listed
from slopewise.presentation.wording.quantities import range_text
from slopewise.presentation.wording.questions import unknown_unit
from slopewise.presentation.wording.rounding import counted
from slopewise.presentation.wording.text_line import Offer, TextLine, advice


def row_notes(outcome: Outcome, *, unknowns_listed: bool = False) -> Iterator[TextLine]:
    """Which rows are not in the fit, and what was assumed of the columns."""
    fitted = outcome.fitted
    numbered = fitted.run.table_rows
    variables = [fitted.y_variable] if fitted.against_row else [*fitted.xs, fitted.y_variable]
    count = len(fitted.y_variable.numbers)
    if fitted.series.excluded:
        excluded = numbered(fitted.series.excluded.mask(count))
        yield TextLine(
            "note",
            f"Left out of the fit: {excluded.in_words()}.",
            offer=Offer("Put back", Id.PUT_ROWS_BACK),
        )
    if fitted.series.x_range:
        used = "Used" if isinstance(fitted, Plotted) else "Fitted"
        text = f"{used} only for {range_text(fitted)}."
        yield TextLine("note", text, offer=Offer("Change", Id.RANGE))
        results = [] if isinstance(fitted, Plotted) else outcome.results
        if summing := [r.name for r in results if functions_in(r.formula) & SUMMARIES.keys()]:
            yield TextLine("note", f"That range does not limit the rows for {listed(summing)}.")
    wanting = fitted.unreadable.mask(count)
    if any(variable.is_broken for variable in variables):
        return  # the formula's own trouble is the whole story
    for variable in variables:
        if variable.calculation and (undefined := numbered(variable.undefined)):
            wanting &= ~variable.undefined
            yield TextLine(
                "note",
                f"{_count(undefined)}, as {variable.name} is undefined: {undefined.in_words()}.",
            )
    x = fitted.xs[0]
    if unknowns_listed:
        wanting &= ~np.isnan(x.numbers) | np.isnan(fitted.y_variable.numbers)
    elif len(fitted.unknowns) and isinstance(fitted, Solved):
        wanting[fitted.unknowns] = False
        rows = numbered(np.isin(np.arange(count), fitted.unknowns))
        read_off = Offer(f"Read off their {x.name}", Id.UNKNOWNS)
        yield TextLine(
            "note", f"{_count(rows)}, having no {x.name}: {rows.in_words()}.", offer=read_off
        )
    if rows := numbered(wanting):
        names = " or ".join(variable.name for variable in variables)
        text = f"{_count(rows)}, for want of a number in {names}: {rows.in_words()}."
        inputs = [column for variable in variables for column in variable.inputs]
        titled = 0 in rows and all(
            c.is_entered and c.cells.text_at(0)[:1].isalpha() for c in inputs
        )
        titled &= bool(inputs) and not fitted.run.id
        offer = Offer("Use row 1 as headings", Id.PROMOTE_FIRST_ROW) if titled else None
        example = _example(variables, wanting, fitted.run).strip()
        yield TextLine("note", text, offer=offer).advising(example)
    for variable in variables:
        if variable.calculation and (
            example := _example([variable], ~np.isnan(variable.numbers), fitted.run)
        ):
            yield TextLine("look", f"A repeat is missing from {variable.name}.").advising(
                example.strip()
            )
        if variable.calculation and (remark := unknown_unit(variable.name, variable.calculation)):
            yield advice("note", remark)
        if variable.problem and not variable.is_broken:
            text = f"The uncertainty of {variable.name} cannot be used."
            yield TextLine("look", text).advising(str(variable.problem))
        if variable.column.assumed:
            yield TextLine("note", variable.column.assumed, advice=variable.column.values.advice)


def _example(variables: list[Variable], rows: Mask, part: RunRows) -> str:
    for column in (column for variable in variables for column in variable.inputs):
        unread = np.flatnonzero(rows & column.cells.filled & np.isnan(column.values.numbers))
        for row, shown in zip(unread[:1], part.in_table(unread[:1]), strict=True):
            if not is_missing(text := column.cells.text_at(row)):
                return f" Row {shown + 1} has “{text[:30]}”. {column.why_unread(row)}"
    return ""


def _count(rows: Rows) -> str:
    return f"{counted(len(rows), 'row')} left out"
