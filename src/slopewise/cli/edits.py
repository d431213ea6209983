"""The edits to the document that the command line's options stand for."""

import argparse
import re
from collections.abc import Sequence
from functools import partial

from slopewise.analysis.editing.apply_edit import edited
from slopewise.document.cells import numbers
from slopewise.document.cells.headings import join_heading, split_bracketed_unit, split_heading
from slopewise.document.edits.columns import add_calculated, set_formula, set_uncertainty, set_unit
from slopewise.document.edits.constants import set_constants
from slopewise.document.edits.graphs import plot_column, set_graph
from slopewise.document.edits.runs import avoiding_column, fit_runs, split_series
from slopewise.document.edits.series import add_series
from slopewise.document.edits.values import add_read_offs, put_result
from slopewise.document.model import models
from slopewise.document.model.checks import check_document
from slopewise.document.model.column import Column
from slopewise.document.model.constants import parse_constant
from slopewise.document.model.document import Document, Issued
from slopewise.document.model.graph import Graph
from slopewise.document.model.left_out import LeftOut, with_left_out
from slopewise.document.model.rows import Rows
from slopewise.document.model.runs import NO_RUN
from slopewise.document.model.series import Series, XRange
from slopewise.document.model.table import Table
from slopewise.document.model.values import ReadOff, Result
from slopewise.document.names.namespace import ProjectNames
from slopewise.document.names.naming import free_name
from slopewise.document.suggest.runs import runs_side_by_side, shared_name
from slopewise.document.upkeep.after_edit import kept_up
from slopewise.document.upkeep.removal import without_orphans
from slopewise.errors import Problem
from slopewise.maths.formulas import formula
from slopewise.structs import replace


def chosen_graph(document: Document, options: argparse.Namespace) -> Graph:
    """Return the graph that the options act on: the one that --graph names, or else the first.

    They also act on the table of its first series.
    """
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
    """Return the document with all the edits made that the command line's options stand for."""
    graph_id = chosen_graph(document, options).id
    if _uses_shared_names(document, options):
        document = _with_runs(document, document.series_on(graph_id), options)
    document = edited(document, partial(_with_columns, options=options))
    table_id = chosen_table(document, options).id
    document = edited(document, partial(_with_what_is_plotted, graph_id=graph_id, options=options))
    for series in document.series_on(graph_id):
        document = _with_results(_configured(document, series, options), series.id, options)
    plotted = document.series_on(graph_id)
    for text, targets in ((options.ux, plotted[0].x[:1]), (options.uy, [one.y for one in plotted])):
        for column_id in targets if text is not None else ():
            column = _column(document.table_of(column_id), text)
            rule = formula.spell(column.name) if column and not numbers.parse(text) else text
            document = set_uncertainty(document, column_id, rule)
    for heading, _ in map(_assignment, options.column):  # now that the fit's names are known
        column = _column(document.table(table_id), _name_and_unit(heading)[0])
        assert column is not None
        document = set_formula(document, column.id, column.formula, plotted[0].id)
    for wanted in options.curve:
        document, column_id = _column_or_formula(document, table_id, wanted)
        document = plot_column(document, plotted[0].id, column_id, "curve")
    document = _with_runs(document, plotted, options)
    for series in plotted if options.exclude else ():
        document = _with_rows_left_out(document, series.id, options.exclude)
    graph = document.graph(graph_id)
    x = replace(graph.x, log=graph.x.log or "x" in options.log)
    y = replace(graph.y, log=graph.y.log or "y" in options.log)
    compares_all = graph.compares_all or "slopes" in options.compare
    graph = replace(graph, x=x, y=y, band=graph.band or options.band, compares_all=compares_all)
    return set_graph(document, graph)


def _uses_shared_names(document: Document, options: argparse.Namespace) -> bool:
    """Whether an option says v for the runs v 1 and v 2, which must then be gathered first."""
    series = document.series_on(chosen_graph(document, options).id)[0]
    if not options.runs or not (runs := runs_side_by_side(document, series)):
        return False
    names = document.table(series.table).names
    families = zip(
        *([document.column(own).name for _, own in run.columns] for run in runs), strict=True
    )
    shared = set(map(shared_name, families)) - {"", *names}
    texts = [*options.x, *options.y, *options.result, options.ux or "", options.uy or ""]
    texts += (text.partition("=")[2] for text in options.column)
    return any(formula.mentions(text, [*names, *shared]) & shared for text in texts)


def _with_what_is_plotted(
    document: Document, graph_id: int, options: argparse.Namespace
) -> Document:
    table_id = chosen_table(document, options).id
    chosen: dict[str, list[int]] = {"x": [], "y": []}
    wanted = {"x": options.x, "y": [options.histogram] if options.histogram else options.y}
    for axis, ids in chosen.items():
        for text in wanted[axis]:
            document, column_id = _column_or_formula(document, table_id, text)
            ids.append(column_id)
    if chosen["x"] or chosen["y"]:
        document = _with_axes(document, graph_id, chosen["x"], chosen["y"])
    for series in document.series_on(graph_id) if options.x_range else ():
        ranged = [replace(series, x_range=_range(series, text)) for text in options.x_range]
        document = _in_place_of(document, ranged)
    return document


def _with_runs(
    document: Document, plotted: Sequence[Series], options: argparse.Namespace
) -> Document:
    if options.by and options.runs:
        raise Problem("Runs are told apart either --by a column, or by standing side by side.")
    for series in plotted:
        if series.id not in document.ids:  # it has become a run of an earlier one
            continue
        if options.by:
            document, column_id = _column_or_formula(document, series.table, options.by)
            if not (options.x and options.y):
                document = avoiding_column(document, series.id, column_id)
            document = split_series(document, series.id, column_id)
        elif options.runs and not (series.by_run and document.table(series.table).column_sets):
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
    document = without_orphans(
        replace(document, series=kept, retired=Issued(id=document.issued.id))
    )
    check_document(document)
    return _in_place_of(document, [replace(first, x=across, y=up) for up in ups])


def _in_place_of(document: Document, versions: list[Series]) -> Document:
    """Several versions of one series, each with its values. The first keeps its id."""
    first = versions[0]
    document = document.with_series(first)
    for series in versions[1:]:
        document = add_series(document, replace(series, name=""))
        added = document.series[-1].id
        for result in document.results_of(first.id):
            document = put_result(document, added, result)
        read_offs = [replace(one, name="", columns=()) for one in document.read_offs_of(first.id)]
        document = add_read_offs(document, added, read_offs)
    return document


def _configured(document: Document, series: Series, options: argparse.Namespace) -> Document:
    compare = series.compare | set(options.compare) - {"slopes"}
    weighting = "off" if options.unweighted else series.weighting
    changed = replace(series, model=_model(series, options), compare=compare, weighting=weighting)
    return kept_up(document, document.with_series(changed))


def _with_rows_left_out(document: Document, series_id: int, text: str) -> Document:
    """Leave out the rows that `text` lists, of each run if they stand in columns of their own."""
    table = document.table(document.find_series(series_id).table)
    counts = {run.id: run.row_count for run in table.column_sets} or {NO_RUN: table.row_count}
    rows, after = Rows.parse(text, max(counts.values())), document
    for run_id, count in counts.items():
        after = with_left_out(after, LeftOut(series_id, run_id, Rows.where(rows.mask(count))))
    return kept_up(document, after)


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
    stored = {result.name: result for result in document.results_of(series_id)}
    for heading, text in map(_assignment, options.result):
        name, unit = _name_and_unit(heading)
        old = stored.get(name, Result("", ""))
        document = put_result(document, series_id, Result(name, text, unit, old.accepted), old.name)
    for name, value in map(_assignment, options.accepted):
        results = document.results_of(series_id)
        old = next((r for r in results if r.name == name), Result(name, formula.spell(name)))
        document = put_result(document, series_id, replace(old, accepted=value), name)
    return add_read_offs(document, series_id, [ReadOff(*pair) for pair in options.at])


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
    for run in table.column_sets:  # one run's column stands for those of them all
        own = _column(document.table(run.table), wanted)
        for shared in (shared for shared, source in run.columns if own and source == own.id):
            return document, shared
    if not re.search(r"[-+*/^(²³√]", wanted):
        listed = ", ".join(f"#{i} {c.name}" for i, c in enumerate(table.columns[:20], 1))
        raise Problem(f"There is no column {wanted[:80]}. The columns are: {listed}.")
    if not table.column_sets:
        formula.parse(wanted, ProjectNames(document).for_table(table).names)
    name = free_name(" ".join(wanted.split()), names)
    return add_calculated(document, table_id, name, wanted), document.next_id
