"""``ands verify``, and the statuses that it reports."""

import pickle
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from latex2mathml.converter import convert
from oracles.command import ands
from oracles.logic import GENERAL

from ands_symbolic import BadInput, verify
from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.status import Status
from ands_symbolic.proofs.registry import thesis
from ands_symbolic.teaching import verify as checking
from ands_symbolic.teaching.explaining import explained, listed
from ands_symbolic.teaching.setting import notation

NUMBERED = """lemma-2.1 prop-3.1 prop-3.2 prop-3.3 cor-3.4 lemma-3.5 theorem-3.6 prop-4.1 prop-4.2
    lemma-4.3 prop-4.4 cor-4.5 prop-4.6 theorem-4.7 lemma-5.2 lemma-5.3 lemma-5.4 theorem-5.1
    prop-6.1 cor-6.2 prop-6.3 cor-6.4"""


@pytest.fixture(scope="module")
def general():
    return verify(*GENERAL)


def test_the_statuses_of_the_numbered_results(general):
    numbered = NUMBERED.split()
    assert [c.id for c in general if c.id in numbered] == numbered
    assert {c.id: c.status for c in general if c.status != Status.ALL_SIZES} == {
        "lemma-3.5": Status.CITED,
        "lemma-4.3": Status.CITED,
        "prop-4.6": Status.ARGUED,
        "theorem-4.7": Status.ARGUED,
    }
    assert {c.link for c in general} == {Status.ALL_SIZES, Status.CITED}
    assert {r for c in general for r in c.rests_on if "prose" in r} == {
        "prose in prop-4.6/smooth",
        "prose in theorem-4.7/weights",
    }
    parts = {c.step.name: c.status for c in general["theorem-4.7"].conclusions}
    assert parts["injective"] == parts["surjective"] == Status.ALL_SIZES


def test_the_text_fits_a_terminal(general):
    pages = [
        repr(general),
        *map(explained, general),
        *map(listed, checking.facts()),
    ]
    assert max(len(line) for page in pages for line in page.splitlines()) <= 80
    assert not any("\\" in page for page in pages)


def test_every_formula_is_typeset(general):
    claims = [x.claim for s in GENERAL.values() for x in (*s.hypotheses, *s.proof)]
    for claim in [*claims, *(fact.claim for fact in thesis().facts.values())]:
        assert "\\" not in "".join(ElementTree.fromstring(convert(claim.latex())).itertext())
    assert general._repr_latex_().count(r"\\") == len(GENERAL) - 1
    assert r"\forall" in verify("lemma-5.2")._repr_latex_()
    assert r"\exists" in general["lemma-5.2"]._repr_latex_()


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("s - (t - c) == -(-s) / (t * c)", "s - (t - c) = -(-s)/(t c)"),
        ("-(s + t) == s * -t + -c", "-(s + t) = s (-t) + (-c)"),
        ("implies(implies(k < l, l < j), k < j)", "(k < l ⇒ l < j) ⇒ k < j"),
        ("forall(k, k > j) and (k < l or l < k)", "(∀k: k > j) and (k < l or l < k)"),
        ("exists(k in upto(d), w(mu, k - 1) == 0)", "∃k ∈ {1..d}: w_{n+(k - 1)}(μ) = 0"),
        ("0 <= s < t or s <= t and s <= c", "0 ≤ s < t or (s ≤ t and s ≤ c)"),
        ("s / t * c == s / (t * c)", "(s/t) c = s/(t c)"),
        ("power(2, d + 1) * factorial(d + 1) == power(-d, d)", "2^{d + 1} (d + 1)! = (-d)^d"),
        ("a(mu, k) == a(mu, k + l)", "a_k(μ) = a_{k + l}(μ)"),
        ("(k + 1) * (k + 1) == -(k * k)", "(k + 1)^2 = -k^2"),
        ("beside(x, y) @ stack(s1, t) == x", "(x | y) (s₁; t) = x"),
        ("exists(k, k < l and l < j and j == 0)", "∃k: k < l and l < j and j = 0"),
        ("exists(k, l > 0 and k == l)", "∃k: l > 0 and k = l"),
        ("forall(k > 0, implies(l > 0, k == l))", "∀k > 0: l > 0 ⇒ k = l"),
        ("forall(k, implies(k == 0, l == 0))", "∀k: k = 0 ⇒ l = 0"),
        ("s + t - c == s", "s + t - c = s"),
        ("Wvh(W) @ eta == x", "W^vh η = x"),
        ("Abar(A1) @ x == eta", "A\u0304₁ x = η"),
        ("not minimal(mu) and not canonical(mu)", "μ is not minimal and not (μ ∈ B)"),
        ("(Q @ p)[i] == vis(p - q)[alpha]", "(Q p)[i] = (p - q)^v[α]"),
    ],
)
def test_brackets_are_shown_where_they_matter(source, shown):
    assert Formula(source).text() == shown


def test_a_verification_pickles(general):
    assert pickle.loads(pickle.dumps(general)).to_json() == general.to_json()


@pytest.mark.parametrize("name", ["prop-4.4", "Proposition 4.4", " PROP_4_4 ", "prop. 4.4", "4.4"])
def test_an_id_is_read_as_people_write_it(name):
    assert checking.resolve(name) == "prop-4.4"


@pytest.mark.parametrize(
    ("name", "advice"),
    [("lemma-4.4", "prop-4.4"), ("porp-4.4", "prop-4.4"), ("", "lists"), (4.4, "text")],
)
def test_an_unknown_id_gets_advice(name, advice):
    with pytest.raises(BadInput, match=advice):
        verify(name)


def test_progress_and_the_time_limit():
    seen = []
    late = verify("operation-1", "operation-2", timeout=1e-9, progress=seen.append)
    assert seen == [0.5, 1]
    assert late.counts == {Status.UNDECIDED: 2}
    assert not late.holds


def test_one_statement_shows_its_steps():
    shown = ands("verify", "operation-2", "--facts")
    assert shown.status == 0
    assert "its-term" in shown.out
    assert "taking-out (background)" in shown.out


def test_a_statement_shows_the_facts_that_it_trusts_through_other_statements(general):
    checked = general["lemma-5.2"]
    [order] = [fact for fact in checked.to_json()["trusts"] if fact["name"] == "total-order"]
    assert (order["kind"], order["says"]) == ("background", thesis().facts["total-order"].says)
    assert "≺" in order["claim"]
    assert {fact.name for fact in checked.trusts} == {"inverses", "relabelling", "total-order"}
    page = explained(checked)
    assert "total-order (background): ≺ compares" in page
    assert page.index("then   ∃γ") < page.index("Steps")


def test_the_notation_of_a_claim_is_explained_even_if_no_step_uses_it(general):
    assert "A list is separated if" in explained(general["lemma-4.3"])
    assert [f.name for f in checking.facts(verify("lemma-4.3"))] == ["empty-sum", "separation"]
    overloaded = {f.name for f in notation(GENERAL["prop-6.1"])}
    assert overloaded == {"fitting", "feature-vectors"}


def test_json():
    shown = ands("verify", "lemma-4.3", "operation-1", "--json")
    rows = [(s["id"], s["holds"], s["status"], s["rests_on"]) for s in shown.json["statements"]]
    assert shown.status == 0
    assert rows == [
        ("lemma-4.3", True, "cited", ["Lemma 4.3 (Sussmann, 1992)"]),
        ("operation-1", True, "proved for all sizes", ["z3"]),
    ]


def test_exit_statuses(monkeypatch):
    assert ands("verify", "prop-9.9").status == 2
    assert ands("verify", "operation-1", "--timeout", "1e-9").status == 3
    whole = thesis().statements["operation-1"]
    alive = replace(whole.hypotheses[1], claim=Formula("w(mu, l) != 0"))
    broken = replace(whole, hypotheses=(whole.hypotheses[0], alive))
    monkeypatch.setitem(thesis().statements, "operation-1", broken)
    shown = ands("verify", "operation-1", "operation-2")
    assert shown.status == 1
    assert "operation-1/same-field is rejected" in shown.out
