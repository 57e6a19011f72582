"""Damaged certificates of ``converges``, ``cycle`` and ``crossing`` are rejected."""

import copy
import functools

import numpy as np
import pytest

from ands_symbolic import Pair, Representation, check, converges, crossing, cycle, loads
from ands_symbolic.formats.matrices import to_json

BISTABLE = loads("x' = -x + 2 tanh(x)")
SPINNER = Representation([[0, 2, -2], [0, 2, 2]])
LEVELS = (
    "x' = -x + 2 tanh(x) - 2 tanh(y); y' = -y + 2 tanh(x) + 2 tanh(y); "
    "z' = x - 2 tanh(x) + 2 tanh(y)"
)
ANSWERS = {
    "lyapunov": lambda: converges(loads("x' = -x + tanh(x)")),
    "sink": lambda: converges(BISTABLE, "0.1:2"),
    "gate": lambda: converges(SPINNER, "1,0"),
    "rests": lambda: converges(BISTABLE, "0:2"),
    "parted": lambda: converges(loads("x' = -x - 2 tanh(y); y' = -y - 2 tanh(x)"), "0:3,1"),
    "cycle": lambda: cycle(SPINNER, "1,0", digits=4),
    "level": lambda: cycle(loads(LEVELS), "1,0,0", digits=4),
    "forced": lambda: cycle(loads("x' = -x + u"), "0", inputs={"u": "sin(t)"}, digits=4),
    "crossing": lambda: crossing(
        Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1]), "1/10,-1/20", digits=4
    ),
}


@functools.cache
def original(name):
    return ANSWERS[name]().certificate()


def scaled(factor):
    return lambda x: (np.array(x) * factor).tolist()


DAMAGE = [
    ("lyapunov", ["model"], to_json(loads("x' = -x + (1 + 1e-30)*tanh(x)"))),
    ("lyapunov", ["model"], to_json(loads("x' = 0*x"))),
    ("lyapunov", ["limit", "point"], ["1e-30"]),
    ("lyapunov", ["lyapunov", "t"], ["0"]),
    ("lyapunov", ["lyapunov", "P"], [["-1"]]),
    ("lyapunov", ["lyapunov", "d"], []),
    ("sink", ["box"], [["-1e-9", "2"]]),
    ("sink", ["box"], None),
    ("sink", ["pieces"], lambda x: x[1:]),
    ("sink", ["pieces", 0, "padding"], -0.1),
    ("sink", ["limit", "centre"], scaled(-1)),
    ("sink", ["limit", "centre"], [0.0]),
    ("sink", ["limit", "shape"], [[0.4]]),
    ("sink", ["limit", "shape"], [[0.0]]),
    ("sink", ["limit", "rate"], 0.9),
    ("sink", ["limit", "rate"], "nan"),
    ("gate", ["box"], [["0", "0"], ["0", "0"]]),
    ("gate", ["limit", "centre"], scaled(1.1)),
    ("gate", ["limit", "time"], scaled(0.5)),
    ("gate", ["limit", "factor"], 1e-3),
    ("gate", ["limit", "factor"], 1.5),
    ("gate", ["limit", "state"], 2),
    ("gate", ["pieces", 0, "steps"], 1),
    ("rests", ["box"], [["1e-30", "2"]]),
    ("rests", ["witness"], lambda x: [x[0], x[0]]),
    ("rests", ["verdict"], "proved"),
    ("parted", ["box"], [["2.5", "3"], ["1", "1"]]),
    ("parted", ["witness"], lambda x: [x[1], x[1]]),
    ("parted", ["witness"], lambda x: [x[0], x[1] | {"start": x[0]["start"]}]),
    ("cycle", ["zero", "centre", 0], "2"),
    ("cycle", ["zero", "places"], 1),
    ("cycle", ["stable"], False),
    ("cycle", ["section", "value"], "1/1000"),
    ("cycle", ["verdict"], "refuted"),
    ("cycle", ["kept"], [0]),
    ("level", ["kept"], [1, 2, 0]),
    ("level", ["model"], to_json(loads(LEVELS + " + 1e-30"))),
    ("forced", ["inputs", "u"], "sin(2*t)"),
    ("forced", ["rounds"], 0),
    ("forced", ["rounds"], 2),
    ("crossing", ["zero", "centre"], ["1", "1"]),
    ("crossing", ["starts", 0, 0], "1/9"),
    ("crossing", ["restart"], "1"),
    ("crossing", ["verdict"], "refuted"),
]


@pytest.mark.parametrize("name", ANSWERS)
def test_whole(name):
    assert check(original(name)).status == "proved"


@pytest.mark.parametrize(("name", "path", "new"), DAMAGE)
def test_damaged(name, path, new):
    certificate = copy.deepcopy(original(name))
    holder = functools.reduce(lambda data, key: data[key], path[:-1], certificate)
    holder[path[-1]] = new(holder[path[-1]]) if callable(new) else new
    assert check(certificate).status == "refuted"
