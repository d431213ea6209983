"""`slopewise table`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from slopewise.analysis.analysis import analyse, table_variables
from slopewise.analysis.questions import open_questions
from slopewise.cli.edits import apply_options, chosen_table
from slopewise.cli.fit_command import other_graphs, refuse
from slopewise.cli.output import plain_table
from slopewise.cli.paths import output_for
from slopewise.cli.reading import read_options
from slopewise.document.model.derived import entered_table_behind
from slopewise.document.model.document import Document
from slopewise.document.suggest.entry import require_date_order
from slopewise.errors import Problem
from slopewise.files.reading.reader import open_source
from slopewise.files.saving import save_project
from slopewise.maths.fits.curve_model import never


def list_tables(path: Path, options: argparse.Namespace) -> list[str]:
    tables = open_source(path, read_options(options)).tables(options.sheet)
    return [f"{number} {found.description()}\n" for number, found in enumerate(tables, 1)]


def table(
    document: Document, file: str, options: argparse.Namespace
) -> tuple[Iterator[str], list[str]]:
    """Work out the table that the options choose, and save the project if --save asks for it.

    Return the table's text to print, and the notes that belong beside it.
    """
    document = apply_options(document, options)
    chosen = chosen_table(document, options)
    if chosen.column_sets and not any(column.formula for column in chosen.columns):
        chosen = entered_table_behind(document, chosen)  # which is the table as it was read
    require_date_order(chosen.columns)
    needs_fits = chosen.is_derived or any(column.fit_used is not None for column in chosen.columns)
    variables = (analyse(document).tables if needs_fits else table_variables(document))[chosen.id]
    if any(variable.problem for variable in variables):
        questions = open_questions(analyse(document), never, as_formulas=True)
        refuse([one for one in questions if one.is_about_a_column_of(chosen.id)])
    for variable in variables:
        if variable.is_broken:
            raise Problem(f"{variable.name} cannot be calculated. {variable.problem}")
    if options.save:
        save_project(output_for(options.save, file, [file]), document)
    return plain_table(list(variables)), other_graphs(document, options)
