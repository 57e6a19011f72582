"""What the book calls each statement and fact, and sentences with their references as links."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from string import ascii_lowercase

from ...logic.statements import Statement
from ...proofs.registry import thesis
from .bibliography import TOOLS, WORKS
from .markup import Html, html, tag
from .opening import CHAPTERS, INTRODUCTIONS, OPENING, Equation
from .typesetting import prose

_WORDS = {
    "A-NDS": "section-1.2",
    "A-NDSs": "section-1.2",
    "representation": "section-1.3",
    "representations": "section-1.3",
    "the group": "section-1.4",
    "orbit": "section-1.4",
    "irreducible": "section-1.5",
    "minimal": "section-1.5",
    "sign-equivalent": "section-1.5",
    "separated": "notation/separated",
}
"""Defined words, and where they are defined."""


def name_of(statement: Statement) -> str:
    """``Proposition 4.4``, or ``Auxiliary 4.4b`` for one that the thesis does not number."""
    return _auxiliaries().get(statement.id, statement.name)


@cache
def _auxiliaries() -> dict[str, str]:
    seen: Counter[str] = Counter()
    names = {}
    for s in thesis().statements.values():
        if s.kind == "Support":
            names[s.id] = f"Auxiliary {s.section}{ascii_lowercase[seen[s.section]]}"
            seen[s.section] += 1
    return names


def fact_name(name: str) -> str:
    """``Definition 12``, or ``Fact 3`` for what is taken without proof."""
    return _facts()[name]


@cache
def _facts() -> dict[str, str]:
    seen: Counter[str] = Counter()
    names = {}
    for fact in thesis().facts.values():
        word = "Definition" if fact.kind == "definition" else "Fact"
        seen[word] += 1
        names[fact.name] = f"{word} {seen[word]}"
    return names


def link(name: str) -> Html:
    """To a statement, or as ``id/name`` to one of its conclusions."""
    owner, _, part = name.partition("/")
    statement = thesis().statements[owner]
    parts = [conclusion.name for conclusion in statement.conclusions]
    shown = name_of(statement)
    if statement.kind == "Support":
        shown += f" ({statement.title})"
    if part and parts[1:]:
        return tag("a", f"{shown}, part {parts.index(part) + 1}", href=f"#{owner}/claim/{part}")
    return tag("a", shown, href=f"#{owner}")


def fact_link(name: str) -> Html:
    return tag("a", fact_name(name), href=f"#fact/{name}", title=thesis().facts[name].says)


def statements_named(sentence: str) -> list[str]:
    """The ids of the statements that it mentions."""
    anchors = (_anchors()[found[0].lower()] for found in _reference().finditer(sentence))
    return [anchor for anchor in anchors if anchor in thesis().statements]


def linked(sentence: str, *, words: bool = True, figures: bool = False) -> Html:
    """With links to what it mentions; ``words`` also links each defined word, once.

    >>> print(linked("By (3.8)"))
    By <a href="#equation-3.8">(3.8)</a>
    """
    parts, start, seen = [], 0, set()
    for found in _reference().finditer(sentence):
        anchor = _anchors()[found[0].lower()]
        is_word = found[0].lower() in map(str.lower, _WORDS)
        is_unwanted = anchor.startswith("figure") and not figures
        if is_unwanted or (is_word and (not words or anchor in seen)):
            continue
        seen.add(anchor)
        shown = tag("a.term" if is_word else "a", found[0], href=f"#{anchor}")
        parts += [prose(sentence[start : found.start()]), shown]
        start = found.end()
    return html(parts, prose(sentence[start:]))


@cache
def _anchors() -> dict[str, str]:
    passages = [*OPENING, *INTRODUCTIONS.values()]
    numbers = (b.number for p in passages for b in p.blocks if isinstance(b, Equation))
    anchors = {
        **{name_of(s): s.id for s in thesis().statements.values()},
        **{f"({number})": f"equation-{number}" for number in numbers if "." in number},
        **{f"section {passage.key}": f"section-{passage.key}" for passage in passages},
        **{f"chapter {number}": f"chapter-{number}" for number in CHAPTERS},
        **{f"figure {number}": f"figure-{number}" for number in (1, 5, 7, 8)},
        **{words: source.anchor for source in (*WORKS, *TOOLS) for words in source.mentions},
        **{f"“{s.title}”": s.id for s in thesis().statements.values()},
        **{f"condition{s} {x}": f"equation-{x}" for x in "ABCD" for s in ("", "s")},
        "conditions A to D": "section-1.5",
        **_WORDS,
    }
    return {words.lower(): anchor for words, anchor in anchors.items()}


@cache
def _reference() -> re.Pattern[str]:
    longest_first = sorted(_anchors(), key=len, reverse=True)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, longest_first))})(?!\w|\.\d)", re.I)
