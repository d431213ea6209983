"""Version 3 of the format, which is the one that is written. docs/files.md describes it."""

from typing import Literal

from msgspec import field

from slopewise.files.project import version2
from slopewise.files.project.version1 import Strict

RowRanges = tuple[tuple[int, int], ...]


class Supplied(Strict, frozen=True):
    kind: Literal["label", "gathered", "carried", "fit", "mean", "mean and sd", "sd", "count"]
    column: int | None = None
    name: str = ""


class Column(Strict, frozen=True):
    id: int
    name: str
    unit: str = ""
    formula: str = ""
    uncertainty: str = ""
    celsius: Literal["", "kelvin", "typed"] = ""
    scale: version2.Numbers | version2.Times | version2.Unsettled = field(
        default_factory=version2.Unsettled
    )
    thousands: tuple[int, ...] = ()
    """The rows in which a number such as 12,000 or 12.000 means twelve thousand."""
    cells: list[str] = field(default_factory=list)
    fit_used: int | None = None
    supplied: Supplied | None = None
    digits: version2.Digits | None = None


class Group(Strict, frozen=True):
    id: int
    key: str
    label: str = ""


class Grouping(Strict, frozen=True):
    columns: tuple[int, ...]
    groups: tuple[Group, ...] = ()


class ColumnSet(Strict, frozen=True):
    id: int
    label: str
    table: int
    columns: tuple[tuple[int, int], ...]


class RunsOf(Strict, frozen=True, tag="runs"):
    runs: tuple[ColumnSet, ...]


class FitsOf(Strict, frozen=True, tag="fits"):
    series: int
    rows: tuple[tuple[int, str], ...] = ()
    """For each row, the id and the label of its run."""


class MeansOf(Strict, frozen=True, tag="means"):
    series: int
    sets: Grouping
    rows: tuple[int, ...] = ()


class Table(Strict, frozen=True):
    id: int
    name: str
    columns: tuple[Column, ...]
    origin: RunsOf | FitsOf | MeansOf | None = None
    split: Grouping | None = None
    own_constants: tuple[tuple[str, int], ...] = ()


class Constant(Strict, frozen=True, tag="constant"):
    id: int
    name: str
    text: str
    picked: bool = True


class Result(Strict, frozen=True, tag="result"):
    id: int
    series: int
    name: str
    formula: str
    unit: str = ""
    accepted: str = ""


class ReadOff(Strict, frozen=True, tag="read-off"):
    id: int
    series: int
    number: int
    given: Literal["x", "y"]
    columns: tuple[int, ...]
    text: str
    name: str = ""
    averaged: bool = False


Value = Constant | Result | ReadOff


class RunSettings(Strict, frozen=True):
    run: int
    x_range: version2.XRange | None = None
    excluded: RowRanges = ()


class Series(Strict, frozen=True):
    id: int
    number: int
    table: int
    graph: int
    x: tuple[int, ...]
    y: int
    name: str = ""
    model: version2.Model = field(default_factory=version2.Model)
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: RowRanges = ()
    x_range: version2.XRange | None = None
    compare: frozenset[Literal["pairwise", "absolute", "extremes"]] = frozenset()
    by_run: bool = False
    run_settings: tuple[RunSettings, ...] = ()
    look: version2.Look = field(default_factory=version2.Look)


class Conventions(version2.Conventions, frozen=True):
    instrument: Literal["add", "larger", "ignore"] = "add"


class Project(Strict, frozen=True):
    slopewise: Literal[3]
    tables: tuple[Table, ...]
    graphs: tuple[version2.Graph, ...]
    """Unlike in version 2, `lettering.words` is keyed by ids, and not by English."""
    series: tuple[Series, ...]
    values: tuple[Value, ...] = ()
    conventions: Conventions = field(default_factory=Conventions)
    note: str = ""
    instructions: str = ""
    report: version2.Report = field(default_factory=version2.Report)
    """Unlike in version 2, `route` is an id, and not a title."""
    retired: tuple[int, int, int] = (0, 0, 0)
    """The highest id, series number and read-off number that are not to be given again."""
