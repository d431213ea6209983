"""Keeping every formula's meaning through an edit.

Each name is looked up before the edit and after it. Where it would now stand for something else,
or for nothing, it is replaced by a name that stands for the same thing as before. So renaming V
to A turns V/A into A/A_1. If that thing has been removed, the edit is refused.
"""

from collections.abc import Collection
from typing import assert_never

from msgspec import Struct

from slopewise.document.model import models
from slopewise.document.model.document import Document
from slopewise.document.names.formulas import (
    FormulaPlace,
    described,
    formulas_in,
    namespace_at,
    with_formula,
)
from slopewise.document.names.namespace import Namespace, ProjectNames, parameters_of
from slopewise.document.names.targets import (
    ColumnTarget,
    CrossingTarget,
    ParameterTarget,
    PredictorTarget,
    Target,
    ValueTarget,
)
from slopewise.errors import Problem
from slopewise.maths.formulas.formula import mentions, name_uses, renamed, spell
from slopewise.structs import replace


def with_meanings_kept(
    before: Document, after: Document, owners: Collection[int] | None = None
) -> Document:
    """Return `after`, with each formula that the edit did not retype meaning what it did before.

    With `owners`, only the formulas of the columns, results and series with those ids are kept.
    """
    if _all_that_is_named(before) == _all_that_is_named(after):
        return after
    old_models = {series.id: series.model for series in before.series}
    remodelled = {one.id for one in after.series if one.model != old_models.get(one.id, one.model)}
    owners = set(before.ids if owners is None else owners) - remodelled
    after = _with_parameters_kept(before, after)
    old_names, new_names = ProjectNames(before), ProjectNames(after)
    texts, kept = formulas_in(after), after
    # These two are formulas only while they name something, which they may just have lost.
    texts |= {FormulaPlace("accepted", r.id): spell(r.accepted) for r in after.results}
    texts |= {FormulaPlace("uncertainty", c.id): c.uncertainty for c in after.columns}
    for place, text in formulas_in(before).items():
        if texts.get(place) == text and place.owner in owners:
            old = namespace_at(before, old_names, place)
            new = namespace_at(after, new_names, place)
            change = _Respelling(before, after, place, old, new)
            if (respelled := change.of(text)) != text:
                kept = with_formula(kept, place, respelled)
    return kept


def _all_that_is_named(document: Document) -> object:
    """All that decides what names mean. An edit of readings seldom changes any of it."""
    return (
        [(column.id, column.name, column.fit_used) for column in document.columns],
        [(table.id, [(run.id, run.label) for run in table.runs]) for table in document.tables],
        document.series,
        document.values,
        document.graphs,
    )


def _with_parameters_kept(before: Document, after: Document) -> Document:
    """A typed model's parameter stays one when a column or an old constant is given its name.

    A constant that is new is meant for the model, and does take the parameter's place.
    """
    old_series = {series.id: series for series in before.series}
    old_ids = {constant.id for constant in before.constants}
    renamed_constants = {constant.name for constant in after.constants if constant.id in old_ids}
    for series in after.series:
        old = old_series.get(series.id)
        if old and old.model == series.model and isinstance(series.model, models.Custom):
            x_names = {after.column(i).name for i in series.x if i in old.x}
            taken = parameters_of(before, old).keys() & (renamed_constants | x_names)
            model = replace(series.model, fitted_names=series.model.fitted_names | taken)
            after = after.with_series(replace(series, model=model))
    return after


class _Respelling(Struct, frozen=True):
    """One formula's way from the names of `before` to those of `after`."""

    before: Document
    after: Document
    place: FormulaPlace
    old: Namespace
    new: Namespace

    def of(self, text: str) -> str:
        outside: dict[str, str] = {}
        inside: dict[str, str] = {}
        for name, summed_up in sorted(name_uses(text, self.old.names)):
            spelling = self._spelling(name, summed_up)
            if spelling != name:
                (inside if summed_up else outside)[name] = spelling
        return renamed(text, self.old.names, outside, inside)

    def _spelling(self, name: str, summed_up: bool) -> str:
        target, now = self.old.target(name, summed_up), self.new.target(name, summed_up)
        assert target is not None
        if isinstance(target, PredictorTarget):
            return self._predictor(name, target)
        if now == target:
            return name
        if spelling := self.new.spelling(target, summed_up):
            return spelling
        if self.place.kind == "fit value":  # such a column goes with its parameter or result
            return name
        if isinstance(target, ColumnTarget) and self._has_moved_to_another_table():
            return name
        if not self._is_only_away(target):
            user = described(self.after, self.place)
            raise Problem(f"{name} cannot be removed, because {user} uses it. Change that first.")
        if now is None or self._takes_its_place(name, target, now):
            return name
        # Its full name stands for nothing until it is back, which is safer than something else.
        names = [other for other in self.old.names if self.old.target(other, summed_up) == target]
        return next((other for other in names if not self.new.target(other, summed_up)), name)

    def _predictor(self, name: str, target: PredictorTarget) -> str:
        """A model with one x can always call it x. With several, each keeps its column."""
        old, new = (one.find_series(self.place.owner) for one in (self.before, self.after))
        if len(new.x) == 1 and len(old.x) == 1:
            return name if self.new.target(name) == target else "x"
        column_id = old.x[target.position]
        return self.after.column(column_id).name if column_id in new.x else name

    def _has_moved_to_another_table(self) -> bool:
        """A result goes with its series, and then sums up the columns of the same names there."""
        moved = [r for r in self.after.results if r.id == self.place.owner]
        return any(
            self.before.find_series(r.series).table != self.after.find_series(r.series).table
            for r in moved
        )

    def _is_only_away(self, target: Target) -> bool:
        """Whether it went with a change of model or of labels, and may well come back."""
        series = {one.id: one for one in self.after.series}
        match target:
            case ColumnTarget() | PredictorTarget():
                return False
            case ValueTarget():
                return bool(target.run) and any(v.id == target.id for v in self.after.values)
            case ParameterTarget():
                if target.series not in series:
                    return False
                was_by_run = self.before.find_series(target.series).by_run
                return bool(target.run) or was_by_run or not series[target.series].by_run
            case CrossingTarget():
                return {target.first.series, target.second.series} <= series.keys()
            case _:
                assert_never(target)

    def _takes_its_place(self, name: str, target: Target, now: Target) -> bool:
        """Whether a parameter has become a constant of its model, or one of the same series."""
        if not isinstance(target, ParameterTarget):
            return False
        if isinstance(now, ParameterTarget):
            return now.series == target.series
        model = self.after.find_series(target.series).model
        return isinstance(model, models.Custom) and bool(mentions(model.text, [name]))
