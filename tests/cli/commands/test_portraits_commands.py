import pytest
from oracles.command import EXAMPLES, ands
from oracles.portraits import has_digits


def test_equilibria(tmp_path):
    path = tmp_path / "m.ands"
    path.write_text("x' = -x + a tanh(x)")
    done = ands("equilibria", path, "--set", "a=2", "--box", "-3:0", "--digits", 30, "--json")
    assert (done.status, done.json["verdict"]) == (0, "proved")
    assert [e["unstable"] for e in done.json["equilibria"]] == [0, 1]
    assert has_digits(done.json["equilibria"][0]["point"][0], 30)
    degenerate = ands("equilibria", path, "--set", "a=1")
    assert degenerate.status == 0 and "(0) exactly: not hyperbolic" in degenerate.out
    assert ands("equilibria", path).status == 2
    path.write_text("x' = (x^2 - 2)^2")
    listed = ands("equilibria", path, "--box", "0:2")
    assert listed.status == 3 and "left over" in listed.out


def test_cycle():
    done = ands("cycle", EXAMPLES / "beer_oscillator.ands", "--from", "-1,1", "--json")
    assert (done.status, done.json["verdict"], done.json["stable"]) == (0, "proved", True)
    assert done.json["period"]["mid"].startswith("28.9999078") and len(done.json["point"]) == 2
    assert ands("cycle", EXAMPLES / "example11.json", "--from", "1,1").status == 3


def test_crossing():
    done = ands("crossing", EXAMPLES / "example1.json", "--from", "1/10,-1/20", "--json")
    assert (done.status, done.json["verdict"]) == (0, "proved")
    assert [t["mid"][:6] for t in done.json["times"]] == ["0.1505", "2.8559"]
    assert done.json["point"][0]["mid"].startswith("-0.008436")
    two = ("crossing", EXAMPLES / "example2.json", "--from", "0,1")
    assert "angle 0.79597" in ands(*two, "--restart", 1).out
    assert ands(*two, "--from", "0.3,0.4").status == 0
    assert ands(*two).status == 3
    assert ands(*two, "--from", "1,1", "--from", "2,2").status == 2


def test_pictures(tmp_path):
    model = EXAMPLES / "example1.json"
    assert ands("plot", model, "--from", "-1,1", "-o", tmp_path / "a.svg").status == 0
    assert ands("figure", 5, "-o", tmp_path / "b.pdf").status == 0
    assert (tmp_path / "a.svg").read_bytes().startswith(b"<?xml")
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(("number", "name"), [(2, "a.png"), (5, "a.gif"), (5, "nowhere/a.png")])
def test_a_refused_picture_writes_nothing(tmp_path, number, name):
    assert ands("figure", number, "-o", tmp_path / name).status == 2
    assert not list(tmp_path.iterdir())
