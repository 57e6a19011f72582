"""Judges, by SciPy, of the claim that ``check`` confirmed. Each fails on one that is plainly false.

They share only the reader of models with the package.
"""

import functools
import itertools
import json
import re

import numpy as np
import sympy
from gmpy2 import mpq
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares, linear_sum_assignment, root

from ands_symbolic import Pair
from ands_symbolic.formats.matrices import from_json
from ands_symbolic.model.pair import as_system

CLOSE = 1e-6
"""No smaller error is held against a claim."""
ANYWHERE = 12
"""The radius of the box that stands for all of space."""
LONG = 300
"""A time after which the trajectories of these tests have settled."""
T = sympy.Symbol("t")


@functools.cache
def formula(text):
    return sympy.sympify(str(text).replace("^", "**"))


def number(text):
    return float(formula(text))


def numbers(rows):
    return np.vectorize(number, otypes=[float])(np.array(rows, dtype=object))


class Floats:
    """The field as ``f(x, t, *inputs)``, and its ``jacobian`` likewise."""

    def __init__(self, model, inputs):
        field = model.vector_field()
        field = field.xreplace({x: sympy.Symbol(x.name) for x in field.free_symbols})
        self.model, self.n = model, model.n
        self.states = [sympy.Symbol(x) for x in getattr(model, "network", model).states]
        arguments = [self.states, T, *map(sympy.Symbol, inputs)]
        self.f = sympy.lambdify(arguments, list(field), "numpy")
        self.jacobian = sympy.lambdify(arguments, field.jacobian(self.states), "numpy")

    def path(self, start, span, inputs=lambda t: (), tolerance=1e-10):
        if isinstance(self.model, Pair) and len(start) == self.n:
            start = [*start, *map(float, self.model.h_at(list(map(mpq, start))))]
        found = solve_ivp(
            lambda t, x: self.f(x, t, *inputs(t)),
            span,
            np.array(start, float),
            "DOP853",
            rtol=tolerance,
            atol=tolerance / 100,
            dense_output=True,
        )
        assert found.success, "a trajectory does not last"
        return found.sol

    def roots(self, box, *inputs, starts=()):
        """Those in the box that Newton's method finds. Floats mistake a flat tail for a degenerate
        zero, so those count only from the given starts."""
        found = []
        for k, start in enumerate([*starts, np.zeros(self.n), *samples(box, 25 * self.n**2)]):
            x = root(self.f, start, (0, *inputs), jac=self.jacobian, tol=1e-13).x
            is_new = all(np.abs(x - other).max() > 1e-4 for other in found)
            is_zero = np.abs(self.f(x, 0, *inputs)).max() < 1e-12
            if is_zero and is_new and depth(x, box) > -1e-12:
                found += [x] * int(k < len(starts) or np.abs(self.rates(x, *inputs)).min() > CLOSE)
        return found

    def rates(self, x, *inputs):
        return np.linalg.eigvals(self.jacobian(x, 0, *inputs))


@functools.lru_cache(64)
def _floats(written, inputs, whole):
    model = from_json(json.loads(written))
    return Floats(model if whole else as_system(model), inputs)


def floats(data, inputs=(), whole=False):
    return _floats(json.dumps(data["model"]), tuple(inputs), whole)


def box_of(sides, n):
    """One side stands for all."""
    return np.broadcast_to(numbers(sides or [[-ANYWHERE, ANYWHERE]]), (n, 2))


def depth(x, box):
    return min((x - box[:, 0]).min(), (box[:, 1] - x).min())


def samples(box, count):
    """The corners, and then points at all scales around the middle."""
    draw, middle = np.random.default_rng(0), box.mean(1)
    shares = draw.uniform(-1, 1, (count, len(box))) * draw.uniform(0, 1, (count, 1))
    return np.unique([*itertools.product(*box), *(middle + shares * (box[:, 1] - middle))], axis=0)


def ball(text):
    """The middle and the radius of "1.5 ± 2e-8"."""
    middle, _, radius = text.partition(" ± ")
    return number(middle), float(radius or 0)


def balls(text):
    return np.array(list(map(ball, text.split(", ")))).T


def equilibria(data, claim):
    field, stated = floats(data), data["equilibria"]
    boxes = [numbers([[x["mid"], x["rad"]] for x in entry["point"]]).T for entry in stated]
    found = field.roots(box_of(data.get("box"), field.n), starts=[middle for middle, _ in boxes])
    assert f"exactly {len(found)} equilibri" in claim and len(found) == len(stated)

    def fits(x, entry, box):
        rates = field.rates(x).real
        is_sure = np.abs(rates).min() > 1e-4
        stability = entry["hyperbolic"], entry["unstable"]
        if is_sure and stability != (True, (rates > 0).sum()):
            return False
        return (np.abs(x - box[0]) <= box[1] + (1e-10 if is_sure else 1e-4)).all()

    table = [[fits(x, *pair) for pair in zip(stated, boxes, strict=True)] for x in found]
    table = np.reshape(table, (len(found), len(found)))
    assert table[linear_sum_assignment(table, maximize=True)].all()


def bifurcations(data, claim):
    field, (low, high) = floats(data, [data["parameter"]]), numbers(data["range"])
    box = box_of(data.get("box"), field.n)
    events = re.findall(r"(fold|Hopf point|pitchfork|\w+ point|box) at (.*?)(?:;|\. )", claim)
    events = [(kind, *ball(at)) for kind, at in events]
    gaps, reached = [], low
    for first, last in sorted([(high, high), *((at - rad, at + rad) for _, at, rad in events)]):
        if first > reached + 1e-12 and reached < high:
            gaps.append((reached, first))
        reached = max(reached, last)
    assert len(gaps) == len(data["unstable"])
    for (first, last), stated in zip(gaps, data["unstable"], strict=True):
        for p in first + (last - first) * np.array([0.01, 0.45, 0.99]):
            found = [(field.rates(x, p).real > 0).sum() for x in field.roots(box, p)]
            assert last - first < 1e-3 or sorted(found) == stated, (p, found)
    for kind, p, _ in events:
        assert kind == "box" or kind in _kinds_at(field, box, p), (kind, p)


def _kinds_at(field, box, p):
    """By the eigenvalue on the axis, and by the derivatives along its two eigenvectors."""

    def critical(x):
        return [*field.f(x, 0, p), min(field.rates(x, p).real, key=abs)]

    starts = [
        x for side in (-1e-4, 1e-4) for x in field.roots(box + np.array([-0.1, 0.1]), p + side)
    ]
    for fit in (least_squares(critical, x, gtol=1e-14, xtol=1e-14) for x in starts):
        if np.abs(fit.fun).max() > CLOSE:
            continue
        left, sizes, right = np.linalg.svd(field.jacobian(fit.x, 0, p))
        w, step = left[:, -1], 1e-2 * right[-1]
        ahead, behind = (w @ field.f(fit.x + s, 0, p) for s in (step, -step))
        if sizes[-1] > 1e-4:
            yield "Hopf point"
        elif abs(w @ field.f(fit.x, 0, p + 1e-4)) > 1e-7:
            yield "fold"
        else:
            yield "transcritical point" if abs(ahead + behind) > 1e-6 else "pitchfork"


def converges(data, claim):
    field = floats(data)
    box = box_of(data.get("box"), field.n)
    limits = re.findall(r"the (equilibrium|cycle through) \((.*?)\)(?=[ ;.])", claim)
    limits = [(kind != "equilibrium", *balls(point)) for kind, point in limits]

    def tends_to(start, is_cycle, point, radii):
        path = field.path(start, (0, LONG), tolerance=1e-8)
        if is_cycle:
            gaps = np.abs(path(np.linspace(LONG - 30, LONG, 20_000)).T - point) - radii
            return gaps.max(1).min() < 0.02 and np.ptp(gaps, axis=0).max() > 0.02
        # Near a degenerate equilibrium the approach is slow.
        before, after = ((np.abs(path(t) - point) - radii).max() for t in (LONG / 2, LONG))
        is_at_rest = radii.max() > CLOSE or np.abs(field.f(point, 0)).max() < 1e-4
        return is_at_rest and (after < 1e-4 or after < 0.95 * before)

    if data["verdict"] == "proved":
        assert all(tends_to(start, *limits[0]) for start in samples(box, 2))
        return
    for entry, (is_cycle, point, radii) in zip(data["witness"], limits, strict=True):
        start = point if entry["start"] is None else numbers(entry["start"])
        assert data["box"] is None or depth(start, box) > -CLOSE
        if entry["start"] is None:
            assert not is_cycle and field.roots(
                np.c_[point - radii, point + radii] + [-CLOSE, CLOSE]
            )
        else:
            assert tends_to(start, is_cycle, point, radii)
    first, second = limits
    if first[0] == second[0]:
        assert (
            not tends_to(first[1], *second)
            if first[0]
            else np.abs(first[1] - second[1]).max() > CLOSE
        )


def _known(inputs):
    """The inputs as a function of the time."""
    return sympy.lambdify(T, [formula(u) for u in inputs.values()], "numpy")


def reach(data, claim):
    problem, end = data["problem"], number(data["time"])
    ranges = {x: numbers(u.split(":")) for x, u in problem["inputs"].items() if ":" in u}
    known = {x: u for x, u in problem["inputs"].items() if x not in ranges}
    field, driven = floats(problem, [*ranges, *known]), _known(known)
    box = box_of(problem["start"], field.n)

    def margins(key, start, schedule, until):
        """Of a condition along a trajectory. The schedule lists (time, the unknown inputs)."""
        margin = _margin(data[key], (*field.states, T))
        for (first, levels), (last, _) in itertools.pairwise([*schedule, (until, None)]):
            path = field.path(start, (first, last), lambda t, u=levels: [*u, *driven(t)])
            times, start = np.linspace(first, last, 200), path(last)
            yield from margin(*path(times), times) + 0 * times

    if data["verdict"] == "refuted":
        witness = data["witness"]
        start, until, key = numbers(witness["start"]), number(witness["time"]), witness["breaks"]
        rows = [
            [["0", witness["constants"][x]]] if x in problem["constants"] else witness["signals"][x]
            for x in ranges
        ]
        rows = list(map(numbers, rows))
        times = sorted({0.0, *(t for row in rows for t, _ in row)}, key=abs)
        schedule = [(t, [row[abs(row[:, 0]) <= abs(t)][-1, 1] for row in rows]) for t in times]
        assert depth(start, box) >= 0 and min(0, end) <= until <= max(0, end)
        for row, (low, high) in zip(rows, ranges.values(), strict=True):
            assert low <= row[:, 1].min() and row[:, 1].max() <= high
        *_, last = margins(key, start, schedule, until)
        assert last > -CLOSE if key == "avoid" else last < CLOSE and until == end
        return
    extremes = list(itertools.product(*ranges.values()))
    schedules = [[(0, u)] for u in extremes]
    if not problem["constants"]:
        schedules += [[(0, u), (end / 2, v)] for u, v in itertools.permutations(extremes, 2)]
    for start, schedule in itertools.product(samples(box, 2), schedules):
        assert not data.get("avoid") or max(margins("avoid", start, schedule, end)) < CLOSE
        assert not data.get("end_in") or [*margins("end_in", start, schedule, end)][-1] > -CLOSE


@functools.cache
def _margin(condition, variables):
    """A function that is positive where the condition holds."""

    def of(comparison):
        left, relation, right = re.split("([<>])=?", comparison)
        gap = formula(left.strip()) - formula(right.strip())
        return sympy.lambdify(variables, gap if relation == ">" else -gap, "numpy")

    parts = [list(map(of, x.split(" and "))) for x in condition.split(" or ")]
    return lambda *x: functools.reduce(
        np.maximum, (functools.reduce(np.minimum, (f(*x) for f in part)) for part in parts)
    )


def cycle(data, claim):
    field, inputs = floats(data, data["inputs"]), _known(data["inputs"])
    if data["verdict"] == "refuted":
        assert field.n == 1 and not any(np.subtract(inputs(0.3), inputs(1.0)))
        return
    point, period = re.search(
        r"through \((.*)\), with (?:a|the least) period (.*)\.$", claim
    ).groups()
    point, period = balls(point)[0], ball(period)[0]
    path = field.path(point, (0, period), inputs)
    assert np.abs(path(period) - point).max() < CLOSE
    assert np.allclose(inputs(0.3), inputs(0.3 + period))
    assert data["inputs"] or np.abs(field.f(point, 0)).max() > CLOSE
    if "the least period" in claim:
        assert all(np.abs(path(period / k) - point).max() > CLOSE for k in (2, 3, 4, 8))
    ends = [field.path(x, (0, period), inputs)(period) for x in point + 1e-5 * np.eye(field.n)]
    multipliers = np.sort(np.abs(np.linalg.eigvals((ends - path(period)) / 1e-5)))
    assert "has a stable" not in claim or multipliers[-1] < 1.01
    assert "has an unstable" not in claim or multipliers[-1] > 1.001


def crossing(data, claim):
    field, inputs = floats(data, data["inputs"], whole=True), _known(data["inputs"])
    times = [ball(x)[0] for x in re.search(r"the times (.*) and (.*)\.$", claim).groups()]
    starts = list(numbers(data["starts"]))
    if data.get("restart") is not None:
        when = number(data["restart"])
        starts.append(field.path(starts[0], (0, when), inputs)(when)[: field.n])
    pairs = zip((starts[0], starts[-1]), times, strict=True)
    ends = [field.path(start, (0, t), inputs)(t) for start, t in pairs]
    assert np.abs(ends[0] - ends[1])[: field.n].max() < CLOSE
    speeds = [field.f(x, t, *inputs(t))[: field.n] for x, t in zip(ends, times, strict=True)]
    assert np.linalg.matrix_rank(speeds, CLOSE) == 2
