import logging
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "WINDIR" in os.environ:  # where offscreen Qt finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("SLOPEWISE_EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
pytest.register_assert_rewrite("support", "driver", "monkey", "labs", "oracle")


@pytest.fixture
def reference():
    folder = os.environ.get("SLOPEWISE_REFERENCE_DATA")
    if not folder:
        pytest.skip("SLOPEWISE_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(capsys):
    """Run the command line in this process, giving (status, output, errors)."""
    from slopewise.cli.commands import run

    def cli(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return cli


@pytest.fixture
def lab(qtbot, tmp_path):
    """The window, open and focused, with a student's hands on it."""
    from driver import Driver

    driver = Driver(qtbot, tmp_path)
    yield driver
    driver.finish()


@pytest.fixture(autouse=True)
def no_fault_is_swallowed(request):
    """The program keeps going after a fault of its own, but a test must not."""
    if "faults_expected" in request.keywords:
        yield
        return

    class Raising(logging.Handler):
        def emit(self, record):
            raise record.exc_info[1]

    logger, handler = logging.getLogger("slopewise"), Raising()
    logger.addHandler(handler)
    yield
    logger.removeHandler(handler)
