"""Input that has two readings. It is refused, unless the program itself stored it.

Stored files are the exception because a model that release 0.1 saved may hold names such as ``a``
and ``A``, and its certificates hold equations as they were typed. Each keeps the one reading that
it had then, so a new check must go through ``refuse``, and must not change what any text means.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar
from warnings import warn

from ..runtime.errors import BadInput

T = TypeVar("T")


class DoubtfulName(UserWarning):
    """A name was read as it is written, but may be a mistake."""


class Ambiguity(NamedTuple):
    error: BadInput
    name: str | None
    """The parameter whose declaration would settle it, if there is one."""


_tolerated: ContextVar[list[Ambiguity] | None] = ContextVar("tolerated", default=None)


def refuse(error: BadInput, name: str | None = None) -> None:
    """Raise the error. Inside ``tolerating``, record it, and let the caller read on."""
    if (found := _tolerated.get()) is None:
        raise error
    found.append(Ambiguity(error, name))


@contextmanager
def tolerating() -> Iterator[list[Ambiguity]]:
    """Inside a ``with`` block, read every name and product literally; yields what was let pass."""
    found: list[Ambiguity] = []
    token = _tolerated.set(found)
    try:
        yield found
    finally:
        _tolerated.reset(token)


def read_stored(read: Callable[[], T], was_saved: Callable[[T, set[str]], bool]) -> T:
    """What ``read`` gives, for input that the program may have saved.

    Saved text has no ambiguous product, but it may have doubtful names. They pass, with a warning,
    if ``was_saved`` recognises the input from its model and those names.
    """
    with tolerating() as found:
        try:
            model = read()
        except BadInput:
            if not found:
                raise
        else:
            names = {ambiguity.name: ambiguity.error for ambiguity in found}
            if not found or (None not in names and was_saved(model, set(map(str, names)))):
                for name, error in names.items():
                    warn(f"{name} is kept as a parameter, as saved: {error}", DoubtfulName, 2)
                return model
    return read()  # refuses the first ambiguity, with its place
