"""Find, re-check and present the witness of a catalogue entry."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...checker.certificates import check
from ...formats.matrices import to_json
from ...model.pair import Pair
from ...model.representation import Representation
from ...model.result import Json, Result, latex_text
from ...model.verdict import Verdict
from ...runtime.budget import Budget, spend
from ...runtime.errors import BadInput, Undecided
from ...runtime.options import whole_number
from ..conjectures import BATCH, falsify
from ..strategies import rationals
from . import coordinates, group, identifiability, lemma, pairs, reduction
from .entry import CatalogueEntry, Exhibit, SearchSpace
from .personal import personal_weights

MOST_VISIBLE, MOST_HIDDEN = 10, 20
_SHRINKS = 3000
"""Attempts for one unit. Each costs more as the square of the units, so there are fewer."""

ENTRIES: dict[str, CatalogueEntry[Any]] = {
    entry.name: entry
    for chapter in (pairs, group, reduction, lemma, identifiability, coordinates)
    for entry in chapter.ENTRIES
}


@dataclass(frozen=True)
class FalseClaim:
    """A false claim, the true statement beside it, and the sizes of its smallest witness."""

    name: str
    claim: str
    truth: str
    source: str
    visible: int
    hidden: int

    @classmethod
    def of(cls, entry: CatalogueEntry[Any]) -> FalseClaim:
        return cls(entry.name, entry.claim, entry.truth, entry.source, entry.visible, entry.hidden)


class Catalogue(Result, tuple[FalseClaim, ...]):
    """All the claims."""

    def details(self) -> Json:
        return {"claims": [dict(vars(claim)) for claim in self]}

    def headline(self) -> str:
        return f"Each of these {len(self)} claims is false."

    def lines(self) -> list[str]:
        width = max(len(c.name) for c in self)
        return [f"{c.name:{width}}  {c.claim}" for c in self]


@dataclass(frozen=True, kw_only=True, repr=False)
class Counterexample(Verdict):
    """The verdict on a false claim: refuted, or unknown if the search ran out of time."""

    claim: FalseClaim
    witness: Exhibit | None

    @property
    def models(self) -> dict[str, Representation | Pair]:
        return dict(self.witness.models) if self.witness else {}

    def details(self) -> Json:
        found = self.witness and {
            "models": {name: to_json(model) for name, model in self.models.items()},
            **{key: list(values) for key, values in self.witness.data.items()},
            "explanation": list(self.witness.explanation),
        }
        return {"claim": dict(vars(self.claim)), "witness": found}

    def lines(self) -> list[str]:
        shown = []
        for name, model in self.models.items():
            # The equations alone would hide a unit whose weights are 0.
            shown += [f"{name} = {model!r}", *(f"  {line}" for line in str(model).splitlines())]
        return [*shown, *self._sentences()]

    def formulas(self) -> list[str]:
        shown = [
            latex_text(f"{name}: ") + (model._repr_latex_() or latex_text(repr(model))).strip("$")
            for name, model in self.models.items()
        ]
        return [*shown, *map(latex_text, self._sentences())]

    def _sentences(self) -> list[str]:
        explanation = self.witness.explanation if self.witness else ()
        return [*explanation, f"What is true ({self.claim.source}): {self.claim.truth}"]


def catalogue() -> Catalogue:
    return Catalogue(map(FalseClaim.of, ENTRIES.values()))


def refutation(
    claim: str, visible: int | None, hidden: int | None, seed: int | str | None, budget: Budget
) -> Counterexample:
    """Of the entry with this name. One seed always gives the same witness.

    >>> from ands_symbolic import counterexample
    >>> counterexample("merge-once").models["model"]
    Representation([[0, 0, 1, -1]], [[1, 1], [1, 1]], tau=1)
    >>> counterexample("condition-d", visible=2, hidden=3, seed="Ada").status
    'refuted'
    """
    entry = _entry(claim)
    if hidden is None:
        hidden = entry.hidden + (0 if seed is None else entry.spare)
    n, r = _sizes(entry, entry.visible if visible is None else visible, hidden)
    try:
        with budget.enforced():
            return _sought(entry, n, r, seed)
    except Undecided as error:
        reason = f"{str(error).removesuffix('.')}."
        return Counterexample(
            status="unknown", reason=reason, claim=FalseClaim.of(entry), witness=None
        )


def _sought(entry: CatalogueEntry[Any], n: int, r: int, seed: int | str | None) -> Counterexample:
    space = SearchSpace(n, r, rationals(3, 1) if seed is None else personal_weights(seed))
    search = partial(
        falsify,
        lambda case: entry.refute(case) is None,
        entry.cases(space),
        seed=str(seed),
        timeout=None,
    )
    # Hypothesis tries the simplest case first, and shrinking that one would only take time.
    found = search(tries=1, shrinks=0)
    if found.status != "refuted":
        # A count, not a time, so that the witness is the same on every machine.
        found = search(tries=BATCH, shrinks=_SHRINKS // (n + r) ** 2)
    witness = entry.refute(found._witness) if found.status == "refuted" else None
    spend()
    if witness is None:
        raise Undecided(found.reason)
    for verdict in witness.verdicts:
        if (checked := check(verdict.certificate(), timeout=None)).status != "proved":
            raise Undecided(f"the checker did not confirm the witness: {checked.reason}")
    return Counterexample(
        status="refuted",
        reason=f'"{entry.claim}"',
        rests_on=tuple(dict.fromkeys(x for v in witness.verdicts for x in v.rests_on)),
        claim=FalseClaim.of(entry),
        witness=witness,
    )


def _entry(claim: object) -> CatalogueEntry[Any]:
    name = "-".join(str(claim).lower().replace("_", " ").split())
    if name not in ENTRIES:
        close = difflib.get_close_matches(name[:100], ENTRIES)
        hint = f"did you mean {' or '.join(close)}? " if close else ""
        raise BadInput(f"there is no claim {claim!r:.60}; {hint}`ands counterexample` lists them")
    return ENTRIES[name]


def _sizes(entry: CatalogueEntry[Any], n: int, r: int) -> tuple[int, int]:
    advice = "disguise makes larger models"
    n = whole_number(n, "visible", 1, MOST_VISIBLE, advice=advice)
    r = whole_number(r, "hidden", 0, MOST_HIDDEN, advice=advice)
    if n < entry.visible or r < entry.hidden or (entry.only and r > entry.hidden):
        name, size, least = ("visible", n, entry.visible)
        if n >= least:
            name, size, least = ("hidden", r, entry.hidden)
        more = "" if entry.only else " or more"
        raise BadInput(
            f"{entry.name} has no counterexample with {name} = {size}, since {entry.why}; "
            f"use {least}{more}"
        )
    return n, r
