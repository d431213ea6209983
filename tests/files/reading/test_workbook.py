import datetime
import zipfile
from io import BytesIO

import openpyxl
import pytest
import xlwt

from slopewise.errors import Problem
from slopewise.files.reading import workbook
from support import document, names, numbers, opened

TABLE = [["t (s)", "v"], [1, 1.234], [2, 2.5]]


def xlsx(sheets, start=(1, 1)):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.cell(start[0] + i, start[1] + j, value)
    book.save(out := BytesIO())
    return out.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            sheet.write(i, j, value)
    book.save(out := BytesIO())
    return out.getvalue()


def ods(rows, extra=""):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        number = f' office:value="{value}"' * (kind == "float")
        return f'<table:table-cell office:value-type="{kind}"{number}><text:p>{value}</text:p></table:table-cell>'  # noqa: E501

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(out := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="Data">{body}{extra}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return out.getvalue()


@pytest.mark.parametrize(
    "data",
    [xlsx({"Data": TABLE}), xlsx({"Data": TABLE}, (5, 3)), xls(TABLE), ods(TABLE)],
    ids=["xlsx", "offset", "xls", "ods"],
)
def test_each_format(data):
    read = opened(data)
    assert numbers(read.document) == [[1, 2], [1.234, 2.5]]
    assert names(read.document) == [("t", "s"), ("v", "")]
    assert read.dialect is None


def test_choice_of_sheet():
    data = xlsx({"Notes": [["hello"]], "Empty": [], "Run": TABLE, "Other": [[5, 6], [7, 9]]})
    assert opened(data).notes == ("Read the sheet Run, one of 4.",)
    assert numbers(document(data, sheet="other")) == [[5, 7], [6, 9]]
    with pytest.raises(Problem, match="Notes, Empty, Run, Other"):
        opened(data, sheet="Nope")


def test_times_in_cells():
    rows = [["t", "T"], [datetime.time(23, 59), 1], [datetime.time(0, 1), 2]]
    assert numbers(document(xlsx({"Data": rows})))[0] == [0, 120]


def test_a_workbook_that_would_fill_the_memory_is_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(out := BytesIO())
    repeated = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="900" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    for data in (out.getvalue(), ods(TABLE, repeated)):
        with pytest.raises(Problem, match="too large"):
            opened(data)
    monkeypatch.setattr(workbook, "MOST_UNPACKED", 100)
    with pytest.raises(Problem, match="unpacks"):
        opened(xlsx({"Data": TABLE}))


def test_cells_formatted_as_percentages():
    book = openpyxl.Workbook()
    for row in (["c", "T (%)"], [1, 0.102], [2, 0.5]):
        book.active.append(row)
    book.active["B2"].number_format = book.active["B3"].number_format = "0.00%"
    book.save(out := BytesIO())
    assert numbers(document(out.getvalue()))[1] == [10.2, 50]
