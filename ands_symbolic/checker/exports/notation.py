"""Scalars and users' names in the source code of another language."""

from __future__ import annotations

import math
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable

from gmpy2 import mpq

from ...exact.real import UNIT, Atom, Polynomial, Real, Scalar, all_atoms
from ...exact.spelling import spelled_out
from ...exact.vectors import Matrix
from ...runtime.budget import spend
from ...runtime.errors import TooLarge
from ..claim import Claim

MARK = "Written by ands check --export."
"""In the first line of every export."""
_MOST_ENTRIES = 20_000
"""Of one matrix. SymPy and Rocq need minutes for more, and nobody would read the file."""
WIDTH = 96
_PLACEHOLDER = re.compile(r"_name(\d+)_")


def check_size(rows: Matrix) -> None:
    if sum(map(len, rows)) > _MOST_ENTRIES:
        raise TooLarge(f"an export holds matrices of at most {_MOST_ENTRIES:,} entries")


class CodeFile(ABC):
    """A file of code that is being written.

    A user's name stands in it as a placeholder until ``with_names``, which alone knows what the
    rest of the file has taken.
    """

    power: str
    separator: str

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.lines: list[str] = []
        self.names: dict[str, str] = {}
        self.atoms: dict[Atom, str] = {}
        """Those written so far, each after the ones in its argument."""
        self._degrees: dict[Scalar, int] = {}

    @abstractmethod
    def fraction(self, x: mpq) -> str:
        """A positive rational that is not whole."""

    @abstractmethod
    def function(self, atom: Atom, argument: str) -> str:
        """An atom that is no parameter, in a form that needs no brackets."""

    @abstractmethod
    def text(self) -> str:
        """The finished file."""

    def add(self, *lines: str) -> None:
        self.lines += lines

    def multiplies(self, *matrices: Matrix) -> None:
        """Write the radicals of one number as powers of one radical, as their products need.

        With s = 2^(1/6), that 2^(1/2)·2^(1/3) = 2^(5/6) is the polynomial identity s³·s² = s⁵.
        """
        for atom in {a for rows in matrices for row in rows for x in row for a in all_atoms(x)}:
            if atom.kind == "radical":
                self._degrees[atom.arg] = math.lcm(self._degrees.get(atom.arg, 1), atom.data)

    def name(self, name: str) -> str:
        return self.names.setdefault(name, f"_name{len(self.names)}_")

    def scalar(self, x: Scalar) -> str:
        if not isinstance(x, Real):
            return self._polynomial({(): x}) if x else "0"
        top = self._polynomial(x.num)
        if x.den == UNIT:
            return top
        sides = (top, self._polynomial(x.den))
        return "/".join(s if re.fullmatch(r"-?\w+", s) else f"({s})" for s in sides)

    def listed(self, items: Iterable[str]) -> str:
        return f"[{self.separator.join(items)}]"

    def vector(self, xs: Iterable[Scalar]) -> str:
        return self.listed(map(self.scalar, xs))

    def rows(self, rows: Matrix) -> str:
        """A matrix on one line if that is short, and otherwise with a line for each row."""
        check_size(rows)
        written = list(map(self.vector, rows))
        if len(line := self.listed(written)) <= WIDTH:
            return line
        return "[\n    " + f"{self.separator.strip()}\n    ".join(written) + "\n]"

    def heading(self) -> list[str]:
        """The lines of the opening comment."""
        return [MARK, "", *textwrap.wrap(f"Claim: {self.claim.statement}", WIDTH)]

    def with_names(self, code: str, taken: Collection[str]) -> tuple[str, list[str]]:
        """The code with an ASCII identifier for each name, and notes on those that changed."""
        chosen: list[str] = []
        used, notes = set(taken), []
        for name in self.names:
            word = name if name.isascii() else spelled_out(name)
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", word):
                word = f"p{len(chosen) + 1}"
            while word in used or (word != name and word in self.names):
                word += "_"
            used.add(word)
            chosen.append(word)
            notes += [f"The name {name} is written {word}."] * (word != name)
        return _PLACEHOLDER.sub(lambda found: chosen[int(found[1])], code), notes

    def atom(self, atom: Atom) -> str:
        if atom not in self.atoms:
            is_name = atom.kind == "parameter"
            written = (
                self.name(atom.data) if is_name else self.function(atom, self.scalar(atom.arg))
            )
            self.atoms[atom] = written
        return self.atoms[atom]

    def _power(self, atom: Atom, exponent: int) -> str:
        if atom.kind == "radical" and (degree := self._degrees.get(atom.arg, 1)) % atom.data == 0:
            atom, exponent = Atom("radical", atom.arg, degree), exponent * degree // atom.data
        return self.atom(atom) + f"{self.power}{exponent}" * (exponent > 1)

    def _polynomial(self, p: Polynomial) -> str:
        spend()
        pieces = []
        for monomial, c in sorted(p.items(), reverse=True):
            factors = [self._power(atom, exponent) for atom, exponent in monomial]
            if abs(c) != 1 or not factors:
                factors.insert(0, str(abs(c)) if c.denominator == 1 else self.fraction(abs(c)))
            pieces.append(("- " if c < 0 else "+ ") + "*".join(factors))
        return re.sub(r"^- ", "-", " ".join(pieces).removeprefix("+ "))
