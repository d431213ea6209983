"""The things that a name in a formula can stand for. Each is known by ids, which never change."""

from msgspec import Struct

from slopewise.document.model.runs import NO_RUN


class ColumnTarget(Struct, frozen=True):
    """A column of the formula's table."""

    id: int


class PredictorTarget(Struct, frozen=True):
    """In a typed model, one of the x columns, counted from 0."""

    position: int


class ValueTarget(Struct, frozen=True):
    """A constant, a result or a read-off."""

    id: int
    run: int = NO_RUN
    """The run whose value it is. With none, it is that of the run that the formula is for."""


class ParameterTarget(Struct, frozen=True):
    """A parameter of a series' fit, or the scatter `s` about it."""

    series: int
    key: str | int
    """Its name or, for the slope of a plane, the id of the column that it multiplies."""
    run: int = NO_RUN
    """The run whose fit it is. With none, it is that of the run that the formula is for."""


class FitId(Struct, frozen=True):
    """The fit of a series, or of one of its runs."""

    series: int
    run: int = NO_RUN


class CrossingTarget(Struct, frozen=True):
    """A number that compares two straight lines."""

    first: FitId
    second: FitId
    name: str
    """One of `CROSSING_NAMES`."""


CROSSING_NAMES = ("crossing_x", "crossing_y", "slope_difference")
SCATTER = "s"
"""The name of the standard deviation of a fit's residuals."""
NumberTarget = ValueTarget | ParameterTarget | CrossingTarget
Target = ColumnTarget | PredictorTarget | NumberTarget
