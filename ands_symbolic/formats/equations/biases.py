"""Parameters of an A-NDS that may be meant as terms in its states.

Only a name that stands in biases alone can be one: as a weight, it would make a product of states.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Container
from itertools import chain

from ...exact.real import Real, parameters
from ...exact.spelling import GREEK_NAMES, is_word
from ...exact.vectors import stored_in
from ...model.representation import Representation

_FACTOR = re.compile(r"[^\W\d_](?:_?[0-9]+)?")
_RUNNING_INDEX = re.compile(r"(\w+?)_?[ijkn]")


def glued_or_indexed(mu: Representation, names: Collection[str]) -> dict[str, str]:
    """Those like ax beside a state x, or x3 beside a state x1, each with the cause and fix."""
    states, stems = set(mu.states), set(map(_stem, mu.states)) - {""}
    found = {}
    for name in sorted(set(names) - GREEK_NAMES):
        factor = _FACTOR.match(name)
        cuts = [k for k in range(1, factor.end() + 1) if name[k:] in states] if factor else []
        if _stem(name) in stems:
            found[name] = (
                f"{name} has no equation; if it is a state, add its equation {name}' = ..."
            )
        elif cuts:
            found[name] = _as_product(name, cuts[0])
    return only_in_biases(mu, found)


def other_state_terms(
    mu: Representation, names: Collection[str], known: Container[str]
) -> dict[str, str]:
    """Those like alphax, xw, x3 beside a state x, x beside x1, x_j beside x_i, v beside Cv."""
    if not names:
        return {}
    states = set(mu.states)
    stems = {_stem(state).rstrip("_") for state in states}
    running = {match[1] for state in states if (match := _RUNNING_INDEX.fullmatch(state))}
    # Cv' may be C*v'. Names such as Ca have two letters as well, so the rest must be free.
    glued = {
        state[k:]: state for state in states for k in _cuts(state) if _is_factor(state[:k], known)
    }
    found = {}
    for name in sorted(set(names) - GREEK_NAMES):
        index = _RUNNING_INDEX.fullmatch(name)
        cuts = [
            k
            for k in _cuts(name)
            if (name[k:] in states and _is_factor(name[:k], known))
            or (name[:k] in states and (name[k:] in known or name[k:] in mu.parameters))
        ]
        if cuts:
            found[name] = _as_product(name, cuts[0])
        elif name in stems:
            found[name] = f"{name} has no equation; if it is a state, add its index"
        elif _stem(name).rstrip("_") in states and name[-1] != "0":  # x0 is a usual constant
            power = f", and for a power, write {name[:-1]}^{name[-1]}" * (name[:-1] in states)
            found[name] = f"{name} has no equation; if it is a state, add one{power}"
        elif index and index[1] in running:
            found[name] = f"{name} has no equation; write out the equation of each state"
        elif name in glued:
            product = f"{glued[name].removesuffix(name)}*{name}'"
            found[name] = f"{name} has no equation, but {glued[name]} has; write {product}"
    return only_in_biases(mu, found)


def _cuts(name: str) -> range:
    return range(1, min(len(name), 40))


def _is_factor(text: str, known: Container[str]) -> bool:
    return text in known or not (text.endswith("_") or is_word(text) or text[:-1] in GREEK_NAMES)


def _as_product(name: str, cut: int) -> str:
    return f"{name} is one name; for a product, write {name[:cut]}*{name[cut:]}"


def _stem(name: str) -> str:
    """x, for x1 and x_12; nothing for a name without an index."""
    stem = name.rstrip("0123456789")
    return stem if stem != name else ""


def only_in_biases(mu: Representation, found: dict[str, str]) -> dict[str, str]:
    """The items of ``found`` whose name stands in a bias, and in no weight."""
    if not found:
        return {}
    biases = chain(mu.w[0], (a[0] for a in mu.a))
    weights = stored_in([*mu.linear, *mu.w[1:], *(a[1:] for a in mu.a)])
    inside, outside = (
        frozenset().union(*(parameters(x) for x in entries if type(x) is Real))
        for entries in (biases, weights)
    )
    return {name: fault for name, fault in found.items() if name in inside and name not in outside}
