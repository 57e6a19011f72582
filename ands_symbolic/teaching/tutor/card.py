"""The tutor's screen as HTML, for notebooks."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence

from ..exercises.wording import units, visible_part
from ..report.markup import Html, described, html, tag
from ..report.prose import formula
from ..report.typesetting import Garbled, prose, typeset
from .board import Board, BoardLine
from .views import MapEntry, Reply, Screen, Task

_STYLE = Html("""
.ands { display: grid; grid-template-columns: 4.2em minmax(0, 1fr); gap: .45em .8em; margin: 0 }
.ands > * { margin: 0; align-self: baseline }
.ands > dt { opacity: .65; font-size: .85em }
.ands .title { grid-column: 1 / -1; font-size: 1.25em; font-weight: 700 }
.ands .title small { font-weight: 400; opacity: .65; margin-left: .8em }
.ands .known { max-height: 9em; overflow-y: auto; display: flex; flex-direction: column-reverse }
.ands .box { padding: .6em .9em; border-radius: 8px; background: #8884881c; overflow-x: auto }
.ands .task { background: #3b82f61c }
.ands .plain { font-family: monospace; white-space: pre-wrap; margin: .4em 0 }
.ands .quiet { opacity: .7; font-size: .9em }
.ands .entry { display: inline-block; margin-right: 1.1em }
.ands .formula, .ands math { font-family: "STIX Two Math", "Cambria Math", math, serif }
.ands mtable.matrix { border: solid; border-width: 0 1px; border-radius: .45em / 45% }
""")
_TINTS = {"right": "#22c55e", "partly": "#22c55e", "wrong": "#f59e0b", "error": "#ef4444"}


def card(shown: Board | Screen | None, title: str, entries: Sequence[MapEntry]) -> Html:
    if isinstance(shown, Board):
        rows = _board(shown)
    else:
        rows = _lesson(shown) if shown else _map(title, entries)
    return html(tag("style", _STYLE), tag("dl.ands", rows))


def stated(line: BoardLine) -> Html:
    """Its opening and its formula."""
    try:
        claim = typeset(line.latex) if line.latex else prose(line.text)
    except Garbled:
        claim = formula(line.latex)
    return html(line.opening.strip(), " ", claim)


def note(reply: Reply) -> Html:
    tint = _TINTS.get(reply.kind, "#888888")
    look = f"white-space: pre-wrap; padding: .6em .9em; border-radius: 8px; background: {tint}26"
    return tag("div", repr(reply), style=look, role="status") if reply.text else Html("")


def _map(title: str, entries: Sequence[MapEntry]) -> Iterator[Html]:
    yield tag("dd.title", title)
    yield described("", "Open a statement, or take the next one.", look="dd.quiet")
    for section, found in itertools.groupby(entries, lambda entry: entry.section):
        yield described(
            section, (tag("span.entry", entry.brief, title=entry.title) for entry in found)
        )


def _lines(lines: Iterable[BoardLine]) -> Html:
    return html(tag("div", f"{x.label}. " * bool(x.label), stated(x)) for x in lines)


def _board(board: Board) -> Iterator[Html]:
    yield tag("dd.title", board.heading)
    yield described("Goal", board.says, _lines(board.goal))
    for label, lines in (("Given", board.given), ("Known", board.known)):
        yield described(label, _lines(lines)) if lines else Html("")
    task = tag("b", board.prompt), _lines((*board.asked, *board.choices))
    hints = (tag("div", f"Hint: {hint}") for hint in board.hints)
    yield described(board.label, task, hints, look="dd.box.task")


def _lesson(screen: Screen) -> Iterator[Html]:
    yield tag("dd.title", screen.entry.heading, tag("small", screen.entry.score))
    yield described("Goal", screen.checked.statement.says)
    if given := screen.given:
        yield described("Given", _lines(given))
    if screen.known:
        known = tag("div", _lines(map(screen.line, screen.known)))
        yield described("Known", tag("div.known", known))
    why = "" if screen.step is None else screen.step.step.why
    yield described(screen.label, why, _lines(screen.claims), look="dd.box")
    if screen.step is None:
        yield described("Status", screen.checked.status.value)
    if screen.task:
        yield described(screen.task.label, _task(screen.task), look="dd.box.task")


def _task(task: Task) -> Iterator[Html]:
    yield tag("b", task.prompt)
    for letter, mu in task.networks.items():
        lines = [*visible_part(mu), *["   ".join(units(mu))] * bool(mu.r)]
        yield tag("div.plain", f"{letter}:  " + "\n    ".join(lines))
    yield from (tag("div.plain", line) for line in task.lines)
    if not task.closed:
        yield from (tag("div", f"Hint: {hint}") for hint in task.hints)
        yield tag("div.quiet", task.how)
