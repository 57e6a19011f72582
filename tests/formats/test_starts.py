"""Files of starts, as users and ``flow -o`` write them."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import BadInput, load, loads, save
from ands_symbolic.formats.starts import load_starts
from ands_symbolic.formats.trajectories import read_trajectories


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def starts(text, states="xy", most=100):
    Path("starts.csv").write_bytes(text.encode())
    model = loads("\n".join(f"{x}' = -{x}" for x in states))
    return [list(map(str, x)) for x in load_starts("starts.csv", model, most).points]


@pytest.mark.parametrize(
    "text",
    [
        "0.1,2\n3,4\n",
        "y,x\n2,0.1\n4,3\n",
        "Y (mV),X\n2,0.1\n4,3\n",
        "\ufeffx;y\r\n0,1;2\r\n3;4\r\n",
        ",x,y\n0,0.1,2\n1,3,4\n",
        "x,y\nmV,1/s\n0.1,2\n3,4\n",
        "START,T,X,Y\n1,5,0.1,2\n2,5,3,4\n",
    ],
)
def test_a_file_is_read_exactly(text):
    assert starts(text) == [["1/10", "2"], ["3", "4"]]


@pytest.mark.parametrize(
    "text", ["x\n1\n2\n", "Run 4\n\nX\nmV\n1\n2\n", "# x\n1\n2\n", "# starts\n1\n2\n", "1\n2\n"]
)
def test_a_file_may_have_one_column(text):
    assert starts(text, "x") == [["1"], ["2"]]


def test_case_counts_where_it_tells_names_apart():
    assert starts("X,x\n1,2\n", "xX") == [["2", "1"]]
    assert starts("t,T,rad,rad(rad)\n0,1,2,3\n", ["T", "rad"]) == [["1", "2"]]
    with pytest.raises(BadInput, match="one column called T"):
        starts("t,x\n1,2\n", "Tx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,x,y\n0,1,2\n", "a is no state"),
        ("x,x\n1,2\n", "called x"),
        ("x,X,y\n1,2,3\n", "called x"),
        ("1/2\n1\n", "1/2|line 1"),
        ("x,y\n1,\n", "line 2"),
        ("0,1\n1.0,2.5\n", "may be a sample"),
        ("1/3,2\n3,4\n", "1/3"),
        ("x,y\n1/3,1/2\n3,4\n", "line 2.*is a fraction"),
        ("x,y\npi,sqrt(2)\n3,4\n", "line 2 has 'pi'"),
        ("x,y,a\n1,2,1/2\n", "a is no state"),
        ("", "no rows"),
        pytest.param("1,2\n" * 11_000, "more than 100 starts", id="long"),
    ],
)
def test_a_doubtful_file_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        starts(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\n0,5\n0,25\n", "decimal commas, write points"),
        ("x\n1\n#DIV/0!\n2\n", "line 3.*DIV"),
        ("1\n#DIV/0!\n2\n", "line 2.*DIV"),
        ("x\nnan\n2\n", "line 2.*missing"),
        ("x\n\uff15\n2\n", "line 2"),
        ("pi\n2\n", "pi is no state"),
    ],
)
def test_no_row_of_a_single_column_is_lost(text, message):
    with pytest.raises(BadInput, match=message):
        starts(text, "x")


def test_a_row_that_is_taken_for_units_is_named():
    Path("starts.csv").write_text("x\nO.5\n1\n")
    assert load_starts("starts.csv", loads("x' = -x"), 100) == ([(1,)], ["line 2"])


@pytest.mark.parametrize("options", [(), ("--samples", 2), ("--radii", "--jacobian")])
@pytest.mark.parametrize(
    ("model", "start", "units"),
    [
        (loads("x' = y\ny' = -x^3\nreadout X2 = x + y"), "1,0", ["x", "y"]),
        (load(EXAMPLES / "cancelling_pair.json"), "1,2,3", ["x1", "u2", "u3"]),
    ],
    ids=["readout", "pair"],
)
def test_the_table_that_flow_wrote_is_read_back(model, start, units, options):
    save(model, "m.json")
    run = "flow", "m.json", "--from", start, "--from", start, "--to", "1/3", *options
    assert ands(*run, "-o", "ends.csv").status == 0
    rows = csv.DictReader(Path("ends.csv").read_text().splitlines())
    written = [tuple(Fraction(row[name]) for name in units) for row in rows]
    assert load_starts("ends.csv", model, 100).points == written
    again = ands("flow", "m.json", "--starts", "ends.csv", "--to", 1)
    assert again.status == 0 and "not read: start, t" in again.err


@pytest.mark.parametrize(("side", "options"), [("sin(t)", ()), ("u", ("--input", "u=sin(t)"))])
def test_a_later_time_is_not_dropped_if_the_field_changes_with_time(side, options):
    Path("m.ands").write_text(f"x' = {side}")
    for time, status in ("0.0", 0), ("1.5", 2), ("1/3", 2), ("pi", 2):
        Path("starts.csv").write_text(f"t,x\n0,1\n{time},2\n")
        outcome = ands("flow", "m.ands", "--starts", "starts.csv", "--to", 1, *options)
        assert outcome.status == status
    assert "line 3 has a time other than 0" in outcome.err


def test_the_samples_of_many_starts_are_trajectories_to_learn_from():
    Path("m.ands").write_text("x' = -x")
    ands("flow", "m.ands", "--from", 1, "--from", 2, "--to", 1, "--samples", 3, "-o", "out.csv")
    assert repr(read_trajectories("out.csv")) == "<2 trajectories of x: 6 samples>"
