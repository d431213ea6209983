"""From version 1 of the format to version 2."""

import re
from collections.abc import Iterator
from itertools import count

from msgspec.structs import asdict

from slopewise.document.model.constants import PHYSICAL
from slopewise.files.project import version1, version2
from slopewise.maths.formulas.formula import mentions
from slopewise.structs import replace

_READY_MADE = {"3.3*s/abs(slope)": "3.3[1]*s/abs(slope)", "10*s/abs(slope)": "10[1]*s/abs(slope)"}
"""The program wrote these itself, so their numbers are known to be plain."""


def to_version2(old: version1.Project) -> version2.Project:
    formulas = [column.formula for column in old.columns]
    formulas += [result.formula for series in old.series for result in series.results]
    used = {name for formula in formulas for name in mentions(formula, PHYSICAL)}
    constants = [
        version2.Constant(
            c.name, c.text, picked=c.name not in used or c.text != PHYSICAL[c.name][1]
        )
        for c in old.constants
    ]
    table_id = max((column.id for column in old.columns), default=0) + 1
    series_ids, readings = count(table_id + 2), count(1)
    return version2.Project(
        slopewise=2,
        tables=(version2.Table(table_id, "Table 1", tuple(map(_column, old.columns))),),
        graphs=(_graph(table_id + 1, old.display),),
        series=tuple(
            _series(one, next(series_ids), number, table_id, readings)
            for number, one in enumerate(old.series, 1)
        ),
        constants=tuple(constants),
        conventions=version2.Conventions(**asdict(old.conventions)),
        note=old.note,
    )


def _column(old: version1.Column) -> version2.Column:
    return version2.Column(
        id=old.id,
        name=old.name,
        unit=old.unit,
        formula=old.formula,
        uncertainty=old.uncertainty,
        celsius=old.celsius,
        scale=version2.Unsettled(old.date_order),
        thousands=old.thousands,
        cells=[] if old.formula else old.cells,
    )


def _graph(graph_id: int, old: version1.Display) -> version2.Graph:
    return version2.Graph(
        id=graph_id,
        name="Graph 1",
        x=version2.Axis(old.x_limits, old.log_x),
        y=version2.Axis(old.y_limits, old.log_y),
        hidden=old.hidden,
        origin=old.origin,
        band=old.band,
    )


def _series(
    old: version1.Series, series_id: int, number: int, table_id: int, readings: Iterator[int]
) -> version2.Series:
    """Its number, and those of its read-offs, are the positions by which results named them."""
    # Version 1 wrote every exponential about x = 0, and results may rely on that.
    exponential = re.search(r"exp|damped|\^|\*\*", old.model, re.IGNORECASE) is not None
    return version2.Series(
        id=series_id,
        number=number,
        table=table_id,
        graph=table_id + 1,
        x=old.x,
        y=old.y,
        model=version2.Model(old.model, old.starts, "zero" if exponential else "auto"),
        weighting=old.weighting,
        excluded=old.excluded.ranges,
        x_range=version2.XRange(old.x[0], *old.x_range) if old.x and any(old.x_range) else None,
        results=tuple(
            replace(r, formula=_READY_MADE.get(r.formula, r.formula)) for r in old.results
        ),
        readings=tuple(version2.ReadOff(next(readings), r.given, r.text) for r in old.readings),
        compare=old.compare,
    )
