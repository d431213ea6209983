"""A series: which columns are fitted, with what, and what is asked of the fit."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from slopewise.document.model.look import Look
from slopewise.document.model.models import LINE, Model
from slopewise.document.model.rows import Rows
from slopewise.structs import replace

Comparison = Literal["pairwise", "absolute", "extremes"]


class XRange(Struct, frozen=True):
    """The stretch of a column that is fitted. It picks the same rows whatever is plotted."""

    column: int
    low: str
    """The lower end as typed, or empty for no limit. A bare number is in the column's unit."""
    high: str


class RunSettings(Struct, frozen=True):
    """What a series does differently for one run."""

    run: int
    x_range: XRange | None = None
    """The run's own range, in place of the series' one."""
    excluded: Rows = Rows()
    """For a run in columns of its own, the rows of its table that are left out."""


class Series(Struct, frozen=True):
    """One column plotted against others, with a model. It refers to other parts by their ids."""

    id: int
    number: int
    """The series' number in formulas, as the 2 of slope_2. It never changes."""
    table: int
    graph: int
    x: tuple[int, ...]
    y: int
    model: Model = LINE
    name: str = ""
    weighting: Literal["auto", "on", "off"] = "auto"
    excluded: Rows = Rows()
    """The rows of its table that are left out. Use `left_out.py`, which knows of runs too."""
    x_range: XRange | None = None
    compare: frozenset[Comparison] = frozenset()
    by_run: bool = False
    """Whether it has a fit for each run of its table, and not one for all the rows."""
    run_settings: tuple[RunSettings, ...] = ()
    look: Look = Look()

    @property
    def own_ranges(self) -> dict[int, XRange]:
        """The ranges that single runs have, by the run's id."""
        return {one.run: one.x_range for one in self.run_settings if one.x_range}

    @property
    def columns(self) -> tuple[int, ...]:
        """The ids of all the columns that the series' fits read: x, y, and any with a range."""
        ranges = (self.x_range, *self.own_ranges.values())
        return (*self.x, self.y, *dict.fromkeys(one.column for one in ranges if one))

    @property
    def suffixes(self) -> list[str]:
        """The endings that pick this series' parameter in a formula, as in slope_2, slope_cold."""
        numbered = f"_{self.number}"
        return [numbered, f"_{self.name}"] if self.name else [numbered]

    def range_of(self, run_id: int) -> XRange | None:
        """Return the range that a run is fitted over, or None if there is no limit."""
        found = self.settings_of(run_id).x_range or self.x_range
        return found if found and (found.low or found.high) else None

    def settings_of(self, run_id: int) -> RunSettings:
        return next((one for one in self.run_settings if one.run == run_id), RunSettings(run_id))

    def with_settings(self, settings: RunSettings) -> "Series":
        """Return the series with `settings` in place of the old ones for the same run."""
        kept = [one for one in self.run_settings if one.run != settings.run]
        if settings != RunSettings(settings.run):
            kept.append(settings)
        return replace(self, run_settings=tuple(sorted(kept, key=lambda one: one.run)))

    def with_ranges(self, change: Callable[[XRange], XRange | None]) -> "Series":
        """Return the series with `change` applied to its own range and to those of its runs."""
        series = replace(self, x_range=change(self.x_range) if self.x_range else None)
        for run_id, x_range in self.own_ranges.items():
            series = series.with_settings(
                replace(self.settings_of(run_id), x_range=change(x_range))
            )
        return series
