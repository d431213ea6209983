"""The size and title of an exported figure. Kept apart so that asking does not load matplotlib."""

from dataclasses import dataclass

FORMATS = {"png": "PNG image", "svg": "SVG drawing", "pdf": "PDF document"}


@dataclass(frozen=True)
class Page:
    width: float = 160.0
    """In millimetres, like the height."""
    height: float = 120.0
    dpi: int = 300
    title: str = ""
