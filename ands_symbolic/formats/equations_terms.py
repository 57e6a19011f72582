"""Right sides as linear combinations of 1, the states and the units. Other terms are refused."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from gmpy2 import mpq

from ..exact.reading import Reader
from ..exact.real import ONE, parameter
from ..exact.syntax import Node, parse
from ..runtime.errors import BadInput, Undecided
from .assembly import Combination, Unit, affine_row, summed
from .disk import check_entries
from .equations_source import Side, Source

_FAMILY = "an A-NDS is a sum of constants, states, and tanh or sigmoid of affine functions"
_NUMBER = r"[0-9]{1,999}(?:/[1-9][0-9]{0,999}|\.[0-9]{1,999}(?:e-?[0-9]{1,3})?)?"
_PLAIN_TERM = re.compile(
    rf" ?([-+]) ?(?:(?:({_NUMBER})\*)?(?:(tanh|sigmoid)\(([^()]+)\)|([A-Za-z]\w*))|({_NUMBER}))"
    r"|(.+)",
    re.ASCII | re.DOTALL,
)


@dataclass
class _Spellings:
    """The units that have one argument by value. Most have one spelling, which needs no tree."""

    first: Node | str
    term: int
    by_shape: dict[Hashable, int] = field(default_factory=dict)


class Terms:
    """Evaluates the sides of one file, and collects its units."""

    def __init__(self, source: Source, length: int) -> None:
        self.source, self.reader = source, Reader()
        self.n = len(source.equations)
        # Full rows wait until the end, so that a model past the limit is refused in little memory.
        self._units: dict[int, tuple[str, Combination, bool]] = {}
        self._named: dict[int, str] = {}
        self.values: dict[str, Combination] = {
            name: {j: ONE} for j, name in enumerate(source.equations, 1)
        }
        self._spellings: dict[tuple[str, int], _Spellings] = {}
        self._plain_units: dict[tuple[str, str], int] = {}
        self._allowance = 1_000_000 + 10 * length
        for name in source.ordered():
            self.values[name] = value = self._of_side(source.definitions[name])
            if not _varies(value):
                self.reader.names[name] = value[0]

    def ordered_units(self) -> dict[int, Unit]:
        """Those with named arguments in the order of the definitions, then the rest as written."""
        rank = {name: k for k, name in enumerate(self.source.definitions)}
        named = sorted(self._named, key=lambda term: rank[self._named[term]])
        units = {term: self._units[term] for term in named} | self._units
        return {
            term: Unit(function, affine_row(argument, self.n), visible)
            for term, (function, argument, visible) in units.items()
        }

    def of(self, node: Node) -> Combination:
        match node.op:
            case "side":
                return self._of_side(node.value)
            case "number":
                return {0: node.value}
            case "name" if node.value in self.values:
                self._allowance -= len(self.values[node.value])
                if self._allowance < 0:
                    raise node.error("with its definitions written out, this file is too long")
                return self.values[node.value]
            case "name":
                self.source.check_parameter(node)
                return {0: parameter(node.value)}
            case "inv" if (argument := self._logistic_argument(node)) is not None:
                return self.of(node._replace(op="sigmoid", args=(argument,)))
        args = [self.of(arg) for arg in node.args]
        try:
            return self._applied(node, args)
        except (BadInput, Undecided) as error:
            raise node.error(str(error)) from None

    def _logistic_argument(self, node: Node) -> Node | None:
        """u, if the node is 1/(1 + exp(-u)), or 1/(1 + e^-u) for a u that varies and a free e."""
        [divisor] = node.args
        if divisor.op != "add" or len(divisor.args) != 2:
            return None
        one, power = sorted(divisor.args, key=lambda x: x.op != "number")
        if (one.op, one.value) != ("number", 1) or power.op not in ("exp", "pow"):
            return None
        exponent = power.args[-1]
        if power.op == "pow":
            if power.args[0].value != "e" or "e" in self.values or "e" in self.source.declared:
                return None
            names = (x.value for x in exponent.walk() if x.op == "name")
            if not any(_varies(self.values[name]) for name in names if name in self.values):
                return None
        return (
            exponent.args[0] if exponent.op == "neg" else power._replace(op="neg", args=(exponent,))
        )

    def _applied(self, node: Node, args: list[Combination]) -> Combination:
        varying = list(filter(_varies, args))
        if not varying:
            return {0: self.reader.apply(node.op, [arg[0] for arg in args])}
        match node.op:
            case "add":
                return summed(term for arg in args for term in arg.items())
            case "neg":
                return {term: -c for term, c in args[0].items()}
            case "mul" if len(varying) == 1:
                factors = [arg[0] for arg in args if arg is not varying[0]]
                factor = self.reader.apply("mul", factors) if factors[1:] else factors[0]
                return {
                    term: factor if c == 1 else self.reader.apply("mul", (factor, c))
                    for term, c in varying[0].items()
                }
            case "tanh" | "sigmoid" if max(args[0]) <= self.n:
                return {self._unit(node.op, args[0], node.args[0]): ONE}
        what = {
            "mul": "a product of two factors that depend on the states",
            "inv": "a divisor that depends on the states",
            "pow": "a power that depends on the states",
            "tanh": "tanh of another unit",
            "sigmoid": "sigmoid of another unit",
        }.get(node.op, f"{node.op} of a state")
        raise BadInput(
            f"{what} is outside the family: {_FAMILY}. Other smooth fields go to: ands approximate"
        )

    def _of_side(self, side: Side) -> Combination:
        plain = self._plain(side.text)
        return self.of(self.source.tree(side)) if plain is None else plain

    def _plain(self, text: str) -> Combination | None:
        """A sum of rational multiples, as programs write it, read without a tree; else None."""
        text = text.strip()
        terms = []
        for sign, factor, function, argument, name, number, other in _PLAIN_TERM.findall(
            text if text.startswith("-") else "+" + text
        ):
            if other:
                return None
            term: int | None = 0
            if function:
                term = self._plain_unit(function, argument)
            elif name:
                value = self.values.get(name, {})
                term = next(iter(value), None)
                if len(value) != 1 or ONE not in value.values():
                    return None
            if term is None:
                return None
            c = mpq(factor or number) if factor or number else ONE
            terms.append((term, -c if sign == "-" else c))
        result = dict(terms)
        return result if len(result) == len(terms) else summed(terms)

    def _plain_unit(self, function: str, text: str) -> int | None:
        if (term := self._plain_units.get((function, text))) is None:
            argument = self.values.get(text) or self._plain(text)
            if argument is None or not 0 < max(argument) <= self.n:
                return None
            term = self._plain_units[function, text] = self._unit(function, argument, text)
        return term

    def _unit(self, function: str, argument: Combination, written: Node | str) -> int:
        """The term of g(argument). Arguments are one unit only if they are written alike."""
        # A hash will do, since the shapes decide wherever two agree.
        value = hash(frozenset(filter(itemgetter(1), argument.items())))
        new = self.n + 1 + len(self._units)
        known = self._spellings.setdefault((function, value), _Spellings(written, new))
        term = known.term
        if term != new:
            if not known.by_shape:
                known.by_shape[_shape(known.first)] = known.term
            term = known.by_shape.setdefault(_shape(written), new)
        if term == new:
            check_entries(new * (self.n + 1))
            name = _bare_name(written)
            self._units[new] = (function, argument, name in self.source.equations)
            if name in self.source.definitions:
                self._named[new] = name
        return term


def _varies(value: Combination) -> bool:
    return len(value) > 1 or 0 not in value


def _bare_name(written: Node | str) -> Any:
    if isinstance(written, str):
        return written.strip()
    return written.value if written.op == "name" else None


def _shape(written: Node | str) -> Hashable:
    node = parse(written) if isinstance(written, str) else written
    return tuple((x.op, x.value, len(x.args)) for x in node.walk())
