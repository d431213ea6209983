"""Textbook models typed in their usual forms, against seeded data with known parameters."""

import math
import re

import numpy as np
from scipy.optimize import least_squares

from support import configured, outcome, table

PI = math.pi


def _times(random, cycles):
    """Evenly spaced, as loggers and stopwatches give them, so that every sine has aliases."""
    count = random.integers(max(12, int(5 * cycles)), 120)
    step = random.choice([0.001, 0.02, 0.1, 0.5, 1, 5])
    return (random.choice([0, 0, 1, 7]) + np.arange(count)) * step


def _sine(form):
    def draw(random):
        cycles = random.uniform(1, 8)
        x = _times(random, cycles)
        rate = 2 * PI * cycles / np.ptp(x)
        amplitude, phase = random.uniform(0.5, 50), random.uniform(-2.9, 2.9)
        return x, form(random, amplitude, rate, phase, np.ptp(x))

    return draw


def _malus(random):
    x = np.arange(0, random.choice([181, 361]), random.choice([5, 10, 15]), float)
    return x, {
        "I0": random.uniform(5, 500),
        "t0": random.uniform(-80, 80),
        "C": random.uniform(0, 2),
    }


def _cos_squared(random):
    cycles = random.uniform(1, 5)
    x = _times(random, cycles)
    k = PI * cycles / np.ptp(x)
    return x, {"A": random.uniform(1, 9), "k": k, "phi": random.uniform(-1.4, 1.4), "C": 0.3}


def _resonance(random):
    f0, q = 10 ** random.uniform(1, 6), random.uniform(1.5, 15)
    x = f0 * np.linspace(
        random.uniform(0.2, 0.6), random.uniform(1.5, 2.5), random.integers(25, 60)
    )
    return x, {"V0": random.uniform(0.5, 10), "Q": q, "f0": f0}


def _low_pass(random):
    corner = 10 ** random.uniform(0, 6)
    x = corner * np.geomspace(
        random.uniform(0.01, 0.2), random.uniform(5, 99), random.integers(8, 30)
    )
    return x, {"G": random.uniform(0.5, 10), "fc": corner}


def _slit(random):
    size, lobes = 10 ** random.uniform(-3, 2), random.uniform(2, 5)
    x = np.linspace(-size, size, 2 * random.integers(20, 60) + 1).round(12)
    return x, {
        "I0": random.uniform(1, 900),
        "a": lobes * PI / size,
        "x0": random.uniform(-0.3, 0.3) * size,
    }


def _hill(random):
    half = 10 ** random.uniform(-8, 3)
    x = np.append(0, half * np.geomspace(random.uniform(0.02, 0.1), random.uniform(8, 50), 11))
    return x, {"V": random.uniform(1, 200), "n": random.uniform(0.7, 4), "K": half}


def _dose_response(random):
    x, hill = _hill(random)
    return x, {"d": 0.2 * hill["V"], "a": hill["V"], "c": hill["K"], "b": hill["n"]}


MODELS = {
    "A*sin(2*pi*x/T + phi) + C": _sine(
        lambda r, a, w, p, span: {"A": a, "T": 2 * PI / w, "phi": p, "C": r.normal(0, a)}
    ),
    "A*cos(w*x + phi)": _sine(lambda r, a, w, p, span: {"A": a, "w": w, "phi": p}),
    "A*sin(2*pi*f*(x - t0)) + C": _sine(
        lambda r, a, w, p, span: {"A": a, "f": w / 2 / PI, "t0": p / w, "C": r.normal(0, a)}
    ),
    "A*exp(-x/tau)*cos(w*x + phi) + C": _sine(
        lambda r, a, w, p, span: {"A": a, "tau": span * r.uniform(0.4, 2), "w": w, "phi": p, "C": a}
    ),
    "I0*cos(x - t0)^2 + C": _malus,
    "A*cos(k*x + phi)^2 + C": _cos_squared,
    "V0/sqrt(1 + Q^2*(x/f0 - f0/x)^2)": _resonance,
    "G/sqrt(1 + (x/fc)^2)": _low_pass,
    "I0*(sin(a*(x - x0))/(a*(x - x0)))^2": _slit,
    "V*x^n/(K^n + x^n)": _hill,
    "d + (a - d)/(1 + (x/c)^b)": _dose_response,
}


def successes(formula, runs):
    """The shares of runs that give the physical parameters, and that give an alias.

    The physical parameters are where scipy ends when it is started at the truth.
    """
    random, in_degrees = np.random.default_rng(list(MODELS).index(formula)), "x - t0)^2" in formula
    turn = PI / 180 if in_degrees else 1
    functions = {"sin": np.sin, "cos": lambda a: np.cos(a * turn), "exp": np.exp, "sqrt": np.sqrt}
    code = compile(formula.replace("^", "**"), "model", "eval")
    hits = aliases = 0
    for _ in range(runs):
        x, truth = MODELS[formula](random)
        sizes = np.abs(list(truth.values()))

        def curve(scaled, x=x, names=tuple(truth), sizes=sizes):
            values = dict(zip(names, scaled * sizes, strict=True))
            with np.errstate(all="ignore"):
                return eval(code, functions | values | {"x": x, "pi": PI})

        start = np.sign(list(truth.values()))
        y = random.normal(curve(start), np.ptp(curve(start)) * random.uniform(0.003, 0.03))
        best = least_squares(lambda p, y=y, f=curve: f(p) - y, start, xtol=1e-13, ftol=1e-13).x
        doc = configured(table(**{"x (°)" if in_degrees else "x": x, "y": y}), "--model", formula)
        found = {q.name: q for q in outcome(doc).parameters}
        expected = dict(zip(truth, best * sizes, strict=True))
        hits += bool(found) and all(
            abs(found[name].value - value) < 0.05 * found[name].uncertainty
            for name, value in expected.items()
        )
        aliases += bool(found) and _is_above_nyquist(found, x[1] - x[0])
    return hits / runs, aliases / runs


def _is_above_nyquist(found, step):
    rates = {"T": lambda t: 2 * PI / t, "w": float, "f": lambda f: 2 * PI * f, "k": lambda k: 2 * k}
    return any(abs(rates[n](q.value)) * step > PI for n, q in found.items() if n in rates)


def nist_unaided(path, formula):
    """Whether, with no starting values, the fit reaches the certified sum of squares unaliased."""
    text = path.read_text()
    rows = [line.split() for line in text.rpartition("Data:")[2].splitlines()[1:] if line.strip()]
    xs = ["x"] if len(rows[0]) == 2 else ["x1", "x2"]
    options = [part for x in xs for part in ("--x", x)]
    options += ["--y", "ln(y)" if path.stem == "Nelson" else "y", "--model", formula]
    found = outcome(configured("\n".join(map(",".join, [["y", *xs], *rows])), *options))
    certified = float(re.search(r"Residual Sum of Squares: +(\S+)", text)[1])
    if not found.parameters or found.fitted.fit.rss > certified * (1 + 1e-6) + 1e-22:
        return False
    periods = [q.value for q in found.parameters if f"x/{q.name})" in formula and "cos" in formula]
    return all(period > 2 for period in periods)
