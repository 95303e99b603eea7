"""What a call from Python costs, beside the program itself. docs/studies/performance.md has the figures."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import microtome

ROOT = Path(__file__).resolve().parent.parent
ERBB = Path(os.environ.get("MICROTOME_CASES", ROOT / "../shared/cases"), "reaction-systems/erbb-corrected.rsy")


def run_program(*arguments: str | Path) -> None:
    subprocess.run([ROOT / "build/microtome", *arguments], stdout=subprocess.DEVNULL, check=True)


def compare(task: str, rounds: int, in_python: Callable[[], object], by_program: Callable[[], object]) -> None:
    """Prints the median wall times. The two take turns, so that a change of load affects both."""
    seconds: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for work, times in zip((in_python, by_program), seconds, strict=True):
            work()
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    ours, program = (sorted(times)[rounds // 2] for times in seconds)
    print(f"| {task} | {ours * 1000:.2f} ms | {program * 1000:.1f} ms | {ours / program:.2f} |")


def main() -> None:
    print("| Task | From Python | The program | Ratio |\n|---|---|---|---|")
    path = ROOT / "examples/apoptosis.rxs"
    cell = microtome.load(path)
    compare("A slice, against `--version`", 101, lambda: cell.slice(mark="death"), lambda: run_program("--version"))

    erbb = microtome.load(ERBB)
    target = "EGFR_EGFR_EGF_Lysosome"
    rows = len(erbb.screen(target=target, knockouts=2).to_frame())
    compare(
        f"A screen of ErbB as a DataFrame of {rows:,} rows, against `--csv`",
        9,
        lambda: erbb.screen(target=target, knockouts=2).to_frame(),
        lambda: run_program("screen", ERBB, "--target", target, "--knockouts", "2", "--csv"),
    )


if __name__ == "__main__":
    main()
