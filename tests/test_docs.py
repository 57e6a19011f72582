"""Every example in the README and the manual runs, and prints what the page shows."""

import doctest
import re
import shlex
import shutil

import pytest
from ands_symbolic.proofs.registry import thesis
from oracles.formats import EXAMPLES, ROOT, ands

import ands_symbolic
from ands_symbolic.cli.app import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)


def run_console(block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        words = shlex.split(command, comments=True)
        outcome = ands(*words[words.index("ands") + 1 :])
        assert outcome.status in ((2,) if shown.startswith("error:") else (0, 1, 3)), outcome.err
        assert outcome.status != 3 or "unknown" in shown, outcome.out
        printed = outcome.err if outcome.status == 2 else outcome.out
        if shown.strip():
            assert doctest.OutputChecker().check_output(shown, printed, FLAGS), printed


def run_python(block, names, page):
    if not re.search(r"^>>> ", block, re.M):
        exec(block, names)
        return
    test = doctest.DocTestParser().get_doctest(block, names, page.name, page.name, 0)
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANDS_PROGRESS", str(tmp_path / "progress.json"))
    text, names = page.read_text(encoding="utf-8"), {}
    for language, title, block in BLOCK.findall(text):
        if title:  # a file that later examples read
            (tmp_path / title).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block)
        elif language == "python":
            run_python(block, names, page)
    links = re.findall(r"\]\((?!https?:|#)([\w./-]+\.\w+|[\w./-]+/)[)#]", BLOCK.sub("", text))
    assert [link for link in links if not (page.parent / link).exists()] == []


def quoted_in(page):
    return set(re.findall(r"`([^`\n]+)`", (ROOT / "docs" / page).read_text(encoding="utf-8")))


def test_the_manual_names_every_command_call_and_numbered_statement():
    assert set(COMMANDS) <= {words.split()[0] for words in quoted_in("commands.md")}
    assert set(ands_symbolic.__all__) <= {name.split("(")[0] for name in quoted_in("python.md")}
    mapped = quoted_in("thesis-map.md")
    assert {name for name in thesis().statements if name[-1].isdigit()} <= mapped
    files = [name for name in mapped if name.endswith(".py") and not name.startswith("proofs/")]
    assert [name for name in files if not (ROOT / "ands_symbolic" / name).exists()] == []
