import pytest

from ands_symbolic import BadInput, Change, Representation, check, decide, loads

MODELS = {
    "mu": loads("x' = -x + 2 tanh(x)"),
    "fast": loads("x' = -3x + 6 tanh(x)"),
    "wide": loads("x' = -x + 4 tanh(x/2)"),
    "nu": loads("x' = -x + w*tanh(x)"),
    "biased": loads("x' = -x + 2 tanh(x) + b"),
    "ring": Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5),
    "linear": loads("x' = -x"),
    "steep": loads("x' = -x + tanh(w*x)"),
    "shear": loads("x' = y\ny' = 0"),
    "sheared": loads("x' = k*y\ny' = 0"),
    "many": Representation([[0, *(2 * (i == j) for j in range(8))] for i in range(8)]),
}


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ('equivalent(mu, wide, up_to="coordinates") and not equivalent(mu, wide)', "proved"),
        ('equivalent(mu, fast, up_to="coordinates")', "refuted"),
        ('forall(w != 0, equivalent(nu, steep, up_to="coordinates"))', "proved"),
        ('forall(k > 0, equivalent(shear, sheared, up_to="coordinates"))', "proved"),
        ('forall(k >= 0, equivalent(shear, sheared, up_to="coordinates"))', "refuted"),
        ('forall(k, k == 1 or equivalent(shear, sheared, up_to="coordinates"))', "refuted"),
        ('exists(k > 0, not equivalent(shear, sheared, up_to="coordinates"))', "refuted"),
        ('equivalent(wide, fast, up_to="coordinates and time")', "proved"),
        ('exists(w, equivalent(nu, fast, up_to="time"))', "proved"),
        ('forall(w, equivalent(nu, fast, up_to="time"))', "refuted"),
        ('forall(w, not equivalent(nu, fast, up_to="time"))', "refuted"),
        ('equivalent(nu, transformed(nu, P=3, q=1), up_to="coordinates")', "proved"),
        ('within(mu, wide, (-1, 1), 1/100, up_to="coordinates")', "proved"),
        ("equivalent(transformed(mu, P=2), wide)", "proved"),
        ("forall(k > 0, iff(equivalent(transformed(mu, s=k), fast), k == 3))", "proved"),
        ("forall(k != 0, iff(equivalent(transformed(mu, P=k), mu), k^2 == 1))", "proved"),
        ("forall(k, equivalent(transformed(linear, P=k), linear))", "unknown"),  # none at k = 0
        ("count(symmetries(ring)) == 6 and finite(symmetries(ring))", "proved"),
        ("symmetries(mu) == {change(1), change(-1)}", "proved"),
        ("forall(c in symmetries(ring), equivalent(apply(c, ring), ring))", "proved"),
        ("forall(c in symmetries(ring), compose(c, c) == change(n=3))", "refuted"),
        ("forall(c in symmetries(ring), inverse(c) in symmetries(ring))", "proved"),
        ("forall(b, count(symmetries(biased)) == 1)", "refuted"),
        ("count(symmetries(linear)) > 10^9 and not finite(symmetries(linear))", "proved"),
        ("count(symmetries(linear)) == 2", "refuted"),
        ("change(7) in symmetries(linear) and change(q=1) not in symmetries(linear)", "proved"),
        ("forall(c in symmetries(linear), image(c, 1) == 1)", "refuted"),
        ("forall(c in symmetries(linear), image(c, 0) == 0)", "unknown"),
        (
            "count(symmetries(many)) == 2^8 * 40320 and change(-1, n=8) in symmetries(many)",
            "proved",
        ),
        ("count({change(2), change(4/2), change(2, s=2)}) == 2", "proved"),
        ("forall(a != 0, b, image(inverse(change(a, b)), b) == 0)", "proved"),
        ("forall(m in networks(n=1, r=0), count(symmetries(m)) == 1)", "refuted"),
        (
            'forall(m in networks(n=1, r=0), equivalent(m, transformed(m, s=2), up_to="time"))',
            "proved",
        ),
    ],
)
def test_claims_on_changes(claim, status):
    assert decide(claim, MODELS).status == status


def test_a_witness_is_a_change_and_each_answer_has_its_certificate():
    found = decide("exists(c in symmetries(mu), image(c, 1) < 0)", MODELS)
    assert found.witness == {"c": Change(-1, n=1)}
    assert [check(x).status for x in found.certificates()] == ["proved"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('equivalent(mu, fast, up_to="space")', "no kind of change"),
        ("minimal(transformed(mu, P=0))", "singular"),
        ("minimal(transformed(ring, P=(1, 2, 3)))", "square matrix"),
        ("minimal(apply(change(2), ring))", "1 in this change, and 3"),
        ("change(2) == theta(1)", "a change of coordinates is needed"),
    ],
)
def test_bad_changes_are_refused(claim, message):
    with pytest.raises(BadInput, match=message):
        decide(claim, MODELS)
