import json
import pickle
from itertools import permutations, product
from math import factorial

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles.command import ROOT
from sympy.combinatorics import Permutation

from ands_symbolic import (
    BadInput,
    Change,
    Representation,
    Undecided,
    check,
    disguise,
    equivalent,
    load,
    loads,
    symmetries,
)
from ands_symbolic.search import strategies as S


def seeded(examples):
    return settings(max_examples=examples, deadline=None, derandomize=True, database=None)


def network(W, **options):
    return Representation([[0, *row] for row in W], **options)


def uncoupled(n):
    return network([[2 * (i == j) for j in range(n)] for i in range(n)])


def graph(n, is_edge):
    return network([[int(is_edge(i, j)) for j in range(n)] for i in range(n)])


def brute_force(mu):
    """(matchings that some change induces, dimension of those that move no unit), by SymPy."""
    n, L, b = mu.n, mu.L, mu.Wv[:, 0]
    rows = sympy.Matrix.hstack(sympy.zeros(n, 1), sympy.eye(n)).col_join(mu.A)
    units = [(rows[j, :], mu.Wv[:, 1 + j]) for j in range(n + mu.r) if any(mu.Wv[:, 1 + j])]
    unknowns = sympy.symbols(f"u:{n * n + n}")
    P, q = sympy.Matrix(n, n, unknowns[n:]), sympy.Matrix(unknowns[:n])
    dimensions = []
    for order, signs in product(permutations(units), product((1, -1), repeat=len(units))):
        gaps = [*(L * P - P * L), *(L * q + b - P * b)]
        for (a, w), (other, sent), sign in zip(units, order, signs, strict=True):
            gaps += [*(other[:, 1:] * P - sign * a[:, 1:]), *(sent - sign * P * w)]
            gaps.append((other[:, 1:] * q)[0] + other[0] - sign * a[0])
        for solution in sympy.linsolve([*gaps, 0 * q[0]], unknowns) if any(gaps) else [unknowns]:
            if sympy.Matrix(n, n, solution[n:]).det().expand() != 0:
                dimensions.append(len(sympy.Tuple(*solution).free_symbols))
    assert len(set(dimensions)) == 1
    return len(dimensions), dimensions[0]


def keeps(change, mu):
    return equivalent(mu.transformed(change), mu).status == "proved"


def small(linear):
    """Without visible units and biases at times, since those seldom leave any symmetry."""

    def plainer(mu, unbiased, silent):
        zero = tuple(x * 0 for x in mu.w[0])
        w = (zero if unbiased else mu.w[0], *([zero] * mu.n if silent else mu.w[1 : 1 + mu.n]))
        return mu.replace(w=w + mu.outgoing)

    models = S.irreducible_representations(
        (1, 3), (0, 2), weights=st.sampled_from([0, 1, -1, 0]), linear=linear
    )
    drawn = st.builds(plainer, models, st.booleans(), st.booleans())
    return drawn.filter(lambda mu: sum(map(any, mu.w[1:])) <= 3)


@seeded(60)
@given(small(("one", "none", "matrix")))
def test_the_group_agrees_with_brute_force(mu):
    found = symmetries(mu)
    assert (found.components, found.dimension) == brute_force(mu)
    assert found.on_units.order() == found.components
    assert all(keeps(change, mu) for change in found.examples())
    assert check(found.certificate()).status == "proved"


@seeded(20)
@given(small("one"), st.integers(0, 99))
def test_a_disguise_has_the_same_group(mu, seed):
    found, other = symmetries(mu), symmetries(disguise(mu, seed=seed, up_to="coordinates, time"))
    assert (found.components, found.dimension) == (other.components, other.dimension)


def test_example_12_has_six():
    mu = load(ROOT / "examples/example12.json")
    found = symmetries(mu)
    assert found.order == found.group.order() == len(set(found)) == 6 and found.group.is_cyclic
    assert next(iter(found)).is_identity and all(keeps(c, found.model) for c in found)
    assert pickle.loads(pickle.dumps(found)).to_json() == json.loads(json.dumps(found.to_json()))


def test_permutations_and_changes_correspond():
    found = symmetries(disguise(uncoupled(2), up_to="coordinates"))
    elements = list(found.group.elements)
    assert {found.change(g) for g in elements} == set(found) and len(elements) == 8
    for g, h in product(elements, repeat=2):
        assert found.change(g * h) == found.change(h) * found.change(g)
    assert [found.permutation(found.change(g)) for g in elements] == elements
    for wrong in (Permutation(3)(1, 2), Permutation(5), [0, 1, 2, 3]):
        with pytest.raises(BadInput, match="the group"):
            found.change(wrong)
    assert Change(2, n=2) not in found and Change(s=2, n=2) not in found


PETERSEN = [set(pair) for pair in permutations(range(5), 2) if pair[0] < pair[1]]


@pytest.mark.parametrize(
    ("mu", "order"),
    [
        (uncoupled(20), 2**20 * factorial(20)),
        (graph(12, lambda i, j: (i - j) % 12 == 1), 24),
        (graph(9, lambda i, j: (i - j) % 9 in (1, 8)), 36),
        (graph(10, lambda i, j: not PETERSEN[i] & PETERSEN[j]), 240),
        # A hexagon beside two triangles: colours alone tell none of their units apart.
        (
            graph(12, lambda i, j: ((i - j) % 6 in (1, 5) and max(i, j) < 6) or
                  (i != j and i // 3 == j // 3 > 1)),
            (2 * 12) * (2 * 6) ** 2 * 2,
        ),
        # Pairs of units that differ only in the signs of their biases.
        (
            Representation(
                [[0, 0, *[1] * 20]], [[c * k, k + 1] for k in range(1, 11) for c in (1, -1)]
            ),
            2,
        ),
        (loads("x' = -x + 4*sigmoid(x) - 2"), 2),
        (loads("x' = -x + 2*tanh(x - sqrt(2)) + sqrt(2)"), 2),
        (loads("x' = -x + 2*tanh(x) + 1e-40"), 1),
        # The one row does not span, but what the unit sends does.
        (loads("x' = -x + tanh(x)\ny' = -2y + tanh(x)\nz' = y - 3z"), None),
    ],
)  # fmt: skip
def test_known_orders(mu, order):
    found = symmetries(mu)
    assert (found.components, found.dimension) == ((order, 0) if order else brute_force(mu))
    assert check(found.certificate()).status == "proved"


@pytest.mark.parametrize(
    ("text", "components", "dimension"),
    [
        ("x' = -x\ny' = -y", 1, 4),
        ("x' = 0\ny' = 0", 1, 6),
        ("x' = 1", 1, 1),
        ("x' = -y\ny' = x", 1, 2),
        ("x' = -x + 2*tanh(x)\nt1' = -t1", 2, 1),
        ("x' = tanh(x - y)\ny' = tanh(x - y)", 2, 2),
    ],
)
def test_an_infinite_family_is_described(text, components, dimension):
    mu = loads(text)
    found = symmetries(mu)
    assert (found.components, found.dimension) == (components, dimension)
    assert (found.order, found.group, found.is_finite) == (sympy.oo, None, False)
    P, q = found.family
    letters = P.free_symbols | q.free_symbols
    assert len(letters) == dimension and letters.isdisjoint(mu.x)
    X = mu.vector_field()
    moved = X.xreplace(dict(zip(mu.x, P * mu.x + q, strict=True)))
    assert (moved - P * X).applyfunc(lambda x: x.expand()) == sympy.zeros(mu.n, 1)
    with pytest.raises(BadInput, match="infinitely many"):
        list(found)


def test_without_a_theorem_only_some_are_known():
    found = symmetries(loads("x' = -x + 2*atan(x)"))
    assert (found.status, found.order, found.generators) == ("unknown", None, (Change(-1, n=1),))
    with pytest.raises(Undecided):
        list(found)


@pytest.mark.counted_time(0.001)
def test_parameters_need_values_and_time_runs_out():
    with pytest.raises(BadInput, match="--set w="):
        symmetries(loads("x' = -x + w*tanh(x)"))
    assert symmetries(uncoupled(40), timeout=1e-3).status == "unknown"
