"""The theorem on changes of coordinates says what the package computes, and needs all it asks."""

import numpy as np
import pytest
from oracles.logic import GENERAL, column, floats, number, value
from oracles.special_samples import (
    CHANGE,
    FIRST,
    MODELS,
    OLD,
    SECOND,
    SHEAR,
    SHIFT,
    SILENT,
    flipped,
    samples_for,
    sending,
)

from ands_symbolic import equivalent
from ands_symbolic.logic.reading import variables

THEOREM = GENERAL["change-of-coordinates"]
MET = {letter: samples[0] for letter, samples in CHANGE.items()}
"""Values for which a change with s = 2 carries one network to another."""
ZERO = np.zeros((2, 2))


def judged(statement, given):
    """The hypotheses that fail at these values, and the truth of the conclusion's two parts."""
    values = {letter: given[letter.name] for letter in variables(statement.fixed)}
    with samples_for(statement.id):
        failing = [h.name for h in statement.hypotheses if not value(h.claim.term, values)]
        parts = statement.conclusions[0].claim.term.args
        return failing, *(bool(value(part, values)) for part in parts)


def test_both_sides_hold_for_a_change_that_reorders_and_flips():
    assert judged(THEOREM, MET) == ([], True, True)


@pytest.mark.parametrize(
    "damage",
    [
        {"D1": MET["D1"] / 2},
        {"b1": 2 * SHEAR @ MET["b"]},
        {"U": ((flipped(SECOND)[0], SECOND[1]), FIRST)},
        {"U": (FIRST,)},
        {"v": -SHIFT},
        {"s": number(1)},
    ],
    ids=["linear-part", "constant", "half-a-flip", "lost-unit", "shift", "speed"],
)
def test_both_sides_fail_together(damage):
    assert judged(THEOREM, MET | damage) == ([], False, False)


NO_AFFINE_PART = {"D1": ZERO, "b1": column(0, 0), "U": ()}


@pytest.mark.parametrize(
    ("hypothesis", "values"),
    [
        ("both-pruned", {"S": OLD + SILENT}),
        ("both-pruned", {"U": (FIRST, SECOND, FIRST, (flipped(FIRST)[0], FIRST[1]))}),
        ("both-pruned", {"S": (*OLD, ((1.0, 1.0), (0.0, 0.0, 0.0)))}),
        ("regular", NO_AFFINE_PART | {"M": ZERO}),
        ("forwards", NO_AFFINE_PART | {"s": number(0)}),
    ],
    ids=["silent-unit", "copies", "constant-unit", "singular", "time-stands-still"],
)
def test_without_any_one_hypothesis_the_theorem_is_false(hypothesis, values):
    assert judged(THEOREM, MET | values) == ([hypothesis], True, False)


def test_slopes_that_do_not_span_leave_the_change_open():
    """The one unit reads x₁ and sends to x₁, so x₂ may be stretched and shifted."""
    unit = (((1.0, 0.0), (0.0, 1.0, 0.0)),)
    values = {"S": unit, "U": unit, "sigma": (1,), "lam": (1,), "s": number(1), "s1": number(1)}
    values |= {"M": np.eye(2), "v": column(0, 0), "M1": np.diag([1.0, 3]), "v1": column(0, 1)}
    assert judged(GENERAL["change-is-fixed"], values) == (["slopes-span"], False, False)


def letters_of(model, *names):
    """A model's linear part, the units that send, and its constant, under these names."""
    units = zip(model.w[1:], model.arguments, strict=True)
    terms = sending(tuple((floats(w), floats(a)) for w, a in units))
    linear = np.array(model.L, float)
    return dict(zip(names, (linear, terms, column(*floats(model.w[0]))), strict=True))


def test_a_transformed_model_meets_both_sides():
    model = MODELS[0].model
    changed = model.transformed(SHEAR.tolist(), SHIFT.ravel().tolist(), 2)
    values = MET | letters_of(model, "D", "S", "b") | letters_of(changed, "D1", "U", "b1")
    assert judged(THEOREM, values) == ([], True, True)


def test_the_decision_finds_a_change_that_meets_both_sides_and_names_the_theorem():
    model = MODELS[0].model
    changed = model.transformed([[3, 1], [1, -1]], [0, 2], 4)
    found = equivalent(model, changed, up_to=("coordinates", "time"))
    M, v, s = (np.array(x, float) for x in (found.change.P, found.change.q, [[found.change.s]]))
    values = {"M": M, "M1": np.linalg.inv(M), "v": v.reshape(-1, 1), "s": s}
    values |= letters_of(model, "D", "S", "b") | letters_of(changed, "D1", "U", "b1")
    assert judged(THEOREM, values) == ([], True, True)
    refuted = equivalent(model, MODELS[1].model, up_to="coordinates")
    assert any(THEOREM.id in source for source in refuted.rests_on)
