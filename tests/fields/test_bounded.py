"""The box around all zeros of a linear part plus bounded terms."""

import numpy as np
import pytest
from flint import arb

from ands_symbolic import loads
from ands_symbolic.exact.balls import precision
from ands_symbolic.fields.bounded import box_around_zeros
from ands_symbolic.fields.compiler import compiled


def box(text, **parameters):
    system = loads(text)
    program = compiled((*system.states, *parameters), system.definitions, system.sides)
    with precision(64):
        return box_around_zeros(program, list(parameters.values()))


@pytest.mark.parametrize(
    ("side", "field"),
    [
        ("-x + 9 sin(x*x) + 2", lambda x: -x + 9 * np.sin(x * x) + 2),
        ("-x*(2 + sin(x)) + 30", lambda x: -x * (2 + np.sin(x)) + 30),
        ("(3 + tanh(x))*(7 - x) + cos(x)", lambda x: (3 + np.tanh(x)) * (7 - x) + np.cos(x)),
        ("-x/4 + exp(2 sin(x))*cos(x)", lambda x: -x / 4 + np.exp(2 * np.sin(x)) * np.cos(x)),
    ],
)
def test_it_holds_every_zero(side, field):
    x = np.linspace(-100, 100, 200_001)
    zeros = x[np.flatnonzero(np.diff(np.sign(field(x))))]
    [ball] = box(f"x' = {side}")
    assert len(zeros) and ball.rad() < 100
    assert all(ball.overlaps(arb(zero, 1e-3)) for zero in zeros.tolist())


def test_it_holds_for_all_values_of_a_parameter():
    [ball] = box("x' = -p*x + 6 + sin(x*x)/1000", p=arb(2.5, 0.5))
    assert ball.contains(2) and ball.contains(3) and ball.rad() < 2


@pytest.mark.parametrize("side", ["-x + x*x", "-x*sin(x) + 1", "-x + exp(x)", "-x + 1/sin(x)"])
def test_there_is_none_where_the_rest_may_outgrow_the_leak(side):
    assert not box(f"x' = {side}")[0].is_finite()
