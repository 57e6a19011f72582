"""From the trees of expressions to a layered program."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence

from gmpy2 import mpq

from ..exact.limits import MAX_DEGREE
from ..exact.reading import Reader
from ..exact.real import HALF, ONE
from ..exact.syntax import Node
from ..exact.tokens import SMOOTH_FUNCTIONS
from ..exact.trees import names_of
from ..model.activations import BY_FUNCTION
from ..model.functions import ELEMENTARY, FORMULAS, formula
from ..runtime.budget import spend
from .program import Builder, Combination, Program, as_constant, constant, multiple, total


def compiled(
    variables: Sequence[str], definitions: Mapping[str, Node], outputs: Sequence[Node]
) -> Program:
    """Each definition uses only the variables and those before it. Unused ones are left out."""
    needed = names_of(*outputs)
    for name, tree in reversed(list(definitions.items())):
        if name in needed:
            needed |= names_of(tree)
    compiler = _Compiler(len(variables))
    names = dict(zip(variables, compiler.variables, strict=True))
    for name, tree in definitions.items():
        if name in needed:
            names[name] = compiler.compile(tree, names)
    return compiler.program([compiler.compile(tree, names) for tree in outputs])


class _Compiler(Builder):
    def compile(self, node: Node, names: Mapping[str, Combination]) -> Combination:
        if node.op == "number":
            return constant(node.value)
        if node.op == "name":
            return names[node.value]
        spend()
        args = [self.compile(arg, names) for arg in node.args]
        numbers = list(map(as_constant, args))
        if node.op not in SMOOTH_FUNCTIONS and all(x is not None for x in numbers):
            leaves = tuple(Node("number", (), x) for x in numbers)
            return constant(Reader().evaluate(node._replace(args=leaves)))
        match node.op:
            case "add":
                return total(args)
            case "neg":
                return multiple(args[0], -ONE)
            case "mul":
                return self._product_of(args)
            case "sqrt":
                return self._power(args[0], constant(HALF), node)
            case "pow":
                return self._power(args[0], args[1], node)
            case "root" | "det":
                raise node.error(f"{node.op} takes numbers only; write the field another way")
            case op if op in FORMULAS:
                return self.compile(formula(op), {"u": args[0]})
            case op if op in (*ELEMENTARY, "exp", "log", "inv"):
                return self.apply(op, args[0])
        if (form := BY_FUNCTION[node.op].in_tanh) is None:
            return self.apply(node.op, args[0])
        tanh = self.apply("tanh", multiple(args[0], form.steepness))
        return total([constant(form.offset), multiple(tanh, form.height)])

    def _product_of(self, factors: list[Combination]) -> Combination:
        """The numbers come last, so that 2xy and 3xy share their product."""
        return functools.reduce(
            self.product, sorted(factors, key=lambda x: as_constant(x) is not None)
        )

    def _power(self, base: Combination, exponent: Combination, node: Node) -> Combination:
        whole = as_constant(exponent)
        if not isinstance(whole, mpq) or whole.denominator != 1:
            logarithm = self.compile(node._replace(op="log", args=(_U,)), {"u": base})
            return self.apply("exp", self.product(exponent, logarithm))
        if abs(whole) > MAX_DEGREE:
            raise node.error(f"a power of a state is past the limit of {MAX_DEGREE:,}")
        power = constant(ONE)
        for digit in f"{int(abs(whole)):b}":
            power = self.product(power, power)
            if digit == "1":
                power = self.product(power, base)
        return power if whole >= 0 else self.apply("inv", power)


_U = Node("name", (), "u")
