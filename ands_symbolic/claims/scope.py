"""What the names in a claim stand for, at one place in it."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..exact.conditions import Condition
from ..exact.real import Scalar, parameter, parameters_in
from ..exact.regions import Region, conditions_in, meet
from ..exact.syntax import Node
from ..model.result import Result
from .values import Between


@dataclass
class ClaimRun:
    """What all parts of one attempt at a claim share."""

    models: Mapping[str, Any]
    taken: set[str]
    """Every name in the claim and in its models."""
    digits: int
    bounds: dict[str, Between] = field(default_factory=dict)
    """A number that is only enclosed stands in formulas as a letter, with these bounds."""
    assumed: dict[Condition, None] = field(default_factory=dict)
    """The models' own conditions, by which a quantifier was restricted."""
    wants_digits: bool = False
    """Whether an enclosure was too wide for some comparison."""

    def fresh(self, stem: str) -> str:
        """A name that nothing else has: the stem itself, if that is free."""
        names = itertools.chain([stem], (f"{stem}_{k}" for k in itertools.count(len(self.taken))))
        self.taken.add(name := next(name for name in names if name not in self.taken))
        return name

    def may_be_infinite(self, letters: Iterable[str]) -> bool:
        """A count without an upper bound may be, so its letter is no real number."""
        return any(x in self.bounds and self.bounds[x].high is None for x in letters)

    def bounded(self, bounds: Between) -> Scalar:
        self.bounds[name := self.fresh("value")] = bounds
        return parameter(name)

    def with_bounds(self, region: Region) -> Region:
        """The region, together with what is known of the enclosed numbers in it."""
        known = []
        for name in sorted(letters_in(region) & self.bounds.keys()):
            x, bounds = parameter(name), self.bounds[name]
            known.append(Condition(x - bounds.low, ">="))
            known += [] if bounds.high is None else [Condition(bounds.high - x, ">=")]
        return meet([region, *known])


def names_used(tree: Node, models: Mapping[str, Any]) -> set[str]:
    """Those in a part of a claim, and the parameters of the models in it."""
    nodes = list(tree.walk())
    parameters = (models[x.value].parameters for x in nodes if x.op == "model")
    return {x.value for x in nodes if x.op == "name"}.union(*parameters)


def letters_in(region: Region) -> frozenset[str]:
    return parameters_in(condition.value for condition in conditions_in(region))


@dataclass(frozen=True)
class TermValue:
    """The value of a term, the conditions under which it is defined, and what it came from."""

    value: Any
    domain: tuple[Condition, ...] = ()
    answers: tuple[Result, ...] = ()


@dataclass(frozen=True)
class ClaimScope:
    run: ClaimRun
    names: Mapping[str, TermValue] = field(default_factory=dict)
    """The values of the bound names. A letter that stands for all its values is a parameter."""
    binders: tuple[Node, ...] = ()
    """Each ``let`` and each quantifier over a set that encloses this place, the outermost first."""
    given: Region = True
    """The values of the letters that matter here. What is found need be right only for those."""
    is_sample: bool = False
    """Whether a search chose a value. A term that is undefined there is no fault of the text."""
    estimates: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Guesses that stand in for some questions, while only a margin is wanted."""
    asked: dict[Any, Any] = field(default_factory=dict)
    """What was computed with these very values, so that no question is asked twice."""

    def binding(self, names: Mapping[str, TermValue], *, is_sample: bool = False) -> ClaimScope:
        is_sample |= self.is_sample
        return replace(self, names={**self.names, **names}, is_sample=is_sample, asked={})
