"""Proofs as people write them are accepted, and false ones never are."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from sympy import lambdify, symbols, sympify

from ands_symbolic import BadInput
from ands_symbolic.cli.app import run
from ands_symbolic.lemmas.draft import Draft
from ands_symbolic.lemmas.lookup import is_search, search
from ands_symbolic.lemmas.passages import BLOCKS, Passage, check_passages
from ands_symbolic.lemmas.sentences import SentenceReader
from ands_symbolic.lemmas.shelf import Shelf
from ands_symbolic.runtime.budget import Budget

ROOT = Path(__file__).parents[2]
SHELF = Shelf()


def check(*texts):
    kinds = ["definition" if text.startswith("Definition.") else "lemma" for text in texts]
    passages = [Passage(kind, "", text) for kind, text in zip(kinds, texts, strict=True)]
    return check_passages(passages, shelf=SHELF)[-1]


NO_DEAD_UNIT = [
    """Let m be a minimal representation and let k be a unit of m. Then k is not dead. Proof.
    Suppose k is dead. Let v be op1(m, k). Then r(v) < r(m). This proves the claim.""",
    """Let m be minimal. Then m has no dead unit. Proof. Suppose k is a dead unit of m. Then we can
    remove k to get an equivalent representation with fewer units. Contradiction.""",
    """Minimal networks have no dead units. Proof. A minimal representation is irreducible
    (Corollary 4.5), and an irreducible one has no dead unit.""",
    "A minimal representation has no dead unit.",
    "No hidden unit of a minimal network is dead. Proof. By Corollary 4.5 and the definition.",
    """If a representation is minimal, then it has no dead units.
    Proof. Let m be a minimal representation. Suppose that m has a dead unit k.
    Then m is reducible. By Proposition 4.2, m is not minimal, a contradiction.""",
    """minimal(mu) implies forall(k in units(mu), w(mu, k) != 0)
    Proof.
    irreducible(mu) by cor-4.5
    forall(k in units(mu), w(mu, k) != 0) by definition of irreducible""",
    """Let μ be a minimal representation and k a hidden unit of μ. Then w(μ, k) ≠ 0.
    Proof. Since μ is minimal, it is irreducible (Corollary 4.5).
    By condition A, k is not dead. ∎""",
    """A minimal representation has no dead unit. Proof. Suppose it has a dead unit. Removing it
    gives an equivalent representation with fewer hidden units. This contradicts minimality.""",
    """No minimal representation has a dead unit. Proof. By contradiction. Assume m is minimal and
    has a dead unit k. So m is not minimal, which is a contradiction.""",
    """Let m be a minimal representation. Then none of its hidden units is dead.
    Proof. If m had a dead unit, it would be reducible. Minimal implies irreducible (Cor. 4.5).""",
]


@pytest.mark.parametrize("text", NO_DEAD_UNIT)
def test_a_minimal_representation_has_no_dead_unit(text):
    finding = check(text)
    assert finding.outcome == "proved", finding.evidence()
    assert "is minimal" in finding.reading
    assert "w_{n+k}" in finding.reading


COROLLARY = "Let m be a representation. Then m is minimal if and only if m is irreducible."
SIGN_CHANGE = """Let m be in B, let s be a permutation of the units of m,
and let L be a sign pattern. Suppose that L(k) = 1 for some unit k of m.
Then flips(L)(relabel(s)(m)) is not in B."""
ROUTES = [
    (
        COROLLARY,
        "Corollary 4.5",
        """If m is minimal then m is irreducible, by Proposition 4.2.
Conversely, suppose that m is irreducible but not minimal.
Then there is a representation v equivalent to m with r(v) < r(m).
Choose an irreducible representation u equivalent to v with r(u) <= r(v).
By Proposition 4.4, r(u) = r(m), a contradiction.""",
    ),
    (
        COROLLARY,
        "Corollary 4.5",
        """Suppose that m is irreducible.
  Let v be a representation equivalent to m.
    There is an irreducible representation u equivalent to v with r(u) <= r(v).
    So r(m) = r(u) <= r(v).
  Hence m is minimal.
Suppose that m is reducible.
  Then some equivalent representation has fewer hidden units, so m is not minimal.""",
    ),
    (
        SIGN_CHANGE,
        "Lemma 5.3",
        """Let v = relabel(s)(m).
There is a unit j of m with s(j) = k.
Then w(v, k) = w(m, j), so before(0, w(v, k)).
Hence w(flips(L)(v), k) = -w(v, k) and not before(0, w(flips(L)(v), k)).""",
    ),
    (
        SIGN_CHANGE,
        "Lemma 5.3",
        """Let v = relabel(s)(m).
Suppose that flips(L)(v) is in B.
Then before(0, w(flips(L)(v), k)).
That is, before(0, -w(v, k)).
But before(0, w(v, l)) for every unit l of m.
This is a contradiction.""",
    ),
]


@pytest.mark.parametrize(("lemma", "barred", "proof"), ROUTES, ids=range(len(ROUTES)))
def test_results_of_the_thesis_by_two_routes(lemma, barred, proof):
    draft = Draft(lemma, SHELF, barred=[barred])
    for text in proof.splitlines():
        assert all(line.accepted for line in draft.add(text)), text
    assert draft.conclude().accepted
    checked = draft.checked()
    assert checked.status.value == "proved for all sizes"
    assert SHELF.resting_on([SHELF.find(barred)]).isdisjoint(checked.depends_on)


def test_a_barred_result_bars_what_rests_on_it_and_lines_can_be_undone():
    draft = Draft(COROLLARY, SHELF, barred=["prop-4.2"])
    assert draft.add("By Corollary 4.5, r(m) >= 0.")[0].outcome == "barred"
    assert draft.add("Suppose m is minimal. Then r(m) > 7.")[-1].outcome == "false"
    assert draft.known == []
    draft.add("Suppose m is minimal.")
    assert draft.known == ["m is minimal"]
    draft.undo()
    assert draft.known == []


@pytest.mark.parametrize(
    "texts",
    [
        ["x + y == y + x"],
        ["Let x, y be points. Then x + y = y + x, and if x + y = 0 then -y = x."],
        ["Let f be an affine function. Then -(-f) = f."],
        ["0.1 + 0.2 = 0.3 and -2^2 = -4 and 2^-1 = 0.5 and (q + 1)² = q^2 + 2q + 1"],
        ["tanh(-t)^2 < 1"],
        ["If m has a dead unit k, then w(m, k) = 0."],
        ["Suppose that m has a dead unit k. Then r(op1(m, k)) < r(m)."],
        [
            "Definition. A minimal representation m is tiny if r(m) <= 1.",
            "Every tiny representation is irreducible.",
        ],
        ["|x| >= x. Proof. Case x >= 0: then |x| = x. Otherwise, |x| = -x > x."],
        ["Let k be a unit of an irreducible representation m. Then theta(k)(m) != m."],
        ["Definition. gap(x, y) = |x - y|", "gap(p, q) = gap(q, p)"],
        [
            "Definition. triangle(d) = 0 if d <= 0 else d + triangle(d - 1)",
            "Let d be a natural number. Then 2 triangle(d) = d*(d + 1). Proof. By induction on d.",
        ],
    ],
)
def test_routine_claims(texts):
    finding = check(*texts)
    assert finding.outcome == "proved", finding.evidence()


@pytest.mark.parametrize(
    "text",
    [
        "Every representation has no dead unit.",
        "Let m and v be equivalent representations. Then r(m) = r(v).",
        "If a representation has no dead unit, then it is minimal.",
        "If a unit of m is dead, then every unit of m is dead.",
        "k^2 >= k",
        "Let j, k be integers. Then 2^j * 2^k >= 1.",
        "Let x > 0. Then x > 1. Proof. Suppose x > 1. Then x > 1.",
        "Let x > 0. Then x > 1. Proof. Let x be a number with x > 2. Then x > 1.",
        "For all x: x > 1. Proof. Choose y with y > 1. Then y > 1.",
        "Let d be an integer. Then d < 0. Proof. By induction on d.",
    ],
)
def test_false_lemmas_are_refuted(text):
    finding = check(text)
    assert finding.outcome == "refuted", finding.evidence()
    assert finding.witness


def test_a_false_step_differs_from_a_gap():
    finding = check("Let t > 3. Then t > 2. Proof. So t > 4. And tanh(t) < t/4 + 0.249.")
    assert finding.outcome == "unknown"
    false, gap, _ = finding.lines
    assert false.outcome == "false"
    assert 3 < Fraction(false.witness["t"]) <= 4
    assert gap.outcome == "proved"  # The false step is granted, so that the rest is judged.
    (gap,) = check("Let t > 0. Then tanh(t) < t.").lines
    assert gap.outcome == "does not follow"
    assert any("tanh" in hint for hint in gap.hints)


def test_nothing_follows_from_an_unproved_lemma_or_from_contradictory_hypotheses():
    claim = "Let t > 0. Then tanh(t) < t."
    assert check(claim, claim + " Proof. By Lemma 1.").outcome == "unknown"
    assert "contradict" in check("Let x > 0. Suppose x < 0. Then x = 7.").reason


def test_damaged_steps_are_accepted_only_if_true():
    """Python's own arithmetic is the judge, on a grid that the hypotheses allow."""
    random, seen = Random(1), set()
    steps = ["x*y > 0", "x + 1 > y - 2", "x*x > y*y", "x/y > 1", "(x - y)*(x + y) > 0"]
    grid = [Fraction(k, 4) for k in range(1, 17)]
    swaps = {">": "<", "+": "-", "-": "+", "*": "-", "x": "y", "y": "x", "0": "1", "1": "3"}
    for _ in range(30):
        step = random.choice(steps)
        place = random.choice([k for k, sign in enumerate(step) if sign in swaps])
        step = step[:place] + swaps[step[place]] + step[place + 1 :]
        (line,) = Draft("Let y > 0. Let x > y. Then x > 0.", SHELF).add(step)
        seen.add(line.outcome)
        holds = lambdify(symbols("x y"), sympify(step), "math")
        if line.accepted:
            assert all(holds(x, y) for x in grid for y in grid if x > y), step
        elif line.outcome == "false":
            values = {letter: Fraction(value) for letter, value in line.witness.items()}
            assert values["x"] > values["y"] > 0
            assert not holds(values["x"], values["y"])
    assert seen >= {"proved", "false"}


@pytest.mark.parametrize(
    ("route", "old", "new"),
    [
        (0, "r(v) < r(m)", "r(v) < 0"),
        (0, "r(u) <= r(v)", "r(u) > r(v) + r(m) + r(u)"),
        (0, "then m is irreducible", "then m is reducible"),
        (1, "r(u) <= r(v).\n  Hence", "r(u) < r(v).\n  Hence"),
        (1, "Hence m is minimal", "Hence r(m) = 0"),
        (2, "= -w(v, k)", "= w(v, k)"),
        (2, "so before(0, w", "so before(0, -w"),
    ],
)
def test_damaged_proofs_are_not_accepted(route, old, new):
    lemma, barred, proof = ROUTES[route]
    assert old in proof
    draft = Draft(lemma, SHELF, barred=[barred])
    texts = proof.replace(old, new).splitlines()
    assert not all(line.accepted for text in texts for line in draft.add(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Let m be a representation.\nThen m is minmal.",
            "line 2, column 11: minmal is not defined",
        ),
        ("x = x. Proof. By Lemma 4.4.", "column 18: no result .* Proposition 4.4"),
        ("Let x be a point. Then x > 0.", "column 26: > does not apply to a point"),
        ("1/2x = x/2", "is ambiguous"),
        ("__import__('os').system('true')", "line 1, column 1"),
        ("(" * 500 + "x", "nested 30 deep"),
        ("x" + " + x" * 500 + " = 0", "60 operations deep"),
        ("((x^20)^20)^20 = 0", "2000 operations"),
        ("1e999 > 0", "two in its exponent"),
        ("x = x. " * 5000, "20000 characters"),
        ("Definition. bad(d) = bad(d) + 1", "no definition: the recursion"),
        ("Definition. minimal(m) means r(m) = 0", "has a meaning already"),
        ("Definition. p(x) = x + y", "y has not been introduced"),
        ("Definition. p(x, x) = x", "introduced twice"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_their_place(text, message):
    with pytest.raises(BadInput, match=message):
        check(text)


def test_garbled_text_is_read_or_refused_with_its_place():
    random = Random(0)
    texts = [*NO_DEAD_UNIT, *(f"{lemma} Proof.\n{proof}" for lemma, _, proof in ROUTES)]
    pieces = [piece for text in texts for piece in re.findall(r"\w+|\S", text)]
    for _ in range(250):
        words = re.findall(r"\w+\(?|\d\.\d|\S|\n", random.choice(texts))
        for _ in range(random.randint(1, 3)):
            place = random.randrange(len(words))
            words[place : place + random.randint(0, 2)] = random.sample(
                pieces, random.randint(0, 2)
            )
        try:
            reader = SentenceReader(" ".join(words))
            lemma = reader.lemma()
            Draft(lemma, SHELF)
            reader.proof()
        except BadInput as fault:
            assert re.match(r"line \d+, column \d+: ", str(fault))


@pytest.mark.parametrize("name", ["examples/lemma.md", "docs/writing-proofs.md"])
def test_the_notes_are_proved(name):
    blocks = re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```$", (ROOT / name).read_text("utf-8"), re.S | re.M
    )
    passages = [Passage(*block) for block in blocks if block[0] in BLOCKS]
    findings = check_passages(passages, shelf=SHELF)
    assert [finding.outcome for finding in findings] == ["proved"] * 3


def test_searching_the_library(capsys):
    assert run(["verify", "--facts", "dead"]) == 0
    assert "irreducibility (definition)" in capsys.readouterr().out
    assert "irreducibility" in [hit["id"] for hit in search("dead").hits]
    assert not search("zebra").hits
    assert is_search(["dead", "op1"])
    assert not any(is_search([word]) for word in ("prop-4.4", "4.4", "Lemma 9.9", "symmetries"))


def test_a_shelf_forgets_that_time_ran_out():
    kernel = Shelf().kernel
    assert kernel.theory.definitions
    with Budget(1e-9).enforced():
        assert not kernel.extended().check("operation-1").holds
    assert kernel.extended().check("operation-1").holds


def test_without_time_all_is_unknown():
    texts = [("definition", "twice(x) = 2x"), ("lemma", "twice(x) = x + x")]
    with Budget(1e-9).enforced():
        findings = check_passages([Passage(kind, "", text) for kind, text in texts])
    assert [finding.outcome for finding in findings] == ["unknown", "unknown"]
