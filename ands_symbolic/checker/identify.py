"""Checks a certificate of ``identify``: both bounds on dim V, the twin, and the suggestion."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from flint import arb_mat, nmod_mat
from gmpy2 import is_prime, mpq, mpz

from ..exact.balls import ball_sign, precision, rising
from ..exact.decide import is_zero, representatives
from ..exact.functions import det
from ..exact.limits import AMPLE_BITS, QUICK_BITS
from ..exact.linear import Rows, is_rational, matrix_product, null_space
from ..exact.pacing import paced
from ..exact.points import number, point
from ..exact.real import ONE, ZERO, dot
from ..exact.vectors import Vector
from ..exact.writing import brief
from ..formats.matrices import from_json
from ..model.leak import rates
from ..model.pair import Pair, as_representation
from ..model.parameters import same_values
from ..model.representation import Representation
from ..model.result import Json, shortened
from ..runtime.budget import spend
from .claim import Claim, Rejected, confirm, field
from .models import described
from .nds import check_ideal
from .taylor import (
    MAX_ORDER,
    MAX_PRECISION,
    MAX_PRIME,
    MAX_WIDTH,
    Modulus,
    bounded_field,
    series,
    vectors,
)

Observed = list[tuple[Vector, bool]]
"""Points, each with whether its whole trajectory was seen."""


def check(certificate: Json) -> Claim:
    """What the certificate proves, or ``Rejected``."""
    mu = _model(certificate, "model")
    confirm(mu.g.reflection is not None, f"{mu.g.name} has no rule for g(-u)")
    observed = _observed(certificate, mu.n)
    lower = _lower_bound(mu, observed, field(certificate, "minor", dict))
    confirm(field(certificate, "lower", int) == lower, "the minor is not of the stated size")
    rests_on = ["Proposition 6.3" if mu.r else "Proposition 6.1"]
    if "prime" in certificate["minor"]:
        rests_on.append("the transcendence of e (Hermite)")
    if "roots" in certificate["minor"]:
        rests_on.append("the theorems of Lindemann-Weierstrass and of Besicovitch")

    verdict = field(certificate, "verdict", str)
    # Classes that are wrongly kept apart raise the dimension needed, which cannot help a proof.
    classes = _sign_classes(mu, strict=verdict == "refuted")
    origin, needed = _outputs(mu, (ZERO,) * mu.n), 1 + len(classes)
    changes = vectors(certificate, "complement", len(mu.w))
    if "ideals" in certificate:
        upper = _upper_bound_by_ideals(mu, observed, certificate)
        rests_on.append("the ideal lemma (docs/methods/invariants.md)")
    elif certificate.get("lumpings") is None:
        upper = _upper_bound([origin], classes, certificate)
    else:
        lumpings, starts = field(certificate, "lumpings", list), [x for x, on in observed if on]
        confirm(len(lumpings) == len(starts), "each trajectory needs one lumping")
        moving = [
            v for x, labels in zip(starts, lumpings, strict=True) for v in _lumped(mu, x, labels)
        ]
        outputs = [_outputs(mu, x) for x, _ in observed]
        upper = _upper_bound(outputs, moving, certificate)
        if "cofactors" in certificate:
            changes.append(_cofactors(outputs, moving, certificate["cofactors"]))
        rests_on += ["the lumping lemma (docs/methods/span.md)"] * bool(starts)
    confirm(field(certificate, "upper", int) >= upper, f"dim V is only shown to be at most {upper}")

    if verdict == "proved":
        confirm(lower >= needed, f"dim V is not shown to reach {needed}")
    else:
        confirm(verdict == "refuted", 'the verdict must be "proved" or "refuted"')
        confirm(upper < needed, f"dim V is not shown to be below {needed}")
        # That all of R^n gives this dimension is a theorem, or else the suggestion shows it.
        if mu.g.independence:
            rests_on.append("Lemma 4.3")
        else:
            confirm("suggestion" in certificate, mu.g.lacks_independence("its claim"))
    if certificate.get("twin") is not None:
        confirm(verdict == "refuted", "an A-NDS that is determined has no twin")
        _check_twin(mu, _model(certificate, "twin"), changes, [*classes, origin])
    finding = "determine" if verdict == "proved" else "do not determine"
    statement = (
        f"dim V is {lower if lower == upper else f'between {lower} and {upper}'}, and these "
        f"observations ({_listed(observed)}) {finding} the A-NDS {described(mu)} "
        f"among those with its {'A and L' if mu.r else 'L'}"
    )
    if "suggestion" in certificate:
        suggestion = field(certificate, "suggestion", dict)
        more = _observed(suggestion, mu.n)
        reached = _lower_bound(mu, observed + more, field(suggestion, "minor", dict))
        confirm(reached >= needed, "the suggested points are not shown to complete them")
        statement += f"; with the {len(more)} suggested they do"
    return Claim(statement, tuple(rests_on))


def _model(certificate: Json, key: str) -> Representation:
    mu = as_representation(from_json(field(certificate, key, dict)))
    confirm(not mu.parameters, f'"{key}" has parameters')
    return mu


def _observed(data: Json, n: int) -> Observed:
    observed = []
    for entry in field(data, "observations", list):
        confirm(isinstance(entry, dict) and len(entry) == 1, 'an observation is "from" or "at"')
        moves = "from" in entry
        observed.append((point(field(entry, "from" if moves else "at", list), n), moves))
    confirm(bool(observed), "nothing is observed")
    return observed


def _listed(observed: Observed) -> str:
    points = (
        f"{'from' if moves else 'at'} ({', '.join(shortened(list(map(brief, x)), 4))})"
        for x, moves in observed
    )
    return "; ".join(shortened(list(points), 4))


def _outputs(mu: Representation, x: Vector) -> Vector:
    spend()
    affine = (ONE, *x)
    return (ONE, *map(mu.g.exact, (*x, *(dot(a, affine) for a in mu.a))))


def _indices(values: Any, what: str) -> list[int]:
    fits = isinstance(values, list) and all(type(k) is int for k in values)
    confirm(fits, f"{what} must be a list of whole numbers")
    return list(values)


def _lower_bound(mu: Representation, observed: Observed, minor: Json) -> int:
    """The size of a minor of Taylor coefficients, which is confirmed to be nonzero."""
    columns = _indices(minor.get("columns"), '"columns"')
    rows = [_indices(row, "a row's name") for row in field(minor, "rows", list)]
    confirm(0 < len(rows) == len(columns) <= len(mu.w), "the minor is not square")
    confirm(all(0 <= j < len(mu.w) for j in columns), "there is no such column")
    orders: dict[int, int] = {}
    for row in rows:
        confirm(len(row) == 2 and 0 <= row[0] < len(observed), "there is no such observation")
        confirm(0 <= row[1] <= MAX_ORDER * observed[row[0]][1], "that order was not observed")
        orders[row[0]] = max(row[1], orders.get(row[0], 0))

    def entries(modulus: Modulus | None) -> list[list[Any]]:
        starts = [(observed[i][0], order) for i, order in orders.items()]
        computed = dict(zip(orders, series(mu, starts, modulus), strict=True))
        return [computed[i][1][k, columns].tolist() for i, k in rows]

    if "prime" in minor:
        prime = bounded_field(minor, "prime", 3, MAX_PRIME)
        confirm(is_prime(prime) and len(mu.w) + mu.n < MAX_WIDTH, "the modulus is unsuitable")
        confirm(bool(re.fullmatch("[1-9][0-9]*", field(minor, "N", str))), '"N" is no number')
        residue = bounded_field(minor, "residue", 1, prime - 1)
        modulus = Modulus(prime, residue, mpz(minor["N"]), has_roots="roots" in minor)
        try:
            confirm(
                nmod_mat(entries(modulus), prime).rank() == len(rows), "the minor's residue is 0"
            )
        except ZeroDivisionError:
            raise Rejected("the prime divides a denominator") from None
        return len(rows)
    stated = bounded_field(minor, "bits", 2, MAX_PRECISION)
    # Our series round otherwise than those of the search, so they may need more bits.
    for bits in rising(4 * stated + AMPLE_BITS, stated + QUICK_BITS):
        with precision(bits):
            if ball_sign(arb_mat(entries(None)).det()):
                return len(rows)
    raise Rejected("the minor is not shown to be nonzero")


def _sign_classes(mu: Representation, *, strict: bool) -> list[Vector]:
    """For each class of sign-equivalent inputs that are not constant, its signed members."""
    same = representatives((y for a in mu.arguments for x in a for y in (x, -x)), strict=strict)
    classes: dict[Vector, list[mpq]] = {}
    for j, a in enumerate(paced(mu.arguments), 1):
        plus, minus = (tuple(same[side * x] for x in a) for side in (1, -1))
        if plus[1:] != minus[1:]:
            key, side = (minus, -ONE) if minus in classes else (plus, ONE)
            classes.setdefault(key, [ZERO] * len(mu.w))[j] = side
    return list(map(tuple, classes.values()))


def _lumped(mu: Representation, start: Vector, labels: Any) -> list[Vector]:
    """The classes of a lumping, once its relations are confirmed to hold for all time."""
    labels = _indices(labels, "a lumping")
    confirm(len(labels) == mu.n + mu.r, "a lumping needs one label for each unit")
    first: dict[int, Vector] = {}
    relations = []
    for label, a in zip(labels, mu.arguments, strict=True):
        signed = tuple(-x for x in a) if label < 0 else a
        if not label:
            relations.append(a[1:])
        elif (other := first.setdefault(abs(label), signed)) != signed:
            gap = tuple(x - y for x, y in zip(signed, other, strict=True))
            confirm(is_zero(dot(gap, (ONE, *start))), "a class is not equal at the start")
            relations.append(gap[1:])
    classes = [(ZERO, *(mpq((k == c) - (k == -c)) for k in labels)) for c in first]
    if relations:
        pushes = [mu.field(start), *([dot(row, v) for row in mu.rows] for v in classes)]
        diagonal = rates(mu.linear)
        powers: Rows = relations
        # L is a root of a polynomial of this degree, so higher powers add nothing.
        for _ in range(mu.n if diagonal is None else len(set(diagonal))):
            kept = all(is_zero(dot(relation, v)) for relation in paced(powers) for v in pushes)
            confirm(kept, "the flow does not keep the relations of a lumping")
            powers = matrix_product(powers, mu.linear)
    return classes


def _upper_bound(outputs: Sequence[Vector], classes: Sequence[Vector], certificate: Json) -> int:
    """The most that these vectors can span, given the certificate's relations among them."""
    width = len(outputs[0])
    complement, repeats = (
        vectors(certificate, "complement", width),
        vectors(certificate, "repeats", len(outputs)),
    )
    distinct = list(set(classes))
    orthogonal = all(is_zero(dot(c, v)) for c in paced(complement) for v in (*distinct, *outputs))
    confirm(orthogonal, "a vector of the complement is not orthogonal to V")
    _confirm_independent(complement)
    places = [j for v in distinct for j in compress(range(width), v)]
    if not repeats and len(set(places)) == len(places):  # classes that share no unit
        return min(width - len(complement), len(distinct) + len(outputs))
    normals = null_space(distinct, width)
    confirm(is_rational(repeats), '"repeats" must be rational')
    for c in paced(repeats):
        combined = [dot(c, column) for column in zip(*outputs, strict=True)]
        confirm(all(is_zero(dot(v, combined)) for v in normals), "a repeat is not spanned")
    _confirm_independent(repeats)
    return min(width - len(complement), width - len(normals) + len(outputs) - len(repeats))


def _cofactors(outputs: Sequence[Vector], classes: Sequence[Vector], data: Any) -> Vector:
    """A combination of the normals that is orthogonal to these outputs and classes.

    By Laplace's expansion, the signed minors of a matrix are orthogonal to each of its rows.
    """
    normals = vectors(data, "normals", len(outputs[0]))
    matrix, scale = vectors(data, "matrix", len(normals)), field(data, "scale", str)
    confirm(0 < len(matrix) == len(normals) - 1, "the cofactors need one more column than rows")
    still = all(is_zero(dot(c, v)) for c in normals for v in classes)
    confirm(still, "a normal is not orthogonal to the classes")
    shares = vectors(data, "shares", len(matrix))
    confirm(len(shares) == len(outputs), "each observation needs its shares")
    products = matrix_product(outputs, list(zip(*normals, strict=True)))
    spanned = all(map(same_values, products, matrix_product(shares, matrix)))
    confirm(spanned, "an observation is not spanned by the rows of the cofactors")
    minors = [
        (-1) ** j * det(*(x for row in matrix for x in row[:j] + row[j + 1 :]))
        for j in range(len(normals))
    ]
    factor = number(scale, '"scale"')
    return tuple(factor * dot(minors, column) for column in zip(*normals, strict=True))


def _upper_bound_by_ideals(mu: Representation, observed: Observed, certificate: Json) -> int:
    """Each vector c is orthogonal to V if c·(1, g(u)) is 0 at each point, and stays so."""
    complement, ideals = (
        vectors(certificate, "complement", len(mu.w)),
        field(certificate, "ideals", list),
    )
    _confirm_independent(complement)
    zero = all(is_zero(dot(c, _outputs(mu, x))) for c in complement for x, _ in observed)
    confirm(zero, "a vector of the complement is not orthogonal to V")
    claims = [(c, x) for c in complement for x, moves in observed if moves]
    confirm(len(ideals) == len(claims), "each vector needs an ideal for each trajectory")
    # The inputs u = (x, h_A(x)) are a network. Put before them a unit whose G is c·(1, g(u)).
    lift = [(ZERO,) * mu.n, *(a[1:] for a in mu.arguments)]
    L = [[ZERO, *row, *(ZERO,) * mu.r] for row in matrix_product(lift, mu.linear)]
    below = matrix_product(lift[1:], mu.rows)
    for (c, x), ideal in zip(claims, ideals, strict=True):
        W = [[bias, ZERO, *weights] for bias, *weights in (c, *below)]
        h = [dot(a, (ONE, *x)) for a in mu.arguments]
        check_ideal(Pair(W, h=h, L=L, activation=mu.activation), ideal)
    return len(mu.w) - len(complement)


def _confirm_independent(rows: Sequence[Vector]) -> None:
    """Each row must have a nonzero entry where all the later ones have 0."""
    used: set[int] = set()
    for row in reversed(rows):
        fresh = [x for j, x in enumerate(row) if x and j not in used]
        confirm(not all(map(is_zero, fresh)), "the vectors are not shown to be independent")
        used.update(j for j, x in enumerate(row) if x)


def _check_twin(
    mu: Representation, twin: Representation, changes: Rows, everywhere: Sequence[Vector]
) -> None:
    """``changes`` are confirmed to be orthogonal to V."""
    alike = (twin.n, twin.r, twin.activation, twin.states) == (mu.n, mu.r, mu.activation, mu.states)
    fixed = [[x for row in (*m.linear, *m.a, *m.rows[1:]) for x in row] for m in (mu, twin)]
    confirm(alike and same_values(*fixed), "the twin differs outside the first row of Wv")
    change = [x - y for x, y in zip(twin.rows[0], mu.rows[0], strict=True)]
    listed = any(same_values(change, c) for c in reversed(changes))
    confirm(listed, "the twin does not differ by a vector of the complement")
    confirm(not all(is_zero(dot(change, v)) for v in everywhere), "the twin is equivalent")
