"""The one walk over a scalar: its value in another arithmetic, such as balls, series or SymPy."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from gmpy2 import mpq

from .real import UNIT, Atom, Polynomial, Real, Scalar

T = TypeVar("T")


@dataclass(slots=True)
class Fold(Generic[T]):
    """Call it with a scalar. Each atom is evaluated once, however many scalars hold it.

    ``atom`` gets the fold too, for the atom's argument. It names each kind that it knows, and
    refuses the others, by ``Atom.unexpected``, or by ``assert_never`` if it must know them all.

    >>> from ands_symbolic.exact.reading import scalar
    >>> Fold(float, lambda atom, fold: {"a": 3.0}[atom.data])(scalar("(a^2 + 1)/(2a)"))
    1.6666666666666667
    """

    number: Callable[[mpq], T]
    atom: Callable[[Atom, Fold[T]], T]
    power: Callable[[T, int], T] = operator.pow
    add: Callable[[list[T]], T] | None = None
    """For arithmetics in which one long sum is quicker than many short ones."""
    divide: Callable[[T, T], T] = operator.truediv
    _known: dict[Atom, T] = field(default_factory=dict)

    def __call__(self, x: Scalar) -> T:
        if not isinstance(x, Real):
            return self.number(x)
        top = self._polynomial(x.num)
        return top if x.den == UNIT else self.divide(top, self._polynomial(x.den))

    def _polynomial(self, p: Polynomial) -> T:
        terms, known = [], self._known
        for monomial, coefficient in p.items():
            term: Any = self.number(coefficient)
            for atom, exponent in monomial:
                if (value := known.get(atom)) is None:
                    value = known[atom] = self.atom(atom, self)
                term = term * (value if exponent == 1 else self.power(value, exponent))
            terms.append(term)
        return self.add(terms) if self.add else functools.reduce(operator.add, terms)
