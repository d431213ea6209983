"""Exporting the report, and the table with its fitted values."""

from pathlib import Path

from slopewise.analysis.plain_values import with_fitted_values
from slopewise.files import disk
from slopewise.files.export.csv_writer import encode_csv
from slopewise.files.export.formats import REPORT_FORMATS
from slopewise.files.progress import Progress
from slopewise.gui.plot.plot_view import PlotView
from slopewise.gui.project.current_file import CurrentFile
from slopewise.gui.project.file_dialogs import system_dialect
from slopewise.gui.state.commands import Command
from slopewise.gui.state.workspace import Workspace
from slopewise.presentation.command_ids import Id
from slopewise.structs import replace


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
                "Save a report to hand in, as PDF or for Word",
            ),
            Command(Id.EXPORT_FITTED, "Export &fitted values…", self._fitted_values),
        ]

    def _report(self) -> None:
        from slopewise.gui.export.report_form import ask_for_report

        if not self._space.current_analysis():
            return
        stem, kind = self._files.stem, str(self._settings.value("export/report", "pdf"))
        if (
            not (kind := ask_for_report(self._space, stem, kind))
            or not self._space.current_analysis()
        ):
            return
        self._settings.setValue("export/report", kind)
        analysis, spec = self._model.analysis, self._model.document.report
        shown = self._space.selection.shown  # as zoomed
        graphs = {**analysis.graphs, shown.graph.id: replace(shown, graph=self._plot.graph)}

        def save(path: Path, progress: Progress) -> None:
            from slopewise.files.export.report import save_report

            titled = replace(spec, title=spec.title or stem)
            save_report(path, analysis, list(graphs.values()), titled, progress)

        self._files.export(
            "Export report", f"{stem} report", {kind: REPORT_FORMATS[kind]} | REPORT_FORMATS, save
        )

    def _fitted_values(self) -> None:
        if analysis := self._space.current_analysis():
            table_id = self._space.selection.outcome.fitted.run.table

            def save(path: Path, progress: Progress) -> None:
                dialect = system_dialect()
                disk.write(
                    path, encode_csv(with_fitted_values(analysis, table_id), dialect, progress)
                )

            stem = f"{self._files.graph_stem} fitted"
            self._files.export("Export fitted values", stem, {"csv": "CSV table"}, save)
