"""All solutions Z of A Z - Z B = R, without a linear system in every entry of Z.

The space on which B acts is split into *chains* v, Bv, ..., B^(k-1) v, each of which spans a
subspace that B keeps. Z is fixed on a chain by Z v, and p(B) v = 0 leaves one equation for that.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from gmpy2 import mpq

from ...exact.linear import Rows, ZeroTest, echelon, identity, matrix_product, null_space, solve
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import Vector, scaled_rows, transposed
from ...runtime.budget import spend
from ...runtime.errors import Undecided
from .rows import added_rows, applied, is_scalar


class Chain(NamedTuple):
    vectors: Rows
    """v, Bv, ..., B^(k-1) v."""
    relation: Vector
    """The coefficients with which they add up to B^k v."""


@dataclass(frozen=True)
class Solutions:
    """On chain i, Z v is ``starts[i]`` plus any combination of the vectors ``kernels[i]``."""

    a: Rows
    pushes: list[Rows]
    """R times each vector of each chain."""
    starts: list[Vector]
    kernels: list[Rows]
    dual_basis: Rows
    """The inverse of the matrix whose columns are the vectors of all chains."""

    @property
    def dimension(self) -> int:
        return sum(map(len, self.kernels))

    def at(self, weights: Sequence[Sequence[Scalar]]) -> Rows:
        """The solution with these coefficients of the ``kernels``."""
        images = []
        for z, kernel, cs, pushes in zip(
            self.starts, self.kernels, weights, self.pushes, strict=True
        ):
            for c, vector in zip(cs, kernel, strict=True):
                if c:
                    z = tuple(added_rows([z], [vector], c)[0])
            images += [z, *_followed(self.a, z, pushes[:-1])]
        return matrix_product(transposed(images), self.dual_basis)


def solutions(a: Rows, b: Rows, right: Rows, is_zero: ZeroTest) -> Solutions | None:
    """None if there are none."""
    chains = list(_chains(b, is_zero))
    basis = transposed([v for chain in chains for v in chain.vectors])
    all_pushes = iter(transposed(matrix_product(right, basis)))
    pushes: list[Rows] = [[next(all_pushes) for _ in chain.vectors] for chain in chains]
    alike: dict[Vector, list[int]] = {}
    for i, chain in enumerate(chains):
        alike.setdefault(chain.relation, []).append(i)
    starts: list[Vector] = [()] * len(chains)
    kernels: list[Rows] = [()] * len(chains)
    zero = (ZERO,) * len(a)
    for relation, members in alike.items():
        sides = []
        for i in members:  # Z B^m v is A^m Z v + known[m]
            *known, last = zero, *_followed(a, zero, pushes[i])
            sides.append(added_rows([applied(transposed(known), relation)], [last], -ONE)[0])
        polynomial = added_rows(a, identity(len(a)), -relation[-1])
        for c in reversed(relation[:-1]):
            polynomial = added_rows(matrix_product(polynomial, a), identity(len(a)), -c)
        if (found := solve(polynomial, transposed(sides), is_zero)) is None:
            return None
        kernel = null_space(polynomial, len(a), is_zero)
        for i, start in zip(members, transposed(found), strict=True):
            starts[i], kernels[i] = start, kernel
    if (dual_basis := solve(basis, identity(len(b)), is_zero)) is None:
        raise Undecided("the linear part could not be split into chains")
    return Solutions(a, pushes, starts, kernels, dual_basis)


def are_similar(a: Rows, b: Rows, is_zero: ZeroTest) -> bool:
    """By Byrnes and Gauger: AZ = ZA, AZ = ZB and BZ = ZB have equally many free solutions."""
    zeros = scaled_rows(a, ZERO)
    spaces = (solutions(x, y, zeros, is_zero) for x, y in ((a, a), (a, b), (b, b)))
    return len({space.dimension for space in spaces if space}) == 1


def _followed(a: Rows, z: Vector, pushes: Rows) -> Iterator[Vector]:
    """Z B v, Z B² v, ... from z = Z v, since Z B = A Z - R."""
    for push in pushes:
        z = tuple(added_rows([applied(a, z) if any(z) else z], [push], -ONE)[0])
        yield z


def _chains(b: Rows, is_zero: ZeroTest) -> Iterator[Chain]:
    """Split off one chain after another. ``b`` acts on the span of ``basis``, in its terms."""
    basis: Rows = identity(len(b))
    while not is_scalar(b, is_zero):
        chain, rest, free = _split(b, is_zero)
        yield chain._replace(vectors=matrix_product(chain.vectors, basis))
        if not rest:
            return
        b = matrix_product([b[i] for i in free], transposed(rest))
        basis = matrix_product(rest, basis)
    yield from (Chain([v], (b[0][0],)) for v in basis)


def _split(b: Rows, is_zero: ZeroTest) -> tuple[Chain, Rows, list[int]]:
    """A chain; a basis of a complement that B keeps; and the places where that basis is I.

    The complement is where a chain of functionals f, fB, ... vanishes. Almost any v and f do.
    """
    size, rng = len(b), random.Random(0)
    v = f = identity(size)[0]
    for reach in count(1):
        chain, functionals = _chain(b, v, is_zero), _chain(transposed(b), f, is_zero).vectors
        pairing = matrix_product(functionals, transposed(chain.vectors))
        if len(echelon(pairing, is_zero)[1]) == len(functionals) == len(chain.vectors):
            break
        v, f = (tuple(mpq(rng.randint(-reach, reach) or 1) for _ in b) for _ in range(2))
    form, pivots = echelon(functionals, is_zero)
    return chain, null_space(form, size, is_zero), sorted(set(range(size)) - set(pivots))


def _chain(b: Rows, v: Vector, is_zero: ZeroTest) -> Chain:
    vectors = [v]
    while True:
        for _ in range(min(len(vectors), len(b) + 1 - len(vectors))):  # twice as many each time
            spend()
            vectors.append(applied(b, vectors[-1]))
        form, pivots = echelon(transposed(vectors), is_zero)
        if (k := len(pivots)) < len(vectors):
            return Chain(vectors[:k], tuple(row[k] for row in form))
