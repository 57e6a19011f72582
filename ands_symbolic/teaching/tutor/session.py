"""One student's way through the proofs."""

from __future__ import annotations

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from typing import Concatenate, ParamSpec

from ...formats.disk import FilePath
from ...lemmas.lookup import search
from ...runtime.errors import BadInput
from ..report.notation import symbols_of
from ..verify import Verification
from .board import RUNGS
from .climbing import NOTATION, Climb
from .course import Syllabus, thesis_course
from .progress import Store, Work
from .reasons import about_statement, about_step
from .standing import Standing, alone
from .views import Reply

P = ParamSpec("P")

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
_ALIASES = {"exit": "quit", "q": "quit", "?": "help", "undo": "back", "skip": "next"}
_MOVES = ("done", "qed", "end", "undo")
"""Words that some answers consist of. A slip in one is named like a slip in a command."""
_ALIKE = 0.7
"""difflib's ratio from which a word is taken for a slip: `hnit` has 0.75 with `hint`."""
_TITLE = re.compile(r"(?:lem|prop|cor|theorem|thm|example|erratum|aux)[a-z]*[-. ]*\d[\d.]*[a-z]?")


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

    return alone(saved)


class Tutor(Standing):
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
        super().__init__(Store(progress_file), course or thesis_course(), verification)
        if statement is not None:
            self.open(self.course.resolve(statement))

    @alone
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
        if is_slip and (meant := get_close_matches(word[:20], words, 1, _ALIKE)):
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
        return Reply("page", repr(search(words, shelf=self.course.shelf)))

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
        reply = self._present.answer(answer)
        self._lesson.finished |= reply.kind == "right" and self._lesson.rung == "prove"
        return reply

    @_action
    def hint(self) -> Reply:
        return self._present.hint()

    @_action
    def reveal(self) -> Reply:
        """Show an answer, or the next move. That does not count as solving the question."""
        return self._present.reveal()

    @_action
    def again(self) -> Reply:
        key = self._lesson.rung if isinstance(self._present, Climb) else self._stop.key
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
            lines = [*board.given, *board.known]
        else:
            self._require_lesson()
            screen = self.screen
            lines = [*screen.given, *map(screen.line, screen.known)] if screen else []
        rows = (f"{x.label or 'given'}: {x.opening}".strip() + f" {x.text}" for x in lines)
        listed = "\n".join(f"- {row}" for row in rows)
        return Reply("page", listed or "Nothing is assumed, and nothing is shown yet.")

    @_action
    def terms(self) -> Reply:
        lines = [entry.text() for entry in symbols_of(self._statement.statement)]
        lines += NOTATION if self._climb else ()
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

        return card(self.board or self.screen, self.course.title, self.entries)

    def _open(self, name: str) -> Reply:
        self._id = name
        if not self.can_read and not self._climb:
            self._lesson.rung = self.rungs[0].rung
        self._place = self._saved_place
        if self._stop.key == "end":
            self._place = 0
        return Reply(
            "moved", "This is where you stopped; restart begins again." * bool(self._place)
        )
