"""The edits to the document that the command line's options stand for."""

import argparse
import re
from dataclasses import replace

from slopewise.document import edits, models
from slopewise.document.cells import numbers
from slopewise.document.cells.headings import join_heading, split_heading
from slopewise.document.definitions import parse_constant, set_constants
from slopewise.document.document import (
    Column,
    Document,
    ReadOff,
    Result,
    Series,
    Start,
)
from slopewise.document.rows import Rows
from slopewise.document.series_edits import add_series
from slopewise.errors import Problem
from slopewise.maths.formulas import formula


def with_columns(document: Document, options: argparse.Namespace) -> Document:
    """The constants and calculated columns. One that a project has already is replaced."""
    given = [parse_constant(line) for line in options.constant]
    kept = [c for c in document.constants if c.name not in {new.name for new in given}]
    document = set_constants(document, kept + given)
    for heading, text in map(_assignment, options.column):
        name, unit = _name_and_unit(heading)
        column = next((c for c in document.columns if c.name == name and c.formula), None)
        if not column:
            if name in document.names:
                raise Problem(f"The name {name} is already taken.")
            document = edits.insert_column(document, len(document.columns), name)
            column = document.columns[-1]
        document = edits.change_column(document, column.id, formula=text, unit=unit)
    return document


def _name_and_unit(heading: str) -> tuple[str, str]:
    """In square brackets, a unit need not be one that is known."""
    found = re.fullmatch(r"(.+?) \[(.+)\]", heading)
    return (found[1], found[2]) if found else split_heading(heading)


def apply_options(document: Document, options: argparse.Namespace) -> Document:
    document = with_columns(document, options)
    chosen: dict[str, list[int]] = {"x": [], "y": []}
    for axis, ids in chosen.items():
        for wanted in getattr(options, axis):
            document, column_id = _column_or_formula(document, wanted)
            ids.append(column_id)
    series = _series(document, options, **chosen)
    document = replace(document, series=())
    for one in series:
        document = add_series(document, _configured(one, document, options))
    for text, targets in ((options.ux, series[0].x[:1]), (options.uy, [one.y for one in series])):
        for column_id in targets if text is not None else ():
            column = _column(document, text)
            rule = formula.spell(column.name) if column and not numbers.parse(text) else text
            document = edits.change_column(document, column_id, uncertainty=rule)
    shown = {f"log_{axis}": True for axis in options.log} | ({"band": True} if options.band else {})
    return edits.change_display(document, **shown)


def _series(
    document: Document, options: argparse.Namespace, x: list[int], y: list[int]
) -> list[Series]:
    series, first = list(document.series), document.series[0]
    if x or y:
        # Asking for the usual x as y, or the reverse, swaps the two.
        across = tuple(x or ([first.y] if first.x[0] in y else first.x))
        candidates = (first.y, *first.x, *(column.id for column in document.columns))
        ups = y or [next((i for i in candidates if i not in across), first.y)]
        series = [replace(first, x=across, y=up) for up in ups]
    if options.x_range:
        ranges = list(map(_range, options.x_range))
        series = [replace(one, x_range=x_range) for one in series for x_range in ranges]
    return series


def _configured(series: Series, document: Document, options: argparse.Namespace) -> Series:
    model = options.model or series.model
    if len(series.x) > 1 and not models.takes_several_x(model):
        if options.model:
            raise Problem(f"The model {model} takes one --x. For several, use plane or a formula.")
        model = "plane"
    starts = [
        Start(name, numbers.typed_number(value), fixed)
        for texts, fixed in ((options.start, False), (options.fix, True))
        for name, value in map(_assignment, texts)
    ]
    if starts and model in models.LINEAR:
        raise Problem(
            f"The model {model} needs no starting values. To fix one, write it as a formula."
        )
    results = [*series.results]
    for heading, text in map(_assignment, options.result):
        name, unit = _name_and_unit(heading)
        if name in {result.name for result in series.results}:
            results = [
                replace(r, formula=text, unit=unit) if r.name == name else r for r in results
            ]
        else:
            results.append(Result(name, text, unit))
    for name, value in map(_assignment, options.accepted):
        if name not in {result.name for result in results}:
            results.append(Result(name, formula.spell(name)))
        results = [replace(r, accepted=value) if r.name == name else r for r in results]
    return replace(
        series,
        model=model,
        starts=tuple(starts) if starts or options.model else series.starts,
        weighting="off" if options.unweighted else series.weighting,
        excluded=Rows.parse(options.exclude, document.row_count)
        if options.exclude
        else series.excluded,
        results=tuple(results),
        readings=(*series.readings, *(ReadOff(*pair) for pair in options.at)),
        compare=series.compare | set(options.compare),
    )


def _range(text: str) -> tuple[str, str]:
    ends = [end.strip() for end in text.split(".." if ".." in text else ":")]
    if len(ends) != 2:
        raise Problem(f"Write a range as 2:10, 2: or :10, or with .. for times, unlike {text}.")
    return ends[0], ends[1]


def _assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise Problem(f"Write a name, = and what it stands for, unlike “{text[:80]}”.")
    return name, value


def _column(document: Document, wanted: str) -> Column | None:
    columns = document.columns
    for spell in (str.strip, lambda text: text.strip().casefold()):
        for column in columns:
            names = column.name, join_heading(column.name, column.unit), column.heading or ""
            if wanted.strip() and spell(wanted) in map(spell, names):
                return column
    if re.fullmatch(r"#\d{1,4}", wanted) and 1 <= int(wanted[1:]) <= len(columns):
        return columns[int(wanted[1:]) - 1]
    return None


def _column_or_formula(document: Document, wanted: str) -> tuple[Document, int]:
    if column := _column(document, wanted):
        return document, column.id
    if not re.search(r"[-+*/^(²³√]", wanted):
        listed = ", ".join(f"#{i} {c.name}" for i, c in enumerate(document.columns[:20], 1))
        raise Problem(f"There is no column {wanted[:80]}. The columns are: {listed}.")
    formula.parse(wanted, document.names)
    document = edits.insert_column(document, len(document.columns), wanted.strip())
    column_id = document.columns[-1].id
    return edits.change_column(document, column_id, formula=wanted), column_id
