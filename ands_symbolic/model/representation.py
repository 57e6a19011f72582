"""The one type that carries every A-NDS (section 4.1)."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from flint import arb

from ..exact.conditions import Condition
from ..exact.decide import sample, vanishes
from ..exact.functions import substitute
from ..exact.limits import MAX_ENTRIES
from ..exact.pacing import paced
from ..exact.reading import Reader
from ..exact.real import ONE, Real, dot, parameter, parameters_in, total
from ..exact.spelling import doubts, is_word
from ..exact.tokens import checked_name
from ..exact.vectors import (
    Matrix,
    Vector,
    mapped,
    permuted,
    scaled,
    stored,
    stored_in,
    transposed,
    zeros,
)
from ..runtime.errors import BadInput
from ..runtime.lazy import cached_property
from . import display
from .activations import TANH, activation_named
from .change import Change
from .entries import ModelEntries
from .leak import read_linear_part
from .parameters import (
    declared_names,
    like_states,
    open_conditions,
    parameter_values,
    refuse_doubtful_names,
    require_assumptions,
    same_rows,
    unused_names,
    value_hash,
)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Representation(ModelEntries):
    """A representation μ = (Wv, A) of the A-NDS  x' = L x + w0 + Wvv g(x) + Wvh g(Ā x + a0).

    ``Wv`` = (w0 Wvv Wvh) and ``A`` = (a0 Ā) are lists of rows, bias first, or sparse
    matrices. L is -I/tau; ``tau`` may also be a list, or ``"inf"``.
    ``assume`` restricts the parameters, as in ``"a > 0"``.
    ``parameters`` declares names that would be refused as mistakes, such as ``a`` beside ``A``.

    >>> mu = Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]], tau=1)
    >>> print(mu)
    x1' = -x1 + tanh(x1) + 2*tanh(2*x1 - 1) + 3*tanh(-2*x1 + 1) + 5
    >>> mu.n, mu.r, mu.A
    (1, 2, Matrix([
    [-1,  2],
    [ 1, -2]]))

    ``==`` compares the entries by value. To compare the A-NDSs, use ``equivalent``.
    """

    def __init__(
        self,
        Wv: Any,
        A: Any = None,
        tau: Any = None,
        *,
        L: Any = None,
        activation: str = "tanh",
        states: Sequence[str] | None = None,
        assume: Any = (),
        parameters: Collection[Any] = (),
    ) -> None:
        reader = Reader(declared=declared_names(parameters))
        rows = reader.matrix(Wv, "Wv", any_size=True)
        a = () if A is None else reader.matrix(A, "A", any_size=True)
        n, r = len(rows), len(a)
        if not n:
            raise BadInput("Wv has no rows; give one row for each visible unit")
        if a and len(a[0]) != n + 1:
            raise BadInput(
                f"A has rows of {len(a[0])} entries, but Wv has n = {n} rows; "
                f"each row of A is a bias and then n weights, {n + 1} entries"
            )
        if len(rows[0]) != 1 + n + r:
            raise BadInput(
                f"Wv has rows of {len(rows[0])} entries, but n = {n} and A has r = {r} rows; "
                f"each row of Wv is a bias, n visible and r hidden weights, {1 + n + r} entries"
            )
        self.__dict__.update(
            linear=read_linear_part(reader, n, tau, L),
            w=transposed(rows),
            a=a,
            activation=activation_named(activation).name,
            assumptions=open_conditions([*reader.conditions(assume), *reader.domain]),
            symbols=reader.symbols,
        )
        self.__dict__["states"] = _state_names(states, n, self.parameters)
        refuse_doubtful_names(self, reader, numbered("x", n) if states is None else ())

    @classmethod
    def of(
        cls,
        linear: Matrix,
        w: Matrix,
        a: Matrix = (),
        *,
        activation: str = "tanh",
        states: Sequence[str] | None = None,
        assumptions: Iterable[Condition] = (),
        symbols: Mapping[str, Any] | None = None,
        formulas: frozenset[Real] | None = None,
    ) -> Self:
        """From tuples of exact scalars, which are not read or checked again.

        ``formulas``, if the caller knows them, spares a look at each entry of a sparse model.
        """
        mu = object.__new__(cls)
        if formulas is not None:
            mu.__dict__["formulas"] = formulas
        mu.__dict__.update(linear=linear, w=w, a=a, activation=activation, symbols=symbols or {})
        mu.__dict__["assumptions"] = tuple(dict.fromkeys(assumptions))
        mu.__dict__["states"] = tuple(states or _state_names(None, len(linear), mu.parameters))
        return mu

    def replace(self, **changes: Any) -> Representation:
        """A copy with other values for some of the arguments of ``of``."""
        kept = {f.name: getattr(self, f.name) for f in fields(self)}
        if changes.keys().isdisjoint(("linear", "w", "a")):
            kept["formulas"] = self.__dict__.get("formulas")
        return Representation.of(**kept | changes)

    def doubts(self, names: Collection[str]) -> dict[str, str]:
        """Those of these parameters that are more likely mistakes, each with the cause and fix."""
        found = doubts(names, {*self.states, *self.parameters}.difference(names))
        for name in set(filter(is_word, names)) - parameters_in(self.formulas):
            found.setdefault(name, f"{name} stands only in an assumption; remove or correct it")
        return found | self.taken_for_states(names)

    def taken_for_states(self, names: Collection[str]) -> dict[str, str]:
        """Those of these parameters that may be meant as states, each with the cause and fix."""
        return like_states(names, self.states)

    def with_tanh(self) -> Representation:
        """The same A-NDS with g = tanh, or ``Undecided`` if g has no form in tanh.

        For the logistic function that is σ(u) = (1 + tanh(u/2))/2. The visible units that have
        weights become hidden units, after the others.
        """
        if self.g is TANH:
            return self
        offset, height, steepness = self.g.tanh_form("this question")
        n, units = self.n, list(zip(self.w[1:], self.arguments, strict=True))
        units = units[n:] + [unit for unit in paced(units[:n], cost=n) if any(stored(unit[0]))]
        bias = tuple(
            row[0] + total(filter(None, stored(row[1:]))) * offset
            for row in paced(self.rows, 4 * len(self.w))
        )
        outgoing = (scaled(w, height) for w, _ in paced(units, cost=4 * n))
        return self.replace(
            w=(bias, *[zeros(n)] * n, *outgoing),
            a=tuple(scaled(a, steepness) for _, a in paced(units, cost=4 * n)),
            activation=TANH.name,
        )

    def reordered(self, states: Sequence[str]) -> Representation:
        """The same A-NDS with its own states in this order."""
        if tuple(states) == self.states:
            return self
        place = {name: j for j, name in enumerate(self.states)}
        order = [place[name] for name in states]
        affine_order = [0, *(1 + j for j in order)]
        columns = (*(self.w[j] for j in affine_order), *self.outgoing)
        return self.replace(
            linear=permuted([self.linear[j] for j in order], order),
            w=permuted(columns, order),
            a=permuted(self.a, affine_order),
            states=states,
            formulas=self.__dict__.get("formulas"),
        )

    def transformed(self, P: Any = None, q: Any = None, s: Any = None) -> Representation:
        """The same system in the coordinates y = P x + q, and s times as fast.

        The arguments are those of ``Change``, or one ``Change``. The states keep their names, and
        the hidden units their places. A visible unit g(x_i) stays visible if x_i is ± a new
        state; the others that have weights become hidden units, after those.

        >>> mu = Representation([[0, 2]], states=["x"])
        >>> print(mu.transformed(P=2, q=[1]))
        x' = -x + 4*tanh(1/2*x - 1/2) + 1
        >>> print(mu.transformed(s=3))
        x' = -3*x + 6*tanh(x)
        """
        if isinstance(P, Change) and (q is not None or s is not None):
            raise BadInput("a Change has its own q and s; give either a Change, or P, q and s")
        self.require_dense()
        n = self.n
        change = P if isinstance(P, Change) else Change(P, q, s, n=n, assume=self.assumptions)
        change.require_states(n)
        _state_names(self.states, n, change.parameters)
        linear = change.carried_linear_part(self.linear)
        constant, *columns = change.carried_columns(self.w)
        bias = [c - dot(row, change.shift) for c, row in zip(constant, linear, strict=True)]
        visible, outgoing, a = [zeros(n)] * n, columns[n:], list(change.carried_rows(self.a))
        for w, (c, *row) in zip(columns[:n], change.inverse().rows, strict=True):
            (j, factor), *others = [(j, x) for j, x in enumerate(row) if x]
            is_state = not others and vanishes(c)
            if is_state and vanishes(factor - 1):
                visible[j] = w
            elif is_state and vanishes(factor + 1) and self.g.reflection is not None:
                visible[j] = scaled(w, -ONE)  # since g(-u) = reflection - g(u)
                bias = [b + x * self.g.reflection for b, x in zip(bias, w, strict=True)]
            elif any(w):
                outgoing.append(w)
                a.append((c, *row))
        return self.replace(
            linear=linear,
            w=(tuple(bias), *visible, *outgoing),
            a=tuple(a),
            assumptions=self.assumptions + change.assumptions,
            symbols={**self.symbols, **change.symbols},
        )

    def subs(self, values: Mapping[Any, Any]) -> Representation:
        """Fix parameters, all at once. Values that break an assumption are refused."""
        reader = Reader(symbols=dict(self.symbols), declared=self.parameters)
        given = parameter_values(reader, values, self.parameters)
        require_assumptions(self.assumptions, given, reader.domain)
        done = {x: substitute(x, given) for x in paced(self.formulas, cost=100)}

        def at_values(row: Vector) -> Vector:
            if Real not in set(map(type, stored(row))):
                return row
            return mapped(lambda x: done[x] if isinstance(x, Real) else x, row)

        linear, w, a = (
            tuple(map(at_values, paced(matrix, cost=self.n)))
            for matrix in (self.linear, self.w, self.a)
        )
        mu = self.replace(
            linear=linear,
            w=w,
            a=a,
            assumptions=reader.domain,
            symbols=reader.symbols,
            formulas=frozenset(x for x in done.values() if isinstance(x, Real)),
        )
        _state_names(mu.states, mu.n, mu.parameters)
        refuse_doubtful_names(mu, reader)
        return mu

    def assuming(self, assume: Any) -> Representation:
        """This model with further conditions on its parameters, such as ``"a > 0"``."""
        reader = Reader(declared=self.parameters)
        added = open_conditions([*reader.conditions(assume), *reader.domain])
        mu = self.replace(assumptions=self.assumptions + added)
        _state_names(mu.states, mu.n, mu.parameters)
        refuse_doubtful_names(mu, reader)
        return mu

    # The SymPy views import SymPy when first used: it takes longer than most answers do.

    def _matrix(self, rows: Matrix, width: int) -> Any:
        from ..exact.symbolic import to_matrix

        if len(rows) * width > MAX_ENTRIES:
            self.require_dense()
        return to_matrix(rows, width, self.symbols)

    @property
    def Wv(self) -> Any:
        """(w0 Wvv Wvh) as a SymPy matrix."""
        return self._matrix(self.rows, len(self.w))

    @property
    def A(self) -> Any:
        """(a0 Ā) as a SymPy matrix."""
        return self._matrix(self.a, self.n + 1)

    @property
    def L(self) -> Any:
        """The linear part as a SymPy matrix."""
        return self._matrix(self.linear, self.n)

    @property
    def W(self) -> Any:
        """The full matrix of the RNN, by equation (3.8). It needs a single tau."""
        return self._matrix(self.lifted_rows(), len(self.w))

    @property
    def tau(self) -> Any:
        """In SymPy: one tau, or a tuple if they differ; None for any other linear part."""
        return display.sympy_tau(self.taus, self.symbols)

    @property
    def x(self) -> Any:
        """The states, as a column of SymPy symbols."""
        return self._matrix(tuple((parameter(name),) for name in self.states), 1)

    def vector_field(self) -> Any:
        """X as a SymPy column in the symbols ``x`` (equation 4.1)."""
        return display.sympy_field(self.L, self.Wv, self.A, self.x, self.g)

    def equations(self) -> list[str]:
        """One equation a state, in the syntax of equation files."""
        return display.equations(self.linear, self.rows, self.arguments, self.g, self.states)

    def latex(self) -> str:
        """The equations in LaTeX, as an ``aligned`` environment."""
        return display.latex_equations(self.linear, self.rows, self.arguments, self.g, self.states)

    def __str__(self) -> str:
        return "\n".join(self.equations())

    def __repr__(self) -> str:
        if self.n * len(self.w) > display.MOST_ENTRIES:
            return f"<{type(self).__name__} with n = {self.n}, r = {self.r}, {self.activation}>"
        leak = display.leak_argument(self.taus, self.linear)
        g = "" if self.g is TANH else f", activation={self.activation!r}"
        Wv, A = display.literal(self.rows), display.literal(self.a)
        return f"Representation({Wv}, {A}, {leak}{g})"

    def summary(self) -> list[str]:
        """``equations``, or for a long model one line with its size."""
        lines = self.equations() if self.n * len(self.w) <= display.MOST_ENTRIES else []
        if lines and max(map(len, lines)) <= display.LONGEST_LINE:
            return lines
        return [f"({self.n:,} equations with {self.r:,} hidden units, too long to print)"]

    def formula(self) -> str:
        """``summary`` in LaTeX."""
        first = self.summary()[0]
        return rf"\text{{{first}}}" if first.startswith("(") else self.latex()

    def _repr_latex_(self) -> str | None:
        return None if self.n * len(self.w) > display.MOST_ENTRIES else f"$${self.latex()}$$"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Representation):
            return NotImplemented
        if (self.n, self.r, self.activation) != (other.n, other.r, other.activation):
            return False
        return same_rows(self.linear + self.w + self.a, other.linear + other.w + other.a)

    def __hash__(self) -> int:
        return self._field_digits

    @cached_property
    def _field_digits(self) -> int:
        """Leading digits of Σ_i X_i(c, ..., c), which all representations of an A-NDS share."""
        return value_hash(lambda: self.field_ball([arb(3) / 8] * self.n, sample(self.parameters)))


def in_one_activation(
    mu: Representation, nu: Representation
) -> tuple[Representation, Representation]:
    """The same two A-NDSs with one activation, where that can be done; otherwise as they are."""
    if mu.g is not nu.g:
        if mu.g.in_tanh and nu.g.in_tanh:
            return mu.with_tanh(), nu.with_tanh()
        if not any(stored_in(mu.w[1:])):
            return mu.replace(activation=nu.activation), nu
        if not any(stored_in(nu.w[1:])):
            return mu, nu.replace(activation=mu.activation)
    return mu, nu


def numbered(letter: str, count: int) -> tuple[str, ...]:
    return tuple(f"{letter}{i}" for i in range(1, count + 1))


def _state_names(states: Any, n: int, taken: Sequence[str]) -> tuple[str, ...]:
    if states is None:
        return tuple(unused_names("x", n, taken))
    if not isinstance(states, list | tuple):
        raise BadInput(f"states must be a list of {n} names")
    names = tuple(checked_name(getattr(name, "name", name)) for name in states)
    if len(names) != n or len(set(names)) != n:
        raise BadInput(f"states must be {n} different names, one for each visible unit")
    if both := sorted(set(names) & set(taken)):
        raise BadInput(f"{both[0]} is both a state and a parameter; rename one of them")
    return names
