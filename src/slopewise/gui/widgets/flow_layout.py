"""A row of controls that goes on in a second row rather than squeeze any."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLabel, QLayout, QLayoutItem

from slopewise.gui.widgets.style import GAP, TIGHT


class FlowLayout(QLayout):
    """A layout that wraps its controls like words, keeping a label with the control after it."""

    def __init__(self) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(10_000))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [item for item in self._items if not item.isEmpty()]
        sizes = [item.sizeHint().boundedTo(QSize(width, 1000)) for item in shown]
        height = max((size.height() for size in sizes), default=0)
        places, x, y = [], 0, 0
        for at, (item, size) in enumerate(zip(shown, sizes, strict=True)):
            is_label = isinstance(item.widget(), QLabel)
            needed = sum(one.width() + TIGHT for one in sizes[at : at + (2 if is_label else 1)])
            if x and x + needed - TIGHT > width:
                x, y = 0, y + height + TIGHT
            places.append((item, QRect(QPoint(x, y), QSize(size.width(), height))))
            x += size.width() + (TIGHT if is_label else GAP)
        return places
