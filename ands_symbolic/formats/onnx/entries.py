"""Exact entries of tensors, on which NumPy and ONNX's evaluator can compute.

An ``Entry`` does what it can do exactly, and raises an error at anything else. It never turns into
a float, so code that runs on it to the end has rounded nothing.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from itertools import starmap
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from ...exact import functions
from ...exact.decide import accurate, sign
from ...exact.pacing import paced
from ...exact.real import ONE, ZERO, Real, Scalar
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ..assembly import Combination
from .file import is_float

Entries: TypeAlias = NDArray[Any]
"""An array of objects: entries or, where that is said, scalars."""

CONSTANT = 0
"""The term that is 1."""


class PartialTerm(int):
    """The number of a term that may be undefined. Even at the coefficient 0 it bounds the domain,
    so an entry that has one is no constant, and its value alone is never taken."""

    __slots__ = ()


class NotFollowed(BadInput):
    """An operation on the inputs that no combination of terms expresses."""

    def __init__(self, what: str = "is applied to a value that depends on the state") -> None:
        super().__init__(
            f"{what}; only linear maps, and entrywise arithmetic and smooth functions, are read"
        )


def _binary(function: Callable[[Entry, Entry], Any]) -> Callable[[Entry, Any], Any]:
    def method(self: Entry, other: Any) -> Any:
        spend()
        return NotImplemented if isinstance(other, np.ndarray) else function(self, entry(other))

    return method


def _comparison(relation: Callable[[int, int], bool]) -> Callable[[Entry, Any], Any]:
    return _binary(lambda x, y: relation(sign((x - y).value()), 0))


def _of_a_constant(function: Callable[[Scalar], Scalar]) -> Callable[[Entry], Entry]:
    def method(self: Entry) -> Entry:
        spend()
        return constant(function(self.value()))

    return method


class Entry:
    """A combination of terms.

    >>> x = Entry({1: ONE})
    >>> ((3 * x + 1) / 2 - x).terms
    {1: mpq(1,2), 0: mpq(1,2)}
    """

    __slots__ = ("terms",)

    def __init__(self, terms: Combination) -> None:
        self.terms = terms

    @property
    def is_number(self) -> bool:
        """Whether it has no term but the constant, not even one with the coefficient 0."""
        return len(self.terms) == 1 and CONSTANT in self.terms

    @property
    def is_constant(self) -> bool:
        return self.is_number or all(term == CONSTANT for term in self.read)

    @property
    def read(self) -> list[int]:
        """The terms on which its value or its domain depends."""
        return [term for term, c in self.terms.items() if c or isinstance(term, PartialTerm)]

    @property
    def partial(self) -> list[int]:
        return [term for term in self.terms if isinstance(term, PartialTerm)]

    def value(self) -> Scalar:
        if not self.is_constant:
            raise NotFollowed
        return self.terms.get(CONSTANT, ZERO)

    def scaled(self, factor: Scalar) -> Entry:
        return Entry({term: c * factor for term, c in self.terms.items()})

    def plus(self, other: Entry) -> Entry:
        x, y = self.terms, other.terms
        return Entry(x | y | {term: x[term] + y[term] for term in x.keys() & y.keys()})

    def defined_with(self, *operands: Entry) -> Entry:
        """As the value of an operation that was simplified, which needs its operands defined."""
        lost = {term: ZERO for x in operands for term in x.partial}
        return Entry(lost | self.terms) if lost else self

    def times(self, other: Entry) -> Entry:
        # A unit with the weight 0 is still a unit, so a number is the factor if there is one.
        if other.is_number:
            return self.scaled(other.value())
        for factor, x in ((self, other), (other, self)):
            if not any(c for term, c in factor.terms.items() if term != CONSTANT):
                return x.scaled(factor.terms.get(CONSTANT, ZERO)).defined_with(factor)
        raise NotFollowed("multiplies two terms that depend on the state")

    def over(self, other: Entry) -> Entry:
        if not other.is_constant:
            raise NotFollowed("divides by a term that depends on the state")
        return self.scaled(functions.inverse(other.value()))

    def power(self, exponent: Entry) -> Entry:
        if exponent.value() in (0, 1):
            return self if exponent.value() else constant(ONE).defined_with(self)
        return constant(functions.power(self.value(), exponent.value()))

    __add__ = __radd__ = _binary(plus)
    __sub__ = _binary(lambda x, y: x.plus(-y))
    __rsub__ = _binary(lambda x, y: y.plus(-x))
    __mul__ = __rmul__ = _binary(times)
    __truediv__ = _binary(over)
    __rtruediv__ = _binary(lambda x, y: y.over(x))
    __pow__ = _binary(power)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __abs__ = _of_a_constant(lambda x: x * sign(x))
    # NumPy's functions call the methods of the same names.
    exp, log, sqrt = map(_of_a_constant, (functions.exp, functions.log, functions.sqrt))

    def __neg__(self) -> Entry:
        return self.scaled(-ONE)

    def __bool__(self) -> bool:
        return sign(self.value()) != 0


def constant(value: Scalar) -> Entry:
    return Entry({CONSTANT: value})


def entry(value: Any) -> Entry:
    """An entry, a whole number, or an attribute of a node, which is a float of 32 bits.

    Any other float is one that the evaluator has rounded.
    """
    if isinstance(value, Entry):
        return value
    if isinstance(value, int | np.integer | np.bool_):
        return constant(mpq(int(value)))
    if isinstance(value, float | np.floating) and float(np.float32(value)) == value:
        return constant(scalars_of(np.array(value)).item())
    raise NotFollowed("cannot be evaluated without rounding")


@dataclass(frozen=True)
class Exact:
    """A tensor of floats that was computed, and so holds entries."""

    entries: Entries
    dtype: np.dtype[Any]
    """The type that the graph gives it."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.entries.shape

    @property
    def size(self) -> int:
        return self.entries.size

    @property
    def is_constant(self) -> bool:
        return all(x.is_constant for x in self.entries.flat)

    def rounded(self) -> NDArray[Any]:
        """A constant as an array of its type."""
        return np.asarray(each(_nearest_double, self.entries).astype(float).astype(self.dtype))


Tensor: TypeAlias = "NDArray[Any] | Exact"
"""An array holds integers, truth values, or floats that nothing has rounded."""


def each(function: Callable[..., Any], *arrays: Any) -> Entries:
    """The function of the arrays' entries, which are broadcast as in NumPy."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), dtype=object)


def entries_of(tensor: Tensor) -> Entries:
    return tensor.entries if isinstance(tensor, Exact) else each(constant, scalars_of(tensor))


def scalars_of(tensor: Tensor) -> Entries:
    """A constant's exact values."""
    if isinstance(tensor, Exact):
        return each(Entry.value, tensor.entries)
    with np.errstate(invalid="ignore"):
        flat = (tensor.astype(float) if is_float(tensor.dtype) else tensor).reshape(-1)
    if not np.isfinite(flat).all():
        raise BadInput("has a weight that is infinite or NaN; the training has diverged")
    ratios = (x.as_integer_ratio() for x in paced(flat.tolist()))
    return np.fromiter(starmap(mpq, ratios), object, flat.size).reshape(tensor.shape)


def _nearest_double(x: Entry) -> float:
    spend()
    value = x.value()
    return float(accurate(value) if isinstance(value, Real) else value)
