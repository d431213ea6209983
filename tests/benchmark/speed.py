"""Speed and memory, each beside its yardstick in the same run. Linux; gnuplot is optional.

xvfb-run -s "-screen 0 1366x768x24" .venv/bin/python tests/benchmark/speed.py
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

WINDOW = [sys.executable, str(Path(__file__).with_name("window.py"))]


def measure(command):
    """Seconds, peak resident MB, and the output."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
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
    print(f"{name:52} {ours:9.2f} {unit:2} {beside}", flush=True)


def table(folder, rows):
    path = folder / f"{rows}.csv"
    with path.open("w") as file:
        file.write("t (s),U (V)\n")
        for start in range(0, rows, 10_000):  # in parts: a child's peak memory starts at ours
            x = np.arange(start, min(rows, start + 10_000)) * 1000 / rows
            y = 2 * x + np.random.default_rng(start).normal(0, 30, len(x))
            np.savetxt(file, np.c_[x, y], "%.6f", ",")
    return str(path)


def runs_table(folder):
    path, t = folder / "runs.csv", np.tile(np.arange(200) / 10, 50)
    setting = np.repeat(np.arange(1, 51), 200)
    y = np.random.default_rng(0).normal(setting * t, 1)
    np.savetxt(path, np.c_[t, y, setting], "%.3f", ",", header="t (s),U (V),m (g)", comments="")
    return str(path)


def across_rows(folder):
    formulas = ["v = derivative(U, t)", "w = integral(v*U, t) - mean(U^2 where t < 5)"]
    options = [f"--column={formula}" for formula in formulas]
    options += ["--ux=0.0001", "--x=t", "--y=U", "--uy=0.1", "--model=none", "--result=a = last(w)"]
    for rows in (250_000, 1_000_000):
        (runs,) = compare(
            [[sys.executable, "-m", "slopewise", "fit", table(folder, rows), *options]], 3
        )
        report(f"An integral of a derivative, with ±, {rows:,} rows", seconds(runs), unit="s")
        report("  resident memory", runs[0][1], unit="MB")


def main(folder):
    os.environ["BENCHMARK_FOLDER"] = str(folder)
    ours, plain = compare([[*WINDOW, kind, "start"] for kind in ("slopewise", "plain")], 9)
    report("Start to first frame", seconds(ours), seconds(plain), "s")
    for rows in (20, 1000, 100_000):
        path = table(folder, rows)
        jobs = [("slopewise", "edit"), ("plain", "edit"), ("slopewise", "working")]
        small = rows < 5000
        commands = [[*WINDOW, *job, path] for job in jobs]
        ours, plain, *working = compare(commands, 5) if small else compare(commands[:2], 1)
        report(f"Edit to frame, {rows:,} points", figure(ours, "edit"), figure(plain, "edit"))
        report("  resident memory", ours[0][1], plain[0][1], "MB")
        for runs in working:
            report("  with the Working tab open", figure(runs, "edit"), figure(plain, "edit"))
            for name in list(json.loads(runs[0][2]))[2:]:
                report(f"  {name}", figure(runs, name))
    path = table(folder, 1000)
    ten, one = compare([[*WINDOW, "slopewise", job, path] for job in ("graphs", "edit")], 5)
    report(
        "Edit to frame, one of ten graphs, against one alone",
        figure(ten, "edit"),
        figure(one, "edit"),
    )
    (runs,) = compare([[*WINDOW, "slopewise", "runs", runs_table(folder)]], 3)
    report("Edit to frame, one of 50 runs with their table of fits", figure(runs, "edit"))
    across_rows(folder)
    (dragging,) = compare([[*WINDOW, "slopewise", "drag", table(folder, 100)]], 3)
    report("Mouse move to frame, own line with 100 squares", figure(dragging, "drag"))
    for rows in (100_000, 1_000_000):
        path, image = table(folder, rows), str(folder / "plot.png")
        commands = [[sys.executable, "-m", "slopewise", "fit", path, "--plot", image]]
        if shutil.which("gnuplot"):
            script = f"set datafile separator ','; stats '{path}' using 1:2 nooutput; "
            script += (
                f"set terminal pngcairo; set output '{image}'; plot '{path}' using 1:2 with dots"
            )
            commands.append(["gnuplot", "-e", script])
        ours, *other = compare(commands, 5)
        report(
            f"File to fit to PNG, {rows:,} rows", seconds(ours), other and seconds(other[0]), "s"
        )
        report("  resident memory", ours[0][1], unit="MB")
    for name, time_taken in json.loads(measure([*WINDOW, "slopewise", "large", path])[2]).items():
        report(f"A million rows in the window: {name}", time_taken)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
