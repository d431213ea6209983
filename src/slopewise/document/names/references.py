"""Formulas refer to things by name. This keeps them true when those things are renamed or go."""

from collections.abc import Collection, Iterator, Mapping

from slopewise.document.cells import numbers
from slopewise.document.model import models
from slopewise.document.model.column import Column, Formula, Supplied
from slopewise.document.model.document import Document, Table
from slopewise.document.model.models import Custom
from slopewise.document.model.series import ReadOff, Series
from slopewise.document.model.uncertainty_rules import is_counts
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, mentions, mentions_summed_up, renamed
from slopewise.maths.formulas.functions import IN_ROW_ORDER, ROW
from slopewise.structs import replace

Renames = Mapping[str, str]
Uses = Iterator[tuple[str, set[str]]]
"""Each formula in words, with the names that it uses."""


def parameters(document: Document, series: Series) -> list[str]:
    return models.parameter_names(series.model, [document.column(i).name for i in series.x])


def suffixes(series: Series) -> list[str]:
    """What any result can put after one of this series' parameters: slope_2, or slope_cold."""
    numbered = f"_{series.number}"
    return [numbered, f"_{series.name}"] if series.name else [numbered]


def reading_names(reading: ReadOff) -> list[str]:
    numbered = f"reading_{reading.number}"
    return [numbered, reading.name] if reading.name else [numbered]


def shared_names(document: Document, series: Series) -> list[str]:
    """The names by which the results of other series can use this one."""
    if series.has_runs:  # each of which has its own values
        return []
    named = [name + end for name in parameters(document, series) for end in suffixes(series)]
    return named + [name for reading in series.readings for name in reading_names(reading)]


def result_vocabulary(document: Document) -> list[str]:
    """The names that mean the same in every result."""
    shared = [name for series in document.series for name in shared_names(document, series)]
    return shared + [constant.name for constant in document.constants]


def own_names(document: Document, series: Series) -> list[str]:
    """The names that only this series' results have, and which hide any others."""
    own = parameters(document, series)
    if isinstance(series.model, Custom):
        constants = {constant.name for constant in document.constants} - series.model.fitted_names
        own = [name for name in own if name not in constants]
    labels = document.run_labels(series).values()
    return own + [f"{name}_{label}" for name in own for label in labels]


def fit_names_used(document: Document, table_id: int, formula: Formula) -> set[str]:
    """The parameters, results and read-offs in a column's formula."""
    if formula.series is None:
        return set()
    series, hiding = document.find_series(formula.series), document.names(table_id)
    names = [*result_vocabulary(document), *own_names(document, series)]
    names += [result.name for result in series.results]
    return mentions(formula.text, [*hiding, *names]) - set(hiding)


def every_result_name(document: Document) -> set[str]:
    """Every name that means something in some result."""
    names = {"s", *result_vocabulary(document)}
    for series in document.series:
        names.update(own_names(document, series), (result.name for result in series.results))
    return names


def columns_behind(document: Document, series: Series) -> set[int]:
    """The ids of the columns that its points come from, directly or by formulas."""
    return columns_needed(document.table(series.table), series.columns)


def columns_summed_up(table: Table, series: Series) -> list[int]:
    """Those that its results use."""
    names = {name for r in series.results for name in mentions_summed_up(r.formula, table.names)}
    return [column.id for column in table.columns if column.name in names]


def columns_needed(table: Table, ids: Collection[int], *, with_bars: bool = False) -> set[int]:
    """These, and all that their formulas use, however indirectly."""
    columns = {column.name: column for column in table.columns}
    found, waiting = set(), [column for column in table.columns if column.id in ids]
    while waiting:
        column = waiting.pop()
        if column.id not in found:
            found.add(column.id)
            used = mentions(column.formula, columns)
            if with_bars:
                used |= mentions(uncertainty_formula(column), columns)
            waiting += [columns[name] for name in used]
    return found


def in_row_order(document: Document, table_id: int) -> list[str]:
    """The columns and results that depend on the order of this table's rows."""
    formulas = {column.name: column.formula for column in document.table(table_id).columns}
    for series in document.series_reading(table_id):
        formulas |= {result.name: result.formula for result in series.results}
        if series.table != table_id:
            formulas |= {
                c.name: c.formula for c in map(document.column, columns_behind(document, series))
            }
    numbered = {ROW} - set(document.names(table_id))
    return [
        name
        for name, text in formulas.items()
        if functions_in(text).intersection(IN_ROW_ORDER) or mentions(text, numbered)
    ]


def _uses_in_results(document: Document, vocabulary: list[str]) -> Uses:
    for series in document.series:
        hidden = set(own_names(document, series))
        for result in series.results:
            used = mentions(result.formula, [*vocabulary, *hidden]) - hidden
            yield f"the result {result.name}", used | ({result.accepted} & set(vocabulary))
            hidden.add(result.name)


def _uses_in_table(document: Document, table_id: int, names: list[str]) -> Uses:
    for column in document.table(table_id).columns:
        yield f"the formula of {column.name}", mentions(column.formula, names)
        yield f"the uncertainty of {column.name}", mentions(uncertainty_formula(column), names)


def _columns_in_results(document: Document, table_id: int, names: list[str]) -> Uses:
    for series in document.series_from(table_id):
        for result in series.results:
            yield f"the result {result.name}", mentions_summed_up(result.formula, names)


def _uses_in_models(document: Document) -> Uses:
    for series in document.series:
        used = set(parameters(document, series)) - set(own_names(document, series))
        yield f"the model {series.model.text}", used


def _refuse(uses: Uses, gone: Collection[str]) -> None:
    for user, used in uses:
        for name in sorted(used.intersection(gone)):
            raise Problem(f"{name} cannot be removed, because {user} uses it. Change that first.")


def after_removal(before: Document, after: Document) -> Document:
    """`after`, with what went retired. Raises a Problem if a formula needs any of that."""
    for table in after.tables:
        names = before.names(table.id)
        gone = set(names) - set(after.names(table.id))
        _refuse(_uses_in_table(after, table.id, names), gone)
        _refuse(_columns_in_results(after, table.id, names), gone)
    gone = set(result_vocabulary(before)) - set(result_vocabulary(after))
    with_old_constants = replace(after, constants=before.constants)
    _refuse(_uses_in_models(with_old_constants), gone)
    _refuse(_uses_in_results(with_old_constants, result_vocabulary(before)), gone)
    _refuse_what_follows(before, after)
    return replace(after, retired=before.issued)


def _refuse_what_follows(before: Document, after: Document) -> None:
    """That no column has lost the fit, or the column of another table, that it comes from."""
    ids = set(after.ids)
    for table in after.tables:
        sources = (
            (table.derivation.series, *table.derivation.repeats_by) if table.derivation else ()
        )
        supplied = (c.content for c in table.columns if isinstance(c.content, Supplied))
        if not ids >= {*sources, *(one.column for one in supplied if one.column is not None)}:
            raise Problem(f"The table {table.name} comes from that. Remove it first.")
        for column in table.columns:
            if not isinstance(formula := column.content, Formula) or formula.series is None:
                continue
            if formula.series not in ids:
                raise Problem(f"The column {column.name} uses that fit. Remove it first.")
            used, left = (fit_names_used(one, table.id, formula) for one in (before, after))
            _refuse(iter([(f"the formula of {column.name}", used)]), used - left)


def uncertainty_formula(column: Column) -> str:
    """Its uncertainty, unless that is an amount or √N, in which no name stands for a column."""
    text = column.uncertainty
    return "" if is_counts(text) or numbers.parse(text) else text


def _in_columns(document: Document, table_id: int, new: Renames) -> Document:
    names, columns = document.names(table_id), []
    for column in document.table(table_id).columns:
        if column.formula:
            formula = Formula(renamed(column.formula, names, new), column.fit_used)
            column = replace(column, content=formula)
        if uncertainty_formula(column):
            column = replace(column, uncertainty=renamed(column.uncertainty, names, new))
        columns.append(replace(column, name=new[column.name]) if column.name in new else column)
    return document.with_table(replace(document.table(table_id), columns=tuple(columns)))


def in_columns_that_use_fits(
    document: Document, new: Renames, *, table_id: int | None = None, series_id: int | None = None
) -> Document:
    """With these names of fits changed: everywhere, in one table, or where they mean one series."""
    for table in (table for table in document.tables if table_id in (None, table.id)):
        hiding, source = document.names(table.id), table.derivation and table.derivation.series
        seen = {old: name for old, name in new.items() if old not in hiding}
        for column in table.columns:
            content = column.content
            if isinstance(content, Formula) and content.series is not None:
                if series_id in (None, content.series):
                    content = replace(content, text=renamed(content.text, [*hiding, *seen], seen))
            elif isinstance(content, Supplied) and source == series_id:
                content = replace(content, name=new.get(content.name, content.name))
            if content != column.content:
                document = document.with_column(replace(column, content=content))
    return document


def in_results(document: Document, new: Renames) -> Document:
    """With these names from `result_vocabulary` changed in every result, and in columns."""
    document = in_columns_that_use_fits(document, new)
    vocabulary = result_vocabulary(document)
    for series in document.series:
        hidden, results = set(own_names(document, series)), []
        for result in series.results:
            seen = {old: name for old, name in new.items() if old not in hidden}
            formula = _renamed_result(
                document, series, result.formula, [*vocabulary, *hidden], seen
            )
            accepted = new.get(result.accepted, result.accepted)
            results.append(replace(result, formula=formula, accepted=accepted))
            hidden.add(result.name)
        document = document.with_series(replace(series, results=tuple(results)))
    return document


def in_own_results(document: Document, series: Series, new: Renames) -> Series:
    """With these parameters or earlier results renamed."""
    results = (
        replace(result, formula=_renamed_result(document, series, result.formula, new, new))
        for result in series.results
    )
    return replace(series, results=tuple(results))


def _renamed_result(
    document: Document, series: Series, formula: str, names: Collection[str], new: Renames
) -> str:
    """Inside a summary such as max(…), a column hides anything else of its name."""
    columns = document.table(series.table).names
    unhidden = {old: name for old, name in new.items() if old not in columns}
    return renamed(formula, [*names, *columns], new, unhidden)


def rename_columns(document: Document, table_id: int, new: Renames) -> Document:
    new = {old: name for old, name in new.items() if name != old}
    if not new:
        return document
    names = document.names(table_id)
    for graph in map(document.graph, {series.graph for series in document.series_from(table_id)}):
        labels = tuple((new.get(name, name), own) for name, own in graph.lettering.labels)
        document = document.with_graph(graph.lettered(replace(graph.lettering, labels=labels)))
    for series_id in [series.id for series in document.series_from(table_id)]:
        series = document.find_series(series_id)
        results = (replace(r, formula=renamed(r.formula, names, {}, new)) for r in series.results)
        series = replace(series, results=tuple(results))
        document = document.with_series(series)
        own = {c.name: new[c.name] for c in map(document.column, series.x) if c.name in new}
        if isinstance(series.model, Custom):
            # A model may always say x, and in that spelling no parameter can be mistaken for it.
            spelled = dict.fromkeys(own, "x") if len(series.x) == 1 else own
            model = replace(series.model, text=renamed(series.model.text, names, spelled))
            document = document.with_series(replace(series, model=model))
        elif series.model == models.PLANE:
            slopes = {f"slope_{old}": f"slope_{name}" for old, name in own.items()}
            shared = {old + end: slopes[old] + end for old in slopes for end in suffixes(series)}
            document = in_results(
                document.with_series(in_own_results(document, series, slopes)), shared
            )
    return _in_columns(document, table_id, new)


def rename_constants(document: Document, new: Renames) -> Document:
    for series in document.series:
        if isinstance(model := series.model, Custom):
            used = {old: name for old, name in new.items() if old not in model.fitted_names}
            text = renamed(model.text, document.names(series.table), used)
            document = document.with_series(replace(series, model=replace(model, text=text)))
    document = in_results(document, new)
    for table in document.tables:
        document = _in_columns(document, table.id, new)
    constants = (replace(c, name=new.get(c.name, c.name)) for c in document.constants)
    return replace(document, constants=tuple(constants))
