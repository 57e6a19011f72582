"""Checks each step by its rule, and passes every gap on to all that depends on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..runtime.budget import Budget, current, spend
from ..runtime.errors import BadInput, Undecided
from ..runtime.lazy import cached_property
from ..runtime.turn import Lock
from .claims import AllOf, Formula, Instance, Prose
from .deduction import EFFORT, deduction
from .definitions import Theory
from .identities import identity
from .meanings import standing
from .obligations import Scope, borrowed
from .outside import Confirmed, unchecked
from .results import CheckedStatement, CheckedStep, merged
from .shapes import require_shape
from .statements import (
    Algebra,
    Argued,
    Choice,
    Cited,
    Computation,
    Deduction,
    Fact,
    Hypothesis,
    Library,
    Statement,
    Step,
    Supposition,
)
from .status import Ruling, Status, weakest
from .terms import Malformed, Term, opened
from .vacuity import contradiction


class Kernel:
    """Checks statements of a library, each once, together with those that they use."""

    def __init__(
        self,
        library: Library,
        *,
        effort: int = EFFORT,
        budget: Budget | None = None,
        confirmed: Confirmed | None = None,
    ) -> None:
        self._library, self._effort, self._budget = library, effort, budget
        self._confirmed = confirmed or Confirmed()
        self._checked: dict[str, CheckedStatement] = {}
        self._begun: list[str] = []
        self._lock = Lock()
        self._base: Kernel | None = None

    def extended(self, facts: Sequence[Fact] = (), statements: Sequence[Statement] = ()) -> Kernel:
        """A kernel that knows these too. What this one knows, it still checks, and only once."""
        old = self._library
        names = [*old.facts, *old.statements, *(f.name for f in facts), *(s.id for s in statements)]
        added = names[len(old.facts) + len(old.statements) :]
        if taken := [name for name in added if names.count(name) > 1]:
            raise Malformed(f"the name {taken[0]} is taken")
        library = Library(
            {**old.facts, **{fact.name: fact for fact in facts}},
            {**old.statements, **{statement.id: statement for statement in statements}},
        )
        kernel = Kernel(
            library, effort=self._effort, budget=self._budget, confirmed=self._confirmed
        )
        kernel._base = self
        if not facts:
            kernel.theory = self.theory
        return kernel

    @property
    def library(self) -> Library:
        return self._library

    def rulings(self, statement: Statement, start: int) -> Iterator[Ruling]:
        """For a proof in the making: the own check of each step from ``start`` on.

        Each takes what it uses for granted, so only ``check`` says that a statement is proved.
        """
        scope = Scope(self._library, statement)
        for place, step in enumerate(statement.steps):
            if place >= start:
                try:
                    scope.admit(step, conclusion=False)
                    yield self._own(statement, step, scope, [])
                except Malformed as fault:
                    yield Ruling(Status.REJECTED, str(fault))
            scope.enter(step)

    @cached_property
    def theory(self) -> Theory:
        return Theory(self._library.facts)

    def check(self, name: str) -> CheckedStatement:
        """
        >>> from ands_symbolic.proofs.registry import thesis
        >>> Kernel(thesis()).check("cor-3.4")
        cor-3.4: proved for all sizes
        """
        owner = self
        while owner._base and name in owner._base._library.statements:
            owner = owner._base
        if owner is not self:
            checked = owner.check(name)
            if checked.status == Status.UNDECIDED:  # One proof's lack of time is not the next's.
                with owner._lock.held():
                    owner._checked = {k: c for k, c in owner._checked.items() if c.holds}
            return checked
        with self._lock.held():
            if name in self._begun:
                raise Malformed(f"the proof is circular: {' uses '.join([*self._begun, name])}")
            if name not in self._checked:
                self._begun.append(name)
                try:
                    self._checked[name] = self._statement(self._library.statements[name])
                finally:
                    self._begun.pop()
            return self._checked[name]

    def _statement(self, statement: Statement) -> CheckedStatement:
        if not statement.conclusions:
            raise Malformed(f"{statement.id} has no conclusion")
        scope = Scope(self._library, statement)
        done: list[CheckedStep] = []
        for step in statement.proof:
            done.append(self._step(statement, step, scope, done))
            scope.enter(step)
        own = {*(s.name for s in statement.proof), *(h.name for h in statement.hypotheses)}
        named = (n.partition("/")[0] for s in statement.proof for n in s.names_used if n not in own)
        conclusions = tuple(done[len(statement.steps) :])
        facts = [self.theory.facts[name] for name in merged(c.facts for c in conclusions)]
        assumed = [fact for fact in facts if fact.kind != "definition"]
        claims = statement.formulas
        behind = [fact.claim.term for fact in (*self.theory.behind(claims), *facts)]
        return CheckedStatement(
            standing=standing([*claims, *behind]) if claims else (),
            statement=statement,
            steps=tuple(done[: len(statement.steps)]),
            conclusions=conclusions,
            depends_on=tuple(n for n in dict.fromkeys(named) if n in self._library.statements),
            trusts=tuple(fact for fact in assumed if not self._is_confirmed(fact)),
            confirmed=tuple(fact for fact in assumed if self._is_confirmed(fact)),
        )

    def _is_confirmed(self, fact: Fact) -> bool:
        return self._is_covered(fact.name, fact.claim.term)

    def _is_covered(self, name: str, formula: Term | None) -> bool:
        """The checker must also have proved our definitions, or it may mean something else."""
        if formula is None or not self._confirmed.covers(name, formula):
            return False
        behind = self.theory.behind([formula])
        return all(self._confirmed.covers(fact.name, fact.claim.term) for fact in behind)

    def _step(
        self, statement: Statement, step: Step, scope: Scope, done: list[CheckedStep]
    ) -> CheckedStep:
        used: list[CheckedStep] = []
        facts: list[Fact] = []
        earlier = {checked.step.name: checked for checked in done}
        concludes = len(done) >= len(statement.steps)
        try:
            require_shape(step, Step, "a step")
            require_shape(statement.hypotheses, tuple[Hypothesis, ...], "the hypotheses")
            scope.admit(step, conclusion=concludes)
            for name in step.names_used:
                if name in earlier:
                    used.append(earlier[name])
                elif name in self._library.facts:
                    require_shape(self._library.facts[name], Fact, f"the fact {name}")
                    facts.append(self.theory.facts[name])
                elif not scope.is_assumption(name):
                    other, parts = borrowed(self._library, name)
                    used += [c for c in self.check(other.id).conclusions if c.step in parts]
            with (self._budget or current()).enforced():
                spend()
                own = self._own(statement, step, scope, used)
                if concludes and own.status.holds:
                    self._refuse_vacuous(statement, step, scope, done)
            if isinstance(step.by, Computation):
                own = replace(own, rests_on=merged(map(self._beneath, own.rests_on)))
        except (Malformed, BadInput) as fault:
            own = Ruling(Status.REJECTED, str(fault))
        except Undecided as reason:
            own = Ruling(Status.UNDECIDED, str(reason))
        cited = [f for f in facts if f.kind == "citation" and not self._is_confirmed(f)]
        sources = [fact.says.partition(":")[0] for fact in cited]
        quoted = own.status == Status.CITED and isinstance(step.by, Cited)
        checkers = [self._confirmed.checker for fact in facts if self._is_confirmed(fact)]
        inherited = [c.status if c is earlier.get(c.step.name) else c.gap for c in used]
        status = weakest([own.status, *inherited])
        return CheckedStep(
            step=step,
            own=own,
            status=status,
            gap=weakest(inherited) if quoted else status,
            citations=merged(
                [own.rests_on if quoted else (), sources, *(c.citations for c in used)]
            ),
            rests_on=merged([own.rests_on, sources, checkers, *(c.rests_on for c in used)]),
            facts=merged([[fact.name for fact in facts], *(c.facts for c in used)]),
            supposing=scope.supposing(step),
        )

    def _beneath(self, source: str) -> tuple[str, ...]:
        """A result that the exact engine relies on, or its checkers if they proved it outright.

        The engine names it as in "Corollary 4.5, by Lemma 4.3 (Sussmann)".
        """
        ids = {statement.name: key for key, statement in self._library.statements.items()}
        names = source.partition(" (")[0].split(", by ")
        if self._confirmed.formulas and all(n in ids and ids[n] not in self._begun for n in names):
            results = [self.check(ids[name]) for name in names]
            if all(c.status == Status.ALL_SIZES and not (c.trusts or c.citations) for c in results):
                return merged(c.rests_on for c in results)
        return (source,)

    def _refuse_vacuous(
        self, statement: Statement, step: Step, scope: Scope, done: Sequence[CheckedStep]
    ) -> None:
        if not isinstance(step.claim, Formula):
            return
        _, conditions, _ = opened(step.claim.term)
        last = [c for c in statement.conclusions if isinstance(c.claim, Formula)][-1]
        # The statement's own hypotheses need one search, at the end, where most is known.
        if not conditions and not (statement.hypotheses and step is last):
            return
        proved = [c.step for c in done if c.status == Status.ALL_SIZES]
        checked = [s for s in (*proved, step) if isinstance(s.by, Algebra | Deduction | Choice)]
        hypotheses = [hypothesis.claim.term for hypothesis in statement.hypotheses]
        if fault := contradiction(self.theory, hypotheses, step.claim.term, scope.known(checked)):
            raise Malformed(fault)

    def _own(
        self, statement: Statement, step: Step, scope: Scope, used: Sequence[CheckedStep]
    ) -> Ruling:
        if self._is_covered(f"{statement.id}/{step.name}", unchecked(statement, step)):
            checker = self._confirmed.checker
            return Ruling(Status.ALL_SIZES, f"{checker} proved it in this run", (checker,))
        match step.by, step.claim:
            case Algebra(), Formula():
                task = scope.obligation(step)
                return identity(task.goal, task.premises)
            case Deduction() | Choice(), Formula():
                task = scope.obligation(step)
                return deduction(task.goal, task.premises, self._effort)
            case Supposition(), Formula():
                return Ruling(Status.ALL_SIZES, "supposed until a later step closes it")
            case Computation(), AllOf() if used:
                return Ruling(weakest(c.status for c in used), "it restates those steps together")
            case Computation(), Instance() as claim:
                return _computed(claim)
            case Cited(source), Formula() | Prose():
                return Ruling(Status.CITED, source, (f"{statement.name} ({source})",))
            case Argued(), Formula() | Prose():
                return Ruling(Status.ARGUED, "", (f"prose in {statement.id}/{step.name}",))
        raise Malformed(f"{step.by.label} cannot justify this kind of claim")


def _computed(claim: Instance) -> Ruling:
    outcome = claim.check()
    if outcome.status in (Status.ALL_SIZES, Status.CITED, Status.ARGUED):
        raise Malformed(f"a computation at given sizes cannot leave a claim {outcome.status}")
    return outcome
