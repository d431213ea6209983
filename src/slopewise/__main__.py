"""The `slopewise` command."""

import gc
import os
import sys
from pathlib import Path

from slopewise import __version__

_USAGE = """\
usage: slopewise [FILE ...]     open the window
       slopewise table FILE     print the table as it was read
       slopewise fit FILE ...   print the result (see slopewise fit --help)
       slopewise --version"""


def prepare() -> None:
    """Set up the process for a quick start. Call it before numpy or matplotlib is loaded."""
    gc.disable()  # it would only scan the same modules over and over; the window turns it back on
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # waking more takes longer than a fit
    if getattr(sys, "frozen", False):  # in the built app, or matplotlib lists all fonts at each run
        caches = os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        os.environ["MPLCONFIGDIR"] = str(Path(caches, "slopewise", "fonts"))


def main() -> int:
    """Run a command or open the window, as the arguments say, and return the exit status."""
    arguments = sys.argv[1:]
    prepare()
    if arguments[:1] in (["fit"], ["table"]):
        from slopewise.cli.commands import run

        status = run(arguments)
        gc.freeze()  # and once more on the way out
        return status
    if arguments in (["--version"], ["--help"], ["-h"]):
        print(f"slopewise {__version__}" if arguments == ["--version"] else _USAGE)
        return 0
    mistyped_command = len(arguments) > 1 and not Path(arguments[0]).exists()
    if mistyped_command or any(argument.startswith("-") for argument in arguments):
        print("slopewise: expected files, fit or table; see slopewise --help.", file=sys.stderr)
        return 2
    from slopewise.gui.start import start

    return start(arguments)


if __name__ == "__main__":
    sys.exit(main())
