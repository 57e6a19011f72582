"""Proved approximation and compression: python benchmarks/bounds.py [SECTION...].

The sections are approximate, compress, symmetric and close, which run by default, and lorenz,
which takes about two minutes: each of its rows has a short time limit.
Each bound is checked from its certificate, and compared with the largest error that sampling finds.
"""

import sys
from pathlib import Path

import numpy as np
from timing import table, timed

from ands_symbolic import (
    Representation,
    approximate,
    check,
    compress,
    learn,
    loads,
    symmetries,
    to_numpy,
    within,
)

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
from oracles.approximation import (  # noqa: E402
    field_distance,
    grid,
    low_rank,
    paths,
    random_change,
    symmetrised,
)

FIELDS = {
    "van_der_pol": lambda _, x: [x[1], (1 - x[0] ** 2) * x[1] - x[0]],
    "pendulum": lambda _, x: [x[1], -np.sin(x[0]) - x[1] / 2],
    "quartic": lambda _, x: (x**2 - 1) * (x**2 - 4) / (1 + x**4),
    "lorenz": lambda _, x: [
        10 * (x[1] - x[0]),
        x[0] * (28 - x[2]) - x[1],
        x[0] * x[1] - 8 / 3 * x[2],
    ],
}
GROUPS = {
    name: loads(equations)
    for name, equations in {
        "none": "x' = -x + tanh(x + 1); y' = -y + tanh(x + y)",
        "odd": "x' = -x + tanh(x); y' = -y + tanh(x + 2y)",
        "a square's 8": "x' = -x + tanh(x); y' = -y + tanh(y)",
    }.items()
}
RESULT = ["error", "verdict", "units", "bound", "sampled", "bound / sampled", "seconds", "check, s"]


def result(found, seconds, sampled):
    if found.bound is None:
        return [found.reason, "-", "-", "-", "-", seconds, "-"]
    bound, seen, checking = float(found.bound), float(sampled()), "-"
    if seen > bound:
        sys.exit(f"a proved bound of {bound} is below a sampled error of {seen}")
    if found.status == "proved":
        verdict, checking = timed(check, found.certificate())
        if verdict.status != "proved":
            sys.exit(str(verdict))
    return [found.status, found.model.r, bound, seen, bound / seen, seconds, checking]


def flow_row(name, box, end, error, timeout=120):
    target = ROOT / "examples" / "targets" / f"{name}.ands"
    found, seconds = timed(approximate, target, box=box, time=end, error=error, timeout=timeout)

    def sampled():
        starts = grid(found.box, {1: 201, 2: 15, 3: 6}[found.model.n])
        gaps = [
            paths(to_numpy(found.model), starts, t) - paths(FIELDS[name], starts, t)
            for t in filter(None, map(float, found.time))
        ]
        return np.linalg.norm(gaps, axis=1).max()

    return [name, box, end, error, *result(found, seconds, sampled)]


def field_row(n, r, error):
    network = low_rank(n, r)
    found, seconds = timed(compress, network, box="-1.5:1.5", error=error, timeout=None)

    def sampled():
        return field_distance(network, found.model, found.box, {1: 3001, 2: 151}[n])

    return [n, r, error, *result(found, seconds, sampled)]


def symmetric_row(name, r, error):
    network = symmetrised(low_rank(2, r), list(symmetries(GROUPS[name])))
    row = [name, network.r, error]
    for keep in (True, False):
        found, seconds = timed(compress, network, box="-1.5:1.5", error=error, keep_symmetries=keep)
        row += [found.model.r if found.status == "proved" else found.status, seconds]
    return row


def learned(name, change, seed):
    """A network fitted to noisy trajectories of its own, as they look after the change."""
    random, t = np.random.default_rng(seed), np.linspace(0, 2, 41)
    P, q = (np.array(M, dtype=float) for M in (change.P, change.q))
    runs = paths(FIELDS[name], random.uniform(-1.6, 1.6, (2, 20)), 2).transpose(1, 2, 0)
    runs = (runs + random.normal(0, 0.002, runs.shape)) @ P.T + q.T
    return learn([(t / float(change.s), x) for x in runs], hidden=6 + seed % 2, seed=seed).model


def close_row(name, seed, error):
    """Two fits to one system; or for a number of states, a network and its copy in floats."""
    if name in FIELDS:
        change = random_change(2, seed)
        first, second = learned(name, change * change.inverse(), 0), learned(name, change, seed)
    else:
        first = low_rank(name, 200, seed)
        moved = first.transformed(random_change(name, seed))
        Wv, A, L = (np.array(M, dtype=float) for M in (moved.Wv, moved.A, moved.L))
        second, name = Representation(Wv, A, L=L), f"copy with n = {name}"
    options = {"box": "-1:1", "error": error, "up_to": ["coordinates", "time"]}
    found, seconds = timed(within, first, second, **options)
    checking = "-"
    if found.status == "proved":
        verdict, checking = timed(check, found.certificate())
        if verdict.status != "proved":
            sys.exit(str(verdict))
    bound = "-" if found.bound is None else float(found.bound)
    return [name, f"{first.r}, {second.r}", error, found.status, bound, seconds, checking]


def symmetric(*cases):
    head = ["symmetries", "r", "error", "units", "seconds", "units without", "seconds without"]
    table(head, (symmetric_row(*case) for case in cases))


def close(*cases):
    head = ["pair", "units", "error", "verdict", "bound", "seconds", "check, s"]
    table(head, (close_row(*case) for case in cases))


def flows(*cases):
    table(["target", "box", "time", *RESULT], (flow_row(*case) for case in cases))


def fields(*cases):
    table(["n", "r", *RESULT], (field_row(*case) for case in cases))


SECTIONS = {
    "approximate": lambda: flows(
        ("van_der_pol", "-1:1", "1", "1e-3"),
        ("pendulum", "-1:1", "1", "1e-3"),
        ("quartic", "-3:3", "1", "1e-3"),
        ("van_der_pol", "-1:1", "-1:1", "1e-5"),
        ("pendulum", "-1:1", "10", "1e-3"),
    ),
    "compress": lambda: fields((1, 512, "1e-4"), (2, 500, "1e-2"), (2, 500, "1e-3")),
    "symmetric": lambda: symmetric(
        ("none", 240, "1e-2"), ("odd", 120, "1e-2"), ("a square's 8", 30, "1e-2")
    ),
    "close": lambda: close(
        ("van_der_pol", 1, "0.05"),
        ("van_der_pol", 2, "0.05"),
        ("pendulum", 3, "0.02"),
        ("pendulum", 4, "0.02"),
        *((n, 5, "1e-6") for n in (2, 6, 20)),
    ),
    "lorenz": lambda: flows(
        ("lorenz", "-1:1", "0.1", "1e-3", 10),
        ("lorenz", "-1:1", "0.25", "1e-3", 30),
        ("lorenz", "0.99:1.01", "1", "1e-3", 40),
        ("lorenz", "-1:1", "0.4", "1e-3", 60),
        ("lorenz", "-1:1", "1", "1e-3", 120),
    ),
}

if __name__ == "__main__":
    names = sys.argv[1:] or ["approximate", "compress", "symmetric", "close"]
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    for section in names:
        SECTIONS[section]()
