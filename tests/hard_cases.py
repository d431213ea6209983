"""Seeded experiments in which the textbook uncertainty is too small, each with its true value."""

import numpy as np
from scipy.signal import lfilter

from simulations import LINE, build, read_at
from slopewise.document.cells.cells import Cells
from slopewise.document.edits.constants import set_constants
from slopewise.document.edits.rows import put_cells
from slopewise.document.edits.values import put_result
from slopewise.document.model.models import PROPORTIONAL
from slopewise.document.model.series import XRange
from slopewise.document.model.values import Constant, Result
from slopewise.structs import replace
from support import analysed

X = np.linspace(1, 10, 8)


def slope(doc):
    return analysed(doc).series[0].parameters[0]


def answer(doc):
    return analysed(doc).series[0].answers[0].quantity


def reading(doc):
    found = analysed(doc).series[0].read_values[0]
    return found[0].found


def constant(random):
    doc = build(replace(LINE, x=(9,)), formula="d*x", x=X, y=random.normal(1 + 2 * X, 0.02))
    return set_constants(doc, [Constant("d", f"{random.normal(1, 0.03)} ± 0.03")])


def drifting(count, correlation, white=0.0):
    def experiment(random):
        steps = random.normal(size=count)
        steps[0] /= np.sqrt(1 - correlation**2) if correlation < 1 else 1
        noise = lfilter([1], [1, -correlation], steps) + random.normal(0, white, count)
        x = np.arange(1.0, count + 1)
        return slope(build(LINE, x=x, y=1 + 2 * x + noise)), 2

    return experiment


def running_total(random):
    counts = random.poisson(20, 100).cumsum().astype(float)
    return slope(build(LINE, {"y": "√N"}, x=np.arange(1.0, 101), y=counts)), 20


def percentage(random):
    x = np.linspace(1, 10, 40)
    y = 2 * x * random.normal(1, 0.15, 40)
    return slope(build(replace(LINE, model=PROPORTIONAL), {"y": "15%"}, x=x, y=y)), 2


def inverse_intercept(random):
    doc = build(LINE, x=X, y=random.normal(0.4 + 2 * X, 0.3))
    return answer(put_result(doc, LINE.id, Result("r", "1/intercept"))), 2.5


def flat_line(random):
    unknown = f"{random.normal(1.9, 0.3):.6f}"
    return reading(read_at(build(LINE, x=X, y=random.normal(1 + 0.06 * X, 0.3)), unknown)), 15


def averaged_standards(random):
    a, b, c = random.normal(1 + 2 * X, 0.3, (3, 8))
    unknown = ";".join(f"{value:.6f}" for value in random.normal(9, 0.3, 3))
    doc = build(replace(LINE, y=9), formula="mean(a, b, c)", x=X, a=a, b=b, c=c)
    return reading(read_at(doc, unknown)), 4


def equal_repeats(random):
    """Read to 0.1 with a far smaller scatter, so that most rows' repeats are the same."""
    truth = 1 + random.uniform(1.9, 2.1) * X
    doc = build(replace(LINE, y=9, weighting="on"), formula="mean(a, b, c)", x=X, a=X, b=X, c=X)
    repeats = [Cells.read([f"{v:.1f}" for v in random.normal(truth, 0.01)]) for _ in "abc"]
    doc = put_cells(doc, 0, dict(enumerate(repeats, 1)))
    return slope(doc), (truth[1] - truth[0]) / (X[1] - X[0])


def shared_readings(random):
    ranges = (
        replace(LINE, x_range=XRange(0, "", "9")),
        replace(LINE, id=13, number=2, x_range=XRange(0, "2", "")),
    )
    doc = build(LINE, x=X, y=random.normal(1 + 2 * X, 0.3))
    mean = Result("m", "(slope_1 + slope_2)/2")
    return answer(put_result(replace(doc, series=ranges), LINE.id, mean)), 2


CASES = {
    "a constant, in the slope": lambda random: (slope(constant(random)), 2),
    "a constant, in a read-off": lambda random: (
        reading(read_at(constant(random), "17±0")),
        8,
    ),
    "bars too small": lambda random: (
        slope(build(LINE, {"y": "0.06"}, x=X, y=random.normal(1 + 2 * X, 0.3))),
        2,
    ),
    "drift: 200 points, 0.9": drifting(200, 0.9),
    "drift: 50 points, 0.8": drifting(50, 0.8),
    "drift: 1,000 points, 0.98": drifting(1000, 0.98),
    "drift: 200 points, 0.5": drifting(200, 0.5),
    "a random walk of 100": drifting(100, 1),
    "a random walk under noise": drifting(300, 1, white=2),
    "running totals of counts": running_total,
    "bars of 15%": percentage,
    "1/intercept near 0": inverse_intercept,
    "x at y on a flat line": flat_line,
    "standards that are means": averaged_standards,
    "repeats that are equal": equal_repeats,
    "fits that share readings": shared_readings,
}


def held(name, runs):
    """The share of runs whose interval holds the truth, or that decline to give one."""
    random, hits = np.random.default_rng(list(CASES).index(name)), 0
    for _ in range(runs):
        quantity, truth = CASES[name](random)
        hits += quantity.overlapping or truth in quantity.interval
    return hits / runs


def widened(count, runs):
    """The share of clean data sets of this size whose slope gets a wider uncertainty."""
    random, x = np.random.default_rng(count), np.arange(float(count))
    fits = (slope(build(LINE, x=x, y=random.normal(x, 1))) for _ in range(runs))
    return sum(quantity.is_widened for quantity in fits) / runs
