"""What a tutor teaches: the thesis, or the lemmas of a lecturer's claim file."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from itertools import groupby
from pathlib import Path

from ...formats.disk import FilePath, naming
from ...lemmas.passages import LEMMAS, Finding, check_passages
from ...lemmas.shelf import OWN, Shelf
from ...logic.statements import Statement
from ...logic.terms import TRUE
from ...papers.reading import load_paper
from ...runtime.errors import BadInput
from ..report.references import fact_name, name_of
from ..verify import resolve
from .rungs.outline import ProofOutline


class BookShelf(Shelf):
    """It calls facts and results what the book and the map call them, and finds them so."""

    def title(self, name: str) -> str:
        key = name.partition("/")[0]
        if key.startswith(OWN):
            kind, _, own = key.removeprefix(OWN).partition("-")
            return f"Lemma {own}" if kind == "lemma" else f"The definition of {own}"
        statements = self.library.statements
        return name_of(statements[key]) if key in statements else fact_name(key)

    def find(self, name: str) -> str | None:
        keys = (*self.library.statements, *self.library.facts)
        titled = (key for key in keys if self.title(key).lower() == name.lower())
        return super().find(name) or next(titled, None)


class Syllabus:
    """It holds the kernel's work, so all tutors of a process should share one."""

    def __init__(self, outlines: Iterable[ProofOutline], file: str = "") -> None:
        self.outlines = {outline.statement.id: outline for outline in outlines}
        self.file = file
        """The name of the lecturer's file, without its folder. Empty for the thesis."""

    @property
    def shelf(self) -> Shelf:
        """The last statement's, which holds the most."""
        return [*self.outlines.values()][-1].shelf

    @property
    def title(self) -> str:
        return self.file or "The thesis, proof by proof"

    def key(self, name: str) -> str:
        """Where a statement's progress is stored. Two files may each have a Lemma 1."""
        return f"{self.file}/{name}" if self.file else name

    def name(self, statement: Statement) -> str:
        return f"Lemma {statement.title}" if self.file else name_of(statement)

    def resolve(self, name: str) -> str:
        """The id of a statement, from the ways in which people write it."""
        if not self.file:
            titled = self.shelf.find(name.strip())
            return titled if titled in self.outlines else resolve(name)
        ids = {outline.statement.title.lower(): key for key, outline in self.outlines.items()}
        words = name.lower().removeprefix(f"{OWN}lemma-").split()
        written = "-".join(words[1:] if words[1:] and words[0] in LEMMAS else words)
        if written in ids:
            return ids[written]
        close = get_close_matches(written[:40], ids) or list(ids)[:3]
        raise BadInput(f"there is no lemma {name!r:.40} in {self.file}; try {' or '.join(close)}")


@cache
def thesis_course() -> Syllabus:
    shelf = BookShelf()
    return Syllabus(
        ProofOutline(statement, shelf) for statement in shelf.library.statements.values()
    )


def load_course(file: FilePath) -> Syllabus:
    """Checks the file's lemmas. Each must be proved, since its proof makes the rungs."""
    paper = load_paper(file)
    with naming(paper.source):
        findings = check_passages(paper.passages, shelf=BookShelf())
        for found in findings:
            if found.outcome != "proved":
                problem = f"a lesson needs every proof to pass: {found.reason}"
                raise BadInput(f"line {found.line}: {problem}; `ands verify` shows more")
        if not (outlines := [_outline(found) for found in findings if found.kind in LEMMAS]):
            raise BadInput("a lesson is made of lemmas, and this file has no ```lemma block")
    return Syllabus(outlines, Path(file).name)


def _outline(found: Finding) -> ProofOutline:
    if found.checked is None or found.shelf is None:
        raise LookupError(f"the lemma {found.name} was not proved")
    statement, lines = found.checked.statement, found.lines[:-1]  # The last is the claim itself.
    steps = {step.name: step for step in statement.steps}
    goal = statement.conclusions[0].term
    shown = [s for line in lines if (s := steps.get(line.step)) and s.term not in (TRUE, goal)]
    written = []
    for _, sentences in groupby(lines, lambda line: line.line):
        by_column = {sentence.column: sentence.text for sentence in sentences}
        written.append(" " * (min(by_column) - 1) + ". ".join(by_column.values()) + ".")
    names = {step.name for step in (*shown, *statement.conclusions)}
    return ProofOutline(statement, found.shelf, shown=names, letters=found.letters, written=written)
