"""Names and definitions that are valid, but that their author hardly meant as they read.

A name that no statement gives is a parameter. Where it has a second reading it is refused, and a
``parameter`` line says which one is meant. Release 0.1 wrote that line for the names that are
raised here. Those that go through ``refuse`` it saved without one.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterable

from ...exact.ambiguity import refuse
from ...exact.spelling import Names, doubts, is_word, spelled_out
from ...exact.tokens import NAME, names_in, plain_signs
from ...model.system import TIME
from ...runtime.errors import BadInput, OutsideFamily
from .source import Source

_EXPONENT = re.compile(rf"{NAME}|([0-9]+\.?[0-9]*|\.[0-9]+)(?:([eE][0-9]*+)((?<=\d)|[-+][0-9]+))?")
_DERIVATIVE = re.compile(r"d_?(\w+?)_?dt|(\w+?)_?(?:dot|prime|dash|[ʹʼ])")
_BULLET = re.compile(rf"\n[-*] +({NAME})$", re.MULTILINE)
_SHORT_DERIVATIVE = re.compile(r"[dD]_?(\w+)|(\w+?)_?[tp]")


def check_names(source: Source) -> list[str]:
    """Refuse what has two readings. The constants that nothing uses are harmless, and returned."""
    refuse_exponents(source)
    free = [name for name in source.free if name not in source.declared and name != TIME]
    for name, fault in misspelt(free, source.states, source.definitions).items():
        raise undeclared(source, name, fault)
    _check_functions(source)
    _check_bullets(source, free)
    _check_derivatives(source, free)
    in_equations = {name for names in source.uses.values() for name in names}
    found = doubtful(free, source.states, source.known, in_equations)
    for name, fault in found.items():
        refuse(undeclared(source, name, fault), name)
    return _unused(source, free)


def undeclared(source: Source, name: str, fault: str) -> BadInput:
    return source.error_at(name, f"{fault}, or if it is a constant add: parameter {name}")


def time_error(source: Source) -> BadInput:
    fault = "t is the time, on which an A-NDS may not depend; remove it"
    return OutsideFamily(str(undeclared(source, TIME, fault)))


def misspelt(
    free: Collection[str], states: Iterable[str], defined: Iterable[str]
) -> dict[str, str]:
    """The free names that differ from a given one by an underscore, a Greek letter or a glued τ."""
    if not free:
        return {}
    faults = {}
    for name in defined:
        faults[spelled_out(name)] = f"has no value, but {name} has; spell them alike"
    for state in states:
        for other in (state, state.replace("_", "")):
            faults[spelled_out(other)] = f"has no equation, but {state} has; spell them alike"
        for tau in ("τ", "tau"):
            if (name := state.removeprefix(tau)) != state:
                faults[spelled_out(name)] = f"has no equation, but {state} has; write {tau}*{name}'"
    return {name: f"{name} {fault}" for name in free if (fault := faults.get(spelled_out(name)))}


def doubtful(
    free: Collection[str], states: Collection[str], given: Collection[str], used: Collection[str]
) -> dict[str, str]:
    """The other free names that may be mistakes. ``used`` are those in equations or definitions."""
    found = doubts(free, given)
    for name in free:
        state = _differentiated(name) or (name[1:] if name[0] == "d" and "dt" in free else None)
        if state in states:
            found[name] = f"{name} may be the derivative of {state}; put its right side here"
        elif name.lower() == "time":
            found[name] = f"{name} may be the time, which is called t; rename it"
        elif name not in used and is_word(name):
            found.setdefault(name, f"{name} stands only in an assumption; remove or correct it")
    return found


def refuse_exponents(source: Source) -> None:
    """Beside a state E, as in Wilson and Cowan's model, 16E-12I is hardly 1.6e-11 times I."""
    states = _exponent_like(source.states)
    for statement in source.statements if states else ():
        for number in _EXPONENT.finditer(statement.text):
            if (state := number[2]) in states:
                raise statement.error(_exponent_fault(number, state), number.start())
        for number in _EXPONENT.finditer(plain_signs(statement.text)):
            if (state := number[2]) in states:
                refuse(statement.error(_exponent_fault(number, state), number.start()))


def without_exponents(text: str, states: Iterable[str]) -> str:
    """The text with those numbers written as products that ``refuse_exponents`` would refuse."""
    clashing = _exponent_like(states)

    def product(number: re.Match[str]) -> str:
        factor, state, power = number.groups()
        return f"({factor}*10^{state[1:]}{power})" if state in clashing else number[0]

    return _EXPONENT.sub(product, text) if clashing else text


def _exponent_like(states: Iterable[str]) -> set[str]:
    return {state for state in states if re.fullmatch("[eE][0-9]*", state)}


def _exponent_fault(number: re.Match[str], state: str) -> str:
    """The power of ten is offered in brackets: x/1*10^-6 would multiply x by it."""
    factor, power = number[1], number[3]
    return (
        f"{number[0]:.40} is ambiguous beside the state {state}; write "
        f"{factor:.40}*{state}{power:.20} or ({factor:.40}*10^{state[1:]}{power:.20})"
    )


def _differentiated(name: str) -> str | None:
    """x, for the ways in which programs name its derivative: dxdt, xdot, x_prime, and also ẋ."""
    if match := _DERIVATIVE.fullmatch(name):
        return match[1] or match[2]
    undotted = unicodedata.normalize(
        "NFC", unicodedata.normalize("NFD", name).replace("\u0307", "")
    )
    return undotted if undotted != name else None


def _check_derivatives(source: Source, free: Collection[str]) -> None:
    """A definition of dydt or dy, beside a free y, is meant as the equation of y."""
    names = Names(free)
    for name in source.definitions if free else ():
        short = _SHORT_DERIVATIVE.fullmatch(name)
        state = _differentiated(name) or (short and (short[1] or short[2]))
        if state and (state in free or names.like(state)):
            refuse(_no_equation(source, name, state))


def _no_equation(source: Source, name: str, state: str) -> BadInput:
    return source.given[name].error(
        f"{name} = ... defines a name; for the equation of {state}, write {state}' = ... "
        f"or d{state}/dt = ..., and otherwise rename {name}"
    )


def _check_bullets(source: Source, free: Collection[str]) -> None:
    """A dash or a star and then one free word, alone on a line, may be an item of a list."""
    words = set(filter(is_word, free))
    for statement in source.statements if words else ():
        for item in _BULLET.finditer(plain_signs(statement.text)):
            if (name := item[1]) in words:
                fault = f"{name} may be a remark; start that with #"
                refuse(undeclared(source, name, fault))


def _check_functions(source: Source) -> None:
    for name, (variable, body) in source.functions.items():
        used = names_in(body.text)
        if other := Names(x for x in used if x not in source.known).like(variable):
            fault = f"{other} is not {variable}, the variable of {name}; spell them alike"
            refuse(body.statement.error(fault))
        if variable != TIME and variable not in used:
            glued = next((x for x in used if x.endswith(variable)), None)
            fix = f"for a product, write {glued.removesuffix(variable)}*{variable}" if glued else ""
            fault = f"{name} does not use its variable {variable}; {fix or 'correct it'}"
            refuse(body.statement.error(fault))


def _unused(source: Source, free: list[str]) -> list[str]:
    """A definition that nothing uses may be an equation, or the value of a misspelt name."""
    shown = (*source.states, *source.readouts)
    roots = [*shown, *source.assumed, *(name for x in shown for name in source.uses[x])]
    needed = source.needed_for(roots)
    unused = [name for name in source.given if name not in needed]
    varying = source.depending_on(source.states) if unused else set()
    for name in unused:
        if state := _differentiated(name):
            refuse(_no_equation(source, name, state))
        elif name in varying:
            fix = f"for an equation write {name}' = ..., and otherwise remove it"
            refuse(source.given[name].error(f"{name} varies, but nothing uses it; {fix}"))
        elif free:
            listed = ", ".join(free[:8])
            refuse(
                source.given[name].error(
                    f"nothing uses {name}, while there is no value for {listed}; correct the "
                    f"spelling, remove this definition, or add: parameter {listed}"
                )
            )
    return unused
