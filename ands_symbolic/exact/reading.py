"""The door: whatever users give as a number, a matrix or a condition becomes exact here."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain, starmap
from typing import Any

from gmpy2 import mpq, mpz

from ..runtime.budget import spend
from ..runtime.errors import BadInput, OutOfTime, OutsideFamily, Undecided, quoted
from . import functions, relations
from .ambiguity import refuse
from .conditions import Condition
from .coordinate_form import CoordinateForm, coordinate_form
from .limits import MAX_DIGITS, MAX_ENTRIES, MAX_NESTING, expansion_limit
from .opaque import OPAQUE
from .pacing import batches
from .plain import are_rationals, plain_number
from .real import ONE, ZERO, Real, Scalar, parameter
from .sums import short_sum
from .symbol_assumptions import sign_conditions
from .syntax import Node, parse
from .tensors import plain_array
from .tokens import checked_name
from .vectors import Matrix, Vector, from_entries

_RATIONAL_TYPES = {int, Fraction, mpq, mpz}
_STEPS_PER_TERM = 100
"""A long formula may take this many more steps to multiply out for each term that is written."""
_DOUBLE_BITS, _DOUBLE_EXPONENT = 53, 1021
"""The significand of a double, and the binary exponent up to which none is lost at either end."""
_MOST_BITS = math.ceil(MAX_DIGITS * math.log2(10))
_SAMPLED = 50
"""Entries of a batch that show whether its values repeat."""


@dataclass
class Reader:
    """Reads values, and remembers what they take for granted.

    ``domain`` collects the conditions under which everything read is defined: ``a/a`` is read as 1,
    with ``a != 0``. ``symbols`` collects the caller's own SymPy symbols, by name. ``names`` gives
    values to names that would otherwise be parameters. ``declared`` are names that the caller
    knows to be meant, and that therefore cannot be prose or units. ``typed`` collects the other
    parameters that came as text, where a name may be a mistake.
    """

    names: dict[str, Scalar] = field(default_factory=dict)
    domain: list[Condition] = field(default_factory=list)
    symbols: dict[str, Any] = field(default_factory=dict)
    declared: Collection[str] = ()
    typed: set[str] = field(default_factory=set)

    def __contains__(self, name: object) -> bool:
        """Whether the name has a value or is declared."""
        return name in self.names or name in self.declared

    def scalar(self, value: Any, place: str = "") -> Scalar:
        """One number. ``place`` starts the message if it is refused."""
        try:
            return self._convert(value)
        except (BadInput, Undecided) as error:
            raise at_fault(error, place) from None

    def vector(self, values: Any, place: str) -> Vector:
        return tuple(
            self.scalar(value, f"{place}, entry {j}")
            for j, value in enumerate(listed(values, place, "a list of numbers"), 1)
        )

    def matrix(self, rows: Any, place: str, *, any_size: bool = False) -> Matrix:
        """A list of rows of equal length, a SymPy matrix, an array, or a sparse matrix.

        ``any_size`` is for a caller that never writes out the zeros of a sparse one.
        """
        if (form := coordinate_form(rows, place)) is not None:
            if not any_size and form.height * form.width > MAX_ENTRIES:
                raise BadInput(f"{place} has more than {MAX_ENTRIES:,} entries, which is the limit")
            return self._sparse(form, place)
        rows = plain_array(rows, place)
        is_array = hasattr(rows, "dtype") and hasattr(rows, "tolist")
        if is_array and getattr(rows, "ndim", None) == 2:  # too large, perhaps, to list at once
            return self._rows(
                (rows[i : i + 1].tolist()[0] for i in range(len(rows))), rows.shape[1], place, True
            )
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
        return self._rows(rows, len(rows[0]) if rows else 0, place, is_array)

    def _sparse(self, form: CoordinateForm, place: str) -> Matrix:
        is_array, texts = hasattr(form.values, "dtype"), dict[str, Scalar]()
        values: list[Scalar] = []

        def where(k: int) -> str:
            return f"{place}, at [{form.rows[len(values) + k]}, {form.columns[len(values) + k]}]"

        for flat in batches(form.values.tolist() if is_array else form.values):
            values += self._entries(flat, texts, where, is_array)
        rows: list[list[tuple[int, Scalar]]] = [[] for _ in range(form.height)]
        for i, j, x in zip(form.rows, form.columns, values, strict=True):
            rows[i].append((j, x))
        return from_entries(rows, form.width)

    def _rows(
        self, rows: Iterable[Sequence[Any]], width: int, place: str, is_array: bool
    ) -> Matrix:
        if not width:
            return tuple(() for _ in rows)
        read: list[Vector] = []
        texts: dict[str, Scalar] = {}

        def where(k: int) -> str:
            return f"{place}, row {len(read) + k // width + 1}, entry {k % width + 1}"

        for batch in batches(rows, cost=width):
            entries = self._entries(list(chain.from_iterable(batch)), texts, where, is_array)
            read += zip(*[entries] * width, strict=True)
        return tuple(read)

    def conditions(self, assume: Any) -> list[Condition]:
        """Text such as ``"0 < a <= 1, b != 0"``, SymPy relations, or a list of those."""
        if isinstance(assume, Condition):
            return [assume]
        if isinstance(assume, list | tuple):
            return [condition for item in assume for condition in self.conditions(item)]
        if getattr(assume, "is_Relational", False):
            return [
                relations.compared(self.scalar(assume.lhs), assume.rel_op, self.scalar(assume.rhs))
            ]
        if type(assume).__name__ == "And":
            return self.conditions(assume.args)
        if type(assume).__name__ == "BooleanTrue":  # what SymPy makes of a > 0 for a positive a
            return []
        if not isinstance(assume, str):
            raise BadInput(f'{quoted(assume)} is not a condition; write one like "a > 0"')
        found: list[Condition] = []
        for clause, pieces in relations.chains(assume):
            sides = [self.scalar(side, f"in {clause!r:.60}") for side in pieces[::2]]
            found += map(relations.compared, sides, pieces[1::2], sides[1:])
        return found

    def evaluate(self, node: Node) -> Scalar:
        """The value of a parsed expression. A fault is reported at its line and column."""
        if node.op == "number":
            return node.value
        if node.op == "name":
            if node.value not in self:
                self.typed.add(node.value)
            return self.names[node.value] if node.value in self.names else parameter(node.value)
        args = [self.evaluate(arg) for arg in node.args]
        try:
            return self.apply(node.op, args)
        except (BadInput, Undecided) as error:
            raise at_fault(error, node.place) from None

    def apply(self, op: str, args: Sequence[Scalar]) -> Scalar:
        """One operation of the syntax, on scalars."""
        if op in ("add", "mul", "pow") and not _is_multiple(op, args):
            sizes = [len(x.num) + len(x.den) for x in args if isinstance(x, Real)]
            if sizes:
                with expansion_limit(_STEPS_PER_TERM * sum(sizes)):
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
                result, *factors = args or [ONE]
                for factor in factors:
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
            case _ if op in OPAQUE:
                return OPAQUE[op].exact(args[0])
        raise OutsideFamily(f"{op} is not among the functions of exact numbers")

    def _entries(
        self, flat: list[Any], texts: dict[str, Scalar], where: Callable[[int], str], is_array: bool
    ) -> Iterator[Scalar]:
        """Entries of any kind. ``texts`` keeps the values of formulas, which tend to repeat."""
        if (plain := _plain_entries(flat, is_array)) is not None:
            return plain
        entries: list[Scalar] = []
        try:
            for value in flat:
                if isinstance(value, str):
                    if (known := texts.get(value)) is None:
                        known = texts[value] = self._from_text(value)
                    entries.append(known)
                elif is_array and type(value) is float:
                    entries.append(_binary(value))
                else:
                    entries.append(self._convert(value))
        except (BadInput, Undecided) as error:
            raise at_fault(error, where(len(entries))) from None
        return iter(entries)

    def _convert(self, value: Any) -> Scalar:
        if type(value) in _RATIONAL_TYPES:
            return mpq(value)
        if isinstance(value, str):
            return self._from_text(value)
        if isinstance(value, Real):
            self.domain += functions.domain_of(value)
            return value
        if type(value) is float or (isinstance(value, Decimal) and value.is_finite()):
            return self._convert(str(value))
        if hasattr(type(value), "free_symbols") and hasattr(value, "is_Atom"):
            return self._from_sympy(value, 0)
        if isinstance(value, numbers.Integral) and not isinstance(value, bool):
            return mpq(int(value))
        if hasattr(value, "_mpf_") or (isinstance(value, numbers.Real) and hasattr(value, "dtype")):
            return _binary(value)
        raise BadInput(f"{quoted(value)} is not a real number; give a number, or a formula as text")

    def _from_text(self, text: str) -> Scalar:
        if (plain := plain_number(text)) is not None:
            return plain
        if text in ("N/A", "n/a") and text[0] not in self:
            fault = f"{text} is no number; give a value, or put spaces in a quotient"
            refuse(BadInput(fault), text[0])
        return self.evaluate(parse(text, known=self))

    def _from_sympy(self, value: Any, depth: int) -> Scalar:
        if depth > 4 * MAX_NESTING:
            raise BadInput("this expression is nested too deeply")
        if value.is_Rational:
            return mpq(int(value.p), int(value.q))
        if value.is_Pow:
            base, exponent = value.args
            if base.is_Rational and exponent.is_Rational:
                return _rational_power(base.p, base.q, exponent.p, exponent.q)
        if value.is_Mul and len(factors := value.args) == 2 and factors[0].is_Rational:
            c, x = factors
            return _bounded(self._from_sympy(x, depth + 1) * mpq(c.p, c.q))
        spend()
        kind = type(value).__name__
        if value.is_Float:  # what a bare float or a decimal string became inside SymPy
            _, _, exponent, length = value._mpf_
            is_double = value._prec == _DOUBLE_BITS and abs(exponent + length) <= _DOUBLE_EXPONENT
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
        if op not in ("add", "mul", "pow", "exp", "log", "tanh", "atanh", *OPAQUE) or (
            op == "log" and len(value.args) > 1
        ):
            raise BadInput(
                f"SymPy's {kind} is not an exact real here; build numbers from rationals, symbols, "
                "roots, pi, exp, log, tanh, atanh and atan"
            )
        return self.apply(op, [self._from_sympy(arg, depth + 1) for arg in value.args])

    def _symbol(self, symbol: Any) -> Scalar:
        name = checked_name(symbol.name)
        if symbol.is_Dummy or symbol.is_real is False:
            raise BadInput(f"the symbol {name} is a Dummy or not real; use Symbol({name!r})")
        x = parameter(name)
        self.symbols.setdefault(name, symbol)
        self.domain += sign_conditions(symbol, x)
        return self.names.get(name, x)


def scalar(value: Any, place: str = "") -> Scalar:
    """One exact number, from text, a Python or NumPy number, or SymPy.

    A bare float is the decimal that it prints as; a NumPy or mpmath float is its binary value.

    >>> scalar(0.1), scalar("tanh(log(2))")
    (mpq(1,10), mpq(3,5))
    """
    return Reader().scalar(value, place)


def at_fault(error: BadInput | Undecided, place: str) -> Exception:
    """What to raise when reading fails at this place. All but a time limit is bad input."""
    if isinstance(error, OutOfTime):
        return error
    kind = OutsideFamily if isinstance(error, OutsideFamily) else BadInput
    return kind(f"{place}: {error}" if place else str(error))


def _plain_entries(flat: list[Any], is_array: bool) -> Iterator[Scalar] | None:
    """The entries, if all are rationals in one plain form. Those that repeat are one object."""
    types = set(map(type, flat))
    if types not in ({str}, {int}, {float}):
        return map(mpq, flat) if types <= _RATIONAL_TYPES else None
    sample = flat[:: 1 + len(flat) // _SAMPLED]
    repeats = 2 * len(set(sample)) < len(sample)
    given = list(set(flat)) if repeats else flat
    values: Iterator[Scalar]
    if types == {int} or (types == {str} and are_rationals(given)):
        values = map(mpq, given)
    elif types == {float} and is_array and all(map(math.isfinite, given)):
        values = starmap(mpq, map(float.as_integer_ratio, given))  # faster than mpq(float)
    else:
        return None
    if not repeats:
        return values
    return map({x: value or ZERO for x, value in zip(given, values, strict=True)}.__getitem__, flat)


def listed(values: Any, place: str, expected: str) -> Sequence[Any]:
    if isinstance(values, list | tuple):
        return values
    unordered = isinstance(values, str | bytes | Mapping | set | frozenset)
    if unordered or getattr(values, "ndim", 1) == 0 or not hasattr(values, "__getitem__"):
        raise BadInput(f"{place} must be {expected}, not {quoted(values)}")
    return list(values)


@functools.lru_cache(maxsize=256)  # a matrix tends to repeat a few, such as sqrt(2)
def _rational_power(p: int, q: int, top: int, bottom: int) -> Scalar:
    return functions.power(mpq(p, q), mpq(top, bottom))


def _binary(value: Any) -> Scalar:
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if mantissa or not exponent:
            return (-1) ** negative * mantissa * functions.power(mpq(2), mpq(exponent))
    elif math.isfinite(value):
        return mpq(*value.as_integer_ratio())
    raise BadInput(f"{value} is not a real number; give a finite value")


def _is_multiple(op: str, args: Sequence[Scalar]) -> bool:
    """Whether this is a rational times one scalar, in which nothing is multiplied out."""
    return op == "mul" and len(args) == 2 and not isinstance(args[0], Real)


def _bounded(x: Scalar) -> Scalar:
    """Definitions can square a number again and again, so each result is measured."""
    for c in (*x.num.values(), *x.den.values()) if isinstance(x, Real) else (x,):
        if max(c.numerator.bit_length(), c.denominator.bit_length()) > _MOST_BITS:
            raise BadInput(f"this value has more than {MAX_DIGITS:,} digits, which is the limit")
    return x
