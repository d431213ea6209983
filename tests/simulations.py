"""Seeded simulations through the ordinary analysis. Tests run them short, the benchmark in full."""

import math
import re

import numpy as np
from scipy.optimize import least_squares

from slopewise.document.cells.cells import Cells
from slopewise.document.cells.measured import Measured
from slopewise.document.edits.values import add_read_offs
from slopewise.document.model.column import Column, Formula
from slopewise.document.model.document import Document
from slopewise.document.model.graph import Graph
from slopewise.document.model.models import from_text
from slopewise.document.model.series import Series
from slopewise.document.model.table import Table
from slopewise.document.model.values import ReadOff
from slopewise.maths.fits.fit import Fit
from slopewise.presentation.wording.result import result_lines
from slopewise.structs import replace
from support import analysed, configured, fit_of, outcome

X = np.linspace(1, 10, 8)


LINE = Series(12, number=1, table=10, graph=11, x=(0,), y=1)


def read_at(doc, y):
    return add_read_offs(doc, LINE.id, [ReadOff("y", y)])


def build(series, rules=None, formula="", **columns):
    made = [
        Column(
            i,
            name,
            "",
            Measured.of(Cells.of_numbers(values)),
            uncertainty=(rules or {}).get(name, ""),
        )
        for i, (name, values) in enumerate(columns.items())
    ]
    if formula:
        made.append(Column(9, "f", "", Formula(formula)))
    return Document((Table(10, "Table 1", tuple(made)),), (series,), (Graph(11, "Graph 1"),))


def experiment(kind, random):
    """A document whose true slope is 2, with an unknown whose true x is 4."""
    truth, line = 1 + 2 * X, LINE
    if kind == "counts":
        return build(line, {"y": "√N"}, x=X * 3, y=random.poisson(1 + 6 * X).astype(float))
    if kind == "three repeats":
        a, b, c = random.normal(truth, 0.3, (3, 8))
        return build(replace(line, y=9), formula="mean(a, b, c)", x=X, a=a, b=b, c=c)
    unknown = ";".join(map(str, random.normal(9, 0.3, 2)))
    rules = {"ordinary": {}, "weighted": {"y": "0.3"}, "both": {"y": "0.3", "x": "0.1"}}[kind]
    x, y = random.normal(X, 0.1 * ("x" in rules)), random.normal(truth, 0.3)
    return read_at(build(line, rules, x=x, y=y), unknown)


KINDS = "ordinary", "weighted", "both", "counts", "three repeats"


def coverage(kind, runs):
    """The shares of runs in which the intervals hold the truth, and the second look speaks up."""
    random, tallies = np.random.default_rng(KINDS.index(kind)), {}
    for _ in range(runs):
        analysis = analysed(experiment(kind, random))
        found = analysis.series[0]
        checks = [
            ("slope", found.parameters[0], 2),
            *(("reading", r[0].found, 4) for r in found.read_values),
        ]
        for name, quantity, truth in checks:
            tallies.setdefault(name, []).append(truth in quantity.interval)
        tallies.setdefault("look", []).append(
            any(line.kind == "look" for line in result_lines(analysis))
        )
    return {name: np.mean(hits) for name, hits in tallies.items()}


def _peak(random):
    return [
        random.choice([1, 1, -1]),
        random.uniform(0.2, 0.8),
        random.uniform(0.03, 0.2),
        random.uniform(0, 2),
    ]


def _wave(random):
    return [
        1,
        random.uniform(1, 6),
        random.uniform(-3, 3),
        random.uniform(-2, 2),
        random.uniform(0.5, 4),
    ]


CURVES = {
    "exponential": (
        lambda x, a, k: a * np.exp(-k * x),
        lambda r: [r.choice([1, -1]), r.choice([1, -1]) * r.uniform(0.5, 5)],
    ),
    "exponential-offset": (
        lambda x, a, k, c: a * np.exp(-k * x) + c,
        lambda r: [r.choice([1, -1]), r.uniform(1.5, 8), r.uniform(-3, 3)],
    ),
    "power": (
        lambda x, a, n: a * x**n,
        lambda r: [1, r.choice([-2, -1, 0.5, 1.5, 2, 4]) * r.uniform(0.9, 1.1)],
    ),
    "saturation": (lambda x, v, k: v * x / (k + x), lambda r: [1, r.uniform(0.03, 0.8)]),
    "gaussian": (lambda x, a, m, s, c: a * np.exp(-((x - m) ** 2) / (2 * s**2)) + c, _peak),
    "lorentzian": (lambda x, a, m, g, c: a / (1 + ((x - m) / g) ** 2) + c, _peak),
    "sine": (lambda x, a, f, p, c: a * np.sin(math.tau * f * x + p) + c, lambda r: _wave(r)[:4]),
    "damped-sine": (
        lambda x, a, f, p, c, k: a * np.exp(-k * x) * np.sin(math.tau * f * x + p) + c,
        _wave,
    ),
    "growth": (lambda x, a, r: a * np.exp(r * x), lambda r: [1, r.uniform(0.5, 5)]),
    "logistic": (
        lambda x, k, r, m: k / (1 + np.exp(-r * (x - m))),
        lambda r: [1, r.choice([1, -1]) * r.uniform(6, 20), r.uniform(0.3, 0.7)],
    ),
    "dose-response": (
        lambda x, b, t, e, h: b + (t - b) / (1 + (e / x) ** h),
        lambda r: [r.random(), 2, r.uniform(0.1, 0.4), r.choice([1, -1]) * r.uniform(1.5, 4)],
    ),
}


def curve_successes(name, runs):
    """The share of runs that end as low as scipy does when it is started at the truth."""
    function, draw = CURVES[name]
    random, hits = np.random.default_rng(list(CURVES).index(name)), 0
    for _ in range(runs):
        truth = draw(random)
        count = random.integers(30, 200) if len(truth) > 3 else random.integers(8, 60)
        x = np.linspace(0, 1, count) if random.random() < 0.6 else np.sort(random.random(count))
        x += {"power": 0.1, "saturation": 0.01, "dose-response": 0.01}.get(name, 0)
        clean = function(x, *truth)
        y = random.normal(clean, np.ptp(clean) * random.uniform(0.005, 0.06))
        best = 2 * least_squares(lambda p, x=x, y=y: function(x, *p) - y, truth).cost
        x_scale, y_scale = 10.0 ** random.uniform(-9, 9, 2)
        fit = fit_of(build(replace(LINE, model=from_text(name)), x=x * x_scale, y=y * y_scale))
        hits += isinstance(fit, Fit) and fit.rss / y_scale**2 <= best * (1 + 1e-6)
    return hits / runs


def digits(got, expected):
    error = abs(got - expected) / (abs(expected) or 1)
    return min(15, -math.log10(error)) if error else 15


def nist(path, formulas, start=None):
    """The fewest correct digits among the parameters, and among their uncertainties."""
    text = path.read_text()
    rows = [line.split() for line in text.rpartition("Data:")[2].splitlines()[1:] if line.strip()]
    xs = ["x"] if len(rows[0]) == 2 else [f"x{i}" for i in range(1, len(rows[0]))]
    content = "\n".join(",".join(row) for row in [["y", *xs], *rows])
    options = [part for x in xs for part in ("--x", x)] + [
        "--y",
        "ln(y)" if path.stem == "Nelson" else "y",
    ]
    if start is None:
        certified = [row[1:] for row in re.findall(r"^ +(B\d+) +(\S+) +(\S+) *$", text, re.M)]
        model = {1: "proportional", 2: "line"}.get(len(certified), f"poly{len(certified) - 1}")
        fit = fit_of(configured(content, *options, "--model", "plane" if len(xs) > 1 else model))
        got = list(zip(fit.values, fit.uncertainties, strict=True))
    else:
        found = re.findall(r"^ +(b\d) += +(\S+) +(\S+) +(\S+) +(\S+) *$", text, re.M)
        options += [part for row in found for part in ("--start", f"{row[0]}={row[start]}")]
        fitted = {
            q.name: q
            for q in outcome(
                configured(content, *options, "--model", formulas[path.stem])
            ).parameters
        }
        if not fitted:
            return 0, 0
        got, certified = (
            [(fitted[r[0]].value, fitted[r[0]].uncertainty) for r in found],
            [r[3:] for r in found],
        )
    return tuple(
        min(digits(g[i], float(c[i])) for g, c in zip(got, certified, strict=True)) for i in (0, 1)
    )
