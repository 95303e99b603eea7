"""Turns Python's values into the options, operands and files of a request."""

import csv
import io
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, cast, runtime_checkable

from ._errors import Error
from ._tables import Option


@runtime_checkable
class Frame(Protocol):
    """A pandas DataFrame."""

    @property
    def columns(self) -> Any: ...
    @property
    def index(self) -> Any: ...
    def reset_index(self, level: Any) -> Any: ...
    def to_dict(self, orient: Any) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = str | float | Iterable[str | float] | Mapping[str, str | float]
Table: TypeAlias = Path | Frame | Iterable[Path | Iterable[str] | Mapping[str, object]] | Mapping[str, object]


@dataclass(frozen=True)
class FileText:
    """The text of a file, in place of its path."""

    text: str


def word(value: object) -> str:
    """One value as the program reads it."""
    if hasattr(value, "item") and not is_collection(value):
        value = value.item()  # NumPy's numbers and truth values are not Python's.
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, numbers.Real):
        return str(int(float(value))) if isinstance(value, bool | float) and float(value).is_integer() else str(value)
    raise Error(f"expected a name, a number or a path, not this {type(value).__name__}: {value!r}")


def is_blank(value: object) -> bool:
    """Whether this is None, or one of pandas's marks of a missing value."""
    return value is None or type(value).__name__ == "NAType" or (isinstance(value, float) and math.isnan(value))


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def is_labelled(value: Any) -> bool:
    """Whether this is a dict, or a pandas Series with names in its index, such as a row of a table."""
    return isinstance(value, Mapping) or (hasattr(value, "keys") and all(isinstance(k, str) for k in value.keys()))  # noqa: SIM118


def words(value: Any) -> list[str]:
    """The items of a list or a set, or "name=value" for each item of a dict."""
    if not is_collection(value):
        return [word(value)]
    if is_labelled(value):
        return [f"{word(name)}={word(amount)}" for name, amount in value.items() if not is_blank(amount)]
    items = [word(item) for item in value]
    return sorted(items) if isinstance(value, Set) else items


def _table_text(rows: list[Mapping[str, object]], blank: str) -> str:
    def cell(name: str, value: object) -> str:
        if is_collection(value) and not all(isinstance(item, str) for item in cast("Iterable[object]", value)):
            raise Error(f"the cell for {name!r} holds {value!r}\n  hint: give a DataFrame, or a dict for each row")
        return blank if is_blank(value) else ", ".join(words(value))

    headings = list({name: None for row in rows for name in row})
    cells = [[cell(name, row.get(name)) for name in headings] for row in rows]
    if empty := [number for number, row in enumerate(cells, 1) if not any(row)]:
        raise Error(f"row {empty[0]} of the table is blank\n  hint: drop it, or give it a name in a column 'condition'")
    text = io.StringIO()
    csv.writer(text).writerows([headings, *cells])
    return text.getvalue()


def _rows_of(value: Any) -> list[Any]:
    if not isinstance(value, Frame):
        return [value] if is_labelled(value) else list(value)
    named = [name for name in value.index.names if name is not None]
    table = value.reset_index(named) if named else value
    if not table.columns.is_unique:
        raise Error(f"the table has two columns for {table.columns[table.columns.duplicated()][0]!r}")
    return list(table.to_dict("records"))


def _file_text(option: Option, value: Any) -> str:
    """A DataFrame or a list of dicts is a table, and any other list has a line in each item."""
    is_context = option.value == "FILE-OR-EXPRESSION"
    rows = _rows_of(value)
    if is_context and isinstance(value, Set):
        raise Error("a context is a list of steps, and a set has no order\n  hint: for one step, put the set in a list")
    if not is_context and rows and all(is_labelled(row) for row in rows):
        return _table_text([dict(row) for row in rows], "")
    if not is_context:
        return "".join(", ".join(words(row)) + "\n" for row in rows)
    if any(is_labelled(row) and len(row) > 0 for row in rows):
        return _table_text([dict(row) if is_labelled(row) else dict.fromkeys(words(row), 1) for row in rows], "0")
    # Quotes let a name hold any character, so a level has to come in a dict.
    return "".join("{" + ", ".join(f'"{name}"' for name in words(row)) + "}.\n" for row in rows) + "(0)\n"


def encode(name: str, option: Option | None, value: Any, files: dict[str, str]) -> object:
    """The value of an option as the worker takes it. A table goes into `files`.

    An unknown option is passed on, since the worker's refusal names the nearest one.
    """
    if option is None and "-" in name:
        raise Error(f"unknown option {name!r}\n  hint: a keyword has '_' in place of '-'")
    if option is None:
        return True
    if option.type == "switch":
        if value not in (True, False):
            raise Error(f"`{name}` takes True or False, not {value!r}")
        return bool(value)
    if isinstance(value, bool):
        if value and not option.value.startswith("["):
            raise Error(f"`{name}` takes a value ({option.value}), not True")
        return value
    if option.names_input_file and option.type == "text" and (is_collection(value) or isinstance(value, FileText)):
        files[f"<{name}>"] = value.text if isinstance(value, FileText) else _file_text(option, value)
        return f"<{name}>"
    if option.id == "rule" and isinstance(value, Mapping):
        return rule_lines(value, " =")
    if option.type == "texts":
        return words(value)
    return ",".join(words(value))


def rule_lines(rules: Mapping[str, object], sign: str) -> list[str]:
    """A line for each node. A rule may be any object that prints as an expression, as those of boolean.py do."""

    def line(node: str, rule: object) -> str:
        name = node if node.isidentifier() else f'"{node}"'
        return f"{name}{sign} {' '.join(str(rule).split())}"

    return [line(str(node), node if rule is None else rule) for node, rule in rules.items()]
