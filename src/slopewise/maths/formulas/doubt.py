"""A formula that could be meant in several ways, and each way written out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto

from msgspec import Struct

from slopewise.errors import Problem
from slopewise.maths.formulas.tree import Call, Tree
from slopewise.maths.units.unit import Unit
from slopewise.structs import replace


class Cause(Enum):
    """The reason why a formula could be meant in several ways."""

    NUMBER = auto()
    """A bare number may or may not be a conversion."""
    NUMBER_UNIT = auto()
    """A bare number may have any of several units."""
    NO_UNIT = auto()
    """The unit of a part is not known."""
    OTHER_KIND = auto()
    """The unit of a part cannot be turned into the one that is wanted."""
    TURNS = auto()
    """A conversion, as from Hz to rad/s, may or may not need 2π."""
    READING = auto()
    """A value may be a temperature or a difference of temperatures."""
    KELVIN = auto()
    """A temperature in °C or °F may be meant in kelvin, as in 1/T."""
    ANGLE = auto()
    """An angle with no unit may be in degrees or in radians."""
    LOGARITHM = auto()
    """The c of -log10(c) may be meant in mol/L or in its own unit."""
    ONE = auto()
    """The 1 of 1 − p, with p in %, may be a whole or 1%."""
    EULER = auto()
    """The e of e^2 may be the elementary charge or 2.718…."""
    CONSTANT = auto()
    """A model uses the name of a physical constant that the student did not pick."""
    ORIGIN = auto()
    """A result uses the amplitude of an exponential that is not written about 0."""


class Sense(Enum):
    """One way to understand the part of a formula that is in doubt."""

    PLAIN = auto()
    AS_TYPED = auto()
    IN_UNIT = auto()
    PARTLY = auto()
    """A number makes one part of the conversion, and Slopewise the rest."""
    TIMES_TWO_PI = auto()
    WHOLE_TURNS = auto()
    READING = auto()
    DIFFERENCE = auto()
    KELVIN = auto()
    ON_ITS_SCALE = auto()
    DEGREES = auto()
    RADIANS = auto()
    WHOLE = auto()
    EULER = auto()
    CONSTANT = auto()
    PARAMETER = auto()
    AT_START = auto()
    AT_ZERO = auto()


class Option(Struct, frozen=True):
    """One answer to a doubt, which the student can choose."""

    sense: Sense
    formula: Tree
    """The formula written so that it has this sense and no other."""
    unit: Unit = Unit()


class Doubt(Problem):
    """Raised for a formula that has no value until one of the `options` is chosen."""

    def __init__(
        self, cause: Cause, about: Tree, options: Sequence[Option], unit: Unit = Unit()
    ) -> None:
        """Record the doubt. `about` is the part in doubt, and `unit` the one it seems to have."""
        super().__init__("It needs an answer from you first.")
        self.cause, self.about, self.options, self.unit = cause, about, options, unit


@contextmanager
def inside(parent: Call, position: int) -> Iterator[None]:
    """Rewrite the options of a Doubt raised about this argument as versions of `parent`."""
    try:
        yield
    except Doubt as doubt:
        doubt.options = [
            replace(option, formula=parent.with_argument(position, option.formula))
            for option in doubt.options
        ]
        raise
