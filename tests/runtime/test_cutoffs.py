"""Wherever the time limit falls, an answer is the right one or unknown."""

import itertools
import types

import pytest
from oracles.command import EXAMPLES

import ands_symbolic as ands
from ands_symbolic.runtime import budget
from ands_symbolic.runtime.errors import OutOfTime

MU = ands.Representation([[0, 0, "sqrt(2)", 1]], [[1, 2], ["1.01", 2]])
FREE = ands.Representation([[0, 0, "w"]], [["b", "w^2 + b^2 - 3"]])
RING = ands.load(EXAMPLES / "example12.json")
PAIR = ands.load(EXAMPLES / "example1.json")
CUBIC = {"target": "x' = -x^3", "box": "-1:1", "time": 1, "error": "1e-2"}
CUTS = 10

QUESTIONS = {
    "approximate": lambda: ands.approximate(**CUBIC),
    "compress": lambda: ands.compress(MU, box="-1:1", error="1e-2"),
    "counterexample": lambda: ands.counterexample("condition-d"),
    "crossing": lambda: ands.crossing(PAIR, "1/10,-1/20", digits=4),
    "equilibria": lambda: ands.equilibria(ands.Representation([[0, 2]]), "0:3"),
    "equivalent": lambda: ands.equivalent(FREE, FREE.assuming("w^3 > 2")),
    "identify": lambda: ands.identify(RING, ["1,-1,1"], suggest=True),
    "minimal": lambda: ands.minimal(FREE),
    "nds": lambda: ands.nds(ands.Pair([[0, 0, 0], [0, 1, 0]], h=["log(2 + x1^2)"])),
    "within": lambda: ands.within(MU, ands.Representation([[0, 1]]), box="-1:1", error="1/2"),
}


def cut_short(call, monkeypatch):
    """The call's results when the clock jumps past every limit, at each of several looks at it."""

    def run(allowed):
        looks = itertools.count()
        clock = types.SimpleNamespace(monotonic=lambda: 1e9 * (next(looks) >= allowed))
        monkeypatch.setattr(budget, "time", clock)
        try:
            return call(), next(looks)
        except OutOfTime:
            return None, next(looks)

    whole, looks = run(float("inf"))
    cut = (run(allowed)[0] for allowed in range(1, looks, -(-looks // CUTS)))
    return whole, [answer for answer in cut if answer is not None]


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_and_the_check_of_its_answer(name, monkeypatch):
    monkeypatch.setenv("ANDS_WORKERS", "1")
    whole, cut = cut_short(QUESTIONS[name], monkeypatch)
    assert whole.status != "unknown"
    assert {answer.status for answer in cut} - {whole.status} == {"unknown"}
    if name not in ("counterexample", "crossing", "equilibria", "equivalent"):
        monkeypatch.undo()
        certificate = whole.certificate()
        whole, cut = cut_short(lambda: ands.check(certificate), monkeypatch)
        assert whole.status == "proved" and all(answer.status != "refuted" for answer in cut)


@pytest.mark.parametrize("name", ["example-7", "example-11", "erratum-7"])
def test_time_rejects_no_step_of_a_proof(name, monkeypatch):
    whole, cut = cut_short(lambda: ands.verify(name)[name], monkeypatch)
    assert {checked.status for checked in cut} - {whole.status} == {"undecided"}
