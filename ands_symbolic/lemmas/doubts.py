"""Wording whose scope has two readings. It is refused, with the wording to use."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace

from .phrases import Introduced, Phrase
from .words import Unreadable, Word

ARROWS = ("implies", "iff", "if", "whenever", "when")
"""A word of each way to join two statements by an implication."""
_GENERIC = "generic"


def outside_brackets(words: Sequence[Word], choices: Collection[str]) -> list[Word]:
    found, depth = [], 0
    for word in words:
        depth += (word.text in ("(", "{")) - (word.text in (")", "}"))
        if not depth and word.lower in choices:
            found.append(word)
    return found


def generic(universal: Phrase, at: Word) -> Phrase:
    """Marks a "for all" that was worded by "a", "any" or a bare plural."""
    return replace(universal, text=_GENERIC, at=at)


def refuse_generic(phrase: Phrase, *, is_asserted: bool = True) -> None:
    """Such words mean "every" where they are asserted, but often "some" after "if" or "not"."""
    if phrase.head == "forall" and phrase.text == _GENERIC and not is_asserted:
        problem = "in a condition or a denial this has two readings; write 'every', 'some' or 'no'"
        raise Unreadable(phrase.at, problem)
    for place, part in enumerate(phrase.parts):
        is_kept = phrase.head in ("and", "or", "forall", "exists")
        is_consequence = phrase.head == "implies" and place == 1
        refuse_generic(part, is_asserted=is_asserted and (is_kept or is_consequence))


def refuse_buried(condition: Phrase, indefinites: Sequence[Phrase]) -> None:
    """ "If a unit is dead, then P" says P of every dead unit. Past a "not" or a quantifier of the
    condition, that is another statement."""
    plain = {id(part) for part in _joined(condition)}
    for clause in indefinites:
        if id(clause) not in plain:
            problem = "'a' has two readings in this place; write 'every', 'some' or 'no'"
            raise Unreadable(clause.at, problem)


def _joined(phrase: Phrase) -> Iterator[Phrase]:
    yield phrase
    if phrase.head in ("and", "or"):
        for part in phrase.parts:
            yield from _joined(part)


def refuse_reused(phrase: Phrase, bound: Set[str] = frozenset()) -> None:
    """In "Let k be a unit. Then m has a dead unit k", the second k may be the first, or new."""
    if phrase.head in ("forall", "exists"):
        for letter in phrase.parts[:-1]:
            if letter.text in bound:
                problem = f"{letter.text} names something here already; use another letter"
                raise Unreadable(letter.at, problem)
        bound = bound | {letter.text for letter in phrase.parts[:-1]}
    for part in phrase.parts:
        refuse_reused(part, bound)


def _joints(body: Phrase, words: Sequence[Word]) -> list[str]:
    """The words that join the parts of the body, outside brackets."""
    found = outside_brackets(words, ("and", "but", "or", "only", *ARROWS))
    return [word.lower for word in found if body.head in ("and", "or", "implies", "iff")]


def _speaks_of(phrase: Phrase, new: Introduced) -> bool:
    letters = {letter.text for letter in new.letters}
    return any(part.text in letters for part in phrase.walk())


def _agree_if_empty(body: Phrase, new: Introduced, is_some: bool) -> bool:
    """A part of "and" or "or" can leave a quantifier, but for where its letters have no values."""
    return is_some == (body.head == "and") or not new.conditions


def refuse_leading(
    body: Phrase, words: Sequence[Word], new: Introduced, is_some: bool, is_denied: bool
) -> None:
    """In "there is x with A iff B", the quantifier may end before a B that does not speak of x."""
    if not _joints(body, words) or words[0].lower == "if":
        return
    last = max(body.parts, key=lambda part: part.at.start)
    if _speaks_of(last, new) or any(part.head == "that unit" for part in last.walk()):
        return
    if is_denied or body.head not in ("and", "or") or not _agree_if_empty(body, new, is_some):
        raise Unreadable(last.at, "the quantifier before may govern this part or not; add brackets")


def refuse_trailing(body: Phrase, words: Sequence[Word], new: Introduced, kind: str) -> None:
    """In "A or B for some k", the quantifier may govern B or the whole. ``words`` are the body's.

    It is the whole if every part speaks of k. Otherwise the two readings must agree.
    """
    at, joints = new.letters[0].at, _joints(body, words)
    if outside_brackets(words, ["not"]) and body.head == "not":
        raise Unreadable(at, f"'not' and '{kind}' have two readings; put the quantifier first")
    if not joints or all(_speaks_of(part, new) for part in body.parts):
        return
    is_forward = body.head == "implies" and ("implies" in joints or "only" in joints)
    if (body.head in ("and", "or") or is_forward) and _agree_if_empty(
        body, new, kind == "for some"
    ):
        return
    problem = f"'{kind}' may govern the last part or the whole; add brackets, or put it first"
    raise Unreadable(at, problem)
