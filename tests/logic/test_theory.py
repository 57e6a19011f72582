"""What the proofs take for granted is consistent, and means what the package computes."""

import pytest
from oracles.logic import GENERAL, MEANINGS, explicit, trials, value
from oracles.special_samples import samples_for

from ands_symbolic.logic.deduction import deduction
from ands_symbolic.logic.obligations import theorem
from ands_symbolic.logic.reading import formula, variables
from ands_symbolic.logic.terms import forall, implies, sorts, symbols
from ands_symbolic.logic.vocabulary import REP, SYMBOLS, SYSTEM, TRANSFORMATION
from ands_symbolic.proofs.registry import thesis

FACTS = thesis().facts

# A few samples cannot stand for a continuum, a span or a topology.
BEYOND_SAMPLES = {
    "continuation", "completeness", "covering-spaces", "first-time", "orthogonal-to-span",
    "spanning", "sum-as-product", "lists-as-matrices",
    "lemma-3.5", "theorem-3.6", "prop-6.1", "cor-6.2", "prop-6.3", "cor-6.4",
    "unit-by-unit/onto", "prop-4.6/manifold", "theorem-4.7/manifolds", "theorem-4.7/dimensions",
}  # fmt: skip
ABOUT_NETWORKS = {"F", "Phi", "phi", "X", "member", "lift", "state", "tracks"}


def only_a_name(fact):
    """An explicit definition that the concrete world itself goes by, so cannot contradict."""
    found = explicit(fact)
    return found and found[0] not in MEANINGS and found[0][0] not in MEANINGS


@pytest.mark.parametrize(
    "name", [n for n, f in FACTS.items() if n not in BEYOND_SAMPLES and not only_a_name(f)]
)
def test_each_fact_is_true_of_concrete_objects(name):
    with samples_for(name):
        results = list(trials(FACTS[name].claim.term, 20))
    assert results
    assert all(results)


@pytest.mark.parametrize(
    "claim",
    [
        "forall(mu, irreducible(mu))",
        "forall(mu, nu, implies(irreducible(mu), irreducible(nu), ands(mu) == ands(nu), mu == nu))",
        "forall(S, l, x, total(S, x) == total(drop(S, l), x))",
        "forall(W, A, dynamical(phi(W, affine(A))))",
    ],
)
def test_the_concrete_world_refutes_falsehoods(claim):
    assert not all(trials(formula(claim), 20))


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("three-equilibria", """forall(c, B, t1, t2, t3, implies(-t1 / tau + c * tanh(t1) + B == 0,
            -t2 / tau + c * tanh(t2) + B == 0, -t3 / tau + c * tanh(t3) + B == 0,
            not t1 < t2 < t3))"""),
        ("open-set", """forall(mu, implies(not irreducible(mu), exists(epsilon,
            forall(nu, implies(near(mu, nu, epsilon), not irreducible(nu))))))"""),
        ("tanh-twin", """forall(mu, nu, D, y, implies(
            twin(mu, nu), X_logistic(D, mu, 2 * y) == X_tanh(D, nu, y)))"""),
        ("logistic-units", """forall(D, mu, nu, implies(irreducible(mu), irreducible(nu),
            forall(x, X_logistic(D, mu, x) == X_logistic(D, nu, x)), related(mu, nu)))"""),
    ],
    ids=["two-equilibria", "reducible-is-open", "same-linear-part", "flips-keep-the-bias"],
)  # fmt: skip
def test_the_special_samples_refute_near_misses(name, claim):
    with samples_for(name):
        assert not value(formula(claim), {})


def test_background_says_nothing_about_networks():
    background = [fact for fact in FACTS.values() if fact.kind == "background"]
    assert background
    for fact in background:
        term = fact.claim.term
        assert ABOUT_NETWORKS.isdisjoint(name for name, _ in symbols(term)), fact.name
        assert {REP, TRANSFORMATION, SYSTEM}.isdisjoint(sorts(term)), fact.name


def test_no_fact_ties_the_number_r_to_a_symbol_that_is_to_be_the_same_for_every_r():
    """Each fact that mentions the number is about a matrix with r rows or columns."""
    about_r = [fact for fact in FACTS.values() if ("r", ()) in symbols(fact.claim.term)]
    assert about_r
    for fact in about_r:
        assert any("r" in s.rows + s.columns for s in sorts(fact.claim.term)), fact.name


def test_no_contradiction_follows_from_all_the_facts_and_statements():
    everything = [fact.claim.term for fact in FACTS.values()]
    everything += [theorem(s, c) for s in GENERAL.values() for c in s.conclusions]
    assert not deduction(formula("False"), everything, 500_000).status.holds
    planted = formula("exists(mu, r(mu) == 2 and r(op1(mu, 1)) == 2)")
    assert deduction(formula("False"), [*everything, planted], 500_000).status.holds


def test_a_fact_explains_only_a_symbol_that_it_mentions():
    for fact in FACTS.values():
        assert fact.explains in {"", *(name for name, _ in symbols(fact.claim.term))}, fact.name


def test_every_fact_and_symbol_is_used():
    steps = [step for s in thesis().statements.values() for step in s.proof]
    unused = FACTS.keys() - {use.partition("[")[0] for step in steps for use in step.uses}
    # This says what a word in the citations means.
    assert unused == {"completeness"}
    claims = [
        x.claim.term for x in [*FACTS.values(), *(p for s in GENERAL.values() for p in s.proof)]
    ]
    assert {name for name, _ in SYMBOLS} <= {name for c in claims for name, _ in symbols(c)}


@pytest.mark.parametrize("name", [name for name, s in GENERAL.items() if s.hypotheses])
def test_the_hypotheses_can_be_met(name):
    statement = GENERAL[name]
    hypotheses = [h.claim.term for h in statement.hypotheses]
    met = forall(variables(statement.fixed), implies(hypotheses, formula("True")))
    with samples_for(name):
        assert list(trials(met, 1))


@pytest.mark.parametrize(
    ("name", "conclusion"),
    [
        pytest.param(name, c, id=f"{name}/{c.name}")
        for name, s in GENERAL.items()
        for c in s.conclusions
        if BEYOND_SAMPLES.isdisjoint([name, f"{name}/{c.name}"])
    ],
)
def test_each_conclusion_is_true_of_concrete_objects(name, conclusion):
    with samples_for(name):
        results = list(trials(theorem(GENERAL[name], conclusion), 8))
    assert results
    assert all(results)
