"""Certified flows beside heyoka and ``mpmath.odefun``, which prove nothing.

    python benchmarks/flows.py [example12] [networks] [general] [long] [thousand]

``thousand`` (1,000 digits) takes several minutes, so it runs only when it is named. heyoka is timed
as build plus propagation, with its compilation caches off, in its compact mode, which is far the
faster here. A further column has it with LLVM's optimiser off too, which shortens its build.
"""

import math
import random
import re
import sys
import time
from fractions import Fraction
from functools import partial

import heyoka
import mpmath
from timing import best, table

from ands_symbolic import Representation, flow, load, loads

EXAMPLE_12 = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
START = [Fraction("-3.5"), Fraction("0.5"), Fraction("3.2")]


def random_network(n, r):
    """A dense network, with weights of four decimals at the scale of a trained one, and a start."""
    rng = random.Random(1000 * n + r)

    def row(count, deviation):
        return [Fraction(round(rng.gauss(0, deviation) * 10**4), 10**4) for _ in range(count)]

    Wv = [row(1, 0.1) + row(n + r, (3 if r else 1.5) / math.sqrt(n + r)) for _ in range(n)]
    return Representation(Wv, [row(n + 1, 1) for _ in range(r)]), row(n, 1)


def network_sides(mu, real):
    def combination(constant, weights, terms):
        parts = [t if w == 1 else real(w) * t for w, t in zip(weights, terms, strict=True) if w]
        return heyoka.sum(parts + [heyoka.expression(real(constant))] * bool(constant))

    x = [heyoka.expression(name) for name in mu.states]
    units = [heyoka.tanh(u) for u in (*x, *(combination(a[0], a[1:], x) for a in mu.a))]
    sides = [
        combination(row[0], (*leak, *row[1:]), (*x, *units))
        for leak, row in zip(mu.linear, mu.rows, strict=True)
    ]
    return list(zip(x, sides, strict=True))


def with_heyoka(equations, start, end, digits, compact=True, level=3):
    """``equations`` takes the function that makes heyoka's numbers, and gives its system."""
    heyoka.llvm_state.clear_memcache()
    bits = math.ceil(digits * math.log2(10))

    def real(x):
        return heyoka.real(int(x.numerator), prec=bits) / heyoka.real(int(x.denominator), prec=bits)

    solver = heyoka.taylor_adaptive(
        equations(real),
        list(map(real, start)),
        fp_type=heyoka.real,
        prec=bits,
        compact_mode=compact,
        opt_level=level,
    )
    solver.propagate_until(real(Fraction(end)))
    return [str(value) for value in solver.state]


def with_odefun(digits):
    def field(_, u):
        g = mpmath.tanh
        return [-u[0] / 5 - g(u[2]), -u[1] / 5 + g(u[0]), -u[2] / 5 + g(u[1])]

    with mpmath.workdps(digits):
        start = [mpmath.mpf(x.numerator) / x.denominator for x in START]
        return mpmath.odefun(field, 0, start)(10)


def timed(work):
    """The best time and the result. Slow work runs once."""
    begin = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - begin
    return (min(seconds, best(work, 4 if seconds < 0.5 else 1)) if seconds < 3 else seconds), result


def confirm(ours, theirs, digits):
    """Both must have solved the same problem."""
    with mpmath.workdps(digits + 10):
        gap = max(abs(a - mpmath.mpf(b)) for a, b in zip(ours.state, theirs, strict=True))
        if gap > mpmath.mpf(10) ** (6 - digits):
            raise SystemExit(f"the results differ by {mpmath.nstr(gap, 3)}")


def beside_heyoka(mu, start, end, digits, *, default_mode=False, both=True, equations=None):
    equations = equations or partial(network_sides, mu)
    seconds, ours = timed(lambda: flow(mu, start, end, digits=digits))

    def peer(**mode):
        taken, theirs = timed(lambda: with_heyoka(equations, start, end, digits, **mode))
        confirm(ours, theirs, digits)
        return taken

    usual = peer()
    if not both:
        return digits, seconds, usual, usual / seconds
    unoptimised = peer(level=0)
    if default_mode:
        unoptimised = min(unoptimised, peer(compact=False, level=0))
    return digits, seconds, usual, usual / seconds, unoptimised, unoptimised / seconds


COLUMNS = ("digits", "flow (s)", "heyoka (s)", "ratio", "heyoka, opt_level=0 (s)", "ratio")


def example12():
    def beside_odefun(digits):
        seconds, ours = timed(lambda: flow(EXAMPLE_12, START, 10, digits=digits))
        peer, theirs = timed(lambda: with_odefun(digits))
        confirm(ours, theirs, digits)
        return digits, seconds, peer, peer / seconds

    print("\nExample 12 to t = 10")
    table(("digits", "flow (s)", "odefun (s)", "ratio"), map(beside_odefun, (30, 50)))
    # The default mode writes out every order and term, and takes minutes to compile with the
    # optimiser on. It is tried without the optimiser, on the smallest problem.
    rows = (beside_heyoka(EXAMPLE_12, START, 10, d, default_mode=d == 30) for d in (30, 100, 300))
    table(COLUMNS, rows)


def networks():
    print("\nRandom networks")
    # The large ones stop early at 100 digits, to keep the script short.
    runs = [(20, 0, 10, 30), (20, 0, 10, 100), (100, 0, 10, 30), (100, 0, 1, 100)]
    runs += [(2, 500, 10, 30), (2, 500, Fraction(1, 4), 100)]
    rows = (
        (f"n = {n}, r = {r}", end, *beside_heyoka(*random_network(n, r), end, digits))
        for n, r, end, digits in runs
    )
    table(("network", "to t =", *COLUMNS), rows)


def perceptron(widths, function):
    """The equations of a neural ODE, with a leak and weights of four decimals."""
    rng, states = random.Random(1), [f"x{k}" for k in range(widths[0])]

    def row(names):
        terms = (f"({rng.gauss(0, 1.5 / math.sqrt(len(names))):.4f})*{name}" for name in names)
        return f"{' + '.join(terms)} + ({rng.gauss(0, 0.1):.4f})"

    lines, below = [], states
    for depth, width in enumerate(widths[1:]):
        units = [f"h{depth}_{k}" for k in range(width)]
        lines += [f"{unit} = {function}({row(below)})" for unit in units]
        below = units
    return "\n".join([*lines, *(f"{x}' = {row(below)} + (-0.5)*{x}" for x in states)])


GENERAL = {
    "forced pendulum": ("x' = v\nv' = -sin(x) - 0.1*v + 0.5*cos(t)", "2,0", 10),
    "Lorenz": ("x' = 10*(y - x)\ny' = x*(28 - z) - y\nz' = x*y - 8*z/3", "1,1,1", 2),
    "gated unit": (
        "x' = sigmoid(2*x - y)*(tanh(2*x - 3*y) - x)\ny' = sigmoid(x + y)*(tanh(3*x + 2*y) - y)",
        "0.5,0",
        10,
    ),
    "3-32-3, atan": (perceptron([3, 32], "atan"), "1,0.5,0", 2),
    "2-64-64-2, tanh": (perceptron([2, 64, 64], "tanh"), "1,0.5", 2),
}


def general_sides(text, real):
    """Python evaluates each line on heyoka's expressions. A row of weights becomes one sum."""
    lines = [line.split(" = ") for line in text.splitlines()]
    names = {f: getattr(heyoka, f) for f in ("sin", "cos", "tanh", "atan", "sigmoid")}
    names |= {left[:-1]: heyoka.expression(left[:-1]) for left, _ in lines if left.endswith("'")}
    names |= {"t": heyoka.time, "total": heyoka.sum}
    names["number"] = lambda digits: heyoka.expression(real(Fraction(digits)))
    for left, right in lines:
        summed = ROW.sub(lambda row: f"total([{row[0].replace(' + ', ', ')}])", right)
        names[left] = eval(NUMBER.sub(r"number('\g<0>')", summed), names)  # noqa: S307  our own text
    return [(names[left[:-1]], names[left]) for left, _ in lines if left.endswith("'")]


NUMBER = re.compile(r"(?<![\w.])(?:(?<=\()-(?=\d\.))?\d[\d.]*")
ROW = re.compile(r"(?:\(-?[\d.]+\)(?:\*\w+)?(?: \+ )?){2,}")


def general():
    print("\nFields outside the family")

    def row(name, digits):
        text, start, end = GENERAL[name]
        start, equations = list(map(Fraction, start.split(","))), partial(general_sides, text)
        return name, end, *beside_heyoka(loads(text), start, end, digits, equations=equations)

    table(("field", "to t =", *COLUMNS), (row(name, d) for name in GENERAL for d in (30, 100)))


def long():
    print("\nLong runs")
    short, _ = timed(lambda: flow(EXAMPLE_12, START, 100, digits=30))
    far, _ = timed(lambda: flow(EXAMPLE_12, START, 1000, digits=30))
    beer = load("examples/beer_chaotic.ands")
    chaos, _ = timed(lambda: flow(beer, [1, 2, 1], 500, digits=20))
    rows = [
        ("Example 12 to t = 100, 30 digits", short, ""),
        ("Example 12 to t = 1,000, 30 digits", far, far / short),
        ("Beer's chaotic circuit to t = 500, 20 digits", chaos, ""),
    ]
    table(("run", "flow (s)", "ratio to the row above"), rows)


def thousand():
    print("\nExample 12 to t = 10")
    # The build is a negligible part of heyoka's time here, so it runs only once.
    table(COLUMNS[:4], [beside_heyoka(EXAMPLE_12, START, 10, 1000, both=False)])


if __name__ == "__main__":
    sections = {f.__name__: f for f in (example12, networks, general, long, thousand)}
    heyoka.llvm_state.set_diskcache_enabled(False)
    for name in sys.argv[1:] or ["example12", "networks", "general", "long"]:
        sections[name]()
