"""The time limit of a call, its shares, and its progress.

A public call makes one ``Budget`` and does its work inside ``enforced``. Every loop that can be
long calls ``spend``, whatever layer it is in, and no function needs to be handed the budget.
"""

from __future__ import annotations

import copy
import functools
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import Any, ParamSpec, TypeAlias, TypeVar

from .errors import BadInput, OutOfTime, TooLarge, quoted
from .turn import aside, exclusive, pass_on, wait_until

Progress: TypeAlias = Callable[[float], None]
"""A caller's function, which is told the fraction of the work that is done."""

_P = ParamSpec("_P")
_R = TypeVar("_R")

OVERTIME_SECONDS = 0.25
"""How long after its limit a call may go on, to put what it has found into an answer."""

_in_force: ContextVar[Budget | None] = ContextVar("budget", default=None)
_steps_left: ContextVar[list[int] | None] = ContextVar("steps_left", default=None)


class Budget:
    """A time limit that starts when it is made, and ends no later than the one in force.

    ``None`` is no limit of its own. In another process it ends at the same moment, as far as the
    two machines' clocks agree, and reports no progress.

    >>> with Budget(60).enforced():
    ...     Budget(None).remaining() <= 60, current().share(1 / 2).remaining() <= 30
    (True, True)
    """

    def __init__(self, seconds: float | None, progress: Progress | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and seconds > 0):
            raise BadInput(
                f"the timeout must be a positive number of seconds, not {quoted(seconds, 40)}"
            )
        self.seconds: float = math.inf if seconds is None else float(seconds)
        """The limit as the user gave it, which messages name."""
        self._end = time.monotonic() + self.seconds
        self._latest = self._end + OVERTIME_SECONDS
        self.progress = progress
        self._span = (0.0, 1.0)
        outer = _in_force.get()
        if outer is not None and outer._end < self._end:
            self.seconds, self._end = outer.seconds, outer._end
            self._latest = min(outer._latest, self._end + OVERTIME_SECONDS)

    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise self.error()

    def error(self) -> OutOfTime:
        return OutOfTime(f"the time limit of {self.seconds:g} s passed")

    def share(
        self, fraction: float, *, most: float = math.inf, progress: tuple[float, float] = (0, 1)
    ) -> Budget:
        """This fraction of the time that is left, and at most ``most`` seconds of it.

        Its progress from 0 to 1 counts as that between the two ends of ``progress`` in this one.
        """
        part = copy.copy(self)
        part._end = min(self._end, time.monotonic() + min(fraction * self.remaining(), most))
        part._span = self._scaled(progress[0]), self._scaled(progress[1])
        return part

    def overtime(self) -> Budget:
        """The same, with ``OVERTIME_SECONDS`` more. Nested calls get them once between them."""
        longer = copy.copy(self)
        longer._end = min(self._end + OVERTIME_SECONDS, self._latest)
        return longer

    def report(self, done: float) -> None:
        """Tell the caller that this fraction of the work is done."""
        if self.progress is not None:
            with aside():
                self.progress(self._scaled(done))

    def _scaled(self, done: float) -> float:
        return self._span[0] + done * (self._span[1] - self._span[0])

    @contextmanager
    def enforced(self) -> Iterator[Budget]:
        """Inside a ``with`` block, this is the budget in force, and the thread takes turns."""
        outer, waiting = _in_force.set(self), wait_until.set(self._end)
        try:
            with exclusive():
                yield self
        except BadInput as error:
            # Readers blame the input for whatever stops them, but the time is no fault of it.
            cause: BaseException | None = error
            while isinstance(cause, BadInput):
                cause = cause.__context__
            if isinstance(cause, OutOfTime):
                raise cause from None
            raise
        finally:
            wait_until.reset(waiting)
            _in_force.reset(outer)

    def __copy__(self) -> Budget:
        twin = object.__new__(Budget)
        vars(twin).update(vars(self))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the wall clock is shared with other machines, and counts the time in a queue.
        offset = time.time() - time.monotonic()
        return _received, (self.seconds, self._end + offset, self._latest + offset)


def _received(seconds: float, end: float, latest: float) -> Budget:
    budget, offset = Budget(None), time.time() - time.monotonic()
    budget.seconds, budget._end, budget._latest = seconds, end - offset, latest - offset
    return budget


def long_call(call: Callable[_P, _R]) -> Callable[_P, _R]:
    """For a public call with ``timeout`` and ``progress``. Its progress only rises, and ends at 1.

    So the work inside may report as much or as little as it knows, and may start again.
    """

    @functools.wraps(call)
    def reporting(*arguments: _P.args, **options: _P.kwargs) -> _R:
        progress = options.get("progress")
        if progress is None:
            return call(*arguments, **options)
        if not callable(progress):
            raise BadInput(f"progress must be a function of one number, not {quoted(progress, 40)}")
        highest = -math.inf

        def rising(done: float) -> None:
            nonlocal highest
            if (done := min(float(done), 1.0)) > highest:
                highest = done
                progress(done)

        options["progress"] = rising
        result = call(*arguments, **options)
        with aside():
            rising(1)
        return result

    return reporting


def current() -> Budget:
    """The budget in force, or one without a limit."""
    return _in_force.get() or Budget(None)


def spend(steps: int = 0) -> None:
    """Raise OutOfTime if the budget in force has ended, and give other threads their turn.

    Exact arithmetic also counts its ``steps`` here, for ``step_limit``.
    """
    pass_on()
    if (budget := _in_force.get()) is not None:
        budget.check()
    if steps and (left := _steps_left.get()) is not None:
        left[0] -= steps
        if left[0] < 0:
            raise _OutOfSteps


class _OutOfSteps(OutOfTime):
    """On its way to ``step_limit``, no other method is tried."""


@contextmanager
def step_limit(steps: int, refusal: str) -> Iterator[None]:
    """Raise ``TooLarge(refusal)`` if a ``with`` block spends more steps, on any machine alike."""
    token = _steps_left.set([steps])
    try:
        yield
    except _OutOfSteps:
        raise TooLarge(refusal) from None
    finally:
        _steps_left.reset(token)


if hasattr(os, "register_at_fork"):
    # A pool that forks during one call goes on to serve others.
    os.register_at_fork(after_in_child=lambda: _in_force.set(None))
