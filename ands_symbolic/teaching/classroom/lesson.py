"""What the tutor returns, as the parts of a student's page."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ...runtime.errors import BadInput, Undecided
from ..report.markup import Content, Html, html, tag, web_page
from ..report.passages import opening_chapter
from ..report.typesetting import prose
from ..tutor.board import RUNGS, Board, BoardLine
from ..tutor.card import stated
from ..tutor.session import Tutor
from ..tutor.views import MapEntry, Reply, Screen, Task
from .formulas import network, written

MOVES = {
    "back": "Back",
    "undo": "Undo",
    "next": "Next",
    "qed": "Done: check the goal",
    "hint": "Hint",
    "why": "Why?",
    "example": "Example",
    "terms": "Terms",
    "reveal": "Reveal",
    "again": "Start afresh",
    "restart": "To the start",
    "help": "Help",
}
"""The tutor's commands that have a button."""
_MARKS = {"solved": " ✓", "revealed": " (seen)", "open": ""}


def in_view(tutor: Tutor) -> Board | Screen | None:
    """None is the map."""
    return tutor.board or tutor.screen


def place(shown: Board | Screen | None) -> str:
    """What follows # in the address."""
    if isinstance(shown, Board):
        return f"{shown.id}/{shown.rung}"
    return f"{shown.entry.id}/read" if shown else "map"


def position(shown: Board | Screen | None) -> str:
    """Changes with what is asked, so that an answer from an old page meets no other question."""
    asked: object = None
    if isinstance(shown, Board):
        asked = shown.prompt, shown.known, shown.asked, shown.choices
    elif shown:
        task = shown.task and (shown.task.prompt, shown.task.lines, shown.task.networks)
        asked = None if shown.step is None else shown.step.step.name, shown.ended, task
    return hashlib.sha256(repr((place(shown), asked)).encode()).hexdigest()[:16]


def question(shown: Board | Screen | None) -> tuple[str, str] | None:
    """The statement and the question that an answer would be to."""
    if isinstance(shown, Board):
        return shown.name, RUNGS[shown.rung]
    return (shown.entry.name, shown.task.prompt) if shown and shown.task else None


def spelt_out(shown: Board | Screen | None, answer: str) -> str:
    """With the choices in place of their labels, which differ from student to student."""
    if not isinstance(shown, Board) or shown.takes == "text":
        return answer
    chosen = (line for line in shown.choices if line.label in answer.split())
    return "; ".join(sorted(f"{x.opening.strip()} {x.text}".strip() for x in chosen)) or answer


def notice(reply: Reply) -> dict[str, Any]:
    """A reply that leaves the rest of the page as it is."""
    return {"kind": reply.kind, "reply": tag(f"div.{reply.kind}", repr(reply)) * bool(reply.text)}


def view(tutor: Tutor, reply: Reply) -> dict[str, Any]:
    """``how`` is empty where nothing is to be typed."""
    how, draft, title = "", "", "Map"
    moves: list[str] = []
    shown = in_view(tutor)
    if isinstance(board := shown, Board):
        title, stage = board.heading, html(_board(board, reply))
        is_open = not board.closed
        how, draft = board.how * (board.takes == "text" and is_open), board.draft
        moves += ["undo"] * board.can_undo + ["qed"] * (board.rung == "prove" and is_open)
        moves += ["hint", "reveal"] * is_open + ["next", "terms", "again", "help"]
    elif isinstance(screen := shown, Screen):
        title, stage = screen.entry.heading, html(_screen(screen, reply))
        how = screen.task.how if screen.task else ""
        moves += ["back", "next"] + ["hint", "reveal", "again"] * bool(screen.task)
        moves += ["why", "example", "terms", "restart"]
    else:
        stage = html(_map(tutor.course.title, tutor.entries, tutor.suggestion))
    here = place(shown)
    return notice(reply) | {
        "place": here,
        "position": position(shown),
        "title": title,
        "stage": html(
            (tag("p.error", warning) for warning in tutor.warnings),
            _heading(tutor, title, here) if here != "map" else "",
            stage,
        ),
        "how": how,
        "draft": draft,
        "moves": html(tag("button", MOVES[move], data_move=move, id=move) for move in moves),
    }


@cache
def opening_page() -> str:
    """The book's first chapter, which defines what the lessons speak of."""
    title = "The model and notation"
    return web_page(title, tag("main.book", tag("h1", title), opening_chapter()))


def proof_preview(tutor: Tutor, text: str) -> Html:
    try:
        return _lines(tutor.preview(text))
    except (BadInput, Undecided) as error:
        return tag("span.quiet", str(error))


def _map(title: str, entries: list[MapEntry], suggestion: str) -> Iterator[Html]:
    yield tag("h1", title, tabindex=-1)
    entry = next(entry for entry in entries if entry.id == suggestion)
    advice = "Next: " if any(other.started for other in entries) else "Start here: "
    yield tag("p", "New here? First read ", tag("a", "what the model is", href="/opening"), ".")
    yield tag("a.suggestion", advice, _named(entry), href=f"#{entry.id}", id="suggestion")
    chapters = itertools.groupby(entries, lambda entry: entry.chapter)
    for chapter, found in chapters:
        yield tag("h2", f"Chapter {chapter}") if chapter.isdecimal() else html()
        yield tag("ul.map", map(_card, found))


def _named(entry: MapEntry) -> Html:
    return html(
        tag("b", entry.name), " ", "" if entry.name.endswith(entry.title) else prose(entry.title)
    )


def _card(entry: MapEntry) -> Html:
    solved = sum(rung.state == "solved" for rung in entry.rungs)
    scores = [entry.score, f"{solved} of {len(entry.rungs)} rungs" * bool(entry.rungs)]
    score = tag("small", "✓ " * entry.complete, " · ".join(filter(None, scores)))
    look = "a.complete" if entry.complete else "a.started" if entry.started else "a"
    return tag("li", tag(look, _named(entry), score, href=f"#{entry.id}"))


def _heading(tutor: Tutor, title: str, here: str) -> Html:
    statement = here.partition("/")[0]
    tabs = {"read": "Read the proof"} if tutor.can_read else {}
    tabs |= {entry.rung: entry.title + _MARKS[entry.state] for entry in tutor.rungs}
    links = (
        tag("a", words, href=f"#{to}", aria_current="page" if to == here else "false")
        for rung, words in tabs.items()
        for to in [f"{statement}/{rung}"]
    )
    return html(tag("h1", prose(title), tabindex=-1), tag("nav.rungs", links, aria_label="Rungs"))


def _part(label: str, *contents: Content, look: str = "section") -> Html:
    return tag(look, tag("h2", label), tag("div", contents))


def _goal(*contents: Content) -> Html:
    """It stays in view, so it scrolls if it is long."""
    return tag("section.goal", tag("h2", "Goal"), tag("div", contents, tabindex=0))


def _stated(line: BoardLine) -> Html:
    note = tag("small", prose(line.note)) * bool(line.note)
    return html(
        tag("b.label", line.label) if line.label else "",
        tag("span.claim", stated(line), Html(note)),
    )


def _lines(lines: Iterable[BoardLine]) -> Html:
    return html(
        tag("div.line", _stated(line), style=f"margin-left: {line.depth}em") for line in lines
    )


def _hints(hints: Iterable[str], reply: Reply) -> Html:
    return html(tag("p.hint", "Hint: ", prose(hint)) for hint in reply.besides(hints))


def _board(board: Board, reply: Reply) -> Iterator[Html]:
    yield tag("p", prose(board.says))
    if board.letters:
        yield tag("details", tag("summary", "The letters"), tag("p.text", board.letters), id="key")
    if board.goal:
        yield _goal(_lines(board.goal))
    for label, lines in (("Given", board.given), ("Known", board.known)):
        if lines:
            yield _part(label, _lines(lines))
    task = [tag("p.prompt", prose(board.prompt)), _lines(board.asked)]
    if not board.closed:
        task += [html(_choices(board)), _hints(board.hints, reply)]
    yield _part(board.label, task, look="section.task")


def _choices(board: Board) -> Iterator[Html]:
    if board.takes == "one":
        for line in board.choices:
            yield tag("button.line", _stated(line), data_answer=line.label, id=f"c-{line.label}")
    elif board.takes == "several":
        boxes = (tag("label.line", _box(line.label), _stated(line)) for line in board.choices)
        yield tag("form", boxes, tag("button.main", "Check", id="check-boxes"), id="boxes")
    else:
        yield _lines(board.choices)


def _box(label: str) -> Html:
    return tag("input", type="checkbox", name="choice", value=label, id=f"c-{label}")


def _screen(screen: Screen, reply: Reply) -> Iterator[Html]:
    yield _goal(prose(screen.checked.statement.says))
    if given := screen.given:
        yield _part("Given", _lines(given))
    if screen.known:
        yield _part("Known", _lines(map(screen.line, screen.known)))
    why = "" if screen.step is None else tag("p", prose(screen.step.step.why))
    yield _part(screen.label, why, _lines(screen.claims), look="section.step")
    if screen.step is None:
        yield _part("Status", screen.checked.status.value)
    if screen.task:
        yield _part(screen.task.label, _task(screen.task, reply), look="section.task")
    yield tag("p.quiet", screen.entry.score)


def _task(task: Task, reply: Reply) -> Iterator[Html]:
    yield tag("p.prompt", prose(task.prompt))
    yield from (network(name, mu) for name, mu in task.networks.items())
    yield from (tag("div.claim", written(line)) for line in task.lines)
    if not task.closed:
        yield _hints(task.hints, reply)
