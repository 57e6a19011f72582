"""An author's definition as a fact of the kernel, which checks that it only names something."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..logic.reading import build
from ..logic.statements import Fact
from ..logic.terms import (
    BOOL,
    INT,
    REAL,
    TRUE,
    Sort,
    Term,
    Variable,
    both,
    conjuncts,
    forall,
    symbols,
)
from ..logic.vocabulary import TRANSFORMATION, own_symbol
from .domains import acting, applies, conditions, defined_and_true
from .meaning import Interpreter, variables_of
from .phrases import Introduced, Phrase, all_of, named
from .shelf import OWN, Shelf
from .terms import LETTER_OF, claimed, renamed, shown
from .words import Unreadable

_RESERVED = {
    "n", "tau", "r", "w", "op1", "abs", "factorial", "units", "upto", "tanh", "exp", "ands",
    "minimal", "irreducible",
}  # fmt: skip
"""The notation is built on these. An author may take over any other of the library's names."""
_MAX_ARGUMENTS = 9
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")


def defined(shelf: Shelf, declared: Introduced, left: Phrase, body: Phrase) -> tuple[Shelf, str]:
    """The shelf with the definition on it, and the definition as the kernel has it."""
    name, arguments = _parts(left)
    if not _NAME.fullmatch(name) or len(arguments) > _MAX_ARGUMENTS:
        problem = f"a name has up to 40 plain letters and digits, and {_MAX_ARGUMENTS} arguments"
        raise Unreadable(left.at, problem)
    if name in shelf.own or name in _RESERVED:
        raise Unreadable(left.at, f"{name} has a meaning already; choose another name")
    by_name = {letter.text: letter for letter in declared.letters}
    letters = [by_name.get(part.text, replace(part, head="letter")) for part in arguments]
    names = {letter.text for letter in letters}
    letters = [p if names >= {o.text for o in p.parts} else replace(p, parts=()) for p in letters]
    reader, fault = Interpreter(shelf.own), None
    asked = all_of(list(_about(names, declared, reader)), left.at)
    recursive = any(part.text == name for part in body.walk()) and name not in names
    # A recursion is read with the symbol's sorts guessed: integers, unless they are declared.
    for gives in (INT, REAL, BOOL) if recursive else (None,):
        try:
            if gives:
                letters = [replace(letter, sort=letter.sort or INT) for letter in letters]
                head = _head(name, gives, [letter.sort or INT for letter in letters], left)
                if symbol := own_symbol(head):
                    reader.own[name] = symbol
            inner, meaning = reader.read(body, {}, letters, gives)
        except Unreadable as problem:
            fault = fault or problem
        else:
            _, domain = reader.read(asked, inner)
            return _checked(
                shelf, name, variables_of(inner, letters), domain, meaning, reader, left
            )
    raise fault or Unreadable(left.at, "this cannot be read as a definition")


def _about(arguments: set[str], declared: Introduced, reader: Interpreter) -> Iterator[Phrase]:
    """The declared conditions on these letters. Each is on the last that was declared in it."""
    waiting = declared.conditions[::-1]
    while waiting:
        if (condition := waiting.pop()).head == "and":
            waiting += condition.parts[::-1]
            continue
        letters = {letter.text for letter in reader.undeclared(condition, {})}
        last = [letter.text for letter in declared.letters if letter.text in letters][-1:]
        if letters <= arguments:
            yield condition
        elif arguments.intersection(last):
            other = min(letters - arguments)
            problem = f"this ties {last[0]} to {other}; make {other} an argument too"
            raise Unreadable(condition.at, problem)


def _parts(left: Phrase) -> tuple[str, list[Phrase]]:
    match left.head, left.parts:
        case "name", _:
            name, arguments = left.text, []
        case "call", (Phrase("name") as function, *arguments):
            name = function.text
        case "is", parts:
            name, arguments = left.text, [*reversed(parts)]
        case "are", parts:
            name, arguments = left.text, [*parts]
        case _:
            raise Unreadable(left.at, "begin with what is defined, as in 'gap(x, y) = ...'")
    if wrong := [part for part in arguments if part.head != "name"]:
        raise Unreadable(wrong[0].at, "each argument of what is defined must be a letter")
    return name, [named(part.text, part.at) for part in arguments]


def _head(name: str, gives: Sort, takes: list[Sort], left: Phrase) -> str:
    letters = LETTER_OF | {BOOL: "is"}
    if not letters.keys() >= {gives, *takes}:
        raise Unreadable(left.at, f"{name} would give a kind of object that cannot be named")
    return f"own_{'_'.join(letters[sort] for sort in (gives, *takes))}__{name}"


def _checked(
    shelf: Shelf,
    name: str,
    arguments: Sequence[Variable],
    domain: Term,
    body: Term,
    reader: Interpreter,
    left: Phrase,
) -> tuple[Shelf, str]:
    """What was declared of the arguments is part of a property, and the domain of a function."""
    head = _head(name, body.sort, [argument.sort for argument in arguments], left)
    domain = domain if body.sort == BOOL else defined_and_true(domain, shelf.domains)
    asked = [part for part in conjuncts(domain) if part != TRUE]
    if body.sort == BOOL:
        asked, body = [], both(list(dict.fromkeys([*asked, *conjuncts(body)])))
    needed = conditions(body, asked, {**shelf.domains, head: (arguments, asked)})
    if needed and any(symbol == head for symbol, _ in symbols(body)):
        problem = f"a recursion must stay defined, so see to {shown(both(needed), reader.letters)}"
        raise Unreadable(left.at, problem)
    equation = build("iff" if body.sort == BOOL else "=", build(head, *arguments), body)
    claim = claimed(forall(arguments, equation))
    text = shown(claim.term, reader.letters)
    fact, symbol = Fact(f"{OWN}definition-{name}", "definition", claim, text), own_symbol(head)
    if symbol is None:
        raise Unreadable(left.at, f"{name} cannot be the name of a symbol")
    # No variable of a lemma has a number that begins with 0, so none meets a bound one of these.
    bound = [v for v in reader.written if v not in arguments]
    apart = {v: f"{LETTER_OF[v.sort]}0{len(shelf.own)}{k}" for k, v in enumerate(bound, 1)}
    domains = {head: (arguments, [renamed(part, apart) for part in (*asked, *needed)])}
    if body.sort == TRANSFORMATION:
        count = reader.variable("#", INT)
        where = applies(renamed(body, apart), count, (), shelf.domains)
        domains[acting(head)] = ([*arguments, count], where)
    extended = shelf.with_definition(name, symbol, fact, domains)
    if objection := extended.kernel.theory.facts[fact.name].objection:
        raise Unreadable(left.at, f"this is no definition: {objection.replace(head, name)}")
    return extended, text
