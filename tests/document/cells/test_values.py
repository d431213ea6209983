from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.cells.cells import Cells
from slopewise.document.edits.rows import sort_rows
from slopewise.document.suggest.entry import require_date_order
from slopewise.errors import Question
from support import document, names, numbers


def column(*cells, heading="a", **options):
    rows = "".join(f"{cell};{i}\n" for i, cell in enumerate(cells))
    return document(f"{heading};b\n{rows}", **options)


@pytest.mark.parametrize(
    ("cells", "heading", "expected", "unit"),
    [
        (["900 Hz", "1.1 kHz", "2 kHz"], "f", [900, 1100, 2000], "Hz"),
        (["900 Hz", "2"], "f (kHz)", [0.9, 2], "kHz"),
        (["800", "900", "2 kHz"], "f", [800, 900, None], ""),
        (["800", "900", "2 kHz"], "f (Hz)", [800, 900, 2000], "Hz"),
        (["1", "2 m", "3 kg"], "d (cm)", [1, 200, None], "cm"),
        (["20", "300 K", "22C"], "T (°C)", [20, None, 22], "°C"),
        (["-3", "-2", "0 ㏈"], "gain", [-3, -2, 0], "dB"),
        (["12%", "15 %"], "p", [12, 15], "%"),
        (["3 drops", "4 drops", "5 drops"], "v", [3, 4, 5], "drops"),
        (["470", "1k", "2.2k"], "R", [470, 1000, 2200], ""),
        (["470", "1k"], "R (Ω)", [470, 1000], "Ω"),
        (["100", "470", "1M"], "R", [100, 470, None], ""),
        (["1.2 cm", "2.5", "3.6"], "x", [1.2, 2.5, 3.6], "cm"),
        (["1 kHz", "900", "800"], "f", [None, 900, 800], ""),
        (["9", "1O", "11"], "v", [9, None, 11], ""),
    ],
)
def test_units_in_cells(cells, heading, expected, unit):
    doc = column(*cells, heading=heading)
    assert numbers(doc)[0] == expected
    assert names(doc)[0][1] == unit


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["15:29:42", "15:29:44.5", "15:31:00"], [0, 2.5, 78]),
        (["23:59:58", "00:00:01", "00:00:04"], [0, 3, 6]),
        (["00:00:04", "00:00:01", "23:59:58"], [6, 3, 0]),
        (["11:59:00 AM", "12:01:00 PM", "1:00:00 pm"], [0, 120, 3660]),
        (["0:30", "1:00", "1:30.5"], [30, 60, 90.5]),
        (["00:00:05", "00:01:10"], [5, 70]),
        (["59:30", "1:00:05"], [3570, 3605]),
        (["14:05", "14:10", "15:00"], [0, 300, 3300]),
        (["12:30:00", "12:45:00", "1:00:00"], [0, 900, 1800]),
        (["12:30", "12:45", "1:00", "1:15"], [0, 900, 1800, 2700]),
        (["2:10.5", "1:05", "34.1"], [130.5, 65, 34.1]),
        (["0", "20", "40", "1:00", "5:00", "20:00"], [0, 20, 40, 60, 300, 1200]),
        (["58", "1:02"], [58, 62]),
        (["0", "0:30", "1", "1:30", "2", "2:30"], [0, 30, None, 90, None, 150]),
        (["3", "2:30", "2", "1:30"], [None, 150, None, 90]),
        (["14:22:11:100", "14:22:11:350"], [0, 0.25]),
        (["28 Feb", "3 Mar"], [None, None]),
        (["23:50", "00:10"], [0, 1200]),
        (["2024-02-28T23:00:00Z", "2024-03-01T00:00:00+01:00"], [0, 86400]),
        (["31/01/2024 10:00", "01/02/2024 10:00"], [0, 86400]),
        (["01/31/2024 10:00", "02/01/2024 10:00"], [0, 86400]),
        (["01/02/2024 10:00", "01/02/2024 10:01"], [0, 60]),
        (["28 Feb 2023", "1 Mar 2023"], [0, 86400]),
    ],
)
def test_times_are_elapsed_seconds(cells, seconds):
    doc = column(*cells)
    assert numbers(doc)[0] == seconds
    assert names(doc)[0][1] == "s"


def test_the_unit_says_what_two_fields_mean():
    assert numbers(column("14:05", "14:10", heading="t (min:s)"))[0] == [845, 850]
    assert numbers(column("0:30", "1:30", heading="t (h)"))[0] == [1800, 5400]


def test_day_and_month_are_never_guessed():
    cells = "01/02/2024", "02/02/2024"
    assert numbers(column(*cells))[0] == [None, None]
    with pytest.raises(Question, match="day or the month"):
        require_date_order(column(*cells).tables[0].columns)
    assert numbers(column(*cells, dates="dmy"))[0] == [0, 86400]
    assert numbers(column(*cells, dates="mdy"))[0] == [0, 31 * 86400]


def test_sorting_keeps_times_on_their_side_of_midnight():
    doc = document("t,T\n23:59:00,3\n00:00:00,1\n00:01:00,9\n")
    ordered = sort_rows(doc, 1, doc.tables[0].columns[1].values.numbers, descending=False)
    assert numbers(ordered) == [[60, 0, 120], [1, 3, 9]]


@given(
    st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1)), min_size=1, max_size=4),
    st.data(),
)
def test_many_cells_are_read_as_each_one_is(moments, data):
    spellings = ["%Y-%m-%d %H:%M:%S", "%d.%m.%y %I:%M:%S.%f %p", "%H:%M", "%d %b %Y", "%M:%S,%f"]
    spellings += ["%Y-%m-%dT%H:%M:%S-03:30", "%H:%M:%S", "%Y/%m/%d %H:%M+0100", "%H:7%w", "%S V"]
    spellings += ["%S.%feV", "-%d,%f kHz", "%S%%"]
    formats = data.draw(st.lists(st.sampled_from(spellings), min_size=1, max_size=3))
    steps = [timedelta(seconds=4567.891 * step) for step in range(120)]
    texts = [(one + step).strftime(f) for one in moments for f in formats for step in steps]
    texts += data.draw(st.sampled_from([[], ["t"], [""]]))
    cells = Cells.read(texts)
    for row, text in enumerate(texts):
        alone = Cells.read([text])
        assert np.array_equal(cells.numbers[row], alone.numbers[0], equal_nan=True)
        assert cells.suffixes[cells.codes[row]] == alone.suffixes[alone.codes[0]]


@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.sampled_from(["1", "1.0", "", "x", "2 V"])), max_size=8
    )
)
def test_a_long_column_takes_edits_as_a_short_one_does(edits):
    texts = [str(row) for row in range(10_001)]
    cells = first = Cells.read(texts)
    for row, text in edits:
        cells, texts[row] = cells.put(row, Cells.read([text])), text
    assert cells == Cells.read(texts)
    assert cells.texts(2, 9) == texts[2:9] == [cells.text_at(row) for row in range(2, 9)]
    assert sorted(cells.rows_unlike(first)) == [row for row in range(6) if texts[row] != str(row)]
    assert (cells != first) == (texts[:6] != first.texts(0, 6))
