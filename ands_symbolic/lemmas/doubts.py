"""Wording whose scope has two readings. It is refused, with the wording to use."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import replace
from itertools import pairwise, takewhile

from .phrases import Introduced, Phrase
from .words import Unreadable, Word

ARROWS = ("implies", "iff", "if", "whenever", "when")
"""A word of each way to join two statements by an implication."""
JOINTS = ("and", "but", "or", "only", *ARROWS)
_GENERIC = "generic"
_OF_HIDDEN_UNITS = ("w", "a", "op1", "op2", "op3", "op4", "dead", "alive", "constant")
_JOINED = ("and", "or", "implies", "iff")
_EVERY = ("all", "every", "each", "any", "arbitrary", "forall")
_OWN_QUANTIFIER = "give each letter a 'for all' or 'there is', and say j != k if two differ"
_SOME = ("there", "exists", "some")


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


def refuse_indexed(phrase: Phrase) -> None:
    """x_k is one letter, whatever k is. Beside a letter k, its author means a sequence."""
    letters = [part for part in phrase.walk() if part.head in ("name", "letter")]
    names = {letter.text for letter in letters if letter.text != "n" or letter.head == "letter"}
    for letter in letters:
        index = letter.text.partition("_")[2].rstrip("'")
        if index in names or (len(index) == 2 and names.issuperset(index)):
            problem = f"{letter.text} is one letter, and does not change with its index; rename it"
            raise Unreadable(letter.at, problem)


def refuse_visible(phrase: Phrase) -> None:
    """Visible and hidden units are both numbered from 1, so one could pass for the other."""
    ranges = (part.parts for part in phrase.walk() if part.head == "in")
    visible = {unit.text for unit, where in ranges if any(p.head == "n" for p in where.parts)}
    for part in phrase.walk():
        units = part.parts[:1] if part.head in ("is", "owner") else ()
        if part.head == "call" and part.parts[0].text in _OF_HIDDEN_UNITS:
            units = part.parts[2:3]
        for unit in part.parts if part.head in ("are", "are not") else units:
            if unit.head == "name" and unit.text in visible:
                problem = "say this of hidden units only; of a visible unit, compare j or wv(m, j)"
                raise Unreadable(part.at, problem)


def refuse_mixed(words: Sequence[Word], is_some: bool) -> None:
    """Letters that are introduced together have one quantifier, unlike "some x and all y"."""
    for before, word in pairwise(words):
        is_new = before.lower == "and" and word.lower in ("a", "an")
        if word.lower in (*_EVERY, "two") if is_some else is_new and word is not words[-1]:
            raise Unreadable(word, f"'{word.text}' has two readings here; {_OWN_QUANTIFIER}")


def _joints(body: Phrase, words: Sequence[Word]) -> list[str]:
    """The words that join the parts of the body, outside brackets."""
    found = outside_brackets(words, JOINTS)
    return [word.lower for word in found if body.head in _JOINED]


def _speaks_of(phrase: Phrase, new: Introduced) -> bool:
    letters = {letter.text for letter in new.letters}
    return any(part.text in letters for part in phrase.walk())


def _agree_if_empty(joint: str, new: Introduced, is_some: bool) -> bool:
    """A part of "and" or "or" can leave a quantifier, but for where its letters have no values."""
    return is_some == (joint == "and") or not new.conditions


def refuse_leading(
    body: Phrase, words: Sequence[Word], new: Introduced, harmless: Collection[str]
) -> None:
    """In "there is x with A iff B", the quantifier may end before a B that does not speak of x.

    ``words`` are the body's. If only ``harmless`` ones join its parts, the two readings agree.
    """
    joints = outside_brackets(words, JOINTS)
    if words[0].lower == "if" or all(joint.lower in harmless for joint in joints):
        return
    inner = [p for p in body.walk() if p.head == "letter" and p.at.start < joints[-1].start]
    letters = Introduced([*new.letters, *inner])
    last = [part for part in body.walk() if part.at.start > joints[-1].start]
    if last and not any(part.head == "that unit" or _speaks_of(part, letters) for part in last):
        problem = "the quantifier before may govern this part or not; add brackets"
        raise Unreadable(last[0].at, problem)


def harmless_joints(earlier: Sequence[Word], new: Introduced, is_some: bool) -> Collection[str]:
    """Those by which a part may leave the quantifier, and join what the sentence said before."""
    said = {word.lower for word in takewhile(lambda word: word.text != ".", reversed(earlier))}
    ands = ("and", "but") if "or" not in said and _agree_if_empty("and", new, is_some) else ()
    ors = ("or",) if said.isdisjoint(("and", "but")) and _agree_if_empty("or", new, is_some) else ()
    return (*ands, *ors)


def refuse_trailing(body: Phrase, words: Sequence[Word], new: Introduced, kind: str) -> None:
    """In "A or B for some k", the quantifier may govern B or the whole. ``words`` are the body's.

    It is the whole if every part speaks of k. Otherwise the two readings must agree.
    """
    at, joints = new.letters[0].at, _joints(body, words)
    last = body
    while last.head in _JOINED:
        last = max(last.parts, key=lambda part: part.at.start)
    rivals = [*(_EVERY if kind == "for some" else _SOME), *["not"] * (last.head == "not")]
    for word in outside_brackets(words, [*rivals, *["no"] * (kind == "for some")]):
        problem = f"'{word.text}' and '{kind}' have two readings; put the quantifier first"
        raise Unreadable(at, problem)
    if not joints or all(_speaks_of(part, new) for part in body.parts):
        return
    is_forward = body.head == "implies" and ("implies" in joints or "only" in joints)
    if (body.head in ("and", "or") or is_forward) and _agree_if_empty(
        body.head, new, kind == "for some"
    ):
        return
    problem = f"'{kind}' may govern the last part or the whole; add brackets, or put it first"
    raise Unreadable(at, problem)
