"""Equilibria, cycles and crossings, beside the unproved floating-point way to each answer.

python benchmarks/dynamics.py [equilibria] [completeness] [cycles] [crossings]
"""

import random
import sys

import mpmath
import numpy as np
from scipy.optimize import root
from timing import best, table

from ands_symbolic import Representation, crossing, cycle, equilibria, load, to_numpy

STARTS = 2_000


def network(n, r, spread, seed=1, own=0):
    draw = random.Random(seed)

    def rows(count, width, size):
        return np.array(
            [[draw.gauss(0, size if j else 1) for j in range(width)] for _ in range(count)]
        ).reshape(count, width)

    Wv, A = rows(n, 1 + n + r, spread) + own * np.eye(n, 1 + n + r, 1), rows(r, 1 + n, 1)
    return Representation(Wv.round(2).tolist(), A.round(2).tolist())


def timed(work, repeat):
    results = []
    seconds = best(lambda: results.append(work()), repeat)
    return results[-1], seconds


def many_starts(model):
    """How many equilibria SciPy's root finder meets from random starts in the bounding box."""
    f, found = to_numpy(model), set()
    centre, sides = -np.linalg.solve(f.L, f.bias), abs(np.linalg.solve(f.L, f.weights)).sum(axis=1)
    for start in centre + sides * np.random.default_rng(0).uniform(-1, 1, (STARTS, model.n)):
        result = root(lambda x: f(0, x), start, jac=lambda x: f.jacobian(0, x), tol=1e-13)
        if abs(result.fun).max() < 1e-10:
            found.add(tuple(result.x.round(5) + 0))
    return len(found)


def equilibria_rows():
    models = {
        "Beer's chaotic circuit": load("examples/beer_chaotic.ands"),
        "6 units, weights of size 3": network(6, 0, 3),
        "6 units, weights of size 10": network(6, 0, 10),
        "6 bistable units": network(6, 0, 0.2, own=6),
        "8 units, weights of size 5": network(8, 0, 5),
        "10 units, weights of size 4": network(10, 0, 4),
        "n = 4, r = 8": network(4, 8, 3),
        "n = 2, r = 500": network(2, 500, 0.3),
    }
    for name, model in models.items():
        listed, ours = timed(lambda model=model: equilibria(model, complete=False), 3)
        met, theirs = timed(lambda model=model: many_starts(model), 3)
        found, whole = timed(lambda model=model: equilibria(model), 1)
        count = len(found.equilibria) if found.status == "proved" else found.status
        yield name, len(listed.equilibria), ours, met, theirs, theirs / ours, count, whole


def gaussian(n, gain, seed, patterns=0):
    """Weights of variance gain²/n, on top of those that store some patterns of signs."""
    draw = np.random.default_rng(seed)
    stored = draw.choice([-1, 1], (n, patterns))
    weights = draw.normal(size=(n, n)) * gain / n**0.5 + 2.5 * stored @ stored.T / n
    return Representation(np.column_stack([draw.normal(size=n) / 10, weights]).round(4).tolist())


def completeness_rows():
    for n, gain, patterns in ((30, 1.5, 0), (35, 1.5, 0), (20, 3, 0), (60, 0.15, 3), (200, 0.2, 2)):
        for seed in range(2):
            model = gaussian(n, gain, seed, patterns)
            found, seconds = timed(lambda model=model: equilibria(model), 1)
            yield n, gain, patterns, seed, found.status, len(found.equilibria), seconds


def cycle_rows():
    for name, file, start, digits in (
        ("Example 12", "example12.json", "-3.5,0.5,3.2", 4),
        ("Example 12", "example12.json", "-3.5,0.5,3.2", 15),
        ("Example 12", "example12.json", "-3.5,0.5,3.2", 40),
        ("Example 12", "example12.json", "-3.5,0.5,3.2", 100),
        ("Beer's oscillator", "beer_oscillator.ands", "1,1", 15),
    ):
        model = load(f"examples/{file}")
        found, seconds = timed(lambda m=model, x=start, d=digits: cycle(m, x, digits=d), 2)
        yield name, digits, found.status, seconds


def mpmath_crossing(digits):
    """Example 1 by odefun and findroot, given a good first guess."""

    def field(t, u):
        first, third = mpmath.tanh(u[0]), mpmath.tanh(u[2])
        return [-u[0] - third, first - u[1], first - u[2] - 2 * third]

    with mpmath.workdps(digits):
        u = mpmath.odefun(field, 0, [mpmath.mpf(1) / 10, mpmath.mpf(-1) / 20, 1])
        return mpmath.findroot(lambda s, t: [u(s)[k] - u(t)[k] for k in (0, 1)], (0.15, 2.85))


def crossing_rows():
    pair = load("examples/example1.json")
    for digits in (15, 30, 40):
        found, ours = timed(lambda d=digits: crossing(pair, "1/10,-1/20", digits=d), 3)
        theirs = best(lambda d=digits: mpmath_crossing(d), 1)
        yield digits, found.status, ours, theirs, theirs / ours


SECTIONS = {
    "equilibria": (
        [
            "model",
            "ands lists",
            "ands (s)",
            f"SciPy meets, from {STARTS:,} starts",
            "SciPy (s)",
            "ratio",
            "proved to be all",
            "with that proof (s)",
        ],
        equilibria_rows,
    ),
    "completeness": (
        ["states", "gain", "patterns", "seed", "verdict", "equilibria", "ands (s)"],
        completeness_rows,
    ),
    "cycles": (["cycle", "digits", "verdict", "ands (s)"], cycle_rows),
    "crossings": (
        [
            "digits of Example 1's crossing",
            "verdict",
            "ands (s)",
            "mpmath, unproved (s)",
            "ratio",
        ],
        crossing_rows,
    ),
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        header, rows = SECTIONS[section]
        table(header, rows())
