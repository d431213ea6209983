"""What a formula can take from fits."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from slopewise.analysis.quantities.quantity import Scatters, Usable
from slopewise.errors import Problem
from slopewise.maths.formulas.meaning import Meaning

if TYPE_CHECKING:
    from slopewise.analysis.quantities.fitted_curve import CurveReader


class FromFits(Struct, frozen=True, eq=False):
    """In a column's formula, a column or a constant hides any of these names."""

    names: Mapping[str, Usable] = {}
    reader: "CurveReader | None" = None
    scatters: Scatters = {}
    problem: Problem | None = None
    """Why they cannot be had."""
    basis: tuple[object, ...] = ()
    """All that they come from. While these are the same objects, nothing has changed."""

    @property
    def axes(self) -> tuple[Meaning, Meaning] | None:
        return (self.reader.x.meaning, self.reader.y.meaning) if self.reader else None

    def is_like(self, other: "FromFits") -> bool:
        def described(fits: FromFits) -> object:
            values = {name: float(one.derived.number.value) for name, one in fits.names.items()}
            return values, str(fits.problem)

        return self is other or (
            are_same(self.basis, other.basis) and described(self) == described(other)
        )


NO_FITS = FromFits()


def are_same(some: Sequence[object], others: Sequence[object]) -> bool:
    return len(some) == len(others) and all(a is b for a, b in zip(some, others, strict=True))
