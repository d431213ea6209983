import pytest
import scipy.constants

from slopewise.analysis.analysis import analyse
from slopewise.document.edits import graphs, merging
from slopewise.document.edits.columns import add_calculated, remove_columns, rename_column
from slopewise.document.edits.constants import set_constants
from slopewise.document.edits.series import choose_model, remove_series, rename_series, swap_axes
from slopewise.document.edits.values import change_read_off, put_result, remove_value
from slopewise.document.model.constants import PHYSICAL, constant_amount, parse_constant
from slopewise.document.model.models import Polynomial
from slopewise.document.model.values import Result
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.structs import replace
from support import FIVE, analysed, configured, outcome, project_bytes, result

THREE = "x,a,b,c\n0,0,0,0\n1,1.1,2.1,3.1\n2,1.9,3.9,5.9\n3,3,6,9\n"


def three(*options):
    return configured(THREE, "--y=a", "--y=b", "--y=c", *options)


def asking(doc, formula):
    return put_result(doc, doc.series[0].id, Result("r", formula))


def answer(doc):
    return outcome(doc).answers[0].quantity.value


@pytest.mark.parametrize("gone", [0, 1, 2])
def test_the_series_that_is_removed_is_the_one_that_was_chosen(gone):
    doc = remove_series(three(), three().series[gone].id)
    left = [one.fitted.y_variable.name for one in analysed(doc).series]
    assert left == [name for i, name in enumerate("abc") if i != gone]


def test_a_number_goes_on_meaning_its_series_and_what_is_used_cannot_go():
    doc = asking(three(), "slope_3")
    assert answer(remove_series(doc, doc.series[1].id)) == answer(doc) == pytest.approx(2.98)
    for removal in (lambda: remove_series(doc, doc.series[2].id), lambda: remove_columns(doc, [3])):
        with pytest.raises(Problem, match="slope_3 cannot be removed, because the result r"):
            removal()


def test_a_read_off_keeps_its_number_and_can_be_named():
    doc = configured(FIVE, "--at-x=1", "--at-x=2", "--at-x=3", "--result=r=reading_2")
    series_id = doc.series[0].id
    doc = remove_value(doc, doc.read_offs[0].id)
    assert answer(doc) == 9
    doc = change_read_off(doc, replace(doc.read_offs[0], name="blank"))
    doc = put_result(doc, series_id, Result("r", "blank"), "r")
    doc = change_read_off(doc, replace(doc.read_offs[0], name="water"))
    assert (doc.results[0].formula, answer(doc)) == ("water", 9)
    assert "water = 9.00 ± 0.97 at x = 2" in result(doc)
    with pytest.raises(Problem, match="water cannot be removed"):
        remove_value(doc, doc.read_offs[0].id)
    with pytest.raises(Problem, match="slope is already taken"):
        change_read_off(doc, replace(doc.read_offs[1], name="slope"))


def test_results_follow_a_series_through_its_names():
    second = three().series[1].id
    doc = asking(rename_series(three(), second, "cold"), "slope_cold/slope")
    for name, formula in (("ice water", "slope_ice water"), ("", "slope_2")):
        doc = rename_series(doc, second, name)
        assert formula in doc.results[0].formula
        assert answer(doc) == pytest.approx(1.98 / 0.98)


def test_a_plane_keeps_its_slopes_when_a_column_is_renamed():
    doc = configured(
        "p,q,y\n0,0,1\n1,0,3\n0,1,4\n1,1,6.1\n",
        "--x=p",
        "--x=q",
        "--y=y",
        "--result=r=slope_p_1 + slope_p",
    )
    assert answer(rename_column(doc, 0, "n", "")) == answer(doc) == pytest.approx(4.1)


def test_a_constant_that_a_model_uses_cannot_go_and_become_a_parameter():
    doc = configured(FIVE, "--constant=b=1", "--model=a*x + b")
    with pytest.raises(Problem, match=r"b cannot be removed, because the model a\*x \+ b"):
        set_constants(doc, [])


def test_a_models_parameter_is_not_taken_over_by_another_projects_constant():
    fitted, other = (
        configured(FIVE, "--model=a*x + b"),
        set_constants(configured(FIVE), [parse_constant("b = 7")]),
    )
    for merged in (merging.add_project(fitted, other), merging.add_project(other, fitted)):
        (curve,) = [
            o for (o,) in analyse(merged).runs.values() if o.fitted.series.model.text != "line"
        ]
        assert {p.name: p.value for p in curve.parameters} == pytest.approx({"a": 5, "b": -1})


def test_a_range_picks_the_same_rows_for_a_shifted_x_and_for_another_series():
    doc = configured(THREE, "--x-range=1:")
    shifted = add_calculated(doc, doc.tables[0].id, "later", "x - 8")
    shifted = graphs.plot_column(shifted, doc.series[0].id, doc.next_id, "auto")
    shifted = graphs.add_next_series(shifted, doc.series[0].id)
    for found in analysed(shifted).series:
        assert (found.fitted.xs[0].name, found.fitted.rows.tolist()) == ("later", [1, 2, 3])
    assert "Fitted only for x from 1." in result(shifted)


def test_an_id_is_never_given_again():
    doc = three()
    removed = doc.series[-1].id
    assert (
        graphs.add_next_series(remove_series(doc, removed), doc.series[0].id).series[-1].id
        > removed
    )


def test_a_number_is_never_given_again():
    doc = asking(three(), "slope_3")
    doc = remove_series(choose_model(doc, doc.series[2].id, Polynomial(2)), doc.series[2].id)
    doc = decode_project(project_bytes(doc))
    assert graphs.add_next_series(doc, doc.series[0].id).series[-1].number == 4


def test_removing_a_plotted_column_redirects_no_result():
    doc = configured(THREE)
    doc = graphs.add_graph(doc, doc.tables[0].id)
    assert len(remove_columns(doc, [2]).graphs) == 1
    with pytest.raises(Problem, match="slope_2 cannot be removed"):
        remove_columns(asking(doc, "slope_2"), [2])
    with pytest.raises(Problem, match="Plot another first"):
        remove_columns(asking(configured(THREE), "slope"), [1])


def test_no_new_name_takes_over_an_old_one():
    doc = configured(THREE, "--constant=slope_hot=9", "--constant=slope_2=7", "--result=r=slope_2")
    assert answer(graphs.add_next_series(doc, doc.series[0].id)) == 7
    with pytest.raises(Problem, match="slope_hot is already taken"):
        rename_series(doc, doc.series[0].id, "hot")
    with pytest.raises(Problem, match="slope_1 is already taken"):
        set_constants(doc, [*doc.constants, parse_constant("slope_1 = 3")])


def test_a_read_off_stays_with_its_column_when_the_axes_are_swapped():
    doc = configured(FIVE, "--at-y=9")
    assert "at y = 9" in result(swap_axes(doc, doc.series[0].id))


def test_physical_constants_are_those_of_codata():
    for name in PHYSICAL:
        value = float(constant_amount(parse_constant(name)).number)
        assert value == pytest.approx(getattr(scipy.constants, name), rel=1e-11, abs=0)
