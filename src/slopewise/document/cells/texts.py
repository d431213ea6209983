"""Many texts as one array.

Short ASCII ones, as readings are, are packed as bytes of one width. That is several times quicker
than numpy's strings, which are made from them only when they are needed.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Texts = NDArray[Any]
_TEXT = np.dtypes.StringDType()
_WIDEST = 48
_SURROGATE = re.compile("[\ud800-\udfff]")


def packed(texts: Sequence[str]) -> Texts:
    """Return the texts as one array, packed as bytes if they are all short and ASCII.

    Half of a surrogate pair, which no file could hold, is replaced.
    """
    lines = "\n".join(texts)
    if lines.isascii() and "\0" not in lines and lines.count("\n") == len(texts) - 1:
        return packed_lines(lines)
    if _SURROGATE.search(lines):
        texts = [_SURROGATE.sub("\ufffd", text) for text in texts]
    return np.array(texts, _TEXT)


def packed_lines(lines: str) -> Texts:
    """Return the lines of an ASCII text with no NUL as one array, packed as bytes.

    If any line is long they are left as strings, since all would take its room.
    """
    if len(lines) <= _WIDEST:  # as a typed cell is
        return np.array(lines.split("\n"), "S")
    data = lines.encode() + b"\n" + bytes(_WIDEST)
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    lengths = ends - starts
    width = max(1, int(lengths.max()))
    if width > _WIDEST:
        return np.array(lines.split("\n"), _TEXT)
    # Take `width` bytes from the start of each line, then zero those that lie past its end.
    from_each_byte: Texts = np.ndarray(len(lines) + 1, f"S{width}", data, strides=(1,))
    texts: Texts = from_each_byte[starts]
    own_bytes = np.tri(width + 1, width, -1, np.uint8).take(lengths, axis=0)
    texts.view(np.uint8)[:] *= own_bytes.ravel()
    return texts


def is_packed(texts: Texts) -> bool:
    return bool(texts.dtype.kind == "S")


def unpacked(texts: Texts) -> Texts:
    """Return the texts as an array of strings, whether or not they were packed as bytes."""
    return texts.astype(_TEXT) if is_packed(texts) else texts


def blanks(count: int) -> Texts:
    return np.zeros(count, "S1")


def joined(parts: list[Texts]) -> Texts:
    """Join arrays of texts end to end, keeping them packed where possible.

    A few that are not packed, such as the rows that came with a header, do not unpack the rest.
    """
    if 10 * sum(len(part) for part in parts if not is_packed(part)) < sum(map(len, parts)):
        parts = [part if is_packed(part) else packed(part.tolist()) for part in parts if len(part)]
    return np.concatenate(parts if all(map(is_packed, parts)) else list(map(unpacked, parts)))
