"""Finds the statements of this package by their modules, so that nobody keeps a list.

A module that defines ``STATEMENT`` is a statement. Modules of ``theory`` define ``FACTS``, and
modules of ``questions`` define ``QUESTIONS``, a mapping from (id, step name) to questions.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from ands_symbolic.logic.statements import Library, Question, Statement, Step

T = TypeVar("T")
Questions = Mapping[tuple[str, str], tuple[Question, ...]]

ROCQ_FOLDER = Path(__file__).with_name("rocq")
"""The meanings of the symbols, and the proofs of the facts, for Rocq."""


@cache
def thesis() -> Library:
    """Every fact and statement, with the questions attached to their steps. Nothing is checked."""
    statements = _unique((s.id, s) for s in _defined("STATEMENT", ""))
    facts = _unique((f.name, f) for facts in _defined("FACTS", ".theory") for f in facts)
    questions = _unique(x for found in _defined("QUESTIONS", ".questions") for x in found.items())
    ordered = sorted(statements.values(), key=lambda s: _place(s, statements))
    return Library(facts, with_questions(ordered, questions))


def with_questions(statements: list[Statement], questions: Questions) -> dict[str, Statement]:
    """The statements by id. A question about a step that does not exist is refused."""
    known = {(s.id, step.name) for s in statements for step in s.proof}
    if stray := sorted(questions.keys() - known):
        raise LookupError(f"there are questions for steps that do not exist: {stray}")

    def attached(s: Statement, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        return tuple(
            replace(step, questions=step.questions + tuple(questions.get((s.id, step.name), ())))
            for step in steps
        )

    return {
        s.id: replace(s, steps=attached(s, s.steps), conclusions=attached(s, s.conclusions))
        for s in statements
    }


def _defined(name: str, subpackage: str) -> Iterator[Any]:
    package = import_module(f"{__package__}{subpackage}")
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        module = import_module(found.name)
        if hasattr(module, name):
            yield getattr(module, name)


def _unique(pairs: Iterable[tuple[Any, T]]) -> dict[Any, T]:
    found: dict[Any, T] = {}
    for key, value in pairs:
        if key in found:
            raise LookupError(f"{key} is defined twice")
        found[key] = value
    return found


def _place(s: Statement, statements: Mapping[str, Statement]) -> tuple[Any, ...]:
    anchor = statements.get(s.repairs, s)
    return [*map(int, anchor.section.split("."))], anchor.order, anchor.id, s is not anchor, s.id
