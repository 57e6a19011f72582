"""Exports of ``change`` and ``symmetries`` pass their checkers, and fail once a claim is false."""

import random
import re

import pytest
from oracles.changes import BOTH, PROVED, REFUTED, answer, linear, one, rings, tiny
from oracles.exports import coqc, run_here

from ands_symbolic import Representation, Undecided, check, equivalent, symmetries
from ands_symbolic.logic.rocq.running import ALLOWED_AXIOMS

CASES = {f"proved {name}": (*case, "proved") for name, case in PROVED.items()}
CASES |= {f"refuted {name}": (*case, "refuted") for name, case in REFUTED.items()}
MARKED = "1234577"
FALSE = {
    "proved": ((one(-1, MARKED), one(-3, f"3*{MARKED}"), BOTH, "proved"), 1),
    "refuted": ((one(-1, 5), one(-1, MARKED), BOTH, "refuted"), -1),
}
"""Claims that become false when MARKED becomes 5: once, or wherever it stands."""


@pytest.mark.parametrize("name", CASES)
def test_a_script_passes(name, export, quickly, capsys):
    export(answer(*CASES[name]), ".py")
    assert capsys.readouterr().out.startswith("proved")


def test_scripts_pass_on_tiny_models(export, quickly):
    rng = random.Random(0)
    for _ in range(16):
        n, r = rng.randint(1, 2), rng.randint(0, 2)
        verdict = equivalent(tiny(rng, n, r), tiny(rng, n, r), up_to=rng.choice([BOTH, "time"]))
        assert "require(" in export(verdict, ".py")


def made_false(status, export, ending, start):
    case, count = FALSE[status]
    head, mark, body = export(answer(*case), ending).partition(start)
    assert MARKED in body
    return head + mark + body.replace(MARKED, "5", count)


@pytest.mark.parametrize("status", FALSE)
def test_a_script_of_a_false_claim_fails(status, export, quickly):
    with pytest.raises(SystemExit, match="NOT PROVED"):
        run_here(made_false(status, export, ".py", "# The model mu"))


def test_a_script_fails_without_one_of_its_cases(export, quickly):
    code = export(answer(*CASES["refuted gain"]), ".py")
    with pytest.raises(SystemExit, match="a case is missing"):
        run_here(re.sub(r'(?m)^ +\("absurd".*,\n', "", code, count=1))


def test_a_script_says_what_it_takes_from_the_assumptions(export, quickly, capsys):
    export(answer(*CASES["proved parameter"]), ".py")
    assert "given that the assumptions make s positive" in capsys.readouterr().out


@pytest.mark.rocq
@pytest.mark.parametrize("name", CASES)
def test_a_rocq_file_compiles(name, export, compiles):
    run = compiles(export(answer(*CASES[name]), ".v"), "")
    assert run.returncode == 0, run.stderr


@pytest.mark.rocq
@pytest.mark.parametrize("status", FALSE)
def test_a_rocq_file_of_a_false_claim_fails(status, export, compiles):
    wrong = made_false(status, export, ".v", "(** * The claim *)")
    run = compiles(export(answer(*FALSE[status][0]), ".v"), wrong[wrong.index("Section Claim.") :])
    assert "passed" in run.stdout
    assert re.search("Tactic failure|No applicable tactic", run.stderr), run.stderr


@pytest.mark.rocq
def test_a_whole_refutation_rests_only_on_the_classical_reals(export, tmp_path):
    code = export(answer(*CASES["refuted gain"]), ".v")
    assert "forall P' q' s', ~ carries 1 P' q' s' (vector_field tanh mu)" in code
    run = coqc(tmp_path, code + "Print Assumptions no_change.")
    assert run.returncode == 0, run.stderr
    used = re.findall(r"(?m)^([\w.]+)(?: :|$)", run.stdout)
    assert used
    assert all(any(x.endswith(name.split(".")[-1]) for x in ALLOWED_AXIOMS) for name in used)


NAMES = ["C", "D", "s", "one", "cases", "known", "table", "sum", "term", "origin", "M_mu", "α"]


def with_names():
    weight = " + ".join(NAMES)
    mu = Representation([[0, weight]], None, 1, states=["x_in"], parameters=NAMES)
    return answer(mu, mu.transformed([[2]], [1]), "coordinates", "proved")


def test_names_stay_text(export, quickly):
    assert "The name C is written C_." in export(with_names(), ".py")
    assert export(with_names(), ".tex").isascii()


@pytest.mark.rocq
def test_names_stay_text_in_rocq(export, compiles):
    run = compiles(export(with_names(), ".v"), "")
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("name", CASES)
def test_a_paragraph_is_balanced(name, export):
    paragraph = export(answer(*CASES[name]), ".tex")
    assert paragraph.count("$") % 2 == 0
    for opening, closing in (("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")):
        assert paragraph.count(opening) == paragraph.count(closing)
    assert ("For no" in paragraph) == name.startswith("refuted")


def test_a_paragraph_gives_the_invariant_that_differs(export):
    paragraph = " ".join(export(answer(*CASES["refuted trace"]), ".tex").split())
    assert "that number is $-1$ for $X$ and $-3$ for $Y$" in paragraph


def jordan(*ones):
    return linear([[int(j == i + 1 and i in ones) for j in range(4)] for i in range(4)])


@pytest.mark.parametrize(
    ("models", "reason"),
    [
        ((rings(14), rings(7, 7)), "at most 12 states"),
        ((jordan(0, 2), jordan(0)), "more than sums"),
    ],
)
def test_what_cases_cannot_refute_is_refused(models, reason, tmp_path):
    data = answer(*models, "coordinates", "refuted").certificate()
    with pytest.raises(Undecided, match=f"the certificate is valid, but .*{reason}"):
        check(data, export=tmp_path / "proof.v")
    assert not list(tmp_path.iterdir())
    assert check(data, export=tmp_path / "proof.tex").status == "proved"


def test_a_script_lists_all_symmetries(export, quickly):
    code = export(symmetries(rings(2)), ".py")
    assert "len(found) == 4 == 4" in code
    with pytest.raises(SystemExit, match="a case is not absurd"):
        run_here(re.sub(r'\("solved".*\]\]\)', '("absurd", [], 1)', code, count=1))
    assert "a group of order 4." in export(symmetries(rings(2)), ".tex")


@pytest.mark.rocq
def test_a_rocq_file_lists_all_symmetries(export, compiles):
    code = export(symmetries(rings(2)), ".v")
    fewer = code[code.index("Section Claim.") :].replace("; table 2 P'3 q'3]", "]")
    run = compiles(code, fewer)
    assert "passed" in run.stdout, run.stderr
    assert run.returncode == 1


def test_infinitely_many_symmetries_have_only_a_paragraph(export):
    assert "a group of dimension 1," in export(symmetries(one(-1, 0)), ".tex")
    with pytest.raises(Undecided, match="infinitely many"):
        export(symmetries(one(-1, 0)), ".v")
