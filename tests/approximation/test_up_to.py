import copy
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from oracles.approximation import grid, low_rank, random_change

from ands_symbolic import (
    BadInput,
    Representation,
    approximate,
    check,
    disguise,
    load,
    loads,
    to_numpy,
    within,
)
from ands_symbolic.fields.distance import pulled_back
from ands_symbolic.model.change import Change

BOTH = ["coordinates", "time"]
EXAMPLES = Path(__file__).parents[2] / "examples"


def sampled(found, count=31):
    """The claim's left side, in NumPy alone."""
    first, second = map(to_numpy, found.models)
    P, q = (np.array(M, dtype=float) for M in (found.change.P, found.change.q))
    x = grid(found.box, count)
    for y, (low, high) in zip(P @ x + q, found.image, strict=True):
        assert (y.min(), y.max()) == pytest.approx((float(low), float(high)))
    back = np.linalg.solve(P, second(0, P @ x + q)) / float(found.change.s)
    return np.linalg.norm(first(0, x) - back, axis=0).max()


def confirmed(found, count=31):
    assert found.status == "proved", found
    assert sampled(found, count) <= float(found.bound) + 1e-10 and found.bound <= found.error
    assert check(found.certificate()).status == "proved"
    return found


@pytest.fixture(scope="module")
def fits():
    first, second = (load(EXAMPLES / f"oscillator_{name}.ands") for name in ("fit", "refit"))
    return within(first, second, box="-1:1", error="0.02", up_to=BOTH)


def test_two_learned_networks_are_close_only_up_to_a_change(fits):
    confirmed(fits)
    assert not fits.is_loose and float(fits.change.s) == pytest.approx(4, rel=0.02)
    assert within(*fits.models, box="-1:1", error="0.02").status == "refuted"
    assert pickle.loads(pickle.dumps(fits)).change == fits.change


def test_two_separate_approximations_of_a_pendulum_are_close():
    one = approximate("x' = y; y' = -sin(x) - y/2", box="-2:2", time=0.1, error="1e-3")
    # The same pendulum in u = y/2 + 1 and v = x + y, with other units.
    moved = "x = v - 2(u - 1); y = 2(u - 1); a = -sin(x) - y/2; u' = a/2; v' = y + a"
    two = approximate(moved, box="0:2,-4:4", time=0.1, error="1e-3", activation="logistic")
    found = confirmed(within(one.model, two.model, box="-2:2", error="0.03", up_to="coordinates"))
    assert found.change.s == 1 and not found.is_loose


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("equations", "box"),
    [
        ("x' = x - x^3 + 1/5", "-1.5:1.5"),
        ("x' = y; y' = x - x^3 - y/4", "-1.5:1.5"),
        ("x' = 2 + sin(y); y' = x*y + cos(x)", "0:2"),  # no equilibrium
        ("x' = 10(y - x); y' = x*(28 - z) - y; z' = x*y - 8/3*z", "-20:20,-25:25,0:50"),
    ],
)
def test_a_smooth_system_is_found_again_after_any_change(equations, box, seed):
    first = loads(equations)
    second = pulled_back(first, random_change(first.n, seed).inverse())
    confirmed(within(first, second, box=box, error="1e-5", up_to=BOTH), 7)


@pytest.mark.parametrize("n", [2, 6, 12])
def test_a_copy_in_floats_is_close_in_many_states(n):
    first = low_rank(n, 3 * n)
    moved = first.transformed(random_change(n, n))
    Wv, A = (np.array(M, dtype=float) for M in (moved.Wv, moved.A))
    second = Representation(Wv, A, L=np.array(moved.L, dtype=float))
    confirmed(within(first, second, box="-1:1", error="1e-6", up_to=BOTH), 2)


def test_redundant_units_do_not_hide_a_near_copy():
    first = low_rank(12, 40)
    near = first.replace(w=(tuple(x + Fraction(1, 2**60) for x in first.w[0]), *first.w[1:]))
    second = disguise(first, up_to="coordinates")
    confirmed(within(near, second, box="-1:1", error="1e-6", up_to="coordinates"), 2)


def test_an_exact_change_meets_an_error_of_zero():
    first = low_rank(2, 4)
    second = first.transformed([["1/3", "sqrt(2)"], [1, 0]], ["1/7", 0], "2/7")
    found = confirmed(within(first, second, box="-1:1", error=0, up_to=BOTH))
    assert found.bound == 0 and found.change.s * 7 == 2


def test_each_freedom_stands_alone():
    first = loads("x' = -x + 2tanh(x); y' = x - y")
    faster = loads("y' = 3x - 3y; x' = -3x + 6.001tanh(x)")
    found = within(first, faster, box="-3:3", error="1e-3", up_to="time")
    assert found.status == check(found.certificate()).status == "proved"
    assert Change(found.change.P, found.change.q).is_identity
    missed = within(first, faster, box="-3:3", error="1e-3", up_to="coordinates")
    assert missed.status == "unknown" and missed.change.s == 1
    moved = first.transformed(P=2)
    assert within(first, moved, box="-3:3", error="1e-3", up_to="time").status == "unknown"


@pytest.mark.parametrize("second", ["x' = -x + 3tanh(x)", "x' = x - 2tanh(x)", "x' = 0", "x' = 1"])
def test_no_shrinking_or_reversal_makes_different_fields_close(second):
    first = loads("x' = -x + 2tanh(x)")
    found = within(first, loads(second), box="-4:4", error="1e-3", up_to=BOTH)
    assert found.status == "unknown" and found.change.s > 0 and "the best leaves" in found.reason
    assert 1e-3 < sampled(found, 301) <= float(found.bound)


def test_a_change_that_magnifies_an_equilibrium_is_pointed_out():
    first, second = loads("x' = -x + x^2/1000"), loads("x' = -sin(x)")
    found = confirmed(within(first, second, box="-1:1", error="0.01", up_to="coordinates"))
    assert found.is_loose and "An affine field" in str(found)


def test_the_second_field_must_be_defined_on_the_image_only():
    first, second = loads("x' = -log(x)"), loads("y' = log(-y - 5)")
    found = confirmed(within(first, second, box="1:3", error="1e-6", up_to="coordinates"))
    assert found.change == Change([[-1]], [-5])


def test_a_feature_between_the_samples_is_not_proved_away():
    first = loads("x' = -x + 2tanh(x) + tanh(1e7x - 1234567) - tanh(1e7x - 1234568)")
    second = loads("x' = -x + 4tanh(x/2)")
    assert within(first, second, box="-3:3", error="0.1", up_to=BOTH).status == "unknown"


def test_a_kind_of_change_that_does_not_exist_is_refused():
    with pytest.raises(BadInput, match="coordinates"):
        within(loads("x' = -x"), loads("x' = -x"), box="0:1", error=1, up_to="space")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("P", [["1", "2"], ["2", "4"]]),
        ("P", [["1", "0"], ["0", "1"]]),
        ("P", [["k", "0"], ["0", "1"]]),
        ("P", [["1", "0"]]),
        ("q", ["0", "0"]),
        ("s", "0"),
        ("s", "-4"),
        ("s", "5"),
        ("up_to", ["time"]),
        ("up_to", ["coordinates"]),
        ("up_to", []),
        ("image", [["0", "1"], ["0", "1"]]),
        ("bound", "1e-5"),
    ],
)
def test_a_damaged_certificate_is_rejected(fits, key, value):
    certificate = copy.deepcopy(fits.certificate())
    (certificate["change"] if key in "Pqs" else certificate)[key] = value
    assert check(certificate).status == "refuted"


def test_time_cannot_be_reversed_in_a_certificate():
    same = within(loads("x' = -x"), loads("x' = -x"), box="-1:1", error=0, up_to="time")
    certificate = same.certificate()
    opposite = within(loads("x' = -x"), loads("x' = x"), box="-1:1", error=2).certificate()
    certificate["models"], certificate["change"]["s"] = opposite["models"], "-1"
    assert "s is not positive" in check(certificate).reason


def test_one_change_refutes_nothing():
    first, second = loads("x' = -x"), loads("x' = -2x")
    certificate = within(first, second, box="-1:1", error="0.1").certificate()
    certificate |= {"up_to": ["time"], "change": Change(n=1).to_json(), "image": [["-1", "1"]]}
    assert "refutes nothing" in check(certificate).reason
