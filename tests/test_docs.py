"""Every example in the README and the manual runs, and gives the verdict that its page shows.

An example that does not show its verdict is refused, since it would pass with the opposite one.
"""

import doctest
import functools
import inspect
import re
import shlex
import shutil

import pytest
from oracles.command import EXAMPLES, ROOT, ands
from oracles.pages import BLOCK, PAGES, name_of, quoted_in

import ands_symbolic
from ands_symbolic.cli.app import COMMANDS
from ands_symbolic.model.verdict import Verdict
from ands_symbolic.proofs.registry import thesis

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
EXIT_STATUS = {None: 0, "proved": 0, "refuted": 1, "error": 2, "unknown": 3}


def opening_verdict(output):
    """The word that a command's text or JSON opens with, or None if it only does a job."""
    found = re.match(r'(?:\{"verdict": ")?(proved|refuted|unknown|error)[:"]', output)
    return found and found[1]


def run_console(block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        assert shown.replace("...", "").strip(), f"the page shows no output of: {command}"
        words = shlex.split(command, comments=True)
        typed = "".join(re.findall(r"^> (.*\n)", shown, re.M))  # at the tutor's prompt
        outcome = ands(*words[words.index("ands") + 1 :], stdin=typed)
        printed = outcome.out or outcome.err
        verdict = opening_verdict(shown)
        assert opening_verdict(printed) == verdict, f"the page lacks the verdict of: {printed}"
        assert outcome.status == EXIT_STATUS[verdict], f"wrong exit status of: {command}"
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"it prints: {printed}"


def run_python(block, names, verdicts):
    """``verdicts`` grows as the block runs. Its outputs must show each of them, in order."""
    verdicts.clear()
    test = doctest.DocTestParser().get_doctest(block, names, "the page", "the page", 0)
    if test.examples:
        failed = doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
        assert not failed, "an output differs from the page's"
        names.update(test.globs)
    else:
        exec(block, names)
    outputs = "".join(example.want for example in test.examples)
    shown = iter(re.findall(r"(?:^|')(proved|refuted|unknown)[:']", outputs, re.M))
    assert all(v in shown for v in verdicts), f"the page lacks the verdicts {verdicts} of: {block}"


def recorded_verdicts(monkeypatch):
    """A list that gets the status of each verdict that a public call returns to an example."""
    verdicts = []

    def recording(call):
        @functools.wraps(call)
        def recorded(*args, **options):
            before = len(verdicts)
            answer = call(*args, **options)
            del verdicts[before:]  # those of a callback, which the reader never sees
            if isinstance(answer, Verdict):
                verdicts.append(answer.status)
            return answer

        return recorded

    for name in ands_symbolic.__all__:
        if inspect.isfunction(call := getattr(ands_symbolic, name)):
            monkeypatch.setattr(ands_symbolic, name, recording(call))
    return verdicts


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ANDS_PROGRESS", str(tmp_path / "progress.json"))
    verdicts = recorded_verdicts(monkeypatch)

    def run(text):
        names = {}
        for _, language, title, block in BLOCK.findall(text):
            if title:  # a file that later examples read
                (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / title).write_text(block, encoding="utf-8")
            elif language == "console":
                run_console(block)
            elif language == "python":
                run_python(block, names, verdicts)

    return run


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_examples_of_a_page(page, run_page):
    run_page(page.read_text(encoding="utf-8"))


REFUTED = "$ ands minimal examples/example4.ands"
ASKED = """>>> from ands_symbolic import loads, minimal\n>>> answer = minimal(loads("x' = -x"))"""


@pytest.mark.parametrize(
    ("language", "example", "complaint"),
    [
        ("console", REFUTED, "shows no output"),
        ("console", f"{REFUTED}\n...", "shows no output"),
        ("console", f"{REFUTED}\n... the model is ...", "lacks the verdict"),
        ("console", f"{REFUTED}\nproved: ...", "lacks the verdict"),
        ("console", f'{REFUTED} --json\n{{"verdict": "proved", ...', "lacks the verdict"),
        ("console", f"{REFUTED}\nrefuted: for another reason", "it prints"),
        ("console", "$ ands show missing.ands\nAn A-NDS ...", "lacks the verdict"),
        ("python", ASKED, "lacks the verdicts"),
        ("python", ASKED.replace(">>> ", ""), "lacks the verdicts"),
        ("python", f"{ASKED}\n>>> answer.status\n'...'", "lacks the verdicts"),
        ("python", f"{ASKED}\n>>> answer.status\n'refuted'", "an output differs"),
    ],
)
def test_an_example_that_hides_or_misstates_its_verdict_fails(
    language, example, complaint, run_page
):
    with pytest.raises(AssertionError, match=complaint):
        run_page(f"```{language}\n{example}\n```")


def test_an_exit_status_that_belies_the_verdict_fails(run_page, monkeypatch):
    monkeypatch.setattr("oracles.command.run", lambda _: print("refuted: no") or 0)
    with pytest.raises(AssertionError, match="wrong exit status"):
        run_page(f"```console\n{REFUTED}\nrefuted: ...\n```")


def test_the_manual_names_every_command_and_numbered_statement():
    docs = ROOT / "docs"
    assert set(COMMANDS) <= {words.split()[0] for words in quoted_in(docs / "commands.md")}
    numbered = {name for name in thesis().statements if name[-1].isdigit()}
    assert numbered <= quoted_in(docs / "thesis-map.md")
