"""Formulas refer to things by name. This keeps them true when those things are renamed or go."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from slopewise.document import models
from slopewise.document.cells import numbers
from slopewise.document.column import Column, Formula
from slopewise.document.document import Document
from slopewise.document.models import Custom
from slopewise.document.series import ReadOff, Series
from slopewise.document.uncertainty_rules import is_counts
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in, mentions, mentions_summed_up, renamed
from slopewise.maths.formulas.functions import IN_ROW_ORDER, ROW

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
    return own


def every_result_name(document: Document) -> set[str]:
    """Every name that means something in some result."""
    names = {"s", *result_vocabulary(document)}
    for series in document.series:
        names.update(own_names(document, series), (result.name for result in series.results))
    return names


def columns_behind(document: Document, series: Series) -> set[int]:
    """The ids of the columns that its points come from, directly or by formulas."""
    columns = {column.name: column for column in document.table(series.table).columns}
    found, waiting = set(), [document.column(column_id) for column_id in series.columns]
    while waiting:
        column = waiting.pop()
        if column.id not in found:
            found.add(column.id)
            waiting += [columns[name] for name in mentions(column.formula, columns)]
    return found


def in_row_order(document: Document, table_id: int) -> list[str]:
    """The columns and results that depend on the order of this table's rows."""
    formulas = {column.name: column.formula for column in document.table(table_id).columns}
    formulas |= {r.name: r.formula for s in document.series_from(table_id) for r in s.results}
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
        yield f"the uncertainty of {column.name}", mentions(_uncertainty_formula(column), names)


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
    return replace(after, retired=before.issued)


def _uncertainty_formula(column: Column) -> str:
    """Its uncertainty, unless that is an amount or √N, in which no name stands for a column."""
    text = column.uncertainty
    return "" if is_counts(text) or numbers.parse(text) else text


def _in_columns(document: Document, table_id: int, new: Renames) -> Document:
    names, columns = document.names(table_id), []
    for column in document.table(table_id).columns:
        if column.formula:
            column = replace(column, content=Formula(renamed(column.formula, names, new)))
        if _uncertainty_formula(column):
            column = replace(column, uncertainty=renamed(column.uncertainty, names, new))
        columns.append(replace(column, name=new[column.name]) if column.name in new else column)
    return document.with_table(replace(document.table(table_id), columns=tuple(columns)))


def in_results(document: Document, new: Renames) -> Document:
    """With these names from `result_vocabulary` changed in every result."""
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
