"""Rocq compiles a module once for all these tests, unless it or one that it loads is changed."""

import shutil
from dataclasses import replace
from functools import cache

import pytest

from ands_symbolic.logic.rocq import running
from ands_symbolic.logic.rocq.sources import AUDIT

COMPILED = {}


@pytest.fixture(autouse=True)
def compiled_once(monkeypatch, tmp_path_factory):
    compile_all = running._compile

    def compile_the_rest(sources, scratch):
        @cache
        def key(module):
            return module, sources.files[module], frozenset(map(key, sources.required_by(module)))

        rest = {m: text for m, text in sources.files.items() if key(m) not in COMPILED}
        for module in sources.files.keys() - rest.keys():
            shutil.copy(COMPILED[key(module)], scratch)
        try:
            compile_all(replace(sources, files=rest), scratch)
        finally:
            kept = tmp_path_factory.mktemp("compiled")
            for module in rest.keys() - {AUDIT}:
                if (scratch / f"{module}.vok").exists():  # coqc writes this file last
                    COMPILED[key(module)] = shutil.copy(scratch / f"{module}.vo", kept)

    monkeypatch.setattr(running, "_compile", compile_the_rest)
