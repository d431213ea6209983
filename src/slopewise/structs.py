"""Values are msgspec's frozen structs. Dataclasses would add a tenth of a second to every start."""

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import astuple

if TYPE_CHECKING:  # mypy checks the names and types of the fields only for this one
    from dataclasses import replace as replace
else:
    from msgspec.structs import replace as replace


class OwnEquality(Struct, frozen=True):
    """A base for a struct that defines `==`, without which `!=` would still compare every field."""

    def __ne__(self, other: object) -> bool:
        return not self == other

    def has_fields_of(self, other: Struct) -> bool:
        """Whether every field is equal to that of `other`."""
        return astuple(self) == astuple(other)
