"""The one representation of an A-NDS that lies in B^n (Theorem 5.1)."""

from __future__ import annotations

from ..model.pair import Pair
from ..model.representation import Representation
from ..runtime.budget import Progress, long_call
from ..runtime.errors import DependsOnParameters, Undecided
from .equivalence import equivalent
from .operations import eliminate
from .parameters.space import DEFAULT_TIMEOUT
from .reduction import reduce


class Canonical(Representation):
    """A point of B^n. Two of them are equal exactly when their A-NDSs are.

    With the same activation and states that is equality of entries. But each activation has its
    own B^n, named states may come in another order, and two formulas in the parameters may be
    equal by an identity that we cannot see. Where equality cannot be told, ``==`` is ``Undecided``.
    """

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Canonical):
            return super().__eq__(other)
        if self.activation == other.activation and self.states == other.states:
            equal = super().__eq__(other)
            if equal or not (self.parameters or other.parameters):
                return equal
        verdict = equivalent(self, other)
        if verdict.status == "unknown":
            raise Undecided(verdict.reason)
        return verdict.status == "proved"

    __hash__ = Representation.__hash__


@long_call
def canonical(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Canonical:
    """A hashable representation that stands for the A-NDS. ``Undecided`` if there is no single one.

    >>> tanh = Representation([[0, 1]])
    >>> logistic = Representation([[-1, 0, 2]], [[0, 2]], activation="logistic")
    >>> len({canonical(tanh), canonical(logistic)})
    1
    """
    reduction = reduce(model, timeout=timeout, progress=progress)
    if reduction.status == "proved" and (reduction.cases[1:] or reduction.symmetry is None):
        raise DependsOnParameters(
            "the canonical form depends on the parameters; fix them with .subs, restrict them "
            "with .assuming, or read reduce(model).cases"
        )
    mu = reduction.model
    mu.g.require_independence("a canonical form")
    return Canonical.of(
        mu.linear,
        mu.w,
        mu.a,
        activation=mu.activation,
        states=mu.states,
        assumptions=mu.assumptions,
        symbols=mu.symbols,
    )


def tidied(mu: Representation) -> Representation:
    """The canonical form. Where parameters or the activation rule that out, the units that
    provably can be are merged or dropped."""
    if mu.g.independence and not mu.parameters:
        return canonical(mu, timeout=None)
    return eliminate(mu).model
