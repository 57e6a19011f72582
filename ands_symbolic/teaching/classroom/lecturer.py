"""The lecturer's view of the class: progress, common mistakes, and both as CSV."""

from __future__ import annotations

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from ..report.markup import Content, Html, html, separated, tag
from ..tutor.board import RUNGS
from ..tutor.views import MapEntry
from .roster import LoggedAnswer, attempts, is_log_full

_MISTAKES_SHOWN = 30
_ANSWERS_SHOWN = 3


@dataclass(frozen=True)
class StudentWork:
    """One student's work. ``entries`` are the statements that they have started."""

    name: str
    link: str
    entries: list[MapEntry]
    attempts: list[LoggedAnswer]
    is_log_full: bool

    @classmethod
    def of(cls, name: str, link: str, folder: Path, entries: list[MapEntry]) -> StudentWork:
        started = [entry for entry in entries if entry.started]
        return cls(name, link, started, attempts(folder), is_log_full(folder))


def page(students: Sequence[StudentWork]) -> str:
    people = ("Student", "Started", "Exercises solved", "Rungs solved", "Wrong", "Last answer", "")
    statements = ("Statement", "Students", "Exercises solved", *RUNGS.values())
    mistakes = ("Students", "Where", "Mistake", "Commonest answers")
    return html(
        tag("h2", f"Students ({len(students)})"),
        _table("students", people, map(_student, students)),
        tag("h2", "Statements"),
        _table("statements", statements, _statements(students)),
        tag("h2", "Common mistakes"),
        _table("mistakes", mistakes, _mistakes(students)),
    )


def _table(name: str, header: Sequence[str], rows: Iterable[Sequence[Content | int]]) -> Html:
    body = [
        tag("tr", (tag("td", str(x) if isinstance(x, int) else x) for x in row)) for row in rows
    ]
    table = tag("table", tag("tr", (tag("th", x, scope="col") for x in header)), body, id=name)
    return tag("div.table", table, tabindex=0) if body else tag("p.quiet", "None yet.")


def _student(student: StudentWork) -> list[Content | int]:
    last = student.attempts[-1].time[:16].replace("T", " ") + " UTC" if student.attempts else ""
    return [
        tag("bdi", student.name),
        len(student.entries),
        sum(entry.solved for entry in student.entries),
        sum(rung.state == "solved" for entry in student.entries for rung in entry.rungs),
        sum(attempt.outcome == "wrong" for attempt in student.attempts),
        last + " (the log is full: later answers are not recorded)" * student.is_log_full,
        tag("a", "personal link", href=student.link),
    ]


def _statements(students: Sequence[StudentWork]) -> Iterable[list[Content | int]]:
    started = defaultdict(list)
    for entry in (entry for student in students for entry in student.entries):
        started[f"{entry.name}: {entry.title}"].append(entry)
    for name, entries in sorted(started.items(), key=lambda item: -len(item[1])):
        solved = Counter(r.rung for entry in entries for r in entry.rungs if r.state == "solved")
        offered = {rung.rung for rung in entries[0].rungs}
        score = f"{sum(e.solved for e in entries)} of {sum(e.questions for e in entries)}"
        yield [name, len(entries), score, *(solved[r] if r in offered else "" for r in RUNGS)]


def _mistakes(students: Sequence[StudentWork]) -> Iterable[list[Content | int]]:
    """Counted by students, so that one who repeats an answer does not make it common."""
    made: dict[tuple[str, str, str], set[tuple[str, str]]] = defaultdict(set)
    for student in students:
        for a in student.attempts:
            if a.outcome == "wrong":
                made[a.statement, a.question, a.mistake].add((student.name, a.answer.strip()))
    counts = Counter({key: len({name for name, _ in found}) for key, found in made.items()})
    for key, count in counts.most_common(_MISTAKES_SHOWN):
        answers = Counter(sorted(answer for _, answer in made[key])).most_common(_ANSWERS_SHOWN)
        shown = separated((html(tag("code", x), f" ×{n}") for x, n in answers), "; ")
        yield [count, html(tag("b", key[0]), " ", key[1]), key[2], shown]


def progress_csv(students: Sequence[StudentWork]) -> str:
    rows: list[Sequence[object]] = []
    for student in students:
        for e in student.entries:
            states = {rung.rung: rung.state for rung in e.rungs}
            rungs = (states.get(rung, "") for rung in RUNGS)
            rows.append([student.name, e.name, e.title, e.solved, e.questions, *rungs])
        if not student.entries:
            rows.append([student.name, "", "", 0, 0, *[""] * len(RUNGS)])
    return _csv(["student", "statement", "title", "solved", "exercises", *RUNGS], rows)


def answers_csv(students: Sequence[StudentWork]) -> str:
    rows = ([student.name, *astuple(a)] for student in students for a in student.attempts)
    return _csv(["student", *(field.name for field in fields(LoggedAnswer))], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(header)
    writer.writerows([_as_text(x) if isinstance(x, str) else x for x in row] for row in rows)
    return "\ufeff" + text.getvalue()  # without the mark, Excel does not read UTF-8


def _as_text(cell: str) -> str:
    """A spreadsheet would run ``=...`` or ``-2+3``, and make a date of ``1/2``.

    Where it parts columns at semicolons, it would also run what follows one.

    >>> [_as_text(cell) for cell in ("=1+1", "1/2", "Ada", "a;=1")]
    ["'=1+1", "'1/2", 'Ada', "a;'=1"]
    """
    parts = " ".join(cell.split()).split(";")
    return ";".join(x if not x or x.lstrip()[:1].isalpha() else f"'{x}" for x in parts)


VIEWS: dict[str, Callable[[Sequence[StudentWork]], str]] = {
    "page": page,
    "progress.csv": progress_csv,
    "answers.csv": answers_csv,
}
