"""Do these observations determine the network? (Propositions 6.1 and 6.3, and their corollaries.)

V is the span of (1, g(x), g(h_A(x))) over the observed states x. A matrix Wv fits the
observations exactly when each of its rows differs from the true one by a vector orthogonal to V.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...exact.codes import codes
from ...exact.enclosure import Enclosure
from ...exact.points import point
from ...exact.reading import listed
from ...exact.real import ZERO
from ...exact.vectors import Vector
from ...exact.writing import combination
from ...formats.matrices import to_json, written
from ...model.display import affine
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...model.result import InSymPy, Json, shortened
from ...model.verdict import Verdict
from ...runtime.budget import Budget, Progress, current, long_call
from ...runtime.errors import BadInput, OutOfTime, Undecided
from ..nds.ideals import Ideal
from .complement import Complement, complement
from .ideal_bound import bound_by_ideals
from .lower_bound import FIRST_MINOR, Minor, Observation, completion, minors
from .lumping import Lumping, along_trajectory, indicators, outputs, sign_classes
from .twin import Cofactors, twin

_LONGEST_LINE = 300


@dataclass(frozen=True, kw_only=True, repr=False)
class Identification(Verdict):
    """Whether the observations determine the A-NDS among those with the same A and L."""

    model: Representation
    observations: tuple[Observation, ...]
    needed: int
    """The dimension of V that determines the A-NDS; W needs ``size``, which may be more."""
    _minor: Minor
    _bound: Complement
    _lumpings: tuple[Lumping, ...] | None = None
    """One for each trajectory; None where ``bound`` is the one that holds on all of R^n."""
    _ideals: tuple[Ideal, ...] | None = None
    """In place of lumpings: for each vector of the complement, one for each trajectory."""
    twin: Representation | None = None
    """A different A-NDS that fits the same observations."""
    _cofactors: Cofactors | None = None
    """For a twin that is written with determinants, what they are made of."""
    _suggested: tuple[tuple[Observation, ...], Minor] | None = None

    complement = InSymPy()
    suggestion = InSymPy()

    @property
    def size(self) -> int:
        """m + 1, the length of a row of W."""
        return len(self.model.w)

    @property
    def lower(self) -> int:
        """A proved lower bound on dim V."""
        return len(self._minor.rows)

    @property
    def upper(self) -> int:
        """A proved upper bound on dim V."""
        return self._bound.upper

    @property
    def dimension(self) -> int | None:
        """dim V, or None if its bounds do not meet."""
        return self.lower if self.lower == self.upper else None

    @property
    def weights_determined(self) -> bool | None:
        """Whether W is determined (Corollaries 6.2 and 6.4), or None if that is unknown."""
        return True if self.lower == self.size else False if self.upper < self.size else None

    @property
    def _complement(self) -> tuple[Vector, ...]:
        """Independent vectors orthogonal to V, bias first: any row of Wv may move along them."""
        return self._bound.vectors

    @property
    def complement_is_basis(self) -> bool:
        """False if the bounds do not meet, or if some vectors are too long to write down."""
        return self.lower + len(self._complement) == self.size

    @property
    def complement_enclosures(self) -> tuple[tuple[Enclosure, ...], ...]:
        """Balls around the vectors that complete the basis, where those are too long to write."""
        return self._bound.enclosed

    @property
    def _suggestion(self) -> tuple[Vector, ...] | None:
        """With ``suggest``, further points that are proved to complete the identification."""
        return self._suggested and tuple(seen._point for seen in self._suggested[0])

    def details(self) -> Json:
        return {
            "dimension": self.dimension,
            "lower": self.lower,
            "upper": self.upper,
            "needed": self.needed,
            "size": self.size,
            "weights_determined": self.weights_determined,
            "complement": written(self._complement),
            "complement_is_basis": self.complement_is_basis,
            "complement_enclosures": [
                [x.to_json(15) for x in v] for v in self.complement_enclosures
            ],
            "twin": self.twin and to_json(self.twin),
            "suggestion": None if self._suggestion is None else written(self._suggestion),
        }

    def lines(self) -> list[str]:
        mu = self.model
        dimension = self.dimension or f"between {self.lower} and {self.upper}"
        weights = {True: "is", False: "is not", None: "may or may not be"}[self.weights_determined]
        lines = [f"dim V is {dimension}, of {self.size}, so W {weights} determined."]
        if self._complement:
            units = ["", *(f"{mu.g.function}({affine(a, mu.states)})" for a in mu.arguments)]
            sums = (combination(zip(c, units, strict=True)) for c in self._complement[:12])
            lines.append("These are 0 on all that was observed, and may be added to any equation:")
            lines += _indented(shortened(list(sums), count=len(self._complement)))
        if missing := self.size - self.upper - len(self._complement):
            lines.append(f"Free combinations of weights too long to write exactly: {missing}.")
        if self.complement_enclosures:
            rounded = (", ".join(f"{float(x):.4g}" for x in v) for v in self.complement_enclosures)
            lines += _indented(shortened([f"about ({v})" for v in rounded], 4))
        if self.twin:
            pairs = zip(self.twin.equations(), mu.equations(), strict=True)
            lines.append("A twin, which fits the same observations, differs in one equation:")
            lines += _indented([new for new, old in pairs if new != old])
        if self._suggested and self._suggested[0]:
            flag = "--from" if self._suggested[0][0].moves else "--at"
            lines.append("Observing these too is proved to determine the A-NDS:")
            lines += [f"  {flag} {','.join(x)}" for x in written(self._suggestion or ())]
        return lines

    def evidence(self) -> tuple[str, Json]:
        body = {
            "model": to_json(self.model),
            "observations": [seen.to_json() for seen in self.observations],
            "lower": self.lower,
            "upper": self.upper,
            "minor": self._minor.to_json(),
            "lumpings": None if self._lumpings is None else list(map(list, self._lumpings)),
            "complement": written(self._complement),
            "repeats": written(self._bound.repeats),
            "twin": self.twin and to_json(self.twin),
        }
        if self._cofactors is not None:
            body["cofactors"] = self._cofactors.to_json()
        if self._ideals is not None:
            body["ideals"] = [ideal.to_json() for ideal in self._ideals]
        if self._suggested and self._suggested[0]:
            more, minor = self._suggested
            observations = [seen.to_json() for seen in more]
            body["suggestion"] = {"observations": observations, "minor": minor.to_json()}
        return "identify", body


@long_call
def identify(
    model: Representation | Pair,
    starts: Any = (),
    *,
    at: Any = (),
    suggest: bool = False,
    timeout: float | None = 30,
    progress: Progress | None = None,
) -> Identification:
    """Whether the trajectories from ``starts``, and the field's values ``at`` points, determine
    the A-NDS among those with the model's A and L (Corollaries 6.2 and 6.4). Both are lists.

    >>> mu = Representation([[0, 2]])
    >>> identify(mu, [["1/2"]]).status
    'proved'
    >>> answer = identify(mu, [[0]], suggest=True)
    >>> answer.status, answer.dimension, len(answer.suggestion)
    ('refuted', 1, 1)
    >>> print(answer.twin)
    x1' = -x1 + 3*tanh(x1)
    """
    mu, budget = as_representation(model), Budget(timeout, progress)
    mu.require_numbers("identify")
    observations = (*_read(starts, mu.n, True), *_read(at, mu.n, False))
    if not observations:
        raise BadInput("nothing was observed; give an initial point, or a point for the field")
    try:
        with budget.overtime().enforced():
            classes = sign_classes(mu)
    except OutOfTime:
        classes = tuple(range(1, len(mu.w)))  # as if no two units agreed, which asks for the most
    answer = Identification(
        status="unknown",
        reason="",
        model=mu,
        observations=observations,
        needed=1 + max(classes),
        _minor=FIRST_MINOR,
        _bound=Complement(len(mu.w), (), ()),
    )
    if mu.g.reflection is None:
        return replace(answer, reason=f"{mu.g.name} has no rule for g(-u), which the bounds need.")
    suggest = suggest or not mu.g.independence  # further observations stand in for the theorem
    # An unknown answer uses all the time that it is given, and needs a suggestion most.
    answer, obstacle = _bounded(answer, classes, budget.share(2 / 3 if suggest else 1))
    answer = _concluded(answer, obstacle, budget.overtime())
    answer = _with_suggestion(answer, budget) if suggest else answer
    if answer.status == "refuted" and not mu.g.independence and answer._suggested is None:
        lacking = mu.g.lacks_independence("showing that other A-NDSs fit")
        reason = f"dim V is below {answer.needed}, and no points were found to reach it; {lacking}"
        answer = replace(answer, status="unknown", reason=reason, twin=None)
    return replace(answer, reason=f"{answer.reason}.")


def _bounded(
    answer: Identification, classes: Lumping, budget: Budget
) -> tuple[Identification, str]:
    """The closest bounds on dim V that are found, and what keeps them apart if they do not meet."""
    mu, observations, needed = answer.model, answer.observations, answer.needed
    try:
        if needed < len(mu.w):
            with budget.overtime().enforced():
                answer = replace(answer, _bound=complement(*_everywhere(mu, classes)))
        with budget.enforced():
            answer = replace(answer, _minor=next(minors(mu, observations, needed)))
            if answer.lower < needed:
                answer = _with_upper_bound(answer, classes)
            attempts = enumerate(minors(mu, observations, answer.upper))
            while answer.dimension is None and (attempt := next(attempts, None)):
                larger = max(answer._minor, attempt[1], key=lambda m: len(m.rows))
                answer = replace(answer, _minor=larger)
                # Two attempts that fall short suggest a relation, and not just a plateau.
                if answer.dimension is None and attempt[0] == 1:
                    answer = _with_ideal_bound(answer, classes)
    except Undecided as error:
        return answer, str(error)
    return answer, "its bounds do not meet"


def _read(points: Any, n: int, moves: bool) -> list[Observation]:
    name = "initial point" if moves else "point"
    expected = "a list of points, such as [[1, 2]] or ['1,2']"
    return [
        Observation(point(x, n, f"{name} {k}"), moves)
        for k, x in enumerate(listed(points, "starts" if moves else "at", expected), 1)
    ]


def _everywhere(mu: Representation, classes: Lumping) -> tuple[list[Vector], list[Vector]]:
    """Vectors that span the outputs at all the points of R^n."""
    return outputs(mu, [(ZERO,) * mu.n]), indicators(classes)


def _with_upper_bound(answer: Identification, classes: Lumping) -> Identification:
    mu, observations = answer.model, answer.observations
    lumpings = [along_trajectory(mu, seen._point) for seen in observations if seen.moves]
    directions = [v for lumping in set(lumpings) for v in indicators(lumping)]
    bound = complement(outputs(mu, [seen._point for seen in observations]), directions)
    if bound.upper >= answer.needed:
        return answer
    return _with_twin(replace(answer, _bound=bound, _lumpings=tuple(lumpings)), classes)


def _with_ideal_bound(answer: Identification, classes: Lumping) -> Identification:
    try:
        with current().share(1 / 2).enforced():  # a search for ideals may use all it is given
            found = bound_by_ideals(answer.model, answer.observations, answer._minor)
    except Undecided:
        return answer
    if found is None or found[0].upper >= answer.upper:
        return answer
    closer = replace(answer, _bound=found[0], _ideals=found[1], _lumpings=None)
    return _with_twin(closer, classes)


def _with_twin(answer: Identification, classes: Lumping) -> Identification:
    [origin], moving = _everywhere(answer.model, classes)
    try:
        found, cofactors = twin(answer.model, answer._bound, (*moving, origin))
    except Undecided:
        found, cofactors = None, None  # the bound holds all the same
    return replace(answer, twin=found, _cofactors=cofactors)


def _concluded(answer: Identification, obstacle: str, budget: Budget) -> Identification:
    mu = answer.model
    rests_on = ["Proposition 6.3" if mu.r else "Proposition 6.1"]
    if "prime" in answer._minor.to_json():
        rests_on.append("the transcendence of e (Hermite)")
    if "roots" in answer._minor.to_json():
        rests_on.append("the theorems of Lindemann-Weierstrass and of Besicovitch")
    if answer._lumpings:
        rests_on.append("the lumping lemma (docs/methods/span.md)")
    if answer._ideals:
        rests_on.append("the ideal lemma (docs/methods/invariants.md)")
    among = f" among those with its {'A and L' if mu.r else 'L'}"
    if answer.lower == answer.needed:
        reason = f"the observations determine the A-NDS{among}"
        return replace(answer, status="proved", reason=reason, rests_on=tuple(rests_on))
    if answer.upper < answer.needed:
        try:
            # Classes were merged where that is proved; Lemma 4.3 needs the rest proved to differ.
            with budget.enforced():
                codes(mu.arguments, strict=True)
        except Undecided as error:
            obstacle = str(error)
        else:
            reason = f"the observations fit other A-NDSs too: dim V is below {answer.needed}"
            rests_on += ["Lemma 4.3"] * bool(mu.g.independence)
            return replace(answer, status="refuted", reason=reason, rests_on=tuple(rests_on))
    reason = f"the A-NDS is determined if dim V = {answer.needed}, but {obstacle}"
    return replace(answer, reason=reason, rests_on=tuple(rests_on), twin=None)


def _with_suggestion(answer: Identification, budget: Budget) -> Identification:
    if answer.status == "proved":
        return replace(answer, _suggested=((), answer._minor))
    try:
        with budget.enforced():
            found = completion(answer.model, answer.observations, answer.needed)
    except Undecided as error:
        return replace(answer, reason=f"{answer.reason}; no suggestion, as {error}")
    if found is None:
        return replace(answer, reason=f"{answer.reason}; no further points were found to help")
    return replace(answer, _suggested=(tuple(found[0]), found[1]))


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {x[:_LONGEST_LINE]}{' ...' * (len(x) > _LONGEST_LINE)}" for x in lines]
