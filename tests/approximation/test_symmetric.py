import copy
from pathlib import Path

import pytest
from oracles.approximation import field_distance, low_rank, symmetrised

from ands_symbolic import (
    Representation,
    approximate,
    check,
    compress,
    equivalent,
    load,
    loads,
    symmetries,
)
from ands_symbolic.model.change import Change

EXAMPLES = Path(__file__).parents[2] / "examples"
SQUARE = list(symmetries(loads("x' = -x + tanh(x); y' = -y + tanh(y)")))


def odd(n, centre=0):
    return [Change(n=n), Change(-1, [2 * centre] * n)]


def keeps(model, group):
    return all(equivalent(model.transformed(g), model).status == "proved" for g in group)


def compressed(mu, group, box, error, count=41):
    found = compress(mu, box=box, error=error)
    assert found.status == "proved" and found.model.r < mu.r and found.model.linear == mu.linear
    assert field_distance(mu, found.model, found.box, count) <= found.bound <= found.error
    assert keeps(found.model, group) and found.symmetries and "It keeps" in str(found)
    assert check(found.certificate()).status == "proved"
    return found


@pytest.mark.parametrize("box", ["-2:2", "0.5:3", "1:1"])
def test_an_odd_field_still_rests_at_zero(box):
    mu = symmetrised(low_rank(1, 20), odd(1))
    small = compressed(mu, odd(1), box, "1e-3").model
    assert small.vector_field().subs(small.x[0], 0).is_zero_matrix
    loose = compress(mu, box=box, error="1e-3", keep_symmetries=False)
    assert loose.status == "proved" and not loose.symmetries and not keeps(loose.model, odd(1))


def test_a_logistic_network_stays_odd_about_its_centre():
    drawn = low_rank(2, 10)
    mu = Representation(drawn.Wv, drawn.A, tau=[1, 3], activation="logistic")
    compressed(symmetrised(mu, odd(2, 0.5)), odd(2, 0.5), "0:1,-1:1", "1e-3")


def test_the_six_symmetries_of_example_12():
    twelve = load(EXAMPLES / "example12.json")
    group = list(symmetries(twelve))
    drawn = low_rank(twelve.n, 8)
    mu = symmetrised(Representation(drawn.Wv, drawn.A, L=twelve.L), group)
    assert "6 symmetries" in str(compressed(mu, group, "-1:1", "0.1", 9))


def test_a_group_that_is_sheared_and_off_the_origin():
    change = Change([[2, 1], [0, 3]], [1, 5])
    mu = symmetrised(low_rank(2, 6), SQUARE).transformed(change)
    compressed(mu, [change * g * change.inverse() for g in SQUARE], "0:3,3:6", "3e-2")


def near_pairs(n, g="tanh"):
    """Uncoupled states, each with two pairs of units that nearly agree."""
    units = "{g}(2x{i} + 1) + {g}(2x{i} - 1) + {g}(2.0001x{i} + 1) + {g}(2.0001x{i} - 1)"
    return loads("\n".join(f"x{i}' = -x{i} + " + units.format(g=g, i=i) for i in range(1, n + 1)))


def test_of_too_many_symmetries_oddness_is_kept_and_the_answer_says_so():
    found = compressed(near_pairs(9), odd(9), "-1:1", "1e-2", 2)
    assert found.model.r == 18 and "may be lost, as it has more than 128" in str(found)


def test_oddness_is_kept_where_the_symmetries_are_unknown_or_endless():
    assert "may be lost" in str(compressed(near_pairs(2, "atan"), odd(2), "-1:1", "1e-2"))
    mu = loads(f"{near_pairs(1)}\nz' = -z")
    assert "infinitely many" in str(compressed(mu, odd(2), "-1:1", "1e-2"))


def test_an_orbit_that_cannot_be_spared_is_not_broken():
    mu = loads("x' = -x + tanh(3x - 9) + tanh(3x + 9)")
    found = compress(mu, box="2:4", error="1e-3")
    assert found.status == "unknown" and "keep_symmetries=False" in found.reason
    assert compress(mu, box="2:4", error="1e-3", keep_symmetries=False).model.r == 1


def test_a_model_without_symmetry_is_compressed_as_without_the_option():
    mu = low_rank(1, 30)
    kept, free = (compress(mu, box="-1:1", error="1e-3", keep_symmetries=k) for k in (True, False))
    assert kept.model == free.model and str(kept) == str(free)


def test_a_false_symmetry_in_a_certificate_is_rejected():
    certificate = copy.deepcopy(compress(near_pairs(1), box="-1:1", error="1e-2").certificate())
    certificate["symmetries"][0]["q"] = ["1e-30"]
    assert "lacks one of the symmetries" in check(certificate).reason


def test_an_odd_target_gets_an_odd_approximation():
    asked = {"time": 1, "error": "1e-3"}
    found = approximate("x' = -sin(2x)", box="-1:2", **asked)
    assert found.status == "proved" and found.is_odd and keeps(found.model, odd(1))
    assert not approximate("x' = -sin(2x)", box="-1:2", keep_symmetries=False, **asked).is_odd
    assert not approximate("x' = -sin(2x) + 1e-9", box="-1:2", **asked).is_odd
    assert not approximate("x' = -sin(2x)", box="3:3.2", **asked).is_odd


def test_a_very_close_fit_of_an_odd_polynomial_is_odd():
    found = approximate("x' = -x^3", box="-0.5:1", time=1, error="1e-8")
    assert found.status == "proved" and found.is_odd and keeps(found.model, odd(1))
