from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import search as oracle

from ands_symbolic import BadInput, Representation
from ands_symbolic.exact.decide import is_zero
from ands_symbolic.exact.real import Real
from ands_symbolic.search import strategies as S

EVERY_KIND = {"activation": S.ACTIVATIONS, "linear": S.LINEAR_PARTS}
few = settings(max_examples=10)


def broken_conditions(mu):
    """Section 4.3, read off the SymPy matrices."""
    n, rows = mu.n, mu.A.tolist()
    units = [[0] + [int(i == j) for j in range(n)] for i in range(n)]

    def alike(a, b):
        return a == b or a == [-x for x in b]

    broken = {
        "A": any(not any(mu.Wv[:, 1 + n + k]) for k in range(mu.r)),
        "B": any(not any(a[1:]) for a in rows),
        "C": any(alike(a, e) for a in rows for e in units),
        "D": any(alike(a, b) for a, b in combinations(rows, 2)),
    }
    return {name for name, fails in broken.items() if fails}


@given(S.representations(2, (1, 2), **EVERY_KIND))
def test_a_drawn_model_is_what_the_constructor_makes(mu):
    assert mu.n == 2 and 1 <= mu.r <= 2
    assert Representation(mu.Wv, mu.A, L=mu.L, activation=mu.activation) == mu


@given(S.irreducible_representations(r=(0, 4), weights=st.integers(-1, 1)))
def test_irreducible_models_satisfy_all_four_conditions(mu):
    assert not broken_conditions(mu)


@few
@given(S.irreducible_representations(1, 2, weights=S.hidden_zeros() | st.integers(1, 2)))
def test_hidden_zeros_do_not_pass_for_irreducible(mu):
    assert not any(is_zero(w[0]) for w in mu.outgoing)
    assert not any(is_zero(a[1]) for a in mu.a)
    assert not all(is_zero(x - y) for x, y in zip(*mu.a, strict=True))


@pytest.mark.parametrize(("kind", "condition"), list(zip(S.REDUNDANCIES, "ABCDD", strict=True)))
@few
@given(data=st.data())
def test_padding_keeps_the_field_and_breaks_its_condition(kind, condition, data):
    mu = data.draw(S.irreducible_representations((1, 2), (1, 2), **EVERY_KIND))
    larger = data.draw(S.padded(mu, kind))
    assert condition in broken_conditions(larger)
    assert oracle.same_field(mu, larger)


@few
@given(S.reducible_representations(kinds="split") | S.reducible_representations())
def test_reducible_models_break_a_condition(mu):
    assert broken_conditions(mu)


@few
@given(S.member_pairs(activation=S.ACTIVATIONS))
def test_members_keep_their_graph(pair):
    assert oracle.keeps_graph(pair)


@pytest.mark.parametrize(("block", "name"), list(zip(S.BLOCKS, ["w0h", "Whv", "Whh"], strict=True)))
@few
@given(data=st.data())
def test_nonmembers_break_the_chosen_equation_only(block, name, data):
    pair = data.draw(S.nonmember_pairs(blocks=block))
    assert {defect.equation[-3:] for defect in pair.defects()} == {name}


@pytest.mark.parametrize("h", S.MAPS)
@few
@given(data=st.data())
def test_pairs_have_the_chosen_map(h, data):
    pair = data.draw(S.pairs(2, 1, h))
    assert (pair.n, pair.r, pair.W.shape) == (2, 1, (3, 4))
    assert (pair.A is None) == (h == "quadratic")
    assert h != "constant" or not any(pair.A[:, 1:])


@given(S.hidden_zeros())
def test_hidden_zeros_are_hidden_and_zero(x):
    assert isinstance(x, Real) and is_zero(x)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: S.representations(0), "n must be a whole number from 1"),
        (lambda: S.representations(r=(3, 1)), "r must be"),
        (lambda: S.representations(r=1.5), "r must be"),
        (lambda: S.representations(activation="relu"), "one or more of tanh, logistic"),
        (lambda: S.representations(weights=[1, 2]), "weights must be a strategy"),
        (lambda: S.nonmember_pairs(r=0), "r must be a whole number from 1"),
        (lambda: S.padded(Representation([[0, 1]]), "split"), "no hidden unit to split"),
        (lambda: S.rationals(10**9), "from 1 to 100"),
    ],
)
def test_impossible_requests_are_refused(make, message):
    with pytest.raises(BadInput, match=message):
        make()
