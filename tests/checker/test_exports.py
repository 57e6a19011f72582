"""Every export passes its own checker, and fails it once a weight is changed."""

import ast
import itertools
import json
import random
import re
import subprocess
import sys

import mpmath
import pytest
from oracles.exports import coqc, run_here
from sympy import QQ

from ands_symbolic import (
    BadInput,
    Pair,
    Representation,
    Undecided,
    affine_maps,
    check,
    equivalent,
    independent,
    member,
    minimal,
    reduce,
    within,
)
from ands_symbolic.checker.exports import script_tools
from ands_symbolic.exact.writing import text
from ands_symbolic.logic.rocq.running import ALLOWED_AXIOMS

RATIONAL = ["1", "2", "-3", "1/3", "-7/5", "0.125", "4"]
POOLS = {
    "rational": RATIONAL,
    "algebraic": [*RATIONAL, "sqrt(2)", "1 - sqrt(3)", "2^(1/3)", "root(1, 1, 0, 0, 0, -1, -1)"],
    "transcendental": [*RATIONAL, "pi", "tanh(1)", "log(3)", "atan(2)"],
    "symbolic": [*RATIONAL, "a", "2*b + 1", "a/b", "sqrt(2)*a"],
}
MARKED = "1234577"
"""The weight that is changed, where it first stands in the code."""


def written(rows):
    return [list(map(text, row)) for row in rows]


class Generated:
    """Claims about one random model. Each returns its verdict, and a MARKED that makes it false."""

    def __init__(self, n, r, pool, g):
        rng, self.g = random.Random(f"{n} {r} {pool}"), g
        numbers = RATIONAL if pool == "symbolic" else POOLS[pool]
        self.n, self.tau = n, "tau" if pool == "symbolic" else 2
        self.a = [[f"{k + 1}/7", *rng.choices(numbers, k=n)] for k in range(r)]
        self.w = [
            [*rng.choices(POOLS[pool], k=1 + n), *rng.choices(numbers, k=r - 1), 0]
            for _ in range(n)
        ]
        self.w[0][-1] = MARKED
        self.mu = self.model(self.w, self.a)
        self.functions = [f"({row[1]})*x + {row[0]}" for row in self.a]

    def model(self, w, a):
        return Representation(w, a, self.tau, activation=self.g)

    def disguise(self):
        """The same field, with an opposite, a constant and an idle unit more."""
        shift = f"{self.mu.g.reflection} + 2*{self.mu.g.function}(3)"
        w = [[f"{b} - ({shift})", *rest, f"{last} + 1", 1, 2, 0] for b, *rest, last in self.w]
        more = [[f"-({x})" for x in self.a[-1]], [3] + [0] * self.n, [5] * (self.n + 1)]
        return self.model(w, self.a + more)

    def pair(self, w):
        return Pair(w, self.a, self.tau, activation=self.g)

    def same(self):
        return equivalent(self.mu, self.disguise()), "proved", "5"

    def different(self):
        other = self.model([[*self.w[0][:-1], 5], *self.w[1:]], self.a)
        return equivalent(self.mu, other), "refuted", "5"

    def minimal(self):
        return minimal(self.mu), "proved", "0"

    def not_minimal(self):
        opposite = [f"-({x})" for x in self.a[0]]
        a = [[MARKED, *self.a[0][1:]], *self.a[1:-1], [f"-{MARKED}", *opposite[1:]]]
        return minimal(self.model([[*row[:-1], 1] for row in self.w], a)), "refuted", "5"

    def reduce(self):
        return reduce(self.disguise()), "proved", "5"

    def member(self):
        return member(self.pair(written(self.mu.lifted_rows()))), "proved", "5"

    def lift(self):
        return member(self.mu), "proved", "5"

    def not_member(self):
        w = written(self.model([[*row[:-1], 0] for row in self.w], self.a).lifted_rows())
        w[-1][-1] = MARKED
        return member(self.pair(w)), "refuted", "0"

    def some_a(self):
        return affine_maps(written(self.mu.lifted_rows()), self.n, tau=self.tau), "proved", "5"

    def many_a(self):
        w = [[0, 0, 0, MARKED], [0, 0, 0, "sqrt(2)"], [1, 0, 0, 2]]
        return affine_maps(w, 2, tau=self.tau), "proved", "5"

    def no_a(self):
        return affine_maps([[0, 0, "sqrt(2)"], [0, MARKED, 2]], 1), "refuted", "0"

    def independent(self):
        functions = [*self.functions, f"x/{MARKED}", "x/5"]
        return independent(functions, activation=self.g), "proved", "5"

    def dependent(self):
        functions = [*self.functions, f"x + {MARKED}", f"-x - {MARKED}"]
        return independent(functions, activation=self.g), "refuted", "5"


ANY_G = ["same", "different", "not_minimal", "member", "not_member", "independent", "dependent"]
ALL = [*ANY_G, "minimal", "reduce", "lift", "some_a", "many_a", "no_a"]
SCRIPTS = [
    *((claim, 2, 3, "algebraic", "tanh") for claim in ALL),
    *((claim, 2, 2, "symbolic", "logistic") for claim in ALL),
    *((claim, 1, 3, "transcendental", "atan") for claim in ANY_G),
    *((claim, 3, 47, "algebraic", "tanh") for claim in ("same", "different", "minimal")),
    *((claim, 3, 47, "symbolic", "logistic") for claim in ("reduce", "not_member")),
]
THEORIES = [
    *((claim, 2, 3, "algebraic", "tanh") for claim in ("member", "not_member", "many_a", "no_a")),
    *((claim, 2, 2, "symbolic", "logistic") for claim in ("not_minimal", "independent")),
    *((claim, 1, 2, "transcendental", "atan") for claim in ("independent", "dependent")),
    ("same", 3, 47, "symbolic", "logistic"),
    ("different", 3, 47, "algebraic", "tanh"),
    ("member", 3, 47, "rational", "tanh"),
    ("independent", 3, 47, "rational", "tanh"),
    ("some_a", 2, 2, "symbolic", "tanh"),
    ("minimal", 2, 3, "algebraic", "tanh"),
    ("reduce", 2, 3, "symbolic", "tanh"),
]


def changed(code, start, new):
    head, mark, body = code.partition(start)
    assert MARKED in body
    return head + mark + body.replace(MARKED, new, 1)


def generated(claim, *shape):
    verdict, status, new = getattr(Generated(*shape), claim)()
    assert verdict.status == status
    return verdict, new


def named(case):
    return "-".join(map(str, case))


@pytest.mark.parametrize("case", SCRIPTS, ids=named)
def test_a_script_passes_and_fails_once_a_weight_is_changed(case, export, quickly, capsys):
    verdict, new = generated(*case)
    code = export(verdict, ".py")
    assert capsys.readouterr().out.startswith("proved")
    with pytest.raises(SystemExit, match="NOT PROVED"):
        run_here(changed(code, "\nfrom ", new))
    for node in ast.walk(ast.parse(code)):
        assert not isinstance(node, ast.Assert | ast.Import)
        assert not isinstance(node, ast.ImportFrom) or node.module in ("sympy", "mpmath")
        assert not isinstance(node, ast.Constant) or not isinstance(node.value, float)
    assert "simplify" not in code


@pytest.mark.rocq
@pytest.mark.parametrize("case", THEORIES, ids=named)
def test_a_rocq_file_compiles_and_fails_once_a_weight_is_changed(case, export, compiles):
    verdict, new = generated(*case)
    code = export(verdict, ".v")
    wrong = changed(code[code.index("Section Claim.") :], "(** * The claim *)", new)
    run = compiles(code, wrong)
    assert "passed" in run.stdout, run.stderr
    assert run.returncode == 1
    assert re.search("Tactic failure|No applicable tactic|evaluation failed", run.stderr), (
        run.stderr
    )


EXAMPLES_7_AND_8 = """
Ltac irreducible :=
  intros; apply irreducible_minimal; [exact tanh_like_tanh | reflexivity | ..];
  cbv [distinct apart]; conditions; repeat split; lra.
Theorem example_7 leak w10 w11 w12 a10 a11 :
  w12 <> 0 -> a11 <> 0 -> ~ (a10 = 0 /\\ (a11 = 1 \\/ a11 = -1)) ->
  minimal tanh 1 (Network [[leak]] [[w10; w11; w12]] [[a10; a11]]).
Proof. irreducible. Qed.
Theorem example_8 leak w10 w11 w12 w13 a10 a11 a20 a21 :
  w12 <> 0 -> a11 <> 0 -> ~ (a10 = 0 /\\ (a11 = 1 \\/ a11 = -1)) ->
  w13 <> 0 -> a21 <> 0 -> ~ (a20 = 0 /\\ (a21 = 1 \\/ a21 = -1)) ->
  ~ (a10 = a20 /\\ a11 = a21) -> ~ (a10 = - a20 /\\ a11 = - a21) ->
  minimal tanh 1 (Network [[leak]] [[w10; w11; w12; w13]] [[a10; a11]; [a20; a21]]).
Proof. irreducible. Qed.
"""


@pytest.mark.rocq
def test_rocq_confirms_the_whole_irreducible_sets_of_examples_7_and_8(export, compiles):
    run = compiles(export(minimal(EXAMPLE_3), ".v"), EXAMPLES_7_AND_8)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("claim", ALL)
def test_a_paragraph_is_balanced_and_shows_the_weights(claim, export):
    paragraph = export(generated(claim, 2, 2, "algebraic", "logistic")[0], ".tex")
    assert paragraph.isascii()
    assert MARKED in paragraph
    assert paragraph.count("$") % 2 == 0
    for opening, closing in (("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")):
        assert paragraph.count(opening) == paragraph.count(closing)


def test_a_paragraph_states_the_witness(export):
    one, two = (Representation([[0, "w", k]], [[1, 2]]) for k in (1, 2))
    words = " ".join(export(equivalent(one.subs({"w": 0}), two.subs({"w": 0})), ".tex").split())
    point, gap = re.search(r"At the point \$(-?\d+)\$.* about \$(.*?)\$", words).groups()
    assert float(gap) == pytest.approx(-mpmath.tanh(2 * int(point) + 1), rel=1e-2)


# The thesis' Examples 3 to 10, each confirmed by SymPy, for every tau.

EXAMPLE_3 = Representation([[1, 3, -1, 2]], [[1, 2], [-1, 3]], "tau")
EXAMPLE_4 = Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]], "tau")


def one_state(bias_and_visible, units):
    return Representation(
        [[*bias_and_visible, *(w for w, _, _ in units)]], [u[1:] for u in units], "tau"
    )


def images(bias_and_visible, units):
    """Under every order and every choice of signs."""
    return [
        one_state(
            bias_and_visible, [[f"{s}*({x})" for x in u] for s, u in zip(signs, order, strict=True)]
        )
        for order in itertools.permutations(units)
        for signs in itertools.product((1, -1), repeat=len(units))
    ]


def example_3():
    tilde = Representation([[1, 3, -2, -1]], [[1, -3], [1, 2]], "tau")
    w = [[1, 3, -1, 2], ["2 + 1/tau", 6, -2, 4], ["3 - 1/tau", 9, -3, 6]]
    return [equivalent(EXAMPLE_3, tilde), member(Pair(w, [[1, 2], [-1, 3]], "tau"))], []


def example_4():
    tilde = Representation([[5, 1, -1]], [[-1, 2]], "tau")
    w = [[5, 1, 2, 3], ["10 - 1/tau", 2, 4, 6], ["-10 + 1/tau", -2, -4, -6]]
    return [equivalent(EXAMPLE_4, tilde), member(Pair(w, [[-1, 2], [1, -2]], "tau"))], []


def example_5():
    mu, flipped = images(["w10", "w11"], [["w12", "a10", "a11"]])
    return [equivalent(mu, flipped)], []


def example_6():
    mu, *others = images(["w10", "w11"], [["w12", "a10", "a11"], ["w13", "a20", "a21"]])
    return [equivalent(mu, nu) for nu in others], []


def outside_the_set(*others):
    """Each way in which a last unit can break a condition, for all values of the other weights.

    The model then has the field of one without that unit.
    """

    def pair(unit, bias="w10", visible="w11", kept=others):
        return one_state(["w10", "w11"], [*others, unit]), one_state([bias, visible], kept)

    pairs = [pair([0, "a0", "a1"]), pair(["w", "a0", 0], bias="w10 + w*tanh(a0)")]
    for s in (1, -1):
        pairs.append(pair(["w", 0, s], visible=f"w11 + ({s})*w"))
        for c, a0, a1 in others:
            merged = [f"{c} + ({s})*w", a0, a1]
            pairs.append(pair(["w", f"{s}*{a0}", f"{s}*{a1}"], kept=[merged]))
    return [equivalent(mu, smaller) for mu, smaller in pairs]


def example_7():
    """All that is outside the irreducible set, and one point in it. Rocq has the whole set."""
    return [*outside_the_set(), minimal(one_state(["w10", "w11"], [[3, 1, 2]]))], []


def example_8():
    """By Example 6, the unit that breaks a condition can be taken to be the last."""
    inside = minimal(one_state(["w10", "w11"], [[3, 1, 2], [1, 2, 3]]))
    return [*outside_the_set(["w12", "a10", "a11"]), inside], []


def all_minimal(mu, models):
    return [reduce(mu), *(equivalent(mu, nu) for nu in models), *map(minimal, models)]


def example_9():
    return all_minimal(EXAMPLE_4, images([5, 1], [[-1, -1, 2]])), [minimal(EXAMPLE_4)]


def example_10():
    return all_minimal(EXAMPLE_3, images([1, 3], [[-1, 1, 2], [2, -1, 3]])), []


@pytest.mark.parametrize("number", range(3, 11))
def test_sympy_confirms_the_example(number, export, quickly, capsys):
    for status, verdicts in zip(
        ("proved", "refuted"), globals()[f"example_{number}"](), strict=True
    ):
        for verdict in verdicts:
            assert verdict.status == status
            export(verdict, ".py")
            assert capsys.readouterr().out.startswith("proved")


@pytest.mark.parametrize("bits", [16, 200])
@pytest.mark.parametrize("function", ["tanh", "atan", "exp", "log", "radical"])
def test_the_bounds_of_a_script_hold_and_are_tight(function, bits):
    rng = random.Random(bits)
    for _ in range(40):
        u = QQ(rng.randint(1, 10**6), 10 ** rng.randint(5 if function == "exp" else 2, 9))
        u *= 1 if function in ("log", "radical") else rng.choice((1, -1))
        low, high = getattr(script_tools, f"{function}_bounds")(
            u, bits, *[3] * (function == "radical")
        )
        with mpmath.workprec(1000):
            low, u, high = (
                mpmath.mpf(int(q.numerator)) / int(q.denominator) for q in (low, u, high)
            )
            value = getattr(mpmath, function.replace("radical", "cbrt"))(u)
            assert low <= value <= high
            assert high - low < max(1, value) * 2 ** (14 - bits)


NAMES = ["lambda", "sum", "X", "x", "dot", "τ", "tau", "ж", "fun", "R", "mu", "w_in_1", "Rational"]


def with_awkward_names():
    mu = Representation([[" + ".join(NAMES), 1, 2]], [[1, 2]], states=["end"], parameters=NAMES)
    return reduce(mu)


def test_names_stay_names(export):
    code = export(with_awkward_names(), ".py")
    assert len(set(re.findall(r'= Symbol\("(\w+)"\)', code))) == len(NAMES)
    assert "# The name lambda is written lambda_." in code
    paragraph = export(with_awkward_names(), ".tex")
    assert paragraph.isascii()
    assert r"\mathit{w\_in\_1}" in paragraph


@pytest.mark.rocq
def test_a_whole_rocq_file_keeps_names_and_rests_only_on_the_classical_reals(export, tmp_path):
    code = export(with_awkward_names(), ".v")
    assert len(set(re.findall(r"(?m)^Variable (\w+) : R", code))) == len(NAMES)
    run = coqc(tmp_path, code + "Print Assumptions is_minimal.\n")
    assert run.returncode == 0, run.stderr
    axioms = set(re.findall(r"(?m)^[\w.]*\.(\w+)", run.stdout))
    assert axioms
    assert axioms <= {name.rpartition(".")[2] for name in ALLOWED_AXIOMS}


@pytest.mark.parametrize("ending", [".py", ".v"])
def test_a_claim_that_needs_more_than_polynomials_is_refused(ending, tmp_path):
    mu, nu = (Representation([[b, 1]]) for b in ("tanh(2)", "2*tanh(1)/(1 + tanh(1)^2)"))
    with pytest.raises(Undecided, match=r"is valid, but .* only polynomial arithmetic"):
        check(equivalent(mu, nu).certificate(), export=tmp_path / f"proof{ending}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "w", [[[0, "a", 1], [0, "2*a", 2]], [[0, 1, 2, 0], [0, "a", "2*a", 0], [0, 3, 6, 0]]]
)
def test_all_a_are_certified_where_a_pivot_can_avoid_the_parameters(w, export, quickly):
    assert "require(" in export(affine_maps(w, len(w) - 1), ".py")


def test_only_a_valid_certificate_of_a_known_kind_is_exported(tmp_path):
    forged = minimal(EXAMPLE_4).certificate() | {"verdict": "proved"}
    answer = check({k: v for k, v in forged.items() if k != "values"}, export=tmp_path / "p.tex")
    assert (answer.status, answer.export) == ("refuted", None)
    mu = Representation([[0, 1]])
    with pytest.raises(Undecided, match="kind bound has no exports"):
        check(within(mu, mu, box="-1:1", error=1).certificate(), export=tmp_path / "p.tex")
    assert not list(tmp_path.iterdir())


def test_an_export_replaces_only_an_export(tmp_path):
    certificate, paper = minimal(EXAMPLE_3).certificate(), tmp_path / "paper.tex"
    check(certificate, export=paper)
    check(certificate, export=paper)
    paper.write_text("my paper")
    with pytest.raises(BadInput, match="would be lost"):
        check(certificate, export=paper)
    assert paper.read_text() == "my paper"
    with pytest.raises(BadInput, match=r"must end in \.py, \.v, \.tex"):
        check(certificate, export=tmp_path / "proof.lean")


def test_the_command_writes_a_script_that_runs_alone(tmp_path):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    (tmp_path / "c.json").write_text(json.dumps(reduce(EXAMPLE_4).certificate()))
    run = python("-m", "ands_symbolic", "check", "c.json", "--export", "proof.py", "--json")
    assert (run.returncode, json.loads(run.stdout)["export"]) == (0, "proof.py")
    assert (
        python("-O", "proof.py").stdout == "proved, given Corollary 4.5, by Lemma 4.3 (Sussmann)\n"
    )
