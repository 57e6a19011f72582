"""Orbits of layered programs, against closed forms and against SciPy on formulas written apart."""

import math
import random

import numpy as np
import pytest
from flint import arb
from gmpy2 import mpq
from scipy.integrate import solve_ivp

from ands_symbolic.exact.balls import precision
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.flows.taylor.control import Pace
from ands_symbolic.flows.taylor.layered import step as runs
from ands_symbolic.flows.taylor.layered.step import Singular
from ands_symbolic.flows.taylor.limbs import LimbVectors
from ands_symbolic.flows.taylor.orbit import TaylorOrbit
from ands_symbolic.flows.taylor.step import TooWide

CLOSED_FORMS = {
    "-x^2": lambda x, t: x / (1 + x * t),
    "1/x": lambda x, t: (x * x + 2 * t).sqrt(),
    "exp(-x)": lambda x, t: (x.exp() + t).log(),
    "sin(x)": lambda x, t: 2 * ((x / 2).tan() * t.exp()).atan(),
    "cos(x)^2": lambda x, t: (x.tan() + t).atan(),
    "x*log(x)": lambda x, t: (x.log() * t.exp()).exp(),
    "sqrt(x)": lambda x, t: (x.sqrt() + t / 2) ** 2,
    "tanh(x)": lambda x, t: (x.sinh() * t.exp()).asinh(),
    "(1 + x^2)*atan(x)/4": lambda x, t: (x.atan() * (t / 4).exp()).tan(),
    "(1 + exp(-x))*softplus(x)": lambda x, t: (x.exp().log1p() * t.exp()).expm1().log(),
    "exp(x^2)*sqrt(pi)/8*erf(x)": lambda x, t: (x.erf() * (t / 4).exp()).erfinv(),
    "(1 + x^2)^(3/2)*isru(x)/4": lambda x, t: (
        (x / (1 + x * x).sqrt() * (t / 4).exp()).asin()
    ).tan(),
    "sin(1)": lambda x, t: x + t * arb(1).sin(),
}


def orbit(text, start, bits, **options):
    return TaylorOrbit(ExpressionField.read(text), list(map(arb, start)), bits, **options)


@pytest.mark.parametrize("side", CLOSED_FORMS)
@pytest.mark.parametrize(("bits", "order"), [(12, 4), (24, None), (150, None)])
def test_closed_forms_and_their_derivatives_are_enclosed(side, bits, order):
    found = orbit(f"x' = {side}", [0.75], bits, jacobian=True, order=order)
    with precision(1000):
        x, h = arb(0.75), arb(2) ** -400
        for t in map(arb, (0.875, -0.125)):
            solution, (state,), slope = CLOSED_FORMS[side], found.state(t), found.derivative(t)
            assert state.contains(solution(x, t))
            assert slope[0, 0].contains((solution(x + h, t) - solution(x, t)) / h)
            assert state.rad() < arb(2) ** (9 - bits)
            assert slope[0, 0].rad() < arb(2) ** (18 - bits)


IN_FLOATS = {
    **{name: getattr(math, name) for name in ("sin", "cos", "exp", "tanh", "atan", "log", "sqrt")},
    "softplus": lambda u: math.log1p(math.exp(u)),
    "erf": math.erf,
    "isru": lambda u: u / math.sqrt(1 + u * u),
    "sigmoid": lambda u: 1 / (1 + math.exp(-u)),
}
SHAPES = (
    *(f"{f}({{}})" for f in ("sin", "cos", "tanh", "atan", "softplus", "sigmoid", "erf", "isru")),
    *("exp(-({})**2)", "log(2 + sin({}))", "sqrt(1 + ({})**2)", "({})*({})", "({})/(2 + cos({}))"),
)


def random_side(rng, depth):
    if not depth:
        return " + ".join(f"({rng.randint(-12, 12) / 8})*{v}" for v in ("x", "y", "1"))
    unit = rng.choice(SHAPES).format(*(random_side(rng, depth - 1) for _ in range(2)))
    return f"({rng.randint(-8, 8) / 8})*{unit} + {random_side(rng, 0)}"


def by_scipy(sides, start, end):
    codes = [compile(side, "side", "eval") for side in sides]

    def field(_, u):
        return [eval(code, IN_FLOATS | {"x": u[0], "y": u[1]}) for code in codes]  # noqa: S307

    return solve_ivp(field, (0, end), start, "DOP853", rtol=1e-13, atol=1e-13).y[:, -1]


def test_crude_steps_enclose_random_fields_and_their_bounds_are_needed():
    rng, used = random.Random(15), []
    for _ in range(16):
        sides = [random_side(rng, rng.randint(1, 2)) for _ in range(2)]
        start, end = np.array([rng.randint(-8, 8) / 8 for _ in range(2)]), rng.choice((0.5, -0.5))
        order, radius = rng.choice((3, 4, 6)), rng.choice((0, 2.0**-16))
        found = orbit(
            "x' = {}; y' = {}".format(*sides),
            [arb(x, radius) for x in start],
            20,
            jacobian=True,
            order=order,
        )
        try:
            state, derivative = found.state(arb(end)), found.derivative(arb(end))
        except TooWide:
            continue
        corner = start + radius * np.array([rng.choice((-1, 1)) for _ in start])
        for ball, x in zip(state, by_scipy(sides, corner, end), strict=True):
            assert ball.overlaps(arb(x, 1e-11))
            used.append(abs(float(ball.mid()) - x) / float(ball.rad()))
        step = np.array([1e-5, 0])
        column = (by_scipy(sides, corner + step, end) - by_scipy(sides, corner - step, end)) / 2e-5
        assert all(derivative[i, 0].overlaps(arb(x, 1e-7)) for i, x in enumerate(column))
    assert len(used) >= 24
    assert max(used) > 0.2


@pytest.mark.parametrize(
    ("text", "end"),
    [("x' = x^2", 1), ("x' = -sqrt(x)", 2), ("x' = -1 + 0*log(x)", 1), ("x' = -1/x", 0.5)],
)
def test_a_singularity_is_never_passed(text, end):
    with pytest.raises(Singular) as stopped:
        orbit(text, [1], 240).state(arb(3))
    assert end - 1e-9 < stopped.value.time <= end


def test_saturated_units_do_not_shorten_the_steps():
    found, steps = orbit("x' = 1; y' = tanh(1000*x)*cos(x) + exp(-1000*x^2)", [1, 0], 64), []
    found.on_step = steps.append
    with precision(200):
        assert found.state(arb(5))[1].contains(arb(6).sin() - arb(1).sin())
    assert len(steps) < 40


def test_a_large_divisor_does_not_shorten_the_steps():
    found, steps = orbit("x' = x + 1/x", [1], 200), []
    found.on_step = steps.append
    with precision(300):
        assert found.state(arb(40))[0].contains((2 * arb(80).exp() - 1).sqrt())
    assert len(steps) < 400


def test_a_run_is_cut_where_its_plan_fails(monkeypatch):
    """Plans that are far too bold, and errors that are supposed too small, only cost time."""
    monkeypatch.setattr(runs, "_pace", lambda *_: Pace(margin=-60, steps=8))
    for share in (2 / 3, 1.2):
        monkeypatch.setattr(runs, "_SUPPOSED_SHARE", share)
        with precision(300):
            (state,) = orbit("x' = sin(x)", [2.0**-10], 64).state(arb(12))
            assert state.contains(CLOSED_FORMS["sin(x)"](arb(2) ** -10, arb(12)))
        assert state.rad() < arb(2) ** -50


def wide_field(functions, width=9):
    rng = random.Random(width)

    def row(names):
        return " + ".join(f"({rng.randint(-40, 40)}/97)*{name}" for name in (*names, "1"))

    below = ["x", "y"]
    for function in functions:
        below = [function.format(row(below[:3]), row(below[-2:])) for _ in range(width)]
    sides = [row(below) for _ in range(2)]
    return ExpressionField.read("x' = {} + y; y' = {} - x".format(*sides))


@pytest.mark.parametrize(
    "functions", [("tanh({})", "sin({})"), ("softplus({})",), ("atan({})*exp(({})/4)",)]
)
@pytest.mark.parametrize(("bits", "order"), [(16, 6), (90, None)])
def test_limbs_enclose_what_the_integers_find_at_more_digits(monkeypatch, functions, bits, order):
    field, start, end, found = wide_field(functions), [arb(0.5), arb(-0.25)], arb(-0.5), []
    for in_limbs in (True, False):
        monkeypatch.setattr(LimbVectors, "pays", staticmethod(lambda *_, pays=in_limbs: pays))
        options = {"order": order, "bits": bits} if in_limbs else {"bits": bits + 40}
        solution = TaylorOrbit(field, start, jacobian=True, **options)
        found.append([*solution.state(end), *solution.derivative(end).entries()])
    assert all(map(arb.contains, *found))
    assert all(ball.rad() < arb(2) ** (10 - bits) for ball in found[0])


@pytest.mark.parametrize("bits", [12, 100])
def test_errors_are_handed_from_field_to_field_without_wrapping(bits):
    """Forty turns by an eighth of a circle would widen a box 2^20 times."""
    fields = [ExpressionField.read(f"x' = -{w}*y; y' = {w}*x") for w in (1, 2)]
    found, radius = orbit("x' = 0; y' = 0", [1, 0], bits, jacobian=True), 2.0 ** (9 - bits)
    length = mpq(1)
    for k in range(40):
        found = TaylorOrbit(fields[k % 2], found.handover(length, length), bits, jacobian=True)
        length = mpq(11, 14) / (1 + k % 2)
    with precision(300):
        sin, cos = (arb(11) / 14 * 40).sin_cos()
        balls = [*found.state_between(length, length)]
        balls += found.derivative_between(length, length).entries()
        assert all(map(arb.contains, balls, [cos, sin, cos, -sin, sin, cos]))
    assert all(ball.rad() < radius for ball in balls)
