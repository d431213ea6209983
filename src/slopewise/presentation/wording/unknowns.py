"""A calibration's unknowns, as a table."""

from collections.abc import Iterator

from slopewise.analysis.fits.points import Fitted
from slopewise.analysis.values.unknowns import MOST_LISTED, Unknowns
from slopewise.document.model.document import Conventions
from slopewise.presentation.wording.data_table import heading_text
from slopewise.presentation.wording.quantities import bare_text
from slopewise.presentation.wording.sentence import Symbol, join, listed, sentence
from slopewise.presentation.wording.text_line import TextLine, advice, table_line


def unknown_lines(
    unknowns: Unknowns, fitted: Fitted, conventions: Conventions
) -> Iterator[TextLine]:
    """Yield a table of a calibration's unknowns, and the notes on it."""
    x, y = Symbol(fitted.xs[0].name), Symbol(fitted.y_variable.name)
    samples = unknowns.samples
    if not samples:
        yield advice(
            "note",
            sentence("For an unknown, add a row with its {y}, and leave its {x} empty.", y=y, x=x),
        )
        return
    filled = [i for i in range(len(unknowns.columns)) if not i or any(s.values[i] for s in samples)]
    yield table_line(["unknown", *(heading_text(unknowns.columns[i], conventions) for i in filled)])
    for sample in samples:
        cells = [bare_text(sample.values[i], conventions.rounding) for i in filled]
        name = ", ".join([sample.name, sample.run.label]) if sample.run.id else sample.name
        yield table_line([name + (" †" if sample.extrapolated else ""), *cells])
    if any(sample.extrapolated for sample in samples):
        yield TextLine("look", "† Outside the range of the standards, so it is extrapolated.")
    if unreached := [sample.name for sample in samples if not sample.values[0]]:
        yield TextLine(
            "look",
            sentence(
                "The curve does not reach {names}, or does so twice.", names=listed(unreached[:12])
            ),
        )
    for at in filled[1:]:
        if lacking := [s.name for s in samples if s.values[0] and not s.values[at]]:
            column, read = unknowns.columns[at], {c.id for c in unknowns.columns[0].inputs}
            wanting = join(" or ", (Symbol(c.name) for c in column.inputs if c.id not in read))
            why = (
                sentence(", for want of a plain number in {wanting}", wanting=wanting)
                if wanting
                else ""
            )
            yield TextLine(
                "look",
                sentence(
                    "There is no {name} for {names}{why}.",
                    name=Symbol(column.name),
                    names=listed(lacking[:12]),
                    why=why,
                ),
            )
    if any(len(sample.rows) > 1 for sample in samples):
        yield TextLine("note", "Rows with the same name and dilution are averaged.")
    if unknowns.count > MOST_LISTED:
        yield TextLine("note", f"These are the first {MOST_LISTED} rows. The table has them all.")
