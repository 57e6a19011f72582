"""Where a student stands in a course, and what is in view there."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from ...logic.results import CheckedStatement
from ...logic.statements import Question, Statement
from ...runtime.errors import BadInput
from ...runtime.turn import Lock
from ..verify import Verification
from .asking import Asking
from .board import RUNGS, Board, BoardLine, RungEntry
from .climbing import Climb
from .course import Syllabus
from .progress import Lesson, Store, Work
from .rungs.kinds import rungs_of
from .views import MapEntry, Screen

P = ParamSpec("P")
R = TypeVar("R")

S = TypeVar("S", bound="Standing")

_FIRST_CHAPTER = "4"
"""Where a new student starts. It needs only algebra, and each statement has questions."""


@dataclass(frozen=True)
class _LessonStop:
    key: str
    index: int
    """Of its step in the proof: -1 at the start, and the number of steps at the end."""
    question: Question | None = None


def _stops(statement: Statement) -> list[_LessonStop]:
    stops = [_LessonStop("", -1)]
    for index, step in enumerate(statement.proof):
        asked = enumerate(step.questions or (None,), 1)
        stops += [_LessonStop(f"{step.name}#{k}", index, question) for k, question in asked]
    return [*stops, _LessonStop("end", len(statement.proof))]


def alone(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """No other thread moves the tutor on meanwhile."""

    @wraps(method)
    def locked(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with self._lock.held():
            return method(self, *args, **kwargs)

    return locked


class Standing:
    """On the map, on a rung, or at a step of a proof. ``Tutor`` adds the commands that move on."""

    def __init__(self, store: Store, course: Syllabus, verification: Verification | None) -> None:
        self._store, self.course = store, course
        self._checked = {} if verification is None else {c.id: c for c in verification}
        self._id, self._place, self._lock = "", 0, Lock()

    @property
    def progress_file(self) -> Path | None:
        """None while the progress cannot be saved."""
        return self._store.path if self._store.saved else None

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the progress file."""
        return self._store.warnings

    @property
    @alone
    def entries(self) -> list[MapEntry]:
        """The map: every statement in the order of the thesis, with the student's progress."""
        return [self._entry(outline.statement) for outline in self.course.outlines.values()]

    @property
    def suggestion(self) -> str:
        """The id that ``next`` opens from the map, or from the end of a statement."""
        entries = self.entries
        ids, last = [entry.id for entry in entries], self._id or self._last
        first = next((k for k, e in enumerate(entries) if e.section.startswith(_FIRST_CHAPTER)), 0)
        start = ids.index(last) + bool(self._id) if last in ids else first
        ahead = entries[start:] + entries[:start]
        return next((entry for entry in ahead if not entry.finished), ahead[0]).id

    @property
    @alone
    def rungs(self) -> tuple[RungEntry, ...]:
        """Those of the open statement."""
        return self._rungs(self._id) if self._id else ()

    @property
    def can_read(self) -> bool:
        """Whether the open statement can be read step by step. A lecturer's has only rungs."""
        return bool(self._id) and not self.course.file

    @property
    @alone
    def board(self) -> Board | None:
        """The present rung, or None."""
        climb = self._climb
        return climb.board(self.course.name(self._written)) if climb else None

    @alone
    def preview(self, text: str) -> tuple[BoardLine, ...]:
        """How a line of proof would be read. Nothing is judged or saved."""
        return climb.preview(text) if (climb := self._climb) else ()

    @alone
    def resume(self) -> None:
        """Stand where the progress file says. Nothing is saved."""
        self._id = "" if self._store.progress.on_map else self._last
        self._place = self._saved_place if self._id else 0

    @property
    @alone
    def screen(self) -> Screen | None:
        """The present step of the proof that is being read, or None."""
        if not self._id or self._climb:
            return None
        checked, stop = self._statement, self._stop
        earlier = checked.proof[: max(stop.index, 0)]
        ended = {n for s in earlier for n in s.step.closes}
        return Screen(
            checked=checked,
            entry=self._entry(checked.statement),
            known=tuple(s for s in earlier if ended.isdisjoint(s.supposing)),
            step=checked.proof[stop.index] if 0 <= stop.index < len(checked.proof) else None,
            task=self._asking.task() if stop.question else None,
            ended=stop.key == "end",
        )

    def _require_lesson(self) -> None:
        if not self._id:
            raise BadInput("no statement is open; type an id such as prop-4.4, or next")

    @property
    def _statement(self) -> CheckedStatement:
        self._require_lesson()
        checked = self._checked.get(self._id)
        return self.course.outlines[self._id].checked if checked is None else checked

    @property
    def _written(self) -> Statement:
        """The open statement, unchecked."""
        return self.course.outlines[self._id].statement

    @property
    def _last(self) -> str:
        """The id of the statement that was open last, if this course has it."""
        current = self._store.progress.current
        return next((name for name in self.course.outlines if self.course.key(name) == current), "")

    @property
    def _climb(self) -> Climb | None:
        if not self._id:
            return None
        outline, rung = self.course.outlines[self._id], self._lesson.rung
        if rung not in rungs_of(outline):
            return None
        work = self._lesson.questions.setdefault(rung, Work())
        return Climb(outline, rung, work, f"{self._store.progress.seed}/{self._id}")

    def _rungs(self, name: str) -> tuple[RungEntry, ...]:
        works = self._store.progress.lessons.get(self.course.key(name), Lesson()).questions
        return tuple(
            RungEntry(rung=k, title=RUNGS[k], state=works.get(k, Work()).state, started=k in works)
            for k in rungs_of(self.course.outlines[name])
        )

    @property
    def _saved_place(self) -> int:
        keys, at = [stop.key for stop in _stops(self._written)], self._lesson.at
        return keys.index(at) if at in keys else 0

    @property
    def _stop(self) -> _LessonStop:
        self._require_lesson()
        return _stops(self._written)[self._place]

    @property
    def _lesson(self) -> Lesson:
        return self._store.progress.lesson(self.course.key(self._id))

    @property
    def _work(self) -> Work:
        return self._lesson.questions.setdefault(self._stop.key, Work())

    def _entry(self, statement: Statement) -> MapEntry:
        lesson = self._store.progress.lessons.get(self.course.key(statement.id), Lesson())
        keys = [stop.key for stop in _stops(statement) if stop.question]
        return MapEntry(
            id=statement.id,
            name=self.course.name(statement),
            title=statement.title,
            rungs=self._rungs(statement.id),
            section=statement.section,
            solved=sum(lesson.questions.get(key, Work()).state == "solved" for key in keys),
            questions=len(keys),
            started=self.course.key(statement.id) in self._store.progress.lessons,
            finished=lesson.finished,
        )

    @property
    def _asking(self) -> Asking:
        if not (question := self._stop.question):
            raise BadInput("nothing is asked here; why explains this step, and next goes on")
        return Asking(question, self._work, f"{self._store.progress.seed}/{self._id}")

    @property
    def _present(self) -> Climb | Asking:
        return self._climb or self._asking
