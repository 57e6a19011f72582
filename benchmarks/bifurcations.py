"""Whole bifurcation diagrams, beside continuation by pycont-lite.

Continuation starts from one equilibrium at the low end of the range, follows it, and switches
branches where it notices a crossing. Both are timed by the processor's clock, as both use one core.
"""

import contextlib
import io
import warnings

import numpy as np
import pycont
from scipy.optimize import fsolve
from timing import table, timed

from ands_symbolic import bifurcations, check, loads

STEP, MOST_STEPS = 0.02, 3000
"""Of the peer: its longest step, and the steps on one branch."""
SAME = 0.05
"""The peer has met a bifurcation if it reports any event this near to it."""


def network(W, bias, gain, span):
    """x' = -x + W tanh(x) + bias + gain·u, as text and in NumPy."""
    n = len(W)
    terms = [" + ".join(f"({W[i, j]})*tanh(x{j})" for j in range(n)) for i in range(n)]
    lines = [f"x{i}' = -x{i} + {terms[i]} + ({bias[i]}) + ({gain[i]})*u" for i in range(n)]
    return "\n".join(lines), lambda x, u: -x + W @ np.tanh(x) + bias + gain * u, n, span


def random_network(n, seed):
    rng = np.random.default_rng(seed)
    W = (3 * rng.normal(size=(n, n)) / n**0.5 + np.eye(n)).round(2)
    return network(W, (0.3 * rng.normal(size=n)).round(2), rng.normal(size=n).round(2), (-3, 3))


def oscillator(y, u):
    a, b = 1 / (1 + np.exp(np.array([u + 1, u - 1]) / 2 - y))
    return -y + np.array([u * a + b, u * b - a])


CASES = {
    "one bistable unit": network(np.array([[2]]), [0], np.array([1]), (-1, 1)),
    "a pitchfork": ("x' = -x + u*tanh(x)", lambda x, u: -x + u * np.tanh(x), 1, (0, 2)),
    "an isolated branch": (
        "x' = -x + 2 tanh(x) + tanh(2u + 1) - tanh(2u - 1) - 2",
        lambda x, u: -x + 2 * np.tanh(x) + np.tanh(2 * u + 1) - np.tanh(2 * u - 1) - 2,
        1,
        (-2, 2),
    ),
    "Beer's oscillator, self-weight 3 to 9": (
        "a = sigmoid(x - (u + 1)/2); b = sigmoid(y - (u - 1)/2)\n"
        "x' = -x + u*a + b; y' = -y - a + u*b",
        oscillator,
        2,
        (3, 9),
    ),
    **{
        f"random, {n} states, seed {seed}": random_network(n, seed)
        for n, seed in [(3, 100), (5, 100), (5, 101), (5, 102), (5, 103), (8, 100)]
    },
}


def continued(f, n, span):
    """The points at which the peer reports a fold, a crossing or a Hopf point."""
    low, high = span
    guesses = [np.zeros(n), *3 * np.random.default_rng(0).normal(size=(50, n))]
    starts = (fsolve(f, x, (low,), full_output=True) for x in guesses)
    start = next(found[0] for found in starts if found[2] == 1)
    options = {"param_min": low - STEP, "param_max": high, "hopf_detection": n > 1}
    options |= {"initial_directions": "increase_p", "limit_cycle_continuation": False}
    options |= {"analyze_stability": n > 1}  # with one state, it raises a TypeError
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        found = pycont.arclengthContinuation(
            f, start, float(low), 1e-6, STEP, STEP / 10, MOST_STEPS, options, verbosity="off"
        )
    return [np.r_[e.u[:n], e.p] for e in found.events if e.kind in ("LP", "BP", "HB")]


def row(name, equations, f, n, span):
    found, ours = timed(lambda: bifurcations(loads(equations), {"u": span}))
    _, checking = timed(lambda: check(found.certificate()))
    points = [np.array([*map(float, x.point), float(x.parameter)]) for x in found.points]
    mine = [name, found.status, len(points), ours, checking]
    events, theirs = timed(lambda: continued(f, n, span))
    met = sum(any(np.abs(x - event).max() < SAME for event in events) for x in points)
    return [*mine, met, theirs, theirs / ours]


if __name__ == "__main__":
    row("to load everything", *CASES["a pitchfork"])
    header = ["model", "verdict", "bifurcations", "ands (s)", "check (s)", "pycont-lite meets"]
    table([*header, "pycont-lite (s)", "ratio"], (row(k, *x) for k, x in CASES.items()))
