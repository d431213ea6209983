"""The marker and line of a series. No two of twelve are alike, even without their colours."""

from slopewise.document.model.look import Look
from slopewise.presentation.scene import scene
from slopewise.presentation.scene.scene import Style

_INKS = list(scene.INKS.values())[:-1]
_SHAPES, _DASHES = list(scene.OUTLINES), list(scene.DASHES.values())
LOOKS_IN_A_CROWD = len(_INKS)


def styles(look: Look, index: int, count: int, *, alone: bool) -> tuple[Style, Style]:
    """Return the marker and the line for the fit with this index, which has `count` points."""
    ink = scene.INKS[look.colour] if look.colour else _INKS[index % len(_INKS)]
    if alone and count > 2000 and not look.colour:
        ink = scene.INKS["sky"]  # on which a black line still shows in a photocopy
    size = look.size or (7 if count <= 100 else 4 if count <= 2000 else 3)
    marker = Style(ink, size, shape=look.marker or _SHAPES[index % len(_SHAPES)])
    dash = scene.DASHES[look.line] if look.line else _DASHES[index % len(_DASHES)]
    if not alone:
        return marker, Style(ink, 1.6, dash)
    stands_out = scene.TEXT if count > 100 or ink == scene.VERMILION else scene.VERMILION
    return marker, Style(ink if look.colour and count <= 100 else stands_out, 1.6, dash)
