"""The networks of the thesis' examples, and short forms for steps about particular networks."""

from __future__ import annotations

from ands_symbolic.claims.stated import Stated
from ands_symbolic.claims.subjects import Started, WrittenModel, WrittenSystem
from ands_symbolic.logic.claims import Instance, Prose
from ands_symbolic.logic.statements import Argued, Computation, Step

EXAMPLE_2 = Started("0, 0, 0, 1; 0, 0, 0, 0; 0, 0, 0, 0", h="1")

EXAMPLE_3 = WrittenModel("1, 3, -1, 2", "1, 2; -1, 3", "tau")
EXAMPLE_3_TILDE = WrittenModel("1, 3, -2, -1", "1, -3; 1, 2", "tau", "mu_tilde")
EXAMPLE_3_FIELD = "-x/tau + 3 tanh(x) - tanh(2x + 1) + 2 tanh(3x - 1) + 1"

EXAMPLE_4 = WrittenModel("5, 1, 2, 3", "-1, 2; 1, -2", "tau")
EXAMPLE_4_TILDE = WrittenModel("5, 1, -1", "-1, 2", "tau", "mu_tilde")
EXAMPLE_4_FIELD = "-x/tau + tanh(x) - tanh(2x - 1) + 5"

ONE_HIDDEN = WrittenModel("w10, w11, w12", "a10, a11", "tau")
TWO_HIDDEN = WrittenModel("w10, w11, w12, w13", "a10, a11; a20, a21", "tau")

QUARTIC = "(x^2 - 1)(x^2 - 4)"
TAMED_QUARTIC = f"{QUARTIC}/(1 + x^4)"

SCANNED = "We read a scanned copy of the thesis, so this slip may be the copy's."


def checked(name: str, claim: Instance, why: str) -> Step:
    return Step(name, claim, Computation(), why)


def stated(name: str, claim: str, why: str, *about: WrittenModel | Started | WrittenSystem) -> Step:
    return checked(name, Stated(claim, about), why)


def argued(name: str, sentence: str, why: str, *uses: str) -> Step:
    return Step(name, Prose(sentence), Argued(), why, uses)
