"""Membership of M_r^n: the equations (3.8) between W and A."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..exact.decide import is_zero
from ..exact.functions import domain_of
from ..exact.linear import ZeroTest, matrix_product, null_space, solve
from ..exact.reading import Reader
from ..exact.real import ZERO, Scalar, parameters
from ..exact.vectors import Matrix, Vector
from ..exact.writing import text
from ..formats.matrices import to_json
from ..model.display import MOST_ENTRIES, literal
from ..model.pair import Defect, Pair, as_representation, read_full_matrix
from ..model.representation import Representation
from ..model.result import InSymPy, Json, itemised
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, DependsOnParameters, Undecided
from ..runtime.options import whole_number
from .answers import Answer, Split, fixed, holds_on, settle
from .parameters.cases import Case
from .parameters.records import assumed_cases, written_piece
from .parameters.sets import ALWAYS, Piece
from .parameters.space import DEFAULT_TIMEOUT, Space


@dataclass(frozen=True, kw_only=True, repr=False)
class Membership(Answer):
    """Whether a pair lies in M_r^n."""

    pair: Pair | Representation
    violations: tuple[Defect, ...] = ()
    """The entries of W that break equation (3.8)."""

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.pair.parameters

    def details(self) -> Json:
        return {
            "violations": [
                {
                    "entry": [v.i, v.j],
                    "equation": v.equation,
                    "actual": text(v._actual),
                    "required": text(v._required),
                    "gap": text(v._gap),
                }
                for v in self.violations
            ]
        }

    def lines(self) -> list[str]:
        return itemised(self.violations)

    def evidence(self) -> tuple[str, Json]:
        if self.status == "proved" and isinstance(self.pair, Pair) and self.pair.defects():
            return "member", {"model": to_json(self.pair)} | assumed_cases(self.assumptions)
        entry = {"entry": [self.violations[0].i, self.violations[0].j]} if self.violations else {}
        return "member", {"model": to_json(self.pair), **entry}


@long_call
def member(
    model: Pair | Representation,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Membership:
    """Whether (W, A) lies in M_r^n. A representation stands for its lift, which always does.

    >>> member(Pair([[0, 0, 1], [0, 0, 2]], [[1, 2]]))
    refuted: the pair is not in M_1^1: 1 entry of W breaks equation (3.8).
      w[2,0] is 0, but Ā w0v + a0/τ = w0h needs 1 (off by -1)
    """
    pair = model if isinstance(model, Pair) else as_representation(model)
    name, budget = f"M_{pair.r}^{pair.n}", Budget(timeout, progress)
    reason = f"the pair lies in {name}, so it produces an A-NDS."
    proved = Membership(status="proved", reason=reason, pair=pair)
    if not isinstance(pair, Pair):
        pair.leak("equation (3.8)")
        return dataclasses.replace(proved, assumptions=pair.assumptions)
    try:
        with budget.enforced():
            if pair.parameters:
                return _for_all(proved, pair, Space(pair.parameters, pair.assumptions, budget))
            defects = _certain(pair.defects())
    except Undecided as error:
        return Membership(status="unknown", reason=f"{error}.", pair=pair)
    if not defects:
        return proved
    count = "1 entry of W breaks" if len(defects) == 1 else f"{len(defects):,} entries of W break"
    reason = f"the pair is not in {name}: {count} equation (3.8)."
    return Membership(status="refuted", reason=reason, pair=pair, violations=tuple(defects))


def _for_all(proved: Membership, pair: Pair, space: Space) -> Membership:
    gaps = [defect._gap for defect in pair.defects()]
    return settle(
        space,
        lambda case: holds_on(space, case, case.where_zero(gaps)),
        lambda values: dataclasses.replace(member(pair.subs(values), timeout=None), pair=pair),
        proved,
    )


def _certain(defects: list[Defect]) -> list[Defect]:
    """Those proved nonzero; a doubtful one matters only if there is no other."""
    certain, doubt = [], None
    for defect in defects:
        try:
            certain += [] if is_zero(defect._gap) else [defect]
        except Undecided as error:
            doubt = error
    if doubt and not certain:
        raise doubt
    return certain


@dataclass(frozen=True, kw_only=True, repr=False)
class AffineMaps(Answer):
    """Every A with (W, A) in M_r^n: add to each row of ``a`` any combination of ``directions``."""

    network: Representation
    n: int
    _a: Matrix | None = None
    """One solution. None if there is none, or if its form depends on the parameters."""
    _directions: Matrix = ()
    _obstruction: Vector | None = None
    """A combination of W's columns that (3.8) forces to 0, but is not 0 on some hidden unit."""

    a = InSymPy()
    directions = InSymPy()
    obstruction = InSymPy()

    @property
    def parameters(self) -> tuple[str, ...]:
        return self.network.parameters

    @property
    def free(self) -> int | None:
        """The dimension of the set of all A."""
        return None if self._a is None else len(self._a) * len(self._directions)

    @property
    def A(self) -> Any:
        from ..exact.symbolic import to_matrix

        return None if self._a is None else to_matrix(self._a, self.n + 1, self.network.symbols)

    def details(self) -> Json:
        return {
            "A": None if self._a is None else [list(map(text, row)) for row in self._a],
            "free": self.free,
            "directions": [list(map(text, row)) for row in self._directions],
            "obstruction": self._obstruction and list(map(text, self._obstruction)),
        }

    def lines(self) -> list[str]:
        def shown(rows: Matrix) -> str:
            small = sum(map(len, rows)) <= MOST_ENTRIES
            return literal(rows).replace("'", "") if small else "(too long to print)"

        if self._obstruction:
            v = shown((self._obstruction,))[1:-1]
            return [f"  The visible rows of W̄ send v = {v} to 0, and a hidden row does not."]
        if self._a is None:
            return []
        more = f"  Each row may add any combination of {shown(self._directions)}."
        return [f"  A = {shown(self._a)}"] + [more] * bool(self.free)

    def formulas(self) -> list[str]:
        from ..exact.symbolic import latex_matrix

        if not self._a or sum(map(len, self._a + self._directions)) > MOST_ENTRIES:
            return super().formulas()
        free = rf" + C {latex_matrix(self._directions)}\text{{ for any matrix }}C" * bool(self.free)
        return [f"A = {latex_matrix(self._a)}{free}"]

    def evidence(self) -> tuple[str, Json]:
        asked = {"model": to_json(self.network), "visible": self.n}
        if not (self.status == "proved" and self.network.parameters and self._takes_cases()):
            return "member", asked | self.details()
        blank = AffineMaps(status="unknown", reason="", network=self.network, n=self.n)
        with (budget := Budget(DEFAULT_TIMEOUT)).enforced():
            space = Space(self.parameters, self.network.assumptions, budget)
            cases = [
                written_piece(piece) | {"A": answer.details()["A"]}
                for case in space.cases
                for piece, answer in _answers(blank, case, space)
                if answer.status == "proved"
            ]
        return "member", asked | {"cases": cases}

    def _takes_cases(self) -> bool:
        """Whether it takes more than the assumptions as written to see that no divisor is 0."""
        try:
            _solved(self, self.network, is_zero)
        except DependsOnParameters:
            return True
        needed = (
            c for row in (self._a or ()) + self._directions for x in row for c in domain_of(x)
        )
        return not all(c.is_among(self.network.assumptions) for c in needed)


@long_call
def affine_maps(
    W: Any,
    visible: int,
    tau: Any = None,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> AffineMaps:
    """Whether some A puts (W, A) in M_r^n, and all that do.

    ``W`` is a matrix, a model without hidden units, or a pair, whose own h is then ignored.

    >>> affine_maps([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], visible=2)
    proved: exactly one A puts (W, A) in M_1^2.
      A = [[0, 2, 1]]
    """
    network, budget = _network(W, tau), Budget(timeout, progress)
    visible = whole_number(visible, "visible", 1, network.n)
    network.leak("equation (3.8)")
    blank = AffineMaps(status="unknown", reason="", network=network, n=visible)
    try:
        with budget.enforced():
            if not network.parameters:
                return _solved(blank, network, is_zero)
            return _maps_for_all(blank, Space(network.parameters, network.assumptions, budget))
    except Undecided as error:
        return dataclasses.replace(blank, reason=f"{error}.")


def _maps_for_all(blank: AffineMaps, space: Space) -> AffineMaps:
    generic, pivots = _generically(blank, Case())
    special = (case.where_zero([x]) for x in pivots for case in space.cases)
    if generic._a is not None and not any(special):
        return dataclasses.replace(generic, holds_when=ALWAYS, assumptions=space.assumptions)
    reason = "for all values of the parameters some A puts (W, A) in M_r^n."
    return settle(
        space,
        lambda case: _strata(blank, case, space),
        lambda values: _solved(blank, fixed(blank.network, values), is_zero),
        dataclasses.replace(blank, status="proved", reason=reason),
    )


def _network(W: Any, tau: Any) -> Representation:
    if not isinstance(W, Pair | Representation):
        read_full_matrix(Reader(), W)
        return Representation(W, None, tau)
    if tau is not None:
        raise BadInput("a model has its own tau; leave the argument out")
    return W.network if isinstance(W, Pair) else Pair.lift(W).network if W.r else W


def _solved(blank: AffineMaps, network: Representation, is_zero: ZeroTest) -> AffineMaps:
    """Equation (3.8) says that a_k times (1/τ 0; Wv) is row n + k of W."""
    n, rows = blank.n, network.rows
    system = ((-network.linear[0][0], *[ZERO] * network.n), *rows[:n])
    columns = list(zip(*system, strict=True))
    hidden = [[row[j] for row in rows[n:]] for j in range(len(columns))]
    name = f"M_{network.n - n}^{n}"
    solution = solve(columns, hidden, is_zero)
    if solution is None:
        kernel = null_space(system, len(columns), is_zero)
        images = matrix_product(kernel, hidden)
        v = next(v for v, image in zip(kernel, images, strict=True) if not all(map(is_zero, image)))
        reason = f"no A puts (W, A) in {name}."
        return dataclasses.replace(blank, status="refuted", reason=reason, _obstruction=tuple(v))
    a = tuple(zip(*solution, strict=True))
    directions = tuple(map(tuple, null_space(columns, n + 1, is_zero)))
    free = len(a) * len(directions)
    which = f"the A that put (W, A) in {name} form an affine space of dimension {free}."
    reason = which if free else f"exactly one A puts (W, A) in {name}."
    return dataclasses.replace(blank, status="proved", reason=reason, _a=a, _directions=directions)


def _generically(blank: AffineMaps, case: Case) -> tuple[AffineMaps, list[Scalar]]:
    """The answer on a case wherever the values returned with it are not 0."""
    taken_nonzero = []

    def is_zero_on_case(x: Scalar) -> bool:
        if not parameters(x):
            return is_zero(x)
        if case in case.where_zero([x]):
            return True
        taken_nonzero.append(x)
        return False

    return _solved(blank, case.model(blank.network), is_zero_on_case), taken_nonzero


def _strata(blank: AffineMaps, case: Case, space: Space) -> Split:
    split = Split([], [])
    for piece, answer in _answers(blank, case, space):
        (split.holding if answer.status == "proved" else split.failing).append(piece)
    return split


def _answers(blank: AffineMaps, case: Case, space: Space) -> Iterator[tuple[Piece, AffineMaps]]:
    """Pieces that cover the case, each with the one answer that holds on it."""
    waiting = [case]
    for case in waiting:
        space.budget.check()
        answer, nonzero = _generically(blank, case)
        special = space.shortest(part for x in nonzero for part in case.where_zero([x]))
        yield Piece(case, tuple(special)), answer
        waiting += [part for part in special if part not in waiting]
