"""Searches the facts and the thesis' results by words: ``ands verify --facts WORD``."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill

from ..logic import display
from ..model.result import Json, Result
from ..proofs.registry import thesis
from .shelf import Shelf

_WIDTH = 96


@dataclass(frozen=True, repr=False)
class SearchHits(Result):
    words: tuple[str, ...]
    hits: tuple[Json, ...]
    """For each fact or result: its ``name`` in a proof, ``id``, ``kind``, ``says``, ``claims``."""

    def headline(self) -> str:
        asked = " and ".join(repr(word[:40]) for word in self.words)
        return f"Facts and results that mention {asked}: {len(self.hits) or 'none'}."

    def lines(self) -> list[str]:
        rows = []
        for hit in self.hits:
            rows += ["", f"{hit['name']} ({hit['kind']})"]
            rows += [
                fill(text, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 6)
                for text in [hit["says"], *hit["claims"]]
            ]
        return rows

    def details(self) -> Json:
        return {"words": list(self.words), "facts": list(self.hits)}


def is_search(words: Sequence[str]) -> bool:
    """Whether these are words to look for. One that is, or looks like, a statement's id is not."""
    numbered = r"[a-z]*[-_. ]*\d+([-_.]\d+)?"
    ids = thesis().statements
    asked = [word.strip().lower() for word in words]
    return not any(
        w in ids or (re.fullmatch(numbered, w) and not re.fullmatch(r"op\d", w)) for w in asked
    )


def search(*words: str, shelf: Shelf | None = None) -> SearchHits:
    """
    >>> [hit["name"] for hit in search("minimal", "fewest").hits][:1]
    ['Corollary 4.5']
    """
    shelf = shelf or Shelf()
    facts, hits = shelf.kernel.theory.facts, dict[str, Json]()
    for entry in shelf.search([part for word in words for part in word.split()]):
        kind = facts[entry.id].kind if entry.id in facts else "result"
        hit = {"name": shelf.title(entry.id), "id": entry.id, "kind": kind, "says": entry.says}
        claims = hits.setdefault(entry.id, {**hit, "claims": []})["claims"]
        claims.append(display.text(entry.premise.term))
    return SearchHits(words, tuple(hits.values()))
