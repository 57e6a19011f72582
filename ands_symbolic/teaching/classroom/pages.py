"""The frames of the pages. classroom.js fills a student's with what the tutor returns."""

from __future__ import annotations

from ..report.markup import Content, Html, framed, tag
from .roster import LONGEST_NAME, Student


def _page(title: str, *body: Content) -> str:
    style = tag("link", rel="stylesheet", href="/classroom.css")
    script = tag("script", src="/classroom.js", type="module")
    return framed(title, [style, script], tag("noscript", "The tutor needs JavaScript."), *body)


def _reply() -> Html:
    return tag("div", id="reply", role="status")


def refusal(reason: str) -> str:
    back = tag("p", tag("a", "To the tutor", href="/"))
    return _page("The classroom", tag("main", tag("h1", "The classroom"), tag("p", reason), back))


def joining() -> str:
    form = tag(
        "form",
        tag("label", "Your name, as the lecturer knows it", **{"for": "name"}),
        tag("input", id="name", maxlength=LONGEST_NAME, required="", autofocus=""),
        tag("label", "A progress file to go on from, if you have one", **{"for": "file"}),
        tag("input", id="file", type="file", accept=".json"),
        tag("button.main", "Join"),
        id="join",
    )
    seen = tag(
        "p.quiet", "The lecturer sees your progress and your answers. No other student does."
    )
    return _page("Join the class", tag("main", tag("h1", "Join the class"), form, _reply(), seen))


def tutor(student: Student, link: str) -> str:
    account = tag(
        "details",
        tag("summary", tag("bdi", student.name or "Your work")),
        tag("p", "Keep ", tag("a", "your personal link", href=link), " to go on elsewhere."),
        tag("p", tag("a", "Download your progress", href="/progress.json", download="")),
        tag("button", "Sign out of this browser", id="leave"),
    )
    book = tag("a", "Notation", href="/opening", target="_blank")
    plain = {"autocomplete": "off", "autocapitalize": "off", "autocorrect": "off"}
    entry = tag(
        "form",
        tag("label.quiet", id="how", **{"for": "answer"}),
        tag("textarea", id="answer", rows=1, spellcheck="false", enterkeyhint="send", **plain),
        tag("button.main", "Check"),
        tag("div", id="preview"),
        id="entry",
        hidden="",
    )
    return _page(
        "The tutor",
        tag("header", tag("a", "Map", href="#map", id="to-map"), book, account),
        tag("main", tag("div", id="stage"), entry, _reply(), tag("div", id="moves"), id="tutor"),
    )


def lecturer(class_link: str, tables: Html) -> str:
    exports = (
        tag("a.button", f"Export {name} (CSV)", href=f"/lecturer/{name}.csv", download="")
        for name in ("progress", "answers")
    )
    link = tag("p", "Students join at ", tag("code", class_link))
    actions = tag("p.actions", tag("a.button", "Refresh", href="/lecturer"), exports)
    return _page("The class", tag("main.wide", tag("h1", "The class"), link, actions, tables))
