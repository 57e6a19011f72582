"""Exports of ``change``: a change that carries one model to the other, or that there is none."""

from __future__ import annotations

import textwrap
from itertools import chain

from ....exact.linear import is_rational, solve
from ....exact.reading import Matrix
from ....exact.real import ONE, Scalar, atoms, dot, parameters
from ....model.activations import TANH
from ....model.change import Change
from ....model.representation import Representation
from ....model.result import Json
from ....runtime.errors import Undecided
from ...change import TwoModels
from ...changes.forms import (
    ReducedField,
    identity,
    is_nought,
    normal_form,
    product,
    scaled,
    transpose,
)
from ...replay import opposite
from ..obstacles import latex_obstacle
from ..paragraph import Paragraph, identities, number, symbol
from ..plain_cases import SPEED, Absurd, Assumed, CaseFinder, PlainCase, Terms, UnitCases
from ..rocq_file import RocqFile
from ..script import Script
from . import equivalence
from .equivalence import rocq_units
from .minimality import rocq_distinct


def _weights(form: ReducedField) -> Matrix:
    return transpose(form.columns) or ((),) * form.n


def _rows(change: Change) -> Matrix:
    """(q P)."""
    return tuple((c, *row) for c, row in zip(change.shift, change.matrix, strict=True))


def _name_unknowns(document: Script | RocqFile, finder: CaseFinder, *patterns: str) -> None:
    """The patterns are for q_i, P_ij, p_i, Q_ij and s."""
    document.atoms |= dict.fromkeys(atoms(SPEED), patterns[4])
    for rows, (shift, matrix) in ((finder.C, patterns[:2]), (finder.D, patterns[2:4])):
        for i, row in enumerate(rows):
            for j, x in enumerate(row):
                name = (matrix if j else shift).format(i=i, j=j - 1, place=j)
                document.atoms |= dict.fromkeys(atoms(x), name)


def python(certificate: Json, script: Script) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    if mu.n != nu.n:
        equivalence.python(certificate, script)
        return
    fields = script.model("mu", mu), script.model("nu", nu)
    if certificate["verdict"] == "refuted":
        _python_refutation(models, fields, script)
        return
    change, _ = models.change(certificate)
    script.explain("The change y = P x + q, as the rows of (q P), and its speed.")
    script.matrix("C", _rows(change))
    script.add(f"s = {script.scalar(change.speed)}")
    script.takes_signs([(change.speed,), *change.matrix])
    if parameters(change.speed):
        script.cite("that the assumptions make s positive")
    else:
        script.require("is_positive([s])", "s may not be positive")
    back = _inverse(change)
    script.explain("Its inverse.")
    script.matrix("D", _rows(back))
    if back.parameters:
        script.cite("that the assumptions keep the divisors in C and D from 0")
    else:
        script.takes_signs(_rows(back))
        script.require("is_defined(C + D)", "a divisor may be 0")
    script.require("all(map(is_zero, inverse_equations(C, D)))", "D does not undo C")
    script.explain("Y(P x + q) and s P X(x) are the same polynomials in x and the units' values.")
    script.states(mu.n)
    script.add(f"X = field({fields[0]}, x)", f"Y = field({fields[1]}, image(C, [1, *x]))")
    script.require(
        "equal(Y, image(C, [0, *(s * v for v in X)]))", "the change does not carry X to Y"
    )


def _inverse(change: Change) -> Change:
    """Quotients cancel, so with parameters too its only new divisors are factors of det P."""
    if (rows := solve(change.matrix, identity(change.n), is_nought)) is None:
        raise Undecided("the inverse of P was not found")
    return Change.of(rows, [-dot(row, change.shift) for row in rows])


def _python_refutation(models: TwoModels, fields: tuple[str, str], script: Script) -> None:
    forms, n = (normal_form(models.mu), normal_form(models.nu)), models.mu.n
    script.takes_signs(row for form in forms for row in (*form.affine, *form.rows, *form.columns))
    script.states(n)
    for name, form, given in zip(("one", "two"), forms, fields, strict=True):
        script.explain("A normal form: no unit is constant or silent, and no two are alike.")
        parts = ", ".join(map(script.rows, (form.affine, _weights(form), form.rows)))
        script.add(f"{name} = ({parts})")
        same = f"equal(field({given}, x), normal_field({script.activation(form.g)}, {name}, x))"
        script.require(same, "a normal form has another field")
        script.require(f"all(map(is_nonzero, zip(*{name}[1])))", "a unit may send nothing")
        script.add(f"require_distinct({name}[2])")
    script.explain(
        "By Lemma 4.3 (Sussmann), which is cited and not proved here, a change carries the linear "
        "part to the linear part, and each unit to plus or minus a unit, one to one."
    )
    if forms[0].r != forms[1].r:
        script.require("len(one[2]) != len(two[2])", "the forms have equally many units")
        return
    finder, s = CaseFinder(*forms, models.moves_states), SPEED if models.moves_time else ONE
    _name_unknowns(script, finder, *(f"{m}[{{i}}][{{place}}]" for m in "CCDD"), "s")
    script.explain("The change is y = C (1, x) with the speed s, and x = D (1, y).")
    unknown = f'[[Dummy("c") for _ in range({n + 1})] for _ in range({n})]'
    script.add(
        f"C = {unknown if models.moves_states else script.rows(finder.C)}",
        f"D = {unknown}",
        's = Dummy("s")' if models.moves_time else "s = 1",
        "known = inverse_equations(C, D) + inverse_equations(D, C)",
        "known += linear_equations(one, two, C, s)",
    )
    script.explain("Each case ends in a sum of multiples of its equations, which are numbered.")
    script.add(f"cases = {_python_case(finder.case((), s), script)}")
    script.add("rule_out(cases, one, two, C, s, known)")


def _python_case(case: PlainCase, script: Script) -> str:
    if isinstance(case, UnitCases):
        inner = ",\n".join(_python_case(x, script) for x in case.cases)
        return f'("unit", {case.unit}, [\n{textwrap.indent(inner, "    ")}])'
    terms = script.listed(f"({k}, {script.scalar(x)})" for k, x in case.terms)
    if isinstance(case, Absurd):
        return f'("absurd", {terms}, {script.scalar(case.value)})'
    stated = f"{terms}, {case.degree}, {script.scalar(case.power)}"
    if case.rest is None:
        return f'("no speed", {stated})'
    s, rest = case.rest
    script.takes_signs([(s,)])
    return f'("speed", {stated}, {script.scalar(s)},\n{_python_case(rest, script)})'


def rocq(certificate: Json, file: RocqFile) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    if mu.n != nu.n:
        equivalence.rocq(certificate, file)
        return
    fields = f"({file.model('mu', mu)}) ({file.model('nu', nu)})"
    if certificate["verdict"] == "refuted":
        _rocq_refutation(models, fields, file)
        return
    change, _ = models.change(certificate)
    file.libraries.append("Changes")
    file.takes_signs(x for x in [change.speed] if not parameters(x))
    x, binder = file.variables("x", mu.n)
    y, back = change.at(x), _inverse(change)
    at, image = file.vector(x), file.vector(y)
    for names, both in (("Pq", change), ("Qp", back)):
        file.add(f"Definition {names[0]}' := entry {file.rows(both.matrix)}.")
        file.add(f"Definition {names[1]}' := coordinate {file.vector(both.shift)}.", "")
    file.add("Ltac forward_in_time := solve [lra | bound | nra | by_signs].", "")
    forth, s = f"{mu.n} P' q'", f"({file.scalar(change.speed)})"
    (ours, terms), (theirs, others) = rocq_units("mu", mu, x, file), rocq_units("nu", nu, y, file)
    sent = product(scaled(change.matrix, change.speed), _side_by_side(mu))
    for row, other in zip(sent, _side_by_side(nu), strict=True):
        file.require_identity((*row, *opposite(other)), (*terms, *others))
    for row, c, z in zip(back.matrix, back.shift, x, strict=True):
        file.require_identity((*row, c, -ONE), (*y, ONE, z))
    unfold = "unfold P', q', Q', p'; move_points; entrywise; algebra."
    file.theorem(
        "term_by_term",
        f"forall {binder}, vector_field {nu.g.function} nu {image} =\n"
        f"  scaled {s} (pushed {forth} (vector_field {mu.g.function} mu {at}))",
        "intros.",
        *ours,
        *theirs,
        "unfold vector_field. rewrite units_mu, ?units_nu. clear units_mu units_nu.",
        f"unfold mu, nu. expand. {unfold}",
    )
    opened = f"intros x size; do {mu.n} (destruct x as [|? x]; [discriminate size|]);"
    opened += "\n    (destruct x; [|discriminate size])"
    file.theorem(
        "is_change",
        f"carries {forth} {s} {fields}",
        "split; [forward_in_time | split].",
        f"- exists Q', p'. split; {opened};",
        f"  {unfold}",
        f"- {opened}.",
        f"  rewrite <- term_by_term. f_equal. {unfold}",
    )


def _side_by_side(mu: Representation) -> Matrix:
    return tuple(leak + row for leak, row in zip(mu.linear, mu.rows, strict=True))


def _rocq_refutation(models: TwoModels, fields: str, file: RocqFile) -> None:
    forms, n = (normal_form(models.mu), normal_form(models.nu)), models.mu.n
    if any(form.r and form.g is not TANH for form in forms):
        raise Undecided("a Rocq file has Lemma 4.3 only for activations made of tanh")
    for name, mu, form in zip(("mu", "nu"), (models.mu, models.nu), forms, strict=True):
        _rocq_form(name, mu, form, file)
    file.libraries += ["Changes", "Matchings"]
    change = "P' q'" if models.moves_states else "identity origin"
    s = "s'" if models.moves_time else "1"
    binders = " ".join([change] * models.moves_states + [s] * models.moves_time)
    proof = [
        f"intros {binders} H. pose proof (proj1 H) as forwards.",
        f"apply (matching {n} _ _ _ _ _ _ _ _ _ _ _ form_mu form_nu irreducible_mu irreducible_nu",
        "  eq_refl) in H as (count & (Q' & p' & known) & partner).",
    ]
    if forms[0].r != forms[1].r:
        proof.append("discriminate count.")
    else:
        finder, speed = CaseFinder(*forms, models.moves_states), SPEED if models.moves_time else ONE
        patterns = "(q' {i}%nat)", "(P' {i}%nat {j}%nat)", "(p' {i}%nat)", "(Q' {i}%nat {j}%nat)"
        _name_unknowns(file, finder, *patterns, "s'")
        file.add(
            "Ltac sum known terms :=",
            "  apply (by_combination terms _ _ known);",
            "  unfold M_mu, W_mu, rows_mu, M_nu, W_nu, rows_nu; write_equations; algebra.",
            "",
        )
        proof += _RocqCases(finder, file).proof(finder.case((), speed), (), speed)
    file.theorem("no_change", f"forall {binders}, ~ carries {n} {change} {s} {fields}", *proof)


def _rocq_form(name: str, mu: Representation, form: ReducedField, file: RocqFile) -> None:
    """Define a model's normal form, and prove that it has the same field and is irreducible."""
    for part, rows in (("M", form.affine), ("W", _weights(form)), ("rows", form.rows)):
        file.matrix(f"{part}_{name}", rows)
    x, _ = file.variables("x", mu.n)
    steps, terms = rocq_units(name, mu, x, file)
    written, values = file.units(TANH, form.rows, x)
    for row, m, w in zip(_side_by_side(mu), form.affine, _weights(form), strict=True):
        file.require_identity((*row, *opposite(m + w)), (*terms, ONE, *x, *values))
    names = [file.scalar(z) for z in x]
    file.theorem(
        f"form_{name}",
        f"forall x, length x = {mu.n}%nat ->\n  vector_field {mu.g.function} {name} x = "
        f"normal_form M_{name} W_{name} rows_{name} x",
        f"intros x size. destruct x as {'[|'.join(['', *(f'{z} ' for z in names), '? ?'])}"
        f"{']' * (mu.n + 1)}; try discriminate size.",
        *steps,
        f"assert (E : values tanh rows_{name} {file.vector(x)} = {file.listed(written)}).",
        f"{{ unfold rows_{name}. expand. entrywise; one_unit. }}",
        f"unfold vector_field, normal_form. rewrite units_{name}, E. clear units_{name} E.",
        f"unfold {name}, M_{name}, W_{name}, image. expand. entrywise; algebra.",
    )
    file.takes_signs(next(x for x in w if not is_nought(x)) for w in form.columns)
    file.theorem(
        f"irreducible_{name}",
        f"irreducible {mu.n} W_{name} rows_{name}",
        "split.",
        f"- {rocq_distinct(f'rows_{name}', form.rows, file)}",
        f"- unfold W_{name}, rows_{name}. conditions. compare.",
    )


class _RocqCases:
    """Each step has the hypothesis ``known``, that the equations so far are 0, and proves False."""

    def __init__(self, finder: CaseFinder, file: RocqFile) -> None:
        self.finder, self.file = finder, file
        tables = (rows for f in finder.forms for rows in (f.affine, f.rows, f.columns))
        self.is_rational = is_rational(list(chain(*tables)))

    def proof(self, case: PlainCase, pairs: Assumed, s: Scalar) -> list[str]:
        file = self.file
        if isinstance(case, UnitCases):
            j = case.unit
            lines = [
                f"revert known. apply (by_cases _ _ _ (partner {j}%nat ltac:(cbn; lia))).",
                "cases known.",
            ]
            for k, inner in enumerate(case.cases):
                steps = "\n".join(self.proof(inner, (*pairs, (2 * j, k)), s))
                lines += ("{ " + steps.replace("\n", "\n  ") + " }").splitlines()
            return lines
        if isinstance(case, Absurd):
            file.takes_signs([case.value])
            terms = self._terms(case.terms, case.value, pairs, s)
            return [f"absurd ({file.scalar(case.value)} = 0); [compare | sum known {terms}]."]
        terms = self._terms(case.terms, s**case.degree - case.power, pairs, s)
        if case.rest is None:
            file.takes_signs([case.power])
            lemma = f"no_speed {case.degree} s' ({file.scalar(case.power)}) forwards"
            return [f"apply ({lemma}); [solve [lra | bound] | sum known {terms}]."]
        speed, rest = case.rest
        file.takes_signs([speed])
        return [
            f"assert (s' = {file.scalar(speed)}) as ->.",
            f"{{ apply (one_speed {case.degree - 1}); [easy | compare | sum known {terms}]. }}",
            *self.proof(rest, pairs, speed),
        ]

    def _terms(self, terms: Terms, value: Scalar, pairs: Assumed, s: Scalar) -> str:
        if not self.is_rational:
            known = self.finder.inverse_equations() + self.finder.equations(pairs, s)
            multiples = [*(x for _, x in terms), -ONE]
            self.file.require_identity(multiples, [*(known[k] for k, _ in terms), value])
        return self.file.listed(f"term {k} ({self.file.scalar(x)})" for k, x in terms)


def latex(certificate: Json, paragraph: Paragraph) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    paragraph.scope(certificate, models.parameters, mu.assumptions + nu.assumptions)
    paragraph.say("Let $X$ be the vector field of")
    paragraph.equations(mu)
    paragraph.say("and $Y$ that of")
    paragraph.equations(nu)
    pairs = [(symbol(p), symbol(q)) for p, q in zip(mu.states, nu.states, strict=False) if p != q]
    if pairs and models.pairing:
        paragraph.say("with " + ", ".join(f"${q}$ read as ${p}$" for p, q in pairs) + ".")
    s = "s" if models.moves_time else ""
    law = f"$Y(Px + q) = {s}PX(x)$" if models.moves_states else "$Y(x) = sX(x)$"
    if certificate["verdict"] == "refuted":
        parts = ["invertible $P$ and no $q$"] * models.moves_states + [
            "$s > 0$"
        ] * models.moves_time
        paragraph.say(f"For no {', and no '.join(parts)}, is {law} at every point $x$.")
        latex_obstacle(models, certificate["obstacle"], paragraph)
        return
    change, _ = models.change(certificate)
    speed = f"$s = {number(change.speed)}$" if models.moves_time else ""
    paragraph.say(
        f"Then {law} at every point $x$, for", speed, "and" * bool(speed and models.moves_states)
    )
    if models.moves_states:
        paragraph.matrices(P=change.matrix, q=transpose([change.shift]))
    facts = identities(mu.g, nu.g)
    paragraph.say(
        "where $P$ is invertible." if models.moves_states else "which is positive.",
        f"Indeed, substitute, {f'use {facts} to ' * bool(facts)}collect like units, and count a",
        "unit with a constant argument as a bias: the two sides then agree term by term.",
    )
