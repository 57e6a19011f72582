"""The answer on how far apart two fields are on a box: a bound, or a point that breaks it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..exact.decide import by_value
from ..exact.enclosure import Enclosure
from ..exact.points import Box
from ..exact.real import ZERO, Scalar
from ..exact.vectors import Matrix, Vector, has_sparse
from ..exact.writing import brief, text
from ..fields.distance import (
    RESTS_ON,
    Difference,
    System,
    largest_length,
    length_beyond,
    plainly_within,
    rounded_up,
)
from ..fields.field import FloatField
from ..fields.layered import LayeredField
from ..fields.matrices import Matrices
from ..fields.merging import nonzero_balls
from ..fields.network import NetworkField
from ..fields.numeric import NumpyField
from ..fields.of_model import field_of
from ..formats.matrices import to_json, written
from ..model.matching import Matching
from ..model.result import BALL_ARITHMETIC, InSymPy, Json, shortened
from ..model.verdict import Verdict
from ..numerics.arrays import BallArray, hull
from ..numerics.guesses import nearest_decimal
from ..numerics.rounding import Floats
from ..runtime.budget import current, spend
from ..runtime.workers import Workers
from .request import spread_points

_FEWEST_SAMPLES, _MOST_SAMPLES, _SAMPLED_COORDINATES = 32, 2048, 2**19
"""Samples tell little in thousands of dimensions, where the climb from them does the work."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Distance(Verdict):
    """Whether |X1(x) - X2(x)| <= error for all x in the box, in the first model's coordinates."""

    models: tuple[System, System]
    _box: Box
    _error: Scalar
    _bound: Scalar | None = None
    """Proved for the whole box. Unless the verdict is *proved*, it exceeds the error."""
    _point: Vector | None = None
    """Where the fields are further apart than the error."""
    distance: Enclosure | None = None
    """How far apart they are there."""
    matching: Matching | None = None
    """Which state is which, if the caller gave both models."""

    box = InSymPy()
    error = InSymPy()
    bound = InSymPy()
    point = InSymPy()

    def details(self) -> Json:
        details: Json = {"bound": None if self._bound is None else text(self._bound)}
        if self._point is not None and self.distance is not None:
            point, distance = list(map(text, self._point)), self.distance.to_json(15)
            details["witness"] = {"point": point, "distance": distance}
        return details | (self.matching.details() if self.matching else {})

    def lines(self) -> list[str]:
        return self.matching.lines() if self.matching else []

    def evidence(self) -> tuple[str, Json]:
        claim = {"claim": "fields", "models": list(map(to_json, self.models))}
        return "bound", claim | {
            "box": written(self._box),
            "error": text(self._error),
        } | self.details()


def decimal(bound: Scalar) -> str:
    """A bound for a message, exactly: as a decimal if that is short.

    >>> decimal(mpq(23, 3125)), decimal(mpq(1, 3))
    ('0.00736', '1/3')
    """
    if isinstance(bound, mpq) and abs(bound) < 1e300:
        short = f"{float(bound):.15g}"
        if mpq(Fraction(short)) == bound:
            return short
    return brief(bound)


def decided(gap: Difference, asked: dict[str, Any], workers: Workers) -> Distance:
    """The answer on one ``difference``. ``asked`` has the models, the box and the error."""
    box, error = asked["_box"], asked["_error"]

    def proved(bound: Scalar, rests_on: tuple[str, ...] = ()) -> Distance:
        reason = f"the fields are within {decimal(bound)} of each other on the whole box."
        return Distance(status="proved", reason=reason, _bound=bound, rests_on=rests_on, **asked)

    def refuted(guess: Floats) -> Distance | None:
        for point in _exact_points(guess, box):
            spend()
            if (length := length_beyond(gap, point, error)) is not None:
                distance = Enclosure.of(length)
                place = ", ".join(shortened(list(map(brief, point))))
                reason = f"at ({place}) the fields are {distance.text(6)} apart."
                return Distance(
                    status="refuted",
                    reason=reason,
                    _point=point,
                    distance=distance,
                    rests_on=(BALL_ARITHMETIC,),
                    **asked,
                )
        return None

    for bound in (ZERO, error):
        if plainly_within(gap, box, bound):
            return proved(bound)
    field, sides = _for_peak(gap), hull(box)
    peak, value = _peak(field, sides)
    # A gap too small for floats to see is still there, at almost every point.
    generic = sides.mid + sides.rad * np.cos(np.arange(1.0, gap.n + 1)) / 2
    for guess in (peak, generic):
        if (verdict := refuted(guess)) is not None:
            return verdict
    found = largest_length(gap, box, error, workers)
    if not found.obstacle:
        return proved(min(rounded_up(1.001 * found.bound), error, key=by_value), RESTS_ON)
    if current().remaining() and (verdict := refuted(found.worst)) is not None:
        return verdict
    value = max(value, float(np.nan_to_num(_lengths(field, found.worst[None])[0])))
    reason = f"{found.obstacle}; the largest distance seen is about {value:.3g}."
    best = rounded_up(found.bound) if found.bound < np.inf else None
    return Distance(status="unknown", reason=reason, _bound=best, rests_on=RESTS_ON, **asked)


def in_floats(system: System | Difference) -> FloatField:
    """For a search. A weight that overflows is infinite, and no error."""
    field = system if isinstance(system, LayeredField) else field_of(system, "a distance")
    return field.cells.midpoints() if isinstance(field, NetworkField) else field.floats


def _for_peak(gap: Difference) -> FloatField:
    """``in_floats``; or SciPy's sparse matrices, which give values and ``pulled_back`` alone."""
    if isinstance(gap, LayeredField) or not has_sparse(gap.linear + gap.w):
        return in_floats(gap)
    from scipy.sparse import csr_array

    def matrix(rows: Matrix, width: int) -> Any:
        i, j, values = nonzero_balls(rows)
        return csr_array((values.mid, (i, j)), shape=(len(rows), width))

    linear, bias, outgoing, arguments, g = Matrices.for_proofs(gap)
    L, w, a = matrix(linear, gap.n), matrix(outgoing, gap.n), matrix(arguments, gap.n + 1)
    offsets = a[:, :1].toarray().ravel()
    return NumpyField(L, BallArray.of_scalars(bias).mid, w.T, a[:, 1:], offsets, g)


def _lengths(field: FloatField, points: Floats) -> Floats:
    lengths: Floats = np.hypot.reduce(np.abs(field.at_rows(points)), axis=1)
    return lengths


def _peak(field: FloatField, sides: BallArray) -> tuple[Floats, float]:
    """A point where the field is long, and its length: uphill from the best of many samples."""
    length = partial(_lengths, field)
    count = min(_MOST_SAMPLES, max(_FEWEST_SAMPLES, _SAMPLED_COORDINATES // len(sides)))
    x = sides.mid + sides.rad * spread_points(len(sides), count)
    sampled = []
    for part in np.array_split(x, 32):
        spend()
        sampled.append(length(part))
    x = x[np.argsort(np.nan_to_num(np.concatenate(sampled)))[-8:]]
    for step in range(40):
        spend()
        uphill = np.nan_to_num(np.sign(field.pulled_back(x, field.at_rows(x))))
        tried = np.clip(x + uphill * sides.rad * 0.8**step, sides.lower(), sides.upper())
        x = np.where((length(tried) > length(x))[:, None], tried, x)
    lengths = np.nan_to_num(length(x))
    return x[lengths.argmax()], float(lengths.max())


def _exact_points(guess: Floats, box: Box) -> Iterator[Vector]:
    """Points of the box near a guess, the shortest to write first."""
    widths = np.floor(np.log10(hull(box).rad)).astype(int).tolist()
    for digits in (1, 3, 6, 16):
        rounded = map(nearest_decimal, guess, (digits - width for width in widths))
        yield tuple(
            sorted((x, *side), key=by_value)[1] for x, side in zip(rounded, box, strict=True)
        )
