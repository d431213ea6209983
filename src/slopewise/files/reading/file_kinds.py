"""What kind of file some bytes are. For other programs' files, which export to use instead."""

import re
import zipfile
from enum import Enum, auto
from io import BytesIO

from slopewise.errors import Problem
from slopewise.files.reading.loggers import is_from_a_logger
from slopewise.files.reading.workbook import DAMAGE, OLE, ZIP, check_unpacked

_CAPSTONE = (
    "a PASCO Capstone or SPARKvue file. There, use File > Export Data, and open the CSV file"
)
_TRACKER = "a Tracker file. There, use File > Export > Data File, and open that"
_ORIGIN = "an Origin project. There, use File > Export > ASCII, and open that"
_QTIPLOT = "a QtiPlot or SciDAVis project. There, use File > Export ASCII, and open that"
_MATLAB = "a MATLAB file. There, use writematrix or writetable, and open the CSV file"
_NUMBERS = "an Apple Numbers file. There, use File > Export To > CSV or Excel, and open that"
_VERNIER = "a Vernier Graphical Analysis file. There, use Export > CSV, and open that"
_DOCUMENT = "a document, and not a table. Copy the table in it, and paste it here"
_BY_SUFFIX = {
    **dict.fromkeys([".cap", ".spklab"], _CAPSTONE),
    **dict.fromkeys([".trk", ".trz"], _TRACKER),
    **dict.fromkeys([".opj", ".opju", ".ogw", ".ogwu"], _ORIGIN),
    **dict.fromkeys([".qti", ".sciprj"], _QTIPLOT),
    **dict.fromkeys([".gambl", ".ambl"], _VERNIER),
    ".numbers": _NUMBERS,
}
_BY_START = {
    rb"CPYU?A ": _ORIGIN,
    rb"(QtiPlot|SciDAVis) \d": _QTIPLOT,
    rb"MATLAB \d.*MAT-file": _MATLAB,
    rb"%PDF-": _DOCUMENT,
}
_BY_MEMBER = {
    r"Index.*\.(iwa|zip)": _NUMBERS,
    r".*\.trk": _TRACKER,
    r"main\.xml": _CAPSTONE,
    r"(word|ppt)/.*": _DOCUMENT,
}
_HEAD = 4000


class FileKind(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    LOGGER = auto()


def looks_like_project(data: bytes) -> bool:
    """Whether the bytes look like a project's JSON, and not a logger's table below some JSON."""
    start = re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(slopewise")?', data[:100])
    return bool(start and (start[1] or data[-100:].rstrip().endswith(b"}")))


def recognised(data: bytes, suffix: str) -> tuple[FileKind, bytes]:
    """Return a file's kind and the bytes to read, which are unzipped for a logger's file.

    Raises a Problem that says what to do instead if it is a kind that cannot be read.
    """
    known = [words for start, words in _BY_START.items() if re.match(start, data[:_HEAD])]
    if data.startswith(OLE):
        return FileKind.WORKBOOK, data
    is_packed = data.startswith((ZIP, b"\x1f\x8b")) or _is_xml(data)
    if is_packed and suffix.lower() in _BY_SUFFIX:
        known.append(_BY_SUFFIX[suffix.lower()])
    if known:
        raise Problem(f"This is {known[0]}.")
    if data.startswith(ZIP):
        return _of_zip(data)
    if _is_xml(data):
        return _of_xml(data)
    if is_packed:
        raise Problem("This is a gzip archive. Unpack it, and open the table in it.")
    return FileKind.TEXT, data


def _is_xml(data: bytes) -> bool:
    opening = re.match(
        rb"(?:\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|[A-Za-z][\w:]*[\s>][^\0]*<)", data[:_HEAD]
    )
    if not opening:
        return False
    return opening[1] == b"?xml" or b"</" in data[-_HEAD:] or is_from_a_logger(data[:_HEAD])


def _of_xml(data: bytes) -> tuple[FileKind, bytes]:
    if is_from_a_logger(data[:_HEAD]):
        return FileKind.LOGGER, data
    if b"org.opensourcephysics" in data[:_HEAD]:
        raise Problem(f"This is {_TRACKER}.")
    what = "a web page" if b"<html" in data[:_HEAD].lower() else "an XML file"
    raise Problem(
        f"This is {what}, and not a table. Export it as CSV from the program that made it."
    )


def _of_zip(data: bytes) -> tuple[FileKind, bytes]:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            names = archive.namelist()
            if any(name.startswith("xl/") or name == "content.xml" for name in names):
                return FileKind.WORKBOOK, data
            for pattern, words in _BY_MEMBER.items():
                if any(re.fullmatch(pattern, name) for name in names):
                    raise Problem(f"This is {words}.")
            check_unpacked(archive)
            for name in (name for name in names if name.lower().endswith((".xml", ".cmbl"))):
                if is_from_a_logger((inside := archive.read(name))[:_HEAD]):
                    return FileKind.LOGGER, inside
    except (*DAMAGE, NotImplementedError):
        return FileKind.WORKBOOK, data  # which says that it is damaged
    raise Problem("This is a zip archive, and not a workbook. Unpack it, and open the table in it.")
