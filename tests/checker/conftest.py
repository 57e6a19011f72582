"""Writing exports, and confirming them."""

import re

import pytest
from oracles.exports import coqc, run_here

from ands_symbolic import check
from ands_symbolic.checker.exports import script


@pytest.fixture
def export(tmp_path):
    def write(verdict, ending):
        path = tmp_path / f"proof{ending}"
        assert check(verdict.certificate(), export=path).export == str(path)
        return path.read_text("utf-8")

    return write


@pytest.fixture
def quickly(monkeypatch):
    monkeypatch.setattr(script, "_run", run_here)


@pytest.fixture(scope="session")
def compiles(tmp_path_factory):
    """Compile a claim, and then more. The lemmas before it are compiled once for all claims."""
    folder, known = tmp_path_factory.mktemp("rocq"), {}

    def run(code, more):
        opening, claim = code[code.index("\nFrom ") :].split("Section Claim.")
        lemmas = opening.replace("From Interval Require Import Tactic.", "").strip()
        if lemmas not in known:
            known[lemmas] = f"Lemmas{len(known)}"
            compiled = coqc(folder, lemmas, known[lemmas])
            assert compiled.returncode == 0, compiled.stderr
        settings = re.findall(r"(?m)^(?:From|Import|Open Scope|Close Scope) .*", opening)
        lines = [
            *settings,
            f"Require Import {known[lemmas]}.",
            f"Module Exported. Section Claim.{claim}",
        ]
        return coqc(
            folder, "\n".join([*lines, 'End Exported. Goal True. idtac "passed". Abort.', more])
        )

    return run
