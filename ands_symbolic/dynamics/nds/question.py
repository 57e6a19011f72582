"""Does this pair produce a dynamical system on its visible units? (Proposition 3.3.)

It does exactly when G(t) = Wvh (g(h(x(t))) - g(u_h(t))) is 0 on every trajectory that starts on
the graph of h. docs/methods/invariants.md proves the arguments used here.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Literal

from gmpy2 import mpq

from ...checker.nds_domain import candidate, needed_everywhere
from ...exact.conditions import Condition
from ...exact.decide import vanishes
from ...exact.functions import derivative, substitute
from ...exact.limits import MAX_HOPEFUL_BITS
from ...exact.real import ONE, ZERO, Real, Scalar, parameter, parameters
from ...exact.vectors import Matrix
from ...exact.writing import brief
from ...formats.matrices import to_json, written
from ...model.leak import diagonal
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...model.result import InSymPy, Json
from ...model.verdict import Verdict
from ...runtime.budget import Budget, Progress, current, long_call, spend
from ...runtime.errors import BadInput, Undecided
from ...runtime.lazy import cached_property
from .ideals import Ideal, stable_ideal
from .invariants import deviation_spaces
from .witness import Failure, failure_at, first_precision, trial_points

_DOMAIN_SHARE, _IDEAL_SHARE = 1 / 3, 1 / 2
"""Of the time left, for z3 on one condition and for an ideal. Each may use all that it is given."""


@dataclass(frozen=True, kw_only=True, repr=False)
class NdsVerdict(Verdict):
    """Whether a pair produces a dynamical system, for all values of its parameters."""

    pair: Pair | Representation
    method: Literal["unused", "member", "graph", "deviations", "ideal"] | None = None
    """If proved, the name of the argument."""
    _deviations: Matrix = ()
    """A basis of a space that u_h - h(x) never leaves, and on which G is 0."""
    _ideal: Ideal | None = None
    witness: Failure | None = None
    """If refuted, a point at which a derivative of the criterion is not 0."""
    solved: tuple[str, ...] = ()
    """The parameters that assumed equations were solved for, in turn."""

    deviations = InSymPy()

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.pair.parameters

    def details(self) -> Json:
        return {"method": self.method, "witness": self.witness and self.witness.to_json()}

    def lines(self) -> list[str]:
        if not (w := self.witness):
            return []
        values = ", ".join(f"{name} = {brief(x)}" for name, x in w._values)
        linear = self.pair.network.linear[: self.pair.n] if isinstance(self.pair, Pair) else ()
        leak = " + Lvh (h(x) - u_h)" * any(any(row[self.pair.n :]) for row in linear)
        start = f"With {values}, from" if values else "From"
        return [
            f"G = Wvh (g(h(x)) - g(u_h)){leak} would be 0 on every trajectory from the graph of h.",
            f"{start} x = ({', '.join(map(brief, w._point))}), "
            f"derivative {w.order} of G_{w.component} at t = 0 is {w.derivative.text(15)}.",
        ]

    def evidence(self) -> tuple[str, Json]:
        body: Json = {"model": to_json(self.pair)}
        if self.witness:
            witness = self.witness.widened()
            return "nds", body | {"witness": witness.to_json(), "bits": witness.bits}
        body["solved"] = list(self.solved)
        if self._ideal:
            return "nds", body | {"ideal": self._ideal.to_json()}
        return "nds", body | {"deviations": written(self._deviations)}


@long_call
def nds(
    pair: Representation | Pair, *, timeout: float | None = 30, progress: Progress | None = None
) -> NdsVerdict:
    """Whether the pair's visible trajectories are those of a vector field (Proposition 3.3).

    An h that is undefined somewhere is refused.

    >>> nds(Pair([[0, 0, 1, -1], [1, 0, 0, 0], [1, 0, 0, 0]], [[0, 2], [0, 2]])).status
    'proved'
    >>> nds(Pair([[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0]], h=[0, 0])).witness.order
    2
    """
    budget = Budget(timeout, progress)
    if not isinstance(pair, Pair):
        mu = as_representation(pair)
        reason = "a representation stands for a pair in M_r^n."
        return NdsVerdict(
            status="proved",
            reason=reason,
            rests_on=("Corollary 3.4",),
            assumptions=mu.assumptions,
            pair=mu,
            method="member",
        )
    try:
        with budget.enforced():
            return _Attempts(pair).verdict()
    except Undecided as error:
        reason = f"no proof was found; {error}."
        return NdsVerdict(status="unknown", reason=reason, assumptions=pair.assumptions, pair=pair)


class _Attempts:
    """Proofs and refutations in turn, from cheap to dear."""

    def __init__(self, given: Pair) -> None:
        self.given = given
        self.pair, self.solutions = _with_equations_solved(given)
        self.open = NdsVerdict(
            status="unknown",
            reason="",
            assumptions=given.assumptions,
            pair=given,
            solved=tuple(self.solutions),
        )
        self.spaces = deviation_spaces(self.pair)
        self.obstacles: list[str] = []
        self.highest = 0

    def verdict(self) -> NdsVerdict:
        r = self.pair.r
        defined = self._holds_everywhere(analytic=False)
        analytic = defined and self._holds_everywhere(analytic=True)
        # The orders and efforts only schedule the work: each step proves what it returns.
        steps: list[tuple[bool, Callable[[], NdsVerdict | None]]] = [
            (defined, self._unused),
            (analytic, self._member),
            (True, lambda: self._refutation(2)),
            (analytic, lambda: self._by_deviations(2)),
            (True, lambda: self._refutation(min(r, 10) + 2)),
            (analytic, lambda: self._by_deviations(3)),
            (r > 10, lambda: self._refutation(min(r, 60) + 2)),
            (analytic, lambda: self._by_deviations(10)),
            (r > 60, lambda: self._refutation(r + 2)),
            (analytic, lambda: self._by_deviations(None)),
            (True, lambda: self._refutation(2, points=3, effort=16)),
            (True, lambda: self._refutation(r + 4, points=2, effort=2)),
            (analytic, self._by_ideal),
            (True, lambda: self._refutation(2, points=3, effort=256)),
            (analytic, lambda: self._refutation(r + 4, effort=16)),
            (analytic, lambda: self._refutation(4 * r + 30, effort=2)),
            (analytic, lambda: self._refutation(16 * r + 120, effort=2)),
        ]
        for done, (applies, step) in enumerate(steps):
            current().report(done / len(steps))
            try:
                spend()
                if applies and (found := step()) is not None:
                    return found
            except Undecided as error:
                self.obstacles.append(str(error))
        searched = f"no derivative of G up to order {self.highest} was shown to be nonzero"
        reasons = ["no proof was found", *[searched] * (self.highest > 0), *self.obstacles]
        return replace(self.open, reason="; ".join(dict.fromkeys(reasons)) + ".")

    def _holds_everywhere(self, *, analytic: bool) -> bool:
        pair = self.pair
        for c in needed_everywhere(pair, analytic=analytic):
            try:
                with current().share(_DOMAIN_SHARE).enforced():
                    values = candidate([*pair.assumptions, c.negated()])
                if values is None:
                    continue
                if not analytic and not pair.parameters:
                    _refuse_if_undefined(pair, [values.get(x, ZERO) for x in pair.states])
            except Undecided as error:
                self.obstacles.append(str(error))
            hint = ", so restrict the parameters with an assumption" * bool(pair.parameters)
            self.obstacles.append(
                f"Proposition 3.3 needs h smooth on all of R^n, and {c} is not always shown{hint}"
            )
            return False
        return True

    def _proved(self, reason: str, *rests_on: str, **proof: Any) -> NdsVerdict:
        solver = ["z3, that h is defined and smooth"] * bool(
            needed_everywhere(self.pair, analytic=False)
        )
        return replace(
            self.open, status="proved", reason=f"{reason}.", rests_on=(*rests_on, *solver), **proof
        )

    def _unused(self) -> NdsVerdict | None:
        network, n = self.pair.network, self.pair.n
        inputs = (row[n:] for row in network.linear[:n]), (w[:n] for w in network.w[1 + n :])
        if not all(vanishes(x) for row in chain(*inputs) for x in row):
            return None
        return self._proved(
            "Wvh = 0, so the visible units are a network of their own",
            "Proposition 3.3",
            method="unused",
            _deviations=diagonal([ONE] * self.pair.r),
        )

    def _member(self) -> NdsVerdict | None:
        network = self.pair.network
        one_tau = network.linear == diagonal([network.linear[0][0]] * network.n)
        if not one_tau or self.pair.a is None or self.pair.defects():
            return None
        return self._proved("the pair lies in M_r^n", "Corollary 3.4", method="member")

    def _by_deviations(self, rounds: int | None) -> NdsVerdict | None:
        basis = next((b for b in islice(self.spaces, rounds) if b is not None), None)
        if basis is None:
            return None
        if not basis:
            reason = "the graph of h is invariant: u_h(t) = h(x(t)) for all t"
            return self._proved(reason, "Proposition 3.3", method="graph")
        moving = [
            f"u{k}" for k, b in enumerate(zip(*basis, strict=True), self.pair.n + 1) if any(b)
        ]
        names = ", ".join(moving) if len(moving) <= 8 else f"{len(moving)} hidden units"
        return self._proved(
            f"only {names} can leave the graph of h, in a space of dimension {len(basis)} "
            "that has no effect on the visible units",
            "Proposition 3.3",
            "the deviation lemma (docs/methods/invariants.md)",
            method="deviations",
            _deviations=tuple(map(tuple, basis)),
        )

    def _by_ideal(self) -> NdsVerdict | None:
        with current().share(_IDEAL_SHARE).enforced():
            ideal = stable_ideal(self.pair)
        if ideal is None:
            return None
        return self._proved(
            "G lies in an ideal that is closed under d/dt and vanishes on the graph of h",
            "Proposition 3.3",
            "the ideal lemma (docs/methods/invariants.md)",
            method="ideal",
            _ideal=ideal,
        )

    def _refutation(self, order: int, points: int = 1, effort: int = 1) -> NdsVerdict | None:
        for values, pair in self._instances[:points]:
            bits = min(effort * first_precision(pair), MAX_HOPEFUL_BITS) + 8 * order
            for x in trial_points(pair, points):
                if failure := failure_at(pair, x, order, bits):
                    return replace(
                        self.open,
                        status="refuted",
                        reason="the visible trajectories are not those of one vector field.",
                        rests_on=("Proposition 3.3",),
                        witness=replace(failure, _values=tuple(sorted(values.items()))),
                    )
            self.highest = max(self.highest, order)
        return None

    @cached_property
    def _instances(self) -> list[tuple[dict[str, Scalar], Pair]]:
        """A few admissible values for all the given parameters, and the pair at each."""
        found = []
        for some in _admissible(self.pair):
            values = dict.fromkeys(self.given.parameters, ONE) | some
            try:
                for name, x in reversed(self.solutions.items()):
                    values[name] = substitute(x, values)
                found.append((values, self.given.subs(values) if values else self.given))
            except BadInput:
                continue
            if len(found) == 3 or not self.pair.parameters:
                break
        if not found:
            self.obstacles.append("no values of the parameters were found to meet the assumptions")
        return found


def _refuse_if_undefined(pair: Pair, x: list[Scalar]) -> None:
    try:
        pair.h_at(x)
    except BadInput:
        raise BadInput(
            f"h is not defined at x = ({', '.join(map(brief, x))}), and a pair needs a smooth h "
            "on all of R^n; correct h"
        ) from None


def _with_equations_solved(pair: Pair) -> tuple[Pair, dict[str, Scalar]]:
    """The pair without the parameters that an assumed equation gives in terms of the others."""
    for c in (c for c in pair.assumptions if c.relation == "=="):
        for name in sorted(parameters(c.value)):
            slope = derivative(c.value, name)
            if slope and not isinstance(slope, Real):
                value = parameter(name) - c.value / slope
                if name not in parameters(value):
                    smaller, later = _with_equations_solved(pair.subs({name: value}))
                    return smaller, {name: value} | later
    return pair, {}


def _admissible(pair: Pair) -> Iterator[dict[str, Scalar]]:
    """Values that may satisfy the assumptions: short ones that are not special, then z3's."""
    chance = random.Random(0)
    for attempt in range(200):
        spend()
        values = {
            name: mpq(chance.randint(11, 39), 10)
            * (
                chance.choice([1, -1]) * mpq(10) ** chance.randint(-1, attempt // 50)
                if attempt
                else 1
            )
            for name in pair.parameters
        }
        if _satisfied(pair.assumptions, values):
            yield values
    nonzero = [Condition(parameter(name), "!=") for name in pair.parameters]
    for extra in (nonzero, []):
        with current().share(_DOMAIN_SHARE).enforced():
            found = candidate([*extra, *pair.assumptions])
        if found is not None:
            yield dict.fromkeys(pair.parameters, ONE) | found


def _satisfied(conditions: tuple[Condition, ...], values: dict[str, Scalar]) -> bool:
    try:
        return all(Condition(substitute(c.value, values), c.relation).holds() for c in conditions)
    except BadInput:
        return False
