"""The commands and their option tables, as the program describes them."""

import keyword
from dataclasses import dataclass
from functools import cache

from ._worker import Message, pool


@dataclass(frozen=True)
class Option:
    id: str
    flag: str
    type: str
    # What a value looks like, such as "a,b" or "FILE". It is in square brackets if it may be left out.
    value: str
    help: str
    choices: tuple[str, ...]
    names_output_file: bool

    @property
    def keyword(self) -> str:
        name = self.id.replace("-", "_")
        return name + "_" if keyword.iskeyword(name) else name

    @property
    def names_input_file(self) -> bool:
        return self.value.startswith("FILE") and not self.names_output_file


@dataclass(frozen=True)
class Entry:
    """What one command does for one kind of model."""

    kind: str
    # The id of the option that selects this entry among those of the same command and kind, if there is one.
    selector: str
    summary: str
    operands: str
    options: tuple[Option, ...]


@cache
def _description() -> Message:
    with pool.borrow() as worker:
        return worker.ask({"describe": True})


def version() -> str:
    return str(_description()["version"])


@cache
def commands() -> dict[str, list[Entry]]:
    entries: dict[str, list[Entry]] = {}
    for one in _description()["commands"]:
        options = tuple(
            Option(
                row["id"],
                row["flag"],
                row["type"],
                row["value"],
                row["help"],
                tuple(row["choices"]),
                row["names_output_file"],
            )
            for row in one["options"]
        )
        entry = Entry(one["kind"], one["selector"], one["summary"], one["operands"], options)
        entries.setdefault(one["name"], []).append(entry)
    return entries


@cache
def options_of(command: str, kind: str) -> dict[str, Option]:
    """The options that a command has for this kind of model, by their keywords."""
    entries = [entry for entry in commands()[command] if entry.kind == kind]
    return {option.keyword: option for entry in reversed(entries) for option in entry.options}
