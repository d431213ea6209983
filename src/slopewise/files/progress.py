"""How a long read or write says how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""A function that is told the fraction done, from 0 to 1. It may raise, to cancel."""


def quiet(fraction: float) -> None:
    """Ignore a report of progress, for when no one is watching."""
