"""The named numbers of a project: constants, results and values that are read off a fit.

Each has the id 0 until an edit puts it into a document.
"""

from typing import Literal

from msgspec import Struct


class Constant(Struct, frozen=True):
    """A number that is typed, such as a wire's diameter."""

    name: str
    text: str
    """Its value, uncertainty and unit as typed: 0.32 ± 0.01 mm."""
    picked: bool = True
    """False for a physical constant that a form added because a formula used its name."""
    id: int = 0


class Result(Struct, frozen=True):
    """A number that a formula gives, such as g = 4*pi^2/slope."""

    name: str
    formula: str
    unit: str = ""
    """The unit that is asked for. If it is empty, the formula's own is used."""
    accepted: str = ""
    """The value to compare it with, as typed, or the name of a constant."""
    series: int = 0
    """The series that it is shown with, whose fit gives `slope` and whose table gives `max(F)`."""
    id: int = 0


class ReadOff(Struct, frozen=True):
    """The y of a fit at a given x, or its x at a given y."""

    given: Literal["x", "y"]
    """The axis on which the value is given."""
    text: str
    """The given value as typed. Repeats, or the values of several x, are separated by ;"""
    averaged: bool = False
    """Whether the given y is a mean of as many repeats as each standard is."""
    number: int = 0
    """The read-off's number, as in reading_2. It is given on joining a document, and is fixed."""
    name: str = ""
    columns: tuple[int, ...] = ()
    """The columns that `text` is a value of. They stay the same when others are plotted."""
    series: int = 0
    id: int = 0

    @property
    def names(self) -> list[str]:
        """The names that formulas can call the read-off: reading_2, then its own if it has one."""
        numbered = f"reading_{self.number}"
        return [numbered, self.name] if self.name else [numbered]


Value = Constant | Result | ReadOff
