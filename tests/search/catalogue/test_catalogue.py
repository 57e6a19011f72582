import json
import pickle

import pytest
from hypothesis import strategies as st
from oracles import search as oracle
from oracles.command import ROOT

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    Symmetry,
    counterexample,
    equilibria,
    equivalent,
    falsify,
    identify,
    independent,
    minimal,
    minimal_models,
    nds,
    reduce,
    symmetries,
)
from ands_symbolic.algebra.group import elements, order
from ands_symbolic.algebra.operations import applicable, apply
from ands_symbolic.algebra.ordering import in_search_set
from ands_symbolic.exact.linear import rank
from ands_symbolic.exact.real import ZERO
from ands_symbolic.formats.matrices import from_json
from ands_symbolic.model.verdict import Verdict
from ands_symbolic.search import strategies as S
from ands_symbolic.search.catalogue import finding

NAMES = [claim.name for claim in counterexample()]
SAME_FIELD = {
    *(f"condition-{letter}" for letter in "abcd"),
    *(name for name in NAMES if name.startswith("search-set")),
    *("merge-once", "one-orbit", "commutative", "erratum-1", "erratum-5"),
    *("lemma-constant", "lemma-sign", "lemma-tanh"),
}
"""The entries whose models are all one A-NDS. In the others, two models are two A-NDSs."""


def assert_witness(found, n, r):
    assert found.status == "refuted"
    first, *others = models = list(found.models.values())
    assert (first.n, max(model.r for model in models)) == (n, r)
    for other in others:
        assert oracle.same_field(first, other, 60) == (found.claim.name in SAME_FIELD)
    written = json.loads(json.dumps(found.to_json()))["witness"]["models"]
    assert list(map(from_json, written.values())) == models


@pytest.mark.parametrize("claim", counterexample(), ids=NAMES)
def test_each_false_claim_is_refuted_at_its_least_size(claim):
    found = counterexample(claim.name)
    assert_witness(found, claim.visible, claim.hidden)
    assert claim.truth in repr(found) and found._repr_latex_()
    assert pickle.loads(pickle.dumps(found)).models == found.models


@pytest.mark.parametrize("name", NAMES)
def test_sizes_are_honoured(name):
    r = 1 if name == "erratum-5" else 3
    assert_witness(counterexample(name, visible=3, hidden=r, seed="Ada"), 3, r)


@pytest.mark.parametrize("name", ["condition-d", "lemma-constant", "lemma-sign", "one-trajectory"])
def test_each_student_gets_their_own(name):
    witnesses = [repr(counterexample(name, seed=seed)) for seed in (*range(12), 0)]
    assert len(set(witnesses)) == 12 and witnesses[0] == witnesses[-1]


def acted(models):
    return models.flatmap(lambda m: st.tuples(st.just(m), S.symmetries(m.r)))


def without_feedback(pair):
    n, w = pair.n, pair.network.w
    silent = tuple((ZERO,) * n + column[n:] for column in w[1 + n :])
    return Pair.of(pair.network.replace(w=w[: 1 + n] + silent), pair.h)


def reduces_fully(mu):
    while operations := applicable(mu):
        mu = apply(mu, operations[0])
    return minimal(mu)


def has_one_point_in_b(mu):
    return sum(map(in_search_set, minimal_models(mu))) == 1


def has_its_order(r):
    group = list(elements(r))
    commutative = all(g * h == h * g for g in group for h in group)
    return len(set(group)) == order(r) and commutative == (r < 2)


def flips_then_relabels(case):
    mu, gamma = case
    old = [k for k, place in enumerate(gamma.permutation, 1) if place in gamma.flips]
    return Symmetry(gamma.permutation)(Symmetry(range(1, mu.r + 1), old)(mu)) == gamma(mu)


def meets_the_criterion(case):
    found = identify(case[0], [case[1]])
    if found.dimension is None:
        return found
    return found.weights_determined == (found.dimension == found.size) == (not found.complement)


def keeps_the_field(case):
    return equivalent(case[0], case[1](case[0]))


def is_same_only_by_a_symmetry(case):
    mu, nu, change = case
    return (equivalent(mu, nu).status == "proved") == (change in symmetries(mu))


def unbiased(mu):
    return mu.replace(w=((ZERO,) * mu.n, *mu.w[1:]), a=tuple((ZERO, *a[1:]) for a in mu.a))


def scales_the_eigenvalues(case):
    mu, nu, change = case
    return (change.s * mu.L).charpoly().all_coeffs() == nu.L.charpoly().all_coeffs()


def keeps_the_portrait(case):
    first, second = (sorted(e.unstable for e in equilibria(mu).equilibria) for mu in case[:2])
    return first == second


def is_finite_if_rows_span(mu):
    rows = [a[1:] for a, w in zip(mu.arguments, mu.w[1:], strict=True) if any(w)]
    return rank(rows) < mu.n or symmetries(mu).is_finite


CORES = S.irreducible_representations((1, 2), (1, 2), activation=S.ACTIVATIONS)
ANY = S.representations((1, 2), (0, 3), weights=st.integers(-1, 1))
TRUTHS = {
    ("equation-bias", "equation-visible", "equation-hidden", "nds-in-m"): (nds, S.member_pairs()),
    ("constant-h",): (nds, S.pairs(h=S.MAPS).map(without_feedback)),
    ("free-action",): (
        lambda t: (t[1](t[0]) == t[0]) == (t[1] == Symmetry.identity(t[0].r)),
        acted(CORES),
    ),
    ("commutative", "erratum-5"): (has_its_order, st.integers(0, 3)),
    ("erratum-1",): (flips_then_relabels, acted(CORES)),
    ("logistic-flip", "flip-without-bias", "visible-swap"): (keeps_the_field, acted(CORES)),
    ("one-orbit",): (
        lambda t: t[0] in list(minimal_models(t[1])),
        CORES.flatmap(lambda mu: st.tuples(st.just(mu), S.padded(mu))),
    ),
    tuple(f"condition-{letter}" for letter in "abcd"): (
        lambda mu: (not applicable(mu)) == (reduce(mu).model.r == mu.r),
        ANY,
    ),
    ("merge-once",): (reduces_fully, S.reducible_representations((1, 2))),
    ("merge-with-bias",): (
        lambda mu: reduce(mu).model.r == 0,
        S.reducible_representations((1, 2), 0, "visible"),
    ),
    ("search-set-signs", "search-set-order", "search-set-irreducible"): (has_one_point_in_b, ANY),
    ("lemma-constant", "lemma-sign", "lemma-affine", "lemma-tanh"): (
        lambda mu: independent(mu.arguments),
        CORES,
    ),
    ("other-coordinates",): (
        is_same_only_by_a_symmetry,
        S.changed_representations((1, 2), (0, 1), "coordinates", weights=st.integers(-1, 1)),
    ),
    ("mirror",): (lambda mu: equivalent(mu, mu.transformed(-1)), ANY.map(unbiased)),
    ("time-as-coordinates",): (scales_the_eigenvalues, S.changed_representations(linear="matrix")),
    ("same-loops", "same-couplings"): (
        lambda case: equivalent(*case[:2], up_to="coordinates"),
        S.changed_representations((1, 2), (0, 2), "coordinates"),
    ),
    ("same-portrait",): (
        keeps_the_portrait,
        S.changed_representations(1, 0, weights=st.sampled_from([2, -3, 5]), linear="one"),
    ),
    ("finitely-many-symmetries",): (is_finite_if_rows_span, CORES),
    ("one-trajectory", "moving-trajectory", "erratum-9"): (
        meets_the_criterion,
        st.tuples(S.representations(2, (0, 1), weights=st.integers(-1, 1)), S.points(2)),
    ),
}


def test_the_manual_lists_each_claim():
    manual = (ROOT / "docs/counterexamples.md").read_text()
    assert [c.name for c in counterexample() if f"| `{c.name}` | {c.claim} |" not in manual] == []


def test_each_entry_has_its_truth_tested():
    assert sorted(name for names in TRUTHS for name in names) == sorted(NAMES)


@pytest.mark.parametrize("names", TRUTHS, ids=lambda names: names[0])
def test_the_true_statement_beside_it_is_not_refuted(names):
    found = falsify(*TRUTHS[names], tries=20)
    assert (found.status, found.undecided) == ("unknown", 0) and found.tries >= 4


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("condition-a", Representation([[0, 0, 1]], [[1, 1]])),
        ("condition-a", Representation([[0, 0, 0]], [[1, 0]])),
        ("equation-bias", Pair([[0, 0, 0], [1, 0, 0]], [[0, 1]])),
        ("equation-bias", Pair([[0, 0, 1], [0, 1, 2]], [[0, 2]])),
        ("constant-h", Pair([[0, 0, 1], [0, 0, 5]], [[0, 0]])),
        ("nds-in-m", Pair([[0, 0, 1], [0, 0, 2]], [[0, 2]])),
        ("nds-in-m", Pair([[0, 0, 0], [1, 0, 0]], [[0, 1]])),
        ("free-action", (Representation([[0, 0, 1]], [[1, 1]]), Symmetry([1], [1]))),
        ("flip-without-bias", Representation([[0, 0, 1]], [[0, 2]])),
        ("one-trajectory", (Representation([[0, 2]]), (ZERO + 1,))),
        ("moving-trajectory", (Representation([[0, 0, 0], [0, 0, 0]]), (ZERO, ZERO))),
    ],
)
def test_a_case_that_misses_a_hypothesis_or_meets_the_conclusion_is_no_witness(name, case):
    assert finding.ENTRIES[name].refute(case) is None


def test_a_witness_that_the_checker_rejects_is_not_given(monkeypatch):
    monkeypatch.setattr(
        finding, "check", lambda _, timeout: Verdict(status="refuted", reason="forged")
    )
    found = counterexample("condition-a")
    assert (found.status, found.models) == ("unknown", {}) and "forged" in found.reason


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("condition-d", {"hidden": 1}, "no counterexample with hidden = 1, since .*use 2 or more"),
        ("visible-swap", {"visible": 1}, "no counterexample with visible = 1"),
        ("erratum-5", {"hidden": 2}, "true from r = 2; use 1$"),
        ("condition-a", {"visible": 0}, "from 1 to 10"),
        ("condition-a", {"hidden": 10**6}, "from 0 to 20"),
        ("conditon-a", {}, "did you mean condition-a"),
        (None, {"seed": 1}, "need a claim"),
    ],
)
def test_impossible_requests_are_refused(name, options, message):
    with pytest.raises(BadInput, match=message):
        counterexample(name, **options)
