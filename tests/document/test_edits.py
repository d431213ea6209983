"""Every edit, in any order. None changes a number that it is not about, or leaves one stale."""

import inspect
import pkgutil
import re
from importlib import import_module
from random import Random

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import oracle
from projects import beside, calibration, cooling, in_tables, rates, spring, starter
from slopewise.analysis.analysis import analyse
from slopewise.analysis.editing.apply_edit import edited
from slopewise.document import edits
from slopewise.document.cells.cells import Cells
from slopewise.document.cells.in_unit import InUnit
from slopewise.document.edits import (
    columns,
    constants,
    deriving,
    figure,
    filling,
    graphs,
    merging,
    pasting,
    rows,
    runs,
    starters,
    tables,
    unknowns,
    values,
)
from slopewise.document.edits import series as series_edits
from slopewise.document.edits.pasting import takes_any_table
from slopewise.document.model import models
from slopewise.document.model.checks import check_document
from slopewise.document.model.column import Digits
from slopewise.document.model.constants import parse_constant
from slopewise.document.model.document import Conventions, Document
from slopewise.document.model.graph import Note
from slopewise.document.model.look import Look
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import XRange
from slopewise.document.model.values import ReadOff, Result
from slopewise.document.names.needs import in_row_order
from slopewise.document.suggest.placing import PastedCells
from slopewise.document.suggest.runs import runs_in_tables, runs_side_by_side
from slopewise.document.suggest.starters import waiting_tables
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.maths.formulas.formula import spell
from slopewise.structs import replace
from support import FIVE, configured, document, project_bytes, table

NAMES = ["a", "cold", "T", "x", "two words", "slope", "d", "u(L)", "2", "r", "A", "k", "s"]
TEXTS = ["", "7", "3.5", "1", "OVER", "4 kHz", "12 mm", "5:30", "26:00", "04/05/2024"]
LABS = [
    (cooling, spring),
    (rates, spring),
    (beside, rates),
    (in_tables, calibration),
    (spring, spring),
    (lambda: configured("t,a,b\n0,1,5\n1,2.1,4\n2,2.9,2\n", "--y=a", "--y=b"), starter),
    (starter, beside),
    (Document, lambda: document("a,b,c\n,4,\n,5,\n,7,\n")),
    (lambda: document("t,y1,y2\n0,1,2\n1,2,4.1\n2,3.1,6\n"), calibration),
]


def numbers(analysis):
    """Every number on show, under a key that says what it is a number of."""
    found = {}
    for variable in (one for variables in analysis.tables.values() for one in variables):
        found["column", variable.column.id] = sorted(variable.numbers[variable.known])

    def figures(quantities):
        return [n for q in quantities for n in (q.value, q.quoted_uncertainty or 0)]

    for outcome in (one for each in analysis.runs.values() for one in each):
        where = outcome.fitted.id, outcome.fitted.run.id
        found["fit", *where] = figures(outcome.parameters)
        for asked, read in zip(outcome.read_offs, outcome.read_values, strict=False):
            if not isinstance(read, Problem):
                found["value", *where, asked.id] = figures(one.found for one in read)
        for asked, answer in zip(outcome.results, outcome.answers, strict=False):
            if not isinstance(answer, Problem):
                found["value", *where, asked.id] = figures([answer.quantity])
    return found


class Choices:
    """Random parts of one document, for an edit to be about."""

    def __init__(self, analysis, random):
        self.analysis, self.doc, self.pick = analysis, analysis.document, random.choice
        doc = self.doc
        self.series = self.pick(doc.series)
        self.table = doc.table(self.pick(doc.tables_read_by(self.series)))
        self.column = self.pick(self.table.columns)
        self.typed = self.pick(self.table.measured or [c for c in doc.columns if c.is_entered])
        self.plotted = self.pick(doc.table(self.series.table).columns)
        self.graph = doc.graph(self.series.graph)
        self.name, self.text = self.pick(NAMES), self.pick(TEXTS)
        self.row = random.randrange(max(1, self.table.row_count))
        self.rows = Rows(((self.row, self.row + self.pick([1, 2])),))
        self.run = self.pick([NO_RUN, *doc.run_labels(self.series)])
        self.other = self.pick([cooling, spring, rates, beside, in_tables])

    def some(self, things):
        if not (things := list(things)):
            raise Problem("There is nothing of that kind.")
        return self.pick(things)

    def found_runs(self):
        found = self.pick([runs_side_by_side, runs_in_tables])(self.doc, self.series)
        return found[self.pick([0, 0, 1]) :]

    def same_readings_reordered(self):
        plain = [c for c in self.table.measured if c.cells.is_plain and c.cells.filled.any()]
        plain = [c for c in plain if c.measured.scale == InUnit(c.unit) and "(" not in c.name][::-1]
        block = PastedCells([c.cells for c in plain], [c.name for c in plain])
        return self.table.id, 0, self.table.columns.index(self.some(plain[:1])), block

    def curve(self):
        return self.some(one for one in self.doc.series if isinstance(one.model, models.Nonlinear))

    def empty_table(self):
        return self.some(
            t for t in self.doc.tables if takes_any_table(self.doc, t.id, spring().tables[0])
        )

    def renamed_result(self):
        old = self.some(self.doc.results)
        return old.series, replace(old, name=self.name), old.name


# For each edit, its arguments. These may change no number that there was before.
HARMLESS = {
    columns.insert_column: lambda c: (c.table.id, c.pick([0, 1, None]), c.name),
    columns.add_calculated: lambda c: (c.table.id, c.name, f"2[1]*{spell(c.column.name)}"),
    columns.set_digits: lambda c: (c.column.id, Digits(2)),
    columns.rename_column: lambda c: (c.column.id, c.name, c.column.unit),
    columns.name_columns: lambda c: (
        c.table.id,
        {
            one.id: (name, one.unit)
            for one, name in zip(c.table.columns, c.table.names[::-1], strict=True)
        },
    ),
    columns.move_column: lambda c: (c.column.id, c.pick([0, 1, 2])),
    constants.set_constants: lambda c: (
        c.pick([c.doc.constants[1:], [*c.doc.constants, parse_constant(f"{c.name} = 3")]]),
    ),
    constants.add_physical: lambda c: ("h*N_A", []),
    constants.pick_constant: lambda c: (c.some(c.doc.constants).name,),
    deriving.add_table_of_fits: lambda c: (c.series.id,),
    deriving.add_table_of_means: lambda c: (c.series.id,),
    figure.set_lettering: lambda c: (c.graph.id, replace(c.graph.lettering, title=c.name)),
    figure.put_note: lambda c: (c.graph.id, 0, Note(c.text)),
    figure.set_report: lambda c: (replace(c.doc.report, title=c.name),),
    figure.set_look: lambda c: (c.series.id, Look("star")),
    graphs.add_next_series: lambda c: (c.series.id,),
    graphs.add_graph: lambda c: (c.table.id,),
    graphs.duplicate_graph: lambda c: (c.graph.id,),
    graphs.rename_graph: lambda c: (c.graph.id, c.name),
    graphs.remove_graph: lambda c: (c.graph.id,),
    graphs.toggle_layer: lambda c: (c.graph.id, "line"),
    graphs.set_limits: lambda c: (c.graph.id, (0, 5), (None, 9)),
    graphs.set_graph: lambda c: (replace(c.graph, band=True, compares_all=True),),
    merging.add_project: lambda c: (c.other(),),
    merging.add_as_series: lambda c: (c.other(), c.series.id),
    pasting.paste: Choices.same_readings_reordered,
    rows.insert_rows: lambda c: (c.table.id, c.row, 2),
    rows.sort_rows: lambda c: (c.column.id, c.analysis.tables[c.table.id][c.column.id].numbers),
    series_edits.toggle_line: lambda c: (c.series.id, "pairwise"),
    series_edits.fit_second_range: lambda c: (c.series.id, XRange(c.series.x[0], "", "30")),
    series_edits.add_series: lambda c: (series_edits.bare_copy(replace(c.series, name="")),),
    series_edits.rename_series: lambda c: (c.series.id, c.pick([c.name, ""])),
    series_edits.remove_series: lambda c: (c.series.id,),
    starters.set_instructions: lambda c: (c.name, c.text),
    tables.add_table: lambda c: (),
    tables.duplicate_table: lambda c: (c.table.id,),
    tables.rename_table: lambda c: (c.table.id, c.name),
    unknowns.add_unknowns: lambda c: (c.series.id,),
    values.put_result: lambda c: c.pick(
        [c.renamed_result, lambda: (c.series.id, Result(c.name, "2[1]*slope"))]
    )(),
    values.add_read_offs: lambda c: (c.series.id, [ReadOff(c.pick("xy"), "3")]),
    values.change_read_off: lambda c: (replace(c.some(c.doc.read_offs), name=c.name),),
    values.remove_value: lambda c: (c.some(c.doc.values).id,),
}
# These take things away. They may change only what is worked out from a table of runs or of fits.
REMOVING = {
    columns.remove_columns: lambda c: ([c.column.id],),
    tables.remove_table: lambda c: (c.table.id,),
}
# These may change the numbers of the table or the series that they are about, and what uses those.
ABOUT_A_TABLE = {
    columns.set_formula: lambda c: (
        c.some(x for x in c.table.columns if x.formula).id,
        f"{spell(c.typed.name)}/2",
    ),
    columns.set_uncertainty: lambda c: (c.column.id, c.pick(["0.3", "2%", "", "what"])),
    columns.set_unit: lambda c: (c.column.id, c.pick(["Hz", "mm", "min"])),
    columns.type_unit: lambda c: (c.column.id, c.pick(["min:s", "kg", ""])),
    columns.set_date_order: lambda c: (c.some(c.table.measured).id, "mdy"),
    columns.promote_first_row: lambda c: (c.table.id,),
    rows.put_cells: lambda c: (c.row, {c.some(c.table.measured).id: Cells.read([c.text])}),
    rows.clear_cells: lambda c: ({c.column.id: c.rows},),
    rows.fill_down: lambda c: (c.column.id,),
    rows.remove_rows: lambda c: (c.table.id, c.rows),
    starters.empty_table: lambda c: (c.table.id,),
    graphs.plot_column: lambda c: (
        c.series.id,
        c.column.id,
        c.pick(["auto", "x", "y", "curve", "new graph"]),
    ),
    runs.split_series: lambda c: (c.series.id, c.plotted.id),
    runs.avoiding_column: lambda c: (c.series.id, c.plotted.id),
    runs.fit_together: lambda c: (c.series.id,),
    runs.fit_runs: lambda c: (c.series.id, c.found_runs()),
    series_edits.choose_columns: lambda c: (c.series.id, c.series.x, c.plotted.id),
    series_edits.swap_axes: lambda c: (c.series.id,),
    series_edits.choose_table: lambda c: (c.series.id, c.pick(c.doc.tables).id),
    series_edits.choose_model: lambda c: (
        c.series.id,
        c.pick(
            [
                models.LINE,
                models.Polynomial(2),
                models.Mean(),
                models.NoModel(),
                models.Custom("a*x + k"),
            ]
        ),
    ),
    series_edits.show_lone_column: lambda c: (c.series.id,),
    series_edits.set_bins: lambda c: (c.series.id, 2.0, None),
    series_edits.choose_distribution: lambda c: (c.series.id, models.Histogram("normal")),
    series_edits.set_weighting: lambda c: (c.series.id, c.pick(["off", "on"])),
    series_edits.toggle_rows: lambda c: (c.series.id, c.rows, c.run),
    series_edits.put_rows_back: lambda c: (c.series.id, c.run),
    series_edits.fit_range: lambda c: (
        c.series.id,
        XRange(c.series.x[0], "1", c.pick(["", "30"])),
        c.run,
    ),
}
# These may change anything.
SWEEPING = {
    constants.set_conventions: lambda c: (
        Conventions(propagation=c.pick(["linear", "quadrature"])),
    ),
    filling.fill: lambda c: (waiting_tables(c.doc) or c.some([]), c.other(), {}),
    pasting.fill_table: lambda c: (c.empty_table().id, document(FIVE)),
    series_edits.set_origin: lambda c: (c.curve().id, "zero"),
    starters.without_readings: lambda c: (),
}
EDITS = HARMLESS | REMOVING | ABOUT_A_TABLE | SWEEPING
BY_NAME = {edit.__name__: edit for edit in EDITS}


def within_reach(doc, table_ids):
    """The ids of the columns and series that may depend on these tables, generously reckoned."""
    reached, size = set(table_ids), 0
    formulas = {t.id: " ".join(c.formula + c.uncertainty for c in t.columns) for t in doc.tables}
    while size != len(reached):
        size = len(reached)
        series = [one for one in doc.series if one.table in reached]
        for one in doc.tables:
            sources = {one.source_series, *(run.table for run in one.column_sets)}
            if sources & {*reached, *(s.id for s in series)} or re.search(r"_\d", formulas[one.id]):
                reached.add(one.id)
            if one.id in reached:
                reached.update(run.table for run in one.column_sets)
    found = {c.id for one in doc.tables if one.id in reached for c in one.columns}
    return found | {one.id for one in doc.series if one.table in reached}


def is_named_elsewhere(doc, key):
    return key[0] == "value" and key[3] in {
        r.id for r in doc.results if re.search("[_ ]", r.formula)
    }


def try_edit(analysis, edit, random):
    """The analysis after an edit, once it has been checked. None if the edit is refused."""
    before, choices = analysis.document, Choices(analysis, random)
    keywords = {"descending": random.random() < 0.5} if edit is rows.sort_rows else {}

    def make(doc):
        found = edit(doc, *arguments, **keywords)
        return found if isinstance(found, Document) else found.document

    try:
        arguments = EDITS[edit](choices)
        after = edited(before, make, analysis)
    except Problem:
        return None
    check_document(after)
    now = analyse(after, analysis)
    old, new = numbers(analysis), numbers(now)
    assert new == numbers(analyse(after)), "Something that was reused is stale."
    assert new == numbers(analyse(decode_project(project_bytes(after)))), "Saving changes it."
    oracle.check(now)
    for series in before.series:
        for run in before.table(series.table).column_sets:
            same = [r for t in after.tables for r in t.column_sets if r.id == run.id]
            assert all(
                r.label == run.label
                and r.sources.get(series.y) in (None, run.sources.get(series.y))
                for r in same
            )
    free = set(old) if edit in SWEEPING else set()
    if edit in ABOUT_A_TABLE or edit in REMOVING or _reorders(before, edit, choices):
        tables_in_reach = [choices.table.id, choices.series.table]
        reach = within_reach(before, tables_in_reach)
        free = {key for key in old if key[1] in reach or is_named_elsewhere(before, key)}
    if edit in REMOVING and len(before.series) > 1 and not any(t.is_derived for t in before.tables):
        free = set()
    if edit is constants.set_constants:  # a new one takes the place of a model's parameter
        typed = {one.id for one in before.series if isinstance(one.model, models.Custom)}
        free = set(old) if typed else set()
    for key in old.keys() - free:
        is_removed = key[-1] not in after.ids or key[1] not in after.ids
        if key in new or not (is_removed or key[0] == "fit"):
            assert new.get(key) == pytest.approx(old[key], rel=1e-6, abs=1e-9), key
    return now


def _reorders(doc, edit, choices):
    """The window asks before it sorts a table whose formulas follow the order of the rows."""
    return edit is rows.sort_rows and bool(in_row_order(doc, choices.table.id))


def started(labs):
    return analyse(merging.add_project(*(lab() for lab in labs)))


class Edits(RuleBasedStateMachine):
    @initialize(labs=st.sampled_from(LABS))
    def start(self, labs):
        self.analysis = started(labs)

    @rule(name=st.sampled_from(sorted(BY_NAME)), seed=st.integers(0, 10**6))
    def edit(self, name, seed):
        if len(self.analysis.document.series) < 14:
            self.analysis = try_edit(self.analysis, BY_NAME[name], Random(seed)) or self.analysis


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=settings().max_examples // 3, stateful_step_count=20, phases=[Phase.generate]
)


def every_edit():
    for module in pkgutil.iter_modules(edits.__path__, f"{edits.__name__}."):
        for name, function in inspect.getmembers(import_module(module.name), inspect.isfunction):
            gives = inspect.signature(function).return_annotation
            is_own = function.__module__ == module.name and not name.startswith("_")
            if is_own and (
                gives is Document or "document" in getattr(gives, "__struct_fields__", ())
            ):
                yield function


def test_no_edit_is_missing_here_or_skips_the_upkeep():
    assert {edit.__name__ for edit in every_edit()} == BY_NAME.keys()
    for edit in every_edit():
        assert hasattr(edit, "__wrapped__") or "kept_up(" in inspect.getsource(edit), edit.__name__


@pytest.fixture(scope="module")
def labs():
    return [started(pair) for pair in LABS]


@pytest.mark.parametrize("name", BY_NAME)
def test_each_edit_is_really_made_and_checked(name, labs):
    made = 0
    for seed in range(200):
        made += try_edit(labs[seed % len(labs)], BY_NAME[name], Random(seed)) is not None
        if made == 4:
            return
    pytest.fail(f"It was made only {made} times.")


def test_the_oracle_refits_every_run(labs):
    assert [oracle.check(analysis) for analysis in labs[1:4]] == [8, 11, 3]


def test_both_projects_give_their_own_numbers_once_they_are_one():
    def figures(doc):
        return [value for key, value in numbers(analyse(doc)).items() if key[0] != "column"]

    assert all(figures(cooling()) + figures(spring()))
    merged = merging.add_project(cooling(), spring())
    assert figures(merged) == figures(cooling()) + figures(spring())
    assert [(c.name, c.text) for c in merged.constants] == [("d", "2±0.1"), ("d_2", "7")]
    twice = merging.add_project(spring(), spring())
    assert (len(twice.constants), figures(twice)) == (1, 2 * figures(spring()))


def test_a_table_of_fits_stays_a_table_when_its_fits_go():
    doc = configured(table(S=[1, 1, 2, 2], t=[0, 1, 0, 1], A=[0, 1, 0, 2]), "--x=t", "--by=S")
    doc = deriving.add_table_of_fits(doc, doc.series[0].id)
    doc = series_edits.choose_table(doc, doc.series[1].id, doc.tables[0].id)
    doc = series_edits.choose_model(doc, doc.series[0].id, models.NoModel())
    assert decode_project(project_bytes(doc)) == doc
