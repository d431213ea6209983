"""Speed and memory, each beside its yardstick in the same run. Linux; gnuplot is optional.

xvfb-run -s "-screen 0 1366x768x24" .venv/bin/python tests/benchmark/speed.py [PART ...]
"""

import compileall
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
WINDOW = [sys.executable, str(HERE / "window.py")]
FIT = [sys.executable, "-m", "slopewise", "fit"]
FOLDER = Path(tempfile.mkdtemp())
MILLION = 1_000_000


def measure(command):
    """Seconds, peak resident MB, and the output."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1000, output


def compare(commands, rounds):
    """Each command's runs, taken in turns so that a busy moment weighs on all alike."""
    return list(zip(*([measure(c) for c in commands] for _ in range(rounds)), strict=True))


def seconds(runs):
    return statistics.median(run[0] for run in runs)


def figure(runs, name):
    return statistics.median(json.loads(run[2])[name] for run in runs)


def report(name, ours, yardstick=None, unit="ms"):
    beside = f"{yardstick:9.2f}   ratio {ours / yardstick:.2f}" if yardstick else ""
    print(f"{name:64} {ours:9.2f} {unit:2} {beside}", flush=True)


def report_all(title, runs, but=()):
    for name in json.loads(runs[0][2]):
        if name not in but:
            report(f"{title}{name}", figure(runs, name))


@cache
def table(rows, kind="line", seed=0):
    """A line, a decay, or the line against date-times a second apart."""
    path = FOLDER / f"{kind}-{rows}-{seed}.csv"
    with path.open("w") as file:
        file.write("t,U (V)\n" if kind == "dates" else "t (s),U (V)\n")
        for start in range(0, rows, 10_000):  # in parts: a child's peak memory starts at ours
            count = np.arange(start, min(rows, start + 10_000))
            x, noise = count * 1000 / rows, np.random.default_rng([seed, start]).normal
            y = noise(100 * np.exp(-x / 300), 2) if kind == "decay" else noise(2 * x, 30)
            across = np.char.mod("%.6f", x)
            if kind == "dates":
                across = np.char.replace(
                    (np.datetime64("2026-03-01T08:00:00") + count).astype(str), "T", " "
                )
            np.savetxt(file, np.c_[across, np.char.mod("%.6f", y)], "%s", ",")
    return str(path)


def launch():
    script = [sys.executable, str(HERE / "launch.py")]

    def wait(kind):
        start = time.time()
        return float(measure([*script, kind, table(20)])[2]) - start

    table(20)
    ours, plain = np.median([[wait("slopewise"), wait("plain")] for _ in range(21)], axis=0)
    report("Launch with 20 rows until the result is painted", ours, plain, "s")


def edits():
    for rows in (20, 1000, 100_000):
        jobs = [("slopewise", "edit"), ("plain", "edit"), ("slopewise", "tab")]
        commands = [[*WINDOW, *job, table(rows)] for job in jobs]
        ours, plain, *working = compare(commands, 5) if rows < 5000 else compare(commands[:2], 1)
        report(f"Edit to frame, {rows:,} points", figure(ours, "edit"), figure(plain, "edit"))
        report("  resident memory", ours[0][1], plain[0][1], "MB")
        for runs in working:
            report("  with the Working tab open", figure(runs, "edit"), figure(plain, "edit"))
            report_all("  ", runs, but=("open", "edit"))
    ten, one = compare([[*WINDOW, "slopewise", job, table(1000)] for job in ("graphs", "edit")], 5)
    report("Edit in one of ten graphs, against one alone", figure(ten, "edit"), figure(one, "edit"))
    (dragging,) = compare([[*WINDOW, "slopewise", "drag", table(100)]], 3)
    report("Mouse move to frame, own line with 100 squares", figure(dragging, "drag"))


def runs():
    path, t = FOLDER / "runs.csv", np.tile(np.arange(200) / 10, 50)
    setting = np.repeat(np.arange(1, 51), 200)
    y = np.random.default_rng(0).normal(setting * t, 1)
    np.savetxt(path, np.c_[t, y, setting], "%.3f", ",", header="t (s),U (V),m (g)", comments="")
    (found,) = compare([[*WINDOW, "slopewise", "runs", str(path)]], 3)
    report("Edit to frame, one of 50 runs with their table of fits", figure(found, "edit"))


def first_uses():
    for use in ("image", "curve", "unit", "working", "export", "report", "constant"):
        (found,) = compare([[*WINDOW, "slopewise", use, table(20, "decay")]], 3)
        report(f"First use, {use}: longest freeze", figure(found, "freeze"))
        report("  until it is done", figure(found, "done"))


def large():
    (found,) = compare([[*WINDOW, "slopewise", "large", table(MILLION)]], 3)
    report_all("A million rows in the window: ", found)


def to_png():
    for rows in (100_000, MILLION):
        path, image = table(rows), str(FOLDER / "plot.png")
        commands = [[*FIT, path, "--plot", image]]
        if shutil.which("gnuplot"):
            script = [
                "set datafile separator ','",
                f"stats '{path}' using 1:2 nooutput",
                f"set terminal pngcairo; set output '{image}'",
                f"plot '{path}' using 1:2 with dots",
            ]
            commands.append(["gnuplot", "-e", "; ".join(script)])
        ours, *other = compare(commands, 5)
        report(f"File to PNG, {rows:,} rows", seconds(ours), other and seconds(other[0]), "s")
        report("  resident memory", ours[0][1], unit="MB")


def curve():
    path, script = table(MILLION, "decay"), [sys.executable, str(HERE / "curve_fit.py")]
    ours, other = compare([[*FIT, path, "--model", "exponential"], [*script, path]], 5)
    report("An exponential through a million rows", seconds(ours), seconds(other), "s")


def dates():
    dated, plain = compare([[*FIT, table(MILLION, kind)] for kind in ("dates", "line")], 9)
    report("A million rows with date-times, against numbers", seconds(dated), seconds(plain), "s")


def reports():
    (lab,) = (ROOT / "resources/examples").glob("*/01 *.slopewise")
    for suffix in ("pdf", "docx"):
        (found,) = compare([[*FIT, lab, "--working", "--report", FOLDER / f"lab.{suffix}"]], 5)
        report(f"A report with its working, as .{suffix}", seconds(found), unit="s")


def a_class():
    (lab,) = (ROOT / "resources/examples").glob("*/01 *.slopewise")
    names = json.loads(lab.read_bytes())["tables"][0]["columns"]
    heading = ",".join(column["name"] for column in names if "cells" in column)
    typed = np.array([column["cells"] for column in names if "cells" in column], float).T
    files = [FOLDER / f"student {seed}.csv" for seed in range(30)]
    for seed, file in enumerate(files):
        readings = np.random.default_rng(seed).normal(typed, typed / 200)
        np.savetxt(file, readings, "%.3f", ",", header=heading, comments="")
    options = ["--like", lab, "--fits", FOLDER / "class.csv"]
    thirty, one = compare([[*FIT, *files, *options], [*FIT, files[0], *options]], 9)
    report("Thirty students' files, against one", seconds(thirty), seconds(one), unit="s")


def across_rows():
    formulas = ["v = derivative(U, t)", "w = integral(v*U, t) - mean(U^2 where t < 5)"]
    options = [f"--column={formula}" for formula in formulas]
    options += ["--ux=0.0001", "--x=t", "--y=U", "--uy=0.1", "--model=none", "--result=a = last(w)"]
    for rows in (250_000, MILLION):
        (found,) = compare([[*FIT, table(rows), *options]], 3)
        report(f"An integral of a derivative, with ±, {rows:,} rows", seconds(found), unit="s")
        report("  resident memory", found[0][1], unit="MB")


PARTS = [launch, edits, runs, first_uses, large]
PARTS += [to_png, curve, dates, reports, a_class, across_rows]

if __name__ == "__main__":
    compileall.compile_dir(ROOT / "src", quiet=1)  # as an installed program is
    os.environ["SLOPEWISE_HOME"] = str(FOLDER / "home")
    try:
        for part in PARTS:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
    finally:
        shutil.rmtree(FOLDER)
