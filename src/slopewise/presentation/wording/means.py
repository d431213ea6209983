"""Which case of the rule for means applied, in words."""

from typing import assert_never

from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.presentation.wording.sentence import Sentence, Symbol, sentence

ROOT_N = Symbol("√N")
"""The symbol for the uncertainty of a count."""


def mean_method(mean: MeanOfRepeats) -> str:
    """Return a sentence on where the uncertainty of a mean comes from."""
    scatter = (
        "half the range of the repeats"
        if mean.rule.half_range
        else sentence("its standard error, s.d./√{n}", n=Symbol("n"))
    )
    if mean.drift_correlation is not None:
        scatter = "its standard error, widened for the drift of the readings"
    match mean.case:
        case "scatter":
            return sentence("The uncertainty of the mean is {scatter}.", scatter=scatter)
        case "instrument":
            how = "is the larger of" if mean.rule.instrument == "larger" else "combines"
            return sentence(
                "The uncertainty of the mean {how} {scatter}, and the instrument's ±, which "
                "does not average down.",
                how=how,
                scatter=scatter,
            )
        case "weighted" | "counts":
            opening = "The mean is weighted by the error bars"
            if mean.case == "counts":
                opening = sentence(
                    "The uncertainty of the mean comes from {root_n} of the counts", root_n=ROOT_N
                )
            if mean.uncertainty > mean.textbook:
                return Sentence(
                    opening, ". It is given a wider ±, since the readings scatter more."
                )
            return Sentence(opening, ".")
        case "equal":
            own = "one reading" if mean.stated else "their last decimal place"
            return f"The repeats are all equal, so their mean is as uncertain as {own}."
        case "single":
            if mean.stated:
                return "With only one reading, the uncertainty is that reading's own."
            return "With only one point the uncertainty is unknown."
        case _:
            assert_never(mean.case)
