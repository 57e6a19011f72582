"""Scalars as text in the input syntax, which reads back as the same value."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterable
from typing import assert_never

from gmpy2 import mpq, mpz, remove

from .real import ONE, UNIT, Atom, Monomial, Polynomial, Real, Scalar, from_polynomial

_MOST_CLEARED = 100
"""The largest denominator that moves from the coefficients of a quotient to below its line."""


def text(x: Scalar) -> str:
    """x exactly: a fraction, or a decimal where that is shorter.

    >>> text(mpq(-1, 3)), text(mpq(121464, 100000)), text(mpq(75649, 10**15))
    ('-1/3', '1.21464', '7.5649e-11')
    >>> from ands_symbolic.exact.reading import scalar
    >>> text(scalar("a/2/b")), text(scalar("(2tau + 1)/tau")), text(scalar("1/(b + 1/2)"))
    ('a/(2*b)', '2 + 1/tau', '2/(2*b + 1)')
    """
    if not isinstance(x, Real):
        den = x.denominator
        return str(x) if den % 5 or den <= 10 else min(str(x), _decimal(x), key=len)
    if x.den == UNIT:
        return _polynomial(x.num)
    if whole := _whole_part(x):
        rest = Real({m: c for m, c in x.num.items() if m not in x.den}, x.den)
        return combination([(whole, ""), (rest, "")])
    return _quotient(x, "")


def brief(x: Scalar, width: int = 70) -> str:
    """``text``, with the middle of a long number left out. For messages."""
    full = text(x)
    return full if len(full) <= width else f"{full[: width // 2]} ... {full[-width // 3 :]}"


def combination(terms: Iterable[tuple[Scalar, str]]) -> str:
    """Σ c·name as text, without the terms whose c is 0. An empty name is the constant 1.

    >>> combination([(mpq(-1), "x"), (mpq(0), "y"), (mpq(2, 3), "tanh(y)"), (mpq(-5), "")])
    '-x + 2/3*tanh(y) - 5'
    """
    pieces = []
    for c, name in terms:
        if not c:
            continue
        written = _term(c, name)
        pieces += [" - ", written[1:]] if written[0] == "-" else [" + ", written]
    if not pieces:
        return "0"
    return ("-" if pieces[0] == " - " else "") + "".join(pieces[1:])


def _term(c: Scalar, name: str) -> str:
    if not name:
        return text(c)
    if isinstance(c, Real) and c.den != UNIT and not _whole_part(c):
        return _quotient(c, name)
    if isinstance(c, Real) and len(c.num) > 1:
        return f"({text(c)})*{name}"
    return name if c == 1 else f"-{name}" if c == -1 else f"{text(c)}*{name}"


def _whole_part(x: Real) -> mpq:
    """The 2 in (2*tau + 1)/tau, and 0 for a quotient of any other shape."""
    return x.num.get(next(iter(x.den)), 0) if (len(x.num), len(x.den)) == (2, 1) else 0


def _quotient(x: Real, name: str) -> str:
    """x·name with one line, such as -x1/tau."""
    scale = math.lcm(*(int(c.denominator) for p in (x.num, x.den) for c in p.values()))
    num, den = (
        {m: c * scale for m, c in p.items()} if scale <= _MOST_CLEARED else p
        for p in (x.num, x.den)
    )
    top, bottom = _term(from_polynomial(num), name), _polynomial(den)
    top = f"({top})" if not name and (len(num) > 1 or "/" in top) else top
    single = len(den) == 1 and len(next(iter(den))) == 1 and "*" not in bottom
    return f"{top}/{bottom}" if single else f"{top}/({bottom})"


def _decimal(x: mpq) -> str:
    if (places := _decimal_places(x.denominator)) is None:
        return str(x)
    digits = str(abs(x.numerator) * mpz(10) ** places // x.denominator)
    minus = "-" if x < 0 else ""
    if 4 < places - len(digits) < 10_000:
        return f"{minus}{digits[0]}.{digits[1:]}".rstrip(".") + f"e{len(digits) - 1 - places}"
    digits = digits.rjust(places + 1, "0")
    return f"{minus}{digits[:-places]}.{digits[-places:]}"


@functools.lru_cache(maxsize=256)
def _decimal_places(denominator: mpz) -> int | None:
    odd, twos = remove(denominator, 2)
    rest, fives = remove(odd, 5)
    return max(twos, fives) if rest == 1 else None


def _polynomial(p: Polynomial) -> str:
    if len(p) == 1:
        [(monomial, c)] = p.items()
        return _term(c, _monomial(monomial))
    order = sorted(p, key=lambda m: (-sum(e for _, e in m), [(atom, -e) for atom, e in m]))
    if len(order) == 2 and p[order[0]] < 0 < p[order[1]]:
        order.reverse()  # 1 - a, not -a + 1
    return combination((p[monomial], _monomial(monomial)) for monomial in order)


@functools.lru_cache(maxsize=256)  # a matrix tends to repeat a few, such as sqrt(2)
def _monomial(monomial: Monomial) -> str:
    square_roots = (a for a, e in monomial if (a.kind, a.data, e) == ("radical", 2, 1))
    surds = [a for a in square_roots if not isinstance(a.arg, Real)]
    factors = [f"sqrt({math.prod((a.arg for a in surds), start=ONE)})"] if surds else []
    return "*".join(factors + [_power(a, e) for a, e in monomial if a not in surds])


def _power(atom: Atom, exponent: int) -> str:
    arg = text(atom.arg)
    match atom.kind:
        case "radical" if atom.data != 2:
            base = arg if re.fullmatch(r"\w+", arg) else f"({arg})"
            return f"{base}^({exponent}/{atom.data})"
        case "radical":
            base = f"sqrt({arg})"
        case "parameter":
            base = atom.data
        case "pi":
            base = "pi"
        case "root":
            base = f"root({', '.join(map(str, (atom.data[0], *reversed(atom.data[1]))))})"
        case "det":
            base = f"det({', '.join(text(x) for row in atom.data for x in row)})"
        case "tail":
            base = f"(1 - tanh({arg}))"
        case "exp" | "log" | "tanh":
            base = f"{atom.kind}({arg})"
        case "opaque":
            base = f"{atom.data.function}({arg})"
        case _:
            assert_never(atom.kind)
    return base if exponent == 1 else f"{base}^{exponent}"
