"""One run of hypothesis that depends on its seed alone, and leaves nothing behind."""

from __future__ import annotations

import math
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, SupportsFloat, TypeAlias, TypeVar
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, find, settings, target
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import (
    Flaky,
    FlakyFailure,
    NoSuchExample,
    Unsatisfiable,
    UnsatisfiedAssumption,
)
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy, builds, tuples
from platformdirs import user_cache_path

from ..model.verdict import Verdict
from ..runtime.budget import current
from ..runtime.errors import BadInput, Undecided
from ..runtime.turn import Lock, aside, exclusive

T = TypeVar("T")
Margin: TypeAlias = Callable[[T], float | None]
"""A quick estimate of how far a value is from being a counterexample: at most 0 if it looks like
one, and None if there is no telling."""

_LOCK = Lock()
"""For a whole run, since hypothesis also seeds and restores the global ``random``."""


class _Stop(BaseException):
    """Leaves hypothesis at once, which would shrink any ordinary exception as a failure."""


@dataclass(frozen=True)
class Outcome:
    tries: int
    """Values put to the predicate, up to the first counterexample."""
    undecided: int
    failed: bool
    complete: bool
    """False if the time, or the number of shrinking steps, ran out."""
    found: Sequence[tuple[Any, Verdict | None]] = ()
    """The counterexample with its verdict, unless it could not be sent from another process."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        try:
            found = cloudpickle.dumps(self.found)
        except (pickle.PickleError, TypeError):
            found = pickle.dumps(())
        return _received, (self.tries, self.undecided, self.failed, self.complete, found)


def _received(tries: int, undecided: int, failed: bool, complete: bool, found: bytes) -> Outcome:
    return Outcome(tries, undecided, failed, complete, pickle.loads(found))  # noqa: S301


class Run(Generic[T]):
    """Looks for a value of which ``predicate`` is false; ``found`` gets it, with its verdict."""

    def __init__(
        self, predicate: Callable[[T], Any], shrinks: int, margin: Margin[T] | None = None
    ) -> None:
        self.found: list[tuple[T, Verdict | None]] = []
        self._predicate, self._shrinks, self._margin = predicate, shrinks, margin
        self._tries = self._undecided = self._steps = 0
        self._stopped = False
        self._error: Exception | None = None

    def search(self, strategy: SearchStrategy[T], tries: int, seed: str) -> Outcome:
        """Up to ``tries`` draws."""
        options = settings(
            settings.get_profile("default"),
            max_examples=tries,
            phases=[Phase.generate, Phase.target, Phase.shrink],
            database=None,
            derandomize=False,
            deadline=None,
            verbosity=Verbosity.quiet,
            suppress_health_check=list(HealthCheck),
        )
        with _isolated(), exclusive(_unblamed):
            try:
                counted = tuples(builds(self._begin), strategy)
                find(counted, self._fails, settings=options, random=Random(seed))
            except (NoSuchExample, Unsatisfiable):
                pass
            except (_Stop, Flaky) as error:
                # Hypothesis takes a case that we cut short for a flaky one.
                if not self._stopped:
                    if not isinstance(error, FlakyFailure):
                        raise
                    self.found.clear()
        if self._error is not None:
            raise self._error
        return Outcome(
            self._tries, self._undecided, bool(self.found), not self._stopped, self.found
        )

    def _begin(self) -> None:
        """Called before each draw: many of the shrinker's attempts never reach the predicate."""
        self._steps += bool(self.found)
        if not current().remaining() or self._steps > self._shrinks:
            self._stopped = True
            raise _Stop

    def _fails(self, drawn: tuple[None, T]) -> bool:
        value = drawn[1]
        try:
            holds, verdict = (True, None) if self._passes(value) else _judge(self._predicate, value)
        except UnsatisfiedAssumption:
            raise
        except Exception as error:  # noqa: BLE001 (search raises it again, outside hypothesis)
            error.add_note(f"The predicate was given {value!r:.2000}")
            self._error, self._stopped = error, True
            raise _Stop from None
        if not current().remaining():
            # The limit cuts the predicate's own calls short, so its answer may mean nothing.
            self._stopped = True
            raise _Stop
        if not self.found:
            self._tries += 1
            self._undecided += holds is None
        if holds is False:
            self.found[:] = [(value, verdict)]
        return holds is False

    def _passes(self, value: T) -> bool:
        """Whether the margin spares the predicate this value. Hypothesis climbs down the margin."""
        if self._margin is None:
            return False
        try:
            with aside():
                margin = self._margin(value)
        except Undecided:
            return False
        if margin is None:
            return False
        if isinstance(margin, bool) or not isinstance(margin, SupportsFloat):
            raise BadInput(f"the margin must return a number or None, not {margin!r:.60}")
        if math.isfinite(margin):
            target(-float(margin), label="margin")
        return float(margin) > 0


def _judge(predicate: Callable[[T], Any], value: T) -> tuple[bool | None, Verdict | None]:
    """Whether the predicate holds of the value (None for unknown), and its verdict if any."""
    try:
        with aside():
            answer = predicate(value)
    except Undecided:
        return None, None
    if isinstance(answer, Verdict):
        return {"proved": True, "refuted": False, "unknown": None}[answer.status], answer
    # NumPy's and SymPy's truth values equal Python's; None and an open inequality equal neither.
    if answer not in (True, False):
        raise BadInput(f"the predicate must return True, False or a verdict, not {answer!r:.60}")
    return bool(answer), None


@contextmanager
def _unblamed() -> Iterator[None]:
    """Hypothesis blames the strategy when another thread, such as Dask's, uses ``random``."""
    with warnings.catch_warnings():  # noqa: TID251
        warnings.filterwarnings("ignore", "Do not use the `random` module")
        yield


@contextmanager
def _isolated() -> Iterator[None]:
    """Hypothesis mixes the constants of all imported source files into its draws, so a seed
    would mean something else in each process. It has no setting for that, nor for its caches,
    and a backend of our own would not do: shrinking always goes back to this provider.

    Should a release rename the method, searches still work, and a test of the seeds fails.
    """
    plain = patch.object(
        HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True
    )
    with _LOCK.held(), plain:
        home = storage_directory(intent_to_write=False)
        set_hypothesis_home_dir(user_cache_path("ands-symbolic") / "hypothesis")
        try:
            yield
        finally:
            set_hypothesis_home_dir(home.path)
