"""The report: its content, its formulas, and the page in a browser."""

import dataclasses
import itertools
import json
import re
from html import unescape

import pytest
from oracles.book import TITLE, page
from oracles.command import ands
from oracles.teaching import chromium, tab, verification

from ands_symbolic import BadInput, report
from ands_symbolic.logic.status import Status
from ands_symbolic.teaching.report import document, grounds
from ands_symbolic.teaching.report.layout import essential, layered
from ands_symbolic.teaching.report.typesetting import Garbled, mathml, typeset
from ands_symbolic.teaching.verify import Verification


def test_every_statement_is_there_with_its_status_and_every_link_leads_somewhere():
    ids = re.findall(r' id="([^"]+)"', page())
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]+)"', page())) <= set(ids)
    for checked in verification():
        body = page().split(f' id="{checked.id}">')[1].split("</article>")[0]
        assert f">{checked.status}</span></header>" in body
        assert body.count("<li") == len(checked.proof)
        assert all(f'"#fact/{f.name}"' in body.split('"trust"')[1] for f in checked.trusts)
        assert body.count('<p class="note">') == len(checked.statement.notes)
        assert len(re.findall(f'(?<!borrowed)" href="#{checked.id}" data-id', page())) == 1
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', page())) == {"#", "data:"}


def test_no_letter_or_digit_of_any_formula_is_lost_in_typesetting():
    def signs(written):
        return sorted(re.findall("[A-Za-z0-9]", written))

    for step in (step for checked in verification() for step in checked.statement.proof):
        latex = step.claim.latex()
        shown = unescape(re.sub("<[^>]*>", "", typeset(latex)))
        assert "\\" not in shown
        plain = re.sub(r"\\begin\{array\}\{\w*\}|\\(begin|end|mathcal|mathbb)\{\w+\}", "", latex)
        plain = re.sub(r"\\(?!tanh|exp|log|sin|dim)[A-Za-z]+", "", plain.replace("\\\\", " "))
        assert signs(shown) == signs(plain), latex


@pytest.mark.parametrize(
    "latex", [r"\nosuch x", r"\begin{aligned} a &= b \end{aligned}", r"\text{a <b}"]
)
def test_what_latex2mathml_garbles_is_refused(latex):
    with pytest.raises(Garbled):
        mathml(latex)


def test_edges_point_down_and_boxes_do_not_overlap():
    needs = essential(grounds.needs(verification()))
    layout = layered(needs)
    assert layout.routes.keys() == {(one, name) for name in needs for one in needs[name]}
    for route in layout.routes.values():
        assert all(below[1] == above[1] + 1 for above, below in itertools.pairwise(route))
        for (x, row), (left, other) in itertools.product(route[1:-1], layout.places.values()):
            assert row != other or abs(x - left) > 0.5
    for (x, row), (other, its_row) in itertools.combinations(layout.places.values(), 2):
        assert row != its_row or abs(x - other) > 1


def test_the_command_writes_the_page_and_tells_of_a_failed_check(tmp_path, monkeypatch):
    path = tmp_path / "thesis.html"
    monkeypatch.setattr(document, "verify", lambda **_: verification())
    done = ands("report", "-o", path, "--no-figures", "--json")
    assert done.status == 0 and json.loads(done.out)["holds"]
    assert 'class="badge rejected"' not in path.read_text("utf-8")

    first, *rest = verification()
    failed = dataclasses.replace(first.conclusions[0], status=Status.REJECTED)
    broken = Verification((dataclasses.replace(first, conclusions=(failed,)), *rest))
    monkeypatch.setattr(document, "verify", lambda **_: broken)
    assert ands("report", "-o", path, "--no-figures").status == 1
    assert 'class="node rejected' in path.read_text("utf-8")


def test_a_bad_place_or_half_a_verification_is_refused(tmp_path):
    assert ands("report", "-o", tmp_path / "nowhere" / "thesis.html").status == 2
    assert "end its name in .html" in ands("report", "-o", tmp_path / "model.json").err
    with pytest.raises(BadInput, match="whole thesis"):
        report(verification=Verification(verification().statements[:3]))


def test_in_a_browser_offline(tmp_path):
    path = tmp_path / "thesis.html"
    with chromium(offline=True) as browser, tab(browser, path.as_uri()) as (shown, outside):
        path.write_text(page(), "utf-8")
        complaints = []
        shown.on("console", lambda message: complaints.append(message.text))
        shown.goto(path.as_uri())
        assert shown.inner_text("h1") == shown.title() == TITLE
        assert shown.evaluate("[...document.images].map(x => x.naturalWidth > 0)") == [True] * 4

        shown.click('.node[data-id="prop-4.4"]:not(.borrowed)')
        assert shown.evaluate("document.querySelector(':target').id") == "prop-4.4"
        formula = shown.locator('[id="prop-4.4/twice"] math').first
        assert not formula.is_visible()
        shown.click('[id="prop-4.4/twice"] button')
        assert formula.is_visible()
        assert (outside, complaints) == ([], [])
