"""The files that a command reads and writes."""

import argparse
import glob
from pathlib import Path

from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.saving import is_project

_EACH = "{}"
"""In the name of an output, that of the file which it is made from."""


def files_named(arguments: list[str]) -> list[str]:
    """The shells of Windows leave *.csv to the program."""
    files = []
    for argument in arguments:
        is_a_pattern = "*" in argument and not Path(argument).exists()
        found = glob.glob(glob.escape(argument).replace("[*]", "*")) if is_a_pattern else []  # noqa: PTH207
        files += sorted(found) or [argument]
    return files


def is_for_a_class(options: argparse.Namespace, files: list[str]) -> bool:
    return len(files) > 1 or options.like is not None


def output_for(output: Path, file: str) -> Path:
    return Path(str(output).replace(_EACH, Path(file).stem))


def check_outputs(options: argparse.Namespace, files: list[str]) -> None:
    if options.save and not is_project(options.save):
        raise Problem(f"A project's name must end in .slopewise, unlike {options.save.name}.")
    taken = {disk.identity(Path(f)): "which is being read" for f in [*files, options.like] if f}
    for name in ("save", "fits", "plot", "report"):
        if not (output := getattr(options, name, None)):
            continue
        if name != "fits" and len(files) > 1 and _EACH not in str(output):
            example = output.with_name(f"{_EACH}{output.suffix}")
            raise Problem(
                f'With several files, put {_EACH} for each one\'s name: --{name} "{example}".'
            )
        for path in [output] if name == "fits" else [output_for(output, file) for file in files]:
            if use := taken.get(disk.identity(path)):
                raise Problem(f"--{name} would replace {path.name}, {use}.")
            taken[disk.identity(path)] = f"which --{name} writes"
