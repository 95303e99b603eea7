"""The Python in the manual and in the notebooks runs, and prints what is shown."""

import doctest
import re
import subprocess
from pathlib import Path

import nbclient
import nbconvert
import nbformat
import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [page for page in sorted((ROOT / "docs").rglob("*.md")) if "```pycon" in page.read_text()]
# What each notebook must come to, and how many pages it shows.
NOTEBOOKS = {
    "debugging": ("survives: holds", 3),
    "phenotypes": ("no RIP1 -> no NFkB -> no Survival", 1),
    "testing": ("9 tests passed", 1),
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_python_prints(page):
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(test)
    assert outcome.attempted > 0
    assert outcome.failed == 0


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_pages_work_side_by_side(path, folder):
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    conclusion, pages = NOTEBOOKS[path.stem]
    assert any(conclusion in output.get("text", "") for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)

    shown = folder / "notebook.html"
    shown.write_text(nbconvert.HTMLExporter(template_name="basic").from_notebook_node(notebook)[0])
    subprocess.run(["node", ROOT / "tests/web/notebook.mjs", shown, str(pages)], check=True, timeout=300)
