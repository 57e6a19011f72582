"""Exports of ``independent``."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb, arb_mat
from gmpy2 import mpq

from ....exact.balls import enclose, precision, rising, to_mpq
from ....exact.conditions import Condition
from ....exact.decide import is_zero
from ....exact.functions import substitute
from ....exact.limits import MAX_DETERMINANT_BITS
from ....exact.points import point
from ....exact.reading import Reader
from ....exact.real import ONE, dot, parameters
from ....exact.tokens import checked_name
from ....exact.vectors import Matrix, Vector
from ....model.activations import TANH, Activation, activation_named
from ....model.result import Json
from ....runtime.errors import TooLarge
from ...models import values_in
from ..paragraph import LEMMA, Paragraph, identities, symbol, unit, vector
from ..rocq_file import RocqFile
from ..script import Script
from .minimality import rocq_distinct

_MOST_BY_POINTS = 12
"""Rocq evaluates a number of units that grows as the cube of this."""
_INVERSE_BITS = 16
"""After the point. For atan, which is below 2, C·M is then off by less than 13 · 2^-16."""


@dataclass(frozen=True)
class _Functions:
    """The functions 1 and g(a·(1, x)), for each row a, and the evidence on them."""

    g: Activation
    rows: Matrix
    variables: list[str]
    names: frozenset[str]
    conditions: list[Condition]
    relation: Vector
    points: Matrix

    def inverse(self) -> tuple[arb_mat, int]:
        """Of the matrix of their values at the points, and bits that suffice for it."""
        arguments = [[dot(row, (ONE, *p)) for row in self.rows] for p in self.points]
        for bits in rising(MAX_DETERMINANT_BITS):
            with precision(bits):
                values = [[arb(1), *(self.g.ball(enclose(u)) for u in us)] for us in arguments]
                inverse = arb_mat(values).inv(nonstop=True)
                if all(abs(x) < 2 ** (bits // 2) for x in inverse.entries()):
                    return inverse, bits
        raise TooLarge("the matrix of values at the points is too close to singular")


def _functions(certificate: Json) -> _Functions:
    reader, values = Reader(), values_in(certificate)
    rows = reader.matrix(certificate["functions"], "the functions")
    conditions = [*reader.conditions(certificate["assume"]), *reader.domain]
    entries = [x for row in rows for x in row] + [c.value for c in conditions]
    variables = list(map(checked_name, certificate["variables"]))
    refuted = certificate["verdict"] == "refuted"
    points = () if refuted else certificate.get("points") or ()
    return _Functions(
        g=activation_named(certificate.get("activation")),
        rows=tuple(tuple(substitute(x, values) for x in row) for row in rows),
        variables=variables,
        names=frozenset().union(*map(parameters, entries)),
        conditions=conditions,
        relation=point(certificate["relation"], len(rows) + 1) if refuted else (),
        points=tuple(point(p, len(variables)) for p in points),
    )


def python(certificate: Json, script: Script) -> None:
    fs = _functions(certificate)
    script.explain("The affine functions, each with its constant term first.")
    script.matrix("A", fs.rows)
    values = f"[1, *({script.activation(fs.g)}(dot(a, [1, *x])) for a in A)]"
    if fs.relation:
        script.takes_signs([fs.relation])
        script.explain("This combination of 1 and the units is 0 for all x.")
        script.add(f"relation = {script.vector(fs.relation)}")
        script.states(len(fs.variables))
        script.add(f"units = {values}")
        script.require("is_zero(dot(relation, units))", "the relation does not hold")
        script.require("is_nonzero(relation)", "the relation may be all zeros")
    elif fs.points:
        script.explain(
            "A relation would be a vector that the matrix of values at points sends to 0."
        )
        script.matrix("points", fs.points)
        script.add(f"M = [{values} for x in points]")
        script.require(f"is_nonsingular(M, {fs.inverse()[1]})", "the matrix may be singular")
    else:
        script.takes_signs(fs.rows)
        script.explain("Lemma 4.3 (Sussmann), which is cited and not proved here, applies.")
        script.add("require_distinct(A)")


def rocq(certificate: Json, file: RocqFile) -> None:
    fs = _functions(certificate)
    if not fs.relation:
        file.assume(fs.conditions)
    file.matrix("functions", fs.rows)
    statement = f"independent {file.activation(fs.g)} {len(fs.variables)} functions"
    if fs.relation:
        file.theorem("are_dependent", f"~ {statement}", *_rocq_relation(fs, file))
    elif fs.g.independence:
        file.theorem(
            "are_independent",
            statement,
            f"apply distinct_independent; [exact {file.activation(fs.g)}_like_tanh|].",
            rocq_distinct("functions", fs.rows, file),
        )
    else:
        file.theorem("are_independent", statement, *_rocq_points(fs, file))


def _rocq_relation(fs: _Functions, file: RocqFile) -> list[str]:
    x, _ = file.variables("x", len(fs.variables))
    written, values = file.units(fs.g, fs.rows, x)
    file.require_identity(fs.relation, (ONE, *values))
    k = next(k for k, c in enumerate(fs.relation) if not is_zero(c))
    file.takes_signs([fs.relation[k]])
    return [
        f"pose (c := {file.vector(fs.relation)}).",
        f"intro H. absurd (nth {k} c 0 = 0); [unfold c; expand; compare|].",
        "apply H; [|cbn; lia]. clear H. intros x size.",
        *(f"destruct x as [|{file.scalar(name)} x]; [discriminate size|]." for name in x),
        "destruct x; [|discriminate size].",
        f"replace (values _ _ _) with {file.listed(written)}.",
        "- unfold c. expand. algebra.",
        "- symmetry. unfold functions. expand. entrywise; one_unit.",
    ]


def _rocq_points(fs: _Functions, file: RocqFile) -> list[str]:
    if len(fs.rows) > _MOST_BY_POINTS:
        raise TooLarge(
            f"Lemma 4.3 does not cover {fs.g.name}, and without it a Rocq file takes at most "
            f"{_MOST_BY_POINTS} functions"
        )
    inverse, file.bits = fs.inverse()
    file.libraries.append("Points")
    file.matrix("points", fs.points)
    grid = 2**_INVERSE_BITS
    rounded = (tuple(mpq(round(to_mpq(x) * grid), grid) for x in row) for row in inverse.tolist())
    file.matrix("near_inverse", tuple(rounded))
    return [
        f"apply (by_points _ _ _ points near_inverse (/ {len(fs.points) + 1})).",
        "- cbn. lra.",
        "- repeat split.",
        "- unfold functions, points, near_inverse, less_one. expand.",
        "  repeat apply conj; try exact I; lazymatch goal with",
        "  | |- _ = _ => reflexivity | _ => bound end.",
    ]


def latex(certificate: Json, paragraph: Paragraph) -> None:
    fs = _functions(certificate)
    paragraph.scope(certificate, fs.names, fs.conditions)
    units = ", ".join(["$1$", *(f"${unit(fs.g, a, fs.variables)}$" for a in fs.rows)])
    variables = ", ".join(f"${symbol(name)}$" for name in fs.variables)
    paragraph.say(f"The functions {units}" + f" of {variables}" * bool(variables), "are linearly")
    if fs.relation:
        facts = identities(fs.g)
        paragraph.say(
            f"dependent: their combination with the coefficients {vector(fs.relation)}",
            "vanishes identically" + f", given that {facts}" * bool(facts) + ".",
        )
    elif fs.points:
        paragraph.say(
            "independent: interval arithmetic shows that the matrix of their values at the points",
            f"{', '.join(map(vector, fs.points))} is nonsingular.",
        )
    else:
        paragraph.say(
            f"independent by {LEMMA}, since no argument is constant and no two are equal or",
            "opposite." if fs.g is TANH else f"opposite, and since {identities(fs.g)}.",
        )
