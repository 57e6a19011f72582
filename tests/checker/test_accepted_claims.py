"""A changed certificate that is accepted must state something true.

``ANDS_FUZZ=100`` makes a hundred times as many changes. The kinds of the exact algebra, ``nds`` and
``identify`` have such tests beside their others.
"""

import functools
import json
import os
import random

import numpy as np
import pytest
from oracles import changes, claims_of_changes, claims_of_dynamics
from oracles.damage import edited, mutated

import ands_symbolic as ands
from ands_symbolic import BadInput, Pair, UnknownConstant, check, loads

TRIES = {"bifurcations": 15, "converges": 25, "cycle": 6, "crossing": 15}
"""Of the slow kinds. The others have 60."""
BISTABLE, LEAK = "x' = -x + 2 tanh(x)", "x' = -x + u"
SPINNER = "x' = -x + 2 tanh(x) - 2 tanh(y); y' = -y + 2 tanh(x) + 2 tanh(y)"
RIVALS = "x' = -x - 2 tanh(y); y' = -y - 2 tanh(x)"
PENDULUM = "x' = v; v' = -sin(x) - 0.5*v"
CROSSING = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1])
PAIRS = [changes.PROVED[x] for x in ("generic", "logistic", "reducible", "time", "linear")]
PAIRS += [changes.REFUTED[x] for x in changes.REFUTED if x != "irrational"]

QUESTIONS = {
    "bifurcations": [
        (f"{BISTABLE} + u", "u=-1:1"),
        (f"{BISTABLE} + u", "u=-0.5:0.5"),
        (f"{BISTABLE} + u", "u=-1:1", "-0.8:2"),
        ("x' = -x + u*tanh(x)", "u=0:2"),
        ("x' = u*x - 1.5*x^2", "u=-1:1", "-1/2:2"),
        ("x' = u*x - 1.5*y - 2*x^3; y' = x + u*y", "u=-1/4:1/4", "-1:1"),
    ],
    "equilibria": [
        (RIVALS,),
        ("x' = -x + 2 tanh(x) + 0.54",),
        (BISTABLE, "-1.9:1.92"),
        (PENDULUM, "-3:4"),
        ("x' = -x + tanh(x)",),
        ("x' = -x + tanh(2x) - tanh(-2x)",),
        ("x' = 1 - tanh(10x)",),
        ("x' = -x + 1.5 atan(y); y' = -y + 2 atan(x) + 0.1",),
    ],
    "converges": [
        ("x' = -x + tanh(x)",),
        ("x' = -x + 0.9 tanh(y) + 0.2; y' = -y + tanh(x)",),
        (BISTABLE, "0.2:2"),
        (BISTABLE, "0:2"),
        (BISTABLE, "0"),
        (RIVALS, "0:3,1"),
        (RIVALS, "1,1"),
        (PENDULUM, "-1/2:1/2"),
        (SPINNER, "2.5,-0.1"),
    ],
    "reach": [
        (BISTABLE, "0.1:1", 1, {"avoid": "x > 1.6"}),
        (BISTABLE, "0.1:1", 1, {"avoid": "x > 1.4"}),
        (BISTABLE, "0.5:1", -1, {"end_in": "x > 0.15 and x < 0.5"}),
        (BISTABLE, "0.5:1", 1, {"end_in": "x > 1.3"}),
        (LEAK, "0", 1, {"inputs": {"u": "-1:1"}, "avoid": "x > 0.7 or x < -0.7"}),
        (LEAK, "0", 1, {"inputs": {"u": "-1:1"}, "avoid": "x > 0.6"}),
        (LEAK, "0", 1, {"inputs": {"u": UnknownConstant(0, 1)}, "end_in": "x < 0.6"}),
        (LEAK, "0:0.1", 2, {"inputs": {"u": "sin(2*t)"}, "avoid": "x > 0.6", "end_in": "x < 0.2"}),
        (PENDULUM, "0.9:1,0:0.1", 2, {"avoid": "v < -0.75 and x > 0.1"}),
    ],
    "cycle": [
        (SPINNER, "1,0", {"digits": 4}),
        (LEAK, "0", {"inputs": {"u": "sin(2*t)"}, "digits": 4}),
        ("x' = 0.02*x + u", "-0.5", {"inputs": {"u": "sin(2*t)"}, "digits": 4}),
        (BISTABLE, "1"),
    ],
    "crossing": [(CROSSING, "1/10,-1/20", {"digits": 4})],
    "change": [(first, second, {"up_to": up_to}) for first, second, up_to in PAIRS],
    "symmetries": [
        (RIVALS,),
        (SPINNER,),
        (changes.rings(3),),
        (changes.linear(changes.SHIFT),),
        ("x' = -x + 2 tanh(x); y' = -y",),
        ("x' = -x + 2 tanh(x); y' = -y + 3 tanh(y)",),
        ("x' = -x + 2 tanh(x + 1) + 2 tanh(x - 2)",),
    ],
}


@functools.cache
def originals(kind):
    found = []
    for model, *rest in QUESTIONS[kind]:
        options = rest.pop() if rest and isinstance(rest[-1], dict) else {}
        ask = getattr(ands, "equivalent" if kind == "change" else kind)
        answer = ask(loads(model) if isinstance(model, str) else model, *rest, **options)
        found.append(json.loads(json.dumps(answer.certificate())))
    return found


def judge(data, claim):
    kind = data["kind"]
    with np.errstate(all="ignore"):
        (getattr(claims_of_dynamics, kind, None) or getattr(claims_of_changes, kind))(data, claim)


def accepted(kind, tries):
    """Changed certificates, with the claim that was confirmed for each."""
    rng = random.Random(0)
    for _ in range(tries):
        data = mutated(rng.choice(originals(kind)), originals(kind), rng)
        try:
            answer = check(data, timeout=20)
        except BadInput:
            continue
        if answer.status == "proved":
            yield data, answer.claim


@pytest.mark.parametrize("kind", QUESTIONS)
def test_what_is_accepted_is_true(kind):
    tries = TRIES.get(kind, 60) * int(os.environ.get("ANDS_FUZZ", 1))
    found = list(accepted(kind, tries))
    assert 0 < len(found) < tries
    for data, claim in found:
        judge(data, claim)


@pytest.mark.parametrize(
    ("kind", "k", "falsehood"),
    [
        ("bifurcations", 1, {"range": ["-0.6", "0.5"]}),
        ("bifurcations", 0, {"unstable.1": [0, 1, 1]}),
        ("equilibria", 1, {"model.Wv.0.0": "0.53"}),
        ("equilibria", 0, {"equilibria.0.unstable": 1}),
        ("converges", 2, {"box.0.0": "-0.01"}),
        ("converges", 5, {"box.0.0": "0.01"}),
        ("reach", 0, {"avoid": "x > 1.4"}),
        ("reach", 4, {"problem.inputs.u": "-1.2:1"}),
        ("reach", 1, {"avoid": "x > 1.6"}),
        ("cycle", 0, {"model.tau": "1.001"}),
        ("crossing", 0, {"starts.0.0": "0.101"}),
        ("change", 0, {"change.s": "2"}),
        ("symmetries", 0, {"order": "2"}),
    ],
)
def test_each_judge_can_fail(kind, k, falsehood):
    true = originals(kind)[k]
    claim, false = check(true).claim, edited(true, falsehood)
    judge(true, claim)
    with pytest.raises(AssertionError):
        judge(false, claim)
    assert check(false).status == "refuted"
