"""All changes of coordinates that keep a model's field.

These act on the states. They are not the thesis' symmetric transformations γ (``Symmetry``), which
relabel the hidden units of a representation and leave the states alone.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gmpy2 import mpq

from ...exact.codes import codes
from ...exact.decide import is_zero
from ...exact.linear import Rows, identity, rank
from ...exact.pacing import paced
from ...exact.real import ONE, Scalar, parameter, total
from ...exact.vectors import negated
from ...exact.writing import text
from ...formats.matrices import to_json
from ...model.change import Change
from ...model.change_display import latex_mapping, mapping
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...model.result import Json, latex_rows, rounded_count, shortened
from ...model.verdict import Verdict
from ...runtime.budget import Budget, Progress, long_call
from ...runtime.errors import BadInput, TooLarge, Undecided
from ...runtime.lazy import cached_property
from ..equivalence import equivalent
from ..parameters.space import DEFAULT_TIMEOUT
from .colouring import signed_unit
from .decision import THEOREM
from .form import normal_form
from .linear import changes
from .rows import added_rows
from .stabilisers import StabiliserChain

MAX_FAMILY_ENTRIES = 2_000_000
"""In all the matrices that span a family. That allows x' = -x with up to 36 states."""
_MOST_EXAMPLES = 12
_MOST_PRINTED_PARAMETERS = 100


@dataclass(frozen=True, kw_only=True, repr=False)
class ModelSymmetries(Verdict):
    """The group of the changes y = P x + q with X(P x + q) = P X(x).

    Each of them permutes the reduced model's units, with signs. Those that move no unit are the
    ``family``: the identity alone, or infinitely many. The group is ``components`` copies of it.
    """

    model: Representation
    generators: tuple[Change, ...] = ()
    """With the ``family``, these generate the group. In an unknown answer: those found."""
    _chain: StabiliserChain | None = field(default=None, compare=False)
    dimension: int | None = None
    """The number of free parameters in the ``family``; 0 exactly if the group is finite."""

    @property
    def is_finite(self) -> bool | None:
        return None if self.dimension is None else self.dimension == 0

    @property
    def components(self) -> int | None:
        """In how many ways the symmetries permute and flip the units."""
        return self._chain.order if self._chain else None

    @property
    def order(self) -> Any:
        """How many there are: an ``int``, SymPy's ``oo``, or None if that is unknown."""
        if not self.dimension:
            return self.components
        import sympy

        return sympy.oo

    @property
    def units(self) -> tuple[int, ...]:
        """The signed unit that each point of a permutation stands for; 1 to n are visible."""
        form = self._known.form
        return tuple(form.named(signed_unit(point)) for point in range(2 * form.r))

    @property
    def group(self) -> Any:
        """A SymPy ``PermutationGroup`` of the ``units`` if the group is finite, and else None."""
        return self.on_units if self.is_finite else None

    @cached_property
    def on_units(self) -> Any:
        """The ``PermutationGroup`` that they induce on the ``units``, also if there is no end."""
        from sympy.combinatorics import Permutation, PermutationGroup

        chain = self._known
        moves = [self._permutation(found.pairs) for found in chain.generators]
        return PermutationGroup(moves or [Permutation(list(range(2 * chain.form.r)))])

    def change(self, permutation: Any) -> Change:
        """The change that an element of ``on_units`` stands for; of infinitely many, one.

        SymPy's ``g * h`` applies g first, so its change is ``change(h) * change(g)``.
        """
        form, images = self._known.form, getattr(permutation, "array_form", None)
        if images is None or len(images) != 2 * form.r:
            raise BadInput(f"give an element of the group, a Permutation of {2 * form.r} points")
        pairs = {j + 1: signed_unit(images[2 * j]) for j in range(form.r)}
        keeps_signs = all(images[2 * j + 1] == images[2 * j] ^ 1 for j in range(form.r))
        space = changes(form, form, pairs, ONE) if keeps_signs else None
        if (found := space.invertible() if space else None) is None:
            raise BadInput("this permutation is not in the group: no symmetry moves the units so")
        return found

    def permutation(self, change: Change) -> Any:
        """The element of ``on_units`` by which a symmetry moves the units."""
        if change not in self:
            raise BadInput("this change does not keep the model")
        form = self._known.form
        labels = codes([*map(tuple, form.a), *change.carried_rows(form.a)])
        own = {row: k for k, row in enumerate(labels[: form.r], 1)}
        own |= {negated(row): -k for row, k in own.items()}
        return self._permutation({j: own[row] for j, row in enumerate(labels[form.r :], 1)})

    def _permutation(self, pairs: dict[int, int]) -> Any:
        from sympy.combinatorics import Permutation

        images = (pairs[j] * sign for j in range(1, len(pairs) + 1) for sign in (1, -1))
        return Permutation([2 * (abs(k) - 1) + (k < 0) for k in images])

    @property
    def family(self) -> tuple[Any, Any]:
        """P and q in the SymPy symbols t1, t2, ...: the symmetries that move no unit.

        They are exactly the values at which P is invertible, and t = 0 gives the identity.
        """
        return self._family.P, self._family.q

    @cached_property
    def _family(self) -> Change:
        size = self.model.n + 1
        if not self._is_spanned:
            raise TooLarge(f"a family of {self.dimension:,} parameters is too large to write out")
        letter = "t"
        while any(name.rstrip("0123456789") == letter for name in self.model.states):
            letter += "t"
        terms: list[list[list[Scalar]]] = [[[] for _ in range(size)] for _ in range(size)]
        for k, direction in enumerate(paced(self._directions(), cost=size**2), 1):
            for i, j in itertools.product(range(size), repeat=2):
                if direction[i][j]:
                    terms[i][j].append(direction[i][j] * parameter(f"{letter}{k}"))
        return _beside_identity([list(map(total, row)) for row in terms])

    @property
    def _is_spanned(self) -> bool:
        return (self.dimension or 0) * (self.model.n + 1) ** 2 <= MAX_FAMILY_ENTRIES

    @property
    def _is_short(self) -> bool:
        return self._is_spanned and (self.dimension or 0) <= _MOST_PRINTED_PARAMETERS

    def _directions(self) -> Iterator[Rows]:
        return self._known.kernel.directions()

    def examples(self) -> tuple[Change, ...]:
        """The identity, the ``generators``, and a few members of the ``family``."""
        found = [Change.identity(self.model.n), *self.generators]
        for direction in itertools.islice(self._directions(), _MOST_EXAMPLES * self._is_spanned):
            # The determinant is a polynomial in t that is 1 at 0, so it has at most n roots.
            line = (
                _beside_identity([[x * t for x in row] for row in direction])
                for t in itertools.count(1)
            )
            found.append(next(c for c in line if rank(c.matrix) == c.n))
        return tuple(found)

    def __iter__(self) -> Iterator[Change]:
        """Each symmetry once, the identity first."""
        if self._known and self.dimension:
            raise BadInput("there are infinitely many symmetries; see .family and .generators")
        return self._known.elements()

    def __contains__(self, change: object) -> bool:
        if not isinstance(change, Change):
            raise BadInput("only a Change can be a symmetry of a model")
        if change.parameters:
            raise BadInput("this change has parameters; ask whether the models are equivalent")
        if change.n != self.model.n or not is_zero(change.speed - 1):
            return False
        same = equivalent(self.model.transformed(change), self.model, timeout=None)
        if same.status == "unknown":
            raise Undecided(same.reason)
        return same.status == "proved"

    @property
    def _known(self) -> StabiliserChain:
        if self._chain is None:
            raise Undecided(f"the symmetries are not known: {self.reason}")
        return self._chain

    @property
    def _title(self) -> str:
        if self.status == "unknown":
            return "These keep it, and there may be more:"
        return "With them, these generate all:" if self.dimension else "Generators:"

    def lines(self) -> list[str]:
        states, lines = self.model.states, []
        if self.dimension:
            lines.append("Those that move no unit, for all values at which the map is invertible:")
            written = mapping(self._family, states) if self._is_short else "(too long to print)"
            lines.append(f"  {written}")
        if self.generators:
            lines.append(self._title)
            shown = [f"  {mapping(change, states)}" for change in self.generators[:_MOST_EXAMPLES]]
            lines += shortened(shown, _MOST_EXAMPLES, len(self.generators))
        return lines

    def formulas(self) -> list[str]:
        states, rows = self.model.states, []
        if self.dimension and self._is_short:
            rows += latex_rows("Those that move no unit, where the map is invertible:")
            rows.append(latex_mapping(self._family, states))
        if self.generators:
            rows += latex_rows(self._title)
            shown = [latex_mapping(change, states) for change in self.generators[:_MOST_EXAMPLES]]
            rows += shown + [r"\ldots"] * (len(shown) < len(self.generators))
        return rows

    def details(self) -> Json:
        family = self._family.to_json() if self.dimension and self._is_spanned else None
        return {
            "order": None if self.dimension else self.components,
            "dimension": self.dimension,
            "components": self.components,
            "generators": [change.to_json() for change in self.generators],
            "family": family,
        }

    def evidence(self) -> tuple[str, Json]:
        chain = self._known
        counts = {"order": text(mpq(chain.order)), "dimension": self.dimension}
        return "symmetries", {"model": to_json(self.model), **counts, **chain.proof()}


@long_call
def symmetries(
    model: Representation | Pair,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> ModelSymmetries:
    """All changes of coordinates y = P x + q that keep the model's field.

    >>> symmetries(Representation([[0, 0, -1], [0, 1, 0]])).group.order()
    4
    >>> symmetries(Representation([[0, 2, 0], [0, 0, 0]]))
    proved: infinitely many changes of coordinates keep the model: 2 families of dimension 1.
    ...
    """
    budget = Budget(timeout, progress)
    mu = as_representation(model)
    mu.require_numbers("finding the symmetries")
    chain = None
    try:
        with budget.enforced():
            chain = StabiliserChain(normal_form(mu))
            chain.complete()
        if chain.form.r and (lacking := mu.g.lacks_independence("excluding further symmetries")):
            raise Undecided(lacking)
    except Undecided as error:
        return ModelSymmetries(
            status="unknown", reason=f"{error}.", model=mu, generators=_changes(chain)
        )
    return ModelSymmetries(
        status="proved",
        reason=_counted(chain.order, chain.kernel.dimension),
        rests_on=(THEOREM, mu.g.independence) if chain.form.r else (),
        model=mu,
        generators=_changes(chain),
        dimension=chain.kernel.dimension,
        _chain=chain,
    )


def _changes(chain: StabiliserChain | None) -> tuple[Change, ...]:
    return tuple(found.change for found in chain.generators) if chain else ()


def _counted(order: int, dimension: int) -> str:
    rounded = rounded_count(order)
    count = rounded or f"{order:,}"
    if dimension:
        families = "one family" if order == 1 else f"{count} families"
        return (
            "infinitely many changes of coordinates keep the model: "
            f"{families} of dimension {dimension:,}."
        )
    if order == 1:
        return "no change of coordinates but the identity keeps the model."
    return f"{'exactly ' * (not rounded)}{count} changes of coordinates keep the model."


def _beside_identity(gap: Rows) -> Change:
    """The change whose matrix [[1, 0], [q, P]] is I plus this one."""
    return Change.of_rows(added_rows(identity(len(gap)), gap)[1:])
