import json
import re
from pathlib import Path

import msgspec
import pytest

from slopewise.errors import Problem
from slopewise.files.project import version1, version2
from slopewise.files.project.codec import decode_project
from support import at_path, project_bytes

STORED = Path(__file__).parent
EXPECTED = {
    f"{folder.name}/{name}": fits
    for folder in sorted(STORED.glob("version-*"))
    for name, fits in json.loads((folder / "expected.json").read_text("utf-8")).items()
}
"""By file, or by FILE#GRAPH, the values that each fit must give."""


@pytest.mark.parametrize("name", EXPECTED)
def test_a_released_project_gives_its_values_before_and_after_saving(name, cli, write):
    file, _, graph = name.partition("#")
    document = decode_project((STORED / file).read_bytes())
    saved = write(project_bytes(document), "saved.slopewise")
    assert decode_project(saved.read_bytes()) == document
    for path in (STORED / file, saved):
        printed = cli("fit", path, "--json", "--graph", graph)[1]
        fits = [json.loads(line) for line in printed.splitlines()]
        for fit, expected in zip(fits, EXPECTED[name], strict=True):
            for key, value in expected.items():
                is_text = isinstance(value, str)
                wanted = value if is_text else pytest.approx(value, rel=1e-7, abs=0)
                assert at_path(fit, key) == wanted, key


@pytest.mark.parametrize("version", [version1, version2])
def test_a_released_format_never_changes(version):
    frozen = STORED / f"{version.__name__.rpartition('.')[2]}.schema.json"
    assert without_prose(msgspec.json.schema(version.Project)) == json.loads(frozen.read_bytes())


def without_prose(schema):
    if isinstance(schema, dict):
        return {key: without_prose(part) for key, part in schema.items() if key != "description"}
    return list(map(without_prose, schema)) if isinstance(schema, list | tuple) else schema


@pytest.mark.parametrize(
    ("right", "misspelt"),
    [("excluded", "exclude"), ("ranges", "range"), ("fixed", "fix"), ("log_y", "logy")],
)
def test_a_misspelt_key_is_refused_at_any_depth(right, misspelt):
    old = (STORED / "version-1/every-key.slopewise").read_bytes()
    with pytest.raises(Problem, match=f"unknown field `{misspelt}`"):
        decode_project(old.replace(f'"{right}"'.encode(), f'"{misspelt}"'.encode()))


def test_no_key_of_the_latest_version_can_be_misspelt():
    data = project_bytes(decode_project((STORED / "version-1/every-key.slopewise").read_bytes()))
    keys = set(re.findall(rb'"(\w+)":', data))
    assert {b"low", b"lettering", b"fixed", b"takes_bare_numbers"} <= keys
    for key in keys:
        with pytest.raises(Problem, match="damaged"):
            decode_project(data.replace(b'"%s":' % key, b'"%ss":' % key))
