"""The arithmetic for narrow layers or very many digits: each coefficient is one GMP integer.

A node's operation on a vector of two or three numbers would cost several times more in Python's
calls than in GMP. So the nodes are run once on *names*, which writes out one order of the whole
recurrence as straight lines of Python. The names are made here, and a model adds only whole numbers
to the text. Its other values are passed to the finished function, and its own names never get here.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gmpy2 import bit_length, lcm, mpq, mpz

from ....exact.real import Real, Scalar
from ....numerics.rounding import Exponents, Floats
from ....runtime.budget import spend
from ..arithmetic import Coefficients, as_floats, sizes
from ..products import PRODUCT_ERROR, Fixed, products
from ..weights import nearest_multiple
from .circuit import Circuit
from .matrix import StepMatrix

_SPARE_TERMS, _MOST_TERMS = 12, 16
"""To apply a matrix at once costs about a term for each row and column, and the first number. A row
with more terms than the second is never written out."""
_SHORT_BITS = 60
"""Of the numerators and the denominator of a row that is written out."""

_TEMPLATE = """
def fill(first, states, order, top, bottom, size, product, square, given):
    {before} = first
    {states} = states
    rows = [first]
    {opening}
    for k in range(1, order):
        if k & 7 == 1:
            spend()
        divisor = bottom * (k + 1)
        {body}
    return rows, [{states}]
"""


class IntegerRows:
    """The ``FilledRows`` of one lane, for a ``shape``: the order, the point, and the size that no
    coefficient may exceed."""

    def __init__(
        self,
        circuit: Circuit,
        first: list[Fixed],
        states: list[Fixed],
        scale: mpq,
        shape: tuple[int, int, int],
    ) -> None:
        order, self._point, self._largest = shape
        made = products(self._point, 2 * self._largest + order.bit_length(), order)
        fill, given = circuit.kept(_written)
        top, size = scale.numerator, self._point + self._largest
        self._rows, last = fill(
            first,
            states,
            order,
            top,
            scale.denominator,
            size,
            made.product,
            made.negated_square,
            given,
        )
        self._rows.append(last + [mpz(0)] * (len(first) - len(last)))

    def measured(self) -> tuple[Exponents, Floats]:
        found = sizes(self._rows, self._point)
        rounding = PRODUCT_ERROR + 1 if found.max() <= self._largest else np.inf
        return found[..., None], np.array([rounding], float)

    def polynomials(self, part: slice, lanes: Sequence[int]) -> list[Coefficients]:
        return [[row[part] for row in self._rows] for _ in lanes]

    def first_floats(self, count: int, columns: Sequence[int]) -> Floats:
        values = as_floats([row[j] for row in self._rows[:count] for j in columns], self._point)
        return values.reshape(count, len(columns), 1)


Names = list[str]


class _Writer:
    """A ``RowArithmetic`` on names. Each operation adds its lines, and gives its results' names."""

    def __init__(self) -> None:
        self.opening: list[str] = []
        """Lines that are run once for a step."""
        self.body: list[str] = []
        """Lines that are run for each order k."""
        self.given: list[Any] = []
        """What cannot be written as a short whole number."""

    def mapper(self, matrix: StepMatrix, columns: Sequence[int]) -> Callable[[Names, int], Names]:
        return lambda row, _: self._mapped(matrix, [row[j] for j in columns], None)

    def integrator(
        self, matrix: StepMatrix, columns: Sequence[int]
    ) -> Callable[[Names, int], Names]:
        return lambda row, _: self._mapped(matrix, [row[j] for j in columns], ("top", "divisor"))

    def scaler(self, factor: Scalar) -> Callable[[Names, int], Names]:
        if _whole([factor]) is not None:
            return lambda a, _: [self._row([factor], [c], None) for c in a]
        whole = self._once(f"nearest_multiple({self._given(factor)}, mpz(2) << size)")
        return lambda a, _: [self._each(f"{c} * {whole} >> size + 1") for c in a]

    def sum(self, a: Names, b: Names) -> Names:
        return [self._each(f"{c} + {d}") for c, d in zip(a, b, strict=True)]

    def multiplier(self, a: Names, b: Names) -> Callable[[Names, Names, int], Names]:
        times = [self._once("product()") for _ in a]

        def calls(a: Names, b: Names) -> Names:
            return [f"{f}(({c}, {d}))" for f, c, d in zip(times, a, b, strict=True)]

        self.opening += calls(a, b)
        return lambda a, b, _: list(map(self._each, calls(a, b)))

    def squarer(self, a: Names) -> Callable[[Names, int], Names]:
        squares = [self._once("square()") for _ in a]
        self.opening += map("{}({})".format, squares, a)
        return lambda a, _: list(map(self._each, map("{}({})".format, squares, a)))

    def chainer(self, size: int, sign: int = 1) -> Callable[[Names, Names, int], Names]:
        times = [self._once("product()") for _ in range(size)]
        line = "{}(({}, {} * k)) // " + ("k" if sign > 0 else "-k")
        return lambda z, u, _: list(map(self._each, map(line.format, times, z, u)))

    def _mapped(self, matrix: StepMatrix, read: Names, ratio: tuple[str, str] | None) -> Names:
        terms = np.count_nonzero(matrix.floats, axis=1)
        few = terms.max() <= _MOST_TERMS and terms.sum() <= matrix.rows + len(read) + _SPARE_TERMS
        if few and all(map(_whole, matrix.weights)):
            return [self._row(row, read, ratio) for row in matrix.weights]
        top, bottom = ratio or ("1", "1")
        apply = self._once(f"{self._given(matrix)}.fixed(size + bit_length({top})).apply")
        names = [f"v{len(self.body)}_{i}" for i in range(matrix.rows)]
        self.body.append(f"{_listed(names)} = {apply}([{_listed(read)}], {top}, {bottom})")
        return names

    def _row(self, weights: Sequence[Scalar], read: Names, ratio: tuple[str, str] | None) -> str:
        """The exact sum, rounded down once."""
        numerators, denominator = _whole(weights) or ([], 1)
        terms = [(w, name) for w, name in zip(numerators, read, strict=True) if w]
        total = " ".join(
            f"{'+' if w > 0 else '-'} {name}" + f" * {abs(w)}" * (abs(w) != 1)
            for w, name in sorted(terms, reverse=True)
        ).removeprefix("+ ")
        divisors = [str(denominator)] * (denominator != 1)
        if not total:
            return self._once("mpz(0)")
        if ratio:
            return self._each(f"({total}) * {ratio[0]} // ({' * '.join([ratio[1], *divisors])})")
        if divisors:
            return self._each(f"({total}) // {denominator}")
        return total if total.isidentifier() else self._each(total)

    def _given(self, value: Any) -> str:
        self.given.append(value)
        return f"given[{len(self.given) - 1}]"

    def _once(self, expression: str) -> str:
        self.opening.append(f"{(name := f'f{len(self.opening)}')} = {expression}")
        return name

    def _each(self, expression: str) -> str:
        self.body.append(f"{(name := f'v{len(self.body)}')} = {expression}")
        return name


def _written(circuit: Circuit) -> tuple[Callable[..., Any], list[Any]]:
    """The function of ``_TEMPLATE``, and its last argument."""
    writer = _Writer()
    before, states = (
        [f"{c}{j}" for j in range(n)] for c, n in (("b", circuit.width), ("s", circuit.states))
    )
    row, after = states + [""] * (circuit.width - circuit.states), states.copy()
    for node in circuit.nodes:
        spend()
        node.recurrence(writer, before)(before, row, 0)
    for rate in circuit.rates:
        after[rate.out] = writer.integrator(rate.matrix, rate.columns)(row, 0)
    writer.body += [
        f"rows.append(row := [{_listed(row)}])",
        f"{_listed(before)} = row",
        f"{_listed(states)} = {_listed(after)}",
    ]
    text = _TEMPLATE.format(
        before=_listed(before),
        states=_listed(states),
        opening="\n    ".join(writer.opening),
        body="\n        ".join(writer.body),
    )
    return _compiled(text), writer.given


@functools.lru_cache(maxsize=32)
def _compiled(text: str) -> Callable[..., Any]:
    functions = {f.__name__: f for f in (bit_length, mpz, nearest_multiple, range, spend)}
    known: dict[str, Any] = {"__builtins__": functions}
    exec(text, known)  # noqa: S102  see the top of this file
    fill: Callable[..., Any] = known["fill"]
    return fill


def _whole(weights: Sequence[Scalar]) -> tuple[list[int], int] | None:
    """The numerators over a common denominator, if all are short."""
    rational = [w for w in weights if not isinstance(w, Real)]
    denominator = lcm(1, *(w.denominator for w in rational))
    numerators = [int(w * denominator) for w in rational]
    short = max(map(bit_length, [denominator, *numerators])) <= _SHORT_BITS
    return (numerators, int(denominator)) if short and len(rational) == len(weights) else None


def _listed(names: Names) -> str:
    return "".join(f"{name}, " for name in names)
