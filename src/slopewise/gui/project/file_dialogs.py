"""Choosing files, starting from the folder that was used last, and the dialect of new ones."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from slopewise.files.export.csv_writer import Dialect
from slopewise.gui.widgets.widgets import ask, run

TABLE_SUFFIXES = ("csv", "txt", "tsv", "dat")
_READABLE = "Measurements (*.csv *.tsv *.txt *.dat *.xlsx *.xls *.ods *.cmbl *.labx *.slopewise)"


def choose_to_open(parent: QWidget, settings: QSettings, title: str = "Open") -> list[Path]:
    """Ask for files to open, and return their paths, or an empty list if that is cancelled."""
    dialog = QFileDialog(parent, title, _folder(settings), f"{_READABLE};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog, settings)


def choose_to_save(
    parent: QWidget, settings: QSettings, title: str, stem: str, kinds: Mapping[str, str]
) -> Path | None:
    """Ask where to save, suggesting the name `stem`. Return None if that is cancelled.

    `kinds` maps each suffix to its description, the default first.
    """
    filters = {f"{label} (*.{suffix})": suffix for suffix, label in kinds.items()}
    dialog = QFileDialog(parent, title, _folder(settings), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.selectFile(f"{stem}.{next(iter(kinds))}")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    path = next(iter(_chosen(dialog, settings)), None)
    plain_text = TABLE_SUFFIXES if "csv" in kinds else ()
    if path is None or path.suffix.lower()[1:] in (*kinds, *plain_text):
        return path
    # "Run 1.5" has no suffix, whatever the dialog thinks, and "data.xlsx" would not be a workbook.
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
    taken = path.exists() and not ask(parent, f"{path.name} already exists.", {"yes": "Replace it"})
    return None if taken else path


def system_dialect() -> Dialect:
    """Return the CSV dialect that goes with this computer's decimal mark."""
    return Dialect.for_decimal(QLocale().decimalPoint())


def _folder(settings: QSettings) -> str:
    return str(settings.value("folder", str(Path.home())))


def _chosen(dialog: QFileDialog, settings: QSettings) -> list[Path]:
    if not run(dialog):
        return []
    paths = [Path(name) for name in dialog.selectedFiles()]
    settings.setValue("folder", str(paths[0].parent))
    return paths
