"""Short forms for writing the steps of the general statements. ``uses`` are parted by ``;``."""

from __future__ import annotations

from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.statements import (
    Algebra,
    Argued,
    Choice,
    Cited,
    Deduction,
    Fact,
    Hypothesis,
    Step,
    Supposition,
)


def given(**hypotheses: str) -> tuple[Hypothesis, ...]:
    return tuple(Hypothesis(name.replace("_", "-"), Formula(h)) for name, h in hypotheses.items())


def compute(name: str, claim: str, why: str, uses: str = "") -> Step:
    return Step(name, Formula(claim), Algebra(), why, _parted(uses))


def deduce(name: str, claim: str, why: str, uses: str = "", closes: str = "") -> Step:
    return Step(name, Formula(claim), Deduction(_parted(closes)), why, _parted(uses))


def choose(name: str, names: str, claim: str, why: str, uses: str = "") -> Step:
    return Step(name, Formula(claim), Choice(names), why, _parted(uses))


def suppose(name: str, claim: str, why: str) -> Step:
    return Step(name, Formula(claim), Supposition(), why)


def argue(name: str, claim: str, why: str, uses: str = "") -> Step:
    return Step(name, Formula(claim), Argued(), why, _parted(uses))


def cite(name: str, claim: str, why: str, source: str, uses: str = "") -> Step:
    return Step(name, Formula(claim), Cited(source), why, _parted(uses))


def definition(name: str, claim: str, says: str, *, explains: str = "") -> Fact:
    return Fact(name, "definition", Formula(claim), says, explains)


def background(name: str, claim: str, says: str, *, explains: str = "") -> Fact:
    return Fact(name, "background", Formula(claim), says, explains)


def citation(name: str, claim: str, says: str) -> Fact:
    return Fact(name, "citation", Formula(claim), says)


def _parted(names: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in names.split(";") if name.strip())
