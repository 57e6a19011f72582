"""Trees as linear combinations of 1, the states and the units. Other terms are refused."""

from __future__ import annotations

import functools
import operator
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpq

from ...exact import functions
from ...exact.conditions import Condition
from ...exact.plain import plain_number
from ...exact.reading import Reader, at_fault
from ...exact.real import HALF, ONE, ZERO, Real, Scalar, parameter, parameters
from ...exact.syntax import Node, parse
from ...exact.writing import brief
from ...model.activations import BY_FUNCTION
from ...model.system import TIME
from ...runtime.budget import spend
from ...runtime.errors import BadInput, OutsideFamily, Undecided
from ..assembly import Combination, Unit, summed
from .exponentials import LogisticUnit, Quotient, is_positive
from .names import time_error
from .plain import plain_terms
from .source import Side, Source

_FAMILY = "an A-NDS is a sum of constants, states, and an activation of affine functions"
_MOST_POWER = 8
"""Of a sum of exponentials. A spelling of tanh needs 1 or 2."""
_SPARE_TERMS, _TERMS_PER_CHARACTER = 1_000_000, 10
"""What writing out the definitions of a file may add, since each can double the one before."""


class _Unfinished(NamedTuple):
    """Exponentials that are no unit yet, and the first of them: it is refused if they stay so."""

    quotient: Quotient
    origin: Node


_Value: TypeAlias = "Combination | _Unfinished"


@dataclass
class _Spellings:
    """The units that have one argument by value. Most have one spelling, which needs no tree."""

    first: Node | str | None
    term: int
    by_shape: dict[Hashable, int] = field(default_factory=dict)


class Terms:
    """Evaluates the trees of one file, and collects its units."""

    def __init__(self, source: Source, length: int) -> None:
        self.source, self.reader = source, Reader(declared=source.known)
        self.n = len(source.states)
        self._states = {name: j for j, name in enumerate(source.states, 1)}
        self._values: dict[str, _Value] = {name: {j: ONE} for name, j in self._states.items()}
        self._terms = dict(self._states)
        """The names whose value is one term, with the coefficient 1."""
        self._units: dict[int, Unit] = {}
        self._named: dict[int, str] = {}
        self._spellings: dict[tuple[str, Hashable], _Spellings] = {}
        self._plain_units: dict[tuple[str, str], int] = {}
        self._needed_positive: dict[Scalar, Node] = {}
        self._allowance = _SPARE_TERMS + _TERMS_PER_CHARACTER * length
        for name in source.ordered:
            if name in source.definitions:
                self._define(name, self._of_side(source.definitions[name]))

    def of(self, node: Node) -> Combination:
        return _finished(self._value(node))

    def ordered_units(self) -> dict[int, Unit]:
        """Those with named arguments in the order of the definitions, then the rest as written."""
        rank = {name: k for k, name in enumerate(self.source.definitions)}
        named = sorted(self._named, key=lambda term: rank[self._named[term]])
        return {term: self._units[term] for term in named} | self._units

    def add(self, terms: list[Scalar]) -> Scalar:
        """A sum, within the limit on what users write."""
        return self.reader.apply("add", terms)

    def confirm_signs(self, assumptions: Collection[Condition]) -> None:
        """1/(1 + k*exp(x)) is a unit only for k > 0, which the file must then assume."""
        for x, node in self._needed_positive.items():
            if not is_positive(x, assumptions):
                raise OutsideFamily(
                    f"{node.place}: this is a unit only where {brief(x)} is positive; "
                    f"add: assume {brief(x)} > 0"
                )

    def _define(self, name: str, value: _Value) -> None:
        self._values[name] = value
        if isinstance(value, dict):
            if not _varies(value):
                self.reader.names[name] = value[0]
            if len(value) == 1 and ONE in value.values():
                [self._terms[name]] = value

    def _value(self, node: Node) -> _Value:
        match node.op:
            case "side":
                return self._of_side(node.value)
            case "number":
                return {0: node.value}
            case "name" if node.value in self._values:
                self._allowance -= len(self._values[node.value])
                if self._allowance < 0:
                    raise node.error("with its definitions written out, this file is too long")
                return self._values[node.value]
            case "name" if node.value == TIME and TIME not in self.source.declared:
                raise time_error(self.source)
            case "name":
                return {0: parameter(node.value)}
            case "inv" if (argument := _logistic_argument(node)) is not None:
                return self._value(node._replace(op="sigmoid", args=(argument,)))
        spend()
        args = [self._value(arg) for arg in node.args]
        combinations = [arg for arg in args if isinstance(arg, dict)]
        try:
            value = self._linear(node, combinations) if len(combinations) == len(args) else None
            value = self._exponential(node, args) if value is None else value
        except (BadInput, Undecided) as error:
            raise at_fault(error, node.place) from None
        if value is None:
            raise _outside(next((x.origin for x in args if isinstance(x, _Unfinished)), node))
        return value

    def _linear(self, node: Node, args: list[Combination]) -> _Value | None:
        """The node's value, if it is a constant, a unit, or linear in its arguments."""
        varying = list(filter(_varies, args))
        if not varying:
            return {0: self.reader.apply(node.op, [arg[0] for arg in args])}
        match node.op:
            case "add":
                return summed((term for arg in args for term in arg.items()), self.add)
            case "neg":
                return {term: -c for term, c in args[0].items()}
            case "mul" if len(varying) == 1:
                factors = [arg[0] for arg in args if arg is not varying[0]]
                factor = self.reader.apply("mul", factors) if factors[1:] else factors[0]
                return {
                    term: factor if c == 1 else self.reader.apply("mul", (factor, c))
                    for term, c in varying[0].items()
                }
            case function if function in BY_FUNCTION and max(args[0]) <= self.n:
                return {self._unit(function, args[0], node.args[0]): ONE}
            case "exp" if max(args[0]) <= self.n:
                return _Unfinished(Quotient.exponential(args[0]), node)
            case "pow" if varying[0] is args[1] and not varying[1:] and max(args[1]) <= self.n:
                rate = functions.log(args[0][0], self.reader.domain)
                exponent = {j: self.reader.apply("mul", (rate, c)) for j, c in args[1].items()}
                return _Unfinished(Quotient.exponential(exponent), node)
        return None

    def _exponential(self, node: Node, args: list[_Value]) -> _Value | None:
        """The value of arithmetic on exponentials, as a unit as soon as it is one."""
        origin = next((arg.origin for arg in args if isinstance(arg, _Unfinished)), None)
        quotients = [q for q in map(self._quotient, args) if q is not None]
        if origin is None or len(quotients) < len(args):
            return None
        match node.op:
            case "add":
                result = functools.reduce(operator.add, quotients)
            case "mul":
                result = functools.reduce(operator.mul, quotients)
            case "neg":
                result = quotients[0] * Quotient.constant(-ONE)
            case "inv":
                result = self._inverse(quotients[0], node)
            case "pow" if (k := _small_exponent(args[1])) is not None:
                base = quotients[0] if k > 0 else self._inverse(quotients[0], node)
                result = functools.reduce(operator.mul, [base] * abs(k))
            case _:
                return None
        if (found := result.logistic()) is None:
            return _Unfinished(result, origin)
        return self._combination(found, node)

    def _inverse(self, quotient: Quotient, node: Node) -> Quotient:
        return quotient.inverse(
            lambda x: self.reader.apply("inv", [x]), lambda x: self._need_positive(x, node)
        )

    def _need_positive(self, x: Scalar, node: Node) -> None:
        if not is_positive(x):
            if not parameters(x):
                raise OutsideFamily(
                    f"a divisor that is 0 at some states is outside the family: {_FAMILY}"
                )
            self._needed_positive.setdefault(x, node)

    def _quotient(self, value: _Value) -> Quotient | None:
        """The value in exponentials, unless it has a term that is linear in the states."""
        if isinstance(value, _Unfinished):
            return value.quotient
        result = Quotient.constant(value.get(0, ZERO))
        for term in filter(None, value):
            if term <= self.n or len(value) > _MOST_POWER:
                return None
            unit = self._units[term]
            if (form := BY_FUNCTION[unit.function].in_tanh) is None:
                return None
            # tanh(u) = 2/(1 + exp(-2u)) - 1
            rate, weight = -2 * form.steepness, 2 * form.height * value[term]
            falling = Quotient.exponential({j: rate * c for j, c in unit.argument.items()})
            divisor = falling + Quotient.constant(ONE)
            result += Quotient(Quotient.constant(weight).top, divisor.top)
            result += Quotient.constant(value[term] * (form.offset - form.height))
        return result

    def _combination(self, found: LogisticUnit, node: Node) -> Combination:
        """With tanh if the function is odd about its midpoint's level 0, else with sigmoid."""
        low, high, slopes, ratio = found
        if not slopes:
            return {0: low}
        self._need_positive(ratio, node)
        argument = {0: functions.log(ratio), **dict(sorted(slopes))}
        if not low + high:
            halved = {j: c * HALF for j, c in argument.items()}
            return {self._unit("tanh", halved, None): high}
        if not high:
            return {self._unit("sigmoid", {j: -c for j, c in argument.items()}, None): low}
        return {0: low, self._unit("sigmoid", argument, None): high - low}

    def _of_side(self, side: Side) -> _Value:
        spend()
        plain = self._plain(side.text)
        return self._value(self.source.tree(side)) if plain is None else plain

    def _plain(self, text: str) -> Combination | None:
        """The value of a plain sum of known names and units; None for any other text."""
        terms = []
        for sign, factor, function, argument, name, number, other in plain_terms(text):
            if function:
                term = self._plain_unit(function, argument)
            else:
                term = self._terms.get(name) if name else None if other else 0
            if term is None:
                return None
            written = factor or number
            if "(" not in written:
                c = mpq(written) if written else ONE
            elif "sqrt" in self.source.given or (c := _surd(written)) is None:
                return None
            terms.append((term, -c if sign == "-" else c))
        result = dict(terms)
        return result if len(result) == len(terms) else summed(terms, self.add)

    def _plain_unit(self, function: str, text: str) -> int | None:
        if (term := self._plain_units.get((function, text))) is None:
            if function not in BY_FUNCTION or function in self.source.given:
                return None
            argument = self._values.get(text) or self._plain(text)
            if not isinstance(argument, dict) or not 0 < max(argument) <= self.n:
                return None
            term = self._plain_units[function, text] = self._unit(function, argument, text)
        return term

    def _unit(self, function: str, argument: Combination, written: Node | str | None) -> int:
        """The term of g(argument). Arguments are one unit only if they are written alike.

        A unit that was recognised among exponentials has no ``written`` argument, only its value.
        """
        entries = frozenset(filter(operator.itemgetter(1), argument.items()))
        new = self.n + 1 + len(self._units)
        # A hash will do, since the shapes decide wherever two agree.
        key = function, entries if written is None else hash(entries)
        known = self._spellings.setdefault(key, _Spellings(written, new))
        term = known.term
        if term != new and written is not None and known.first is not None:
            if not known.by_shape:
                known.by_shape[self._shape(known.first)] = known.term
            term = known.by_shape.setdefault(self._shape(written), new)
        if term == new:
            name = _bare_name(written)
            is_state = [(j > 0, c) for j, c in entries] == [(True, 1)] if written is None else False
            self._units[new] = Unit(function, argument, is_state or name in self._states)
            if name in self.source.definitions:
                self._named[new] = name
        return term

    def _shape(self, written: Node | str) -> Hashable:
        node = parse(written, known=self.source.known) if isinstance(written, str) else written
        return tuple((x.op, x.value, len(x.args)) for x in node.walk())


def _surd(text: str) -> Scalar | None:
    """The value of a factor with roots. A sum comes in brackets."""
    return plain_number(text[1:-1] if " " in text else text)


def _varies(value: Combination) -> bool:
    return len(value) > 1 or 0 not in value


def _finished(value: _Value) -> Combination:
    if isinstance(value, _Unfinished):
        raise _outside(value.origin)
    return value


def _outside(node: Node) -> BadInput:
    what = {
        "mul": "a product of two factors that depend on the states",
        "inv": "a divisor that depends on the states",
        "pow": "a power that depends on the states",
        "exp": "exp of a state, unless it spells tanh or sigmoid,",
        **{function: f"{function} of another unit" for function in BY_FUNCTION},
    }.get(node.op, f"{node.op} of a state")
    return OutsideFamily(f"{node.place}: {what} is outside the family: {_FAMILY}")


def _logistic_argument(node: Node) -> Node | None:
    """u, if the node is 1/(1 + exp(-u)). That is the unit sigmoid(u), with u as it is written."""
    [divisor] = node.args
    if divisor.op != "add" or len(divisor.args) != 2:
        return None
    one, power = sorted(divisor.args, key=lambda x: x.op != "number")
    if (one.op, one.value, power.op) != ("number", 1, "exp"):
        return None
    [exponent] = power.args
    return exponent.args[0] if exponent.op == "neg" else power._replace(op="neg")


def _small_exponent(value: _Value) -> int | None:
    if isinstance(value, _Unfinished) or _varies(value) or isinstance(value[0], Real):
        return None
    return int(value[0]) if abs(value[0]) in range(1, _MOST_POWER + 1) else None


def _bare_name(written: Node | str | None) -> Any:
    if isinstance(written, str):
        return written.strip()
    return written.value if written is not None and written.op == "name" else None
