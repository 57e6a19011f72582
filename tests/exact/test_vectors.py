"""A sparse vector does what its tuple does, in every operation."""

import operator
import pickle

import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

from ands_symbolic.exact import vectors
from ands_symbolic.exact.real import dot
from ands_symbolic.exact.sparse import Sparse

N = 64
entries = st.dictionaries(st.sampled_from([0, 1, 2, 30, 62, 63]), st.integers(-2, 2).map(mpq))
thin = entries.map(lambda given: vectors.sparse_row(N, given.items()))
either = thin | thin.map(tuple) | st.just(tuple(map(mpq, range(1, N + 1))))
bounds = st.none() | st.integers(-70, 70)


@given(thin, st.integers(-N, N - 1), bounds, bounds, st.sampled_from([None, 1, 2, -1]))
def test_it_is_its_tuple(v, j, start, stop, step):
    t = tuple(v)
    assert isinstance(v, Sparse)
    assert (len(v), v[j], hash(v), repr(v)) == (N, t[j], hash(t), repr(t))
    assert tuple(v[start:stop:step]) == t[start:stop:step]
    assert (v.count(0), v.count(1), v.index(t[j])) == (t.count(0), t.count(1), t.index(t[j]))
    assert (v + t, t + v, v + v, 2 * v) == (t + t,) * 4
    assert (list(reversed(v)), 2 in v) == (list(reversed(t)), 2 in t)
    assert pickle.loads(pickle.dumps(v)) == v != list(t)
    assert np.array([v], float).tolist() == [list(t)]
    with pytest.raises(IndexError):
        v[N]


@given(either, either)
def test_operations_do_not_depend_on_what_is_stored(u, v):
    s, t = tuple(u), tuple(v)
    for compare in (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge):
        assert (compare(u, v), compare(u[1:], v)) == (compare(s, t), compare(s[1:], t))
    assert vectors.added(u, v) == vectors.vector_sum([u, v]) == tuple(map(operator.add, s, t))
    assert vectors.added(u, v, -1) == tuple(map(operator.sub, s, t))
    assert vectors.negated(u) == vectors.scaled(u, -1) == tuple(map(operator.neg, s))
    assert vectors.mapped(lambda x: x % 2, u) == tuple(x % 2 for x in s)
    assert dot(u, t) == dot(u, v) == sum(map(operator.mul, s, t))
    pairs = tuple(zip(s, t, strict=True))
    assert list(vectors.differences(u, v)) == [(x, y) for x, y in pairs if x != y]
    assert vectors.transposed([u, v]) == pairs
    assert vectors.permuted([u], [*range(1, N), 0]) == ((*s[1:], s[0]),)
    assert len({vectors.as_key(x) for x in (u, v, s, t)}) == len({s, t})
