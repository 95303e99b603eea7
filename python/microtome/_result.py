"""The answer to a request, in each of its forms."""

from __future__ import annotations

import html
import io
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from . import _graphs, _plots
from ._errors import Error, LimitError, optional_module, warn
from ._request import Request
from ._tables import options_of
from ._worker import Message

if TYPE_CHECKING:
    import networkx
    import pandas
    from matplotlib.axes import Axes

# A page is large, and most are never looked at, so it comes with the answer only if the work was slow to repeat.
SPARE_FORMS = {"text": 0.0, "csv": 0.0, "html": 0.5, "dot": 0.5}
# A notebook asks for the page of every result that it shows, so it must not set off long work.
SECONDS_FOR_AN_UNASKED_PAGE = 3.0
MOST_LINES_SHOWN = 200
# These hold text, even if it is blank or looks like a number.
NAME_COLUMNS = ["condition", "knockout", "force", "withhold", "supply"]
FORM_NAMES = {"text": "text", "csv": "table", "html": "page", "dot": "graph"}

# An inline frame keeps the styles, ids and keys of one page from those of the notebook and of other pages.
FRAME = (
    '<iframe title="Microtome report" srcdoc="{page}" '
    'style="width: 100%; height: 600px; border: 1px solid #ccc; background: white; resize: vertical" '
    'onload="const height = this.contentDocument.body.scrollHeight; '
    "if (height > 0) this.style.height = Math.min(height + 40, 900) + 'px'\"></iframe>"
)


def answer(request: Request, wants_page: bool) -> Result:
    reply = request.send(["json", "html"] if wants_page else ["json"], SPARE_FORMS, warns=True)
    result = Result(request, reply)
    if reply.get("out_of_memory"):
        error = LimitError(result.data["limit"])
        error.partial = result
        raise error
    return result


class Result:
    """What a command found. print() gives its text, and a notebook shows its page. It can be pickled.

    As a condition it is true if nothing is violated, so that `assert model.check()` works.
    """

    def __init__(self, request: Request, reply: Message) -> None:
        self.data: dict[str, Any] = reply["json"]
        """The command's JSON."""
        self.status: Literal["done", "violated", "undecided"] = reply["status"]
        self.complete: bool = reply["complete"]
        """False if a limit cut the work short. The result then holds what was found."""
        self._told: set[str] = reply["told"]
        self._forms: dict[str, str] = {form: reply[form] for form in FORM_NAMES if form in reply}
        self._request = replace(request, files={**request.files, **reply.get("files", {})})

    def to_frame(self) -> pandas.DataFrame:
        """The command's CSV, as a DataFrame."""
        read_csv = optional_module("pandas", "to_frame()").read_csv
        text = self._form("csv")
        if not self.complete:
            warn("the table is partial, as its result is")
        # The apostrophe in front of a cell such as "-x" is there for spreadsheets. An entity may be called NA.
        if "'" in text:
            text = re.sub(r"""(^|,)("?)'(?='*[-=+@\t])""", r"\1\2", text, flags=re.MULTILINE)
        frame: pandas.DataFrame = read_csv(
            io.StringIO(text),
            dtype=dict.fromkeys(NAME_COLUMNS, object),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
        # One star makes text of a whole column, in which `== 1` would then find nothing.
        for name in frame.select_dtypes("object").columns.difference(NAME_COLUMNS) if "*" in text else []:
            if frame[name].str.fullmatch(r"\*|\d+", na=True).all():
                frame[name] = frame[name].map(lambda cell: cell if cell == "*" else int(cell), na_action="ignore")
        return frame

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draws the result with matplotlib, on `ax` or in a new figure."""
        return _plots.plot(self, ax)

    def to_networkx(self) -> networkx.DiGraph[Any]:
        """The wiring diagram of graph(), or the causal graph of slice() or why()."""
        return _graphs.to_networkx(self.data)

    def to_html(self) -> str:
        """The interactive page, as one file that needs no network."""
        return self._form("html")

    def to_dot(self) -> str:
        """The graph for Graphviz."""
        return self._form("dot")

    def __str__(self) -> str:
        return self._form("text").rstrip("\n")

    def __repr__(self) -> str:
        lines = self._forms.get("text", "").splitlines() or [f"<microtome.Result of {self._request.command}>"]
        if len(lines) > MOST_LINES_SHOWN:
            half = MOST_LINES_SHOWN // 2
            lines[half:-half] = [f"... {len(lines) - 2 * half:,} more lines, which print() shows ..."]
        return "\n".join(lines)

    def __bool__(self) -> bool:
        if self.status == "undecided":
            raise Error("this result is undecided, so it is neither true nor false\n  hint: look at its `status`")
        return self.status == "done"

    def _repr_html_(self) -> str | None:
        try:
            page = self._form("html", SECONDS_FOR_AN_UNASKED_PAGE)
        except Error:
            return None
        return FRAME.format(page=html.escape(page))

    def _form(self, form: str, seconds: float | None = None) -> str:
        """A form that did not come with the answer is got by the same request, on the same files and seed."""
        if form in self._forms:
            return self._forms[form]
        request = self._request
        table = options_of(request.command, request.model.snapshot.kind)
        lacking = f"this result of {request.command}() has no {FORM_NAMES[form]}"
        if not self.complete:
            raise Error(f"{lacking}: {self.data['limit']}")
        if form != "text" and form not in table:
            raise Error(f"{lacking}\n  hint: its `data` has all that it found")
        options = {name: value for name, value in request.options.items() if not table[name].names_output_file}
        if seconds is not None:
            options["time_limit"] = seconds
        again = replace(request, options=options, progress=request.progress and seconds is None)
        reply = again.send([form], {}, warns=False)
        if form not in reply or not reply["complete"]:
            raise Error(lacking)
        self._forms[form] = reply[form]
        return self._forms[form]
