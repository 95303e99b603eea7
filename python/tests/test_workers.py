"""Interrupts, limits, threads and the life of the worker processes."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import microtome
from microtome._worker import pool

# Each script says "working" once its worker reports progress, so that a test need not guess when that is.
PRELUDE = """
import microtome, os, sys, time
from microtome._progress import ProgressBar
from microtome._worker import pool
model = microtome.load("counter.bnet")
print(*[worker._process.pid for worker in pool._all])
def say_working(self, **progress):
    ProgressBar.show = lambda self, **progress: None
    print("working")
ProgressBar.show = say_working
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["a kernel's interrupt", "a terminal's"])
def test_ctrl_c_stops_a_request_and_the_model_lives_on(counter, start_python, send):
    script = """
try:
    model.states()
except KeyboardInterrupt:
    print("stopped")
print(model.run(steps=3, last=True).data["steps"][0]["result"])
"""
    process = start_python(PRELUDE + script)
    worker = int(process.stdout.readline())
    assert process.stdout.readline() == "working\n"
    send(process.pid, signal.SIGINT)
    assert process.stdout.read() == "stopped\n['b0', 'b1']\n"
    assert not is_running(worker)


@pytest.mark.parametrize("work", ["model.states()", "print('working'); time.sleep(600)"])
def test_no_worker_outlives_an_interpreter_that_is_killed(counter, start_python, work):
    # The forked child lives on, and must not keep the worker alive.
    process = start_python(PRELUDE + "if os.fork() == 0: sys.stdin.read(); os._exit(0)\n" + work)
    worker = int(process.stdout.readline())
    assert process.stdout.readline() == "working\n"
    assert is_running(worker)
    process.kill()
    assert wait_until(lambda: not is_running(worker))


def test_no_worker_outlives_an_interpreter_that_exits(counter, start_python):
    process = start_python(PRELUDE)
    worker = int(process.stdout.read())
    assert process.wait() == 0
    assert not is_running(worker)


def test_a_dead_worker_is_an_exception_and_the_next_call_works(counter, monkeypatch):
    def kill_workers(self, **progress):
        for worker in pool._all:
            worker._process.kill()

    monkeypatch.setattr("microtome._progress.ProgressBar.show", kill_workers)
    with pytest.raises(microtome.WorkerError, match="SIGKILL"):
        counter.states()
    assert counter.run(steps=1).complete


@pytest.mark.filterwarnings("ignore::microtome.ModelWarning")
def test_a_memory_limit_is_an_exception_and_the_next_call_works(counter):
    with pytest.raises(microtome.LimitError, match="memory"):
        counter.states(engine="explicit", memory_limit="30M", progress=False)
    assert counter.run(steps=1).complete


@pytest.mark.filterwarnings("ignore::microtome.ModelWarning")
def test_threads_work_side_by_side(counter, monkeypatch):
    # Neither call gets past its first report of progress until the other has made one too.
    both = threading.Barrier(2, timeout=60)
    seen = set()

    def meet(self, **progress):
        if self not in seen:
            seen.add(self)
            both.wait()

    monkeypatch.setattr("microtome._progress.ProgressBar.show", meet)
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(lambda _: counter.states(time_limit=2.5), range(2)))
    assert (len(seen), [result.complete for result in results]) == (2, [False, False])


def test_each_thread_gets_its_own_answer(cell):
    with ThreadPoolExecutor(6) as threads:
        lengths = list(threads.map(lambda steps: len(cell.run(steps=steps % 20).data["steps"]), range(200)))
    assert lengths == [steps % 20 + 1 for steps in range(200)]


@pytest.mark.filterwarnings("ignore::microtome.ModelWarning")
def test_long_work_shows_its_progress(counter, capsys):
    counter.states(time_limit=2)
    assert capsys.readouterr().err.startswith("microtome: ")


def test_a_request_follows_the_working_folder(cell, folder):
    (folder / "elsewhere").mkdir()
    os.chdir("elsewhere")
    cell.convert(output="copy.rxs")
    assert microtome.load("copy.rxs").run().data["steps"] == cell.run().data["steps"]
