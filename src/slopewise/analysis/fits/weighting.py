"""Whether the error bars become weights. docs/methods.md gives the reasons."""

from typing import Literal, NamedTuple, assert_never

import numpy as np

from slopewise.analysis.columns.variable import Variable
from slopewise.document.model import models
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import Series
from slopewise.maths.arrays import Mask
from slopewise.maths.fits.fit import Method
from slopewise.maths.uncertainty.mean import MeanOfRepeats
from slopewise.maths.uncertainty.uncertain import SourceKind


class Weighting(NamedTuple):
    """How a fit is weighted, and why any error bars that are drawn are not used."""

    method: Method
    reason: Literal[
        "",
        "off",
        "x alone",
        "missing",
        "few repeats",
        "bounds",
        "several x",
        "tied",
        "shared",
        "deviations",
        "unreadable",
    ] = ""
    """Why bars that are drawn were not used."""
    rows: Rows = Rows()
    """The rows that lack a bar: in y for "missing", else in x."""


def choose_weighting(series: Series, xs: list[Variable], y: Variable, used: Mask) -> Weighting:
    """Decide whether the error bars of the `used` rows become weights, and if not, why not."""
    match series.model:
        case models.NoModel() | models.Histogram(text="poisson"):
            return Weighting("ordinary")
        case models.Mean() | models.Histogram():
            xs = []  # a level does not depend on x, so bars in x do not count
        case models.Polynomial() | models.Plane() | models.Named() | models.Custom():
            pass
        case _:
            assert_never(series.model)
    if any(variable.lacks_its_uncertainty for variable in (*xs, y)):
        return Weighting("ordinary", "unreadable")
    x_bars = [x.bars for x in xs if x.bars is not None and (x.bars[used] > 0).any()]
    if y.bars is None:
        return Weighting("ordinary", "x alone" if x_bars else "")
    kinds = {source.kind for variable in (*xs, y) for source in variable.own_parts}
    if series.weighting == "off":
        return Weighting("ordinary", "off")
    if series.weighting == "auto" and (y.linear or SourceKind.BOUND in kinds):
        return Weighting("ordinary", "bounds")
    if series.weighting == "auto" and SourceKind.FEW_REPEATS in kinds:
        return Weighting("ordinary", "few repeats")
    if series.weighting == "auto" and SourceKind.SHARED in kinds:
        return Weighting("ordinary", "shared")
    if series.weighting == "auto" and SourceKind.DEVIATION in kinds:
        return Weighting("ordinary", "deviations")
    usable = (y.bars > 1e-150) | (y.counted & (y.bars == 0))
    if missing := Rows.where(used & ~(usable & (y.bars < 1e150))):
        return Weighting("ordinary", "missing", missing)
    if not x_bars or len(xs) > 1 or series.model == models.PLANE:
        return Weighting("weighted", "several x" if x_bars else "")
    if len(y.own_parts) == 1 and y.own_parts.keys() == xs[0].own_parts.keys():
        return Weighting("ordinary", "tied")
    return Weighting("both", "", Rows.where(used & np.isnan(x_bars[0])))


def weighting_of_mean(mean: MeanOfRepeats, as_for_a_line: Weighting) -> Weighting:
    """Return the Weighting that matches what the rule for means did with `mean`.

    If the mean is not weighted, the reason that a line would have had may serve.
    """
    if mean.case in ("weighted", "counts"):
        return Weighting("weighted")
    if mean.case == "instrument" or as_for_a_line.method != "ordinary":
        return Weighting("ordinary")
    return as_for_a_line
