"""The tutor's commands, and the file that keeps a student's progress."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from oracles.teaching import verification

from ands_symbolic import BadInput, Tutor
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.teaching.tutor.course import load_course
from ands_symbolic.teaching.tutor.progress import Store, Work, default_path

FORMAT_1 = Path(__file__).parent / "data" / "progress-format-1.json"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "progress.json"


@pytest.fixture
def start(path):
    return lambda name=None: Tutor(name, progress_file=path, verification=verification())


def play(tutor, *lines):
    return [tutor.do(line) for line in lines][-1]


def test_every_lesson_can_be_walked_to_its_end(start, path):
    for name in thesis().statements:
        tutor, asked = start(name), 0
        assert tutor.example().kind == tutor.terms().kind == "page"
        while not tutor.screen.ended:
            if tutor.screen.task:
                asked += 1
                while not tutor.screen.task.closed:
                    assert tutor.reveal().text.startswith("An answer: ")
            assert "Status" in (why := tutor.why().text) or "supposition" in why
            assert not tutor.next().text
        entry = tutor.screen.entry
        assert (entry.finished, entry.solved, entry.questions) == (True, 0, asked)
        path.unlink()


def test_each_action_is_saved_and_a_new_tutor_goes_on_from_there(start):
    tutor = start("Proposition 4.4")
    for line in ["next", "hint", "-2, -3", "", "reveal", "next", "hint", "back"]:
        tutor.do(line)
        assert start("prop-4.4").screen == tutor.screen
    assert tutor.screen.entry.solved == 1
    assert start().suggestion == "prop-4.4"


def test_hints_come_one_at_a_time_and_reveal_earns_nothing(start):
    tutor = start("prop-4.4")
    tutor.next()
    counts = [len(tutor.screen.task.hints) for _ in range(3) if tutor.hint().kind]
    assert counts == [1, 2, 2]
    assert play(tutor, "reveal", "-2, -3").kind == "right"
    assert tutor.screen.task.state == "revealed"
    assert play(tutor, "again", "-2, -3", "again", "reveal").kind == "note"
    assert tutor.screen.task.state == "solved"


def test_a_reduction_is_kept_move_by_move_and_can_be_undone_or_drawn_anew(start):
    tutor = start("operation-1")
    play(tutor, "next", "next", "next")
    before = tutor.screen.task.networks["μ"]
    dead = 1 + [w for (w,) in before.outgoing].index(0)
    assert tutor.do(f"op1 {dead}").kind == "partly"
    assert start("operation-1").screen.task.networks["μ"].r == before.r - 1
    tutor.do("undo")
    assert tutor.screen.task.networks["μ"] == before
    assert play(tutor, f"op1 {dead}", "done").kind == "right"
    drawn = {repr(tutor.screen.task.networks) for _ in range(5) if tutor.again().kind}
    assert len(drawn) > 1


def test_what_was_supposed_is_no_longer_known_once_it_ends(start):
    tutor = start("cor-4.5")
    known = []
    while not tutor.screen.ended:
        tutor.next()
        known.append({step.step.name for step in tutor.screen.known})
    assert any("absurd" in names for names in known)
    assert "only-if" in known[-1] and not known[-1] & {"counterexample", "smaller", "absurd"}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["hint"], "no statement is open"),
        (["prop-4.9"], "there is no statement"),
        (["prop-4.4", "42"], "nothing is asked here"),
        (["prop-4.4", "next", "hnit"], "did you mean hint?"),
        (["prop-4.4", "next", "-2"], "give 2 values"),
    ],
)
def test_a_slip_gets_an_error(start, lines, message):
    reply = play(start(), *lines)
    assert reply.kind == "error" and message in reply.text


def test_a_file_of_format_1_always_opens(start, path):
    path.parent.mkdir()
    shutil.copy(FORMAT_1, path)
    tutor = start()
    tutor.next()
    screen = tutor.screen
    assert (screen.entry.id, screen.step.step.name, screen.entry.solved) == (
        "prop-4.4",
        "matching",
        1,
    )
    assert len(screen.task.hints) == 1 and not tutor.warnings
    assert play(tutor, "operation-1", "reveal", "done").kind == "right"
    assert "a-statement-that-is-gone" in json.loads(path.read_text())["lessons"]


SOUND = FORMAT_1.read_bytes()


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b"\xff\xfe",
        b"[" * 100_000,
        SOUND[:200],
        SOUND.replace(b'"format": 1', b'"format": 2'),
        SOUND.replace(b'"hints": 1', b'"hints": "1"'),
        SOUND.replace(b'"solved"', b'"won"'),
    ],
    ids=range(8),
)
def test_a_damaged_or_newer_file_is_left_alone_and_work_is_kept_beside_it(start, path, content):
    path.parent.mkdir()
    path.write_bytes(content)
    tutor = start("prop-4.4")
    play(tutor, "next", "-2, -3")
    assert path.read_bytes() == content
    assert "was left as it is" in tutor.warnings[0]
    assert start("prop-4.4").screen.entry.solved == 1


def test_a_file_that_is_damaged_meanwhile_is_left_alone_too(start, path):
    tutor = start("prop-4.4")
    play(tutor, "next", "-2, -3")
    path.write_text("notes")
    tutor.next()
    assert path.read_text() == "notes"
    assert start("prop-4.4").screen == tutor.screen


def test_two_tutors_keep_each_other_s_work(start):
    one, other = start("prop-4.4"), start("prop-4.4")
    play(one, "next", "-2, -3")
    play(other, "next", "next", "C")
    one.hint()
    assert start("prop-4.4").screen.entry.solved == 2


def test_what_another_tutor_saves_during_an_action_is_kept(start, path):
    slow = Store(path)
    with slow.changing():
        slow.progress.lesson("prop-4.4").questions["partners#1"] = Work(hints=1)
        slow.progress.lesson("prop-4.4").questions["visible-part#1"] = Work()
        play(start("prop-4.4"), "next", "-2, -3", "next", "hint")
    saved = Store(path).progress.lesson("prop-4.4")
    assert saved.at == "visible-part#1"
    assert saved.questions == {"partners#1": Work("solved", hints=1), saved.at: Work(hints=1)}


@pytest.mark.skipif(os.name != "posix", reason="needs a lock on a folder")
def test_tutors_that_save_at_the_same_moment_lose_nothing(path):
    def solve(name):
        store = Store(path)
        for k in range(10):
            with store.changing():
                store.progress.lesson(name).questions[str(k)] = Work("solved")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(solve, "abcd"))
    assert [len(x.questions) for x in Store(path).progress.lessons.values()] == [10] * 4


def test_at_a_question_enter_says_what_to_do_and_a_title_opens_its_statement(start):
    tutor = start("prop-4.4")
    assert "next to skip" in play(tutor, "next", "").text
    assert "there is no statement" in tutor.do("Theorem 5.9").text
    tutor.do("Theorem 5.1")
    assert tutor.screen.entry.id == "theorem-5.1"


def test_the_tutor_goes_on_and_says_so_where_it_cannot_save(start, path):
    path.parent.write_text("a file where the folder should be")
    tutor = start("prop-4.4")
    assert play(tutor, "next", "-2, -3").kind == "right"
    assert "not being saved" in tutor.warnings[0] and tutor.progress_file is None
    path.parent.unlink()
    tutor.next()
    assert not tutor.warnings and start("prop-4.4").screen.entry.solved == 1


def test_where_the_progress_goes(monkeypatch, tmp_path):
    monkeypatch.delenv("ANDS_PROGRESS", raising=False)
    assert default_path().parts[-2:] == ("ands-symbolic", "progress.json")
    monkeypatch.setenv("ANDS_PROGRESS", str(tmp_path))
    with pytest.raises(BadInput, match="not a regular file"):
        Tutor()


def test_a_student_s_text_stays_text_in_a_notebook(start):
    reply = play(start("example-6"), "next", "<img src=x>")
    assert "&lt;img" in reply._repr_html_() and "<img" not in reply._repr_html_()


def test_a_notebook_shows_a_lecturer_s_course_under_its_own_names(tmp_path):
    (file := tmp_path / "week1.md").write_text(
        "```lemma one\nLet x be a real number. Then x + 2 > x.\n```\n\n"
        "```proof\nWe have x + 1 > x. Hence x + 2 > x.\n```\n"
    )
    tutor = Tutor(progress_file=tmp_path / "progress.json", course=load_course(file))
    assert "week1.md" in tutor._repr_html_() and "thesis" not in tutor._repr_html_()
    tutor.next()
    assert '<dd class="title">Lemma one</dd>' in tutor._repr_html_()
