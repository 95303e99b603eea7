"""Puts the program, its libraries and its examples into the wheel. pyproject.toml has the rest."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

WORK = Path("build-wheel")


class BuildWithProgram(build_py):
    def run(self) -> None:
        super().run()
        # MICROTOME_BUILD names a CMake folder to take the program from, which saves building it anew.
        build = os.environ.get("MICROTOME_BUILD")
        if build is None:
            build = str(WORK / "cmake")
            without_extras = ["-DMICROTOME_TESTS=OFF", "-DMICROTOME_BENCHMARKS=OFF"]
            if subprocess.run(["cmake", "--preset", "release", "-B", build, *without_extras], check=False).returncode:
                sys.exit("Microtome needs some C++ libraries. On Debian, 'scripts/packages build' installs them.")
            subprocess.run(["cmake", "--build", build, "--target", "manual"], check=True)

        staged = WORK / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        for component in ("program", "libraries"):
            subprocess.run(
                ["cmake", "--install", build, "--prefix", staged.resolve(), "--component", component, "--strip"],
                check=True,
            )
        # Data files go below the environment's prefix, so the program itself is on the path, with no launcher.
        files = sorted(path for path in staged.rglob("*") if path.is_file())
        self.distribution.data_files = [(str(path.parent.relative_to(staged)), [str(path)]) for path in files]

        with Path(self.build_lib, "microtome", "_commands.pyi").open("w") as stub:
            subprocess.run(
                [sys.executable, "-B", "-c", "from microtome._signatures import stub; print(stub())"],
                env={**os.environ, "PYTHONPATH": self.build_lib, "MICROTOME_PROGRAM": str(staged / "bin/microtome")},
                stdout=stub,
                check=True,
            )


WORK.mkdir(exist_ok=True)
setup(
    version=re.findall(r"project\(microtome VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    cmdclass={"build_py": BuildWithProgram},
    # The list is filled in once the program is built, but setuptools skips data files if it starts empty.
    data_files=[("bin", [])],
    options={
        "build": {"build_base": str(WORK)},
        "egg_info": {"egg_base": str(WORK)},
        "bdist_wheel": {"plat_name": sysconfig.get_platform()},
    },
)
