"""The ways in which the working can reach a fit."""

from enum import StrEnum, unique


@unique
class RouteName(StrEnum):
    """The title of a route. Projects store its `id`, so a member must never be renamed."""

    SUMS = "From sums"
    MEANS = "From means"
    CALCULUS = "By calculus"
    MEAN_POINT = "Through the mean point"
    COMPLETED_SQUARE = "By completing the square"
    MEAN = "The mean"
    NORMAL_EQUATIONS = "The centred normal equations"
    MINIMISED = "What is minimised"
    NO_FIT = "The fit"

    @property
    def id(self) -> str:
        """The text by which a project says that its report takes this route."""
        return self.name.lower()
