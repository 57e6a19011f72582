"""No command loses a file."""

import json
import os
import shutil
import typing
from pathlib import Path

import pytest
from oracles.command import EXAMPLES, ands

from ands_symbolic import load, save
from ands_symbolic.cli import outputs
from ands_symbolic.cli.app import COMMANDS, command_function
from ands_symbolic.cli.commands import algebra

MODEL = "x' = -x + 2 tanh(2x - 1) + 3 tanh(1 - 2x)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.ands").write_text(MODEL)
    Path("b.ands").write_text("x' = -x\n")
    Path("a.svg").write_text(MODEL)
    shutil.copy(EXAMPLES / "trajectories.csv", "d.txt")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(line):
    """The message of a command that ends with status 2, and changes no file."""
    before = files()
    outcome = ands(*line.split())
    assert (outcome.status, outcome.out, files()) == (2, "", before)
    return outcome.err


@pytest.mark.parametrize(
    "line",
    [
        "learn d.txt -o d.txt",
        "learn a.svg --plot a.svg",
        "approximate a.ands --box -1:1 --time 1 --error 0.1 -o a.ands",
        "compress a.ands --box -1:1 --error 0.1 -o a.ands",
        "identify a.ands --from 1 -o a.ands",
        "reduce a.ands -o a.ands",
        "disguise a.ands -o a.ands",
        "show a.ands -o a.ands",
        "flow a.ands --from 1 --to 1 --samples 3 -o a.ands",
        "plot a.svg -o a.svg",
    ],
)
def test_no_command_replaces_its_input(line):
    assert "is an input of this command" in refused(line)


@pytest.mark.parametrize(
    "spelling", ["./a.ands", "sub/../a.ands", "soft.ands", "hard.ands", "here/a.ands"]
)
def test_an_input_under_another_name(spelling):
    os.mkdir("sub")
    os.symlink("a.ands", "soft.ands")
    os.link("a.ands", "hard.ands")
    os.symlink(".", "here")
    assert "is an input" in refused(f"reduce a.ands -o {spelling}")
    assert "is an input" in refused(f"reduce {spelling} -o {Path('a.ands').absolute()}")


def test_the_refusal_comes_before_the_work(monkeypatch):
    monkeypatch.setattr("ands_symbolic.learning.learn.normalised", None)
    shutil.copy("d.txt", "e.txt")
    assert "e.txt is an input" in refused("learn d.txt e.txt -o e.txt")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.ands", MODEL.encode()),
        ("m.json", b'{"format": 1, "Wv": [[0, 2]]}'),
        ("m.npz", b"PK\x03\x04\xff\xfe"),
        ("list.json", b'["format", "kind", "verdict"]'),
        ("deep.json", b"[" * 10**5),
    ],
)
def test_a_certificate_replaces_nothing_else(name, content):
    Path(name).write_bytes(content)
    assert "is not a certificate" in refused(f"minimal --certificate {name} a.ands")


def test_a_certificate_replaces_a_certificate_or_an_empty_file():
    Path("c").touch()
    for model, verdict in (("a.ands", "refuted"), ("b.ands", "proved")):
        ands("minimal", model, "--certificate", "c")
        assert json.loads(Path("c").read_text())["verdict"] == verdict


def test_one_file_for_two_outputs():
    assert "two outputs" in refused("reduce a.ands -o c.json --certificate c.json")
    os.symlink("c.json", "link.json")
    assert "two outputs" in refused("reduce a.ands -o link.json --certificate ./c.json")
    os.symlink("fit.ands", "fit.png")
    assert "two outputs" in refused("learn d.txt -o fit.ands --plot fit.png")


def test_a_device_is_no_file_to_lose():
    os.symlink(os.devnull, "null.json")
    assert ands("reduce", "a.ands", "-o", "null.json", "--certificate", os.devnull).status == 0


def test_the_report_keeps_off_a_file_with_its_default_name():
    Path("thesis.html").write_text("my own thesis")
    assert "add -o thesis.html" in refused("report")


def test_a_counterexample_keeps_off_files_that_were_not_named():
    line = "counterexample condition-d --seed 1 -o out"
    assert [ands(*line.split()).status for _ in range(2)] == [1, 1]
    *_, last = sorted(Path("out").iterdir())
    for path in Path("out").iterdir():
        path.unlink()
    last.write_text(MODEL)
    assert f"{last} exists" in refused(line)


def test_the_tutor_keeps_off_a_file_that_holds_no_progress():
    assert ands("tutor", "prop-4.4", "--progress", "a.ands", stdin="next\nnext\n").status == 0
    assert Path("a.ands").read_text() == MODEL
    assert json.loads(Path("a.1.ands").read_text())["current"] == "prop-4.4"


def test_a_file_that_appears_during_the_work_is_kept(monkeypatch):
    def finish(*arguments, original=algebra.finish, **options):
        Path("c").write_text(MODEL)
        original(*arguments, **options)

    monkeypatch.setattr(algebra, "finish", finish)
    assert ands("minimal", "a.ands", "--certificate", "c").status == 2
    assert Path("c").read_text() == MODEL


@pytest.mark.parametrize(("target", "message"), [("a.ands", "an input"), ("c.ands", "two outputs")])
def test_a_command_that_reserves_nothing_is_stopped_as_it_writes(monkeypatch, target, message):
    def show() -> None:
        model = load("a.ands")
        save(model, "c.ands")
        save(load("b.ands"), target)

    monkeypatch.setattr("ands_symbolic.cli.commands.show.show", show)
    outcome = ands("show")
    assert outcome.status == 2 and message in outcome.err
    assert Path("a.ands").read_text() == MODEL and load("c.ands").r == 2


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_that_names_an_output_reserves_it(name):
    later = {("tutor", "progress"), ("classroom", "folder"), ("counterexample", "output")}
    hints = typing.get_type_hints(command_function(name), include_extras=True)
    for key, hint in hints.items():
        kind, *notes = typing.get_args(hint) or [hint]
        is_option = any(type(note).__name__ == "OptionInfo" for note in notes)
        if is_option and kind in (Path, Path | None) and (name, key) not in later:
            assert notes[0].callback.__module__ == outputs.__name__


def test_a_program_may_save_over_what_it_loaded():
    save(load("b.ands"), "b.ands")
    save(load("a.ands"), "b.ands")
    assert load("b.ands").r == 2
