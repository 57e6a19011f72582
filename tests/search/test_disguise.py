import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import search as oracle

from ands_symbolic import BadInput, Pair, Representation, disguise, equivalent, loads
from ands_symbolic.search import strategies as S

MU = Representation([[1, 3, -1, 2]], [[1, 2], [-1, 3]])
PLAIN = {"shuffle": False, "flip": False}


@settings(max_examples=25)
@given(
    S.representations(activation=S.ACTIVATIONS, linear=S.LINEAR_PARTS), st.integers(), st.booleans()
)
def test_a_disguise_keeps_the_field(mu, seed, rational):
    other = disguise(mu, seed=seed, rational=rational)
    assert other.r == mu.r + 5 + (mu.r > 0)
    assert oracle.same_field(mu, other)
    assert other.is_rational or not rational


def test_each_count_adds_its_own_kind_of_unit():
    assert disguise(MU, dead=2, **PLAIN).Wv[:, 4:].tolist() == [[0, 0]]
    assert disguise(MU, constant=1, **PLAIN).A[2:, :].tolist() == [[0, 0]]
    assert disguise(MU, visible=1, **PLAIN).A[2:, :].tolist() == [[0, 1]]
    assert disguise(MU, split=2, **PLAIN).A[2:, :] == MU.A
    pair = disguise(MU, cancelling=1, **PLAIN)
    assert pair.a[2] == pair.a[3] and pair.Wv[4] == -pair.Wv[5] != 0
    assert disguise(MU, split=0, **PLAIN) == MU


def test_a_seed_fixes_the_disguise():
    assert disguise(MU, seed="ada") == disguise(MU, seed="ada")
    assert len({repr(disguise(MU, seed=seed)) for seed in range(-15, 15)}) == 30


def test_names_parameters_and_assumptions_survive():
    mu = Representation([["c", 1, "w"]], [["b", 2]], "tau", states=["y"], activation="logistic")
    other = disguise(mu, seed=3)
    assert (other.states, other.assumptions) == (mu.states, mu.assumptions)
    values = {"b": 2, "c": -1, "w": "1/3", "tau": 5}
    assert oracle.same_field(mu.subs(values), other.subs(values))


def test_a_pair_is_disguised_as_its_representation():
    assert disguise(Pair.lift(MU)) == disguise(MU)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"dead": -1}, "dead must be a whole number"),
        ({"constant": 0.5}, "constant must be a whole number"),
        ({"split": 1}, "no hidden unit to split"),
        ({"dead": 10**12}, "ask for fewer units"),
    ],
)
def test_bad_counts_are_refused(counts, message):
    with pytest.raises(BadInput, match=message):
        disguise(Representation([[0, 1]]), **counts)


@pytest.mark.parametrize("g", ["tanh", "sigmoid"])
def test_a_sparse_model_stays_sparse(g):
    n = 300
    mu = loads("\n".join(f"x{i}' = -x{i} + {g}(x{i} - 2*x{(i + 1) % n})" for i in range(n)))
    other = disguise(mu)
    assert other.r > mu.r + n // 5
    assert sum(x != 0 for row in (*other.w, *other.a) for x in row) < 10 * n
    assert equivalent(mu, other).status == "proved"
