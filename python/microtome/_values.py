"""Turns Python's values into the options, operands and files of a request."""

import csv
import io
import numbers
import os
from collections.abc import Iterable, Mapping, Set
from typing import Any, Protocol, TypeAlias, runtime_checkable

from ._errors import Error
from ._tables import Option


@runtime_checkable
class Frame(Protocol):
    """A pandas DataFrame."""

    @property
    def columns(self) -> Any: ...
    @property
    def index(self) -> Any: ...
    def convert_dtypes(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = str | float | Iterable[str | float] | Mapping[str, str | float]
Table: TypeAlias = Path | Frame | Iterable[Path | Iterable[str] | Mapping[str, object]] | Mapping[str, object]


def word(value: object) -> str:
    """One value as the program reads it."""
    if hasattr(value, "item"):
        value = value.item()  # NumPy's numbers and truth values are not Python's.
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, numbers.Real):
        return str(int(float(value))) if isinstance(value, bool | float) and float(value).is_integer() else str(value)
    raise Error(f"expected a name, a number or a path, not {value!r}")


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
        return [f"{word(name)}={word(amount)}" for name, amount in value.items()]
    items = [word(item) for item in value]
    return sorted(items) if isinstance(value, Set) else items


def _table_text(rows: list[Mapping[str, object]], blank: str = "") -> str:
    def cell(value: object) -> str:
        return "" if value is None else ", ".join(words(value))

    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for row in rows for name in row}), restval=blank)
    writer.writeheader()
    writer.writerows({name: cell(value) for name, value in row.items()} for row in rows)
    return text.getvalue()


def _frame_text(frame: Frame) -> str:
    # A column of whole numbers with a blank holds floats, which convert_dtypes makes whole again.
    table = frame.convert_dtypes()
    for name in table.select_dtypes("object"):
        table[name] = table[name].map(lambda cell: ", ".join(words(cell)) if is_collection(cell) else cell)
    return str(table.to_csv(index=frame.index.name is not None))


def _file_text(option: Option, value: Any) -> str:
    """A DataFrame or a list of dicts is a table, and any other list has a line in each item."""
    if isinstance(value, Frame):
        return _frame_text(value)
    is_context = option.value == "FILE-OR-EXPRESSION"
    rows = [value] if is_labelled(value) else list(value)
    if rows and all(is_labelled(row) for row in rows):
        return _table_text([dict(row) for row in rows], "0" if is_context else "")
    if is_context:
        # Quotes let a name hold any character, so a level has to come in a dict.
        return "".join("{" + ", ".join(f'"{name}"' for name in words(row)) + "}.\n" for row in rows) + "(0)\n"
    return "".join(", ".join(words(row)) + "\n" for row in rows)


def encode(name: str, option: Option | None, value: Any, files: dict[str, str]) -> object:
    """The value of an option as the worker takes it. A table goes into `files`.

    An unknown option is passed on, since the worker's refusal names the nearest one.
    """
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
    if option.names_input_file and option.type == "text" and is_collection(value):
        files[f"<{name}>"] = _file_text(option, value)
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
