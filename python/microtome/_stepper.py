"""A run that is steered by hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._values import Path, word, words

if TYPE_CHECKING:
    from ._model import Model
    from ._result import Result

Entities = str | Iterable[str] | Mapping[str, int]


def _listed(entities: Iterable[Entities]) -> str:
    return ", ".join(name for one in entities for name in words(one))


class Stepper:
    """A run of a reaction system or Boolean network, from Model.stepper(). Each move returns the stepper.

    It keeps only its moves, which the worker replays for each new one. So it can be copied and pickled, and a move
    that fails or is interrupted leaves it as it was.
    """

    def __init__(self, model: Model, options: dict[str, Any]) -> None:
        self._model = model
        self._options = options
        self._moves: list[str] = []
        self._last = self._ask("back 0")

    @property
    def step(self) -> int:
        """How many steps have been taken."""
        return int(self._last.data["steps"][0]["step"])

    @property
    def state(self) -> frozenset[str]:
        """The entities that are present, or the nodes that are on."""
        return frozenset(self._last.data["steps"][0]["result"])

    @property
    def branches(self) -> list[dict[str, list[str]]]:
        """What the model's own context can supply now: for each branch, what is `supplied` and what is `optional`."""
        return list(self._last.data["branches"])

    def give(self, *entities: Entities) -> Stepper:
        """Takes a step with this context."""
        return self._move(f"give {{{_listed(entities)}}}")

    def next(self, steps: int = 1) -> Stepper:
        """Takes steps with the model's own context, up to its next choice."""
        return self._move(f"next {word(steps)}")

    def pick(self, branch: int, *optional: Entities) -> Stepper:
        """Takes branches[branch], with these of its optional entities."""
        return self._move(f"pick {range(len(self.branches))[branch] + 1} {_listed(optional)}")

    def until(self, formula: str) -> Stepper:
        """Goes on, choosing at random, until an assertion holds, a monitor fires or the context stops."""
        return self._move(f"until {formula}")

    def back(self, steps: int = 1) -> Stepper:
        """Takes back steps."""
        return self._move(f"back {word(steps)}")

    def why(self, *facts: Entities, at: int | None = None) -> Result:
        """Explains, as text, why "a" is present or "!a" is absent, now or at an earlier step."""
        return self._ask(f"why {_listed(facts)}" + ("" if at is None else f" at {word(at)}"))

    def history(self) -> Result:
        """The run so far, for to_frame() and plot()."""
        return self._model.step(do=[*self._moves, "back 0"], **self._options)

    def save(self, path: Path) -> None:
        """Writes the contexts so far to a file, which the keyword `context` replays."""
        self._ask(f"save {word(path)}")

    def __repr__(self) -> str:
        return repr(self._last)

    def _ask(self, line: str) -> Result:
        result = self._model.step(do=[*self._moves, line], last=True, **self._options)
        self._model = self._model._without_warnings_of(result)
        return result

    def _move(self, line: str) -> Stepper:
        self._last = self._ask(line)
        self._moves = [*self._moves, line]
        return self
