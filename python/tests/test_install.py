"""A wheel and a git URL give a working copy in a fresh environment, far from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def run(*words, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # The wheel takes the program that is built already. scripts/clean-root builds one from nothing.
    environment["MICROTOME_BUILD"] = str(ROOT / "build")
    return subprocess.run(words, env=environment, capture_output=True, text=True, timeout=600, **options)


def succeed(*words, **options):
    done = run(*words, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files of the checkout as they are now, in a repository of their own."""
    copy = tmp_path_factory.mktemp("repository")
    for name in succeed("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for words in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Copy"]):
        succeed("git", *words, cwd=copy)
    return copy


def environment_with(requirement, folder, *venv_options):
    succeed(sys.executable, "-m", "venv", "--without-pip", *venv_options, folder)
    succeed(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *OFFLINE, requirement)
    return folder / "bin"


def check_readme_job(programs, folder):
    (folder / "examples").unlink()
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    printed = succeed(programs / "python", "-c", script)
    assert "Kept 8 of 72 reaction firings." in printed
    assert "survives: holds" in printed
    assert "Kept 8 of 72" in succeed(programs / "microtome", "slice", "examples/apoptosis.rxs", "--mark", "death")


def test_a_wheel_holds_the_program_its_libraries_and_its_types(repository, folder):
    succeed(sys.executable, "-m", "pip", "wheel", *OFFLINE, repository)
    (wheel,) = folder.glob("microtome-*linux*.whl")
    programs = environment_with(wheel, folder / "fresh")
    check_readme_job(programs, folder)
    assert re.search(rf"libsbml\S* => {programs}", succeed("ldd", programs / "microtome"))

    Path("user.py").write_text(
        "import microtome\n"
        "model = microtome.load('m.bnet')\n"
        "model.attractors(update='mp', set={'a': 1}).data['count']\n"
        "model.attractors(update='fast')\n"
        "model.run(stpes=3)\n"
    )
    checked = run(sys.executable, "-m", "mypy", "--python-executable", programs / "python", "user.py").stdout
    assert re.findall(r"^(.*): error", checked, re.MULTILINE) == ["user.py:4", "user.py:5"]


def test_a_git_url_installs(repository, folder):
    # The system's packages supply setuptools, which pip would otherwise fetch.
    programs = environment_with(f"git+file://{repository}", folder / "fresh", "--system-site-packages")
    check_readme_job(programs, folder)


def test_the_conda_recipe_has_the_programs_version(program):
    assert f"version: {program('--version').split()[1]}\n" in (ROOT / "conda/recipe.yaml").read_text()
