"""The names by which results and columns use fits."""

from collections.abc import Sequence

from slopewise.analysis.fits.points import Solved
from slopewise.analysis.from_fits import FromFits
from slopewise.analysis.outcome import Outcome, Outcomes
from slopewise.analysis.quantities.quantity import Derived, Usable, fits_in
from slopewise.analysis.values.results import reader_of
from slopewise.document.model.column import Formula
from slopewise.document.model.document import Document, Table
from slopewise.document.model.series import Series
from slopewise.document.names import references
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import functions_in
from slopewise.maths.formulas.functions import FROM_A_FIT


def names_for_results(document: Document, series: Series, outcomes: Outcomes) -> dict[str, Usable]:
    """Those that are the same in each of its runs."""
    names: dict[str, Usable] = {}
    for other in document.series:
        if not other.has_runs and other.id in outcomes:
            names |= outcomes[other.id][0].shared
    labels = document.run_labels(series)
    for outcome in outcomes.get(series.id, ()):
        if label := labels.get(outcome.fitted.part.key):
            names |= outcome.parameters_as(f"_{label}")
    return names


def with_own_names(outcome: Outcome, names: dict[str, Usable]) -> dict[str, Usable]:
    """Its own parameters come first, and hide any others."""
    fitted, own = outcome.fitted, outcome.parameters_as("")
    shared, found = fitted.variables.shared, {}
    if isinstance(fitted, Solved) and (s := fitted.residual_sd):
        found["s"] = Usable(Derived.linear("s", s), fitted.scatter_meaning)
    found |= names
    for name, constant in shared.values.items():  # which a series that comes later must not hide
        found[name] = Usable(Derived.linear(name, constant), shared.meanings[name])
    return own | found | own


def fits_for_columns(
    document: Document, table: Table, outcomes: Outcomes, key: str = ""
) -> dict[int, FromFits]:
    """By column, for those of its columns that use a fit. `key` is that of a run."""
    return {
        column.id: _for_formula(document, table.id, column.content, outcomes, key)
        for column in table.columns
        if isinstance(column.content, Formula) and column.content.series is not None
    }


def _for_formula(
    document: Document, table_id: int, formula: Formula, outcomes: Outcomes, key: str
) -> FromFits:
    assert formula.series is not None
    series = document.find_series(formula.series)
    wanted = references.fit_names_used(document, table_id, formula)
    own = _own(series, outcomes.get(series.id, ()), key if series.table == table_id else "")
    names = (
        names_for_results(document, series, outcomes)
        if wanted - (own.usables.keys() if own else set())
        else {}
    )
    names |= own.usables if own else {}
    reads_off = functions_in(formula.text) & FROM_A_FIT.keys()
    if not wanted <= names.keys() or (reads_off and not (own and own.parameters)):
        if series.has_runs and not own:
            return FromFits(
                problem=Problem("That series has a fit for each run. Use its table of fits.")
            )
        return FromFits(problem=Problem("The fit that it uses has no answer."))
    every = [one for runs in outcomes.values() for one in runs if isinstance(one.fitted, Solved)]
    scatters = {one.fitted.key: one.solved.scatter for one in every}
    numbers = [names[name].derived.number for name in wanted]
    used = {k: s for number in numbers for k, s in fits_in(number, scatters).items()}
    reader = reader_of(own.fitted) if own and reads_off else None
    if reader:
        used[reader.key] = reader.scatter
    worked_out = (names[name] for name in sorted(wanted) if names[name].derived.tree != name)
    basis = (*used.values(), *worked_out)
    return FromFits({name: names[name] for name in wanted}, reader, used, basis=basis)


def _own(series: Series, outcomes: Sequence[Outcome], key: str) -> Outcome | None:
    """With no key, the run that stands in the series' own columns."""
    if series.runs and not key:
        key = next((run.label for run in series.runs if run.is_the_series_own), "")
    wanted = key if series.has_runs else ""
    return next((one for one in outcomes if one.fitted.part.key == wanted), None)
