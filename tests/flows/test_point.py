"""One start of a driven problem, against closed forms."""

import pickle

import pytest
from flint import arb
from gmpy2 import mpq

from ands_symbolic import Undecided, loads
from ands_symbolic.exact.balls import precision
from ands_symbolic.exact.points import number
from ands_symbolic.flows.digits import Options
from ands_symbolic.flows.driven import DrivenProblem
from ands_symbolic.flows.point import PointSolver


def solver(text, start, inputs=None, readouts=None, digits=30, jacobian=False):
    problem = DrivenProblem.read(loads(text), start, inputs, readouts)
    return PointSolver(problem, Options(digits, jacobian, None, None, None, 1))


def at(found, time):
    return found.between(*[number(time, "the time")] * 2)


def agree(balls, values, digits=30):
    pairs = zip(balls, values, strict=True)
    return all(b.contains(v) and b.rad() < arb(10) ** -digits * (1 + abs(v)) for b, v in pairs)


def test_a_schedule_with_an_irrational_switch_a_readout_and_the_jacobian():
    found = solver("x' = -u*x^2", "1", {"u": "1 until pi, t until 4, 0"}, {"y": "u + x"}, 30, True)
    with precision(400):
        pi = arb.pi()
        middle, end = (1 / (1 + pi + (t * t - pi * pi) / 2) for t in (arb(3.5), arb(4)))
        for time, x, u in (("9", end, 0), ("pi", 1 / (1 + pi), 1), ("7/2", middle, 3.5)):
            balls = at(pickle.loads(pickle.dumps(found)), time)
            assert agree(balls.units + balls.jacobian, [x, x + u, x * x])
        state, readout = found.between(mpq(3), mpq(5)).units
        assert state.contains(end) and state.contains(0.25) and readout.contains(end + 4)
        assert readout.contains(end)


def test_times_on_both_sides_of_zero():
    found = solver("x' = cos(t)*x", "1", digits=200)
    with precision(1000):
        assert agree(at(found, "-3").units, [arb(-3).sin().exp()], 200)
        (ball,) = found.between(mpq(-2), mpq(2)).units
        assert ball.contains(arb(1).exp()) and ball.contains(arb(-1).exp())


def test_a_start_that_is_nearly_singular_gets_more_digits():
    with precision(600):
        found = at(solver("x' = -x*log(x)", "1e-16", digits=5), "1")
        assert agree(found.units, [(-16 * arb(10).log() * arb(-1).exp()).exp()], 5)


@pytest.mark.parametrize(
    ("text", "start", "inputs", "readouts", "message"),
    [
        ("x' = x^2", "1", None, None, "followed only to t = 1,"),
        ("x' = u*exp(x)", "0", {"u": "0 until 1, 2"}, None, "followed only to t = 1.5,"),
        ("x' = 1/x", "0", None, None, "not shown to be defined at t = 0;"),
        ("x' = log(x - u)", "1", {"u": "0 until 2, 5"}, None, "not shown to be defined at t = 2;"),
        ("x' = -1", "1", None, {"y": "log(x)"}, "a readout is not shown to be defined near t = 3"),
    ],
)
def test_where_there_is_no_solution_the_time_reached_is_told(
    text, start, inputs, readouts, message
):
    with pytest.raises(Undecided, match=message):
        at(solver(text, start, inputs, readouts, digits=15), "3")
