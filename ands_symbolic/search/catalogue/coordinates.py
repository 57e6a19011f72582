"""False claims about changes of coordinates and time, which the thesis does not treat."""

from __future__ import annotations

from collections import Counter
from operator import add
from typing import Any, TypeAlias

from gmpy2 import mpq
from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ...algebra.coordinates.symmetries import symmetries
from ...algebra.equivalence import equivalent
from ...algebra.irreducibility import minimal
from ...dynamics.equilibria.question import equilibria
from ...exact.real import ONE, ZERO, Scalar, dot
from ...exact.vectors import Vector, sparse_row
from ...model.change import KINDS, Change
from ...model.representation import Representation
from ..strategies import changes
from .entry import CatalogueEntry, Exhibit, SearchSpace, differing, written

_Two: TypeAlias = "tuple[Representation, Representation]"

_SOURCE = "beyond the thesis"
_CRITERION = (
    "A change carries one reduced network to another exactly when it carries the linear part and "
    "the bias, and matches their units up to order and signs."
)


def _changed(space: SearchSpace) -> SearchStrategy[tuple[Representation, Change]]:
    """No visible unit has weights, since a change would make it one more hidden unit."""

    def silenced(mu: Representation) -> Representation:
        return mu.replace(w=(mu.w[0], *[(ZERO,) * mu.n] * mu.n, *mu.outgoing))

    doubling = Change(2, n=space.n)  # the identity, to which changes shrink, refutes nothing
    drawn = changes(space.n, "coordinates", weights=space.weights)
    return st.tuples(space.cores().map(silenced), drawn.map(lambda change: change * doubling))


def _another_field(case: tuple[Representation, Change]) -> Exhibit | None:
    mu, change = case
    return differing(
        {"model": mu, "changed": mu.transformed(change)},
        f"The second is the first in the coordinates {change}.",
    )


def _mirrored(mu: Representation) -> Exhibit | None:
    return differing(
        {"model": mu, "mirrored": mu.transformed(-ONE)},
        "The second is the first in the coordinates y = -x, which change the sign of each bias.",
    )


def _unrelated(case: _Two, up_to: tuple[str, ...], *why: str, also: Any = ()) -> Exhibit | None:
    """The witness that no change of these kinds carries the first model to the second."""
    verdict = equivalent(*case, up_to=up_to, timeout=None)
    if verdict.status != "refuted":
        return None
    return Exhibit(
        models=dict(zip(("model", "other"), case, strict=True)),
        explanation=(*why, f"Yet {verdict.reason}", *verdict.lines()),
        verdicts=(*also, verdict),
    )


def _faster(mu: Representation) -> Exhibit | None:
    return _unrelated(
        (mu, mu.transformed(s=2)),
        ("coordinates",),
        "The second is the first, twice as fast. Its time constant is half as long, and no change "
        "of coordinates alters the eigenvalues of L.",
    )


def _moved(mu: Representation, column: int, by: Vector) -> Representation:
    """With this vector added to one column of Wv."""
    w = list(mu.w)
    w[column] = tuple(map(add, w[column], by))
    return mu.replace(w=tuple(w))


def _couplings(mu: Representation) -> list[list[Scalar]]:
    return [[dot(a[1:], w) for w in mu.w[1:]] for a in mu.arguments]


def _loops(mu: Representation) -> Vector:
    return tuple(row[j] for j, row in enumerate(_couplings(mu)))


def _with_self_coupling(space: SearchSpace) -> SearchStrategy[Representation]:
    """Each visible unit acts on itself, so that it counts as a unit."""

    def looped(mu: Representation) -> Representation:
        for j in range(mu.n):
            mu = mu if mu.w[1 + j][j] else _moved(mu, 1 + j, sparse_row(mu.n, [(j, ONE)]))
        return mu

    return space.cores().map(looped)


def _steeper(mu: Representation) -> Exhibit | None:
    bias, *slopes = mu.a[-1]
    nu = mu.replace(
        w=(*mu.w[:-1], tuple(x / 2 for x in mu.w[-1])),
        a=(*mu.a[:-1], (bias, *(2 * x for x in slopes))),
    )
    if (irreducible := minimal(nu)).status != "proved":
        return None
    return _unrelated(
        (mu, nu),
        ("coordinates",),
        "The last unit of the second is twice as steep, and sends half as much. So in both, the "
        f"loop gains a_j·w_j are {written(_loops(mu))}.",
        also=(irreducible,),
    )


def _same_couplings(case: _Two) -> Exhibit | None:
    if _couplings(case[0]) != _couplings(case[1]):
        return None
    first, second = (written(mu.w[0]) for mu in case)
    return _unrelated(
        case,
        ("coordinates",),
        f"They differ only in the bias, {first} against {second}, which K does not see.",
    )


def _bistable(mu: Representation, extra: Vector) -> _Two:
    """Two networks in which x1' is odd, rises at 0 and is concave for x1 > 0; the rest decay."""

    def along_x1(size: Scalar) -> Vector:
        return sparse_row(mu.n, [(0, abs(mpq(size)))])

    still = (ZERO,) * mu.n
    own = along_x1(max(abs(mpq(mu.w[1][0])), ONE) + 1)
    w = (still, own, *[still] * (mu.n - 1), *(along_x1(w[0] or ONE) for w in mu.outgoing))
    first = mu.replace(w=w, a=tuple((ZERO, *along_x1(mpq(k + 2))) for k in range(mu.r)))
    return first, _moved(first, 1, along_x1(extra[0]))


def _same_portrait(case: _Two) -> Exhibit | None:
    lists = [equilibria(mu, timeout=None) for mu in case]
    first, second = (Counter(e.unstable for e in found.equilibria) for found in lists)
    if any(found.status != "proved" for found in lists) or first != second or None in first:
        return None
    return _unrelated(
        case,
        KINDS,
        f"Each has {first.total()} equilibria, of which {first[0]} are stable.",
        also=lists,
    )


def _unread_state(mu: Representation) -> Representation:
    """The last state only decays: no unit reads it, and none acts on it."""
    w = [(*column[:-1], ZERO) for column in mu.w]
    w[mu.n] = (ZERO,) * mu.n
    w = [c if any(c) or j in (0, *range(2, mu.n + 1)) else (ONE, *c[1:]) for j, c in enumerate(w)]
    rows = [(a[0], a[1] or ONE, *a[2:-1], ZERO) for a in mu.a]
    for k in range(mu.r):  # so that no two units have one argument, up to sign
        while rows[k][0] == 0 or abs(mpq(rows[k][0])) in {abs(mpq(a[0])) for a in rows[:k]}:
            rows[k] = (rows[k][0] + 1, *rows[k][1:])
    return mu.replace(w=tuple(w), a=tuple(rows))


def _infinitely_many(mu: Representation) -> Exhibit | None:
    irreducible, found = minimal(mu), symmetries(mu, timeout=None)
    if (
        irreducible.status != "proved"
        or not any(map(any, mu.w[1:]))
        or found.is_finite is not False
    ):
        return None
    return Exhibit(
        models={"model": mu},
        explanation=(
            f"No unit reads {mu.states[-1]} or acts on it, so it can be scaled freely.",
            f"The model is irreducible, and yet {found.reason}",
        ),
        verdicts=(irreducible, found),
    )


ENTRIES: list[CatalogueEntry[Any]] = [
    CatalogueEntry(
        name="other-coordinates",
        claim="Networks with hidden units that are the same up to coordinates give the same A-NDS.",
        truth="They give the same A-NDS exactly when the change is a symmetry of the first.",
        source=_SOURCE,
        cases=_changed,
        refute=_another_field,
    ),
    CatalogueEntry(
        name="mirror",
        claim="Since tanh is odd, the change y = -x keeps every tanh network.",
        truth="It keeps a tanh network whose biases w0 and a0 are all 0.",
        source=_SOURCE,
        cases=lambda s: st.builds(_moved, s.cores(), st.just(0), s.nonzero(s.n)),
        refute=_mirrored,
        hidden=0,
    ),
    CatalogueEntry(
        name="time-as-coordinates",
        claim="Networks that are the same up to time are the same up to coordinates.",
        truth="A change of coordinates keeps the eigenvalues of L, and a change of time "
        "multiplies them by s.",
        source=_SOURCE,
        cases=_with_self_coupling,
        refute=_faster,
        hidden=0,
    ),
    CatalogueEntry(
        name="same-loops",
        claim="Irreducible networks with hidden units and the same τ, biases and loop gains "
        "a_j·w_j are the same up to coordinates.",
        truth=_CRITERION,
        source=_SOURCE,
        cases=_with_self_coupling,
        refute=_steeper,
    ),
    CatalogueEntry(
        name="same-couplings",
        claim="Irreducible networks with the same τ and the same matrix K_jk = a_j·w_k are the "
        "same up to coordinates.",
        truth=_CRITERION,
        source=_SOURCE,
        cases=lambda s: st.builds(
            lambda mu, by: (mu, _moved(mu, 0, by)), _with_self_coupling(s), s.nonzero(s.n)
        ),
        refute=_same_couplings,
        hidden=0,
    ),
    CatalogueEntry(
        name="same-portrait",
        claim="Networks whose equilibria agree in number and stability are the same up to "
        "coordinates and time.",
        truth="Networks that are the same up to coordinates and time have equilibria that agree "
        "in number and stability.",
        source=_SOURCE,
        cases=lambda s: st.builds(_bistable, s.cores(), s.nonzero(1)),
        refute=_same_portrait,
        hidden=0,
    ),
    CatalogueEntry(
        name="finitely-many-symmetries",
        claim="An irreducible network that is not linear is kept by only finitely many changes of "
        "coordinates.",
        truth="There are finitely many if the rows of the units that have weights span the states.",
        source=_SOURCE,
        cases=lambda s: s.cores().map(_unread_state),
        refute=_infinitely_many,
        visible=2,
        hidden=0,
        why="on a line any one unit reads the whole state",
    ),
]
