"""A parsed claim, checked before anything is computed: its names, sorts and arguments.

In the checked tree a ``call`` holds its ``QuestionRow`` and has a ``keyword`` for each argument. A
name is a ``model``, a ``variable`` of an affine function, or a ``name`` that is bound.
``forall`` and ``exists`` hold their letters, and have their conditions before their claim.
``forall in``, ``exists in`` and ``let`` hold one name, and have its set or value, then the claim.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeAlias

from ..exact.syntax import Node
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.system import SmoothSystem
from ..runtime.errors import BadInput, quoted
from .scope import names_used
from .syntax import ABOUT, parse
from .table import QUESTIONS
from .values import (
    AFFINE,
    ANY_SET,
    CHANGE,
    CLAIM,
    LETTER,
    MODEL,
    NUMBERS,
    SYMMETRY,
    TEXT,
    VARIABLE,
    VARIED,
    WHOLE,
    QuestionRow,
    member_of,
    set_of,
)

Bound: TypeAlias = Mapping[str, str]
"""The sort of each name that is bound."""
MAX_NAMES = 40
"""Names that are bound at one place."""
_LOGIC = ("forall", "exists", "let", "implies", "iff")
_COMPARABLE = (NUMBERS, MODEL, SYMMETRY, CHANGE)


@dataclass(frozen=True)
class ParsedClaim:
    """A claim that was read. It speaks of all values of its ``free`` letters at once."""

    text: str
    tree: Node
    models: Mapping[str, Any]
    """Those that it names."""
    free: tuple[str, ...]


def read(text: str, models: Mapping[str, Any], *, line: int = 1) -> ParsedClaim:
    """The claim in some text, which starts at this line of its file; or ``BadInput``.

    >>> read("cont({1, 2}) == 2", {})
    Traceback (most recent call last):
    ands_symbolic.runtime.errors.BadInput: line 1, column 1: there is no question cont; did you \
mean count?
    """
    if not isinstance(text, str):
        raise BadInput(f'a claim is text, such as "minimal(mu)", not {quoted(text)}')
    for name, model in models.items():
        if not isinstance(model, Representation | Pair | SmoothSystem):
            raise BadInput(f"{quoted(name)} is not a model; load it with load or loads")
    letters = {x for model in models.values() for x in (*model.parameters, *model.states)}
    tree = parse(text, {*models, *letters}, line)
    named = {x.value: models[x.value] for x in tree.walk() if x.op == "name" and x.value in models}
    reader = _ClaimReader(named, list(models))
    tree = reader.of_sort(CLAIM, tree, {})
    for name, place in reader.binders.items():
        if name in reader.free:
            raise place.error(
                f"{name} is bound here, but stands for all its values elsewhere in this claim; "
                "put the whole claim inside, or part it in two"
            )
    if reader.affine is not None:
        _refuse_variables(reader.affine, reader.free)
    return ParsedClaim(text, tree, named, tuple(sorted(reader.free)))


class _ClaimReader:
    def __init__(self, models: Mapping[str, Any], defined: Sequence[str]) -> None:
        self.models, self.defined = models, defined
        self.parameters = {x for model in models.values() for x in model.parameters}
        self.letters = self.parameters.union(*(model.states for model in models.values()))
        self.free: set[str] = set()
        self.binders: dict[str, Node] = {}
        self.affine: Node | None = None
        """An argument in which x, y and z are variables."""

    def of_sort(self, wanted: str, node: Node, bound: Bound) -> Node:
        checked, sort = self.term(node, bound)
        if sort != wanted:
            fix = "; compare it with something" if (wanted, sort) == (CLAIM, NUMBERS) else ""
            raise node.error(f"{wanted} is needed here, but this is {sort}{fix}")
        return checked

    def all_of_sort(self, wanted: str, node: Node, bound: Bound) -> Node:
        return node._replace(args=tuple(self.of_sort(wanted, x, bound) for x in node.args))

    def term(self, node: Node, bound: Bound) -> tuple[Node, str]:
        match node.op:
            case "name":
                return self.name(node, bound)
            case "text":
                return node, TEXT
            case "keyword":
                raise node.error(f"{node.value}=... names an argument; to compare, write ==")
            case "and" | "or" | "not":
                return self.all_of_sort(CLAIM, node, bound), CLAIM
            case "compare":
                return self.comparison(node, bound), CLAIM
            case "set" | "tuple" if not node.args:
                raise node.error("these brackets are empty; for an empty set, count it")
            case "entry" if len(node.args) != 2:
                raise node.error("write one number in the square brackets, as in W[1][2]")
            case "set":
                first, sort = self.term(node.args[0], bound)
                if sort not in _COMPARABLE:
                    raise first.error(
                        f"a set lists numbers, models, symmetries or changes, not {sort}"
                    )
                rest = (self.of_sort(sort, x, bound) for x in node.args[1:])
                return node._replace(args=(first, *rest)), set_of(sort)
            case "call" if node.value in _LOGIC:
                return self.logic(node, bound), CLAIM
            case "call":
                return self.call(node, bound)
        return self.all_of_sort(NUMBERS, node, bound), NUMBERS

    def name(self, node: Node, bound: Bound) -> tuple[Node, str]:
        name = node.value
        if name in bound:
            return node, bound[name]
        if name in self.models:
            if name in self.parameters:
                raise node.error(f"{name} is both a model and a parameter; rename one of them")
            self.free.update(x for x in self.models[name].parameters if x not in bound)
            return node._replace(op="model"), MODEL
        if name not in self.letters:
            close = difflib.get_close_matches(name, [*self.defined, *bound, *self.letters], 1)
            hint = f"did you mean {close[0]}? Otherwise " if close else ""
            raise node.error(
                f"{name:.40} is not defined; {hint}give a model of that name, or for a number "
                f"write forall({name:.40}, ...) or exists({name:.40}, ...)"
            )
        self.free.add(name)
        return node, NUMBERS

    def comparison(self, node: Node, bound: Bound) -> Node:
        (left, sort), relations = self.term(node.args[0], bound), set(node.value)
        if relations <= {"in", "not in"}:
            allowed, other = sort in _COMPARABLE, set_of(sort)
        elif relations <= {"==", "!="}:
            allowed, other = (member_of(sort) or sort) in _COMPARABLE, sort
        else:
            allowed, other = sort == NUMBERS, sort
        if not allowed:
            fix = "; write iff(one, the other)" if sort == CLAIM else ""
            raise left.error(f"{node.value[0]} does not apply to {sort}{fix}")
        rest = (x if ABOUT in relations else self.of_sort(other, x, bound) for x in node.args[1:])
        return node._replace(args=(left, *rest))

    def logic(self, node: Node, bound: Bound) -> Node:
        word, count = node.value, len(node.args)
        if count < 2 or (word == "iff" and count > 2):
            before = {"implies": "condition", "iff": "claim", "let": "a=1"}.get(word, "x")
            raise node.error(f"write {word}({before}, claim)")
        if word in ("implies", "iff"):
            return self.all_of_sort(CLAIM, node._replace(op=word, value=None), bound)
        _refuse_shared(node.args[:-1], bound)
        checked = self.quantified(node, node.args, bound)
        if not any(_binds(item, bound) for item in node.args[:-1]):
            raise node.args[0].error(
                f"this {word} binds no letter; name it first, as in {word}(a, a^2 < 2, claim)"
            )
        return checked

    def quantified(self, node: Node, items: Sequence[Node], bound: Bound) -> Node:
        """The first binder, or run of letters and conditions, around all that follows it."""
        word, first = node.value, items[0]
        if not items[1:]:
            return self.of_sort(CLAIM, first, bound)
        if word == "let" and first.op != "keyword":
            raise first.error("write let(name=value, claim)")
        is_let = word == "let" or _has_one_value(first, bound, ())
        if is_let or _ranges_over_set(first, bound):
            value, sort = self.term(first.args[-1], bound)
            place = first if word == "let" else first.args[0]
            if (inner := sort if is_let else member_of(sort)) in (None, CLAIM):
                raise value.error(f"{place.value} cannot stand for, or range over, {sort}")
            body = self.quantified(node, items[1:], self.binding(place, str(inner), bound))
            if is_let and place.value not in names_used(body, self.models):
                raise place.error(f"{place.value} gets a value, but nothing here has that name")
            op = "let" if is_let else f"{word} in"
            return node._replace(op=op, args=(value, body), value=place.value)
        names: list[str] = []
        conditions = []
        while items[1:]:
            if _ranges_over_set(item := items[0], bound) or _has_one_value(item, bound, names):
                break
            if letter := item if item.op == "name" else self.restricted(item, bound, names):
                bound = self.binding(letter, NUMBERS, bound)
                names.append(letter.value)
            conditions += [] if item.op == "name" else [item]
            items = items[1:]
        parts = [self.of_sort(CLAIM, condition, bound) for condition in conditions]
        parts.append(self.quantified(node, items, bound))
        if not names:
            return node._replace(op="implies" if word == "forall" else "and", args=tuple(parts))
        return node._replace(op=word, args=tuple(parts), value=tuple(names))

    def restricted(self, condition: Node, bound: Bound, own: Sequence[str]) -> Node | None:
        """In ``exists(a, w < a, ...)``, a model's w might be bound here or stand for all values."""
        letter = _restricted(condition, bound, ())
        if letter and letter.value in self.letters and not _restricted(condition, bound, own):
            raise letter.error(
                f"say where {letter.value} is bound: name it before this condition, "
                f"or put forall({letter.value}, ...) around the claim"
            )
        return letter

    def binding(self, place: Node, sort: str, bound: Bound) -> Bound:
        name = place.value
        if name in bound or name in self.defined or (sort != NUMBERS and name in self.parameters):
            raise place.error(f"{name} has a meaning already; choose another name")
        if len(bound) >= MAX_NAMES:
            raise place.error(f"more than {MAX_NAMES} names are bound here, which is the limit")
        self.binders[name] = place
        return {**bound, name: sort}

    def call(self, node: Node, bound: Bound) -> tuple[Node, str]:
        rows = [row for row in QUESTIONS if row.name == node.value]
        if not rows:
            names = [*_LOGIC, *(row.name for row in QUESTIONS), "tanh", "exp", "log", "sqrt"]
            close = difflib.get_close_matches(node.value.lower(), names, 1)
            is_factor = node.value in bound or node.value in self.letters or not close
            hint = f"for a product, write {node.value:.40}*(...)" if is_factor else ""
            hint = hint or f"did you mean {close[0]}?"
            raise node.error(f"there is no question {node.value:.40}; {hint}")
        checked: dict[int, tuple[Node, str]] = {}
        if rows[1:] and node.args and node.args[0].op != "keyword":
            # Rows of one name differ in the sort of their first argument.
            _, sort = checked[id(node.args[0])] = self.term(node.args[0], bound)
            rows = [row for row in rows if _fits(sort, next(iter(row.takes.values())))] or rows
        row, arguments = rows[0], []
        matched = _matched(node, row)
        varied = {
            x.value: NUMBERS for name, x in matched if row.takes[name] == VARIED and x.op == "name"
        }
        for k, (name, argument) in enumerate(matched):
            wanted, inner = row.takes[name], {**bound, **varied} if k < 2 else bound
            if wanted == AFFINE:
                _refuse_variables(argument, {*bound, *self.parameters})
                self.affine = argument = _with_variables(argument)
            value, sort = checked.get(id(argument)) or self.term(argument, inner)
            if not _fits(sort, wanted) or (wanted in (LETTER, VARIED) and value.op != "name"):
                raise argument.error(f"{row.usage} needs {wanted} here, but this is {sort}")
            arguments.append(argument._replace(op="keyword", args=(value,), value=name))
        return node._replace(args=tuple(arguments), value=row), row.gives


def _with_variables(node: Node) -> Node:
    if node.op == "name" and re.fullmatch(VARIABLE, node.value):
        return node._replace(op="variable")
    return node._replace(args=tuple(map(_with_variables, node.args)))


def _refuse_variables(function: Node, letters: set[str]) -> None:
    if clash := sorted(x for x in letters if re.fullmatch(VARIABLE, x)):
        raise function.error(f"{clash[0]} is a variable here, but a number outside; rename that")


def _fits(sort: str, wanted: str) -> bool:
    if wanted == ANY_SET:
        return member_of(sort) is not None
    return sort == (NUMBERS if wanted in (WHOLE, AFFINE, LETTER, VARIED) else wanted)


def _matched(call: Node, row: QuestionRow) -> list[tuple[str, Node]]:
    """Each argument with its name in the row, in the row's order."""
    waiting, found = list(row.takes), []
    for argument in call.args:
        if argument.op == "keyword":
            names = [x for x in waiting if x.rstrip("?") == argument.value]
        else:
            names = waiting[:1]
        if not names:
            raise argument.error(f"this argument has no place in {row.usage}")
        found.append((names[0], argument.args[0] if argument.op == "keyword" else argument))
        if not names[0].endswith("*"):
            waiting.remove(names[0])
    if missing := [x for x in waiting if not x.endswith("?") and x not in dict(found)]:
        raise call.error(f"{missing[0].rstrip('*')} is missing; write {row.usage}")
    return sorted(found, key=lambda pair: list(row.takes).index(pair[0]))


def _binds(item: Node, bound: Bound) -> bool:
    is_named = item.op in ("name", "keyword") or _ranges_over_set(item, bound)
    return is_named or _restricted(item, bound, ()) is not None


def _refuse_shared(items: Sequence[Node], bound: Bound) -> None:
    """In ``a, b > 0``, ``a, b in S`` and ``0 < a, b < 1``, a reader takes the range for both."""
    earlier = set(bound)
    for before, item in pairwise(items):
        earlier.update(x.value for x in before.walk() if x.op == "name")
        is_open = before.op == "compare" and len(before.args) == 2 and before.value != ("==",)
        is_open = is_open and _restricted(before, bound, ()) is before.args[1]
        last = before.args[1] if is_open else before
        if last.op != "name" or item.op != "compare" or item.value == ("==",):
            continue
        letter, uses = item.args[0], {x.value for x in item.walk() if x.op == "name"}
        if letter.op == "name" and letter.value not in earlier and last.value not in uses:
            raise letter.error(
                f"this range may be for {last.value} too; give each letter its own, "
                f"or put {last.value} after it"
            )


def _ranges_over_set(item: Node, bound: Bound) -> bool:
    is_membership = item.op == "compare" and item.value == ("in",)
    return is_membership and item.args[0].op == "name" and item.args[0].value not in bound


def _has_one_value(item: Node, bound: Bound, own: Sequence[str]) -> bool:
    """Whether this is a condition such as ``a == 1``, which is decided by putting that in."""
    if item.op != "compare" or item.value != ("==",):
        return False
    letter, value = item.args
    is_defined = all(x.value != letter.value for x in value.walk())
    return is_defined and _restricted(item, bound, own) is letter


def _restricted(condition: Node, bound: Bound, own: Sequence[str]) -> Node | None:
    """The letter that a condition such as ``a > 0`` or ``0 < a < 1`` binds, if it binds one."""
    if condition.op != "compare" or any(x.value in own for x in condition.walk()):
        return None
    first, second, *more = condition.args
    is_number = all(x.op != "name" for x in first.walk())
    letter = second if more or is_number else first
    return letter if letter.op == "name" and letter.value not in bound else None
