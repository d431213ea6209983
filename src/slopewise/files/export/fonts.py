"""Matplotlib set up the same way on every machine, with fonts for the text at hand."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Literal

import matplotlib
from matplotlib import font_manager
from matplotlib.textpath import text_to_path

from slopewise.presentation.working.typeset import Measure

_BASE = "DejaVu Sans"
_ONE_AT_A_TIME = threading.RLock()
logging.getLogger("matplotlib").setLevel(logging.ERROR)


@contextmanager
def drawing(text: str) -> Iterator[Measure]:
    """Set matplotlib up with fonts for `text`, and yield a function that measures text in them.

    Within the block, text is drawn as it is, and stays text in SVG and PDF.
    """
    with _ONE_AT_A_TIME, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        families = (_BASE, *_fallbacks(frozenset(text)))
        matplotlib.rcParams.update(
            {
                "font.family": [*families, "sans-serif"],
                "text.hinting": "no_hinting",
                "font.size": 9,
                "text.parse_math": False,
                "svg.fonttype": "none",
                "svg.hashsalt": "slopewise",
                "pdf.fonttype": 42,
            }
        )
        yield _measurer(families)


def folders_for(text: str) -> list[Path]:
    """Return the folders of the fonts that a figure with this text would use."""
    with _ONE_AT_A_TIME:
        families = {_BASE, *_fallbacks(frozenset(text))}
    fonts = font_manager.fontManager.ttflist
    return sorted({Path(font.fname).parent for font in fonts if font.name in families})


@lru_cache(maxsize=4)
def _measurer(families: tuple[str, ...]) -> Measure:
    @lru_cache(maxsize=4096)
    def measure(text: str, italic: bool) -> float:
        """Return the width at size 1, measured between bars so that spaces at the ends count."""
        style: Literal["italic", "normal"] = "italic" if italic else "normal"
        font = font_manager.FontProperties(family=list(families), size=1, style=style)
        with_text, bare = (
            text_to_path.get_text_width_height_descent(one, font, False)[0]
            for one in (f"|{text}|", "||")
        )
        return float(with_text - bare)

    return measure


@lru_cache(maxsize=16)
def _fallbacks(characters: frozenset[str]) -> tuple[str, ...]:
    """Return installed font families that hold the characters which the base font lacks."""
    missing = {c for c in characters if c.isprintable()} - _held(_BASE, characters)
    installed = {f.name for f in font_manager.fontManager.ttflist if "Last Resort" not in f.name}
    families = []
    for family in sorted(installed, key=lambda name: ("Sans" not in name, name)):
        if not missing:
            break
        if held := _held(family, frozenset(missing)):
            families.append(family)
            missing -= held
    return tuple(families)


def _held(family: str, characters: frozenset[str]) -> set[str]:
    with suppress(OSError, RuntimeError, ValueError):
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[family]))
        )
        return {c for c in characters if font.get_char_index(ord(c))}
    return set()
