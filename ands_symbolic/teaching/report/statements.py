"""One statement of the book, with its proof.

Nothing here changes its height: proofs stand open, and bookkeeping pops up over the page. A browser
remembers the reader's place in pixels, so a proof that unfolded would make Back miss it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...logic.claims import Claim
from ...logic.display import latex
from ...logic.reading import expression, variables
from ...logic.results import CheckedStatement, CheckedStep
from ...logic.statements import Algebra, Argued, Cited, Statement, Step, Supposition
from ...logic.status import Status
from ...proofs.registry import thesis
from ..explaining import latex_of, opening
from ..setting import setting
from .grounds import outside, steps_in_prose
from .markup import Content, Html, badge, described, html, separated, status_class, tag
from .notation import signs_in
from .references import fact_link, link, linked, name_of
from .typesetting import prose, typeset

_RESTATEMENTS = {"theorem-3.6/at-its-size", "assembling/at-its-size"}
"""Steps that only bring an earlier claim into the form in which r can be chosen."""


def article(
    checked: CheckedStatement, needs: Mapping[str, Sequence[str]], figures: Sequence[int]
) -> Html:
    """``figures`` are the numbers of those that show it."""
    statement = checked.statement
    name = tag("a", name_of(statement), href=f"#{checked.id}")
    heading = tag("h4", name, " ", tag("span", prose(statement.title)))
    return tag(
        f"article.{status_class(checked.status)}.{statement.kind.lower()}",
        tag("header", heading, badge(checked.status)),
        tag("p", linked(statement.says, figures=bool(figures))),
        tag("dl.formal", _formal(checked)),
        tag("h5", "Counterexample and repair" if statement.kind == "Erratum" else "Proof"),
        tag("ol.steps", (_step(checked, step) for step in checked.proof)),
        (tag("p.note", linked(note, figures=bool(figures))) for note in statement.notes),
        tag("dl.trust", _trust(checked, needs, figures)),
        id=checked.id,
    )


def linked_claim(claimed: Claim, before: str = "", **attributes: str) -> Html:
    """Each of its symbols leads to the book's table of notation."""
    formula = typeset(latex_of(claimed), signs_in(claimed))
    return tag("div.claim", [tag("span.formula", before)] * bool(before), formula, **attributes)


def _formal(checked: CheckedStatement) -> Iterator[Html]:
    statement = checked.statement
    if statement.fixed:
        yield described("For all", typeset(r",\ ".join(map(latex, variables(statement.fixed)))))
    for number, hypothesis in enumerate(statement.hypotheses, 1):
        anchor = f"{checked.id}/{hypothesis.name}"
        yield described(f"Given {number}", linked_claim(hypothesis.claim, id=anchor))
    if statement.kind != "Erratum":  # whose conclusions are its counterexample, just below
        only = "Then" if statement.fixed or statement.hypotheses else "Claim"
        for number, part in enumerate(statement.conclusions, 1):
            shown = linked_claim(part.claim, id=f"{checked.id}/claim/{part.name}")
            yield described(f"Part {number}" if statement.conclusions[1:] else only, shown)
    if explained := setting(checked):
        yield described("Where", tag("p.aside", prose(" ".join(explained))))


def _trust(
    checked: CheckedStatement, needs: Mapping[str, Sequence[str]], figures: Sequence[int]
) -> Iterator[Html]:
    statements = thesis().statements
    errata = (s.id for s in statements.values() if s.repairs == checked.id)
    pictures = (tag("a", f"Figure {number}", href=f"#figure-{number}") for number in figures)
    in_prose = (
        tag("a", f"{name_of(s)}, step {_number(s, step)}", href=f"#{s.id}/{step}")
        for s, step in ((statements[owner], step) for owner, step in steps_in_prose(checked))
    )
    rows: dict[str, Iterable[Html]] = {
        "Corrects": [link(checked.statement.repairs)] if checked.statement.repairs else [],
        "See": [*map(link, errata), *pictures],
        "Rests on": map(link, needs[checked.id]),
        "Used by": (link(name) for name, used in needs.items() if checked.id in used),
        "In prose": in_prose,
        "Trusts": (linked(source, words=False) for source in outside(checked)),
    }
    for label, found in rows.items():
        if links := list(found):
            yield described(label, separated(links, "; "))
    if checked.trusts:
        facts = (tag("p", fact_link(f.name), ". ", linked(f.says)) for f in checked.trusts)
        label = f"{len(checked.trusts)} without proof"
        yield described("Assumes", _folded(checked.id, label, facts))


def _number(statement: Statement, name: str) -> int:
    return [step.name for step in statement.proof].index(name) + 1


def is_bookkeeping(statement: Statement, step: Step) -> bool:
    """A step that a person would take unsaid, such as -(-f) = f."""
    is_identity = isinstance(step.by, Algebra) and not step.uses and step in statement.steps
    return is_identity or f"{statement.id}/{step.name}" in _RESTATEMENTS


def _step(owner: CheckedStatement, checked: CheckedStep) -> Html:
    step, anchor = checked.step, f"{owner.id}/{checked.step.name}"
    formula = linked_claim(step.claim, opening(checked))
    why = linked(step.why, words=False)
    if checked.own.status == Status.ALL_SIZES and is_bookkeeping(owner.statement, step):
        folded = _folded(anchor, "formula", formula, _check(owner, checked))
        return tag("li.routine", tag("div", why, " ", folded), id=anchor)
    grounds = _grounds(owner.statement, checked)
    if not isinstance(step.by, Supposition | Argued | Cited):
        grounds = html(grounds, _folded(anchor, "check", _check(owner, checked)))
    return tag(
        "li.conclusion" if checked in owner.conclusions else "li",
        tag("p.why", _mark(checked), why),
        formula,
        tag("div.by", grounds),
        id=anchor,
    )


def _mark(checked: CheckedStep) -> Content:
    """For a step that was not itself checked, or whose check did not succeed."""
    status = checked.own.status
    words = {Status.ARGUED: "prose, not checked", Status.CITED: "cited, not proved here"}
    if status.holds and status not in words:
        return ""
    return tag(f"span.badge.{status_class(status)}", words.get(status, status.value)), " "


def _folded(anchor: str, label: str, *contents: Content) -> Html:
    button = tag("button", label, popovertarget=f"folded/{anchor}")
    return html(button, tag("div.check", contents, popover="", id=f"folded/{anchor}"))


def _grounds(statement: Statement, checked: CheckedStep) -> Html:
    """What a reader needs to see why the step holds. Definitions are left to the symbols' links."""
    step = checked.step
    routine = {s.name for s in statement.steps if is_bookkeeping(statement, s)}
    routine -= {name.partition("/")[2] for name in _RESTATEMENTS}
    routine |= {fact.name for fact in thesis().facts.values() if fact.kind == "definition"}
    lists = {
        "From": [name for name in step.names_used if name not in routine],
        "This ends the supposition of": step.closes,
        "Still supposing": [name for name in checked.supposing if name != step.name],
    }
    source = html("See ", linked(step.by.source), ". ") if isinstance(step.by, Cited) else ""
    return html(source, (_listed(words, statement, names) for words, names in lists.items()))


def _listed(words: str, statement: Statement, names: Sequence[str]) -> Html:
    premises = separated((_premise(statement, name) for name in names), "; ")
    return html(words, " ", premises, ". ") if names else Html()


def _check(owner: CheckedStatement, checked: CheckedStep) -> Html:
    step = checked.step
    found = checked.own.detail if checked.own.status != Status.ALL_SIZES else ""
    return html(
        tag("p", badge(checked.status), f" By {step.by.label}."),
        tag("p", _listed("It uses", owner.statement, step.names_used)),
        [tag("p.found", prose(f"Found: {found}"))] * bool(found),
    )


def _premise(statement: Statement, name: str) -> Content:
    if any(step.name == name for step in statement.proof):
        return tag("a", f"step {_number(statement, name)}", href=f"#{statement.id}/{name}")
    given = [hypothesis.name for hypothesis in statement.hypotheses]
    if name in given:
        return tag("a", f"given {given.index(name) + 1}", href=f"#{statement.id}/{name}")
    if name in thesis().facts:
        return fact_link(name)
    if name.partition("/")[0] in thesis().statements:
        return link(name)
    return "induction on ", typeset(latex(expression(statement.induction)))
