"""What a workbook's number formats say, which calamine does not pass on."""

import re
import zipfile
from collections.abc import Callable, Iterator
from io import StringIO

from msgspec import Struct

SHEETS = r"xl/worksheets/[^/]+\.xml"
_BUILT_IN = {9: "0%", 10: "0.00%", 20: "h:mm", 45: "mm:ss", 47: "mm:ss.0"}
_UNSTORED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


class CellFormats(Struct, frozen=True):
    """The values of a workbook's cells that are formatted as percentages or as times."""

    percentages: frozenset[float] = frozenset()
    minutes_and_seconds: frozenset[float] = frozenset()
    """The values, in days, of the cells that are formatted as mm:ss."""
    hours_and_minutes: frozenset[float] = frozenset()
    """The values, in days, of the cells that are formatted as h:mm."""
    unstored: int = 0
    """The number of formulas that have no stored value."""


def of_zip(archive: zipfile.ZipFile) -> CellFormats:
    """Read the formats of an .xlsx or .ods workbook."""
    percentages = {
        float(value)
        for content in parts(archive, r"content\.xml")
        for value in re.findall(rb'value-type="percentage" office:value="([^"]+)"', content)
    }
    codes = [code for styles in parts(archive, r"xl/styles\.xml") for code in _codes(styles)]
    minutes: set[float] = set()
    hours: set[float] = set()
    unstored = 0
    for sheet in parts(archive, SHEETS):
        percentages.update(_values(sheet, codes, _is_percentage))
        minutes.update(_values(sheet, codes, _is_minutes_and_seconds))
        hours.update(_values(sheet, codes, _is_hours_and_minutes))
        unstored += len(_UNSTORED.findall(sheet)) if b"<f" in sheet else 0
    return CellFormats(frozenset(percentages), frozenset(minutes), frozenset(hours), unstored)


def of_xls(data: bytes) -> CellFormats:
    """Read the formats of an old .xls workbook."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO())
    formats = (book.format_map.get(style.format_key) for style in book.xf_list)
    codes = [one.format_str or "" if one else "" for one in formats]
    cells = [
        cell
        for sheet in book.sheets()
        for row in sheet
        for cell in row
        if isinstance(cell.value, float)
    ]

    def values(wanted: Callable[[str], bool]) -> frozenset[float]:
        styles = {style for style, code in enumerate(codes) if wanted(code)}
        return frozenset(cell.value for cell in cells if cell.xf_index in styles)

    return CellFormats(
        values(_is_percentage), values(_is_minutes_and_seconds), values(_is_hours_and_minutes)
    )


def parts(archive: zipfile.ZipFile, pattern: str) -> Iterator[bytes]:
    """Yield the contents of each file in the archive whose whole name matches `pattern`."""
    return (archive.read(name) for name in archive.namelist() if re.fullmatch(pattern, name))


def _codes(styles: bytes) -> list[str]:
    """Return the number format of each style, such as "0.00%"."""
    codes = dict(_BUILT_IN)
    for tag in re.findall(r"<numFmt [^>]*>", styles.decode(errors="replace")):
        number = re.search(r'numFmtId="(\d{1,9})"', tag)
        code = re.search(r'formatCode="([^"]*)"', tag)
        if number and code:
            codes[int(number[1])] = code[1].replace("&quot;", '"')
    tags = re.findall(rb"<xf\b[^>]*>", styles.partition(b"<cellXfs")[2].partition(b"</cellXfs")[0])
    used = (re.search(rb'numFmtId="(\d{1,9})"', tag) for tag in tags)
    return [codes.get(int(one[1]), "") if one else "" for one in used]


def _values(sheet: bytes, codes: list[str], wanted: Callable[[str], bool]) -> Iterator[float]:
    if styles := b"|".join(b"%d" % style for style, code in enumerate(codes) if wanted(code)):
        cell = rb' s="(?:%s)"(?: t="n")?>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)' % styles
        yield from map(float, re.findall(cell, sheet))


def _is_percentage(code: str) -> bool:
    """Whether a number format shows percentages. A quoted or escaped % is only a letter."""
    return "%" in re.sub(r'"[^"]*"|\\.', "", code)


def _is_minutes_and_seconds(code: str) -> bool:
    return re.search(r"m\]?\\?:s", code.lower()) is not None and "h" not in code.lower()


def _is_hours_and_minutes(code: str) -> bool:
    return re.fullmatch(r"\[?hh?\]?\\?:mm(;@)?", code.lower()) is not None
