"""Each coefficient of a table against the exact recurrence on the coefficients before it."""

import random
import re

import gmpy2
import numpy as np
import pytest
from gmpy2 import mpq, mpz

from ands_symbolic import flow, loads
from ands_symbolic.exact.balls import precision, rational_ends
from ands_symbolic.fields.expression import ExpressionField
from ands_symbolic.flows.taylor.arithmetic import FLOAT_ERROR
from ands_symbolic.flows.taylor.layered import integers, nodes
from ands_symbolic.flows.taylor.layered.circuit import Circuit
from ands_symbolic.flows.taylor.layered.integers import IntegerRows
from ands_symbolic.flows.taylor.layered.limbs import LimbRows
from ands_symbolic.flows.taylor.layered.table import Opening

ORDER = 14
FIELDS = [
    "x' = sin(x - y/3)*y + sqrt(2)*tanh(2*x + 1); y' = atan(x)/7 - erf(y) + 1",
    "x' = 97*y*x/13 - 250*x; y' = softplus(x - 3*y/7^30)/(3 + x^2)",
    "x' = 1; y' = x",
]


def circuit_of(text):
    return Circuit(ExpressionField.read(text).program, varied=True)


def opened(circuit, starts, scales, point):
    x = [mpz(start[j] * 2**point) for j in range(circuit.n) for start in starts]
    with precision(point + 8):
        return Opening.of(circuit, x, scales, point)


def exact_rows(circuit, rows, scale, k, one):
    """What order k of each series should be, and order k + 1 of each state."""

    def weight(w):
        return rational_ends(w, 2000)[0]

    def linear(node):
        read = [rows[k][j] for j in node.columns]
        return [
            sum(weight(w) * c for w, c in zip(row, read, strict=True))
            for row in node.matrix.weights
        ]

    def pairs(a, b):
        return zip(range(a.start, a.stop), range(b.start, b.stop), strict=True)

    def product(a, b, factor=lambda _: 1):
        terms = range(k + 1)
        return [
            sum(factor(j) * rows[k - j][p] * rows[j][q] for j in terms) / one
            for p, q in pairs(a, b)
        ]

    def chain(z, u, sign=1):
        return product(z, u, lambda j: mpq(sign * j, k))

    found = [mpq(c) for c in rows[k]]
    for node in circuit.nodes:
        match node:
            case nodes.Map():
                found[node.out] = linear(node)
            case nodes.Scaled():
                found[node.out] = [weight(node.factor) * c for c in rows[k][node.a]]
            case nodes.Sum():
                found[node.out] = [rows[k][p] + rows[k][q] for p, q in pairs(node.a, node.b)]
            case nodes.Product():
                sign = -1 if isinstance(node, nodes.NegatedSquare) else 1
                found[node.out] = product(node.a, node.b, lambda _, sign=sign: sign)
            case _:
                found[node.out] = chain(node.slope, node.u)
        if isinstance(node, nodes.Wave):
            found[node.slope] = chain(node.out, node.u, -1)
        if isinstance(node, nodes.Riccati) and node.function != "exp":
            found[node.slope] = product(node.out, node.out, lambda _: -1)
    return found, [c * scale / (k + 1) for rate in circuit.rates for c in linear(rate)]


def check(circuit, table, scales, point):
    sizes, rounding = table.measured()
    everything, one = slice(0, circuit.width), mpq(2) ** point
    floats = table.first_floats(ORDER, list(range(circuit.width)))
    for lane, rows in enumerate(table.polynomials(everything, range(len(scales)))):
        # Reading limbs as integers moves each by 2 ulps, which the exact recurrence then amplifies.
        moved = 0 if isinstance(table, IntegerRows) else 2
        gain = max(
            circuit.row_sum, 2 * ORDER * float(max(abs(c) for row in rows for c in row) / one)
        )
        allowed = rounding[lane] + moved * (1 + gain)
        assert allowed < 2**16
        for k in range(1, ORDER):
            series, states = exact_rows(circuit, rows, scales[lane], k, one)
            found = zip(series + states, rows[k] + rows[k + 1], strict=False)
            assert max(abs(a - b) for a, b in found) <= allowed
            for j, c in enumerate(rows[k]):
                size = mpq(2) ** int(sizes[k, j, lane])
                assert abs(c) - moved < size * one
                assert (
                    abs(mpq(floats[k, j, lane]) * one - c) <= mpq(FLOAT_ERROR) * size * one + moved
                )


@pytest.mark.parametrize("text", FIELDS)
@pytest.mark.parametrize("point", [40, 200])
def test_integers_are_within_their_stated_error(text, point):
    circuit, scale = circuit_of(text), mpq(-5, 1024)
    opening = opened(circuit, [[0.75, -1.5]], [scale], point)
    table = IntegerRows(circuit, opening.first, opening.second, scale, (ORDER, point, 12))
    check(circuit, table, [scale], point)


def in_limbs(circuit, starts, scales, point, stretch=2):
    opening = opened(circuit, starts, scales, point)
    table = LimbRows.suited(circuit, scales, ORDER, point, mpq(stretch))
    with np.errstate(all="ignore"):
        table.fill(opening.first, opening.second)
    return table


@pytest.mark.parametrize("text", FIELDS)
@pytest.mark.parametrize(("point", "lanes", "stretch"), [(40, 1, 1), (200, 1, 2), (70, 3, 2)])
def test_limbs_are_within_their_stated_error(text, point, lanes, stretch):
    circuit, rng = circuit_of(text), random.Random(point)
    starts = [[rng.uniform(-2, 2) for _ in range(2)] for _ in range(lanes)]
    scales = [mpq(-rng.randint(100, 1000), 2**18) for _ in range(lanes)]
    check(circuit, in_limbs(circuit, starts, scales, point, stretch), scales, point)


def test_an_overflow_is_seen_and_spoils_only_its_own_lane():
    circuit, scales, point = circuit_of("x' = x^2; y' = x*y"), [mpq(1, 2)] * 4, 70
    starts = [[0.5, 1], [200, 1], [2.0**40, 1], [-0.25, 1]]
    table = in_limbs(circuit, starts, scales, point)
    assert np.isfinite(table.measured()[1]).tolist() == [True, False, False, True]
    reach = np.array([1, 0, 0, 0.75])
    ends = table.ends(reach)
    for lane, rows in zip((0, 3), table.polynomials(slice(0, 1), [0, 3]), strict=True):
        x = mpq(starts[lane][0])
        assert all(abs(c - x * (x / 2) ** k * 2**point) < 8 for k, (c,) in enumerate(rows))
        exact = sum(c * mpq(reach[lane]) ** k for k, (c,) in enumerate(rows))
        assert abs(ends[lane] - exact) <= 4 * len(rows)

    opening = opened(circuit, starts[1:2], scales[:1], point)
    table = IntegerRows(circuit, opening.first, opening.second, scales[0], (ORDER, point, 24))
    assert np.isinf(table.measured()[1][0])


def test_the_bound_on_rounding_ignores_the_callers_mpfr_context():
    def rounding():
        return in_limbs(circuit_of(FIELDS[0]), [[0.5, 0.25]], [mpq(5, 8)], 60).measured()[1][0]

    usual = rounding()
    with gmpy2.context(precision=2, round=gmpy2.RoundDown):
        assert rounding() == usual


def test_the_generated_code_holds_nothing_of_a_model_but_whole_numbers(monkeypatch):
    texts, compiled = [], integers._compiled
    monkeypatch.setattr(integers, "_compiled", lambda text: texts.append(text) or compiled(text))
    model = loads(
        "input quit\nprint' = sqrt(2)*erf(open) - print*quit/3 + 10^25/(10^25 + 1)*open\n"
        "open' = softplus(print) + isru(open/7) + sin(t) + 2/3*log(2 + atan(open))"
    )
    flow(model, [1, 0], "1/8", inputs={"quit": "1 until 1/16, 5/9"}, jacobian=True, digits=3)
    fixed = set(re.findall(r"[a-z_]+", integers._TEMPLATE))
    fixed |= {"append", "apply", "bit_length", "fixed", "mpz", "nearest_multiple", "row"}
    assert len(texts) >= 2
    for text in texts:
        assert re.fullmatch(r"[\w\s,.:=()\[\]*/+<>&-]*", text, re.ASCII)
        words = set(re.findall(r"\w+", text)) - fixed
        assert [w for w in words if not re.fullmatch(r"[bfsv]?\d{1,19}(_\d+)?", w)] == []
