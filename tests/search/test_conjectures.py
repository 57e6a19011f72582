import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count
from multiprocessing import get_context

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from ands_symbolic import BadInput, Representation, Undecided, Verdict, equilibria, falsify
from ands_symbolic.search import strategies as S
from ands_symbolic.search.conjectures import BATCH

NUMBERS = st.integers(0, 10**6)


def test_the_witness_is_shrunk_to_the_one_unit_that_matters():
    found = falsify(lambda mu: all(a[0] < 2 for a in mu.a), S.representations((1, 2), (0, 4)))
    assert found.status == "refuted"
    assert found.witness == Representation([[0, 0, 0]], [[2, 0]])
    assert json.loads(json.dumps(found.to_json()))["witness"]["A"] == [["2", "0"]]
    assert pickle.loads(pickle.dumps(found)).witness == found.witness


def test_a_true_claim_stays_unknown_and_counts_its_tries():
    calls, fractions = [], []
    found = falsify(
        lambda x: calls.append(x) is None, NUMBERS, tries=BATCH + 7, progress=fractions.append
    )
    assert (found.status, found.tries, len(calls)) == ("unknown", BATCH + 7, BATCH + 7)
    assert "not a proof" in found.reason and "witness" not in found.to_json()
    assert fractions == [0.5, 1]


def test_an_exhausted_strategy_reports_the_tries_that_were_made():
    assert falsify(lambda _: True, st.booleans(), tries=100).tries == 2


def test_verdicts_are_understood_and_unknown_is_no_counterexample():
    def claim(x):
        status = "proved" if x < 5 else "unknown" if x < 50 else "refuted"
        return Verdict(status=status, reason=f"x is {x}")

    found = falsify(claim, st.integers(0, 100))
    assert (found.witness, found.because.reason) == (50, "x is 50")
    doubtful = falsify(claim, st.integers(0, 49), tries=100)
    assert (doubtful.status, doubtful.tries, doubtful.undecided) == ("unknown", 50, 45)


def test_undecided_is_no_counterexample():
    def unable(_):
        raise Undecided("too hard")

    assert falsify(unable, NUMBERS, tries=5).undecided == 5


def test_an_error_in_the_predicate_is_passed_on_with_its_argument():
    with pytest.raises(ZeroDivisionError) as caught:
        falsify(lambda x: 1 / x > 0, NUMBERS)
    assert caught.value.__notes__ == ["The predicate was given 0"]


def test_assume_discards_a_value():
    assert falsify(lambda x: assume(x != 5) and x < 5, st.integers(0, 9)).witness == 6


def test_a_predicate_that_changes_its_mind_refutes_nothing():
    for failing in ({3}, {0, 1}):
        calls = count()
        found = falsify(lambda _, c=calls, f=failing: next(c) not in f, NUMBERS, tries=20)
        assert found.status == "unknown" and "not again" in found.reason


def test_limits_leave_an_honest_answer():
    late = falsify(lambda _: True, NUMBERS, tries=10**9, timeout=1e-9)
    assert late.status == "unknown" and "time limit" in late.reason
    rough = falsify(lambda x: x < 1000, NUMBERS, shrinks=1)
    assert rough.witness >= 1000 and "as far as the limits allowed" in rough.reason


def test_the_answer_does_not_depend_on_the_workers():
    values, seen = st.tuples(NUMBERS, S.rationals()), []
    falsify(lambda t: seen.append(t) is None, values, tries=BATCH + 30)
    late = set(seen[BATCH:]) - set(seen[:BATCH])

    def sweep(executor):
        options = {"tries": BATCH + 30, "shrinks": 5, "executor": executor}
        return falsify(lambda t: t not in late, values, **options)

    alone = sweep(None)
    assert alone.status == "refuted" and alone.tries > BATCH
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert sweep(threads) == alone == sweep(pool)


def test_another_process_agrees_prints_nothing_and_leaves_no_files(tmp_path):
    call = "falsify(lambda t: t[0] % 97 != 96, st.tuples(st.integers(), st.binary()), shrinks=0)"
    script = (
        "from ands_symbolic import falsify\nfrom hypothesis import strategies as st\n"
        f"print(ascii({call}.witness))"
    )
    (home := tmp_path / "home").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=home,
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    here = falsify(lambda t: t[0] % 97 != 96, st.tuples(st.integers(), st.binary()), shrinks=0)
    assert (done.stdout, done.stderr) == (ascii(here.witness) + "\n", "")
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((bool, S.representations), {}, "must be a strategy"),
        ((True, NUMBERS), {}, "must be a function"),
        ((lambda _: None, NUMBERS), {}, "must return True, False or a verdict"),
        ((bool, NUMBERS), {"tries": 0}, "tries must be"),
        ((bool, st.nothing()), {}, "nothing was tried"),
    ],
)
def test_bad_arguments_are_refused(arguments, options, message):
    with pytest.raises(BadInput, match=message):
        falsify(*arguments, **options)


@pytest.mark.counted_time(0.0001)
def test_five_equilibria_are_found_without_a_margin():
    def at_most_three(mu):
        return len(equilibria(mu, timeout=5).equilibria) <= 3

    found = falsify(at_most_three, S.networks(n=1, r=1, linear="tau"), seed=3, shrinks=0)
    assert found.status == "refuted"
    assert len(equilibria(found.witness).equilibria) > 3
