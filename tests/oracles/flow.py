"""Models and independent solutions for the tests of flows."""

import random
from fractions import Fraction

import mpmath
from flint import arb
from hypothesis import strategies as st

from ands_symbolic import Representation
from ands_symbolic.exact.balls import precision

EXAMPLE_12 = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
BISTABLE = Representation([[0, 2]])

weights = st.fractions(-2, 2, max_denominator=6)
times = st.fractions(-1, 1, max_denominator=8)


@st.composite
def problems(draw, *, general=True):
    """A small model and a start."""
    n = draw(st.integers(1, 3))

    def row(length):
        return st.lists(weights, min_size=length, max_size=length)

    units = draw(st.lists(st.tuples(row(n), row(n + 1)), max_size=2))
    Wv = [draw(row(n + 1)) + [w[i] for w, _ in units] for i in range(n)]
    leak = {"L": [draw(row(n)) for _ in range(n)]} if general and draw(st.booleans()) else {}
    activation = draw(st.sampled_from(["tanh", "logistic"]))
    return Representation(Wv, [a for _, a in units], activation=activation, **leak), draw(row(n))


def random_problem(n, r, denominator=100):
    rng = random.Random(n + r)

    def row(length, size):
        return [
            Fraction(round(rng.gauss(0, size) * denominator), denominator) for _ in range(length)
        ]

    Wv = [row(1 + n + r, 1.5 / (n + r) ** 0.5) for _ in range(n)]
    return Representation(Wv, [row(n + 1, n**-0.5) for _ in range(r)]), row(n, 1)


def by_mpmath(mu, start, time):
    """The state from mpmath's own integrator, good to about 20 digits on a gentle model."""

    def real(x):
        return mpmath.mpf(int(x.numerator)) / int(x.denominator)

    with mpmath.workdps(21):
        g = mpmath.tanh if mu.activation == "tanh" else mpmath.sigmoid
        L, Wv, A = ([list(map(real, row)) for row in m] for m in (mu.linear, mu.rows, mu.arguments))
        sign = -1 if time < 0 else 1

        def field(_, x):
            units = [1, *(g(mpmath.fdot(a, [1, *x])) for a in A)]
            rows = zip(L, Wv, strict=True)
            return [sign * (mpmath.fdot(leak, x) + mpmath.fdot(w, units)) for leak, w in rows]

        return mpmath.odefun(field, 0, list(map(real, start)))(real(abs(time)))


def overlap(first, second):
    return all(a.overlaps(b) for a, b in zip(first, second, strict=True))


def inside(inner, outer):
    return all(b.ball().contains(a.ball()) for a, b in zip(inner, outer, strict=True))


def agrees(enclosure, written):
    """Whether all of the enclosure rounds to this decimal, give or take its last digit."""
    with precision(4 * len(written) + 64):
        unit = arb(10) ** -len(written.partition(".")[2])
        return bool(abs(enclosure.ball() - arb(written)) < unit)


def as_box(enclosures):
    return [
        (mpmath.fsub(x.mid, x.rad, exact=True), mpmath.fadd(x.mid, x.rad, exact=True))
        for x in enclosures
    ]
