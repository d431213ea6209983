"""The edits to the document that the command line's options stand for."""

import argparse
import re

from slopewise.document.cells import numbers
from slopewise.document.cells.headings import join_heading, split_bracketed_unit, split_heading
from slopewise.document.edits.columns import add_calculated, set_formula, set_uncertainty, set_unit
from slopewise.document.edits.constants import set_constants
from slopewise.document.edits.following import followed
from slopewise.document.edits.graphs import plot_column
from slopewise.document.edits.results import add_readings, put_result
from slopewise.document.edits.runs import avoiding_column, fit_runs, split_series
from slopewise.document.edits.series import add_series
from slopewise.document.model import models
from slopewise.document.model.checks import check_document
from slopewise.document.model.column import Column
from slopewise.document.model.constants import parse_constant
from slopewise.document.model.document import Document, Issued, Table
from slopewise.document.model.graph import Graph
from slopewise.document.model.rows import Rows
from slopewise.document.model.series import ReadOff, Result, Series, XRange
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.runs import runs_side_by_side
from slopewise.errors import Problem
from slopewise.maths.formulas import formula
from slopewise.structs import replace


def chosen_graph(document: Document, options: argparse.Namespace) -> Graph:
    """The one that the options act on, with the table of its first series."""
    if not options.graph:
        return document.graphs[0]
    for graph in document.graphs:
        if graph.name.casefold() == options.graph.casefold():
            return graph
    listed = ", ".join(graph.name for graph in document.graphs)
    raise Problem(f"There is no graph {options.graph[:80]}. The graphs are: {listed}.")


def chosen_table(document: Document, options: argparse.Namespace) -> Table:
    return document.table(document.series_on(chosen_graph(document, options).id)[0].table)


def _with_columns(document: Document, options: argparse.Namespace) -> Document:
    """The constants and calculated columns. One that a project has already is replaced."""
    given = [parse_constant(line) for line in options.constant]
    kept = [c for c in document.constants if c.name not in {new.name for new in given}]
    document = set_constants(document, kept + given)
    for heading, text in map(_assignment, options.column):
        name, unit = _name_and_unit(heading)
        table = chosen_table(document, options)
        if old := next((c for c in table.columns if c.name == name and c.formula), None):
            document = set_unit(set_formula(document, old.id, text), old.id, unit)
        else:
            document = add_calculated(document, table.id, name, text, unit)
    return document


def apply_options(document: Document, options: argparse.Namespace) -> Document:
    document = _with_columns(document, options)
    graph = chosen_graph(document, options)
    table_id = chosen_table(document, options).id
    chosen: dict[str, list[int]] = {"x": [], "y": []}
    for axis, ids in chosen.items():
        for wanted in (
            [options.histogram] if axis == "y" and options.histogram else getattr(options, axis)
        ):
            document, column_id = _column_or_formula(document, table_id, wanted)
            ids.append(column_id)
    if chosen["x"] or chosen["y"]:
        document = _with_axes(document, graph.id, chosen["x"], chosen["y"])
    if options.x_range:
        for series in document.series_on(graph.id):
            ranged = [replace(series, x_range=_range(series, text)) for text in options.x_range]
            document = _in_place_of(document, ranged)
    for series in document.series_on(graph.id):
        document = _with_results(
            document.with_series(_configured(series, document, options)), series.id, options
        )
    plotted = document.series_on(graph.id)
    for text, targets in ((options.ux, plotted[0].x[:1]), (options.uy, [one.y for one in plotted])):
        for column_id in targets if text is not None else ():
            column = _column(document.table_of(column_id), text)
            rule = formula.spell(column.name) if column and not numbers.parse(text) else text
            document = set_uncertainty(document, column_id, rule)
    document = _with_runs(document, graph.id, options)
    for heading, text in map(_assignment, options.column):  # now that the fit's names are known
        column = _column(document.table(table_id), _name_and_unit(heading)[0])
        assert column is not None
        document = set_formula(document, column.id, text, plotted[0].id)
    for wanted in options.curve:
        document, column_id = _column_or_formula(document, table_id, wanted)
        document = plot_column(document, plotted[0].id, column_id, "curve")
    x = replace(graph.x, log=graph.x.log or "x" in options.log)
    y = replace(graph.y, log=graph.y.log or "y" in options.log)
    compares_all = graph.compares_all or "slopes" in options.compare
    graph = replace(graph, x=x, y=y, band=graph.band or options.band, compares_all=compares_all)
    return followed(document.with_graph(graph))


def _with_runs(document: Document, graph_id: int, options: argparse.Namespace) -> Document:
    if options.by and options.runs:
        raise Problem("Runs are told apart either --by a column, or by standing side by side.")
    for series in document.series_on(graph_id):
        if options.by:
            document, column_id = _column_or_formula(document, series.table, options.by)
            if not (options.x and options.y):
                document = avoiding_column(document, series.id, column_id)
            document = split_series(document, series.id, column_id)
        elif options.runs:
            if not (runs := runs_side_by_side(document, series)):
                raise Problem(f"No other column is like {document.column(series.y).name}.")
            document = fit_runs(document, series.id, runs)
    return document


def _with_axes(document: Document, graph_id: int, x: list[int], y: list[int]) -> Document:
    """One series for each y, like the graph's first, in place of all that it has."""
    first = document.series_on(graph_id)[0]
    # Asking for the usual x as y, or the reverse, swaps the two.
    across = tuple(x or ([first.y] if first.x[0] in y else first.x))
    candidates = (first.y, *first.x, *(column.id for column in document.table(first.table).columns))
    ups = y or [next((i for i in candidates if i not in across), first.y)]
    kept = tuple(one for one in document.series if one.graph != graph_id or one is first)
    check_document(replace(document, series=kept))
    document = replace(document, series=kept, retired=Issued(id=document.issued.id))
    return _in_place_of(document, [replace(first, x=across, y=up) for up in ups])


def _in_place_of(document: Document, versions: list[Series]) -> Document:
    """Several versions of one series, of which the first keeps its id."""
    document = document.with_series(versions[0])
    for series in versions[1:]:
        added = add_series(document, replace(series, name="", readings=()))
        unnamed = [replace(reading, name="") for reading in series.readings]
        document = add_readings(added, document.next_id, unnamed)
    return document


def _configured(series: Series, document: Document, options: argparse.Namespace) -> Series:
    series = replace(
        series,
        model=_model(series, options),
        compare=series.compare | set(options.compare) - {"slopes"},
    )
    if options.unweighted:
        series = replace(series, weighting="off")
    if options.exclude:
        rows = Rows.parse(options.exclude, document.table(series.table).row_count)
        series = replace(series, excluded=rows)
    return series


def _model(series: Series, options: argparse.Namespace) -> models.Model:
    model = models.from_text(options.model) if options.model else series.model
    if model == models.Mean(unasked=True) and options.x:
        model = models.LINE
    if options.histogram and not isinstance(model, models.Histogram):
        if options.model:
            raise Problem("With --histogram, the model is normal or poisson, or is left out.")
        model = models.Histogram()
    if options.bin_width:
        width = numbers.typed_number(options.bin_width)
        if not isinstance(model, models.Histogram) or not width > 0:
            raise Problem("--bin-width needs --histogram, and a number above 0.")
        model = replace(model, width=width)
    if len(series.x) > 1 and not models.takes_several_x(model):
        if options.model:
            raise Problem(
                f"The model {model.text} takes one --x. For several, use plane or a formula."
            )
        model = models.PLANE
    starts = tuple(
        models.Start(name, numbers.typed_number(value), fixed)
        for texts, fixed in ((options.start, False), (options.fix, True))
        for name, value in map(_assignment, texts)
    )
    if not starts:
        return model
    if not isinstance(model, models.Nonlinear):
        raise Problem(
            f"The model {model.text} needs no starting values. To fix one, write it as a formula."
        )
    return replace(model, starts=starts)


def _with_results(document: Document, series_id: int, options: argparse.Namespace) -> Document:
    """A result that the project has already is replaced."""
    stored = {result.name: result for result in document.find_series(series_id).results}
    for heading, text in map(_assignment, options.result):
        name, unit = _name_and_unit(heading)
        old = stored.get(name, Result("", ""))
        document = put_result(document, series_id, Result(name, text, unit, old.accepted), old.name)
    for name, value in map(_assignment, options.accepted):
        results = document.find_series(series_id).results
        old = next((r for r in results if r.name == name), Result(name, formula.spell(name)))
        document = put_result(document, series_id, replace(old, accepted=value), name)
    return add_readings(document, series_id, [ReadOff(*pair) for pair in options.at])


def _name_and_unit(heading: str) -> tuple[str, str]:
    name, unit = split_bracketed_unit(heading)
    return (name, unit) if unit else split_heading(heading)


def _range(series: Series, text: str) -> XRange | None:
    ends = [end.strip() for end in text.split(".." if ".." in text else ":")]
    if len(ends) != 2:
        raise Problem(f"Write a range as 2:10, 2: or :10, or with .. for times, unlike {text}.")
    return XRange(series.x[0], *ends) if any(ends) else None


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise Problem(f"Write a name, = and what it stands for, unlike “{text[:80]}”.")
    return name, value


def _column(table: Table, wanted: str) -> Column | None:
    columns = table.columns
    for spell in (str.strip, lambda text: text.strip().casefold()):
        for column in columns:
            heading = column.heading if isinstance(column.heading, str) else ""
            names = column.name, join_heading(column.name, column.unit), heading
            if wanted.strip() and spell(wanted) in map(spell, names):
                return column
    if re.fullmatch(r"#\d{1,4}", wanted) and 1 <= int(wanted[1:]) <= len(columns):
        return columns[int(wanted[1:]) - 1]
    return None


def _column_or_formula(document: Document, table_id: int, wanted: str) -> tuple[Document, int]:
    table, names = document.table(table_id), document.names(table_id)
    if column := _column(table, wanted):
        return document, column.id
    if not re.search(r"[-+*/^(²³√]", wanted):
        listed = ", ".join(f"#{i} {c.name}" for i, c in enumerate(table.columns[:20], 1))
        raise Problem(f"There is no column {wanted[:80]}. The columns are: {listed}.")
    formula.parse(wanted, names)
    name = free_name(" ".join(wanted.split()), names)
    return add_calculated(document, table_id, name, wanted), document.next_id
