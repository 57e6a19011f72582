"""A lemma as its author states it, with a proof that grows line by line."""

from __future__ import annotations

from collections.abc import Collection

from ..logic.meanings import STANDING
from ..logic.statements import Hypothesis, Statement
from ..logic.terms import opened, symbols
from ..runtime.errors import BadInput
from .domains import defined_and_true, true_or_undefined
from .judging import Judge
from .letters import statement_of
from .meaning import Interpreter, noun_of
from .phrases import Phrase
from .sentences import SentenceReader
from .shelf import OWN, Shelf
from .terms import claimed
from .witnesses import described, witness


class Draft(Judge):
    """A lemma, and as much of its proof as has been accepted.

    ``barred`` names results that may not be used. Nor may any result whose proof uses them.

    >>> draft = Draft("Let m be a minimal representation. Then m has no dead unit.")
    >>> draft.add("By Corollary 4.5, m is irreducible.")[0].used
    ('Corollary 4.5',)
    >>> draft.add("So r(m) > 0.")[0].outcome
    'false'
    >>> draft.conclude().outcome, draft.checked().status.value
    ('proved', 'proved for all sizes')
    """

    def __init__(
        self,
        lemma: str | Phrase,
        shelf: Shelf | None = None,
        *,
        barred: Collection[str] = (),
        name: str = "1",
        says: str = "",
    ) -> None:
        shelf = shelf or Shelf()
        if unknown := [key for key in barred if not shelf.find(key)]:
            raise BadInput(f"no result is called {unknown[0]!r}")
        if isinstance(lemma, str):
            sentences, says = SentenceReader(lemma), lemma
            lemma = sentences.lemma()
            if sentences.peek().kind != "end":
                raise sentences.expected("the end of the lemma")
        reader = Interpreter(shelf.own)
        self._as_written = statement_of(lemma, reader)
        self._whole = claimed(defined_and_true(self._as_written, shelf.domains)).term
        fixed, conditions, goal = opened(self._whole)
        statement = Statement(
            id=f"{OWN}lemma-{name}",
            title=name,
            says=says,
            section="",
            fixed=", ".join(variable.name for variable in fixed),
            hypotheses=tuple(
                Hypothesis(f"given-{k}", claimed(c)) for k, c in enumerate(conditions, 1)
            ),
            conclusions=(),
        )
        names = {reader.written[variable]: reader.named[variable] for variable in fixed}
        super().__init__(
            statement, goal, shelf, [str(shelf.find(k)) for k in barred], reader, names
        )
        self._at = lemma.at

    @property
    def reading(self) -> str:
        """The lemma as the kernel has it, with the sort of each letter."""
        letters = [f"{self._shown(v)} is {noun_of(v.sort)}" for v in self._fixed]
        letters += [
            STANDING[name] for name, _ in sorted(symbols(self._whole), key=str) if name in STANDING
        ]
        return self._shown(self._whole) + (f", where {', '.join(letters)}" if letters else "")

    def counterexample(self) -> dict[str, str] | None:
        """Values that meet the lemma's hypotheses and make it false, if any are found."""
        claim = true_or_undefined(self._as_written, self.shelf.domains)
        values = witness(self.shelf.kernel.theory, claim, [])
        return None if values is None else described(values, self._reader.letters)

    def undefined_at(self) -> dict[str, str] | None:
        """If it has no counterexample: values at which the lemma hangs on an undefined term."""
        is_total = self._whole == self._as_written
        values = None if is_total else witness(self.shelf.kernel.theory, self._whole, [])
        return None if values is None else described(values, self._reader.letters)
