"""Certificates of kind ``independent``."""

from __future__ import annotations

from flint import arb, arb_mat

from ..exact.balls import ball_sign, enclose, precision, rising
from ..exact.conditions import Condition
from ..exact.decide import is_zero, vanishes
from ..exact.functions import substitute
from ..exact.limits import FINE_BITS, MAX_DETERMINANT_BITS
from ..exact.points import point
from ..exact.reading import Reader
from ..exact.real import ONE, dot, parameter, parameters_in, total
from ..exact.tokens import checked_name
from ..exact.vectors import Matrix
from ..formats.matrices import written
from ..model.activations import Activation, activation_named
from ..model.display import affine
from ..model.fingerprint import text_fingerprint
from ..model.result import Json, shortened
from .cases import CaseSplit
from .claim import Claim, Rejected, confirm, field
from .minimality import confirm_lemma, confirm_theorem
from .models import scope, values_in

_MOST_POINTS = 256
"""Four times what the search writes. It keeps the determinant quick."""
_MOST_SHOWN = 12
"""With more functions or variables, the claim names them by a fingerprint."""


def check(certificate: Json) -> Claim:
    reader = Reader()
    rows = reader.matrix(field(certificate, "functions", list), "the functions")
    variables = list(map(checked_name, field(certificate, "variables", list)))
    shaped = len(set(variables)) == len(variables) and {*map(len, rows)} <= {len(variables) + 1}
    confirm(shaped, "each function must be a constant and one slope for each variable")
    g = activation_named(certificate.get("activation"))
    conditions = [*reader.conditions(field(certificate, "assume", list)), *reader.domain]
    names = parameters_in([x for row in rows for x in row] + [c.value for c in conditions])
    confirm(names.isdisjoint(variables), "a variable stands among the coefficients")
    units = shortened(
        [f"{g.function}({affine(row, variables)})" for row in rows[:_MOST_SHOWN]], count=len(rows)
    )
    subject = f"{', '.join(['1', *units])}, as functions of {', '.join(shortened(variables))},"
    if max(len(rows), len(variables)) > _MOST_SHOWN:
        subject += f" with the fingerprint {text_fingerprint(str([variables, written(rows)]))},"
    values = values_in(certificate)
    if certificate["verdict"] == "refuted":
        confirm(names <= set(values), "a refutation needs a value for each parameter")
        allowed = (Condition(substitute(c.value, values), c.relation).holds() for c in conditions)
        confirm(all(allowed), "the values break an assumption")
        rows = tuple(tuple(substitute(x, values) for x in row) for row in rows)
        _confirm_relation(rows, variables, g, certificate)
        return Claim(f"{subject} are linearly dependent{scope(certificate, names, conditions)}.")
    statement = f"{subject} are linearly independent{scope(certificate, names, conditions)}."
    if "cases" in certificate:
        confirm_theorem(g)
        split = CaseSplit(certificate, conditions)
        for case in split.cases:
            case.confirm_distinct(case.matrix(rows))
        return Claim(statement, (g.independence, *split.rests_on))
    if certificate.get("points") is None:
        confirm_lemma(g, rows)
        return Claim(statement, (g.independence,))
    _confirm_nonsingular(rows, len(variables), g, certificate)
    return Claim(statement)


def _confirm_relation(rows: Matrix, variables: list[str], g: Activation, certificate: Json) -> None:
    constant, *weights = point(field(certificate, "relation", list), len(rows) + 1, "the relation")
    confirm(not all(map(is_zero, [constant, *weights])), "the relation is all zeros")
    x = [ONE, *map(parameter, variables)]
    terms = (c * g.exact(dot(row, x)) for c, row in zip(weights, rows, strict=True) if c)
    confirm(vanishes(total([constant, *terms])), "the relation does not hold")


def _confirm_nonsingular(rows: Matrix, n: int, g: Activation, certificate: Json) -> None:
    points = [point(p, n) for p in field(certificate, "points", list)]
    confirm(len(points) == len(rows) + 1 <= _MOST_POINTS, "it needs one point for each function")
    arguments = [[dot(row, (ONE, *p)) for row in rows] for p in points]
    for bits in rising(MAX_DETERMINANT_BITS, FINE_BITS):
        with precision(bits):
            values = [[arb(1), *(g.ball(enclose(u)) for u in us)] for us in arguments]
            if ball_sign(arb_mat(values).det()):
                return
    raise Rejected("the matrix of values at the points is not shown to be nonsingular")
