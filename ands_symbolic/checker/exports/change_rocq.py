"""In a Rocq file: that a change carries one model to another, and that no other does."""

from __future__ import annotations

from itertools import chain

from ...exact.linear import is_rational
from ...exact.real import ONE, Scalar, parameters
from ...exact.vectors import Matrix, negated, scaled_rows
from ...model.activations import TANH
from ...model.change import Change
from ...model.representation import Representation
from ...runtime.errors import Undecided
from ..change import TwoModels
from ..changes.forms import (
    ReducedField,
    is_nought,
    normal_form,
    product,
)
from .kinds.equivalence import rocq_units
from .kinds.minimality import rocq_distinct
from .plain_cases import (
    SPEED,
    Absurd,
    Assumed,
    CaseFinder,
    PlainCase,
    Solved,
    Terms,
    UnitCases,
    inverted,
)
from .rocq_file import RocqFile


def carries(
    change: Change, models: TwoModels, fields: str, file: RocqFile, suffix: str = ""
) -> None:
    """The theorem ``is_change``, for the file's mu and nu. The suffix goes on each new name."""
    mu, nu = models.mu, models.nu
    file.takes_signs(x for x in [change.speed] if not parameters(x))
    x, binder = file.variables("x", mu.n)
    y, back = change.at(x), inverted(change)
    at, image = file.vector(x), file.vector(y)
    for names, both in (("Pq", change), ("Qp", back)):
        file.add(f"Definition {names[0]}'{suffix} := entry {file.rows(both.matrix)}.")
        file.add(f"Definition {names[1]}'{suffix} := coordinate {file.vector(both.shift)}.", "")
    P, q, Q, p = (f"{letter}'{suffix}" for letter in "PqQp")
    forth, s = f"{mu.n} {P} {q}", f"({file.scalar(change.speed)})"
    (ours, terms), (theirs, others) = rocq_units("mu", mu, x, file), rocq_units("nu", nu, y, file)
    sent = product(scaled_rows(change.matrix, change.speed), _side_by_side(mu))
    for row, other in zip(sent, _side_by_side(nu), strict=True):
        file.require_identity((*row, *negated(other)), (*terms, *others))
    for row, c, z in zip(back.matrix, back.shift, x, strict=True):
        file.require_identity((*row, c, -ONE), (*y, ONE, z))
    unfold = f"unfold {P}, {q}, {Q}, {p}; move_points; entrywise; algebra."
    file.theorem(
        f"term_by_term{suffix}",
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
        f"is_change{suffix}",
        f"carries {forth} {s} {fields}",
        "split; [solve [lra | bound | by_signs] | split].",
        f"- exists {Q}, {p}. split; {opened};",
        f"  {unfold}",
        f"- {opened}.",
        f"  rewrite <- term_by_term{suffix}. f_equal. {unfold}",
    )


def _side_by_side(mu: Representation) -> Matrix:
    return tuple(leak + row for leak, row in zip(mu.linear, mu.rows, strict=True))


def all_changes(models: TwoModels, file: RocqFile) -> tuple[list[Change], list[str]]:
    """The changes from the file's mu to nu, and the steps that follow ``intros P' q' s' H``.

    If there is none they prove False, and otherwise that (q P) is in the list of them.
    """
    forms, n = (normal_form(models.mu), normal_form(models.nu)), models.mu.n
    if any(form.r and form.g is not TANH for form in forms):
        raise Undecided("a Rocq file has Lemma 4.3 only for activations made of tanh")
    for name, mu, form in zip(("mu", "nu"), (models.mu, models.nu), forms, strict=True):
        _form(name, mu, form, file)
    file.libraries += ["Changes", "Matchings"]
    proof = [
        "pose proof (proj1 H) as forwards.",
        f"apply (matching {n} _ _ _ _ _ _ _ _ _ _ _ form_mu form_nu irreducible_mu irreducible_nu",
        "  eq_refl) in H as (count & (Q' & p' & known) & partner).",
    ]
    if forms[0].r != forms[1].r:
        return [], [*proof, "discriminate count."]
    finder, speed = CaseFinder(*forms, models.moves_states), SPEED if models.moves_time else ONE
    patterns = "(q' {i}%nat)", "(P' {i}%nat {j}%nat)", "(p' {i}%nat)", "(Q' {i}%nat {j}%nat)"
    finder.name_unknowns(file, *patterns, "s'")
    file.add(
        "Ltac sum known terms :=",
        "  apply (by_combination terms _ _ known);",
        "  unfold M_mu, W_mu, rows_mu, M_nu, W_nu, rows_nu; write_equations; algebra.",
        "",
    )
    case = finder.case((), speed)
    if finder.found:
        proof.append("apply NNPP. intro unlisted.")
    return finder.found, proof + _RocqCases(finder, file).proof(case, (), speed)


def _form(name: str, mu: Representation, form: ReducedField, file: RocqFile) -> None:
    """Define a model's normal form, and prove that it has the same field and is irreducible."""
    for part, rows in (("M", form.affine), ("W", form.weights), ("rows", form.rows)):
        file.matrix(f"{part}_{name}", rows)
    x, _ = file.variables("x", mu.n)
    steps, terms = rocq_units(name, mu, x, file)
    written, values = file.units(TANH, form.rows, x)
    for row, m, w in zip(_side_by_side(mu), form.affine, form.weights, strict=True):
        file.require_identity((*row, *negated(m + w)), (*terms, ONE, *x, *values))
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
        if isinstance(case, Solved):
            gaps = (x - c for x, c in zip(chain(*self.finder.C), chain(*case.rows), strict=True))
            sums = (self._terms(x, gap, pairs, s) for x, gap in zip(case.sums, gaps, strict=True))
            return [
                f"apply unlisted. do {case.place} right. left. symmetry.",
                f"unfold P'{case.place}, q'{case.place}. move_points.",
                "entrywise; apply Rminus_diag_uniq.",
                *(f"sum known {terms}." for terms in sums),
            ]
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
