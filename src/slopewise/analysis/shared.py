"""What every table of a document shares."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from slopewise.analysis.columns.units import measured_meaning
from slopewise.document.model.constants import constant_reading
from slopewise.document.model.document import Constant, Conventions
from slopewise.maths.formulas.formula import mentions
from slopewise.maths.formulas.meaning import Meaning
from slopewise.maths.uncertainty.uncertain import Source, Uncertain


class Shared(Struct, frozen=True, dict=True):
    constants: tuple[Constant, ...]
    conventions: Conventions

    @cached_property
    def values(self) -> dict[str, Uncertain]:
        """Of the constants, by name."""
        found = {}
        for constant in self.constants:
            value, spread, _ = constant_reading(constant)
            parts = {Source(constant.name, "constant"): float(spread)} if spread else {}
            found[constant.name] = Uncertain(np.float64(value), parts)
        return found

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        found = {}
        for constant in self.constants:
            value, _, unit = constant_reading(constant)
            found[constant.name] = measured_meaning(constant.name, unit, float(value))
        return found

    def differs_for(self, other: "Shared", *formulas: str) -> bool:
        """Whether any of these might give something else."""
        if self.conventions != other.conventions:
            return True
        changed = {constant.name for constant in {*self.constants} ^ {*other.constants}}
        return any(mentions(text, [name]) for text in formulas if text for name in changed)
