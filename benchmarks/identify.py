"""Times ``identify`` and ``nds``, beside what one would otherwise write with SymPy or SciPy.

python benchmarks/identify.py [identify] [nds] [peers]
"""

import json
import random
import sys
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import sympy
from scipy.integrate import solve_ivp
from timing import best, table, timed

from ands_symbolic import Pair, Representation, check, identify, nds, to_numpy


def matrix(height, width, seed):
    chance = random.Random(seed)
    return [
        [Fraction(chance.randint(-999, 999), 1000) for _ in range(width)] for _ in range(height)
    ]


def dense(n, r=0, **options):
    return Representation(matrix(n, 1 + n + r, 1), matrix(r, 1 + n, 2), **options)


def with_roots(n, r):
    def rooted(rows):
        return [[f"({x})*sqrt({2 + j % 5})" for j, x in enumerate(row)] for row in rows]

    return Representation(rooted(matrix(n, 1 + n + r, 1)), rooted(matrix(r, 1 + n, 2)))


def chain(r):
    rows = [[int(j == i + 2) for j in range(r + 2)] for i in range(r)]
    return Pair([*rows, [1] + [0] * (r + 1)], h=[0] * r)


def measured(name, question, outcome):
    verdict, seconds = timed(question)
    if seconds < 1:  # so that imports and noise do not count
        seconds = min(seconds, best(question, repeat=1))
    certificate = json.loads(json.dumps(verdict.certificate()))
    confirmed, checking = timed(check, certificate)
    if confirmed.status != "proved":
        raise SystemExit(f"{name}: the certificate was not confirmed")
    return name, f"{verdict.status}, {outcome(verdict)}", seconds, checking


def identify_section():
    half = matrix(25, 26, 3)
    doubled = [[*row, *[0] * 25] for row in half] + [[row[0], *[0] * 25, *row[1:]] for row in half]
    cases = {
        "dense, 50 units": partial(identify, dense(50), matrix(1, 50, 4)),
        "the same, logistic": partial(identify, dense(50, activation="logistic"), matrix(1, 50, 4)),
        "the same, tau = sqrt(2)": partial(identify, dense(50, tau="sqrt(2)"), matrix(1, 50, 4)),
        "dense, 50 units, 30 field values": partial(identify, dense(50), at=matrix(30, 50, 4)),
        "two equal halves of 25, with a suggestion": partial(
            identify, Representation(doubled), [matrix(1, 25, 4)[0] * 2], suggest=True
        ),
        "dense, 200 units": partial(identify, dense(200), matrix(1, 200, 4)),
        "n = 4, r = 500": partial(identify, dense(4, 500), matrix(1, 4, 4)),
        "n = 2, r = 1,000": partial(identify, dense(2, 1000), matrix(1, 2, 4)),
        "the same, with square roots": partial(identify, with_roots(2, 1000), matrix(1, 2, 4)),
        "n = 2, r = 2,000": partial(identify, dense(2, 2000), matrix(1, 2, 4)),
    }
    table(
        ["identify", "answer", "seconds", "check, seconds"],
        (measured(name, ask, lambda v: f"dim V = {v.dimension}") for name, ask in cases.items()),
    )


def nds_section():
    member = Pair.lift(dense(4, 50))
    near = [list(row) for row in member.network.rows]
    near[-1][-1] += Fraction(1, 10**200)
    # A member with 26 hidden units, and 12 pairs of twins that leave the graph and cancel.
    core, extra = Pair.lift(dense(4, 26)), matrix(42, 55, 5)
    rows = [
        [*row, *(side * c for c in more[:12] for side in (1, -1))]
        for row, more in zip(core.network.rows, extra, strict=False)
    ] + [row for row in extra[30:] for _ in range(2)]
    twins = Pair(rows, [*core.a, *(a for a in matrix(12, 5, 6) for _ in range(2))])
    curved = [f"x1^2 + {k}/50*tanh(x2*x3) + exp(x4/{k})" for k in range(1, 51)]
    cases = {
        "n = 4, r = 50, in M_r^n": member,
        "the same, one weight off by 1e-200": Pair(near, member.a),
        "n = 4, r = 50, 24 units leave the graph and cancel": twins,
        "n = 4, r = 50, dense W": Pair(matrix(54, 55, 7), member.a),
        "the same, h not affine": Pair(matrix(54, 55, 7), h=curved),
        "the chain with r = 50": chain(50),
    }

    def outcome(verdict):
        return verdict.method or f"order {verdict.witness.order}"

    table(
        ["nds", "answer", "seconds", "check, seconds"],
        (measured(name, partial(nds, pair), outcome) for name, pair in cases.items()),
    )


def sympy_dimension(mu, start):
    """Symbolic Lie derivatives, and a numerical rank at 50 digits."""
    sympy.core.cache.clear_cache()
    x, field = list(mu.x), mu.vector_field()
    values = {u: sympy.Float(sympy.Rational(c), 50) for u, c in zip(x, start, strict=True)}
    outputs, rows = sympy.Matrix([1, *map(sympy.tanh, x)]), []
    for k in range(mu.n + 1):
        outputs = outputs.jacobian(x) * field if k else outputs
        rows.append(list(outputs.xreplace(values)))
    with mpmath.workdps(50):
        return sum(s > 1e-40 for s in mpmath.svd_r(mpmath.matrix(rows), compute_uv=False))


def scipy_dimension(mu, start):
    """A sampled trajectory, and its rank in floating point."""
    times = np.linspace(0, 10, 10 * mu.n)
    run = solve_ivp(
        to_numpy(mu), (0, 10), np.array(start, float), "DOP853", times, rtol=1e-13, atol=1e-13
    )
    return np.linalg.matrix_rank(np.vstack([np.ones_like(times), np.tanh(run.y)]))


def sympy_order(pair):
    """The first Lie derivative of G that is not 0 at x = 1/2, for a chain."""
    sympy.core.cache.clear_cache()
    u, field = list(pair.network.x), pair.vector_field()
    G, start = sympy.tanh(u[1]), dict.fromkeys(u, sympy.S.Zero) | {u[0]: sympy.S.Half}
    for order in range(1, pair.r + 1):
        G = sum(G.diff(y) * rate for y, rate in zip(u, field, strict=True))
        if G.xreplace(start) != 0:
            return order
    return None


def peers_section():
    def compared(name, ours, peer, theirs):
        mine, other = best(ours), best(theirs, repeat=2)
        return name, ours(), mine, peer, theirs(), other, other / mine

    def dimension_row(n, peer, theirs):
        mu, [start] = dense(n), matrix(1, n, 4)
        name = f"dim V, {n} dense units"
        return compared(
            name, lambda: identify(mu, [start]).dimension, peer, partial(theirs, mu, start)
        )

    def order_row(r):
        pair = chain(r)
        name = f"failing order, chain of {r}"
        return compared(name, lambda: nds(pair).witness.order, "SymPy", partial(sympy_order, pair))

    print("\nThe peers' answers are not proved.")
    table(
        ["question", "our answer", "seconds", "peer", "its answer", "seconds", "ratio"],
        [
            *(dimension_row(n, "SymPy", sympy_dimension) for n in (3, 4)),
            *(dimension_row(n, "SciPy", scipy_dimension) for n in (4, 20, 50, 200)),
            *map(order_row, (4, 6)),
        ],
    )


SECTIONS = {"identify": identify_section, "nds": nds_section, "peers": peers_section}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
