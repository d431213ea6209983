"""How one column's values are spread: their histogram, and the curve that it is held against."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct

from slopewise.document.model import models
from slopewise.maths.arrays import Floats, floats
from slopewise.maths.statistics import histograms


class Distribution(Struct, frozen=True, eq=False):
    """A histogram of repeated readings, with their mean, SD and the curve they are held against."""

    edges: Floats
    counts: Floats
    mean: float
    sd: float
    curve: Literal["", "normal", "poisson"]
    chance: float | None
    """The chance of values this unlike the curve if it is the right one, or None for too few."""

    @property
    def width(self) -> float:
        return float(self.edges[1] - self.edges[0])

    def normal_at(self, x: Floats) -> Floats:
        """Return the count per bin that a normal curve with this mean and SD expects at each x."""
        height = self.counts.sum() * self.width / (self.sd * math.sqrt(math.tau))
        return floats(height * np.exp(-(((x - self.mean) / self.sd) ** 2) / 2))

    def poisson_in(self, edges: Floats) -> Floats:
        """Return the count that a Poisson law with this mean expects in each bin of `edges`."""
        return floats(self.counts.sum() * histograms.poisson_shares(edges, self.mean))


def sample_sd(values: Floats) -> float:
    """Return the standard deviation with n − 1 in the denominator, or 0 for a single value."""
    return float(np.std(values - values[0], ddof=1)) if len(values) > 1 else 0.0


def are_counts(values: Floats) -> bool:
    """Return whether all values are whole numbers from 0 up, and not all 0."""
    return bool(values.any() and ((values >= 0) & (values % 1 == 0)).all())


def distribution_of(values: Floats, model: models.Level) -> Distribution:
    """Bin `values` into a histogram, and test them against the curve that `model` names.

    For a plain mean, they are tested against a normal curve if there are enough of them.
    """
    if isinstance(model, models.Mean):
        model = models.Histogram(
            "normal" if len(values) >= histograms.FEWEST_TO_TEST else "histogram"
        )
    counted = model.text == "poisson" or (are_counts(values) and values.max() < 100)
    edges = histograms.bin_edges(values, model.width, model.edge, counts=counted)
    sd = sample_sd(values)
    found = edges, histograms.bin_counts(values, edges), float(values.mean()), sd
    if model.text == "poisson":
        return Distribution(*found, "poisson", histograms.poisson_chance(values))
    if model.text == "normal" and sd:
        return Distribution(*found, "normal", histograms.normal_chance(values))
    return Distribution(*found, "", None)
