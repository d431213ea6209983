"""What a formula stands for beside its value: its unit, and where its zero lies."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from msgspec import Struct

from slopewise.maths.formulas.tree import Call, Tree, call
from slopewise.maths.uncertainty.uncertain import Source, SourceKind, Uncertain, apply
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

DIFFERENCE, UNSURE = Source("difference", SourceKind.MARK), Source("unsure", SourceKind.MARK)
"""Marks for a probe: a difference of temperatures, and a value that may or may not be one."""
_SHIFTED_SCALES = ("°C", "°F", "C")


class Certainty(IntEnum):
    """How well a unit is known. A formula is as uncertain as the worst of its parts."""

    KNOWN = 0
    UNLABELLED = 1
    """The formula involves something with no unit, which may be a plain number."""
    UNKNOWN = 2
    """Some of the unit is surely missing, so none is shown."""
    FREE = 3
    """The formula involves a model's parameter, which takes whatever unit fits."""


class Added(Struct, frozen=True):
    """A bare number in a sum, which has been taken to be in the unit of the other terms."""

    sum: Call
    position: int
    unit: Unit


class UnitInfo(Struct, frozen=True, eq=False):
    """A formula, or a part of one, with its unit and how surely that is known."""

    written: Tree
    tree: Tree
    """The formula to evaluate: `written`, with the conversions put in and the units taken out."""
    unit: Unit = Unit()
    certainty: Certainty = Certainty.KNOWN
    probe: Uncertain = Uncertain(np.float64(1))
    """A typical value, with how far it would move if a zero were put somewhere else.

    A part of the kind "scale" is per kelvin that the zero of that temperature scale drops, so it
    tells a reading from a difference. One of the kind "logarithm" is per factor of e by which
    that symbol shrinks, so it tells what a logarithm was taken of.
    """
    angle: str = ""
    """The name of a value with no unit that would have to be an angle if this were used as one."""
    added: tuple[Added, ...] = ()

    @staticmethod
    def of(name: str, unit: Unit, value: float, *, difference: bool = False) -> "UnitInfo":
        """Describe a measured column or a constant, given its unit and a typical `value`.

        `difference` says that a value in a unit of temperature is a difference of two.
        """
        unit_info = UnitInfo(name, name, unit, probe=Uncertain(np.float64(value)))
        if not unit:
            return replace(unit_info, certainty=Certainty.UNLABELLED, angle=name)
        return unit_info.as_temperature(difference=difference)

    @property
    def label(self) -> str:
        """The unit as text, which is empty if the unit is not known."""
        return "" if self.certainty >= Certainty.UNKNOWN else str(self.unit)

    @property
    def shifted_scale(self) -> str:
        """The symbol of the scale if this is in proportion to a temperature in °C or °F, or ""."""
        moved = (s for s in _SHIFTED_SCALES if self.probe.parts.get(Source(s, SourceKind.SCALE)))
        return next((symbol for symbol in moved if self.unit.power_of(symbol) > 0), "")

    @property
    def is_absolute(self) -> bool | None:
        """True for a temperature on its scale, False for a difference of two, None if not known."""
        parts = self.probe.parts
        level = (
            sum(part for s, part in parts.items() if s.kind == SourceKind.SCALE) * self.unit.size
        )
        if parts.get(UNSURE):
            return None
        if math.isclose(level, 1, abs_tol=1e-4):
            return True
        # What is in kelvin and comes from no reading, as E/k does, may well be a temperature.
        return False if abs(level) < 1e-4 and (self.unit.zero or DIFFERENCE in parts) else None

    def named(self, name: str) -> "UnitInfo":
        """Return this as another formula sees it, which is as a single name with this unit."""
        return replace(self, written=name, tree=name, added=())

    def with_parts(self, parts: dict[Source, float]) -> "UnitInfo":
        """Return a copy whose probe has these parts in place of its own."""
        return replace(self, probe=Uncertain(self.probe.value, parts))

    def parts_except(self, *kinds: SourceKind) -> dict[Source, float]:
        """Return the parts of the probe, without those whose source is of one of these kinds."""
        return {s: part for s, part in self.probe.parts.items() if s.kind not in kinds}

    def as_temperature(self, *, difference: bool) -> "UnitInfo":
        """Mark this as a temperature or as a difference of two, if its unit is of temperature."""
        if self.unit.zero is None:
            return self
        source = DIFFERENCE if difference else Source(str(self.unit), SourceKind.SCALE)
        return self.with_parts({source: 1 / self.unit.size})


def operated(function: str, parts: Sequence[UnitInfo], unit: Unit) -> UnitInfo:
    """Apply a function to parts that are already in the right units, giving a result in `unit`."""
    return UnitInfo(
        written=call(function, *(part.written for part in parts)),
        tree=call(function, *(part.tree for part in parts)),
        unit=unit,
        certainty=max(part.certainty for part in parts),
        probe=_probe(function, [part.probe for part in parts]),
        added=tuple(one for part in parts for one in part.added) if unit else (),
    )


def _probe(function: str, probes: list[Uncertain]) -> Uncertain:
    if function == "mean":
        whole = probes[0]
        for probe in probes[1:]:
            whole = apply("+", [whole, probe])
        return apply("/", [whole, Uncertain(len(probes))])
    whole = apply(function, probes)

    def cancels(source: Source) -> bool:
        largest = max(abs(probe.parts.get(source, 0)) for probe in probes)
        return function in ("+", "-") and bool(abs(whole.parts[source]) <= 1e-5 * largest)

    return Uncertain(whole.value, {s: part for s, part in whole.parts.items() if not cancels(s)})
