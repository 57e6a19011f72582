"""Short forms for writing questions. ``teaching/exercises`` says what each kind is given."""

from __future__ import annotations

import json
from collections.abc import Mapping

from ands_symbolic.logic.statements import Question, WrongAnswer


def net(Wv: str, A: str = "", tau: int | str = 1) -> str:
    """A model from its matrices, bias first, with ; between rows.

    >>> net("1 3 -1", "1 2")
    '{"tau": 1, "Wv": [["1", "3", "-1"]], "A": [["1", "2"]]}'
    """
    rows = [[row.split() for row in matrix.split(";") if row] for matrix in (Wv, A)]
    return json.dumps({"tau": tau, "Wv": rows[0], "A": rows[1]})


def ask(
    kind: str,
    prompt: str,
    answers: tuple[str, str],
    hints: list[str],
    wrong: Mapping[str, str],
    **given: str,
) -> Question:
    """``answers`` are the model answer and another; ``wrong`` maps a slip to its explanation."""
    return Question(
        prompt=prompt,
        kind=kind,
        answer=answers[0],
        equivalent=answers[1],
        hints=tuple(hints),
        wrong=tuple(WrongAnswer(*slip) for slip in wrong.items()),
        given=given,
    )


def blanks(
    prompt: str,
    equations: str,
    unknowns: str,
    answers: tuple[str, str],
    hint: str,
    slip: tuple[str, str],
    letters: str = "",
) -> tuple[Question]:
    """The one question of a step: to find the unknowns in some equations."""
    given = {"equations": equations, "blanks": unknowns} | ({"letters": letters} if letters else {})
    return (ask("blanks", prompt, answers, [hint], dict([slip]), **given),)


def fresh(kind: str, prompt: str, hints: list[str], fresh: str = "yes", **given: str) -> Question:
    """A question whose network is generated for each student, so the engine finds its answers."""
    return ask(kind, prompt, ("", ""), hints, {}, fresh=fresh, **given)


EXAMPLE_3 = net("1 3 -1 2", "1 2; -1 3")
EXAMPLE_3_TILDE = net("1 3 -2 -1", "1 -3; 1 2")
EXAMPLE_4 = net("5 1 2 3", "-1 2; 1 -2")
EXAMPLE_11 = net("0 0 0; 0 0 0", tau=5)
EXAMPLE_12 = net("0 0 0 -1; 0 1 0 0; 0 0 1 0", tau=5)

ONE_UNIT = net("1 2 3", "1 2")
TWO_UNITS = net("0 1 2 5", "-1 3; 2 1")
THREE_UNITS = net("1 0 2 -3 4", "1 2; -1 3; 0 5")
"""Irreducible networks that several questions share. The first two are in B."""
