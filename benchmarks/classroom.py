"""Thirty students at once on a classroom that has just started, and then kills under load.

Each student plays lessons and rungs with their own networks. Their answers are found beforehand,
by revealing them in a tutor with the same seed, and some are preceded by a wrong one.
"""

import http.client
import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from timing import table

from ands_symbolic import Tutor

STUDENTS = 30
THINKING = (1, 5)
"""Seconds before each action. People take far longer."""
ANSWERS_PER_PLACE = 3
STATEMENTS = ("prop-4.4", "cor-4.5", "lemma-5.3")
RUNGS = ("read", "order", "justify", "fill", "prove")
KILLS = 3


def new_progress(seed):
    return json.dumps({"format": 1, "seed": seed, "current": "", "lessons": {}})


def script(seed, folder):
    """What a student will do, as pairs of the kind of request and its text."""
    chance, path = random.Random(seed), folder / f"{seed}.json"
    path.write_text(new_progress(seed))
    tutor, actions = Tutor(STATEMENTS[seed % len(STATEMENTS)], progress_file=path), []
    statement = tutor.screen.entry.id
    for rung in chance.sample(RUNGS, 3):
        if tutor.do(rung).kind == "error":
            continue
        actions.append(("go", f"{statement}/{rung}"))
        for _ in range(ANSWERS_PER_PLACE):
            while (s := tutor.screen) and not s.ended and (not s.task or s.task.closed):
                tutor.next()
                actions.append(("move", "next"))
            board = tutor.board
            if board.closed if board else tutor.screen.ended:
                break
            answer = tutor.reveal().text.splitlines()[0].removeprefix("An answer: ")
            if board is None:
                wrong = answer.replace("2", "5")
            elif board.takes == "text":
                wrong = f"r(mu) = {seed + 1}"  # each their own, so that no cache has it
            else:
                wrong = chance.choice(board.choices).label
            # On the first rung, another step may be right too, and would lead off the script.
            mistaken = [wrong] * (chance.random() < 0.4 and wrong != answer and rung != "order")
            for text in (*mistaken, answer):
                typed = board is None or board.takes == "text"
                actions += [("preview", text)] * typed + [("answer", text)]
    return actions


def start(folder):
    command = [sys.executable, "-c", "from ands_symbolic.cli.app import main; main()", "classroom"]
    command += ["--no-browser", "--port", "0", "--folder", folder]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    links = [server.stdout.readline().split()[-1] for _ in range(3)]
    return server, urlsplit(links[1])


class Student:
    def __init__(self, link, seed):
        self.link, self.cookie, self.position, self.seed = link, "", "", seed
        self.send(link.path, {"name": f"Student {seed}", "progress": new_progress(seed)})

    def send(self, path, fields=None):
        connection = http.client.HTTPConnection(self.link.netloc)
        headers = {"Origin": f"http://{self.link.netloc}", "Cookie": self.cookie}
        connection.request(
            "POST" if fields else "GET", path, fields and json.dumps(fields), headers
        )
        response = connection.getresponse()
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        return json.load(response)

    def act(self, do, text=""):
        view = self.send("/act", {"do": do, "text": text, "position": self.position})
        self.position = view.get("position", self.position)
        return view


def lesson(students, scripts):
    times, outcomes = defaultdict(list), []

    def play(student):
        chance = random.Random(student.seed)
        for do, text in scripts[student.seed]:
            time.sleep(0 if do == "preview" else chance.uniform(*THINKING))
            began = time.perf_counter()
            view = student.act(do, text)
            times[do].append(time.perf_counter() - began)
            if do == "answer":
                outcomes.append(view.get("kind", "cut off"))

    with ThreadPoolExecutor(STUDENTS) as threads:
        list(threads.map(play, students))
    names = {"answer": "an answer", "preview": "a preview", "move": "next", "go": "open a rung"}
    table(
        ["request", "count", "median (s)", "95% (s)", "slowest (s)", "within 1 s"],
        (
            [name, len(x), statistics.median(x), statistics.quantiles(x, n=20)[-1], max(x), share]
            for do, name in names.items()
            for x in [times[do]]
            for share in [f"{sum(t <= 1 for t in x) / len(x):.1%}"]
        ),
    )
    print("\nAnswers:", {kind: outcomes.count(kind) for kind in sorted(set(outcomes))})


def rounds(student):
    """How often the student has asked for the first question of Proposition 4.4 afresh."""
    questions = student.send("/progress.json")["lessons"]["prop-4.4"]["questions"]
    return sum(work["round"] for work in questions.values())


def kills(server, students, folder):
    """Every action that got a reply must be in the progress after a restart."""
    for student in students:
        for action in (("go", "prop-4.4/read"), ("move", "restart"), ("move", "next")):
            student.act(*action)
    for number in range(1, KILLS + 1):
        before = list(map(rounds, students))

        def hammer(student):
            count = 0
            try:
                while True:
                    count += student.act("move", "again").get("kind") == "moved"
            except (OSError, http.client.HTTPException):
                return count

        threading.Timer(random.Random(number).uniform(2, 4), server.kill).start()
        with ThreadPoolExecutor(STUDENTS) as threads:
            confirmed = list(threads.map(hammer, students))
        server.wait()
        server, link = start(folder)
        try:
            for student in students:
                student.link = link
                student.act("go")
            kept = [rounds(student) - old for student, old in zip(students, before, strict=True)]
        except BaseException:
            server.kill()
            raise
        lost = sum(max(c - k, 0) for c, k in zip(confirmed, kept, strict=True))
        yield number, sum(confirmed), lost
    server.terminate()
    server.wait()


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scripts = [script(seed, folder) for seed in range(STUDENTS)]
        server, link = start(folder / "class")
        try:
            students = [Student(link, seed) for seed in range(STUDENTS)]
            lesson(students, scripts)
            table(["kill", "actions confirmed", "lost"], kills(server, students, folder / "class"))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
