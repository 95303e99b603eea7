"""The progress bar of long work."""

import html
import sys
import time
from typing import Any

BAR_WIDTH = 30
SECONDS_BETWEEN_LOG_LINES = 10


class ProgressBar:
    """A bar in a notebook, a line that rewrites itself on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._notebook_display: Any = None
        self._is_on_terminal = False
        self._next_log_line = 0.0

    def show(self, unit: str, done: int, total: int | None) -> None:
        counts = f"{done:,} of {total:,} {unit}" if total else f"{done:,} {unit}"
        ipython = sys.modules.get("IPython")
        if ipython is not None and hasattr(ipython.get_ipython(), "kernel"):
            amount = f' value="{done}" max="{total}"' if total else ""
            self._show_in_notebook(f"<progress{amount}></progress> {html.escape(counts)}")
            return
        bar = f"[{'#' * (BAR_WIDTH * min(done, total) // total):{BAR_WIDTH}}] " if total else ""
        if sys.stderr.isatty():
            print(f"\r\x1b[K{bar}{counts}", end="", file=sys.stderr, flush=True)
            self._is_on_terminal = True
        elif time.monotonic() >= self._next_log_line:
            print(f"microtome: {bar}{counts}", file=sys.stderr, flush=True)
            self._next_log_line = time.monotonic() + SECONDS_BETWEEN_LOG_LINES

    def clear(self) -> None:
        if self._notebook_display is not None:
            self._show_in_notebook("")
        if self._is_on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._is_on_terminal = False

    def _show_in_notebook(self, markup: str) -> None:
        bundle = {"text/html": markup, "text/plain": ""}
        if self._notebook_display is None:
            self._notebook_display = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
        else:
            self._notebook_display.update(bundle, raw=True)
