"""Values worth trying for the parameters of a typed formula, drawn at seeded random."""

import math
from collections.abc import Iterator

import numpy as np

from slopewise.maths.arrays import Floats
from slopewise.maths.fits.curve_model import CurveModel
from slopewise.maths.fits.waves import Wave
from slopewise.maths.formulas.tree import Call, Tree, calls, names_in, nodes

_ARITHMETIC = ("+", "-", "*", "/", "neg", "abs", "sqrt", "radians")


class Guesses:
    """A source of random starting values, of sizes that suit the data and the formula."""

    def __init__(
        self, model: CurveModel, waves: list[Wave], x: Floats, y: Floats, cycles: Floats
    ) -> None:
        """Prepare to guess. `cycles` are the strongest frequencies, in cycles over the x range."""
        self._model, self._waves, self._x = model, waves, x[:, :: 1 + x.shape[1] // 200]
        self._random = np.random.default_rng(0)
        self._rows = [row for row in self._x if np.ptp(row)] or [self._x[0]]
        self._usual = [1.0, 1.0, 1.0, float(np.abs(y).max()) or 1.0]
        for row in self._rows:
            span, far = np.ptp(row) or 1.0, np.abs(row).max() or 1.0
            self._usual += [span, span, 1 / span, 1 / span, far, 1 / far, span**2, far**-2]
        self._cycles = cycles
        if len(waves) > 1 and len(cycles) > 1:  # a product of waves shows their sum and difference
            self._cycles = np.insert(cycles, 1, [cycles[:2].mean(), np.ptp(cycles[:2]) / 2])
        self._natural = [list(self._natural_sizes(i)) for i in range(len(model.parameters))]

    def draw(self, parameter: int, count: int) -> Floats:
        """Return `count` values to try for the parameter with this index.

        They are a mixture, since it may be a position, a width, a rate, a frequency or a pure
        number.
        """
        random = self._random
        values = random.choice(self._usual, count)
        if natural := self._natural[parameter]:
            values = self._mixed(values, random.choice(natural, count), 0.65)
        values *= 10 ** random.normal(0, 0.7, count) * random.choice([1, 1, 1, -1], count)
        places = random.choice(np.concatenate(self._rows), count)
        values = self._mixed(values, places, 0.75 if self._is_position(parameter) else 0.15)
        for wave in self._waves:
            if parameter in wave.rates and (rates := self._rates(wave, parameter, count)).size:
                values = self._mixed(values, rates, 0.8)
        return values

    def _is_position(self, parameter: int) -> bool:
        """Whether the parameter is a place on the x axis, as x0 is in x - x0."""
        name = self._model.parameters[parameter]
        differences = (set(node.arguments) for node in calls(self._model.tree, "-"))
        return any(name in pair and pair & self._model.predictors.keys() for pair in differences)

    def _mixed(self, values: Floats, others: Floats, share: float) -> Floats:
        return np.where(self._random.random(len(values)) < share, others, values)

    def _natural_sizes(self, parameter: int) -> Iterator[float]:
        """Yield values that make an argument about 1, or a term about as large as its neighbour.

        This is what finds the R of exp(-x/(R*C)) when C is 1e-6.
        """
        name = self._model.parameters[parameter]
        for node in (n for n in nodes(self._model.tree) if isinstance(n, Call)):
            for position, part in enumerate(node.arguments):
                if name not in names_in(part):
                    continue
                targets = []
                if node.function in ("+", "-"):
                    other = node.arguments[1 - position]
                    known = not set(names_in(other)) & set(self._model.parameters)
                    targets = self._sizes_of(other, 1.0, parameter) if known else []
                elif node.function not in _ARITHMETIC and (node.function != "^" or position):
                    targets = [1.0]
                for target in targets:
                    for measure in (0, 1):
                        yield from self._values_for(part, parameter, measure, np.full(1, target))

    def _rates(self, wave: Wave, parameter: int, count: int) -> Floats:
        """Draw values that give the wave one of the data's strongest frequencies, or a low one."""
        cycles = self._random.uniform(0.1, 1, count) ** 2 * 12
        if len(self._cycles):
            drawn = self._random.geometric(0.5 / len(self._waves), count)  # 1 is the strongest
            rank = np.minimum(drawn, len(self._cycles)) - 1
            cycles = self._mixed(cycles, self._cycles[rank], 0.6)
        return self._values_for(wave.angle.tree, parameter, 1, cycles * wave.period)

    def _values_for(self, part: Tree, parameter: int, measure: int, targets: Floats) -> Floats:
        """Return the parameter's values at which `part` has the sizes in `targets`.

        `measure` is 0 for its typical size and 1 for its range. That is assumed to go as a power of
        the parameter, and the result is empty if it hardly depends on it.
        """
        one, two = (self._sizes_of(part, value, parameter)[measure] for value in (1.0, 2.0))
        if not (0 < one < math.inf and 0 < two < math.inf) or abs(math.log2(two / one)) < 0.2:
            return np.empty(0)
        values = (targets / one) ** (1 / math.log2(two / one))
        return values if np.isfinite(values).all() and values.all() else np.empty(0)

    def _sizes_of(self, part: Tree, value: float, parameter: int) -> list[float]:
        """Return the typical size and the range of `part`, with the other parameters at 1."""
        values = np.ones(len(self._model.parameters))
        values[parameter] = value
        found = self._model.part(part).at(self._x, values)[0]
        found = found[np.isfinite(found)]
        return [float(np.median(np.abs(found))), float(np.ptp(found))] if len(found) else [0, 0]
