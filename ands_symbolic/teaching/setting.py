"""The words without which a formal claim would be misread: its setting and its notation."""

from __future__ import annotations

from ..logic.meanings import PRIMITIVES
from ..logic.results import CheckedStatement
from ..logic.sizes import mentioned
from ..logic.statements import Fact, Statement
from ..logic.terms import Signature
from ..proofs.registry import thesis


def setting(checked: CheckedStatement) -> list[str]:
    """Sentences for the standing hypotheses, and for what each letter ranges over."""
    groups: dict[str, list[str]] = {}
    for letter, domain in checked.letters.items():
        groups.setdefault(domain, []).append(letter)
    ranges = [
        f"{', '.join(letters)} range{'' if letters[1:] else 's'} over {domain}"
        for domain, letters in groups.items()
    ]
    sentences = [f"Throughout, {'; '.join(checked.standing)}."] if checked.standing else []
    return sentences + ([f"{'; '.join(ranges)}."] if ranges else [])


def notation(statement: Statement) -> list[Fact]:
    """The facts that explain the symbols in a statement's hypotheses and conclusions."""
    shown = _shown(statement)
    return [
        fact
        for fact in thesis().facts.values()
        if fact.explains
        and any(name == fact.explains for name, _ in shown & mentioned(fact.claim.term))
    ]


def glossary(statement: Statement) -> list[str]:
    """What those facts say, and the meaning of each undefined symbol that none explains."""
    facts = notation(statement)
    left = {name for name, _ in _shown(statement)}.difference(fact.explains for fact in facts)
    return [fact.says for fact in facts] + [PRIMITIVES[name] for name in PRIMITIVES if name in left]


def _shown(statement: Statement) -> set[Signature]:
    return set().union(*map(mentioned, statement.formulas))
