"""Equivalence up to coordinates and time, beside plain equivalence and a floating-point alignment.

Run ``python benchmarks/coordinates.py [long] [dense] [command] [alike]``.
"""

import itertools
import random
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy
from gmpy2 import mpq
from scipy.optimize import linear_sum_assignment
from timing import best, table, timed

from ands_symbolic import Change, Representation, equivalent, save

BOTH = ("coordinates", "time")
BESIDE = ("up to (s)", "floats (s)", "their error", "ratio")
MOST_ASSIGNED = 5_000
"""The peer's assignment needs a matrix with a row and a column for each unit."""


def doubles(rng, count):
    return [Fraction(rng.gauss(0, 1)) for _ in range(count)]


def trained(n, r, rng):
    """Weights that are doubles. With r = 0, the visible units are coupled all to all."""
    Wv = [doubles(rng, 1) + ([0] * n if r else doubles(rng, n)) + doubles(rng, r) for _ in range(n)]
    return Representation(Wv, [doubles(rng, n + 1) for _ in range(r)])


def shuffled(mu, rng):
    """The same field, with the hidden units in another order and about half of them flipped."""
    units = [
        (a, w) if rng.random() < 0.5 else (tuple(-x for x in a), tuple(-x for x in w))
        for a, w in zip(mu.a, mu.outgoing, strict=True)
    ]
    rng.shuffle(units)
    a, w = zip(*units, strict=True)
    return mu.replace(a=a, w=mu.w[: 1 + mu.n] + w)


def changed(mu, rng):
    """After a dense P with entries from -9 to 9, a shift, and s = 3/2."""
    # Odd entries on the diagonal alone make the determinant odd.
    P = [[2 * rng.randint(-4, 4) + (i == j) for j in range(mu.n)] for i in range(mu.n)]
    return shuffled(mu.transformed(Change(P, [1] * mu.n, "3/2")), rng)


def rate_form(mu):
    """r' = -r + tanh(W r + b), for v' = -v + W tanh(v) + b."""
    n = mu.n
    Wv = [[0] * (1 + n) + [int(i == j) for j in range(n)] for i in range(n)]
    return Representation(Wv, mu.rows)


def graph(n, edges):
    edges = {*edges, *((j, i) for i, j in edges)}
    return Representation([[0, *(int((i, j) in edges) for j in range(n))] for i in range(n)])


def rings(*sizes):
    starts = itertools.accumulate(sizes, initial=0)
    spans = zip(starts, sizes, strict=False)
    return graph(sum(sizes), [(k + i, k + (i + 1) % m) for k, m in spans for i in range(m)])


def ours(mu, nu, up_to, expected="proved"):
    """Seconds for the decision, on models that are loaded."""

    def work():
        if (answer := equivalent(mu, nu, up_to=up_to, timeout=None)).status != expected:
            raise SystemExit(f"expected {expected}, got {answer}")

    return best(work, 1 if mu.n > 10 else 9 if mu.r < 10_000 else 2)


def arrays(mu):
    a, w = (numpy.array(rows, dtype=float) for rows in (mu.arguments, mu.w[1:]))
    live = w.any(axis=1)
    return numpy.array(mu.linear, dtype=float), a[live], w[live]


def aligned(first, second):
    """The peer: assign units by loop gain, orient them by one unit, and fit P by least squares.

    It returns the relative error of the outgoing weights, and proves nothing.
    """
    (L, a, w), (other_L, other_a, other_w) = first, second
    s = other_L.trace() / L.trace()
    gains, others = s * (a[:, 1:] * w).sum(axis=1), (other_a[:, 1:] * other_w).sum(axis=1)
    if len(a) <= MOST_ASSIGNED:
        order = linear_sum_assignment(abs(gains[:, None] - others))[1]
    else:
        order = others.argsort()[gains.argsort().argsort()]
    other_a, other_w = other_a[order], other_w[order]
    signs = numpy.where((a[:, 1:] @ w[0]) * (other_a[:, 1:] @ other_w[0]) < 0, -1, 1)[:, None]
    P = numpy.linalg.lstsq(signs * other_a[:, 1:], a[:, 1:], rcond=None)[0]
    return abs(s * w @ P.T - signs * other_w).max() / abs(other_w).max()


def beside_peer(mu, nu, expected="proved"):
    """The columns BESIDE. The peer's time includes the conversion to arrays."""
    seconds = ours(mu, nu, BOTH, expected)
    error, theirs = timed(lambda: float(aligned(arrays(mu), arrays(nu))))
    return seconds, theirs, error, theirs / seconds


def long():
    def rows():
        for r in (1_000, 100_000):
            rng = random.Random(r)
            mu = trained(4, r, rng)
            nu = changed(mu, rng)
            plain = ours(mu, shuffled(mu, rng), None)
            *kept, (bias, *slopes) = nu.a
            moved = nu.replace(a=(*kept, (bias + mpq(1, 10**40), *slopes)))
            refuted = ours(mu, moved, BOTH, "refuted")
            yield r, plain, refuted, *beside_peer(mu, nu)

    table(["r (n = 4)", "plain (s)", "one bias moved (s)", *BESIDE], rows())


def dense():
    rng = random.Random(0)
    mu = trained(200, 0, rng)
    pairs = {
        "rates to voltages": (rate_form(mu), mu),
        "voltages to rates": (mu, rate_form(mu)),
        "voltages, by a dense P": (mu, changed(mu, rng)),
    }
    rows = ((name, *beside_peer(*pair)) for name, pair in pairs.items())
    table(["200 dense states", *BESIDE], rows)


def command():
    """The hardest dense pair through the command line, from files to JSON and a certificate."""
    rng = random.Random(0)
    mu = trained(200, 0, rng)
    ands = str(Path(sys.executable).with_name("ands"))
    with tempfile.TemporaryDirectory() as folder:
        save(mu, f"{folder}/a.json")
        save(changed(mu, rng), f"{folder}/b.json")

        def row(line):
            options = {"cwd": folder, "check": True, "capture_output": True}
            return f"`ands {line}`", timed(subprocess.run, [ands, *line.split()], **options)[1]

        equiv = "equiv a.json b.json --up-to coordinates --up-to time --json --certificate c.json"
        lines = [f"{equiv} --timeout 600", "check c.json --timeout 600"]
        table(["200 dense states, by a dense P", "seconds"], map(row, lines))


def alike():
    rng = random.Random(0)
    ring, complete = rings(50), graph(50, list(itertools.combinations(range(50), 2)))
    cases = {
        "a ring of 50, changed": (ring, changed(ring, rng), "proved"),
        "a ring of 50 and two of 25": (ring, changed(rings(25, 25), rng), "refuted"),
        "a complete graph of 50, changed": (complete, changed(complete, rng), "proved"),
        "16 triangles, and 14 with a hexagon": (rings(*[3] * 16), rings(*[3] * 14, 6), "refuted"),
    }
    rows = (
        (name, status, *beside_peer(mu, nu, status)) for name, (mu, nu, status) in cases.items()
    )
    table(["units that look alike", "answer", *BESIDE], rows)


SECTIONS = {"long": long, "dense": dense, "command": command, "alike": alike}

if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
