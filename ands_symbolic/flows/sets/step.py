"""One proved step of a set. docs/methods/sets.md derives each bound, under the same letters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...numerics.arrays import BallArray
from ...numerics.rounding import Floats, safe, slack
from .forms import LARGEST, Deviations, SetProgram
from .polynomials import Basis
from .zonotopes import StateSet

_TRIES = 4
"""At a margin that the step then confirms."""
_ROOM, _LEAST_ROOM = 1.4, 1 / 1024
"""The margin allows for this multiple of the expected push, and this share of the deviation."""
_SPARE, _NOISE = 1.02, 1e-13
"""It also allows for this multiple of its own feedback, and for the error of solving for it."""
_MORE_TERMS = 4
"""Of the series Ψ, beyond the degree of the basis."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """Where a set is during a step: at path(s, τ) + z, as τ goes from -1 to 1."""

    basis: Basis
    path: Floats
    first: Floats
    last: Floats
    """|z| is at most ``first`` at τ = -1, ``last`` at τ = 1, and their mix in between."""


class Moved(NamedTuple):
    end: StateSet
    sweep: Sweep
    deviations: Deviations
    push: Floats
    """What the margin had to allow for. The next step will need about as much."""
    added: float
    """Roughly the error that the units added. It only steers."""
    haste: float
    """Roughly the share by which the deviation grew, for no reason but the step's length."""


class _Linearised(NamedTuple):
    """In the step's own time θ = (1 + τ)/2, z' = (A0 + τ·A1)·z + c + E·δ + e, where each
    |δ_j| <= 1 and the integral of |e| is at most ``rest``."""

    A0: Floats
    A1: Floats
    c: Floats
    E: Floats
    rest: Floats
    haste: Floats


def step(
    program: SetProgram,
    start: StateSet,
    signals: Floats,
    time: BallArray,
    path: Floats,
    jacobian: Floats,
    push: Floats,
) -> Moved | None:
    """Move a set for a time, or return None if that is not proved.

    ``path``, ``jacobian`` (times the time) and ``push`` are guesses, and may be anything.
    """
    basis, G, n = start.basis, start.generators, len(path)
    identity, rounding = np.eye(n), slack(n)
    sizes = np.abs(path).sum(1) + np.abs(start.polynomial).sum(1)
    misfit = np.abs(path @ basis.at_start - start.polynomial).sum(1) + basis.rounding * sizes
    misfit = safe(misfit + start.rest)
    B = jacobian + jacobian @ jacobian @ (identity / 2 + jacobian / 4)
    chord = G + B @ G
    first, last = safe(np.abs(G).sum(1)), safe(np.abs(chord).sum(1))
    chord_error = safe(rounding * (first + np.abs(B) @ first))
    feedback = np.abs(jacobian)
    for _ in range(_TRIES):
        wanted = _ROOM * (push + misfit) + _LEAST_ROOM * first
        try:
            W = np.linalg.solve(identity - _SPARE * feedback, wanted + _NOISE * wanted.max())
        except np.linalg.LinAlgError:
            return None
        if not (W.min() > 0 and W.max() + first.max() < LARGEST):
            return None
        margin = safe(W + chord_error)
        z = Deviations(G, chord, margin, safe(np.maximum(first, last) + margin))
        equation = _equation(program, basis, path, z, signals, time)
        feedback = np.abs(equation.A0) + np.abs(equation.A1) / 2
        push = _push(equation, B, first)
        if ((needed := safe(misfit + push + feedback @ W)) < W).all():
            end = _end(equation, start, path, z.box, first, misfit)
            margin = safe(needed + chord_error)
            z = Deviations(G, chord, margin, safe(np.maximum(first, last) + margin))
            sweep = Sweep(basis, path, safe(first + margin), safe(last + margin))
            added, haste = np.abs(equation.E).sum(1).max(), equation.haste.max() / z.box.max()
            return Moved(end, sweep, z, push, float(added), float(haste))
    return None


def _equation(
    program: SetProgram, basis: Basis, path: Floats, z: Deviations, signals: Floats, time: BallArray
) -> _Linearised:
    """z' = time·X(path + z) - 2·∂path/∂τ."""
    forms, effects, errors, rest, haste = program.on(basis, path, z, signals)
    h, speed = float(time.mid), 2 * basis.derivative(path)
    defect = h * forms.polynomial - speed
    rounding = slack(4) * abs(h)
    E = effects[:, errors != 0] * (h * errors[errors != 0])
    rest = (
        abs(h) * rest
        + (time.rad + rounding) * forms.sizes(z)
        + slack(4) * (np.abs(speed).sum(1) + np.abs(E).sum(1))
        + np.abs(defect[:, 1:]) @ (1 / (basis.time_power[1:] + 1))
    )
    haste = abs(h) * (np.abs(effects) @ haste)
    return _Linearised(h * forms.linear, h * forms.drift, defect[:, 0], E, safe(rest), haste)


def _push(equation: _Linearised, B: Floats, first: Floats) -> Floats:
    """How far z gets from the chord (1 + θ·B)·z(0), but for what that distance itself adds."""
    A0, A1, c, E, rest, _ = equation
    A0B, spread = A0 @ B, np.abs(B) @ first
    bend = np.abs(A0 - B + A0B / 2) + np.abs(A0B) / 8 + np.abs(A1) / 4 + np.abs(A1 @ B) / 6
    rounding = slack(len(B) + 2) * ((np.abs(A0) + np.abs(A1)) @ (first + spread) + spread)
    return safe(bend @ first + rounding + np.abs(c) + np.abs(E).sum(1) + rest)


def _end(
    equation: _Linearised, start: StateSet, path: Floats, box: Floats, first: Floats, misfit: Floats
) -> StateSet:
    """The set at τ = 1, from the integral of (Ψ·z)' for a polynomial Ψ(1 - θ) with Ψ(0) = 1."""
    A0, A1, c, E, rest, _ = equation
    basis, n = start.basis, len(c)
    terms = basis.degree + _MORE_TERMS
    at_end, earlier = A0 + A1, -2 * A1
    series = np.empty((terms + 1, n, n))
    series[0], series[1] = np.eye(n), at_end
    for k in range(1, terms):
        series[k + 1] = (series[k] @ at_end + series[k - 1] @ earlier) / (k + 1)
    psi, cut_off = series[:-1], np.abs(series[-1])
    powers = np.arange(terms)
    mixes = np.array([np.ones(terms), np.ldexp(1.0, -powers), 1 / (powers + 1)])
    whole, halfway, mean = (mixes @ psi.reshape(terms, -1)).reshape(3, n, n)

    total, speed = np.abs(psi).sum(0), (np.abs(A0) + 3 * np.abs(A1)) @ box
    inputs = speed + first + np.abs(c) + np.abs(E).sum(1)
    error = (
        total @ (rest + misfit + slack(2 * (n + terms)) * inputs)
        + np.abs(psi[2:] @ E).sum((0, 2)) / 4
        + cut_off @ box
        + np.abs(psi[-1]) @ (np.abs(earlier) @ box)
        + basis.rounding * np.abs(path).sum(1)
    )
    polynomial = path @ basis.at_end
    polynomial[:, 0] += mean @ c
    generators = [whole @ start.generators, halfway @ E, psi[1] @ E / 4, np.diag(safe(error))]
    return StateSet(basis, polynomial, np.hstack(generators), np.zeros(n))
