"""A Python script that proves a claim with SymPy alone."""

from __future__ import annotations

import ast
import builtins
import keyword
import math
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import replace
from importlib import resources

from gmpy2 import mpq

from ...exact.real import Atom, Real, Scalar
from ...exact.vectors import Matrix
from ...model.activations import Activation
from ...model.representation import Representation
from ...runtime.budget import current
from ...runtime.errors import OutOfTime, Undecided
from .notation import WIDTH, CodeFile

_ACTIVATIONS = ("tanh", "sigmoid", "atan")
_FUNCTIONS = ("tanh", "atan", "exp", "log", "radical", "root")
"""Those for which ``script_tools`` has bounds."""


class Script(CodeFile):
    power, separator = "**", ", "
    needs_bounds = False
    """Whether ``sign`` meets irrational numbers. If not, SymPy's own serves."""

    def fraction(self, x: mpq) -> str:
        return f"Rational({x.numerator}, {x.denominator})"

    def function(self, atom: Atom, argument: str) -> str:
        match atom.kind:
            case "pi":
                return "(4*atan(1))"
            case "radical":
                return (
                    f"sqrt({argument})" if atom.data == 2 else f"radical({argument}, {atom.data})"
                )
            case "root":
                return f"root({', '.join(map(str, (atom.data[0], *reversed(atom.data[1]))))})"
            case "exp" | "log" | "tanh":
                return f"{atom.kind}({argument})"
            case "opaque":
                return f"{self.activation(atom.data)}({argument})"
        raise atom.unexpected("a script")

    def activation(self, g: Activation) -> str:
        if g.function not in _ACTIVATIONS:
            raise Undecided(f"a script has no definition of {g.name}")
        return g.function

    def explain(self, remark: str) -> None:
        self.add("", *(f"# {line}" for line in textwrap.wrap(remark, WIDTH)))

    def cite(self, fact: str) -> None:
        """A fact that the script takes as given, and says so when it succeeds."""
        self.claim = replace(self.claim, rests_on=(*self.claim.rests_on, fact))

    def require(self, fact: str, otherwise: str) -> None:
        self.add(f'require({fact}, "{otherwise}")')

    def matrix(self, name: str, rows: Matrix) -> None:
        self.add(f"{name} = {self.rows(rows)}")

    def takes_signs(self, rows: Iterable[Iterable[Scalar]]) -> None:
        """Announce numbers from which those that get to ``sign`` are made."""
        self.needs_bounds |= any(isinstance(x, Real) for row in rows for x in row)

    def model(self, name: str, mu: Representation) -> str:
        """Write the matrices of a model, and return the first arguments of ``field`` for it."""
        self.explain(f"The model {name}. In Wv and A the bias comes first.")
        for part, rows in (("L", mu.linear), ("Wv", mu.rows), ("A", mu.a)):
            self.matrix(f"{part}_{name}", rows)
        return f"{self.activation(mu.g)}, L_{name}, Wv_{name}, A_{name}"

    def states(self, n: int) -> None:
        self.add(f'x = [Dummy("x") for _ in range({n})]')

    def text(self) -> str:
        """The script, once it has been seen to succeed."""
        declared = [f'{word} = Symbol("{word}")' for word in self.names.values()]
        citing = "".join(f", given {source}" for source in self.claim.rests_on)
        body = "\n".join([*declared, *self.lines, f'print("proved{citing}")']).strip()
        code = f"{_tools(body, self.needs_bounds)}\n\n\n{body}\n"
        code, notes = self.with_names(code, {*_words(code), *keyword.kwlist, *dir(builtins)})
        script = "".join(f"# {line}".strip() + "\n" for line in [*self.heading(), *notes])
        script += f"\n{code}"
        _run(script)
        return script


def _words(code: str) -> set[str]:
    nodes = list(ast.walk(ast.parse(code)))
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return defined | _globals(code)


def _globals(code: str) -> set[str]:
    """The names that code uses, but for the arguments and variables of its functions."""
    found: set[str] = set()
    for statement in ast.parse(code).body:
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        local = {node.arg for node in nodes if isinstance(node, ast.arg)}
        if isinstance(statement, ast.FunctionDef):
            local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
        found |= {node.id for node in names} - local
    return found


def _tools(body: str, needs_bounds: bool) -> str:
    """The imports and the definitions of ``script_tools`` that this code needs."""
    source = resources.files(__package__).joinpath("script_tools.py").read_text("utf-8")
    lines = source.splitlines()
    definitions: dict[str, str] = {}
    homes = {"Symbol": "sympy", "sign": "sympy"}
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom):
            homes |= {alias.name: str(node.module) for alias in node.names}
        elif not isinstance(node, ast.Expr):
            written = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            name = node.name if isinstance(node, ast.FunctionDef) else written.split()[0].strip(":")
            definitions[name] = written
    if not needs_bounds:
        del definitions["sign"]

    def needed(code: str) -> set[str]:
        found, new = set[str](), _globals(code)
        while new:
            found |= new
            new = _globals("\n".join(definitions.get(name, "") for name in new)) - found
        return found

    if "BOUNDS" in (names := needed(body)):
        table = ", ".join(f'"{f}": {f}_bounds' for f in _FUNCTIONS if f in names)
        del definitions["BOUNDS"]
        definitions["BOUNDS"] = f"BOUNDS = {{{table}}}"
        names = needed(body)
    imports = [
        f"from {home} import {', '.join(wanted)}"
        for home in ("mpmath", "sympy")
        if (wanted := sorted(n for n in names - set(definitions) if homes.get(n) == home))
    ]
    kept = [code for name, code in definitions.items() if name in names]
    first = next(k for k, code in enumerate(kept) if code.startswith("def "))
    return "\n\n\n".join(["\n".join([*imports, "", *kept[:first]]).strip(), *kept[first:]])


def _run(script: str) -> None:
    """The checker knows more identities than a script does, so only a run shows that it works."""
    seconds = current().remaining()
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-"],  # -P keeps the files of the current folder out of it
            input=script.encode(),
            capture_output=True,
            timeout=None if math.isinf(seconds) else seconds,
        )
    except subprocess.TimeoutExpired:
        raise OutOfTime("the script did not finish within the time limit") from None
    if run.returncode:
        last = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Undecided(
            "a script has only polynomial arithmetic and bounds of up to 4,096 bits, "
            f"and this claim needs more ({last:.200})"
        )
