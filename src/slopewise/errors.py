"""Failures that are the student's to hear about."""

from collections.abc import Mapping
from typing import Self


class Problem(Exception):
    """Something cannot be done. The message is one plain sentence that names the cause."""

    def to_keep(self) -> Self:
        """Return this problem without its traceback, whose frames would keep old analyses alive."""
        self.__traceback__ = self.__context__ = self.__cause__ = None
        return self


class Question(Problem):
    """The input can be read in several ways. `choices` maps each value of `option` to a label."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


class Unfinished(Problem):
    """The input is incomplete but not wrong. The message says what could be typed next."""


def unexpected(error: Exception) -> Problem:
    """The Problem to show for a fault in Slopewise itself, whose traceback goes to the log."""
    import logging  # which nothing else needs at the start

    logger = logging.getLogger("slopewise")
    if logger.hasHandlers():
        logger.error("A step has failed.", exc_info=error)
    cause = type(error).__name__
    return Problem(f"Slopewise could not work this out, through a fault of its own ({cause}).")
