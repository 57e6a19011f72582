"""The search for a network at which a claim fails. Floats guide it, and never decide."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from gmpy2 import mpq

from ..exact.real import Scalar
from ..exact.vectors import Vector
from ..fields.numeric import to_float
from ..model.representation import Representation
from ..runtime.budget import current
from ..runtime.errors import Undecided
from ..search import engine
from ..search.screening import rough_equilibria, rough_flow
from ..search.shrinking import plainest
from ..search.strategies import networks
from .quantifiers import Universal
from .questions.algebra import entries, rows
from .truth import Truth

T = TypeVar("T")

TRIES, _BATCH = 6000, 300
"""Networks in all, and in one batch. Half of a batch is drawn; the rest climbs from its best."""
_HOPELESS = 600
"""If the claim has no value at so many networks, it is likely to have none at any."""
_INNER_TRIES = 20
"""Inside another search, where the tries multiply."""
_SECONDS_A_TRY = 3.0
"""A degenerate equilibrium would take all the time that it is given."""
_SHRINKING_SHARE = 1 / 2
_WEIGHT_OF_NEARNESS = 0.4
"""Less than half, the least step in the margin of a count, so that it only breaks ties."""


def searched(claim: Universal, n: int, r: int) -> Truth:
    """Refuted at a shrunk network, or unknown."""
    trials = _Trials(claim)
    most = _INNER_TRIES if claim.scope.is_sample else TRIES
    strategy, tries, undecided = networks(n, r, linear=("one", "tau")), 0, 0
    for batch in range(0, most, _BATCH):
        run = engine.Run(trials.holds, 0, trials.margin)
        outcome = run.search(strategy, min(_BATCH, most - batch), str(batch))
        tries, undecided = tries + outcome.tries, undecided + outcome.undecided
        if trials.refutation is not None:
            return shrunk(claim, trials.refutation)
        if not outcome.complete or (undecided == tries >= _HOPELESS and not trials.is_guided):
            break
        current().report(batch / most)
    late = "" if current().remaining() else " before the time passed"
    reason = (
        f"a search of {tries:,} networks{late} found none that decides it, which is not a proof"
    )
    if undecided:
        reason += f"; {undecided:,} of them were undecided, as {trials.doubt}"
    return Truth.of(None, reason)


def shrunk(claim: Universal, refutation: Truth) -> Truth:
    """The refutation at the plainest network that is found near this one's witness."""
    trials, witness = _Trials(claim, refutation), refutation.witness.get(claim.name)
    if isinstance(witness, Representation) and witness.is_rational:
        with current().share(_SHRINKING_SHARE).enforced():
            plainest(witness, trials.fails)
    return trials.refutation or refutation


@dataclass
class _Trials:
    """A claim at one network after another, and what became of it."""

    claim: Universal
    refutation: Truth | None = None
    """The latest, which names its own witness."""
    doubt: str = ""
    """Why the first undecided network was so."""
    is_guided: bool = False
    """Whether any network had a margin."""

    def holds(self, mu: Representation) -> bool:
        found = _briefly(lambda: self.claim.at(mu))
        if found.status == "unknown":
            self.doubt = self.doubt or found.reason
            raise Undecided(found.reason)
        if found.status == "refuted":
            self.refutation = found
        return found.status == "proved"

    def margin(self, mu: Representation) -> float | None:
        guesses = _Guesses()
        asked: dict[str, Callable[..., Any]] = {
            "equilibria": guesses.equilibria,
            "flow": guesses.flow,
        }
        distance = _briefly(lambda: self.claim.margin(mu, asked))
        if not distance:  # nothing is known
            return None
        self.is_guided = True
        return distance - min(abs(distance), 1) * _WEIGHT_OF_NEARNESS * guesses.nearly

    def fails(self, mu: Representation) -> bool:
        try:
            return (self.margin(mu) or 0) <= 0 and not self.holds(mu)
        except Undecided:
            return False


def _briefly(work: Callable[[], T]) -> T:
    with current().share(1, most=_SECONDS_A_TRY).enforced():
        return work()


class _GuessedEquilibrium(NamedTuple):
    point: Vector
    unstable: int
    hyperbolic: bool = True


class _GuessedEquilibria(NamedTuple):
    equilibria: tuple[_GuessedEquilibrium, ...]
    remaining: tuple[()] = ()
    reason: str = ""


class _GuessedFlow(NamedTuple):
    enclosures: Vector


@dataclass
class _Guesses:
    """Stand-ins for the slow questions, with the attributes that the table reads of answers."""

    nearly: float = 0.0
    """How close a network that was asked about came to having a further equilibrium."""

    def equilibria(self, model: Any, box: Any = None, digits: int = 0) -> _GuessedEquilibria:
        rough = rough_equilibria(_network(model))
        self.nearly = max(self.nearly, rough.nearly)
        points = (tuple(map(mpq, point)) for point in rough.points.tolist())
        found = tuple(map(_GuessedEquilibrium, points, rough.unstable))
        if box is not None:
            sides = [list(map(to_float, side)) for side in rows(box)]
            found = tuple(e for e in found if all(map(_is_between, e.point, sides)))
        return _GuessedEquilibria(found)

    def flow(self, model: Any, start: Any, time: Any, digits: int = 0) -> _GuessedFlow:
        mu = _network(model)
        x, [t] = entries(start, mu.n), entries(time, 1)
        state = rough_flow(mu, list(map(to_float, x)), to_float(t))
        return _GuessedFlow(tuple(map(mpq, state.tolist())))


def _network(model: Any) -> Representation:
    if not isinstance(model, Representation):
        raise Undecided("only a network has an estimate in floats")
    return model


def _is_between(x: Scalar, ends: list[float]) -> bool:
    return ends[0] <= to_float(x) <= ends[-1]
