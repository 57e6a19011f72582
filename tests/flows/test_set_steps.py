"""A step with bad guesses must still hold the exact reachable set of a linear system.

Each system has only a few of the possible terms, so that each term of an error bound is sometimes
all that keeps the bound true. The program is a stand-in that returns the system as it is.
"""

import functools
from typing import NamedTuple

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from ands_symbolic.flows.sets.forms import Forms, Outputs
from ands_symbolic.flows.sets.polynomials import basis
from ands_symbolic.flows.sets.step import _Linearised, _push, step
from ands_symbolic.flows.sets.tube import Section
from ands_symbolic.flows.sets.zonotopes import StateSet
from ands_symbolic.numerics.arrays import BallArray

TERMS = basis(0, 0, 2)
"""1, τ and τ²."""
BATCHES, COUNT, MOMENTS = 6, 100, np.linspace(0, 1, 9)
TAU = 2 * MOMENTS - 1
DIRECTIONS = np.array([[1, 0], [0, 1], [1, 1], [1, -1], [2, 1], [2, -1], [1, 2], [1, -2]])
ORACLE_ERROR = 1e-10


class Linear(NamedTuple):
    """The velocity at path(τ) + z is forcing(τ) + (A0 + τ·A1)·z + E·δ + e, with |e| <= rest."""

    forcing: np.ndarray
    A0: np.ndarray
    A1: np.ndarray
    E: np.ndarray
    rest: np.ndarray
    path: np.ndarray
    jacobian: np.ndarray
    start: StateSet
    time: BallArray

    def on(self, *_):
        forms = Forms(self.forcing, self.A0, self.A1, np.abs(self.E).sum(1) + self.rest)
        return Outputs(forms, self.E, np.ones(1), self.rest, np.zeros(1))


def drawn(rng):
    has_one_state = rng.random() < 0.5

    def some(chance, *shape, size=1.0):
        x = size * rng.uniform(-1, 1, shape) * (rng.random(shape) < 0.7) * (rng.random() < chance)
        if has_one_state:
            x[1] = 0
        return x

    size = rng.choice([0.02, 0.3, 0.7])
    A0, A1 = some(0.6, 2, 2, size=size), some(0.4, 2, 2, size=size)
    path, h = some(0.2, 2, 3), rng.choice([-1, 1, 0.5])
    centre = path @ TERMS.at_start + some(0.15, 2, 1)
    start = StateSet(TERMS, centre, some(0.7, 2, 1), np.abs(some(0.1, 2)))
    time = BallArray(np.array(h), np.array(rng.choice([0, 0, 0, 0.1])))
    jacobian = h * A0 + some(0.3, 2, 2, size=size)
    forcing, E, rest = some(0.2, 2, 3), some(0.25, 2, 1), np.abs(some(0.1, 2))
    return Linear(forcing, A0, A1, E, rest, path, jacobian, start, time)


def plain(A0, A1, generator=(0, 0), E=(0, 0), centre=(0, 0)):
    A0, A1, none = np.array(A0, float), np.array(A1, float), np.zeros((2, 3))
    start = StateSet(TERMS, *np.array([[centre], [generator]], float).mT, np.zeros(2))
    E, time = np.array([E], float).T, BallArray.exact(1.0)
    return Linear(none, A0, A1, E, np.zeros(2), none, A0, start, time)


SHEAR, FIRST = np.array([[0, 1], [0, 0]]), np.diag([1, 0])
SHARP = [
    # For these the bounds on ∫|η^k - 2^-k| are exact, with k = 1 and 2.
    plain(SHEAR, 0 * SHEAR, E=(0, 1)),
    *(plain(a * SHEAR, -a * SHEAR, E=(0, 1)) for a in (2, -2)),
    # The series Ψ has no term past its last one here, and here that term is all that is cut off.
    *(plain((a * 0.6167 * 0.6**0.5 - 0.3) * FIRST, 0.3 * FIRST, (1, 0)) for a in (1, -1)),
    plain(0.7 * FIRST, 0 * FIRST, (1, 0)),
    plain(0 * FIRST, 0 * FIRST, E=(1, 0), centre=(0.1, 0)),
    plain(3 * FIRST, 0 * FIRST, (0, 1), E=(1, 1)),  # only a negative margin would confirm itself
]


@functools.cache
def solved(batch):
    """Systems, with the matrix M that moves z and ∫ M⁻¹·(forcing, E, rest) at each moment."""
    rng = np.random.default_rng(batch)
    systems = [*SHARP, *(drawn(rng) for _ in range(COUNT - len(SHARP)))]
    forcing, A0, A1, E, rest, path = map(np.array, list(zip(*systems, strict=True))[:6])
    h = np.array([x.time.mid + x.time.rad for x in systems])[:, None, None]

    def velocity(theta, y):
        tau, back = 2 * theta - 1, y.reshape(COUNT, 2, 6)[:, :, :2]
        drive = h * (forcing @ [[1], [tau], [tau**2]]) - 2 * path @ [[0], [1], [2 * tau]]
        parts = -h * (A0 + tau * A1), drive, h * E, h * rest[:, None] * np.eye(2)
        return (back @ np.concatenate(parts, 2)).ravel()

    first = np.tile(np.eye(2, 6), (COUNT, 1, 1)).ravel()
    y = solve_ivp(velocity, (0, 1), first, "DOP853", MOMENTS, rtol=1e-13, atol=1e-13).y
    y = y.reshape(COUNT, 2, 6, -1).transpose(0, 3, 1, 2)
    return list(zip(systems, np.linalg.inv(y[..., :2]), y[..., 2:], strict=True))


def reached(system, M, integrals):
    """At each moment: the z of the centre; the image of the generator; and all other generators,
    from signals that switch at the moments."""
    start = system.start
    offset = start.polynomial - system.path @ TERMS.at_start
    pieces = np.diff(integrals[..., 1:], axis=0).transpose(1, 0, 2).reshape(2, -1)
    past = np.arange(pieces.shape[1]) < 3 * np.arange(len(MOMENTS))[:, None, None]
    others = np.concatenate([M * start.rest, M @ (pieces * past)], 2)
    return (M @ (offset + integrals[..., :1]))[..., 0], (M @ start.generators)[..., 0], others


@pytest.mark.parametrize("batch", range(BATCHES))
def test_a_step_holds_the_reachable_set(batch):
    proved = 0
    for system, M, integrals in solved(batch):
        none, push = np.zeros(2), np.abs(system.E[:, 0])
        moved = step(system, system.start, none, system.time, system.path, system.jacobian, push)
        if moved is None:
            continue
        proved += 1
        centre, image, others = reached(system, M, integrals)
        z, sweep, theta = moved.deviations, moved.sweep, MOMENTS[:, None]
        spread = np.abs(centre) + np.abs(others).sum(2) - ORACLE_ERROR
        chord = (1 - theta) * z.first[:, 0] + theta * z.last[:, 0]
        assert (spread + np.abs(image - chord) <= z.margin).all()
        sizes = spread + np.abs(image)
        assert (sizes <= z.box).all()
        assert (sizes <= (1 - theta) * sweep.first + theta * sweep.last).all()
        assert (sizes[2:7] <= Section.of_sweep(sweep, 0.25, 0.75, none).z.box).all()

        off = centre[-1] + system.path.sum(1) - moved.end.polynomial[:, 0]
        true = np.abs(DIRECTIONS @ np.column_stack([off, image[-1], others[-1]])).sum(1)
        assert (true <= np.abs(DIRECTIONS @ moved.end.generators).sum(1) + ORACLE_ERROR).all()
    assert proved > COUNT * 0.8


def test_the_push_bounds_how_far_the_chord_is_from_a_solution():
    """With any B, however bad. The steps above leave too much room to show each term."""
    rng, none, theta = np.random.default_rng(0), np.zeros(2), MOMENTS[:, None, None]
    for _ in range(200):
        A0, A1, B = rng.normal(size=(3, 2, 2)) * rng.choice([0, 0.1, 1, 30], (3, 1, 1))
        if rng.random() < 0.5:
            A0 = B @ np.linalg.inv(np.eye(2) + rng.choice([-0.5, 0, 0.5]) * B)
        linear = (A0 - B) * theta + A0 @ B * theta**2 / 2
        gap = linear + A1 * (theta**2 - theta) + A1 @ B * (2 * theta**3 / 3 - theta**2 / 2)
        push = _push(_Linearised(A0, A1, none, none[:, None], none, none), B, np.ones(2))
        assert (np.abs(gap).sum(2) <= push).all()


def test_no_step_is_proved_with_huge_numbers():
    system, none = plain(FIRST / 10, 0 * FIRST, (1e46, 1)), np.zeros(2)
    assert step(system, system.start, none, system.time, system.path, system.A0, none) is None
