"""The one cache of an analysis.

A step is a function of its inputs and of nothing else. So if they equal those that it had in the
analysis before, its earlier result is still right. That is the very same object, which makes the
inputs of the next step equal too: an edit recomputes just what depends on it.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

_Result = TypeVar("_Result")
_Inputs = TypeVarTuple("_Inputs")


class DoneStep(NamedTuple):
    """The inputs that one step of an analysis was given, and the result that it gave."""

    inputs: tuple[object, ...]
    result: Any


DoneSteps = Mapping[Hashable, DoneStep]
"""Every step of an analysis, by a key that says which it is, such as the fit of one run."""


class StepCache:
    """Runs the steps of one analysis, taking what it can from those of an earlier one."""

    def __init__(self, earlier: DoneSteps) -> None:
        self._earlier = earlier
        self.done: dict[Hashable, DoneStep] = {}

    def run(
        self, key: Hashable, function: Callable[[*_Inputs], _Result], *inputs: *_Inputs
    ) -> _Result:
        """Return `function(*inputs)`, reusing the result of step `key` if its inputs are equal."""
        known = self.done.get(key) or self._earlier.get(key)
        result: _Result = known.result if known and known.inputs == inputs else function(*inputs)
        self.done[key] = DoneStep(inputs, result)
        return result

    def knows(self, key: Hashable, *inputs: object) -> bool:
        """Return whether the earlier analysis ran step `key` with these same inputs."""
        return key in self._earlier and self._earlier[key].inputs == inputs

    def put_off(self, key: Hashable) -> Any:
        """Leave a step for later, and give its earlier result, or None, to use meanwhile."""
        if key not in self._earlier:
            return None
        self.done[key] = self._earlier[key]
        return self._earlier[key].result

    def forget(self, key: Hashable) -> None:
        """Have the next analysis run this step again, because it did not finish."""
        del self.done[key]
