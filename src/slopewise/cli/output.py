"""What the commands print for scripts: plain CSV, and JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from slopewise.analysis.analysis import Fitted, Quantity
from slopewise.document.document import Column
from slopewise.document.headings import join_heading
from slopewise.document.numbers import is_missing
from slopewise.files.csv_writer import as_text, lines
from slopewise.maths.arrays import Floats
from slopewise.maths.fit import Fit
from slopewise.presentation.result import notes, quantity_text

_CHUNK = 20_000


def plain_table(columns: Sequence[Column]) -> Iterator[str]:
    """Commas, decimal points, bare numbers, and each ± in a column of its own."""
    parts: list[tuple[str, Floats, Column | None]] = []
    for column in columns:
        values = column.values
        parts.append((join_heading(column.name, values.unit), values.numbers, column))
        if not np.isnan(values.spreads).all():
            parts.append((join_heading(f"u({column.name})", values.unit), values.spreads, None))
    yield lines([[as_text(heading) for heading, _, _ in parts]], ",")
    for start in range(0, len(columns[0].cells), _CHUNK):
        rows = slice(start, start + _CHUNK)
        block = [_texts(numbers, rows, column) for _, numbers, column in parts]
        yield lines(list(zip(*block, strict=True)), ",")


def _texts(numbers: Floats, rows: slice, column: Column | None) -> list[str]:
    texts = [repr(number).removesuffix(".0") for number in numbers[rows].tolist()]
    for row in np.flatnonzero(np.isnan(numbers[rows])).tolist():
        text = column.cells.text[rows.start + row] if column else ""
        texts[row] = "" if is_missing(text) else as_text(text)
    return texts


def fit_json(fitted: Fitted, fit: Fit, read_notes: Sequence[str]) -> str:
    answer = {
        "n": fit.n,
        "dof": fit.dof,
        "method": fit.method,
        "model": fitted.series.model,
        "x": fitted.x_column.name,
        "y": fitted.y_column.name,
        "parameters": {p.name: _quantity(p) for p in fitted.parameters},
        "mean_point": fit.mean_point,
        "rss": fit.rss,
        "r_squared": fit.r_squared,
        "chi_squared": fit.chi_squared,
        "results": {},
        "readings": [],
        "lines": {},
        "notes": list(dict.fromkeys([*read_notes, *notes(fitted)])),
    }
    return json.dumps(answer, ensure_ascii=False, allow_nan=False)


def _quantity(quantity: Quantity) -> dict[str, Any]:
    return {
        "value": quantity.value,
        "uncertainty": quantity.uncertainty,
        "unit": quantity.unit,
        "text": quantity_text(quantity),
    }
