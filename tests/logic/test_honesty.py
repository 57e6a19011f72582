"""Nothing is assumed in silence: false definitions, citations, empty hypotheses, hollow symbols."""

import re
from dataclasses import replace

import pytest
from oracles.logic import trials

from ands_symbolic import verify
from ands_symbolic.logic import vocabulary as v
from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.definitions import Theory
from ands_symbolic.logic.display import text
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.meanings import PRIMITIVES, is_primitive, range_of
from ands_symbolic.logic.outside import Confirmed, assumptions
from ands_symbolic.logic.reading import expression, formula
from ands_symbolic.logic.sizes import mentioned
from ands_symbolic.logic.statements import Argued, Library, Statement
from ands_symbolic.logic.status import Status
from ands_symbolic.logic.terms import Malformed, instance
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.proofs.writing import (
    argue,
    background,
    citation,
    cite,
    deduce,
    definition,
    given,
)
from ands_symbolic.teaching.explaining import explained, listed
from ands_symbolic.teaching.verify import Verification

FACTS = thesis().facts


def statement(*steps, name="it", **fields):
    return Statement(
        id=name, title="", says="", section="1", steps=steps[:-1], conclusions=steps[-1:], **fields
    )


def library(*statements, facts=()):
    return Library({f.name: f for f in facts}, {s.id: s for s in statements})


def check(*statements, facts=()):
    return Kernel(library(*statements, facts=facts), effort=50_000).check(statements[-1].id)


def defined(*claims):
    return [definition(f"d{k}", claim, "") for k, claim in enumerate(claims)]


def objections(*claims):
    return [f.objection for f in Theory({f.name: f for f in defined(*claims)}).facts.values()]


@pytest.mark.parametrize(
    "claims",
    [
        ["1 == 0"],
        ["False"],
        ["forall(d, factorial(d) == factorial(d) + 1)"],
        ["forall(d, k, factorial(d) == k)"],
        ["forall(d, factorial(d) == 0)", "forall(d, factorial(d) == 1)"],
        ["forall(d, factorial(d) == power(d, d) + 1)", "forall(d, k, power(d, k) == factorial(d))"],
        ["forall(d, implies(factorial(d) != 1, factorial(d) == 1)) and False"],
        ["forall(mu, iff(minimal(mu), not minimal(mu)))"],
        ["forall(d, d == d + 1)"],
    ],
    ids=str,
)
def test_a_false_definition_proves_nothing_in_silence(claims):
    facts = defined(*claims)
    uses = "; ".join(fact.name for fact in facts)
    result = check(statement(deduce("end", "1 == 0", "", uses)), facts=facts)
    assert [(f.name, f.kind) for f in result.trusts] == [(f.name, "assumption") for f in facts]
    assert "d0 (assumption)" in explained(result)
    assert "It is no definition" in listed(result.trusts[0])


@pytest.mark.parametrize(
    ("claim", "objection"),
    [
        ("tau == -1", "meaning already"),
        ("forall(x, norm(x) == 1)", "meaning already"),
        ("forall(t, exp(t) == 0)", "meaning already"),
        ("forall(S, l, drop(S, l) == S)", "meaning already"),
        ("forall(chi, t, chi(t) == 0)", "meaning already"),
        ("forall(t, g(t) == 0)", "one symbol"),
        ("forall(k, l, k + l == 0)", "one symbol"),
        ("forall(d, power(d, d) == d)", "once each"),
        ("forall(d, factorial(d * d) == d)", "once each"),
        ("forall(d, factorial(d) == k)", "once each"),
        ("factorial(d) == 1", "once each"),
        ("forall(d, factorial(d) == r)", "depends on r"),
        ("forall(mu, iff(minimal(mu), forall(eta, eta == 0)))", "depends on r"),
        ("forall(d, implies(r == 0, factorial(d) == 0))", "depends on r"),
        ("forall(c, k, t, picard(c, k)(t) == abs(t))", "smooth"),
        ("forall(c, k, t, picard(c, k)(t) == (1 if t > 0 else 0))", "smooth"),
        ("forall(c, k, t, picard(c, k)(t) == 1 / t)", "smooth"),
        ("forall(c, k, t, implies(t != 0, picard(c, k)(t) == t))", "smooth"),
        ("forall(W, h, x, X(W, h)(x) == phi(W, h)(x)(1))", "smooth"),
        ("forall(d, implies(factorial(d) == 0, factorial(d) == 1))", "own conditions"),
        ("forall(d, factorial(d) == factorial(d - 1) + 1)", "not seen to end"),
        ("forall(d, factorial(d) == (1 if d == 0 else factorial(d - 1)))", "not seen to end"),
        ("forall(d, factorial(d) == (1 if d <= 0 else factorial(d + 1)))", "not seen to end"),
        ("forall(d, factorial(d) == (factorial(d - 1) if d <= 0 else 1))", "not seen to end"),
        ("forall(d, factorial(d) == (1 if d < 1 else factorial(factorial(d - 1))))", "not seen"),
        ("forall(d, k, power(d, k) == (0 if d < 0 or k < 0 else power(k, d)))", "not seen to end"),
        (
            "forall(d, factorial(d) == (0 if forall(d, d < 0 or factorial(d - 1) > 0) else 1))",
            "end",
        ),
        ("forall(mu, iff(minimal(mu), for_some_r(not minimal(mu))))", "not seen to end"),
        ("forall(d, factorial(d) == zebra)", "neither a variable nor a symbol"),
    ],
)
def test_what_is_no_definition_is_told_why(claim, objection):
    assert objection in objections(claim)[0]


@pytest.mark.parametrize(
    "claim",
    [
        "forall(d, factorial(d) == (1 if d <= 0 else d * factorial(d - 1)))",
        "forall(d, factorial(d) == (d if d < 2 else factorial(d - 1) + factorial(d - 2)))",
        "forall(d, implies(d > 0, factorial(d) == d * factorial(d - 1)))",
        "forall(d, factorial(d) == (0 if exists(k in upto(d - 1), factorial(k) > 9) else d))",
        "forall(k, d, power(d, k) == (1 if k <= 0 else power(d * d, k - 1)))",
        "forall(c, k, t, picard(c, k)(t) == (exp(t / c) if k > 0 else abs(c) * tanh(t)))",
        "forall(mu, iff(minimal(mu), for_some_r(r(mu) == r)))",
    ],
)
def test_a_definition_is_accepted(claim):
    assert objections(claim) == [""]


def test_a_circle_is_seen_through_for_some_r():
    circle = (
        "forall(mu, iff(minimal(mu), for_some_r(not positive(mu))))",
        "forall(mu, iff(positive(mu), minimal(mu)))",
    )
    assert all("circle" in objection for objection in objections(*circle))


def test_a_cited_step_lowers_its_proof_and_all_that_builds_on_it():
    obvious = statement(
        cite("quote", "False", "", "obvious"), deduce("end", "1 == 0", "", "quote"), name="first"
    )
    assert check(obvious).status == Status.CITED
    assert check(obvious, statement(deduce("end", "2 == 0", "", "first"))).status == Status.CITED
    as_conclusions = replace(obvious, steps=(), conclusions=obvious.proof)
    assert [c.status for c in check(as_conclusions).conclusions] == [Status.CITED] * 2


def test_rows_and_counts_show_what_rests_on_citations():
    shown = verify("prop-4.2", "prop-4.4")
    rows = shown.table().splitlines()
    assert rows[2].split()[-1] == str(len(shown["prop-4.2"].trusts))
    assert (rows[3].split()[0], rows[4].strip()) == ("prop-4.4", "given Lemma 4.3")
    assert "    1  proved for all sizes, with no citation" in rows
    assert "    1  proved for all sizes, given citations" in rows
    assert shown.to_json()["on_citations"] == 1


def test_what_an_outside_checker_proved_is_no_longer_assumed():
    facts = [FACTS["factorials"], citation("famous", "factorial(1) == 1", "Euler: so it is.")]
    quoted = statement(cite("end", "exp(1) > 2", "", "Napier"), name="lemma-1")
    both = library(quoted, statement(deduce("end", "True", "", "famous; lemma-1")), facts=facts)
    everything = assumptions(both)

    def given_that(formulas):
        return Kernel(both, confirmed=Confirmed("Rocq", formulas)).check("it")

    clean = given_that(everything)
    assert (clean.trusts, clean.citations, clean.rests_on) == ((), (), ("Rocq", "z3"))
    assert "with no citation" in Verification((clean,)).table()
    for changed in ("famous", "factorials"):
        assert given_that(everything | {changed: formula("True")}).citations == ("Euler",)
    assert given_that(everything | {"lemma-1/end": formula("True")}).citations == (
        "Lemma 1 (Napier)",
    )


@pytest.mark.parametrize(
    ("fixed", "hypothesis", "claim", "uses"),
    [
        ("t", "t > 0 and t < 0", "1 == 0", "h"),
        ("t", "t * t < 0", "1 == 1", ""),
        ("t", "exp(t) < 0", "t == t", ""),
        ("t", "tau < 0", "t == t", ""),
        ("", "n == 0", "1 == 1", ""),
        ("mu", "canonical(mu) and not irreducible(mu)", "mu == mu", ""),
        ("mu", "minimal(mu) and not irreducible(mu)", "1 == 0", "h; granted[mu=mu]"),
        ("t", "t > 0", "forall(s, implies(s < 0, s > t, 1 == 0))", "h"),
    ],
)
def test_contradictory_hypotheses_are_reported(fixed, hypothesis, claim, uses):
    granted = statement(
        argue("end", "implies(minimal(mu), irreducible(mu))", ""), name="granted", fixed="mu"
    )
    empty = statement(deduce("end", claim, "", uses), fixed=fixed, hypotheses=given(h=hypothesis))
    result = check(granted, empty, facts=FACTS.values())
    assert result.status == Status.REJECTED
    assert "hypotheses contradict" in explained(result)
    assert "hypotheses contradict" in " ".join(Verification((result,)).table().split())


def test_a_statement_may_claim_that_its_hypotheses_are_absurd():
    absurd = statement(deduce("end", "False", "", "h"), fixed="t", hypotheses=given(h="t * t < 0"))
    assert check(absurd).status == Status.ALL_SIZES
    assert check(statement(deduce("end", "forall(t, implies(t < t, False))", ""))).holds


def tripled(holder):
    source = holder.claim.source.replace("power(2, d)", "power(3, d)")
    return replace(holder, claim=Formula(source))


@pytest.mark.parametrize("part", ["at-most", "all-occur", "order", "first-orders"])
def test_the_order_of_the_group_is_checked(part):
    group = thesis().statements["prop-4.1"]
    assert "2^d d!" in next(c for c in group.conclusions if c.name == part).claim.text()
    conclusions = [tripled(c) if c.name == part else c for c in group.conclusions]
    granted = [replace(s, by=Argued()) for s in group.steps]
    wrong = replace(group, steps=tuple(granted), conclusions=tuple(conclusions))
    kernel = Kernel(Library(FACTS, {**thesis().statements, group.id: wrong}), effort=150_000)
    failed = [c.step.name for c in kernel.check(group.id).conclusions if not c.own.status.holds]
    assert failed == [part]


def test_the_count_behind_that_order_is_false_with_another_base():
    too_few = FACTS["pairs-listed"].claim.source.replace("power(2, d)", "power(1, d)")
    assert not all(trials(formula(too_few), 60))


def test_theorem_3_6_is_shown_in_full_with_its_standing_hypotheses():
    checked = verify("theorem-3.6")["theorem-3.6"]
    page = " ".join(explained(checked).partition("Steps")[0].split())
    assert checked.status == Status.ALL_SIZES
    assert "∃r ≥ 0: ∃W, A: (W, A) ∈ M and (∀x ∈ K, t: -T ≤ t ≤ T ⇒ ‖φ" in page
    assert "g is smooth, bounded and not constant" in page
    assert "Y ranges over the smooth vector fields on R^n" in page
    assert checked.to_json()["letters"]["A"] == "the real r × (1+n) matrices"
    assert "varying-activation" in {fact.name for fact in checked.trusts}


def test_for_some_r_needs_a_witness_and_gives_none_back():
    def follows(claim, fact):
        known = [background("known", fact, "")]
        return check(statement(deduce("end", claim, "", "known")), facts=known).holds

    assert follows("for_some_r(r == 2)", "r == 2")
    assert not follows("for_some_r(r == 3)", "r == 2")
    assert not follows("r == 2", "for_some_r(r == 2)")
    assert not follows("for_some_r(r != r)", "forall(k, for_some_r(r != k))")
    with pytest.raises(Malformed, match="depends on r"):
        formula("for_some_r(eta == 0)")


def test_a_value_is_not_captured_by_for_some_r():
    claim = formula("forall(k, for_some_r(r != k))")
    assert text(instance(claim, {"k": expression("2")})) == "∃r ≥ 0: r ≠ 2"
    assert text(instance(claim, {"k": expression("r")})) == "(∃r ≥ 0: r ≠ k) at (k := r)"


def test_each_symbol_in_use_is_defined_or_declared_to_be_undefined():
    known = Theory(FACTS).definitions
    claims = [x.claim for s in thesis().statements.values() for x in (*s.hypotheses, *s.proof)]
    claims += [fact.claim for fact in FACTS.values()]
    used = {key for claim in claims if isinstance(claim, Formula) for key in mentioned(claim.term)}
    hollow = {name for name, _ in used & v.SYMBOLS.keys() - known.keys() if not is_primitive(name)}
    assert hollow == set()
    assert PRIMITIVES.keys() <= {name for name, _ in used}


def test_a_template_shows_every_argument_and_hides_no_arithmetic():
    for symbol in v.SYMBOLS.values():
        holes = {int(k) for k in re.findall(r"#(\d)", symbol.latex)}
        assert holes == set(range(1, len(symbol.takes) + 1)), symbol.name
        assert not re.search(r"(?<!#)\d\^|\\le|\\ge|\\forall|\\exists", symbol.latex), symbol.name


def test_every_letter_has_a_range():
    assert all(range_of(sort) for sort in v.LETTERS.values())
