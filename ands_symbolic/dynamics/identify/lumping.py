"""The upper bound on dim V: the units that stay constant, equal or opposite (a *lumping*).

A lumping gives each unit a label: 0 if its input is constant, and otherwise ±c, where units with
the same c have equal or opposite inputs. docs/methods/span.md has the proof.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from gmpy2 import mpq

from ...exact.codes import Code, codes
from ...exact.linear import echelon, is_rational, matrix_product
from ...exact.linear_relations import unified
from ...exact.pacing import paced
from ...exact.real import ZERO, Scalar, dot, total
from ...exact.vectors import Vector
from ...model.leak import rates
from ...model.representation import Representation
from ...runtime.budget import spend
from ..derivatives import unit_inputs

Lumping: TypeAlias = tuple[int, ...]


def outputs(mu: Representation, points: Sequence[Vector]) -> list[Vector]:
    """(1, g(x), g(h_A(x))) at each point, with one form for outputs that are equal."""
    m = mu.n + mu.r
    inputs = unified([z for x in points for z in unit_inputs(mu, x)])
    g = {z: mu.g.exact(z) for z in set(inputs)}
    return [(mpq(1), *(g[z] for z in inputs[k : k + m])) for k in range(0, len(inputs), m)]


def indicators(lumping: Lumping) -> list[Vector]:
    """For each class, the direction in which it moves the vector of outputs."""
    return [
        (ZERO, *(mpq((label == c) - (label == -c)) for label in lumping))
        for c in paced(range(1, max(lumping, default=0) + 1))
    ]


def sign_classes(mu: Representation) -> Lumping:
    """The lumping that holds on all of R^n: the sign-equivalence of Lemma 4.3."""
    biases, *slopes = zip(*mu.arguments, strict=True)
    return _refined(biases, [0] * len(biases), slopes)


def along_trajectory(mu: Representation, start: Vector) -> Lumping:
    """The lumping on the least invariant affine subspace through ``start``.

    >>> from ands_symbolic.exact.points import point
    >>> ring = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
    >>> along_trajectory(ring, point("1,-1,1", 3))
    (1, -1, 1)
    """
    inputs, finest = unit_inputs(mu, start), sign_classes(mu)
    lumping: Lumping = (0,) * len(inputs)
    seen: set[Vector] = set()
    directions = [mu.field(start)]
    while directions:
        seen.update(directions)
        for batch in _images(mu, directions):
            spend()
            slopes = [(*v, *(dot(a[1:], v) for a in mu.a)) for v in paced(batch)]
            lumping = _refined(inputs, lumping, slopes)
            if lumping == finest:
                return lumping
        directions = [w for w in _class_weights(mu, lumping) if w not in seen]
    return lumping


def _refined(
    inputs: Sequence[Scalar], old: Sequence[int], slopes: Iterable[Sequence[Scalar]]
) -> Lumping:
    """What is left of a lumping once the inputs may also move at each of these rates."""
    labels: dict[Code, int] = {}
    result = []
    rows = list(paced(zip(inputs, map(mpq, old), *slopes, strict=True)))
    for signature in paced(codes(rows, strict=False)):
        if any(signature[1:]) and signature not in labels:
            label = len(labels) // 2 + 1
            labels[signature], labels[tuple(-x for x in signature)] = label, -label
        result.append(labels.get(signature, 0))
    return tuple(result)


def _class_weights(mu: Representation, lumping: Lumping) -> list[Vector]:
    """For each class, the signed sum of its units' outgoing weights."""
    members: dict[int, list[Vector]] = {}
    for label, w in zip(lumping, mu.w[1:], strict=True):
        if label:
            members.setdefault(abs(label), []).append(w if label > 0 else tuple(-x for x in w))
    return [tuple(map(total, zip(*ws, strict=True))) for ws in members.values()]


def _images(mu: Representation, directions: list[Vector]) -> Iterable[Sequence[Sequence[Scalar]]]:
    """Batches of vectors that span the least L-invariant subspace containing these."""
    if (diagonal := rates(mu.linear)) is not None:
        diagonal = tuple(unified(diagonal))
        for rate in dict.fromkeys(diagonal):
            yield [
                [x if own == rate else ZERO for x, own in zip(v, diagonal, strict=True)]
                for v in directions
            ]
        return
    batch: Sequence[Sequence[Scalar]] = directions
    transposed = list(zip(*mu.linear, strict=True))
    for _ in range(mu.n):  # by Cayley-Hamilton, higher powers of L add nothing
        batch = echelon(batch)[0] if is_rational(batch) else batch
        yield batch
        batch = matrix_product(batch, transposed)
