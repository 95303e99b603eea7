"""Has NuSMV read our exports of seeded random models, and compares its verdicts with ours.

python3 bench/nusmv_agreement.py PATH-TO-NUSMV [MODELS]
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/microtome"
FORMULAS = [
    "G !{}",
    "F {}",
    "G ({} -> F {})",
    "F G {}",
    "never {} & {}",
    "EF ({} & !{})",
    "AG EF {}",
    "!{} U {}",
    "A[!{} U {}]",
    "EG !{}",
]
CONTEXTS = ["{a}.{}.{a, b}.{}^3.0", "rec X. any{a, b}.X", "rec X. ({a}.X + {b}.{}.X)"]
STATEMENTS = [
    "the count is 2",
    "the count is lower than 3",
    "the lamp is red",
    "the key changes to on",
    "the lamp changes to green",
]
ACTIONS = ["add 1 to the count", "subtract 2 from the count", "reset the count", "assign red to the lamp"]
SENTENCES = [
    "whenever {}, eventually {}",
    "for some path, in the future, {} and {}",
    "whenever {}, for some path, in the next state, {}",
    "it is not true that ({}, for all paths, until {})",
]


def reaction_system(draw: random.Random) -> str:
    lines = ["entities a, b, c, d, e", f"environment {draw.choice(CONTEXTS)}"]
    for _ in range(6):
        reactant, inhibitor = draw.sample("abcde", 2)
        lines.append(f"{reactant} -> {draw.choice('cde')} | {inhibitor}{draw.choice(['', '', ' after 1', ' for 2'])}")
    return "\n".join([*lines, "property p = " + draw.choice(FORMULAS).format(*draw.sample("cde", 2))])


def requirements(draw: random.Random) -> str:
    lines = [
        "The count ranges from 0 to 4. Initially, the lamp is red.",
        "When the key is on, the unit shall assign green to the lamp, add 1 to the count.",
        draw.choice(["", "Otherwise, every variable keeps its value."]),
    ]
    lines += [f"When {draw.choice(STATEMENTS)}, the unit shall {draw.choice(ACTIONS)}." for _ in range(3)]
    return "\n".join([*lines, f"check sentence: {draw.choice(SENTENCES).format(*draw.sample(STATEMENTS, 2))}."])


def output_of(*words: str | Path) -> str:
    return subprocess.run(
        words, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60, check=False
    ).stdout


def main(nusmv: str, models: int) -> int:
    disagreements = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, text_of in (("m.rxs", reaction_system), ("m.req", requirements)):
            model, module = Path(folder, name), Path(folder, "m.smv")
            held = 0
            for seed in range(models):
                model.write_text(text_of(random.Random(seed)))
                ours = json.loads(output_of(PROGRAM, "check", model, "--nusmv", module, "--json"))["results"][0][
                    "verdict"
                ]
                theirs = re.findall(r" is (true|false)$", output_of(nusmv, "-dcx", module), re.MULTILINE)
                held += ours == "holds"
                if theirs != ["true" if ours == "holds" else "false"]:
                    disagreements += 1
                    print(f"{name}, seed {seed}: it {ours}, and NuSMV says {theirs}")
            print(f"{name}: {models} models, of whose properties {held} hold")
    print(f"{disagreements} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200))
