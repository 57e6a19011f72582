"""Statements and their proofs, as data. Nothing here has a status: the kernel computes those."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeAlias

from ..model.result import Json
from .claims import Claim, Formula
from .terms import Malformed, Term, Variable


@dataclass(frozen=True)
class Algebra:
    """An identity between block matrices or numbers, decided by a normal form."""

    label: ClassVar[str] = "algebra"


@dataclass(frozen=True)
class Deduction:
    """A logical consequence of what the step uses, decided by z3."""

    closes: tuple[str, ...] = ()
    """The suppositions that end here. What was shown under them enters as an implication."""
    label: ClassVar[str] = "deduction"


@dataclass(frozen=True)
class Choice:
    """Names a new object that has the claimed property. z3 shows that one exists."""

    names: str
    label: ClassVar[str] = "choice"

    @classmethod
    def of(cls, variables: Iterable[Variable]) -> Choice:
        return cls(", ".join(variable.name for variable in variables))


@dataclass(frozen=True)
class Supposition:
    """Opens a case, or an argument by contradiction. A later ``Deduction`` must close it."""

    label: ClassVar[str] = "supposition"


@dataclass(frozen=True)
class Computation:
    """For an ``Instance``, which the exact engine decides, and for ``AllOf``."""

    label: ClassVar[str] = "exact computation"


@dataclass(frozen=True)
class Cited:
    """Taken from the literature."""

    source: str
    label: ClassVar[str] = "citation"


@dataclass(frozen=True)
class Argued:
    """Supported by the step's prose alone."""

    label: ClassVar[str] = "argument in prose"


Justification: TypeAlias = Algebra | Deduction | Choice | Supposition | Computation | Cited | Argued


@dataclass(frozen=True)
class WrongAnswer:
    answer: str
    why: str


@dataclass(frozen=True, kw_only=True)
class Question:
    """Work for a student. The tutor judges it according to its ``kind``."""

    prompt: str
    kind: str
    answer: str
    equivalent: str
    """The model answer in another form, which must pass too."""
    hints: tuple[str, ...] = ()
    wrong: tuple[WrongAnswer, ...] = ()
    given: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Whatever else its kind needs, such as a network."""


@dataclass(frozen=True)
class Step:
    """One claim, and why it holds.

    ``uses`` names hypotheses and earlier steps, facts of the theory, other statements
    (``"prop-4.4"``) or one of their conclusions (``"prop-4.1/involution"``). Values for some of a
    premise's variables may follow in brackets: ``"prop-4.4[mu=nu, nu=mu]"``. An earlier step in
    which no sort depends on r may be used at another r: ``"step[r=size(S)]"``.
    """

    name: str
    claim: Claim
    by: Justification
    why: str
    uses: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()

    @property
    def term(self) -> Term:
        if not isinstance(self.claim, Formula):
            raise Malformed(
                f"{self.name} is not a formula, so no algebra or deduction can involve it"
            )
        return self.claim.term

    @property
    def closes(self) -> tuple[str, ...]:
        """The suppositions that end here."""
        return self.by.closes if isinstance(self.by, Deduction) else ()

    @property
    def names_used(self) -> tuple[str, ...]:
        """``uses`` without the values in brackets, and each name once."""
        return tuple(dict.fromkeys(use.partition("[")[0] for use in self.uses))


@dataclass(frozen=True)
class Hypothesis:
    name: str
    claim: Formula


@dataclass(frozen=True, kw_only=True)
class Statement:
    """For all values of ``fixed`` that meet the hypotheses, each conclusion holds.

    A conclusion is a step too, so the link from the steps to it is checked like any other.
    """

    id: str
    title: str
    """A few words, at most 34 characters, for tables."""
    says: str
    """The statement in words."""
    section: str
    order: int = 0
    """Its place within the section."""
    repairs: str = ""
    """For an erratum, the id of the statement that it follows."""
    fixed: str = ""
    """The variables that the statement is about, with commas between."""
    hypotheses: tuple[Hypothesis, ...] = ()
    induction: str = ""
    """An integer. Steps may use ``"induction"``: the statement for its smaller values >= 0."""
    steps: tuple[Step, ...] = ()
    conclusions: tuple[Step, ...]
    notes: tuple[str, ...] = ()
    """Where the formal statement or the proof departs from the thesis."""

    @property
    def kind(self) -> str:
        """``Lemma``, ``Proposition``, ... for what the thesis numbers, else ``Support``."""
        return KINDS.get(self.id.partition("-")[0], "Support")

    @property
    def name(self) -> str:
        """``Proposition 4.4``; the id, for a statement that has no number."""
        prefix, _, number = self.id.partition("-")
        return f"{KINDS[prefix]} {number}" if prefix in KINDS else self.id

    @property
    def proof(self) -> tuple[Step, ...]:
        return self.steps + self.conclusions

    @property
    def formulas(self) -> list[Term]:
        """Those of its hypotheses and conclusions that are well-formed formulas."""
        found = []
        for claim in (*(h.claim for h in self.hypotheses), *(c.claim for c in self.conclusions)):
            with suppress(Malformed):
                found += [claim.term] if isinstance(claim, Formula) else []
        return found


RESULTS = {"lemma": "Lemma", "prop": "Proposition", "cor": "Corollary", "theorem": "Theorem"}
KINDS = RESULTS | {"operation": "Operation", "example": "Example", "erratum": "Erratum"}
PREFIXES = {word.lower(): prefix for prefix, word in KINDS.items()} | {
    "thm": "theorem", "lem": "lemma", "ex": "example", "op": "operation", "e": "erratum",
}  # fmt: skip
"""How an id begins, for each word that people write before its number."""


@dataclass(frozen=True)
class Fact:
    """A formula that proofs may use without proof."""

    name: str
    kind: Literal["definition", "assumption", "background", "citation"]
    """The kernel checks a definition. One that fails the check becomes an assumption."""
    claim: Formula
    says: str
    """The fact in words. A citation's begins with its source, up to the colon."""
    explains: str = ""
    """A symbol whose meaning a reader can take from ``says``."""
    objection: str = ""
    """For an assumption, why it is no definition."""

    def to_json(self) -> Json:
        shown = {"name": self.name, "kind": self.kind, "claim": self.claim.text()}
        return shown | {"says": self.says, "objection": self.objection}


@dataclass(frozen=True)
class Library:
    """Facts by name, and statements by id in the order of the thesis."""

    facts: Mapping[str, Fact]
    statements: Mapping[str, Statement]
