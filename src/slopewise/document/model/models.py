"""What a series can be fitted with."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, assert_never

from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.fits.curves import CURVES
from slopewise.maths.fits.linear import Terms
from slopewise.maths.formulas import formula
from slopewise.maths.formulas.tree import names_in

Origin = Literal["auto", "start", "zero"]
"""Whether an exponential far from 0 is written about the start of its data, or about zero. With
"auto" it is the start too, but a result that depends on the choice raises a question."""


class Polynomial(Struct, frozen=True):
    degree: int = 1
    intercept: bool = True

    @property
    def terms(self) -> Terms:
        return Terms(self.degree, intercept=self.intercept)

    @property
    def text(self) -> str:
        if self.degree > 1:
            return f"poly{self.degree}"
        return "line" if self.intercept else "proportional"

    @property
    def title(self) -> str:
        if self.degree > 1:
            return {2: "Quadratic", 3: "Cubic"}.get(
                self.degree, f"Polynomial of degree {self.degree}"
            )
        return "Straight line" if self.intercept else "Line through the origin"


class Plane(Struct, frozen=True):
    """The model that is linear in several x: y = intercept + slope₁·x₁ + slope₂·x₂ + …"""

    terms = Terms()
    text = "plane"
    title = "Plane"


class Mean(Struct, frozen=True):
    unasked: bool = False
    """Whether it was taken because the table had one column. A second column makes it a line."""

    terms = Terms(0)
    text = "mean"
    title = "Mean"


class Histogram(Struct, frozen=True):
    """The model that draws a histogram of y, perhaps with a normal or a Poisson curve.

    The curve comes from the values themselves, so the bins do not move it.
    """

    text: Literal["histogram", "normal", "poisson"] = "histogram"
    width: float | None = None
    edge: float | None = None
    """Where one of the bins begins."""

    terms = Terms(0)
    title = "Histogram"


class NoModel(Struct, frozen=True):
    """The choice of no fit: points alone, points joined by lines, or a given curve.

    A "curve" is a calculated y that is drawn without its points.
    """

    text: Literal["none", "joined", "curve"] = "none"

    @property
    def title(self) -> str:
        return {"none": "No fit", "joined": "Joined points", "curve": "Given curve"}[self.text]


class Start(Struct, frozen=True):
    """A parameter's starting value, or the value that it is held at if `fixed`."""

    name: str
    value: float
    fixed: bool = False


class Named(Struct, frozen=True):
    """A built-in curve, such as an exponential, which finds its own starting values."""

    text: str
    """The curve's key in `CURVES`."""
    starts: tuple[Start, ...] = ()
    origin: Origin = "auto"
    """About which x an exponential is written, if its data are far from 0."""

    @property
    def title(self) -> str:
        return CURVES[self.text].title

    @property
    def formula(self) -> str:
        return CURVES[self.text].formula


class Custom(Struct, frozen=True):
    """A model whose formula the student has typed."""

    text: str
    starts: tuple[Start, ...] = ()
    origin: Origin = "auto"
    fitted_names: frozenset[str] = frozenset()
    """The names that are its parameters, though a constant or an x has them too."""

    title = "Curve"

    @property
    def formula(self) -> str:
        return self.text


Level = Mean | Histogram
Linear = Polynomial | Plane | Level
Nonlinear = Named | Custom
Model = Linear | Nonlinear | NoModel
LINE, PROPORTIONAL, PLANE = Polynomial(), Polynomial(intercept=False), Plane()
STRAIGHT = LINE, PROPORTIONAL
LISTED: list[Model] = [*STRAIGHT, *map(Polynomial, range(2, 11)), PLANE, *map(Named, CURVES)]
LISTED += [Mean(), Histogram(), Histogram("normal"), Histogram("poisson")]
LISTED += [NoModel(), NoModel("joined"), NoModel("curve")]
NAMES = ", ".join(["line", "proportional", "plane", *CURVES, "poly2 … poly10", "mean", "none"])


def from_text(text: str) -> Model:
    """Return the listed model with this name, or else a Custom model with this formula."""
    return next((model for model in LISTED if model.text == text), Custom(text))


def takes_several_x(model: Model) -> bool:
    match model:
        case Plane() | Custom():
            return True
        case Polynomial() | Mean() | Histogram() | Named() | NoModel():
            return False
        case _:
            assert_never(model)


def parameter_names(model: Model, x_names: Sequence[str]) -> list[str]:
    """Return the names of a model's parameters, in the order of its fit.

    Those of a typed formula include any constants that it uses.
    """
    match model:
        case NoModel():
            return []
        case Mean() | Histogram():
            return ["mean", "sigma"] if model.text == "normal" else ["mean"]
        case Plane():
            return ["intercept", *(f"slope_{name}" for name in x_names)]
        case Polynomial():
            powers = [power for _, power in model.terms.powers(1)]
            if model.degree > 1:
                return [f"c{power}" for power in powers]
            return ["slope" if power else "intercept" for power in powers]
        case Named():
            return list(_other_names(model.formula, ("x",)))
        case Custom():
            predictors = (name for name in x_names if name not in model.fitted_names)
            return list(_other_names(model.formula, ("x", *predictors)))
        case _:
            assert_never(model)


@lru_cache(maxsize=256)
def _other_names(text: str, predictors: tuple[str, ...]) -> tuple[str, ...]:
    try:
        names = names_in(formula.parse(text, predictors, free=True))
    except Problem:
        return ()
    return tuple(name for name in names if name not in predictors)
