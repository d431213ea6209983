"""A report as a PDF, set by Typst. Its text reaches the template as data, and never as source."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.figure import all_text
from slopewise.files.export.fonts import folders_for
from slopewise.files.resources import RESOURCES
from slopewise.presentation.report.contents import Report
from slopewise.presentation.wording.notation import printable


def as_pdf(report: Report, figures: Sequence[bytes]) -> bytes:
    """Return the bytes of a report's PDF, given an SVG for each of its figures."""
    import typst

    data = {"title": printable(report.title), "blocks": report.blocks}
    text = msgspec.json.encode(data).decode()
    try:
        with TemporaryDirectory(prefix="slopewise-") as folder:
            for index, figure in enumerate(figures):
                Path(folder, f"{index}.svg").write_bytes(figure)
            return typst.compile(
                Path(shutil.copyfile(RESOURCES / "report.typ", Path(folder, "report.typ"))),
                font_paths=folders_for(
                    "".join([text, *(all_text(scene) for scene, _ in report.figures)])
                ),
                sys_inputs={"report": text},
            )
    except OSError as error:
        raise Problem(f"The report was not made: {disk.cause_of(error)}.") from None
