"""Text that is valid, but that its author hardly meant as it reads."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import chain

from ..exact.real import Real, Scalar, parameters
from ..exact.syntax import NAME, plain_name
from ..model.representation import Representation
from .equations_lines import Statement

_LETTERS = {chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(945, 970)}
_SPELLED = str.maketrans(_LETTERS | {"λ": "lambda"})
_EXPONENT = re.compile(rf"{NAME}|([0-9]+\.?[0-9]*|\.[0-9]+)(?:([eE][0-9]*+)((?<=\d)|[-+][0-9]+))?")
_LABEL = re.compile(r"(?<=[\w),.])\s++(\([0-9]+(?:\.[0-9]+)?[a-f]?\))$")
_LONGEST_LABEL = 200
_FACTOR = re.compile(r"[^\W\d_](?:_?[0-9]+)?")


class DoubtfulName(UserWarning):
    """A name was read as a parameter, but may be a slip."""


def spelling(name: str) -> str:
    """What the ways to write one name share.

    >>> spelling("τ_1") == spelling("tau1")
    True
    """
    return re.sub(r"(?<=\D)_(?=\d)", "", name).translate(_SPELLED)


def doubts(states: Collection[str], defined: Iterable[str]) -> dict[str, str]:
    """By ``spelling``, the names that are more likely slips than parameters, and why."""
    found = {"t": "t is the time, on which a field may not depend; remove it"}
    for name in defined:
        found[spelling(name)] = f"{{}} has no value, but {name} has; spell them alike"
    for state in states:
        for other in (state, state.replace("_", "")):
            found[spelling(other)] = f"{{}} has no equation, but {state} has; spell them alike"
        for tau in ("τ", "tau"):
            if state.startswith(tau):
                name = state.removeprefix(tau)
                found[spelling(name)] = (
                    f"{{}} has no equation, but {state} has; write {tau}*{name}' there"
                )
    return found


def suspects(mu: Representation) -> dict[str, str]:
    """The parameters that may be slips, each with its fix.

    They are e, and those that look like a term in the states and occur only in biases.
    """
    candidates = _names_in(chain(mu.w[0], (a[0] for a in mu.a)))
    found = {}
    if candidates:
        states, stems = set(mu.states), {_stem(state) for state in mu.states} - {""}
        for name in sorted(candidates - set(_LETTERS.values())):
            factor = _FACTOR.match(name)
            cuts = [k for k in range(1, factor.end() + 1) if name[k:] in states] if factor else []
            if _stem(name) in stems:
                found[name] = f"if it is a state, add its equation {name}' = ..."
            elif cuts:
                found[name] = f"for a product, write {name[: cuts[0]]}*{name[cuts[0] :]}"
    if found:
        rest = _names_in(chain(*mu.linear, *mu.w[1:], *(a[1:] for a in mu.a)))
        found = {name: fix for name, fix in found.items() if name not in rest}
    if "e" in mu.parameters and "d" not in mu.parameters:
        found["e"] = "for a power of Euler's number, write exp(...)"
    return found


def refuse_label(statement: Statement, functions: Collection[str]) -> None:
    """The number that a paper prints beside an equation would be read as a factor."""
    for piece, end in statement.pieces() if ")" in statement.text else ():
        tail = piece[-_LONGEST_LABEL:]
        if tail.endswith(")") and (label := _LABEL.search(tail)):
            word = re.search(rf"{NAME}$", tail[: label.start()])
            if word is None or plain_name(word[0]) not in functions:
                raise statement.error(
                    f"{label[1]} looks like the number of the equation; remove it, or put * "
                    "before it if it is a factor",
                    end - len(label[1]),
                )


def refuse_exponents(statements: Iterable[Statement], states: Collection[str]) -> None:
    """Beside a state E, as in Wilson and Cowan's model, 16E-12I is hardly 1.6e-11 times I."""
    for statement in statements if _may_clash(states) else ():
        for number in _EXPONENT.finditer(statement.text):
            factor, state, power = number.groups()
            if state in states:
                raise statement.error(
                    f"{number[0]:.40} is ambiguous beside the state {state}; write "
                    f"{factor:.40}*{state}{power:.20} or {factor:.40}*10^{state[1:]}{power:.20}",
                    number.start(),
                )


def without_exponents(text: str, states: Collection[str]) -> str:
    """The text with those numbers written as products that ``refuse_exponents`` would refuse."""

    def product(number: re.Match[str]) -> str:
        factor, state, power = number.groups()
        return f"({factor}*10^{state[1:]}{power})" if state in states else number[0]

    return _EXPONENT.sub(product, text) if _may_clash(states) else text


def _may_clash(states: Iterable[str]) -> bool:
    return any(re.fullmatch("[eE][0-9]*", state) for state in states)


def _names_in(entries: Iterable[Scalar]) -> set[str]:
    return {name for x in entries if isinstance(x, Real) for name in parameters(x)}


def _stem(name: str) -> str:
    """x, for x1 and x_12; nothing for a name without an index."""
    stem = name.rstrip("0123456789")
    return stem if stem != name else ""
