"""Functions of scalars, substitution and derivatives.

Each function refuses an argument outside its domain. If the argument has parameters, it adds the
condition under which it is defined to ``domain`` instead, when the caller passes a list.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from flint import fmpq_mat, fmpz, fmpz_poly
from gmpy2 import iroot, mpq, mpz

from ..runtime.errors import BadInput, TooLarge
from .balls import precision, real_roots, rising, to_fmpq
from .conditions import Condition, Relation
from .decide import is_zero, sign, vanishes
from .fold import Fold
from .limits import MAX_BITS, MAX_DEGREE, MAX_EXPONENT, MAX_ROOT_SIZE, QUICK_BITS
from .opaque import Opaque
from .real import (
    FACTORED_BELOW,
    HALF,
    ONE,
    UNIT,
    ZERO,
    Atom,
    Monomial,
    Polynomial,
    Real,
    Scalar,
    all_atoms,
    from_polynomial,
    parameters,
    parts,
    total,
)
from .writing import brief

Domain: TypeAlias = list[Condition] | None
PI = Atom("pi").real()
_MOST_COEFFICIENTS = 100
"""Of the polynomial in ``root``, which FLINT must factor without interruption."""
_TRIAL_BITS, _MOST_FACTORED_BITS = 15, 2000
"""Prime factors up to the first length are sought in numbers up to the second, for speed."""


def require(x: Scalar, relation: Relation, fault: str, domain: Domain = None) -> None:
    """Refuse x unless ``x relation 0``; with parameters, note that condition in ``domain``."""
    condition = Condition(x, relation)
    if parameters(x) and not vanishes(x):
        if domain is not None:
            domain.append(condition)
    elif not condition.holds():
        value = brief(x) + (", which is 0" if isinstance(x, Real) and vanishes(x) else "")
        raise BadInput(fault.format(value))


def inverse(x: Scalar, domain: Domain = None) -> Scalar:
    require(x, "!=", "division by zero: the divisor is {}; correct it", domain)
    return ONE / x


def power(x: Scalar, exponent: Scalar, domain: Domain = None) -> Scalar:
    """x^exponent. A fractional power needs x >= 0, and an irrational one x > 0.

    An exponent whose denominator is above ``MAX_DEGREE`` is treated as an irrational one.
    """
    if isinstance(exponent, Real) or (exponent.denominator > MAX_DEGREE and x):
        return exp(exponent * log(x, domain), domain)
    if exponent < 0:
        x, exponent = inverse(x, domain), -exponent
    if exponent.denominator > 1:
        x = _radical(x, int(exponent.denominator), domain)
    return _whole_power(x, int(exponent.numerator))


def _whole_power(x: Scalar, exponent: int) -> Scalar:
    if exponent == 1:
        return x
    if _is_too_long(x, exponent):
        raise TooLarge(f"this power has more than {MAX_EXPONENT:,} digits, which is the limit")
    return x ** (2 - exponent % 2 if exponent and x in (-1, 0, 1) else exponent)


def _is_too_long(x: Scalar, exponent: int) -> bool:
    coefficients = [c for p in parts(x) for c in p.values()]
    bits: int = max(max(abs(c.numerator), c.denominator).bit_length() - 1 for c in coefficients)
    return bits * abs(exponent) > MAX_EXPONENT * math.log2(10)


def sqrt(x: Scalar, domain: Domain = None) -> Scalar:
    return _radical(x, 2, domain)


def exp(x: Scalar, domain: Domain = None) -> Scalar:
    """e^x, with exp(q + k log s) written s^k exp(q) for rational k."""
    logs = _logarithms(x)
    rest = x - total(k * atom.real() for atom, k in logs)
    start = ONE if vanishes(rest) else Atom("exp", rest).real()
    return math.prod((power(atom.arg, k, domain) for atom, k in logs), start=start)


def log(x: Scalar, domain: Domain = None) -> Scalar:
    """The natural logarithm, split over the primes and other factors known to be positive."""
    require(x, ">", "log needs a positive argument, not {}", domain)
    if not isinstance(x, Real):
        return total(k * Atom("log", mpq(p)).real() for p, k in _factors(x))
    if (split := _positive_factors(x)) is not None:
        c, monomial = split
        return log(c) + total(
            e * (atom.arg if atom.kind == "exp" else log(atom.arg) / atom.data)
            for atom, e in monomial
        )
    return ZERO if vanishes(x - 1) else Atom("log", x).real()


def tanh(x: Scalar, domain: Domain = None) -> Scalar:
    if vanishes(x):
        return ZERO
    if _logarithms(2 * x):
        square = exp(2 * x, domain)
        return (square - 1) / (square + 1)
    return -Atom("tanh", -x).real() if _leads_with_minus(x) else Atom("tanh", x).real()


def opaque(g: Opaque, x: Scalar) -> Scalar:
    """g(x) as an atom. If g has a rule for g(-u), then g(x) and g(-x) share that atom."""
    if g.reflection is not None:
        if vanishes(x):
            return g.reflection * HALF
        if _leads_with_minus(x):
            return g.reflection - Atom("opaque", -x, g).real()
    return Atom("opaque", x, g).real()


def _leads_with_minus(x: Scalar) -> bool:
    """True of exactly one of x and -x, for x other than 0."""
    num = parts(x)[0]
    return bool(num[max(num)] < 0)


def sigmoid(x: Scalar, domain: Domain = None) -> Scalar:
    """The logistic function, (1 + tanh(x/2))/2."""
    return (1 + tanh(x * HALF, domain)) * HALF


def atanh(x: Scalar, domain: Domain = None) -> Scalar:
    require(1 - x * x, ">", f"atanh needs an argument between -1 and 1, not {brief(x)}", domain)
    if isinstance(x, Real) and x.den == UNIT and len(x.num) == 1:
        [(monomial, c)] = x.num.items()
        if abs(c) == 1 and [(atom.kind, e) for atom, e in monomial] == [("tanh", 1)]:
            return c * monomial[0][0].arg
    return log((1 + x) / (1 - x)) * HALF


def root(index: mpq, *coefficients: mpq) -> Scalar:
    """The index-th distinct real root, counted from the least, leading coefficient first.

    >>> brief(root(2, mpq(1), mpq(0), mpq(-8)))
    '2*sqrt(2)'
    """
    if any(isinstance(c, Real) for c in (index, *coefficients)) or not any(coefficients):
        raise BadInput("root(k, c_d, ..., c_0) needs a whole k and a rational polynomial")
    if len(coefficients) > _MOST_COEFFICIENTS:
        raise TooLarge(f"root takes at most {_MOST_COEFFICIENTS} coefficients")
    scale = math.lcm(*(int(c.denominator) for c in coefficients))
    whole = tuple(int(c * scale) for c in reversed(coefficients))
    if (len(whole) - 1) ** 2 * max(c.bit_length() for c in whole) > MAX_ROOT_SIZE:
        raise TooLarge("the coefficients of this polynomial are past the limit for its degree")
    pieces = [f for f, _ in fmpz_poly([*whole]).factor()[1]]
    factors = [tuple(mpz(int(c)) for c in f.coeffs()) for f in pieces]
    # FLINT keeps the balls apart only among roots of the same multiplicity.
    whole = tuple(map(int, math.prod(pieces, start=fmpz_poly([1])).coeffs()))
    count = len(real_roots(whole, QUICK_BITS))
    if index not in range(1, count + 1):
        raise BadInput(f"root({brief(index)}, ...) does not exist: there are {count} real roots")
    for bits in rising(MAX_BITS):
        with precision(bits):
            wanted = real_roots(whole, bits)[int(index) - 1]
            near = [
                (k, factor)
                for factor in factors
                for k, ball in enumerate(real_roots(factor, bits), 1)
                if ball.overlaps(wanted)
            ]
        if len(near) == 1:
            return _irreducible_root(*near[0])
    raise TooLarge("the roots of this polynomial are too close to tell apart")


def det(*entries: Scalar) -> Scalar:
    """The determinant of k² numbers, row by row. It stays one atom, as it may have k! terms.

    >>> brief(det(tanh(ONE), ONE, HALF, PI)), sign(det(tanh(ONE), ONE, HALF, PI))
    ('det(tanh(1), 1, 1/2, pi)', 1)
    """
    k = math.isqrt(len(entries))
    if k * k != len(entries) or any(map(parameters, entries)):
        raise BadInput("det takes the entries of a square matrix, row by row, without parameters")
    if Real not in map(type, entries):
        return mpq(str(fmpq_mat(k, k, list(map(to_fmpq, entries))).det()))
    return Atom("det", data=tuple(entries[i : i + k] for i in range(0, k * k, k))).real()


FUNCTIONS = {f.__name__: f for f in (sqrt, exp, log, tanh, sigmoid, atanh)}


def substitute(x: Scalar, values: Mapping[str, Scalar], domain: Domain = None) -> Scalar:
    """x with all these parameters replaced at once; ``BadInput`` where x is undefined."""

    def of_atom(atom: Atom, fold: Fold[Scalar]) -> Scalar:
        if atom.parameters.isdisjoint(values):
            return atom.real()
        match atom.kind:
            case "parameter":
                return values[atom.data]
            case "radical":
                return _radical(fold(atom.arg), atom.data, domain)
            case "exp" | "log" | "tanh":
                return FUNCTIONS[atom.kind](fold(atom.arg), domain)
            case "opaque":
                return atom.data.exact(fold(atom.arg))
        raise atom.unexpected("substitution")

    return Fold(mpq, of_atom, _whole_power, total, lambda a, b: a * inverse(b, domain))(x)


def derivative(x: Scalar, name: str) -> Scalar:
    """∂x/∂name, valid where every radical in x has a positive argument."""
    if name not in parameters(x):
        return ZERO
    top, bottom = (_polynomial_derivative(p, name) for p in parts(x))
    return top if x.den == UNIT else (top - x * bottom) / from_polynomial(x.den)


def domain_of(x: Scalar) -> list[Condition]:
    """The conditions on its parameters under which x, in its present form, is defined."""
    inner = [atom for atom in sorted(all_atoms(x)) if atom.parameters]
    dens = (from_polynomial(parts(y)[1]) for y in (x, *(atom.arg for atom in inner)))
    return [
        *(Condition(den, "!=") for den in dens if parameters(den)),
        *(Condition(atom.arg, ">") for atom in inner if atom.kind == "log"),
        *(Condition(atom.arg, ">=") for atom in inner if atom.kind == "radical"),
    ]


def _polynomial_derivative(p: Polynomial, name: str) -> Scalar:
    return total(
        from_polynomial({_lowered(monomial, atom): c * e}) * _atom_derivative(atom, name)
        for monomial, c in p.items()
        for atom, e in monomial
        if name in atom.parameters
    )


def _lowered(monomial: Monomial, atom: Atom) -> Monomial:
    return tuple((a, e - (a is atom)) for a, e in monomial if a is not atom or e > 1)


def _atom_derivative(atom: Atom, name: str) -> Scalar:
    y, inner = atom.real(), derivative(atom.arg, name)
    match atom.kind:
        case "parameter":
            return ONE
        case "tanh":
            return (1 - y * y) * inner
        case "exp":
            return y * inner
        case "log":
            return inner / atom.arg
        case "radical":
            return y * inner / (atom.arg * atom.data)
        case "opaque":
            return atom.data.exact_slope(atom.arg) * inner
    raise atom.unexpected("differentiation")


def _logarithms(x: Scalar) -> list[tuple[Atom, mpq]]:
    """The terms k·log s of x, with k rational and s^k within the limits."""
    num, den = parts(x)
    singles = ((*m[0], c) for m, c in num.items() if len(m) == 1 and den == UNIT)
    return [
        (atom, k)
        for atom, e, k in singles
        if (atom.kind, e) == ("log", 1)
        and k.denominator <= MAX_DEGREE
        and not _is_too_long(atom.arg, int(k.numerator))
        and (abs(k.numerator) <= MAX_DEGREE or not isinstance(atom.arg, Real))
    ]


def _factors(x: mpq) -> Iterable[tuple[int, int]]:
    """(p, k) with x = Π p^k, for x > 0. Each p is prime, or at least ``FACTORED_BELOW``."""
    for n, side in ((int(x.numerator), 1), (int(x.denominator), -1)):
        is_short = n.bit_length() < _MOST_FACTORED_BITS
        pieces = fmpz(n).factor_smooth(_TRIAL_BITS, proved=0) if is_short else [(fmpz(n), 1)]
        for piece, k in pieces:
            for p, j in piece.factor() if piece < FACTORED_BELOW else [(piece, 1)]:
                yield int(p), side * int(k * j)


def _positive_factors(x: Real) -> tuple[mpq, Monomial] | None:
    """x as a positive rational times exps and radicals of rationals, if it is one."""
    if x.den != UNIT or len(x.num) != 1:
        return None
    [(monomial, c)] = x.num.items()
    positive = c > 0 and all(
        atom.kind == "exp" or (atom.kind == "radical" and not isinstance(atom.arg, Real))
        for atom, _ in monomial
    )
    return (c, monomial) if positive else None


def _radical(x: Scalar, degree: int, domain: Domain) -> Scalar:
    require(x, ">=", "a root of the negative number {} is not real; correct its sign", domain)
    if vanishes(x):
        return ZERO
    if not isinstance(x, Real):
        return _rational_radical(x, degree)
    if (split := _positive_factors(x)) is not None:
        c, monomial = split
        roots = (
            exp(a.arg * mpq(e, degree))
            if a.kind == "exp"
            else power(a.arg, mpq(e, a.data * degree))
            for a, e in monomial
        )
        return math.prod(roots, start=_radical(c, degree, None))
    if x.den != UNIT and not parameters(x) and not is_zero(x):
        side = sign(from_polynomial(x.den))
        top, bottom = (_radical(side * from_polynomial(p), degree, None) for p in parts(x))
        return top / bottom
    return Atom("radical", x, degree).real()


@functools.lru_cache(maxsize=256)  # a matrix tends to repeat a few, such as sqrt(2)
def _rational_radical(x: mpq, degree: int) -> Scalar:
    return math.prod((_integer_power(p, mpq(k, degree)) for p, k in _factors(x)), start=ONE)


def _integer_power(p: int, exponent: mpq) -> Scalar:
    whole, part = divmod(exponent, 1)
    exact, is_exact = iroot(p, part.denominator)
    base = mpq(exact) if is_exact else Atom("radical", mpq(p), int(part.denominator)).real()
    return mpq(p) ** whole * base ** int(part.numerator)


def _irreducible_root(index: int, coefficients: tuple[mpz, ...]) -> Scalar:
    if len(coefficients) == 2:
        return mpq(-coefficients[0], coefficients[1])
    if len(coefficients) == 3:
        c, b, a = map(mpq, coefficients)
        return -b / (2 * a) + (2 * index - 3) * sqrt(b * b - 4 * a * c) / abs(2 * a)
    return Atom("root", data=(index, coefficients)).real()
