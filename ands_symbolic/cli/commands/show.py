"""``ands show``: a model's equations, its matrices, and how it was read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import typer
from gmpy2 import mpfr

from ...exact.real import Real, Scalar
from ...exact.vectors import Matrix
from ...exact.writing import brief, text
from ...formats.matrices import AnyModel, Model, is_long_and_sparse, to_json
from ...model.display import LONGEST_LINE
from ...model.fingerprint import fingerprint
from ...model.pair import Pair
from ...model.representation import Representation
from ...model.result import Json, Result, shortened
from ...model.system import SmoothSystem
from ..models import load_system, save_model
from ..options import AsJson, Assume, ModelFile, Output, Set
from ..printing import finish

_MOST_WEIGHTS = 400
_MOST_ROWS, _MOST_COLUMNS = 12, 10
_MOST_FORMULA, _MOST_NUMBER = 16, 11


def show(
    model: ModelFile,
    latex: Annotated[bool, typer.Option("--latex", help="Print the equations in LaTeX.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Print every entry, exactly.")] = False,
    values: Set = None,
    assume: Assume = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Print a model as equations and matrices, and how it was read.

    A name without an equation or a value is a parameter. `ands check` names a long model by the
    fingerprint shown here. With -o, this converts between formats.

    Example:
      ands show examples/beer_oscillator.ands
    """
    found = load_system(model, values, assume)
    save_model(found, output)
    if isinstance(found, SmoothSystem):
        finish(SystemDescription(found, full, latex), as_json)
    finish(Description(found, full, latex), as_json)


@dataclass(frozen=True, repr=False)
class SystemDescription(Result):
    model: SmoothSystem
    full: bool
    in_latex: bool

    def details(self) -> Json:
        own = {"readouts": list(self.model.readouts), "uses_time": self.model.uses_time}
        return _details(self.model) | own | ({"latex": self.latex()} if self.in_latex else {})

    def latex(self) -> str:
        return self.model.latex()

    def headline(self) -> str:
        if self.in_latex:
            return self.latex()
        model = self.model
        timed = ", and t as the time" * model.uses_time
        reading = [
            f"A smooth system with n = {model.n:,}{timed}.",
            f"It is no A-NDS: {model.outside}.",
            *_names(model, self.full),
        ]
        return "\n".join([*reading, "", *(model.equations() if self.full else model.summary())])


@dataclass(frozen=True, repr=False)
class Description(Result):
    model: Model
    full: bool
    """Whether to print everything, however long."""
    in_latex: bool

    @property
    def _network(self) -> Representation:
        return self.model.network if isinstance(self.model, Pair) else self.model

    def details(self) -> Json:
        latex = {"latex": self.latex()} if self.in_latex else {}
        return {"n": self.model.n, "r": self.model.r} | _details(self.model) | latex

    def headline(self) -> str:
        if self.in_latex:
            return self.latex()
        parts = [self._reading(), self._equations(), *self._matrices()]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def latex(self) -> str:
        from ...exact.symbolic import latex_matrix

        if not isinstance(self.model, Pair):
            return self.model.latex()
        return f"{self._network.latex()}\n\\qquad h(x) = {latex_matrix(zip(self.model.h))}"

    def _reading(self) -> list[str]:
        model, taus = self.model, self._network.taus
        kind = "A pair (W, h)" if isinstance(model, Pair) else "An A-NDS"
        if taus is None:
            leak = "the linear part L below"
        else:
            each = ["inf" if tau is None else brief(tau) for tau in taus]
            leak = f"τ = {each[0]}" if len(set(each)) == 1 else f"τ = ({_listed(each, self.full)})"
        return [
            f"{kind} with n = {model.n:,}, r = {model.r:,}, g = {model.activation} and "
            f"{'no leak' if leak == 'τ = inf' else leak}.",
            *_names(model, self.full),
        ]

    def _equations(self) -> list[str]:
        if self.full or self._network.n * len(self._network.w) <= _MOST_WEIGHTS:
            lines = str(self.model).split("\n")
            if self.full or max(map(len, lines)) <= LONGEST_LINE:
                return lines
        return ["The equations are too long to print; --full prints everything."]

    def _matrices(self) -> list[list[str]]:
        model, network = self.model, self._network
        name = "W" if isinstance(model, Pair) else "Wv"
        tables = [self._table(f"{name} (bias first)", network.rows)]
        if model.a:
            tables.append(self._table("A (bias first)", model.a))
        if network.taus is None:
            tables.append(self._table("L", network.linear))
        return tables

    def _table(self, title: str, rows: Matrix) -> list[str]:
        height, width = len(rows), len(rows[0])
        if not self.full or is_long_and_sparse(rows):  # then the equations say it all
            rows = tuple(row[:_MOST_COLUMNS] for row in rows[:_MOST_ROWS])
        cells = [list(map(self._entry, row)) + ["..."] * (len(row) < width) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  " + "  ".join(map(str.rjust, row, widths)) for row in cells]
        return [f"{title}, {height:,} × {width:,}:", *lines] + ["  ..."] * (len(rows) < height)

    def _entry(self, x: Scalar) -> str:
        written = text(x)
        if self.full or len(written) <= (_MOST_FORMULA if isinstance(x, Real) else _MOST_NUMBER):
            return written
        return brief(x, 44) if isinstance(x, Real) else f"≈{mpfr(x):.6g}"


def _details(model: AnyModel) -> Json:
    return {
        "n": model.n,
        "states": list(model.states),
        "parameters": list(model.parameters),
        "assumptions": list(map(str, model.assumptions)),
        "fingerprint": fingerprint(model),
        "model": to_json(model),
    }


def _names(model: AnyModel, full: bool) -> list[str]:
    assumed = list(map(str, model.assumptions))
    return [
        f"States: {_listed(list(model.states), full)}",
        f"Parameters: {_listed(list(model.parameters), full) or 'none'}",
        *[f"Assuming: {_listed(assumed, full)}"] * bool(assumed),
        f"Fingerprint: {fingerprint(model)}",
    ]


def _listed(items: list[str], full: bool) -> str:
    return ", ".join(items if full else shortened(items))
