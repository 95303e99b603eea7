import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest

import microtome

matplotlib.use("agg")
ROOT = Path(__file__).resolve().parents[2]


def pytest_configure(config):
    # The package cannot be imported yet when pyproject.toml is read.
    config.addinivalue_line("filterwarnings", "error::microtome.ModelWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, which has the examples."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    return tmp_path


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    def run(*arguments):
        done = subprocess.run([ROOT / "build/microtome", *arguments], capture_output=True, text=True, timeout=300)
        assert done.returncode in (0, 1), done.stderr
        return done.stdout

    return run


@pytest.fixture
def start_python():
    """Starts a script in a session of its own, so that a signal to its group reaches no test."""
    started = []

    def start(script):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-uc", script], text=True, start_new_session=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def cell():
    return microtome.load("examples/apoptosis.rxs")


@pytest.fixture
def fate():
    return microtome.load("examples/cell-fate.bnd")


@pytest.fixture
def counter():
    """A network that counts up to 2^60, so that work on it never ends. Its file is counter.bnet."""
    carries = [" & ".join(f"b{lower}" for lower in range(bit)) or "1" for bit in range(61)]
    rules = [f"b{bit}, b{bit} ^ ({carries[bit]})" for bit in range(60)]
    Path("counter.bnet").write_text("\n".join([*rules, f"full, {carries[60]}"]))
    return microtome.load("counter.bnet")
