"""Steps of the thesis against an independent method, and against claims that are nearly true."""

import itertools
from dataclasses import replace

import mpmath
import pytest

from ands_symbolic import identify
from ands_symbolic.checker import certificates
from ands_symbolic.claims import audit
from ands_symbolic.claims.stated import Stated
from ands_symbolic.claims.subjects import Started, WrittenModel, WrittenSystem
from ands_symbolic.logic.status import Status
from ands_symbolic.proofs.printed import EXAMPLE_3
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.runtime.errors import BadInput, Undecided


def claim(name):
    statement, _, step = name.partition("/")
    return next(s.claim for s in thesis().statements[statement].proof if s.name == step)


def reworded(name, old, new):
    assert old in claim(name).claim
    return replace(claim(name), claim=claim(name).claim.replace(old, new))


def about(name, *subjects):
    return replace(claim(name), about=subjects)


FLOWS = claim("approximation/flows")

FALSE = {
    "only-for-tau-1": Stated("field(mu, u) == -u", (WrittenModel("0, 0", tau="tau"),)),
    "premise-dropped": reworded("erratum-7/one-inflection", "w != 0,", "w,"),
    "not-that-small": reworded("erratum-6/bounded", "< 5", "< 4"),
    "printed-tolerance": reworded("erratum-3/excluded", "(exp(L*T) - 1)", "exp(L*T - 1)"),
    "wrong-function": reworded("erratum-7/curvature", "w*tanh(u) + b", "w*tanh(2u) + b"),
    "equal-to-itself": about(
        "example-3/conclusion", EXAMPLE_3, replace(EXAMPLE_3, name="mu_tilde")
    ),
    "equal-for-one-value": about(
        "erratum-9/same-system",
        WrittenModel("0, 0, a, 0", "0, 2; 0, 2"),
        WrittenModel("0, 0, 0, a", "0, 2; 0, 2", name="nu"),
    ),
    "other-map": about("example-3/map", WrittenModel("1, 3, -1, 2", "2, 1; -1, 3")),
    "reducible-somewhere": about("example-10/irreducible", WrittenModel("0, 0, w", "1, 1")),
    "reducible-at-1-only": about("example-9/reducible", WrittenModel("0, 0, w - 1", "1, 1")),
    "set-too-small": reworded("example-7/set", "w12 != 0", "w12 != 0 and a10 != 0"),
    "set-misses-one-line": reworded("example-7/set", "{(0, 1),", "{(7, 9), (0, 1),"),
    "one-equilibrium": about("equilibria/three", WrittenModel("0, 1/2")),
    "a-system-for-w-0": about("example-2/no-system", Started("0, 0, w; 0, 0, 0", "1")),
    "commutes-for-two": replace(
        reworded("erratum-5/counterexample", "group(1)", "group(2)"),
        about=claim("erratum-5/repair").about,
    ),
    "as-printed-is-a-system": about(
        "example-2/no-system", *claim("erratum-2/counterexample").about
    ),
    "leaves-the-flat-part": replace(
        reworded("erratum-8/flat", "u2=-exp", "u2=exp"), about=(Started("0, 0, 1; 0, 0, 0", "1"),)
    ),
    "rank-too-low": about("erratum-8/flat", Started("0, 0, 0; 0, 0, 0", "-1")),
    "visible-unit-heard": about("erratum-8/flat", Started("0, 1, 1; 0, 0, 0", "-1")),
    "another-target": about(
        "erratum-3/counterexample", WrittenModel("0.9, 0"), WrittenSystem("-2u")
    ),
    "another-bias": about("erratum-4/counterexample", WrittenModel("1/2, 0", tau="1/4")),
    "lipschitz-too-small": reworded("erratum-3/counterexample", "L=1", "L=0.99"),
    "close-going-forward": reworded("erratum-3/counterexample", "-T", "T"),
    "wrong-curve": reworded("erratum-3/counterexample", "v=0.9*", "v=1*"),
    "on-a-diagonal": reworded("example-11/points-9-to-12", "(1, -2.5)", "(2.5, -2.5)"),
    "a-model-left-out": reworded("example-9/set", "{nu1, nu2}", "{nu1}"),
    "two-models-of-one-name": about("example-3/map", EXAMPLE_3, EXAMPLE_3),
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


def test_finding_no_crossing_decides_nothing():
    assert status(reworded("example-1/crossing", "(1/10, -1/20)", "(0, 1)")) == Status.UNDECIDED


def test_a_certificate_that_the_checker_refuses_fails_the_claim(monkeypatch):
    def check_damaged(certificate, timeout):
        return certificates.check(certificate | {"verdict": "refuted"})

    monkeypatch.setattr(audit, "check", check_damaged)
    for name in ("example-3/matrix", "example-3/conclusion", "example-12/dimensions"):
        assert status(claim(name)) == Status.REJECTED


def test_weights_that_are_tied_or_fixed_are_not_all_weights():
    assert status(about("example-7/set", WrittenModel("w12, w11, w12", "a10, a11", "tau"))) == (
        Status.INSTANCE
    )
    fixed = Stated("let(w12=0, not minimal(mu))", claim("example-7/set").about)
    assert status(fixed) == Status.INSTANCE


@pytest.mark.parametrize("weight", [-20, -5, 0, 2, 7, 8, 20, 21])
def test_the_count_of_zeros_agrees_with_sampling(weight):
    values = [weight * mpmath.sin(u) - u for u in mpmath.linspace(-22, 22.01, 1000)]
    count = sum(a * b < 0 for a, b in itertools.pairwise(values))
    system = (WrittenSystem(f"-u + ({weight})*sin(u)"),)
    assert status(Stated(f"count(equilibria(S)) == {count}", system)) == Status.INSTANCE
    assert status(Stated(f"count(equilibria(S)) == {count + 2}", system)) == Status.REJECTED


def test_the_time_of_the_blow_up_agrees_with_quadrature():
    assert "limit(t, x) == log(5/4)/12" in claim("erratum-6/clock").claim
    time = mpmath.quad(lambda x: 1 / ((x**2 - 1) * (x**2 - 4)), [3, 10, mpmath.inf])
    assert abs(time - mpmath.log(1.25) / 12) < 1e-12


def test_the_formula_of_example_11_agrees_with_identify():
    zero = claim("example-11/dynamics").about[0].model()
    for p, q in itertools.product(range(-2, 3), repeat=2):
        printed = 1 if p == q == 0 else 3 if p * q and abs(p) != abs(q) else 2
        assert identify(zero, [[p, q]]).dimension == printed


@pytest.mark.parametrize("relation", ["<", "<=", ">", ">=", "=="])
def test_an_order_is_not_checked_as_a_difference(relation):
    outcome = reworded("example-7/set", "w12 != 0", f"w12 {relation} 0").check()
    assert outcome.status == Status.REJECTED and "w12 = " in outcome.detail


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("w12^2 > 0", Status.LISTED_SIZES),
        ("0 < w12^2", Status.LISTED_SIZES),
        ("w12^2 < 0", Status.REJECTED),
        ("w12^2 >= 0", Status.REJECTED),
        ("0 <= w12^2", Status.REJECTED),
        ("(w12, 1) > (0, 0)", Status.REJECTED),
    ],
)
def test_orders_are_decided(condition, expected):
    assert status(reworded("example-7/set", "w12 != 0", condition)) == expected


def test_a_claim_cannot_hold_code_or_a_value_of_another_type():
    class Other(WrittenModel):
        def model(self):
            return EXAMPLE_3.model()

    forged = about("example-10/irreducible", Other("0, 0, 0", "0, 1"))
    assert "must be of type WrittenModel" in forged.check().detail
