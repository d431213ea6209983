"""Text on its way into the table: settling what 12,000 and 01/02/2024 mean."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from slopewise.document.cells import numbers
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.elapsed import UNSETTLED_DATE
from slopewise.document.cells.numbers import Thousands
from slopewise.document.model.column import Column
from slopewise.errors import Question

DecimalMark = Literal["", "point", "comma"]
THOUSANDS: dict[str, Thousands] = {"point": ",", "comma": "."}


def settle(
    block: Sequence[Cells],
    *,
    decimal: DecimalMark = "",
    table: Iterable[Column] = (),
    semicolons: bool = False,
) -> Thousands:
    """Return the thousands separator, if any, for reading numbers like 12,000 in `block`.

    The block's own cells count first, then those of the table it joins, then `decimal`. Raises a
    Question if none of these tells.
    """
    sample = [text for cells in block for text, _ in cells.marked()]
    examples = {mark: text for text in sample[::-1] for mark in numbers.two_way_marks(text)}
    if not examples:
        return ""
    decimals = numbers.decimal_marks(sample)
    decimals = decimals or {mark for column in table for mark in column.cells.decimal_marks()}
    if not decimals and decimal:
        return THOUSANDS[decimal]
    if semicolons and "," in examples and "," not in decimals:
        # Semicolons speak for decimal commas, so a decimal point leaves the matter open.
        decimals = set() if decimals else {","}
    thousands = numbers.settle_thousands(set(examples), decimals)
    if thousands is not None and (decimals or not semicolons):
        return thousands
    mark, name, other = (",", "comma", "point") if "," in examples else (".", "point", "comma")
    text = examples[mark]
    small, large = (Cells.read([text], t).numbers[0] for t in ("", THOUSANDS[other]))
    raise Question(
        f"Is the {name} in {text} a decimal mark, or does it separate thousands?",
        "decimal",
        {name: f"Decimal mark: {small:.15g}", other: f"Thousands: {large:.15g}"},
    )


def with_thousands(cells: Cells, thousands: Thousands) -> Cells:
    """Return `cells` read again with this thousands separator, if any of them holds it."""
    if not thousands or not (np.strings.find(cells.text, thousands) >= 0).any():
        return cells
    return Cells.read(cells.text.tolist(), thousands)


def require_date_order(columns: Iterable[Column]) -> None:
    """Raise a Question if day and month could be either way round in one of these columns."""
    for column in columns:
        codes = [code for code, why in column.values.refused.items() if why == UNSETTLED_DATE]
        if codes:
            example = column.cells.text_at(int(np.argmax(column.cells.codes == codes[-1])))
            raise Question(
                f"In {column.name}, does {example} give the day or the month first?",
                "dates",
                {"dmy": "Day first", "mdy": "Month first"},
            )
