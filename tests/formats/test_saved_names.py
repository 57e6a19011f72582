"""Files that release 0.1 saved with close names, which it did not declare."""

import warnings
from pathlib import Path

import pytest

from ands_symbolic import BadInput, Pair, Representation, load, loads, save
from ands_symbolic.exact.ambiguity import DoubtfulName

STORED = Path(__file__).parent / "format1"
NAMES = ["U1", "V", "W", "gain", "w"]
MODEL = Representation(
    [["V", 0, "w", "W"], ["U1", 1, 0, 0]],
    [["1/2", 1, 2]],
    states=["v", "y"],
    assume="w > 0, gain != 1",
    parameters=NAMES,
)


@pytest.mark.parametrize("ending", [".ands", ".json", ".npz"])
def test_they_open_whole_and_are_declared_when_saved_again(ending, tmp_path):
    with pytest.warns(DoubtfulName, match="kept as a parameter"):
        mu = load(STORED / f"close_names{ending}")
    assert (mu, mu.states, list(mu.parameters)) == (MODEL, MODEL.states, NAMES)
    assert set(mu.assumptions) == set(MODEL.assumptions)
    save(mu, tmp_path / f"again{ending}")
    with warnings.catch_warnings(action="error"):
        assert load(tmp_path / f"again{ending}") == MODEL


def test_a_pair_opens():
    with pytest.warns(DoubtfulName):
        pair = load(STORED / "close_names_pair.json")
    assert pair == Pair([[0, 0, 1], [0, 0, 1]], h=["x_1*x1^2"], parameters=["x_1"])


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [
        (".ands", "w*tanh", "w tanh"),
        (".ands", "assume w > 0", "assume 0 < w"),
        (".ands", "1/2", "0·5"),
        (".json", '"0"', "0"),
        (".json", '"1/2"', '"0·5"'),
    ],
)
def test_an_edited_file_is_read_as_typed(ending, old, new):
    with pytest.raises(BadInput):
        loads((STORED / f"close_names{ending}").read_text().replace(old, new))


def test_an_assumption_shows_that_a_saved_name_is_a_parameter():
    with pytest.warns(UserWarning, match="X is kept as a parameter"):
        assert loads("assume X != 0\nx' = 5/X\n").parameters == ("X",)
