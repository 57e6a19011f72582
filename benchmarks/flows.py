"""Certified flows beside heyoka and ``mpmath.odefun``, which prove nothing.

    python benchmarks/flows.py [example12] [networks] [general] [starts] [long] [thousand]

``thousand`` (1,000 digits) takes a minute, so it runs only when it is named. Times are CPU
seconds on one thread, and the best of a few runs. heyoka is timed as build plus propagation, at the
best of its settings: each type of number that has the digits, with LLVM's optimiser off or with a
warm disk cache. It proves nothing, so it gets no spare digits: for 15 it works in doubles.
"""

import math
import random
import re
import sys
import tempfile
import time
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import heyoka
import mpmath
import numpy as np
from threadpoolctl import threadpool_limits
from timing import table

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


class Setting(NamedTuple):
    numbers: str
    cached: bool
    """With the optimiser on and the disk cache warm; otherwise with both off."""
    compact: bool = True

    def __str__(self):
        mode = "" if self.compact else ", not compact"
        return f"{self.numbers}, {'warm cache' if self.cached else 'no optimiser'}{mode}"

    def options(self, digits):
        """The function that makes heyoka's numbers, and the keywords of its integrator."""
        heyoka.llvm_state.clear_memcache()
        heyoka.llvm_state.set_diskcache_enabled(self.cached)
        bits = math.ceil(digits * math.log2(10))
        make, keywords = {
            "double": (float, {}),
            "real128": (heyoka.real128, {"tol": heyoka.real128(f"1e-{digits}")}),
            "real": (partial(heyoka.real, prec=bits), {"prec": bits}),
        }[self.numbers]
        keywords |= {"fp_type": type(make(0)), "compact_mode": self.compact}
        keywords["opt_level"] = 3 if self.cached else 0
        return lambda x: make(int(x.numerator)) / make(int(x.denominator)), keywords


def settings(digits, small=False):
    """Outside its compact mode heyoka writes out every order and term. That compiles in a bearable
    time only for a small field in doubles. Beyond 100 digits the build no longer counts."""
    kinds = ["double"] if digits <= 15 else ["real128", "real"] if digits <= 33 else ["real"]
    found = [Setting(kind, cached) for kind in kinds for cached in (True, False)]
    return (
        found[:1]
        if digits > 100
        else found + [Setting("double", True, False)] * (small and digits <= 15)
    )


def with_heyoka(equations, start, end, digits, setting):
    """``equations`` takes the function that makes heyoka's numbers, and gives its system."""
    real, keywords = setting.options(digits)
    solver = heyoka.taylor_adaptive(equations(real), list(map(real, start)), **keywords)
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
    """The best CPU time and the result. Slow work runs once."""
    times = []
    while len(times) < 5 and sum(times) < 0.5:
        begin = time.process_time()
        result = work()
        times.append(time.process_time() - begin)
    return min(times), result


def confirm(ours, theirs, digits):
    """Both must have solved the same problem."""
    with mpmath.workdps(digits + 10):
        gap = max(abs(a - mpmath.mpf(b)) for a, b in zip(ours.state, theirs, strict=True))
        if gap > mpmath.mpf(10) ** (6 - digits):
            raise SystemExit(f"the results differ by {mpmath.nstr(gap, 3)}")


def fastest(run, equations, start, digits, candidates):
    """The time, the setting and the result of ``run`` at its best setting."""
    for setting in candidates:
        if setting.cached:
            with_heyoka(equations, start, 0, digits, setting)
    tried = [(*timed(partial(run, setting)), setting) for setting in candidates]
    seconds, result, setting = min(tried, key=lambda found: found[0])
    return seconds, setting, result


def beside_heyoka(mu, start, end, digits, equations=None, small=False):
    equations = equations or partial(network_sides, mu)
    seconds, ours = timed(lambda: flow(mu, start, end, digits=digits))
    run = partial(with_heyoka, equations, start, end, digits)
    peer, setting, theirs = fastest(run, equations, start, digits, settings(digits, small))
    confirm(ours, theirs, digits)
    return digits, seconds, peer, setting, peer / seconds


COLUMNS = ("digits", "flow (s)", "heyoka (s)", "its best setting", "ratio")


def example12():
    def beside_odefun(digits):
        seconds, ours = timed(lambda: flow(EXAMPLE_12, START, 10, digits=digits))
        peer, theirs = timed(lambda: with_odefun(digits))
        confirm(ours, theirs, digits)
        return digits, seconds, peer, peer / seconds

    print("\nExample 12 to t = 10")
    table(("digits", "flow (s)", "odefun (s)", "ratio"), map(beside_odefun, (30, 50)))
    table(
        COLUMNS, (beside_heyoka(EXAMPLE_12, START, 10, d, small=True) for d in (15, 30, 100, 300))
    )


def networks():
    print("\nRandom networks")
    # The large ones stop early at 100 digits, to keep the script short.
    runs = [(20, 0, 10, 15), (20, 0, 10, 30), (20, 0, 10, 100), (20, 0, 1, 300)]
    runs += [(100, 0, 10, 15), (100, 0, 10, 30), (100, 0, 1, 100)]
    runs += [(2, 500, 2, 15), (2, 500, 2, 30), (2, 500, Fraction(1, 4), 100)]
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
        return (
            name,
            end,
            *beside_heyoka(loads(text), start, end, digits, equations, "-" not in name),
        )

    table(("field", "to t =", *COLUMNS), (row(name, d) for name in GENERAL for d in (15, 30, 100)))


def in_batches(equations, starts, end, digits, setting):
    """One build. Doubles go through heyoka's batch mode, which fills the processor's vectors; other
    numbers have none, and reuse one integrator, as an ensemble does on one thread."""
    real, keywords = setting.options(digits)
    points, found = np.array([list(map(real, start)) for start in starts]), []
    if setting.numbers == "double":
        size = heyoka.recommended_simd_size()
        solver = heyoka.taylor_adaptive_batch(equations(real), points[:size].T.copy(), **keywords)
        for batch in points.reshape(-1, size, points.shape[1]):
            solver.set_time(0.0)
            solver.state[:] = batch.T
            solver.propagate_until(float(end))
            found += solver.state.T.tolist()
    else:
        solver = heyoka.taylor_adaptive(equations(real), points[0], **keywords)
        for point in points:
            solver.time, solver.state[:] = real(Fraction(0)), point
            solver.propagate_until(real(Fraction(end)))
            found.append(list(solver.state))
    return [list(map(str, state)) for state in found]


def starts():
    print("\nMany starts; times are for each start")

    def row(name, mu, equations, centre, end, digits, count):
        rng = random.Random(count)
        points = [
            [x + Fraction(rng.randint(-1000, 1000), 1000) for x in centre] for _ in range(count)
        ]
        alone, _ = timed(lambda: [flow(mu, x, end, digits=digits) for x in points[:8]])
        seconds, ours = timed(lambda: flow(mu, starts=points, time=end, digits=digits))
        run = partial(in_batches, equations, points, end, digits)
        warm = [setting for setting in settings(digits, small=mu.n < 4) if setting.cached][:2]
        for setting in warm[: 2 if digits <= 15 else 0]:
            in_batches(equations, points, 0, digits, setting)
        peer, setting, theirs = fastest(
            run, equations, centre, digits, warm[: 2 if digits <= 15 else 1]
        )
        for found, state in zip(ours, theirs, strict=True):
            confirm(found, state, digits)
        return (
            name,
            count,
            digits,
            alone / 8,
            seconds / count,
            peer / count,
            setting,
            peer / seconds,
        )

    text, (network, centre) = GENERAL["Lorenz"][0], random_network(20, 0)
    example = "Example 12", EXAMPLE_12, partial(network_sides, EXAMPLE_12), START, 10
    lorenz = "Lorenz", loads(text), partial(general_sides, text), [1, 1, 1], 2
    dense = "n = 20", network, partial(network_sides, network), centre, 10
    runs = [(*example, 15, 256), (*example, 30, 256), (*example, 100, 32)]
    runs += [(*lorenz, 15, 256), (*lorenz, 30, 256), (*dense, 15, 64), (*dense, 30, 64)]
    header = "field", "starts", "digits", "one by one (s)", "together (s)", *COLUMNS[2:]
    table(header, (row(*run) for run in runs))


def long():
    print("\nLong runs")
    short, _ = timed(lambda: flow(EXAMPLE_12, START, 100, digits=30))
    far, _ = timed(lambda: flow(EXAMPLE_12, START, 1000, digits=30))
    beer = load("examples/beer_chaotic.ands")
    chaos, _ = timed(lambda: flow(beer, [1, 2, 1], 500, digits=20))
    rows = [
        ("Example 12 to t = 100, 30 digits", short),
        ("Example 12 to t = 1,000, 30 digits", far),
        ("Beer's chaotic circuit to t = 500, 20 digits", chaos),
    ]
    table(("run", "flow (s)"), rows)


def thousand():
    print("\nExample 12 to t = 2")
    table(COLUMNS, [beside_heyoka(EXAMPLE_12, START, 2, 1000)])


if __name__ == "__main__":
    sections = {f.__name__: f for f in (example12, networks, general, starts, long, thousand)}
    with tempfile.TemporaryDirectory() as cache, threadpool_limits(1):
        heyoka.llvm_state.set_diskcache_path(cache)
        for name in sys.argv[1:] or list(sections)[:-1]:
            sections[name]()
