"""What a proof may draw on: the facts, the thesis' results, and the author's own so far."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from math import log

from ..logic.claims import Formula
from ..logic.kernel import Kernel
from ..logic.obligations import theorem
from ..logic.sizes import mentioned
from ..logic.statements import KINDS, PREFIXES, Fact, Library, Statement
from ..logic.terms import Signature, Term
from ..logic.vocabulary import SYMBOLS, Symbol, own_symbol
from ..proofs.registry import thesis
from ..runtime.lazy import cached_property
from .citations import Reference
from .domains import Domains
from .words import Unreadable

OWN = "your-"
"""How the ids of an author's lemmas and definitions begin. None of the thesis' does."""
_EVERYWHERE = {"size", "hidden"}
"""They spell r(μ) and "unit of μ", so they say nothing about what a formula is about."""


@dataclass(frozen=True)
class Premise:
    name: str
    """As the kernel knows it."""
    term: Term
    closes: tuple[str, ...] = ()
    """For a step inside cases that have ended, their suppositions. ``term`` is under them."""


@dataclass(frozen=True)
class ShelfEntry:
    """A fact, or one conclusion of a result."""

    premise: Premise
    says: str
    about: frozenset[Signature]

    @property
    def id(self) -> str:
        return self.premise.name.partition("/")[0]


def topics(terms: Iterable[Term]) -> frozenset[Signature]:
    """Their symbols, but for logic and arithmetic."""
    found = (symbol for term in terms for symbol in mentioned(term))
    return frozenset(
        (head, sorts)
        for head, sorts in found
        if (head, sorts) in SYMBOLS or own_symbol(head) or head == "tanh"
    )


def _entries(facts: Iterable[Fact], statements: Iterable[Statement]) -> list[ShelfEntry]:
    found = [(Premise(fact.name, fact.claim.term), fact.says) for fact in facts]
    for statement in statements:
        parts = [part for part in statement.conclusions if isinstance(part.claim, Formula)]
        found += [
            (Premise(f"{statement.id}/{part.name}", theorem(statement, part)), statement.says)
            for part in parts
        ]
    return [ShelfEntry(premise, says, topics([premise.term])) for premise, says in found]


@dataclass(frozen=True, eq=False, repr=False)
class Shelf:
    """It does not change: ``with_definition`` and ``with_lemma`` give a new one.

    It remembers which of the thesis' results the kernel has checked, so keep it for the next proof.
    """

    kernel: Kernel = field(default_factory=lambda: Kernel(thesis()))
    entries: Sequence[ShelfEntry] = ()
    """By default, those of the kernel's library."""
    own: Mapping[str, Symbol] = field(default_factory=dict)
    """The author's symbols, by the author's names for them."""
    domains: Domains = field(default_factory=dict)
    unproved: frozenset[str] = frozenset()
    """Lemmas that may be named, but from which nothing follows."""

    def __post_init__(self) -> None:
        facts, statements = self.library.facts.values(), self.library.statements.values()
        object.__setattr__(self, "entries", self.entries or _entries(facts, statements))

    @property
    def library(self) -> Library:
        return self.kernel.library

    def with_definition(self, name: str, symbol: Symbol, fact: Fact, domain: Domains) -> Shelf:
        kernel, entries = self.kernel.extended([fact]), [*self.entries, *_entries([fact], [])]
        own, domains = {**self.own, name: symbol}, {**self.domains, **domain}
        return replace(self, kernel=kernel, entries=entries, own=own, domains=domains)

    def with_lemma(self, statement: Statement) -> Shelf:
        entries = [*self.entries, *_entries([], [statement])]
        return replace(self, kernel=self.kernel.extended([], [statement]), entries=entries)

    def with_unproved(self, key: str) -> Shelf:
        return replace(self, unproved=self.unproved | {key})

    def title(self, name: str) -> str:
        """``Corollary 4.5`` for ``cor-4.5/conclusion``."""
        key = name.partition("/")[0]
        if key.startswith(OWN):
            return "your " + key.removeprefix(OWN).replace("-", " ", 1)
        return self.library.statements[key].name if key in self.library.statements else key

    def find(self, name: str) -> str | None:
        """The id of what the author calls ``Proposition 4.4``, ``4.4``, ``prop-4.4`` or by name."""
        kind, _, rest = name.lower().rpartition(" ")
        rest = rest.partition("/")[0]
        known = [*self.library.statements, *self.library.facts, *sorted(self.unproved)]
        wanted = [f"{OWN}lemma-{rest}", f"{PREFIXES.get(kind, kind)}-{rest}", rest]
        wanted += [] if kind else [f"{prefix}-{rest}" for prefix in KINDS if "." in rest]
        wanted += [f"{OWN}definition-{rest}"]
        if rest == "previous":
            wanted += [key for key in reversed([*self.library.statements]) if key.startswith(OWN)]
        by_lower = {key.lower(): key for key in known}
        return next((by_lower[key.lower()] for key in wanted if key.lower() in by_lower), None)

    def resolve(self, reference: Reference) -> str:
        if key := self.find(reference.name):
            return key
        keys = [*self.library.statements, *self.library.facts]
        titles = [self.title(key).removeprefix("your ") for key in keys]
        number = reference.name.rpartition(" ")[2]
        close = [title for title in titles if title.endswith(f" {number}")]
        close = close or get_close_matches(reference.name[:40].title(), titles, 2)
        advice = (
            f"did you mean {' or '.join(close)}?" if close else "try `ands verify --facts WORD`"
        )
        raise Unreadable(reference.at, f"no result is called {reference.name[:40]!r}; {advice}")

    def resting_on(self, keys: Collection[str]) -> frozenset[str]:
        """These results, and all whose proofs use one of them, however indirectly."""
        found, count = set(keys), 0
        while count < len(found):
            count = len(found)
            found |= {key for key, uses in self._uses.items() if not found.isdisjoint(uses)}
        return frozenset(found)

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        return {
            key: {name.partition("/")[0] for step in s.proof for name in step.names_used}
            - {part.name for part in s.proof}
            for key, s in self.library.statements.items()
        }

    @cached_property
    def _meanings(self) -> dict[Signature, list[ShelfEntry]]:
        """For each symbol, its definition, or the facts that describe it instead."""
        by_name = {entry.premise.name: entry for entry in self.entries}
        found = {s: [by_name[name]] for s, name in self.kernel.theory.definitions.items()}
        for fact in self.library.facts.values():
            entry = by_name[fact.name]
            for symbol in entry.about:
                if symbol[0] == fact.explains and entry not in found.get(symbol, ()):
                    found.setdefault(symbol, []).append(entry)
        return found

    def meanings(self, symbols: Iterable[Signature], depth: int) -> list[ShelfEntry]:
        """Of these symbols, of the symbols in those meanings, and so on to this depth."""
        found: dict[str, ShelfEntry] = {}
        for _ in range(depth):
            new = [entry for s in symbols for entry in self._meanings.get(s, ())]
            found |= {entry.premise.name: entry for entry in new}
            symbols = {symbol for entry in new for symbol in entry.about}
        return [found[name] for name in sorted(found)]

    @cached_property
    def _rarity(self) -> dict[Signature, float]:
        counts = Counter(symbol for entry in self.entries for symbol in entry.about)
        return {symbol: log(1 + len(self.entries) / count) for symbol, count in counts.items()}

    def relevance(self, entry: ShelfEntry, symbols: frozenset[Signature]) -> float:
        """The share of its symbols that are among these, with rare ones counting more."""
        about = [s for s in entry.about if s[0] not in _EVERYWHERE] or [*entry.about]
        shared = sum(self._rarity[symbol] for symbol in about if symbol in symbols)
        return round(shared / sum(self._rarity[symbol] for symbol in about), 6) if about else 0.0

    def search(self, words: Sequence[str]) -> list[ShelfEntry]:
        """What has all these words in its name, its description or its symbols.

        >>> [entry.id for entry in Shelf().search(["dead"])][:1]
        ['irreducibility']
        """

        def matches(entry: ShelfEntry) -> bool:
            statement = self.library.statements.get(entry.id)
            names = [entry.premise.name, self.title(entry.id), statement.title if statement else ""]
            text = " ".join([*names, entry.says, *(name for name, _ in entry.about)])
            return all(re.search(rf"(?<![a-z]){re.escape(w)}", text, re.IGNORECASE) for w in words)

        return [entry for entry in self.entries if matches(entry)]
