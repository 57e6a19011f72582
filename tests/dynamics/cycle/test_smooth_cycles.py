"""Cycles of fields outside the family, and responses to periodic forcing."""

import mpmath
import numpy as np
import pytest
import sympy
from scipy.integrate import solve_ivp

from ands_symbolic import BadInput, Representation, crossing, cycle, loads


def holds(enclosure, value):
    with mpmath.workdps(50):
        return abs(enclosure.mid - value()) <= enclosure.rad < 1e-14


def test_the_circle_of_the_hopf_normal_form():
    found = cycle(loads("x' = x - y - x*(x^2 + y^2); y' = x + y - y*(x^2 + y^2)"), "0.1,0")
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    assert holds(found.period, lambda: 2 * mpmath.pi)
    assert abs(complex(found.multipliers[1]) - np.exp(-4 * np.pi)) < 1e-15


def test_van_der_pol_has_its_known_period():
    found = cycle(loads("x' = y; y' = (1 - x^2)*y - x"), "2,0", digits=12)
    assert abs(float(found.period) - 6.6632868593231302) < 1e-11


def test_an_atan_network_has_a_cycle():
    ring = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5, activation="atan")
    found = cycle(ring, "1,2,0", digits=9)
    start = np.array(list(map(float, found.point)))

    def field(_, x):
        return np.arctan(np.roll(x, 1)) * [-1, 1, 1] - x / 5

    end = solve_ivp(field, (0, float(found.period)), start, rtol=1e-11, atol=1e-11).y[:, -1]
    assert abs(end - start).max() < 1e-7


def test_a_linear_response_is_the_closed_form():
    found = cycle(loads("x' = -x + u"), "3", inputs={"u": "sin(2*t) + cos(3*t)"})
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    assert found.forcing_period == 2 * sympy.pi
    assert holds(found.point[0], lambda: mpmath.mpf(-3) / 10)
    (multiplier,) = found.multipliers
    assert abs(complex(multiplier) - np.exp(-2 * np.pi)) < 1e-14


def test_a_response_may_take_two_periods_of_the_forcing():
    duffing = loads("x' = v; v' = x - x^3 - 0.3*v + 0.28*cos(1.2*t)")
    found = cycle(duffing, "1,0", digits=6)
    assert (found.status, found.stable, found.least) == ("proved", True, True)
    assert float(found.period) == pytest.approx(4 * np.pi / 1.2)


def test_a_period_finds_an_unstable_response_and_is_shortened():
    found = cycle(loads("x' = x - x^3 + sin(2*pi*t)/10"), "0", period=2, digits=6)
    assert (found.status, found.stable, float(found.period)) == ("proved", False, 1)


def test_a_response_that_may_be_constant_says_so():
    found = cycle(loads("x' = -x*(2 + sin(t))"), "1", digits=6)
    assert "may be constant" in found.reason and not found.least


@pytest.mark.parametrize(
    "forcing",
    [
        "sin(t) + sin(sqrt(2)*t)",
        "sin(t) + t/10^9",
        "sin(t^2)",
        "sin(t) + exp(-t)",
        "sin(x*t)",
        "sin(t) + sin(pi*t)",
        "sin(t + tanh(t))",
    ],
)
def test_forcing_without_a_proved_period_gives_unknown(forcing):
    found = cycle(loads(f"x' = -x + {forcing}"), "0")
    assert found.status == "unknown" and "not shown to be" in found.reason


def test_what_has_no_cycle_to_prove():
    assert cycle(loads("x' = sin(x)"), "1").status == "refuted"
    assert cycle(loads("x' = x^2; y' = 1"), "1,0").status == "unknown"
    assert cycle(loads("x' = log(x); y' = x"), "-1,0").status == "unknown"
    with pytest.raises(BadInput, match="no section"):
        cycle(loads("x' = -x + sin(t)"), "0", section="x=0")
    with pytest.raises(BadInput, match="no schedules or intervals"):
        cycle(loads("x' = -x + u"), "0", inputs={"u": "0:1"})


def test_a_driven_planar_trajectory_crosses_itself():
    """x = t² - 1 and y = t³ - t pass through 0 at t = -1 and at t = 1, at a right angle."""
    found = crossing(loads("x' = 2*t; y' = 3*t^2 - 1"), "-1,0", time=2)
    assert holds(found.times[0], lambda: -1) and holds(found.times[1], lambda: 1)
    assert holds(found.angle, lambda: mpmath.pi / 2)


def test_crossings_need_more_than_the_plane():
    assert "never cross" in crossing(loads("x' = y; y' = -sin(x)"), "1,0").reason
    lorenz = loads("x' = 10*(y - x); y' = x*(28 - z) - y; z' = x*y - 8*z/3")
    assert crossing(lorenz, "1,1,1", "5,-3,40", time=0.5, digits=6).status == "proved"
