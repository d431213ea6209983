"""Many runs, the tables that are derived from a series, and a fit in a column."""

import csv
import json

import numpy as np
import pytest
from scipy.stats import linregress, sem

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits import columns, graphs, merging, rows
from slopewise.document.edits import series as series_edits
from slopewise.document.edits.deriving import add_table_of_fits, add_table_of_means
from slopewise.document.edits.runs import fit_runs
from slopewise.document.edits.unknowns import add_unknowns
from slopewise.document.edits.values import put_result
from slopewise.document.model.models import Polynomial
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import XRange
from slopewise.document.model.values import Result
from slopewise.document.suggest.runs import runs_in_tables, runs_side_by_side
from slopewise.errors import Problem
from support import FIVE, analysed, configured, document, outcome, result, table, variable

T = np.tile(np.arange(6.0), 3)
MASS = np.repeat([2, 1, 4], 6)
Y = np.random.default_rng(0).normal(MASS * T + 1, 0.1).round(3)
LABELS = np.repeat(["B", "A", "C"], 6)
LONG = "run,m (g),t (s),y (cm)\n" + "".join(
    f"{a},{b},{c},{d}\n" for a, b, c, d in zip(LABELS, MASS, T, Y, strict=True)
)
LINES = [linregress(T[:6], y) for y in Y.reshape(3, 6)]


def split(*options):
    return configured(LONG, "--x", "t", "--y", "y", "--by", "run", *options)


def with_fits(doc):
    return add_table_of_fits(doc, doc.series[0].id)


def typed(doc, name, row, *texts):
    column = next(column for column in doc.columns if column.name == name)
    return rows.put_cells(doc, row, {column.id: Cells.read(texts)})


def slopes(doc):
    return [one.parameters[0].value for one in analysed(doc).series]


def test_one_fit_for_each_value_in_the_order_of_first_appearance(cli, write, tmp_path):
    options = "--by", "m", "--result", "v = 2*slope", "--fits", tmp_path / "fits.csv", "--json"
    found = list(map(json.loads, cli("fit", write(LONG), *options)[1].splitlines()))
    assert [(one["group"], one["x"], one["y"]) for one in found] == [
        (m, "t", "y") for m in (2, 1, 4)
    ]
    assert not any("crossing" in one for one in found)
    head, *body = csv.reader((tmp_path / "fits.csv").read_text().splitlines())
    assert head == [
        "m (g)",
        "slope (cm/s)",
        "u(slope) (cm/s)",
        "intercept (cm)",
        "u(intercept) (cm)",
        "v (cm/s)",
        "u(v) (cm/s)",
    ]
    expected = [
        [
            m,
            one.slope,
            one.stderr,
            one.intercept,
            one.intercept_stderr,
            2 * one.slope,
            2 * one.stderr,
        ]
        for m, one in zip((2, 1, 4), LINES, strict=True)
    ]
    assert np.array(body, float) == pytest.approx(np.array(expected))


def test_three_lines_are_compared_only_on_request():
    assert "second slope − first" not in result(split())
    assert result(split("--compare", "slopes")).count("second slope − first") == 2


def test_labels_are_alike_whatever_their_case_and_a_row_without_one_is_declared():
    doc = configured("g,y\nControl,1\ncontrol ,2\n,7\ndrug,4\nDRUG,6\n", "--by", "g")
    assert slopes(doc) == [1.5, 5]
    assert "1 row left out, having no g: row 3." in result(doc)


def test_notes_give_the_rows_numbers_in_the_table():
    doc = typed(split("--exclude", "9"), "y", 14, "spilt")
    assert "A: Left out of the fit: row 9." in result(doc)
    assert "C: 1 row left out, for want of a number in t or y: row 15. Row 15 has" in result(doc)


def test_formulas_work_within_each_group_unless_they_name_one():
    doc = split("--column", "d = y - first(y)", "--column", 'e = y - mean(y where run = "A")')
    assert variable(doc, "d").numbers == pytest.approx(Y - np.repeat(Y[::6], 6))
    assert variable(doc, "e").numbers == pytest.approx(Y - Y[6:12].mean())
    fitted = np.concatenate([line.intercept + line.slope * T[:6] for line in LINES])
    assert variable(split("--column", "f = y_at(t)"), "f").numbers == pytest.approx(fitted)


def test_a_result_can_name_another_run():
    ratios = [
        one.answers[0].quantity for one in analysed(split("--result", "r = slope/slope_A")).series
    ]
    assert [ratio.value for ratio in ratios] == pytest.approx(
        [one.slope / LINES[1].slope for one in LINES]
    )
    assert ratios[1].uncertainty == pytest.approx(0, abs=1e-12)


def test_a_run_can_have_a_range_of_its_own():
    doc = split("--x-range", "1:")
    doc = series_edits.fit_range(
        doc, doc.series[0].id, XRange(2, "", "2"), doc.tables[0].runs[2].id
    )
    assert [one.fitted.x.tolist() for one in analysed(doc).series] == [[1, 2, 3, 4, 5]] * 2 + [
        [0, 1, 2]
    ]


def test_an_edit_refits_only_its_own_run():
    before = analyse(doc := configured(split("--column", "d = y - first(y)"), "--y", "d"))
    after = analyse(typed(doc, "y", 8, "3"), earlier=before)
    ((old,), (new,)) = before.runs.values(), after.runs.values()
    assert [a is b for a, b in zip(old, new, strict=True)] == [True, False, True]


@pytest.mark.parametrize(
    ("head", "labels", "names"),
    [
        ("t1,x1,t2,x2", ["x1", "x2"], ("t", "x")),
        ("t (s),x (m),t (s),x (m)", ["1", "2"], ("t", "x")),
        (
            "Time (s) Run #1,Position (m) Run #1,Time (s) Run #3,Position (m) Run #3",
            ["Run #1", "Run #3"],
            ("Time", "Position"),
        ),
        ("t cold (s),T cold (K),t hot (s),T hot (K)", ["cold", "hot"], ("t", "T")),
    ],
)
def test_runs_side_by_side_each_with_its_own_time(head, labels, names):
    doc = configured(head + "\n0,0,0,0\n1,1,2,6\n2,2,4,12\n3,3,,\n", "--runs")
    fits = [one.fitted for one in analysed(doc).series]
    assert ([one.run.label for one in fits], slopes(doc)) == (labels, [1, 3])
    assert (fits[1].xs[0].name, fits[1].y_variable.name) == names


def test_a_formula_serves_for_every_run_and_other_units_are_converted():
    content = "t (s),L1 (m),L2 (cm)\n1,1,200\n2,2,400\n3,3.1,610\n"
    doc = with_fits(configured(content, "--uy", "0.1", "--runs"))
    assert variable(doc, "slope").numbers == pytest.approx([1.05, 2.05])
    assert [one.fitted.y_variable.bars[0] for one in analysed(doc).series] == pytest.approx(
        [0.1, 0.1]
    )
    assert slopes(configured(content, "--y", "L1/max(L1)", "--runs")) == pytest.approx(
        [1.05 / 3.1, 2.05 / 6.1]
    )


def test_fifty_files_become_the_runs_of_one_graph():
    docs = [table(t=[0, 1, 2], y=[0, n, 2 * n]) for n in range(1, 51)]
    doc = docs[0]
    for other in docs[1:]:
        doc = merging.add_project(doc, other)
    doc = fit_runs(doc, doc.series[0].id, runs_in_tables(doc, doc.series[0]))
    assert (len(doc.graphs), slopes(doc)) == (1, list(range(1, 51)))


def test_rows_that_are_left_out_of_a_run_move_with_their_readings():
    doc = document("t,y1,y2\n3,3,6\n1,1,9\n2,2,4\n")
    doc = fit_runs(doc, doc.series[0].id, runs_side_by_side(doc, doc.series[0]))
    doc = series_edits.toggle_rows(doc, doc.series[0].id, Rows(((1, 2),)), doc.tables[1].runs[1].id)
    doc = rows.sort_rows(doc, 0, np.array([3.0, 1, 2]), descending=False)
    assert [one.fitted.y.tolist() for one in analysed(doc).series] == [[1, 2, 3], [4, 6]]


def test_the_table_of_fits_is_plotted_against_a_setting_and_keeps_the_covariance():
    doc = with_fits(split())
    second = doc.series[1]
    assert [doc.column(i).name for i in (*second.x, second.y)] == ["m", "slope"]
    doc = columns.add_calculated(doc, second.table, "middle", "intercept + slope*2.5[s]")
    scatters = [line.stderr * np.sqrt(17.5 / 6) for line in LINES]
    assert variable(doc, "middle").bars == pytest.approx(scatters)


def test_a_constant_is_common_to_all_the_fits():
    doc = with_fits(split("--constant", "k = 2 ± 0.2", "--result", "v = k*slope"))
    slope = analyse(doc).outcome(doc.series[1].id).parameters[0]
    assert slope.shares["k"] == pytest.approx(slope.value / 10)


def test_what_is_typed_beside_a_fit_stays_with_its_run():
    doc = with_fits(split())
    doc = typed(
        columns.insert_column(doc, doc.tables[1].id, name="note"), "note", 0, "20", "10", "40"
    )
    doc = rows.sort_rows(doc, 1, MASS.astype(float), descending=False)
    doc = typed(doc, "run", 18, "D", "D")
    doc = rows.remove_rows(doc, doc.tables[0].id, Rows(((0, 6),)))
    assert variable(doc, "note").numbers == pytest.approx([20, 10, 40, np.nan], nan_ok=True)
    expected = [LINES[0].slope, np.nan, LINES[2].slope, np.nan]
    assert variable(doc, "slope").numbers == pytest.approx(expected, nan_ok=True)


def test_its_columns_follow_the_model_and_the_results():
    doc = with_fits(split("--result", "v = slope"))
    doc = put_result(doc, doc.series[0].id, Result("w", "c1"), "v")
    doc = series_edits.choose_model(doc, doc.series[0].id, Polynomial(2))
    assert doc.tables[1].names == ["run", "m", "v", "c0", "c1", "c2"]
    assert variable(doc, "v").numbers == pytest.approx(variable(doc, "c1").numbers)
    with pytest.raises(Problem, match="The table Fits comes from that"):
        graphs.remove_graph(doc, doc.graphs[0].id)


@pytest.mark.parametrize("with_sd", [False, True])
def test_repeats_in_rows_are_averaged_without_those_that_are_left_out(with_sd):
    doc = configured("x,y\n1,2\n2,4.2\n1.0,2.4\n2,3.9\n1,2.1\n2,40\n3,6\n", "--exclude", "6")
    doc = add_table_of_means(doc, doc.series[0].id, with_sd=with_sd)
    x, y, _, n = analyse(doc).tables[doc.tables[1].id]
    sets = [2, 2.4, 2.1], [4.2, 3.9]
    spreads = [np.std(one, ddof=1) if with_sd else sem(one) for one in sets]
    assert (x.numbers.tolist(), n.numbers.tolist()) == ([1, 2, 3], [3, 2, 1])
    assert y.numbers == pytest.approx([*map(np.mean, sets), 6])
    assert y.bars == pytest.approx([*spreads, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    "options", [(), ("--uy", "0.5"), ("--model", "poly2"), ("--model", "growth")]
)
def test_x_at_in_a_column_is_what_is_read_off(options):
    doc = configured(FIVE + ",10\n", "--column", "c = x_at(y)", "--at-y", "10", *options)
    (reading,), found = outcome(doc).read_values[0], variable(doc, "c")
    assert (found.numbers[5], found.bars[5]) == pytest.approx(
        (reading.found.value, reading.found.quoted_uncertainty), 1e-5
    )


def test_a_sample_that_the_curve_does_not_reach_blocks_no_other():
    content = (
        "c,A,name\n1,0.33,\n2,0.5,\n4,0.67,\n8,0.79,\n,0.6,one\n,0.62,one\n,1.5,high\n,0.85,far\n"
    )
    doc = configured(content, "--model", "saturation")
    doc = add_unknowns(doc, doc.series[0].id)
    (unknowns,) = analysed(doc).unknowns.values()
    assert [(s.name, bool(s.values[0]), s.extrapolated) for s in unknowns.samples] == [
        ("one", True, False),
        ("high", False, False),
        ("far", True, True),
    ]
    assert "The curve does not reach high" in result(doc)


def test_a_dilution_is_multiplied_or_divided_by_and_never_guessed():
    def undiluted(dilution):
        doc = document(f"c,A,dilution\n0,0,\n1,1,\n2,2,\n,1.5,{dilution}\n")
        return variable(add_unknowns(doc, doc.series[0].id), "c undiluted").numbers[3]

    assert [undiluted(text) for text in ("10", "0.1")] == pytest.approx([15, 15])
    with pytest.raises(Problem, match="plain number"):
        undiluted("1:10")


def test_a_fit_of_a_column_that_uses_that_fit_says_so():
    doc = configured(FIVE, "--column", "r = y - slope*x")
    assert "goes in a circle" in result(
        series_edits.choose_columns(doc, doc.series[0].id, (0,), doc.tables[0].columns[2].id)
    )


def test_the_table_command_gives_a_column_that_uses_the_fit(cli, write):
    out = cli("table", write(FIVE + ",14\n"), "--x", "x", "--y", "y", "--column", "c = x_at(y)")[1]
    assert [round(float(text), 3) for text in out.splitlines()[-1].split(",")[1:]] == [14, 3, 0.493]


BEER = "name,c,A\nblank,0,0.2\n,1,0.6\n,2,1.01\n,3,1.39\nX,,0.8\nX,,1.2\n"


def with_unknowns(doc):
    return add_unknowns(doc, doc.series[0].id)


def first_unknown(doc):
    (unknowns,) = analysed(doc).unknowns.values()
    return unknowns.samples[0].values[0]


def test_taking_off_the_blank_afterwards_moves_no_unknown():
    doc = with_unknowns(document(BEER))
    net = columns.add_calculated(doc, doc.tables[0].id, "net", "A - first(A)")
    net = graphs.plot_column(net, doc.series[0].id, doc.next_id, "auto")
    assert (net.series[0].y, variable(net, "c found").column.formula) == (doc.next_id, "x_at(net)")
    assert first_unknown(net).value == pytest.approx(first_unknown(doc).value)
    with pytest.raises(Problem, match="c found is read off this fit"):
        series_edits.swap_axes(doc, doc.series[0].id)


def test_repeats_of_an_unknown_show_their_disagreement_until_one_is_left_out():
    doc = with_unknowns(document(BEER))
    assert first_unknown(doc).uncertainty == pytest.approx(0.5, rel=0.02)
    assert first_unknown(configured(doc, "--exclude", "6")).value == pytest.approx(1.5, rel=0.01)


def test_runs_in_other_units_give_their_parameters_in_the_firsts():
    doc = configured(
        "t1 (s),y1,t2 (min),y2\n0,0,0,0\n60,6,1,3\n120,12,2,6\n",
        "--runs",
        "--result",
        "r = slope/slope_y1",
    )
    ratio = analysed(doc).series[1].answers[0].quantity
    assert (slopes(doc), ratio.value, ratio.unit) == (
        pytest.approx([0.1, 0.05]),
        pytest.approx(0.5),
        "",
    )


def test_every_well_of_a_plate_is_a_run():
    wells = {f"{row}{n}": [0, n] for row in "ABCDE" for n in range(1, 11)}
    assert len(slopes(configured(table(t=[0, 1], **wells), "--runs"))) == 50


def test_long_format_opens_on_its_sweep_and_labels_can_be_filled_down():
    doc = table(Temp=MASS, Time=T, Abs=Y)
    assert [doc.column(i).name for i in doc.series[0].columns] == ["Time", "Abs"]
    sparse = table(run=np.where(T == 0, LABELS, ""), t=T, y=Y)
    filled = configured(rows.fill_down(sparse, 0), "--by", "run")
    assert slopes(filled) == pytest.approx([line.slope for line in LINES])


def test_rows_are_not_averaged_by_the_very_column_that_is_averaged():
    doc = configured("m,z\n1,0\n1,1\n2,0\n2,1\n", "--column=F=2*m", "--x=F", "--y=m")
    with pytest.raises(Problem, match="nothing to average"):
        add_table_of_means(doc, doc.series[0].id)


def test_a_result_across_runs_that_share_readings_says_why_it_has_no_uncertainty():
    content = "t,A1,A2,blank\n0,.1,.12,.01\n1,.2,.31,.02\n2,.31,.5,.01\n3,.4,.72,.02\n"
    options = "--column=y=A1-blank", "--x=t", "--y=y", "--runs", "--result=d=slope-slope_A1"
    assert "d is given no uncertainty" in result(configured(content, *options))


@pytest.mark.parametrize("y", ["V1", "V"])
def test_a_row_that_the_command_line_leaves_out_is_left_out_of_every_run(y):
    doc = table(t=[0, 1, 2, 3], V1=[0, 1, 2, 3.1], V2=[0, 2, 4, 6.1])
    runs = analysed(configured(doc, "--runs", f"--y={y}", "--exclude=2")).series
    assert [one.fitted.rows.tolist() for one in runs] == [[0, 2, 3]] * 2
