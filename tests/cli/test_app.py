import inspect
import os
import re
import subprocess
import sys
import time
from unittest import mock

import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import Undecided
from ands_symbolic.cli.app import COMMANDS, command_function, run
from ands_symbolic.cli.commands import algebra, show
from ands_symbolic.runtime.budget import spend

MODEL = EXAMPLES / "example3.ands"


def test_help_lists_every_command_in_groups():
    outcome = ands("--help")
    assert outcome.status == 0
    assert all(f"\n  {name} " in outcome.out for name in COMMANDS)
    assert "\nAlgebra:\n" in outcome.out
    assert ands("--version").out.startswith("ands-symbolic 0.")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example(name):
    outcome = ands(name, "--help")
    examples = re.findall(rf"(?<!`)ands {name}\b.*", inspect.getdoc(command_function(name)))
    assert outcome.status == 0
    assert examples
    assert all(f"{line}\n" in outcome.out for line in examples)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Usage"),
        (["equivalent"], "did you mean equiv?"),
        (["equiv", MODEL], "MODEL2"),
        (["show", MODEL, "--jsn"], "--json"),
        (["show", MODEL, "--set"], "--set needs a value"),
        (["minimal", MODEL, "--certificate", "--json"], "--certificate needs a value"),
        (["minimal", MODEL, "--timeout", "-1"], "positive"),
        (["minimal", MODEL, "--timeout", "nan"], "positive"),
        (["show", MODEL, "--set", "tau"], "NAME=VALUE"),
        (["show", MODEL, "--set", "w=1"], "no parameter w; the parameters are tau"),
        (["show", MODEL, "--set", "tau=1", "--set", "tau=2"], "two values"),
        (["show", MODEL, "--set", "tau=0"], "break the condition tau > 0"),
        (["show", MODEL, "--assume", "tua > 1"], "no parameter tua"),
        (["show", MODEL, "--assume", "tau > 2", "--set", "tau=1"], "break the condition"),
        (["show", MODEL, "-o", "model.csv"], "ending"),
        (["show", "missing.ands", "--json"], "missing.ands: there is no such file"),
    ],
)
def test_bad_command_lines(words, message):
    outcome = ands(*words)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert "Traceback" not in outcome.err


def test_a_certificate_never_replaces_a_model(tmp_path):
    path = tmp_path / "m.ands"
    path.write_text("x' = 1")
    assert ands("minimal", path, "--certificate", path).status == 2
    assert path.read_text() == "x' = 1"


@pytest.mark.parametrize(
    ("error", "code"),
    [(KeyError("k"), 70), (EOFError(), 70), (KeyboardInterrupt(), 130), (BrokenPipeError(), 141)],
)
def test_a_failure_is_no_answer(error, code, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr(show, "load_system", fail)
    outcome = ands("show", MODEL)
    assert (outcome.status, outcome.out, bool(outcome.err)) == (code, "", code == 70)


def test_work_that_does_not_stop_is_unknown(monkeypatch):
    def stubborn(*_, **__):
        for _ in range(3):
            try:
                time.sleep(5)
            except Undecided:
                continue

    monkeypatch.setattr(algebra.irreducibility, "minimal", stubborn)
    outcome = ands("minimal", MODEL, "--timeout", "0.01", "--json")
    assert (outcome.status, outcome.json["verdict"]) == (3, "unknown")
    assert "time limit" in outcome.json["reason"]


def test_text_from_files_stays_text(tmp_path):
    path = tmp_path / "\x1b[2J[bold]\u202e.ands"
    path.write_text("x' = \x1b[31m\x07")
    message = ands("show", path).err
    assert message.rstrip("\n").isprintable()
    assert r"\x1b[2J[bold]\u202e.ands: line 1, column 6" in message


@pytest.mark.parametrize(
    ("words", "needed"),
    [
        (["equiv", MODEL, EXAMPLES / "example3_tilde.json"], set()),
        (["flow", EXAMPLES / "example12.json", "--from", "1,0,0", "--to", "1"], {"numpy"}),
    ],
)
def test_quick_commands_import_nothing_heavy(words, needed):
    script = (
        "import sys; from ands_symbolic.cli.app import run; status = run(sys.argv[1:]);"
        "print(status, {'sympy', 'numpy', 'scipy', 'z3', 'rich', 'mpmath'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.stdout.endswith(f"\n0 {needed}\n")


@pytest.mark.parametrize("words", [["show", MODEL], ["show", "--help"]])
def test_a_closed_pipe_ends_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "ands_symbolic", *words]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_message_that_cannot_be_printed_keeps_the_status(monkeypatch, capsys):
    full = mock.Mock(**{"write.side_effect": OSError("no space left")})
    for stream in (full, None):
        monkeypatch.setattr(sys, "stderr", stream)
        assert run(["show", "missing.ands"]) == 2
    assert not capsys.readouterr().out


def test_an_unused_constant_gets_a_note(tmp_path):
    (path := tmp_path / "m.ands").write_text("dt = 0.01\nx' = -x")
    shown = ands("show", path, "--json")
    assert (shown.status, shown.json["parameters"]) == (0, [])
    assert shown.err == f"note: {path}: dt is defined, but nothing uses it\n"


@pytest.mark.parametrize(
    "body",
    [
        "type('Lossy', (), {'__del__': lambda _: ctrl_c()})()\n    while True: time.sleep(0.01)",
        "try: ctrl_c()\n    finally: type('Half', (), {'__del__': lambda x: x.owner})(); 1 / 0",
    ],
    ids=["in a destructor", "turned into other faults"],
)
def test_ctrl_c_ends_quietly_wherever_it_lands(body):
    script = (
        "import signal, time\nfrom ands_symbolic.cli import app\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "ctrl_c = lambda: signal.raise_signal(signal.SIGINT)\n"
        f"def command(_):\n    {body}\napp._dispatch = command\napp.main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=600)
    assert (done.returncode, done.stderr) == (130, b"")


def test_a_terminal_without_greek():
    command = [sys.executable, "-m", "ands_symbolic", "show", MODEL]
    done = subprocess.run(
        command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert (done.returncode, rb"\u03c4 = tau" in done.stdout) == (0, True)


def test_the_time_limit_covers_reading(monkeypatch):
    def endless(_):
        while True:
            spend()

    monkeypatch.setattr("ands_symbolic.cli.models.load", endless)
    for command in ("minimal", "equilibria", "nds"):
        outcome = ands(command, MODEL, "--timeout", "0.01", "--json")
        assert (outcome.status, outcome.json["reason"]) == (3, "the time limit of 0.01 s passed")
