"""The tutor's screen as HTML, for notebooks."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ...logic.results import CheckedStep
from ..exercises.wording import units, visible_part
from ..report.markup import Html, described, html, separated, tag
from ..report.statements import claim, stated
from ..report.typesetting import typeset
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


def card(screen: Board | Screen | None, entries: Sequence[MapEntry]) -> Html:
    if isinstance(screen, Board):
        return html(tag("style", _STYLE), tag("dl.ands", _board(screen)))
    return html(tag("style", _STYLE), tag("dl.ands", _lesson(screen) if screen else _map(entries)))


def note(reply: Reply) -> Html:
    tint = _TINTS.get(reply.kind, "#888888")
    look = f"white-space: pre-wrap; padding: .6em .9em; border-radius: 8px; background: {tint}26"
    return tag("div", repr(reply), style=look, role="status") if reply.text else Html("")


def _map(entries: Sequence[MapEntry]) -> Iterator[Html]:
    yield tag("dd.title", "The thesis, proof by proof")
    yield described("", "Open a statement, or take the next one.", look="dd.quiet")
    for section, found in itertools.groupby(entries, lambda entry: entry.section):
        yield described(
            section, (tag("span.entry", entry.brief, title=entry.title) for entry in found)
        )


def _board_line(line: BoardLine) -> Html:
    start = f"{line.label}. " * bool(line.label) + f"{line.opening} "
    return tag("div", start, typeset(line.latex) if line.latex else line.text)


def _board(board: Board) -> Iterator[Html]:
    yield tag("dd.title", board.name, tag("small", board.title))
    yield described("Goal", board.says, map(_board_line, board.goal))
    for label, lines in (("Given", board.given), ("Known", board.known)):
        yield described(label, map(_board_line, lines)) if lines else Html("")
    lines = (*board.asked, *board.choices)
    hints = (tag("div", f"Hint: {hint}") for hint in board.hints)
    yield described(
        "Task", tag("b", board.prompt), map(_board_line, lines), hints, look="dd.box.task"
    )


def _numbered(screen: Screen, step: CheckedStep) -> Html:
    return tag("div", f"{screen.number(step)}. ", stated(step))


def _lesson(screen: Screen) -> Iterator[Html]:
    checked, statement = screen.checked, screen.checked.statement
    score = tag("small", screen.entry.score)
    yield tag("dd.title", f"{statement.name}: {statement.title}", score)
    yield described("Goal", statement.says)
    if statement.hypotheses:
        yield described(
            "Given", separated((claim(h.claim) for h in statement.hypotheses), ";\u2003")
        )
    if screen.known:
        known = tag("div", (_numbered(screen, step) for step in screen.known))
        yield described("Known", tag("div.known", known))
    if screen.step is not None:
        label = f"Step {screen.number(screen.step)}/{len(checked.proof)}"
        yield described(label, screen.step.step.why, tag("div", stated(screen.step)), look="dd.box")
    else:
        claims = (tag("div", stated(step)) for step in checked.conclusions)
        yield described("Shown" if screen.ended else "To show", claims, look="dd.box")
        yield described("Status", checked.status.value)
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
