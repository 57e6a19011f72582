"""The whole page."""

from __future__ import annotations

import base64
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...formats.disk import FilePath, write_atomically
from ...logic.definitions import Theory
from ...logic.statements import Fact
from ...logic.status import Status
from ...model.result import Json
from ...proofs.registry import thesis
from ...runtime.budget import Budget, Progress, current, long_call, spend
from ...runtime.errors import BadInput
from ..verify import Verification, is_proved_from_citations, is_result, verify
from .graph import graphs
from .grounds import needs
from .markup import Content, Html, badge, check_page_path, html, tag, web_page
from .opening import CHAPTERS, INTRODUCTIONS, OPENING
from .passages import bibliography, notation, passage
from .references import fact_name, link, linked, statements_named
from .statements import article, linked_claim
from .typesetting import prose
from .written import WrittenPage

TITLE = "Recurrent networks as dynamical systems"

_MEANINGS = {
    Status.ALL_SIZES: "For all numbers of units and weights, given what it assumes.",
    Status.LISTED_SIZES: "For all weights, at the numbers of units that it names.",
    Status.INSTANCE: "For the networks that it names, in exact or ball arithmetic.",
    Status.CITED: "Taken from the literature, as a whole or in one of its own steps.",
    Status.ARGUED: "Some step is supported by prose alone.",
    Status.UNDECIDED: "A check did not finish.",
    Status.REJECTED: "A check failed.",
}
_FACTS = {
    "citation": "Citations",
    "background": "Background",
    "assumption": "Assumptions that describe a symbol",
    "definition": "Definitions",
}
_SHARE_OF_CHECKING = 0.7


class Report(WrittenPage[Verification]):
    """The checked thesis as one web page."""

    def details(self) -> Json:
        counts = {status.value: count for status, count in self.verification.counts.items()}
        return {"path": self.path, "holds": self.verification.holds, "counts": counts}

    def tally(self) -> str:
        counts = ", ".join(f"{n} {status}" for status, n in self.verification.counts.items())
        return f"{len(self.verification.statements)} statements: {counts}"


@dataclass(frozen=True)
class _Drawn:
    example: str
    """The id of the statement that the figure shows."""
    html: Html


@long_call
def report(
    path: FilePath | None = None,
    *,
    title: str | None = None,
    figures: bool = True,
    verification: Verification | None = None,
    timeout: float | None = 300,
    progress: Progress | None = None,
) -> Report:
    """Check the whole thesis and make its page, which is written to ``path`` if that is given.

    A ``verification`` of the whole thesis that is at hand saves checking it again. Checking gets
    a share of ``timeout``; if drawing and typesetting outlast the rest, ``Undecided`` is raised.
    """
    if path is not None:
        check_page_path(path)
    if verification is not None and {c.id for c in verification} != thesis().statements.keys():
        raise BadInput("the report needs a verification of the whole thesis; use verify()")
    with Budget(timeout, progress).enforced() as budget:
        if verification is None:
            checking = budget.share(_SHARE_OF_CHECKING, progress=(0, _SHARE_OF_CHECKING))
            with checking.enforced():
                verification = verify(timeout=None, progress=checking.report)
        with budget.share(1, progress=(_SHARE_OF_CHECKING, 1)).enforced():
            drawn = dict(_figures()) if figures else {}
        page = _page(title or TITLE, verification, drawn)
    if path is not None:
        write_atomically(path, page)
    return Report(page, verification, None if path is None else str(path))


def _page(title: str, verification: Verification, figures: Mapping[int, _Drawn]) -> str:
    chapters = {"1": html(map(passage, OPENING))} | _chapters(verification, figures)
    sections: list[tuple[str, str, Content]] = [
        *((f"chapter-{k}", f"Chapter {k}: {CHAPTERS[k]}", text) for k, text in chapters.items()),
        ("errata", "Errata", _errata(verification)),
        ("graph", "Map: what rests on what", [_legend(), graphs(verification.statements)]),
        ("notation", "Notation", notation()),
        ("facts", "Facts: what the proofs use without proof", _facts(verification)),
        ("sources", "Sources", bibliography()),
    ]
    menu = (
        tag("a", name.partition(":")[0].replace("Chapter", "Ch."), href=f"#{key}", title=name)
        for key, name, _ in sections
    )
    contents = (tag("li", tag("a", name, href=f"#{key}")) for key, name, _ in sections)
    lead = (
        "The mathematics of Kimura's thesis on affine neural dynamical systems (A-NDSs), with "
        "its proofs. Each formula of a proof is generated from the object that was checked, and "
        "each status was computed. New readers should start with chapter 1."
    )
    main = tag(
        "main.book",
        tag("h1", title),
        tag("p.lead", linked(lead)),
        tag("ul.contents", contents),
        _summary(verification),
        (tag("section", tag("h2", name), content, id=key) for key, name, content in sections),
    )
    return web_page(title, tag("nav", menu), main)


def _chapters(verification: Verification, figures: Mapping[int, _Drawn]) -> dict[str, Html]:
    """Each section has its introduction, and each figure follows its example."""
    grounds = needs(verification)
    chapters: dict[str, list[Html]] = {}
    for section, found in itertools.groupby(verification, lambda c: c.statement.section):
        parts = chapters.setdefault(section.partition(".")[0], [])
        parts.append(passage(INTRODUCTIONS[section]))
        for checked in found:
            own = [number for number, drawn in figures.items() if drawn.example == checked.id]
            parts += [article(checked, grounds, own), *(figures[number].html for number in own)]
    return {number: html(parts) for number, parts in chapters.items()}


def _summary(verification: Verification) -> Html:
    def row(status: Status) -> Html:
        kinds = [is_result(checked) for checked in verification if checked.status == status]
        counts = (tag("td.count", str(kinds.count(kind) or "")) for kind in (True, False))
        meaning = _MEANINGS[status]
        if status == Status.ALL_SIZES:
            borrowing = [is_result(c) for c in verification if is_proved_from_citations(c)]
            meaning += (
                f" Of these, {sum(borrowing)} and {borrowing.count(False)} rest on citations."
            )
        return tag("tr", tag("td", badge(status)), counts, tag("td", meaning))

    heads = ("Status", "Lemmas to theorems", "Other statements", "Meaning")
    rows = map(row, verification.counts)
    return tag("table.summary", tag("tr", (tag("th", head) for head in heads)), rows)


def _legend() -> Html:
    return tag(
        "p.aside",
        "An arrow leads from a statement to one that rests on it; arrows that a longer path "
        "implies are left out. Dashed boxes are auxiliary statements, and pale ones are from "
        "another chapter. Click a box for its proof.",
    )


def _errata(verification: Verification) -> Html:
    errata = [checked for checked in verification if checked.statement.kind == "Erratum"]
    errata.sort(key=lambda checked: int(checked.id.partition("-")[2]))
    cells = ((link(c.id), prose(c.statement.title), linked(c.statement.says)) for c in errata)
    rows = (tag("tr", (tag("td", cell) for cell in row)) for row in cells)
    aside = tag("p.aside", "Each stands beside what it repairs, with its counterexample.")
    return html(aside, tag("table.errata", rows))


def _figures() -> Iterator[tuple[int, _Drawn]]:
    from ...formats.pictures import render
    from ..figures import FIGURES, figure

    for done, (number, described) in enumerate(FIGURES.items(), 1):
        spend()
        data = base64.b64encode(render(figure(number, title=False), "svg")).decode()
        width, height = described.size
        # The shape is fixed beforehand, so that nothing moves when the picture has loaded.
        shape = f"aspect-ratio: {width} / {height}"
        source = f"data:image/svg+xml;base64,{data}"
        image = tag("img", src=source, alt=described.title, style=shape)
        caption = tag("figcaption", tag("b", f"{described.title}. "), linked(described.caption))
        kind = "figure.broad" if width > 1.5 * height else "figure"
        example = statements_named(described.caption)[0]
        yield number, _Drawn(example, tag(kind, image, caption, id=f"figure-{number}"))
        current().report(done / len(FIGURES))


def _facts(verification: Verification) -> Iterator[Html]:
    named = {name for c in verification for s in c.proof for name in s.step.names_used}
    used = [fact for fact in Theory(thesis().facts).facts.values() if fact.name in named]
    for kind, heading in _FACTS.items():
        if entries := [_fact(fact) for fact in used if fact.kind == kind]:
            yield html(tag("h3", heading), tag("ul.facts", entries))


def _fact(fact: Fact) -> Html:
    says = tag("p", tag("b", f"{fact_name(fact.name)}."), " ", linked(fact.says))
    return tag("li", says, linked_claim(fact.claim), id=f"fact/{fact.name}")
