"""Pointing at the plot: where each row's point is, its highlight and its description."""

import numpy as np

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.analysis.quantities.unit_change import UnitChange
from slopewise.document.model.rows import Rows
from slopewise.maths.arrays import Floats, picked
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.scene import Markers, Panel, Scene, Style
from slopewise.presentation.wording.rounding import number, with_unit
from slopewise.structs import replace


def spots(picture: Scene, fitted: Fitted) -> dict[int, tuple[Floats, Floats]]:
    """Return the x and y of a series' points, by the index of each panel that has them.

    The points that were fitted come first, and then those that were left out.
    """
    if not (place := picture.placements.get(fitted.key)) or fitted.series.model.text == "curve":
        return {}
    x, y = fitted.x, fitted.y
    residuals = fitted.fit.residuals if isinstance(fitted, Solved) else y * np.nan
    if len(rest := fitted.left_out):
        x = np.append(x, fitted.across(rest))
        y = np.append(y, fitted.y_variable.numbers[rest])
        residuals = np.append(residuals, rest * np.nan)
    x, below = place.across(x), picture.panels[place.panel + 1 :]
    found = {place.panel: (x, place.up(y))}
    if below and below[0].role == "residuals":
        found[place.panel + 1] = x, UnitChange(place.up.factor)(residuals)
    return found


def spot_rows(fitted: Fitted) -> np.ndarray:
    """Return the row of each point that `spots` gives, counted among the run's own rows."""
    return np.append(fitted.rows, fitted.left_out) if len(fitted.left_out) else fitted.rows


def highlights(picture: Scene, fitted: Fitted, rows: Rows) -> list[Panel]:
    """Return the scene's panels, each holding just a ring around each selected row's point."""
    selected = fitted.run.own_rows(rows).mask(len(fitted.y_variable.numbers))
    chosen = np.flatnonzero(np.append(picked(selected, fitted.rows), selected[fitted.left_out]))
    if len(chosen) > 1 and len(chosen) == len(spot_rows(fitted)):  # a whole column marks nothing
        chosen = chosen[:0]
    style = Style(scene.TEXT, 15, hollow=True, opacity=0.8)
    if len(chosen) > 100:
        style = Style(scene.GREEN, 4)
    rings = {
        i: (Markers(x[chosen], y[chosen], style),) for i, (x, y) in spots(picture, fitted).items()
    }
    return [replace(panel, items=rings.get(i, ())) for i, panel in enumerate(picture.panels)]


def describe_point(fitted: Fitted, index: int, *, residual: bool = True) -> list[str]:
    """Return the lines of the tip for a point, whose `index` counts as `spots` does."""
    row = int(spot_rows(fitted)[index])
    shown = f"Row {fitted.run.in_table(np.array([row]))[0] + 1}"
    lines = [fitted.run.label] if fitted.run.id else []
    lines.append(shown if index < len(fitted.rows) else f"{shown}, left out")
    for variable in (*fitted.xs, fitted.y_variable):
        value = number(variable.numbers[row], 6 if variable.column.is_calculated else 15)
        lines.append(f"{variable.name} = {with_unit(value, variable.unit)}")
    if residual and isinstance(fitted, Solved) and index < len(fitted.rows):
        text = number(fitted.fit.residuals[index], 3)
        lines.append(f"residual = {with_unit(text, fitted.y_variable.unit)}")
    return lines
