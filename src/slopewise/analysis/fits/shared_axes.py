"""Series on one plot: the change of unit that puts each on the axes of the first."""

from collections.abc import Sequence

from msgspec import Struct

from slopewise.analysis.columns.variable import Variable
from slopewise.analysis.fits.points import Fitted
from slopewise.analysis.quantities.unit_change import UnitChange, unit_change_between
from slopewise.document.model.document import Document


def unit_change(variable: Variable, onto: Variable) -> UnitChange | None:
    """Return the change from the unit of `variable` to that of `onto`, or None if none exists."""
    return unit_change_between(variable.unit_info, onto.unit_info)


def axis_changes(fitted: Fitted, onto: Fitted) -> tuple[UnitChange | None, UnitChange | None]:
    """Return the changes of unit, for x and for y, that put `fitted` on the axes of `onto`.

    Either is None if those units cannot be converted.
    """
    return unit_change(fitted.plotted_x, onto.plotted_x), unit_change(
        fitted.y_variable, onto.y_variable
    )


class Placement(Struct, frozen=True):
    """Where one fit is drawn: its panel, and the changes of unit onto that panel's axes."""

    panel: int
    """The panel's index, from 0. Series whose units cannot be made one get different panels."""
    across: UnitChange
    up: UnitChange
    on_the_right: bool = False
    """Whether it has the second y axis of the first panel."""


def placements(fits: Sequence[Fitted], document: Document) -> list[Placement]:
    """Return the panel and the axes on which each of `fits` is drawn, in their order.

    A series has the second y axis if it asks for that, and its units allow.
    """
    asking = {series.id for series in document.series if series.look.on_the_right}
    left = next((fitted for fitted in fits if fitted.id not in asking), None)
    wanting = [fitted for fitted in fits if fitted.id in asking]
    right = {}
    for fitted in wanting if left else ():
        across = left and _for_drawing(fitted.plotted_x, left.plotted_x)
        if across and (up := _for_drawing(fitted.y_variable, wanting[0].y_variable)):
            right[fitted.key] = Placement(0, across, up, on_the_right=True)
    rest = iter(_in_panels([fitted for fitted in fits if fitted.key not in right]))
    return [right.get(fitted.key) or next(rest) for fitted in fits]


def _in_panels(fits: Sequence[Fitted]) -> list[Placement]:
    """A panel has the units of its first series. What has no unit can go with any."""
    firsts: list[Fitted] = []
    found = []
    for fitted in fits:
        for panel, first in enumerate([*firsts, fitted]):
            across = _for_drawing(fitted.plotted_x, first.plotted_x)
            up = _for_drawing(fitted.y_variable, first.y_variable)
            if across and up:
                found.append(Placement(panel, across, up))
                break
        if found[-1].panel == len(firsts):
            firsts.append(fitted)
    return found


def _for_drawing(variable: Variable, onto: Variable) -> UnitChange | None:
    labelled = variable.unit_info.label and onto.unit_info.label
    return unit_change(variable, onto) if labelled else UnitChange()
