"""What each statement rests on. The graph and the cards are both drawn from this."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...logic.results import CheckedStatement
from .references import statements_named

IN_PROSE = "prose in "
"""How ``rests_on`` starts the name of a step that is argued in prose."""


def needs(statements: Iterable[CheckedStatement]) -> dict[str, list[str]]:
    """The statements that each cites, and those by which its computations are decided."""
    found = {}
    for checked in statements:
        sources = (source for step in checked.proof for source in step.own.rests_on)
        named = (name for source in sources for name in statements_named(source))
        used = dict.fromkeys([*checked.depends_on, *named])
        found[checked.id] = [name for name in used if name != checked.id]
    return found


def outside(checked: CheckedStatement) -> list[str]:
    """The literature and tools that it relies on, however indirectly, without any file's name."""
    sources = (source for source in checked.rests_on if not source.startswith(IN_PROSE))
    return list(dict.fromkeys(re.sub(r" \(docs/[^)]*\)|, which found .*", "", s) for s in sources))


def steps_in_prose(checked: CheckedStatement) -> list[tuple[str, str]]:
    """The statement and the name of each step in prose that it relies on."""
    places = (s.removeprefix(IN_PROSE) for s in checked.rests_on if s.startswith(IN_PROSE))
    return [(place.partition("/")[0], place.partition("/")[2]) for place in places]
