"""The steps that follow every edit, and the decorator that makes a function take them."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from msgspec.structs import astuple

from slopewise.document.model.document import Document, Issued
from slopewise.document.names.respelling import with_meanings_kept
from slopewise.document.upkeep.derived_tables import sync_fit_columns, sync_rows
from slopewise.document.upkeep.removal import check_nothing_needed_is_gone, without_orphans
from slopewise.structs import replace

_Arguments = ParamSpec("_Arguments")


def document_edit(
    change: Callable[Concatenate[Document, _Arguments], Document],
) -> Callable[Concatenate[Document, _Arguments], Document]:
    """Decorate a function that changes a document, so that `kept_up` runs on its result.

    The function then need change only what it is about.
    """

    @wraps(change)
    def edit(
        document: Document, /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs
    ) -> Document:
        return kept_up(document, change(document, *arguments, **keywords))

    return edit


def kept_up(before: Document, after: Document) -> Document:
    """Return `after`, with its runs, derived tables and formulas in step with the change.

    Raises a Problem if the change removed something that is still needed.
    """
    if after is before:
        return after
    after = without_orphans(after)
    check_nothing_needed_is_gone(before, after)
    after = sync_rows(before, _with_ids_retired(before, after))
    after = sync_fit_columns(with_meanings_kept(before, after))
    return _with_ids_retired(before, after)


def _with_ids_retired(before: Document, after: Document) -> Document:
    """Note the highest ids and numbers if anything has gone, so that none is given again."""
    if set(before.ids) <= set(after.ids):
        return after
    highest = map(max, astuple(before.issued), astuple(after.retired))
    return replace(after, retired=Issued(*highest))


def in_step(document: Document) -> Document:
    """Return a newly opened document with the runs and derived rows that its cells make."""
    return sync_fit_columns(sync_rows(None, document))
