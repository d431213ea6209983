"""One column in words: its spread, its histogram, and whether it follows its curve."""

import math
from collections.abc import Iterator

import numpy as np

from slopewise.analysis.fits.histogram import Distribution, sample_sd
from slopewise.analysis.fits.points import Solved
from slopewise.document.model.document import Rule
from slopewise.maths.arrays import Floats, round_off
from slopewise.maths.fits.diagnostics import LEVEL
from slopewise.maths.statistics.histograms import FEWEST_TO_TEST
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.rounding import number, p_text, resolved, rounded_to, with_unit
from slopewise.presentation.wording.sentence import Number, Symbol, sentence
from slopewise.presentation.wording.text_line import Offer, TextLine


def spread_lines(fitted: Solved, rule: Rule) -> Iterator[TextLine]:
    """Yield the s.d., the standard error and the count of the values that a mean was taken of."""
    count, unit = len(fitted.y), fitted.y_variable.unit_info.label
    if count > 1:
        sd = sample_sd(fitted.y)
        if fitted.series.model.text != "normal":  # where it is the parameter sigma
            yield TextLine("answer", with_unit(number(sd, 3), unit), "s.d.")
        error = sd / math.sqrt(count)
        shown = rounded_to(error, error, rule) if error else "0"
        if fitted.series.model.text != "poisson":
            yield TextLine("answer", with_unit(shown, unit), "standard error")
    yield TextLine("answer", str(count), Symbol("n"))


def distribution_lines(fitted: Solved, found: Distribution) -> Iterator[TextLine]:
    """Yield whether a histogram follows its curve, if it has one, and the width of its bins."""
    if found.curve and found.chance is None:
        text = f"It takes {FEWEST_TO_TEST} values to judge whether they follow the curve."
        yield TextLine("note", text)
    elif found.chance is not None:
        verdict = _normal_verdict if found.curve == "normal" else _poisson_verdict
        yield TextLine(
            "look" if found.chance < LEVEL else "note", verdict(fitted, found, found.chance)
        )
    width = with_unit(number(round_off(found.width), 6), fitted.y_variable.unit)
    yield TextLine(
        "method",
        sentence("The bins are {width} wide.", width=width),
        offer=Offer("Change", Id.BINS),
    )


def summary_text(values: Floats, unit: str) -> str:
    """Return the count, mean and s.d. of the selected cells' values, on one line."""
    sd = sample_sd(values)
    mean = with_unit(resolved(float(values.mean()), sd, 3), unit)
    return f"n = {len(values):,}   mean = {mean}   s.d. = {with_unit(number(sd, 3), unit)}"


def _normal_verdict(fitted: Solved, found: Distribution, chance: float) -> str:
    verdict = "do not follow" if chance < LEVEL else "are consistent with"
    within = np.abs(fitted.y - found.mean) <= found.sd
    share = Number(f"{within.mean():.0%}")
    return sentence(
        "The values {verdict} a normal distribution (Anderson–Darling, {chance}). "
        "{share} lie within one s.d. of the mean, where it has 68%.",
        verdict=verdict,
        chance=p_text(chance),
        share=share,
    )


def _poisson_verdict(_fitted: Solved, found: Distribution, chance: float) -> str:
    verdict = "do not follow" if chance < LEVEL else "are consistent with"
    return sentence(
        "The counts {verdict} a Poisson distribution ({chance}). Their s.d. is {value},"
        " where it has √mean = {root}.",
        verdict=verdict,
        chance=p_text(chance),
        value=Number(number(found.sd, 3)),
        root=Number(number(math.sqrt(found.mean), 3)),
    )
