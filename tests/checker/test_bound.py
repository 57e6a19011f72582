"""Every false claim in a certificate of a bound is rejected."""

import copy
import json
import subprocess
import sys

import pytest

import ands_symbolic
from ands_symbolic import approximate, compress, loads, within
from ands_symbolic.checker.bound import check
from ands_symbolic.checker.claim import Rejected


@pytest.fixture(scope="module")
def certificates():
    one, two = loads("x' = -x + tanh(2x + 1) + tanh(2.1x + 1)"), loads("x' = -x + tanh(x)")
    verdicts = {
        "flows": approximate("x' = a*sin(x)", values={"a": 1}, box="-1:1", time=1, error="1e-3"),
        "decay": approximate("x' = -sin(x)", box="-1:1", time=1, error="1e-2"),
        "close": compress(one, box="-1:1", error="1e-2"),
        "apart": within(one, two, box="-1:1", error="0.5"),
    }
    return {name: json.loads(json.dumps(v.certificate())) for name, v in verdicts.items()}


def test_true_certificates_pass(certificates):
    assert "sin(x); a = 1" in check(certificates["flows"]).statement
    assert "on [-1, 1]" in check(certificates["close"]).statement
    assert "more than 1/2 apart" in check(certificates["apart"]).statement


def test_the_claim_shows_the_equations_that_were_checked(certificates):
    def claim(target):
        return check(certificates["decay"] | {"target": target}).statement

    assert claim("x' = -sin(x)  # a form feed ends no line \f + 5").endswith("of x' = -sin(x)")
    assert claim("x' = x" + " + 0*x" * 200 + " - x - sin(x)").endswith("in the certificate")


def halved(text):
    return f"({text})/2"


DAMAGE = [
    ("flows", ["bound"], halved, "less than gain"),
    ("flows", ["field_error"], halved, "fields was not confirmed"),
    ("flows", ["field_error"], "-1", "negative"),
    ("flows", ["gain"], halved, "gain were not confirmed"),
    ("flows", ["error"], "1e-9", "exceeds the error"),
    ("flows", ["region"], [["-1.5", "1.5"]], "region"),
    ("flows", ["box"], [["-1", "1.3"]], "region"),
    ("flows", ["time"], ["0", "1.3"], "region"),
    ("decay", ["time"], ["-1", "1"], "region"),
    ("flows", ["target"], "x' = a*sin(x) + 1/500", "fields was not confirmed"),
    ("flows", ["target"], "y' = a*sin(y)", "states"),
    ("flows", ["target"], "; ".join(f"x{k}' = a" for k in range(70)), "more than 8"),
    ("flows", ["values", "a"], "1.01", "fields was not confirmed"),
    ("flows", ["model", "Wv", 0, 0], "1/100", "fields was not confirmed"),
    ("flows", ["plan", "margin"], "1e-9", "margin"),
    ("flows", ["plan", "scales"], ["0.01"], "scales"),
    ("flows", ["plan", "slices"], 0, "slices"),
    ("flows", ["plan", "width"], "-1", "width"),
    ("flows", ["plan"], None, "plan"),
    ("flows", ["verdict"], "refuted", "there is no"),
    ("close", ["bound"], "1e-6", "not confirmed"),
    ("close", ["box"], [["-30", "30"]], "not confirmed"),
    ("close", ["error"], "0", "exceeds the error"),
    ("close", ["model", "Wv", 0, 0], "7", "second model"),
    ("close", ["models", 0, "Wv", 0, 0], "1/10", "not confirmed"),
    ("close", ["models", 0, "Wv", 0, 0], "a", "parameters"),
    ("close", ["verdict"], "refuted", "witness"),
    ("apart", ["error"], "5", "not further apart"),
    ("apart", ["witness", "point"], ["2"], "outside"),
    ("apart", ["witness", "distance", "mid"], "9", "not as stated"),
    ("apart", ["verdict"], "proved", "bound"),
]


@pytest.mark.parametrize(("name", "path", "change", "message"), DAMAGE)
def test_damage_is_rejected(certificates, name, path, change, message):
    damaged = place = copy.deepcopy(certificates[name])
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = change(place[path[-1]]) if callable(change) else change
    with pytest.raises(Rejected, match=message):
        check(damaged)


@pytest.mark.parametrize("timeout", [1e-9, 1e-3])
@pytest.mark.counted_time(0.0001)
def test_running_out_of_time_is_no_rejection(certificates, timeout):
    answer = ands_symbolic.check(certificates["flows"], timeout=timeout)
    assert answer.status == "unknown" and f"time limit of {timeout:g} s" in answer.reason


def test_the_checker_loads_no_optimiser():
    code = "import sys, ands_symbolic.checker.bound; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "flows.tubes" in loaded and "scipy" not in loaded and ".approximation" not in loaded
