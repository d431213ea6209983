"""A project of version 2 used English as keys, and keeps its meaning under the ids."""

import json
from pathlib import Path

import pytest

from slopewise.document.model.graph import Lettering
from slopewise.files.project.codec import decode_project
from slopewise.files.project.version2_words import ROUTES, WORDS
from slopewise.presentation.plots.plot import build_scene
from slopewise.presentation.wording.notation import characters
from slopewise.presentation.wording.words import Words
from slopewise.presentation.working.pages import all_pages
from slopewise.presentation.working.route_names import RouteName
from support import analysed, configured, project_bytes

SAMPLE = Path(__file__).parent / "version-2/figure-and-report.slopewise"


def opened(words=(), route=None):
    project = json.loads(SAMPLE.read_bytes())
    project["graphs"][0]["lettering"]["words"] += words
    project["report"]["route"] = route
    return decode_project(json.dumps(project).encode())


def in_the_words_of(old, *options):
    """The texts on the figure of one line, with the rewordings that another project has."""
    doc = configured("x,y\n0,1\n1,3.1\n2,4.9\n", *options)
    graph = doc.graphs[0].lettered(Lettering(words=old.graphs[0].lettering.words))
    scene = build_scene(analysed(doc), graph)
    return [characters(key.text) for key in (*scene.legend, *scene.marks)]


def test_rewordings_are_kept_and_saved_by_id():
    doc = opened([["mean point", "Schwerpunkt"], ["slope", "Steigung"]])
    assert {"Messwerte", "Schwerpunkt"} <= set(in_the_words_of(doc))
    saved = json.loads(project_bytes(doc))["graphs"][0]["lettering"]["words"]
    assert [key for key, _ in saved] == ["measurements", "mean_point", "name:slope"]
    assert decode_project(project_bytes(doc)) == doc


def test_a_parameter_and_a_remark_keep_their_words():
    old = opened(
        [["slope", "Steigung"], ["at", "bei"], ["the x", "der x"], ["14 runs", "14 Läufe"]]
    )
    assert dict(old.graphs[0].lettering.words)["runs"] == "Läufe"
    assert "Steigung = " in " ".join(in_the_words_of(old))
    assert "bei y = 0 (der x-intercept" in " ".join(in_the_words_of(old, "--at-y", "0"))


@pytest.mark.parametrize(
    ("title", "route"), [("By calculus", "calculus"), ("", ""), ("Gone", ""), (None, None)]
)
def test_the_route_is_kept_and_saved_by_id(title, route):
    doc = opened(route=title)
    assert json.loads(project_bytes(doc))["report"]["route"] == route
    if route:
        assert f"{title}, for weich" in [
            page.title for page in all_pages(analysed(doc), doc.report.route)
        ]


def test_no_id_that_a_project_may_hold_has_been_renamed():
    assert {*WORDS.values(), "runs", "x_intercept"} <= {words.id for words in Words}
    assert set(ROUTES.values()) <= {name.id for name in RouteName}
