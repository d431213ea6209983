"""The shipped labs' readings, and checking a lab that was done against its example."""

from slopewise.analysis.analysis import analyse
from slopewise.document.cells.headings import join_heading
from slopewise.files.resources import example_name, examples
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.text_line import as_text
from support import document


def example(name):
    (path,) = [
        p for p in (p for group in examples().values() for p in group) if example_name(p) == name
    ]
    return document(path.read_bytes())


def readings(name, which=slice(None), separator=","):
    columns = [column for column in example(name).tables[0].columns if column.cells.filled.any()][
        which
    ]
    head = [join_heading(column.name, column.unit) for column in columns]
    rows = zip(*(column.cells.text.tolist() for column in columns), strict=True)
    return "".join(separator.join(row) + "\n" for row in [head, *rows])


def results(doc):
    """Less the ends of dragged ranges, which move with the pixels."""
    lines = (line for graph in analyse(doc).graphs.values() for line in result_lines(graph))
    return as_text(line for line in lines if not line.text.startswith("Fitted over these"))


def check(lab, name, *expected):
    assert example(name).note.startswith("Simulated data.")
    assert results(lab.model.document) == results(example(name))
    assert [words for words in expected if words not in lab.result] == []


def form(lab, shortcut, text, *then):
    lab.expect(lab.fill(text), *then)
    lab.key(shortcut)
