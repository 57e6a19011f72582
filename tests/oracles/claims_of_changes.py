"""Judges, by brute force in fractions, of the claims about changes of coordinates."""

import itertools
from fractions import Fraction

import sympy

from ands_symbolic import Change, equivalent
from ands_symbolic.formats.matrices import from_json

from .coordinates import Network, _equations, _has_invertible_solution, carries, has_change

SPEEDS = (1, 2, 3, Fraction(1, 2), Fraction(1, 3))
"""Those that are tried for a change of time."""


def plain(mu):
    """A rational network with an odd activation, without units that are dead or that repeat.

    None for any other, and for one with a constant unit that is not 0.
    """
    entries = [*mu.L, *mu.Wv, *mu.A]
    if mu.activation == "logistic" or not all(x.is_Rational for x in entries):
        return None
    rows = [*sympy.eye(mu.n + 1)[1:, :].tolist(), *mu.A.tolist()]
    units = {}
    for row, weights in zip(rows, mu.Wv[:, 1:].T.tolist(), strict=True):
        if sign := next((sympy.sign(x) for x in row[::-1] if x), 0):
            key = tuple(sign * x for x in row)
            units[key] = units.get(key, sympy.zeros(mu.n, 1)) + sign * sympy.Matrix(weights)
    units = [(fractions(row), fractions(w)) for row, w in units.items() if any(w)]
    if not all(any(row[1:]) for row, _ in units):
        return None
    return Network(list(map(fractions, mu.L.tolist())), fractions(mu.Wv[:, 0]), units)


def fractions(row):
    return [Fraction(int(x.p), int(x.q)) for x in row]


def change(data, claim):
    models, values = list(map(from_json, data["models"])), data.get("values", {})
    mu, nu = (m.subs({x: values.get(x, "7/5") for x in m.parameters}) for m in models)
    if data["verdict"] == "proved":
        found = Change(*(data["change"][key] for key in "Pqs"))
        assert carries(found, mu, nu)
        assert "time" in data["up_to"] or found.s == 1
        assert "coordinates" in data["up_to"] or (found.P.is_Identity and not any(found.q))
        return
    assert equivalent(mu, nu, up_to=data["up_to"]).status != "proved"
    first, second = plain(mu), plain(nu)
    if first and second and "coordinates" in data["up_to"] and mu.n == nu.n:
        speeds = SPEEDS if "time" in data["up_to"] else [1]
        is_small = len(first.units) <= 3 and mu.activation == nu.activation
        assert not is_small or not any(has_change(first, second, s) for s in speeds)


def symmetries(data, claim):
    mu = from_json(data["model"])
    for entry in data["symmetries"]:
        assert carries(Change(*(entry["change"][key] for key in "Pqs")), mu, mu)
    if network := plain(mu.with_tanh() if mu.activation == "logistic" else mu):
        order = sum(
            _has_invertible_solution(mu.n, _equations(network, network, 1, units, signs))
            for units in itertools.permutations(network.units)
            for signs in itertools.product((1, -1), repeat=len(network.units))
        )
        assert data["order"] == str(order)
        fixed = list(_equations(network, network, 1, network.units, [1] * len(network.units)))
        unknowns = list(itertools.product(range(mu.n), range(mu.n + 1)))
        matrix = sympy.Matrix([[terms.get(x, 0) for x in unknowns] for terms, _ in fixed])
        assert data["dimension"] == len(unknowns) - matrix.to_DM().rank()
