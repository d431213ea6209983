"""Version 2 of the format, which is the one that is written."""

from typing import Literal

from msgspec import field

from slopewise.files.project import version1
from slopewise.files.project.version1 import Column, Conventions, Display, Strict


class Constant(version1.Constant, frozen=True):
    picked: bool = True


class ReadOff(version1.ReadOff, frozen=True):
    averaged: bool = False


class Series(version1.Series, frozen=True):
    readings: tuple[ReadOff, ...] = ()
    fitted_names: frozenset[str] = frozenset()
    origin: Literal["auto", "start", "zero"] = "auto"


class Project(Strict, frozen=True):
    slopewise: Literal[2]
    columns: tuple[Column, ...]
    series: tuple[Series, ...] = (Series((0,), 1),)
    constants: tuple[Constant, ...] = ()
    display: Display = field(default_factory=Display)
    conventions: Conventions = field(default_factory=Conventions)
    note: str = ""
