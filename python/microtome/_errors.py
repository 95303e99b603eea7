"""The exceptions and the warning of the package."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Mapping
from importlib import import_module
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._result import Result


class _Message(Exception):
    """What errors and warnings share. `line` and `column` count from 1, and are None where there is no place."""

    def __init__(self, message: str | Mapping[str, Any]) -> None:
        super().__init__(message)
        parts: Mapping[str, Any] = {"text": message, "printed": message} if isinstance(message, str) else message
        self.text: str = parts["text"]
        self.hint: str | None = parts.get("hint") or None
        self.file: str | None = parts.get("file") or None
        self.line: int | None = parts.get("line") or None
        self.column: int | None = parts.get("column") or None
        # The name of the class already says who speaks, and how severe it is.
        self._printed: str = parts["printed"].replace(f"{parts.get('severity')}: ", "", 1).removeprefix("microtome: ")

    def __str__(self) -> str:
        return self._printed.rstrip()


class Error(_Message):
    """Bad input, with its `text`, `hint`, `file`, `line` and `column`. A violated property is no error."""


class LimitError(Error):
    """The work ran out of memory, or had to be killed far past a limit. `partial` is what it had found, if any."""

    partial: Result | None = None


class WorkerError(Error):
    """The program is missing, has died, or has met a fault of its own. The next call starts it anew."""


class ModelWarning(_Message, UserWarning):
    """A doubt about the input, or the reason why a result is partial. It has the same parts as an Error."""


def warn(message: str | Mapping[str, Any]) -> None:
    """Warns at the line that called the package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(ModelWarning(message), stacklevel=level)


def optional_module(name: str, needed_by: str) -> ModuleType:
    """Imports a package that only some methods need."""
    package = name.partition(".")[0]
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{needed_by} needs {package}; install it with 'pip install {package}' or with conda", name=package
        ) from error
