"""Equivalence up to coordinates and time, on random models and against brute force."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest
from oracles.coordinates import Network, carries, graph, has_change, rings

from ands_symbolic import BadInput, Change, Representation, check, disguise, equivalent

BOTH = ("coordinates", "time")
ROUNDS = 1
"""Raise it for a longer hunt."""


def decided(first, second, up_to=BOTH):
    """The answer, once the checker has confirmed it."""
    answer = equivalent(first, second, up_to=up_to)
    assert answer.status != "unknown", (first, second, answer)
    assert check(answer.certificate()).status == "proved", (first, second, answer)
    return answer


def random_change(rng, n, speeds=(1, 2, Fraction(1, 3)), size=2):
    while True:
        P = [[rng.randint(-size, size) for _ in range(n)] for _ in range(n)]
        try:
            return Change(P, [rng.randint(-2, 2) for _ in range(n)], rng.choice(speeds))
        except BadInput:
            continue


def random_network(rng, n, r, weights):
    """Irreducible. Many zeros among the weights give rows that do not span."""

    def vector(size=n):
        return [rng.choice(weights) for _ in range(size)]

    L = rng.choice(
        [
            [vector() for _ in range(n)],
            [[-(i == j) for j in range(n)] for i in range(n)],
            [[rng.choice(weights) * (j < i) for j in range(n)] for i in range(n)],
            [[0] * n] * n,
        ]
    )
    units = {}
    while len(units) < r:
        a, w = tuple(vector(n + 1)), vector()
        if any(a[1:]) and any(w) and tuple(-x for x in a) not in units:
            units[a] = w
    return Network(L, vector(), list(units.items()))


@pytest.mark.parametrize("seed", range(60 * ROUNDS))
def test_a_random_change_is_recovered(seed):
    rng = random.Random(seed)
    n, weights = rng.randint(1, 4), rng.choice([(0, 0, 0, 1, -1), (0, 1, 2), range(-9, 10)])
    network = random_network(rng, n, rng.randint(0, 3 if n == 1 else 6), weights)
    mu = network.model(rng.choice(["tanh", "logistic"]))
    nu = mu.transformed(random_change(rng, n))
    nu = disguise(nu.with_tanh() if seed % 2 else nu, seed=seed)
    assert carries(decided(mu, nu).change, mu, nu)


@pytest.mark.parametrize("seed", range(30 * ROUNDS))
def test_one_weight_moved_by_1e_minus_40_is_refuted(seed):
    """With generic weights and more units than states, no change can absorb the move."""
    rng = random.Random(seed)
    n, r = rng.randint(1, 3), rng.choice((5, 80))
    units = [
        ([rng.gauss(0, 1) for _ in range(n + 1)], [rng.gauss(0, 1) for _ in range(n)])
        for _ in range(r)
    ]
    exact = [[list(map(Fraction, part)) for part in unit] for unit in units]
    network = Network([[-(i == j) for j in range(n)] for i in range(n)], [1] * n, exact)
    mu, change = network.model(), random_change(rng, n)
    assert decided(mu, mu.transformed(change)).change == change
    row = [*rng.choice(exact), network.b, rng.choice(network.L)][seed % 4]
    row[rng.randrange(len(row))] += Fraction(1, 10**40)
    assert decided(mu, network.model().transformed(change)).status == "refuted"


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize("up_to", ["coordinates", BOTH])
def test_tiny_models_agree_with_brute_force(seed, up_to):
    rng, seen = random.Random(seed), Counter()
    speeds = (1,) if up_to == "coordinates" else (1, 2, Fraction(1, 2))
    for _ in range(120):
        n = rng.randint(1, 3)
        first = random_network(rng, n, rng.randint(0, 2), (0, 0, 0, 0, 1, -1))
        second = _altered(rng, first)
        mu, nu = first.model(), second.model().transformed(random_change(rng, n, (1,), 1))
        answer = decided(mu, nu, up_to)
        seen[answer.obstacle] += 1
        if answer.status == "proved":
            assert carries(answer.change, mu, nu)
        if answer.status == "refuted" or answer.change.speed in speeds:
            expected = any(has_change(first, second, s) for s in speeds)
            assert expected == (answer.status == "proved"), (first, second)
    assert min(seen[None], seen["matchings"]) >= 10


@pytest.mark.parametrize("seed", range(12 * ROUNDS))
def test_an_irrational_change_alters_no_verdict(seed):
    rng = random.Random(seed)
    network = random_network(rng, 3, rng.randint(0, 3), (0, 0, 0, 1, -1, 2))
    mu, other = network.model(), _altered(rng, network).model()
    P = [["sqrt(2)", 0, 0], [1, 1, 0], [1, 1, 1]]
    change = Change(P, [1, 1, 1], rng.choice(["sqrt(3)", "1 + sqrt(2)"]))
    assert carries(decided(mu, nu := mu.transformed(change)).change, mu, nu)
    assert decided(mu, other.transformed(change)).status == decided(mu, other).status


def _altered(rng, network):
    """The same with one other entry, and still irreducible."""
    while True:
        L, b = [list(row) for row in network.L], list(network.b)
        units = [(list(a), list(w)) for a, w in network.units]
        row = rng.choice([*L, b, *itertools.chain(*units)])
        row[rng.randrange(len(row))] = rng.choice((0, 1, -1, 2))
        rows = {tuple(sign * x for x in a) for a, _ in units for sign in (1, -1)}
        if len(rows) == 2 * len(units) and all(any(a[1:]) and any(w) for a, w in units):
            return Network(L, b, units)


def _grid(steps):
    cells = itertools.product(range(4), repeat=2)
    return [(4 * i + j, 4 * ((i + x) % 4) + (j + y) % 4) for i, j in cells for x, y in steps]


def _complete(n, biases=None):
    return graph(n, itertools.permutations(range(n), 2), biases)


def _with_copies(edges):
    return graph(14, edges + [(i, i) for i in range(6, 14)])


ROOK = _grid([(k, 0) for k in (1, 2, 3)] + [(0, k) for k in (1, 2, 3)])
SHRIKHANDE = _grid([(1, 0), (3, 0), (0, 1), (0, 3), (1, 1), (3, 3)])
LOOK_ALIKES = {
    "rings": (graph(12, rings(12)), graph(12, rings(6, 6))),
    "complete graphs": (_complete(12, [1] * 11 + [2]), _complete(12, [1] * 11 + [3])),
    "uncoupled copies": (_with_copies(rings(6)), _with_copies(rings(3, 3))),
    "many triangles": (graph(18, rings(3, 3, 3, 3, 6)), graph(18, rings(*[3] * 6))),
    "strongly regular graphs": (graph(16, ROOK), graph(16, SHRIKHANDE)),
    "a frustrated ring": (
        Representation([[0, *(int(j == (i + 1) % 8) for j in range(8))] for i in range(8)]),
        Representation([[0, *((j == i + 1) - (i - j == 7) for j in range(8))] for i in range(8)]),
    ),
}


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_units_that_all_look_alike(name):
    first, second = LOOK_ALIKES[name]
    changed = disguise(first.transformed(random_change(random.Random(0), first.n, size=1)), seed=1)
    assert carries(decided(first, changed).change, first, changed)
    for pair in (changed, second), (second, changed):
        answer = decided(*pair)
        assert answer.obstacle == "matchings"
        assert len(answer.certificate()["obstacle"]["tree"]) < 200


@pytest.mark.parametrize("seed", range(10 * ROUNDS))
def test_small_signed_graphs_agree_with_brute_force(seed):
    rng = random.Random(seed)

    def network():
        order, rows = rng.sample(range(3), 3), [[int(i == j) for j in range(3)] for i in range(3)]
        units = [
            ((0, *rows[i]), [rng.choice((1, -1)) * x for x in rows[order[i]]]) for i in range(3)
        ]
        return Network([[-x for x in row] for row in rows], [rng.choice((0, 0, 1)), 0, 0], units)

    first = network()
    for second in (network() for _ in range(3)):
        answer = decided(first.model(), second.model(), "coordinates")
        assert (answer.status == "proved") == has_change(first, second)
