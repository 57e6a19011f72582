"""Reducing a freshly generated network, one operation at a time (section 5.2)."""

from __future__ import annotations

import re
from random import Random
from typing import Literal, TypeAlias

from ...algebra.operations import Operation, applicable, apply
from ...exact.decide import is_zero
from ...exact.real import Scalar
from ...exact.writing import text
from ...model.representation import Representation
from ...runtime.errors import BadInput
from . import properties
from .base import Exercise, Judgement, right, wrong
from .networks import padded
from .wording import argument, entries, equation, label, unit

Move: TypeAlias = "Operation | Scalar | Literal['done']"

_FILLERS = r"operation|op|hidden|units?|on|to|into|with|and|->|[,:.→\[\]()_]"


class Reducing(Exercise[Move]):
    """A random irreducible network of ``units`` units, with the redundancies in ``fresh``.

    The student names an operation, works out the weight that it changes, and so on until no
    operation applies. Each accepted move changes this object.
    """

    pending: Operation | None = None
    """The operation whose new weight is being asked for."""

    def generate(self, seed: str) -> None:
        random, r = Random(seed), int(self.given["units"])
        weights = random.choices((-3, -2, -1, 1, 2, 3, 4), k=2 + r)
        rows = [(random.randint(-3, 3), slope) for slope in random.sample(range(2, 7), r)]
        least = Representation([weights], rows, states=["x"])
        self.networks["μ"] = padded(least, seed, self.given["fresh"].split())

    def lines(self) -> list[str]:
        if not self.pending:
            return []
        return [f"{str(self.pending).capitalize()}.", f"What is {self._asked(self.pending)} then?"]

    def how(self) -> str:
        if self.pending:
            return "Type the number exactly; it may contain tanh."
        return (
            "op1 K removes dead unit K; op2 K moves constant unit K into the bias; op3 K merges K "
            "into the visible unit; op4 K L merges K into L. Type done when none applies."
        )

    def read(self, answer: str) -> Move:
        if self.pending:
            return entries(answer, ["w"])[0]
        if answer.lower().rstrip(".!") in ("done", "irreducible", "none"):
            return "done"
        number, *rest = re.sub(_FILLERS, " ", answer.lower()).split() or [""]
        if number == "3" and rest[1:] in (["1"], ["x"]):
            rest.pop()
        if number not in ("1", "2", "3", "4") or len(rest) != 1 + (number == "4"):
            moves = "op1 K, op2 K, op3 K or op4 K L with the units' numbers, or done"
            raise BadInput(f"{answer!r:.30} is not a move; write {moves}")
        k, *target = (label(word, self.mu.r) for word in rest)
        if target == [k]:
            raise BadInput("operation 4 merges two different units")
        return Operation(int(number), k, target[0] if target else int(number == "3"))

    def assess(self, move: Move) -> Judgement:
        if isinstance(move, Operation):
            return self._start(move)
        if not isinstance(move, str):
            return self._weigh(move)
        if fault := properties.exactly_failing(self.mu, set()):
            return wrong(f"It can still be reduced. {fault}")
        return right(f"{equation(self.mu)} is irreducible, and has the field that you began with.")

    def _start(self, move: Operation) -> Judgement:
        for operation in (move, move._replace(rho=-1))[: 1 + (move.number > 2)]:
            if all(map(is_zero, operation.equations(self.mu))):
                if operation.number == 1:
                    return self._finish(operation)
                self.pending = operation
                return Judgement("partly", f"Operation {move.number} applies.")
        own = f"Unit {move.unit} is {unit(self.mu, move.unit)}"
        other = argument(self.mu, move.target) if move.number == 4 else "x"
        faults = {1: "its weight is not 0", 2: "its argument depends on x"}
        fault = faults.get(move.number, f"its argument is neither {other} nor the negative of that")
        return wrong(f"{own}: {fault}.")

    def _weigh(self, weight: Scalar) -> Judgement:
        if not self.pending:
            raise LookupError("no weight was asked for")
        after, column = apply(self.mu, self.pending), _column(self.pending)
        columns = (*after.w[:column], (weight,), *after.w[column + 1 :])
        if is_zero(weight - after.w[column][0]):
            return self._finish(self.pending)
        fault = properties.same_field(self.mu, after.replace(w=columns))
        return wrong(f"That changes the field. {fault}")

    def _finish(self, operation: Operation) -> Judgement:
        moved = " The later units move up by one." if operation.unit < self.mu.r else ""
        self.networks["μ"], self.pending = apply(self.mu, operation), None
        return Judgement("partly", f"Unit {operation.unit} is gone; the field is the same.{moved}")

    def _asked(self, operation: Operation) -> str:
        if operation.number == 4:
            return f"the weight of tanh({argument(self.mu, operation.target)})"
        return "the bias" if operation.number == 2 else "the weight of tanh(x)"

    def hints(self) -> tuple[str, ...]:
        if not self.pending:
            found = applicable(self.mu)
            where = f"Look at unit {found[0].unit}." if found else "Does any operation still apply?"
            return (*self.question.hints, where)
        if self.pending.number == 2:
            return (f"Add the constant {unit(self.mu, self.pending.unit)} to the old bias.",)
        return ("tanh(-u) = -tanh(u): add the weights of equal arguments, subtract opposite ones.",)

    def solution(self) -> str:
        if self.pending:
            return text(apply(self.mu, self.pending).w[_column(self.pending)][0])
        return next(map(spelled, applicable(self.mu)), "done")


def spelled(operation: Operation) -> str:
    target = f" {operation.target}" if operation.number == 4 else ""
    return f"op{operation.number} {operation.unit}{target}"


def _column(operation: Operation) -> int:
    """The column of Wv that the operation changed, once its unit is gone."""
    if operation.number < 4:
        return operation.number - 2
    return 1 + operation.target - (operation.target > operation.unit)
