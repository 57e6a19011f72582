"""Reads and shows formulas in the letters of a statement that the kernel already has."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import count

from ..logic.claims import Formula
from ..logic.reading import expression
from ..logic.statements import Statement
from ..logic.terms import Apply, Quantified, Sort, Term, Variable, conjuncts, subterms
from ..logic.vocabulary import LETTERS, Symbol
from .meaning import Interpreter, Named, Names
from .phrases import Phrase
from .terms import LETTER_OF

Renaming = dict[Variable, Variable]


class Lettering(Interpreter):
    """``letters`` are the author's for the statement's variables, where they differ."""

    def __init__(
        self, statement: Statement, own: Mapping[str, Symbol], letters: Mapping[Variable, str]
    ) -> None:
        super().__init__(own)
        claims = [*(h.claim for h in statement.hypotheses), *(s.claim for s in statement.proof)]
        parts = [p for c in claims if isinstance(c, Formula) for p in subterms(c.term)]
        found = [p for p in parts if isinstance(p, Variable)]
        found += [v for p in parts if isinstance(p, Quantified) for v in p.variables]
        self.reserved = {variable: letters.get(variable, variable.name) for variable in found}
        """The statement's variables, with their letters. No new variable is one of these."""
        self._constants: dict[str, Term] = {"origin": expression("origin")}
        self._constants |= {p.head: p for p in parts if isinstance(p, Apply) and not p.args}
        """Such as r, where the statement is about all networks with r hidden units."""
        self._sorts = {name: variable.sort for variable, name in self.reserved.items()}

    def fork(self) -> Lettering:
        """One that can read on without changing this one."""
        other = copy(self)
        other.written, other.named = dict(self.written), dict(self.named)
        return other

    def names(self, variables: Iterable[Variable]) -> dict[str, Named]:
        """Puts these variables of the statement at hand, under their letters."""
        self.written |= (known := {v: self.reserved.get(v, v.name) for v in variables})
        self.named |= {variable: Named(variable) for variable in known}
        return {name: Named(variable) for variable, name in known.items()}

    def variable(self, name: str, sort: Sort) -> Variable:
        spare = (Variable(f"{LETTER_OF[sort]}{k}", sort) for k in count(len(self.written) + 1))
        new = next(v for v in spare if v not in self.reserved and v not in self.written)
        self.written[new], self.named[new] = name, Named(new)
        return new

    @property
    def letters(self) -> dict[Variable, str]:
        return self.reserved | super().letters

    def _is_constant(self, name: str) -> bool:
        return name in self._constants or super()._is_constant(name)

    def _name(self, name: str, names: Names) -> Term:
        is_constant = name in self._constants and name not in names
        return self._constants[name] if is_constant else super()._name(name, names)

    def _is_function(self, name: str, values: Sequence[Term], names: Names) -> bool:
        return name != "identity" and super()._is_function(name, values, names)

    def _candidates(self, name: str, parts: Sequence[Phrase]) -> list[Sort]:
        """A letter that the statement or its proof uses keeps its sort, if it can."""
        usual = [self._sorts[name]] if name in self._sorts else []
        later = [LETTERS[stem]] if (stem := name.rstrip("0123456789")) in LETTERS else []
        return list(dict.fromkeys([*usual, *super()._candidates(name, parts), *later]))


def renaming(pattern: Term, term: Term, so_far: Renaming) -> Renaming | None:
    """The letters to change in the pattern so that it says what the term says, if any do."""
    found = dict(so_far)

    def fits(p: Term, t: Term, bound: Renaming) -> bool:
        if p.sort != t.sort:
            return False
        if isinstance(p, Variable) and isinstance(t, Variable):
            if p in bound or t in bound.values():
                return bound.get(p) == t
            return found.setdefault(p, t) == t
        if isinstance(p, Quantified) and isinstance(t, Quantified):
            if (p.head, [v.sort for v in p.variables]) != (t.head, [v.sort for v in t.variables]):
                return False
            outer = {old: new for old, new in bound.items() if new not in t.variables}
            hidden = dict.fromkeys(bound.keys() - outer.keys(), Variable("", p.sort))
            inner = outer | hidden | dict(zip(p.variables, t.variables, strict=True))
            return fits(p.body, t.body, inner)
        if isinstance(p, Apply) and isinstance(t, Apply) and p.head == t.head:
            ps, ts = (conjuncts(p), conjuncts(t)) if p.head == "and" else (p.args, t.args)
            return len(ps) == len(ts) and all(
                fits(a, b, bound) for a, b in zip(ps, ts, strict=True)
            )
        return p == t

    return found if fits(pattern, term, {}) else None


def same(first: Term, second: Term) -> bool:
    """Whether they differ only in their bound letters."""
    found = renaming(first, second, {})
    return found is not None and all(old == new for old, new in found.items())
