"""Which state of one model is which of another, for every question about two models."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ..exact.ambiguity import refuse
from ..exact.real import parameters_in
from ..exact.spelling import Names
from ..runtime.errors import BadInput
from .representation import Representation
from .result import Json, shortened
from .system import SmoothSystem


@dataclass(frozen=True)
class Matching:
    """``first[i]`` of the first model is ``second[i]`` of the second."""

    by: Literal["name", "position"]
    first: tuple[str, ...]
    second: tuple[str, ...]
    is_plain: bool = False
    """Whether both models list the same states in the same order, which goes without saying."""

    def aligned(self, second: Representation) -> Representation:
        """The second model in the states of the first."""
        return second.reordered(self.second).replace(states=self.first)

    def lines(self) -> list[str]:
        """What an answer says of it."""
        return [] if self.is_plain else [f"The states are {self.clause()}."]

    def details(self) -> Json:
        """The same for JSON. In a certificate, it tells the checker to match states as here."""
        pairs = list(map(list, zip(self.first, self.second, strict=True)))
        return {} if self.is_plain else {"matching": {"by": self.by, "states": pairs}}

    def clause(self) -> str:
        """How the states are matched, as the end of a sentence."""
        pairs = [f"{x} is {y}" for x, y in zip(self.first, self.second, strict=True) if x != y]
        return f"matched by {self.by}" + f" ({', '.join(shortened(pairs))})" * bool(pairs)


def matching(
    first: Representation | SmoothSystem, second: Representation | SmoothSystem
) -> Matching:
    """By name, where x_1 is x1 and X is x; by position only if no name is shared.

    Both models have the same number of states. Names that leave a doubt are refused.

    >>> xy = Representation([[0, 0, 0]] * 2, states=["x", "y"])
    >>> matching(xy, xy.replace(states=("y", "X"))).clause()
    'matched by name (x is X)'
    >>> matching(xy, xy.replace(states=("u", "v"))).clause()
    'matched by position (x is u, y is v)'
    """
    if isinstance(first, Representation) and isinstance(second, Representation):
        refuse_doubtful_parameters(first, second)
    ours, theirs = first.states, second.states
    if set(ours) == set(theirs):
        return Matching("name", ours, ours, is_plain=ours == theirs)
    partners = _partners(ours, theirs)
    if not partners:
        return Matching("position", ours, theirs)
    # Of V and v in one model, neither is known to be the other model's v_ or V_.
    renamed = [(x, y) for x, y in partners.items() if x != y]
    own, other = Names(ours), Names(theirs)
    is_unique = not any(own.like(x) or other.like(y) for x, y in renamed)
    if len(partners) < len(ours) or not is_unique:
        raise BadInput(
            f"the states ({_listed(ours)}) and ({_listed(theirs)}) have some names in common, but "
            "do not pair up by name; give the states of both models the same names"
        )
    return Matching("name", ours, tuple(partners.values()))


def _partners(ours: tuple[str, ...], theirs: tuple[str, ...]) -> dict[str, str]:
    exact, alike = set(theirs), Names(theirs)
    return {x: y for x in ours if (y := x if x in exact else alike.like(x))}


def refuse_doubtful_parameters(first: Representation, second: Representation) -> None:
    """A parameter is shared by its exact name, so it must not be close to another name."""
    _refuse_those_of(first, second, "first", "second")
    _refuse_those_of(second, first, "second", "first")


def _refuse_those_of(mu: Representation, nu: Representation, this: str, that: str) -> None:
    if not mu.parameters:
        return
    # An assumption may name the other model's parameters, so only the entries tell whose one is.
    ours, theirs = (parameters_in(m.formulas) for m in (mu, nu))
    others, states = Names(sorted(theirs - ours)), Names(nu.states)
    for name in sorted(set(mu.parameters) - theirs):
        state = name if name in nu.states else states.like(name)
        if name in ours and (other := others.like(name)):
            fault = f"the {that} has {other}; spell them alike, or rename one"
        elif state and state not in mu.states:
            fault = f"the {that} has the state {state}; rename one of them"
        else:
            continue
        refuse(BadInput(f"the {this} model has the parameter {name}, and {fault}"))


def _listed(names: Collection[str]) -> str:
    return ", ".join(shortened(list(names)))
