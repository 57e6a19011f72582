"""The sign of a real algebraic number, by a root separation bound."""

from __future__ import annotations

import math

from ..runtime.errors import TooLarge, Undecided
from .balls import ball_sign, enclose, precision, rising, two_to
from .limits import MAX_BITS, MAX_HOPEFUL_BITS
from .real import UNIT, Atom, Real, Scalar, all_atoms, atoms, parts
from .writing import brief


def algebraic_sign(x: Real) -> int:
    """The sign of a polynomial in algebraic atoms.

    Let M·x be an algebraic integer of degree at most D, whose conjugates are at most M·U in size.
    If it is not 0 its norm is at least 1, so |x| >= (M·U)^-D.
    """
    degree = math.prod(map(_degree, all_atoms(x)))
    separation = degree * sum(_heights(x))
    for bits in rising(MAX_BITS):
        with precision(bits):
            ball = enclose(x)
            if found := ball_sign(ball):
                return found
            if separation < bits and abs(ball) < two_to(-separation):
                return 0
        if separation > MAX_BITS and bits > MAX_HOPEFUL_BITS:
            break
    raise TooLarge(f"cannot tell whether {brief(x)} is 0: its degree or height is too large")


def _degree(atom: Atom) -> int:
    if atom.kind not in ("radical", "root"):
        raise atom.unexpected("the separation bound")
    return int(atom.data) if atom.kind == "radical" else len(atom.data[1]) - 1


def _heights(x: Scalar) -> tuple[int, int]:
    """Upper bounds on log2 M and log2 U, with U >= 1, as ``algebraic_sign`` defines them."""
    num, den = parts(x)
    if den != UNIT:
        raise Undecided(f"cannot bound the height of {brief(x)}")
    of_atom = {}
    for atom in atoms(x):
        if atom.kind == "radical":
            multiple, size = _heights(atom.arg)
            of_atom[atom] = (multiple, -(-size // atom.data))
        else:  # a root, as ``_degree`` has seen; this is Cauchy's bound
            coefficients = atom.data[1]
            largest = max(map(abs, coefficients))
            of_atom[atom] = (coefficients[-1].bit_length(), largest.bit_length() + 1)
    multiple = math.lcm(*(int(c.denominator) for c in num.values())).bit_length() + sum(
        heights[0] * max(dict(monomial).get(atom, 0) for monomial in num)
        for atom, heights in of_atom.items()
    )
    largest_term = max(
        (
            int(abs(c) // 1 + 1).bit_length() + sum(of_atom[atom][1] * e for atom, e in monomial)
            for monomial, c in num.items()
        ),
        default=0,
    )
    return multiple, largest_term + len(num).bit_length()
