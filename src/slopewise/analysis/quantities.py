"""Numbers that come out of a fit, with their uncertainties combined."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.diagnostics import LEVEL
from slopewise.maths.fits.distributions import chi_squared_tail, coverage
from slopewise.maths.fits.fit import Fit
from slopewise.maths.formulas.propagation import Source, Uncertain, combine


@dataclass(frozen=True)
class Quantity:
    name: str
    value: float
    uncertainty: float | None
    """None if unknown."""
    unit: str
    scatter: float | None = None
    """The uncertainty that the scatter gives, where the error bars are too small to believe."""
    dof: float = math.inf

    @property
    def believed(self) -> float | None:
        return self.scatter or self.uncertainty

    @property
    def reach(self) -> float | None:
        """Half the width of the 95% interval."""
        return self.believed and self.believed * coverage(self.dof)


def chance(fit: Fit) -> float | None:
    """Of a χ² this large, if the error bars are right."""
    known = fit.chi_squared is not None and fit.dof
    return chi_squared_tail(fit.minimised, fit.dof) if known else None


def bars_too_small(fit: Fit) -> bool:
    return (p := chance(fit)) is not None and p < LEVEL


def fit_parts(series: int, factor: Floats, first: int = 0) -> dict[Source, float]:
    """A row of a fit's covariance factor as sources, still to be scaled by `quantity`."""
    return {Source(str(series), "fit", first + j): part for j, part in enumerate(factor.tolist())}


def quantity(
    name: str, number: Uncertain, unit: str, fits: Mapping[int, Fit], *, linear: bool = False
) -> Quantity:
    """A fit's own sources always combine in quadrature, which is what its covariance means."""
    others = [float(part) for source, part in number.parts.items() if source.kind != "fit"]
    stated, believed, shares, doubted = list(others), list(others), [], False
    for index, fit in fits.items():
        own = [p for s, p in number.parts.items() if s.kind == "fit" and s.name == str(index)]
        if not own:
            continue
        if fit.scale is None:
            return Quantity(name, float(number.value), None, unit)
        size, too_small = float(combine(own)), bars_too_small(fit)
        stated.append(size * fit.scale)
        believed.append(size * ((fit.scatter_scale or 0) if too_small else fit.scale))
        doubted |= too_small
        if too_small or fit.method == "ordinary":
            shares.append((believed[-1], fit.dof))
    uncertainty, total = (float(combine(parts, linear=linear)) for parts in (stated, believed))
    if not math.isfinite(total + uncertainty):
        return Quantity(name, float(number.value), None, unit)
    # Welch and Satterthwaite's effective degrees of freedom.
    share = sum((part / combine(believed)) ** 4 / dof for part, dof in shares if part)
    dof = float(1 / share) if share > 1e-12 else math.inf
    return Quantity(name, float(number.value), uncertainty, unit, total if doubted else None, dof)
