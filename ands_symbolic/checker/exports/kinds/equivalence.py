"""Exports of ``equiv``, and the proof that two fields are equal, which other kinds use too."""

from __future__ import annotations

from ....exact.decide import accurate
from ....exact.limits import QUICK_BITS
from ....exact.points import point
from ....exact.real import ONE, Scalar
from ....exact.vectors import Vector, negated
from ....model.representation import Representation
from ....model.result import Json
from ...models import at_values, matched, representation
from ..paragraph import Paragraph, identities, number, symbol, vector
from ..rocq_file import RocqFile
from ..script import Script


def _models(certificate: Json) -> tuple[Representation, Representation]:
    mu, nu = map(representation, certificate["models"])
    if mu.n != nu.n:
        return mu, nu
    return at_values(mu, certificate), at_values(matched(mu, nu, certificate)[0], certificate)


def _witness(certificate: Json, n: int) -> tuple[Vector, int]:
    """The point, and the component counted from 0."""
    return point(certificate["witness"]["point"], n), certificate["witness"]["component"] - 1


def _gap(mu: Representation, nu: Representation, x: Vector, i: int) -> Scalar:
    return mu.field(x)[i] - nu.field(x)[i]


def python(certificate: Json, script: Script) -> None:
    mu, nu = _models(certificate)
    if certificate["verdict"] == "proved":
        python_same(mu, nu, script)
        return
    first, second = script.model("mu", mu), script.model("nu", nu)
    if mu.n != nu.n:
        script.require("len(L_mu) != len(L_nu)", "the models have equally many states")
        return
    x, i = _witness(certificate, mu.n)
    script.needs_bounds = True
    script.explain(f"At this point, component {i + 1} of the two fields differs.")
    script.add(f"x = {script.vector(x)}", f"gap = field({first}, x)[{i}] - field({second}, x)[{i}]")
    script.require("sign(gap) != 0", "the fields may agree at the point")


def python_same(mu: Representation, nu: Representation, script: Script) -> None:
    first, second = script.model("mu", mu), script.model("nu", nu)
    script.explain("The fields are the same polynomials in the states and the units' values.")
    script.states(mu.n)
    script.add(f"X = field({first}, x)", f"Y = field({second}, x)")
    script.require("equal(X, Y)", "the fields are not the same polynomials")


def rocq(certificate: Json, file: RocqFile) -> None:
    mu, nu = _models(certificate)
    if certificate["verdict"] == "proved":
        rocq_same(mu, nu, file)
        return
    first, second = file.model("mu", mu), file.model("nu", nu)
    if mu.n != nu.n:
        statement = f"forall x y, length ({first} x) <> length ({second} y)"
        file.theorem("different_fields", statement, "discriminate.")
        return
    x, i = _witness(certificate, mu.n)
    file.bits = QUICK_BITS  # A rational gap is a difference of units too.
    file.takes_signs([_gap(mu, nu, x, i)])
    file.theorem(
        "different_fields",
        f"{first} {file.vector(x)} <> {second} {file.vector(x)}",
        f"intros E%(f_equal (fun v => nth {i} v 0)). revert E.",
        "apply Rminus_not_eq. unfold mu, nu. expand. bound.",
    )


def rocq_same(mu: Representation, nu: Representation, file: RocqFile) -> None:
    first, second = file.model("mu", mu), file.model("nu", nu)
    x, binder = file.variables("x", mu.n)
    at, steps, terms = file.vector(x), [], []
    for name, model in (("mu", mu), ("nu", nu)):
        stated, values = rocq_units(name, model, x, file)
        terms.append(values)
        steps += stated
    for leak, row, other_leak, other_row in zip(
        mu.linear, mu.rows, nu.linear, nu.rows, strict=True
    ):
        weights = (*leak, *row, *negated((*other_leak, *other_row)))
        file.require_identity(weights, (*terms[0], *terms[1]))
    file.theorem(
        "same_field",
        f"forall {binder}, {first} {at} = {second} {at}",
        "intros.",
        *steps,
        "unfold vector_field. rewrite units_mu, ?units_nu. clear units_mu units_nu.",
        "unfold mu, nu. expand. entrywise; algebra.",
    )


def rocq_units(
    name: str, mu: Representation, x: Vector, file: RocqFile
) -> tuple[list[str], Vector]:
    """The steps that state the units' values at x, and what the rows of (L Wv) multiply there."""
    written, values = file.units(mu.g, mu.arguments, x)
    steps = [
        f"assert (units_{name} : units {mu.g.function} (A {name}) {file.vector(x)} =",
        f"  {file.listed(['1', *written])}).",
        f"{{ unfold {name}. expand. entrywise; [reflexivity | one_unit ..]. }}",
    ]
    return steps, (*x, ONE, *values)


def latex(certificate: Json, paragraph: Paragraph) -> None:
    mu, nu = _models(certificate)
    first, second = map(representation, certificate["models"])
    if mu.n == nu.n:
        names, given = first.parameters + second.parameters, mu.assumptions + nu.assumptions
        paragraph.scope(certificate, names, given)
    paragraph.say("The systems")
    paragraph.equations(mu)
    paragraph.say("and")
    paragraph.equations(nu)
    if mu.n != nu.n:
        paragraph.say(f"are different, since they have {mu.n} and {nu.n} states.")
        return
    pairs = [(symbol(p), symbol(q)) for p, q in zip(mu.states, nu.states, strict=True) if p != q]
    if pairs:
        paragraph.say("with " + ", ".join(f"${q}$ read as ${p}$" for p, q in pairs) + ",")
    if certificate["verdict"] == "proved":
        paragraph.say("have the same vector field.", latex_same(mu, nu))
        return
    x, i = _witness(certificate, mu.n)
    gap = accurate(_gap(mu, nu, x, i))
    digits, _, exponent = gap.str(3, radius=False).partition("e")
    size = digits + rf" \cdot 10^{{{exponent.lstrip('+')}}}" * bool(exponent)
    place = vector(x) if mu.n > 1 else f"${number(x[0])}$"
    paragraph.say(
        f"have different vector fields. At the point {place}, the rate of ${symbol(mu.states[i])}$",
        f"in the first minus that in the second is about ${size}$, and interval arithmetic shows",
        "that it is not $0$.",
    )


def latex_same(mu: Representation, nu: Representation) -> str:
    facts = identities(mu.g, nu.g)
    return (
        f"Indeed, {f'use {facts} to ' * bool(facts)}collect like units, and count a unit with a "
        "constant argument as a bias: the two right-hand sides then agree term by term."
    )
