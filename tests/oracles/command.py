"""Runs the ``ands`` command in process."""

import contextlib
import io
import json
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from ands_symbolic.cli.app import run

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def ands(*words, stdin=""):
    """The exit status and output of ``ands WORDS...``; words may be paths or numbers."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.StringIO(stdin)),
    ):
        status = run(list(map(str, words)))
    return Outcome(status, out.getvalue(), err.getvalue())
