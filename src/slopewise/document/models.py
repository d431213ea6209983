"""The models that a series can name. Anything else in `Series.model` is a formula."""

from slopewise.maths.fits.curves import CURVES
from slopewise.maths.fits.linear import Terms

LINEAR = {
    "line": Terms(),
    "proportional": Terms(intercept=False),
    **{f"poly{degree}": Terms(degree) for degree in range(2, 11)},
    "plane": Terms(),
}
STRAIGHT = ("line", "proportional")
TITLES = {
    "line": "Straight line",
    "proportional": "Line through the origin",
    **{f"poly{degree}": f"Polynomial of degree {degree}" for degree in range(2, 11)},
    "plane": "Plane",
    **{name: curve.title for name, curve in CURVES.items()},
}
NAMES = ", ".join(name for name in TITLES if not name.startswith("poly")) + ", poly2 … poly10"


def takes_several_x(model: str) -> bool:
    return model == "plane" or model not in TITLES
