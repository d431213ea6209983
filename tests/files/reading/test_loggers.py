"""Loggers' own files, and those of other programs."""

import gzip
import zipfile
from io import BytesIO

import pytest

from slopewise.errors import Problem
from slopewise.files.reading import workbook
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import read_bytes
from support import document, names, numbers, opened, texts


def logger_pro(*runs):
    def column(name, unit, cells):
        stored = "" if cells is None else "<ColumnCells>\n" + "\n".join(cells) + "\n</ColumnCells>"
        named = f"<DataObjectName>{name}</DataObjectName><ColumnUnits>{unit}</ColumnUnits>"
        return f"<DataColumn>{named}{stored}</DataColumn>"

    sets = (
        f"<DataSet><DataSetName>{name}</DataSetName>{''.join(column(*c) for c in own)}</DataSet>"
        for name, own in runs
    )
    return f"<Document>\n<FileCoherence>1</FileCoherence>{''.join(sets)}</Document>"


def cassy(*quantities):
    def channel(quantity, symbol, unit, values):
        listed = "".join(f"<value>{value}</value>" for value in values)
        named = f"<quantity>{quantity}</quantity><symbol>{symbol}</symbol><unit>{unit}</unit>"
        return f"<channel>{named}<values>{listed}</values></channel>"

    body = "".join(
        f"<channels>{''.join(channel(*c) for c in runs)}</channels>" for runs in quantities
    )
    return f'<?xml version="1.0"?><cassylab><allchannels>{body}</allchannels></cassylab>'


def zipped(**members):
    with zipfile.ZipFile(out := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


TIME = ("Time", "s", ["0", "0.5", "1"])
CASSY = cassy(
    [("Index", "n", "", [1, 2, 3])],
    [("Zeit", "t", "s", [0, 0.5, 1])],
    [("Spannung", "U_A1", "V", [2.5, 1.25, 0.5])],
)


def test_logger_pro_with_every_run():
    first = ("Run 1", [TIME, ("Force", "N", ["1", "2.1", "2.9"])])
    last = ("Latest", [("Time", "s", ["0", "0.5", "1", "1.5"]), ("Force", "N", list("2468"))])
    read = document(logger_pro(first, last))
    assert names(read) == [
        *(("Time Run 1", "s"), ("Force Run 1", "N"), ("Time Run 2", "s"), ("Force Run 2", "N"))
    ]
    assert texts(read)[1::2] == [["1", "2.1", "2.9", ""], ["2", "4", "6", "8"]]


def test_columns_that_are_not_stored_are_named():
    read = opened(logger_pro(("Latest", [TIME, ("x", "m", list("135")), ("Speed", "m/s", None)])))
    assert names(read.document) == [("Time", "s"), ("x", "m")]
    assert read.notes[0].startswith("The file holds no values for Speed.")


def test_gaps_are_taken_only_if_the_rows_then_match():
    time = ("Time", "s", list("01234"))
    read = document(logger_pro(("Latest", [time, ("x", "m", ["1.5", "Z1:", "3", "5", "6"])])))
    assert texts(read)[1] == ["1.5", "", "3", "5", "6"]
    with pytest.raises(Problem, match="x has gaps"):
        opened(logger_pro(("Latest", [time, ("x", "m", ["1.5", "Z1:", "3"])])))


@pytest.mark.parametrize("data", [CASSY, zipped(**{"data.xml": CASSY})], ids=["plain", "zipped"])
def test_cassy_lab(data):
    read = opened(data)
    assert names(read.document) == [("t", "s"), ("U_A1", "V")]
    assert numbers(read.document) == [[0, 0.5, 1], [2.5, 1.25, 0.5]]
    assert read.dialect is None


def test_entities_are_not_expanded():
    with pytest.raises(Problem, match="entities"):
        opened(CASSY.replace("?>", '?><!DOCTYPE c [<!ENTITY v "1">]>').replace(">2.5", ">&v;"))


def test_limits_and_damage(monkeypatch):
    with pytest.raises(Problem, match="cut short"):
        opened(CASSY[:-30])
    with pytest.raises(Problem, match="no readings"):
        opened(logger_pro(("Latest", [("Time", "s", None)])))
    monkeypatch.setattr(workbook, "MOST_UNPACKED", 100)
    with pytest.raises(Problem, match="unpacks to more"):
        opened(zipped(**{"data.xml": CASSY}))


@pytest.mark.parametrize(
    ("data", "suffix", "advice"),
    [
        (zipped(**{"main.xml": "<a/>"}), ".cap", "Capstone.*Export Data"),
        (b'<?xml version="1.0"?><object class="org.opensourcephysics.x"/>', "", "Tracker.*Export"),
        (b"CPYUA 4.3 1#\n\0\0", ".opju", "Origin.*ASCII"),
        (b"QtiPlot 0.9.8 project file\n<table>\n1\t2\n", ".qti", "QtiPlot.*ASCII"),
        (gzip.compress(b"QtiPlot"), ".qti", "QtiPlot.*ASCII"),
        (b"MATLAB 5.0 MAT-file, Platform\0\1", ".mat", "MATLAB.*writematrix"),
        (zipped(**{"Index/Document.iwa": "x"}), ".zip", "Numbers.*CSV"),
        (zipped(**{"word/document.xml": "<a/>"}), ".docx", "a document"),
        (zipped(**{"run1.csv": "1,2\n3,4"}), ".zip", "zip archive.*Unpack"),
        (b"<plist>\n<real>1.5</real>\n<real>2</real></plist>", ".xml", "XML file.*CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_programs_files_are_named_with_the_export_to_use(data, suffix, advice):
    with pytest.raises(Problem, match=advice):
        read_bytes(data, ReadOptions(), suffix=suffix)
