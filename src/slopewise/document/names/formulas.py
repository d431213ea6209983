"""Every place in a document that holds names, so that none is overlooked."""

from typing import Literal, assert_never

from msgspec import Struct

from slopewise.document.model import models
from slopewise.document.model.column import FitValue, Formula
from slopewise.document.model.document import Document
from slopewise.document.model.uncertainty_rules import uncertainty_formula
from slopewise.document.model.values import Result
from slopewise.document.names.namespace import Namespace, ProjectNames
from slopewise.maths.formulas.formula import spell, unspelled
from slopewise.structs import replace


class FormulaPlace(Struct, frozen=True):
    """Where a text with names in it is kept."""

    kind: Literal["column", "uncertainty", "fit value", "result", "accepted", "model"]
    owner: int
    """The id of the column, the result or the series."""


def formulas_in(document: Document) -> dict[FormulaPlace, str]:
    """Return every text in a document that holds names, written as a formula, by its place."""
    found = {}
    for table in document.tables:
        for column in table.columns:
            if isinstance(column.content, Formula):
                found[FormulaPlace("column", column.id)] = column.formula
            if column.uncertainty and (
                rule := uncertainty_formula(column, document.names(table.id))
            ):
                found[FormulaPlace("uncertainty", column.id)] = rule
            if isinstance(column.content, FitValue):
                found[FormulaPlace("fit value", column.id)] = spell(column.content.name)
    constants = {constant.name for constant in document.constants}
    for result in document.results:
        found[FormulaPlace("result", result.id)] = result.formula
        if result.accepted in constants:
            found[FormulaPlace("accepted", result.id)] = spell(result.accepted)
    for series in document.series:
        if isinstance(series.model, models.Custom):
            found[FormulaPlace("model", series.id)] = series.model.text
    return found


def namespace_at(document: Document, names: ProjectNames, place: FormulaPlace) -> Namespace:
    """Return the names that the text at `place` can use. `names` are those of `document`."""
    match place.kind:
        case "column":
            return names.for_column(document.column(place.owner), document.table_of(place.owner))
        case "uncertainty":
            series_id = document.column(place.owner).fit_used
            return names.for_table(document.table_of(place.owner), series_id)
        case "fit value":
            series_id = document.table_of(place.owner).source_series
            assert series_id is not None
            return Namespace({}, names.own_numbers(document.find_series(series_id)))
        case "result":
            return names.for_result(_result(document, place))
        case "accepted":
            return names.for_accepted_value()
        case "model":
            return names.for_model(document.find_series(place.owner))
        case _:
            assert_never(place.kind)


def with_formula(document: Document, place: FormulaPlace, text: str) -> Document:
    """Return the document with the formula `text` at `place`, and nothing else changed."""
    match place.kind:
        case "column":
            column = document.column(place.owner)
            return document.with_column(replace(column, content=Formula(text, column.fit_used)))
        case "uncertainty":
            return document.with_column(replace(document.column(place.owner), uncertainty=text))
        case "fit value":
            content = FitValue(unspelled(text))
            return document.with_column(replace(document.column(place.owner), content=content))
        case "result":
            return document.with_value(replace(_result(document, place), formula=text))
        case "accepted":
            return document.with_value(replace(_result(document, place), accepted=unspelled(text)))
        case "model":
            series = document.find_series(place.owner)
            assert isinstance(series.model, models.Custom)
            return document.with_series(replace(series, model=replace(series.model, text=text)))
        case _:
            assert_never(place.kind)


def described(document: Document, place: FormulaPlace) -> str:
    """Describe a place in words for a message, such as "the formula of T²"."""
    match place.kind:
        case "column" | "fit value":
            return f"the formula of {document.column(place.owner).name}"
        case "uncertainty":
            return f"the uncertainty of {document.column(place.owner).name}"
        case "result" | "accepted":
            return f"the result {document.value(place.owner).name}"
        case "model":
            return f"the model {document.find_series(place.owner).model.text}"
        case _:
            assert_never(place.kind)


def _result(document: Document, place: FormulaPlace) -> Result:
    result = document.value(place.owner)
    assert isinstance(result, Result)
    return result
