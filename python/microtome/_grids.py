"""The coloured grid that most plots are made of."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ._errors import Error, optional_module

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# These are Okabe and Ito's colours, which readers with any colour vision can tell apart.
ON, SUPPLIED, CHANGING, ABSENT = "#0072b2", "#56b4e9", "#e69f00", "#cc79a7"
GOOD, BAD, UNSURE, OFF = "#009e73", "#d55e00", "#999999", "#e8e8e8"

MOST_ROWS = 80
MOST_COLUMNS = 2000
MOST_NAMED_COLUMNS = 80
# Axes that the package has made have this id. Any others are the user's, and their figure keeps its size.
OWN_AXES = "microtome"


class Cell(NamedTuple):
    colour: str
    meaning: str
    text: str = ""


def plain(text: str) -> str:
    """A user's text, so that matplotlib takes no part of it for mathematics."""
    return text.replace("$", r"\$")


def fit(ax: Axes, width: float, height: float) -> None:
    figure = ax.get_figure()
    if figure is not None and ax.get_gid() == OWN_AXES:
        figure.set(figwidth=width, figheight=height)


def draw_grid(ax: Axes, rows: list[tuple[str, dict[int, Cell]]], columns: list[str]) -> None:
    """Each row has a name, and its cells by column. The axes say so if only the first rows or columns fit."""
    if not rows or not columns:
        raise Error("this result has nothing to draw")
    colours = optional_module("matplotlib.colors", "plot()")
    patches = optional_module("matplotlib.patches", "plot()")
    cuts = [
        f"the first {most:,} of {len(all_):,} {noun}"
        for all_, most, noun in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns"))
        if len(all_) > most
    ]
    ax.set_ylabel(", ".join(cuts))
    rows, columns = rows[:MOST_ROWS], columns[:MOST_COLUMNS]
    longest = max(len(name) for name, _ in rows)
    fit(ax, min(max(6, 2.5 + 0.08 * longest + 0.25 * len(columns)), 12), 1.8 + 0.22 * len(rows))

    image = [[(1.0, 1.0, 1.0)] * len(columns) for _ in rows]
    meanings: dict[str, str] = {}
    for y, (_, cells) in enumerate(rows):
        for x, cell in ((x, cell) for x, cell in cells.items() if x < len(columns)):
            image[y][x] = colours.to_rgb(cell.colour)
            meanings[cell.meaning] = cell.colour
            if cell.text:
                ax.text(x, y, cell.text, color="white", ha="center", va="center")
    ax.imshow(image, aspect="auto", interpolation="nearest")
    ax.hlines([y + 0.5 for y in range(len(rows) - 1)], -0.5, len(columns) - 0.5, color="white")
    if len(columns) <= MOST_NAMED_COLUMNS:
        ax.vlines([x + 0.5 for x in range(len(columns) - 1)], -0.5, len(rows) - 0.5, color="white")

    are_numbers = all(name.isdigit() for name in columns)
    every = 1 + (len(columns) - 1) // (20 if are_numbers else MOST_NAMED_COLUMNS)
    turned: dict[str, Any] = {} if are_numbers else {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(0, len(columns), every), [plain(name) for name in columns[::every]], **turned)
    ax.set_yticks(range(len(rows)), [plain(name) for name, _ in rows])
    keys = [patches.Patch(color=colour, label=meaning) for meaning, colour in meanings.items()]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
