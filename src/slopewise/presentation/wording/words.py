"""The program's words on a figure, which the student can replace with their own."""

from enum import StrEnum, unique

_OF_A_NAME = "name:"


@unique
class Words(StrEnum):
    """A phrase in English. Projects store its `id`, so a member must never be renamed."""

    MEASUREMENTS = "measurements"
    RUNS = "runs"
    FITTED_LINE = "least-squares line"
    FITTED_PLANE = "least-squares plane"
    FITTED_CURVE = "least-squares curve"
    MEAN = "mean"
    R_SQUARED = "R²"
    R_SQUARED_UNCENTRED = "R² (uncentred)"

    ERROR_BARS = "error bars"
    LEFT_OUT = "left out"
    MEAN_POINT = "mean point"
    WEIGHTED_MEAN = "weighted mean"
    BAND = "95% confidence band"
    RESIDUALS = "residuals"
    SOME_RESIDUALS = "some residuals"
    PAIRWISE = "pairwise slopes"
    ABSOLUTE = "least absolute"
    STEEPEST = "steepest"
    SHALLOWEST = "shallowest"
    READ_OFF = "read off"
    UNKNOWNS = "unknowns"
    CROSSING = "crossing"
    LINE_MET = "the line that is met"
    AREA = "area"
    NORMAL = "normal curve"
    POISSON = "Poisson distribution"
    OFF_A_LOG_AXIS = "points that a log axis cannot show"
    UNKNOWNS_BEYOND = "unknowns beyond the plot"

    OWN_LINE = "your line"
    OWN_SQUARES = "its squares"
    OWN_RESIDUALS = "its residuals"
    SUM_THROUGH_MEAN = "the sum if E were 0"
    SUM_OF_SQUARES = "sum of squares"
    WEIGHTED_SUM = "weighted sum of squares"

    AT = "at"
    FROM = "from"
    TO = "to"
    MEAN_OF = "mean of"
    X_INTERCEPT = "the x-intercept"
    EXTRAPOLATED = "extrapolated"
    FROM_EXTREMES = "from the extremes"
    LOPSIDED = "lopsided"
    UNBOUNDED = "unbounded"
    BELOW = "below"
    ABOVE = "above"
    OR_ABOVE = "or above"
    ANY_VALUE = "any value"

    @property
    def id(self) -> str:
        """The key under which a project keeps the student's words for this phrase."""
        return self.name.lower()


def id_of_name(name: str) -> str:
    """Return the key of the student's words for the name of a series, a run or a quantity."""
    return _OF_A_NAME + name


def usual_words(words_id: str) -> str:
    """Return what a figure says for this id unless the student has replaced it."""
    if words_id.startswith(_OF_A_NAME):
        return words_id.removeprefix(_OF_A_NAME)
    return Words[words_id.upper()].value
