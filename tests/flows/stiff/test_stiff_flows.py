"""Stiff flows against closed forms, and against Taylor steps where those are affordable."""

import random

import numpy as np
import pytest
from flint import arb, arb_mat
from gmpy2 import mpq

from ands_symbolic import check, crossing, cycle, flow, loads, reach
from ands_symbolic.exact.balls import enclose, precision
from ands_symbolic.fields.of_model import field_of
from ands_symbolic.flows.periodic.facts import least_period
from ands_symbolic.flows.sketch import with_derivative
from ands_symbolic.flows.stiff.step import ImplicitStep
from ands_symbolic.flows.taylor import orbit as orbits
from ands_symbolic.flows.taylor.orbit import TaylorOrbit
from ands_symbolic.runtime.errors import Undecided


@pytest.fixture(autouse=True)
def steps(monkeypatch):
    """For each step that is taken, whether it is implicit."""
    taken, keep = [], orbits._Half._keep

    def counted(half, step, orbit):
        taken.append(isinstance(step, ImplicitStep))
        keep(half, step, orbit)

    monkeypatch.setattr(orbits._Half, "_keep", counted)
    with precision(600):
        yield taken


def orbit_of(text, start, bits=64, **options):
    return TaylorOrbit(field_of(loads(text)), list(map(arb, start)), bits, **options)


def holds(balls, values, radius):
    return all(b.contains(v) and b.rad() < radius for b, v in zip(balls, values, strict=True))


def near(result, values, digits):
    pairs = zip(result.enclosures, values, strict=True)
    return all(e.contains(v.mid().str(150, radius=False)) and e.rad < 10**-digits for e, v in pairs)


@pytest.mark.parametrize(("power", "digits"), [(4, 15), (6, 50), (9, 15), (20, 15), (6, 110)])
def test_a_forced_fast_unit_has_its_closed_form(steps, power, digits):
    result = flow(loads(f"x' = (sin(t) - x)*10^{power}"), [1], 2, digits=digits)
    tau = arb(10) ** -power
    for time in (mpq(2), mpq(1, 3), mpq(3, 10**power), mpq(70, 10**power)):
        t = enclose(time)
        slow = (t.sin() - tau * t.cos()) / (1 + tau**2)
        exact = slow + (1 + tau / (1 + tau**2)) * (-t / tau).exp()
        assert near(result.at(str(time)), [exact], digits)
    assert any(steps) and len(steps) < 400


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 1, 0], [0, 0, -1], [10**7, 0, -(10**7)]],  # an oscillator through a fast unit
        [[-(10**8), 10**8, 0], [10**8, -(10**8) - 1, 1], [0, -1, 0]],  # no state is slow
        [[20 * 10**6, -20 * 10**6, 1], [21 * 10**6, -21 * 10**6, 1], [-1, 0, 0]],  # far from normal
        [[-(10**6), 5 * 10**6, 1], [-5 * 10**6, -(10**6), 10**6], [1, 1, -1]],  # a fast spiral
        [[-(10**9), 10**9, 0], [0, -(10**5), 10**5], [-1, 0, 1]],  # three time scales
        [[-(10**6), 10**6, 0], [0, -(10**6), 10**6], [1, 0, 0]],  # a Jordan block, and growth
    ],
)
def test_linear_systems_and_their_derivatives_are_matrix_exponentials(steps, rows):
    text = "\n".join(
        f"x{i}' = " + " + ".join(f"({a})*x{j}" for j, a in enumerate(row))
        for i, row in enumerate(rows)
    )
    orbit = orbit_of(text, [1, -2, 3], 80, jacobian=True)
    for time in (mpq(5), mpq(1, 7)):
        exact = (arb_mat(rows) * enclose(time)).exp()
        state = exact * arb_mat(3, 1, [1, -2, 3])
        assert holds(orbit.state_between(time, time), state.entries(), 1e-12)
        assert holds(orbit.derivative_between(time, time).entries(), exact.entries(), 1e-10)
    assert any(steps) and len(steps) < 300


KAPS = "x' = -(10^7 + 2) x + 10^7 y^2\ny' = x - y - y^2"
"""From (a², a), the solution is (a² e^-2t, a e^-t)."""


@pytest.mark.parametrize("bits", [24, 40, 100])
def test_a_nonlinear_slow_manifold_at_points_and_over_intervals(steps, bits):
    orbit = orbit_of(KAPS, [4, 2], bits)
    for k in range(1, 30):
        time, y = mpq(k, 10), 2 * (-arb(k) / 10).exp()
        assert holds(orbit.state_between(time, time), [y * y, y], 2.0 ** (14 - bits))
        assert holds(orbit.state_between(time - mpq(1, 20), time + mpq(1, 9)), [y * y, y], 8)
    assert any(steps)


def test_a_small_box_is_carried_tightly(steps):
    width, field = arb(2) ** -30, field_of(loads(KAPS))
    orbit = TaylorOrbit(field, [arb(1, 3 * width), arb(1, width)], 64)
    for a in (1 - width, 1 + width):
        y = a * arb(-2).exp()
        assert holds(orbit.state(arb(2)), [y * y, y], 8 * width)
    assert any(steps)


def test_a_fast_direction_that_turns(steps):
    text = "x' = -y + 10^4*x*(1 - x^2 - y^2)\ny' = x + 10^4*y*(1 - x^2 - y^2)"
    assert near(flow(loads(text), [1, 0], "1/4"), [arb(0.25).cos(), arb(0.25).sin()], 15)
    assert any(steps)


def test_backward_in_time(steps):
    orbit = orbit_of("x' = (10^7 + 2) x - 10^7 y^2\ny' = y + y^2 - x", [1, 1])
    assert holds(orbit.state(arb(-1)), [arb(-2).exp(), arb(-1).exp()], 1e-15)
    assert any(steps)


def test_a_handover_within_a_step_keeps_the_errors_and_the_derivative(steps):
    rows = arb_mat([[0, -1], [10**6, -(10**6)]])
    text = "x' = -y\ny' = 10^6 (x - y)"
    first = orbit_of(text, [1, 0], jacobian=True).handover(mpq(2, 3), mpq(2, 3))
    second = TaylorOrbit(field_of(loads(text)), first, 64, jacobian=True)
    exact = (rows * (arb(5) / 3)).exp()
    assert holds(second.state(arb(1)), [exact[0, 0], exact[1, 0]], 1e-14)
    assert holds(second.derivative(arb(1)).entries(), exact.entries(), 1e-10)


FUNCTIONS = ["tanh({})", "sigmoid({})", "atan({})", "erf({})", "isru({})", "softplus({})/3"]
FUNCTIONS += ["sin({})", "cos({})", "exp(-({})^2)", "log(2 + ({})^2)/3", "1/(2 + ({})^2)"]


@pytest.mark.parametrize("seed", range(len(FUNCTIONS)))
def test_random_fields_agree_with_taylor_steps(steps, seed):
    """The implicit orbit has few bits, so that a bound that is too small would show."""
    draw = random.Random(seed)
    n = draw.randint(2, 3)

    def equation(i):
        inner = " + ".join(f"({draw.randint(-9, 9)}/10)*x{j}" for j in range(n))
        rate = 1500 if i == 0 or (i < n - 1 and draw.random() < 0.5) else 1
        return f"x{i}' = {rate}*(-x{i} + {FUNCTIONS[seed].format(inner)}/2 + x{n - 1}/2)"

    text, start = "\n".join(map(equation, range(n))), [draw.uniform(-2, 2) for _ in range(n)]
    jacobian = seed % 4 == 0
    rough = orbit_of(text, start, draw.choice([28, 36]), jacobian=jacobian)
    fine = orbit_of(text, start, 60, order=32, jacobian=jacobian)
    rough.state(arb(1))
    assert any(steps)
    for time in (arb(draw.uniform(0.05, 0.25)) for _ in range(4)):
        assert holds(rough.state(time), fine.state(time), 1e-4)
        if jacobian:
            assert holds(rough.derivative(time).entries(), fine.derivative(time).entries(), 1e-1)


def test_a_jump_agrees_with_taylor_steps(steps):
    text = "x' = 3000 (y - x^3/3 + x)\ny' = -x"
    rough, fine = orbit_of(text, [2, 0], 44), orbit_of(text, [2, 0], 80, order=40)
    rough.state(arb(1))
    assert sum(steps) > 10
    for time in map(arb, (0.4, 0.455, 0.46, 0.4625, 0.465, 0.5)):
        assert holds(rough.state(time), fine.state(time), 1e-5)


def test_a_jump_costs_few_steps_and_few_bits_however_fast_it_is(steps):
    x, _ = orbit_of("x' = 10^9 (y - x^3/3 + x)\ny' = -x", [2, 0]).state(arb(1))
    assert x < -1 and x.rad() < 1e-15 and len(steps) < 150


def test_robertsons_reactions_keep_their_mass(steps):
    text = "a' = -0.04a + 10^4 b c\nb' = 0.04a - 10^4 b c - 3*10^7 b^2\nc' = 3*10^7 b^2"
    state = orbit_of(text, [1, 0, 0], 80).state(arb(10**5))
    assert holds([sum(state)], [1], 1e-15) and state[0] < 0.02 and len(steps) < 150


def test_a_model_that_is_not_stiff_takes_no_implicit_step(steps):
    orbit_of("x' = y\ny' = (1 - x^2) y - x", [2, 0]).state(arb(100))
    assert steps and not any(steps)


def test_a_blow_up_behind_a_fast_unit_is_still_unknown():
    with pytest.raises(Undecided, match="blow up"):
        flow(loads("x' = x^2\ny' = 10^6 (x - y)"), [1, 0], 2, digits=5)


def test_a_stiff_cycle_is_proved_with_its_least_period():
    found = cycle(
        loads("x' = -y + x*(1 - x^2 - y^2)\ny' = x + y*(1 - x^2 - y^2)\nz' = (x - z)*10^6"),
        [1, 0, 1],
        digits=8,
    )
    assert found.stable and found.least
    assert found.period.contains((2 * arb.pi()).str(60, radius=False))


@pytest.mark.parametrize(("rounds", "found"), [(1, (True, None)), (5, (False, 5))])
def test_several_rounds_of_a_stiff_orbit_are_not_its_least_period(rounds, found):
    field = field_of(loads("x' = -y\ny' = x\nz' = (x - z)*10^6"))
    x = [c + arb(0, 2.0**-50) for c in (1, 0, arb(10**12) / (10**12 + 1))]
    assert least_period(field, TaylorOrbit(field, x, 64), x, 2 * rounds * arb.pi(), 3) == found


def test_a_stiff_crossing_is_proved_and_checked(steps):
    """The states lag a limaçon by about 10^-7, and that crosses itself at 2π/3 and 4π/3."""
    model = loads("x' = (cos(t) + cos(2t) - x)*10^7\ny' = (sin(t) + sin(2t) - y)*10^7")
    found = crossing(model, [3, 1], time=5, digits=12)
    expected = [k * 2 * np.pi / 3 + 1e-7 for k in (1, 2)]
    assert list(map(float, found.times)) == pytest.approx(expected, abs=1e-12)
    assert any(steps) and check(found.certificate()).status == "proved"


def test_a_stiff_set_is_given_up_without_waiting_for_the_time_limit():
    model = loads("x' = -x + tanh(y)/2 + 1\ny' = (-y - tanh(x))*10^8")
    assert "stiff" in reach(model, "0:0.1,0:0.1", 1, avoid="x > 2").reason
    with pytest.raises(Undecided, match="stiff"):
        flow(model, "0:0.1,0:0.1", 1)


def test_a_schedule_restarts_the_fast_layer_at_each_switch(steps):
    model = loads("input u\nx' = y\ny' = (u - y)*10^7")
    result = flow(model, [0, 0], 3, inputs={"u": "1 until 1, -2 until 2, 5"})
    faded = 5 * arb(10) ** -7  # x + y/10^7 is the integral of u
    assert near(result, [4 - faded, arb(5)], 15) and len(steps) < 300


def test_the_float_search_follows_many_stiff_states_with_their_derivative():
    n, rate = 11, 10**7
    text = "x0' = -x0\n" + "\n".join(f"x{k}' = (x0 - x{k})*{rate}" for k in range(1, n))
    _, matrix = with_derivative(field_of(loads(text)).floats, np.ones(n), 1.0)
    assert matrix[:, 0] == pytest.approx(np.exp(-1), 1e-6) and abs(matrix[:, 1:]).max() < 1e-9
