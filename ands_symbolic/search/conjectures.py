"""Users' own conjectures: a smallest counterexample, or none in so many tries."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from gmpy2 import mpq
from hypothesis.strategies import SearchStrategy

from ..exact.real import Real
from ..exact.sparse import Sparse
from ..exact.writing import text
from ..formats.matrices import to_json
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.result import InSymPy, Json, shortened
from ..model.verdict import Verdict
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, OutOfTime
from ..runtime.options import whole_number
from ..runtime.workers import Workers
from .engine import Margin, Outcome, Run

T = TypeVar("T")

BATCH = 200
"""Tries in one task. It is fixed, so that the answer does not depend on the workers."""
_MOST_LINES = 40
"""Of a witness in print: about a screen."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Falsification(Verdict):
    """Refuted, with a ``witness``, or unknown. Trying values proves nothing."""

    tries: int
    undecided: int = 0
    """The tries at which the predicate's answer was unknown."""
    _witness: Any = None
    """The value that the strategy drew."""
    because: Verdict | None = None
    """The predicate's own verdict on the witness, if it returns verdicts."""

    witness = InSymPy()

    def details(self) -> Json:
        counts = {"tries": self.tries, "undecided": self.undecided}
        if self.status != "refuted":
            return counts
        because = {} if self.because is None else {"because": self.because.to_json()}
        return {"witness": _as_json(self._witness), **counts, **because}

    def lines(self) -> list[str]:
        if self.status != "refuted":
            return []
        lines = shortened(_as_text(self._witness).splitlines(), _MOST_LINES)
        return lines if self.because is None else [*lines, *repr(self.because).splitlines()]

    def evidence(self) -> tuple[str, Json]:
        return super().evidence() if self.because is None else self.because.evidence()


@long_call
def falsify(
    predicate: Callable[[T], Any],
    strategy: SearchStrategy[T],
    *,
    margin: Margin[T] | None = None,
    tries: int = 1000,
    seed: int | str = 0,
    shrinks: int = 10_000,
    executor: Executor | None = None,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Falsification:
    """Look for a value of the strategy of which the predicate is false, and shrink it.

    The predicate returns a bool or a verdict. An unknown verdict is no counterexample; an
    exception is passed on, with the value in a note. ``shrinks`` limits the attempts
    to shrink. The witness is *a* smallest one: shrinking finds a local minimum.

    ``margin`` estimates quickly how far a value is from being a counterexample. The search goes
    where it falls, and asks the predicate only where it is at most 0, or None.

    >>> from ands_symbolic import minimal
    >>> from ands_symbolic.search.strategies import representations
    >>> falsify(minimal, representations(n=1)).witness
    Representation([[0, 0, 0]], [[0, 0]], tau=1)
    >>> falsify(lambda mu: mu.r <= 3, representations(), tries=20)
    unknown: no counterexample in 20 tries, which is not a proof.
    """
    _check_arguments(predicate, strategy, tries, shrinks)
    if margin is not None and not callable(margin):
        raise BadInput(f"margin must be a function, not {margin!r:.60}")
    budget = Budget(timeout, progress)
    sweep = _Sweep(predicate, margin, strategy, tries, seed, budget)
    batches = range(-(-tries // BATCH))
    done = undecided = 0
    note = ""
    try:
        # A batch stops when the time is up, and its count is worth waiting for.
        with budget.overtime().enforced(), Workers(executor) as workers:
            for batch, outcome in enumerate(workers.map(sweep, batches)):
                done, undecided = done + outcome.tries, undecided + outcome.undecided
                if outcome.failed:
                    break
                budget.report((batch + 1) / len(batches))
                if not outcome.complete:
                    raise OutOfTime(f"the time limit of {budget.seconds:g} s passed")
    except OutOfTime as error:
        note = f"; {error}"
    else:
        if outcome.failed:
            return _refuted(_shrunk(sweep, batch, shrinks, outcome), done, undecided)
        if not done:
            raise BadInput("every value was filtered out, so nothing was tried; loosen the filters")
    doubt = f"; the predicate was undecided on {undecided:,} of them" if undecided else ""
    reason = f"no counterexample in {_count(done)}, which is not a proof{doubt}{note}."
    return Falsification(status="unknown", reason=reason, tries=done, undecided=undecided)


@dataclass(frozen=True)
class _Sweep(Generic[T]):
    """The task of a worker: one batch of tries, without shrinking."""

    predicate: Callable[[T], Any]
    margin: Margin[T] | None
    strategy: SearchStrategy[T]
    tries: int
    seed: int | str
    budget: Budget

    def __call__(self, batch: int, shrinks: int = 0) -> Outcome:
        tries = min(BATCH, self.tries - batch * BATCH)
        with self.budget.enforced():
            run = Run(self.predicate, shrinks, self.margin)
            return run.search(self.strategy, tries, f"{self.seed}/{batch}")

    def __reduce__(self) -> tuple[Any, ...]:
        # pickle itself can send neither a lambda nor any strategy.
        import cloudpickle

        return _received, (cloudpickle.dumps(vars(self)),)


def _received(data: bytes) -> _Sweep[Any]:
    import cloudpickle

    return _Sweep(**cloudpickle.loads(data))


def _shrunk(sweep: _Sweep[T], batch: int, shrinks: int, first: Outcome) -> Outcome:
    """Repeat here the batch that failed, and shrink its witness; without time, keep the first."""
    with suppress(OutOfTime):
        outcome = sweep(batch, shrinks)
        if outcome.failed or sweep.budget.remaining():
            return outcome
    return replace(first, complete=False)


def _refuted(outcome: Outcome, tries: int, undecided: int) -> Falsification:
    if not outcome.found:
        reason = "the predicate failed once but not again; it must depend on its argument alone."
        if outcome.failed:
            reason = "a worker found a counterexample, but the time passed before it was repeated."
        return Falsification(status="unknown", reason=reason, tries=tries, undecided=undecided)
    [(witness, because)] = outcome.found
    shrunk = "shrunk" if outcome.complete else "shrunk as far as the limits allowed"
    return Falsification(
        status="refuted",
        reason=f"a counterexample, found in {_count(tries)} and {shrunk}.",
        rests_on=("the predicate's own answer",) if because is None else (),
        tries=tries,
        undecided=undecided,
        _witness=witness,
        because=because,
    )


def _check_arguments(predicate: object, strategy: object, tries: object, shrinks: object) -> None:
    if not isinstance(strategy, SearchStrategy):
        raise BadInput(
            f"the second argument must be a strategy, such as representations(), "
            f"not {strategy!r:.60}"
        )
    if not callable(predicate):
        raise BadInput(f"the first argument must be a function, not {predicate!r:.60}")
    whole_number(tries, "tries", 1)
    whole_number(shrinks, "shrinks")


def _count(tries: int) -> str:
    return "1 try" if tries == 1 else f"{tries:,} tries"


def _as_json(value: Any) -> Any:
    if isinstance(value, Representation | Pair):
        return to_json(value)
    if isinstance(value, list | tuple | Sparse):
        return list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(key): _as_json(x) for key, x in value.items()}
    return value if value is None or isinstance(value, bool) else _as_text(value)


def _as_text(value: Any) -> str:
    if isinstance(value, mpq | Real):
        return text(value)
    if isinstance(value, Representation | Pair):
        # The equations alone would hide a unit whose weights are 0.
        return f"{value!r}\n{value}"
    if not isinstance(value, list | tuple | Sparse):
        return str(value)
    if any(isinstance(x, Representation | Pair) for x in value):
        marked = (f"{k}. {_as_text(x)}".replace("\n", "\n   ") for k, x in enumerate(value, 1))
        return "\n".join(marked)
    return f"({', '.join(map(_as_text, value))})"
