import datetime
import zipfile
from io import BytesIO

import numpy as np
import openpyxl
import pytest
import xlwt

from slopewise.document.edits.filling import fill
from slopewise.document.edits.starters import without_readings
from slopewise.errors import Problem
from slopewise.files.reading import workbook
from support import document, names, numbers, opened, texts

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


def formatted(kind, heading, values, code):
    """A workbook with these beside 1, 2, 3 …, in a number format."""
    if kind == "xls":
        book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str=code)
        sheet = book.add_sheet("Data")
        sheet.write(0, 0, "m (g)")
        sheet.write(0, 1, heading)
        for row, value in enumerate(values, 1):
            sheet.write(row, 0, row)
            sheet.write(row, 1, value, style)
    else:
        book = openpyxl.Workbook()
        book.active.append(["m (g)", heading])
        for row, value in enumerate(values, 1):
            book.active.cell(row + 1, 1, row)
            book.active.cell(row + 1, 2, value).number_format = code
    book.save(out := BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("code", "factor"),
    [("0%", 100), ("0.0\\ %", 100), ("#,##0.0%", 100), ('0.000"%"', 1), ("0.0\\%", 1)],
)
def test_every_percent_format_reads_as_it_shows(kind, code, factor):
    read = document(formatted(kind, "yield (%)", [0.125, 0.25, 0.5], code))
    assert numbers(read)[1] == [0.125 * factor, 0.25 * factor, 0.5 * factor]


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize("code", ["h:mm:ss", "[h]:mm:ss", "h:mm"])
def test_times_past_a_day_are_no_dates(kind, code):
    read = document(formatted(kind, "t", [0, 0.5, 1, 1.25, 2.5], code))
    assert names(read)[1] == ("t", "s")
    assert (np.diff(numbers(read)[1]) / 3600).tolist() == [12, 12, 6, 30]


@pytest.mark.parametrize(("code", "days"), [("h:mm", 1 / 1440), ("mm:ss", 1 / 86400)])
def test_minutes_and_seconds_are_what_the_heading_says(code, days):
    read = document(formatted("xlsx", "t (min:s)", [30 * days, 90 * days, 135 * days], code))
    assert (names(read)[1], np.diff(numbers(read)[1]).tolist()) == (("t", "s"), [60, 45])


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("code", "minutes", "steps"),
    [
        ("h:mm", [30, 90, 135], [60, 45]),
        ("h:mm", [845, 850, 860], [300, 600]),
        ("h:mm:ss", [5, 10, 20], [300, 600]),
    ],
)
def test_times_under_a_heading_of_minutes_are_read_as_they_show(kind, code, minutes, steps):
    read = document(formatted(kind, "t (min)", [one / 1440 for one in minutes], code))
    assert np.diff(numbers(read)[1]).tolist() == steps


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_a_stopwatch_that_the_spreadsheet_took_for_hours_can_be_read_as_typed(kind):
    days = [one / 1440 for one in (0, 45, 90)]
    assert numbers(document(formatted(kind, "t (s)", days, "h:mm")))[1] == [0, 45, 90]
    read = document(formatted(kind, "t", days, "h:mm"))
    assert numbers(read)[1] == [0, 2700, 5400]
    assert "is read as hours:minutes," in read.column(1).assumed
    starter = without_readings(document("m (g),t (min:s)\n1,0:10\n2,0:30\n"))
    assert numbers(fill(starter, starter.tables, read, {}).document)[1] == [0, 45, 90]


def test_formulas_with_no_stored_value_are_explained():
    read = opened(xlsx({"Data": [["t", "v", "w"], *([k, 2.5 * k, f"=B{k}*2"] for k in (2, 3, 4))]}))
    assert "3 formulas with no stored value" in " ".join(read.notes)


def test_a_data_sheet_comes_before_a_scrap_and_a_visible_one_before_a_hidden_one():
    long = [["t", "v"], *([k, k * k] for k in range(20))]
    data = xlsx({"Scrap": TABLE, "Data": long})
    assert len(numbers(document(data))[0]) == 20
    book = openpyxl.load_workbook(BytesIO(data))
    book["Data"].sheet_state = "hidden"
    book.save(out := BytesIO())
    assert len(numbers(document(out.getvalue()))[0]) == 2


def test_a_setting_that_is_merged_down_belongs_to_each_repeat_but_a_mean_does_not():
    book = openpyxl.Workbook()
    for row in (["c", "m", "mean"], [0.2, 7, 7.5], [None, 8], [0.4, 2, 2.5], [None, 3]):
        book.active.append(row)
    for merge in ("A2:A3", "A4:A5", "C2:C3", "C4:C5"):
        book.active.merge_cells(merge)
    book.save(out := BytesIO())
    c, _, mean = texts(document(out.getvalue()))
    assert (c, mean) == (["0.2", "0.2", "0.4", "0.4"], ["7.5", "", "2.5", ""])
