"""The public question: is this claim true?"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ..exact.syntax import Node
from ..formats.matrices import to_json
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.result import InSymPy, Json, Result, indented, shortened
from ..model.verdict import Verdict
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, Undecided, quoted
from .evaluation import truth
from .findings import value_text
from .reading import ParsedClaim, read
from .scope import ClaimRun, ClaimScope
from .truth import Truth

_FIRST_DIGITS = 8
_GUARD_DIGITS = 4
"""Asked for beyond those printed, so that an enclosure seldom straddles a point of rounding."""
_MORE_DIGITS = (1, 3, 9)
"""Factors on the digits of each attempt. Another is made only if an enclosure was too wide."""
_MOST_DIGITS = 10_000
_LONGEST_REASON = 600
_MOST_LINES = 30
"""Of one answer, in an explanation: enough for the 27 equilibria of three bistable units."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Decision(Verdict):
    """The answer to a claim. With parameters, *proved* is for all their values."""

    claim: str
    answers: tuple[Result, ...] = ()
    """Those of the questions that decided it, each with its own witness."""
    _witness: Mapping[str, Any] = field(default_factory=dict)
    """The values of quantified names at which a ``forall`` fails, or an ``exists`` holds."""
    _written: Mapping[str, str] = field(default_factory=dict)
    _free: tuple[str, ...] = ()

    witness = InSymPy()

    @property
    def parameters(self) -> tuple[str, ...]:
        return self._free

    @property
    def models(self) -> dict[str, Representation | Pair]:
        """Those in the witness, by their names in the claim."""
        return {k: x for k, x in self._witness.items() if isinstance(x, Representation | Pair)}

    def explanation(self) -> list[str]:
        """The witness' models in full, and then what each question answered."""
        shown = []
        for name, model in self.models.items():
            # The equations alone would hide a unit whose weights are 0.
            shown += [f"{name} = {model!r}", *indented(str(model).splitlines())]
        for answer in self.answers:
            found = answer.reason if isinstance(answer, Verdict) else answer.headline()
            shown += [found, *indented(shortened(answer.lines(), _MOST_LINES))]
        return shortened(shown, 3 * _MOST_LINES)

    def lines(self) -> list[str]:
        return self.explanation() if self.models else []

    def certificates(self) -> list[Json]:
        """Those of the ``answers`` that have one. ``check`` confirms each, but not the logic."""
        found = []
        for answer in self.answers:
            if isinstance(answer, Verdict):
                with contextlib.suppress(Undecided):
                    found.append(answer.certificate())
        return found

    def evidence(self) -> tuple[str, Json]:
        raise Undecided("a claim has one certificate for each question; see its certificates()")

    def details(self) -> Json:
        answers = [answer.to_json() for answer in self.answers if isinstance(answer, Verdict)]
        models = {name: to_json(model) for name, model in self.models.items()}
        witness = {"witness": dict(self._written) or None, **({"models": models} if models else {})}
        return {"claim": self.claim, **witness, "answers": answers}


@long_call
def decide(
    claim: str | ParsedClaim,
    models: Mapping[str, Any] | None = None,
    *,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Decision:
    """Prove or refute a claim about these models, which it calls by their names.

    >>> from ands_symbolic import loads
    >>> nu = loads("x' = -x + w*tanh(2x)")
    >>> decide("iff(minimal(nu), w != 0)", {"nu": nu}).status
    'proved'
    >>> decide("forall(w > 0, count(equilibria(nu)) == 3)", {"nu": nu}).status
    'refuted'
    """
    if not isinstance(models or {}, Mapping):
        raise BadInput(f'give the models by name, as in {{"mu": mu}}, not {quoted(models)}')
    budget = Budget(timeout, progress)
    claim = claim if isinstance(claim, ParsedClaim) else read(claim, models or {})
    tree = claim.tree
    if claim.free:
        tree = tree._replace(op="forall", args=(tree,), value=claim.free)
    for factor in _MORE_DIGITS:
        run = ClaimRun(claim.models, _names(claim), min(factor * _digits(tree), _MOST_DIGITS))
        try:
            with budget.enforced():
                found = truth(tree, ClaimScope(run))
        except Undecided as error:
            found = Truth.of(None, str(error))
        if found.status != "unknown" or not run.wants_digits or not budget.remaining():
            break
    is_known = found.status != "unknown"
    witness = dict(found.witness) if is_known else {}
    reason = found.reason or ("its terms decide it" if is_known else "it was not decided")
    is_long = len(reason) > _LONGEST_REASON
    return Decision(
        status=found.status,
        reason=reason[:_LONGEST_REASON] + (" ..." if is_long else "."),
        rests_on=found.rests_on if is_known else (),
        assumptions=tuple(run.assumed),
        claim=claim.text.strip(),
        answers=found.answers,
        _witness=witness,
        _written={name: value_text(x, run.bounds, in_full=True) for name, x in witness.items()},
        _free=claim.free,
    )


def _names(claim: ParsedClaim) -> set[str]:
    names = {x for model in claim.models.values() for x in (*model.parameters, *model.states)}
    for node in claim.tree.walk():
        names.update(node.value if node.op in ("forall", "exists") else ())
        names.update([node.value] if isinstance(node.value, str) else ())
    return names


def _digits(tree: Node) -> int:
    """Enough for every ≈. A question's digits count from the point, if a number is below 1."""
    printed = [Decimal(x.value).as_tuple() for x in tree.walk() if x.op == "digits"]
    needed = (max(len(x.digits), -int(x.exponent)) + _GUARD_DIGITS for x in printed)
    return max([_FIRST_DIGITS, *needed])
