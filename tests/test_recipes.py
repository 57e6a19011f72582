"""The recipes of docs/architecture.md work, in a copy of the package."""

import shutil
import subprocess
import sys

import pytest
from oracles.command import ROOT
from oracles.pages import BLOCK

ACTIVATION = """
from ands_symbolic import equivalent, load, loads, minimal, save
mu = loads("x' = -x + 2 asinh(2x - 1)")
save(mu, "mu.json")
print(load("mu.json") == mu, minimal(mu).status)
print(equivalent(mu, loads("x' = -x - 2 asinh(1 - 2x)")).status)
print(equivalent(mu, loads("x' = -x + 2 tanh(2x - 1)")).status)
"""
QUESTION = """
from ands_symbolic import at_rest, check, loads
for side, opposite in [("tanh(x)", "refuted"), ("tanh(x + 1e-200)", "proved")]:
    answer = at_rest(loads("x' = " + side))
    forged = answer.certificate() | {"verdict": opposite, "moving": 0}
    print(answer.status, check(answer.certificate()).status, check(forged).status)
print(at_rest(loads("x' = -x + b")).status)
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("recipes")
    package = shutil.copytree(ROOT / "ands_symbolic", root / "ands_symbolic")
    for _, _, path, code in BLOCK.findall((ROOT / "docs/architecture.md").read_text("utf-8")):
        if path:
            (root / path).write_text(code, "utf-8")
    for path, line in [
        ("__init__.pyi", "from .dynamics.origin import at_rest as at_rest"),
        ("checker/certificates.py", '_CHECKERS["origin"] = "origin"'),
    ]:
        with open(package / path, "a", encoding="utf-8") as file:
            print(line, file=file)
    return root


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (ACTIVATION, ["True unknown", "proved", "refuted"]),
        (QUESTION, ["proved proved refuted", "refuted proved refuted", "unknown"]),
    ],
    ids=["activation", "question-and-certificate"],
)
def test_a_recipe(extended, program, expected):
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=extended, capture_output=True, text=True
    )
    assert ran.stdout.splitlines() == expected, ran.stderr
