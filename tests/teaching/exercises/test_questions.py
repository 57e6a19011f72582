"""Every question, played with right answers, wrong ones, typos, and its own text."""

import re

import pytest
from oracles import search as oracle
from oracles.teaching import questions

from ands_symbolic import BadInput, minimal
from ands_symbolic.algebra.group import elements
from ands_symbolic.algebra.operations import applicable
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.teaching.exercises.kinds import KINDS, exercise
from ands_symbolic.teaching.exercises.products import element, typed
from ands_symbolic.teaching.exercises.wording import equation, units


def cases(keep):
    found = questions()
    return [pytest.param(q, id=f"{s.id}/{step.name}") for s, step, q in found if keep(q)]


def asked(statement, step, seed=""):
    return exercise(next(q for s, t, q in questions() if (s.id, t.name) == (statement, step)), seed)


def outcome(exercise, answer):
    try:
        return exercise.judge(answer).outcome
    except BadInput:
        return "error"


def test_every_statement_of_chapters_4_to_6_has_questions():
    wanted = {s.id for s in thesis().statements.values() if s.section[0] in "456"}
    assert wanted - {s.id for s, _, _ in questions()} == set()
    assert {q.kind for _, _, q in questions()} == KINDS.keys()


@pytest.mark.parametrize("question", cases(lambda q: "fresh" not in q.given))
def test_the_model_answer_and_an_equivalent_pass_and_each_known_slip_is_explained(question):
    assert question.answer != question.equivalent
    assert question.hints and question.wrong
    assert outcome(exercise(question), question.answer) == "right"
    assert outcome(exercise(question), question.equivalent) == "right"
    for slip in question.wrong:
        judgement = exercise(question).judge(slip.answer)
        counterexample, _, explanation = judgement.text.rpartition("\n")
        assert (judgement.outcome, explanation) == ("wrong", slip.why)
        assert counterexample


@pytest.mark.parametrize("question", cases(lambda q: True))
def test_neither_copying_nor_a_typo_passes(question):
    shown = exercise(question, "1")
    copies = [question.prompt, *shown.lines()]
    copies += [side for line in shown.lines() for side in re.split(" [=<>]+ ", line)]
    for mu in shown.networks.values():
        copies += [equation(mu), *units(mu)]
    # A side such as the 5 in "b + w*tanh(0) = 5" is a number like any other.
    assert "right" not in {outcome(shown, copy) for copy in copies if not copy.isdecimal()}
    typos = ["", "thanh(x)", "2 +* (", "9^9^9", "__import__('os')", "\x1b[2J", "1" * 600]
    assert {outcome(shown, typo) for typo in typos} == {"error"}


@pytest.mark.parametrize("question", cases(lambda q: "fresh" in q.given and q.kind != "reduction"))
def test_generated_questions_vary_and_have_exactly_one_right_answer(question):
    seen = set()
    for seed in range(6):
        shown = exercise(question, str(seed))
        seen.add(tuple(map(repr, shown.networks.values())))
        if question.kind == "element":
            answers, other = map(typed, elements(shown.mu.r)), f"id then {shown.solution()}"
        else:
            answers = [
                ", ".join(c for k, c in enumerate("ABCD") if n >> k & 1) for n in range(1, 16)
            ]
            other = " and ".join(reversed(shown.solution().lower().split(", ")))
        assert [a for a in answers if outcome(shown, a) != "wrong"] == [shown.solution()]
        assert outcome(shown, other) == "right"
    assert len(seen) > 2


@pytest.mark.parametrize("question", cases(lambda q: q.kind == "reduction"))
@pytest.mark.parametrize("seed", "0123")
def test_a_reduction_in_any_order_keeps_the_field_and_ends_irreducible(question, seed):
    model = exercise(question, seed)
    while outcome(model, model.solution()) == "partly":
        pass
    other = exercise(question, seed)
    start = other.mu
    while found := applicable(other.mu):
        assert outcome(other, "done") == "wrong"
        move = found[-1]
        backwards = f"{move.target} into {move.unit}" if move.number == 4 else move.unit
        assert outcome(other, f"Operation {move.number} on unit {backwards}") == "partly"
        if other.pending:
            assert re.search("is off by -?1", other.judge(f"{other.solution()} + 1").text)
            assert outcome(other, f"({other.solution()})*2/2") == "partly"
    assert {outcome(other, f"op{k} 1") for k in "123"} == {"wrong"}
    for done in (model, other):
        assert outcome(done, "done") == "right"
        assert done.mu.r < start.r and minimal(done.mu).status == "proved"
        assert oracle.same_field(start, done.mu)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("v + w*2 tanh(b/2)/(1 + tanh(b/2)^2)", "right"),
        ("c = v + w*(2 sigmoid(2b) − 1)", "right"),
        ("v + w*(exp(2b) - 1)/(exp(2b) + 1)", "right"),
        ("v + w*tanh(b) + 1e-60", "wrong"),
        ("v + w*tanh(b) + (b - 1)*(b - 2)*(2b - 1)", "wrong"),
        ("v + w*tanh(sqrt(b^2))", "wrong"),
        ("v + w*tanh(0x + b)", "error"),
        ("c", "error"),
    ],
)
def test_formulas_are_judged_exactly(answer, expected):
    assert outcome(asked("operation-2", "its-term"), answer) == expected


def test_an_answer_that_is_not_settled_is_not_called_right_or_wrong():
    vanishing = "(b - 1)*(b - 2)*(2b - 1)*(b + 1)*b*(b - 3)"
    assert outcome(asked("operation-2", "its-term"), f"v + w*tanh(b) + {vanishing}") != "right"


TYPED = {
    ("prop-4.4", "partners"): {
        "right": "c=-2 d=-3|-2 -3|d = -3 and c = -2|(d, c) = (-3, -2)|C: -2; D: -3.|{-2, -3}",
        "wrong": "-3 -2|d, c = -2, -3|c = d = -2",
        "error": "-2 - 3|c = -2, -3|c = 1, c = -2, d = -3|c, d|c, d = -2|c = -2, d = -3, 7|=|c=,d=",
    },
    ("prop-4.4", "visible-part"): {
        "right": "it breaks C|C is violated",
        "wrong": "CA",
        "error": "not C|it is",
    },
    ("prop-4.4", "matching"): {
        "right": "σ(1)=2, σ(2)=3, σ(3)=1|3->1, 1->2, 2->3|sigma = (3 1 2)|2 3 1.|(1 2)(2 3)",
        "wrong": "2->1, 3->2, 1->3|σ = (1 3 2)",
        "error": "(3 1 2)|(1,2,3)|1->2, 1->3, 3->1|1->2",
    },
    ("prop-4.4", "one-to-one"): {"error": "y' = -y + 1 + 2tanh(y) + tanh(2y+1) + 2tanh(2y+1)"},
    ("prop-4.4", "signs"): {"right": "k = 1 only|λ(1)=1|1.", "error": "λ(1)=0|1, 0, 0"},
    ("prop-4.4", "flip-then-relabel"): {
        "right": r"flip unit 1 and then (1 2 3)|\theta_2 \circ (1 2 3)",
        "wrong": "swap units 1 and 2",
    },
    ("operation-2", "its-term"): {"right": "v + wtanh(b)|v + w(tanh(b))"},
    ("operation-4", "its-term"): {"right": "-1 -2"},
    ("cor-6.2", "thin"): {"right": "x = y = 1|2 -2"},
    ("cor-6.2", "twin"): {"right": "[0 0 1]", "wrong": "0, 1e-50, 1"},
}


@pytest.mark.parametrize("place", TYPED, ids="/".join)
def test_answers_as_students_type_them(place):
    wanted = {line: kind for kind, lines in TYPED[place].items() for line in lines.split("|")}
    shown = asked(*place)
    assert {line: outcome(shown, line) for line in wanted} == wanted


def test_a_network_to_be_taken_into_b_needs_a_flip_and_a_relabelling():
    for seed in range(40):
        assert re.match(r"theta.*\(", asked("theorem-5.1", "surjective", str(seed)).solution())


def test_a_generated_bias_does_not_look_like_a_constant_unit():
    for seed in "0123":
        assert "tanh" not in str(asked("operation-2", "conclusion", seed).mu.w[0])


def test_terms_that_are_written_alike_are_separate_units():
    shown = asked("prop-4.4", "one-to-one")
    assert outcome(shown, "-x + 1 + 2tanh(x) + tanh(2x+1) + 2tanh(2x+1)") == "right"
    assert outcome(shown, '{"Wv": [[1, 2, 1, 2]], "A": [[1, 2], [1, 2]]}') == "right"
    assert outcome(shown, "1 + 2tanh(x) + tanh(2x+1) + 2tanh(2x+1)") == "wrong"


def test_elements_read_back_as_the_tutor_and_the_library_write_them():
    for gamma in elements(3):
        assert element(typed(gamma), 3) == element(repr(gamma), 3) == gamma


@pytest.mark.parametrize("typo", ["theta4", "(1 1)", "theta", "(1 2", "σ̃", "then", "theta1 x"])
def test_a_mistyped_element_is_an_error(typo):
    with pytest.raises(BadInput):
        element(typo, 3)
