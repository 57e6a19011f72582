"""Each operation on sets must cover its own rounding, as exact rationals show.

In a whole step one allowance hides the loss of another. So each operation is called alone, on
inputs with no remainder, of which only a few parts are not zero.
"""

from itertools import combinations, product
from types import SimpleNamespace

import gmpy2
import numpy as np
import pytest
from gmpy2 import mpq

from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.fields.layered_arrays import ArrayAffine
from ands_symbolic.flows.sets import forms
from ands_symbolic.flows.sets.course import Course
from ands_symbolic.flows.sets.cover import between_corners
from ands_symbolic.flows.sets.expansions import UnitExpansion, expansion
from ands_symbolic.flows.sets.forms import Deviations, Forms, Outputs, SetProgram, Weights
from ands_symbolic.flows.sets.pieces import Cut, part
from ands_symbolic.flows.sets.polynomials import basis, safe
from ands_symbolic.flows.sets.step import Sweep, _end, _equation, _Linearised, _push, step
from ands_symbolic.flows.sets.tube import Section
from ands_symbolic.flows.sets.zonotopes import StateSet, polynomial_range
from ands_symbolic.numerics.arrays import BallArray, arithmetic

exact = np.frompyfunc(mpq, 1, 1)
"""A rational times a float is rounded, so every operand of an oracle goes through this."""
TERMS = basis(0, 0, 2)
"""1, τ and τ²."""
LOST = 2.0**-55
"""Adding this to 1 changes nothing."""
TIGHT = 1e-11
"""No allowance for the rounding of numbers near 1 needs to be larger."""


@pytest.fixture
def rng():
    with arithmetic():
        yield np.random.default_rng(0)


def drawn(rng, *shape):
    return rng.uniform(0.5, 1, shape) * rng.choice([-1, 1], shape)


def sparse(rng, *shapes, most=2, repeats=2):
    """Lists of arrays of these shapes, for each choice of at most ``most`` that are not zero."""
    places = range(len(shapes))
    for count, _ in product(range(1, most + 1), range(repeats)):
        for chosen in combinations(places, count):
            yield [drawn(rng, *shapes[k]) * (k in chosen) for k in places]


def cancelling(rng, rows, columns):
    """Matrices of the shapes (rows, 2) and (2, columns), whose product is 0 but for rounding."""
    a, b = drawn(rng, 2)
    return np.outer(drawn(rng, rows), [a, b]), np.outer([b, -a], drawn(rng, columns))


def sizes(matrix):
    return abs(matrix).sum(1)


def covers(bound, error):
    return (error <= exact(bound)).all()


def in_box(box):
    none = np.zeros((len(box), 0))
    return Deviations(none, none, box, box)


def returning(values, effects=None, errors=None, rest=None):
    """A stand-in for a program, which adds no allowance of its own."""
    n = len(values.residual)
    if effects is None:
        effects, errors, rest = np.zeros((n, 1)), np.zeros(1), np.zeros(n)
    return SimpleNamespace(on=lambda *_: Outputs(values, effects, errors, rest, 0 * errors))


def linear_program(A0, A1):
    return returning(Forms(np.zeros((len(A0), 3)), A0, A1, np.zeros(len(A0))))


def monomials(terms, points):
    """(monomial, point)"""
    return np.prod(exact(np.array(points)) ** terms.powers[:, None].astype(object), axis=2)


# Polynomials and boxes


@pytest.mark.parametrize("scale", [1, 2.0**-530, 2.0**70])
def test_a_product(rng, scale):
    terms = basis(1, 2, 4)
    a, b = np.zeros((2, 8, terms.size))
    a[:, [0, 1, terms.time]], b[:, [0, 1, terms.time]] = drawn(rng, 2, 8, 3) * scale
    found, error = terms.times(a, terms.factor(b))
    at = monomials(terms, list(product((-1, 1), repeat=2)))
    assert covers(safe(error), abs((exact(a) @ at) * (exact(b) @ at) - exact(found) @ at).max(1))


@pytest.mark.parametrize("sharp", [False, True])
def test_a_range_whose_end_is_lost_in_a_sum(rng, sharp):
    terms = basis(1, 1, 2)
    a = np.zeros((27, terms.size))
    a[:, :3] = list(product((-1, LOST, 1), repeat=3))
    values = exact(a) @ monomials(terms, list(product((-1, 1), repeat=2)))
    assert covers((terms.highest if sharp else terms.plainly_highest)(a), values.max(1))
    balls = polynomial_range(terms, a, np.zeros(27), sharp=sharp)
    assert covers(balls.rad, abs(values.T - exact(balls.mid)).max(0))


@pytest.mark.parametrize("radius", [0.1, LOST, 3 * 2.0**-1074])
def test_a_piece_of_a_box(rng, radius):
    box = BallArray(drawn(rng, 1), np.array([radius]))
    for k, halves in enumerate(product((False, True), repeat=3)):
        piece = part(box, tuple(Cut(0, upper) for upper in halves))
        ends = exact(box.mid) + exact(box.rad) * [mpq(k - 4, 4), mpq(k - 3, 4)]
        assert covers(piece.rad, abs(ends - exact(piece.mid)))
        assert piece.rad <= radius / 8 + TIGHT


def test_the_corners_of_a_box_that_was_rounded_outward():
    course = Course.of(ExpressionField.read("x' = 0*x"), mpq(1))
    tubes = between_corners(course, BallArray.between(np.zeros(1), np.ones(1))).tubes
    for corner, tube in enumerate(tubes):
        assert covers(tube.end.deviation(), abs(exact(tube.end.polynomial[:, 0]) - corner))


def test_a_part_of_a_sweep(rng):
    for path, first, last in sparse(rng, (8, 3), (8,), (8,)):
        shares = np.sort(rng.integers(2**50, size=2)) / 2**50
        found = Section.of_sweep(Sweep(TERMS, path, abs(first), abs(last)), *shares, np.zeros(8))
        for share, tau in zip(exact(shares), (-1, 1), strict=True):
            moved = exact(path) @ monomials(TERMS, [[2 * share - 1]])
            moved -= exact(found.path) @ monomials(TERMS, [[tau]])
            mix = (1 - share) * abs(exact(first)) + share * abs(exact(last))
            assert covers(found.z.box, sizes(moved) + mix)


# Zonotopes


def test_the_support_of_deviations(rng):
    for _ in range(4):
        rows, G = cancelling(rng, 8, 1)
        z = Deviations(G, G, np.zeros(2), abs(G[:, 0]))
        assert covers(z.bound(rows), sizes(exact(rows) @ exact(G)))
        for some in (rows, rows * [1, 0]):
            for box in (abs(drawn(rng, 2)), np.full(2, 2.0**-1074)):
                assert covers(in_box(box).bound(some), abs(exact(some)) @ exact(box))


def test_the_deviation_of_a_set():
    state = StateSet(TERMS, np.zeros((1, 1)), np.array([[1, -LOST]]), np.zeros(1))
    assert covers(state.deviation(), 1 + mpq(LOST))


def test_the_image_of_a_set(rng):
    for G, rest, residual in sparse(rng, (2, 1), (2,), (8,)):
        linear, rest, residual = drawn(rng, 8, 2), abs(rest) * LOST, abs(residual)
        program = returning(Forms(np.zeros((8, 3)), linear, 0 * linear, residual))
        found = StateSet(TERMS, np.zeros((2, 1)), G, rest).mapped(program).generators
        missed = sizes(exact(linear) @ exact(G) - exact(found[:, :1]))
        assert covers(
            found[:, 1:].diagonal(), missed + abs(exact(linear)) @ exact(rest) + exact(residual)
        )


def test_fewer_generators_of_a_flat_set(rng):
    """A set in the plane holds another if it reaches as far across each of its own sides."""
    for _ in range(60):
        G = np.outer(drawn(rng, 2), [1, 0, 0])
        found = StateSet(TERMS, np.zeros((2, 1)), G, np.zeros(2)).reduced(2)
        kept = exact(np.hstack([found.generators, np.diag(found.rest)]))
        across = kept[::-1].T * [1, -1]
        assert (sizes(across @ exact(G)) <= sizes(across @ kept)).all()
        assert 0 < found.rest.max() < TIGHT


# Forms


def weights(columns, matrix):
    bias = BallArray.exact(np.zeros(len(matrix)))
    return Weights.of(ArrayAffine(np.array(columns), BallArray.exact(matrix), bias))


def test_an_affine_map(rng):
    box = np.ones(1)
    shapes = (2, 3), (2, 1), (2, 1), (2,), (8,)
    for *parts, residual, bias in sparse(rng, *shapes, repeats=1):
        values, matrix = Forms(*parts, abs(residual)), drawn(rng, 8, 2)
        for mid, rad in ((matrix, 0 * matrix), (matrix * LOST, 0 * matrix), (0 * matrix, matrix)):
            affine = ArrayAffine(np.arange(2), BallArray(mid, abs(rad)), BallArray.exact(bias))
            found, own = Weights.of(affine).applied(values, values.sizes(in_box(box)))
            terms, carried = exact(np.hstack(parts)), exact(values.residual)
            true = exact(mid) @ terms
            true[:, 0] += exact(bias)
            missed = sizes(true - exact(np.hstack(found[:3])))
            missed += abs(exact(rad)) @ (sizes(terms) + carried)
            assert covers(own, missed)
            assert covers(found.residual, missed + abs(exact(mid)) @ carried)


@pytest.mark.parametrize(("direct", "through"), [(0, 1), (1, LOST)])
def test_the_chain_rule_for_errors(rng, direct, through):
    """One state and one unit, which both reach each output."""
    inner, slope = drawn(rng, 1, 1), drawn(rng, 1)
    outer = drawn(rng, 16, 2) * [direct, through]
    program = SetProgram((("tanh", (weights([0], inner),)),), weights([0, 1], outer))
    effects, rounding = program._effects([[slope]], np.ones(2))
    true = exact(outer[:, 0]) + exact(outer[:, 1]) * exact(slope) * exact(inner[0])
    assert covers(rounding, abs(true - exact(effects[:, 0])))


def test_the_bounds_on_an_argument(rng):
    box = abs(drawn(rng, 2))
    for parts in sparse(rng, (8, 3), (8, 2), (8, 2), (8,)):
        parts[0][:, 2] *= LOST
        values = Forms(*parts[:3], abs(parts[3]))
        side = forms._side(TERMS, values, np.zeros(8), in_box(box))
        polynomial, linear, drift, residual = (abs(exact(x)) for x in values)
        assert covers(side.swing, sizes(polynomial[:, 1:]))
        assert covers(side.deviation, (linear + drift) @ exact(box) + residual)


def expanded(monkeypatch, c, pace, deviation):
    """Units Σ c_k·x^k at x = pace·τ + Δ. Their expansion is exact, so it adds no allowance."""
    count = len(pace)

    def expansion(_function, _centres, reach, terms):
        assert covers(reach, abs(exact(pace)) + exact(deviation))
        values = BallArray(np.zeros(count), np.full(count, 1e100))
        return UnitExpansion(c, np.zeros((terms + 1, count)), values)

    monkeypatch.setattr(forms, "expansion", expansion)
    none = np.zeros(count)
    argument = Forms(np.outer(pace, [0, 1, 0]), None, None, deviation)
    return forms._smooth(TERMS, "", forms._Side(argument, none, none, deviation, none, abs(pace)))


def test_a_function_of_a_form(rng, monkeypatch):
    for *rows, pace in sparse(rng, (4,), (4,), (4,), (4,), most=4, repeats=1):
        c, deviation = np.vstack([*rows, np.zeros((3, 4))]), np.array([0, 1e-9, 1e-7, 3e-7])
        units = expanded(monkeypatch, c, pace, deviation)
        for tau, delta in product((-1, 0, 1), (0, exact(deviation), -exact(deviation))):
            true = np.polyval(exact(c[::-1]), exact(pace) * tau + delta)
            kept = exact(units.polynomial) @ [1, tau, tau**2]
            kept += (exact(units.slopes[0]) + tau * exact(units.turns[0])) * delta
            assert covers(safe(units.error), abs(true - kept))
        assert units.error.max() < TIGHT


def test_a_function_is_expanded_as_far_as_its_argument_reaches(monkeypatch):
    """``expanded`` checks that. Here the deviation is lost in a sum with the pace."""
    expanded(monkeypatch, np.zeros((6, 1)), np.array([1 / LOST]), np.ones(1))


def test_a_unit_with_a_huge_coefficient_is_its_range(monkeypatch):
    """``safe`` would not cover an underflow times that coefficient."""
    c = np.zeros((6, 2))
    c[1] = 1, forms.LARGEST
    assert expanded(monkeypatch, c, np.ones(2), np.zeros(2)).slopes[0].tolist() == [1, 0]


def test_high_coefficients_of_tanh(rng):
    centres = rng.uniform(-4, 4, 12)
    c, doubts, _ = expansion("tanh", centres, np.zeros(12), 18)
    with gmpy2.context(precision=300):
        true = [exact([gmpy2.tanh(x) for x in centres])]
    for k in range(17):  # tanh' = 1 - tanh²
        square = sum(true[j] * true[k - j] for j in range(k + 1))
        true.append((int(k == 0) - square) / (k + 1))
    assert covers(doubts[:-1], abs(np.array(true) - exact(c)))
    assert doubts[:3].max() < TIGHT


def test_a_slope_times_a_form(rng):
    box = np.ones(1)
    shapes = (8,), (8,), (8, 1), (8, 1), (8,), (8,)
    for slope, turn, linear, drift, *bounds in sparse(rng, *shapes):
        inherited, residual = map(abs, bounds)
        argument = Forms(np.zeros((8, 3)), linear, drift, residual)
        side = forms._side(TERMS, argument, inherited, in_box(box))
        units = forms._Units(argument.polynomial, np.zeros(8), [slope], [turn], np.zeros(8))
        found, own = forms._chained(units, [side], in_box(box))
        s, t, U, V, r = map(exact, (slope, turn, linear[:, 0], drift[:, 0], residual))
        missed = abs(s * U - exact(found.linear[:, 0]))
        missed += abs(s * V + t * U - exact(found.drift[:, 0]))
        missed += abs(t) * (abs(V) + r) + abs(s) * exact(inherited)
        assert covers(own, missed) and covers(found.residual, missed + abs(s) * r)
        assert (own <= missed * 1.001 + TIGHT).all()


# Steps


@pytest.mark.parametrize("h", [0.3, -0.7 * LOST])
def test_the_equation_of_a_deviation(rng, h):
    shapes = (8,), (8,), (8, 1), (8, 1), (8, 1), (8,)
    for speed, pace, A0, A1, effects, rest in sparse(rng, *shapes, repeats=1):
        values = Forms(np.outer(speed, [1, 0, 0]), A0, A1, np.zeros(8))
        errors, path = abs(drawn(rng, 1)), np.outer(pace, [0, 1, 0])
        program, z = returning(values, effects, errors, abs(rest)), in_box(np.ones(1))
        found = _equation(program, TERMS, path, z, np.zeros(8), BallArray.exact(h))
        true = mpq(h) * np.hstack([exact(A0), exact(A1), exact(effects) * exact(errors)])
        missed = sizes(true - exact(np.hstack([found.A0, found.A1, found.E])))
        missed += abs(mpq(h) * exact(speed) - 2 * exact(pace) - exact(found.c))
        assert covers(found.rest, missed + abs(mpq(h) * exact(rest)))


def chain(rng, size):
    """The last of four states drives the middle two, whose effects on the first nearly cancel."""
    A = np.zeros((4, 4))
    A[:1, 1:3], A[1:3, 3:] = cancelling(rng, 1, 1)
    return A * size


@pytest.mark.parametrize("drifts", [False, True])
def test_the_push_where_a_product_of_matrices_cancels(rng, drifts):
    none = np.zeros(4)
    for _ in range(24):
        A = chain(rng, 2.0**60)
        A0, A1, B = (0 * A, A, A.copy()) if drifts else (A, 0 * A, A)
        B[0] *= not drifts
        push = _push(_Linearised(A0, A1, none, none[:, None], none, none), B, np.eye(4)[3])
        A0, A1, B = map(exact, (A0, A1, B))
        assert covers(push, abs(A0 - B + A0 @ B / 2 + A1 @ B / 6)[:, 3])


def exact_series(A0, A1):
    """All of Ψ, if each product of three such matrices is 0."""
    at_end, earlier = exact(A0) + exact(A1), -2 * exact(A1)
    psi = [exact(np.eye(len(A0))), at_end]
    for k in range(1, 4):
        psi.append((psi[k] @ at_end + psi[k - 1] @ earlier) / (k + 1))
    return psi


@pytest.mark.parametrize(("steady", "drifting"), [(0, 0), (LOST, 0), (1e6, 0), (0, 1e6)])
def test_the_end_of_a_step(rng, steady, drifting):
    for path, G, c, E, rest in sparse(rng, (4, 3), (4, 1), (4,), (4, 1), (4,), most=1, repeats=6):
        path[:, 1] *= LOST
        A, first, rest = chain(rng, 1), sizes(G), abs(rest)
        A0, A1 = steady * A, drifting * A
        growth = np.eye(4) + abs(A0) + abs(A1)
        box = safe(growth @ growth @ (first + abs(c) + sizes(E) + rest))
        start, equation = StateSet(TERMS, path[:, :1], G, 0 * c), _Linearised(A0, A1, c, E, rest, c)
        end = _end(equation, start, path, box, first, np.zeros(4))

        psi, (G, c, E) = exact_series(A0, A1), map(exact, (G, c, E))
        centre = exact(path).sum(1) + sum(x @ c / (k + 1) for k, x in enumerate(psi))
        halfway = sum(x @ E / 2**k for k, x in enumerate(psi))
        true = np.column_stack([centre, sum(psi) @ G, halfway, psi[1] @ E / 4])
        missed = sizes(true - exact(np.hstack([end.polynomial, end.generators[:, :3]])))
        missed += sum(sizes(x @ E) for x in psi[2:]) / 4 + sum(map(abs, psi)) @ exact(rest)
        assert covers(end.generators[:, 3:].diagonal(), missed)


def stepped(A0, A1, start, path):
    """Under z' = (A0 + τ·A1)·z, for a time of 1."""
    none = np.zeros(len(A0))
    return step(linear_program(A0, A1), start, none, BallArray.exact(1.0), path, A0, none)


@pytest.mark.parametrize("centre", [-1.0, 1.0])
def test_a_misfit_that_is_lost_in_a_sum(centre):
    """The state stays at its centre, and the path leaves it by LOST."""
    still, path = np.zeros((1, 1)), np.array([[centre, 0, LOST]])
    program = returning(Forms(2 * TERMS.derivative(path), still, still, np.zeros(1)))
    start = StateSet(TERMS, path[:, :1], still, np.zeros(1))
    moved = step(program, start, still[0], BallArray.exact(1.0), path, still, still[0])
    assert covers(moved.sweep.first, mpq(LOST))


@pytest.mark.parametrize("shear", [LOST, -1e-9, 0.3])
def test_the_chord_of_a_shear(rng, shear):
    A = np.array([[0, shear], [0, 0]])
    for _ in range(4):
        G = drawn(rng, 2, 3)
        start = StateSet(TERMS, np.zeros((2, 1)), G, np.zeros(2))
        moved, true = stepped(A, 0 * A, start, np.zeros((2, 3))), exact(G) + exact(A) @ exact(G)
        z, sweep = moved.deviations, moved.sweep
        assert covers(z.margin, sizes(true - exact(z.last)))
        assert covers(sweep.first, sizes(exact(G))) and covers(sweep.last, sizes(true))
        assert covers(z.box, np.maximum(sizes(exact(G)), sizes(true)))


def test_the_margin_feeds_back_through_the_drift():
    """In x' = 3τ·y, y' = 0 with |y| <= 1, that is all that moves x: to -3y/4 at τ = 0."""
    A1 = np.array([[0, 3.0], [0, 0]])
    start = StateSet(TERMS, np.zeros((2, 1)), np.zeros((2, 0)), np.array([0, 1.0]))
    assert covers(stepped(0 * A1, A1, start, np.zeros((2, 3))).deviations.margin, [mpq(3, 4), 1])


@pytest.mark.parametrize("drift", [-1.5, 0.5, 1.5, 2, -3])
def test_a_margin_confirms_itself_with_half_the_drift(drift):
    """The proof needs W > |m| + |A1|·W/2, which no W meets once |A1| is 2."""
    start = StateSet(TERMS, np.zeros((1, 1)), np.zeros((1, 0)), np.ones(1))
    moved = stepped(np.zeros((1, 1)), np.full((1, 1), drift), start, np.zeros((1, 3)))
    if abs(drift) < 2:
        assert covers(moved.deviations.margin, 1 / (1 - abs(mpq(drift)) / 2))
    else:
        assert moved is None
