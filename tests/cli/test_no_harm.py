"""The command line costs no data, and shows no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from slopewise.cli.commands import run
from slopewise.document.model import checks
from support import COMMAND, FIVE


@pytest.mark.parametrize(
    ("name", "option"),
    [("a.csv", "--fits"), ("a.svg", "--plot"), ("a.pdf", "--report"), ("a.slopewise", "--save")],
)
def test_no_output_replaces_the_input(cli, write, name, option):
    path = write(FIVE, name)
    status, _, errors = cli("fit", path, option, path.parent / ".." / path.parent.name / name)
    assert (status, "which is being read" in errors, path.read_text()) == (1, True, FIVE)


def test_no_output_replaces_another(cli, write, tmp_path):
    out = tmp_path / "out.pdf"
    status, _, errors = cli("fit", write(FIVE), "--plot", out, "--report", out)
    assert (status, "which --plot writes" in errors, out.exists()) == (1, True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only Unicode names")
def test_a_name_that_is_not_utf8(cli, write, tmp_path):
    path = write(FIVE, os.fsdecode(b"L\xe4nge.csv"))
    outputs = {"--report": "r.pdf", "--save": "p.slopewise", "--plot": "f.svg"}
    options = [part for option, name in outputs.items() for part in (option, tmp_path / name)]
    assert cli("fit", path, "--json", *options)[0] == 0
    assert all((tmp_path / name).exists() for name in outputs.values())
    assert cli("fit", path, "--fits", path)[0] == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["fit", "table"])
def test_a_full_disk_on_standard_output(write, command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*COMMAND, command, write(FIVE)], stdout=full, stderr=subprocess.PIPE, text=True
        )
    said = "slopewise: The output was not written: the disk is full.\n"
    assert (done.returncode, done.stderr) == (1, said)


@pytest.mark.parametrize(
    "unit",
    ["km^999", "10^9999 m", "m" + "⁹" * 5000, "((km^99)^99)^99", "1e999 m", "10^99 Gm^12"],
    ids=lambda unit: unit[:16],
)
def test_an_enormous_power_in_a_unit(cli, write, unit):
    path = write(f"x ({unit}),y (s)\n1,2\n2 m,4.1\n3,5.9\n4,8\n5,9.7\n")
    for options in (
        ["--working", "--result", "k = slope^99"],
        ["--result", f"k [{unit}] = 1/slope"],
        ["--constant", f"d = 2 ± 1 {unit}", "--y", "(y*d^30)^20 + 1[m]"],
        ["--x", "x^1e300", "--uy", f"0.1 {unit}"],
    ):
        status, out, errors = cli("fit", path, *options)
        assert "slope" in out if status == 0 else errors.splitlines()[-1].startswith("slopewise: ")


def test_the_limit_counts_the_rows_under_the_header(cli, write, monkeypatch):
    monkeypatch.setattr(checks, "MOST_ROWS", 30_000)
    rows = "".join(f"{k},{k % 7}\n" for k in range(30_000))
    assert cli("fit", write("Title\nt,v\n" + rows))[0] == 0
    assert "30,000 rows" in cli("fit", write("t,v\n" + rows + "30000,1\n"))[2]


def test_the_windowed_program_has_no_output_to_write_to(write, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert run(["fit", str(write(FIVE)), "--plot", str(tmp_path / "a.svg")]) == 0
    assert (tmp_path / "a.svg").exists()
