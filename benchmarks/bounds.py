"""Proved approximation and compression: python benchmarks/bounds.py [SECTION...].

The sections are approximate and compress, which run by default, and lorenz, which takes about
two minutes: each of its rows has a short time limit, and the last is expected to miss it.
Each bound is checked from its certificate, and compared with the largest error that sampling finds.
"""

import sys
import time
from pathlib import Path

import numpy as np
from timing import table

from ands_symbolic import approximate, check, compress, to_numpy

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))
from oracles.approximation import field_distance, grid, low_rank, paths  # noqa: E402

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
RESULT = ["error", "verdict", "units", "bound", "sampled", "bound / sampled", "seconds", "check, s"]


def timed(work, *args, **options):
    start = time.perf_counter()
    return work(*args, **options), time.perf_counter() - start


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
    found, seconds = timed(compress, network, box="-1.5:1.5", error=error)

    def sampled():
        return field_distance(network, found.model, found.box, {1: 3001, 2: 151}[n])

    return [n, r, error, *result(found, seconds, sampled)]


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
    "lorenz": lambda: flows(
        ("lorenz", "-1:1", "0.1", "1e-3", 10),
        ("lorenz", "-1:1", "0.25", "1e-3", 30),
        ("lorenz", "0.99:1.01", "1", "1e-3", 40),
        ("lorenz", "-1:1", "0.4", "1e-3", 60),
        ("lorenz", "-1:1", "1", "1e-3", 120),
    ),
}

if __name__ == "__main__":
    names = sys.argv[1:] or ["approximate", "compress"]
    if unknown := set(names) - set(SECTIONS):
        sys.exit(f"there is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}")
    for section in names:
        SECTIONS[section]()
