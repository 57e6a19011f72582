"""Sussmann's lemma (Lemma 4.3) for given affine functions."""

from __future__ import annotations

import dataclasses
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb, arb_mat
from gmpy2 import mpq

from ..exact.balls import ball_sign, enclose, precision, rising
from ..exact.codes import Code, codes
from ..exact.functions import derivative, substitute
from ..exact.limits import FINE_BITS, MAX_DETERMINANT_BITS
from ..exact.reading import Reader, listed
from ..exact.real import ONE, ZERO, Real, Scalar, dot, parameter
from ..exact.spelling import doubts
from ..exact.tokens import checked_name
from ..exact.vectors import Matrix, Vector
from ..exact.writing import combination, text
from ..model.activations import ACTIVATIONS, Activation, activation_named
from ..model.display import affine
from ..model.parameters import open_conditions, parameter_values
from ..model.result import InSymPy, Json, shortened
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, Undecided
from .answers import Answer, fails_on, settle
from .difference import point_where
from .operations import sign_class
from .parameters.cases import Case
from .parameters.records import assumed_cases
from .parameters.space import DEFAULT_TIMEOUT, Space, parameters_in_rows

MOST_EVALUATED = 64
"""Up to this many functions, independence is proved by evaluation, without the lemma."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Independence(Answer):
    """Whether 1 and g of some affine functions are linearly independent."""

    _rows: Matrix
    """The functions f_1, ..., f_d, each as its constant and then its slopes."""
    variables: tuple[str, ...]
    activation: str
    _relation: Vector | None = None
    """(c_0, ..., c_d), not all 0, with c_0 + Σ c_k g(f_k) = 0."""
    _points: Matrix | None = None
    """d + 1 points at which the matrix of values is nonsingular."""

    rows = InSymPy()
    relation = InSymPy()
    points = InSymPy()

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(parameters_in_rows([*self._rows, [c.value for c in self.assumptions]])))

    def details(self) -> Json:
        return {
            "variables": list(self.variables),
            "relation": self._relation and list(map(text, self._relation)),
            "points": self._points and [list(map(text, point)) for point in self._points],
        }

    def lines(self) -> list[str]:
        lines = []
        if self._relation:
            g, (constant, *weights) = ACTIVATIONS[self.activation].function, self._relation
            terms = zip(weights, self._rows, strict=True)
            units = [(c, f"{g}({affine(row, self.variables)})") for c, row in terms if c]
            lines.append(f"  {combination([*units, (constant, '')])} = 0")
        if self._points:
            lines.append(f"  Their values at {len(self._points)} points form a nonsingular matrix.")
        return [*lines, f"Variables: {', '.join(shortened(list(self.variables))) or 'none'}."]

    def evidence(self) -> tuple[str, Json]:
        by_cases = self.status == "proved" and parameters_in_rows(self._rows)
        return "independent", {
            "functions": [list(map(text, row)) for row in self._rows],
            "activation": self.activation,
            "assume": list(map(str, self.assumptions)),
            **self.details(),
            **(assumed_cases(self.assumptions) if by_cases else {}),
        }


@long_call
def independent(
    functions: Sequence[Any],
    *,
    variables: Sequence[str] | str | None = None,
    activation: str = "tanh",
    values: Mapping[Any, Any] | None = None,
    assume: Any = (),
    timeout: float | None = DEFAULT_TIMEOUT,
    progress: Progress | None = None,
) -> Independence:
    """Whether 1 and g of these affine functions are linearly independent.

    A function is text, a SymPy expression, or a row (constant, slopes...). The variables are x, y,
    z and their numbered forms, or every name if there is none of those; the other names are
    parameters, some of which ``values`` may fix.

    >>> independent(["2x + 1", "x - y", "-1 - 2x"])
    refuted: the functions satisfy a linear relation.
      tanh(2*x + 1) + tanh(-2*x - 1) = 0
    Variables: x, y.
    """
    reader, budget = Reader(), Budget(timeout, progress)
    rows, names = _read(reader, functions, variables)
    given = parameter_values(reader, values or {}, sorted(parameters_in_rows(rows)))
    rows = tuple(tuple(substitute(x, given, reader.domain) for x in row) for row in rows)
    assumptions = open_conditions(
        dataclasses.replace(c, value=substitute(c.value, given))
        for c in [*reader.conditions(assume), *reader.domain]
    )
    free = parameters_in_rows([*rows, [c.value for c in assumptions]])
    declared = names if variables else ()
    for fault in doubts(
        sorted({*free, *names} & reader.typed), {*declared, *reader.symbols}
    ).values():
        raise BadInput(f"{fault}, or rename it")
    if bound := sorted(free & set(names)):
        raise BadInput(f"{bound[0]} is a variable, so no condition or divisor may hold it")
    g = activation_named(activation)
    proved = Independence(
        status="proved",
        reason=f"1 and {g.function} of the functions are linearly independent.",
        _rows=rows,
        variables=names,
        activation=g.name,
        rests_on=(g.independence,),
    )
    try:
        with budget.enforced():
            if not free:
                return _decide(proved, rows)
            space = Space(free, assumptions, budget)
            lacking = g.lacks_independence("a proof for all values")
            return settle(
                space,
                lambda case: fails_on(space, case, _dependent(rows, case, space)),
                lambda values: _decide(proved, Case(frozenset(values.items())).matrix(rows)),
                _unknown(proved, lacking) if lacking else proved,
                lacking,
            )
    except Undecided as error:
        return _unknown(proved, str(error))


def _unknown(answer: Independence, why: str) -> Independence:
    return dataclasses.replace(answer, status="unknown", reason=f"{why}.", rests_on=())


def _read(reader: Reader, functions: Any, variables: Any) -> tuple[Matrix, tuple[str, ...]]:
    items = listed(functions, "the functions", "a list")
    if isinstance(variables, str):
        variables = variables.replace(",", " ").split()
    names = variables and tuple(dict.fromkeys(checked_name(str(name)) for name in variables))
    if items and all(hasattr(f, "__len__") and not isinstance(f, str) for f in items):
        rows = reader.matrix(functions, "the functions")
        names = names or tuple(f"x{j}" for j in range(1, len(rows[0])))
        if len(rows[0]) != len(names) + 1:
            raise BadInput(f"each row must be a constant and then {len(names)} slopes")
        return rows, names
    formulas = [reader.scalar(f, f"function {k}") for k, f in enumerate(items, 1)]
    if not names:
        found = sorted(parameters_in_rows([formulas]), key=lambda name: (len(name), name))
        names = tuple([name for name in found if re.fullmatch(r"[xyz]_?\d*", name)] or found)
    return tuple(_row(f, k, names) for k, f in enumerate(formulas, 1)), names


def _row(f: Scalar, k: int, names: tuple[str, ...]) -> Vector:
    slopes = tuple(derivative(f, name) for name in names)
    constant = f - dot(slopes, map(parameter, names))
    if not parameters_in_rows([slopes, [constant]]).isdisjoint(names):
        raise BadInput(
            f"function {k} is not affine in {', '.join(names):.100}; if some of these are "
            "parameters, name the variables with --variables (in Python, variables=)"
        )
    return (constant, *slopes)


def _decide(proved: Independence, rows: Matrix) -> Independence:
    g = ACTIVATIONS[proved.activation]
    first: dict[Code, int] = {}
    for k, code in enumerate(codes(rows), 1):
        key, side = sign_class(code)
        other = first.setdefault(key, side * k)
        if not any(code[1:]):
            weights = {k: ONE, 0: -g.exact(rows[k - 1][0])}
        elif other * side < 0:
            weights = {abs(other): ONE, k: ONE, 0: -mpq(g.require_reflection())}
        elif abs(other) != k:
            weights = {abs(other): ONE, k: -ONE}
        else:
            continue
        return dataclasses.replace(
            proved,
            status="refuted",
            reason="the functions satisfy a linear relation.",
            _relation=tuple(weights.get(j, ZERO) for j in range(len(rows) + 1)),
            rests_on=(),
        )
    if points := _separating_points(rows, len(proved.variables), g):
        return dataclasses.replace(proved, _points=points, rests_on=())
    if lacking := g.lacks_independence("no points were found that show independence; a proof"):
        return _unknown(proved, lacking)
    why = "none is constant and no two agree up to sign, so this follows from the lemma"
    return dataclasses.replace(proved, reason=f"{proved.reason[:-1]}: {why}.")


def _separating_points(rows: Matrix, n: int, g: Activation) -> Matrix | None:
    """One point where each function is far from saturated, and one more.

    The numbers drawn only keep the points short and off special lines; the determinant decides.
    """
    if len(rows) > MOST_EVALUATED:
        return None
    rng = random.Random(0)
    starts = [
        tuple(mpq(rng.randint(-999, 999), 512) for _ in range(n)) for _ in range(len(rows) + 1)
    ]
    points = [starts.pop()]
    for row, start in zip(rows, starts, strict=True):
        near: Sequence[Any] = point_where(row, mpq(rng.randint(-99, 99), 64), start) or start
        scale = max(x.denominator for x in near)
        points.append(tuple(x + mpq(rng.randint(0, 9999), 16384 * scale) for x in near))
    arguments = [[dot(row, (ONE, *point)) for row in rows] for point in points]
    for bits in rising(MAX_DETERMINANT_BITS, FINE_BITS):
        with precision(bits):
            values = [[arb(1), *(g.ball(enclose(u)) for u in us)] for us in arguments]
            if ball_sign(arb_mat(values).det()):
                return tuple(points)
    return None


def _dependent(rows: Matrix, case: Case, space: Space) -> Iterator[Case]:
    """Where some function is constant, or two agree up to sign."""
    rows = case.matrix(rows)
    moving = [k for k, row in enumerate(rows) if Real in map(type, row)]
    still = [row for row in rows if Real not in map(type, row)]
    if len({sign_class(row)[0] for row in still if any(row[1:])}) < len(still):
        yield case
        return
    for place, k in enumerate(moving):
        space.budget.check()
        yield from case.where_zero(rows[k][1:])
        for other in still + [rows[j] for j in moving[:place]]:
            for rho in (1, -1):
                yield from case.where_zero(x - rho * y for x, y in zip(rows[k], other, strict=True))
