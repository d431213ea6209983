"""Exporting the report, and the table with its fitted values."""

from pathlib import Path

from slopewise.analysis.plain import with_fitted_values
from slopewise.files import disk
from slopewise.files.export.csv_writer import encode_csv
from slopewise.files.reading.grid import Progress
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.project.file_dialogs import system_dialect
from slopewise.gui.state.command_ids import Id
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.gui.widgets.form import Form
from slopewise.presentation.working.pages import all_pages, routes


class HandIn:
    def __init__(self, space: Workspace, plot: PlotView, files: CurrentFile) -> None:
        self._space, self._plot, self._files = space, plot, files
        self._model, self._notices, self._settings = space.model, space.notices, space.settings

    def commands(self) -> list[Command]:
        return [
            Command(
                Id.EXPORT_REPORT,
                "Export re&port…",
                self._report,
                ("Ctrl+P",),
                "Save a PDF to hand in",
            ),
            Command(Id.EXPORT_FITTED, "Export &fitted values…", self._fitted_values),
        ]

    def _report(self) -> None:
        from slopewise.files.export.report import save_report

        if not (analysis := self._space.current_analysis()):
            return
        titles = {title: title for one in analysis.series for title in routes(analysis, one)}
        hint = "A PDF with the figure, its caption, the results and the data."
        form = Form(self._plot, self._model, "Export report", hint)
        form.message.hide()
        title = form.text("&Title", self._files.graph_stem)
        route = form.choice(
            "&Working", {"": "None"} | titles, str(self._settings.value("export/working", ""))
        )
        if not form.edit("", lambda document: document):
            return
        heading, chosen = title.text().strip(), route.currentData()
        self._settings.setValue("export/working", chosen)
        pages = all_pages(analysis, chosen) if chosen else []
        graph = self._plot.graph

        def save(path: Path, progress: Progress) -> None:
            save_report(path, analysis, graph, heading, pages, progress)

        stem = f"{self._files.graph_stem} report"
        self._files.export("Export report", stem, {"pdf": "PDF report"}, save)

    def _fitted_values(self) -> None:
        if analysis := self._space.current_analysis():
            table_id = self._space.selection.outcome.fitted.part.table

            def save(path: Path, progress: Progress) -> None:
                dialect = system_dialect()
                disk.write(
                    path, encode_csv(with_fitted_values(analysis, table_id), dialect, progress)
                )

            stem = f"{self._files.graph_stem} fitted"
            self._files.export("Export fitted values", stem, {"csv": "CSV table"}, save)
