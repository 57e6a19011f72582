"""The statements of an equation file, sorted into equations, definitions and assumptions."""

from __future__ import annotations

import graphlib
import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..exact.limits import MAX_NESTING
from ..exact.syntax import FUNCTIONS, NAME, Node, checked_name, plain_name
from ..runtime.errors import BadInput
from ..runtime.lazy import cached_property
from .disk import check_entries
from .equations_lines import KEYWORD, Statement, statements
from .equations_slips import doubts, refuse_exponents, refuse_label, spelling

_NUMBER = r"[0-9.]+(?:[eE][-+]?[0-9]+)?"
_WORD = re.compile(rf"{_NUMBER}|({NAME})")
_OF_T = r"(?:\s*\(t\))?"
_DERIVATIVE = re.compile(
    rf"{_NUMBER}|d\s*/\s*dt\s+({NAME}){_OF_T}|d(?:\s+(?!d))?({NAME}){_OF_T}\s*/\s*d\s*t\b"
    rf"|({NAME})\s*['′’]{_OF_T}|([^\W\d_]\u0307\w*|{NAME}){_OF_T}"
)
_CALL = re.compile(rf"({NAME})\s*\(\s*([^()\s]+)\s*\)\s*")
_DOT = "\u0307"
_MOST_ADDED_NODES = 1_000_000
_INITIAL_VALUE = "a model holds no initial values; remove this, and give a start with --from"


class Side(NamedTuple):
    """A right side as text. It becomes a tree only if it is no plain sum, which saves time."""

    statement: Statement
    offset: int

    @property
    def text(self) -> str:
        return self.statement.text[self.offset :]


class Sized(NamedTuple):
    """A tree that may share its branches, with the size and depth that it has written out."""

    node: Node
    size: int
    depth: int


class Source:
    """An equation file, checked as far as that needs no arithmetic."""

    def __init__(self, text: str, functions: Collection[str] = FUNCTIONS) -> None:
        self.equations: dict[str, Node] = {}
        """Each state's derivative; the leaf with the op ``"side"`` holds a ``Side``."""
        self.definitions: dict[str, Side] = {}
        self.assumptions: list[Side] = []
        self.declared: set[str] = set()
        """The names that a ``parameter`` line lists."""
        self._built_in, self._functions = functions, set(functions)
        self._bodies: dict[str, tuple[str, Node]] = {}
        self._lines: dict[str, int] = {}
        self._most_nodes = _MOST_ADDED_NODES + 4 * len(text)
        found = []
        for statement in statements(text):
            self._add(statement)
            found.append(statement)
        if not self.equations:
            raise BadInput("there is no equation; write one like x' = -x + tanh(2*x)")
        for statement in found:
            refuse_label(statement, self._functions)
        refuse_exponents(found, self.equations)

    @cached_property
    def _doubts(self) -> dict[str, str]:
        return doubts(self.equations, self.definitions)

    def ordered(self) -> list[str]:
        """The defined names, each after those that it uses."""
        uses = {
            name: [used for used in self.names_in(side.text) if used in self.definitions]
            for name, side in self.definitions.items()
        }
        if not any(uses.values()):
            return list(uses)
        try:
            return list(graphlib.TopologicalSorter(uses).static_order())
        except graphlib.CycleError as error:
            name = error.args[1][0]
            raise self.definitions[name].statement.error(
                f"{name} is defined in terms of itself; for a differential equation, "
                f"write {name}' = ..."
            ) from None

    def names_in(self, text: str) -> list[str]:
        """The names in some text and in the functions that it calls."""
        words = _WORD.findall(text)
        names = dict.fromkeys(words if text.isascii() else map(plain_name, words))
        for name in [name for name in names if name in self._bodies]:
            variable, body = self._bodies[name]
            names |= {x.value: None for x in body.walk() if x.op == "name" and x.value != variable}
        return [name for name in names if name]

    def tree(self, side: Side) -> Node:
        """The tree of a right side, with the file's own functions written out."""
        try:
            node = side.statement.tree(self._untimed(side.text), side.offset, self._functions)
        except BadInput as error:
            if unknown := re.search(rf"unknown function ({NAME});", str(error)):
                example = f"{unknown[1]}(u) = 1/(1 + exp(-u))"
                raise BadInput(f"{error}. To define it, add a line such as {example}") from None
            raise
        return self.expanded(node, {}).node if self._bodies else node

    def expanded(self, node: Node, names: Mapping[str, Sized]) -> Sized:
        """The tree with these names, the file's own functions and any ``Side`` written out."""
        if node.op == "name" and node.value in names:
            return names[node.value]
        if node.op == "side":
            return self.expanded(self.tree(node.value), names)
        args = [self.expanded(arg, names) for arg in node.args]
        if node.op in self._bodies:
            variable, body = self._bodies[node.op]
            return self.expanded(body, {variable: args[0]})
        size = 1 + sum(arg.size for arg in args)
        depth = 1 + max((arg.depth for arg in args), default=0)
        if size > self._most_nodes or depth > 5 * MAX_NESTING:
            raise node.error("with its definitions written out, this is too long or too deep")
        return Sized(node._replace(args=tuple(arg.node for arg in args)), size, depth)

    def check_parameter(self, node: Node) -> None:
        """Refuse a free name that its author hardly meant as a parameter."""
        name = node.value
        if name not in self.declared and (doubt := self._doubts.get(spelling(name))):
            raise node.error(f"{doubt.format(name)}, or if it is a constant add: parameter {name}")

    def _untimed(self, text: str) -> str:
        """x(t) as x, with every column where it was."""
        if "(t)" not in text:
            return text

        def bare(match: re.Match[str]) -> str:
            name = plain_name(match[1]) if match[2] else ""
            timed = name in self._lines and name not in self._bodies
            return match[1].ljust(len(match[0])) if timed else match[0]

        return re.sub(rf"{_NUMBER}|({NAME})(\(t\))?", bare, text)

    def _add(self, statement: Statement) -> None:
        if keyword := KEYWORD.match(statement.text):
            side = Side(statement, keyword.end())
            if keyword[1] == "assume":
                self.assumptions.append(side)
            else:
                self.declared |= {_name(x, statement) for x in re.split(r"[,\s]+", side.text)}
            return
        if "\\" in statement.text and (command := re.search(r"\\[A-Za-z]+", statement.text)):
            raise statement.error(
                f"{command[0]:.20} is LaTeX; write plain text, as in tau*x' = -x + (1/2)*tanh(x)",
                command.start(),
            )
        left, equals, right = statement.text.partition("=")
        if not equals or left.endswith(("<", ">", "!")):
            raise statement.error(
                f"{statement.text[:30]!r} is no equation; write x' = ..., w = ... or "
                "assume w > 0, and start a comment with #"
            )
        if "=" in right:
            self._add_chain(statement)
            return
        side, left = Side(statement, len(left) + 1), left.removesuffix(":")
        if left.isascii() and left.strip().isidentifier():
            self.definitions[self._new(left.strip(), statement)] = side
        elif found := _derivatives(left):
            self._add_equation(left, found, side)
        elif call := _CALL.fullmatch(left):
            self._add_function(call[1], call[2], side)
        elif re.fullmatch(NAME, left.strip()):
            self.definitions[self._new(left.strip(), statement)] = side
        else:
            raise statement.error(
                "the left side must be a name, or a derivative such as x', dx/dt or tau*x'"
            )

    def _add_chain(self, statement: Statement) -> None:
        """Several names for one value, as in w11 = w22 = 4.5."""
        *names, value = statement.text.split("=")
        if not all(re.fullmatch(NAME, name.strip()) for name in names):
            offset = len(names[0]) + 1 + len(names[1])
            raise statement.error("a second = follows; give each equation its own line", offset)
        first, *others = (self._new(name.strip(), statement) for name in names)
        self.definitions[first] = Side(statement, len(statement.text) - len(value))
        for name in others:
            self.definitions[name] = Side(Statement(first, statement.starts[:1]), 0)

    def _new(self, written: str, statement: Statement) -> str:
        name = _name(written, statement)
        if name in self._built_in:
            raise statement.error(f"{name} is a function; choose another name")
        if name in self._lines:
            raise statement.error(
                f"{name} is already given on line {self._lines[name]}; keep one of the two"
            )
        self._lines[name] = statement.line
        return name

    def _add_function(self, name: str, variable: str, side: Side) -> None:
        if not re.fullmatch(NAME, variable):
            raise side.statement.error(_INITIAL_VALUE)
        body = side.statement.tree(side.text, side.offset, self._built_in)
        name, variable = self._new(name, side.statement), _name(variable, side.statement)
        used = [x for x in body.walk() if x.op == "name" and x.value.endswith(variable)]
        if used and variable != "t" and all(x.value != variable for x in used):
            glued = used[0].value
            raise used[0].error(
                f"{glued} is one name, so {name} would ignore {variable}; "
                f"for a product, write {glued.removesuffix(variable)}*{variable}"
            )
        self._bodies[name] = (variable, body)
        self._functions.add(name)

    def _add_equation(self, left: str, found: list[tuple[str, int, int]], side: Side) -> None:
        """Solve ``c*x' + rest = side`` for x'."""
        statement = side.statement
        name, start, end = found[0]
        fault = statement.error(
            "the left side must have one first derivative, as in x', tau*x' or tau*dx/dt + x; "
            "write an equation of higher order as several of first order"
        )
        if found[1:] or re.match(r"\s*['′’]", left[end:]):
            raise fault
        if re.match(r"\s*\(\s*[0-9]", left[end:]):
            raise statement.error(_INITIAL_VALUE)
        if unicodedata.normalize("NFD", left[start:end]).find(_DOT) > 1:
            raise statement.error("put * between a factor and a dotted state, as in τ*ẋ")
        name = self._new(name, statement)
        marked = self._untimed(left[:start] + "D".ljust(end - start) + left[end:])
        tree, place = statement.tree(marked, 0, self._functions), statement.place(start)

        def holds_it(node: Node) -> bool:
            return any(x.op == "name" and (x.line, x.column) == place for x in node.walk())

        result = Node("side", (), side, *statement.place(side.offset))
        while tree.op != "name":
            if tree.op not in ("add", "mul", "neg"):
                raise fault
            undo = "inv" if tree.op == "mul" else "neg"
            rest = [
                x._replace(op=undo, args=(x,), value=None) for x in tree.args if not holds_it(x)
            ]
            result = tree._replace(args=(result, *rest))
            tree = next(filter(holds_it, tree.args))
        self.equations[name] = result
        check_entries(2 * len(self.equations) ** 2)


def _derivatives(left: str) -> list[tuple[str, int, int]]:
    """The state, start and end of each derivative in a left side."""
    found = []
    for match in _DERIVATIVE.finditer(left):
        letters = unicodedata.normalize("NFD", match[4] or "")
        dotted = unicodedata.normalize("NFC", letters.replace(_DOT, "", 1)) * (_DOT in letters)
        if name := match[1] or match[2] or match[3] or dotted:
            found.append((name, *match.span()))
    return found


def _name(written: str, statement: Statement) -> str:
    try:
        return checked_name(written)
    except BadInput as error:
        raise statement.error(str(error)) from None
