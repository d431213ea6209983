"""Failures that are the student's to hear about."""

from collections.abc import Mapping


class Problem(Exception):
    """Something cannot be done. The message is one plain sentence that names the cause."""


class Question(Problem):
    """The input can be read in several ways. `choices` maps each value of `option` to a label."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


class Unfinished(Problem):
    """Nothing is wrong yet. Its message says what could be typed."""
