"""The files that Rocq is given: those written by hand, and the statements generated for them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..terms import Term
from .translation import identifier, proposition

LIBRARY = "Ands"
STATEMENTS = "Fact"
"""The generated module. A file proves the fact ``a-b`` by ``Theorem a_b : Fact.a_b.``"""
MEANINGS = "meaning"
"""The folder whose files give the sorts and symbols their meanings."""

_THEOREM = re.compile(rf"^Theorem (\w+) : {STATEMENTS}\.\1\.", re.MULTILINE)


@dataclass(frozen=True)
class Sources:
    files: Mapping[str, str]
    """The text of each module, by its name."""
    offered: Mapping[str, str]
    """For each formula that has a proof, the module that says so. Rocq has yet to agree."""

    @classmethod
    def read(cls, folder: Path, formulas: Mapping[str, Term]) -> Sources:
        """All ``.v`` files under the folder, and the statements of the formulas that they prove."""
        paths = sorted(folder.rglob("*.v"))
        files = {path.stem: path.read_text(encoding="utf-8") for path in paths}
        homes = {name: module for module, text in files.items() for name in _THEOREM.findall(text)}
        offered = {name: homes[identifier(name)] for name in formulas if identifier(name) in homes}
        meanings = " ".join(path.stem for path in paths if path.parent.name == MEANINGS)
        lines = [f"From {LIBRARY} Require Import {meanings}."]
        lines += [
            f"Definition {identifier(name)}_statement : Prop := {proposition(formulas[name])}."
            for name in offered
        ]
        # Only now the short names, since a fact may be called like a symbol of a later one.
        lines += [f"Notation {short} := {short}_statement." for short in map(identifier, offered)]
        return cls(files | {STATEMENTS: "\n".join(lines) + "\n"}, offered)

    def write(self, folder: Path) -> None:
        """As a project that Rocq's editors and ``coq_makefile`` open. Unchanged files are left."""
        texts = {f"{module}.v": text for module, text in self.files.items()}
        texts["_CoqProject"] = "\n".join([f"-Q . {LIBRARY}", *texts, ""])
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            path = folder / name
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.write_text(text, encoding="utf-8")
