"""cvc5 confirms each deduction that z3 made, from the same SMT-LIB text."""

import cvc5
import pytest

from ands_symbolic.logic.deduction import problem
from ands_symbolic.logic.obligations import Scope
from ands_symbolic.logic.reading import formula
from ands_symbolic.logic.statements import Choice, Deduction
from ands_symbolic.proofs.registry import thesis

EFFORTS = (10_000, 50_000, 200_000)
"""cvc5's count of its own work. Every strategy has a short try before any has a long one."""
STRATEGIES = [
    {"enum-inst": "true", "pre-skolem-quant": "on"},
    {"decision": "internal"},
    {"enum-inst": "true", "nl-cov": "true", "nl-ext": "none"},
    {"enum-inst": "true", "nl-cov": "true", "cegqi": "false"},
    {"enum-inst": "true", "trigger-sel": "all"},
    {"enum-inst": "true", "enum-inst-interleave": "true"},
    {"enum-inst": "true"},
    {"mbqi": "true"},
]
"""Tried in turn. The first does for nearly all; those with nl-cov are for products of unknowns."""


def is_unsatisfiable(text, options, effort):
    solver = cvc5.Solver(cvc5.TermManager())
    for option, value in {"rlimit-per": str(effort), **options}.items():
        solver.setOption(option, value)
    solver.setLogic("ALL")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "step")
    while not (command := parser.nextCommand()).isNull():
        assert not command.invoke(solver, parser.getSymbolManager())
    return solver.checkSat().isUnsat()


def confirms(goal, premises):
    text = problem(goal, premises)
    return any(is_unsatisfiable(text, way, effort) for effort in EFFORTS for way in STRATEGIES)


def deductions(statement):
    scope = Scope(thesis(), statement)
    for step in statement.proof:
        if isinstance(step.by, Deduction | Choice):
            yield step.name, scope.obligation(step)
        scope.enter(step)


DEDUCED = {
    name: statement
    for name, statement in thesis().statements.items()
    if any(isinstance(step.by, Deduction | Choice) for step in statement.proof)
}


@pytest.mark.parametrize("name", DEDUCED)
def test_cvc5_confirms_each_deduction(name):
    tasks = deductions(DEDUCED[name])
    assert [step for step, task in tasks if not confirms(task.goal, task.premises)] == []


def test_cvc5_does_not_confirm_what_does_not_follow():
    goal, premise = formula("t * t > 0"), formula("t > 1")
    assert confirms(goal, [premise])
    assert not confirms(premise, [goal])
