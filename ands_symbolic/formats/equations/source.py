"""The statements of an equation file, sorted into equations, definitions and assumptions."""

from __future__ import annotations

import graphlib
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...exact.limits import MAX_NESTING
from ...exact.opaque import OPAQUE
from ...exact.pacing import paced
from ...exact.syntax import Node, parse
from ...exact.tokens import FUNCTIONS, NAME, PAD, SMOOTH_FUNCTIONS, names_in, plain_name
from ...model.system import TIME
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ...runtime.lazy import cached_property
from .left_side import INITIAL_VALUE, MARK, LeftSide, left_side, refuse_numbering
from .lines import KEYWORD, FileStatement, statements

_CALL = re.compile(rf"({NAME})\s*\(\s*([^()\s]+)\s*\)\s*")
_INPUTS = re.compile(r"inputs?\s+([^=]+)")
_READOUT = re.compile(rf"readout\s+({NAME})\s*")
_WORD = re.compile(rf"[0-9.]+(?:[eE][-+]?[0-9]+)?|({NAME})")
_TIMED = re.compile(rf"{_WORD.pattern}(\(t\))?")
_MOST_ADDED_NODES = 1_000_000
_MOST_DEPTH = 5 * MAX_NESTING
_HYPERBOLIC = {"sinh": "(exp(u) - exp(-u))/2", "cosh": "(exp(u) + exp(-u))/2"}
"""Functions that a file may call without defining them."""


class Side(NamedTuple):
    """A right side as text. It becomes a tree only when that is asked for, which takes time."""

    statement: FileStatement
    offset: int

    @property
    def text(self) -> str:
        return self.statement.text[self.offset :]


class Function(NamedTuple):
    variable: str
    body: Side


class Sized(NamedTuple):
    """A tree that may share its branches, with the size and depth that it has written out."""

    node: Node
    size: int
    depth: int


class Source:
    """An equation file, as far as it can be read without arithmetic.

    The ``declared`` names count as if a ``parameter`` line listed them.
    """

    def __init__(self, text: str, declared: Iterable[str] = ()) -> None:
        self.statements = list(statements(text))
        self.definitions: dict[str, Side] = {}
        self.functions: dict[str, Function] = {}
        self.readouts: dict[str, Side] = {}
        self.inputs: set[str] = set()
        """The declared names that may be written as u(t)."""
        self.assumptions: list[Side] = []
        self.declared = set(declared)
        self.given: dict[str, FileStatement] = {}
        """The statement that gives each state, definition and function."""
        self._most_nodes = _MOST_ADDED_NODES + 4 * len(text)
        self._equations: dict[str, tuple[LeftSide, Side]] = {}
        self._bodies: dict[str, tuple[str, Node]] = {}
        self._line_cost = 50 + len(text) // max(1, len(self.statements))
        for statement in paced(self.statements, cost=self._line_cost):
            self._add(statement)
        if not self._equations:
            raise BadInput("there is no equation; write one like x' = -x + tanh(2*x)")
        refuse_numbering([left for left, _ in self._equations.values()])
        self.states = tuple(self._equations)
        self.known = {*self.given, *self.declared}
        """The names that the file introduces."""
        self._hyperbolic = {
            name
            for name in _HYPERBOLIC
            if name in text and name not in self.known
            if re.search(rf"{name}\s*\(", text)
        }
        self._callable = {*FUNCTIONS, *self.functions, *self._hyperbolic}
        self.euler: frozenset[str] = frozenset()
        """The letters that stand for Euler's number, as e does in e^-x."""
        self._find_euler()
        for name, (variable, body) in self.functions.items():
            self._bodies[name] = variable, self._parsed(body, variable)

    @cached_property
    def uses(self) -> dict[str, list[str]]:
        """The names in the statement of each state, definition and function."""
        definitions = paced((self.definitions | self.readouts).items(), cost=self._line_cost)
        found = {name: names_in(side.text) for name, side in definitions}
        for name, (variable, body) in self.functions.items():
            found[name] = [used for used in names_in(body.text) if used != variable]
        for name, (left, right) in paced(self._equations.items(), cost=self._line_cost):
            found[name] = names_in(left.text.replace(MARK, " ")) + names_in(right.text)
        return found

    @cached_property
    def assumed(self) -> list[str]:
        """The names in the assumptions."""
        words = (name for side in self.assumptions for name in names_in(side.text))
        return [name for name in dict.fromkeys(words) if name.lower() != "and"]

    @cached_property
    def free(self) -> dict[str, None]:
        """The names that no statement gives: the parameters, and t."""
        used = dict.fromkeys(
            name for names in (*self.uses.values(), self.assumed) for name in names
        )
        called = used.keys() & {*OPAQUE, *SMOOTH_FUNCTIONS}
        only_called = (name for name in called if not self._stands_bare(name))
        taken = {"pi", *self._callable, *self.given, *only_called}
        return {name: None for name in used if name not in taken}

    def _stands_bare(self, name: str) -> bool:
        """Whether the word stands anywhere without a bracket after it, and so as a name."""
        bare = re.compile(rf"(?<![^\W\d]){name}\b(?!\s*\()")
        return any(bare.search(line.text) for line in self.statements)

    @cached_property
    def ordered(self) -> list[str]:
        """The definitions and functions, each after those that it uses."""
        names = {**self.definitions, **self.functions}
        uses = {name: [used for used in self.uses[name] if used in names] for name in names}
        if not any(uses.values()):
            return list(uses)
        try:
            return list(graphlib.TopologicalSorter(uses).static_order())
        except graphlib.CycleError as error:
            name = error.args[1][0]
            raise self.given[name].error(
                f"{name} is defined in terms of itself; for a differential equation, "
                f"write {name}' = ..."
            ) from None

    def needed_for(self, names: Iterable[str]) -> set[str]:
        """These names, and all that their definitions use at any depth."""
        needed = set(names)
        for name in reversed(self.ordered):
            if name in needed:
                needed.update(self.uses[name])
        return needed

    def depending_on(self, names: Iterable[str]) -> set[str]:
        """These names, and the definitions and functions that use one of them at any depth."""
        found = set(names)
        for name in self.ordered:
            if not found.isdisjoint(self.uses[name]):
                found.add(name)
        return found

    def left_names(self, state: str) -> list[str]:
        """Those beside the derivative on the left side of a state's equation."""
        return names_in(self._untimed(self._equations[state][0].text).replace(MARK, " "))

    def derivative(self, state: str) -> Node:
        """The state's equation, solved. The leaf with the op ``"side"`` holds a ``Side``."""
        left, right = self._equations[state]
        leaf = Node("side", (), right, *left.statement.place(right.offset))
        if left.text.strip() == MARK:
            return leaf
        try:
            tree = left.statement.tree(self._untimed(left.text), 0, self._callable, self.known)
        except BadInput as error:
            raise BadInput(str(error).replace(MARK, f"{state}'")) from None
        return self.expanded(left.solved(tree, leaf), {}).node

    def tree(self, side: Side) -> Node:
        """The tree of a right side, with the file's own functions written out."""
        node = self._parsed(side)
        return (
            self.expanded(node, {}).node if self._bodies or self._hyperbolic or self.euler else node
        )

    def expanded(self, node: Node, names: Mapping[str, Sized], level: int = 0) -> Sized:
        """The tree with these names, the file's own functions and powers of e written out."""
        if node.op == "name" and node.value in names:
            return names[node.value]
        spend()
        if level > _MOST_DEPTH:
            raise node.error("with its definitions written out, this is too long or too deep")
        if node.op == "pow" and node.args[0].op == "name":
            base = node.args[0].value
            if base in self.euler and base not in names:
                node = node._replace(op="exp", args=node.args[1:])
        elif node.op == "name" and node.value in self.euler:
            fault = f"{node.value} is Euler's number in a power, but may be a parameter here"
            raise node.error(f"{fault}; write exp(...) for each power of Euler's number")
        args = [self.expanded(arg, names, level + 1) for arg in node.args]
        if node.op in self._bodies:
            variable, body = self._bodies[node.op]
            return self.expanded(body, {variable: args[0]}, level + 1)
        if node.op in self._hyperbolic:
            body = _placed_at(parse(_HYPERBOLIC[node.op]), node)
            return self.expanded(body, {"u": args[0]}, level + 1)
        size = 1 + sum(arg.size for arg in args)
        depth = 1 + max((arg.depth for arg in args), default=0)
        if size > self._most_nodes or depth > _MOST_DEPTH:
            raise node.error("with its definitions written out, this is too long or too deep")
        return Sized(node._replace(args=tuple(arg.node for arg in args)), size, depth)

    def error_at(self, name: str, message: str) -> BadInput:
        """An error at the first place where a name stands."""
        for statement in self.statements:
            if name in names_in(statement.text):
                words = (m for m in _WORD.finditer(statement.text) if m[1])
                offset = next((m.start() for m in words if plain_name(m[1]) == name), 0)
                return statement.error(message, offset)
        return BadInput(message)

    def _parsed(self, side: Side, variable: str | None = None) -> Node:
        known: Container[str] = self.known if variable is None else _Both(self.known, variable)
        try:
            return side.statement.tree(self._untimed(side.text), side.offset, self._callable, known)
        except BadInput as error:
            if unknown := re.search(rf"unknown function ({NAME});", str(error)):
                example = f"{unknown[1]}(u) = 1/(1 + exp(-u))"
                raise BadInput(f"{error}. To define it, add a line such as {example}") from None
            raise

    def _untimed(self, text: str) -> str:
        """x(t) as x, with every column where it was."""
        if "(t)" not in text:
            return text

        def bare(match: re.Match[str]) -> str:
            name = plain_name(match[1]) if match[2] else ""
            timed = name in self.inputs or (name in self.given and name not in self.functions)
            return match[1].ljust(len(match[0]), PAD) if timed else match[0]

        return _TIMED.sub(bare, text)

    def _find_euler(self) -> None:
        """A free e or E is Euler's number if it is raised to a power that varies with the state."""
        letters = {"e", "E"}.intersection(self.free) - self.declared
        if not letters:
            return
        varying, found = self.depending_on([*self.states, *{TIME} - self.known]), set()
        sides: list[tuple[Side, str | None]] = [(body, x) for x, body in self.functions.values()]
        sides += [(side, None) for side in (self.definitions | self.readouts).values()]
        sides += [(right, None) for _, right in self._equations.values()]
        self.known |= letters
        for side, variable in sides:
            if not re.search(r"[eE]\s*(?:\^|\*\*)", side.text):
                continue
            for node in self._parsed(side, variable).walk():
                if node.op == "pow" and node.args[0].value in letters - {variable}:
                    names = {x.value for x in node.args[1].walk() if x.op == "name"}
                    if variable in names or not varying.isdisjoint(names):
                        found.add(node.args[0].value)
        self.known -= letters - found
        self.euler = frozenset(found)
        for letter in found:
            del self.free[letter]

    def _add(self, statement: FileStatement) -> None:
        if keyword := KEYWORD.match(statement.text):
            side = Side(statement, keyword.end())
            if keyword[1] == "assume":
                self.assumptions.append(side)
            elif "=" in side.text:
                raise statement.error(f"a parameter has no value; to fix one, remove {keyword[1]}")
            else:
                self.declared.update(map(statement.name, re.split(r"[,\s]+", side.text)))
            return
        if inputs := _INPUTS.fullmatch(statement.text):
            self.inputs.update(map(statement.name, re.split(r"[,\s]+", inputs[1])))
            self.declared |= self.inputs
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
        elif found := left_side(statement, left):
            self._equations[self._new(found.state, statement)] = found, side
        elif readout := _READOUT.fullmatch(left):
            self.readouts[self._new(readout[1], statement)] = side
        elif call := _CALL.fullmatch(left):
            if not re.fullmatch(NAME, call[2]):
                raise statement.error(INITIAL_VALUE)
            self.functions[self._new(call[1], statement)] = Function(statement.name(call[2]), side)
        elif re.fullmatch(NAME, left.strip()):
            self.definitions[self._new(left.strip(), statement)] = side
        else:
            raise statement.error(
                "the left side must be a name, or a derivative such as x', dx/dt or tau*x'"
            )

    def _add_chain(self, statement: FileStatement) -> None:
        """Several names for one value, as in w11 = w22 = 4.5."""
        *names, value = statement.text.split("=")
        if not all(re.fullmatch(NAME, name.strip()) for name in names):
            offset = len(names[0]) + 1 + len(names[1])
            fault = "a second = follows; write one = in an equation, and each on its own line"
            raise statement.error(fault, offset)
        first, *others = (self._new(name.strip(), statement) for name in names)
        self.definitions[first] = Side(statement, len(statement.text) - len(value))
        for name in others:
            self.definitions[name] = Side(FileStatement(first, statement.starts[:1]), 0)

    def _new(self, written: str, statement: FileStatement) -> str:
        name = statement.name(written)
        if name in self.given:
            raise statement.error(
                f"{name} is already given on line {self.given[name].line}; keep one of the two"
            )
        self.given[name] = statement
        return name


@dataclass(frozen=True)
class _Both:
    """The names of the file, and the variable of a function."""

    names: set[str]
    variable: str

    def __contains__(self, name: object) -> bool:
        return name == self.variable or name in self.names


def _placed_at(node: Node, place: Node) -> Node:
    args = tuple(_placed_at(arg, place) for arg in node.args)
    return Node(node.op, args, node.value, place.line, place.column)
