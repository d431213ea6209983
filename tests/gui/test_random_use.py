"""A short run. For a long one, set SLOPEWISE_ACTIONS and pass -s to see the memory."""

import os
from pathlib import Path

from monkey import Monkey


def test_random_actions_raise_nothing(lab):
    monkey, status = (
        Monkey(lab, int(os.environ.get("SLOPEWISE_SEED", "1"))),
        Path("/proc/self/statm"),
    )
    for count in range(1, int(os.environ.get("SLOPEWISE_ACTIONS", "400")) + 1):
        monkey.act()
        if count % 20 == 0:
            monkey.check_project()
        if count % 1000 == 0 and status.exists():
            print(
                f"{count} actions: {int(status.read_text().split()[1]) * 4096 // 10**6} MB resident"
            )
    assert "went wrong" not in lab.notice
