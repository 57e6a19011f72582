"""Linear relations that hold by the form of exact scalars, whatever values their atoms have."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from gmpy2 import mpq

from .decide import representatives
from .linear import Rows, null_space
from .real import ZERO, Real, Scalar, from_polynomial, parts


def unified(values: Sequence[Scalar]) -> list[Scalar]:
    """The same values, in one form for those proved equal or opposite, and 0 for a proved 0."""
    if Real not in map(type, values):
        return list(values)
    same = representatives([ZERO, *values, *(-x for x in values)], strict=False)
    forms: dict[Scalar, Scalar] = {}
    for x in values:
        if same[x] not in forms:
            forms[same[x]], forms[same[-x]] = same[x], -same[x]
    return [forms[same[x]] for x in values]


def rational_parts(vector: Iterable[Scalar]) -> list[dict[int, mpq]]:
    """Sparse rational vectors, of which this one is a combination: one for each monomial in it."""
    found: defaultdict[object, dict[int, mpq]] = defaultdict(dict)
    for place, x in enumerate(vector):
        num, den = parts(x)
        divisor = from_polynomial(den)
        for monomial, c in num.items():
            found[monomial, divisor][place] = c
    return list(found.values())


def rational_relations(rows: Iterable[Sequence[Scalar]], width: int) -> list[list[Scalar]]:
    """A basis of the rational c for which each row·c cancels term by term.

    >>> from ands_symbolic.exact.reading import Reader
    >>> rational_relations(Reader().matrix([[1, "tanh(1)", "2 - tanh(1)"]], "M"), 3)
    [[mpq(-2,1), mpq(1,1), mpq(1,1)]]
    """
    # The parts can be very many, and their Gram matrix has the same null space.
    gram = [[ZERO] * width for _ in range(width)]
    for part in {tuple(part.items()) for row in rows for part in rational_parts(row)}:
        for i, x in part:
            for j, y in part:
                gram[i][j] += x * y
    return null_space(gram, width)


def unrelated(relations: Rows, width: int) -> list[int]:
    """The places whose entries, by these ``rational_relations``, give all the others.

    Each relation has its last nonzero entry where the others have 0.
    """
    last = {max(j for j, c in enumerate(v) if c) for v in relations}
    return [j for j in range(width) if j not in last]
