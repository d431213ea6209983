"""Version 2 of the format. Students have files like this, so nothing here may change."""

from typing import Annotated, Literal

from msgspec import Meta, field

from slopewise.files.project import version1
from slopewise.files.project.version1 import Result, Start, Strict

Layer = Literal["points", "errors", "line", "mean", "bars", "residuals", "legend"]
Shape = Literal[
    "circle", "square", "triangle", "wedge", "cross", "plus", "star", "left", "right", "bowtie",
    "hourglass", "diamond",
]  # fmt: skip
Colour = Literal["blue", "vermilion", "green", "purple", "brown", "sky", "grey", "black"]
Dash = Literal["solid", "dashed", "dash-dot", "dotted", "long dashes", "dash-dot-dot"]


class Numbers(Strict, frozen=True, tag="numbers"):
    unit: str = ""
    takes_bare_numbers: bool = True
    k_is_thousand: bool = False
    own_units: frozenset[str] = frozenset()


class Times(Strict, frozen=True, tag="times"):
    start: str = ""
    dated: bool = False
    date_order: Literal["", "dmy", "mdy"] = ""
    two_fields: Literal["", "h:min", "min:s"] = ""
    unit: str = "s"
    within_a_day: bool = False
    takes_bare_numbers: bool = True
    hours_on: tuple[tuple[int, int], ...] = ()
    """Pairs of a row, and the hours to add to the clock times from that row on."""


class Unsettled(Strict, frozen=True, tag="unsettled"):
    """The cells are read as those of a data file are."""

    date_order: Literal["", "dmy", "mdy"] = ""


class Supplied(Strict, frozen=True):
    kind: Literal["label", "carried", "fit", "mean", "mean and sd", "sd", "count"]
    column: int | None = None
    name: str = ""


class Digits(Strict, frozen=True):
    count: Annotated[int, Meta(ge=0, le=15)]
    kind: Literal["decimals", "figures"] = "decimals"


class Column(Strict, frozen=True):
    id: int
    name: str
    unit: str = ""
    formula: str = ""
    uncertainty: str = ""
    celsius: Literal["", "kelvin", "typed"] = ""
    scale: Numbers | Times | Unsettled = field(default_factory=Unsettled)
    thousands: tuple[int, ...] = ()
    """The rows in which a number such as 12,000 or 12.000 means twelve thousand."""
    cells: list[str] = field(default_factory=list)
    fit_used: int | None = None
    supplied: Supplied | None = None
    digits: Digits | None = None


class Derivation(Strict, frozen=True):
    series: int
    repeats_by: tuple[int, ...] = ()
    keys: tuple[str, ...] = ()


class Table(Strict, frozen=True):
    id: int
    name: str
    columns: tuple[Column, ...]
    split_by: int | None = None
    derivation: Derivation | None = None


class Constant(Strict, frozen=True):
    name: str
    text: str
    picked: bool = True


class ReadOff(Strict, frozen=True):
    number: int
    given: Literal["x", "y"]
    text: str
    name: str = ""
    averaged: bool = False


class Model(Strict, frozen=True):
    text: str = "line"
    starts: tuple[Start, ...] = ()
    origin: Literal["auto", "start", "zero"] = "auto"
    fitted_names: frozenset[str] = frozenset()
    unasked: bool = False
    bin_width: Annotated[float, Meta(gt=0)] | None = None
    bin_edge: float | None = None


class XRange(Strict, frozen=True):
    column: int
    low: str = ""
    high: str = ""


class Run(Strict, frozen=True):
    label: str
    table: int
    columns: tuple[tuple[int, int], ...]
    excluded: tuple[tuple[int, int], ...] = ()


class Look(Strict, frozen=True):
    marker: Shape | None = None
    colour: Colour | None = None
    line: Dash | None = None
    size: Annotated[int, Meta(ge=1, le=30)] | None = None
    on_the_right: bool = False


class Series(Strict, frozen=True):
    id: int
    number: int
    table: int
    graph: int
    x: tuple[int, ...]
    y: int
    name: str = ""
    model: Model = field(default_factory=Model)
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: tuple[tuple[int, int], ...] = ()
    x_range: XRange | None = None
    results: tuple[Result, ...] = ()
    readings: tuple[ReadOff, ...] = ()
    compare: frozenset[Literal["pairwise", "absolute", "extremes"]] = frozenset()
    split: bool = False
    runs: tuple[Run, ...] = ()
    own_ranges: tuple[tuple[str, XRange], ...] = ()
    look: Look = field(default_factory=Look)


class Axis(Strict, frozen=True):
    limits: tuple[float | None, float | None] = (None, None)
    log: bool = False


class Figure(Strict, frozen=True):
    width: float = 160.0
    height: float = 120.0
    dpi: int = 300


class Note(Strict, frozen=True):
    text: str
    x: Annotated[float, Meta(ge=0, le=1)] = 0.5
    y: Annotated[float, Meta(ge=0, le=1)] = 0.5


class Lettering(Strict, frozen=True):
    title: str = ""
    labels: tuple[tuple[str, str], ...] = ()
    words: tuple[tuple[str, str], ...] = ()
    notes: tuple[Note, ...] = ()
    legend: Literal["auto", "upper left", "upper right", "lower left", "lower right", "below"] = (
        "auto"
    )
    stated: frozenset[Literal["equation", "quote", "r_squared"]] | None = None


class Graph(Strict, frozen=True):
    id: int
    name: str
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    hidden: frozenset[Layer] = frozenset()
    origin: bool = False
    band: bool = False
    compares_all: bool = False
    figure: Figure = field(default_factory=Figure)
    grid: Literal["off", "major", "minor"] = "major"
    lettering: Lettering = field(default_factory=Lettering)


class Conventions(version1.Conventions, frozen=True):
    decimal: Literal["point", "comma"] = "point"


class Report(Strict, frozen=True):
    title: str = ""
    names: str = ""
    date: str = ""
    introduction: str = ""
    conclusion: str = ""
    omitted: frozenset[int] = frozenset()
    route: str | None = None


class Project(Strict, frozen=True):
    slopewise: Literal[2]
    tables: tuple[Table, ...]
    graphs: tuple[Graph, ...]
    series: tuple[Series, ...]
    constants: tuple[Constant, ...] = ()
    conventions: Conventions = field(default_factory=Conventions)
    note: str = ""
    instructions: str = ""
    report: Report = field(default_factory=Report)
    retired: tuple[int, int, int] = (0, 0, 0)
    """The highest id, series number and read-off number that are not to be given again."""
