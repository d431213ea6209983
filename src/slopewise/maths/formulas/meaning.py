"""What a formula stands for beside its value: its unit, and where its zero lies."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from msgspec import Struct

from slopewise.maths.formulas.tree import Call, Tree, call
from slopewise.maths.uncertainty.uncertain import Source, Uncertain, apply
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace

DIFFERENCE, UNSURE = Source("difference", "mark"), Source("unsure", "mark")
"""Among a probe's parts: a difference of temperatures, and what may be one or a reading."""
_SHIFTED_SCALES = ("°C", "°F", "C")


class Certainty(IntEnum):
    """How well a unit is known. A formula is as uncertain as the worst of its parts."""

    KNOWN = 0
    UNLABELLED = 1
    """It involves something with no unit, which may be a plain number."""
    UNKNOWN = 2
    """Some of the unit is surely missing, so none is shown."""
    FREE = 3
    """It involves a model's parameter, which takes whatever unit fits."""


class Added(Struct, frozen=True):
    """A bare number in a sum, which has been taken to be in the unit of the other terms."""

    sum: Call
    position: int
    unit: Unit


class Meaning(Struct, frozen=True, eq=False):
    written: Tree
    tree: Tree
    """What is evaluated: `written`, with the conversions put in and the units taken out."""
    unit: Unit = Unit()
    certainty: Certainty = Certainty.KNOWN
    probe: Uncertain = Uncertain(np.float64(1))
    """A typical value, with how far it would move if a zero were put somewhere else.

    A part of the kind "scale" is per kelvin that the zero of that temperature scale drops, so it
    tells a reading from a difference. One of the kind "logarithm" is per factor of e by which
    that symbol shrinks, so it tells what a logarithm was taken of.
    """
    angle: str = ""
    """The name of something with no unit that this would be an angle with."""
    added: tuple[Added, ...] = ()

    @staticmethod
    def of(name: str, unit: Unit, value: float, *, difference: bool = False) -> "Meaning":
        """A measured column or a constant."""
        meaning = Meaning(name, name, unit, probe=Uncertain(np.float64(value)))
        if not unit:
            return replace(meaning, certainty=Certainty.UNLABELLED, angle=name)
        return meaning.as_temperature(difference=difference)

    @property
    def label(self) -> str:
        return "" if self.certainty >= Certainty.UNKNOWN else str(self.unit)

    @property
    def shifted_scale(self) -> str:
        """°C or °F, if this is in proportion to a reading on that scale."""
        moved = (s for s in _SHIFTED_SCALES if self.probe.parts.get(Source(s, "scale")))
        return next((symbol for symbol in moved if self.unit.power_of(symbol) > 0), "")

    @property
    def is_reading(self) -> bool | None:
        """Of a temperature: True for a reading, False for a difference, None if not known."""
        parts = self.probe.parts
        level = sum(part for s, part in parts.items() if s.kind == "scale") * self.unit.size
        if parts.get(UNSURE):
            return None
        if math.isclose(level, 1, abs_tol=1e-4):
            return True
        # What is in kelvin and comes from no reading, as E/k does, may well be a temperature.
        return False if abs(level) < 1e-4 and (self.unit.zero or DIFFERENCE in parts) else None

    def named(self, name: str) -> "Meaning":
        """As another formula sees it."""
        return replace(self, written=name, tree=name, added=())

    def with_parts(self, parts: dict[Source, float]) -> "Meaning":
        return replace(self, probe=Uncertain(self.probe.value, parts))

    def parts_except(self, *kinds: str) -> dict[Source, float]:
        return {s: part for s, part in self.probe.parts.items() if s.kind not in kinds}

    def as_temperature(self, *, difference: bool) -> "Meaning":
        """Unchanged, unless its unit is one of temperature."""
        if self.unit.zero is None:
            return self
        source = DIFFERENCE if difference else Source(str(self.unit), "scale")
        return self.with_parts({source: 1 / self.unit.size})


def operated(function: str, parts: Sequence[Meaning], unit: Unit) -> Meaning:
    """The meaning of one operation, once its arguments are in the right units."""
    return Meaning(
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
