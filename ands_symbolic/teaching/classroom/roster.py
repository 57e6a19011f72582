"""Who is in the class, and what they answered: one folder, with one inside for each student."""

from __future__ import annotations

import json
import secrets
import shutil
import unicodedata
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from ...formats.disk import read_text, update_atomically
from ...runtime.errors import BadInput
from ..tutor.progress import Store

FORMAT = 1
LONGEST_NAME = 60
MOST_STUDENTS = 2000
"""More than a lecture hall holds, so that a leaked link cannot fill the disk."""
_LONGEST_LOG = 5_000_000
"""Bytes of one student's answers, which is over ten thousand of them. No more are recorded."""
_SECRET_BYTES = 16


@dataclass(frozen=True)
class Student:
    name: str
    secret: str
    folder: Path
    progress: Path


@dataclass(frozen=True)
class LoggedAnswer:
    """One answer, and what became of it."""

    time: str
    statement: str
    question: str
    answer: str
    outcome: str
    mistake: str


class Roster:
    """``owner`` is whoever started the server. They are not of the class, and bring their file."""

    def __init__(self, folder: Path, own_progress: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "students").mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise BadInput(f"{folder}: the class cannot be kept here: {error.strerror}") from None
        path, keys = folder / "class.json", ("class", "lecturer", "owner")
        if not path.exists():
            path.touch(mode=0o600)
        if not path.stat().st_size:
            _write(path, {key: secrets.token_urlsafe(_SECRET_BYTES) for key in keys})
        self.class_secret, self.lecturer_secret, own_secret = _read(path, *keys)
        self.owner = Student("", own_secret, folder, own_progress)
        self._students = {
            secret: Student(name, secret, path.parent, path.with_name("progress.json"))
            for path in folder.glob("students/*/student.json")
            for name, secret in [_read(path, "name", "secret")]
        }

    @property
    def students(self) -> list[Student]:
        return sorted(self._students.values(), key=lambda student: student.name.casefold())

    def find(self, secret: str) -> Student | None:
        return self.owner if matches(secret, self.owner.secret) else self._students.get(secret)

    def join(self, name: str, progress: str | None = None) -> Student:
        """A new student, who may bring the text of a progress file."""
        name = self._checked_name(name)
        folder = self._folder / "students" / secrets.token_hex(8)
        folder.mkdir()
        secret = secrets.token_urlsafe(_SECRET_BYTES)
        student = Student(name, secret, folder, folder / "progress.json")
        if progress is not None:
            update_atomically(student.progress, progress)
        store = Store(student.progress)
        if store.warnings:
            shutil.rmtree(folder)
            raise BadInput("that is no progress file, or it is damaged or from a newer version")
        with store.changing():
            pass  # saving fixes the seed of this student's networks
        _write(folder / "student.json", {"name": name, "secret": secret})
        self._students[secret] = student
        return student

    def _checked_name(self, name: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", name).split())
        if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
            raise BadInput(f"give a name of 1 to {LONGEST_NAME} letters")
        if any(name.casefold() == other.name.casefold() for other in self._students.values()):
            raise BadInput(
                "that name is taken. If it is yours, open your personal link, which the lecturer "
                "can give you; if not, add an initial"
            )
        if len(self._students) >= MOST_STUDENTS:
            raise BadInput(f"the class is full: it has {MOST_STUDENTS} students")
        return name


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def record(folder: Path, attempt: LoggedAnswer) -> None:
    """A full disk loses the record but not the reply, in which the tutor warns of it."""
    with suppress(OSError), (folder / "answers.jsonl").open("a", encoding="ascii") as log:
        if log.tell() < _LONGEST_LOG:
            # The line break comes first, to end a line that a kill left unfinished.
            log.write("\n" + json.dumps(asdict(attempt)))


def is_log_full(folder: Path) -> bool:
    log = folder / "answers.jsonl"
    return log.exists() and log.stat().st_size >= _LONGEST_LOG


def attempts(folder: Path) -> list[LoggedAnswer]:
    found = []
    with suppress(FileNotFoundError):
        for line in (folder / "answers.jsonl").read_bytes().splitlines():
            with suppress(ValueError, TypeError, RecursionError):
                found.append(LoggedAnswer(**json.loads(line)))
    return found


def _write(path: Path, data: dict[str, str]) -> None:
    update_atomically(path, json.dumps({"format": FORMAT, **data}, indent=1) + "\n")


def _read(path: Path, *keys: str) -> list[str]:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        data = json.loads(read_text(path))
        values = [data[key] for key in keys]
        if data["format"] == FORMAT and all(isinstance(x, str) and x for x in values):
            return values
    raise BadInput(f"{path} is damaged, or from a newer version; mend it, or use another folder")
