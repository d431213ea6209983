"""However cells are stored, they keep the text that was typed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slopewise.document.cells.cells import Cells
from support import document, numbers, texts

CELLS = st.lists(st.text("0123456789.,-e", max_size=60) | st.text("1a: \n\0µ", max_size=4))


@given(st.lists(CELLS, min_size=1, max_size=3), st.integers(1, 40))
def test_texts_stay_the_same_when_read_joined_and_cut(parts, repeats):
    parts[0] = parts[0] * repeats
    every = [text for part in parts for text in part]
    cells = Cells.join([Cells.read(part) for part in parts])
    assert cells.text.tolist() == cells.texts(0, len(every)) == every
    assert [cells.text_at(row) for row in range(len(every))] == every
    assert cells[1::2].text.tolist() == every[1::2]


@pytest.mark.parametrize("odd", ["", "1.500", "OVER", "µ", "0." + "3" * 70])
def test_a_long_file_keeps_each_cell_as_it_was_written(odd):
    x, y = [f"{i / 8}" for i in range(30_000)], [f"{-i}e-3" for i in range(30_000)]
    y[20_000] = odd
    read = document("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    assert texts(read) == [x, y]
    assert numbers(read)[0] == list(map(float, x))


def test_a_longer_text_can_be_typed_into_a_long_column():
    cells = Cells.read(["1"] * 20_000).put(7, Cells.read(["1234.5678"]))
    assert cells.texts(6, 9) == cells.text[6:9].tolist() == ["1", "1234.5678", "1"]
