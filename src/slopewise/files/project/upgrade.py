"""From each version of the format to the next."""

import re

import msgspec
from msgspec.structs import replace

from slopewise.files.project import version1, version2
from slopewise.maths.formulas.formula import mentions

_PHYSICAL = {
    "g": "9.80665 m/s²",
    "c": "299792458 m/s",
    "e": "1.602176634e-19 C",
    "h": "6.62607015e-34 J s",
    "k": "1.380649e-23 J/K",
    "R": "8.31446261815 J/(mol K)",
    "N_A": "6.02214076e+23 mol⁻¹",
}
"""As the forms of version 1 wrote them when a formula used their names."""
_READY_MADE = {"3.3*s/abs(slope)": "3.3[1]*s/abs(slope)", "10*s/abs(slope)": "10[1]*s/abs(slope)"}
"""The program wrote these itself, so their numbers are known to be plain."""


def to_version2(old: version1.Project) -> version2.Project:
    formulas = [column.formula for column in old.columns]
    formulas += [result.formula for series in old.series for result in series.results]
    used = {name for formula in formulas for name in mentions(formula, _PHYSICAL)}
    constants = [
        version2.Constant(c.name, c.text, picked=c.name not in used or c.text != _PHYSICAL[c.name])
        for c in old.constants
    ]
    return version2.Project(
        slopewise=2,
        columns=old.columns,
        series=tuple(map(_series, old.series)),
        constants=tuple(constants),
        display=old.display,
        conventions=old.conventions,
        note=old.note,
    )


def _series(old: version1.Series) -> version2.Series:
    """Version 1 wrote every exponential about x = 0, and results may rely on that."""
    series = msgspec.convert(msgspec.to_builtins(old), version2.Series)
    results = (replace(r, formula=_READY_MADE.get(r.formula, r.formula)) for r in old.results)
    exponential = re.search(r"exp|damped|\^|\*\*", old.model, re.IGNORECASE) is not None
    return replace(series, results=tuple(results), origin="zero" if exponential else "auto")
