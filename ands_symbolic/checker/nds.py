"""Checks a certificate of ``nds``: a space of deviations, an ideal, or a nonzero derivative."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

from flint import arb, arb_series, fmpz_mpoly_ctx, fmpz_mpoly_vec
from gmpy2 import mpq

from ..exact.balls import ball_sign, enclose, precision, rising, series_length
from ..exact.decide import vanishes
from ..exact.enclosure import Enclosure, decimal_ball
from ..exact.fold import Fold
from ..exact.functions import derivative, substitute
from ..exact.linear import is_rational, null_space
from ..exact.pacing import paced
from ..exact.points import number, point
from ..exact.real import (
    Atom,
    Polynomial,
    Real,
    Scalar,
    atoms,
    dot,
    parameter,
    parameters,
    parts,
    total,
)
from ..exact.writing import text
from ..model.leak import diagonal
from ..model.pair import Pair
from ..model.result import Json
from .claim import Claim, Rejected, confirm, field
from .models import described, network_or_pair
from .nds_domain import candidate, needed_everywhere
from .taylor import MAX_ORDER, MAX_PRECISION, bounded_field, series, vectors

MAX_VARIABLES = 200
"""Of an ideal. The search stops far below it, and differentiating may add atoms without end."""
MAX_POWER = 1000
"""Of a variable in a generator, which is multiplied out on the graph of h."""
_MOST_REFINED = 16
"""Times the search's precision that our series may need to fall inside its enclosure."""
_NOT_ANALYTIC = "h is not shown to be analytic at the point"


def check(certificate: Json) -> Claim:
    """What the certificate proves, or ``Rejected``."""
    pair, verdict = (
        network_or_pair(field(certificate, "model", dict)),
        field(certificate, "verdict", str),
    )
    confirm(verdict in ("proved", "refuted"), 'the verdict must be "proved" or "refuted"')
    subject = f"the pair {described(pair)}"
    if verdict == "refuted":
        if not isinstance(pair, Pair):
            raise Rejected("a representation always produces a dynamical system")
        where = _check_failure(pair, certificate)
        return Claim(f"{subject} produces no dynamical system{where}", ("Proposition 3.3",))
    statement = f"{subject} produces a dynamical system"
    if pair.parameters:
        assumed = f" with {', '.join(map(str, pair.assumptions))}" * bool(pair.assumptions)
        statement += f", for all {', '.join(pair.parameters)}{assumed}"
    if not isinstance(pair, Pair):
        return Claim(statement, ("Corollary 3.4",))
    for name in field(certificate, "solved", list):
        pair = _solved_for(pair, name)
    if "ideal" in certificate:
        check_ideal(pair, field(certificate, "ideal", dict))
        rests_on, analytic = ["the ideal lemma (docs/methods/invariants.md)"], True
    else:
        analytic = _check_deviations(pair, vectors(certificate, "deviations", pair.r))
        rests_on = ["the deviation lemma (docs/methods/invariants.md)"]
    for c in (conditions := needed_everywhere(pair, analytic=analytic)):
        broken = candidate([*pair.assumptions, c.negated()])
        confirm(broken is None, f"h is not shown to be smooth: it needs {c} for all x")
    rests_on += ["z3, that h is defined and smooth"] * bool(conditions)
    return Claim(statement, ("Proposition 3.3", *rests_on))


def _solved_for(pair: Pair, name: Any) -> Pair:
    """The pair with the value for this parameter that an assumed equation forces."""
    confirm(name in pair.parameters, '"solved" names no parameter')
    for c in pair.assumptions:
        slope = derivative(c.value, name)
        if c.relation == "==" and slope and not isinstance(slope, Real):
            rest = c.value - slope * parameter(name)
            if name not in parameters(rest):
                return pair.subs({name: -rest / slope})
    raise Rejected(f"no assumed equation gives {name}")


def _velocities(pair: Pair, hidden: Sequence[Scalar]) -> tuple[tuple[Scalar, ...], list[Scalar]]:
    """F_W at (x, hidden), and G: what its visible part falls short of that at (x, h(x))."""
    x = list(map(parameter, pair.states))
    here, on_graph = (pair.network.field([*x, *u]) for u in (hidden, pair.h))
    return here, [on_graph[i] - here[i] for i in range(pair.n)]


def _check_deviations(pair: Pair, basis: Sequence[Sequence[Scalar]]) -> bool:
    """Confirms the deviation lemma's hypotheses. True if that took derivatives of h."""
    confirm(is_rational(basis), '"deviations" must be rational')
    linear = pair.network.linear
    one_tau = linear == diagonal([linear[0][0]] * len(linear))
    if not basis and one_tau and pair.a is not None and not pair.defects():
        return True
    s = [parameter(f"#{j}") for j in range(len(basis))]
    hidden = [f + dot([b[k] for b in basis], s) for k, f in enumerate(pair.h)]
    velocity, G = _velocities(pair, hidden)
    confirm(all(map(vanishes, G)), "these deviations change the visible velocity")
    normals = null_space(basis, pair.r)
    for c in paced(normals):
        f = dot(c, pair.h)
        along = dot([derivative(f, x) for x in pair.states], velocity[: pair.n])
        confirm(vanishes(dot(c, velocity[pair.n :]) - along), "the deviation leaves its space")
    return bool(normals)


def check_ideal(pair: Pair, ideal: Json) -> None:
    """G and each generator's derivative lie in the ideal, which vanishes on the graph."""
    names = [f"#{k + 1}" for k in range(pair.r)]
    velocity, G = _velocities(pair, list(map(parameter, names)))
    rate: dict[Atom, Scalar] = {}
    waiting = [atom for x in G for atom in atoms(x)]
    for atom in waiting:
        if atom not in rate:
            confirm(len(rate) < MAX_VARIABLES, "the ideal needs too many variables")
            rate[atom] = dot([derivative(atom.real(), x) for x in (*pair.states, *names)], velocity)
            waiting.extend(atoms(rate[atom]))
    named, listed = {text(atom.real()): atom for atom in rate}, field(ideal, "variables", list)
    confirm(sorted(map(repr, listed)) == sorted(map(repr, named)), "the variables are not G's")
    confirm(len(named) == len(rate), "two variables have one name")
    variables = [named[name] for name in listed]
    ring: Any = fmpz_mpoly_ctx.get(("v", len(variables)), "degrevlex")

    def cleared(*ps: Polynomial) -> list[Any]:
        """All of them times one whole number, which makes their coefficients whole."""
        scale = math.lcm(*(int(c.denominator) for p in ps for c in p.values()))
        return [
            ring.from_dict(
                {tuple(dict(m).get(v, 0) for v in variables): int(c * scale) for m, c in p.items()}
            )
            for p in ps
        ]

    fractions = [cleared(*parts(rate[v])) for v in variables]
    divisor = ring.constant(1)
    for _, bottom in fractions:
        divisor = divisor * bottom / divisor.gcd(bottom)
    generators = [_generator(terms, ring) for terms in field(ideal, "generators", list)]
    members = [cleared(parts(x)[0])[0] for x in G]
    graph = [substitute(v.real(), dict(zip(names, pair.h, strict=True))) for v in variables]
    for p in paced(generators):
        value = total(
            math.prod((x ** int(e) for x, e in zip(graph, es, strict=True)), start=mpq(int(c)))
            for es, c in p.terms()
        )
        confirm(vanishes(value), "a generator does not vanish on the graph of h")
        steps = (p.derivative(j) * top * (divisor / by) for j, (top, by) in enumerate(fractions))
        members.append(sum(steps, ring.constant(0)))
    basis = fmpz_mpoly_vec(generators, ring)
    closed = all(p.reduction_primitive_part(basis).is_zero() for p in paced(members))
    confirm(closed, "G, or the derivative of a generator, is not shown to lie in the ideal")


def _generator(terms: Any, ring: Any) -> Any:
    confirm(isinstance(terms, list), "a generator is a list of terms")
    coefficients = {}
    for term in terms:
        confirm(isinstance(term, list) and len(term) == 1 + ring.nvars(), "a term is malformed")
        c, powers = number(term[0], "a coefficient"), tuple(term[1:])
        small = all(type(e) is int and 0 <= e <= MAX_POWER for e in powers)
        if isinstance(c, Real) or c.denominator != 1 or not small:
            raise Rejected("a term is malformed")
        coefficients[powers] = int(c)
    p = ring.from_dict(coefficients)
    confirm(not p.is_zero(), "a generator is 0")
    return p


def _check_failure(pair: Pair, certificate: Json) -> str:
    witness = field(certificate, "witness", dict)
    values = {name: number(x, "a value") for name, x in field(witness, "values", dict).items()}
    pair = pair.subs(values) if values else pair
    confirm(not pair.parameters, "a parameter has no value")
    order = bounded_field(witness, "order", 1, MAX_ORDER)
    i = bounded_field(witness, "component", 1, pair.n) - 1
    x, stated = point(field(witness, "point", list), pair.n), field(witness, "derivative", dict)
    confirm(bool(ball_sign(Enclosure.from_json(stated).ball())), "the enclosure contains 0")
    least = bounded_field(certificate, "bits", 2, MAX_PRECISION)
    for bits in rising(_MOST_REFINED * least, 2 * least):
        with precision(bits), series_length(order + 1):
            value = _coefficient(pair, x, order, i) * math.factorial(order)
            error, allowed = abs(value - decimal_ball(stated["mid"])), decimal_ball(stated["rad"])
        if error <= allowed:
            return "".join(f", with {name} = {text(v)}" for name, v in values.items())
        if error > allowed:
            break
    raise Rejected("the derivative is not shown to lie in the stated enclosure")


def _coefficient(pair: Pair, x: Sequence[Scalar], order: int, i: int) -> arb:
    """The coefficient of t^order in G_i."""
    network, result = pair.network, arb(0)
    [(u, y)] = series(network, [((*x, *pair.h_at(x)), order)], None)
    states = {name: arb_series(list(u[:, j])) for j, name in enumerate(pair.states)}
    expanded = Fold(_constant, functools.partial(_expanded_atom, states), divide=_divided)
    for k, f in enumerate(pair.h, pair.n):
        z = expanded(f)
        if (form := network.g.in_tanh) is None:
            g = network.g.series(z)
        else:  # the offset has no derivative
            g = _expanded_tanh(z * enclose(form.steepness)) * enclose(form.height)
        result += enclose(network.linear[i][k]) * (z[order] - u[order, k])
        result += enclose(network.w[k + 1][i]) * (g[order] - y[order, k + 1])
    return result


def _expanded_tanh(z: Any) -> Any:
    # Away from 0 the constant ±1 is kept out of the quotient, so that saturation costs no digits.
    side = 1 if z[0].mid() > 0 else -1
    small = (-2 * side * z).exp()
    return side * (1 - _divided(2 * small, 1 + small))


def _constant(x: Scalar) -> Any:
    return arb_series([enclose(x)])


def _divided(top: Any, bottom: Any) -> Any:
    confirm(bool(ball_sign(bottom[0])), _NOT_ANALYTIC)
    return top * bottom.inv()


def _expanded_atom(states: dict[str, Any], atom: Atom, expanded: Fold[Any]) -> Any:
    """The series of an atom along x(t)."""
    if not atom.parameters:
        return _constant(atom.real())
    inner = expanded(atom.arg)
    match atom.kind:
        case "parameter":
            return states[atom.data]
        case "tanh":
            return _expanded_tanh(inner)
        case "exp":
            return inner.exp()
        case "opaque":
            return atom.data.series(inner)
        case "log" | "radical":
            confirm(inner[0] > 0, _NOT_ANALYTIC)
            return inner.log() if atom.kind == "log" else (inner.log() / atom.data).exp()
    raise atom.unexpected("a Taylor series")
