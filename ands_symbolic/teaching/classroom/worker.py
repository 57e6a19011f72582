"""A process that runs students' tutors. It reads requests and writes answers, as lines of JSON."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import traceback
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from ...runtime.errors import BadInput, Undecided
from ..tutor.board import Board
from ..tutor.course import Syllabus, load_course, thesis_course
from ..tutor.session import Tutor
from ..tutor.views import Reply
from . import lecturer, lesson
from .formulas import written
from .pool import Message
from .roster import LoggedAnswer, record

_JUDGED = ("right", "partly", "wrong", "unknown")
_BEHIND = "You had moved on in another window, so nothing was done. This is where you are now."


class Answering:
    """``judging`` is called before a student's own text is worked on, and starts the clock.

    All of a student's state is in their file, so any worker can take any request.
    """

    def __init__(self, course: Syllabus, judging: Callable[[], None]) -> None:
        self._course, self._judging = course, judging

    def answer(self, request: Message) -> Message:
        if request["do"] == "opening":
            return {"text": lesson.opening_page()}
        if request["do"] == "survey":
            students = [
                lecturer.StudentWork.of(name, link, Path(folder), self._tutor(progress).entries)
                for name, link, folder, progress in request["students"]
            ]
            return {"text": lecturer.VIEWS[request["view"]](students)}
        tutor = self._tutor(request["progress"])
        tutor.resume()
        if request["do"] == "preview":
            return {"preview": self._preview(tutor, request)}
        return lesson.view(tutor, self._act(tutor, request))

    def _tutor(self, progress: str) -> Tutor:
        return Tutor(progress_file=progress, course=self._course)

    def _preview(self, tutor: Tutor, request: Message) -> str:
        shown, text = lesson.in_view(tutor), request["text"]
        if lesson.position(shown) != request["position"]:
            return ""
        self._judging()
        if isinstance(shown, Board):
            tutor.keep_draft(text)
            return lesson.proof_preview(tutor, text)
        return written(text) if text.strip() else ""

    def _act(self, tutor: Tutor, request: Message) -> Reply:
        text = request["text"]
        if request["do"] == "go":
            return _go(tutor, text)
        shown = lesson.in_view(tutor)
        if lesson.position(shown) != request["position"]:
            return Reply("note", _BEHIND)
        if request["do"] == "move" and text not in lesson.MOVES:
            return Reply("error", "there is no such button")
        if request["do"] == "answer":
            self._judging()
        reply = tutor.do(text)
        if reply.kind in _JUDGED and request["log"] and (asked := lesson.question(shown)):
            now = datetime.now(UTC).isoformat(timespec="seconds")
            answer = lesson.spelt_out(shown, text)
            logged = LoggedAnswer(now, *asked, answer, reply.kind, reply.mistake)
            record(Path(request["log"]), logged)
        return reply


def _go(tutor: Tutor, place: str) -> Reply:
    """To ``map``, a statement, or ``statement/rung``. With no place, the student stays."""
    if place == "map":
        return tutor.map()
    if place in ("", lesson.place(lesson.in_view(tutor))):
        return tutor.show()
    statement, _, rung = place.partition("/")
    reply = tutor.open(statement)
    if reply.kind == "error" or not rung:
        return reply
    return tutor.read() if rung == "read" else tutor.climb(rung)


def _serve(file: str | None = None) -> None:
    """It ends at once when the server goes, however that ends. Saving is all or nothing."""
    # A draft from a terminal may hold bytes that are no text, which a browser cannot be sent.
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def send(message: Message) -> None:
        try:
            answers.write(json.dumps(message, ensure_ascii=False) + "\n")
            answers.flush()
        except BrokenPipeError:
            os._exit(0)

    def listen() -> None:
        for line in os.fdopen(0, "rb"):
            requests.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        course = thesis_course() if file is None else load_course(file)
    except (BadInput, Undecided) as error:
        send({"error": str(error)})
        return
    answering = Answering(course, lambda: send({"judging": True}))
    send({})
    while True:
        request = json.loads(requests.get())
        try:
            answer = answering.answer(request)
        except Exception:  # noqa: BLE001  One student's request must not end the others' worker.
            traceback.print_exc()
            answer = lesson.notice(Reply("error", "a fault in ands-symbolic; this was not judged"))
        send(answer)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
