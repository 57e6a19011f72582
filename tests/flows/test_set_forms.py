"""A program on a set, and the polynomials under it, against 200-bit arithmetic with no tolerance.

Each set has only a few of the possible terms, of very different sizes, so that each term of an
error bound is sometimes all that keeps the bound true.
"""

import functools
from itertools import product

import gmpy2
import numpy as np
import pytest
from gmpy2 import mpfr

from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.fields.layered_arrays import ArrayAffine, LayeredCells
from ands_symbolic.flows.sets import polynomials
from ands_symbolic.flows.sets.course import SetMap
from ands_symbolic.flows.sets.expansions import expansion
from ands_symbolic.flows.sets.forms import Deviations, SetProgram
from ands_symbolic.flows.sets.pieces import Cut, part
from ands_symbolic.flows.sets.polynomials import basis
from ands_symbolic.flows.sets.tube import Section, _outward
from ands_symbolic.flows.sets.zonotopes import StateSet
from ands_symbolic.numerics.arrays import BallArray, arithmetic
from ands_symbolic.numerics.rounding import safe

precise = np.frompyfunc(mpfr, 1, 1)
tanh, exp, sin = (np.frompyfunc(f, 1, 1) for f in (gmpy2.tanh, gmpy2.exp, gmpy2.sin))
PROGRAMS = {
    "x' = x/3 - y/7; y' = 1/3": lambda x, y: (x / 3 - y / 7, (1 + 0 * x) / 3),
    "x' = x*y; y' = x*x": lambda x, y: (x * y, x * x),
    "x' = exp(x); y' = tanh(y)": lambda x, y: (exp(x), tanh(y)),
    "x' = sin(x); y' = exp(x - y)": lambda x, y: (sin(x), exp(x - y)),
    "x' = exp(x*y); y' = y*(x*y)": lambda x, y: (exp(x * y), y * x * y),
    "x' = x*exp(y) - y; y' = tanh(tanh(x) - x)": lambda x, y: (x * exp(y) - y, tanh(tanh(x) - x)),
}
BASES = [basis(1, 1, 2), basis(1, 2, 4)]
CORNERS = np.array(list(product((-1, 1), repeat=4)))
SAMPLES = np.vstack([CORNERS, CORNERS[::3] * [1, 1, 0.5, 0.5], CORNERS[1::5] * [1, 0, 0, 0]])
"""Rows of s, τ, and the places in the generator and in the margin."""


@pytest.fixture(autouse=True)
def many_bits():
    with gmpy2.context(precision=200), arithmetic():
        yield


@functools.cache
def monomials(terms):
    """(monomial, sample)"""
    return precise(np.prod(SAMPLES[:, :2] ** terms.powers[:, None], axis=2))


def some(rng, chance, *shape):
    sizes = rng.choice([1e-3, 0.05, 0.5], shape) * rng.uniform(0.5, 1, shape)
    return sizes * rng.choice([-1, 1], shape) * (rng.random(shape) < chance)


def holds(balls, values):
    return (abs(values - balls.mid[:, None]) <= balls.rad[:, None]).all()


def blurred(cells, rng):
    """The program with some weights moved by 1/100, inside balls that still hold them."""

    def moved(balls):
        by = 0.01 * (rng.random() < 0.3) * rng.choice([-1, 1], balls.mid.shape)
        return BallArray(balls.mid + by, balls.rad + abs(by) * 1.000001)

    def affine(x):
        return ArrayAffine(x[0], moved(x[1]), moved(x[2]))

    layers = tuple((f, tuple(map(affine, maps))) for f, maps in cells.layers)
    return SetProgram.of(LayeredCells(cells.n, layers, affine(cells.outputs)))


@pytest.mark.parametrize("terms", BASES, ids=["degree 2", "degree 4"])
@pytest.mark.parametrize("text", PROGRAMS)
def test_forms_hold_the_values_of_a_program(text, terms):
    rng = np.random.default_rng([len(text), terms.size])
    cells, (_, tau, along, across) = ExpressionField.read(text).cells, SAMPLES.T
    sharp = SetProgram.of(cells)
    for k in range(48):
        program = sharp if k % 3 else blurred(cells, rng)
        path = some(rng, 1.2 / terms.size, 2, terms.size)
        path[:, terms.time] += some(rng, 0.4, 2)
        path[:, 0] = rng.choice([0, 0, 0.7, -1.3], 2)
        last, margin, signals = some(rng, 0.4, 2, 1), abs(some(rng, 0.2, 2)), abs(some(rng, 0.2, 2))
        sign = rng.choice([-1, 1], (2, 1))
        z = precise(last) * along + precise(sign * margin[:, None]) * across
        box = np.nextafter(abs(last[:, 0]) + margin, 9)
        ends = [last, last / 2][:: rng.choice([-1, 1])]
        section = Section(terms, path, Deviations(*ends, margin, box), signals)
        x = precise(path) @ monomials(terms) + z + sign * signals[:, None] * across
        values = np.array(PROGRAMS[text](*x))

        forms, effects, errors, rest, _ = program.on(*section)
        kept = precise(forms.polynomial) @ monomials(terms)
        missed = abs(values - kept - forms.linear @ z - tau * (forms.drift @ z)).max(1)
        assert (missed <= forms.residual).all()
        assert (missed <= abs(effects) @ precise(errors) + rest).all()
        assert holds(section.values(program, sharp=False), values)
        assert holds(section.states(sharp=False), x)


@pytest.mark.parametrize("text", PROGRAMS)
def test_the_image_of_a_set_holds_the_image_of_each_point(text):
    rng, terms = np.random.default_rng(len(text)), BASES[1]
    program, (*_, along, across) = SetMap.of(ExpressionField.read(text)).program, SAMPLES.T
    for _ in range(12):
        parts = some(rng, 0.5, 2, 3), some(rng, 0.4, 2, 1), abs(some(rng, 0.4, 2))
        state, still = StateSet(terms, *parts), monomials(terms)[: terms.time]
        x = state.polynomial @ still + state.generators * along + state.rest[:, None] * across
        image = state.mapped(program)
        away = np.array(PROGRAMS[text](*x)) - image.polynomial @ still
        assert (abs(away).max(1) <= image.deviation()).all()
        assert holds(state.hull(), x)


@pytest.mark.parametrize("text", ["x' = log(x)", "x' = 1/x", "x' = 0*x + exp(200 + x)"])
def test_nothing_is_bounded_where_a_program_is_not_smooth_or_huge(text):
    state = StateSet.of_box(BallArray(np.array([0.5]), np.ones(1)), basis(0, 0, 2))
    program = SetMap.of(ExpressionField.read(text)).program
    forms, _, _, rest, _ = program.on(*Section.of_set(state, np.zeros(1)))
    assert not np.isfinite([forms.residual, rest]).any()


def test_tanh_is_held_to_the_last_bit():
    centres = np.random.default_rng(0).normal(size=300) ** 3
    centres[:100] = (np.arange(100) + 0.499) / 64  # as far from the table as can be
    c, doubts, values = expansion("tanh", centres, np.zeros(300), 3)
    t = tanh(precise(centres))
    assert (abs(np.array([t, 1 - t * t, t * t * t - t]) - c) <= doubts[:3]).all()
    assert holds(values, t[:, None])


@pytest.mark.parametrize("terms", [2, 3, 6])
def test_the_remainder_of_tanh_is_bounded_at_its_steepest(terms):
    centres, reach = np.repeat(np.linspace(-3, 3, 31), 3), np.tile([0.01, 0.5, 2], 31)
    c, doubts, _ = expansion("tanh", centres, reach, terms)
    for x in (precise(reach), -precise(reach)):
        missed = abs(tanh(centres + x) - np.polyval(c[::-1], x))
        assert (missed <= np.polyval(doubts[::-1], reach)).all()


def test_a_product_of_polynomials_counts_its_rounding():
    terms, rng = basis(1, 2, 4), np.random.default_rng(1)
    a, b = np.zeros((2, 20, terms.size))
    a[:, :2], b[:, :2] = rng.normal(size=(2, 20, 2))
    found, error = terms.times(a, terms.factor(b))
    at = monomials(terms)
    assert (abs((a @ at) * (b @ at) - found @ at).max(1) <= error).all()


def test_the_highest_value_of_a_polynomial_counts_its_rounding():
    terms, rng = BASES[1], np.random.default_rng(2)
    a = some(rng, 0.3, 100, terms.size) * rng.choice([1, 1e-17], (100, 1))
    a[:, 0] = rng.normal(size=100)
    seen = (a @ monomials(terms)).max(1)
    assert (seen <= terms.plainly_highest(a)).all() and (seen <= terms.highest(a)).all()


@pytest.mark.parametrize("rounds", [1, 12])
def test_the_highest_value_of_a_polynomial_may_be_anywhere(rounds, monkeypatch):
    monkeypatch.setattr(polynomials, "_ROUNDS", rounds)
    terms, grid = basis(1, 5, 6), np.array(list(product(np.linspace(-1, 1, 25), repeat=2)))
    rng = np.random.default_rng(3)
    a = rng.normal(size=(150, terms.size)) * (rng.random((150, terms.size)) < 0.15)
    a[:, [1, terms.time]] = rng.normal(size=(150, 2))
    seen = (a @ np.prod(grid ** terms.powers[:, None], axis=2)).max(1)
    assert (seen <= terms.highest(a)).all()


@pytest.mark.parametrize("axes", [None, [[1, 0], [0, 0]], [[0, 0], [0, -1]]])
def test_fewer_generators_hold_the_set_whatever_the_axes_are(axes, monkeypatch):
    rng = np.random.default_rng(4)
    if axes:
        monkeypatch.setattr(np.linalg, "eigh", lambda _: (None, np.array(axes, float)))
    for rest in (0, 0, 0, 1):
        generators = np.outer(rng.normal(size=2), rng.normal(size=9))
        whole = StateSet(basis(0, 0, 2), np.zeros((2, 1)), generators, np.full(2, float(rest)))
        across = precise(np.array([generators[::-1, 0] * [1, -1], [1, 0], [0, 1]]))
        before, after = (
            abs(across @ x.generators).sum(1) + abs(across) @ x.rest
            for x in (whole, whole.reduced(4))
        )
        assert (before <= after).all()


def test_each_side_of_a_box_is_in_its_set():
    box = BallArray(np.array([1.0, 2, 3]), np.array([0.25, 1, 0.5]))
    for variables in range(4):
        hull = StateSet.of_box(box, basis(variables, min(variables, 1), 2)).hull()
        assert holds(hull, np.column_stack([box.mid - box.rad, box.mid + box.rad]))


def test_the_halves_of_a_piece_cover_it():
    rng = np.random.default_rng(5)
    for _ in range(20):
        box, side = BallArray(rng.normal(size=2), rng.random(2) * 1e-3), rng.integers(2)
        (mid, rad), is_cut = (precise(box.mid), precise(box.rad)), np.arange(2) == side
        for upper, way in ((False, -1), (True, 1)):
            ends = np.column_stack([mid + way * rad, mid - way * rad * ~is_cut])
            assert holds(part(box, (Cut(side, upper),)), ends)


def test_safe_covers_rounding_and_underflow():
    assert safe(np.float64(1) + 2.0**-60) > 1 and safe(np.float64(1e-200) * 1e-200) > 0


def test_shares_of_a_step_are_rounded_outward():
    for share in (0.25, 0.3, 0.5 + 2.0**-53, 0.5 - 2.0**-54):
        low, high = _outward(share, share)
        assert low <= mpfr(share) * (1 - 2.0**-52) and mpfr(share) * (1 + 2.0**-52) <= high
