"""Verdicts of algebra, and the one way in which they extend to parameters."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ..exact.decide import first_found
from ..exact.real import Scalar
from ..exact.writing import brief, text
from ..model.representation import Representation
from ..model.result import Z3, InSymPy, Json, shortened
from ..model.verdict import Verdict
from ..runtime.errors import Undecided
from .parameters.cases import Case
from .parameters.sets import ALWAYS, ParameterSet, Piece
from .parameters.space import Space, Values

_MOST_CASES_SHOWN, _MOST_VALUES_SHOWN = 40, 20


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer(Verdict):
    """With parameters, *proved* is for all values, and *refuted* is at ``values``."""

    _values: dict[str, Scalar] | None = None
    """The exact values that the witness speaks of."""
    holds_when: ParameterSet | None = None
    """Exactly where the claim holds. None without parameters, or if time ran out."""
    unfinished: str = ""
    """Why ``holds_when`` is missing from a refutation with parameters."""

    values = InSymPy()

    def to_json(self) -> Json:
        data = super().to_json()
        if self._values is not None:
            data["values"] = self._written_values()
        if self._values is not None or self.holds_when is not None:
            data["holds_when"] = None if self.holds_when is None else self.holds_when.to_json()
        return data | ({"unfinished": self.unfinished} if self.unfinished else {})

    def certificate(self) -> Json:
        data = super().certificate()
        return data if self._values is None else data | {"values": self._written_values()}

    def _written_values(self) -> dict[str, str]:
        return {name: text(x) for name, x in sorted((self._values or {}).items())}

    def footnotes(self) -> list[str]:
        lines = []
        if self.unfinished:
            lines = [f"The values for which the claim holds were not found: {self.unfinished}."]
        elif self.holds_when is not None and self.status != "proved":
            first, *others = shortened(self.holds_when.lines(), _MOST_CASES_SHOWN)
            lines = ["The claim holds exactly when:", f"     {first}"]
            lines += [f"  or {line}" for line in others]
            lines = lines if self.holds_when.cases else ["The claim holds for no values."]
        return lines + super().footnotes()


A = TypeVar("A", bound=Answer)


class Split(NamedTuple):
    """Pieces whose union is where a claim holds, and pieces whose union is where it fails."""

    holding: list[Piece]
    failing: list[Piece]


def holds_on(space: Space, case: Case, parts: Iterable[Case]) -> Split:
    """For a claim that holds on these parts of the case alone."""
    kept = space.shortest(parts)
    return Split(list(map(Piece, kept)), [Piece(case, tuple(kept))])


def fails_on(space: Space, case: Case, parts: Iterable[Case]) -> Split:
    """For a claim that fails on these parts of the case alone."""
    return Split(*reversed(holds_on(space, case, parts)))


def settle(
    space: Space,
    split: Callable[[Case], Split],
    decide_at: Callable[[Values], A],
    proved: A,
    lacking: str = "",
) -> A:
    """The verdict for all values. A refutation is what ``decide_at`` finds at exact values.

    ``proved`` is the answer if no piece fails. ``lacking`` names a missing theorem, without which
    the pieces only suggest values to try, and do not say exactly where the claim holds.
    """
    answer, holds_when = None, None
    try:
        # A first guess often refutes, and then stands even if the rest runs out of time.
        for guess in space.simple_values():
            if (answer := refutation(guess, decide_at)) is not None:
                break
        splits: list[Split] = []
        for case in space.cases:
            space.budget.report(len(splits) / len(space.cases))
            splits.append(split(case))
        holding = (piece for one in splits for piece in one.holding)
        holds_when = ParameterSet.of(p for p in holding if not (p.excluded and space.is_empty(p)))
        if answer is None:
            failing = (piece for one in splits for piece in one.failing)
            values = first_found(failing, lambda piece: space.witness(piece.case, piece.excluded))
            if values is None:
                answer, holds_when = proved, ALWAYS
            elif (answer := refutation(values, decide_at)) is None:
                space.budget.check()
                raise Undecided(lacking or f"the claim could not be decided at {listed(values)}")
    except Undecided as error:
        if answer is None:
            answer = dataclasses.replace(proved, status="unknown", reason=f"{error}.")
        else:
            answer = dataclasses.replace(answer, unfinished=str(error))
    if lacking and answer.status != "proved":
        holds_when = None
        if answer.status == "refuted":
            answer = dataclasses.replace(answer, unfinished=lacking)
    rests_on = dict.fromkeys([*answer.rests_on, *proved.rests_on, *[Z3] * space.used_z3])
    return dataclasses.replace(
        answer, holds_when=holds_when, assumptions=space.assumptions, rests_on=tuple(rests_on)
    )


def refutation(values: Values, decide_at: Callable[[Values], A]) -> A | None:
    """The answer at these values, if it is a refutation."""
    if (answer := decide_at(values)).status != "refuted":
        return None
    return dataclasses.replace(
        answer, _values=values, reason=f"at {listed(values)}, {answer.reason}"
    )


def listed(values: Values) -> str:
    pairs = [f"{name} = {brief(x)}" for name, x in sorted(values.items())]
    return ", ".join(shortened(pairs, _MOST_VALUES_SHOWN))


def fixed(mu: Representation, values: Values) -> Representation:
    """The model at those of the values that are its own."""
    return mu.subs({name: values[name] for name in mu.parameters})
