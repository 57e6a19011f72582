"""``ands bifurcations`` as a user types it."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def ands(tmp_path):
    (tmp_path / "m.ands").write_text("x' = -x + w*tanh(x) + u\n")

    def run(words):
        command = [sys.executable, "-m", "ands_symbolic", *words.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_json_diagram_and_certificate(ands, tmp_path):
    done = ands("bifurcations m.ands --vary u=-1:1 --set w=2 --json -o d.svg --certificate c.json")
    data = json.loads(done.stdout)
    assert (done.returncode, data["verdict"]) == (0, "proved")
    assert data["points"][1]["parameter"]["mid"].startswith("0.53283997535355")
    assert "<svg" in (tmp_path / "d.svg").read_text()
    assert "2 folds" in ands("check c.json").stdout


def test_a_cusp_is_unknown(ands):
    done = ands("bifurcations m.ands --vary u=-1:1 --set w=1")
    assert done.returncode == 3 and "unresolved for u" in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [("--vary w=0:1", "given twice"), ("--set u=1", "both varied and set")],
)
def test_options_that_clash(ands, words, message):
    done = ands(f"bifurcations m.ands --vary u=-1:1 {words}")
    assert done.returncode == 2 and message in done.stderr
