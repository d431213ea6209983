import json
import re
from pathlib import Path

import pytest

from slopewise.errors import Problem
from slopewise.files.project.codec import decode_project
from support import at_path, project_bytes

STORED = Path(__file__).parent / "version-1"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_version_1_project_gives_its_values_before_and_after_saving(name, cli, write):
    document = decode_project((STORED / name).read_bytes())
    saved = write(project_bytes(document), name)
    assert json.loads(saved.read_bytes())["slopewise"] == 2
    assert decode_project(saved.read_bytes()) == document
    for path in (STORED / name, saved):
        fits = [json.loads(line) for line in cli("fit", path, "--json")[1].splitlines()]
        for fit, expected in zip(fits, EXPECTED[name], strict=True):
            for key, value in expected.items():
                wanted = value if key == "method" else pytest.approx(value, rel=1e-7, abs=0)
                assert at_path(fit, key) == wanted, key


@pytest.mark.parametrize(
    ("right", "misspelt"),
    [("excluded", "exclude"), ("ranges", "range"), ("fixed", "fix"), ("log_y", "logy")],
)
def test_a_misspelt_key_is_refused_at_any_depth(right, misspelt):
    old = (STORED / "every-key.slopewise").read_bytes()
    with pytest.raises(Problem, match=f"unknown field `{misspelt}`"):
        decode_project(old.replace(f'"{right}"'.encode(), f'"{misspelt}"'.encode()))


def test_no_key_of_the_latest_version_can_be_misspelt():
    data = project_bytes(decode_project((STORED / "every-key.slopewise").read_bytes()))
    keys = set(re.findall(rb'"(\w+)":', data))
    assert {b"low", b"lettering", b"fixed", b"takes_bare_numbers"} <= keys
    for key in keys:
        with pytest.raises(Problem, match="damaged"):
            decode_project(data.replace(b'"%s":' % key, b'"%ss":' % key))
