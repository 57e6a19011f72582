import csv
import io
import shutil

import pytest
from oracles.command import EXAMPLES, ands

RUN = ("flow", EXAMPLES / "example12.json", "--from", "-3.5,0.5,3.2")


def test_json_has_the_state_to_the_digits_asked_for():
    first = ands(*RUN, "--to", "10", "--digits", "30", "--json").json["state"][0]
    assert first["mid"].startswith("2.44359510412491990934498682320")
    assert float(first["rad"]) < 2.4e-30


def test_backward_with_a_jacobian_as_text():
    result = ands(*RUN, "--to", "-1", "--jacobian")
    assert result.status == 0 and "x1 = -3.171725473181" in result.out
    assert len(result.out.splitlines()) == 13


def test_samples_go_to_the_terminal_or_a_file(tmp_path):
    command = (*RUN, "--to", "10", "--samples", "5")
    printed = ands(*command).out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [row["t"] for row in rows] == ["0", "2.5", "5", "7.5", "10"]
    assert rows[0]["x1"] == "-3.5" and rows[4]["x3"].startswith("-2.50415458360044")
    assert ands(*command, "-o", tmp_path / "out.csv").status == 0
    assert (tmp_path / "out.csv").read_text() == printed
    assert len(ands(*command, "--json").json["samples"]) == 5


@pytest.mark.parametrize("option", [("--radii",), ("--bits", "12"), ("--from", "0:0.001")])
def test_samples_have_radii_when_asked_or_when_digits_are_not_promised(option):
    run = RUN[:2] if "--from" in option else RUN
    header = ands(*run, "--to", "1", "--samples", "2", *option).out.splitlines()[0]
    assert header == "t,x1,x2,x3,rad(x1),rad(x2),rad(x3)"


def test_the_model_is_never_overwritten(tmp_path):
    model = shutil.copy(RUN[1], tmp_path)
    result = ands("flow", model, *RUN[2:], "--to", "1", "--samples", "2", "-o", model)
    assert result.status == 2 and "is an input" in result.err


def test_the_time_limit_is_unknown():
    result = ands(*RUN, "--to", "1e9", "--timeout", "0.05", "--json")
    assert (result.status, result.json["verdict"]) == (3, "unknown")


@pytest.mark.parametrize("option", [("--samples", "1"), ("--radii",), ("--digits", "0")])
def test_bad_options(option):
    assert ands(*RUN, "--to", "1", *option).status == 2
