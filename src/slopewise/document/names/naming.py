"""Finding and checking names that nothing else has."""

import re
from collections.abc import Collection, Sequence
from itertools import count

from slopewise.errors import Problem


def free_name(name: str, taken: Collection[str], joint: str = " ") -> str:
    """Return `name` if it is not taken, or else the first free one of "name 2", "name 3" …"""
    if name not in taken:
        return name
    return next(new for k in count(2) if (new := f"{name}{joint}{k}") not in taken)


def copy_name(name: str, taken: Collection[str]) -> str:
    return free_name(re.sub(r" copy( \d+)?$", "", name) + " copy", taken)


def numbered_name(word: str, taken: Collection[str]) -> str:
    """Return a free name of `word` and a number, such as "Graph 3" beside two others."""
    return next(new for k in count(len(taken) + 1) if (new := f"{word} {k}") not in taken)


def checked_name(name: str, taken: Collection[str]) -> str:
    """Return a typed name with its spaces tidied, or raise a Problem if it is taken.

    An empty name is never taken.
    """
    name = " ".join(name.split())
    if name and name in taken:
        raise Problem(f"The name {name} is already taken.")
    return name


def namesake(names: Sequence[str], name: str) -> int | None:
    """Return the index of `name` in `names`, or None if it is not there.

    Letter case is ignored if that gives just one match, except for a single letter: t is not T.
    """
    if name in names:
        return names.index(name)
    alike = [i for i, other in enumerate(names) if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 and len(name) > 1 else None
