"""Small helpers that tests of every layer share."""

import math
import os
import sys
from fractions import Fraction

import numpy as np

from slopewise.analysis.analysis import analyse, table_variables
from slopewise.cli.edits import apply_options
from slopewise.cli.options import parse_arguments
from slopewise.cli.output import fit_json
from slopewise.document.edits.columns import add_calculated, set_unit
from slopewise.document.model.document import Document
from slopewise.document.names.naming import free_name
from slopewise.files.project.codec import encode_project
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import read_bytes
from slopewise.files.saving import lost_in_csv, save_table
from slopewise.presentation.wording.result import result_lines
from slopewise.presentation.wording.text_line import as_text
from slopewise.structs import replace

FIVE = "x,y\n0,1\n1,3\n2,7\n3,13\n4,21\n"
PENDULUM = "L (m),dL (m),t (s),dt (s)\n" + "".join(
    f"{0.3 + i / 10:.3f},0.002,{t},0.2\n"
    for i, t in enumerate([11.1, 12.6, 14.3, 16.5, 16.7, 18.1, 17.1, 20.0])
)
COMMAND = [sys.executable, "-m", "slopewise"]
if "SLOPEWISE_COMMAND" in os.environ:
    COMMAND = [os.environ["SLOPEWISE_COMMAND"]]


def opened(content, **options):
    data = content if isinstance(content, bytes) else content.encode()
    return read_bytes(data, ReadOptions(**options))


def document(content, **options):
    return opened(content, **options).document


def pairs(x, y, header="x,y"):
    return document(header + "\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))


def analysed(doc):
    """What the first graph shows."""
    return analyse(doc).graphs[doc.graphs[0].id]


def variables_of(doc):
    return table_variables(doc)[doc.tables[0].id]


def first_json(analysis):
    return fit_json(analysis, analysis.series[0], [], "file")


def change_series(doc, **changes):
    return doc.with_series(replace(doc.series[0], **changes))


def change_column(doc, column_id, **changes):
    if "unit" in changes:
        doc = set_unit(doc, column_id, changes.pop("unit"))
    return doc.with_column(replace(doc.column(column_id), **changes))


def lost(doc, dialect):
    return lost_in_csv(doc, doc.tables[0].id, dialect)


def save(path, doc, dialect):
    save_table(path, variables_of(doc), dialect)


def outcome(doc):
    return analysed(doc).series[0]


def fit_of(doc):
    found = outcome(doc)
    return found.why_unsolved or found.fitted.fit


def configured(content, *options):
    """The document that `slopewise fit` would work on."""
    doc = content if isinstance(content, Document) else document(content)
    return apply_options(doc, parse_arguments(["fit", "file", *options]))


def table(**columns):
    """A document of these columns, in full precision."""
    rows = zip(*columns.values(), strict=True)
    return document(",".join(columns) + "\n" + "".join(",".join(map(str, r)) + "\n" for r in rows))


def result(doc):
    return as_text(result_lines(analysed(doc)))


def numbers(doc):
    """Each column's numbers, with None where there is none."""
    return [[None if math.isnan(v) else v for v in c.values.numbers.tolist()] for c in doc.columns]


def texts(doc):
    return [column.cells.text.tolist() for column in doc.columns]


def names(doc):
    return [(column.name, column.values.unit) for column in doc.columns]


def exact_line(x, y):
    """Slope, intercept and their variances from raw sums, in exact fractions."""
    x, y, n = [Fraction(v) for v in x], [Fraction(v) for v in y], len(x)
    sx, sy, sxx = sum(x), sum(y), sum(v * v for v in x)
    sxy = sum(a * b for a, b in zip(x, y, strict=True))
    delta = n * sxx - sx**2
    slope, intercept = (n * sxy - sx * sy) / delta, (sxx * sy - sx * sxy) / delta
    s2 = sum((b - slope * a - intercept) ** 2 for a, b in zip(x, y, strict=True)) / (n - 2)
    return slope, intercept, n * s2 / delta, sxx * s2 / delta


def at_path(answer, path):
    """The part of some JSON at a path such as readings.0.x."""
    for key in path.split("."):
        answer = answer[int(key) if isinstance(answer, list) else key]
    return answer


def with_column(doc, formula, unit="", name="c"):
    table_id = doc.tables[0].id
    return add_calculated(doc, table_id, free_name(name, doc.names(table_id)), formula, unit)


def variable(doc, name):
    """From whichever table has a column of this name."""
    tables = analyse(doc).tables.values()
    return next(found for table in tables for found in table if found.name == name)


def answer(content, formula, *options):
    """The quantity that a result comes to, or the Problem."""
    found = outcome(configured(content, "--result", f"it = {formula}", *options)).answers[-1]
    return getattr(found, "quantity", found)


def value_of_equation(text, x):
    """An equation from the JSON, worked out by Python and not by the program."""
    functions = {name: getattr(np, name) for name in ("exp", "sin", "cos", "sqrt", "radians", "pi")}
    return eval(text.replace("^", "**"), functions | {"ln": np.log, "x": x})


def project_bytes(doc):
    return b"".join(encode_project(doc))
