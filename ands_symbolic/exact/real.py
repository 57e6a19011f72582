"""Exact scalars, and their arithmetic.

A ``Scalar`` is a ``gmpy2.mpq`` or a ``Real``: a quotient of polynomials, with rational
coefficients, in *atoms* such as a parameter, sqrt(2) or tanh(1). Arithmetic cancels what it can
and returns an ``mpq`` when no atom is left.

``==`` and ``hash`` compare the *form*: equal forms have equal values, but a ``Real`` may be a
hidden 0. Ask ``exact.decide`` about values, and do so before dividing by a ``Real``.
"""

from __future__ import annotations

import itertools
import threading
from collections.abc import Iterable
from typing import Any, ClassVar, Literal, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq, fmpq_mpoly_ctx
from gmpy2 import mpq, mpz

from ..runtime.budget import spend
from ..runtime.errors import BadInput, TooLarge, Undecided
from .limits import MAX_ATOM_LENGTH, MAX_DEGREE, MAX_NESTING, MAX_PRODUCT
from .pacing import paced
from .sparse import Sparse

Scalar: TypeAlias = "mpq | Real"
Monomial: TypeAlias = "tuple[tuple[Atom, int], ...]"
Polynomial: TypeAlias = "dict[Monomial, mpq]"
AtomKind: TypeAlias = Literal[
    "parameter", "pi", "radical", "root", "det", "exp", "log", "tanh", "tail", "opaque"
]

ZERO, ONE, HALF = mpq(0), mpq(1), mpq(1, 2)
UNIT: Polynomial = {(): ONE}
FACTORED_BELOW = 1 << 64
"""An integer below this, under a radical or a logarithm, is a prime."""
_RATIONALS = (mpq, int, mpz)
MOST_FACTORED_DEGREE = 100
"""Above this, FLINT could take hours to factor, and it cannot be interrupted."""
_MOST_CONJUGATED = 4
"""Square roots to clear from one denominator. Each doubles the number of terms."""
_COST_OF_A_PAIR = 100
"""Multiplying two monomials takes about as long as looking at this many entries."""


_MAKING = threading.Lock()
"""Atoms are compared by identity, so two threads must not each register one for the same key."""


class Atom:
    """A number or parameter that arithmetic treats as a variable. Equal forms are one object.

    ========================  ===================  ==========================================
    kind                      data                 value
    ========================  ===================  ==========================================
    parameter                 its name             any real
    pi
    radical                   the degree d         arg^(1/d), with arg >= 0
    root                      (k, coefficients)    k-th real root of an irreducible polynomial
    det                       rows of numbers      their determinant, which is never expanded
    exp, log, tanh                                 that function of arg
    tail                                           1 - tanh(arg), kept apart for its accuracy
    opaque                    an ``Opaque`` g      g(arg)
    ========================  ===================  ==========================================
    """

    __slots__ = (
        "__weakref__",
        "algebraic",
        "arg",
        "data",
        "depth",
        "key",
        "kind",
        "parameters",
        "rule",
    )
    _made: ClassVar[WeakValueDictionary[str, Atom]] = WeakValueDictionary()
    kind: AtomKind
    arg: Scalar
    data: Any
    key: str
    depth: int
    parameters: frozenset[str]
    algebraic: bool
    rule: tuple[int, Polynomial] | None
    """(d, p) where atom^d = p."""

    def __new__(cls, kind: AtomKind, arg: Scalar = ZERO, data: Any = None) -> Atom:
        key = f"{kind}({data};{_key(arg)})"
        if (known := cls._made.get(key)) is not None:
            return known
        self = super().__new__(cls)
        self.kind, self.arg, self.data, self.key = kind, arg, data, key
        inner = {a for row in data for x in row for a in atoms(x)} if kind == "det" else atoms(arg)
        self.depth = 1 + max((atom.depth for atom in inner), default=0)
        if len(key) > MAX_ATOM_LENGTH or self.depth > MAX_NESTING:
            raise TooLarge(f"the argument of {kind} is too long or too deeply nested")
        self.parameters = frozenset([data]) if kind == "parameter" else parameters(arg)
        self.algebraic = kind in ("radical", "root") and all(atom.algebraic for atom in inner)
        self.rule = None
        if kind == "radical" and parts(arg)[1] == UNIT:
            self.rule = (data, parts(arg)[0])
        elif kind == "root":
            *lower, leading = data[1]
            rest: Polynomial = {
                ((self, e),) if e else (): mpq(-c, leading) for e, c in enumerate(lower) if c
            }
            self.rule = (len(lower), rest)
        with _MAKING:
            return cls._made.setdefault(key, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.kind, self.arg, self.data)

    def __lt__(self, other: Atom) -> bool:
        return self.key < other.key

    def unexpected(self, purpose: str) -> Undecided:
        """What a walk raises at a kind of atom for which it has no rule."""
        return Undecided(f"{purpose} has no rule for a number of the kind {self.kind}")

    def real(self) -> Real:
        return Real({((self, 1),): ONE}, UNIT)


class Real:
    """A scalar that is not written as a rational. Make one with ``exact.reading.scalar``."""

    __slots__ = ("_hash", "den", "num")

    def __init__(self, num: Polynomial, den: Polynomial) -> None:
        self.num, self.den = num, den
        self._hash: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Real, (self.num, self.den)

    def __repr__(self) -> str:
        return f"Real({_key(self)})"

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = sum(map(hash, self.num.items()))
            if self.den != UNIT:
                self._hash += hash(frozenset(self.den.items()))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and self.num == other.num and self.den == other.den

    def __bool__(self) -> bool:
        """True, since the form is not 0. The *value* may be: see ``exact.decide.is_zero``."""
        return True

    def __neg__(self) -> Real:
        num = {}
        for m, c in self.num.items():
            num[m] = -c
        return Real(num, self.den)

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, (Real, *_RATIONALS)):
            return NotImplemented
        num, den = parts(other)
        if den == self.den:
            return quotient(_sum([self.num, num]), den)
        crossed = [product(self.num, den), product(num, self.den)]
        return quotient(_sum(crossed), product(self.den, den))

    __radd__ = __add__

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, Real):
            return quotient(product(self.num, other.num), product(self.den, other.den))
        if not isinstance(other, _RATIONALS):
            return NotImplemented
        return Real(_scaled(self.num, other), self.den) if other else ZERO

    __rmul__ = __mul__

    def __truediv__(self, other: Scalar) -> Scalar:
        return self * (ONE / other)

    def __rtruediv__(self, other: Scalar) -> Scalar:
        return quotient(self.den, self.num) * other

    def __pow__(self, exponent: int) -> Scalar:
        if abs(exponent) > MAX_DEGREE:
            raise TooLarge(f"a power above {MAX_DEGREE:,} is past the limit")
        if exponent < 0:
            return (ONE / self) ** -exponent
        if exponent <= 1:
            return self if exponent else ONE
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half


def parts(x: Scalar) -> tuple[Polynomial, Polynomial]:
    """Numerator and denominator."""
    if isinstance(x, Real):
        return x.num, x.den
    return {(): mpq(x)} if x else {}, UNIT


def from_polynomial(p: Polynomial) -> Scalar:
    if not p:
        return ZERO
    return p[()] if len(p) == 1 and () in p else Real(p, UNIT)


def atoms(x: Scalar) -> set[Atom]:
    """The atoms of x, but not those inside their arguments."""
    if not isinstance(x, Real):
        return set()
    return {atom for p in (x.num, x.den) for monomial in p for atom, _ in monomial}


def all_atoms(x: Scalar) -> set[Atom]:
    """The atoms of x at any depth."""
    found: set[Atom] = set()
    new = atoms(x)
    while new:
        found |= new
        new = {inner for atom in new for inner in atoms(atom.arg)} - found
    return found


def parameters(x: Scalar) -> frozenset[str]:
    return frozenset().union(*(atom.parameters for atom in atoms(x)))


def parameters_in(values: Iterable[Scalar]) -> frozenset[str]:
    reals = [x for x in values if isinstance(x, Real)]
    monomials = set[Monomial]().union(*[x.num for x in reals], *[x.den for x in reals])
    return frozenset().union(*(atom.parameters for m in monomials for atom, _ in m))


def parameter(name: str) -> Real:
    return Atom("parameter", data=name).real()


def total(terms: Iterable[Scalar]) -> Scalar:
    """The sum, in time linear in the number of terms (``sum`` is quadratic on ``Real``)."""
    rational = ZERO
    by_denominator: dict[Scalar, list[Polynomial]] = {}
    for term in terms:
        if isinstance(term, Real):
            by_denominator.setdefault(from_polynomial(term.den), []).append(term.num)
        else:
            rational += term
    for den, nums in by_denominator.items():
        rational += quotient(_sum(nums), parts(den)[0])
    return rational


def dot(xs: Iterable[Scalar], ys: Iterable[Scalar]) -> Scalar:
    if isinstance(xs, Sparse) and isinstance(ys, tuple | list) and len(xs) == len(ys):
        return total([x * ys[j] for j, x in zip(xs.places, xs.values, strict=True) if ys[j]])
    return total([x * y for x, y in zip(xs, ys, strict=True) if x and y])


def product(p: Polynomial, q: Polynomial) -> Polynomial:
    if p == UNIT or q == UNIT:
        return q if p == UNIT else p
    if len(p) * len(q) > MAX_PRODUCT:
        raise TooLarge(f"a product has more than {MAX_PRODUCT:,} terms, which is the limit")
    spend(len(p) * len(q))
    pairs = paced(itertools.product(p.items(), q.items()), cost=_COST_OF_A_PAIR)
    return _sum(_scaled(_times(m, k), c * d) for (m, c), (k, d) in pairs)


def quotient(num: Polynomial, den: Polynomial) -> Scalar:
    """num/den in lowest terms, for a denominator that the caller knows is not 0."""
    if den == UNIT or not num:
        return from_polynomial(num)
    for atom in sorted({atom for monomial in den for atom, _ in monomial}):
        if (factor := _clearing_factor(atom, den)) is not None:
            num, den = product(num, factor), product(den, factor)
    if not den:  # as with the divisors sqrt(a^2) - a and sqrt(a^2) + a
        raise BadInput("division by zero: for all values, one of the divisors is 0; correct it")
    if list(den) != [()] and list(num) != [()]:
        num, den = _cancelled(num, den)
    scale = ONE / den[max(den)]
    num, den = _scaled(num, scale), _scaled(den, scale)
    return from_polynomial(num) if den == UNIT else Real(num, den)


def factors(x: Real) -> list[Real]:
    """The distinct factors of x's numerator, each monic. At a high degree it is left whole."""
    pieces = [x.num]
    if 1 < max(sum(e for _, e in m) for m in x.num) <= MOST_FACTORED_DEGREE:
        variables = sorted({atom for m in x.num for atom, _ in m})
        pieces = [_from_flint(f, variables) for f, _ in _to_flint(x.num, variables).factor()[1]]
    return [Real(_scaled(p, 1 / p[max(p)]), UNIT) for p in pieces if list(p) != [()]]


def _key(x: Scalar) -> str:
    if not isinstance(x, Real):
        return str(x)
    return " / ".join(
        "+".join(str(p[m]) + "".join(f"*{a.key}^{e}" for a, e in m) for m in sorted(p))
        for p in (x.num, x.den)
    )


def _scaled(p: Polynomial, factor: mpq) -> Polynomial:
    return {m: c * factor for m, c in p.items()}


def _sum(ps: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for p in ps:
        for m, c in p.items():
            result[m] = result[m] + c if m in result else c
    return {m: c for m, c in result.items() if c}


def _times(m: Monomial, k: Monomial) -> Polynomial:
    """The product of two monomials: at most one exp in it, and each root below its degree."""
    if not m or not k:
        return {m or k: ONE}
    powers = dict(m)
    for atom, e in k:
        powers[atom] = powers.get(atom, 0) + e
        if powers[atom] > MAX_DEGREE * (2 if atom.rule else 1):
            raise TooLarge(f"a power above {MAX_DEGREE:,} is past the limit")
    if exps := [atom for atom in powers if atom.kind == "exp"]:
        spend(5 * len(exps))
        exponent = total(atom.arg * powers.pop(atom) for atom in exps)
        if exponent:
            powers[Atom("exp", exponent)] = 1
    if any(atom.kind == "radical" and atom.data > 2 for atom in powers):
        _join_radicals(powers)
    return _reduced(powers)


def _join_radicals(powers: dict[Atom, int]) -> None:
    """Write the radicals of each rational as one, in lowest terms: 2^(1/3)·2^(1/6) is sqrt(2)."""
    by_base: dict[mpq, list[Atom]] = {}
    for atom in powers:
        if atom.kind == "radical" and not isinstance(atom.arg, Real):
            by_base.setdefault(atom.arg, []).append(atom)
    for base, alike in by_base.items():
        exponent = sum(mpq(powers[atom], atom.data) for atom in alike)
        top, degree = map(int, exponent.as_integer_ratio())
        if degree <= MAX_DEGREE:
            powers.update(dict.fromkeys(alike, 0))
            powers[Atom("radical", base, degree)] = top  # of degree 1, its rule then removes it


def _reduced(powers: dict[Atom, int]) -> Polynomial:
    for atom, e in powers.items():
        if atom.rule and e >= atom.rule[0]:
            return product(_reduced(powers | {atom: e - atom.rule[0]}), atom.rule[1])
    return {_monomial(powers): ONE}


def _monomial(powers: dict[Atom, int]) -> Monomial:
    return tuple(sorted((atom, e) for atom, e in powers.items() if e))


def _clearing_factor(atom: Atom, den: Polynomial) -> Polynomial | None:
    """A nonzero factor that takes this atom out of a denominator, if there is a simple one."""
    if atom.kind not in ("exp", "radical"):
        return None
    powers = {m: dict(m).get(atom, 0) for m in den}
    if not any(powers.values()):
        return None
    if atom.kind == "exp" and len(den) == 1:
        return {((Atom("exp", -atom.arg), 1),): ONE}
    if atom.kind == "radical" and not isinstance(atom.arg, Real) and len(den) == 1:
        return {((atom, atom.data - max(powers.values())),): ONE}
    # Square roots of distinct primes are independent, so a conjugate is nonzero too.
    others = {other for m in den for other, _ in m}
    if len(others) <= _MOST_CONJUGATED and all(map(_is_root_of_prime, others)):
        return {m: -c if powers[m] else c for m, c in den.items()}
    return None


def _is_root_of_prime(atom: Atom) -> bool:
    is_square_root = atom.kind == "radical" and atom.data == 2
    return is_square_root and not isinstance(atom.arg, Real) and atom.arg < FACTORED_BELOW


def _cancelled(num: Polynomial, den: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Both without their common factor, the atoms taken as independent variables."""
    variables = sorted({atom for p in (num, den) for m in p for atom, _ in m})
    if len(variables) * (len(num) + len(den)) > MAX_PRODUCT:
        return num, den
    spend(len(num) + len(den))
    top, bottom = _to_flint(num, variables), _to_flint(den, variables)
    common = top.gcd(bottom)
    if common.is_constant():
        return num, den
    return _from_flint(top / common, variables), _from_flint(bottom / common, variables)


def _to_flint(p: Polynomial, variables: list[Atom]) -> Any:
    zeros = [0] * len(variables)
    return fmpq_mpoly_ctx.get(("v", len(variables)), "lex").from_dict(
        {
            tuple(map(dict(m).get, variables, zeros)): fmpq(*map(int, c.as_integer_ratio()))
            for m, c in p.items()
        }
    )


def _from_flint(p: Any, variables: list[Atom]) -> Polynomial:
    return {
        _monomial(dict(zip(variables, map(int, powers), strict=True))): mpq(int(c.p), int(c.q))
        for powers, c in p.terms()
    }
