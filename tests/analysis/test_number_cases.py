"""Small inputs, one for each kind of wrong number, from the reference folder."""

import json

import numpy as np
import pytest

from support import at_path, document, value_of_equation


def test_every_case(reference, cli):
    folder = reference / "cases" / "numbers"
    cases = json.loads((folder / "cases.json").read_text("utf-8"))
    assert len(cases) > 30
    assert [case["kind"] for case in cases if not holds(case, folder, cli)] == []


def holds(case, folder, cli):
    status, out, errors = cli("fit", folder / case["file"], *case["options"], "--json")
    if case["expect"] == "refused":
        return status == 1
    if status:
        return case.get("may_ask") and "? Write " in errors
    answer = json.loads(out)
    for path, expected in case["expect"].items():
        got = at_path(answer, path)
        if expected == "unbounded":
            right = None in got
        elif expected == "follows the fit":
            columns = document((folder / case["file"]).read_bytes()).tables[0].columns
            x, y = (column.values.numbers for column in columns)
            right = np.sum((y - value_of_equation(got, x)) ** 2) < 1.05 * answer["rss"]
        elif isinstance(expected, str):
            right = got == expected
        else:
            right = got == pytest.approx(expected, rel=10 ** -case.get("digits", 4), abs=0)
        if not right:
            return False
    return True
