"""The kernel on small proofs, sound and unsound."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
import pytest
from oracles import logic as oracle

from ands_symbolic.claims.stated import Stated
from ands_symbolic.logic.claims import AllOf, Formula, Instance, Prose
from ands_symbolic.logic.identities import identity
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.reading import build, expression, formula, variables
from ands_symbolic.logic.statements import (
    Argued,
    Computation,
    Deduction,
    Hypothesis,
    Library,
    Question,
    Statement,
    Step,
)
from ands_symbolic.logic.status import Ruling, Status
from ands_symbolic.logic.terms import Malformed
from ands_symbolic.proofs.registry import with_questions
from ands_symbolic.proofs.writing import (
    argue,
    background,
    choose,
    citation,
    cite,
    compute,
    deduce,
    definition,
    given,
    suppose,
)

FACTS = [
    background("above", "forall(t, exists(s, s > t))", ""),
    background("loose", "t > 0", ""),
    background("natural", "r >= 0", ""),
    background("no-rows", "implies(r == 0, forall(eta, eta == 0))", ""),
    background("one-map", "implies(r == 0, forall(h, h1, h == h1))", ""),
    definition("named", "forall(t, abs(t) == (t if t >= 0 else -t))", ""),
    citation("famous", "exp(0) == 1", "Euler: the exponential at 0."),
]


def statement(*steps, name="it", **fields):
    return Statement(
        id=name, title="", says="", section="1", steps=steps[:-1], conclusions=steps[-1:], **fields
    )


def gather(*uses, name="end"):
    return Step(name, AllOf(), Computation(), "", uses)


def check(*statements):
    library = Library({f.name: f for f in FACTS}, {s.id: s for s in statements})
    return Kernel(library, effort=50_000).check(statements[-1].id)


def proved(claim, *premises):
    return identity(formula(claim), list(map(formula, premises))).status == Status.ALL_SIZES


UNSOUND = {
    "a false claim": statement(deduce("end", "forall(t, t > 0)", "")),
    "a step that uses itself": statement(deduce("end", "False", "", "end")),
    "a step that uses a later one": statement(
        deduce("one", "False", "", "end"), deduce("end", "False", "", "one")
    ),
    "a statement that uses itself": statement(deduce("end", "False", "", "it")),
    "an open supposition": statement(suppose("if", "False", ""), deduce("end", "False", "", "if")),
    "a supposition as conclusion": statement(suppose("end", "False", "")),
    "closing without the implication": statement(
        suppose("if", "False", ""),
        deduce("so", "False", "", "if"),
        deduce("end", "False", "", "so", closes="if"),
    ),
    "a supposition hidden by a choice": statement(
        suppose("if", "False", ""),
        choose("pick", "t", "t < t", "", "if"),
        deduce("end", "False", "", "pick"),
    ),
    "choosing what does not exist": statement(
        choose("pick", "t", "t * t < 0", ""), deduce("end", "False", "", "pick")
    ),
    "choosing a fixed variable": statement(
        choose("pick", "t", "t > 0", ""), deduce("end", "t > 0", "", "pick"), fixed="t"
    ),
    "choosing twice": statement(
        choose("one", "t", "t > 0", ""),
        choose("two", "t", "t < 0", ""),
        deduce("end", "False", "", "one; two"),
    ),
    "one choice for all values": statement(
        choose("pick", "s", "forall(t, s > t)", "", "above[t=t]"),
        deduce("end", "False", "", "pick[t=s]"),
    ),
    "a function chosen value by value, but used at two points": statement(
        choose("pick", "sigma", "forall(k, sigma(k) > sigma(0))", ""),
        deduce("end", "False", "", "pick[k=0]"),
    ),
    "a function chosen under a rebound variable": statement(
        choose("pick", "sigma", "forall(k, forall(k, sigma(k) == 0) and sigma(k) == 1)", ""),
        deduce("end", "True", ""),
    ),
    "a function whose value under a rebound variable is taken for the outer one": statement(
        choose("pick", "sigma", "forall(k, sigma(k) == k and exists(k, sigma(k) == k + 1))", ""),
        deduce("end", "True", ""),
    ),
    "a chosen object in the conclusion": statement(
        choose("pick", "t", "t > 0", ""), deduce("end", "t > 0", "", "pick")
    ),
    "generalising a fixed variable": statement(
        deduce("end", "forall(t, t > 0)", "", "h"), fixed="t", hypotheses=given(h="t > 0")
    ),
    "generalising it under a condition": statement(
        compute("end", "implies(True, forall(x, x == 0))", "", "h"),
        fixed="x",
        hypotheses=given(h="x == 0"),
    ),
    "a hypothesis about an unfixed variable": statement(
        deduce("end", "forall(t, t > 0)", "", "h"), hypotheses=given(h="t > 0")
    ),
    "a hypothesis about an unfixed variable, gathered": statement(
        deduce("all", "forall(t, t > 0)", "", "h"), gather("all"), hypotheses=given(h="t > 0")
    ),
    "a hypothesis about a chosen variable": statement(
        choose("pick", "t", "t < 0", ""),
        deduce("absurd", "False", "", "h; pick"),
        gather("absurd"),
        hypotheses=given(h="t > 0"),
    ),
    "two hypotheses of one name": statement(
        deduce("end", "True", ""), hypotheses=given(h="True") + given(h="False")
    ),
    "a negative r": statement(
        deduce("sign", "r >= 0", "", "natural"), deduce("end", "False", "", "sign[r=-1]")
    ),
    "another r under a supposition": statement(
        suppose("if", "r == 0", ""),
        deduce("absurd", "False", "", "if[r=1]"),
        deduce("end", "r != 0", "", "absurd", closes="if"),
    ),
    "another r without its hypothesis": statement(
        deduce("zero", "r == 0", "", "h"),
        deduce("end", "False", "", "zero[r=1]; h"),
        hypotheses=given(h="r == 0"),
    ),
    "another r in a hypothesis": statement(
        deduce("end", "False", "", "h[r=1]"), hypotheses=given(h="r == 0")
    ),
    "another r for a chosen number": statement(
        choose("pick", "k", "k == r", ""),
        deduce("end", "False", "", "pick; pick[r=r + 1]; natural"),
    ),
    "another r where a sort depends on it": statement(
        deduce("flat", "implies(r == 0, forall(eta, eta == 0))", "", "no-rows"),
        deduce("end", "forall(eta, eta == 0)", "", "flat[r=0]"),
    ),
    "another r where a map's sort depends on it": statement(
        deduce("flat", "implies(r == 0, forall(h, h1, h == h1))", "", "one-map"),
        deduce("end", "forall(h, h1, h == h1)", "", "flat[r=0]"),
    ),
    "another r that a bound variable captures": statement(
        deduce("some", "exists(k, k > r)", ""), deduce("end", "False", "", "some[r=k * k]")
    ),
    "another r within an induction": statement(
        deduce("sign", "r >= 0", "", "natural"),
        deduce("end", "True", "", "sign[r=1]"),
        fixed="k",
        induction="k",
    ),
    "another r where only the columns depend on it": statement(
        deduce("same", "forall(C, C == C)", ""), deduce("end", "True", "", "same[r=0]")
    ),
    "a choice as conclusion": statement(choose("end", "t", "True", "")),
    "a variable that nothing names": statement(
        deduce("one", "t == t", ""), deduce("end", "True", "")
    ),
    "choosing what another variable was offered": statement(
        deduce("some", "exists(t, t > 0)", ""),
        choose("pick", "s", "forall(t, t > 0)", "", "some"),
        deduce("end", "True", ""),
    ),
    "a step named induction": statement(deduce("induction", "True", "")),
    "a hypothesis named like a fact": statement(
        deduce("end", "True", ""), hypotheses=given(above="True")
    ),
    "induction on a variable that is not fixed": statement(
        deduce("end", "True", "", "induction"), induction="k"
    ),
    "induction for two conclusions": replace(
        statement(deduce("end", "True", ""), fixed="k", induction="k"),
        conclusions=(deduce("end", "True", ""), deduce("more", "True", "", "induction")),
    ),
    "a fact with a free variable": statement(deduce("end", "forall(t, t > 0)", "", "loose")),
    "capturing a variable": statement(deduce("end", "False", "", "above[t=s]")),
    "a value of the wrong sort": statement(deduce("end", "True", "", "above[t=x]")),
    "induction without descent": statement(
        deduce("end", "k < 0", "", "induction[k=k]"), fixed="k", induction="k"
    ),
    "induction without a floor": statement(
        deduce("end", "False", "", "induction[k=k - 1]"), fixed="k", induction="k"
    ),
    "induction over the reals": statement(
        deduce("end", "t <= 0", "", "induction[t=t / 2]"), fixed="t", induction="t"
    ),
    "induction that was not declared": statement(deduce("end", "False", "", "induction")),
    "prose as a premise": statement(
        Step("words", Prose("Clearly."), Argued(), ""), deduce("end", "True", "", "words")
    ),
    "prose as a deduction": statement(Step("end", Prose("Clearly."), Deduction(), "")),
    "a step named like a fact": statement(deduce("above", "True", "")),
    "two steps of one name": statement(deduce("end", "True", ""), deduce("end", "True", "")),
    "gathering nothing": statement(gather()),
    "a failed step that nothing uses": statement(
        deduce("aside", "False", ""), deduce("end", "True", "")
    ),
    "dividing by what may be 0": statement(compute("end", "forall(t, t / t == 1)", "")),
    "z3 dividing by what may be 0": statement(deduce("end", "forall(t, t / t == 1)", "")),
    "an inequality by algebra": statement(compute("end", "1 != 1", "")),
    "code": statement(deduce("end", "__import__('os')", "")),
}


@pytest.mark.parametrize("fault", UNSOUND)
def test_an_unsound_proof_is_refused(fault):
    assert not check(UNSOUND[fault]).holds


def test_cases_choice_and_induction_are_accepted():
    result = check(
        statement(
            suppose("large", "k > 0", ""),
            choose(
                "last",
                "j",
                "j == sigma(k - 1) and j >= k - 1",
                "",
                "large; induction[k=k - 1, sigma=sigma]; h",
            ),
            deduce("end", "sigma(k) >= k", "", "last; h", closes="large"),
            hypotheses=given(h="k >= 0 and sigma(0) == 0 and forall(l, sigma(l) > sigma(l - 1))"),
            fixed="k, sigma",
            induction="k",
        )
    )
    assert result.status == Status.ALL_SIZES
    assert [step.supposing for step in result.proof] == [("large",), ("large",), ()]


def test_a_gap_is_inherited_only_by_what_uses_it():
    gappy = replace(
        statement(argue("gap", "exp(1) > 2", ""), name="first"),
        conclusions=(argue("gap", "exp(1) > 2", ""), deduce("sound", "1 > 0", "")),
    )
    through = check(gappy, statement(deduce("end", "exp(1) > 1", "", "first/gap")))
    assert (through.status, through.link) == (Status.ARGUED, Status.ALL_SIZES)
    assert through.rests_on == ("prose in first/gap", "z3")
    assert through.depends_on == ("first",)
    assert check(gappy, statement(deduce("end", "1 > 0", "", "first"))).status == Status.ARGUED
    beside = check(gappy, statement(deduce("end", "1 > 0", "", "first/sound")))
    assert beside.status == Status.ALL_SIZES


def test_a_proof_by_induction_inherits_gaps_too():
    gappy = statement(argue("end", "False", ""), name="first")
    inductive = statement(deduce("end", "k < 0", "", "first"), fixed="k", induction="k")
    assert check(gappy, inductive).status == Status.ARGUED


def test_a_statement_can_be_used_twice_but_only_for_what_it_concludes():
    first = statement(deduce("step", "True", ""), deduce("end", "True", ""), name="first")
    twice = statement(deduce("one", "True", "", "first"), deduce("end", "True", "", "first"))
    assert check(first, twice).holds
    assert not check(first, statement(deduce("end", "True", "", "first/step"))).holds


def test_a_statement_needs_a_conclusion():
    with pytest.raises(Malformed, match="no conclusion"):
        check(statement())


def test_what_a_premise_offers_and_a_function_value_by_value_can_be_chosen():
    result = check(
        statement(
            argue("offer", "exists(sigma, forall(k, sigma(k + 1) > sigma(k)))", ""),
            choose("rising", "sigma", "forall(k, sigma(k + 1) > sigma(k))", "", "offer"),
            choose("higher", "lam", "forall(k, lam(k) > sigma(k))", ""),
            choose("bound", "t", "forall(k, k * k >= t)", ""),
            deduce("end", "True", ""),
        )
    )
    assert result.holds


def test_trusted_facts_are_passed_on_and_only_citations_are_sources():
    first = statement(deduce("end", "True", "", "natural; famous; named"), name="first")
    result = check(first, statement(deduce("end", "True", "", "first; above")))
    assert [fact.name for fact in result.trusts] == ["above", "famous", "natural"]
    assert (result.rests_on, result.depends_on) == (("Euler", "z3"), ("first",))


def test_identities_joined_by_prose_are_not_a_theorem():
    result = check(
        statement(compute("sum", "forall(x, x + x == 2 * x)", ""), argue("end", "False", "", "sum"))
    )
    assert result.steps[0].status == Status.ALL_SIZES
    assert result.status == result.link == Status.ARGUED


def test_a_failure_reaches_what_uses_it():
    false = statement(deduce("end", "False", ""), name="first")
    assert check(false, statement(deduce("end", "1 > 2", "", "first"))).status == Status.REJECTED


def test_a_cited_statement_or_fact_is_named_in_what_uses_it():
    quoted = statement(cite("end", "exp(1) > 2", "", "Napier"), name="lemma-1")
    assert check(quoted).status == Status.CITED
    result = check(quoted, statement(deduce("end", "exp(1) > exp(0)", "", "lemma-1; famous")))
    assert result.status == Status.ALL_SIZES
    assert result.rests_on == ("Euler", "Lemma 1 (Napier)", "z3")


def test_gathering_citations_proves_nothing():
    result = check(statement(cite("quote", "False", "", "Anon"), gather("quote")))
    assert result.status == Status.CITED


@pytest.fixture
def computed(monkeypatch):
    """A step whose claim, of a trusted kind, is made to end with a given status."""

    def step(status):
        monkeypatch.setattr(Stated, "check", lambda self: Ruling(status))
        return Step("sample", Stated("1 > 0"), Computation(), "")

    return step


def test_a_claim_cannot_pose_as_a_trusted_kind():
    @dataclass(frozen=True)
    class Forged(Instance):
        text = latex = str

        def check(self):
            return Ruling(Status.INSTANCE)

    Forged.__module__, Forged.__name__ = Stated.__module__, Stated.__name__
    result = check(statement(Step("sample", Forged(), Computation(), "")))
    assert result.status == Status.REJECTED


def test_a_citation_does_not_hide_a_gap_behind_it(computed):
    quote = replace(cite("quote", "exp(1) > 2", "", "Anon"), uses=("sample",))
    first = statement(computed(Status.INSTANCE), quote, name="first")
    result = check(first, statement(deduce("end", "exp(1) > 1", "", "first")))
    assert result.status == Status.INSTANCE


@pytest.mark.parametrize("status", [Status.ALL_SIZES, Status.CITED, Status.ARGUED])
def test_a_computation_cannot_give_itself_another_kind_of_status(status, computed):
    assert check(statement(computed(status))).status == Status.REJECTED


def test_a_step_holds_at_another_r():
    steps = deduce("sign", "r >= 0", "", "natural"), deduce("some", "exists(k, k > r)", "")
    end = deduce("end", "implies(d >= 0, exists(k, k > d))", "", "some[r=d]")
    assert check(statement(*steps, end, fixed="d")).status == Status.ALL_SIZES


def test_a_step_hides_a_statement_of_its_name():
    other = statement(argue("end", "False", ""), name="step")
    step, end = deduce("step", "1 > 0", ""), deduce("end", "True", "", "step")
    result = check(other, statement(step, end))
    assert (result.status, result.depends_on) == (Status.ALL_SIZES, ())
    assert not check(other, statement(end, step)).holds


def test_a_proof_cannot_bring_its_own_check():
    @dataclass(frozen=True)
    class Trusting(Instance):
        text = latex = str

        def check(self):
            return Ruling(Status.INSTANCE)

    assert check(statement(Step("end", Trusting(), Computation(), ""))).status == Status.REJECTED


def test_questions_attach_to_steps_that_exist():
    question = Question(prompt="?", kind="formula", answer="1", equivalent="2/2")
    plain = statement(deduce("end", "True", ""))
    [step] = with_questions([plain], {("it", "end"): (question,)})["it"].proof
    assert step.questions == (question,)
    with pytest.raises(LookupError, match="nowhere"):
        with_questions([plain], {("it", "nowhere"): (question,)})


def test_the_normal_form_agrees_with_numbers(monkeypatch):
    """Two expressions have one normal form exactly when they agree on random matrices."""
    monkeypatch.setitem(oracle.SIZES, "r", 3)
    monkeypatch.setitem(oracle.MEANINGS, "g", np.exp)
    rng = np.random.default_rng(0)
    values = {x: rng.normal(size=oracle.shape(x.sort)) for x in variables("W A x eta t")}
    values[variables("P")[0]] = np.array([[0, -1, 0], [0, 0, 1], [1, 0, 0]])
    inner = ["eta", "Abar(A) @ x + a0(A)", "A @ stack(1, x)", "(transpose(x) @ x) * eta"]
    inner += ["eta @ transpose(x) @ x", "hid(Wbar(W) @ stack(x, eta)) - Whv(W) @ x", "Whh(W) @ eta"]
    outer = ["{}", "-{}", "tanh({})", "-tanh(-{})", "g({})", "-g(-{})", "matrix(P) @ tanh({})"]
    outer += ["tanh(matrix(P) @ {})", "transpose(matrix(P)) @ g(matrix(P) @ {})", "t * tanh({})"]
    outer += ["tanh(t * {})", "transpose(matrix(P)) @ matrix(P) @ {}", "matrix(P) @ matrix(P) @ {}"]
    terms = [expression(o.format(f"({i})")) for o in outer for i in inner]
    numbers = {term: oracle.value(term, values) for term in terms}
    same = 0
    for a, b in itertools.combinations(terms, 2):
        expected = np.allclose(numbers[a], numbers[b])
        if expected or rng.random() < 0.2:
            assert (identity(build("=", a, b), []).status == Status.ALL_SIZES) == expected, (a, b)
            same += expected
    assert same > 50


def test_algebra_uses_its_premises_and_no_more():
    assert proved("Abar(A) @ x == 0", "x == 0")
    assert not proved("x == 0", "Abar(A) @ x == 0")
    assert proved("t * t == 1", "t == 1 or t == -1")
    assert not proved("t == 1", "t == 1 or t == -1")
    assert not proved("x == 0", "implies(t > 0, x == 0)")
    assert not proved("Y(x) == 0", "forall(y in K, Y(y) == 0)")
    assert not proved("x == 0", "x == x + y")
    assert not proved("iff(x == 0, t * x == 0)")
    assert not proved("t * x == 0", "t * (transpose(matrix(P)) @ matrix(P)) == Whh(W)")


def test_only_what_holds_at_all_times_is_differentiated():
    moving = "forall(s, xi(s) == exp(2 * s) * x + s * s * y)"
    assert proved("velocity(xi, t) == 2 * exp(2 * t) * x + 2 * t * y", moving)
    assert not proved("velocity(xi, t) == exp(2 * t) * x + 2 * t * y", moving)
    assert not proved("velocity(xi, t) == 0", "xi(t) == x")
    with pytest.raises(Malformed, match="differentiate"):
        proved("velocity(chi, t) == 1", "forall(s, chi(s) == abs(s))")


def test_a_formula_cannot_show_one_claim_and_check_another():
    class Misleading(Formula):
        def text(self):
            return "0 = 1"

    step = replace(deduce("end", "1 == 1", ""), claim=Misleading("1 == 1"))
    assert check(statement(step)).status == Status.REJECTED
    assumed = (Hypothesis("given", Misleading("1 == 1")),)
    result = check(statement(deduce("end", "1 == 1", "", "given"), hypotheses=assumed))
    assert result.status == Status.REJECTED


def test_a_fact_of_an_unknown_kind_is_not_trusted_in_silence():
    fact = replace(citation("famous", "exp(0) == 1", "Euler: at 0."), kind="Citation")
    library = Library(
        {"famous": fact}, {"it": statement(deduce("end", "exp(0) > 0", "", "famous"))}
    )
    [step] = Kernel(library).check("it").conclusions
    assert step.status == Status.REJECTED and "Fact.kind must be one of" in step.own.detail
