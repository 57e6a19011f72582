"""A formula as it was written, before its letters have sorts, and the nouns that name sorts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..logic import vocabulary as sorts
from ..logic.terms import INT, REAL, Sort
from .words import Unreadable, Word

MAX_HEIGHT = 60
"""Of a formula as a tree. Each term of a sum adds one."""

UNIT_NOUNS = ("hidden unit", "hidden neuron", "unit", "neuron")
NOUNS: dict[str, Sort] = {
    "representation": sorts.REP, "network": sorts.REP, "model": sorts.REP,
    **dict.fromkeys(UNIT_NOUNS, INT), "visible unit": INT,
    "real number": REAL, "number": REAL, "real": REAL, "integer": INT, "natural number": INT,
    "point": sorts.POINT, "vector": sorts.POINT, "state": sorts.STATE,
    "affine function": sorts.AFFINE, "permutation": sorts.LABELS, "sign pattern": sorts.LABELS,
    "integer function": sorts.LABELS, "transformation": sorts.TRANSFORMATION,
    "symmetry": sorts.TRANSFORMATION, "list": sorts.SUM, "weight matrix": sorts.WEIGHTS,
    "affine map": sorts.MAP, "curve": sorts.curve(sorts.N), "field": sorts.field(sorts.N),
    "set": sorts.subset(sorts.N),
}  # fmt: skip


@dataclass(frozen=True)
class Phrase:
    """``head`` is an operation, or one of these.

    ``name`` and ``number`` hold their ``text``. ``call`` applies its first part to the others.
    ``is`` says the adjective ``text`` of its first part; a second is the owner of that unit.
    ``it`` and ``that unit`` are the representation and the unit that are being spoken of, ``other``
    the one representation besides its part, and ``owner`` the one that a unit is of. ``a`` says
    that its first part is of the ``sort``, and that its second holds. ``forall`` and ``exists``
    have a ``letter`` for each variable, with its ``sort`` and owner if stated, then the body.
    """

    head: str
    parts: tuple[Phrase, ...]
    at: Word
    text: str = ""
    sort: Sort | None = None
    height: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        height = 1 + max((part.height for part in self.parts), default=0)
        if height > MAX_HEIGHT:
            raise Unreadable(self.at, f"a formula may be {MAX_HEIGHT} operations deep; split it")
        object.__setattr__(self, "height", height)

    def walk(self) -> Iterator[Phrase]:
        yield self
        for part in self.parts:
            yield from part.walk()


def named(text: str, at: Word) -> Phrase:
    return Phrase("name", (), at, text)


def is_unnamed(name: str) -> bool:
    """Whether it stands for something to which the author gave no letter."""
    return name.startswith("#")


def called(name: str, at: Word, *arguments: Phrase) -> Phrase:
    return Phrase("call", (named(name, at), *arguments), at)


def negated(phrase: Phrase) -> Phrase:
    return Phrase("not", (phrase,), phrase.at)


def all_of(parts: Sequence[Phrase], at: Word) -> Phrase:
    return parts[0] if len(parts) == 1 else Phrase("and" if parts else "true", tuple(parts), at)


@dataclass
class Introduced:
    """New letters and what is asked of them, as in "a minimal representation m"."""

    letters: list[Phrase] = field(default_factory=list)
    conditions: list[Phrase] = field(default_factory=list)

    def include(self, other: Introduced) -> None:
        self.letters += other.letters
        self.conditions += other.conditions

    def every(self, body: Phrase) -> Phrase:
        if self.conditions:
            body = Phrase("implies", (all_of(self.conditions, body.at), body), body.at)
        return Phrase("forall", (*self.letters, body), body.at) if self.letters else body

    def some(self, *body: Phrase) -> Phrase:
        at = self.letters[0].at
        return Phrase("exists", (*self.letters, all_of([*self.conditions, *body], at)), at)
