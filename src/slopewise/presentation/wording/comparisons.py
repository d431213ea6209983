"""Lines beside each other, in words: other ideas of best, the extremes, and two fitted lines."""

from collections.abc import Iterator

import numpy as np

from slopewise.analysis.analysis import GraphAnalysis
from slopewise.analysis.fits.other_lines import NoExtremes, half_spread
from slopewise.analysis.outcome import Outcome
from slopewise.analysis.quantities.quantity import Quantity
from slopewise.document.model.document import Conventions, Rule
from slopewise.maths.arrays import floats
from slopewise.maths.statistics.distributions import t_tails
from slopewise.maths.uncertainty.uncertain import combine
from slopewise.presentation.command_ids import Id
from slopewise.presentation.wording.equations import line_equation
from slopewise.presentation.wording.quantities import fit_name, quantity_text
from slopewise.presentation.wording.rounding import measured, number, p_text, with_unit
from slopewise.presentation.wording.sentence import (
    Number,
    Remark,
    Sentence,
    Symbol,
    join,
    listed,
    sentence,
)
from slopewise.presentation.wording.text_line import (
    Offer,
    TextLine,
    advice,
    localised_lines,
    table_line,
)
from slopewise.presentation.wording.words import Words

LINE_NAMES = {
    "pairwise": Words.PAIRWISE,
    "absolute": Words.ABSOLUTE,
    "steepest": Words.STEEPEST,
    "shallowest": Words.SHALLOWEST,
}
_NOT_COMPARED = {
    "units": "The lines are not compared, because their units differ.",
    "shared points": (
        "The lines are not compared, because they share points, so they are not independent."
    ),
}


def comparison_lines(outcome: Outcome) -> Iterator[TextLine]:
    """Yield a table of the fitted line beside the other ideas of best, and notes on any lacking."""
    fit = outcome.solved.fit
    for note in outcome.line_notes:
        ends = (
            Offer("Use the first and last bars only", Id.USE_END_BARS)
            if isinstance(note, NoExtremes)
            else None
        )
        yield advice("note", str(note))._replace(offer=ends)
    others = {
        name: outcome.lines[name] for name in ("pairwise", "absolute") if name in outcome.lines
    }
    if not others:
        return
    intercept = fit.values[0] if len(fit.values) > 1 else 0.0
    rows = [("least squares", fit.values[-1], intercept, fit.residuals)]
    for name, line in others.items():
        residuals = outcome.fitted.y - line.at(outcome.fitted.x)
        residuals[np.abs(residuals) < 1e-14 * np.abs(outcome.fitted.y).max()] = 0
        rows.append((LINE_NAMES[name], line.slope, line.intercept, residuals))
    yield TextLine("table", "line\tslope\tintercept\tΣr²\tΣ|r|")
    for words, slope, height, misses in rows:
        figures = floats([slope, height, misses @ misses, np.abs(misses).sum()])
        yield table_line([words, *(Number(number(figure)) for figure in figures.tolist())])


def extreme_lines(outcome: Outcome, conventions: Conventions) -> Iterator[TextLine]:
    """Yield the parameters with the ± from the steepest and shallowest lines, if drawn."""
    if "steepest" not in outcome.lines:
        return
    lines = outcome.lines["steepest"], outcome.lines["shallowest"]
    bars = "every error bar" if conventions.extremes_through == "all" else "the first and last bars"
    steep, shallow = (line_equation(outcome.fitted, line) for line in lines)
    for best in outcome.parameters:
        one, other = (getattr(line, best.name) for line in lines)
        spreads = [half_spread(best.value, one, other, conventions)]
        spreads += [share for source, share in best.shares.items() if source]
        total = combine(spreads, linear=conventions.propagation == "linear")
        yield from by_extremes(best, float(total), conventions.rounding)
    how = {"half difference": "half their difference", "larger distance": "the farther of them"}
    yield TextLine(
        "note",
        sentence(
            "Through {bars}, the steepest line is {steep} and the shallowest {shallow}. The"
            " uncertainty from these extremes is {how}.",
            bars=bars,
            steep=steep,
            shallow=shallow,
            how=how[conventions.extremes_spread],
        ),
    ).advising("Quote it if your course uses this method.")


def by_extremes(best: Quantity, spread: float | None, rule: Rule) -> list[TextLine]:
    """Return a line that quotes a quantity with the extremes' `spread`, or none if it is nil."""
    if spread is None or not spread > 1e-12 * abs(best.value):
        return []
    text = with_unit(measured(best.value, spread, rule), best.unit)
    return [
        TextLine(
            "answer", Sentence(text, Remark(" (", Words.FROM_EXTREMES, ")")), Symbol(best.name)
        )
    ]


def _difference(gap: Quantity, names: list[str], rule: Rule) -> Iterator[TextLine]:
    yield TextLine(
        "answer",
        quantity_text(gap, rule),
        sentence("{name}, second − first", name=Symbol(gap.name)),
    )
    if gap.quoted_uncertainty and gap.interval:
        verdict = "does not differ significantly" if 0 in gap.interval else "differs"
        chance = p_text(t_tails(gap.value / gap.quoted_uncertainty, gap.dof))
        yield TextLine(
            "note",
            sentence(
                "{name} {verdict} between {names} (t test, {chance}).",
                name=Symbol(gap.name),
                verdict=verdict,
                names=listed(names),
                chance=chance,
            ),
        )


def pair_lines(analysis: GraphAnalysis) -> list[TextLine]:
    """Return the lines that compare each pair of fits on a graph, with the decimal mark."""
    lines, rule = [], analysis.document.conventions.rounding
    for pair in analysis.pairs:
        names = [fit_name(analysis, fitted) for fitted in (pair.first, pair.second)]
        plain = len(analysis.series) == 2 and not pair.first.run.id
        lines.append(
            TextLine("heading", "The two lines" if plain else Symbol(join(" and ", names)))
        )
        if pair.obstacle:
            lines.append(TextLine("note", _NOT_COMPARED[pair.obstacle]))
            continue
        if not pair.difference:
            lines += [line for gap in pair.differences for line in _difference(gap, names, rule)]
            continue
        lines.append(
            TextLine("answer", quantity_text(pair.difference, rule), "second slope − first")
        )
        if reach := pair.difference.half_width_95:
            differ = abs(pair.difference.value) > reach
            verdict = (
                "The slopes differ: 0 lies outside" if differ else "The slopes agree: 0 lies within"
            )
            lines.append(TextLine("note", f"{verdict} the 95% interval of their difference."))
            if not differ:
                lines.append(
                    TextLine("note", "They may be parallel, so their crossing means little.")
                )
        for found in pair.crossing or ():
            lines.append(
                TextLine(
                    "answer",
                    quantity_text(found, rule),
                    sentence("they cross at {name}", name=Symbol(found.name)),
                )
            )
    return localised_lines(lines, analysis.document.conventions)
