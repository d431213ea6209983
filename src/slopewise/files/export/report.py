"""Writing a report, in the format that its name asks for."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path

from slopewise.analysis.analysis import Analysis, GraphAnalysis
from slopewise.document.model.document import ReportSpec
from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.export.figure import render
from slopewise.files.export.report_pdf import as_pdf
from slopewise.files.progress import Progress, quiet
from slopewise.presentation.report.contents import describe_report
from slopewise.structs import replace


def save_report(
    path: Path,
    analysis: Analysis,
    graphs: Iterable[GraphAnalysis],
    spec: ReportSpec,
    progress: Progress = quiet,
) -> None:
    """Write a report on these graphs as a .pdf or .docx file, dated today unless `spec` says."""
    is_pdf = path.suffix.lower() == ".pdf"
    if not is_pdf and path.suffix.lower() != ".docx":
        raise Problem(f"A report's name must end in .pdf or .docx, unlike {path.name}.")
    report = describe_report(
        analysis, graphs, replace(spec, date=spec.date or date.today().isoformat())
    )
    figures: list[bytes] = []
    for scene, page in report.figures:
        progress(len(figures) / (len(report.figures) + 1))
        figures.append(render(scene, page, "svg" if is_pdf else "png"))
    if is_pdf:
        disk.write(path, [as_pdf(report, figures)])
        return
    from slopewise.files.export.report_docx import as_docx

    disk.write(path, [as_docx(report, figures)])
