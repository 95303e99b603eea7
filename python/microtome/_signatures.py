"""The signature and the docstring of each command's method, made from its option tables."""

import inspect
import re
import textwrap

from ._tables import Entry, Option, commands

PROGRESS_HELP = "Show a progress bar once the work has taken a second (default True)"


class _Written:
    """An annotation that prints as it would be written."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


def _types_of(option: Option) -> list[str]:
    if option.names_output_file:
        return ["Path", "bool"] if option.id == "html" else ["Path"]
    if option.id == "model":
        return ["Path", "Model"]
    if option.names_input_file:
        return ["Table"] if option.type == "text" else ["Path", "Iterable[Path]"]
    by_type = {
        "switch": ["bool"],
        "count": ["int"],
        "number": ["float"],
        "size": ["int", "str"],
        "choice": [f"Literal[{', '.join(map(repr, option.choices))}]"],
    }
    return by_type.get(option.type, ["Values"])


def _by_keyword(entries: list[Entry]) -> dict[str, list[Option]]:
    options: dict[str, list[Option]] = {}
    for entry in entries:
        for option in entry.options:
            options.setdefault(option.keyword, []).append(option)
    return options


def _operands_of(entries: list[Entry]) -> str:
    return next((entry.operands.lower() for entry in entries if entry.operands), "")


def signature_of(entries: list[Entry]) -> inspect.Signature:
    Parameter = inspect.Parameter
    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    if operands := _operands_of(entries):
        parameters.append(Parameter(operands, Parameter.VAR_POSITIONAL, annotation=_Written("Values | Path | Model")))
    for name, options in _by_keyword(entries).items():
        types = list(dict.fromkeys(one for option in options for one in _types_of(option)))
        default = False if types == ["bool"] else None
        annotation = _Written(" | ".join(types if default is False else [*types, "None"]))
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
    parameters.append(Parameter("progress", Parameter.KEYWORD_ONLY, default=True, annotation=_Written("bool")))
    return inspect.Signature(parameters, return_annotation=_Written("Result"))


def docstring_of(entries: list[Entry]) -> str:
    options = _by_keyword(entries)
    keywords = {option.flag: name for name, same in options.items() for option in same}

    def in_python(text: str) -> str:
        return re.sub(r"(?<![\w-])--?[a-z][a-z-]*", lambda flag: f"`{keywords.get(flag[0], flag[0])}`", text)

    def indented(text: str) -> str:
        return textwrap.fill(in_python(text), 100, initial_indent="    ", subsequent_indent="      ")

    lines = [f"{entries[0].summary}.", ""]
    for entry in entries:
        selected = f", with --{entry.selector}" if entry.selector else ""
        lines.append(in_python(f"For {entry.kind}{selected}: {entry.summary[0].lower()}{entry.summary[1:]}."))
    lines += ["", "Parameters", "----------"]
    for name, same in options.items():
        kinds = dict.fromkeys(entry.kind for entry in entries if set(same) & set(entry.options))
        only = f", for {' or '.join(kinds)}" if len(kinds) < len({entry.kind for entry in entries}) else ""
        lines.append(f"{name} : {same[0].value or 'bool'}{only}")
        lines += [indented(text) for text in dict.fromkeys(option.help for option in same)]
    return "\n".join([*lines, "progress : bool", indented(PROGRESS_HELP)])


def stub() -> str:
    """The text of _commands.pyi, which a wheel holds for type checkers and editors."""
    lines = [
        "from collections.abc import Iterable",
        "from typing import Literal",
        "from ._model import Model",
        "from ._result import Result",
        "from ._values import Path, Table, Values",
        "class Commands:",
    ]
    for name, entries in commands().items():
        docstring = docstring_of(entries).replace("\\", "\\\\").replace('"""', "'''")
        lines += [f"    def {name}{signature_of(entries)}:", textwrap.indent(f'"""{docstring}\n"""', " " * 8)]
    return "\n".join(lines)
