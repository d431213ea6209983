"""What is chosen about a mean and what is found of it. The rule is in `statistics/means.py`."""

from typing import Literal

from msgspec import Struct

MeanCase = Literal["scatter", "instrument", "weighted", "counts", "equal", "single"]


class MeanRule(Struct, frozen=True):
    """What a course, or the student, has chosen about means."""

    half_range: bool = False
    """Whether half the range of the repeats takes the place of their standard error."""
    linear: bool = False
    instrument: Literal["add", "larger", "ignore"] = "add"
    """How one ± for a whole column is combined with the scatter."""
    weighting: Literal["auto", "on", "off"] = "auto"


class MeanOfRepeats(Struct, frozen=True):
    """The mean of some readings, and how its uncertainty was found."""

    value: float
    uncertainty: float
    """The uncertainty to quote. It is NaN for a single reading with no ±."""
    textbook: float
    """The uncertainty before it was widened for drift, or for a χ² that is too large."""
    dof: float
    case: MeanCase
    count: int
    sd: float
    from_scatter: float
    """The standard error or, by convention, half the range."""
    stated: float
    """The typical uncertainty that one reading has of its own, or else 0."""
    rule: MeanRule
    drift_correlation: float | None = None
    """The correlation between neighbouring readings if they drift, or else None."""
