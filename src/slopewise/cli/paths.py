"""The files that a command reads and writes."""

import argparse
import glob
from pathlib import Path

from slopewise.errors import Problem
from slopewise.files import disk
from slopewise.files.saving import is_project

_EACH = "{}"
"""In the name of an output, that of the file which it is made from."""
_WORKBOOKS = (".xlsx", ".xls", ".ods")


def files_named(arguments: list[str]) -> list[str]:
    """Return the files that the arguments name, each once, with any * expanded.

    The shells of Windows leave *.csv to the program.
    """
    files = []
    for argument in arguments:
        is_a_pattern = "*" in argument and not Path(argument).exists()
        found = glob.glob(glob.escape(argument).replace("[*]", "*")) if is_a_pattern else []  # noqa: PTH207
        files += sorted(found) or [argument]
    return list(dict.fromkeys(files))


def is_for_a_class(options: argparse.Namespace, files: list[str]) -> bool:
    """Return whether a class's work is being fitted: several files, or any with --like."""
    return len(files) > 1 or options.like is not None


def output_for(output: Path, file: str, files: list[str]) -> Path:
    """Return the path to write for `file`, with its name in place of any {} in `output`."""
    return Path(str(output).replace(_EACH, _short_name(file, files)))


def _short_name(file: str, files: list[str]) -> str:
    """With its folder or its ending, if another file would have the same."""
    path = Path(file).absolute()
    alike = [one for one in map(Path, files) if one.stem.lower() == path.stem.lower()]
    folders = [one.absolute().parent for one in alike]
    name = path.name if folders.count(path.parent) > 1 else path.stem
    return f"{path.parent.name} {name}" if len(set(folders)) > 1 else name


def check_outputs(options: argparse.Namespace, files: list[str]) -> None:
    """Raise a Problem if an output is wrongly named, or would replace an input or another one."""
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
        for file in files[:1] if name == "fits" else files:
            path = output if name == "fits" else output_for(output, file, files)
            if use := taken.get(disk.identity(path)):
                raise Problem(f"--{name} would replace {path.name}, {use}.")
            taken[disk.identity(path)] = f"which --{name} writes for {disk.shown(file)}"
    if (fits := getattr(options, "fits", None)) and fits.suffix.lower() in _WORKBOOKS:
        raise Problem(f"--fits writes CSV, so name it {fits.with_suffix('.csv').name}.")
