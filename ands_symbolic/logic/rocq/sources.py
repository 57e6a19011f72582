"""The files that Rocq is given: those written by hand, and two that are generated for them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..terms import Malformed, Term
from .translation import identifier, nonempty, proposition

LIBRARY = "Ands"
STATEMENTS = "Fact"
"""The generated statements. A file proves the fact ``a-b`` by ``Theorem a_b : Fact.a_b.``"""
AUDIT = "Audit"
"""The generated module that matches each proof with its statement, and asks for the axioms."""
MEANINGS = "meaning"
"""The folder whose files give the sorts and symbols their meanings."""

_THEOREM = re.compile(r"^Theorem ([\w']+)", re.MULTILINE)
_OFFER = re.compile(rf"^Theorem (\w+) : {STATEMENTS}\.\1\.", re.MULTILINE)
_HEADING = re.compile(r"^(?:Theorem|Lemma|Definition|Fixpoint) ([\w']+)", re.MULTILINE)
_REQUIRE = re.compile(rf"^From {LIBRARY} Require (?:Import |Export )?([\w\s]+)\.", re.MULTILINE)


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
        _require_distinct([STATEMENTS, AUDIT, *(path.stem for path in paths)])
        _require_distinct(map(identifier, formulas))
        files = {path.stem: path.read_text(encoding="utf-8") for path in paths}
        homes = {name: module for module, text in files.items() for name in _OFFER.findall(text)}
        offered = {name: homes[identifier(name)] for name in formulas if identifier(name) in homes}
        meanings = [path.stem for path in paths if path.parent.name == MEANINGS]
        files[STATEMENTS] = _statements(meanings, {name: formulas[name] for name in offered})
        files[AUDIT] = _audit(files, offered)
        return cls(files, offered)

    def required_by(self, module: str) -> set[str]:
        """The other modules of ours that it loads."""
        return set(" ".join(_REQUIRE.findall(self.files[module])).split()) & self.files.keys()

    def heading(self, module: str, line: int) -> str | None:
        """The name of the theorem or definition that this line belongs to."""
        names: list[str] = _HEADING.findall("\n".join(self.files[module].splitlines()[:line]))
        return names[-1] if names else None

    def write(self, folder: Path) -> None:
        """As a project that Rocq's editors and ``coq_makefile`` open. Unchanged files are left."""
        texts = {f"{module}.v": text for module, text in self.files.items()}
        texts["_CoqProject"] = "\n".join([f"-Q . {LIBRARY}", *texts, ""])
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            path = folder / name
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                path.write_text(text, encoding="utf-8")


def _require_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise Malformed(f"two things would be called {name} in Rocq")
        seen.add(name)


def _statements(meanings: list[str], formulas: Mapping[str, Term]) -> str:
    lines = [f"From {LIBRARY} Require Import {' '.join(meanings)}."]
    for name, formula in formulas.items():
        lines.append(f"Definition {identifier(name)}_statement : Prop := {proposition(formula)}.")
    lines += [
        f"Theorem no_sort_is_empty : {nonempty(formulas.values())}.",
        "Proof. intros; repeat apply conj; auto with inhabited. Qed.",
    ]
    # Only now the short names, since a fact may be called like a symbol of a later one.
    lines += [f"Notation {short} := {short}_statement." for short in map(identifier, formulas)]
    return "\n".join([*lines, ""])


def _audit(files: Mapping[str, str], offered: Mapping[str, str]) -> str:
    """One term that holds every theorem, so that Rocq walks through the libraries only once."""
    parts = [
        f"({LIBRARY}.{module}.{identifier(name)} : {LIBRARY}.{STATEMENTS}.{identifier(name)})"
        for name, module in offered.items()
    ]
    parts += [
        f"@{LIBRARY}.{module}.{name}"
        for module, text in files.items()
        for name in _THEOREM.findall(text)
    ]
    lines = [f"From {LIBRARY} Require {' '.join(files)}.", "Definition theorems :="]
    lines += [f"  let part{number} := {part} in" for number, part in enumerate(parts)]
    return "\n".join([*lines, "  tt.", "Print Assumptions theorems.", ""])
