import json
import pickle
from pathlib import Path

import joblib
import numpy
import pandas
import pytest

import microtome


def test_text_a_dict_and_a_file_give_the_same_model():
    Path("m.bnet").write_text("a, b & !c\nb, a\nc, c\n")
    models = [
        microtome.load(Path("m.bnet")),
        microtome.parse("a, b & !c\nb, a\nc, c\n"),
        microtome.parse({"a": "b & !c", "b": "a", "c": None}),
    ]
    found = [model.attractors(update="mp").data["attractors"] for model in models]
    assert len(found[0]) == 3
    assert found[0] == found[1] == found[2]


def test_a_change_makes_a_new_model(cell, program):
    mutant = cell.knockout("p53").force(["Bcl2"])
    assert mutant.check()
    assert not cell.check()
    flags = ["--knockout", "p53", "--force", "Bcl2", "--json"]
    assert mutant.run().data == json.loads(program("run", cell.file, *flags))
    assert cell.replace("p53 -> PUMA", "p53_P -> PUMA").check()
    assert cell.compare(mutant).data["same"] is False


def test_a_replaced_rule_is_as_if_it_were_written_so():
    changed = microtome.parse({"a": "!b", "b": "a"}).with_rules(a="b")
    written = microtome.parse({"a": "b", "b": "a"})
    assert changed.attractors().data["attractors"] == written.attractors().data["attractors"]


def test_a_changed_text_has_a_name_of_its_own_and_keeps_its_configuration(fate):
    changed = fate.replace("node Survival", "node  Survival").replace("node  Survival", "node Survival")
    assert Path(changed.file).name == "cell-fate.changed.bnd"
    assert changed.run(runs=50).data["mean"] == fate.run(runs=50).data["mean"]


def test_a_bad_change_is_refused_at_once(cell):
    with pytest.raises(microtome.Error, match="did you mean 'p53'"):
        cell.knockout("p35")
    with pytest.raises(microtome.Error, match="occurs 0 times"):
        cell.replace("p35", "p53")


def test_a_change_warns_once(fate):
    with pytest.warns(microtome.ModelWarning, match="loses its rates"):
        changed = fate.with_rules(BCL2="TNF")
    assert len(changed.knockout("RIP1").attractors().data["warnings"]) == 1


def test_a_model_keeps_its_files_as_they_were(fate, root):
    for extension in ("bnd", "cfg"):
        Path(f"own.{extension}").write_text((root / f"examples/cell-fate.{extension}").read_text())
    pickled = pickle.dumps(microtome.load("own.bnd"))
    Path("own.bnd").unlink()
    Path("own.cfg").write_text("nonsense")
    # Loading many others makes the worker drop the model.
    assert len([microtome.parse("a -> b") for _ in range(40)]) == 40
    assert pickle.loads(pickled).run(runs=50).data["mean"] == fate.run(runs=50).data["mean"]


def test_joblib_spreads_work_over_processes(cell):
    mutants = [cell.knockout(name) for name in ("p53", "Ras", "Bax")]
    results = joblib.Parallel(n_jobs=2)(joblib.delayed(microtome.Model.check)(mutant) for mutant in mutants)
    assert [bool(result) for result in results] == [True, False, True]


@pytest.mark.parametrize(
    "context",
    [
        [{"UV"}, set(), ["growth_factor", "UV"]],
        [{"UV": 1}, set(), {"UV", "growth_factor"}],
        [{"UV": True}, {"UV": 0}, {"UV": 1, "growth_factor": 1}],
        pandas.DataFrame({"UV": [True, False, True], "growth_factor": numpy.array([0, 0, 1])}),
    ],
)
def test_a_context_is_sets_dicts_or_a_frame(cell, context):
    assert cell.run(context=context).data["steps"] == cell.run(context="{UV}.{}.{UV, growth_factor}.0").data["steps"]


def test_the_frame_of_a_run_replays_it(cell):
    assert cell.run(context=cell.run().to_frame(), steps=20).data["steps"] == cell.run().data["steps"]


def test_a_frame_of_conditions_is_read_as_its_file_is(fate):
    Path("conditions.csv").write_text('condition,TNF,knockout\nboth,1,"CASP8, MPT"\nany,,\n')
    frame = pandas.DataFrame({"TNF": [1, None], "knockout": [["CASP8", "MPT"], None]}, index=["both", "any"])
    given = fate.phenotypes(conditions=frame.rename_axis("condition"))
    assert given.data["rows"] == fate.phenotypes(conditions=Path("conditions.csv")).data["rows"]


def test_numbers_of_numpy_and_rows_of_frames_are_values(fate):
    expected = fate.attractors(set="TNF=1", max=5).data
    assert fate.attractors(set=pandas.Series({"TNF": 1.0}), max=numpy.int64(5)).data == expected
    assert fate.attractors(set={"TNF": numpy.True_}, max=5.0).data == expected


def test_a_model_stands_for_the_network_of_a_suite():
    suite = microtome.load("examples/crn/subtraction.tests")
    leaky = microtome.load("examples/crn/subtraction.crn").replace("X1 -> Y", "X1 -> Y\n5 Y -> 4 Y")
    cases = pandas.DataFrame({"X1": [3, 9], "X2": 0})
    verdicts = suite.test(model=leaky, cases=cases, test="exact").to_frame()["verdict"]
    assert verdicts[0] == "pass"
    assert verdicts[1] != "pass"
    assert suite.test(cases=cases, test="exact")


def test_a_stepper_goes_back_and_replays(cell):
    run = cell.stepper().next(4).give("UV")
    assert (run.step, "lesion" in run.state) == (5, True)
    assert "supplied at step 4: UV" in str(run.why("lesion"))
    with pytest.raises(microtome.Error, match="UW"):
        run.give("UW")
    run.save("taken")
    assert cell.run(context="taken").data["steps"] == run.history().data["steps"]
    assert "lesion" not in pickle.loads(pickle.dumps(run)).back().give().state


def test_a_stepper_takes_a_branch():
    run = microtome.load("examples/crossing.rxs").stepper()
    assert run.branches == [{"supplied": [], "optional": ["east", "west"]}]
    assert run.pick(0, "west").state == {"wait-west"}


def test_each_loaded_model_has_its_own_configuration():
    def model(start):
        files = {"n.cfg": f"a.istate = {start};"} if start is not None else {}
        return microtome.parse("node a { logic = a | b; }\nnode b { logic = 0; }", name="n.bnd", files=files)

    assert model(1).compare(model(1), steps=2).data["same"]
    assert not model(1).compare(model(0), steps=2).data["same"]
    bare = model(None)
    before = bare.run(time=1, runs=100).data["mean"]
    Path("n.cfg").write_text("a.istate = 1;")
    assert bare.run(time=1, runs=100).data["mean"] == before


def test_a_path_in_a_request_is_read_anew():
    for name in ("subtraction.tests", "subtraction.crn"):
        Path(name).write_text(Path("examples/crn", name).read_text())
    suite = microtome.load("subtraction.tests")
    Path("subtraction.crn").write_text("X1 -> 2 Y\nX2 + Y -> 0")
    assert suite.test(test="exact", cases=[{"X1": 3, "X2": 1}])
    assert not suite.test(test="exact", cases=[{"X1": 3, "X2": 1}], model="subtraction.crn")


def test_no_part_of_a_table_is_lost():
    gate = microtome.parse({"x": "x", "y": "y", "o": "x & y"})
    frame = pandas.DataFrame({"x": [1, 1], "y": [1, None], "condition": ["007", "008"]})
    for given in (frame, frame.set_index(["x", "y"]), frame.to_dict("records")):
        found = gate.phenotypes(conditions=given, readouts="o").to_frame()
        assert sorted(zip(found["condition"], found["o"], strict=True)) == [("007", 1), ("008", 0), ("008", 1)]
    with pytest.raises(microtome.Error, match="row 1 of the table is blank"):
        gate.phenotypes(conditions=[{}, {"x": 1}], readouts="o")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"among": []}, "`among` lists nothing"),
        ({"long-run": 0}, "in place of '-'"),
        ({"set": pandas.DataFrame({"TNF": [1, 0]})}, "not this Series"),
        ({"conditions": {"TNF": [1, 0]}}, "a dict for each row"),
    ],
)
def test_a_value_that_could_be_misread_is_refused(fate, keywords, message):
    with pytest.raises(microtome.Error, match=message):
        fate.phenotypes(**keywords)


def test_a_steppers_past_stays_as_it_was(cell):
    Path("steps").write_text("{UV}.{}^5.0")
    run = cell.stepper(context="steps").next(1)
    Path("steps").write_text("{}^5.0")
    assert ("UV", 0) in run.next().why("ATM").to_networkx()
    with pytest.raises(microtome.Error, match="no place in `branches`"):
        run.pick(9)
