"""Models: where they come from, how they are changed, and how a method becomes a request."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._commands import Commands
from ._errors import Error
from ._request import Request, Snapshot, Variant
from ._result import Result, answer
from ._stepper import Stepper
from ._tables import options_of
from ._values import Path, encode, rule_lines, words


class Model(Commands):
    """A model of any kind, from load() or parse(), with a method for each command.

    A model never changes, whatever becomes of its file. Threads may share it, and it can be pickled.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    @property
    def file(self) -> str:
        return self._variant.snapshot.file

    @property
    def format(self) -> str:
        return self._variant.snapshot.format

    @property
    def kind(self) -> str:
        """Such as "a stochastic network"."""
        return self._variant.snapshot.kind

    @property
    def text(self) -> str:
        """The text that was read. It knows nothing of knockout(), force() and with_rules()."""
        return self._variant.snapshot.files[self.file]

    def knockout(self, *entities: str | Iterable[str]) -> Model:
        """A new model, in which these entities are never present."""
        return self._changed("knockout", [name for one in entities for name in words(one)])

    def force(self, *entities: str | Iterable[str]) -> Model:
        """A new model, in which these entities are always present."""
        return self._changed("force", [name for one in entities for name in words(one)])

    def with_rules(self, rules: Mapping[str, object] | None = None, /, **by_keyword: object) -> Model:
        """A new Boolean network, in which these nodes have other rules: with_rules(p53="ATM & !Mdm2")."""
        return self._changed("rule", rule_lines({**(rules or {}), **by_keyword}, " ="))

    def replace(self, old: str, new: str) -> Model:
        """A new model, whose text has `new` in the one place where this one's has `old`.

        Its file is called NAME.changed.EXT, so that no result passes it off as the one on disk.
        """
        if (count := self.text.count(old)) != 1:
            raise Error(f"{old!r} occurs {count} times in {self.file}, and has to occur once")
        own = self._variant.snapshot
        stem, extension = os.path.splitext(own.file)
        new_stem = stem.removesuffix(".changed") + ".changed"
        # A file that belongs to the model by its name, as a MaBoSS configuration does, has to follow it.
        namesakes = {path: text for path, text in own.files.items() if os.path.splitext(path)[0] == stem}
        files = own.files | {new_stem + path.removeprefix(stem): text for path, text in namesakes.items()}
        files[new_stem + extension] = self.text.replace(old, new)
        return Model(Variant(Snapshot.take(new_stem + extension, own.named_format, files), self._variant.changes))

    def stepper(self, **options: Any) -> Stepper:
        """A run to steer by hand. The keywords are those of step()."""
        return Stepper(self, options)

    def __repr__(self) -> str:
        changes = "".join(f"; {kind} {', '.join(names)}" for kind, names in self._variant.changes.items())
        return f"<microtome.Model {os.path.basename(self.file)}: {self.kind}{changes}>"

    def _changed(self, kind: str, values: list[str]) -> Model:
        if kind not in options_of("info", self.kind):
            raise Error(f"`{kind}` does not apply to {self.kind}\n  hint: replace() changes the text of any model")
        changes = self._variant.changes
        changed = Model(dataclasses.replace(self._variant, changes={**changes, kind: changes.get(kind, []) + values}))
        # A misspelt name is then refused here, and not at some later call.
        return changed._without_warnings_of(changed.info())

    def _without_warnings_of(self, result: Result) -> Model:
        return Model(dataclasses.replace(self._variant, warnings=self._variant.warnings | result._told))

    def _as_file(self, files: dict[str, str]) -> str:
        if self._variant.changes:
            raise Error(f"{self!r} has changes that its text lacks, so it cannot stand for a file")
        files.update(self._variant.snapshot.files)
        return self.file

    def _call(self, command: str, operands: Iterable[Any], keywords: dict[str, Any]) -> Result:
        progress = bool(keywords.pop("progress", True))
        wants_page = keywords.get("html") is True and keywords.pop("html")
        table = options_of(command, self.kind)
        if isinstance(keywords.get("against"), Model) and command == "why":
            raise Error("`against` takes changes, not a model\n  hint: write them as in 'a, force b', or 'wild-type'")
        files: dict[str, str] = {}
        options = {
            name: encode(name, table.get(name), value._as_file(files) if isinstance(value, Model) else value, files)
            for name, value in keywords.items()
            if value is not None and value is not False
        }
        given: list[str | Variant] = []
        for operand in operands:
            given += [operand._variant] if isinstance(operand, Model) else words(operand)
        return answer(Request(command, self._variant, given, options, files, os.getcwd(), progress), wants_page)


def load(path: Path, format: str | None = None) -> Model:
    """Reads a model, and the files that belong to it. The format is told from the name and the content.

    A path that starts with examples/ and names no file is looked up among the bundled examples.
    """
    return Model(Variant(Snapshot.take(os.fsdecode(path), format, {})))


def parse(
    text: str | Mapping[str, object],
    format: str | None = None,
    *,
    name: str = "model",
    files: Mapping[str, str] | None = None,
) -> Model:
    """Reads a model from its text, or a Boolean network from a dict of rules: {"a": "b & !c"}.

    `name` stands for the file's name in messages. `files` has the text of those that the model names.
    """
    if isinstance(text, Mapping):
        text, format = "\n".join(rule_lines(text, ",")), "bnet"
    if not isinstance(text, str):
        raise Error(f"parse() takes text or a dict of rules, not {text!r}\n  hint: load() reads a file")
    return Model(Variant(Snapshot.take(name, format, {**(files or {}), name: text})))
