"""The search through the matchings of units, which colours and symmetries keep short."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...exact.real import ONE, Scalar
from ...model.change import Change
from ...model.result import Json
from ...runtime.budget import spend
from ...runtime.errors import Undecided
from ...runtime.lazy import cached_property
from .colouring import Colouring, Colours
from .form import FieldNormalForm, Pairs, named_pairs
from .invariants import Invariant
from .linear import fitting
from .rows import is_scalar
from .scale import fitting_some_scale

_LOOPS, _COUPLINGS, _ALL = range(3)
"""Levels of effort in colouring: each unit's a_j·w_j; the whole matrix a_j·w_k; every invariant."""
_DEAD_ENDS_BEFORE_MORE_EFFORT = 4
"""Units that are told apart still leave a choice of sign, and so two dead ends."""
_MOST_REFINED, _MOST_REFINED_PER_STATE = 300, 4
"""Up to this many units, or this many a state, an r by r matrix is small or like the model's."""
_MOST_REFINED_BRIEFLY = 32
"""Units whose whole matrix takes about a hundredth of a second."""
_HIGHEST_POWER = 2
"""Of L in a coupling. Higher ones have long entries, and the linear equations imply them."""


class Found(NamedTuple):
    change: Change
    pairs: Pairs
    """The matching of all units."""


@dataclass
class SearchRecord:
    """The record of one search. If it finds nothing, this is the proof that there is nothing."""

    colouring: Colouring
    tree: list[Json] = field(default_factory=list)
    dead_ends: int = 0
    tests_early: bool = False
    """Whether the linear equations have once seen what colours did not, and so are tried always."""
    is_dissimilar: bool = False
    """Whether the affine parts alone exclude a change."""


_Branch: TypeAlias = "Generator[tuple[Colours | None, Pairs], Found | None, Found | None]"
"""A node's work. It yields each child that it needs, and is sent what was found there."""


class _NeedsMoreEffort(Exception):
    pass


class MatchingSearch:
    """For changes with time scale ``s`` between two forms with equal n and r.

    ``s`` is None if no total fixes it. If ``briefly``, a few dead ends make it ``Undecided``.
    """

    def __init__(
        self,
        first: FieldNormalForm,
        second: FieldNormalForm,
        s: Scalar | None = ONE,
        *,
        briefly: bool = False,
    ) -> None:
        self.first, self.second, self.s, self._is_brief = first, second, s, briefly
        self.symmetries: list[Found] = []
        """Those of the second form that were found on the way."""
        self._may_refine = first.r <= max(_MOST_REFINED, _MOST_REFINED_PER_STATE * first.n)
        self._set_effort(_ALL if s is None else _LOOPS)
        start = self._colouring.start
        if self._effort == _LOOPS and start and not self._colouring.tells_units_apart(start):
            if self._may_refine:
                self._set_effort(_COUPLINGS)
            elif self._is_wide(self._colouring.branching(start)):
                self._set_effort(_ALL)
        self.attempt = SearchRecord(self._colouring)
        """The latest one."""

    def extend(self, pairs: Pairs) -> Found | None:
        """A change whose matching includes these pairs. None proves that there is none."""
        while True:
            attempt = SearchRecord(self._colouring)
            try:
                found = self._run(attempt, pairs)
            except _NeedsMoreEffort:
                self._set_effort(self._effort + 1 if self._may_refine else _ALL)
            else:
                self.attempt = attempt
                return found

    def candidates(self, pairs: Pairs) -> tuple[int, list[int]] | None:
        """A unit whose partner the colours leave open after these pairs, and its possible ones."""
        colours = self._colours(pairs)
        choice = None if colours is None else self._colouring.branching(colours)
        if self._effort == _LOOPS and self._is_wide(choice):
            self._set_effort(_COUPLINGS if self._may_refine else _ALL)
            return self.candidates(pairs)
        # With more units assumed than there are states, the colours miss something, such as biases.
        if choice and self._effort < _ALL and len(pairs) > self.first.n:
            self._set_effort(_ALL)
            return self.candidates(pairs)
        return choice

    @staticmethod
    def _is_wide(choice: tuple[int, list[int]] | None) -> bool:
        """Whether trying each partner would cost more than finer colours do."""
        return choice is not None and len(choice[1]) > _DEAD_ENDS_BEFORE_MORE_EFFORT

    def evidence(self) -> Json:
        """The latest attempt, as a certificate holds it."""
        colouring, second = self.attempt.colouring, self.second
        return {
            "invariants": [invariant.to_json() for invariant in colouring.invariants],
            "refine": colouring.refines,
            "symmetries": [
                {
                    "change": change.to_json(),
                    "units": [[j, k] for j, k in named_pairs(second, second, pairs) if j != k],
                }
                for change, pairs in self.symmetries
            ],
            "tree": self.attempt.tree,
        }

    def _set_effort(self, effort: int) -> None:
        is_costly = effort > _LOOPS and self.first.r > _MOST_REFINED_BRIEFLY
        if self._is_brief and (is_costly or (effort == _ALL and self.s is not None)):
            raise Undecided("a brief search found no change")
        invariants = [Invariant("coupling")]
        if effort == _ALL:
            if not is_scalar(self.first.linear):
                powers = range(1, min(self.first.n - 1, _HIGHEST_POWER) + 1)
                invariants += [Invariant("coupling", m) for m in powers]
            invariants += [Invariant("offset", 0), Invariant("offset", 1)]
            invariants += [Invariant("rows"), Invariant("columns"), Invariant("return")]
        if self.first.g.reflection is None:
            invariants.append(Invariant("sign"))
        invariants = [x for x in invariants if self.first.r and not (self.s is None and x.degree)]
        refines = effort > _LOOPS and self._may_refine
        self._effort = effort
        self._colouring = Colouring((self.first, self.second), self.s or ONE, invariants, refines)

    def _colours(self, pairs: Pairs) -> Colours | None:
        start = self._colouring.start
        return self._colouring.assuming(start, pairs) if start and pairs else start

    def _run(self, attempt: SearchRecord, pairs: Pairs) -> Found | None:
        """Depth first, on a stack of its own, since there may be a level for each state."""
        stack = [self._branch(attempt, self._colours(pairs), pairs)]
        found = None
        while stack and not attempt.is_dissimilar:
            spend()
            try:
                stack.append(self._branch(attempt, *stack[-1].send(found)))
            except StopIteration as done:
                stack.pop()
                if found := done.value:
                    break
        return found

    def _branch(self, attempt: SearchRecord, colours: Colours | None, assumed: Pairs) -> _Branch:
        index = len(attempt.tree)
        if colours is None:
            self._dead_end(attempt, index, {"end": "colours"})
            return None
        colouring = attempt.colouring
        if (choice := colouring.branching(colours)) is None:
            return self._solved(attempt, index, colours)
        unit, partners = choice
        node: Json = {"unit": self.first.named(unit), "children": [], "symmetries": []}
        attempt.tree.append(node)
        excluded: set[int] = set()
        explored: list[int] = []
        is_tested = False
        for partner in partners:
            if attempt.tests_early and not is_tested:
                is_tested = True
                if self._solved(attempt, index, colours) is None:
                    return None
            if partner in excluded:
                continue
            finer = colouring.assuming(colours, {unit: partner})
            if finer is None or not self._is_like_one_of(explored, partner, assumed):
                node["children"].append([self.second.named(partner), len(attempt.tree)])
                yield finer, assumed | {unit: partner}
                excluded.add(partner)
                explored += [partner] * (finer is not None)
            node["symmetries"] = self._fixing(assumed)
            close(excluded, [self.symmetries[i].pairs for i in node["symmetries"]])
        return None

    def _solved(self, attempt: SearchRecord, index: int, colours: Colours) -> Found | None:
        """A change that fits the forced pairs. Without one, the node becomes a dead end."""
        question = self.first, self.second, attempt.colouring.forced(colours)
        found = fitting_some_scale(*question) if self.s is None else fitting(*question, self.s)
        if isinstance(found, Change):
            return Found(found, question[2])
        attempt.is_dissimilar = found == "similarity"
        attempt.tests_early = self._effort == _ALL
        self._dead_end(attempt, index, {"end": "linear", "direction": found})
        return None

    def _dead_end(self, attempt: SearchRecord, index: int, node: Json) -> None:
        attempt.tree[index:] = [node]
        attempt.dead_ends += 1
        if attempt.dead_ends > _DEAD_ENDS_BEFORE_MORE_EFFORT:
            if self._effort < _ALL:
                raise _NeedsMoreEffort
            if self._is_brief:
                raise Undecided("a brief search found no change")

    def _fixing(self, assumed: Pairs) -> list[int]:
        """The places of the known symmetries that fix every assumed partner."""
        fixed = list(map(abs, assumed.values()))
        return [i for i, (_, to) in enumerate(self.symmetries) if all(to[k] == k for k in fixed)]

    def _is_like_one_of(self, explored: list[int], partner: int, assumed: Pairs) -> bool:
        """Whether a symmetry that fixes the assumed partners takes an explored one to this one."""
        if self._effort < _ALL:
            return False
        fixed = {abs(k): abs(k) for k in assumed.values()}
        for k in explored:
            if found := self._mirror.extend(fixed | {abs(k): partner if k > 0 else -partner}):
                self.symmetries.append(found)
                return True
        return False

    @cached_property
    def _mirror(self) -> MatchingSearch:
        """The search for symmetries of the second form."""
        if self.first is self.second and self.s == 1:
            return self
        return MatchingSearch(self.second, self.second)


def close(units: set[int], symmetries: list[Pairs]) -> None:
    """Add every signed unit to which the symmetries lead from these."""
    waiting = list(units)
    for k in waiting:
        for to in symmetries:
            if (image := to[k] if k > 0 else -to[-k]) not in units:
                units.add(image)
                waiting.append(image)
