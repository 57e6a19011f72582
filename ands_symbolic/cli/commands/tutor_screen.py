"""The tutor's screens as lines of text, shortened until they fit the terminal."""

from __future__ import annotations

import itertools
import os
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.console import Console

from ...teaching.exercises.wording import units, visible_part
from ...teaching.tutor.board import RUNGS, Board, BoardLine
from ...teaching.tutor.session import Tutor
from ...teaching.tutor.views import MapEntry, Reply, Screen, Task
from ..status import plain

_WIDEST, _PIPED = 100, 80
_COLOURS = {"right": "green", "partly": "green", "wrong": "yellow", "error": "red"}
_MARGIN = 7
_UNBROKEN = "\u00a0"


class _Part(NamedTuple):
    label: str
    text: str
    style: str = ""


_GAP = _Part("", "")


def draw(tutor: Tutor, reply: Reply, typed: str, size: os.terminal_size) -> bool:
    """Replace what is on the terminal by the fullest screen that fits above the prompt.

    Says whether the reply took the place of the step.
    """
    width = max(30, min(size.columns, _WIDEST))
    warnings = [_Part("", warning, "red") for warning in tutor.warnings]
    said = [_Part("You", typed[:200], "dim")] * (reply.kind not in ("moved", "note", "page"))
    answer = [*said, *_reply(reply), *warnings]
    candidates = [_lines(parts, width) for parts in _screens(tutor, reply, answer)]
    lines = next((found for found in candidates if len(found) < size.lines), candidates[-1])
    aside = reply.kind == "page" or (reply.kind != "moved" and len(lines) >= size.lines)
    if (board := tutor.board) and reply.kind != "page":
        aside = False
        if len(lines) >= size.lines:  # the top scrolls away, and the goal must not
            parts = [*_rung(board, reply, 0), *_aim(board, 0), *answer, _rung_keys(tutor, board)]
            lines = _lines(parts, width)
    if aside:
        goal = _goal(screen, 0) if (screen := tutor.screen) else _aim(board, 0) if board else []
        back = _Part("", "Press Enter to return.", "dim")
        lines = _lines([*goal, _GAP, *answer, back], width)
        if len(lines) >= size.lines:  # the top scrolls away, and the goal must not
            lines = _lines([*answer, _GAP, *goal, back], width)
    console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
    console.clear()
    for label, text, style in lines:
        console.print(label, style="bold cyan", end="")
        console.print(text, style=style)
    return aside


def transcript(tutor: Tutor, reply: Reply) -> str:
    """For a pipe: the reply, and the screen if that has changed."""
    parts = _reply(reply)
    if reply.kind in ("moved", "partly"):
        parts = [*parts, _GAP, *next(_screens(tutor, reply, []))]
    return "\n".join((label + text).rstrip() for label, text, _ in _lines(parts, _PIPED))


def _reply(reply: Reply) -> list[_Part]:
    return [_Part("", repr(reply), _COLOURS.get(reply.kind, ""))] if reply.text else []


def _screens(tutor: Tutor, reply: Reply, answer: list[_Part]) -> Iterator[list[_Part]]:
    """From the fullest to the shortest. Each has the goal, and says what is known."""
    gap = [_GAP] * bool(answer)
    if board := tutor.board:
        for detail in (2, 1, 0):
            parts = [*_aim(board, detail), _GAP, *_rung(board, reply, detail), *gap, *answer]
            parts += [_GAP, _rung_keys(tutor, board)]
            yield parts if detail else [part for part in parts if part != _GAP]
        return
    if not (screen := tutor.screen):
        maps = _lemmas(tutor) if tutor.course.file else _maps(tutor.course.title, tutor.entries)
        yield from ([*parts, *gap, *answer, _GAP, _start(tutor)] for parts in maps)
        return
    keys = _Part("", _keys(screen, tutor), "dim")
    entry_rungs = _ladder(screen.entry)
    for detail in range(5, -1, -1):
        parts = [*_goal(screen, detail), _GAP, *_step(screen, detail)]
        if screen.task:
            parts += [_GAP, *_task(screen.task, reply, detail)]
        if screen.step is None and entry_rungs:
            parts.append(_Part("Rungs", f"To prove it yourself, type one of: {entry_rungs}"))
        parts += [*gap, *answer, _GAP, keys]
        yield parts if detail > 2 else [part for part in parts if part != _GAP]


def _listed(lines: Sequence[BoardLine], *, notes: bool = False) -> str:
    rows = []
    for line in lines:
        words = [f"{line.label}." * bool(line.label), "│" * line.depth, line.opening, line.text]
        rows += [" ".join(filter(None, words)), *[f"   {line.note}"] * bool(notes and line.note)]
    return "\n".join(rows)


def _aim(board: Board, detail: int) -> list[_Part]:
    parts = [
        _Part("", f"{board.heading}  [{RUNGS[board.rung].lower()}]", "bold"),
        _Part("Goal", board.says),
        _Part("Where", board.letters * bool(detail), "dim"),
        _Part("Given", ";  ".join(line.text for line in board.given)),
        _Part("Show", _listed(board.goal), "italic"),
    ]
    return [part for part in parts if part.text]


def _rung(board: Board, reply: Reply, detail: int) -> list[_Part]:
    parts = [
        _Part("Known", _listed(board.known, notes=detail > 1 and board.rung != "prove")),
        _Part(board.label, board.prompt, "bold"),
        _Part(" ", _listed(board.asked), "italic"),
        _Part(" ", _listed(board.choices)),
        *[_Part("Hint", hint) for hint in reply.besides(board.hints)] * bool(detail),
        _Part("Draft", board.draft[:200], "dim"),
        _Part("How", board.how * bool(detail and not board.closed), "dim"),
    ]
    return [part for part in parts if part.text]


def _ladder(entry: MapEntry | Tutor) -> str:
    return "  ".join(rung.rung + "✓" * (rung.state == "solved") for rung in entry.rungs)


def _rung_keys(tutor: Tutor, board: Board) -> _Part:
    keys = "Enter: next | undo  again" if board.closed else "hint  undo  reveal  terms  next"
    return _Part("", f"{keys}  map  help | {'read  ' * tutor.can_read}{_ladder(tutor)}", "dim")


def _lemmas(tutor: Tutor) -> Iterator[list[_Part]]:
    rows = [_Part("", f"{entry.name:35} {_ladder(entry)}") for entry in tutor.entries]
    yield [_Part("", tutor.course.title, "bold"), *rows]


def _goal(screen: Screen, detail: int) -> list[_Part]:
    statement, entry = screen.checked.statement, screen.entry
    score = f"  [{entry.score}]" if entry.questions else ""
    parts = [_Part("", f"{entry.heading}{score}", "bold")]
    parts.append(_Part("Goal", statement.says))
    if given := screen.given:
        parts.append(_Part("Given", ";  ".join(line.text for line in given)))
    if screen.known:
        full = screen.known if detail == 5 else screen.used if detail == 4 else ()
        names = [
            f"{screen.number(s)}.{_UNBROKEN}{s.step.name}" for s in screen.known if s not in full
        ]
        if detail < 2 and len(names) > 4:
            names = ["…", *names[-3:]]
        lines = [_listed([screen.line(step)]) for step in full]
        rest = [f"{'  '.join(names)}  (see:{_UNBROKEN}known)"] * bool(names)
        parts.append(_Part("Known", "\n".join(rest + lines), "dim"))
    return parts


def _step(screen: Screen, detail: int) -> list[_Part]:
    checked, entry = screen.checked, screen.entry
    label = "Shown" if screen.ended else "Claim" if screen.step is None else " "
    shown = [_Part(label, _listed(screen.claims), "italic")]
    if screen.step is not None:
        head = f"{screen.number(screen.step)} of {len(checked.proof)}. {screen.step.step.why}"
        return [_Part("Step", head), *shown * (detail > 1 or not screen.task)]
    shown *= detail > 1
    if screen.ended:
        left = entry.questions - entry.solved
        todo = f" Questions not solved yet: {left}; restart leads to them." if left else ""
        return [*shown, _Part("End", f"The machine's status for it: {checked.status}.{todo}")]
    notes = [_Part("Note", note) for note in checked.statement.notes] * (detail > 2)
    plan = f"Steps: {len(checked.proof)}. Questions: {entry.questions}."
    plan += " Type terms for the words and letters used here, or press Enter to begin."
    return [*shown, *notes, _Part("Plan", plan)]


def _task(task: Task, reply: Reply, detail: int) -> list[_Part]:
    parts = [_Part(task.label, task.prompt, "bold")]
    for letter, mu in task.networks.items():
        terms = "   ".join(term.replace(" ", _UNBROKEN) for term in units(mu))
        parts.append(_Part(f"   {letter}", "\n".join([*visible_part(mu), *[terms] * bool(terms)])))
    parts += [_Part(" ", line) for line in task.lines]
    if not task.closed:
        parts += [_Part("Hint", hint) for hint in reply.besides(task.hints)] * (detail > 3)
        parts += [_Part("How", task.how, "dim")] * (detail > 0)
    return parts


def _keys(screen: Screen, tutor: Tutor) -> str:
    if screen.ended:
        return f"Enter: {tutor.suggestion} | back  restart  why  example  map  help  quit"
    if screen.task and not screen.task.closed:
        return "Your answer, or: hint  reveal  why  example  terms  next  back  help  quit"
    again = "again  " if screen.task else ""
    return f"Enter: next | back  {again}why  example  terms  map  help  quit"


def _maps(title: str, entries: list[MapEntry]) -> Iterator[list[_Part]]:
    solved, asked = sum(e.solved for e in entries), sum(e.questions for e in entries)
    head = _Part("", f"{title}  [{solved} of {asked} questions solved]", "bold")
    grouped = itertools.groupby(entries, lambda entry: entry.section)
    sections = [(name, list(found)) for name, found in grouped]
    yield [head] + [
        _Part(name, "\n".join(f"{e.id:16}{e.title:36}{_score(e)}" for e in found))
        for name, found in sections
    ]
    yield [head] + [_Part(name, "  ".join(e.brief for e in found)) for name, found in sections]
    chapters = itertools.groupby(entries, lambda entry: entry.chapter)
    yield [head] + [_Part(f"Ch. {k}", "  ".join(e.brief for e in found)) for k, found in chapters]


def _score(entry: MapEntry) -> str:
    count = f"{entry.solved}/{entry.questions}" if entry.questions else ""
    return f"{count:5}{'✓ done' if entry.complete else 'started' if entry.started else ''}"


def _start(tutor: Tutor) -> _Part:
    if tutor.course.file:
        return _Part("", "Type a lemma's name, or Enter for the next one. help  quit", "dim")
    return _Part(
        "", f"Type an id such as prop-4.4, or Enter for {tutor.suggestion}. help  quit", "dim"
    )


def _lines(parts: list[_Part], width: int) -> list[_Part]:
    """A labelled part is indented, and its label stands before its first line."""
    lines = []
    for label, text, style in parts:
        margin = _MARGIN if label else 0
        for paragraph in plain(text).split("\n"):
            hanging = " " * len(re.findall(r"^(?: *- |\d+\. | +|)", paragraph)[0])
            wrapper = textwrap.TextWrapper(width - margin, "", hanging, break_on_hyphens=False)
            for line in wrapper.wrap(paragraph) or [""]:
                lines.append(_Part(label.ljust(margin), line.replace(_UNBROKEN, " "), style))
                label = ""
    return lines
