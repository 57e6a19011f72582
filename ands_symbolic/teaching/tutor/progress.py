"""A student's progress, in a versioned file that is replaced whole or not at all."""

from __future__ import annotations

import itertools
import json
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_data_path

from ...formats.disk import FilePath, read_text, update_atomically
from ...runtime.errors import BadInput

T = TypeVar("T")

FORMAT = 1
STATES = ("open", "revealed", "solved")
_OPTIONAL = {"draft": "", "rung": "", "on_map": False}
"""Entries that a file may lack, with what they then are."""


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
    draft: str = ""
    """What was typed on a rung, and is not accepted yet."""

    def accept(self, move: str, *, is_last: bool) -> None:
        """Records a move, if one is given. The last closes the round."""
        if move:
            self.moves.append(move)
            self.hints = 0
        if is_last:
            reached = "revealed" if self.helped else "solved"
            self.state, self.closed = max(self.state, reached, key=STATES.index), True


@dataclass
class Lesson:
    at: str = ""
    """The key of a stop, so that new steps in a later version do not move the student."""
    finished: bool = False
    questions: dict[str, Work] = field(default_factory=dict)
    """By the key of a stop, or by the name of a rung."""
    rung: str = ""
    """The one that the student is on, if any."""

    def adopt(self, saved: Lesson, seen: Lesson) -> None:
        self.rung = saved.rung if self.rung == seen.rung else self.rung
        self.at = saved.at if self.at == seen.at else self.at
        self.finished |= saved.finished
        for key, theirs in saved.questions.items():
            mine = self.questions.get(key, Work())
            kept = theirs if mine == seen.questions.get(key, Work()) else mine
            kept.state = max(mine.state, theirs.state, key=STATES.index)
            self.questions[key] = kept


@dataclass
class Progress:
    seed: int = field(default_factory=lambda: secrets.randbelow(10**9))
    """Makes this student's generated networks."""
    current: str = ""
    lessons: dict[str, Lesson] = field(default_factory=dict)
    on_map: bool = False
    """Whether the student has left the current statement for the map."""

    def lesson(self, name: str) -> Lesson:
        return self.lessons.setdefault(name, Lesson())

    def adopt(self, saved: Progress, seen: Progress) -> None:
        """Take over what is saved, except where this has changed since the file was ``seen``."""
        self.seed = saved.seed
        self.on_map = saved.on_map if self.on_map == seen.on_map else self.on_map
        self.current = saved.current if self.current == seen.current else self.current
        for name, lesson in saved.lessons.items():
            self.lesson(name).adopt(lesson, seen.lessons.get(name, Lesson()))


def default_path() -> Path:
    """``ANDS_PROGRESS``, or a file in the user's data folder."""
    standard = user_data_path("ands-symbolic", appauthor=False) / "progress.json"
    return Path(os.environ.get("ANDS_PROGRESS") or standard)


class Store:
    """Merges with the file around each change, so that a terminal and a notebook can share it.

    A file that is damaged, or from a newer version, is never written to: the first name of
    ``progress.1.json``, ``progress.2.json``, ... that is free or sound takes its place.
    """

    def __init__(self, path: FilePath | None = None) -> None:
        self.path = self._first = (default_path() if path is None else Path(path)).expanduser()
        if os.path.exists(self.path) and not os.path.isfile(self.path):
            raise BadInput(f"{self.path} is not a regular file; name a file for the progress")
        self.progress, self._seen = Progress(), Progress()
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
        self._load()
        yield
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with _locked(self.path.parent):
                self._load()  # judging takes time, in which another tutor may have saved
                data = {"format": FORMAT, **asdict(self.progress)}
                update_atomically(self.path, json.dumps(data, indent=1) + "\n")
        except (OSError, BadInput) as error:
            self._unsaved = f"Your progress is not being saved: {error}"
        else:
            self._unsaved, self._seen = "", deepcopy(self.progress)

    def _load(self) -> None:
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
                self.progress.adopt(deepcopy(found), self._seen)
                self._seen = found
                break
        if faults:
            self._unread = (
                f"{first} was left as it is ({faults[0]}). Progress goes to {self.path.name}."
            )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """One tutor saves at a time. Where folders cannot be locked, saving still goes ahead."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _parsed(text: str) -> Progress:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise BadInput("it is damaged") from None
    if _entry(data, "format", int) > FORMAT:
        raise BadInput("it comes from a newer version of ands-symbolic")
    lessons = {name: _lesson(found) for name, found in _entry(data, "lessons", dict).items()}
    seed, current = _entry(data, "seed", int), _entry(data, "current", str)
    return Progress(seed, current, lessons, _entry(data, "on_map", bool))


def _lesson(data: Any) -> Lesson:
    questions = {key: _work(found) for key, found in _entry(data, "questions", dict).items()}
    at, finished = _entry(data, "at", str), _entry(data, "finished", bool)
    return Lesson(at, finished, questions, _entry(data, "rung", str))


def _work(data: Any) -> Work:
    work = Work(**{key: _entry(data, key, type(x)) for key, x in asdict(Work()).items()})
    if work.state not in STATES or work.hints < 0 or set(map(type, work.moves)) - {str}:
        raise BadInput("it is damaged")
    return work


def _entry(data: Any, key: str, kind: type[T]) -> T:
    found = data.get(key, _OPTIONAL.get(key)) if isinstance(data, dict) else None
    if not isinstance(found, kind):
        raise BadInput(f"it is damaged at {key!r}")
    return found
