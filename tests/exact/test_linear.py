import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from ands_symbolic.exact.decide import is_zero
from ands_symbolic.exact.linear import matrix_product, null_space, rank, solve
from ands_symbolic.exact.reading import Reader, scalar
from ands_symbolic.runtime.errors import DependsOnParameters


def matrix(rows):
    return Reader().matrix(rows, "M")


def test_no_pivot_is_a_hidden_zero():
    values = matrix([[1, f"tanh({x})", f"tanh({y})"] for x, y in [(-3, -3), (-2, -1), (-1, 1)]])
    hidden = matrix([["sqrt(2) + sqrt(3) - sqrt(5 + 2sqrt(6))", 1], [0, 2]])
    assert (rank(values), rank(hidden)) == (2, 1)
    [v] = null_space(values, 3)
    assert all(is_zero(x) for (x,) in matrix_product(values, [[x] for x in v]))


def test_a_rank_that_depends_on_parameters_is_not_guessed():
    with pytest.raises(DependsOnParameters):
        rank(matrix([["a", 1], [0, "b"]]))
    assert rank(matrix([["a", 1], [1, 0]])) == 2


@given(st.lists(st.lists(st.integers(-2, 2), min_size=3, max_size=3), min_size=1, max_size=4))
def test_scaling_the_columns_by_irrationals_keeps_the_rank(rows):
    scales = [scalar(s) for s in ("sqrt(2)", "tanh(1)", "1 + exp(1)")]
    scaled = [[x * s for x, s in zip(row, scales, strict=True)] for row in matrix(rows)]
    expected = sympy.Matrix(rows).rank()
    assert rank(matrix(rows)) == rank(scaled) == 3 - len(null_space(scaled, 3)) == expected


def test_solve():
    left = matrix([[1, "sqrt(2)"], ["sqrt(2)", 2]])
    assert solve(left, matrix([[1], [1]])) is None
    right = matrix([["sqrt(2)"], [2]])
    assert matrix_product(left, solve(left, right)) == [list(row) for row in right]


def test_a_tall_system_is_checked_on_every_row():
    def solved(left, right):
        return solve(Reader().matrix(left, "left"), Reader().matrix(right, "right"))

    left = [[0, 0], [1, 2], [2, 4], [3, 6]]
    assert solved(left, [[0], [5], [10], [15]]) == [[5], [0]]
    assert solved(left, [[0], [5], [10], [16]]) is None
    many = [[0, 0, 0], [5, 1, 2], [10, 2, 4], [15, 3, 6]]
    assert solved(left, many) == [[5, 1, 2], [0, 0, 0]]
    assert solved(left, [*many[:3], [15, 3, 7]]) is None
    assert solved([[0], [0]], [[0, 0], [0, 1]]) is None
    assert solved([[0], [0]], [[0], [1]]) is None
    assert solved([[0], [0]], [[], []]) == [[]]
