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
    """Why there is a doubt."""

    NUMBER = auto()
    """A bare number may or may not be a conversion."""
    NUMBER_UNIT = auto()
    """A bare number may have any of several units."""
    NO_UNIT = auto()
    OTHER_KIND = auto()
    """Its unit cannot be turned into the one that is wanted."""
    TURNS = auto()
    READING = auto()
    KELVIN = auto()
    ANGLE = auto()
    LOGARITHM = auto()
    ONE = auto()
    """The 1 of 1 − p, with p in %."""
    EULER = auto()
    CONSTANT = auto()
    """A model uses the name of a physical constant that the student did not pick."""
    ORIGIN = auto()
    """A result uses the amplitude of an exponential that is not written about 0."""


class Sense(Enum):
    """One way to take what is in doubt."""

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
    sense: Sense
    formula: Tree
    """The formula written so that it has this sense and no other."""
    unit: Unit = Unit()


class Doubt(Problem):
    """A formula has no value until one of the `options` is chosen."""

    def __init__(
        self, cause: Cause, about: Tree, options: Sequence[Option], unit: Unit = Unit()
    ) -> None:
        """`about` is the part in doubt, and `unit` is the one that it seems to have."""
        super().__init__("It needs an answer from you first.")
        self.cause, self.about, self.options, self.unit = cause, about, options, unit


@contextmanager
def inside(parent: Call, position: int) -> Iterator[None]:
    """A doubt about this argument becomes one about `parent`, whose options are whole formulas."""
    try:
        yield
    except Doubt as doubt:
        doubt.options = [
            replace(option, formula=parent.with_argument(position, option.formula))
            for option in doubt.options
        ]
        raise
