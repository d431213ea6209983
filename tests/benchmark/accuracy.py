"""Accuracy: python tests/benchmark/accuracy.py [nist] [curves] [typed] [coverage] [hard]."""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
import hard_cases
import simulations
import typed_models

wanted = sys.argv[1:] or ["nist", "curves", "typed", "coverage", "hard"]
if "nist" in wanted:
    folder = Path(os.environ["SLOPEWISE_REFERENCE_DATA"]) / "reference" / "nist"
    formulas = json.loads((folder / "models.json").read_text())
    for kind, starts in (("linear", [None]), ("nonlinear", [1, 2])):
        runs = {
            f"{path.stem} {start or ''}": simulations.nist(path, formulas, start)
            for path in sorted((folder / kind).glob("*.dat"))
            for start in starts
        }
        for i, what in enumerate(("parameters", "uncertainties")):
            worst = sorted(runs, key=lambda name, i=i: runs[name][i])[:4]
            listed = ", ".join(f"{name.strip()}: {runs[name][i]:.1f}" for name in worst)
            print(f"NIST {kind}, {len(runs)} runs, fewest digits in {what}: {listed}", flush=True)
    paths = sorted((folder / "nonlinear").glob("*.dat"))
    missed = [p.stem for p in paths if not typed_models.nist_unaided(p, formulas[p.stem])]
    print(f"NIST nonlinear with no start: {len(paths) - len(missed)} of {len(paths)}", *missed)
for formula in typed_models.MODELS if "typed" in wanted else ():
    hits, aliases = typed_models.successes(formula, 100)
    print(f"{formula}: physical in {hits:.0%} of 100, an alias in {aliases:.0%}", flush=True)
for name in simulations.CURVES if "curves" in wanted else ():
    print(f"{name}: best fit in {simulations.curve_successes(name, 300):.1%} of 300", flush=True)
for kind in simulations.KINDS if "coverage" in wanted else ():
    shares = simulations.coverage(kind, 10_000)
    print(kind, ", ".join(f"{name} {share:.1%}" for name, share in shares.items()), flush=True)
if "hard" in wanted:
    for name in hard_cases.CASES:
        print(f"{name}: the interval holds {hard_cases.held(name, 2000):.1%}", flush=True)
    for count in (20, 50, 200, 1000):
        print(f"{count} clean points: widened in {hard_cases.widened(count, 4000):.1%}", flush=True)
