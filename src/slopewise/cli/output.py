"""What the commands print for scripts: plain CSV, and JSON."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis, Outcome
from slopewise.analysis.distribution import sample_sd
from slopewise.analysis.fitted import Solved
from slopewise.analysis.quantities import Quantity
from slopewise.analysis.results import Answer
from slopewise.analysis.variables import Variables
from slopewise.document.cells.headings import join_heading
from slopewise.document.cells.numbers import is_missing, parse
from slopewise.document.column import Column
from slopewise.files.export.csv_writer import as_text, lines
from slopewise.maths.arrays import Floats, round_off
from slopewise.maths.formulas.formula import mentions
from slopewise.presentation.wording.comparisons import pair_lines
from slopewise.presentation.wording.equations import equation
from slopewise.presentation.wording.quantities import quantity_text
from slopewise.presentation.wording.result import readings, series_lines
from slopewise.presentation.wording.text_line import sentences

_CHUNK = 20_000


def plain_table(variables: Variables) -> Iterator[str]:
    """Commas, decimal points, bare numbers, and each ± in a column of its own."""
    parts: list[tuple[str, Floats, Column | None]] = []
    for variable in variables:
        column = variable.column
        parts.append((join_heading(column.name, variable.unit), variable.numbers, column))
        listed = column.uncertainty and mentions(column.uncertainty, variables.names)
        if variable.bars is not None and not listed:
            parts.append((join_heading(f"u({column.name})", variable.unit), variable.bars, None))
    yield lines([[as_text(heading) for heading, _, _ in parts]], ",")
    for start in range(0, variables.table.row_count, _CHUNK):
        rows = slice(start, start + _CHUNK)
        block = [_texts(numbers, rows, column) for _, numbers, column in parts]
        yield lines(list(zip(*block, strict=True)), ",")


def _texts(numbers: Floats, rows: slice, column: Column | None) -> list[str]:
    texts = [repr(number).removesuffix(".0") for number in numbers[rows].tolist()]
    for row in np.flatnonzero(np.isnan(numbers[rows])).tolist():
        text = column.cells.text[rows.start + row] if column and not column.formula else ""
        # A number that was refused, as for want of a unit, must not pass for a good one.
        texts[row] = "" if is_missing(text) else as_text(f"{text} ?" if parse(text) else text)
    return texts


def fit_json(analysis: GraphAnalysis, outcome: Outcome, read_notes: Sequence[str]) -> str:
    fitted = outcome.fitted
    fit, rule = (
        fitted.fit if isinstance(fitted, Solved) else None,
        analysis.document.conventions.rounding,
    )

    def described(quantity: Quantity) -> dict[str, Any]:
        text = quantity_text(quantity, rule)
        return {"value": quantity.value, **spread(quantity), "unit": quantity.unit, "text": text}

    def spread(quantity: Quantity) -> dict[str, Any]:
        found: dict[str, Any] = {"uncertainty": quantity.uncertainty}
        if quantity.is_widened:
            found["scatter_uncertainty"] = quantity.quoted_uncertainty
        ends = quantity.interval and (quantity.interval.low, quantity.interval.high)
        return found | {"interval": ends and [end if math.isfinite(end) else None for end in ends]}

    def one_or_all(values: Sequence[Any]) -> Any:
        return values[0] if len(values) == 1 else values

    said = series_lines(analysis, outcome)
    if outcome is not analysis.series[0]:
        said += pair_lines(analysis)
    answer: dict[str, Any] = {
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
            a.quantity.name: described(a.quantity) for a in outcome.answers if isinstance(a, Answer)
        },
        "readings": [
            {"x": one_or_all(r.x), "y": r.y, **spread(r.found)} for r in readings(outcome)
        ],
        "lines": {
            k: {"slope": v.slope, "intercept": v.intercept} for k, v in outcome.lines.items()
        },
        "notes": list(dict.fromkeys([*read_notes, *sentences(said)])),
    }
    if fitted.is_level:
        answer["sd"] = sample_sd(fitted.y)
    if found := outcome.distribution:
        edges = list(map(round_off, found.edges))
        answer["histogram"] = {
            "edges": edges,
            "counts": found.counts.astype(int).tolist(),
            "p": found.chance,
        }
    for pair in analysis.pairs:
        if pair.second is fitted and pair.difference:
            answer["slope_difference"] = described(pair.difference)
            answer["crossing"] = pair.crossing and dict(
                zip("xy", map(described, pair.crossing), strict=True)
            )
    return json.dumps(answer, ensure_ascii=False, allow_nan=False)
