"""The door: whatever users give as a number, a matrix or a condition becomes exact here."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain, pairwise, starmap
from typing import Any, TypeAlias

from gmpy2 import mpq, mpz

from ..runtime.errors import BadInput, Undecided, quoted
from . import functions
from .conditions import Condition
from .limits import MAX_DIGITS, MAX_NESTING, expansion_limit
from .real import ONE, Real, Scalar, parameter, parts
from .sums import short_sum
from .syntax import Node, checked_name, parse

Vector: TypeAlias = "tuple[Scalar, ...]"
Matrix: TypeAlias = "tuple[Vector, ...]"

_RATIONAL_TYPES = {int, Fraction, mpq, mpz}
_DIGITS = "[0-9]{1,9999}+"
_PLAIN = re.compile(rf"-?{_DIGITS}(?:/(?!0){_DIGITS}|\.{_DIGITS}(?:e-?[0-9]{{1,3}}+)?+)?+")
"""Text that GMP reads as the parser would, and many times faster."""
_PLAIN_LIST = re.compile(f"(?:{_PLAIN.pattern},)*+")
_RELATION = re.compile(r"(<=|>=|==|!=|[<>=≤≥≠])")


@dataclass
class Reader:
    """Reads values, and remembers what they take for granted.

    ``domain`` collects the conditions under which everything read is defined: ``a/a`` is read as 1,
    with ``a != 0``. ``symbols`` collects the caller's own SymPy symbols, by name. ``names`` gives
    values to names that would otherwise be parameters.
    """

    names: dict[str, Scalar] = field(default_factory=dict)
    domain: list[Condition] = field(default_factory=list)
    symbols: dict[str, Any] = field(default_factory=dict)

    def scalar(self, value: Any, place: str = "") -> Scalar:
        """One number. ``place`` starts the message if it is refused."""
        try:
            return self._convert(value)
        except (BadInput, Undecided) as error:
            raise BadInput(f"{place}: {error}" if place else str(error)) from None

    def vector(self, values: Any, place: str) -> Vector:
        return tuple(
            self.scalar(value, f"{place}, entry {j}")
            for j, value in enumerate(listed(values, place, "a list of numbers"), 1)
        )

    def matrix(self, rows: Any, place: str) -> Matrix:
        """A list of rows of equal length, a SymPy matrix, or a two-dimensional array."""
        is_array = hasattr(rows, "dtype") and hasattr(rows, "tolist")
        if hasattr(rows, "tolist"):
            rows = rows.tolist()
        rows = listed(rows, place, "a list of rows")
        if not set(map(type, rows)) <= {list, tuple}:
            rows = [listed(row, f"{place}, row {i}", "a list") for i, row in enumerate(rows, 1)]
        if len(set(map(len, rows))) > 1:
            i = next(i for i, row in enumerate(rows) if len(row) != len(rows[0]))
            raise BadInput(
                f"{place}: row {i + 1} has {len(rows[i])} entries but row 1 has {len(rows[0])}; "
                "give every row the same length"
            )
        if not rows or not rows[0]:
            return ((),) * len(rows)
        flat = list(chain.from_iterable(rows))
        types = set(map(type, flat))
        entries: Iterator[Scalar]
        if types <= _RATIONAL_TYPES or (types == {str} and _all_plain(flat)):
            entries = map(mpq, flat)
        elif is_array and types == {float} and all(map(math.isfinite, flat)):
            entries = starmap(mpq, map(float.as_integer_ratio, flat))  # faster than mpq(float)
        else:
            entries = iter(self._entries(flat, len(rows[0]), place, is_array))
        return tuple(zip(*[entries] * len(rows[0]), strict=True))

    def conditions(self, assume: Any) -> list[Condition]:
        """Text such as ``"0 < a <= 1, b != 0"``, SymPy relations, or a list of those."""
        if isinstance(assume, Condition):
            return [assume]
        if isinstance(assume, list | tuple):
            return [condition for item in assume for condition in self.conditions(item)]
        if getattr(assume, "is_Relational", False):
            return [_compared(self.scalar(assume.lhs), assume.rel_op, self.scalar(assume.rhs))]
        if type(assume).__name__ == "And":
            return self.conditions(assume.args)
        if type(assume).__name__ == "BooleanTrue":  # what SymPy makes of a > 0 for a positive a
            return []
        if not isinstance(assume, str):
            raise BadInput(f'{quoted(assume)} is not a condition; write one like "a > 0"')
        if word := re.search(r"(?i)\b(?:or|not)\b|[|∨]", assume):
            raise BadInput(
                f"{word.group()!r} cannot stand in an assumption; list conditions that all hold, "
                "and ask about each alternative in turn"
            )
        found = []
        for clause in _clauses(assume):
            pieces = _RELATION.split(clause)
            if len(pieces) == 1:
                raise BadInput(f'{clause!r:.60} compares nothing; write a condition like "a > 0"')
            sides = [self.scalar(side, f"in {clause!r:.60}") for side in pieces[::2]]
            for (left, right), relation in zip(pairwise(sides), pieces[1::2], strict=True):
                found.append(_compared(left, relation, right))
        return found

    def evaluate(self, node: Node) -> Scalar:
        """The value of a parsed expression. A fault is reported at its line and column."""
        if node.op == "number":
            return node.value
        if node.op == "name":
            return self.names[node.value] if node.value in self.names else parameter(node.value)
        args = [self.evaluate(arg) for arg in node.args]
        try:
            return self.apply(node.op, args)
        except (BadInput, Undecided) as error:
            raise node.error(str(error)) from None

    def apply(self, op: str, args: Sequence[Scalar]) -> Scalar:
        """One operation of the syntax, on scalars."""
        if op in ("add", "mul", "pow"):
            sizes = [len(x.num) + len(x.den) for x in args if isinstance(x, Real)]
            if sizes:
                with expansion_limit(100 * sum(sizes)):
                    return self._apply(op, args)
        return self._apply(op, args)

    def _apply(self, op: str, args: Sequence[Scalar]) -> Scalar:
        match op:
            case "pi":
                return functions.PI
            case "neg":
                return -args[0]
            case "add":
                return _bounded(short_sum(args))
            case "mul":
                result = ONE
                for factor in args:
                    result = _bounded(result * factor)
                return result
            case "inv":
                return functions.inverse(args[0], self.domain)
            case "pow":
                return functions.power(args[0], args[1], self.domain)
            case "root":
                return functions.root(*args)
            case "det":
                return functions.det(*args)
            case _ if op in functions.FUNCTIONS:
                return functions.FUNCTIONS[op](args[0], self.domain)
        raise BadInput(f"{op} is not among the functions of exact numbers")

    def _entries(self, flat: list[Any], width: int, place: str, is_array: bool) -> list[Scalar]:
        texts: dict[str, Scalar] = {}
        entries: list[Scalar] = []
        try:
            for value in flat:
                if isinstance(value, str):
                    if value not in texts:
                        texts[value] = self._convert(value)
                    entries.append(texts[value])
                elif is_array and type(value) is float:
                    entries.append(_binary(value))
                else:
                    entries.append(self._convert(value))
        except (BadInput, Undecided) as error:
            i, j = divmod(len(entries), width)
            raise BadInput(f"{place}, row {i + 1}, entry {j + 1}: {error}") from None
        return entries

    def _convert(self, value: Any) -> Scalar:
        if type(value) in _RATIONAL_TYPES:
            return mpq(value)
        if isinstance(value, str):
            return mpq(value) if _PLAIN.fullmatch(value) else self.evaluate(parse(value))
        if isinstance(value, Real):
            self.domain += functions.domain_of(value)
            return value
        if type(value) is float or (isinstance(value, Decimal) and value.is_finite()):
            return self._convert(str(value))
        if hasattr(value, "free_symbols") and hasattr(value, "is_Atom"):
            return self._from_sympy(value, 0)
        if isinstance(value, numbers.Integral) and not isinstance(value, bool):
            return mpq(int(value))
        if hasattr(value, "_mpf_") or (isinstance(value, numbers.Real) and hasattr(value, "dtype")):
            return _binary(value)
        raise BadInput(f"{quoted(value)} is not a real number; give a number, or a formula as text")

    def _from_sympy(self, value: Any, depth: int) -> Scalar:
        if depth > 4 * MAX_NESTING:
            raise BadInput("this expression is nested too deeply")
        kind = type(value).__name__
        if value.is_Rational:
            return mpq(int(value.p), int(value.q))
        if value.is_Float:  # what a bare float or a decimal string became inside SymPy
            is_double = value._prec == 53 and abs(value._mpf_[2] + value._mpf_[3]) <= 1021
            return self._convert(float(value) if is_double else str(value))
        if kind == "UnevaluatedExpr":
            return self._from_sympy(value.args[0], depth + 1)
        if value.is_Symbol:
            return self._symbol(value)
        if kind in ("Pi", "Exp1", "GoldenRatio"):
            return self._convert({"Pi": "pi", "Exp1": "exp(1)"}.get(kind, "(1 + sqrt(5))/2"))
        if kind == "ComplexRootOf" and value.is_real:
            coefficients = [mpq(int(c.p), int(c.q)) for c in value.poly.all_coeffs()]
            return functions.root(mpq(value.index + 1), *coefficients)
        if kind == "Determinant" and hasattr(value.arg, "tolist"):
            return functions.det(*(self._from_sympy(x, depth + 1) for x in value.arg))
        op = kind.lower()
        if op not in ("add", "mul", "pow", "exp", "log", "tanh", "atanh") or (
            op == "log" and len(value.args) > 1
        ):
            raise BadInput(
                f"SymPy's {kind} is not an exact real here; build numbers from rationals, symbols, "
                "roots, pi, exp, log, tanh and atanh"
            )
        return self.apply(op, [self._from_sympy(arg, depth + 1) for arg in value.args])

    def _symbol(self, symbol: Any) -> Scalar:
        name = checked_name(symbol.name)
        if symbol.is_Dummy or symbol.is_real is False:
            raise BadInput(f"the symbol {name} is a Dummy or not real; use Symbol({name!r})")
        x = parameter(name)
        self.symbols.setdefault(name, symbol)
        if symbol.is_nonnegative or symbol.is_nonpositive:
            strict = symbol.is_zero is False
            self.domain.append(
                Condition(x if symbol.is_nonnegative else -x, ">" if strict else ">=")
            )
        elif symbol.is_zero is False:
            self.domain.append(Condition(x, "!="))
        return self.names.get(name, x)


def scalar(value: Any, place: str = "") -> Scalar:
    """One exact number, from text, a Python or NumPy number, or SymPy.

    A bare float is the decimal that it prints as; a NumPy or mpmath float is its binary value.

    >>> scalar(0.1), scalar("tanh(log(2))")
    (mpq(1,10), mpq(3,5))
    """
    return Reader().scalar(value, place)


def split_commas(text: str) -> list[str]:
    """Split at the commas that are outside brackets. A trailing comma is dropped."""
    pieces: list[list[str]] = [[]]
    depth = 0
    for piece in re.split(r"([(),])", text):
        depth += (piece == "(") - (piece == ")")
        if piece == "," and not depth:
            pieces.append([])
        else:
            pieces[-1].append(piece)
    items = ["".join(piece).strip() for piece in pieces]
    return items[:-1] if len(items) > 1 and not items[-1] else items


def _all_plain(texts: list[str]) -> bool:
    joined = ",".join(texts) + ","
    return joined.count(",") == len(texts) and _PLAIN_LIST.fullmatch(joined) is not None


def _clauses(text: str) -> list[str]:
    return [clause for part in split_commas(text) for clause in re.split(r"(?i)\band\b|&+", part)]


def _compared(left: Scalar, relation: str, right: Scalar) -> Condition:
    if relation in ("<", "<=", "≤"):
        return Condition(right - left, ">" if relation == "<" else ">=")
    if relation in (">", ">=", "≥"):
        return Condition(left - right, ">" if relation == ">" else ">=")
    return Condition(left - right, "!=" if relation in ("!=", "≠") else "==")


def listed(values: Any, place: str, expected: str) -> Sequence[Any]:
    if isinstance(values, list | tuple):
        return values
    unordered = isinstance(values, str | bytes | Mapping | set | frozenset)
    if unordered or getattr(values, "ndim", 1) == 0 or not hasattr(values, "__getitem__"):
        raise BadInput(f"{place} must be {expected}, not {quoted(values)}")
    return list(values)


def _binary(value: Any) -> Scalar:
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if mantissa or not exponent:
            return (-1) ** negative * mantissa * functions.power(mpq(2), mpq(exponent))
    elif math.isfinite(value):
        return mpq(*value.as_integer_ratio())
    raise BadInput(f"{value} is not a real number; give a finite value")


def _bounded(x: Scalar) -> Scalar:
    """Definitions can square a number again and again, so each result is measured."""
    coefficients = [c for p in parts(x) for c in p.values()] if isinstance(x, Real) else [x]
    for c in coefficients:
        if max(c.numerator.bit_length(), c.denominator.bit_length()) > 3.33 * MAX_DIGITS:
            raise BadInput(f"this value has more than {MAX_DIGITS:,} digits, which is the limit")
    return x
