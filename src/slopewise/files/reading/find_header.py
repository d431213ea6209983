"""Which columns belong to the table, and what the rows above it call them."""

import re
from collections import Counter
from itertools import groupby, pairwise

import numpy as np
from msgspec import Struct

from slopewise.document.cells.headings import bare_unit, join_heading, split_heading
from slopewise.files.reading.area import Area
from slopewise.files.reading.find_rows import Found
from slopewise.files.reading.grid import COMMENT_MARK, Kind, kind_of
from slopewise.maths.units.unit import is_surely_a_unit

_METADATA = re.compile(
    r".*[:=]|name|date|datum|title|operator|author|student|group|experiment|instrument|device|"
    r"model|file|project|comments?|notes?|source|material|.{30,}",
    re.IGNORECASE,
)
_LOOK_BACK = 12


class Header(Struct, frozen=True):
    """The headings of a table, and the rows of the area that they were taken from."""

    headings: dict[int, str]
    """The heading of each of the table's columns, by its position in the area."""
    rows: tuple[int, ...]


def find_header(area: Area, found: Found, row: int | None = None) -> Header:
    """Find which columns belong to the table whose rows were `found`, and their headings.

    `row` says where the names are, counted from 0. It is −1 if there are none, and None to look for
    them.
    """
    kinds = area.kinds_in(found.rows)
    filled = np.asarray(kinds.any(axis=0))
    values, words = (kinds == Kind.VALUE).sum(axis=0), (kinds >= Kind.TEXT).sum(axis=0)
    core = sorted({*found.core.tolist(), *np.flatnonzero(3 * values > len(kinds) + 3).tolist()})
    stack = _rows_above(area, found, core) if row is None else {}
    if row is not None and 0 <= row < area.height:
        stack = {row: area.row(row)}
    headings, used = _compose(list(stack.values()), core, area.width)
    named = [kind_of(heading) >= Kind.TEXT for heading in headings]

    def is_table(group: list[int]) -> bool:
        numeric = [j for j in group if values[j] > max(1, words[j])]
        dense = any(2 * values[j] > len(kinds) for j in numeric) and not words[group].any()
        lone_text = all(named[j] and not values[j] for j in group) and used == 1
        return (
            bool(set(group) & set(found.core.tolist()))
            or any(named[j] for j in numeric)
            or dense
            or lone_text
        )

    present = [j for j, heading in enumerate(headings) if filled[j] or (named[j] and used == 1)]
    # Along a run of adjacent columns, a column less its place in the list stays the same.
    runs = groupby(enumerate(present), lambda pair: pair[1] - pair[0])
    groups = [[j for _, j in run] for _, run in runs]
    kept = [j for group in groups if is_table(group) for j in group]
    for j in kept[-1:]:  # constants that touch it: "turns, 200" at the end of the header
        is_listed = j not in core and kind_of(headings[j]) == Kind.VALUE
        if is_listed and j - 1 in kept and words[j - 1] == values[j] and not values[j - 1]:
            kept = kept[:-2]
    return Header({j: headings[j] for j in kept}, tuple(stack)[:used])


def _rows_above(area: Area, found: Found, core: list[int]) -> dict[int, list[str]]:
    """Return the unbroken run of rows that could be a header, nearest the data first."""
    first = int(found.rows[0])
    stack: dict[int, list[str]] = {}
    passed = 0
    for row in range(first - 1, max(-1, first - 1 - _LOOK_BACK), -1):
        kinds = area.kinds[row]
        if kinds.max() == Kind.MISSING:
            continue  # a ruled line
        cells = _cells(area, found, row)
        filled = [j for j in core if cells[j]]
        numbers = sum(kind_of(cells[j]) == Kind.VALUE for j in filled)
        several = len(filled) > 1 or len(core) == 1 or any(cells[: filled[0] if filled else 0])
        covers = bool(filled) and (several or (filled[0] > 0 and kinds.any() and not cells[0]))
        if row in found.segments:
            continue
        if numbers and not stack:
            # "T, 10, 20" is a header. A row commented out is not, nor one of several settings.
            above = area.kinds[row - 1] if row else kinds * 0
            setting = kinds[0] == above[0] == Kind.TEXT and (above[core] == Kind.VALUE).any()
            commented = kinds[kinds.astype(bool).argmax()] == Kind.COMMENT
            if setting and not commented:
                break
            covers = not (passed or (commented and numbers == len(filled)))
        if covers:
            stack[row] = cells
        elif stack or passed > 3:
            break
        else:
            passed += not numbers
    return stack


def _cells(area: Area, found: Found, row: int) -> list[str]:
    """Return a row's cells without comment marks, moved over the columns that they describe."""
    cells = [" ".join(cell.split()) for cell in area.row(row)]
    words = [cell for cell in cells if cell]
    columns = np.flatnonzero(area.kinds[found.rows[:200]].any(axis=0)).tolist()
    if words and kind_of(words[0]) == Kind.COMMENT:
        lone = COMMENT_MARK.fullmatch(words[0]) and len(words) > len(columns)
        if lone:
            cells = [*cells[1:], ""]
        cells = [_uncommented(cell) for cell in cells]
        words = [cell for cell in cells if cell]
        if _is_a_sentence(words):
            return [""] * len(cells)
        if len(words) == 1:
            words = re.findall(r"[^\s,;]+(?: ?[(\[].*?[)\]]| / \S+)?", words[0])
        if len(words) != len(columns) and len(words) != sum(map(bool, cells)):
            return [""] * len(cells)
    if len(words) == len(columns) > 1:
        placed = dict(zip(columns, words, strict=True))
        return [placed.get(j, "") for j in range(len(cells))]
    return cells


def _is_a_sentence(cells: list[str]) -> bool:
    """Whether the cells read as prose, such as a comment on when the file was written."""
    text = " ".join(cells)
    return bool(re.search(r"\d[-./:]\d+[-./:]\d|[a-z]{3}\.$", text)) and len(text.split()) > 3


def _uncommented(cell: str) -> str:
    mark = COMMENT_MARK.match(cell)
    return (cell[mark.end() :] or cell) if mark else cell


def _compose(stack: list[list[str]], core: list[int], width: int) -> tuple[list[str], int]:
    """Return the headings, and how many rows of the stack went into them."""
    if not stack:
        return [""] * width, 0
    units = spreads = [""] * width
    extra = 0
    if len(stack) > 1 and all(re.match(r"\(?(±|\+/-)|$", stack[0][j]) for j in core):
        spreads, stack, extra = stack[0], stack[1:], 1
    elif len(stack) > 2 and len(core) > 2 and _is_units(stack[1], stack[2], core):
        stack, extra = stack[1:], 1  # names, units, and then a row of remarks
    has_units = len(stack) > 1 and _is_units(stack[0], stack[1], core)
    if has_units:
        units = ["" if kind_of(cell) <= Kind.VALUE else bare_unit(cell) for cell in stack[0]]
        stack = stack[1:]
    names = stack[0]
    joined = _with_row_above(names, stack[1], core) if len(stack) > 1 else names
    lines_of_names = 1 if joined == names else 2
    if lines_of_names == 2 and len(stack) > 2 and _repeat(joined, core):
        lower, joined = joined, _with_row_above(joined, stack[2], core)
        lines_of_names += joined != lower
    headings = [
        join_heading(name, unit) if name and unit and not split_heading(name)[1] else name
        for name, unit in zip(joined, units, strict=True)
    ]
    headings = [f"{name} {spread}".strip() for name, spread in zip(headings, spreads, strict=True)]
    return headings, lines_of_names + extra + int(has_units)


def _is_units(row: list[str], above: list[str], core: list[int]) -> bool:
    cells = [row[j] for j in core if kind_of(row[j]) > Kind.VALUE]
    sure = [c for c in cells if bare_unit(c) != c or is_surely_a_unit(c)]
    evident = any(len(cell) > 1 for cell in sure)
    if any(re.search(r"\w ?[(\[]| / ", cell) for cell in cells):
        return False  # T (K) is a name with its unit, not tesla kelvin
    if not sure or not all(above[j] for j in core if row[j]):
        return False
    if _METADATA.fullmatch(above[0]) and not (evident and len(sure) == len(cells)):
        return False
    names = any(re.search(r"^[^\W\d]$|time|date|zeit", c, re.I) for c in cells if c not in sure)
    enough = (evident or len(sure) > 1) and 2 * len(sure) >= len(cells)
    return len(sure) == len(cells) or (enough and not names)


def _repeat(names: list[str], core: list[int]) -> bool:
    return len({names[j] for j in core}) < len(core)


def _with_settings_joined(cells: list[str]) -> list[str]:
    """Join each name to the number after it, so that `Temp (°C), 20` becomes `Temp 20 °C`."""
    cells = list(cells)
    for at, (name, value) in enumerate(pairwise(tuple(cells))):
        if kind_of(name) == Kind.TEXT and kind_of(value) == Kind.VALUE:
            stem, unit = split_heading(name.rstrip(" :="))
            cells[at : at + 2] = f"{stem} {value} {unit}".strip(), ""
    return cells


def _with_row_above(names: list[str], above: list[str], core: list[int]) -> list[str]:
    """Use the row above where names are missing, repeated, mere symbols or half a phrase."""
    above = _with_settings_joined(above) if _repeat(names, core) else above
    if (_METADATA.fullmatch(above[0]) and names[0]) or any(
        kind_of(above[j]) == Kind.VALUE for j in core
    ):
        return names
    pairs = [(above[j], names[j]) for j in core]
    full = len({upper for upper, _ in pairs} - {""}) == len(core) > 2
    if any(kind_of(name) == Kind.VALUE or name[:1] in ("(", "[") for _, name in pairs):
        return _under_merged_cells(names, above)
    if full and sum(len(name) for _, name in pairs) <= 3 * len(core):
        if all(len(upper) >= len(name) and upper[0].isupper() for upper, name in pairs):
            return above
        return names
    wrapped = full and all(upper[0].isupper() and name[:1].islower() for upper, name in pairs)
    if wrapped:
        return [f"{upper} {name}".strip() for upper, name in zip(above, names, strict=True)]
    if any(upper and not name for upper, name in pairs):
        return _under_merged_cells(names, above)
    counts, group, headings = Counter(names), "", []
    for upper, heading in zip(above, names, strict=True):
        group = upper or group
        name, unit = split_heading(heading)
        repeated = heading and counts[heading] > 1 and group
        headings.append(join_heading(f"{name} {group}", unit) if repeated else heading)
    return headings


def _under_merged_cells(names: list[str], above: list[str]) -> list[str]:
    """Give each name the merged heading above it, as Time (s) heads Trial 1 and Trial 2."""
    group, headings = "", []
    are_trials = [name for name in names if kind_of(name) == Kind.VALUE][:2] == ["1", "2"]
    for upper, name in zip(above, names, strict=True):
        group = (upper or group) if name else ""
        (stem, unit), (own, own_unit) = split_heading(group), split_heading(name)
        if not group or name[0] in "([":
            headings.append(f"{group or upper} {name}".strip())
        elif kind_of(name) == Kind.VALUE and not are_trials:  # the unit is the setting's
            headings.append(f"{stem} {name} {unit}".strip())
        else:
            headings.append(join_heading(f"{stem} {own}", own_unit or unit))
    return headings
