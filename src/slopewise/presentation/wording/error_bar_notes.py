"""The notes on a fit's error bars: why they are no weights, or how they match the scatter."""

from collections.abc import Iterator

from slopewise.analysis.fits.points import Fitted, Solved
from slopewise.maths.fits.diagnostics import LEVEL
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.rounding import counted, number
from slopewise.presentation.wording.sentence import (
    Number,
    Symbol,
    listed,
    sentence,
)
from slopewise.presentation.wording.text_line import Offer, TextLine


def unused_bars_notes(fitted: Fitted) -> Iterator[TextLine]:
    """Yield a note on why a series' error bars, or some of them, were not used as weights."""
    _, reason, rows = fitted.weighting
    if not reason and not rows:
        return
    rows = fitted.run.table_rows(rows.mask(len(fitted.y_variable.numbers)))
    x, y = Symbol(fitted.xs[0].name), Symbol(fitted.y_variable.name)
    drawn = "The error bars are drawn but not used as weights"
    averaged = any(s.repeats for v in (*fitted.xs, fitted.y_variable) for s in v.parts)
    too_few = "fewer than 10 repeats" if averaged else "fits to so few points"
    anyway = Offer("Weight anyway", Id.WEIGHTS)
    extremes = Offer("Draw the steepest and shallowest lines", Id.EXTREMES)
    offer_extremes = fitted.is_straight and "extremes" not in fitted.series.compare
    reasons: dict[str, tuple[str, Offer | None]] = {
        "unreadable": ("No error bars are used, so the uncertainties are from the scatter.", None),
        "off": (f"{drawn}, by choice.", Offer("Weight by them", Id.WEIGHTS)),
        "x alone": (sentence("{drawn}, because {y} has none.", drawn=drawn, y=y), None),
        "missing": (
            sentence(
                "{drawn}, because {y} has none, or 0, in {rows}.",
                drawn=drawn,
                y=y,
                rows=rows.in_words(),
            ),
            None,
        ),
        "few repeats": (
            f"{drawn}: {too_few} give too rough an estimate of them.",
            anyway,
        ),
        "bounds": (
            f"{drawn}: they are bounds, not standard deviations.",
            extremes if offer_extremes else None,
        ),
        "shared": (f"{drawn}: the rows share readings, so they are not independent.", None),
        "deviations": (f"{drawn}: they show the spread of single readings, not of means.", None),
        "several x": (
            sentence("With several {x}, their error bars are not used.", x=Symbol("x")),
            None,
        ),
        "tied": (
            sentence(
                "{drawn}, because those of {x} and {y} come from one and the same reading.",
                drawn=drawn,
                x=x,
                y=y,
            ),
            None,
        ),
    }
    if reason:
        yield TextLine("note", reasons[reason][0], offer=reasons[reason][1])
    elif rows:
        yield TextLine(
            "note",
            sentence(
                "{x} is taken as exact in {rows}, where it has no uncertainty.",
                x=x,
                rows=rows.in_words(),
            ),
        )


def chi_squared_note(fitted: Solved, p: float, *, briefly: bool) -> TextLine:
    """Return the note on whether the scatter matches the error bars, given the chance `p` of χ²."""
    fit = fitted.fit
    degrees = sentence("{count} of freedom", count=counted(fit.dof, "degree"))
    chi_squared = Symbol("χ²")
    if briefly:
        start = sentence("By {chi_squared}", chi_squared=chi_squared)
    else:
        start = sentence(
            "{chi_squared} = {value} for {degrees}",
            chi_squared=chi_squared,
            value=Number(number(fit.minimised)),
            degrees=degrees,
        )
    if p < LEVEL:
        exact = _taken_as_exact(fitted)
        were = "was" if len(exact) == 1 else "were"
        cause = (
            sentence(" {names} {were} taken as exact.", names=listed(map(Symbol, exact)), were=were)
            if exact
            else ""
        )
        instead = "The uncertainties come from the scatter instead."
        return TextLine(
            "look",
            sentence(
                "{start}: the error bars are too small for the scatter.{cause} {instead}",
                start=start,
                cause=cause,
                instead=instead,
            ),
        )
    if p > 1 - LEVEL:
        return TextLine(
            "look", sentence("{start}: the error bars are too large for the scatter.", start=start)
        ).advising(
            "An error that is the same in every row, such as a calibration, "
            "belongs in a constant and not in the bars."
        )
    return TextLine("note", sentence("{start}: the scatter matches the error bars.", start=start))


def _taken_as_exact(fitted: Fitted) -> list[str]:
    """The measured columns behind x and y that bring no uncertainty."""
    variables = [*fitted.xs, fitted.y_variable]
    parts = [source for variable in variables for source in variable.own_parts]
    sources = {source.name for source in parts}
    averaged = {name for source in parts for name in source.repeats}
    inputs = (c.name for v in variables if v.name not in sources for c in v.inputs)
    return [name for name in dict.fromkeys(inputs) if name not in sources | averaged]
