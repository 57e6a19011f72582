"""Ranks modulo a prime: with roots among the numbers, and a block of rows at a time."""

import copy
import random

import numpy as np
import pytest
from flint import nmod_mat

from ands_symbolic import Representation, check, identify
from ands_symbolic.checker.taylor import Modulus
from ands_symbolic.dynamics.derivatives import Residues, Span
from ands_symbolic.exact.reading import scalar

ROOTS = ["sqrt(2)", "sqrt(15)", "2^(1/3)", "7^(3/4)", "1"]


def with_roots(r, seed):
    chance = random.Random(seed)

    def row(length):
        return [f"{chance.randint(1, 99)}/50*{chance.choice(ROOTS)}" for _ in range(length)]

    return Representation([row(3 + r), row(3 + r)], [row(3) for _ in range(r)])


@pytest.mark.parametrize("seed", range(3))
def test_balls_find_the_rank_that_residues_do(seed, monkeypatch):
    mu, start = with_roots(6, seed), ["1/2, sqrt(3)"]
    verdict = identify(mu, start)
    certificate = verdict.certificate()
    assert certificate["minor"]["roots"]
    assert check(certificate).rests_on == verdict.rests_on
    monkeypatch.setattr(Residues, "covering", lambda *_: [])
    assert identify(mu, start).dimension == verdict.dimension == 9


def test_residues_keep_the_relations_between_roots_and_exponentials():
    zeros = [
        ("2^(1/3)", "2^(1/6)", "sqrt(2)"),
        ("sqrt(6)", "sqrt(10)", "2*sqrt(15)"),
        ("exp(sqrt(2))", "exp(1/3 + sqrt(3))", "exp(sqrt(2) + sqrt(3) + 1/3)"),
        ("tanh(2*sqrt(6))", "1 + tanh(sqrt(6))^2", "2*tanh(sqrt(6))"),
    ]
    for x, y, product in (map(scalar, texts) for texts in zeros):
        ring = Residues.covering([x, y, product], [])[0]
        for of in (ring.number, Modulus(ring.prime, ring.residue, ring.denominator, True).of):
            assert of(x) * of(y) % ring.prime == of(product) != 0


def test_units_that_stay_equal_are_not_told_apart():
    mu = Representation([[0, "sqrt(2)", 1], [0, 1, "2/sqrt(2)"]])
    assert identify(mu, ["sqrt(8), 2*sqrt(2)"]).dimension == 2


def test_nested_roots_have_no_residues():
    assert not Residues.covering([scalar("sqrt(1 + sqrt(2))")], [])
    assert not Residues.covering([], [scalar("pi")])


@pytest.mark.parametrize("damage", [{"roots": None}, {"prime": 16777213}, {"N": "1"}])
def test_a_modulus_that_does_not_suit_the_roots_is_rejected(damage):
    certificate = copy.deepcopy(identify(with_roots(2, 0), ["1/2, 1"]).certificate())
    certificate["minor"] = {k: x for k, x in (certificate["minor"] | damage).items() if x}
    assert "residue" in check(certificate).reason


@pytest.mark.parametrize("rank", [0, 5, 70])
def test_blocks_keep_the_rows_that_single_steps_keep(rank):
    [ring, _], chance = Residues.covering([], []), np.random.default_rng(rank)
    left, right = (chance.integers(ring.prime, size=s) for s in ((100, rank), (rank, 80)))
    rows = np.repeat(left @ right % ring.prime, chance.integers(1, 3, 100), axis=0)
    single, blocked = Span(ring, 80), Span(ring, 80)
    kept = [x for k in range(0, len(rows), 32) for x in blocked.extend(rows[k : k + 32])]
    assert kept == list(map(single.add, rows))
    assert sum(kept) == nmod_mat(rows.tolist(), ring.prime).rank() == rank
    assert blocked.null_vectors() == single.null_vectors()
