"""A short run. For a long one, set SLOPEWISE_ACTIONS and pass -s to see the memory."""

import ctypes
import gc
import os
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from monkey import Monkey
from slopewise.analysis.analysis import Analysis


def memory():
    """After handing back what is free, which the allocator otherwise keeps from each export."""
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 // 10**6
    return f"{resident} MB, {len(gc.get_objects())} objects"


def analyses():
    gc.collect()
    return sum(type(one) is Analysis for one in gc.get_objects())


def test_random_actions_raise_nothing_and_leave_nothing_behind(lab):
    monkey = Monkey(lab, int(os.environ.get("SLOPEWISE_SEED", "1")))
    widgets, at_first = len(QApplication.allWidgets()), analyses()
    for count in range(1, int(os.environ.get("SLOPEWISE_ACTIONS", "400")) + 1):
        monkey.act()
        if count % 20 == 0:
            monkey.check_project()
        if count % 200 == 0:
            assert analyses() <= at_first + 10
        if count % 1000 == 0 and sys.platform == "linux":
            print(f"{count} actions: {memory()}")
    assert len(QApplication.allWidgets()) <= widgets + 10
