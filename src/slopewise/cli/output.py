"""What the commands print for scripts: plain CSV, and JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.histogram import sample_sd
from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.analysis.values.agreement import Agreement
from slopewise.analysis.values.results import Answer
from slopewise.document.cells.headings import join_heading
from slopewise.document.cells.numbers import is_missing, parse
from slopewise.document.model.column import Column
from slopewise.files import disk
from slopewise.files.export.csv_writer import as_text, lines
from slopewise.maths.arrays import Floats, round_off
from slopewise.maths.formulas.formula import mentions
from slopewise.presentation.wording.comparisons import pair_lines
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.quantities import quantity_text
from slopewise.presentation.wording.result import fit_lines, read_values
from slopewise.presentation.wording.sentence import with_decimal_mark
from slopewise.presentation.wording.text_line import sentences

_CHUNK = 20_000


def plain_table(variables: Sequence[Variable]) -> Iterator[str]:
    """Yield columns as CSV text: commas, decimal points, bare numbers, and a column for each ±."""
    parts: list[tuple[str, Floats, Column | None]] = []
    names = [variable.name for variable in variables]
    for variable in variables:
        column, spreads = variable.column, variable.shown_spreads
        parts.append((join_heading(column.name, variable.unit), variable.numbers, column))
        listed = column.uncertainty and mentions(column.uncertainty, names)
        if spreads is not None and not listed:
            parts.append((join_heading(f"u({column.name})", variable.unit), spreads, None))
    yield lines([[as_text(heading) for heading, _, _ in parts]], ",")
    for start in range(0, len(variables[0].numbers), _CHUNK):
        rows = slice(start, start + _CHUNK)
        block = [_texts(numbers, rows, column) for _, numbers, column in parts]
        yield lines(list(zip(*block, strict=True)), ",")


def _texts(numbers: Floats, rows: slice, column: Column | None) -> list[str]:
    texts = [repr(number).removesuffix(".0") for number in numbers[rows].tolist()]
    for row in np.flatnonzero(np.isnan(numbers[rows])).tolist():
        text = column.cells.text_at(rows.start + row) if column and not column.is_calculated else ""
        # A number that was refused, as for want of a unit, must not pass for a good one.
        texts[row] = "" if is_missing(text) else as_text(f"{text} ?" if parse(text) else text)
    return texts


def fit_json(
    analysis: GraphAnalysis, outcome: Outcome, read_notes: Sequence[str], file: str
) -> str:
    """Return one fit as a line of JSON, with its numbers unrounded and its notes."""
    fitted = outcome.fitted
    fit = fitted.fit if isinstance(fitted, Solved) else None
    rule = analysis.document.conventions.rounding

    def described(quantity: Quantity) -> dict[str, Any]:
        text = with_decimal_mark(quantity_text(quantity, rule), analysis.document.conventions)
        return {"value": quantity.value, **spread(quantity), "unit": quantity.unit, "text": text}

    def spread(quantity: Quantity) -> dict[str, Any]:
        found: dict[str, Any] = {"uncertainty": quantity.uncertainty}
        if quantity.is_widened:
            found["scatter_uncertainty"] = quantity.quoted_uncertainty
        ends = quantity.interval and (quantity.interval.low, quantity.interval.high)
        return found | {"interval": ends and [end if math.isfinite(end) else None for end in ends]}

    def one_or_all(values: Sequence[Any]) -> Any:
        return values[0] if len(values) == 1 else values

    said = list(fit_lines(analysis, outcome))
    if outcome is not analysis.series[0]:
        said += pair_lines(analysis)
    answer: dict[str, Any] = {
        "file": disk.shown(file),
        "n": len(fitted.rows),
        "dof": fit and fit.dof,
        "method": fit and fit.method,
        "model": fitted.series.model.text,
        "x": one_or_all([x.name for x in fitted.xs]),
        "y": fitted.y_variable.name,
        "equation": fit and equation(outcome, rule).formula,
        "parameters": {p.name: described(p) for p in outcome.parameters},
        "mean_point": fit and fit.mean_point,
        "rss": fit and fit.rss,
        "r_squared": fit and fit.r_squared,
        "chi_squared": fit and fit.chi_squared,
        "results": {
            a.quantity.name: described(a.quantity) | _agreement(a.agreement)
            for a in outcome.answers
            if isinstance(a, Answer)
        },
        "readings": [
            {"x": one_or_all(r.x), "y": r.y, **spread(r.found)} for r in read_values(outcome)
        ],
        "lines": {
            k: {"slope": v.slope, "intercept": v.intercept} for k, v in outcome.lines.items()
        },
        "notes": list(dict.fromkeys([*read_notes, *sentences(said)])),
    }
    if fitted.run.id:
        answer["group"] = _group(analysis, fitted)
    if outcome.unknowns:
        answer["unknowns"] = [
            {
                "name": one.name,
                "extrapolated": one.extrapolated,
                "values": {q.name: described(q) for q in one.values if q},
            }
            for one in outcome.unknowns.samples
        ]
    if fitted.is_level and len(fitted.y):
        answer["sd"] = sample_sd(fitted.y)
    if found := outcome.distribution:
        edges = list(map(round_off, found.edges))
        answer["histogram"] = {
            "edges": edges,
            "counts": found.counts.astype(int).tolist(),
            "p": found.chance,
        }
    for pair in analysis.pairs:
        if pair.second is fitted and pair.differences:
            answer["differences"] = {gap.name: described(gap) for gap in pair.differences}
        if pair.second is fitted and pair.difference:
            answer["slope_difference"] = described(pair.difference)
            answer["crossing"] = pair.crossing and dict(
                zip("xy", map(described, pair.crossing), strict=True)
            )
    return json.dumps(answer, ensure_ascii=False, allow_nan=False)


def _agreement(agreement: Agreement | None) -> dict[str, Any]:
    if not agreement:
        return {}
    can_tell = agreement.distance is not None and not agreement.is_vague
    return {"accepted": agreement.accepted, "agrees": bool(agreement.agrees) if can_tell else None}


def _group(analysis: GraphAnalysis, fitted: Fitted) -> str | float:
    """A setting is a number, and a label is text."""
    whole, rows = analysis.tables[fitted.series.table], fitted.run.rows
    if rows is None or not whole.table.split:
        return fitted.run.label
    value = float(whole[whole.table.split.columns[0]].numbers[rows[0]])
    if math.isnan(value):
        return fitted.run.label
    return int(value) if value.is_integer() else value
