"""``verify`` and ``report`` on claim files, from the command line and from Python."""

import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from ands_symbolic import BadInput, check, report, verify
from ands_symbolic.cli.app import run

EXAMPLES = Path(__file__).parents[2] / "examples"
MODELS = """\
```ands mu
x' = -x + tanh(2x) - tanh(-2x)
```
```ands nu
x' = -x + 2 tanh(2x)
```
```ands flat
x' = -x + tanh(x)
```
"""
TRUE, FALSE = "equivalent(mu, nu)", "minimal(mu)"
OPEN = "count(cycles(nu, 1)) == 0"


@pytest.fixture
def paper(tmp_path):
    def written(*claims, prose=""):
        path = tmp_path / "paper.md"
        path.write_text(MODELS + "\n".join(["```claim", *claims, "```", "", prose]), "utf-8-sig")
        return path

    return written


@pytest.mark.parametrize(
    ("claims", "status"), [([TRUE], 0), ([OPEN, FALSE, TRUE], 1), ([TRUE, OPEN], 3)]
)
def test_the_exit_status_and_the_json(paper, capsys, claims, status):
    assert run(["verify", str(paper(*claims)), "--json"]) == status
    verdicts = {TRUE: "proved", FALSE: "refuted", OPEN: "unknown"}
    found = json.loads(capsys.readouterr().out)["statements"]
    expected = [(line, text, verdicts[text]) for line, text in enumerate(claims, 11)]
    assert [(s["line"], s["text"], s["verdict"]) for s in found] == expected


def test_a_fault_is_reported_with_the_file_and_no_answer(paper, capsys):
    assert run(["verify", str(paper(TRUE, "minimal(mo)"))]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "paper.md: line 12, column 9" in err


@pytest.mark.counted_time(0.001)
def test_a_slow_claim_starves_no_other(paper):
    slow = "forall(m in networks(n=1, r=0), count(equilibria(m)) <= 3)"
    assert [s.outcome for s in verify(paper(slow, TRUE), timeout=1.5)] == ["unknown", "proved"]


def test_certificates_are_saved_for_all_claims_and_replace_nothing_else(paper, tmp_path):
    command = ["verify", str(paper(TRUE, FALSE)), "--certificates", str(tmp_path / "all")]
    assert run(command) == run(command) == 1
    files = sorted((tmp_path / "all").iterdir())
    assert [file.name for file in files] == ["line-11-1.json", "line-12-1.json"]
    assert all(check(json.loads(file.read_text())).status == "proved" for file in files)
    files[0].write_text("mine")
    assert run(command) == 2
    assert files[0].read_text() == "mine"


def test_the_note_on_beers_circuits_holds():
    assert verify(EXAMPLES / "beer.md").holds


def test_the_true_conjecture_is_proved_and_the_false_one_refuted():
    checked = verify(EXAMPLES / "conjectures.md")
    assert [s.outcome for s in checked] == ["proved"] * 3 + ["refuted"]
    assert "exactly 5 equilibria" in repr(checked)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html.partition("<body>")[2])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_the_page_has_the_prose_its_mathematics_and_each_status(paper):
    prose = "# Title\n\n*Odd*: $x^2 < 1$, for $5 or $6.\n\n"
    prose += r"$$\begin{aligned} a &= \frac{1}{2} \\ b &= 3 \end{aligned}$$"
    page = Page(report(paper(TRUE, FALSE, prose=prose)).html)
    assert {"h1", "em", "msup", "mfrac", "mtable"} <= page.tags
    assert "for $5 or $6" in page.text
    assert f"{TRUE}proved" in page.text
    assert f"{FALSE}refuted" in page.text


def test_users_text_stays_text(paper):
    prose = r"""
# </title><script>a()</script>
<img src=x onerror=a()> [here](https://example.org/a) <https://example.org/b> ![p](x.png) [r]
$\href{javascript:a()}{x}$ $\text{<script>a()</script>}$ $\style{position:fixed}{x}$
$\class{badge}{x}$ $\color{red" onclick="a()}{x}$ $\text{&#60;script&#62;}$ $\frac{$

[r]: https://example.org/c

```html"><script>
<script>a()</script>
```
"""
    html = report(paper(TRUE, prose=prose), title="<script>").html
    page = Page(html)
    assert "<script" not in html
    assert not page.tags & {"a", "img"}
    assert not {"href", "src", "style", "onclick", "onerror"} & dict(page.attributes).keys()
    for text in ("<img src=x onerror=a()>", "here (https://example.org/a)", "example.org/c"):
        assert text in page.text


def test_the_default_page_replaces_no_file(paper):
    path = paper(FALSE)
    assert run(["report", str(path)]) == 1
    path.with_suffix(".html").write_text("mine")
    assert run(["report", str(path)]) == 2
    assert path.with_suffix(".html").read_text() == "mine"
    with pytest.raises(BadInput, match="web page"):
        report(path, path)


def test_lemmas_and_claims_are_answered_in_the_order_of_the_file(paper):
    prose = "```lemma swap\nx + y == y + x\n```\n```theorem\nx + y == x\n```\n```claim\n1 < 2\n```"
    page = report(paper(TRUE, prose=prose))
    found = [(s["kind"], s["verdict"]) for s in page.to_json()["statements"]]
    kinds = ["claim", "lemma", "theorem", "claim"]
    assert found == list(zip(kinds, ["proved", "proved", "refuted", "proved"], strict=True))
    assert "x + y == xrefuted" in Page(page.html).text
    with pytest.raises(BadInput, match=r"paper\.md: line 15, column"):
        verify(paper(TRUE, prose="```lemma\nx + == y\n```"))
