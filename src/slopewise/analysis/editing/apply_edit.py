"""The one way in which the window and the command line make an edit.

A bare amount, such as the end of a range, is in the unit of its column. An edit may convert that
column, directly or through any number of formulas and fits, and only the analysis can tell. So
the document is analysed before and after, and such amounts are rewritten: 180 becomes 180 s.
A unit that is merely corrected leaves the numbers as they are, and the amounts too.
"""

from slopewise.analysis.analysis import Analysis, analyse
from slopewise.analysis.editing.amounts import with_amounts_converted
from slopewise.analysis.editing.conversions import converted_columns
from slopewise.analysis.editing.numbers_in_formulas import with_numbers_in_formulas_kept
from slopewise.analysis.editing.typed_models import check_same_curves
from slopewise.document.edits import Edit
from slopewise.document.model import models
from slopewise.document.model.document import Document
from slopewise.document.model.graph import NO_LIMITS
from slopewise.document.upkeep.after_edit import kept_up


def edited(document: Document, edit: Edit, earlier: Analysis | None = None) -> Document:
    """Apply `edit` and return the new document, with typed amounts keeping their meaning.

    `earlier` is any analysis that may save work.
    """
    after = edit(document)
    if not _has_amounts(document) or not _may_convert(document, after):
        return after
    old = analyse(document, earlier, effort="quick")
    new = analyse(after, old, effort="quick")
    units = {result.id: result.unit for result in document.results}
    converts_a_result = any(units.get(one.id, one.unit) != one.unit for one in after.results)
    if converts_a_result or converted_columns(old, new):  # then slow fits must be waited for
        old, new = analyse(document, old), analyse(after, new)
    # A fit that lacked its range until now may have converted a result, or a table of fits.
    while (kept := _with_meanings_of(old, new)) != new.document:
        new = analyse(kept, new)
    check_same_curves(old, new)
    return new.document


def _with_meanings_of(old: Analysis, new: Analysis) -> Document:
    document = with_amounts_converted(old, new)
    return kept_up(new.document, with_numbers_in_formulas_kept(old, new, document))


def _has_amounts(document: Document) -> bool:
    """Whether it holds anything but readings and plain fits, unlike a file that is just opened."""
    for series in document.series:
        is_plain = series.model in (models.LINE, models.Mean(unasked=True))
        if not is_plain or series.x_range or series.run_settings:
            return True
    has_limits = any(axis.limits != NO_LIMITS for g in document.graphs for axis in (g.x, g.y))
    has_rules = any(column.formula or column.uncertainty for column in document.columns)
    return has_limits or has_rules or bool(document.values)


def _may_convert(before: Document, after: Document) -> bool:
    old, new = _what_sets_units(before), _what_sets_units(after)
    return any(old[key] != new[key] for key in old.keys() & new.keys())


def _what_sets_units(document: Document) -> dict[int, object]:
    """For each part of a document, by its id, all of it that decides a unit."""
    found: dict[int, object] = {}
    for column in document.columns:
        scale = column.measured.scale.unit if column.is_entered else ""
        found[column.id] = column.unit, column.formula, scale, column.celsius
    found |= {series.id: (series.x, series.y) for series in document.series}
    found |= {table.id: [run.columns for run in table.column_sets] for table in document.tables}
    found |= {result.id: (result.unit, result.formula) for result in document.results}
    return found | {constant.id: constant.text for constant in document.constants}
