"""An export states the claim that was checked, and a script tests all that the claim needs."""

import functools
import re

import pytest
from oracles.changes import BOTH, one
from oracles.damage import edited
from oracles.exports import run_here

from ands_symbolic import (
    Pair,
    Representation,
    affine_maps,
    equivalent,
    independent,
    loads,
    member,
    minimal,
    reduce,
    symmetries,
)
from ands_symbolic.checker.claim import Claim
from ands_symbolic.checker.exports import files, script
from ands_symbolic.checker.exports.paragraph import Paragraph

LEAST = Representation([["a", 0, 1, 3]], [[1, 2], [2, 5]], assume="a > 7")
IDLE = Representation([["b", 0, 0]], [[1, 2]], assume="b = 9")
QUESTIONS = {
    "same": lambda: equivalent(LEAST, LEAST.assuming("a < 8")),
    "different": lambda: equivalent(one(-1, 0), IDLE),
    "minimal": lambda: minimal(LEAST),
    "not minimal": lambda: minimal(IDLE),
    "reduce": lambda: reduce(LEAST),
    "member": lambda: member(Pair([[0, 1, "a"], [0, 2, "2*a"]], [[0, 2]], assume="a > 7")),
    "not member": lambda: member(Pair([[0, 1, 1], [0, 2, 3]], [[0, 2]])),
    "all A": lambda: affine_maps([[1, 0, 0], [2, 0, 0]], 1),
    "no A": lambda: affine_maps([[0, 1, 0], [0, 0, 1]], 1),
    "independent": lambda: independent(["x + 1", "2y"]),
    "dependent": lambda: independent(["x + a", "-x - 9"], variables="x", assume="a = 9"),
    "change": lambda: equivalent(one(-1, 2), one(-1, 2).transformed([[3]], [5], 7), up_to=BOTH),
    "no change": lambda: equivalent(one(-1, 2), one(-1, 3), up_to=BOTH),
    "no coordinates": lambda: equivalent(one(-1, 2), one(-3, 6), up_to="coordinates"),
    "no time": lambda: equivalent(one(-1, 2), one(-1, 3), up_to="time"),
    "one A": lambda: affine_maps([[0, 1, 0], [0, 2, 0]], 1),
    "renamed": lambda: equivalent(loads("x' = 1; y' = 2"), loads("u' = 1; v' = 2")),
    "faster": lambda: equivalent(loads("x' = 1; y' = 2"), loads("u' = 2; v' = 4"), up_to="time"),
    "more states": lambda: equivalent(loads("x' = 1"), loads("x' = 1; y' = 2")),
    "units": lambda: equivalent(one(-1, 2), one(-1, 0), up_to=BOTH),
    "symmetries": lambda: symmetries(one(-1, 2)),
}
CHECKERS = {
    "equiv": "equivalence",
    "minimal": "minimality",
    "reduce": "reduction",
    "member": "membership",
    "independent": "independence",
}


@functools.cache
def certificate(name):
    return QUESTIONS[name]().certificate()


@pytest.fixture(autouse=True)
def scripts_are_not_run(monkeypatch):
    monkeypatch.setattr(script, "_run", lambda code: None)


def unchecked(data, ending):
    """What would be exported if the checker had accepted this."""
    checker = CHECKERS.get(data["kind"], data["kind"])
    return files.exported(data, checker, Claim(""), f"proof{ending}")


SPOILT = [
    ("not minimal", "Wv_nu = .*\nA_nu = .*", "Wv_nu = Wv_mu\nA_nu = A_mu", "fewer hidden units"),
    ("minimal", "A_mu = .*", "A_mu = [[1, 2], [0, -1]]", "agree up to sign"),
    ("reduce", r"(Wv_.u = .*), 3\]", r"\1, -3]", "may not be positive"),
    ("reduce", r"(A_.u = )\[\[1,", r"\1[[3,", "may not rise"),
    ("dependent", "relation = .*", "relation = [0, 0, 0]", "all zeros"),
    ("no A", "v = .*", "v = [0, 1, 1]", "S v may not be 0"),
    ("all A", "D = .*", "D = [[-1, 2]]", "D S is not 0"),
    ("all A", r"U = \[\[0, 1\]", "U = [[0, 2]", "S U is not I"),
    ("all A", r"== 1,", "== 2,", "the dimension is another"),
    ("all A", r"T = \[\[-1", "T = [[1/Symbol('a')", "may be undefined"),
    ("change", "D = .*", "D = [[1/Symbol('a'), 1]]", "a divisor may be 0"),
    ("change", "s = 7", "s = -7", "s may not be positive"),
    ("change", "D = .*", "D = [[0, 1]]", "does not undo"),
    ("no change", "Wv_nu = .*", "Wv_nu = [[0, 2]]", "another field"),
    ("no change", r"(Wv_nu = \[\[0, |two = .*?\]\], \[\[)3", r"\g<1>0", "may send nothing"),
    ("no change", "two = .*", "two = [[0, -1]], [[1, 2]], [[0, 1], [0, 1]]", "agree up to sign"),
    ("no change", "found = solutions.*", "found = [C]", "a change is left"),
    ("units", "Wv_nu = .*\n((?s:.*))two = .*", r"Wv_nu = Wv_mu\n\1two = one", "equally many"),
    ("symmetries", "(found = solutions.*)", r"\1[:1] * 2", "may be the same"),
    ("symmetries", r"(?m)^C = \[\[0, 1\]\]", "C = found[0] = found[1]", "does not undo"),
    ("symmetries", r"(?m)^([CD]) = \[\[0, -1\]\]", r"\1 = [[0, 1]]", "another change"),
]


@pytest.mark.parametrize(("name", "old", "new", "fault"), SPOILT)
def test_a_script_tests_each_thing_that_its_claim_needs(name, old, new, fault):
    tools, gap, body = unchecked(certificate(name), ".py").rpartition("\n\n\n")
    with pytest.raises(SystemExit, match=f"NOT PROVED: .*{fault}"):
        run_here(f"{tools}{gap}from sympy import Symbol\n{re.sub(old, new, body)}")


FIELDS = "(vector_field tanh mu) (vector_field tanh nu)"
SAME = "same_field : forall (x'1 : R), vector_field tanh mu [x'1] = vector_field tanh nu [x'1]"
THEOREMS = {
    "same": [SAME],
    "different": ["different_fields : vector_field tanh mu [0] <> vector_field tanh nu [0]"],
    "minimal": ["is_minimal : minimal tanh 1 mu"],
    "not minimal": ["not_minimal : ~ minimal tanh 1 mu"],
    "reduce": [SAME, "is_minimal : minimal tanh 1 nu", "is_canonical : in_B 1 nu"],
    "member": ["is_member : in_M 1 leak W hidden"],
    "not member": ["not_member : ~ in_M 1 leak W hidden"],
    "all A": [
        "is_member : in_M 1 leak W hidden",
        "directions_span : forall (v'1 v'2 : R), times 3 [v'1; v'2] (system 1 leak W) = repeat 0 3"
        " <-> exists (c'1 : R), [v'1; v'2] = times 2 [c'1] directions",
        "directions_independent : forall (c'1 : R), times 2 [c'1] directions = repeat 0 2"
        " -> [c'1] = repeat 0 1",
    ],
    "more states": [
        "different_fields : forall x y, length (vector_field tanh mu x)"
        " <> length (vector_field tanh nu y)"
    ],
    "no A": ["no_A : forall rows, ~ in_M 1 leak W rows"],
    "independent": ["are_independent : independent tanh 2 functions"],
    "dependent": ["are_dependent : ~ independent tanh 1 functions"],
    "change": [f"is_change : carries 1 P' q' (7) {FIELDS}"],
    "no change": [f"no_change : forall P' q' s', ~ carries 1 P' q' s' {FIELDS}"],
    "no coordinates": [f"no_change : forall P' q', ~ carries 1 P' q' 1 {FIELDS}"],
    "no time": [f"no_change : forall s', ~ carries 1 identity origin s' {FIELDS}"],
    "symmetries": [
        *(f"is_change{k} : carries 1 P'{k} q'{k} (1) {FIELDS.replace('nu', 'mu')}" for k in (0, 1)),
        f"no_other_symmetry : forall P' q', carries 1 P' q' 1 {FIELDS.replace('nu', 'mu')}"
        " -> In (table 1 P' q') [table 1 P'0 q'0; table 1 P'1 q'1]",
    ],
}


@pytest.mark.parametrize("name", THEOREMS)
def test_a_rocq_file_states_the_claim(name):
    """A file would compile just as well with a weaker theorem, or with none."""
    code = " ".join(unchecked(certificate(name), ".v").split())
    assert all(f"Theorem {theorem}. Proof." in code for theorem in THEOREMS[name])


ASSUMED, FIXED, SYSTEM = "Let $a$ be real, with $a > 7$", "Fix the parameters at $b = 9$.", "&= "
SENTENCES = {
    "same": [f"{ASSUMED} and $a < 8$.", SYSTEM, SYSTEM, "have the same vector field."],
    "different": [FIXED, SYSTEM, "&= - x_{1} + 9", "have different vector fields."],
    "minimal": [ASSUMED, SYSTEM, "} is minimal."],
    "not minimal": [FIXED, SYSTEM, "is not minimal, since one with $r = 0$", SYSTEM],
    "reduce": [ASSUMED, SYSTEM, "the same vector field", SYSTEM, "is minimal.", "lies in $B^n$"],
    "member": [ASSUMED, "W = ", "A = ", "so the pair lies in $M_{1}^{1}$."],
    "not member": ["W = ", "A = ", "So the pair does not lie in $M_{1}^{1}$."],
    "all A": ["W = ", "A = ", "form an affine space of dimension $1$."],
    "one A": ["so no other $A$ does this."],
    "renamed": ["with $u$ read as $x$, $v$ read as $y$, have the same"],
    "faster": ["with $u$ read as $x$, $v$ read as $y$.", "Then $Y(x) = sX(x)$", "$s = 2$"],
    "more states": ["are different, since they have 1 and 2 states."],
    "no A": ["W = ", "No $A$ achieves this"],
    "independent": ["$1$, ", "(x + 1", "(2 y", "of $x$, $y$ are linearly independent"],
    "dependent": ["Fix the parameters at $a = 9$.", "are linearly dependent"],
    "change": [SYSTEM, "&= - 7", "Then $Y(Px + q) = sPX(x)$", "$s = 7$", "P = ", "3", "q = ", "5"],
    "no change": [SYSTEM, SYSTEM, "$P$ and no $q$, and no $s > 0$, is $Y(Px + q) = sPX(x)$"],
    "no coordinates": ["For no invertible $P$ and no $q$, is $Y(Px + q) = PX(x)$"],
    "no time": ["For no $s > 0$, is $Y(x) = sX(x)$"],
    "symmetries": [SYSTEM, "form a group of order 2.", "P = ", "-1"],
}


@pytest.mark.parametrize("name", SENTENCES)
def test_a_paragraph_states_the_claim(name):
    words = " ".join(unchecked(certificate(name), ".tex").split())
    assert re.search(".*".join(map(re.escape, SENTENCES[name])), words), words
    assert ("no other $A$" in words) == (name == "one A")


@pytest.mark.parametrize("name", ["same", "reduce", "change"])
def test_a_paragraph_states_the_parameters_of_both_models(name):
    first, second = ("model", "reduced") if name == "reduce" else ("models.0", "models.1")
    changes = {f"{first}.Wv.0.0": "c", f"{first}.assume": ["c > 1"]}
    changes |= {f"{second}.Wv.0.0": "d", f"{second}.assume": ["d > 2"]}
    words = unchecked(edited(certificate(name), changes), ".tex")
    assert "Let $c$, $d$ be real, with $c > 1$ and $d > 2$." in words


def test_a_paragraph_shows_every_weight():
    weights, paragraph = [[1, 2, 0, -3], [-4, 5, 6, 7]], Paragraph(Claim(""))
    mu = Representation(weights, [[8, -9, 2]], L=[[-1, 3], [2, -5]], states=["x", "y"])
    paragraph.equations(mu)
    paragraph.matrices(A=((1, 2), (3, 4)))
    plain = re.sub(r"\\big.|\\\\\n&\\quad|[\s{}\\]", "", paragraph.text())
    assert "dxdt&=-x+3y+2tanh(x)-3tanh(-9x+2y+8)+1frac" in plain
    assert "dydt&=2x-5y+5tanh(x)+6tanh(y)+7tanh(-9x+2y+8)-4end" in plain
    assert "cc1&23&4end" in plain


@pytest.mark.parametrize("ending", [".py", ".v"])
def test_code_shows_every_factor_of_a_weight(ending):
    model = Representation([["-2*b*c^2/3 - 5", 0]])
    code = unchecked(minimal(model).certificate(), ending).replace("**", "^").replace("_", "")
    assert "[[-2/3*b*c^2 - 5" in code.replace("Rational(2, 3)", "2/3")


def test_a_script_tests_the_hypotheses_of_the_lemma_that_it_cites():
    alike = certificate("independent") | {"points": None, "functions": [[1, 1, 0], [-1, -1, 0]]}
    with pytest.raises(SystemExit, match="agree up to sign"):
        run_here(unchecked(alike, ".py"))
