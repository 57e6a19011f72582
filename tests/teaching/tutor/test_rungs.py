"""Each shipped proof passes on each rung, no damaged one does, and students find other routes."""

import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from ands_symbolic import Tutor
from ands_symbolic.lemmas.shelf import Shelf
from ands_symbolic.lemmas.terms import claimed, source
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.reading import build
from ands_symbolic.logic.statements import Library, Step
from ands_symbolic.proofs.questions.flaws import ARGUMENTS
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.runtime.errors import BadInput
from ands_symbolic.teaching.exercises.wording import entries
from ands_symbolic.teaching.tutor.course import load_course, thesis_course
from ands_symbolic.teaching.tutor.rungs.falsehoods import falsehoods
from ands_symbolic.teaching.tutor.rungs.kinds import KINDS, rungs_of
from ands_symbolic.teaching.tutor.rungs.outline import ProofOutline

NOTE = Path(__file__).parents[3] / "examples" / "lemma.md"
OUTLINES = thesis_course().outlines
SAMPLE = ["cor-4.5", "lemma-5.3", "operation-1", "inversions"]
"""All statements take minutes. Set ANDS_ALL_RUNGS to play them."""
PLAYED = list(OUTLINES) if os.environ.get("ANDS_ALL_RUNGS") else SAMPLE


def having(rung):
    return [name for name in PLAYED if rung in rungs_of(OUTLINES[name])]


def climbed(outline, kind, seed="", choose=lambda rung: rung.solution()):
    """Each position on the way to the end."""
    moves = []
    while True:
        rung = KINDS[kind](outline, seed, moves)
        assert rung.situation().prompt and rung.hints()
        yield rung
        ruled = rung.judge(choose(rung))
        assert ruled.outcome in ("partly", "right"), (choose(rung), ruled.text)
        if ruled.outcome == "right":
            return
        moves.append(ruled.move)


@pytest.fixture
def start(tmp_path):
    def opened(name=None, *lines, **options):
        tutor = Tutor(name, progress_file=tmp_path / "progress.json", **options)
        for line in lines:
            assert (reply := tutor.do(line)).kind in ("moved", "partly", "note"), (line, reply)
        return tutor

    return opened


def test_the_results_of_chapters_4_to_6_have_all_rungs_and_each_erratum_a_flaw():
    for name, outline in OUTLINES.items():
        statement = outline.statement
        is_result = statement.kind in ("Lemma", "Proposition", "Corollary", "Theorem", "Operation")
        if is_result and statement.section >= "4" and name not in ("lemma-4.3", "theorem-4.7"):
            assert rungs_of(outline) == ("order", "justify", "fill", "prove"), name
        assert ("flaw" in rungs_of(outline)) == (statement.kind == "Erratum")


@pytest.mark.parametrize("name", having("order"))
@pytest.mark.parametrize("seed", range(3))
def test_any_order_that_respects_the_needs_is_right_and_no_false_step_ever_is(name, seed):
    outline, random = OUTLINES[name], Random(seed)

    def any_ready(rung):
        steps = {k: block for k, block in rung.left.items() if isinstance(block, Step)}
        return random.choice([k for k in steps if {*outline.needs(steps[k])} <= {*rung.moves}])

    for rung in climbed(outline, "order", str(seed), any_ready):
        false = [k for k, block in rung.left.items() if not isinstance(block, Step)]
        assert false and all(rung.judge(label).outcome == "wrong" for label in false)


@pytest.mark.parametrize("name", ["cor-4.5", "lemma-5.3"])
def test_a_step_before_what_it_needs_is_declined(name):
    rung = KINDS["order"](OUTLINES[name], "")
    steps = {k: block for k, block in rung.left.items() if isinstance(block, Step)}
    for label, step in steps.items():
        assert (rung.judge(label).outcome == "wrong") == bool(rung.outline.needs(step))


def test_a_false_step_is_refuted_by_a_network():
    reasons = [found.reason for found in falsehoods(OUTLINES["cor-4.5"])]
    assert reasons and all("is the network" in reason for reason in reasons)


@pytest.mark.parametrize("name", having("justify"))
def test_the_proof_s_reasons_are_right_and_all_choices_together_are_not(name):
    for rung in climbed(OUTLINES[name], "justify"):
        assert len(rung.offered) > len(rung.premises)
        assert rung.judge(" ".join(rung.offered)).outcome == "wrong"


def test_a_dropped_premise_is_declined():
    for rung in climbed(OUTLINES["lemma-5.3"], "justify"):
        steps = [
            k for k, name in rung.offered.items() if name in ("relabelled", "negative", "in-b")
        ]
        rest = [label for label in rung.solution().split() if label not in steps]
        assert rung.judge(" ".join(rest) or "none").mistake.startswith("too little")


@pytest.mark.parametrize("name", having("fill"))
@pytest.mark.parametrize("seed", "ab")
def test_the_missing_step_is_right_and_its_denial_or_a_platitude_is_not(name, seed):
    (rung,) = climbed(OUTLINES[name], "fill", seed)
    for answer in (f"not ({rung.solution()})", "1 = 1", "False"):
        assert rung.judge(answer).outcome == "wrong", answer


def test_another_step_that_does_the_job_is_right_and_the_goal_is_not():
    rungs = (KINDS["fill"](OUTLINES["cor-4.5"], str(seed)) for seed in range(99))
    rung = next(rung for rung in rungs if rung.gap.name == "same-count")
    assert rung.judge("r(mu) <= r(kappa)").outcome == "right"
    assert rung.judge("κ and μ have the same number of hidden units").outcome == "right"
    assert rung.judge("r(kappa) <= r(nu)").mistake.startswith("too weak")
    assert rung.judge("mu is minimal iff mu is irreducible").outcome == "wrong"


@pytest.mark.parametrize("name", sorted({*having("prove"), "change-of-coordinates"}))
def test_the_shipped_proof_is_accepted_line_by_line(name):
    assert list(climbed(OUTLINES[name], "prove"))


def test_a_choice_with_nested_quantifiers_is_accepted_in_any_letters():
    outline = OUTLINES["bounded-fields"]
    assert list(climbed(outline, "prove"))
    choice = (
        "Choose q, T1 such that forall(B1, exists(u1, t, i, "
        "u1(0) == q and -T1 <= t <= T1 and solves_until(u1, Z, t) and abs(u1(t)[i]) > B1))."
    )
    moves = ["Suppose that not complete(Z)."]
    assert KINDS["prove"](outline, "", moves).judge(choice).outcome == "partly"
    shown = KINDS["prove"](outline, "", [*moves, choice]).situation().known[-1]
    assert shown.opening.startswith("Choose q") and "(0) = q" in shown.text


def test_no_step_of_a_proof_is_accepted_when_it_is_denied():
    for rung in climbed(OUTLINES["lemma-5.3"], "prove"):
        assert rung.judge(f"not ({rung.solution()[5:-1]})").mistake == "a false step"


@pytest.mark.parametrize("kind", ["order", "justify", "prove"])
def test_a_damaged_proof_cannot_be_finished(kind):
    library, good = thesis(), thesis().statements["lemma-5.3"]
    first, second = good.steps
    denied = claimed(build("not", first.term))
    assert source(denied.term) != source(first.term)
    bad = replace(good, steps=(replace(first, claim=denied), second))
    shelf = Shelf(Kernel(Library(library.facts, {**library.statements, good.id: bad})))
    with pytest.raises(AssertionError, match="assert 'wrong' in"):
        list(climbed(ProofOutline(bad, shelf), kind))


ROUTES = {
    "by the fewest units": """cor-4.5
        If mu is minimal then mu is irreducible, by Proposition 4.2.
        Suppose that mu is irreducible but not minimal.
        There is a representation v equivalent to mu with r(v) < r(mu).
        Choose an irreducible representation u equivalent to v with r(u) <= r(v).
        By Proposition 4.4, r(u) = r(mu).
        Contradiction.
        qed""",
    "by comparing with any other": """cor-4.5
        Suppose that μ is irreducible.
        Let v be a representation equivalent to μ.
        Choose an irreducible representation u equivalent to v with r(u) <= r(v).
        By Proposition 4.4, r(u) = r(μ).
        So r(μ) <= r(v).
        end
        Hence μ is minimal.
        end
        If μ is not irreducible then μ is not minimal.
        So μ is minimal if and only if μ is irreducible.""",
    "by the sign of one unit": """lemma-5.3
        Let v = relabel(sigma)(mu).
        before(0, w(v, k)).
        So not before(0, w(flips(lam)(v), k)).
        Hence flips(lam)(v) is not in B.""",
    "by contradiction": """lemma-5.3
        Let v = relabel(sigma)(mu).
        Suppose that flips(lam)(v) is in B.
        Then before(0, w(flips(lam)(v), k)).
        But w(flips(lam)(v), k) = -w(v, k).
        Choose a unit j of mu with sigma(j) = k.
        Then w(v, k) = w(mu, j).
        Since mu is in B, before(0, w(mu, j)).
        Contradiction.
        qed""",
}


@pytest.mark.parametrize("route", ROUTES)
def test_a_proof_from_an_empty_page(start, route):
    name, *lines, last = map(str.strip, ROUTES[route].splitlines())
    tutor = start(name, "prove", *lines)
    assert "complete: proved for all sizes" in tutor.do(last).text
    assert tutor.board.closed and tutor.rungs[-1].state == "solved"


@pytest.mark.parametrize(
    ("name", "lines", "mistake", "words"),
    [
        ("cor-4.5", ["By Corollary 4.5, 1 = 1."], "cited the result itself", "circular"),
        ("lemma-5.3", ["By Theorem 5.1, 1 = 1."], "cited the result itself", "is proved from"),
        ("cor-4.5", ["mu is minimal"], "a false step", "the network x1' ="),
        ("lemma-5.3", ["flips(lam)(relabel(sigma)(mu)) is in B"], "a false step", "the network"),
        ("lemma-5.3", ["qed"], "leapt to the goal", "in one step"),
        ("cor-4.5", ["mu is minimal iff mu is irreducible"], "leapt to the goal", "in one step"),
    ],
)
def test_a_line_is_declined_with_the_reason(start, name, lines, mistake, words):
    tutor = start(name, "prove", *lines[:-1])
    reply = tutor.do(lines[-1])
    assert reply.kind == "wrong" and mistake in reply.mistake and words in reply.text
    assert not tutor.board.known and tutor.board.draft == lines[-1]


@pytest.mark.parametrize(
    "lines",
    [["qed"], ["m has no dead unit and 1 = 1"], ["1 + 1 = 2", "m is minimal", "m has no dead unit"],
     ["Suppose not.", "Contradiction."]],
)  # fmt: skip
def test_a_leap_is_declined_however_it_is_dressed(start, course, lines):
    tutor = start("no-dead-unit", "prove", *lines[:-1], course=course)
    assert tutor.do(lines[-1]).mistake == "leapt to the goal"


def test_lines_drafts_and_hints_survive_and_undo_takes_one_line_back(start):
    tutor = start("cor-4.5", "prove", "Suppose that mu is minimal.", "So mu is irreducible.")
    tutor.keep_draft("Conversely, sup")
    tutor.do("hint")
    later = start()
    later.resume()
    assert later.board == tutor.board and later.board.hints
    assert later.board.draft == "Conversely, sup" and later.board.known[-1].depth == 1
    later.do("undo")
    assert [line.text for line in later.board.known] == ["μ is minimal"]
    assert later.preview("r(mu) >= 0")[0].text == "r(μ) ≥ 0"


def test_a_stored_line_that_no_longer_passes_goes_to_the_draft(start, tmp_path):
    start("cor-4.5", "prove", "Suppose that mu is minimal.")
    data = json.loads((file := tmp_path / "progress.json").read_text())
    data["lessons"]["cor-4.5"]["questions"]["prove"]["moves"] += ["r(mu) = 7", "1 = 1"]
    file.write_text(json.dumps(data))
    board = start("cor-4.5").board
    assert len(board.known) == 1 and board.draft == "r(mu) = 7\n1 = 1"


def test_a_released_file_keeps_all_its_work_when_rungs_are_added(start, tmp_path):
    released = Path(__file__).parent / "data" / "progress-format-1.json"
    shutil.copy(released, tmp_path / "progress.json")
    start("lemma-5.3", "order", "reveal")
    before, after = (json.loads(p.read_text()) for p in (released, tmp_path / "progress.json"))
    for name, lesson in before["lessons"].items():
        for key, work in lesson["questions"].items():
            assert work.items() <= after["lessons"][name]["questions"][key].items()


@pytest.mark.parametrize("name", ARGUMENTS)
def test_each_line_of_a_flawed_argument_names_a_step_and_one_is_flawed(name):
    lines = ARGUMENTS[name].lines
    assert {line.step for line in lines} <= OUTLINES[name].steps.keys()
    assert sum(line.is_flawed for line in lines) == 1


def test_finding_a_flaw(start):
    assert start(None, "flaw").board.rung == "flaw"
    tutor = start("erratum-1", "flaw")
    assert "relabel" not in repr(tutor.board)
    assert [tutor.do(label).kind for label in "ABDZC"] == [*["wrong"] * 3, "error", "right"]


@pytest.fixture(scope="module")
def course():
    return load_course(NOTE)


def test_a_lecturer_s_lemmas_have_all_rungs(start, course):
    for outline in course.outlines.values():
        assert rungs_of(outline) == ("order", "justify", "fill", "prove")
        assert all(list(climbed(outline, kind)) for kind in rungs_of(outline))
    tutor = start("Lemma no-dead-unit", "prove", "m is irreducible", course=course)
    assert tutor.do("qed").kind == "right"
    assert [entry.name for entry in tutor.entries] == ["Lemma no-dead-unit", "Lemma no-wasted-unit"]


def test_a_file_with_a_false_lemma_is_no_lesson(tmp_path):
    (file := tmp_path / "note.md").write_text("```lemma\nx + 1 = x\n```\n")
    with pytest.raises(BadInput, match=r"note\.md: line 2: .* the lemma is false"):
        load_course(file)


@pytest.mark.parametrize("answer", ["-2, 3 +* 1", "c = 3, d = 3o", "d: 1; c: 2 + z", "1 and 1o"])
def test_columns_count_from_the_start_of_the_answer(answer):
    with pytest.raises(BadInput, match=f"column {answer.find('*') + 1 or len(answer)}:"):
        entries(answer, ["c", "d"])


def test_a_mistyped_move_is_named(start):
    tutor = start("reduction")
    while not (tutor.screen.task and "op1 K" in tutor.screen.task.how):
        tutor.next()
    assert "'dnoe'; did you mean done?" in tutor.do("dnoe").text
    assert "'po1 2' is not a move" in tutor.do("po1 2").text


def test_hints_name_facts_and_results_as_the_page_does_and_those_names_can_be_cited():
    outline = OUTLINES["prop-4.4"]
    library, rung = outline.shelf.library, KINDS["prove"](outline, "")
    assert "Auxiliary 4.4" in rung.hints()[0]
    for key in (*library.facts, *library.statements):
        title = outline.shelf.title(key)
        assert title != key and outline.shelf.find(title) == key
    assert outline.shelf.title(thesis_course().resolve("auxiliary 4.4a")) == "Auxiliary 4.4a"
    for title in ("Auxiliary 4.4a", "Fact 1", "Definition 12"):
        assert rung.judge(f"By {title}, r(mu) = r(mu).").outcome == "partly"
    text = KINDS["prove"](OUTLINES["sigmoids"], "").judge("for all t > 0: tanh(t) < t").text
    assert re.search(r"This might help\. (Fact|Definition|Auxiliary) \d", text)


def test_opening_a_rung_does_not_wait_for_the_results_behind_it(monkeypatch):
    outline = ProofOutline(OUTLINES["cor-4.5"].statement, Shelf())
    monkeypatch.delattr(type(outline.shelf.kernel), "check")
    assert falsehoods(outline) and KINDS["order"](outline, "").situation().choices
