"""Prints, for each network, the number of minimal trap spaces that tsconj finds and its CPU seconds.

    tsconj_times.py CHECKOUT SECONDS NETWORK...

The time leaves out starting Python. A network that takes longer than SECONDS gets the number -1.
"""

import importlib
import os
import resource
import signal
import sys
from unittest.mock import Mock


def cpu_seconds() -> float:
    """Returns the time used so far, with that of clingo, which tsconj runs as a child."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def main(checkout: str, seconds: str, *networks: str) -> None:
    sys.path.insert(0, checkout)
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    # The other back ends of tsconj import solvers that its conjunctive method does not need.
    sys.modules.update({f"tsconj.{name}": Mock() for name in ("cp", "ilp", "max_sat")})
    tsconj = importlib.import_module("tsconj")
    for network in networks:
        child = os.fork()
        if child == 0:
            os.setpgid(0, 0)
            signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
            signal.alarm(int(seconds))
            start = cpu_seconds()
            count = sum(1 for _ in tsconj.compute_trap_spaces(network, method="conj"))
            print(count, cpu_seconds() - start, flush=True)
            return
        if os.waitpid(child, 0)[1] != 0:
            print(-1, seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
