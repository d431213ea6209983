"""From a file to the document that the options act on."""

import argparse
from pathlib import Path

from slopewise.document.edits.filling import Filled, fill
from slopewise.document.edits.starters import without_readings
from slopewise.document.model.document import Document
from slopewise.document.names.naming import namesake
from slopewise.document.suggest.entry import require_date_order
from slopewise.document.suggest.matching import OWN, SeveralTables, Unmatched
from slopewise.document.suggest.starters import is_starter, names_wanted, waiting_tables
from slopewise.errors import Problem
from slopewise.files.reading.area import Box
from slopewise.files.reading.opened import ReadOptions
from slopewise.files.reading.reader import open_file
from slopewise.files.saving import is_project
from slopewise.structs import replace

OTHER_TABLES = "slopewise table FILE --list shows the others."


class Reader:
    """Opens files as documents, and puts their readings into the starter if --like gives one."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = read_options(options)
        self._starter = _starter(options.like) if options.like else None
        halves = (text.partition("=") for text in options.match)
        self._matches = [(name.strip(), other.strip()) for name, _, other in halves]

    def read(self, path: Path) -> tuple[Document, list[str]]:
        """Return the document for a file, with notes on what was skipped or assumed."""
        if self._starter:
            return self._into(self._starter, path)
        opened = open_file(path, self._options)
        notes = list(opened.notes)
        if opened.has_others and not (self._options.tables or self._options.cells):
            notes.append(OTHER_TABLES)
        return opened.document, notes

    def _into(self, starter: Document, path: Path) -> tuple[Document, list[str]]:
        names = names_wanted(starter, waiting_tables(starter))
        names += tuple(other for _, other in self._matches if other)
        options = replace(self._options, columns=(), each_with=names)
        opened = open_file(path, options)
        require_date_order(opened.document.columns)
        filled = self._filled(starter, opened.document)
        said = () if is_project(path) else opened.notes_except_on_times
        return filled.document, [*said, *filled.notes]

    def _filled(self, starter: Document, source: Document) -> Filled:
        """What the window would ask is answered by --match, or else refused."""
        chosen: dict[str, str] = {}
        while True:
            try:
                return fill(starter, waiting_tables(starter), source, chosen)
            except SeveralTables as several:
                raise Problem(f"{several} Choose one with --sheet or --table.") from None
            except Unmatched as unmatched:
                name, choices = unmatched.name, unmatched.choices
                said = [other for own, other in self._matches if own == name]
                places = (namesake(list(choices), other) for other in said)
                answers = [list(choices)[place] for place in places if place is not None]
                answers.sort(key=lambda answer: answer == OWN)
                if not answers:
                    raise Problem(f"{unmatched} {_how_to_match(unmatched)}") from None
                chosen[name] = answers[0]


def read_options(options: argparse.Namespace) -> ReadOptions:
    named = [*options.x, *options.y, options.histogram, options.by]
    return ReadOptions(
        sheet=options.sheet,
        encoding=options.encoding,
        decimal=options.decimal,
        dates=options.dates,
        tables=() if options.table is None else (options.table,),
        cells=Box.parse(options.cells) if options.cells else None,
        columns=tuple(filter(None, named)),
    )


def _how_to_match(unmatched: Unmatched) -> str:
    options = [f'--match "{unmatched.name}={choice}"' for choice in unmatched.choices]
    if list(unmatched.choices) == [OWN]:
        return f"To go on without it, add {options[0]}."
    if OWN in unmatched.choices:
        return f"Add {options[0]}, or {options[-1]} if none of them holds it."
    return f"Say which holds it, as with {' or '.join(options[:2])}." if options else ""


def _starter(path: Path) -> Document:
    """A finished lab serves too, without its readings."""
    if not is_project(path):
        raise Problem(f"--like needs a .slopewise project, unlike {path.name}.")
    try:
        document = open_file(path, ReadOptions()).document
    except Problem as problem:
        raise Problem(f"{path.name}: {problem}") from None
    return document if is_starter(document) else without_readings(document)
