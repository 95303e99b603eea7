import sys
from pathlib import Path

import networkx
import pytest

import microtome


def test_print_gives_the_programs_text(cell, program):
    assert str(cell.why("death")) + "\n" == program("why", cell.file, "death")


def test_an_error_keeps_its_place_and_hint():
    with pytest.raises(microtome.Error) as caught:
        microtome.parse("a -> b\nproperty p = never bb\nb -> ,", name="mine.rxs")
    assert (caught.value.file, caught.value.line) == ("mine.rxs", 3)
    assert str(caught.value).startswith(f"mine.rxs:3:{caught.value.column}: {caught.value.text}")


def test_an_option_is_named_as_a_keyword(cell):
    with pytest.raises(microtome.Error, match="unknown option 'time_limt'") as caught:
        cell.run(time_limt=1)
    assert caught.value.hint == "did you mean 'time_limit'?"


def test_a_line_for_the_shell_keeps_its_flags():
    assert 'crossing.rxs --context "{west}' in str(microtome.load("examples/crossing.rxs").check())


def test_a_warning_points_at_the_callers_line(cell):
    with pytest.warns(microtome.ModelWarning, match="`seed` has no effect") as caught:
        cell.run(seed=2)
    assert caught[0].filename == __file__


def test_a_partial_result_says_so_and_is_neither_true_nor_false(counter):
    with pytest.warns(microtome.ModelWarning, match="time"):
        result = counter.states(time_limit=0.1)
    assert (result.complete, result.status) == (False, "undecided")
    with pytest.raises(microtome.Error, match="undecided"):
        bool(result)


def test_names_stay_text_in_a_frame():
    model = microtome.parse('s -> NA + "-x" + "=y"\nNA + "-x" + "=y" -> goal\nenvironment {s}.{}.0')
    assert set(model.slice(mark="goal").to_frame()["entity"]) == {"s", "NA", "-x", "=y", "goal"}


def test_a_monitor_that_holds_gives_an_empty_frame(cell):
    assert cell.knockout("p53").slice(monitor="survives").to_frame().empty


def test_a_later_form_is_of_the_same_files(cell):
    Path("flash").write_text("{UV}.{}^9.0")
    result = cell.run(context="flash")
    page = cell.run(context="flash").to_html()
    Path("flash").write_text("{}.0")
    assert result.to_html() == page


def test_graphs_go_to_networkx(cell, fate):
    wiring = fate.graph().to_networkx()
    assert (wiring["MPT"]["ATP"]["sign"], wiring.nodes["TNF"]["input"]) == ("-", True)
    causes = cell.slice(mark="death").to_networkx()
    assert networkx.ancestors(causes, ("death", 12)) | {("death", 12)} == set(causes)
    assert causes[("p53", 9)][("PUMA", 10)]["reaction"] == 14


@pytest.mark.parametrize(
    ("package", "method"), [("pandas", "to_frame"), ("matplotlib", "plot"), ("networkx", "to_networkx")]
)
def test_a_missing_package_is_named(cell, monkeypatch, package, method):
    for name in (package, f"{package}.pyplot"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ModuleNotFoundError, match=f"pip install {package}"):
        getattr(cell.slice(mark="death"), method)()


def test_importing_takes_no_optional_package(start_python):
    script = "import microtome, sys; print({'pandas', 'matplotlib', 'networkx'} & set(sys.modules))"
    assert start_python(script).stdout.read() == "set()\n"


def test_a_star_leaves_the_numbers_of_its_column_numbers():
    frame = microtome.parse({"on": "on", "a": "!a | on"}).attractors(update="mp").to_frame()
    assert set(frame["a"]) == {1, "*"}
