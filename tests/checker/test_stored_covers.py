"""A certificate's cuts were chosen with one machine's rounding and one release's bounds. It must
be accepted with others too."""

import json
from pathlib import Path

import numpy as np
import pytest

from ands_symbolic import bifurcations, check, loads
from ands_symbolic.fields import mending
from ands_symbolic.fields.families import cover, family
from ands_symbolic.fields.zeros import sieve
from ands_symbolic.fields.zeros.search import ZeroSearch
from ands_symbolic.fields.zeros.units import UnitEquation

STORED = json.loads(Path(__file__).with_name("stored_covers.json").read_text())


def other_rounding(monkeypatch):
    draw, invert = np.random.default_rng(0), np.linalg.inv
    monkeypatch.setattr(
        np.linalg, "inv", lambda m: invert(m) * (1 + draw.uniform(-1e-12, 1e-12, m.shape))
    )


def other_shrinking(monkeypatch, change):
    for owner, name in ((cover, "contracted"), (sieve, "contracted"), (UnitEquation, "tightened")):
        original = getattr(owner, name)

        def changed(of, low, high, shrink=original):
            *first, hints = shrink(of, low, high)
            is_empty = (first[0] > first[1]).any(1, keepdims=True)
            inner = np.where(is_empty, [low, high], first)
            return *np.where(is_empty, first, change(shrink, of, inner, [low, high])), hints

        monkeypatch.setattr(owner, name, changed)


def better_bounds(monkeypatch):
    other_shrinking(monkeypatch, lambda shrink, of, inner, _: shrink(of, *inner)[:2])
    once = ZeroSearch._contract
    monkeypatch.setattr(ZeroSearch, "_contract", lambda s, x: (y := once(s, x)) and once(s, y[0]))


def worse_bounds(monkeypatch):
    other_shrinking(monkeypatch, lambda _, of, inner, outer: inner + (outer - inner) / 20)


@pytest.mark.parametrize("change", [None, other_rounding, better_bounds, worse_bounds])
@pytest.mark.parametrize("name", STORED)
def test_a_stored_certificate_is_accepted(name, change, monkeypatch):
    if change:
        change(monkeypatch)
    assert check(STORED[name]).status == "proved"


def test_other_rounding_and_another_margin_leave_nothing_to_mend(monkeypatch):
    model = loads("x' = -x + u*tanh(y); y' = -y + u*tanh(x)")
    certificate = bifurcations(model, "u=-2:2").certificate()
    other_rounding(monkeypatch)
    monkeypatch.setattr(family, "_MARGIN", 1 / 3)
    monkeypatch.setattr(mending, "_FACTOR", 0)
    monkeypatch.setattr(mending, "_MORE", 0)
    assert check(certificate).status == "proved"
    assert check(certificate | {"bound": None}).status == "refuted"
