"""Two students at once, one at a desk and one on a phone. ANDS_SCREENSHOTS names a folder."""

import os
from pathlib import Path

import pytest
from oracles.browsers import chromium_windows, firefox_windows

from ands_symbolic import Classroom

DESKTOP, PHONE = (1280, 800), (390, 760)
BROWSERS = {"chromium": chromium_windows, "firefox": firefox_windows}
FOCUS, DRAFT = "document.activeElement.id", "document.getElementById('answer').value"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANDS_PROGRESS", str(folder / "own.json"))
        patch.setenv("ANDS_WORKERS", "1")
        with Classroom(port=0, folder=folder, answer_seconds=200) as running:
            yield running


def look(window, name):
    """Nothing sticks out sideways, and nothing came from elsewhere."""
    if folder := os.environ.get("ANDS_SCREENSHOTS"):
        Path(folder, f"{name}.png").write_bytes(window.screenshot())
    assert window.value("document.documentElement.scrollWidth <= innerWidth")
    fetched = "performance.getEntriesByType('resource')"
    assert window.value(f"{fetched}.every(r => r.name.startsWith(location.origin))")


def enter(window, text):
    window.type(text)
    window.press("Enter")


@pytest.mark.parametrize("browser", BROWSERS)
def test_two_students_and_their_lecturer(room, browser, tmp_path):
    with BROWSERS[browser](tmp_path) as window:
        desk, phone = window(*DESKTOP), window(*PHONE)
        both = {f"{browser}-desk": desk, f"{browser}-phone": phone}
        for name, student in both.items():
            student.go(room.class_link)
            student.click("#name")
            enter(student, f"<i>{name}")
            student.sees("#suggestion", "Start here")
            assert student.value(FOCUS) == "suggestion"
            look(student, f"{name}-map")
            student.click(".map a[href='#prop-4.4']")
            student.sees("h1", "Proposition 4.4: Unique up to symmetry")
            student.press("Enter")
            student.sees(".task")
            assert student.value(FOCUS) == "answer"

        desk.type("c = -4/2, d")
        desk.click("#hint")
        desk.sees("#reply", "Hint 1")
        assert (desk.value(DRAFT), desk.value(FOCUS)) == ("c = -4/2, d", "answer")
        desk.type(" = -3")
        desk.sees("#preview mfrac")
        look(desk, f"{browser}-desk-exercise")
        enter(phone, "2, -3")
        enter(desk, "")
        desk.sees("#reply", "Right.")
        phone.sees("#reply", "Not yet.")
        assert (desk.value(DRAFT), desk.value(FOCUS)) == ("", "answer")
        assert (phone.value(DRAFT), phone.value(FOCUS)) == ("2, -3", "answer")
        look(phone, f"{browser}-phone-exercise")
        for student, score in ((desk, "1 of"), (phone, "0 of")):
            student.reload()
            student.sees("#stage > .quiet", score)

        for name, student in both.items():
            student.click(".rungs a[href$='/order']")
            student.sees(".task button")
            assert student.value(FOCUS).startswith("c-")
            student.press("Enter")
            student.sees("#reply div:not(.error)")
            assert student.value(FOCUS).startswith("c-")
            look(student, f"{name}-order")
            student.value("history.back()")
            student.sees("#stage > .quiet", "solved")
            student.click(".rungs a[href$='/justify']")
            student.click("#boxes input")
            student.click("#check-boxes")
            student.sees("#reply div:not(.error)")
            look(student, f"{name}-justify")

            student.click("#to-map")
            student.sees("#suggestion", "Next")
            student.click(".map a[href='#cor-4.5']")
            student.sees("h1", "Corollary 4.5")
            student.click(".rungs a[href$='/prove']")
            student.sees("#qed")
            enter(student, "Suppose mu is minimal.")
            student.sees("#undo")
            student.type("r(mu) = 7")
            student.sees("#preview math", "7")
            student.reload()
            student.sees("#preview math", "7")
            student.press("Enter")
            student.sees("#reply .wrong")
            assert (student.value(DRAFT), student.value(FOCUS)) == ("r(mu) = 7", "answer")
            look(student, f"{name}-prove")

        desk.go(room.lecturer_link)
        desk.sees("#students", f"<i>{browser}-phone")
        assert "2, -3" in desk.text("#mistakes")
        look(desk, f"{browser}-lecturer")
