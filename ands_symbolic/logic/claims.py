"""What a step can claim. Text and LaTeX are generated from the object that is checked."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

from ..model.result import latex_text
from ..runtime.lazy import cached_property
from . import display
from .reading import formula
from .status import Ruling
from .terms import Term


@dataclass(frozen=True)
class Formula:
    """A formula of the kernel's language, for all sizes n and r.

    >>> Formula("forall(k in units(mu), w(mu, k) != 0)").text()
    '∀k ∈ {1..r(μ)}: w_{n+k}(μ) ≠ 0'
    """

    source: str

    @cached_property
    def term(self) -> Term:
        return formula(self.source)

    def text(self) -> str:
        return display.text(self.term)

    def latex(self) -> str:
        return display.latex(self.term)


@dataclass(frozen=True)
class Prose:
    """A sentence. It can be argued or cited, and is never a premise of a checked step."""

    sentence: str

    def text(self) -> str:
        return self.sentence

    def latex(self) -> str:
        return latex_text(self.sentence)


@dataclass(frozen=True)
class AllOf:
    """Exactly the claims of the steps that the step uses, and nothing more."""

    def text(self) -> str:
        return "each of the steps used holds"

    def latex(self) -> str:
        return latex_text(self.text())


class Instance(ABC):
    """A claim about particular networks or numbers, which the package's exact engine decides.

    Each kind is a frozen dataclass of plain data. The kernel takes only the kinds that are listed
    in ``logic.kinds``, so a proof cannot bring a check of its own.
    """

    @abstractmethod
    def text(self) -> str: ...

    @abstractmethod
    def latex(self) -> str: ...

    @abstractmethod
    def check(self) -> Ruling:
        """``INSTANCE``, ``LISTED_SIZES``, ``REJECTED`` or ``UNDECIDED``, with what was found."""


Claim: TypeAlias = Formula | Prose | AllOf | Instance
