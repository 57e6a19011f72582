"""The one type that carries every model outside the family of A-NDSs."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..exact.conditions import Condition
from ..exact.reading import Reader
from ..exact.real import parameters_in
from ..exact.syntax import Node
from ..exact.trees import named, names_of, substituted, tree_of, weighted_sum, written
from ..runtime.errors import BadInput, OutsideFamily
from ..runtime.lazy import cached_property
from ..runtime.turn import exclusive
from . import display
from .functions import latex_of, sympy_of
from .parameters import (
    open_conditions,
    parameter_values,
    refuse_parameters,
    require_assumptions,
    unused_names,
)
from .representation import Representation

TIME = "t"

_MOST_LINES = 40
"""A system with more equations and definitions than this is summarised, not displayed."""


@dataclass(frozen=True, eq=False, repr=False)
class SmoothSystem:
    """Equations x' = X(x, t) with any smooth right sides, and perhaps readouts of the state.

    ``load``, ``loads`` and the readers of trained networks return one where the model is no A-NDS.
    The numerical questions take it, and the exact algebra refuses it.

    >>> from ands_symbolic import loads
    >>> pendulum = loads("x' = v; v' = -sin(x) - b*v + cos(t); readout height = -cos(x)")
    >>> pendulum.states, pendulum.parameters, list(pendulum.readouts), pendulum.uses_time
    (('x', 'v'), ('b',), ['height'], True)
    >>> print(pendulum.subs({"b": 0.5}))
    x' = v
    v' = -sin(x) - 1/2*v + cos(t)
    readout height = -cos(x)

    ``==`` compares the equations as they are written.
    """

    states: tuple[str, ...]
    sides: tuple[Node, ...]
    """Each state's derivative. Its names are states, definitions, parameters and the time."""
    definitions: Mapping[str, Node]
    """Each uses only definitions that stand before it."""
    readouts: Mapping[str, Node]
    assumptions: tuple[Condition, ...]
    uses_time: bool
    """Whether ``t`` stands for the time. Otherwise it is a name like any other."""
    outside: str
    """Why this is no A-NDS."""

    @classmethod
    def of(
        cls,
        states: Sequence[str],
        sides: Iterable[Node],
        definitions: Mapping[str, Node],
        *,
        outside: str,
        readouts: Mapping[str, Node] | None = None,
        assumptions: Iterable[Condition] = (),
        uses_time: bool = False,
    ) -> SmoothSystem:
        """From trees, which are not checked again. The definitions may come in any order."""
        sides, readouts = tuple(sides), dict(readouts or {})
        kept = _in_order(definitions, names_of(*sides, *readouts.values()))
        return cls(tuple(states), sides, kept, readouts, tuple(assumptions), uses_time, outside)

    @classmethod
    def of_network(cls, mu: Representation, outside: str, taken: Iterable[str]) -> SmoothSystem:
        """The same field, with a definition for each hidden unit, under a name not ``taken``."""
        x, taken = list(map(named, mu.states)), {*taken, *mu.states, *mu.parameters}
        arguments = (weighted_sum([*zip(a[1:], x, strict=True), (a[0], None)]) for a in mu.a)
        units = [Node(mu.g.function, (u,)) for u in (*x, *arguments)]
        names = unused_names("h", mu.r, taken)
        terms = [*x, *units[: mu.n], *map(named, names), None]
        sides = (
            weighted_sum(zip((*leak, *row[1:], row[0]), terms, strict=True))
            for leak, row in zip(mu.linear, mu.rows, strict=True)
        )
        definitions = dict(zip(names, units[mu.n :], strict=True))
        return cls(mu.states, tuple(sides), definitions, {}, mu.assumptions, False, outside)

    @property
    def n(self) -> int:
        return len(self.states)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names without a value. Each can be fixed, or be given as an input."""
        used = names_of(*self.sides, *self.definitions.values(), *self.readouts.values())
        used |= parameters_in(c.value for c in self.assumptions)
        return tuple(sorted(used - self._given))

    @cached_property
    def depends_on_time(self) -> bool:
        """Whether the field does, and not only a readout."""
        needed = _in_order(self.definitions, names_of(*self.sides))
        return self.uses_time and TIME in names_of(*self.sides, *needed.values())

    @property
    def _given(self) -> set[str]:
        return {*self.states, *self.definitions, *self.readouts, *[TIME] * self.uses_time}

    def subs(self, values: Mapping[Any, Any]) -> SmoothSystem:
        """Fix parameters, all at once. Values that break an assumption are refused."""
        reader = Reader(declared=self.parameters)
        given = parameter_values(reader, values, self.parameters)
        self._refuse_given(parameters_in(given.values()), "a value")
        require_assumptions(self.assumptions, given, reader.domain)
        trees = {name: tree_of(x) for name, x in given.items()}
        return replace(
            self,
            sides=tuple(substituted(side, trees) for side in self.sides),
            definitions={name: substituted(x, trees) for name, x in self.definitions.items()},
            readouts={name: substituted(x, trees) for name, x in self.readouts.items()},
            assumptions=open_conditions(reader.domain),
        )

    def assuming(self, assume: Any) -> SmoothSystem:
        """This model with further conditions on its parameters, such as ``"a > 0"``."""
        reader = Reader(declared=self.parameters)
        added = open_conditions([*reader.conditions(assume), *reader.domain])
        self._refuse_given(parameters_in(c.value for c in added), "an assumption")
        return replace(self, assumptions=tuple(dict.fromkeys(self.assumptions + added)))

    def _refuse_given(self, names: Iterable[str], place: str) -> None:
        if both := sorted({*self._given, *{TIME} - set(self.parameters)}.intersection(names)):
            raise BadInput(
                f"{place} has {both[0]}, which is no parameter; what varies is an input, "
                "so give it with --input, or in Python with inputs="
            )

    def reordered(self, states: Sequence[str]) -> SmoothSystem:
        """The same system, with its states in this order."""
        sides = dict(zip(self.states, self.sides, strict=True))
        return replace(self, states=tuple(states), sides=tuple(sides[x] for x in states))

    def require_numbers(self, purpose: str) -> None:
        refuse_parameters(self.parameters, purpose)

    def refusal(self) -> OutsideFamily:
        """What a question about A-NDSs raises."""
        return OutsideFamily(
            f"{self.outside}. This question needs an A-NDS; any smooth system can go to flow, "
            "reach, equilibria, cycle, crossing, plot, equiv --box and approximate"
        )

    def _statements(self) -> list[tuple[str, Node]]:
        return [
            *self.definitions.items(),
            *((f"{x}'", side) for x, side in zip(self.states, self.sides, strict=True)),
            *((f"readout {name}", tree) for name, tree in self.readouts.items()),
        ]

    @cached_property
    def _lines(self) -> tuple[str, ...]:
        return tuple(f"{left} = {written(right)}" for left, right in self._statements())

    def equations(self) -> list[str]:
        """The definitions, equations and readouts, in the syntax of equation files."""
        return list(self._lines)

    def summary(self) -> list[str]:
        """``equations``, or for a long model one line with its size."""
        if self._is_short:
            return self.equations()
        return [f"({self.n:,} equations, {len(self.definitions):,} definitions; too long to print)"]

    @property
    def _is_short(self) -> bool:
        is_few = len(self._statements()) <= _MOST_LINES
        return is_few and max(map(len, self._lines)) <= display.LONGEST_LINE

    def latex(self) -> str:
        """The equations in LaTeX, as an ``aligned`` environment."""
        lines = []
        for left, right in self._statements():
            name = latex_of(named(left.removeprefix("readout ").removesuffix("'")))
            name = rf"\frac{{d{name}}}{{dt}}" if left.endswith("'") else name
            lines.append(f"{name} &= {latex_of(right)}")
        return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"

    @property
    def x(self) -> Any:
        """The states, as a column of SymPy symbols."""
        import sympy

        from ..exact.symbolic import symbol

        return sympy.ImmutableMatrix(list(map(symbol, self.states)))

    @exclusive()
    def vector_field(self) -> Any:
        """X as a SymPy column in the symbols ``x``, with the definitions written out."""
        import sympy

        from ..exact.symbolic import symbol

        names = {name: symbol(name) for name in (*self.states, *self.parameters, TIME)}
        for name, tree in self.definitions.items():
            names[name] = sympy_of(tree, names)
        return sympy.ImmutableMatrix([sympy_of(side, names) for side in self.sides])

    def __str__(self) -> str:
        return "\n".join(self._lines)

    def __repr__(self) -> str:
        return f"<SmoothSystem {'; '.join(self.summary())}>"

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex()}$$" if self._is_short else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SmoothSystem):
            return NotImplemented
        return (self._lines, self.uses_time) == (other._lines, other.uses_time)

    def __hash__(self) -> int:
        return hash(self._lines)


def _in_order(definitions: Mapping[str, Node], needed: set[str]) -> dict[str, Node]:
    """Those that are needed, by their depth, and otherwise in the order in which they came."""
    uses = {name: names_of(tree) & definitions.keys() for name, tree in definitions.items()}
    ordered, depths = list(graphlib.TopologicalSorter(uses).static_order()), dict[str, int]()
    for name in ordered:
        depths[name] = 1 + max((depths[used] for used in uses[name]), default=0)
    for name in reversed(ordered):
        if name in needed:
            needed |= uses[name]
    kept = sorted((name for name in definitions if name in needed), key=depths.__getitem__)
    return {name: definitions[name] for name in kept}
