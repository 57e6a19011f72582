"""``ands tutor``, from a pipe and in a pseudo-terminal."""

import os
import re
import signal
import sys

import pytest
from oracles.command import ands

from ands_symbolic import Tutor
from ands_symbolic.cli.commands.tutor_screen import draw


def test_piped_input_ends_cleanly_and_is_saved(tmp_path):
    path = tmp_path / "progress.json"
    lines = "\ufeffnext\r\nnext\r\n3\r\n\x1b[2J\r\nhint\r\n-3"
    done = ands("tutor", "operation-4", "--progress", path, stdin=lines)
    assert (done.status, done.err) == (0, "")
    assert re.search("Not yet. At x = 1.*Error: .*Hint 1 of 1.*Right.*is saved", done.out, re.S)
    assert "\x1b" not in done.out
    assert re.search(r"operation-4 .* 1/2 +started", ands("tutor", "--progress", path).out)


def test_an_unknown_statement_is_bad_input(tmp_path):
    done = ands("tutor", "prop-4.5", "--progress", tmp_path / "progress.json")
    assert done.status == 2 and "did you mean" in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_proposition_4_4_in_a_terminal(tmp_path, request):
    pexpect = pytest.importorskip("pexpect")
    settings = {"ANDS_PROGRESS": str(tmp_path / "progress.json"), "TERM": "xterm"}
    settings |= {"PYTHONUTF8": "1", "LINES": "24", "COLUMNS": "80"}

    def heed_ctrl_c():
        """A shell starts a background job with Ctrl-C ignored, and its children inherit that."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def spawn(*words):
        command, env = ["-m", "ands_symbolic", "tutor", *words], os.environ | settings
        child = pexpect.spawn(
            sys.executable, command, env=env, encoding="utf-8", preexec_fn=heed_ctrl_c
        )
        child.timeout, child.delaybeforesend = 120, None
        request.addfinalizer(child.close)
        return child

    def screen(line=None):
        if line is not None:
            child.sendline(line)
        child.expect_exact("\x1b[2J")
        child.expect(r"\n(\x1b\[\??\d+[hm])*> ")
        rows = re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", child.before).splitlines()
        assert len(rows) < 24
        return " ".join(" ".join(rows).split())

    child = spawn()
    assert "prop-4.4" in screen()
    for line, expected in [
        ("4.4", "Enter to begin"),
        ("", "1 of 12"),
        ("2, -3", "Not yet. At x = 1"),
        ("hint", "Hint 1 of 2"),
        ("-2, -4\x7f3", "Right."),
        ("example", "Press Enter to return"),
        ("", "1 of 12"),
        ("next", "Known"),
        ("why", "By deduction"),
        ("nxet", "did you mean next?"),
        ("reveal", "An answer: C"),
        ("back", "1 of 12"),
    ]:
        shown = screen(line)
        assert expected in shown and "Goal Two irreducible" in shown and "Given" in shown
    child.sendintr()
    child.expect(pexpect.EOF)
    assert child.wait() == 130

    child = spawn("prop-4.4")
    assert "1 of 7 solved" in screen()
    child.sendeof()
    child.expect("progress is saved")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_a_hint_stays_in_view_after_another_reply(tmp_path, capsys):
    tutor = Tutor("operation-4", progress_file=tmp_path / "progress.json")
    tutor.next(), tutor.next()
    for typed in "hint", "3":
        draw(tutor, tutor.do(typed), typed, os.terminal_size((100, 60)))
        [hint] = tutor.screen.task.hints
        assert capsys.readouterr().out.count(hint[:30]) == 1
