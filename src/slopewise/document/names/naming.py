"""Finding and checking names that nothing else has."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from slopewise.errors import Problem


def free_name(name: str, taken: Collection[str], joint: str = " ") -> str:
    """`name`, or "name 2", "name 3" … if it is taken."""
    if name not in taken:
        return name
    return next(new for k in count(2) if (new := f"{name}{joint}{k}") not in taken)


def copy_name(name: str, taken: Collection[str]) -> str:
    return free_name(re.sub(r" copy( \d+)?$", "", name) + " copy", taken)


def numbered_name(word: str, taken: Collection[str]) -> str:
    """Such as "Graph 3" beside two others."""
    return next(new for k in count(len(taken) + 1) if (new := f"{word} {k}") not in taken)


def checked_name(name: str, taken: Collection[str]) -> str:
    """As typed, with its spaces tidied. An empty one is never taken."""
    name = " ".join(name.split())
    if name and name in taken:
        raise Problem(f"The name {name} is already taken.")
    return name


def namesake(names: Sequence[str], name: str) -> int | None:
    """Its place among these, in any letter case. But t is not T."""
    if name in names:
        return names.index(name)
    alike = [i for i, other in enumerate(names) if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 and len(name) > 1 else None
