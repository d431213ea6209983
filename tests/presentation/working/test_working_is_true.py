"""Both sides of every printed step are worked out, and must be equal."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.model.document import Conventions
from slopewise.presentation.working.markup import parse
from slopewise.presentation.working.page import Step
from slopewise.presentation.working.pages import pages
from slopewise.structs import replace
from support import analysed, change_column, configured, table, variables_of, with_column

RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
FUNCTIONS = {
    "sqrt": np.sqrt, "ln": np.log, "exp": np.exp, "sin": np.sin, "radians": np.radians,
    "abs": abs, "mean": lambda *repeats: np.mean(repeats, axis=0), "pi": np.pi,
}  # fmt: skip


def python(nodes, word):
    """Markup as Python. `word` spells the student's own text."""
    out = ""
    for node in nodes:
        if isinstance(node, str):
            text = re.sub(r" × 10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)", lambda m: "e" + m[1].translate(RAISED), node)
            out += text.replace("−", "-").replace("·", "*").replace("²", "**2").replace("π", "pi")
        elif node.kind in ("text", "name"):
            out += word("".join(node.parts[0]))
        else:
            forms = {"frac": "(({})/({}))", "sqrt": "sqrt({})", "^": "**({})", "_": "_{}"}
            out += (forms | {"bar": "bar({})"})[node.kind].format(
                *(python(p, word) for p in node.parts)
            )
    return out


def formulas(page):
    return [(p.sentence, f) for p in page.parts if isinstance(p, Step) for f in p.formulas]


@given(
    st.integers(0, 999),
    st.sampled_from(
        ["mean(a, b, d)^2", "(mean(a, b, d)/10)^2*g", "mean(a, b)/L", "ln(L)*a - b/2",
         "-(a - L)^2/sqrt(b)", "exp(-a/L)", "sin(θ)*L", "far - 1000000*L/L + a"]
    ),
    st.sampled_from(["quadrature", "linear"]),
    st.sampled_from(["standard error", "half range"]),
)  # fmt: skip
def test_propagation(seed, formula, propagation, repeats):
    """Derivatives are taken numerically from the formula as it is printed."""
    random = np.random.default_rng(seed)
    row = dict(zip("abdLθ", random.uniform(1, 9, 5).round(3), strict=True)) | {"far": 1000000.123}
    doc = configured(table(**{name: [value] for name, value in row.items()}), "--constant", "g=9.8")
    bars = {"a": 0.1, "b": 0.13, "L": 0.05, "θ": 0.5, "far": 0.01}
    for column in doc.tables[0].columns:
        changes = {
            "uncertainty": str(bars.get(column.name, "")),
            "unit": "°" * (column.name == "θ"),
        }
        doc = change_column(doc, column.id, **changes)
    doc = replace(with_column(doc, formula), conventions=Conventions("two", propagation, repeats))
    page = pages(analysed(doc), 0)["Uncertainty of c"]()

    mean = re.search(r"mean\((.*?)\)", formula)
    averaged = [row[name] for name in mean[1].split(", ")] if mean else [0, 0]
    known = FUNCTIONS | row | {"g": 9.8, "n": len(averaged), "s": np.std(averaged, ddof=1)}
    known["range"] = np.ptp(averaged)
    spreads = {f"u_{name}": bar for name, bar in bars.items()}
    scatter = known["range"] / 2 if repeats == "half range" else known["s"] / known["n"] ** 0.5
    stated = [bars[name] for name in (mean[1].split(", ") if mean else ()) if bars.get(name)]
    instrument = np.sqrt(np.mean(np.square(stated or [0])))
    spreads["u_M"] = (
        scatter + instrument if propagation == "linear" else np.hypot(scatter, instrument)
    )

    def code(markup):
        text = python(parse(markup), lambda word: "M" if word.startswith("mean(") else word)
        text = re.sub(r"\(\(∂c\)/\(∂(\w+)\)\)", r"slope('\1')", text)
        return re.sub(r"\|(.*?)\|", r"abs(\1)", re.sub(r"\bu\((\w+)\)", r"u_\1", text))

    printed = code(formulas(page)[0][1]).split(" = ")[1]

    def slope(name):
        def moved(step):
            if name == "M":
                return eval(printed, known | {"mean": lambda *some: np.mean(some) + step})
            return eval(printed, known | {name: known[name] + step})

        return (moved(1e-4) - moved(-1e-4)) / 2e-4

    known |= spreads | {"slope": slope, "c": eval(printed, known)}
    checked = 0
    for _, markup in formulas(page)[:-1]:  # the last is the rounded answer
        sides = code(markup).split(" = ")
        known.setdefault(sides[0], None)
        if sides[0] == "u_c" and known["u_c"] is None:
            known["u_c"] = eval(sides[1], known)
        values = [eval(side, known) for side in sides]
        assert values == pytest.approx([values[0]] * len(values), rel=2e-4, abs=1e-7), markup
        checked += 1
    assert checked >= 5
    assert known["u_c"] == pytest.approx(
        variables_of(doc)[doc.tables[0].columns[-1].id].bars[0], 1e-4
    )


def summed(text):
    """Σwx(y − mx) as total(w*x*(y − m*x)), and any other product with its signs."""
    term = r"Σ((?:[wxyXYr](?:\*\*2)?|\((?:[^()]|\([^()]*\))*\)(?:\*\*2)?)+)"
    text = re.sub(term, r"total(\1)", text)
    token = r"total\(|sqrt\(|bar\(|S_\w\w|u_\w|\d[\d.]*(?:e-?\d+)?|[A-Za-zΔ]|\*\*|\S"
    out, ends_a_value = [], False
    for word in re.findall(token, text):
        starts_a_value = word[0].isalnum() or word == "("
        out += ["*", word] if ends_a_value and starts_a_value else [word]
        ends_a_value = word[-1].isalnum() or word == ")"
    return "".join(out)


@given(
    st.integers(0, 999),
    st.sampled_from([[], ["--uy", "u"], ["--uy", "2"]]),
    st.sampled_from(["line", "proportional"]),
)
def test_the_routes_to_a_line(seed, bars, model):
    """Every symbol gets its value from numpy, and not from the page."""
    random = np.random.default_rng(seed)
    x = np.arange(random.integers(4, 12)) + random.integers(1, 9)
    y, u = random.normal(3 * x + 5, 2).round(2), 1.5 + x % 3 / 2
    w = u**-2.0 if "u" in bars else np.ones(len(x))
    terms = np.array([x, x**0] if model == "line" else [x]).T * w[:, None] ** 0.5
    m, b = [*np.linalg.lstsq(terms, y * w**0.5)[0], 0][:2]
    r, dx, dy = y - m * x - b, x - np.average(x, weights=w), y - np.average(y, weights=w)
    s = 2 if "2" in bars else np.sqrt(r @ r / (len(x) - terms.shape[1]))
    spreads = np.sqrt(np.diag(np.linalg.inv(terms.T @ terms))) * (1 if "u" in bars else s)
    known = {
        "x": x, "y": y, "w": w, "X": dx, "Y": dy, "r": r, "m": m, "b": b, "E": 0, "N": len(x),
        "s": s, "D": w @ r**2, "S_xx": w @ dx**2, "S_xy": w @ (dx * dy), "S_yy": w @ dy**2,
        "Δ": w.sum() * (w @ dx**2), "u_m": spreads[0], "u_b": spreads[-1], "u_y": u,
        "total": np.sum, "sqrt": np.sqrt, "bar": lambda v: np.average(v, weights=w),
    }  # fmt: skip
    analysis = analysed(configured(table(x=x, y=y, u=u), "--model", model, *bars))
    checked = 0
    for make in pages(analysis, 0).values():
        for sentence, markup in formulas(make()):
            # These define the line or suppose other data, and claim nothing about these.
            if re.search("The line is:|Write any line|An aside|to quote", sentence):
                continue
            text = re.sub(r"u\((\w)\)", r"u_\1", python(parse(markup), str))
            sides = [side for side in re.split(" [>≠] ", text)[0].split(" = ") if "∂" not in side]
            values = [
                eval(summed(side), known)
                for side in sides
                if "dD" not in side and "d**" not in side
            ]
            scale = max(np.abs(value).max() for value in values)
            assert all(np.allclose(v, values[0], 0, 2e-3 * scale + 1e-3) for v in values), markup
            checked += len(values) > 1
    assert checked > 30
