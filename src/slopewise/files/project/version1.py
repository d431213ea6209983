"""Version 1 of the format. Students have files like this, so nothing here may change."""

from typing import Literal

from msgspec import Struct, field


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error: to ignore it would change a result."""


class Column(Strict, frozen=True):
    id: int
    name: str
    unit: str
    cells: list[str]
    date_order: Literal["", "dmy", "mdy"] = ""
    formula: str = ""
    uncertainty: str = ""
    celsius: Literal["", "kelvin", "typed"] = ""
    thousands: tuple[int, ...] = ()
    """The rows in which a number such as 12,000 or 12.000 means twelve thousand."""


class Constant(Strict, frozen=True):
    name: str
    text: str


class Result(Strict, frozen=True):
    name: str
    formula: str
    unit: str = ""
    accepted: str = ""


class ReadOff(Strict, frozen=True):
    given: Literal["x", "y"]
    text: str


class Start(Strict, frozen=True):
    name: str
    value: float
    fixed: bool = False


class Rows(Strict, frozen=True):
    ranges: tuple[tuple[int, int], ...] = ()


class Series(Strict, frozen=True):
    x: tuple[int, ...]
    y: int
    model: str = "line"
    starts: tuple[Start, ...] = ()
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: Rows = field(default_factory=Rows)
    x_range: tuple[str, str] = ("", "")
    results: tuple[Result, ...] = ()
    readings: tuple[ReadOff, ...] = ()
    compare: frozenset[Literal["pairwise", "absolute", "extremes"]] = frozenset()


class Display(Strict, frozen=True):
    hidden: frozenset[
        Literal["points", "errors", "line", "mean", "bars", "residuals", "legend"]
    ] = frozenset()
    x_limits: tuple[float | None, float | None] = (None, None)
    y_limits: tuple[float | None, float | None] = (None, None)
    origin: bool = False
    band: bool = False
    log_x: bool = False
    log_y: bool = False


class Conventions(Strict, frozen=True):
    rounding: Literal["two", "one", "one or two"] = "two"
    propagation: Literal["quadrature", "linear"] = "quadrature"
    repeats: Literal["standard error", "half range"] = "standard error"
    labels: Literal["slash", "brackets"] = "slash"
    extremes_through: Literal["all", "ends"] = "all"
    extremes_spread: Literal["half difference", "larger distance"] = "half difference"


class Project(Strict, frozen=True):
    slopewise: Literal[1]
    columns: tuple[Column, ...]
    series: tuple[Series, ...] = (Series((0,), 1),)
    constants: tuple[Constant, ...] = ()
    display: Display = field(default_factory=Display)
    conventions: Conventions = field(default_factory=Conventions)
    note: str = ""
