"""Every edit, in any order: it changes no number that does not depend on it."""

import re

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.cells import Cells
from slopewise.document.edits import (
    columns,
    constants,
    deriving,
    graphs,
    merging,
    pasting,
    rows,
    runs,
    tables,
)
from slopewise.document.edits import series as series_edits
from slopewise.document.edits.filling import fill
from slopewise.document.edits.starters import without_readings
from slopewise.document.edits.unknowns import add_unknowns
from slopewise.document.edits.values import add_read_offs, change_read_off, put_result, remove_value
from slopewise.document.model import models
from slopewise.document.model.checks import check_document
from slopewise.document.model.constants import parse_constant
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import XRange
from slopewise.document.model.values import ReadOff, Result
from slopewise.document.suggest.placing import PastedCells
from slopewise.document.suggest.runs import runs_in_tables, runs_side_by_side
from slopewise.document.suggest.starters import waiting_tables
from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from slopewise.maths.formulas.formula import spell
from slopewise.structs import replace
from support import configured, project_bytes, table

COOLING = """clock,T (K),f,lap
21:00,350,2 kHz,0:00
22:30,341.5,900 Hz,2:00
23:59,330,1.5 kHz,4:10
01:15,333,3 kHz,8:00
03:00,318,700 Hz,12:30
09:00,301,1.1 kHz,16:00
"""
SPRING = """m (g),L (cm),day
10,5.2,13/01/2024
20,7.9,01/02/2024
30,9.1,03/02/2024
40,13.3,02/03/2024
50,14.2,05/03/2024
"""


def cooling():
    options = "--constant=d=2±0.1", "--column=z=T*d", "--x=clock", "--y=z", "--y=f", "--at-x=23:00"
    return configured(COOLING, *options, "--result=q=slope_2*reading_1*d", "--uy=2%")


def spring():
    options = "--constant=d=7", "--column=w=L/d", "--x=m", "--y=w", "--x-range=15:", "--exclude=3"
    return configured(
        SPRING, *options, "--at-x=25", "--result=r=reading_1*d", "--result=p=r*slope_1"
    )


def rates():
    """Split into runs, with a table of their fits, a table of means, and a fit in a column."""
    random = np.random.default_rng(0)
    run, t = np.repeat([1, 2, 4], 6), np.tile([0, 0, 1, 1, 2, 2], 3)
    signal = random.normal(run * t, 0.1).round(2)
    options = "--column=net=A - mean(A where t = 0)", "--column=miss=net - y_at(t)"
    doc = configured(table(S=run, t=t, A=signal), *options, "--x=t", "--y=net", "--by=S")
    series_id = doc.series[0].id
    doc = put_result(doc, series_id, Result("v", "slope + sd(miss)"))
    return deriving.add_table_of_means(deriving.add_table_of_fits(doc, series_id), series_id)


def beside():
    doc = table(t=[0, 1, 2, 3], y1=[0, 1.1, 1.9, 3.2], y2=[0, 2.1, 4.2, 5.9], y3=[1, 4, 6.8, 10])
    doc = configured(doc, "--column=e=y1/max(y1)", "--y=e", "--runs")
    doc = deriving.add_table_of_fits(doc, doc.series[0].id)
    return rows.put_cells(doc, 0, {doc.series[1].x[0]: Cells.read(["1", "2", "5"])})


def following_a_fit(doc):
    """The keys of all that comes from any fit or any run, in the tables that have such things."""
    tables = [t for t in doc.tables if t.is_derived or t.split]
    tables += [t for t in doc.tables if any(column.fit_used for column in t.columns)]
    series = [one for one in doc.series if one.by_run or doc.table(one.table) in tables]
    keys = [(kind, one.id) for one in series for kind in ("fit", "reading", "results")]
    return keys + [("column", c.id) for t in tables for c in t.columns if not c.is_entered]


def numbers(analysis):
    """Every number on show, under a key that names what it is a number of."""
    found = {}
    for variables in analysis.tables.values():
        for variable in variables:
            found["column", variable.column.id] = sorted(
                variable.numbers[~np.isnan(variable.numbers)]
            )
    for outcome in (one for each in analysis.runs.values() for one in each):
        series_id, run = outcome.fitted.id, outcome.fitted.run.id
        found["fit", series_id, run] = [
            n for p in outcome.parameters for n in (p.value, p.uncertainty or 0)
        ]
        for asked, read in zip(outcome.read_offs, outcome.read_values, strict=False):
            found["reading", series_id, run, asked.number] = (
                [] if isinstance(read, Problem) else [r.found.value for r in read]
            )
        answers = [a.quantity for a in outcome.answers if not isinstance(a, Problem)]
        found["results", series_id, run] = [
            n for q in answers for n in (q.value, q.uncertainty or 0)
        ]
    return found


picks = st.integers(0, 10_000)
names = st.sampled_from(["a", "cold", "T", "x", "two words", "slope", "d", "u(L)", "2", "r"])
texts = st.sampled_from(["", "7", "3.5", "OVER", "4 kHz", "12 mm", "5:30", "26:00", "04/05/2024"])


def pick(things, number):
    things = list(things)
    return things[number % len(things)]


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.doc = self.analysis = None

    @initialize(projects=st.sampled_from([(cooling, spring), (rates, spring), (beside, rates)]))
    def start(self, projects):
        self.doc = merging.add_project(*(project() for project in projects))
        self.analysis = analyse(self.doc)

    def apply(self, edit, *arguments, free=(), **keywords):
        """Only numbers whose keys start with one of `free` may differ afterwards."""
        try:
            after = edit(self.doc, *arguments, **keywords)
        except Problem:
            return
        free = [*free, *following_a_fit(self.doc), *following_a_fit(after)] if free else ()
        before, self.doc = numbers(self.analysis), after
        self.analysis = analyse(after, earlier=self.analysis)
        for key, value in numbers(self.analysis).items():
            if key in before and not any(key[: len(start)] == start for start in free):
                assert value == pytest.approx(before[key], rel=1e-6, abs=1e-9), key

    def following(self, series):
        """The keys that may depend on the fits of these series."""
        keys = [(kind, one.id) for one in series for kind in ("fit", "reading", "results")]
        shared = [
            one
            for one in self.doc.series
            if any(re.search("_|cold|two|a", r.formula) for r in self.doc.results_of(one.id))
        ]
        return keys + [("results", one.id) for one in shared if series]

    def downstream(self, changed):
        """The keys that may depend on these columns of one table."""
        table, ids = self.doc.table_of(changed[0].id), {column.id for column in changed}
        for _ in table.columns:
            used = [self.doc.column(i).name for i in ids]
            ids |= {
                c.id for c in table.columns if any(n in c.formula + c.uncertainty for n in used)
            }
        series = [one for one in self.doc.series if ids & set(one.columns)]
        return [("column", i) for i in ids] + self.following(series)

    def typed_values(self):
        """What each text in each column is read as."""
        return {
            (column.id, text, value)
            for column in self.doc.columns
            if column.is_entered
            for text, value in zip(column.cells.text, column.values.numbers, strict=True)
            if not np.isnan(value)
        }

    @invariant()
    def nothing_is_stale_or_unsound(self):
        check_document(self.doc)
        assert numbers(self.analysis) == numbers(analyse(self.doc))

    @rule()
    def save_and_open(self):
        self.apply(lambda doc: decode_project(project_bytes(doc)))

    @rule(n=picks)
    def empty_it_and_fill_it_again(self, n):
        def again(doc):
            starter = without_readings(doc)
            source = pick([doc, doc, spring(), rates(), beside()], n)
            return fill(starter, waiting_tables(starter), source, {}).document

        self.apply(again if n % 3 else without_readings, free=[()])

    @rule(n=picks, descending=st.booleans())
    def sort(self, n, descending):
        column, before = pick(self.doc.columns, n), self.typed_values()
        keys = self.analysis.tables[self.doc.table_of(column.id).id][column.id].numbers
        self.apply(rows.sort_rows, column.id, keys, descending=descending)
        assert self.typed_values() == before

    @rule(n=picks, row=st.integers(0, 6), text=texts)
    def type(self, n, row, text):
        column = pick([column for column in self.doc.columns if column.is_entered], n)
        others = np.delete(column.values.numbers, slice(row, row + 1))
        self.apply(
            rows.put_cells, row, {column.id: Cells.read([text])}, free=self.downstream([column])
        )
        now = np.delete(self.doc.column(column.id).values.numbers, slice(row, row + 1))
        for at in np.flatnonzero(~np.isnan(others)):
            assert now[at] == others[at]

    @rule(n=picks, start=st.integers(0, 4), count=st.integers(1, 3), whole_rows=st.booleans())
    def remove_cells(self, n, start, count, whole_rows):
        column, before = pick(self.doc.columns, n), self.typed_values()
        table, gone = self.doc.table_of(column.id), Rows(((start, start + count),))
        if whole_rows:
            self.apply(rows.remove_rows, table.id, gone, free=self.downstream(table.columns))
        else:
            self.apply(rows.clear_cells, {column.id: gone}, free=self.downstream([column]))
        assert self.typed_values() <= before

    @rule(n=picks)
    def paste_the_same_readings_in_another_order(self, n):
        table = pick(self.doc.tables, n)
        plain = [
            column
            for column in table.measured
            if column.cells.is_plain and column.cells.filled.any()
        ]
        plain = [
            c
            for c in plain
            if c.measured.scale == type(c.measured.scale)(c.unit) and "(" not in c.name
        ][::-1]
        if plain:
            block = PastedCells([c.cells for c in plain], [c.name for c in plain])
            self.apply(
                lambda doc: (
                    pasting.paste(doc, table.id, 0, table.columns.index(plain[0]), block).document
                )
            )

    @rule(n=picks, m=picks, name=names)
    def rearrange_or_rename(self, n, m, name):
        doc = self.doc
        column, series, table = pick(doc.columns, n), pick(doc.series, n), pick(doc.tables, n)
        edits = [
            (columns.rename_column, column.id, name, column.unit),
            (columns.move_column, column.id, m % 4),
            (columns.insert_column, table.id, m % 3),
            (columns.add_calculated, table.id, name, f"2[1]*{spell(table.names[0])}"),
            (rows.insert_rows, table.id, m % (table.row_count + 1), 2),
            (series_edits.rename_series, series.id, name),
            (series_edits.rename_series, series.id, ""),
            (series_edits.toggle_line, series.id, "pairwise"),
            (tables.rename_table, table.id, name),
            (graphs.rename_graph, series.graph, name),
            (graphs.toggle_layer, series.graph, "line"),
            (graphs.set_limits, series.graph, (0, 5), (None, 9)),
            *((change_read_off, replace(r, name=name)) for r in doc.read_offs),
            *(
                (put_result, series.id, replace(r, name=name), r.name)
                for r in doc.results_of(series.id)
            ),
        ]
        self.apply(*pick(edits, m))

    @rule(n=picks, m=picks)
    def add(self, n, m):
        series = pick(self.doc.series, n)
        edits = [
            (graphs.add_next_series, series.id),
            (graphs.add_graph, series.table),
            (graphs.duplicate_graph, series.graph),
            (tables.add_table,),
            (tables.duplicate_table, series.table),
            (merging.add_project, pick([cooling, spring], n)()),
            (merging.add_as_series, pick([cooling, spring], n)(), series.id),
            (merging.add_project, pick([rates, beside], n)()),
            (deriving.add_table_of_fits, series.id),
            (deriving.add_table_of_means, series.id),
            (add_unknowns, series.id),
            (add_read_offs, series.id, [ReadOff("x", "3")]),
            (series_edits.fit_second_range, series.id, XRange(series.x[0], "", "30")),
            (constants.set_constants, [*self.doc.constants, parse_constant("spare = 3")]),
        ]
        if len(self.doc.series) < 11:
            self.apply(*pick(edits, m))

    @rule(n=picks, m=picks)
    def remove(self, n, m):
        series = pick(self.doc.series, n)
        edits = [
            (series_edits.remove_series, series.id),
            (graphs.remove_graph, series.graph),
            (tables.remove_table, series.table),
            (constants.set_constants, self.doc.constants[1:]),
            *((remove_value, r.id) for r in self.doc.read_offs_of(series.id)),
        ]
        self.apply(*pick(edits, m))

    @rule(n=picks, m=picks)
    def change_a_column(self, n, m):
        column = pick(self.doc.columns, n)
        edits = [
            (columns.remove_columns, [column.id]),
            (columns.set_uncertainty, column.id, "0.3"),
            (columns.set_unit, column.id, "Hz"),
        ]
        self.apply(*pick(edits, m), free=self.downstream([column]))

    @rule(n=picks, m=picks)
    def change_a_fit(self, n, m):
        series = pick(self.doc.series, n)
        edits = [
            (series_edits.choose_model, series.id, models.Polynomial(2)),
            (series_edits.choose_model, series.id, models.LINE),
            (series_edits.swap_axes, series.id),
            (series_edits.choose_table, series.id, pick(self.doc.tables, m).id),
            (series_edits.toggle_rows, series.id, Rows(((1, 2),))),
            (series_edits.choose_model, series.id, pick([models.Mean(), models.NoModel()], n)),
            (runs.split_series, series.id, pick(self.doc.table(series.table).columns, m).id),
            (runs.fit_runs, series.id, runs_side_by_side(self.doc, series)),
            (runs.fit_runs, series.id, runs_in_tables(self.doc, series)),
            (series_edits.put_rows_back, series.id),
            (series_edits.set_weighting, series.id, "off"),
            (series_edits.fit_range, series.id, XRange(series.x[0], "1", "")),
            (put_result, series.id, Result("twice", "2[1]*slope")),
            *((remove_value, r.id) for r in self.doc.results_of(series.id)),
        ]
        self.apply(*pick(edits, m), free=self.following([series]))


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=settings().max_examples // 4, stateful_step_count=20, phases=[Phase.generate]
)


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
