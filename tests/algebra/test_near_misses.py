"""Each verdict against mpmath, where a weight moves by 1e-200 or by a hidden zero."""

import mpmath
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import search as oracle

from ands_symbolic import Pair, check, equivalent, independent, member, minimal, reduce
from ands_symbolic.exact.reading import scalar
from ands_symbolic.exact.symbolic import to_matrix
from ands_symbolic.search import strategies as S

GAPS = ["1e-200", "-1e-200", "tanh(201) - tanh(200)", "sqrt(1 + 1e-199) - 1", "exp(-450)"]
NUDGES = st.one_of(
    S.hidden_zeros(),
    st.sampled_from(GAPS).map(scalar),
    st.tuples(S.hidden_zeros(), st.sampled_from(GAPS)).map(lambda t: t[0] + scalar(t[1])),
)
WEIGHTS = S.rationals(2, 2)
CORES = S.irreducible_representations(
    (1, 2), (1, 2), weights=WEIGHTS, activation=S.ACTIVATIONS, linear=S.LINEAR_PARTS
)
several = settings(max_examples=30)


def nudged(data, matrix, amount, rows=None):
    i = data.draw(st.sampled_from(rows or range(len(matrix))))
    j = data.draw(st.sampled_from(range(len(matrix[0]))))
    row = (*matrix[i][:j], matrix[i][j] + amount, *matrix[i][j + 1 :])
    return (*matrix[:i], row, *matrix[i + 1 :])


def assert_confirmed(verdict, holds):
    assert verdict.status == ("proved" if holds else "refuted")
    assert check(verdict.certificate()).status == "proved"


@several
@given(CORES, NUDGES, st.sampled_from(["w", "a", "linear"]), st.data())
def test_equivalent(mu, nudge, part, data):
    other = data.draw(S.padded(mu, weights=WEIGHTS))
    other = other.replace(**{part: nudged(data, getattr(other, part), nudge)})
    verdict = equivalent(mu, other)
    assert_confirmed(verdict, oracle.same_field(mu, other))
    if verdict.status == "refuted":
        assert not oracle.is_tiny(oracle.gap(mu, other, [verdict.witness.point], 900), 900)


@several
@given(CORES, NUDGES, st.sampled_from(S.REDUNDANCIES), st.sampled_from("wa"), st.data())
def test_minimal_and_reduce(core, nudge, kind, part, data):
    mu = data.draw(S.padded(core, kind, 1, weights=WEIGHTS))
    hidden = range(mu.n + 1, len(mu.w)) if part == "w" else None
    mu = mu.replace(**{part: nudged(data, getattr(mu, part), nudge, hidden)})
    assert_confirmed(minimal(mu), is_irreducible(mu))
    reduced = reduce(mu).model
    assert is_irreducible(reduced) and oracle.same_field(mu, reduced)


def is_irreducible(mu):
    with mpmath.workdps(oracle.DIGITS):
        outgoing = oracle.rows(mu.Wv.T)[1 + mu.n :]
        axes = [[0] + [int(i == j) for j in range(mu.n)] for i in range(mu.n)]
        return not any(map(vanishes, outgoing)) and are_apart(axes + oracle.rows(mu.A))


def vanishes(row):
    return all(map(oracle.is_tiny, row))


def are_apart(rows):
    """Not constant, and no two equal up to sign."""
    return not any(vanishes(a[1:]) for a in rows) and not any(
        vanishes([x - sign * y for x, y in zip(a, b, strict=True)])
        for k, a in enumerate(rows)
        for b in rows[:k]
        for sign in (1, -1)
    )


@several
@given(S.member_pairs(weights=WEIGHTS, activation=S.ACTIVATIONS), NUDGES, st.data())
def test_member(pair, nudge, data):
    network = pair.network.replace(w=nudged(data, pair.network.w, nudge))
    pair = Pair.of(network, pair.h)
    in_m = vanishes(residuals(pair))
    assert_confirmed(member(pair), in_m)
    assert oracle.keeps_graph(pair) or not in_m


def residuals(pair):
    """The entries of Ā Wv + (a0/τ, 0, ..., 0) - Wh."""
    with mpmath.workdps(oracle.DIGITS):
        W, A = mpmath.matrix(oracle.rows(pair.W)), mpmath.matrix(oracle.rows(pair.A))
        residual = A[:, 1:] * W[: pair.n, :] - W[pair.n :, :]
        residual[:, 0] += A[:, 0] / oracle.value(pair.tau)
        return list(residual)


@several
@given(
    st.lists(S.affine_rows(2, weights=WEIGHTS, constant=False), min_size=1, max_size=3),
    st.sampled_from([1, -1, 0]),
    NUDGES,
    st.sampled_from(S.ACTIVATIONS),
    st.data(),
)
def test_independent(rows, factor, nudge, activation, data):
    copy = (rows[0][0] * (factor or 1), *(factor * x for x in rows[0][1:]))
    rows = nudged(data, (*rows, copy), nudge, [len(rows)])
    verdict = independent(rows, activation=activation)
    with mpmath.workdps(oracle.DIGITS):
        numbers = oracle.rows(to_matrix(rows, 3, {}))
        assert_confirmed(verdict, are_apart(numbers))
        if verdict.status == "refuted":
            [relation] = oracle.rows(to_matrix([verdict._relation], len(rows) + 1, {}))
            g = mpmath.tanh if activation == "tanh" else mpmath.sigmoid
            assert not vanishes(relation)
            assert vanishes(
                mpmath.fdot(relation, [1, *(g(mpmath.fdot(a, [1, *x])) for a in numbers)])
                for x in oracle.probes(2)
            )
