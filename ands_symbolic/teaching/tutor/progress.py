"""A student's progress, in a versioned file that is replaced whole or not at all."""

from __future__ import annotations

import itertools
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path

from ...exact.errors import BadInput
from ...formats.disk import FilePath, read_text, write_atomically

T = TypeVar("T")

FORMAT = 1
STATES = ("open", "revealed", "solved")


@dataclass
class Work:
    """What a student did with one question."""

    state: str = "open"
    """The best that was reached. Asking again never lowers it."""
    closed: bool = False
    """Whether the present round is over."""
    round: int = 0
    hints: int = 0
    moves: list[str] = field(default_factory=list)
    helped: bool = False
    """Whether a move of the present round was revealed."""


@dataclass
class Lesson:
    at: str = ""
    """The key of a stop, so that new steps in a later version do not move the student."""
    finished: bool = False
    questions: dict[str, Work] = field(default_factory=dict)


@dataclass
class Progress:
    seed: int = field(default_factory=lambda: secrets.randbelow(10**9))
    """Makes this student's generated networks."""
    current: str = ""
    lessons: dict[str, Lesson] = field(default_factory=dict)

    def lesson(self, name: str) -> Lesson:
        return self.lessons.setdefault(name, Lesson())


def default_path() -> Path:
    """``ANDS_PROGRESS``, or a file in the user's data folder."""
    standard = user_data_path("ands-symbolic", appauthor=False) / "progress.json"
    return Path(os.environ.get("ANDS_PROGRESS") or standard)


class Store:
    """Reads the file before each change, so that a terminal and a notebook can share it.

    A file that is damaged, or from a newer version, is never written to: the first name of
    ``progress.1.json``, ``progress.2.json``, ... that is free or sound takes its place.
    """

    def __init__(self, path: FilePath | None = None) -> None:
        self.path = self._first = (default_path() if path is None else Path(path)).expanduser()
        if os.path.exists(self.path) and not os.path.isfile(self.path):
            raise BadInput(f"{self.path} is not a regular file; name a file for the progress")
        self.progress = Progress()
        self._unread = self._unsaved = ""
        self._load()

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(filter(None, (self._unread, self._unsaved)))

    @property
    def saved(self) -> bool:
        return not self._unsaved

    @contextmanager
    def changing(self) -> Iterator[None]:
        if self.saved:  # otherwise only the memory has the latest work
            self._load()
        yield
        self._load(adopt=False)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            data = {"format": FORMAT, **asdict(self.progress)}
            write_atomically(self.path, json.dumps(data, indent=1) + "\n")
        except (OSError, BadInput) as error:
            self._unsaved = f"Your progress is not being saved: {error}"
        else:
            self._unsaved = ""

    def _load(self, *, adopt: bool = True) -> None:
        first, faults = self._first, []
        spares = (first.with_name(f"{first.stem}.{k}{first.suffix}") for k in itertools.count(1))
        for path in itertools.chain([first], spares):
            self.path = path
            if not os.path.exists(self.path):
                break
            try:
                found = _parsed(read_text(self.path))
            except BadInput as error:
                faults.append(str(error).removeprefix(f"{self.path}: "))
            else:
                self.progress = found if adopt else self.progress
                break
        if faults:
            self._unread = (
                f"{first} was left as it is ({faults[0]}). Progress goes to {self.path.name}."
            )


def _parsed(text: str) -> Progress:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise BadInput("it is damaged") from None
    if _entry(data, "format", int) > FORMAT:
        raise BadInput("it comes from a newer version of ands-symbolic")
    lessons = {name: _lesson(found) for name, found in _entry(data, "lessons", dict).items()}
    return Progress(_entry(data, "seed", int), _entry(data, "current", str), lessons)


def _lesson(data: Any) -> Lesson:
    questions = {key: _work(found) for key, found in _entry(data, "questions", dict).items()}
    return Lesson(_entry(data, "at", str), _entry(data, "finished", bool), questions)


def _work(data: Any) -> Work:
    work = Work(**{key: _entry(data, key, type(x)) for key, x in asdict(Work()).items()})
    if work.state not in STATES or work.hints < 0 or set(map(type, work.moves)) - {str}:
        raise BadInput("it is damaged")
    return work


def _entry(data: Any, key: str, kind: type[T]) -> T:
    found = data.get(key) if isinstance(data, dict) else None
    if not isinstance(found, kind):
        raise BadInput(f"it is damaged at {key!r}")
    return found
