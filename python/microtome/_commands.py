"""A method for each command that the program has. In a wheel, _commands.pyi stands beside this with their types."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._errors import Error
from ._signatures import docstring_of, signature_of
from ._tables import Entry, commands

if TYPE_CHECKING:
    from ._model import Model
    from ._result import Result


class Commands:
    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Callable[..., Result]: ...


def _method_for(command: str, entries: list[Entry]) -> Callable[..., Result]:
    def method(self: Model, /, *operands: Any, **options: Any) -> Result:
        try:
            return self._call(command, operands, options)
        except Error as error:
            # The frames inside the package tell a user nothing about a mistake in the input.
            raise error.with_traceback(None) from None

    method.__name__ = command
    method.__qualname__ = f"Model.{command}"
    method.__doc__ = docstring_of(entries)
    method.__signature__ = signature_of(entries)  # type: ignore[attr-defined]
    return method


for _command, _entries in commands().items():
    setattr(Commands, _command, _method_for(_command, _entries))
