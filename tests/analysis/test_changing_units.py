"""Converting a column changes no physical quantity. Correcting its unit changes no number."""

import pytest

from slopewise.analysis.analysis import analyse
from slopewise.analysis.editing.apply_edit import edited
from slopewise.document.edits.columns import remove_columns, type_unit
from slopewise.document.edits.deriving import add_table_of_fits
from slopewise.document.edits.series import choose_columns
from slopewise.document.edits.values import put_result
from slopewise.errors import Problem
from slopewise.maths.units.unit import Unit
from slopewise.presentation.wording.result import quantities
from slopewise.structs import replace
from support import analysed, configured, outcome

GAS = "t,V (mL)\n" + "".join(
    f"{s // 60}:{s % 60:02},{v}\n"
    for s, v in zip(
        range(0, 300, 30), [0, 2.05, 4.1, 6, 8.05, 10.1, 12, 12.05, 12.1, 12], strict=True
    )
)
WIRE = "L (cm),R (ohm)\n10,0.51\n20,1.02\n30,1.5\n40,2.01\n50,2.52\n60,3.0\n70,3.01\n80,3.02\n"


def with_unit(doc, name, unit):
    column = next(column for column in doc.columns if column.name == name)
    return edited(doc, lambda d: type_unit(d, column.id, unit))


def in_si(doc):
    """Each number that is shown, and its uncertainty, in coherent units."""
    found = outcome(doc)
    sizes = [(q, Unit.parse(q.unit).size) for q in quantities(found)]
    verdicts = [a.agreement.agrees for a in found.answers if a.agreement]
    figures = [n * size for q, size in sizes for n in (q.value, q.quoted_uncertainty or 0)]
    return [*figures, *verdicts, *found.fitted.rows]


@pytest.mark.parametrize(
    "options",
    [
        ["--x-range=:180", "--at-x=90", "--at-y=5"],
        ["--x-range=30:150", "--ux=2", "--uy=0.1"],
        ["--ux=1% + 2", "--uy=0.1"],
        ["--result=m=mean(V where t > 200)"],
        ["--result=m=max(V where 20 < t < 100)", "--result=n=meets(t, 45, V)"],
        ["--result=m=y_at(90)", "--result=n=x_at(4) - 20"],
        ["--column=late=t - 30", "--x=late", "--x-range=:150", "--at-x=60"],
        ["--x-range=:180", "--result=rate=slope", "--accepted=rate=0.0668"],
        ["--model=exponential-offset", "--fix=k=0.005"],
        ["--model=a*(x - 100) + b"],
    ],
)
@pytest.mark.parametrize("unit", ["min", "ms"])
def test_times_that_count_in_another_unit_give_the_same_quantities(options, unit):
    doc = configured(GAS, *options)
    assert in_si(with_unit(doc, "t", unit)) == pytest.approx(in_si(doc), rel=1e-6)
    assert in_si(with_unit(with_unit(doc, "t", unit), "t", "s")) == pytest.approx(
        in_si(doc), rel=1e-6
    )


@pytest.mark.parametrize(("formula", "unit"), [("2[1]*L", "m"), ("L/100[cm]", "%"), ("1/L", "1/m")])
def test_so_does_a_calculated_column(formula, unit):
    doc = configured(WIRE, f"--column=z={formula}", "--x=z", "--y=R")
    low, middle, high = sorted(outcome(doc).fitted.x[[1, 3, 5]])
    doc = configured(
        doc, f"--x-range={low}:{high}", f"--at-x={middle}", f"--ux={low / 20}", "--uy=0.02"
    )
    assert in_si(with_unit(doc, "z", unit)) == pytest.approx(in_si(doc), rel=1e-6)


def test_a_table_of_fits_follows_the_unit_of_its_runs():
    rows = (f"{m},0:{s:02},{m * s + s % 3}\n" for m in (1, 2, 3, 5) for s in (0, 10, 20, 30))
    doc = configured("m (g),t,V (mL)\n" + "".join(rows), "--x=t", "--y=V", "--by=m")
    doc = add_table_of_fits(doc, doc.series[0].id)
    doc = configured(doc, "--graph=Fits", "--at-y=2.5")
    before, after = (
        analyse(d).outcome(doc.series[1].id) for d in (doc, with_unit(doc, "t", "min"))
    )
    assert after.read_values[0][0].found.value == pytest.approx(
        before.read_values[0][0].found.value
    )


def test_a_unit_that_is_only_corrected_leaves_the_amounts_as_they_are():
    doc = configured(
        WIRE, "--x-range=:60", "--at-x=35", "--ux=0.5", "--result=m=max(R where L < 45)"
    )
    corrected = with_unit(doc, "L", "mm")
    assert (corrected.series, corrected.values) == (doc.series, doc.values)
    assert corrected.column(0).uncertainty == "0.5"


DECAY = "t (s),V0 (V)\n0,5.5\n10,3.52\n20,2.35\n30,1.61\n40,1.18\n50,0.91\n"
AS_V = "--column=V=V0", "--x=t", "--y=V"


@pytest.mark.parametrize("model", ["A*exp(-k*t) + 0.5", "A*exp(-k*t) - 1/2", "A*exp(-k*t) + C"])
def test_a_number_that_is_added_in_a_model_converts_with_y(model):
    doc = configured(DECAY, *AS_V, f"--model={model}")
    assert in_si(with_unit(doc, "V", "mV")) == pytest.approx(in_si(doc), rel=1e-5)


@pytest.mark.parametrize("model", ["A*exp(-t) + C", "C - 0.1*t"])
def test_a_conversion_that_would_make_a_model_another_curve_is_refused(model):
    content = DECAY.replace("t (s),V0 (V)", "t0 (s),V")
    doc = configured(content, "--column=t=t0", "--x=t", "--y=V", f"--model={model}")
    assert outcome(doc).parameters
    with pytest.raises(Problem, match="would mean something else in the new unit"):
        with_unit(doc, "t", "min")


def test_a_logarithm_stays_one_of_the_old_unit():
    options = "--column=V=V0", "--column=L=ln(V)", "--x=L", "--y=t", "--x-range=0:1.5", "--at-x=1"
    doc = configured(DECAY, *options, "--result=m=mean(t where L > 1)")
    converted = with_unit(doc, "V", "mV")
    assert converted.tables[0].columns[-1].formula == "ln((V)[V])"
    assert in_si(converted) == pytest.approx(in_si(doc))


def test_removing_the_run_that_set_the_unit_moves_no_read_off_on_a_logarithm():
    content = "t (s),V1 (V),V2 (mV),V3 (mV)\n0,9.1,9050,9200\n30,7,5600,3810\n60,5.5,3410,1490\n"
    doc = configured(content, "--column=y=ln(V1)", "--x=t", "--y=y", "--runs", "--at-y=1")
    first = doc.tables[0].columns[1].id
    before, after = (
        [one.read_values[0][0].found.value for one in analysed(d).series]
        for d in (doc, edited(doc, lambda d: remove_columns(d, [first])))
    )
    assert after == pytest.approx(before[1:])


def test_converting_a_result_keeps_its_accepted_value_and_what_follows_from_it():
    options = "--result=L0=intercept", "--accepted=L0=10", "--result=dL=L0 - 2"
    doc = configured("F (N),x (cm)\n1,12.1\n2,13.9\n3,16.1\n4,18\n", "--x=F", "--y=x", *options)
    in_mm = replace(doc.results[0], unit="mm")
    converted = edited(doc, lambda d: put_result(d, in_mm.series, in_mm, "L0"))
    assert outcome(converted).answers[0].quantity.unit == "mm"
    assert in_si(converted) == pytest.approx(in_si(doc))


def test_correcting_the_first_runs_unit_changes_no_other_run():
    content = "t (s),V1 (V),V2 (V)\n0,5,4.9\n10,4.1,3.6\n20,3.4,2.5\n"
    doc = configured(content, "--runs", "--column=W=V - 0.1", "--y=W")
    before, after = (analysed(d).series[1].parameters[1] for d in (doc, with_unit(doc, "V1", "mV")))
    assert after.unit == before.unit.replace("V", "mV")
    assert after.value == pytest.approx(1000 * before.value)


def test_a_logarithm_that_is_undone_keeps_its_unit():
    options = "--column=V=V0", "--column=L=ln(V)", "--x=t", "--y=L"
    results = "--result=a=exp(intercept)/max(V)", "--result=b=exp(intercept)", "--accepted=b=5"
    doc = configured(DECAY, *options, *results)
    assert in_si(with_unit(doc, "V", "mV")) == pytest.approx(in_si(doc))


def test_a_conversion_does_not_answer_an_open_question():
    content = "S (mM),v\n1,2.1\n2,3.9\n3,6.1\n"
    doc = configured(content, "--column=c=S", "--x=c", "--y=v", "--result=p=-log10(mean(c))")
    assert outcome(with_unit(doc, "c", "M")).answers[0].quantity.value == pytest.approx(2.69897)


def test_a_fixed_parameter_converts_when_x_is_swapped_for_the_same_in_another_unit():
    options = "--column=T=t", "--column=late [min]=t", "--x=T", "--y=V0", "--fix=b=20"
    doc = configured(DECAY, *options, "--model=a*exp(-T/b) + c")
    series, late = doc.series[0], doc.tables[0].columns[-1]
    swapped = edited(doc, lambda d: choose_columns(d, series.id, (late.id,), series.y))
    assert in_si(swapped) == pytest.approx(in_si(doc), rel=1e-5)


def test_a_percentage_of_a_temperature_is_not_carried_to_another_scale():
    doc = configured(
        "t,temp (°C)\n1,20\n2,25\n3,31\n", "--column=T=temp", "--x=t", "--y=T", "--uy=2%"
    )
    with pytest.raises(Problem, match="First write it in degrees"):
        with_unit(doc, "T", "K")
