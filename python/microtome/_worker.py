"""The processes of `microtome worker`. Each call borrows one, so that threads work side by side."""

import atexit
import json
import os
import select
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ._errors import Error, LimitError, WorkerError

Message = dict[str, Any]

MOST_LOADED_MODELS = 16
# Python handles a signal only between calls, and one that goes to another thread does not end this one's wait.
MILLISECONDS_BETWEEN_LOOKS = 100


def find_program() -> Path:
    """The program that belongs to this copy of the package."""
    if chosen := os.environ.get("MICROTOME_PROGRAM"):
        return Path(chosen)
    folders = Path(__file__).resolve().parents
    if (folders[1].parent / "CMakePresets.json").exists():
        return folders[1].parent / "build" / "microtome"
    # The package lies in PREFIX/lib/python3.x/site-packages, or right in the folder of `pip install --target`.
    installed = [folder / "bin" / "microtome" for folder in folders[1:5]]
    return next((program for program in installed if program.exists()), installed[-1])


class Worker:
    """One process, which answers one message at a time."""

    def __init__(self) -> None:
        program = find_program()
        try:
            self._process = subprocess.Popen(
                [program, "worker"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
            )
        except OSError as error:
            raise WorkerError(
                f"cannot start {program}: {error.strerror}\n"
                "  hint: in a checkout, run scripts/build; or name the program in MICROTOME_PROGRAM"
            ) from None
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        self._input = self._process.stdin
        self._output = self._process.stdout
        self._poller = select.poll()
        self._poller.register(self._output, select.POLLIN)
        self._unread = bytearray()
        self._owes_an_answer = False
        # The names of the loaded models, with the one that was used last at the end.
        self._models: dict[str, None] = {}

    def ask(self, message: Message, on_news: Callable[[Message], None] | None = None) -> Message:
        """Returns the last line about a message. `on_news` gets the progress and warnings that come before it."""
        unsent = memoryview(json.dumps(message).encode() + b"\n")
        self._owes_an_answer = True
        # If the worker is dead, the reading says how it died.
        with suppress(BrokenPipeError):
            while unsent:
                unsent = unsent[self._input.write(unsent) :]
        while "status" not in (line := self._read_line()):
            if "overrun" in line:
                raise LimitError(line["overrun"])
            if on_news is not None:
                on_news(line)
        self._owes_an_answer = False
        if line["status"] == "interrupted":
            # Ctrl-C reaches the workers too, which is how it ends the calls of other threads.
            raise KeyboardInterrupt
        if "error" in line:
            raise {"error": Error, "undecided": LimitError}.get(line["status"], WorkerError)(line["error"])
        return line

    def has_model(self, name: str) -> bool:
        return name in self._models

    def note_model(self, name: str) -> None:
        """Notes that a model is loaded, and has just been used."""
        self._models.pop(name, None)
        self._models[name] = None

    def unload_idle_models(self) -> None:
        for name in list(self._models)[:-MOST_LOADED_MODELS]:
            self.ask({"unload": name})
            del self._models[name]

    def is_ready(self) -> bool:
        return not self._owes_an_answer and self._process.poll() is None

    def end(self) -> None:
        """Closing its output makes the worker exit at once, whatever it is doing."""
        self._output.close()
        self._input.close()
        try:
            self._process.wait(0.5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        """In a forked child, lets go of the pipes, or they would keep the parent's worker alive."""
        self._output.close()
        self._input.close()
        self._process.returncode = 0

    def _read_line(self) -> Message:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            if not self._poller.poll(MILLISECONDS_BETWEEN_LOOKS):
                continue
            chunk = self._output.read(1 << 16)
            if not chunk:
                raise self._death()
            self._unread += chunk
        line: Message = json.loads(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def _death(self) -> WorkerError:
        code = self._process.wait()
        cause = f"exited with {code}" if code >= 0 else f"was ended by {signal.Signals(-code).name}"
        hint = "; the machine may have run out of memory" if code == -signal.SIGKILL else ""
        return WorkerError(f"the worker {cause}{hint}")


class Pool:
    """All workers of this process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []

    @contextmanager
    def borrow(self) -> Iterator[Worker]:
        worker = self._take()
        try:
            yield worker
            worker.unload_idle_models()
        finally:
            with self._lock:
                is_kept = worker.is_ready() and len(self._idle) < (os.cpu_count() or 1)
                if is_kept:
                    self._idle.append(worker)
                else:
                    self._all.discard(worker)
            if not is_kept:
                worker.end()

    def end_idle(self) -> None:
        """A worker that a daemon thread still waits for exits by itself, once this process is gone."""
        with self._lock:
            while self._idle:
                self._all.discard(self._idle[-1])
                self._idle.pop().end()

    def start_afresh(self) -> None:
        for worker in self._all:
            worker.disown()
        self._lock = threading.Lock()
        self._all = set()
        self._idle = []

    def _take(self) -> Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.is_ready():
                    return worker
                self._all.discard(worker)
                worker.end()
            worker = Worker()
            self._all.add(worker)
            return worker


pool = Pool()
atexit.register(pool.end_idle)
os.register_at_fork(after_in_child=pool.start_afresh)
