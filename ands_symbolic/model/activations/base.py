"""What an activation holds. A fact that it states is trusted; one that it omits is never used."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from flint import arb, arb_series

from ...exact.balls import series_length
from ...exact.functions import opaque
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import scaled
from ...runtime.errors import Undecided

_NARROW = 2.0**-20
"""Up to this radius, Arb's own bound on a function is about as tight as its values at the ends."""


class TanhForm(NamedTuple):
    """g(u) = offset + height·tanh(steepness·u), with rational numbers, the last two positive."""

    offset: Scalar
    height: Scalar
    steepness: Scalar


class Activation(ABC):
    """A function g that is real analytic on the whole line.

    A subclass writes the abstract methods and states the facts that are proved for it. An engine
    that needs a missing fact gets ``Undecided``, which verdicts report as unknown.
    """

    name: str
    """As in ``activation="logistic"``, and in stored models."""
    function: str
    """As in expressions: ``sigmoid(x)``."""
    other_spellings: tuple[str, ...] = ()
    latex: str

    range: tuple[Scalar, Scalar] | None = None
    """Bounds on g from below and above."""
    is_increasing: bool = False
    """Whether g' > 0 everywhere."""
    is_steepest_at_zero: bool = False
    """Whether g' is even, and falls as |u| grows."""
    reflection: int | None = None
    """The constant g(u) + g(-u), if there is one. It is 0 for an odd function."""
    in_tanh: TanhForm | None = None
    independence: str = ""
    """The theorem by which 1 and g(a_1·x), ..., g(a_k·x) are linearly independent, whenever no
    affine function a_i is constant and no two are equal or opposite. Answers that use it cite
    it by this name."""

    @abstractmethod
    def narrow_ball(self, u: arb) -> arb:
        """A ball around g on u. It need be tight, or finite, only if u is narrow."""

    @abstractmethod
    def series(self, u: Any) -> Any:
        """g of an ``arb_series``, inside ``exact.balls.series_length``."""

    @abstractmethod
    def floats(self, u: Any) -> Any:
        """g on a NumPy array. It is not certified."""

    @abstractmethod
    def float_slopes(self, u: Any) -> Any:
        """g' likewise."""

    @abstractmethod
    def sympy(self, u: Any) -> Any:
        """g of a SymPy expression."""

    def exact(self, u: Scalar) -> Scalar:
        """g(u), as an opaque atom. A subclass that is made of tanh or exp says so here."""
        return opaque(self, u)

    def exact_slope(self, u: Scalar) -> Scalar:
        """g'(u), with which formulas that hold the opaque atom are differentiated."""
        raise Undecided(f"{self.name} has no exact formula for its slope")

    def narrow_slope(self, u: arb) -> arb:
        """As ``narrow_ball``, for g'. A subclass may have a quicker formula."""
        return self.taylor(u, 1)[1]

    def ball(self, u: arb) -> arb:
        """A ball around g on a ball of any width. It is not finite if u is not."""
        if not u.is_finite():
            return arb.nan()
        if self.is_increasing and u.rad() > _NARROW:
            return self.narrow_ball(u.lower()).union(self.narrow_ball(u.upper()))
        return self.narrow_ball(u)

    def slope_ball(self, u: arb) -> arb:
        """As ``ball``, for g'."""
        if not u.is_finite():
            return arb.nan()
        if self.is_steepest_at_zero and u.rad() > _NARROW:
            return self.narrow_slope(u.abs_lower()).union(self.narrow_slope(u.abs_upper()))
        return self.narrow_slope(u)

    def taylor(self, u: arb, order: int) -> list[arb]:
        """Balls around g^(k)/k! on u, for k = 0, ..., order. On a wide u they may not be finite."""
        with series_length(order + 1):
            found = self.series(arb_series([u, 1], prec=order + 1))
        return [found[k] for k in range(order + 1)]

    def last_coefficient(self, u: Sequence[arb]) -> arb:
        """Of g(u(t)), given as many Taylor coefficients of u(t)."""
        with series_length(len(u)):
            found: arb = self.series(arb_series(list(u), prec=len(u)))[len(u) - 1]
        return found

    def require_reflection(self) -> int:
        """``reflection``, or ``Undecided``."""
        if self.reflection is None:
            raise Undecided(f"{self.name} has no rule for g(-u), which flipping a unit needs")
        return self.reflection

    def bias_of_flip(self, w: tuple[Scalar, ...]) -> list[tuple[Scalar, ...]]:
        """The terms, none or one, that the bias gains when a unit with weights w is flipped."""
        shift = self.require_reflection()
        return [] if shift == 0 else [w] if shift == 1 else [scaled(w, shift)]

    def tanh_form(self, purpose: str) -> TanhForm:
        """``in_tanh``, or ``Undecided``."""
        if self.in_tanh is None:
            raise Undecided(f"{purpose} needs an activation made of tanh, and {self.name} is not")
        return self.in_tanh

    def fitted_as(self) -> tuple[Activation, TanhForm]:
        """The odd, bounded and increasing f whose units a fit uses, and g in terms of it:
        g(u) = offset + height·f(steepness·u). Without one, this is ``Undecided``."""
        from .tanh import ACTIVATION as TANH

        if self.in_tanh is not None:
            return TANH, self.in_tanh
        if self.range is None or not self.is_increasing or self.reflection != 0:
            raise Undecided(f"a fit needs odd, bounded and increasing units, unlike {self.name}")
        return self, TanhForm(ZERO, ONE, ONE)

    @property
    def minimality(self) -> str:
        """What an answer cites when it takes conditions A-D to give minimality."""
        return f"Corollary 4.5, by {self.independence}"

    def lacks_independence(self, purpose: str) -> str:
        """Why this purpose is out of reach without a theorem of ``independence``, or else ""."""
        if self.independence and self.reflection is not None:
            return ""
        return (
            f"{purpose} needs a theorem that different units are linearly independent, and we "
            f"have none for {self.name}: Lemma 4.3 is about tanh"
        )

    def require_independence(self, purpose: str) -> None:
        if reason := self.lacks_independence(purpose):
            raise Undecided(reason)

    # An atom holds its activation, which must be the same one in another process.

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __hash__(self) -> int:
        return hash(self.name)
