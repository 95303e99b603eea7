"""A request as a value, which can be sent again, to any worker and from any process."""

from __future__ import annotations

import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._errors import warn
from ._progress import ProgressBar
from ._worker import Message, Worker, pool


def _ask(worker: Worker, message: Message, known: frozenset[str] | None = None, progress: bool = True) -> Message:
    """Shows progress, and each warning that is not `known`. Without that set, it shows no warning.

    The reply gets the warnings that were shown under the key "told".
    """
    bar = ProgressBar()
    told: set[str] = set()

    def on_news(line: Message) -> None:
        if "progress" in line and progress:
            bar.show(**line["progress"])
        elif "message" in line and known is not None and line["message"]["printed"] not in known:
            bar.clear()
            told.add(line["message"]["printed"])
            warn(line["message"])

    try:
        return {**worker.ask({**message, "spelling": "keyword"}, on_news), "told": told}
    finally:
        bar.clear()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The text of a model and of the files that belong to it, as they were when it was loaded."""

    # The name under which workers keep it.
    key: str
    file: str
    files: dict[str, str]
    # The format that the user named, if any, and the one that the file turned out to have.
    named_format: str | None
    format: str
    kind: str
    # What loading has warned of, and every request would say again.
    warnings: frozenset[str]

    @staticmethod
    def take(path: str, named_format: str | None, files: Mapping[str, str]) -> Snapshot:
        key = uuid.uuid4().hex
        message = {"load": path, "as": key, "format": named_format, "files": files, "folder": os.getcwd()}
        with pool.borrow() as worker:
            reply = _ask(worker, message)
            worker.note_model(key)
        for warning in reply["warnings"]:
            warn(warning)
        warnings = frozenset(warning["printed"] for warning in reply["warnings"])
        kept = {**files, **reply["files"]}
        return Snapshot(key, reply["file"], kept, named_format, reply["format"], reply["kind"], warnings)

    def load_into(self, worker: Worker) -> None:
        if not worker.has_model(self.key):
            worker.ask({"load": self.file, "as": self.key, "format": self.named_format, "files": self.files})
        worker.note_model(self.key)


@dataclass(frozen=True)
class Variant:
    """A snapshot with knock-outs, forced entities and replaced rules."""

    snapshot: Snapshot
    changes: dict[str, list[str]] = field(default_factory=dict)
    # What the user has been told of the changes, and need not hear at every call.
    warnings: frozenset[str] = frozenset()

    def name_in(self, worker: Worker) -> Message:
        self.snapshot.load_into(worker)
        return {"model": self.snapshot.key, "changes": self.changes}


@dataclass(frozen=True)
class Request:
    command: str
    model: Variant
    operands: list[str | Variant]
    options: dict[str, Any]
    files: dict[str, str]
    folder: str
    progress: bool

    def send(self, forms: list[str], spare: Mapping[str, float], warns: bool) -> Message:
        with pool.borrow() as worker:
            message = {
                "command": self.command,
                **self.model.name_in(worker),
                "operands": [one if isinstance(one, str) else one.name_in(worker) for one in self.operands],
                "options": self.options,
                "files": self.files,
                "folder": self.folder if os.path.isdir(self.folder) else None,
                "forms": forms,
                "spare": spare,
            }
            known = self.model.snapshot.warnings | self.model.warnings
            return _ask(worker, message, known if warns else None, self.progress)
