"""The test behind equilibria, cycles and crossings, and the enclosures of eigenvalues."""

import pytest
from flint import acb, arb, arb_mat, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from ands_symbolic.exact.balls import precision
from ands_symbolic.fields.network import _chord
from ands_symbolic.numerics.boxes import width
from ands_symbolic.numerics.krawczyk import isolate, krawczyk
from ands_symbolic.numerics.spectrum import eigenvalues, imaginary_count


class Parabola:
    """x² - c."""

    def __init__(self, c):
        self.c = c

    def values(self, x, bits):
        return [x[0] * x[0] - arb(self.c)]

    def jacobian(self, x, bits):
        return arb_mat([[2 * x[0]]])


def test_one_simple_zero_is_enclosed():
    [root] = isolate(Parabola(2), [arb(1)], 300)
    with precision(1000):
        assert root.contains(arb(2).sqrt())
    assert width([root]) <= -300


@pytest.mark.parametrize(
    ("c", "box"),
    [
        (1, arb(0.25, 2)),  # two zeros
        (1, arb(1.25, 0.2499)),  # one just outside
        (0, arb(0.001, 0.01)),  # a double zero
        ("-1e-30", arb(1e-15, 5e-16)),  # none
        (1, arb(1, arb.pos_inf())),
        (1, arb.nan()),
    ],
)
def test_a_box_without_exactly_one_simple_zero_is_rejected(c, box):
    assert krawczyk(Parabola(c), [box], 200) is None


@pytest.mark.parametrize("c", [0, "-1e-30"])
def test_newtons_method_alone_proves_nothing(c):
    assert isolate(Parabola(c), [arb(1e-3)], 20) is None


@given(st.floats(-40, 40), st.integers(-60, 6), st.integers(-16, 16))
def test_a_chord_and_its_error_enclose_tanh(middle, size, place):
    with precision(128):
        u = arb(middle, 2.0**size)
        slope, error = _chord(u, (u.lower().tanh(), u.upper().tanh()))
    with precision(512):
        v = arb(middle) + arb(2.0**size) * place / 16
        assert error.contains(v.tanh() - slope * v)


@given(
    st.lists(st.tuples(st.integers(-2, 2), st.booleans()), min_size=1, max_size=5),
    st.lists(st.integers(-2, 2), min_size=25, max_size=25),
    st.sampled_from([46, 200]),
)
def test_eigenvalues_of_a_disguised_jordan_form(blocks, mixing, bits):
    n = len(blocks)
    jordan, shear = fmpq_mat(n, n), fmpq_mat(n, n)
    for i, (value, chained) in enumerate(blocks):
        jordan[i, i], shear[i, i] = value, 1
        for j in range(i):
            shear[i, j] = mixing[5 * i + j]
        if i and chained:
            jordan[i - 1, i] = 1
    found = eigenvalues(arb_mat(shear * jordan * shear.inv()), bits)
    values = [value for value, _ in blocks]
    assert len(found) == n
    for value in values:
        assert sum(z.contains(acb(value)) for z in found) >= values.count(value)
    assert bits == 46 or all(z.real.rad() < 1e-8 for z in found)


def test_a_wide_matrix_that_may_have_complex_eigenvalues_is_not_called_real():
    found = eigenvalues(arb_mat([[0, 1], [arb(0.001, 0.011), 0]]), 46)
    assert any(z.contains(acb(0, 0.09)) for z in found)


def test_imaginary_eigenvalues_are_counted_with_multiplicity():
    twice = [[0, 1, 1, 0], [-2, 0, 0, 1], [0, 0, 0, 1], [0, 0, -2, 0]]
    assert imaginary_count(fmpq_mat(twice)) == 4
    assert imaginary_count(fmpq_mat([[0, 1], [2, 0]])) == 0
    assert imaginary_count(fmpq_mat([[1, 1], [-2, 0]])) == 0
