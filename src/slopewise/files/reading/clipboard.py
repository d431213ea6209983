"""Blocks of cells as the text that spreadsheets copy and paste."""

from slopewise.document.model.table import Table
from slopewise.document.suggest import entry
from slopewise.document.suggest.placing import PastedCells
from slopewise.files.export.csv_writer import as_text, lines, spelled
from slopewise.files.progress import Progress, quiet
from slopewise.files.reading import delimited
from slopewise.files.reading.grid import Grid, Kind
from slopewise.files.reading.separator import find_separator


def block_text(block: PastedCells, decimal: str) -> str:
    """Write a block of cells as tab-separated lines, with `decimal` as the decimal mark."""
    rows = list(zip(*(spelled(cells, decimal) for cells in block.cells), strict=True))
    top = [tuple(map(as_text, block.headings))] if block.headings else []
    if len(block.columns) == 1:  # csv would write an empty cell as ""
        return "".join(f"{text}\n" for (text,) in top + rows)
    return lines(top + rows, "\t")


def read_block(
    text: str, table: Table, decimal: entry.DecimalMark, progress: Progress = quiet
) -> PastedCells:
    """Read pasted text as a block of cells for `table`, with headings if it has them.

    Cells stay as they stand, empty ones too, so that they line up with the rows they join.
    """
    text = delimited.tidy(text)
    one_cell = "\n" not in text.rstrip("\n") and ";" not in text
    separator = "\t" if "\t" in text or one_cell else find_separator(text, pasted=True)
    grid = Grid(delimited.split(text or "\n", separator, progress))
    columns = [grid.column(position) for position in range(grid.kinds.shape[1])]
    numeric = (grid.kinds[1:] == Kind.VALUE).any(axis=0)
    headed = numeric.any() and (grid.kinds[0, numeric] >= Kind.TEXT).all()
    if headed:
        columns = [cells[1:] for cells in columns]
    thousands = entry.settle(
        columns, decimal=decimal, table=table.columns, semicolons=separator == ";"
    )
    columns = [entry.with_thousands(cells, thousands) for cells in columns]
    return PastedCells(columns, grid.row(0) if headed else ())
