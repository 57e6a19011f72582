"""One student on one rung: each action, and what it does to the stored work."""

from __future__ import annotations

from dataclasses import replace

from ...lemmas.meaning import noun_of
from ...logic.reading import variables
from ...runtime.budget import Budget, current
from ...runtime.errors import BadInput, Undecided
from .asking import next_hint
from .board import Board, BoardLine
from .progress import Work
from .rungs.base import Ruled, Rung
from .rungs.flaws import FindingTheFlaw
from .rungs.kinds import KINDS
from .rungs.outline import ProofOutline
from .rungs.proving import Proving, provable
from .views import Reply

LONGEST_LINE = 2_000
"""Characters in one answer. The longest step of the thesis has about a third as many."""
LONGEST_DRAFT = 20_000
_SECONDS = 20
"""For one answer. The search ends by itself long before, unless the formula is enormous."""

NOTATION = (
    "Type Greek letters by name or as they are: mu, μ. The number of hidden units is r(mu).",
    "Hidden unit k has the outgoing weights w(mu, k), shown as w_{n+k}(μ), and the argument "
    "a(mu, k).",
    "mu is minimal, irreducible, in B, or equivalent to nu; unit k of mu is dead or constant.",
    "relabel(sigma)(mu) relabels the units, flips(lam)(mu) flips each k with lam(k) = 1, and "
    "before(u, v) is u ≺ v.",
    "Use and, or, not, if ... then ..., iff, for all k in units(mu): ..., there is ... such that.",
)
"""How to type what the formulas show."""


class Climb:
    def __init__(self, outline: ProofOutline, kind: str, work: Work, seed: str) -> None:
        self._outline, self._kind, self._work, self._seed = outline, kind, work, seed

    def _rung(self) -> Rung:
        """Moves that no longer stand are taken back. Typed ones go to the draft."""
        work, kind = self._work, KINDS[self._kind]
        seed = f"{self._seed}/{self._kind}/{work.round}"
        count = kind(self._outline, seed, work.moves).usable()
        if lost := work.moves[count:]:
            work.draft = "\n".join([*lost, work.draft]).rstrip() if kind.takes == "text" else ""
            work.moves, work.closed = work.moves[:count], False
        return kind(self._outline, seed, work.moves)

    def board(self, name: str) -> Board:
        outline, work, rung = self._outline, self._work, self._rung()
        statement = provable(outline) if isinstance(rung, Proving) else outline.statement
        situation = rung.situation()
        board = Board(
            rung=self._kind,
            id=statement.id,
            name=name,
            title=statement.title if statement.section else "",
            says=statement.says,
            letters=self._letters(),
            given=tuple(map(outline.formula, outline.hypotheses.values())),
            goal=tuple(map(outline.line, statement.conclusions)),
            known=situation.known,
            prompt="This rung is finished." if work.closed else situation.prompt,
            asked=situation.asked,
            choices=() if work.closed else situation.choices,
            takes=rung.takes,
            how=rung.how,
            hints=rung.hints()[: work.hints] if work.hints and not work.closed else (),
            draft=work.draft,
            can_undo=bool(work.moves),
            closed=work.closed,
            state=work.state,
        )
        if isinstance(rung, FindingTheFlaw):  # The erratum's own words would give it away.
            return replace(board, title="", says=rung.argument.setting, goal=())
        return board

    def _letters(self) -> str:
        parts = []
        for variable in variables(self._outline.statement.fixed):
            shown = self._outline.formula(variable).text
            typed = self._outline.letters.get(variable, variable.name)
            parts.append(
                f"{shown}{f' (type {typed})' * (typed != shown)} is {noun_of(variable.sort)}"
            )
        return "; ".join(parts) + "." * bool(parts)

    def answer(self, answer: str) -> Reply:
        rung = self._open_rung()
        if rung.takes == "text":
            self.keep_draft(answer)
        ruled = self._judged(rung, answer)
        if ruled.move:
            self._work.draft = ""
        return Reply(ruled.outcome, ruled.text, ruled.mistake)

    def _judged(self, rung: Rung, answer: str) -> Ruled:
        """An accepted move is recorded."""
        if not answer.strip():
            raise BadInput("the answer is empty")
        try:
            with Budget(min(_SECONDS, current().remaining())).enforced():
                ruled = rung.judge(_short(answer))
        except Undecided as error:
            return Ruled("unknown", f"This was not decided: {error}. Try a smaller step.")
        self._work.accept(ruled.move, is_last=ruled.outcome == "right")
        return ruled

    def _open_rung(self) -> Rung:
        rung = self._rung()
        if self._work.closed:
            raise BadInput("this rung is finished; next goes on, and again begins it afresh")
        return rung

    def hint(self) -> Reply:
        return next_hint(self._work, self._open_rung().hints(), "reveal shows the next move.")

    def reveal(self) -> Reply:
        rung = self._open_rung()
        move, self._work.helped = rung.solution(), True
        try:
            ruled = self._judged(rung, move)
        except BadInput:
            ruled = Ruled("wrong", "")
        unfit = "That does not fit your proof as it stands; undo leads back to where it does."
        return Reply("note", f"An answer: {move.strip()}\n{ruled.text if ruled.move else unfit}")

    def undo(self) -> Reply:
        rung, work = self._rung(), self._work
        if not work.moves:
            return Reply("note", "There is nothing to take back.")
        move, work.hints, work.closed = work.moves.pop(), 0, False
        return Reply("moved", f"Took back: {move}" if rung.takes == "text" else "Took it back.")

    def keep_draft(self, text: str) -> None:
        if len(text) > LONGEST_DRAFT:
            raise BadInput(f"a draft may have {LONGEST_DRAFT:,} characters")
        self._work.draft = text

    def preview(self, text: str) -> tuple[BoardLine, ...]:
        return self._rung().preview(_short(text)) if text.strip() else ()


def _short(text: str) -> str:
    if len(text) > LONGEST_LINE:
        raise BadInput(f"a step may have {LONGEST_LINE:,} characters; split it")
    return text
