"""The sorts of letters that nothing declares. Each is inferred from the uses in its own scope."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from ..logic import vocabulary as sorts
from ..logic.terms import INT, REAL, Sort
from ..logic.vocabulary import LETTERS, REP
from .phrases import Phrase
from .words import Unreadable

MAX_POWER = 20
"""A power of a real number is written out as a product."""
_MAX_READINGS = 300
"""Ways to give sorts to undeclared letters that are tried, before the author is asked to say."""
_LIKELY = (REAL, sorts.POINT, INT, REP, sorts.AFFINE, sorts.LABELS, sorts.TRANSFORMATION)


def scopes(letters: Sequence[Phrase], phrase: Phrase) -> dict[Phrase, list[Phrase]]:
    """For each letter without a sort, here or in a quantifier, all the parts that may use it."""
    parts = [part for whole in (*letters, phrase) for part in whole.walk()]
    found = {letter: parts for letter in letters if not letter.sort}
    for part in parts:
        if part.head in ("forall", "exists"):
            found |= {letter: [*part.walk()] for letter in part.parts[:-1] if not letter.sort}
    return found


def candidates(
    name: str, parts: Sequence[Phrase], takes: Callable[[str], list[tuple[Sort, ...]]]
) -> list[Sort]:
    """The sorts that the letter's uses allow. A number is real unless it must be an integer."""
    wanted: list[Sort] = []
    for part in parts:
        places = [k for k, p in enumerate(part.parts) if p.head == "name" and p.text == name]
        for place in places:
            if part.head == "call" and place:
                taken = takes(part.parts[0].text)
                wanted += [t[place - 1] for t in taken if len(t) == len(part.parts) - 1]
            elif part.head == "in" and not place and part.parts[1].head == "call":
                wanted += [INT] if part.parts[1].parts[0].text in ("units", "upto") else []
            elif part.head == "a" and part.sort and part.sort not in (INT, REAL):
                wanted.append(part.sort)
    if wanted:
        return sorted(dict.fromkeys(wanted), key=lambda sort: sort == REAL and INT in wanted)
    usual = _usual(name)
    first = [usual] if usual in (REP, sorts.LABELS, sorts.TRANSFORMATION) else []
    return list(dict.fromkeys([*first, *_LIKELY, usual]))


def _usual(name: str) -> Sort:
    return LETTERS.get(name.rstrip("0123456789'").replace("lambda", "lam"), REAL)


def inferred(
    scopes: dict[Phrase, list[Phrase]],
    choices: Sequence[Sequence[Sort]],
    fits: Callable[[dict[Phrase, Sort]], bool],
) -> dict[Phrase, Sort] | None:
    """The first choice of sorts that fits, in which each number is real if it can be."""
    tried = (dict(zip(scopes, chosen, strict=True)) for chosen in _readings(choices))
    if (found := next(filter(fits, islice(tried, _MAX_READINGS)), None)) is None:
        return None
    for letter, choice in zip(scopes, choices, strict=True):
        if found[letter] == INT and choice[0] == REAL:
            if fits(wider := found | {letter: REAL}):
                found = wider
            else:
                _refuse_narrowed(letter.text, scopes[letter])
        elif found[letter] == INT and _usual(letter.text) != INT:
            _refuse_base(letter.text, scopes[letter])
            _refuse_claimed(letter.text, scopes[letter])
    return found


def _readings(choices: Sequence[Sequence[Sort]]) -> Iterator[tuple[Sort, ...]]:
    """First those in which all letters that can have one sort have it, then all the others."""
    yield tuple(choice[0] for choice in choices)
    if choices:
        for sort in _LIKELY:
            yield tuple(sort if sort in choice else choice[0] for choice in choices)
        yield from product(*choices)


def _refuse_narrowed(name: str, parts: Sequence[Phrase]) -> None:
    """In 2^x, x^k and "x is an integer", only the kernel needs an integer: the author may mean
    more. An exponent with a letter such as k is taken for one."""
    for part in parts:
        doubtful = part.parts[:1] if part.head == "a" else ()
        if part.head == "^" and not _is_written_out(part.parts[1]):
            doubtful = part.parts[:1] if _usual(name) == INT else part.parts
        if any(p.head == "name" and p.text == name for whole in doubtful for p in whole.walk()):
            raise _for_integers(name, part)


def _refuse_base(name: str, parts: Sequence[Phrase]) -> None:
    """The kernel's power(x, k) is for integers, as x^k is."""
    for part in parts:
        if part.head == "call" and [p.text for p in part.parts[:2]] == ["power", name]:
            raise _for_integers(name, part)


def _refuse_claimed(name: str, parts: Sequence[Phrase]) -> None:
    """To claim "x in 1..d" is to claim that x is an integer. Only a condition may make it one."""
    tests = [p for p in parts if p.head == "in" and p.parts[0].text == name]
    conditions = [p.parts[0] for p in parts if p.head == "implies"]
    conditions += [p.parts[-1] for p in parts if p.head == "exists"]
    while conditions:
        if (condition := conditions.pop()) in tests:
            return
        conditions += condition.parts if condition.head in ("and", "a") else ()
    for test in tests:
        raise _for_integers(name, test)


def _for_integers(name: str, part: Phrase) -> Unreadable:
    problem = f"this is read for integers only; begin with 'Let {name} be an integer'"
    return Unreadable(part.at, problem)


def _is_written_out(exponent: Phrase) -> bool:
    count = exponent.parts[0] if exponent.head == "neg" else exponent
    return count.head == "number" and abs(float(count.text)) <= MAX_POWER
