"""A full network with a map that sets its hidden units (section 3.2)."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..exact.conditions import Condition
from ..exact.decide import vanishes
from ..exact.functions import derivative, substitute
from ..exact.linear import matrix_product
from ..exact.pacing import paced
from ..exact.reading import Reader, listed
from ..exact.real import ONE, ZERO, Scalar, dot, parameter, parameters, parameters_in
from ..exact.spelling import doubts, skeleton
from ..exact.vectors import Matrix, Vector
from ..exact.writing import brief, text
from ..runtime.errors import BadInput, quoted
from ..runtime.lazy import cached_property
from . import display
from .activations import TANH
from .leak import diagonal, read_linear_part
from .parameters import (
    declared_names,
    like_states,
    open_conditions,
    parameter_values,
    refuse_doubtful_names,
    refuse_parameters,
    same_values,
)
from .representation import Representation, numbered
from .result import InSymPy
from .system import SmoothSystem

_COORDINATE = re.compile(r"[xyzuvt][0-9]*|\w+x[0-9]+")
"""What an author may write in h for a state, or for a product with one."""


@dataclass(frozen=True)
class Defect:
    """An entry w_ij of W, in the thesis' numbering, beside what equation (3.8) asks of it."""

    i: int
    j: int
    equation: str
    _actual: Scalar
    _required: Scalar

    actual = InSymPy()
    required = InSymPy()
    gap = InSymPy()

    @property
    def _gap(self) -> Scalar:
        return self._actual - self._required

    def __str__(self) -> str:
        return (
            f"w[{self.i},{self.j}] is {brief(self._actual)}, but {self.equation} "
            f"needs {brief(self._required)} (off by {brief(self._gap)})"
        )


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Pair:
    """The RNN with the m × (m+1) matrix ``W``, whose last r units start at h(x).

    Give an affine h as ``A`` (r rows, bias first), or any h as r expressions in x1, ..., xn.
    A pair need not lie in M_r^n. The other arguments are those of ``Representation``.

    >>> pair = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], [[0, 2, 1]])
    >>> print(pair.representation())
    x1' = -x1 - tanh(2*x1 + x2)
    x2' = -x2 + tanh(x1)
    """

    network: Representation
    """All m units as one model without hidden units, in the states u1, ..., um."""
    h: Vector
    """One scalar for each hidden unit, in which the ``states`` stand as parameters."""
    h_domain: tuple[Condition, ...]
    """The conditions on x under which h is defined. An NDS needs h smooth on all of R^n."""

    def __init__(
        self,
        W: Any,
        A: Any = None,
        tau: Any = None,
        *,
        h: Any = None,
        L: Any = None,
        activation: str = "tanh",
        assume: Any = (),
        parameters: Collection[Any] = (),
    ) -> None:
        if (A is None) == (h is None):
            raise BadInput("a pair needs either A or h, and not both")
        reader = Reader(declared=declared_names(parameters))
        rows = read_full_matrix(reader, W)
        visible = Reader(domain=reader.domain, symbols=reader.symbols, typed=reader.typed)
        visible.declared = {*reader.declared, *numbered("x", len(rows))}
        given: Any = (
            visible.vector(listed(h, "h", "a list"), "h") if A is None else reader.matrix(A, "A")
        )
        m, n = len(rows), len(rows) - len(given)
        if n < 1:
            raise BadInput(f"W has {m} units, so at most {m - 1} are hidden, not {len(given)}")
        states = numbered("x", n)
        if A is not None:
            if given and len(given[0]) != n + 1:
                raise BadInput(
                    f"A has rows of {len(given[0])} entries, but W has {m} units and {len(given)} "
                    f"are hidden; each row of A is a bias and then n = {n} weights"
                )
            _refuse_states([x for row in given for x in row], states, "A")
            given = tuple(dot(a, (ONE, *map(parameter, states))) for a in given)
        if stray := sorted(parameters_in(given) & set(numbered("x", m)[n:])):
            raise BadInput(f"h uses {stray[0]}, but only x1 to x{n} are visible")
        domain = [c for c in reader.domain if parameters_in([c.value]).isdisjoint(states)]
        in_h = [c for c in reader.domain if c not in domain]
        linear = read_linear_part(reader, m, tau, L)
        conditions = [*reader.conditions(assume), *(c for c in reader.domain if c not in in_h)]
        network = Representation(
            rows, L=linear, activation=activation, states=numbered("u", m), assume=conditions
        )
        _refuse_states(list(map(parameter, network.parameters)), states, "W, tau or an assumption")
        self.__dict__.update(
            network=network.replace(symbols=reader.symbols), h=given, h_domain=open_conditions(in_h)
        )
        refuse_doubtful_names(self, reader)

    @classmethod
    def of(cls, network: Representation, h: Vector, h_domain: tuple[Condition, ...] = ()) -> Pair:
        pair = object.__new__(cls)
        pair.__dict__.update(network=network, h=h, h_domain=h_domain)
        return pair

    @classmethod
    def lift(cls, mu: Representation) -> Pair:
        """The point of M_r^n that a representation stands for."""
        rows = mu.lifted_rows()
        states = numbered("x", mu.n)
        _refuse_states(list(map(parameter, mu.parameters)), states, "the model")
        network = mu.replace(
            linear=diagonal([mu.linear[0][0]] * len(rows)),
            w=tuple(zip(*rows, strict=True)),
            a=(),
            states=numbered("u", len(rows)),
        )
        x = (ONE, *map(parameter, states))
        return cls.of(network, tuple(dot(a, x) for a in mu.a))

    @property
    def n(self) -> int:
        return self.network.n - self.r

    @property
    def r(self) -> int:
        return len(self.h)

    @property
    def states(self) -> tuple[str, ...]:
        return numbered("x", self.n)

    @property
    def activation(self) -> str:
        return self.network.activation

    @property
    def assumptions(self) -> tuple[Condition, ...]:
        return self.network.assumptions

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(parameters_in(self.h).union(self.network.parameters) - {*self.states}))

    def doubts(self, names: Collection[str]) -> dict[str, str]:
        """Those of these parameters that are more likely mistakes, each with the cause and fix."""
        in_h = parameters_in(self.h)
        found = self.network.doubts([name for name in names if name not in in_h])
        found |= doubts(names, {*self.states, *self.parameters}.difference(names))
        return found | self.taken_for_states(names)

    def taken_for_states(self, names: Collection[str]) -> dict[str, str]:
        """Those of these parameters that may be meant as states, each with the cause and fix."""
        only_in_h = parameters_in(self.h) - parameters_in(self.network.formulas)
        visible = "x1" + f" to x{self.n}" * (self.n > 1)
        return {
            name: f"h uses {name}, but its variables are {visible}; write those, with * in products"
            for name in only_in_h.intersection(names)
            if _COORDINATE.fullmatch(skeleton(name))
        } | like_states(names, self.states)

    @cached_property
    def a(self) -> Matrix | None:
        """The rows of A, if h is affine in its form and defined everywhere; otherwise None."""
        slopes = [tuple(derivative(f, name) for name in self.states) for f in self.h]
        if self.h_domain or any(parameters(x) & set(self.states) for row in slopes for x in row):
            return None
        return tuple((c, *row) for c, row in zip(self.h_at([ZERO] * self.n), slopes, strict=True))

    def h_at(self, x: Sequence[Scalar]) -> Vector:
        values = dict(zip(self.states, x, strict=True))
        for c in self.h_domain:
            open_conditions([Condition(substitute(c.value, values), c.relation)])
        return tuple(substitute(f, values) for f in self.h)

    def defects(self) -> list[Defect]:
        """The entries of W that are not *proved* to satisfy equation (3.8)."""
        if self.a is None:
            raise BadInput("M_r^n holds only pairs whose h is affine; for this pair, use nds")
        n, rows, leak = self.n, self.network.rows, self.network.leak("equation (3.8)")
        required = matrix_product([a[1:] for a in self.a], rows[:n])
        found = []
        for k, (a, wanted) in enumerate(paced(zip(self.a, required, strict=True), len(rows))):
            wanted[0] += leak * a[0]
            for j, (x, y) in enumerate(zip(rows[n + k], wanted, strict=True)):
                if x != y and not vanishes(x - y):
                    equation = _EQUATIONS[(j > 0) + (j > n)]
                    found.append(Defect(n + k + 1, j, equation, x, y))
        return found

    def representation(self) -> Representation:
        """The A-NDS of a pair in M_r^n. Any other pair is refused."""
        if defects := self.defects():
            more = f"; and {len(defects) - 5} more" if len(defects) > 5 else ""
            raise BadInput(
                "this pair is not shown to lie in M_r^n, so it is no A-NDS: "
                + "; ".join(map(str, defects[:5]))
                + f"{more}. Correct these entries, or give Wv in place of W"
            )
        return self.network.replace(
            linear=diagonal([self.network.linear[0][0]] * self.n),
            w=tuple(w[: self.n] for w in self.network.w),
            a=self.a,
            states=self.states,
        )

    def subs(self, values: Mapping[Any, Any]) -> Pair:
        """Fix parameters, all at once."""
        reader = Reader(declared=self.parameters)
        given = parameter_values(reader, values, self.parameters)
        _refuse_states(list(given.values()), self.states, "a value")
        own = {name: x for name, x in given.items() if name in self.network.parameters}
        h = tuple(substitute(f, given, reader.domain) for f in self.h)
        inside = [Condition(substitute(c.value, given), c.relation) for c in self.h_domain]
        outside = [c for c in reader.domain if parameters(c.value).isdisjoint(self.states)]
        pair = Pair.of(self.network.subs(own).assuming(outside), h, open_conditions(inside))
        refuse_doubtful_names(pair, reader)
        return pair

    def assuming(self, assume: Any) -> Pair:
        reader = Reader(declared=self.parameters)
        network = self.network.assuming([*reader.conditions(assume), *reader.domain])
        _refuse_states(list(map(parameter, network.parameters)), self.states, "an assumption")
        pair = Pair.of(network, self.h, self.h_domain)
        refuse_doubtful_names(pair, reader)
        return pair

    def require_numbers(self, purpose: str) -> None:
        refuse_parameters(self.parameters, purpose)

    @property
    def W(self) -> Any:
        return self.network.Wv

    @property
    def A(self) -> Any:
        """A in SymPy, or None if h is not affine."""
        from ..exact.symbolic import to_matrix

        return None if self.a is None else to_matrix(self.a, self.n + 1, self.network.symbols)

    @property
    def tau(self) -> Any:
        return self.network.tau

    def vector_field(self) -> Any:
        """F_W, on all m units (equation 2.1)."""
        return self.network.vector_field()

    def __str__(self) -> str:
        starts = (f"u{self.n + k}(0) = {text(f)}" for k, f in enumerate(self.h, 1))
        return "\n".join([str(self.network), *starts])

    def __repr__(self) -> str:
        network = self.network
        if network.n**2 > display.MOST_ENTRIES:
            return f"<Pair with n = {self.n}, r = {self.r}, {self.activation}>"
        leak = display.leak_argument(network.taus, network.linear)
        g = "" if self.network.g is TANH else f", activation={self.activation!r}"
        return f"Pair({display.literal(network.rows)}, h={list(map(text, self.h))}, {leak}{g})"

    def _repr_latex_(self) -> str | None:
        from ..exact.symbolic import latex_matrix

        if self.network.n**2 > display.MOST_ENTRIES:
            return None
        return rf"$${self.network.latex()} \qquad h(x) = {latex_matrix(zip(self.h))}$$"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pair):
            return NotImplemented
        return self.r == other.r and self.network == other.network and same_values(self.h, other.h)

    def __hash__(self) -> int:
        return hash((self.network, self.r))


_EQUATIONS = ("Ā w0v + a0/τ = w0h", "Ā Wvv = Whv", "Ā Wvh = Whh")


def read_full_matrix(reader: Reader, W: Any) -> Matrix:
    rows = reader.matrix(W, "W")
    if not rows or len(rows[0]) != len(rows) + 1:
        m = len(rows)
        raise BadInput(
            f"W has {m} rows of {len(rows[0]) if rows else 0} entries; a network of m units has "
            "m rows, each a bias and then m weights"
        )
    return rows


def as_representation(model: object, *, any_size: bool = False) -> Representation:
    """What a call that needs an A-NDS does with its argument.

    ``any_size`` is for a call that never writes out the zeros of a sparse model.
    """
    if isinstance(model, Pair):
        return model.representation()
    if isinstance(model, SmoothSystem):
        raise model.refusal()
    if not isinstance(model, Representation):
        raise BadInput(
            f"expected a model, not {quoted(model)}; use Representation(Wv, A) or load(file)"
        )
    if not any_size:
        model.require_dense()
    return model


def _refuse_states(values: Sequence[Scalar], states: Sequence[str], place: str) -> None:
    if both := sorted(parameters_in(values) & set(states)):
        raise BadInput(f"{place} has the parameter {both[0]}, which names a state; rename it")


def as_system(model: object, *, any_size: bool = False) -> Representation | SmoothSystem:
    """What a call that takes any smooth field does with its argument."""
    return model if isinstance(model, SmoothSystem) else as_representation(model, any_size=any_size)
