import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import counterexample, disguise, load
from ands_symbolic.formats.matrices import from_json


def test_the_list():
    listed = ands("counterexample", "--json")
    assert listed.status == 0 and len(listed.json["claims"]) >= 15
    assert all(claim["name"] in ands("counterexample").out for claim in listed.json["claims"][:2])


def test_a_witness_is_the_one_that_python_gives():
    done = ands("counterexample", "condition-d", "--visible", "2", "--seed", "7", "--json")
    assert (done.status, done.json["verdict"]) == (1, "refuted")
    assert done.json == counterexample("condition-d", visible=2, seed=7).to_json()


def test_saved_models_serve_the_other_commands(tmp_path):
    assert ands("counterexample", "logistic-flip", "-o", tmp_path / "w.ands").status == 1
    assert ands("equiv", tmp_path / "w.ands", tmp_path / "w-flipped.ands").status == 1
    assert ands("counterexample", "condition-c", "-o", tmp_path / "ada").status == 1
    assert ands("minimal", tmp_path / "ada/model.json").status == 1
    assert ands("equiv", tmp_path / "ada/model.json", tmp_path / "ada/smaller.json").status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["condition-d", "--hidden", "1", "-o", "{}/w"], "use 2 or more"),
        (["condition-d", "-o", "{}/w.png"], "the ending picks the format"),
        (["condition-c", "-o", f"{__file__}/w"], "cannot be made"),
        (["constant-h", "-o", "{}/w.ands"], "a pair"),
        (["--seed", "1"], "need a CLAIM"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, tmp_path):
    done = ands("counterexample", *(x.format(tmp_path) for x in arguments))
    assert done.status == 2 and message in done.err and not list(tmp_path.iterdir())


def test_disguise(tmp_path):
    source, target = EXAMPLES / "example3.ands", tmp_path / "d.json"
    done = ands("disguise", source, "--seed", "Ada", "--dead", "2", "-o", target, "--json")
    assert (done.status, done.json["r"]) == (0, 4)
    assert (
        load(target) == from_json(done.json["model"]) == disguise(load(source), seed="Ada", dead=2)
    )
    assert ands("equiv", source, target).status == 0
    assert "Representation(" in ands("disguise", source).out
    assert ands("disguise", source, "--split", "-1").status == 2
