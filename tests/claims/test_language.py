"""The language of claims: what it proves, what it refutes, and what it must leave unknown."""

import re
from pathlib import Path

import pytest
import sympy

from ands_symbolic import BadInput, Pair, Representation, check, decide, loads
from ands_symbolic.claims import table
from ands_symbolic.claims.syntax import MAX_DEPTH, MAX_LENGTH
from ands_symbolic.claims.values import CLAIM, MODEL, QuestionRow
from ands_symbolic.runtime.budget import spend

MODELS = {
    "mu": loads("x' = -x + tanh(2x) - tanh(-2x)"),
    "nu": loads("x' = -x + 2 tanh(2x)"),
    "p": loads("x' = -x + w*tanh(2x)"),
    "q": loads("x' = -x + (2 - w)*tanh(2x)"),
    "positive": loads("x' = -x + w*tanh(2x)").assuming("w > 0"),
    "negative": loads("x' = -x + w*tanh(2x)").assuming("w < 0"),
    "decay": loads("x' = -x"),
    "line": loads("x' = y - x\ny' = x - y"),  # no list of its equilibria is complete
    "centre": loads("x' = y\ny' = -x"),
    "ring": Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5),
    "pair": Pair([[0, 0, "w"], [0, 0, 0]], h=[1]),
}

PROVED = """
equivalent(mu, nu) and not minimal(mu)
count(equilibria(nu)) = 3 ∧ count(stable(equilibria(nu))) ≥ 2 ∧ ¬(1 ≠ 1)
count(equilibria(nu, box=(1, 3))) == count(source(equilibria(nu))) == 1
exists(e in equilibria(nu), stable(e), point(e) ≈ -1.9987)
forall(e in equilibria(nu), hyperbolic(e) and unstable_directions(e) <= 1)
count(equilibria(line, box=(-1, 1))) >= 0
count(equilibria(line, box=(-1, 1))) == 1 or 1 < 2
implies(1 > 2, count(equilibria(line, box=(-1, 1))) == 7)
iff(minimal(p), w != 0)
iff(equivalent(p, q), w == 1)
minimal(p) or minimal(q)
minimal(positive)
exists(w, not minimal(p))
not forall(w, minimal(p))
forall(w > 0, minimal(p))
forall(w in {1, 2, 3}, count(equilibria(p)) == 3)
forall(w == 1/4, count(equilibria(p)) == 1)
exists(100 < w < 101, count(equilibria(p)) == 3)
let(w=2, p == nu and p != mu)
forall(a, exists(b > a, b < a + 2))
forall(a > 0, forall(b, a + b^2 > 0))
exists(a, forall(b, a*b == 0))
forall(a, implies(a != 0, a/a == 1))
forall(0 <= a <= 1, exp(a) < 2.72 and tanh(a) + exp(-a) < 1.14)
forall(a, iff(independent(a*x, x), a not in {0, 1, -1}))
flow(decay, 1, 1) ~= 0.3679 and 0.3678 < flow(decay, 1, 1) < 0.3679
flow(decay, 1, 1) > exp(-1) - 1e-30
flow(decay, 1, 30) ≈ 9.36e-14
abs(flow(nu, 1, 1) - flow(mu, 1, 1)) < 1e-9
forall(a, flow(decay, 1, 1) < a^2 + 1)
forall(e in equilibria(nu), abs(field(nu, point(e))) < 1e-12)  # a remark
abs(flow(centre, (3, 4), 1)) ≈ 5.000
pi ≈ 3.14 and 0.25 ≈ 0.2 and 0.25 ≈ 0.3 and 2.4e-9 ≈ 2e-9 and 1549 ≈ 1.5e3
0.1 + 0.2 == 0.3 and tanh(tanh(201) - tanh(200)) > 0
exists(c in cycles(ring, (1, 0, 0)), stable(c) and period(c) ≈ 16.29)
dim_V(ring, (1, -1, 1)) == 2 and identify(ring, (1, -1, 1), (1, 0, 0))
within(mu, nu, (-1, 1), 0.1)
reach(nu, (0.1, 1), 1, avoid="x > 2", end_in="x > 0")
nu in minimal_models(mu) and mu not in orbit(nu) and count(orbit(nu)) == 2
hidden_units(reduce(mu)) == 1 and Wv(nu)[1][3] == 2 and A(nu) == (0, 2)
nu == network((0, 0, 2), A=(0, 2)) and count({mu, nu, nu}) == 2 == count({1, 2/2, 2})
count(group(10)) == 3715891200 and rank([[1, 2], [2, 4]]) == 1
forall(a, let(f=a^3, g=2f, derivative(g, a) == 6a^2 and value(g, a, 2) == 16))
derivative(field(p, x), w) == tanh(2x)
forall(m in networks(n=1, r=2), equivalent(m, apply(compose(theta(1), sigma(1, 2)), m)))
"""

REFUTED = """
not minimal(p)
minimal(p)
minimal(p) and minimal(q)
equivalent(p, q)
not equivalent(p, q)
not nds(pair)
exists(w > 0, not minimal(p))
exists(w, not minimal(positive))
iff(minimal(p), w > 0)
forall(w > 0, count(equilibria(p)) == 3)
count(equilibria(line, box=(-1, 1))) == 1 and 2 < 1
forall(e in equilibria(nu), stable(e))
exists(e in equilibria(nu), saddle(e))
forall(a, exists(b, a*b == 1))
forall(a, a^2 != 2)
forall(0 <= a <= 1, exp(a) < 2.718)
forall(a, let(f=a^2, derivative(f, a) == 0))
forall(0 < t < 1, flow(nu, 1, t) > 1.1)
count(minimal_models(p)) == 2
abs(flow(centre, (3, 4), 1)) < 4.999999
pi ≈ 3.15
pi ≈ 3.140
2.6e-9 ≈ 2e-9
1551 ≈ 1.5e3
flow(decay, 1, 30) ≈ 9.35e-14
mu == nu
reach(nu, (0.1, 1), 5, avoid="x > 1.5")
count(cycles(ring, (1, 0, 0))) == 0
"""

UNKNOWN = """
count(equilibria(line, box=(-1, 1))) <= 5000
count(equilibria(line, box=(-1, 1))) == 5000
not count(equilibria(line, box=(-1, 1))) == 5000
forall(e in equilibria(line, box=(-1, 1)), stable(e))
count(stable(equilibria(centre))) == 0
count(stable(equilibria(centre))) == 1
count(cycles(nu, 1)) == 0
exists(c in cycles(nu, 1), stable(c))
forall(c in cycles(ring, (1, 0, 0)), stable(c))
period(cycle(nu, 1)) > 0
flow(decay, 1, 1) == exp(-1)
flow(decay, 1, 1) != exp(-1)
forall(w > 1, count(equilibria(p)) == 3)
forall(a, a/a == 1)
9^9^9 > 0
hidden_units(reduce(p)) <= 1
forall(a != 0, log(a) - log(a) == 0)
forall(-1 <= a <= 1, a/a > 0)
forall(a >= 0, derivative(sqrt(a)^2, a) == 1)
forall(a > 1, limit(log(a), a) == 0)
forall(a, limit(sqrt(-a)^2/a, a) == -1)
forall(a, minimal(network((0, 0, 1), A=(0, 2), tau=a)))
"""


def _seconds(status, claim):
    """The search on the line never ends by itself."""
    return 60 if "line" not in claim else 0.3 if status == "unknown" else 3


@pytest.mark.parametrize(
    ("status", "claim"),
    [
        (status, claim)
        for status, claims in {"proved": PROVED, "refuted": REFUTED, "unknown": UNKNOWN}.items()
        for claim in claims.strip().splitlines()
    ],
)
@pytest.mark.counted_time(0.001)
def test_the_status(status, claim):
    answer = decide(claim, MODELS, timeout=_seconds(status, claim))
    assert answer.status == status, answer.reason
    assert answer.to_json()["verdict"] == status and answer.latex()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("", "column 1: the expression ends too soon"),
        ("minimal(mu2)", "column 9: mu2 is not defined; did you mean mu?"),
        ("1 < 2 or minimall(mu)", "column 10: there is no question minimall; did you mean minimal"),
        ("1 < 2 and\n  minimal(3)", "line 2, column 11: minimal(model) needs a model"),
        ("equivalent(mu)", "other is missing"),
        ("minimal(mu, nu)", "column 13: this argument has no place"),
        ("count(equilibria(nu))", "compare it with something"),
        ("minimal(mu) == minimal(nu)", "write iff"),
        ("minimal(mu) implies minimal(nu)", "column 13: unexpected 'implies'; write implies("),
        ("minimal(mu) & minimal(nu)", "write and"),
        ("minimal(mu", "column 8: this bracket is never closed"),
        ("pi < 3,15", "write decimals with a point"),
        ("1.5 × 10-3 > 0", "may have lost a raised exponent"),
        ("flow(nu, 1, 10 s) > 0", "s may be a unit"),
        ("1/2 w > 0", "ambiguous"),
        ("pi ≈ 22/7", "column 6: ≈ speaks of printed digits"),
        ("1 != 2 != 1", "write each apart"),
        ("sin(1) < 1", "sin may stand in a model"),
        ("1/0 > 0", "column 3: division by zero"),
        ("(1, 2) == (1, 2, 3)", "one side has 2 entries"),
        ("(1, 2) < (2, 3)", "tuples have no order"),
        ("(1, 2)[0] == 1", "numbered from 1 to 2"),
        ("flow(nu, (1, 2), 1) > 0", "column 1: "),
        ("implies(w = 1, minimal(p))", "to compare, write =="),
        ("minimal(p) or exists(w, w > 0)", "w is bound here"),
        ("exists(a, b > 0, a*b < 0)", "may be for a too"),
        ("exists(a, b in {1, 2}, a + b == 7)", "may be for a too"),
        ("exists(0 < a, b < 1, a > 1)", "may be for a too"),
        ("forall(a, exists(a, a > 0))", "a has a meaning already"),
        ("let(W=1, minimal(p))", "nothing here has that name"),
        ("forall(a > 0, a < 0, 1 == 2)", "no values of a satisfy"),
        ("minimal(positive) and minimal(negative)", "no values of w satisfy"),
        ("let(w=-1, minimal(positive))", "break the condition"),
        ("forall(y, let(a=y, independent(a*x)))", "y is a variable here"),
        ("forall(a, b in {a, 2a}, derivative(b, a) == 0)", "depends on this letter"),
        ("__import__('os').system('true')", "column 1: unexpected"),
        ("(" * (MAX_DEPTH + 1) + "1 > 0" + ")" * (MAX_DEPTH + 1), "nested more than"),
        ("not " * 4000 + "1 > 0", "nested more than"),
        ("1 > 0 and " * MAX_LENGTH, "20,000 characters"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_place(claim, message):
    with pytest.raises(BadInput, match=r"^line \d+, column \d+: ") as caught:
        decide(claim, MODELS)
    assert message in str(caught.value)


def test_the_deepest_claim_is_decided():
    claim = "a1 >= a1"
    for k in range(MAX_DEPTH, 0, -1):
        claim = f"forall(a{k} in {{1}}, {claim})" if k < MAX_DEPTH else claim
    assert decide(claim).status == "proved"


def test_a_refutation_gives_exact_values_and_certificates_at_them():
    answer = decide("minimal(p) and minimal(q) or w == 0", MODELS)
    assert answer.witness == {"w": sympy.Integer(2)} and answer.to_json()["witness"] == {"w": "2"}
    [certificate] = answer.certificates()
    assert certificate["verdict"] == "refuted" and check(certificate).status == "proved"


def test_only_the_questions_that_decided_are_kept():
    assert len(decide("equivalent(mu, nu) and not minimal(mu)", MODELS).certificates()) == 2
    [kept] = decide("minimal(mu) or equivalent(mu, nu)", MODELS).certificates()
    assert kept["kind"] == "equiv"


def test_what_a_model_assumes_is_shown():
    assert decide("minimal(positive)", MODELS).to_json()["assumptions"] == ["w > 0"]


@pytest.mark.counted_time(0.001)
def test_a_question_is_one_row_and_a_slow_one_hides_no_other(monkeypatch):
    def endless(model):
        while True:
            spend()

    monkeypatch.setattr("ands_symbolic.claims.reading.QUESTIONS", [
        *table.QUESTIONS, QuestionRow("endless", {"model": MODEL}, CLAIM, endless),
    ])  # fmt: skip
    assert decide("endless(mu) or 1 < 2", MODELS, timeout=1).status == "proved"
    answer = decide("endless(mu) and 1 < 2", MODELS, timeout=0.2)
    assert answer.status == "unknown" and "time limit" in answer.reason


def test_the_manual_lists_every_question():
    manual = (Path(__file__).parents[2] / "docs/claims.md").read_text(encoding="utf-8")
    assert {row.name for row in table.QUESTIONS} <= set(re.findall(r"(\w+)\(", manual))


def test_an_entry_of_a_phrase_is_not_shown_as_an_entry_of_its_last_word():
    found = decide("flow(m, 0, 10)[1] < 1", models={"m": loads("x' = -x")})
    assert "(the state of m from 0 at time 10)[1]" in str(found)
