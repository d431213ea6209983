"""Every edit, as a function from a document to a document. It may raise a Problem."""

from collections.abc import Callable

from slopewise.document.model.document import Document

Edit = Callable[[Document], Document]
