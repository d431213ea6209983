"""The usual columns and results, written out for a series' own x and y."""

from enum import Enum
from typing import Literal

from msgspec import Struct

from slopewise.document.model import models
from slopewise.document.model.derived import with_cells
from slopewise.document.model.document import Document
from slopewise.document.model.series import Series, XRange
from slopewise.document.model.values import Result
from slopewise.document.names.naming import free_name
from slopewise.maths.formulas.formula import spell

Placing = Literal["auto", "x", "y", "new graph", "curve", "nowhere"]


_BLANK = ("blank", "blanks", "blk", "blanc", "blanco", "blindprobe", "background")
_HALF_LIFE = {"Half-life": Result("half-life", "ln(2)/k"), "Time constant": Result("tau", "1/k")}
_DOUBLING = {"Doubling time": Result("doubling time", "ln(2)/r")}
_BY_MODEL = {
    "line": {
        "x-intercept": Result("x-intercept", "-intercept/slope"),
        "Limit of detection": Result("LOD", "3.3[1]*s/abs(slope)"),
        "Limit of quantitation": Result("LOQ", "10[1]*s/abs(slope)"),
    },
    "exponential": _HALF_LIFE,
    "exponential-offset": _HALF_LIFE,
    "growth": _DOUBLING,
    "logistic": _DOUBLING,
}


class Landmark(Enum):
    """A feature of a graph that a result can find. Each value is the name of its function."""

    STEEPEST = "steepest"
    PEAK = "peak"
    TROUGH = "trough"
    AREA = "area"
    PEAK_AREA = "peak_area"


PLACE_WORDS = {
    Landmark.STEEPEST: "Steepest point",
    Landmark.PEAK: "Peak",
    Landmark.TROUGH: "Trough",
    Landmark.AREA: "Area under the points",
    Landmark.PEAK_AREA: "Baseline-corrected area",
}


class Recipe(Struct, frozen=True):
    """The name and formula of a ready-made calculated column, and where to plot it."""

    name: str
    formula: str
    place: Placing = "new graph"


def results_for(document: Document, series: Series) -> dict[str, Result]:
    """Return the ready-made results that suit a series, by the words that offer them."""
    found = dict(_BY_MODEL.get(series.model.text, {}))
    if len(series.x) > 1:
        return found
    across, up = document.column(series.x[0]), document.column(series.y)
    x, y = spell(across.name), spell(up.name)
    found |= {words: place_on(document, series, place) for place, words in PLACE_WORDS.items()}
    found["Largest value"] = Result(f"largest {up.name}", f"max({y})")
    found["Where the points reach a level"] = Result(f"{across.name} there", f"meets({y}, 0, {x})")
    found["The points' height at an x"] = Result(f"{up.name} there", f"meets({x}, 0, {y})")
    if series.model in models.STRAIGHT:
        line = f"y_at({x} - {_offset(document, series)})"
        found["0.2% offset yield"] = Result("yield", f"meets({y}, {line}, {y})")
    return found


def place_on(
    document: Document, series: Series, place: Landmark, within: XRange | None = None
) -> Result:
    """Return the result that finds a landmark in a series' points, perhaps `within` a range."""
    across, up = document.column(series.x[0]), document.column(series.y)
    x, y = spell(across.name), spell(up.name)
    condition = f" where {within.low} ≤ {x} ≤ {within.high}" if within else ""
    name = (
        "area" if place in (Landmark.AREA, Landmark.PEAK_AREA) else f"{place.value} {across.name}"
    )
    name = free_name(name, [result.name for result in document.results_of(series.id)])
    return Result(name, f"{place.value}({y}, {x}{condition})")


def columns_for(document: Document, series: Series) -> dict[str, Recipe]:
    """Return the ready-made calculated columns for a series, by the words that offer them."""
    across, up = document.column(series.x[0]).name, document.column(series.y).name
    x, y = spell(across), spell(up)
    blank = f"mean({y} where {_blank_rows(document, series)})"
    return {
        "Rate of change": Recipe(f"rate of {up}", f"derivative({y}, {x})"),
        "Running integral": Recipe(f"integral of {up}", f"integral({y}, {x})"),
        "Step from the row before": Recipe(f"step in {up}", f"diff({y})"),
        "Change from the first row": Recipe(f"change in {up}", f"{y} - first({y})", "y"),
        "Less the blank": Recipe(f"net {up}", f"{y} - {blank}", "y"),
        "Share of the largest": Recipe(f"relative {up}", f"{y}/max({y})", "y"),
        "Fitted value": Recipe(f"fitted {up}", f"y_at({x})", "nowhere"),
        "Residual": Recipe("residual", f"{y} - y_at({x})"),
        "The fit, moved along x": Recipe(
            "offset line", f"y_at({x} - {_offset(document, series)})", "curve"
        ),
    }


def _offset(document: Document, series: Series) -> str:
    """0.2%, as a strain."""
    x = with_cells(document, series.x[0])
    unit = x.unit or x.values.unit
    if unit == "%":
        return "0.2[%]"
    return "0.002[1]" if unit else "0.002"


def _blank_rows(document: Document, series: Series) -> str:
    """Those that are called so, or else those at x = 0."""
    for column in (with_cells(document, c.id) for c in document.table(series.table).columns):
        for text in column.cells.texts(0, 1000):
            if text.lower() in _BLANK:
                return f'{spell(column.name)} = "{text}"'
    return f"{spell(document.column(series.x[0]).name)} = 0"
