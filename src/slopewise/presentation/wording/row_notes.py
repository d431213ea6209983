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
from slopewise.presentation.wording.quantities import range_text
from slopewise.presentation.wording.questions import unknown_unit
from slopewise.presentation.wording.rounding import counted
from slopewise.presentation.wording.sentence import Sentence, Symbol, join, listed, sentence
from slopewise.presentation.wording.text_line import Offer, TextLine, advice


def row_notes(outcome: Outcome, *, unknowns_listed: bool = False) -> Iterator[TextLine]:
    """Yield the notes on which rows are not in a fit, and on what was assumed of its columns."""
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
        text = sentence("{used} only for {range}.", used=used, range=range_text(fitted))
        yield TextLine("note", text, offer=Offer("Change", Id.RANGE))
        results = [] if isinstance(fitted, Plotted) else outcome.results
        if summing := [
            Symbol(r.name) for r in results if functions_in(r.formula) & SUMMARIES.keys()
        ]:
            yield TextLine(
                "note",
                sentence("That range does not limit the rows for {names}.", names=listed(summing)),
            )
    wanting = fitted.unreadable.mask(count)
    if any(variable.is_broken for variable in variables):
        return  # the formula's own trouble is the whole story
    for variable in variables:
        if variable.calculation and (undefined := numbered(variable.undefined)):
            wanting &= ~variable.undefined
            yield TextLine(
                "note",
                sentence(
                    "{left_out}, as {name} is undefined: {rows}.",
                    left_out=_count(undefined),
                    name=Symbol(variable.name),
                    rows=undefined.in_words(),
                ),
            )
    x = fitted.xs[0]
    if unknowns_listed:
        wanting &= ~np.isnan(x.numbers) | np.isnan(fitted.y_variable.numbers)
    elif len(fitted.unknowns) and isinstance(fitted, Solved):
        wanting[fitted.unknowns] = False
        rows = numbered(np.isin(np.arange(count), fitted.unknowns))
        read_off = Offer(f"Read off their {x.name}", Id.UNKNOWNS)
        yield TextLine(
            "note",
            sentence(
                "{left_out}, having no {x}: {rows}.",
                left_out=_count(rows),
                x=Symbol(x.name),
                rows=rows.in_words(),
            ),
            offer=read_off,
        )
    if rows := numbered(wanting):
        names = join(" or ", (Symbol(variable.name) for variable in variables))
        text = sentence(
            "{left_out}, for want of a number in {names}: {rows}.",
            left_out=_count(rows),
            names=names,
            rows=rows.in_words(),
        )
        inputs = [column for variable in variables for column in variable.inputs]
        titled = 0 in rows and all(
            c.is_entered and c.cells.text_at(0)[:1].isalpha() for c in inputs
        )
        titled &= bool(inputs) and not fitted.run.id
        offer = Offer("Use row 1 as headings", Id.PROMOTE_FIRST_ROW) if titled else None
        example = _example(variables, wanting, fitted.run)
        yield TextLine("note", text, offer=offer).advising(example)
    for variable in variables:
        if variable.calculation and (
            example := _example([variable], ~np.isnan(variable.numbers), fitted.run)
        ):
            yield TextLine(
                "look", sentence("A repeat is missing from {name}.", name=Symbol(variable.name))
            ).advising(example)
        if variable.calculation and (remark := unknown_unit(variable.name, variable.calculation)):
            yield advice("note", remark)
        if variable.problem and not variable.is_broken:
            text = sentence("The uncertainty of {name} cannot be used.", name=Symbol(variable.name))
            yield TextLine("look", text).advising(str(variable.problem))
        if variable.column.assumed:
            values = variable.column.values
            assumed = Sentence(Symbol(variable.name), " ", values.note, ".")
            yield TextLine("note", assumed).advising(values.advice)


def _example(variables: list[Variable], rows: Mask, part: RunRows) -> str:
    for column in (column for variable in variables for column in variable.inputs):
        unread = np.flatnonzero(rows & column.cells.filled & np.isnan(column.values.numbers))
        for row, shown in zip(unread[:1], part.in_table(unread[:1]), strict=True):
            if not is_missing(text := column.cells.text_at(row)):
                return f"Row {shown + 1} has “{text[:30]}”. {column.why_unread(row)}".strip()
    return ""


def _count(rows: Rows) -> str:
    return sentence("{count} left out", count=counted(len(rows), "row"))
