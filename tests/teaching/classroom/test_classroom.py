"""The server: who gets in, what is kept, and what a slow answer can do."""

import csv
import html
import io
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from oracles.classroom import Visitor
from oracles.command import EXAMPLES

from ands_symbolic import BadInput, Classroom, loads
from ands_symbolic.teaching.classroom import lecturer, roster
from ands_symbolic.teaching.classroom.formulas import network, written
from ands_symbolic.teaching.classroom.roster import Roster

RIGHT = "c = -2, d = -3"
RELEASED = """{"format": 1, "seed": 7, "current": "lemma-4.3", "lessons": {"lemma-4.3": {
"at": "conclusion#1", "finished": false, "questions": {"conclusion#1": {"state": "solved",
"closed": true, "round": 0, "hints": 1, "moves": [], "helped": false}}}}}"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes and SIGKILL")


@pytest.fixture(scope="module", autouse=True)
def own_progress(tmp_path_factory):
    path = tmp_path_factory.mktemp("own") / "progress.json"
    path.write_text(RELEASED)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANDS_PROGRESS", str(path))
        patch.setenv("ANDS_WORKERS", "1")
        yield


@pytest.fixture(scope="module")
def room(tmp_path_factory, own_progress):
    with Classroom(port=0, folder=tmp_path_factory.mktemp("class"), answer_seconds=200) as running:
        yield running


def student(room, name, **more):
    return Visitor(room.address).join(room.class_link, name, **more)


def test_nobody_gets_in_without_the_right_link(room):
    stranger, member = Visitor(room.address), student(room, "Member")
    for path in ("/", "/progress.json", "/join/x", "/student/x", "/lecturer/%C3%A9"):
        assert stranger.send(path)[0] == 403
    assert stranger.send("/act", {"do": "go"})[0] == 403
    assert stranger.send("/join/x", {"name": "A"})[0] == 403
    class_secret = room.class_link.rpartition("/")[2]
    for path in ("", "/progress.csv", "/answers.csv", f"/{class_secret}"):
        assert member.send(f"/lecturer{path}")[0] == 403
    assert stranger.send(f"/student/{class_secret}")[0] == 403


def test_other_web_pages_are_refused(room):
    member = student(room, "Visited")
    assert member.send("/")[0] == member.send("/", Host="localhost:1")[0] == 200
    for host in ("other.invalid", "127.0.0.1.other.invalid:80", ""):
        assert member.send("/", Host=host)[0] == 403
    for origin in ("http://other.invalid", "null", "", "http://127.0.0.1:1"):
        assert member.send("/act", {"do": "go"}, Origin=origin)[0] == 403


def test_each_student_has_their_own_work(room):
    one, other = student(room, "One").to_a_question(), student(room, "Other").to_a_question()
    before = other.progress()
    assert one.act("answer", RIGHT)["kind"] == "right"
    assert other.progress() == before and before["seed"] != one.progress()["seed"]
    assert "1 of" in one.view["stage"] and "0 of" in other.act("go")["stage"]
    status, text = Visitor(room.address).send(room.class_link, {"name": " ONE "})
    assert status == 400 and "taken" in text


def test_a_personal_link_moves_to_another_device_but_displaces_nobody(room):
    one, other, device = student(room, "Moving"), student(room, "Staying"), Visitor(room.address)
    link = re.search(r'/student/[^"]+', one.send("/")[1])[0]
    assert (device.send(link)[0], other.send(link)[0]) == (303, 409)
    assert "Moving" in device.send("/")[1] and "Staying" in other.send("/")[1]


def test_open_to_a_class_it_has_any_name_and_still_needs_the_link(tmp_path, monkeypatch):
    monkeypatch.setattr("ipaddress.IPv4Address.is_loopback", False)
    with Classroom(port=0, folder=tmp_path) as room:
        visitor, name = Visitor(room.address), {"Host": "lecturer.invalid:8642"}
        assert visitor.send("/", **name)[0] == 403
        assert visitor.send(room.class_link, {"name": "A"}, **name)[0] == 403
        own = {"Origin": "http://lecturer.invalid:8642"}
        assert visitor.send(room.class_link, {"name": "A"}, **name, **own)[0] == 200
        assert visitor.send("/", **name)[0] == 200


def test_an_answer_from_an_old_page_is_not_judged(room):
    member = student(room, "Two windows").to_a_question()
    old = member.view
    member.act("move", "next")
    member.view = old
    assert "another window" in member.act("answer", RIGHT)["reply"]


def test_released_progress_opens(room):
    owner = Visitor(room.address)
    owner.send(room.link)
    for visitor in (owner, student(room, "Returning", progress="\ufeff" + RELEASED)):
        assert "1 of 2 solved" in visitor.act("go", "map")["stage"]
        assert visitor.progress()["seed"] == 7
    status, text = owner.send(room.class_link, {"name": "Damaged", "progress": "[1"})
    assert status == 400 and "no progress file" in text


def test_a_draft_with_bytes_that_are_no_text_opens(room):
    saved = json.loads(RELEASED)
    work = saved["lessons"]["lemma-4.3"]["questions"]["conclusion#1"]
    work |= {"state": "open", "closed": False, "draft": "μ \udce9"}
    saved["lessons"]["lemma-5.3"] = {"at": "", "finished": False, "questions": {"prove": work}}
    member = student(room, "Latin-1", progress=json.dumps(saved))
    assert member.act("go", "lemma-5.3/prove")["draft"] == "μ ?"


@pytest.mark.parametrize(
    ("fields", "status"),
    [({"do": "answer", "text": "1" * 30_000}, 413), ({"do": "survey"}, 400), ({"do": 1}, 400)],
)
def test_bad_requests_are_refused(room, fields, status):
    owner = Visitor(room.address)
    owner.send(room.link)
    assert owner.send("/act", fields)[0] == status


def test_students_text_stays_text(room):
    names = ("=1+1", "<script>x</script>")
    for name in names:
        member = student(room, name).to_a_question()
        assert "<b>" not in json.dumps(member.act("preview", "<b>"))
        assert "<b>" not in member.act("answer", "<b>")["reply"]
        assert member.act("answer", "-5, 1/2")["kind"] == "wrong"
    lecturer = Visitor(room.address)
    lecturer.send(room.lecturer_link)
    page = lecturer.send("/lecturer")[1]
    assert names[1] not in page and html.escape(names[1]) in page
    assert "<code>-5, 1/2</code> ×2" in page
    answers, progress = (
        list(csv.reader(io.StringIO(lecturer.send(f"/lecturer/{name}.csv")[1])))
        for name in ("answers", "progress")
    )
    assert ["'=1+1", "'-5, 1/2"] in [[row[0], row[4]] for row in answers]
    assert ["'=1+1", "Proposition 4.4"] in [row[:2] for row in progress]


@pytest.mark.parametrize("text", ["<img src=x>", "x < y", "1e999999999", "(" * 400, "a = ", "x'"])
def test_any_draft_has_a_harmless_preview(text):
    tags = set(re.findall(r"<(\w+)", written(text)))
    assert tags and all(name in ("code", "span", "wbr") or name[0] == "m" for name in tags)


def test_a_network_shows_each_weight_apart():
    shown = network("μ", loads("x' = -x - 3/2*tanh(2x - 1)"))
    assert "<mfrac><mrow><mn>3</mn></mrow><mrow><mn>2</mn></mrow></mfrac>" in shown
    assert "[1]" in shown and "<code>" not in shown


def stuck(room, name):
    """A student whose answers never come back: recording one waits at a pipe that nobody reads."""
    before = set(room.folder.glob("students/*"))
    visitor = student(room, name).to_a_question()
    (folder,) = set(room.folder.glob("students/*")) - before
    os.mkfifo(folder / "answers.jsonl")
    return visitor


@posix
def test_slow_answers_hold_up_nobody_else(tmp_path):
    with ThreadPoolExecutor() as threads:  # noqa: SIM117  The room must close first.
        with Classroom(port=0, folder=tmp_path, answer_seconds=600) as room:
            slow = [stuck(room, name) for name in "AB"]  # as many as there are workers
            waiting = [threads.submit(visitor.act, "answer", RIGHT) for visitor in slow]
            while not all("solved" in str(visitor.progress()) for visitor in slow):
                assert not any(future.done() for future in waiting)
            assert student(room, "C").act("go")["place"] == "map"
            assert not any(future.done() for future in waiting)


@posix
def test_a_slow_answer_is_cut_off(tmp_path):
    with Classroom(port=0, folder=tmp_path, answer_seconds=0.1) as room:
        visitor = stuck(room, "A")
        assert "cut off after 0.1 seconds" in visitor.act("answer", RIGHT)["error"]
        assert "Start here" not in visitor.act("go", "map")["stage"]


@posix
def test_progress_and_links_survive_a_kill(tmp_path):
    command = [sys.executable, "-c", "from ands_symbolic.cli.app import main; main()", "classroom"]
    command += ["--no-browser", "--port", "0", "--folder", tmp_path, "--answer-seconds", "200"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            _, link, _ = (server.stdout.readline().split()[-1] for _ in range(3))
            visitor = Visitor(link.partition("/join")[0]).join(link, "A").to_a_question()
            assert visitor.act("answer", RIGHT)["kind"] == "right"
        finally:
            server.kill()
    with Classroom(port=0, folder=tmp_path) as room:
        assert room.class_link.endswith(link.rpartition("/")[2])
        visitor.address, before = room.address, visitor.view
        assert visitor.act("go")["stage"] == before["stage"]


def test_a_lecturers_file_is_a_lesson(tmp_path):
    with Classroom(EXAMPLES / "lemma.md", port=0, folder=tmp_path, answer_seconds=200) as room:
        member = student(room, "A")
        first = re.findall(r'href="#([^"]+)"', member.act("go")["stage"])[0]
        assert "no-dead-unit" in member.act("go", f"{first}/prove")["title"]
        assert member.act("answer", "Suppose that some unit k of m is dead.")["kind"] == "partly"
        assert "A-NDS" in member.send("/opening")[1]


def test_what_cannot_be_served_is_named(room, tmp_path):
    for options, words in [
        ({"file": "notes.txt"}, "ends in .md"),
        ({"file": tmp_path / "absent.md"}, "absent.md"),
        ({"port": int(room.address.rpartition(":")[2])}, "choose another host or port"),
        ({"answer_seconds": 0}, "positive"),
    ]:
        with pytest.raises(BadInput, match=words):
            Classroom(**{"port": 0, "folder": tmp_path} | options)
    (tmp_path / "class.json").write_text("{")
    with pytest.raises(BadInput, match="damaged"):
        Roster(tmp_path, tmp_path / "own.json")


def test_a_full_class_and_a_full_log_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "MOST_STUDENTS", 1)
    monkeypatch.setattr(roster, "_LONGEST_LOG", 150)
    members = Roster(tmp_path, tmp_path / "own.json")
    folder = members.join("Ada").folder
    with pytest.raises(BadInput, match="the class is full"):
        members.join("Bo")
    for recorded, is_full in (1, False), (2, True), (2, True):
        roster.record(folder, roster.LoggedAnswer("0", "Lemma", "Why?", "x", "wrong", ""))
        work = lecturer.StudentWork.of("Ada", "/", folder, [])
        assert len(work.attempts) == recorded
        assert ("the log is full" in lecturer.page([work])) == is_full
