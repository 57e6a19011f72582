"""Each kind of claim against an independent method, and against claims that are nearly true."""

import itertools
from dataclasses import replace

import mpmath
import pytest
from ands_symbolic.proofs.printed import EXAMPLE_3
from ands_symbolic.proofs.registry import thesis

from ands_symbolic import identify
from ands_symbolic.checker import certificates
from ands_symbolic.checker.claim import Rejected
from ands_symbolic.claims import audit
from ands_symbolic.claims.calculus import BlowsUp, HasDerivative, Holds
from ands_symbolic.claims.dynamics import EquilibriumCount, SineEquilibria
from ands_symbolic.claims.reals import Comparison
from ands_symbolic.claims.representations import HasField, Irreducible, SameSystem
from ands_symbolic.claims.subjects import Started, WrittenModel
from ands_symbolic.exact.conditions import Condition
from ands_symbolic.exact.enclosure import Enclosure, decimal_ball
from ands_symbolic.logic.status import Status
from ands_symbolic.runtime.errors import BadInput, Undecided


def claim(name):
    statement, _, step = name.partition("/")
    return next(s.claim for s in thesis().statements[statement].proof if s.name == step)


def changed(name, **changes):
    return replace(claim(name), **changes)


FLOWS = claim("approximation/flows")
SET = claim("example-7/set")

FALSE = {
    "a-subscripted-variable": HasDerivative("x₁^2", "x₁", 1, "0"),
    "a-negative-order": HasDerivative("x^2", "x", -1, "x^2"),
    "premises-that-contradict": Holds("x > 1", given="x > 0, x < 0"),
    "a-letter-with-two-values": Holds("a > 0", at="a = -1, a = 1"),
    "defined-only-off-0": Holds("x/x = 1"),
    "log-of-a-negative": Holds("log(x) - log(x) = 0", given="x != 0"),
    "field-with-a-hole": HasField(WrittenModel("0, 0"), ("-u^2/u",)),
    "only-for-tau-1": HasField(WrittenModel("0, 0", tau="tau"), ("-u",)),
    "premise-dropped": changed("erratum-7/one-inflection", given="u != 0"),
    "not-that-small": changed("erratum-6/bounded", claim="(x^2 - 1)(x^2 - 4)/(1 + x^4) < 4"),
    "printed-tolerance": changed("erratum-3/excluded", claim="delta > L*epsilon/exp(L*T - 1)"),
    "corner": HasDerivative("sqrt(x^2)^2 + sqrt(x^2)", "x", 1, "2x + 1"),
    "wrong-function": changed("erratum-7/curvature", function="w*tanh(2u)"),
    "pole-on-the-way": BlowsUp(side="x^2", start="-1", clock="-1/x - 1", time="-1"),
    "equal-to-itself": SameSystem(EXAMPLE_3, EXAMPLE_3),
    "equal-for-one-value": SameSystem(
        WrittenModel("0, 0, a, 0", "0, 2; 0, 2"), WrittenModel("0, 0, 0, a", "0, 2; 0, 2")
    ),
    "other-system": changed(
        "example-3/conclusion", first=WrittenModel("1, 3, 1, 2", "1, 2; -1, 3", "tau")
    ),
    "other-map": changed("example-3/map", network=WrittenModel("1, 3, -1, 2", "2, 1; -1, 3")),
    "reducible-somewhere": Irreducible(WrittenModel("0, 0, w", "1, 1")),
    "reducible-at-1-only": Irreducible(WrittenModel("0, 0, w - 1", "1, 1"), holds=False),
    "set-too-small": replace(SET, conditions=(*SET.conditions, Comparison("a10", "!=", "0"))),
    "set-misses-one-line": replace(
        SET, conditions=(*SET.conditions, Comparison("a10, a11", "!=", "7, 9"))
    ),
    "one-equilibrium": EquilibriumCount(network=WrittenModel("0, 1/2"), count=3, stable=2),
    "a-system-for-w-0": changed("example-2/no-system", started=Started("0, 0, w; 0, 0, 0", "1")),
    "commutes-for-two": changed("erratum-5/counterexample", r=2),
    "as-printed-is-a-system": changed(
        "example-2/no-system", started=claim("erratum-2/counterexample").started
    ),
    "leaves-the-flat-part": changed(
        "erratum-8/flat", started=Started("0, 0, 1; 0, 0, 0", "1"), curve="x1*exp(-t), exp(-t)"
    ),
    "stays-on-the-graph": changed(
        "erratum-8/flat", started=Started("0, 0, 1; 0, 0, 0", "0"), curve="x1*exp(-t), 0"
    ),
    "rank-too-low": changed("erratum-8/flat", started=Started("0, 0, 0; 0, 0, 0", "-1")),
    "lipschitz-too-small": changed("erratum-3/counterexample", L="0.99"),
    "close-going-forward": changed("erratum-3/counterexample", time="1"),
    "wrong-curve": changed("erratum-3/counterexample", curves=("0", "1 - exp(-t)")),
    "tau-1-meets-the-bound": changed(
        "erratum-4/counterexample", network=WrittenModel("1, 0"), iterates=("-2t", "t^2 - 2t")
    ),
    "on-a-diagonal": changed("example-11/points-9-to-12", starts=("2.5, 1.5", "2.5, -2.5")),
    "no-start": changed("example-11/points-9-to-12", starts=()),
    "error-too-small": replace(FLOWS, error="0.05"),
    "box-too-wide": replace(FLOWS, box=("-4", "4")),
    "time-too-long": replace(FLOWS, time=("-1/2", "1/2")),
    "other-network": replace(FLOWS, network=replace(FLOWS.network, tau="1.1")),
    "false-hint": replace(FLOWS, hints=replace(FLOWS.hints, field_error="0.01")),
}


def status(claim):
    """As the kernel reads a check that raises."""
    try:
        return claim.check().status
    except BadInput:
        return Status.REJECTED
    except Undecided:
        return Status.UNDECIDED


@pytest.mark.parametrize("name", FALSE)
def test_a_claim_that_is_nearly_true_is_rejected(name):
    assert status(FALSE[name]) == Status.REJECTED


@pytest.mark.parametrize(
    ("decimal", "near", "far"), [("2e-9", "2.4e-9", "2.6e-9"), ("1.5e3", "1549", "1551")]
)
def test_digits_with_an_exponent_mean_what_they_say(decimal, near, far):
    near, far = ([Enclosure.of(decimal_ball(x))] for x in (near, far))
    audit.confirm_digits(near, decimal, "x")
    with pytest.raises(Rejected):
        audit.confirm_digits(far, decimal, "x")


def test_a_clock_without_a_limit_decides_nothing():
    assert status(BlowsUp(side="x", start="1", clock="log(x)", time="0")) == Status.UNDECIDED


def test_finding_no_crossing_decides_nothing():
    assert status(changed("example-1/crossing", start="0, 1")) == Status.UNDECIDED


def test_a_certificate_that_the_checker_refuses_fails_the_claim(monkeypatch):
    def check_damaged(certificate, timeout):
        return certificates.check(certificate | {"verdict": "refuted"})

    monkeypatch.setattr(audit, "check", check_damaged)
    for name in ("example-3/matrix", "example-3/conclusion", "example-12/dimensions"):
        assert status(claim(name)) == Status.REJECTED


def test_weights_that_are_tied_are_not_all_weights():
    tied = replace(SET, network=WrittenModel("w12, w11, w12", "a10, a11", "tau"))
    assert status(tied) == Status.INSTANCE


@pytest.mark.parametrize("weight", [-20, -5, 0, 2, 7, 8, 20, 21])
def test_the_count_of_zeros_agrees_with_sampling(weight):
    values = [weight * mpmath.sin(u) - u for u in mpmath.linspace(-22, 22.01, 1000)]
    count = sum(a * b < 0 for a, b in itertools.pairwise(values))
    assert status(SineEquilibria(weight=weight, count=count)) == Status.INSTANCE
    assert status(SineEquilibria(weight=weight, count=count + 2)) == Status.REJECTED


def test_a_degenerate_zero_is_not_counted():
    assert status(SineEquilibria(weight=1, count=1)) == Status.UNDECIDED


def test_the_time_of_the_blow_up_agrees_with_quadrature():
    assert claim("erratum-6/counterexample").time == "log(5/4)/12"
    time = mpmath.quad(lambda x: 1 / ((x**2 - 1) * (x**2 - 4)), [3, 10, mpmath.inf])
    assert abs(time - mpmath.log(1.25) / 12) < 1e-12


def test_the_formula_of_example_11_agrees_with_identify():
    zero = claim("example-11/dynamics").network.model()
    for p, q in itertools.product(range(-2, 3), repeat=2):
        printed = 1 if p == q == 0 else 3 if p * q and abs(p) != abs(q) else 2
        assert identify(zero, [[p, q]]).dimension == printed


@pytest.mark.parametrize("relation", ["<", "<=", ">", ">=", "="])
def test_an_order_is_not_checked_as_a_difference(relation):
    conditions = (Comparison("w12", relation, "0"), *SET.conditions[1:])
    outcome = replace(SET, conditions=conditions).check()
    assert outcome.status == Status.REJECTED and "irreducible point at" in outcome.detail


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        (("w12^2", ">", "0"), Status.LISTED_SIZES),
        (("0", "<", "w12^2"), Status.LISTED_SIZES),
        (("w12^2", "<", "0"), Status.REJECTED),
        (("w12^2", ">=", "0"), Status.REJECTED),
        (("0", "<=", "w12^2"), Status.REJECTED),
        (("w12, 1", ">", "0, 0"), Status.REJECTED),
    ],
)
def test_orders_are_decided(sides, expected):
    assert status(replace(SET, conditions=(Comparison(*sides), *SET.conditions[1:]))) == expected


def test_an_unknown_relation_is_refused():
    with pytest.raises(BadInput, match="not '=='"):
        Comparison("w12", "==", "0")
    with pytest.raises(ValueError, match="not '<'"):
        Condition(0, "<")


def test_a_claim_cannot_hold_code_or_a_value_of_another_type():
    class Shown(Comparison):
        def clauses(self, scope):
            return SET.conditions[0].clauses(scope)

    forged = replace(SET, conditions=(Shown("w12", "=", "0"), *SET.conditions[1:]))
    assert "must be of type Comparison" in forged.check().detail
    assert status(Irreducible(WrittenModel("0, 0, 1", "1, 2"), holds="no")) == Status.REJECTED
