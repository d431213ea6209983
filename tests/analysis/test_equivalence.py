"""One lab gives the same values and uncertainties, however its readings are laid out."""

from functools import reduce
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.edits import series as series_edits
from slopewise.document.edits.merging import add_project
from slopewise.document.edits.runs import fit_runs
from slopewise.document.suggest.runs import runs_in_tables
from slopewise.files.project.codec import decode_project
from slopewise.maths.units.unit import Unit
from slopewise.presentation.wording.result import quantities
from support import analysed, configured, document, outcome, project_bytes

RECIPES = [
    [],
    ["--uy=0.2 cm"],
    ["--uy=4%", "--ux=0.05 s"],
    ["--model=poly2", "--x-range=2 s:"],
    ["--model=power", "--uy=3%"],
    ["--column=z=(h/d)^2", "--constant=d=2±0.1 cm", "--y=z"],
    ["--column=z=h - mean(h where t < 2.5[s])", "--y=z", "--at-x=3.5 s"],
    ["--column=z=h/max(h)", "--y=z", "--model=proportional"],
    ["--result=r=intercept/slope", "--result=top=max(h)*slope", "--at-y=9 cm;9.2 cm"],
    ["--model=mean", "--uy=0.2 cm", "--result=m=mean(h)"],
]
labs = st.tuples(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(RECIPES))


def readings(seed, runs):
    """For each run, rows of a time in s and a height in cm."""
    random = np.random.default_rng(seed)
    times = [np.arange(1.0, 7 + run % 2) for run in range(runs)]
    return [
        np.column_stack([t, random.normal(2 + (run + 1) * t, 0.2).round(2)])
        for run, t in enumerate(times)
    ]


def text(head, rows):
    cells = ([f"{cell:.12g}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    return "\n".join(map(",".join, [head, *cells]))


def one_file(rows, units=("s", "cm")):
    scaled = rows / [
        Unit.parse(own).factor_to(Unit.parse(usual))
        for own, usual in zip(units, ("s", "cm"), strict=True)
    ]
    return document(text([f"t ({units[0]})", f"h ({units[1]})"], scaled))


def set_up(doc, recipe):
    return configured(configured(doc, "--x=t", "--y=h"), *recipe)


def stacked(runs, recipe):
    rows = [[f"run {at}", *row] for at, run in enumerate(runs) for row in run]
    return set_up(text(["run", "t (s)", "h (cm)"], rows), [*recipe, "--by=run"])


def side_by_side(runs, recipe):
    head = [name for at in range(len(runs)) for name in ("t (s)", "h (cm)")]
    rows = (
        [cell for row in rows for cell in row] for rows in zip_longest(*runs, fillvalue=["", ""])
    )
    return set_up(text(head, rows), [*recipe, "--runs"])


def in_files(runs, recipe, units=("s", "cm")):
    others = (one_file(run, units) for run in runs[1:])
    doc = reduce(add_project, others, set_up(one_file(runs[0]), recipe))
    return fit_runs(doc, doc.series[0].id, runs_in_tables(doc, doc.series[0]))


def figures(found):
    """In coherent units, with the ends of each interval."""
    assert found.parameters
    rows = [
        np.array([q.value, q.uncertainty, q.quoted_uncertainty, q.interval.low, q.interval.high])
        * Unit.parse(q.unit).size
        for q in quantities(found)
    ]
    return np.concatenate(rows)


def check(doc, expected):
    for saved in (doc, decode_project(project_bytes(doc))):
        for found, alone in zip(analysed(saved).series, expected, strict=True):
            assert figures(found) == pytest.approx(alone, rel=2e-5, abs=1e-12)


@given(labs, st.sampled_from([stacked, side_by_side, in_files]))
def test_runs_give_what_each_gives_alone(lab, layout):
    runs, recipe = readings(*lab[:2]), lab[2]
    check(layout(runs, recipe), [figures(outcome(set_up(one_file(run), recipe))) for run in runs])


@given(labs, st.sampled_from([stacked, side_by_side, in_files]))
def test_the_order_of_the_rows_is_immaterial(lab, layout):
    runs, recipe = readings(*lab[:2]), lab[2]
    expected = list(map(figures, analysed(layout(runs, recipe)).series))
    check(layout([run[::-1] for run in runs], recipe), expected)


@given(labs, st.sampled_from([("ms", "m"), ("s", "mm"), ("ms", "cm")]))
def test_other_units_give_the_same_quantities(lab, units):
    runs, recipe = readings(*lab[:2]), lab[2]
    expected = [figures(outcome(set_up(one_file(run), recipe))) for run in runs]
    check(in_files(runs, recipe, units), expected)
    if "--model=power" not in recipe:  # whose amplitude is the height at 1 of whatever unit
        check(set_up(one_file(runs[0], units), recipe), expected[:1])


@given(labs, st.sampled_from([stacked, side_by_side, in_files]), st.integers(2, 4))
def test_a_row_that_is_left_out_of_one_run_is_saved_with_it(lab, layout, row):
    runs = readings(*lab[:2])
    doc = layout(runs, [])
    run = analysed(doc).series[1].fitted.run
    chosen = run.table_rows(np.arange(run.count) == row)
    doc = series_edits.toggle_rows(doc, doc.series[0].id, chosen, run.id)
    runs[1] = np.delete(runs[1], row, axis=0)
    check(doc, [figures(outcome(one_file(run))) for run in runs])
