"""Fitting a curve from its formula alone: find a start, descend, and choose among equal fits."""

from collections.abc import Mapping

import numpy as np

from slopewise.maths.arrays import Floats, floats
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.curves import NamedCurve
from slopewise.maths.fits.equal_fits import physical_values
from slopewise.maths.fits.fit import Fit, NoFit
from slopewise.maths.fits.nonlinear import fit_from
from slopewise.maths.fits.search import find_start
from slopewise.maths.fits.undefined import why_undefined


class CurveFitter:
    """A function that fits one model to x of shape (predictors, n), y and optional weights.

    The first call searches for starting values, beginning with any that are `given`. Later calls,
    as with other weights, go on from the last answer.
    """

    def __init__(
        self, model: CurveModel, given: Mapping[str, float], named: NamedCurve | None
    ) -> None:
        self.model, self._given, self._named = model, given, named
        self._latest: Floats | None = None

    def __call__(self, x: Floats, y: Floats, weights: Floats | None) -> Fit | NoFit:
        if len(y) < len(self.model.parameters):
            return NoFit("few points")
        if len(self.model.parameters) > 1 and not np.ptp(x, axis=1).any():
            return NoFit("few x")
        with np.errstate(all="ignore"):
            if self._latest is None:
                fit = self._first_fit(x, y, weights)
            else:
                fit = fit_from(self.model, x, y, weights, self._latest)
        if isinstance(fit, Fit):
            self._latest = fit.values
        return fit

    def start(
        self, x: Floats, y: Floats, weights: Floats | None, given: Mapping[str, float]
    ) -> Floats | None:
        """Return a starting value for each parameter: the `given` ones, and the rest by search.

        The result is None if the model is undefined wherever it was tried.
        """
        if len(given) == len(self.model.parameters):
            return floats([given[name] for name in self.model.parameters])
        with np.errstate(all="ignore"):
            grid = self._named.grid(x[0], y) if self._named and np.ptp(x) else None
            return find_start(self.model, x, y, weights, given, grid)

    def _first_fit(self, x: Floats, y: Floats, weights: Floats | None) -> Fit | NoFit:
        fit = self._fit_with(x, y, weights, self._given)
        if isinstance(fit, NoFit) and self._given:  # starts are hints, so look further
            again = self._fit_with(x, y, weights, {})
            fit = again if isinstance(again, Fit) else fit
        if isinstance(fit, NoFit):
            return why_undefined(self.model, x) or fit
        return fit

    def _fit_with(
        self, x: Floats, y: Floats, weights: Floats | None, given: Mapping[str, float]
    ) -> Fit | NoFit:
        start = self.start(x, y, weights, given)
        if start is None:
            return NoFit("undefined")
        fit = fit_from(self.model, x, y, weights, start)
        if isinstance(fit, NoFit):
            return fit
        signed = self._named.signed if self._named else ()
        found = zip(self.model.parameters, fit.values, strict=True)
        aims = {name: value for name, value in found if name in signed} | dict(given)
        physical = physical_values(self.model, x, fit.values, aims)
        if np.array_equal(physical, fit.values):
            return fit
        again = fit_from(self.model, x, y, weights, physical)
        as_good = isinstance(again, Fit) and again.minimised <= fit.minimised * (1 + 1e-6)
        return again if as_good else fit
