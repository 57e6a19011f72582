"""The report as a book: it stands alone, and its parts agree with each other."""

import re
from html import unescape

import pytest
from oracles.book import page
from oracles.teaching import verification

from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.statements import Argued
from ands_symbolic.logic.vocabulary import SYMBOLS
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.teaching.report.notation import NOTATION, symbols_in, symbols_of
from ands_symbolic.teaching.report.passages import opening_chapter
from ands_symbolic.teaching.report.statements import linked_claim
from ands_symbolic.teaching.report.typesetting import prose


def card(name):
    return page().split(f' id="{name}">')[1].split("</article>")[0]


def targets(markup):
    return set(re.findall(r'href="#([^"]+)"', markup))


def row(name, label):
    return targets("".join(re.findall(f"<dt>{label}</dt><dd>(.*?)</dd>", card(name))))


def words(markup):
    return unescape(re.sub("<[^>]*>", "", markup))


def test_every_symbol_has_a_meaning_and_is_a_link_to_it():
    from_school = {"at", "velocity", "in", "exp", "abs", "matrix", "tanh_curve", "power"}
    explained = {name for entry in NOTATION for name in entry.symbols}
    assert {name for name, _ in SYMBOLS} - explained == from_school | {"factorial"}
    linked = targets("".join(card(checked.id) for checked in verification()))
    # u_i has no sign of its own.
    unlinked = {entry.anchor for entry in NOTATION} - linked
    assert unlinked <= {"notation/coordinate", "notation/Wv"}


@pytest.mark.parametrize("name", ["prop-4.4", "theorem-3.6"])
def test_each_formula_links_all_its_symbols(name):
    for step in thesis().statements[name].proof:
        linked, used = targets(linked_claim(step.claim)), symbols_in([step.claim])
        # r(μ) abbreviates size(hidden(μ)), and so uses a symbol that it does not show.
        assert linked | {"notation/visible"} == {e.anchor for e in used} | {"notation/visible"}


def test_a_variable_is_not_taken_for_a_symbol_with_its_letter():
    shown = linked_claim(Formula("forall(S, k, c1, c1 * weight(S, k) == 0)"))
    assert shown.count("<a ") == 1


def test_whatever_is_referred_to_by_number_is_in_the_book():
    unlinked = words(re.sub(r"<(a|h\d|b|title|style)\b.*?</\1>", "", page(), flags=re.S))
    assert not re.findall(r"(?:Lemma|Proposition|Corollary|Theorem|[Ss]ection) \d\.\d", unlinked)
    assert "reference" not in unlinked
    cited = re.findall(r"(?<!\w)\((\d\.\d+)\)", words(re.sub("<math.*?</math>", "", page())))
    assert all(f'id="equation-{number}"' in page() for number in cited)


def test_a_proof_has_no_internal_name():
    names = [name for name in (*thesis().statements, *thesis().facts) if "-" in name]
    names = set(names) - {"cauchy-schwarz"}
    internal = "|".join([*map(re.escape, names), r"\.(md|py)\b|kernel|`"])
    for checked in verification():
        assert not re.search(internal, words(card(checked.id))), checked.id


def test_sentences_use_the_letters_of_the_formulas():
    assert words(prose("F(μ) lies in B, in M_r^n and G_d")) == "ℱ(μ) lies in ℬ, in ℳrn and 𝒢d"
    assert words(prose("By condition B, F_W is below B")) == "By condition B, FW is below B"
    assert "ϵ" not in page()


def test_the_graph_agrees_with_the_cards():
    rests = {checked.id: row(checked.id, "Rests on") for checked in verification()}
    arrows = {tuple(ends.split()) for ends in re.findall(r'data-ends="([^"]+)"', page())}

    def above(name):
        return {far for one, user in arrows if user == name for far in (one, *above(one))}

    for name, used in rests.items():
        assert {one for one, user in arrows if user == name} <= used <= above(name)
        assert row(name, "Used by") == {user for user in rests if name in rests[user]}
    assert all(rests[name] for name in ("erratum-9", "example-11", "example-12"))


def test_the_steps_in_prose_are_marked_and_no_others():
    marked = re.findall(r'id="([^"]+)"><p class="why"><span class="badge argued">prose', page())
    steps = ((s.id, step) for s in thesis().statements.values() for step in s.proof)
    assert marked == [f"{name}/{x.name}" for name, x in steps if isinstance(x.by, Argued)]
    assert "prop-4.6/smooth" in row("theorem-4.7", "In prose")


@pytest.mark.parametrize(("figure", "example"), [(1, 1), (5, 2), (7, 11), (8, 12)])
def test_figures_and_examples_link_to_each_other(figure, example):
    caption = page().split(f'id="figure-{figure}"')[1].split("</figure>")[0]
    assert f"example-{example}" in targets(caption)
    assert f"figure-{figure}" in row(f"example-{example}", "See")


def test_the_text_serves_a_terminal_and_a_page_of_its_own():
    lines = [entry.text() for entry in NOTATION]
    assert [line for line in lines if "\\" in line] == []
    assert any(
        "conditions A to D" in entry.text() for entry in symbols_of(thesis().statements["prop-4.4"])
    )
    chapter = opening_chapter()
    assert "equation-3.8" in targets(chapter) <= set(re.findall(r' id="([^"]+)"', chapter))
