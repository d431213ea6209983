"""Which case of the rule for means applied, in words."""

from typing import assert_never

from slopewise.maths.uncertainty.mean import MeanOfRepeats


def mean_method(mean: MeanOfRepeats) -> str:
    """One sentence on where the uncertainty of a mean comes from."""
    scatter = (
        "half the range of the repeats" if mean.rule.half_range else "its standard error, s.d./√n"
    )
    if mean.drift_correlation is not None:
        scatter = "its standard error, widened for the drift of the readings"
    match mean.case:
        case "scatter":
            return f"The uncertainty of the mean is {scatter}."
        case "instrument":
            how = "is the larger of" if mean.rule.instrument == "larger" else "combines"
            return (
                f"The uncertainty of the mean {how} {scatter}, "
                "and the instrument's ±, which does not average down."
            )
        case "weighted" | "counts":
            opening = "The mean is weighted by the error bars"
            if mean.case == "counts":
                opening = "The uncertainty of the mean comes from √N of the counts"
            if mean.uncertainty > mean.textbook:
                return f"{opening}. It is given a wider ±, since the readings scatter more."
            return f"{opening}."
        case "equal":
            own = "one reading" if mean.stated else "their last decimal place"
            return f"The repeats are all equal, so their mean is as uncertain as {own}."
        case "single":
            if mean.stated:
                return "With only one reading, the uncertainty is that reading's own."
            return "With only one point the uncertainty is unknown."
        case _:
            assert_never(mean.case)
