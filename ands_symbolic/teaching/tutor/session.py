"""One student's way through the proofs."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from ...formats.disk import FilePath
from ...lemmas.lookup import search
from ...logic.results import CheckedStatement
from ...logic.statements import Deduction, Question, Statement
from ...runtime.errors import BadInput
from ...runtime.turn import Lock
from ..exercises.base import Exercise
from ..exercises.kinds import exercise
from ..report.opening import terms
from ..verify import Verification, opening
from .board import RUNGS, Board, BoardLine, RungEntry
from .climbing import NOTATION, Climb
from .course import Syllabus, thesis_course
from .progress import STATES, Lesson, Store, Work
from .reasons import about_statement, about_step
from .rungs.kinds import rungs_of
from .views import MapEntry, Reply, Screen, Task

P = ParamSpec("P")
R = TypeVar("R")

COMMANDS = {
    "next": "go on; an open question is skipped, and stays open",
    "back": "take back a move (so does undo), or go to the previous step",
    "read": "leave the rung, and read the proof step by step",
    "hint": "one more hint",
    "why": "what this step uses, and how it was checked",
    "reveal": "show an answer",
    "example": "the idea on a concrete network",
    "known": "everything that is known so far, in full",
    "terms": "what this chapter's words and letters mean",
    "show": "this step again",
    "again": "ask this question again, with a new network if it generates one",
    "restart": "go to the start of this statement",
    "map": "all statements, with your progress",
    "help": "this list",
    "quit": "leave; your place is kept",
}
_FIRST_CHAPTER = "4"
"""Where a new student starts. It needs only algebra, and each statement has questions."""
_ALIASES = {"exit": "quit", "q": "quit", "?": "help", "undo": "back", "skip": "next"}
_MOVES = ("done", "qed", "end", "undo")
"""Words that some answers consist of. A slip in one is named like a slip in a command."""
_TITLE = re.compile(r"(?:lem|prop|cor|theorem|thm|example|erratum)[a-z]*[-. ]*\d[\d.]*")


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


def _alone(method: Callable[Concatenate[Tutor, P], R]) -> Callable[Concatenate[Tutor, P], R]:
    """No other thread moves the tutor on meanwhile."""

    @wraps(method)
    def locked(self: Tutor, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with self._lock.held():
            return method(self, *args, **kwargs)

    return locked


def _action(
    method: Callable[Concatenate[Tutor, P], Reply],
) -> Callable[Concatenate[Tutor, P], Reply]:
    """Save afterwards, and turn a student's slip into a reply."""

    @wraps(method)
    def saved(self: Tutor, /, *args: P.args, **kwargs: P.kwargs) -> Reply:
        with self._store.changing():
            try:
                reply = method(self, *args, **kwargs)
            except BadInput as error:
                reply = Reply("error", str(error))
            self._store.progress.on_map = not self._id
            if self._id:
                self._store.progress.current = self.course.key(self._id)
                self._lesson.at = self._stop.key
                self._lesson.finished |= self._stop.key == "end"
        return reply

    return _alone(saved)


class Tutor:
    """Takes a student through the proofs, and saves the progress after every action.

    ``do`` takes whatever a student types. ``screen`` is the present step of a proof that is being
    read, and ``board`` the present rung. On the map, both are None. The ``course`` is the thesis,
    unless it is given.
    A ``verification`` that is at hand saves checking each statement as it is opened.

    >>> import tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> tutor = Tutor("operation-4", progress_file=f"{folder.name}/progress.json")
    >>> tutor.next().kind, tutor.next().kind, tutor.screen.task.lines
    ('moved', 'moved', ('3 tanh(1 - 2x) = c*tanh(2x - 1)',))
    >>> tutor.do("3")  # doctest: +ELLIPSIS
    Not yet. At x = 1, the left side is about -2.2848 and the right side is about 2.2848...
    >>> tutor.do("-6/2")
    Right. Both sides are equal, exactly.
    >>> folder.cleanup()
    """

    def __init__(
        self,
        statement: str | None = None,
        *,
        progress_file: FilePath | None = None,
        verification: Verification | None = None,
        course: Syllabus | None = None,
    ) -> None:
        self._store, self.course = Store(progress_file), course or thesis_course()
        self._checked = {} if verification is None else {c.id: c for c in verification}
        self._id, self._place, self._lock = "", 0, Lock()
        if statement is not None:
            self.open(self.course.resolve(statement))

    @property
    def progress_file(self) -> Path | None:
        """None while the progress cannot be saved."""
        return self._store.path if self._store.saved else None

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the progress file."""
        return self._store.warnings

    @property
    @_alone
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
    @_alone
    def rungs(self) -> tuple[RungEntry, ...]:
        """Those of the open statement."""
        return self._rungs(self._id) if self._id else ()

    @property
    def can_read(self) -> bool:
        """Whether the open statement can be read step by step. A lecturer's has only rungs."""
        return bool(self._id) and not self.course.file

    @property
    @_alone
    def board(self) -> Board | None:
        climb = self._climb
        return climb.board(self.course.name(self._written)) if climb else None

    @_alone
    def preview(self, text: str) -> tuple[BoardLine, ...]:
        """How a line of proof would be read. Nothing is judged or saved."""
        return climb.preview(text) if (climb := self._climb) else ()

    @_alone
    def resume(self) -> None:
        """Stand where the progress file says. Nothing is saved."""
        self._id = "" if self._store.progress.on_map else self._last
        if self._id:
            keys, at = [stop.key for stop in _stops(self._written)], self._lesson.at
            self._place = keys.index(at) if at in keys else 0

    @property
    @_alone
    def screen(self) -> Screen | None:
        if not self._id or self._climb:
            return None
        checked, stop = self._statement, self._stop
        earlier = checked.proof[: max(stop.index, 0)]
        ended = {n for s in earlier if isinstance(s.step.by, Deduction) for n in s.step.by.closes}
        return Screen(
            checked=checked,
            entry=self._entry(checked.statement),
            known=tuple(s for s in earlier if ended.isdisjoint(s.supposing)),
            step=checked.proof[stop.index] if 0 <= stop.index < len(checked.proof) else None,
            task=self._task(stop.question) if stop.question else None,
            ended=stop.key == "end",
        )

    @_alone
    def do(self, line: str) -> Reply:
        """A command, ``open ID``, or an answer. An empty line goes on, if no question is open."""
        indented, line = line.rstrip(), line.strip()
        if len(line) == 1 and line.isalpha() and self._climb and self._lesson.rung != "prove":
            return self.answer(line)  # Q is a choice here, and does not quit.
        word = _ALIASES.get(line.lower(), line.lower())
        first, _, rest = word.partition(" ")
        asking = bool(self._id and self._stop.question and not self._work.closed)
        if word in COMMANDS:
            command: Callable[[], Reply] = getattr(self, word)
            return command()
        if word in RUNGS:
            return self.climb(word)
        if first in ("open", "go"):
            return self.open(rest)
        if first == "facts":
            return self.facts(rest)
        if word in self.course.outlines:
            return self.open(word)
        if self._climb:
            asking = not self._lesson.questions[self._lesson.rung].closed
        if not line:
            return Reply("moved", "Type an answer, or next to skip it.") if asking else self.next()
        answering = self._id and (self._climb or self._stop.question) and not _TITLE.fullmatch(word)
        reply = self.answer(indented) if answering else self.open(line)
        words = [known for known in (*COMMANDS, *RUNGS, *_MOVES) if known != word]
        is_slip = reply.kind == "error" and word.isalpha() and word not in _MOVES
        if is_slip and (meant := get_close_matches(word[:20], words, 1, 0.7)):
            return Reply("error", f"there is no command {line!r:.30}; did you mean {meant[0]}?")
        if reply.kind == "error" and self._id and not (answering or _TITLE.fullmatch(word)):
            return Reply("error", "nothing is asked here; type next, help, or a statement's id")
        return reply

    @_action
    def open(self, statement: str) -> Reply:
        """Go to the place at which this statement was left."""
        return self._open(self.course.resolve(statement))

    @_action
    def climb(self, rung: str) -> Reply:
        """Go to a rung of the open statement, as it was left.

        If it has no flaw to find, an erratum is opened on that rung, so that none is given away.
        """
        errata = {e.id: r for e in self.entries for r in e.rungs if r.rung == rung == "flaw"}
        if errata and self._id not in errata:
            self._open(min(errata, key=lambda name: errata[name].state != "open"))
        self._require_lesson()
        if rung not in (offered := [entry.rung for entry in self.rungs]):
            others = f"it has {', '.join(offered)}" if offered else "it is cited or computed"
            raise BadInput(f"{self.course.name(self._written)} has no rung {rung!r:.20}; {others}")
        self._lesson.rung = rung
        return Reply("moved")

    @_action
    def read(self) -> Reply:
        self._require_lesson()
        if not self.can_read:
            raise BadInput(f"read this proof in {self.course.file}")
        self._lesson.rung = ""
        return Reply("moved")

    @_action
    def keep_draft(self, text: str) -> Reply:
        """Store what is typed on a rung, and not sent yet."""
        if climb := self._climb:
            climb.keep_draft(text)
        return Reply("moved")

    @_action
    def facts(self, words: str) -> Reply:
        if not words.strip():
            raise BadInput("say what to look for, as in: facts minimal")
        return Reply("page", repr(search(words)))

    @_action
    def next(self) -> Reply:
        if self._climb:
            offered = [entry.rung for entry in self.rungs]
            if later := offered[offered.index(self._lesson.rung) + 1 :]:
                self._lesson.rung = later[0]
                return Reply("moved")
            return self._open(self.suggestion)
        if not self._id or self._stop.key == "end":
            return self._open(self.suggestion)
        skipped = self._stop.question and self._work.state == "open"
        self._place += 1
        return Reply("moved", "You skipped a question; back returns to it." if skipped else "")

    @_action
    def back(self) -> Reply:
        if climb := self._climb:
            return climb.undo()
        if self._stop.question and self._work.moves and not self._work.closed:
            self._work.hints = 0
            return Reply("moved", f"Took back {self._work.moves.pop()}.")
        if not self._place:
            return Reply("note", "This is the start. map shows the other statements.")
        self._place -= 1
        return Reply("moved")

    @_action
    def restart(self) -> Reply:
        self._require_lesson()
        self._place, self._lesson.rung = 0, "" if self.can_read else self.rungs[0].rung
        return Reply("moved")

    @_action
    def answer(self, answer: str) -> Reply:
        """Judge an answer. After the question is closed, others can still be tried."""
        if climb := self._climb:
            reply = climb.answer(answer)
            self._lesson.finished |= reply.kind == "right" and self._lesson.rung == "prove"
            return reply
        judgement = self._exercise().judge(answer)
        if not self._work.closed:
            self._record(answer, judgement.outcome)
        return Reply(judgement.outcome, judgement.text)

    @_action
    def hint(self) -> Reply:
        if climb := self._climb:
            return climb.hint()
        hints, work = self._exercise().hints(), self._work
        if work.hints >= len(hints):
            return Reply("note", "There are no more hints. Try example, or reveal.")
        work.hints += 1
        return Reply("note", f"Hint {work.hints} of {len(hints)}: {hints[work.hints - 1]}")

    @_action
    def reveal(self) -> Reply:
        """Show an answer, or the next move. That does not count as solving the question."""
        if climb := self._climb:
            return climb.reveal()
        asked = self._exercise()
        answer = asked.solution()
        judgement = asked.judge(answer)
        if not self._work.closed:
            self._work.helped = True
            self._record(answer, judgement.outcome)
        return Reply("note", f"An answer: {answer}\n{judgement.text}")

    @_action
    def again(self) -> Reply:
        if not self._climb:
            self._exercise()
        key = self._lesson.rung if self._climb else self._stop.key
        work = self._lesson.questions[key]
        self._lesson.questions[key] = Work(work.state, round=work.round + 1)
        return Reply("moved")

    @_action
    def why(self) -> Reply:
        if self._climb:
            return Reply("note", "On a rung, the reasons are yours to find; hint helps.")
        checked, index = self._statement, self._stop.index
        if 0 <= index < len(checked.proof):
            return Reply("note", about_step(checked, checked.proof[index]))
        return Reply("note", about_statement(checked))

    @_action
    def example(self) -> Reply:
        from .illustrating import illustration  # it imports most of the engine

        if self._id and not self.can_read:
            raise BadInput("only the statements of the thesis have examples")
        return Reply("page", illustration(self._statement.statement))

    @_action
    def known(self) -> Reply:
        if board := self.board:
            rows = [
                (f"{line.label or 'given'}: {line.opening}", line)
                for line in (*board.given, *board.known)
            ]
            listed = "\n".join(f"- {start.strip()} {line.text}" for start, line in rows)
            return Reply("page", listed or "Nothing is assumed, and nothing is shown yet.")
        hypotheses, screen = self._statement.statement.hypotheses, self.screen
        lines = [f"- given: {hypothesis.claim.text()}" for hypothesis in hypotheses]
        if screen:
            lines += [
                f"- {screen.number(s)}. {opening(s)}{s.step.claim.text()}" for s in screen.known
            ]
        return Reply("page", "\n".join(lines) or "Nothing is assumed, and nothing is shown yet.")

    @_action
    def terms(self) -> Reply:
        lines = [*terms(self._statement.statement), *(NOTATION if self._climb else ())]
        return Reply("page", "\n".join(f"- {line}" for line in lines))

    @_action
    def map(self) -> Reply:
        self._id = ""
        return Reply("moved")

    def show(self) -> Reply:
        return Reply("moved")

    def help(self) -> Reply:
        commands = {rung: title.lower() for rung, title in RUNGS.items()} | COMMANDS
        commands |= {"open ID": "another statement, as in open prop-4.4"}
        commands |= {"facts W": "the facts and results that mention the word W"}
        lines = [f"{name:9}{what}" for name, what in commands.items()]
        return Reply("page", "\n".join([*lines, "Anything else is taken as your answer."]))

    def quit(self) -> Reply:
        return Reply("quit")

    def _repr_html_(self) -> str:
        from .card import card

        return card(self.board or self.screen, self.entries)

    def _open(self, name: str) -> Reply:
        self._id = name
        if not self.can_read and not self._climb:
            self._lesson.rung = self.rungs[0].rung
        keys = [stop.key for stop in _stops(self._written)]
        at = self._lesson.at
        self._place = keys.index(at) if at in keys[:-1] else 0
        return Reply(
            "moved", "This is where you stopped; restart begins again." * bool(self._place)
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
    def _stop(self) -> _LessonStop:
        self._require_lesson()
        return _stops(self._written)[self._place]

    @property
    def _lesson(self) -> Lesson:
        return self._store.progress.lesson(self.course.key(self._id))

    @property
    def _work(self) -> Work:
        return self._lesson.questions.setdefault(self._stop.key, Work())

    def _exercise(self) -> Exercise[Any]:
        """The present question, after the moves made so far."""
        if not (question := self._stop.question):
            raise BadInput("nothing is asked here; why explains this step, and next goes on")
        work = self._work
        asked = exercise(question, f"{self._store.progress.seed}/{self._id}/{work.round}")
        for count, move in enumerate(work.moves):
            if not _replayed(asked, move):  # another version generated another network
                del work.moves[count:]
                break
        return asked

    def _record(self, answer: str, outcome: str) -> None:
        work = self._work
        if outcome == "partly":
            work.moves.append(answer)
            work.hints = 0
        elif outcome == "right":
            reached = "revealed" if work.helped else "solved"
            work.state, work.closed = max(work.state, reached, key=STATES.index), True

    def _task(self, question: Question) -> Task:
        asked, work = self._exercise(), self._work
        return Task(
            prompt=question.prompt,
            networks=asked.networks,
            lines=tuple(asked.lines()),
            how=asked.how(),
            hints=asked.hints()[: work.hints],
            closed=work.closed,
            state=work.state,
        )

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


def _replayed(asked: Exercise[Any], move: str) -> bool:
    try:
        return asked.judge(move).outcome == "partly"
    except BadInput:
        return False
